/* Calls and references with the signatures of struct operation, for functions that have other ones. */
#ifndef FPA_TEST_ADAPTERS_H
#define FPA_TEST_ADAPTERS_H

#include "harness/suite.h"

/* Each defines call_NAME and refer_NAME from two expressions, in r, x, perhaps y or n, and `mode`. */
#define ADAPT(name, call, reference, ours, theirs)                                                                     \
    static fpa_status_t call_##name ours                                                                               \
    {                                                                                                                  \
        (void)x, (void)mode;                                                                                           \
        return call;                                                                                                   \
    }                                                                                                                  \
    static int refer_##name theirs                                                                                     \
    {                                                                                                                  \
        (void)x, (void)mode;                                                                                           \
        return reference;                                                                                              \
    }
#define ADAPT1(name, call, reference)                                                                                  \
    ADAPT(name, call, reference, (fpa_ptr r, fpa_srcptr x, fpa_rm_t mode), (mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t mode))
#define ADAPT2(name, call, reference)                                                                                  \
    ADAPT(name, call, reference, (fpa_ptr r, fpa_srcptr x, fpa_srcptr y, fpa_rm_t mode),                               \
          (mpfr_ptr r, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t mode))
#define ADAPT_SI(name, call, reference)                                                                                \
    ADAPT(name, call, reference, (fpa_ptr r, fpa_srcptr x, int64_t n, fpa_rm_t mode),                                  \
          (mpfr_ptr r, mpfr_srcptr x, long n, mpfr_rnd_t mode))
#define ADAPTED(name)                                                                                                  \
    {                                                                                                                  \
        call_##name, refer_##name                                                                                      \
    }

/* An array like r, for a result that is thrown away. It lasts until the next call of this. */
fpa_ptr spare_array(fpa_srcptr r, fpa_prec_t prec);

/* The same for a reference. */
mpfr_ptr spare_number(fpa_prec_t prec);

/* An integer that a reference gives through a pointer, and a call that makes it the result, to nearest. */
extern long spare_integer;
int set_count(mpfr_ptr r, long n);

/* Raises the NaN flag for such a result, which mpfr_mul_q, mpfr_fmod_ui and mpfr_reldiff of MPFR 4.2.0 do not. */
int with_nan_flag(mpfr_srcptr r, int ternary);

#endif
