#include "host/scaled.h"

void fpi_add_scaled(struct scaled *sum, mpz_srcptr term, int64_t scale, mpz_ptr scratch)
{
    if (mpz_sgn(sum->integer) == 0) sum->scale = scale;
    if (scale < sum->scale) {
        mpz_mul_2exp(sum->integer, sum->integer, (mp_bitcnt_t)(sum->scale - scale));
        sum->scale = scale;
    }
    mpz_mul_2exp(scratch, term, (mp_bitcnt_t)(scale - sum->scale));
    mpz_add(sum->integer, sum->integer, scratch);
}

void fpi_split_scaled(struct scaled *head, struct scaled *tail, fpa_prec_t prec)
{
    const int64_t unit = fpi_scaled_exponent(head) - prec - 2;
    tail->scale = head->scale;
    head->scale = unit;
    if (tail->scale >= unit) {
        mpz_set_ui(tail->integer, 0);
        mpz_mul_2exp(head->integer, head->integer, (mp_bitcnt_t)(tail->scale - unit));
        return;
    }
    const mp_bitcnt_t cut = (mp_bitcnt_t)(unit - tail->scale);
    const bool up = mpz_tstbit(head->integer, cut - 1);
    (up ? mpz_cdiv_r_2exp : mpz_fdiv_r_2exp)(tail->integer, head->integer, cut);
    (up ? mpz_cdiv_q_2exp : mpz_fdiv_q_2exp)(head->integer, head->integer, cut);
}

void fpi_join_scaled(struct scaled *head, const struct scaled *tail)
{
    const int side = mpz_sgn(tail->integer);
    mpz_mul_2exp(head->integer, head->integer, 1);
    (side < 0 ? mpz_sub_ui : mpz_add_ui)(head->integer, head->integer, side != 0);
    head->scale--;
}

struct judgement {
    struct sum_outcome outcome;
    unsigned options;
};

static int round_outcome(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    const struct sum_outcome *outcome = &((const struct judgement *)arguments)->outcome;
    const unsigned options = ((const struct judgement *)arguments)->options;
    const struct special_sum judged = judge_terms(outcome->terms, mpz_sgn(outcome->sum) == 0, mode, options);
    if (judged.kind != KIND_REGULAR) {
        fpi_value_set_special(r, judged.kind, judged.negative);
        return 0;
    }
    r->ternary = judged.ternary;
    return mpfr_set_z_2exp(r->number, outcome->sum, outcome->scale, mode);
}

void fpi_store_sum(struct evaluation *e, const struct place *place, ptrdiff_t i, fpa_prec_t prec,
                   struct sum_outcome outcome, fpa_rm_t mode)
{
    struct value r;
    fpi_value_bind(&r, fpi_limbs_at(place, i, prec), prec);
    fpi_round(e, &r, round_outcome, &(struct judgement){outcome, e->options}, mode);
    fpi_value_store(&r, place, i, FORMAT_REAL);
}
