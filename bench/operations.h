/* The operations that are measured, each beside its MPFR twin. */
#ifndef BENCH_OPERATIONS_H
#define BENCH_OPERATIONS_H

#include <fpa.h>

/* What an operand is used as. The data gives each role values that suit it. */
enum role { FIRST, SECOND, DIVIDEND, DIVISOR, RADICAND, ROLES };

enum { MAX_SOURCES = 2 };

struct operation {
    const char *name;
    int sources;
    enum role roles[MAX_SOURCES];
    union {
        struct {
            fpa_status_t (*fpa)(fpa_ptr, fpa_srcptr, fpa_rm_t);
            int (*mpfr)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
        } unary;
        struct {
            fpa_status_t (*fpa)(fpa_ptr, fpa_srcptr, fpa_srcptr, fpa_rm_t);
            int (*mpfr)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);
        } binary;
    };
    const double *cgbn; /* millions a second at 128, 256, ..., 32768 bits, or null */
};

enum { OPERATIONS = 8 };
extern const struct operation operations[OPERATIONS];

struct rounding {
    const char *name;
    fpa_rm_t rnd;
};

enum { ROUNDINGS = 6 };
extern const struct rounding roundings[ROUNDINGS];

fpa_status_t call_library(const struct operation *op, fpa_ptr r, const fpa_srcptr sources[], fpa_rm_t rnd);

/* The value that the library must give. */
void call_mpfr(const struct operation *op, mpfr_ptr r, const mpfr_srcptr sources[], fpa_rm_t rnd);

/* The loop that one would write by hand, on all cores: r[i] from sources[k][i * steps[k]]. MPFR's functions have no
 * ties-away mode, so that one runs as ties-to-even. */
void loop_mpfr(const struct operation *op, mpfr_t *r, mpfr_t *const sources[], const size_t steps[], size_t count,
               fpa_rm_t rnd);

/* CGBN's operations a second, or 0 if there is no figure at this precision. */
double cgbn_rate(const struct operation *op, fpa_prec_t bits);

#endif
