/* The calls that make values from nothing: special values, constants, positions and random numbers. */
#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "harness/real/import.h"
#include "harness/real/plan.h"

static const struct layout layouts[] = {{0, 1, ANY_METHOD},    {0, 5, ANY_METHOD},   {0, 53, ANY_METHOD},
                                        {0, 128, ANY_METHOD},  {1, 383, ANY_METHOD}, {4, 1000, ANY_METHOD},
                                        {32, 4096, ANY_METHOD}};

enum { COUNT = 37, LONG_COUNT = 4099 };

static void try_special_values(fpa_prec_t prec)
{
    static const int signs[] = {INT_MIN, -1, 0, 2};
    mpfr_t *exact = new_values(COUNT, 1);
    struct import import;
    begin_import(&import, COUNT, prec, FPA_RNDN, 0);
    CALL(fpa_set_nan(import.array));
    end_import(&import, exact, "fpa_set_nan");
    for (size_t n = 0; n < LENGTH(signs); n++) {
        for (size_t i = 0; i < COUNT; i++) mpfr_set_inf(exact[i], signs[n]);
        begin_import(&import, COUNT, prec, FPA_RNDN, 0);
        CALL(fpa_set_inf(import.array, signs[n]));
        end_import(&import, exact, "fpa_set_inf");

        for (size_t i = 0; i < COUNT; i++) mpfr_set_zero(exact[i], signs[n]);
        begin_import(&import, COUNT, prec, FPA_RNDN, 0);
        CALL(fpa_set_zero(import.array, signs[n]));
        end_import(&import, exact, "fpa_set_zero");
    }
    free_values(exact, COUNT);
}

/* A constant cut short and given a last bit of 1 rounds as the constant does. */
static void try_constants(fpa_prec_t prec, fpa_rm_t mode)
{
    static const struct {
        const char *name;
        fpa_status_t (*call)(fpa_ptr, fpa_rm_t);
        int (*reference)(mpfr_ptr, mpfr_rnd_t);
    } constants[] = {{"fpa_const_pi", fpa_const_pi, mpfr_const_pi},
                     {"fpa_const_log2", fpa_const_log2, mpfr_const_log2},
                     {"fpa_const_euler", fpa_const_euler, mpfr_const_euler},
                     {"fpa_const_catalan", fpa_const_catalan, mpfr_const_catalan}};
    mpfr_t *exact = new_values(COUNT, prec + 2);
    for (size_t n = 0; n < LENGTH(constants); n++) {
        constants[n].reference(exact[0], MPFR_RNDZ);
        if (mpfr_min_prec(exact[0]) < prec + 2) mpfr_nextabove(exact[0]);
        for (size_t i = 1; i < COUNT; i++) mpfr_set(exact[i], exact[0], MPFR_RNDN);
        struct import import;
        begin_import(&import, COUNT, prec, mode, 0);
        CALL(constants[n].call(import.array, mode));
        end_import(&import, exact, constants[n].name);
    }
    free_values(exact, COUNT);
}

START_TEST(special_values_and_constants)
{
    for (size_t n = 0; n < LENGTH(layouts); n++) {
        force_lanes((int)layouts[n].lanes);
        try_special_values(layouts[n].width);
        for (size_t mode = n % 2; mode < MODES; mode += 2) try_constants(layouts[n].width, modes[mode]);
    }
    force_lanes(0);
    try_constants(FPA_PREC_MAX, random_mode());
}
END_TEST

START_TEST(positions_are_rounded_to_nearest)
{
    static const size_t counts[] = {0, 1, COUNT, LONG_COUNT};
    mpfr_t *exact = new_values(LONG_COUNT, 64);
    for (size_t i = 0; i < LONG_COUNT; i++) mpfr_set_ui(exact[i], i, MPFR_RNDN);
    for (size_t n = 0; n < LENGTH(layouts); n++) {
        force_lanes((int)layouts[n].lanes);
        for (size_t i = 0; i < LENGTH(counts); i++) {
            struct import import;
            begin_import(&import, counts[i], layouts[n].width, FPA_RNDN, 0);
            CALL(fpa_index(import.array));
            end_import(&import, exact, "fpa_index");
        }
    }
    fpa_t matrix;
    CALL(fpa_init_matrix(matrix, COUNT, 5, 128));
    force_lanes(0);
    CALL(fpa_index(matrix));
    expect_values(matrix, exact, "fpa_index of a matrix");
    fpa_clear(matrix);
    free_values(exact, LONG_COUNT);
}
END_TEST

static mpfr_t *draw_uniform(size_t count, fpa_prec_t prec, uint64_t seed)
{
    fpa_t x;
    init_with_ones(x, count, prec);
    CALL(fpa_clear_flags());
    CALL(fpa_urandom(x, seed));
    EXPECT(take_flags() == 0, "fpa_urandom raised a flag");
    mpfr_t *values = download(x);
    fpa_clear(x);
    return values;
}

