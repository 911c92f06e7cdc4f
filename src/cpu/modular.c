/* Modular arithmetic on one element. */
#include <string.h>

#include "cpu/integer.h"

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

void fpi_cpu_recombine(struct evaluation *e, const struct integer_sources *s)
{
    mpz_set(e->scratch->result, s->value[0]);
    mpz_addmul(e->scratch->result, s->value[1], s->value[2]);
}

void fpi_cpu_to_mont(struct evaluation *e, const struct integer_sources *s)
{
    mpz_mul_2exp(e->scratch->second, s->value[0], 64 * fpi_limbs(s->width));
    mpz_tdiv_r(e->scratch->result, e->scratch->second, s->value[1]);
}

/* result = result / R mod m, by adding the multiples of m that clear its low limbs. */
static void divide_by_r(struct evaluation *e, mpz_srcptr m, fpa_prec_t width)
{
    mpz_ptr r = e->scratch->result;
    const size_t rows = fpi_limbs(width);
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
