/* Rounds one entry of a multimodular product from its integer, with Ziv's test if a factor was truncated. */
#include "cpu/multimodular.h"
#include "host/scaled.h"

/* Truncating one factor changes a term by under 2^w units, for the other's width w. */
int64_t fpi_error_bits(const struct multimodular *job, const struct try *try, size_t row, size_t col)
{
    const uint64_t by_row = job->sides[ROWS].lines[row].bits > try->widths[ROWS] ? try->widths[COLS] : 0;
    const uint64_t by_col = job->sides[COLS].lines[col].bits > try->widths[COLS] ? try->widths[ROWS] : 0;
    if (by_row == 0 && by_col == 0) return -1;
    return (int64_t)(by_row > by_col ? by_row : by_col) + 1 + job->term_bits;
}

/* Makes x the number limbs * 2^scale, in place, for limbs in two's complement. */
static void make_number(mpfr_ptr x, mp_limb_t *limbs, size_t size, int64_t scale, bool negates)
{
    const bool negative = limbs[size - 1] >> 63;
    if (negative) mpn_neg(limbs, limbs, (mp_size_t)size);
    while (size > 1 && limbs[size - 1] == 0) size--;
    mpfr_custom_init_set(x, MPFR_ZERO_KIND, 0, 64 * (mpfr_prec_t)size, limbs);
    if (limbs[size - 1] == 0) return;
    const int zeros = __builtin_clzll(limbs[size - 1]);
    if (zeros) mpn_lshift(limbs, limbs, (mp_size_t)size, (unsigned)zeros);
    x->_mpfr_exp = scale + 64 * (int64_t)size - zeros;
    x->_mpfr_sign = negative != negates ? -1 : 1;
}

/* The terms are finite and add up to zero, so only their signs matter. */
static void store_zero(struct evaluation *e, const struct multimodular *job, size_t row, size_t col,
                       const struct place *place, ptrdiff_t i, const struct value *old)
{
    const uint32_t both = term_bit(KIND_ZERO, 0) | term_bit(KIND_ZERO, 1);
    uint32_t terms = job->dots.adds ? term_bit(KIND_ZERO, fpi_negative(old)) : 0;
    for (size_t k = 0; k < job->extents[INNER] && terms != both; k++)
        terms |= term_bit(KIND_ZERO, fpi_factor(job, ROWS, row, k).negative ^ fpi_factor(job, COLS, col, k).negative ^
                                         job->dots.negates);
    mpz_t zero;
    fpi_store_sum(e, place, i, mpfr_get_prec(old->number),
                  (struct sum_outcome){terms, mpz_roinit_n(zero, &(mp_limb_t){0}, 0), 0}, job->dots.mode);
}

/* Ziv's test. Every breakpoint is a number of one bit more than `old` has. If x + old, give or take 2^error, lies
 * between two neighbouring such numbers, this makes x the point halfway between them, in `middle`. It then rounds as
 * the entry does, with the same ternary value. `spare` has as many limbs as x. */
static bool enclose(mpfr_ptr x, mpfr_srcptr old, int64_t error, mp_limb_t *spare, mp_limb_t *middle)
{
    const mpfr_prec_t prec = mpfr_get_prec(old);
    mp_limb_t limbs[2][FPA_PREC_MAX / 64 + 1], unit = (mp_limb_t)1 << 63;
    mpfr_t bound, moved, ends[2];
    mpfr_custom_init_set(bound, MPFR_REGULAR_KIND, error + 1, 1, &unit);
    mpfr_custom_init_set(moved, MPFR_ZERO_KIND, 0, mpfr_get_prec(x), spare);
    for (int upper = 0; upper < 2; upper++) {
        const mpfr_rnd_t outward = upper ? MPFR_RNDU : MPFR_RNDD;
        mpfr_custom_init_set(ends[upper], MPFR_ZERO_KIND, 0, prec + 1, limbs[upper]);
        (upper ? mpfr_add : mpfr_sub)(moved, x, bound, outward);
        mpfr_add(ends[upper], moved, old, outward);
    }
    mpfr_nextbelow(ends[1]);
    if (!mpfr_equal_p(ends[0], ends[1])) return false;
    mpfr_custom_init_set(x, MPFR_ZERO_KIND, 0, prec + 2, middle);
    mpfr_set(x, ends[0], MPFR_RNDN);
    mpfr_nextabove(x);
    return true;
}

static int add(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    const mpfr_srcptr *terms = arguments;
    return mpfr_add(r->number, terms[0], terms[1], mode);
}

enum entry_state fpi_round_entry(struct evaluation *e, const struct multimodular *job, const struct try *try,
                                 size_t row, size_t col, mp_limb_t *limbs, size_t size)
{
    const struct fpa_array *c = &job->dots.result;
    const struct place place = fpi_array_place(c);
    const ptrdiff_t i = (ptrdiff_t)row * place.row_step + (ptrdiff_t)col * place.col_step;
    struct value r;
    fpi_value_bind(&r, fpi_limbs_at(&place, i, c->storage->prec), c->storage->prec);
    fpi_value_set_special(&r, KIND_ZERO, 0);
    if (job->dots.adds) fpi_value_load_float(&r, &place, i);
    if (r.kind > KIND_ZERO) return FOR_DOTS;

    const int64_t scale = fpi_entry_scale(job, try, row, col), error = fpi_error_bits(job, try, row, col);
    struct value old = r;
    mp_limb_t middle[FPA_PREC_MAX / 64 + 1];
    mpfr_t x;
    make_number(x, limbs, size, scale, job->dots.negates);
    if (error >= 0) {
        if (!enclose(x, old.number, scale + error, limbs + size, middle)) return PENDING;
        fpi_value_set_special(&old, KIND_ZERO, 0);
    } else if (mpfr_zero_p(x) && old.kind == KIND_ZERO) {
        store_zero(e, job, row, col, &place, i, &old);
        return DONE;
    }
    fpi_round(e, &r, add, (mpfr_srcptr[]){x, old.number}, job->dots.mode);
    fpi_value_store(&r, &place, i, FORMAT_REAL);
    return DONE;
}
