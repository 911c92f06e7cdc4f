/* A sweep over binary32 arguments of exp, in the manner of CORE-MATH's checks: the correctly rounded result in a given
 * mode, and how hard it is to round. The results must be normal numbers. */
#include <stdint.h>

#include <mpfr.h>

typedef union {
    float f;
    uint32_t u;
} b32u32_u;

static const mpfr_rnd_t rnd2[] = {MPFR_RNDN, MPFR_RNDZ, MPFR_RNDU, MPFR_RNDD};

static inline float asfloat(uint32_t n)
{
    b32u32_u v = {.u = n};
    return v.f;
}

static float ref_exp(float x, int rnd)
{
    mpfr_t y;
    mpfr_init2(y, 24);
    mpfr_set_flt(y, x, MPFR_RNDN);
    mpfr_exp(y, y, rnd2[rnd]);
    float ret = mpfr_get_flt(y, MPFR_RNDN);
    mpfr_clear(y);
    return ret;
}

/* The number of identical bits after the round bit of exp(x). */
static int identical_bits(float x)
{
    MPFR_DECL_INIT(y, 96);
    MPFR_DECL_INIT(breakpoint, 25);
    mpfr_set_flt(y, x, MPFR_RNDN);
    mpfr_exp(y, y, MPFR_RNDN);
    mpfr_exp_t e = mpfr_get_exp(y);
    if (mpfr_set(breakpoint, y, MPFR_RNDN) == 0) return 96 - 25;
    mpfr_sub(y, y, breakpoint, MPFR_RNDN);
    return (int)(e - 25 - mpfr_get_exp(y));
}

static void doit(uint32_t n, float *results, uint8_t *hardness, uint32_t first, int rnd)
{
    float x = asfloat(first + n);
    results[n] = ref_exp(x, rnd);
    hardness[n] = (uint8_t)identical_bits(x);
}
