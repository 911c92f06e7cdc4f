#include "harness/integer/integers.h"

#include <stdlib.h>

#include "harness/random.h"
#include "harness/values.h"

mpz_t *new_integers(size_t count)
{
    mpz_t *values = allocate(count, sizeof *values);
    for (size_t i = 0; i < count; i++) mpz_init(values[i]);
    return values;
}

void free_integers(mpz_t *values, size_t count)
{
    for (size_t i = 0; i < count; i++) mpz_clear(values[i]);
    free(values);
}

/* Each step complements everything under a boundary. */
static void runs_from_below(mpz_ptr z, long bits)
{
    mpz_t mask;
    mpz_init(mask);
    set_ones(z, random_coin() ? bits : 0);
    for (long i = random_between(1, 6); i > 0; i--) {
        set_ones(mask, random_boundary(bits));
        mpz_xor(z, z, mask);
    }
    mpz_clear(mask);
}

/* random_pattern counts from the top, which suits a divisor once it is normalised. Over whole words the two agree. */
void random_full_integer(mpz_ptr z, long bits)
{
    const size_t kind = random_below(4);
    if (kind == 0) runs_from_below(z, bits);
    if (kind == 1) random_pattern(z, bits);
    if (kind > 1) random_pattern(z, (bits + 63) / 64 * 64);
    mpz_fdiv_r_2exp(z, z, bits);
    mpz_setbit(z, bits - 1);
}

void random_integer(mpz_ptr z, long bits)
{
    const size_t kind = random_below(16);
    if (kind == 0) {
        mpz_set_ui(z, random_below(bits > 1 ? 4 : 2));
        return;
    }
    const long length = kind < 6 ? random_boundary(bits) : bits;
    const long zeros = kind == 5 || kind == 6 ? random_boundary(length) % length : 0;
    random_full_integer(z, length - zeros);
    mpz_mul_2exp(z, z, zeros);
}

mpz_t *random_integers(size_t count, long bits)
{
    mpz_t *values = new_integers(count);
    for (size_t i = 0; i < count; i++) random_integer(values[i], bits);
    return values;
}

void upload_integers(mpa_ptr r, mpz_t *values, size_t count, long bits)
{
    CALL(mpa_init(r, count, (uint64_t)bits));
    CALL(mpa_set_mpz(r, values));
}

void init_integer_ones(mpa_ptr r, size_t count, long bits)
{
    mpz_t *ones = new_integers(count);
    for (size_t i = 0; i < count; i++) set_ones(ones[i], bits);
    upload_integers(r, ones, count, bits);
    free_integers(ones, count);
}

mpz_t *download_integers(mpa_srcptr x)
{
    mpz_t *values = new_integers(mpa_count(x));
    CALL(mpa_get_mpz(values, x));
    return values;
}

bool fits_in(mpz_srcptr z, long bits)
{
    return mpz_sgn(z) >= 0 && (long)mpz_sizeinbase(z, 2) <= bits;
}

unsigned predict_get_mpa(mpz_ptr z, mpfr_srcptr x, long bits, fpa_rm_t mode)
{
    x = as_operand(x, 0);
    mpz_set_ui(z, 0);
    if (!mpfr_number_p(x)) return FPA_FLAG_ERANGE;
    if (mpfr_regular_p(x) && mpfr_get_exp(x) > bits + mpfr_get_prec(x)) return FPA_FLAG_OVERFLOW;
    mpfr_t whole;
    mpfr_init2(whole, mpfr_get_prec(x) + 1);
    const int inexact = mode == FPA_RNDNA ? mpfr_round(whole, x) : mpfr_rint(whole, x, (mpfr_rnd_t)mode);
    mpfr_get_z(z, whole, MPFR_RNDN);
    mpfr_clear(whole);
    return (inexact ? FPA_FLAG_INEXACT : 0) | (fits_in(z, bits) ? 0 : FPA_FLAG_OVERFLOW);
}

static void show_sources(const struct shown *sources, size_t element)
{
    for (const struct shown *source = sources; source->name; source++)
        (void)mpfr_fprintf(stderr, "%s (%zu of %ld bits) = 0x%Zx\n", source->name, source->count, source->bits,
                           source->values[source->count == 1 ? 0 : element]);
}

unsigned expect_integers_at(const char *file, int line, mpa_srcptr x, mpz_t *expected, const char *what,
                            const struct shown *sources)
{
    const size_t count = mpa_count(x);
    const long bits = (long)mpa_bits(x);
    mpz_t *got = download_integers(x);
    mpz_t reduced;
    mpz_init(reduced);
    unsigned flags = 0;
    for (size_t i = 0; i < count; i++) {
        if (!fits_in(expected[i], bits)) flags = FPA_FLAG_OVERFLOW;
        mpz_fdiv_r_2exp(reduced, expected[i], bits);
        note_comparison();
        if (mpz_cmp(got[i], reduced) == 0) continue;
        show_sources(sources, i);
        fail_at(file, line, "%s: element %zu of %zu, in %ld bits\n     got 0x%Zx\nexpected 0x%Zx", what, i, count, bits,
                got[i], reduced);
    }
    mpz_clear(reduced);
    free_integers(got, count);
    return flags;
}

void clear_integer_arrays(const mpa_ptr *arrays)
{
    for (; *arrays; arrays++) mpa_clear(*arrays);
}
