/* Operations with no source array: the element's index, the loop's iteration, and random numbers. */
#include "abi/random.h"
#include "host/routines.h"

void fpi_cpu_set_integer(struct evaluation *e, struct value *r, uint64_t n)
{
    r->kind = KIND_REGULAR;
    fpi_conclude(e, r, mpfr_set_ui(r->number, n, MPFR_RNDN), FPA_RNDN);
}

void fpi_cpu_set_signed(struct evaluation *e, struct value *r, int64_t n)
{
    r->kind = KIND_REGULAR;
    fpi_conclude(e, r, mpfr_set_si(r->number, n, MPFR_RNDN), FPA_RNDN);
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
