/* Between floats and integers, neighbours and machine numbers. */
#include <fenv.h>
#include <float.h>
#include <string.h>

#include "cpu/routines.h"
#include "kernels/random.h"

void fpi_cpu_set_integer(struct evaluation *e, struct value *r, uint64_t n)
{
    r->kind = KIND_REGULAR;
    fpi_conclude(e, r, mpfr_set_ui(r->number, n, MPFR_RNDN), FPA_RNDN);
}

void fpi_cpu_index(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    (void)s, (void)mode;
    fpi_cpu_set_integer(e, r, e->index);
}

void fpi_cpu_pass(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    (void)s, (void)mode;
    fpi_cpu_set_integer(e, r, e->pass);
}

void fpi_cpu_urandom(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    const size_t count = fpi_limbs(mpfr_get_prec(r->number));
    mp_limb_t limbs[FPA_PREC_MAX / 64];
    for (size_t i = 0; i < count; i++) {
        limbs[i] = random_word(s[0]->bits, e->index, count - 1 - i);
        if (i == 0) limbs[i] &= ~(mp_limb_t)0 << (64 * count - (size_t)mpfr_get_prec(r->number));
    }
    mpz_t integer;
    r->kind = KIND_REGULAR;
    mpfr_set_z_2exp(r->number, mpz_roinit_n(integer, limbs, (mp_size_t)count), -64 * (mpfr_exp_t)count, MPFR_RNDN);
    fpi_conclude(e, r, 0, mode);
}

int fpi_round_to_integer(mpfr_ptr r, const struct value *x, fpa_rm_t mode)
{
    MPFR_DECL_INIT(quarter, 1);
    mpfr_set_si_2exp(quarter, MPFR_SIGN(x->number), -2, MPFR_RNDN);
    mpfr_srcptr number = x->kind == KIND_TINY ? quarter : x->number;
    return mode == FPA_RNDNA ? mpfr_round(r, number) : mpfr_rint(r, number, (mpfr_rnd_t)mode);
}

void fpi_cpu_rint(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    mp_limb_t limbs[FPA_PREC_MAX / 64];
    struct value apart;
    fpi_value_bind(&apart, limbs, mpfr_get_prec(r->number));
    const int ternary = fpi_round_to_integer(apart.number, s[0], mode);
    mpfr_set(r->number, apart.number, MPFR_RNDN);
    r->kind = KIND_REGULAR;
    fpi_conclude(e, r, mpfr_zero_p(r->number) ? 0 : ternary, mode);
    if (r->kind == KIND_ZERO && ternary) { /* which is no underflow */
        r->ternary = ternary > 0 ? 1 : -1;
        e->flags |= INEXACT;
    }
}

void fpi_cpu_next(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    const bool was_tiny = s[0]->kind == KIND_TINY;
    fpi_evaluate(e, OP_COPY, r, s, mode);
    if (!was_tiny || is_directed_away(mode, fpi_negative(r))) {
        mpfr_set_emin(EXPONENT_MIN);
        mpfr_set_emax(EXPONENT_MAX);
        (mode == FPA_RNDU ? mpfr_nextabove : mpfr_nextbelow)(r->number);
        mpfr_set_emin(mpfr_get_emin_min());
        mpfr_set_emax(mpfr_get_emax_max());
    }
    r->kind = KIND_REGULAR;
    fpi_conclude(e, r, 0, mode);
}

/* The mode in which MPFR exports x as ties away would, to a format of `prec` bits whose last place is 2^least. */
static mpfr_rnd_t export_mode(const struct value *x, fpa_rm_t mode, mpfr_prec_t prec, mpfr_exp_t least)
{
    if (mode != FPA_RNDNA) return (mpfr_rnd_t)mode;
    if (x->kind != KIND_REGULAR) return MPFR_RNDN;
    const mpfr_exp_t above_least = x->number->_mpfr_exp - least;
    return mpfr_min_prec(x->number) == (above_least < prec ? above_least : prec) + 1 ? MPFR_RNDA : MPFR_RNDN;
}

/* Every back end gives the one quiet NaN that has no sign. */
static void give_double(struct value *r, double number, const struct value *x)
{
    memcpy(&r->bits, &number, sizeof number);
    if (x->kind == KIND_NAN) r->bits = (uint64_t)0xfff << 51;
}

/* MPFR makes subnormal numbers on the floating-point unit, which the caller may have set to flush them. For an x under
 * 2^exponent this puts the unit in its default state, and returns true. */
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
