#include <string.h>

#include "host/evaluate.h"

static int sign_of(int x)
{
    return (x > 0) - (x < 0);
}

void fpi_round(struct evaluation *e, struct value *r, fpi_rounded compute, const void *arguments, fpa_rm_t mode)
{
    /* The result is computed in separate limbs, since r's may be a source's. */
    mp_limb_t limbs[FPA_PREC_MAX / 64 + 1];
    const bool ties_away = mode == FPA_RNDNA;
    struct value apart;
    fpi_value_bind(&apart, limbs, fpi_computed_prec(r, mode));
    apart.kind = KIND_REGULAR;

    /* For ties-away, truncate to one more bit, the round bit, and then round that away from zero. */
    const int ternary = compute(&apart, arguments, ties_away ? MPFR_RNDZ : (mpfr_rnd_t)mode);
    const int moved = mpfr_set(r->number, apart.number, MPFR_RNDA);
    r->kind = apart.kind;
    fpi_conclude(e, r, moved ? moved : ternary, mode);

    /* A tiny term that was left out makes the result inexact, but decides no rounding. */
    if (r->ternary != 0 || apart.ternary == 0) return;
    r->ternary = apart.ternary;
    e->flags |= INEXACT;
}

void fpi_round_function(struct evaluation *e, struct value *r, fpi_rounded compute, const void *arguments,
                        fpa_rm_t mode)
{
    mpfr_clear_divby0();
    fpi_round(e, r, compute, arguments, mode);
    /* Only an exact infinity is a pole: a tiny argument, which MPFR takes for a zero, overflows. */
    if (r->kind == KIND_INF && r->ternary == 0 && mpfr_divby0_p()) e->flags |= DIVIDED_BY_ZERO;
}

static void set_extreme(struct value *r, bool largest, uint32_t negative)
{
    const size_t count = fpi_limbs(mpfr_get_prec(r->number));
    mp_limb_t *limbs = r->number->_mpfr_d;
    memset(limbs, largest ? 0xff : 0, count * sizeof *limbs);
    limbs[0] &= ~(mp_limb_t)0 << (64 * count - (size_t)mpfr_get_prec(r->number));
    limbs[count - 1] |= (mp_limb_t)1 << 63;
    r->number->_mpfr_exp = largest ? EXPONENT_MAX : EXPONENT_MIN;
    r->number->_mpfr_sign = negative ? -1 : 1;
    r->kind = KIND_REGULAR;
}

void fpi_conclude(struct evaluation *e, struct value *r, int ternary, fpa_rm_t mode)
{
    uint32_t kind = r->kind == KIND_REGULAR ? fpi_kind_of(r->number) : r->kind;
    mpfr_exp_t exponent = kind == KIND_REGULAR ? r->number->_mpfr_exp : 0;
    if (kind == KIND_REGULAR && exponent >= EXPONENT_MIN && exponent <= EXPONENT_MAX) {
        r->ternary = sign_of(ternary);
        if (ternary) e->flags |= INEXACT;
        return;
    }

    const uint32_t negative = fpi_negative(r);
    const bool power_of_two = kind == KIND_REGULAR && mpfr_min_prec(r->number) == 1;
    if (ternary && (kind == KIND_ZERO || kind == KIND_INF)) { /* it left even MPFR's widest range */
        exponent = kind == KIND_INF ? MPFR_PREC_MAX : -MPFR_PREC_MAX;
        kind = KIND_REGULAR;
    }
    const int growth = negative ? -sign_of(ternary) : sign_of(ternary);
    const struct settled settled = settle(kind, negative, exponent, power_of_two, growth, mode, e->options);
    if (settled.kind == KIND_REGULAR)
        set_extreme(r, settled.largest, negative);
    else
        fpi_value_set_special(r, settled.kind, negative);
    r->ternary = negative ? -settled.growth : settled.growth;
    e->flags |= settled.flags;
}
