#include "harness/real/import.h"

#include <stdlib.h>

#include "harness/integer/integers.h"
#include "harness/real/oracle.h"
#include "harness/suite.h"
#include "harness/values.h"

void begin_import(struct import *import, size_t count, fpa_prec_t prec, fpa_rm_t mode, unsigned options)
{
    import->mode = mode;
    import->options = options;
    init_with_ones(import->array, count, prec);
    CALL(fpa_keep_ternary(import->array));
    CALL(fpa_set_options(options));
    CALL(fpa_clear_flags());
}

void end_import(struct import *import, mpfr_t *exact, const char *call)
{
    const unsigned flags = take_flags();
    const size_t count = fpa_count(import->array);
    const fpa_prec_t prec = fpa_get_prec(import->array);
    mpfr_t *values = download(import->array);
    int8_t *ternary = allocate(count, sizeof *ternary);
    CALL(fpa_get_ternary(ternary, import->array));

    mpfr_t rounded;
    mpfr_init2(rounded, prec);
    unsigned expected_flags = 0;
    for (size_t i = 0; i < count; i++) {
        struct outcome expected = {.value = rounded, .mode = import->mode, .options = import->options};
        predict_import(&expected, exact[i]);
        expected_flags |= expected.flags;
        EXPECT(
            same_value(values[i], rounded) && ternary[i] == expected.ternary,
            "%s to %ld bits, %s, options %u, element %zu: %Ra\n  expected %Ra, ternary %d\n  got      %Ra, ternary %d",
            call, prec, mode_name(import->mode), import->options, i, exact[i], rounded, expected.ternary, values[i],
            ternary[i]);
    }
    EXPECT(flags == expected_flags, "%s of %zu values to %ld bits, %s, options %u: expected flags %#x, got %#x", call,
           count, prec, mode_name(import->mode), import->options, expected_flags, flags);

    mpfr_clear(rounded);
    free(ternary);
    free_values(values, count);
    fpa_clear(import->array);
    CALL(fpa_set_options(0));
}

void read_to_odd(mpfr_ptr x, const char *text, int base)
{
    char *end = NULL;
    const int ternary = mpfr_strtofr(x, text, &end, base, MPFR_RNDZ);
    REQUIRE(end != text && !*end, "MPFR does not read \"%s\" in base %d", text, base);
    if (ternary != 0 && mpfr_min_prec(x) < mpfr_get_prec(x)) (ternary < 0 ? mpfr_nextabove : mpfr_nextbelow)(x);
}

void convert_to_floats(mpz_t *values, size_t length, size_t count, long bits, fpa_prec_t prec, fpa_rm_t mode)
{
    mpa_t x;
    fpa_t r;
    upload_integers(x, values, length, bits);
    init_with_ones(r, count, prec);
    CALL(fpa_keep_ternary(r));
    CALL(fpa_clear_flags());
    CALL(fpa_set_mpa(r, x, mode));
    mpfr_t *got = read_stored(r);
    int8_t *ternary = allocate(count, sizeof *ternary);
    CALL(fpa_get_ternary(ternary, r));

    char what[100];
    (void)snprintf(what, sizeof what, "fpa_set_mpa of %ld bits to %ld, %s", bits, prec, mode_name(mode));
    mpfr_t whole, rounded;
    mpfr_init2(whole, bits);
    mpfr_init2(rounded, prec);
    unsigned flags = 0;
    for (size_t n = 0; n < count; n++) {
        struct outcome outcome = {.value = rounded, .mode = mode};
        mpfr_set_z(whole, values[n % length], MPFR_RNDN);
        predict_import(&outcome, whole);
        flags |= outcome.flags;
        EXPECT(same_value(got[n], rounded) && ternary[n] == outcome.ternary,
               "%s: element %zu, from bit %lu to bit %zu\n     got %.32Ra (%d)\nexpected %.32Ra (%d)", what, n,
               mpz_scan1(values[n % length], 0), mpz_sizeinbase(values[n % length], 2) - 1, got[n], ternary[n], rounded,
               outcome.ternary);
    }
    expect_raised(flags, what);
    mpfr_clears(whole, rounded, (mpfr_ptr)NULL);
    free(ternary);
    free_values(got, count);
    fpa_clear(r);
    mpa_clear(x);
}
