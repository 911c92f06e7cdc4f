/* Conversions from machine numbers. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "harness/device_memory.h"
#include "harness/real/import.h"
#include "harness/real/plan.h"

enum { COUNT = 300 };

static const struct layout layouts[] = {
    {0, 1, ANY_METHOD},   {0, 2, ANY_METHOD},  {0, 23, ANY_METHOD},  {0, 24, ANY_METHOD},    {0, 32, ANY_METHOD},
    {0, 52, ANY_METHOD},  {0, 53, ANY_METHOD}, {0, 63, ANY_METHOD},  {0, 64, ANY_METHOD},    {0, 65, ANY_METHOD},
    {0, 128, ANY_METHOD}, {4, 24, ANY_METHOD}, {32, 40, ANY_METHOD}, {32, 4096, ANY_METHOD}, {0, 1100, ANY_METHOD}};

/* The limits of each type come first. The rest have any length, and half are at or next to a breakpoint. */
static uint64_t some_integer(size_t index, fpa_prec_t prec)
{
    static const uint64_t limits[] = {0,
                                      1,
                                      UINT64_MAX,
                                      INT64_MAX,
                                      UINT32_MAX,
                                      INT32_MAX,
                                      (uint64_t)INT64_MAX + 1,
                                      (uint64_t)INT64_MAX + 2,
                                      (uint64_t)UINT32_MAX + 1};
    if (index < LENGTH(limits)) return limits[index];
    const long bits = random_between(1, 64);
    mpz_t z;
    mpz_init(z);
    random_pattern(z, bits);
    if (bits > prec && random_coin()) {
        random_breakpoint(z, prec);
        mpz_mul_2exp(z, z, bits - prec - 1);
        nudge(z);
    }
    const uint64_t value = mpz_get_ui(z);
    mpz_clear(z);
    return random_below(4) ? value : -value;
}

/* NaN comes last, so that a shorter array does not raise its flag. */
static double some_double(size_t index, fpa_prec_t prec)
{
    static const double limits[] = {0.0,     -0.0,     INFINITY, -INFINITY,     DBL_MAX,      -DBL_MIN,
                                    FLT_MAX, -FLT_MIN, 0.5,      -DBL_TRUE_MIN, FLT_TRUE_MIN, DBL_MIN - DBL_TRUE_MIN};
    if (index < LENGTH(limits)) return limits[index];
    if (index == COUNT - 1) return random_coin() ? NAN : -NAN;
    const long exponents[] = {random_between(-1140, -1020), random_between(-215, -120), random_between(-1000, 960),
                              random_between(-64, 0)};
    return ldexp((double)(int64_t)some_integer(SIZE_MAX, prec), (int)exponents[random_below(LENGTH(exponents))]);
}

START_TEST(integers_come_in)
{
    mpfr_t *exact = new_values(COUNT, 64);
    for (size_t n = 0; n < LENGTH(layouts); n++) {
        const fpa_prec_t prec = layouts[n].width;
        force_lanes((int)layouts[n].lanes);
        uint64_t naturals[COUNT];
        int64_t integers[COUNT];
        struct import import;

        for (size_t i = 0; i < COUNT; i++) naturals[i] = some_integer(i, prec);
        for (size_t i = 0; i < COUNT; i++) mpfr_set_ui(exact[i], naturals[i], MPFR_RNDN);
        begin_import(&import, COUNT, prec, FPA_RNDN, 0);
        CALL(fpa_set_ui(import.array, naturals));
        end_import(&import, exact, "fpa_set_ui");

        for (size_t i = 0; i < COUNT; i++) integers[i] = (int64_t)some_integer(i, prec);
        for (size_t i = 0; i < COUNT; i++) mpfr_set_si(exact[i], integers[i], MPFR_RNDN);
        begin_import(&import, COUNT, prec, FPA_RNDN, 0);
        CALL(fpa_set_si(import.array, integers));
        end_import(&import, exact, "fpa_set_si");
    }
    free_values(exact, COUNT);
}
END_TEST

