/* Rounding a float to an integer, and stepping to the next float. */
#include "host/routines.h"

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
    if (r->kind == KIND_ZERO && ternary) { /* rounding to the integer 0 is inexact, but no underflow */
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
