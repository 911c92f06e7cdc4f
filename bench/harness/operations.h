/* The operations that are measured, each beside its MPFR twin. */
#ifndef BENCH_OPERATIONS_H
#define BENCH_OPERATIONS_H

#include <stdbool.h>

#include <fpa.h>

/* What an operand is used as. The data gives each role values that suit it. */
enum role { FIRST, SECOND, DIVIDEND, DIVISOR, RADICAND, ADDEND, ROLES };

enum { MOST_SOURCES = 3 };

struct unary_twins {
    fpa_status_t (*fpa)(fpa_ptr, fpa_srcptr, fpa_rm_t);
    int (*mpfr)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
};

struct binary_twins {
    fpa_status_t (*fpa)(fpa_ptr, fpa_srcptr, fpa_srcptr, fpa_rm_t);
    int (*mpfr)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
};

struct timed_op {
    const char *name;
    int sources;
    enum role roles[MOST_SOURCES];
    union {
        struct unary_twins unary;
        struct binary_twins binary;
        struct {
            fpa_status_t (*fpa)(fpa_ptr, fpa_srcptr, fpa_srcptr, fpa_srcptr, fpa_rm_t);
            int (*mpfr)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
        } ternary;
        struct {
            fpa_status_t (*fpa)(fpa_ptr, fpa_srcptr, uint64_t, fpa_rm_t);
            int (*mpfr)(mpfr_ptr, mpfr_srcptr, unsigned long, mpfr_rnd_t);
        } machine;
    };
    unsigned long number; /* if not 0, the machine number that follows the one source */
    bool unfused;         /* the library makes the exact product in one call, and the sum in another */
    const double *cgbn;   /* its figures in cgbn.h, or null */
};

enum { OPERATIONS = 12 };
extern const struct timed_op operations[OPERATIONS];

const struct timed_op *operation_named(const char *name); /* or null */

struct rounding {
    const char *name;
    fpa_rm_t rnd;
};

enum { ROUNDINGS = 6 };
extern const struct rounding roundings[ROUNDINGS];

/* An exact product must not be wider than the library allows. */
bool is_possible(const struct timed_op *op, fpa_prec_t bits);

/* Only an unfused operation uses `product`, which is as long as r and twice as precise. */
fpa_status_t call_library(const struct timed_op *op, fpa_ptr r, fpa_ptr product, const fpa_srcptr sources[],
                          fpa_rm_t rnd);

/* The value that the library must give. */
void call_mpfr(const struct timed_op *op, mpfr_ptr r, const mpfr_srcptr sources[], fpa_rm_t rnd);

/* The loop that one would write by hand, on all cores: r[i] from sources[k][i * steps[k]]. MPFR's functions have no
 * ties-away mode, so that one runs as ties-to-even. */
void loop_mpfr(const struct timed_op *op, mpfr_t *r, mpfr_t *const sources[], const size_t steps[], size_t count,
               fpa_rm_t rnd);

#endif