/* Sets z to x * 2^bits, rounded down. */
static void leading_bits(mpz_ptr z, mpfr_srcptr x, long bits)
{
    mpfr_t scaled;
    mpfr_init2(scaled, mpfr_get_prec(x));
    mpfr_mul_2si(scaled, x, bits, MPFR_RNDN);
    mpfr_get_z(z, scaled, MPFR_RNDD);
    mpfr_clear(scaled);
}

/* Programs rely on a seed's numbers, so these must never change. They are the sums of the first COUNT numbers of 4096
 * bits, as integers, modulo 2^61 - 1. */
static const struct {
    uint64_t seed, sum;
} known[] = {{0, 0x8a38ff660a155e}, {1, 0x1e227dcd717ef57e}, {UINT64_MAX, 0x1fb623c0d204bf2e}};

START_TEST(random_numbers_depend_only_on_seed_and_position)
{
    enum { WIDEST = 4096 };
    const uint64_t seed = known[_i].seed;
    force_lanes(32);
    mpfr_t *widest = draw_uniform(COUNT, WIDEST, seed);
    mpz_t z, sum;
    mpz_inits(z, sum, NULL);
    for (size_t i = 0; i < COUNT; i++) {
        leading_bits(z, widest[i], WIDEST);
        mpz_add(sum, sum, z);
    }
    const uint64_t residue = mpz_fdiv_ui(sum, (1UL << 61) - 1);
    EXPECT(residue == known[_i].sum, "seed %lu gives the sum %#lx", seed, residue);

    mpfr_t *expected = new_values(1, WIDEST);
    for (size_t n = 0; n < LENGTH(layouts); n++) {
        const fpa_prec_t prec = layouts[n].width;
        const size_t count = COUNT - n;
        force_lanes((int)layouts[n].lanes);
        mpfr_t *values = draw_uniform(count, prec, seed);
        for (size_t i = 0; i < count; i++) {
            leading_bits(z, widest[i], prec);
            mpfr_set_z_2exp(*expected, z, -prec, MPFR_RNDN);
            EXPECT(same_value(values[i], *expected), "element %zu of %ld bits is %Ra, and not %Ra", i, prec, values[i],
                   *expected);
        }
        free_values(values, count);
    }
    mpz_clears(z, sum, NULL);
    free_values(expected, 1);
    free_values(widest, COUNT);
}
END_TEST

static void expect_fair(size_t ones, const char *what, long bit)
{
    EXPECT(fabs((double)ones - LONG_COUNT / 2.0) < 6 * sqrt(LONG_COUNT / 4.0), "%s: bit %ld is set %zu times in %d",
           what, bit, ones, LONG_COUNT);
}

/* Each bit is fair, and independent of the same bit of the next element, of the next seed and of the next words. */
START_TEST(random_numbers_are_uniform)
{
    enum { PREC = 383 };
    force_lanes(1);
    mpfr_t *values = draw_uniform(LONG_COUNT + 1, PREC, 7);
    mpfr_t *others = draw_uniform(LONG_COUNT, PREC, 8);
    static const char *const names[] = {"alone", "against the next element", "against the next seed",
                                        "against the next 32 bits", "against the next 64 bits"};
    size_t ones[LENGTH(names)][PREC] = {0};
    mpz_t z, partners[LENGTH(names)];
    mpz_init(z);
    for (size_t n = 0; n < LENGTH(names); n++) mpz_init(partners[n]);
    for (size_t i = 0; i < LONG_COUNT; i++) {
        EXPECT(sign_bit(values[i]) > 0 && mpfr_number_p(values[i]) && mpfr_cmp_ui(values[i], 1) < 0,
               "%Ra is not in [0, 1)", values[i]);
        leading_bits(z, values[i], PREC);
        leading_bits(partners[1], values[i + 1], PREC);
        leading_bits(partners[2], others[i], PREC);
        mpz_mul_2exp(partners[3], z, 32);
        mpz_mul_2exp(partners[4], z, 64);
        for (size_t n = 0; n < LENGTH(names); n++)
            for (long bit = 0; bit < PREC; bit++) ones[n][bit] += mpz_tstbit(z, bit) != mpz_tstbit(partners[n], bit);
    }
    for (size_t n = 0; n < LENGTH(names); n++) {
        for (long bit = 0; bit < PREC; bit++) expect_fair(ones[n][bit], names[n], bit);
        mpz_clear(partners[n]);
    }
    mpz_clear(z);
    free_values(others, LONG_COUNT);
    free_values(values, LONG_COUNT + 1);
}
END_TEST

void add_tests(TCase *tests)
{
    if (in_shard(0)) tcase_add_test(tests, special_values_and_constants);
    if (in_shard(1)) tcase_add_test(tests, positions_are_rounded_to_nearest);
    if (in_shard(2)) tcase_add_loop_test(tests, random_numbers_depend_only_on_seed_and_position, 0, LENGTH(known));
    if (in_shard(2)) tcase_add_test(tests, random_numbers_are_uniform);
}
