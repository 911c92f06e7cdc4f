/* Rounding a float to an integer, stepping to the next float, and replacing the exponent. */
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

void fpi_cpu_rint_then(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    mp_limb_t limbs[FPA_PREC_MAX / 64];
    struct value whole;
    fpi_value_bind(&whole, limbs, mpfr_get_prec(s[0]->number));
    fpi_round_to_integer(whole.number, s[0], (fpa_rm_t)s[1]->bits);
    whole.kind = fpi_kind_of(whole.number);
    fpi_evaluate(e, OP_SET, r, (const struct value *[]){&whole}, mode);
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

void fpi_cpu_nexttoward(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    struct value order;
    struct evaluation compared = {0};
    fpi_cpu_cmp(&compared, &order, (const struct value *[]){s[1], s[0]}, mode);
    const int direction = (int)order.bits;
    if (compared.flags) {
        fpi_value_set_special(r, KIND_NAN, 0);
        e->flags |= MADE_NAN;
    } else if (direction == 0) {
        fpi_evaluate(e, OP_COPY, r, s, mode);
    } else {
        fpi_cpu_next(e, r, s, direction > 0 ? FPA_RNDU : FPA_RNDD);
    }
    r->ternary = s[2]->bits ? direction : 0;
}

void fpi_cpu_set_exp(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    mpfr_srcptr wanted = s[1]->number;
    const struct exponent_range range = unpack_range(s[2]->bits);
    const bool is_valid = s[1]->kind != KIND_TINY && mpfr_integer_p(wanted) && mpfr_cmp_si(wanted, range.emin) >= 0 &&
                          mpfr_cmp_si(wanted, range.emax) <= 0;
    const long exponent = is_valid ? mpfr_get_si(wanted, MPFR_RNDN) : 0;
    fpi_evaluate(e, OP_COPY, r, s, mode);
    if (is_valid && r->kind == KIND_REGULAR) r->number->_mpfr_exp = exponent;
    r->ternary = 0;
}
