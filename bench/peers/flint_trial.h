/* The same work by FLINT, where the build found it. Its results are not correctly rounded, and are checked roughly. */
#ifndef BENCH_FLINT_TRIAL_H
#define BENCH_FLINT_TRIAL_H

#include "functions/function_trial.h"
#include "linalg/matrix_trial.h"

/* A result may have lost FLINT_SLACK_BITS. Under FLINT_BITS_MIN that would check too little, so FLINT does not run. */
enum { FLINT_SLACK_BITS = 20, FLINT_BITS_MIN = 53 };

/* All zero where FLINT did not run. */
struct flint_outcome {
    double rate;        /* values or multiply-adds a second */
    size_t order;       /* of the matrices that it took */
    const char *module; /* of FLINT, whose matrix routine was the fastest */
    bool wrong;         /* as described on stderr */
};

#ifdef BENCH_HAVE_FLINT

const char *flint_release(void);

/* The order is halved until a run is expected to take at most `limit` seconds. */
struct flint_outcome time_flint_product(enum product_trial trial, fpa_prec_t bits, size_t order, double limit);
struct flint_outcome time_flint_factors(enum factor_trial trial, fpa_prec_t bits, size_t order, double limit);

/* On all cores, for about `budget` seconds. */
struct flint_outcome time_flint_function(const struct timed_function *f, struct function_data *data, double budget);

/* Transforms a second of re + im i, whose result should have that real part. */
struct flint_outcome time_flint_fft(fpa_srcptr re, fpa_srcptr im, fpa_srcptr expected_re);

#else

#define flint_release() ((const char *)NULL)
#define time_flint_product(...) ((struct flint_outcome){0})
#define time_flint_factors(...) ((struct flint_outcome){0})
#define time_flint_function(...) ((struct flint_outcome){0})
#define time_flint_fft(...) ((struct flint_outcome){0})

#endif

#endif
