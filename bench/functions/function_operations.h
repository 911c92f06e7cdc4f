/* The functions that are measured, each beside its MPFR twin. All round to nearest. */
#ifndef BENCH_FUNCTION_OPERATIONS_H
#define BENCH_FUNCTION_OPERATIONS_H

#include "harness/operations.h"
#include "harness/options.h"

/* Where an argument lies. Sizes are from 2^-7 to 2^7 unless the name says otherwise. */
enum domain { NO_ARGUMENT, SIGNED, OTHER_SIGNED, POSITIVE, WITHIN_ONE, OVER_ONE, UP_TO_HALF, DOMAINS };

enum { MOST_ARGUMENTS = 2, MOST_RESULTS = 2 };

/* The exponent of pow_ui and compound_si, and negated of pow_si; and the order of rootn_ui and jn. */
enum { TIMED_POWER = 17, TIMED_ORDER = 5 };

struct timed_function {
    const char *name;
    enum domain domains[MOST_ARGUMENTS];
    union {
        struct unary_twins unary;
        struct binary_twins binary;
        struct {
            fpa_status_t (*fpa)(fpa_ptr, fpa_ptr, fpa_srcptr, fpa_rm_t);
            int (*mpfr)(mpfr_ptr, mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
        } pair;
    };
    bool paired;
    bool on_host;
    int slowness; /* its arrays are 2 to this power shorter than the others */
};

enum { TIMED_FUNCTIONS = 64 };
extern const struct timed_function timed_functions[TIMED_FUNCTIONS];

int function_index(const char *name); /* or -1 */

/* The length of its arrays on the back end in use. */
size_t function_count(const struct options *options, const struct timed_function *f, fpa_prec_t bits);

void call_function(const struct timed_function *f, fpa_t results[], const fpa_srcptr arguments[]);
void call_mpfr_function(const struct timed_function *f, mpfr_t results[], const mpfr_srcptr arguments[]);

/* Makes a call that needs the same kernel as the timed ones, and returns its seconds. Any thread may. */
double prime_function(const struct options *options, const struct timed_function *f, fpa_prec_t bits);

#endif
