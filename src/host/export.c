/* From floats to machine numbers. */
#include <fenv.h>
#include <float.h>
#include <string.h>

#include "host/routines.h"

/* The MPFR mode that rounds x as `mode` does, to a format of `prec` bits whose smallest ulp is 2^least. MPFR has no
 * ties-away, so that becomes MPFR_RNDA on an exact tie, and otherwise MPFR_RNDN. */
static mpfr_rnd_t export_mode(const struct value *x, fpa_rm_t mode, mpfr_prec_t prec, mpfr_exp_t least)
{
    if (mode != FPA_RNDNA) return (mpfr_rnd_t)mode;
    if (x->kind != KIND_REGULAR) return MPFR_RNDN;
    const mpfr_exp_t above_least = x->number->_mpfr_exp - least;
    return mpfr_min_prec(x->number) == (above_least < prec ? above_least : prec) + 1 ? MPFR_RNDA : MPFR_RNDN;
}

/* Stores the double's bits. NaN becomes the positive quiet NaN, as on every back end. */
static void give_double(struct value *r, double number, const struct value *x)
{
    memcpy(&r->bits, &number, sizeof number);
    if (x->kind == KIND_NAN) r->bits = (uint64_t)0xfff << 51;
}

/* MPFR computes subnormal results on the FPU, which the caller may have set to flush them to zero. If x is under
 * 2^exponent in magnitude, this saves the FPU's state in `callers`, installs the default state, and returns true. */
static bool allow_subnormals(fenv_t *callers, const struct value *x, mpfr_exp_t exponent)
{
    if (x->kind != KIND_REGULAR || x->number->_mpfr_exp > exponent) return false;
    fegetenv(callers);
    fesetenv(FE_DFL_ENV);
    return true;
}

void fpi_cpu_get_d(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    (void)e;
    fenv_t callers;
    const bool is_changed = allow_subnormals(&callers, s[0], DBL_MIN_EXP);
    give_double(r, mpfr_get_d(s[0]->number, export_mode(s[0], mode, 53, -1074)), s[0]);
    if (is_changed) fesetenv(&callers);
}

void fpi_cpu_get_flt(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    (void)e;
    fenv_t callers;
    const bool is_changed = allow_subnormals(&callers, s[0], FLT_MIN_EXP);
    const float number = mpfr_get_flt(s[0]->number, export_mode(s[0], mode, 24, -149));
    memcpy(&r->bits, &number, sizeof number);
    if (is_changed) fesetenv(&callers);
    if (s[0]->kind == KIND_NAN) r->bits = (uint64_t)0x1ff << 22;
}

static double split(long *scale, const struct value *x, fpa_rm_t mode)
{
    const double fraction = mpfr_get_d_2exp(scale, x->number, export_mode(x, mode, 53, 2L * EXPONENT_MIN));
    if (x->kind != KIND_REGULAR) *scale = 0;
    return fraction;
}

void fpi_cpu_get_fraction(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    (void)e;
    long scale = 0;
    give_double(r, split(&scale, s[0], mode), s[0]);
}

void fpi_cpu_get_scale(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    (void)e;
    long scale = 0;
    split(&scale, s[0], mode);
    r->bits = (uint64_t)scale;
}

void fpi_cpu_get_exp(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    (void)mode;
    r->bits = s[0]->kind == KIND_REGULAR ? (uint64_t)s[0]->number->_mpfr_exp : 0;
    if (s[0]->kind != KIND_REGULAR) e->flags |= OUT_OF_RANGE;
}

static uint64_t get_integer(struct evaluation *e, const struct value *x, bool is_signed, fpa_rm_t mode)
{
    MPFR_DECL_INIT(integer, 65);
    const int ternary = fpi_round_to_integer(integer, x, mode);
    const bool fits = is_signed ? mpfr_fits_slong_p(integer, MPFR_RNDN) : mpfr_fits_ulong_p(integer, MPFR_RNDN);
    e->flags |= !fits ? OUT_OF_RANGE : ternary ? INEXACT : 0;
    return is_signed ? (uint64_t)mpfr_get_si(integer, MPFR_RNDN) : mpfr_get_ui(integer, MPFR_RNDN);
}

void fpi_cpu_get_si(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    r->bits = get_integer(e, s[0], true, mode);
}

void fpi_cpu_get_ui(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    r->bits = get_integer(e, s[0], false, mode);
}
