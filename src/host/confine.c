/* Brings one rounded element into a narrower exponent range. kernels/real/confine.cuh has the method. */
#include "abi/range.h"
#include "host/routines.h"

/* As mpfr_check_range: the range's ends are moved onto the library's own, whose rules then apply. */
static void check_range(struct evaluation *e, struct value *x, struct exponent_range range, fpa_rm_t mode)
{
    const mpfr_exp_t exponent = x->number->_mpfr_exp;
    if (x->kind != KIND_REGULAR || (exponent >= range.emin && exponent <= range.emax)) return;
    const bool over = exponent > range.emax;
    x->number->_mpfr_exp = exponent + (over ? (long)EXPONENT_MAX - range.emax : (long)EXPONENT_MIN - range.emin);
    fpi_conclude(e, x, x->ternary, mode);
    if (x->kind == KIND_REGULAR) x->number->_mpfr_exp = over ? range.emax : range.emin;
}

static void subnormalize(struct evaluation *e, struct value *x, long emin, fpa_rm_t mode)
{
    if (x->kind != KIND_REGULAR || x->number->_mpfr_exp - emin >= mpfr_get_prec(x->number) - 1) return;
    const fpa_prec_t prec = x->number->_mpfr_exp - emin + 1;
    if (mpfr_min_prec(x->number) == prec + 1 && x->ternary != 0 && is_nearest(mode))
        mode = x->ternary > 0 ? FPA_RNDD : FPA_RNDU;

    mp_limb_t limbs[FPA_PREC_MAX / 64];
    struct value shorter;
    fpi_value_bind(&shorter, limbs, prec);
    fpi_evaluate(e, OP_SET, &shorter, (const struct value *[]){x}, mode);
    mpfr_set(x->number, shorter.number, MPFR_RNDN);
    x->kind = shorter.kind;
    if (shorter.ternary != 0) x->ternary = shorter.ternary;
    e->flags |= UNDERFLOWED | (x->ternary != 0 ? INEXACT : 0);
}

void fpi_cpu_confine(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    const struct exponent_range range = unpack_range(s[1]->bits);
    const bool is_step = s[1]->bits & RANGE_OF_STEP;
    struct evaluation own = {.options = is_step ? UNDERFLOW_TO_ZERO : e->options};
    fpi_evaluate(e, OP_COPY, r, s, mode);
    if (is_step && r->ternary != 0) mode = r->ternary > 0 ? FPA_RNDU : FPA_RNDD;
    check_range(&own, r, range, mode);
    if (range.subnormal) {
        subnormalize(&own, r, range.emin, mode);
        check_range(&own, r, range, mode);
    }
    if (is_step)
        r->ternary = 0;
    else
        e->flags |= own.flags;
}
