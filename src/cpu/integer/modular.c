/* Modular arithmetic on one element. */
#include <string.h>

#include "cpu/integer/integer.h"

/* The limbs of a modulus at which the two ways to divide by R take about as long. */
enum { LONGEST_BY_LIMBS = 1024 };

static void combine_and_reduce(struct evaluation *e, void (*combine)(mpz_ptr, mpz_srcptr, mpz_srcptr), mpz_srcptr a,
                               mpz_srcptr b, mpz_srcptr m)
{
    combine(e->scratch->second, a, b);
    mpz_mod(e->scratch->result, e->scratch->second, m);
}

void fpi_cpu_addmod(struct evaluation *e, const struct integer_sources *s)
{
    combine_and_reduce(e, mpz_add, s->value[0], s->value[1], s->value[2]);
}

void fpi_cpu_submod(struct evaluation *e, const struct integer_sources *s)
{
    combine_and_reduce(e, mpz_sub, s->value[0], s->value[1], s->value[2]);
}

void fpi_cpu_mulmod(struct evaluation *e, const struct integer_sources *s)
{
    combine_and_reduce(e, mpz_mul, s->value[0], s->value[1], s->value[2]);
}

void fpi_cpu_sqrmod(struct evaluation *e, const struct integer_sources *s)
{
    combine_and_reduce(e, mpz_mul, s->value[0], s->value[0], s->value[1]);
}

void fpi_cpu_invert(struct evaluation *e, const struct integer_sources *s)
{
    if (mpz_invert(e->scratch->result, s->value[0], s->value[1])) return;
    mpz_set_ui(e->scratch->result, 0);
    e->flags |= DIVIDED_BY_ZERO;
}

void fpi_cpu_powm(struct evaluation *e, const struct integer_sources *s)
{
    mpz_powm(e->scratch->result, s->value[0], s->value[1], s->value[2]);
}

void fpi_cpu_to_mont(struct evaluation *e, const struct integer_sources *s)
{
    mpz_mul_2exp(e->scratch->second, s->value[0], 64 * fpi_limbs(s->width));
    mpz_tdiv_r(e->scratch->result, e->scratch->second, s->value[1]);
}

/* Adds to r the multiple of m that clears its low `rows` limbs, one by one. It takes rows times m's length in steps. */
static void clear_by_limbs(mpz_ptr r, mpz_srcptr m, size_t rows)
{
    const size_t used = mpz_size(r);
    const size_t size = (used > 2 * rows ? used : 2 * rows) + 1;
    const mp_limb_t *modulus = mpz_limbs_read(m);
    const size_t length = mpz_size(m);
    mp_limb_t word = modulus[0]; /* its own inverse to three bits */
    for (int bits = 3; bits < 64; bits *= 2) word *= 2 - modulus[0] * word;

    mp_limb_t *limbs = mpz_limbs_modify(r, (mp_size_t)size);
    memset(limbs + used, 0, (size - used) * sizeof *limbs);
    for (size_t i = 0; i < rows; i++) {
        const mp_limb_t carry = mpn_addmul_1(limbs + i, modulus, (mp_size_t)length, -word * limbs[i]);
        mpn_add_1(limbs + i + length, limbs + i + length, (mp_size_t)(size - i - length), carry);
    }
    mpz_limbs_finish(r, (mp_size_t)size);
}

/* x = 1 / m mod 2^bits, for an odd m. Each step of Newton's iteration doubles the bits that are right. */
static void invert_low_bits(mpz_ptr x, mpz_srcptr m, mp_bitcnt_t bits, mpz_ptr factor)
{
    mpz_set_ui(x, 1);
    for (int halvings = 63 - __builtin_clzl(bits); halvings >= 0; halvings--) {
        const mp_bitcnt_t known = ((bits - 1) >> halvings) + 1;
        mpz_fdiv_r_2exp(factor, m, known);
        mpz_mul(factor, factor, x);
        mpz_ui_sub(factor, 2, factor);
        mpz_fdiv_r_2exp(factor, factor, known);
        mpz_mul(x, x, factor);
        mpz_fdiv_r_2exp(x, x, known);
    }
}

/* The same as clear_by_limbs, in the time of a few products. */
static void clear_at_once(mpz_ptr r, mpz_srcptr m, size_t rows, mpz_t *work)
{
    mpz_ptr inverse = work[0];
    mpz_ptr quotient = work[1];
    invert_low_bits(inverse, m, 64 * rows, quotient);
    mpz_fdiv_r_2exp(quotient, r, 64 * rows);
    mpz_mul(quotient, quotient, inverse);
    mpz_neg(quotient, quotient);
    mpz_fdiv_r_2exp(quotient, quotient, 64 * rows);
    mpz_addmul(r, quotient, m);
}

/* result = result / R mod m. A short m in a wide array goes by limbs, which is then linear. */
static void divide_by_r(struct evaluation *e, mpz_srcptr m, fpa_prec_t width)
{
    mpz_ptr r = e->scratch->result;
    const size_t rows = fpi_limbs(width);
    if (mpz_size(m) <= LONGEST_BY_LIMBS)
        clear_by_limbs(r, m, rows);
    else
        clear_at_once(r, m, rows, e->scratch->work);
    mpz_tdiv_q_2exp(r, r, 64 * rows);
    if (mpz_cmp(r, m) >= 0) mpz_sub(r, r, m);
    if (mpz_cmp(r, m) >= 0) mpz_tdiv_r(r, r, m);
}

void fpi_cpu_from_mont(struct evaluation *e, const struct integer_sources *s)
{
    mpz_set(e->scratch->result, s->value[0]);
    divide_by_r(e, s->value[1], s->width);
}

void fpi_cpu_mont_mul(struct evaluation *e, const struct integer_sources *s)
{
    mpz_mul(e->scratch->result, s->value[0], s->value[1]);
    divide_by_r(e, s->value[2], s->width);
}

void fpi_cpu_mont_sqr(struct evaluation *e, const struct integer_sources *s)
{
    mpz_mul(e->scratch->result, s->value[0], s->value[0]);
    divide_by_r(e, s->value[1], s->width);
}