START_TEST(floats_and_doubles_come_in)
{
    mpfr_t *exact = new_values(COUNT, 64);
    for (size_t n = 0; n < LENGTH(layouts); n++) {
        const fpa_prec_t prec = layouts[n].width;
        force_lanes((int)layouts[n].lanes);
        double doubles[COUNT];
        float floats[COUNT];
        struct import import;

        for (size_t i = 0; i < COUNT; i++) doubles[i] = some_double(i, prec);
        for (size_t i = 0; i < COUNT; i++) mpfr_set_d(exact[i], doubles[i], MPFR_RNDN);
        begin_import(&import, COUNT, prec, FPA_RNDN, 0);
        CALL(fpa_set_double(import.array, doubles));
        end_import(&import, exact, "fpa_set_double");
        for (int mode = 0; mode < MODES; mode++) {
            begin_import(&import, COUNT - random_below(2), prec, modes[mode], 0);
            CALL(fpa_set_d(import.array, doubles, modes[mode]));
            end_import(&import, exact, "fpa_set_d");
        }
        double *device = copy_to_device(doubles, sizeof doubles);
        for (size_t mode = n % 2; mode < MODES; mode += 2) {
            begin_import(&import, COUNT - random_below(2), prec, modes[mode], 0);
            CALL(fpa_set_d_device(import.array, device, modes[mode]));
            end_import(&import, exact, "fpa_set_d_device");
        }
        move_to_host(doubles, device, sizeof doubles);
        for (size_t i = 0; i + 1 < COUNT; i++)
            EXPECT(doubles[i] == mpfr_get_d(exact[i], MPFR_RNDN), "fpa_set_d_device changed v[%zu]", i);

        for (size_t i = 0; i < COUNT; i++) floats[i] = mpfr_get_flt(exact[i], MPFR_RNDZ);
        for (size_t i = 0; i < COUNT; i++) mpfr_set_flt(exact[i], floats[i], MPFR_RNDN);
        begin_import(&import, COUNT - random_below(2), prec, FPA_RNDN, 0);
        CALL(fpa_set_float(import.array, floats));
        end_import(&import, exact, "fpa_set_float");
    }
    free_values(exact, COUNT);
}
END_TEST

/* Count 0 raises nothing, even if the value is inexact. */
static void try_fills(fpa_prec_t prec, fpa_rm_t mode, size_t count)
{
    mpfr_t *exact = new_values(count, 64);
    const uint64_t integer = some_integer(random_below(30), prec);
    const double real = some_double(random_below(10) ? random_below(30) : COUNT - 1, prec);
    struct import import;

    for (size_t i = 0; i < count; i++) mpfr_set_ui(exact[i], integer, MPFR_RNDN);
    begin_import(&import, count, prec, mode, 0);
    CALL(fpa_fill_ui(import.array, integer, mode));
    end_import(&import, exact, "fpa_fill_ui");

    for (size_t i = 0; i < count; i++) mpfr_set_si(exact[i], (int64_t)integer, MPFR_RNDN);
    begin_import(&import, count, prec, mode, 0);
    CALL(fpa_fill_si(import.array, (int64_t)integer, mode));
    end_import(&import, exact, "fpa_fill_si");

    for (size_t i = 0; i < count; i++) mpfr_set_d(exact[i], real, MPFR_RNDN);
    begin_import(&import, count, prec, mode, 0);
    CALL(fpa_fill_d(import.array, real, mode));
    end_import(&import, exact, "fpa_fill_d");
    free_values(exact, count);
}

START_TEST(one_number_fills_an_array)
{
    static const size_t counts[] = {0, 1, 2, 33, 70};
    for (size_t n = 0; n < LENGTH(layouts); n++) {
        force_lanes((int)layouts[n].lanes);
        for (size_t round = 0; round < by_effort(1, MODES); round++)
            try_fills(layouts[n].width, modes[(n + round) % MODES], counts[random_below(LENGTH(counts))]);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    if (in_shard(0)) tcase_add_test(tests, integers_come_in);
    if (in_shard(1)) tcase_add_test(tests, floats_and_doubles_come_in);
    if (in_shard(2)) tcase_add_test(tests, one_number_fills_an_array);
}
