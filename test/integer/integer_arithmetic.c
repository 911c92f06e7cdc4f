/* The calls on integers that have one result, and the conversions to and from floats, against GMP and MPFR. */
#include <stdlib.h>
#include <string.h>

#include "harness/integer/integer_trial.h"
#include "harness/random.h"
#include "harness/real/import.h"
#include "harness/real/oracle.h"
#include "harness/real/plan.h"
#include "harness/values.h"

#define LINEAR "set add sub add_ui sub_ui mul_ui and ior xor mul_2exp div_2exp shift_right scan1 cmp equal less"
#define WITH_FLOATS "select to_float from_float"
#define CARRYING "add sub mul_ui mul_2exp shift_right scan1 cmp to_float from_float"
#define GROWING "set add sub add_ui sub_ui mul_ui mul sqr"

// clang-format off
static const struct integer_kernels kernels[] = {
    /* Lanes of an odd count of quads; one lane; staged slices; a whole warp; tensor cores; the widest number. */
    {{4, 1536, BY_EXACT}, 1, LINEAR " " WITH_FLOATS " mul sqr gcd"},
    {{1, 128, BY_EXACT}, 1, "add sub mul sqr gcd mul_ui shift_right to_float from_float"},
    {{1, 384, BY_EXACT}, 2, "add mul sqr"},
    {{1, 640, BY_EXACT}, 2, "mul"},
    {{1, 640, BY_TRUNCATED}, 2, "mul"},
    {{1, 1152, BY_TRUNCATED}, 2, "mul sqr"},
    {{2, 1280, BY_EXACT}, 2, "sub mul_ui mul"},
    {{8, 1024, BY_EXACT}, 2, "sqr gcd"},
    {{2, 1280, BY_EXACT}, 1, "mul_2exp"},
    {{32, 4096, BY_EXACT}, 1, "add sub mul_ui mul_2exp scan1 cmp to_float from_float mul gcd"},
    {{4, 2048, BY_TENSOR}, 2, "mul sqr"},
    {{16, 6144, BY_TENSOR}, 1, "mul"},
    {{32, GROUP_BITS_MAX, BY_EXACT}, 1, "sub shift_right"},
    {{32, GROUP_BITS_MAX / 2, BY_TENSOR}, 2, "mul"},

    {{1, 128, BY_EXACT}, 1, "set add_ui sub_ui and ior xor mul_2exp div_2exp scan1 cmp equal less select"},
    {{1, 128, BY_EXACT}, 2, GROWING},
    {{1, 512, BY_EXACT}, 1, CARRYING " mul sqr gcd"},
    {{1, 1024, BY_EXACT}, 1, CARRYING " mul sqr gcd"},
    {{1, 1024, BY_EXACT}, 2, "add mul sqr"},
    {{1, 1024, BY_TRUNCATED}, 2, "mul sqr"},
    {{1, 1536, BY_TRUNCATED}, 1, "mul"},
    {{1, 2048, BY_TRUNCATED}, 2, "mul sqr"},
    {{2, 256, BY_EXACT}, 1, CARRYING " mul sqr gcd"},
    {{4, 1024, BY_EXACT}, 2, GROWING " and ior xor div_2exp shift_right scan1 select"},
    {{8, 5120, BY_EXACT}, 1, LINEAR " " WITH_FLOATS " mul sqr gcd"},
    {{16, 2048, BY_EXACT}, 1, CARRYING " mul sqr gcd"},
    {{16, 6144, BY_EXACT}, 2, "add sub mul sqr"},
    {{32, 4096, BY_EXACT}, 1, "shift_right sqr"},
    {{32, GROUP_BITS_MAX / 2, BY_EXACT}, 2, "add sub mul_ui mul sqr"},
    {{32, GROUP_BITS_MAX, BY_EXACT}, 1, "set add add_ui mul_ui xor mul_2exp scan1 cmp less mul sqr gcd " WITH_FLOATS},
    {{2, 1024, BY_TENSOR}, 1, "mul sqr"},
    {{2, 1280, BY_TENSOR}, 2, "mul sqr"},
    {{4, 5632, BY_TENSOR}, 2, "mul sqr"},
    {{8, 1024, BY_TENSOR}, 2, "mul sqr"},
    {{8, 3072, BY_TENSOR}, 1, "mul sqr"},
    {{16, 8192, BY_TENSOR}, 2, "mul sqr"},
    {{32, 4096, BY_TENSOR}, 2, "mul sqr"},
    {{32, GROUP_BITS_MAX, BY_TENSOR}, 1, "mul sqr"},
    {{0, 256, ANY_METHOD}, 2, "add mul sqr"},
    {{0, 1100, ANY_METHOD}, 1, "add mul sqr gcd shift_right"},
    {{0, 4096, ANY_METHOD}, 2, "mul sqr"},
    {{0, 20000, ANY_METHOD}, 1, "sub mul mul_ui"},
};
// clang-format on
enum { QUICK_ROWS = 14 };

static size_t rounds(void)
{
    return by_effort(MODES, settings.backend == ON_EMULATOR ? 3 * MODES : 6 * MODES);
}

/* Zero, tiny, infinite, NaN, the smallest or the largest number, of either sign. */
static void set_special(mpfr_ptr x)
{
    static void (*const kinds[])(mpfr_ptr, int) = {mpfr_set_zero, set_tiny, mpfr_set_inf, set_smallest, set_largest};
    const size_t kind = random_below(LENGTH(kinds) + 1);
    if (kind < LENGTH(kinds))
        kinds[kind](x, random_sign());
    else
        mpfr_set_nan(x);
}

/* ---- Selection ---- */

/* With `fitting`, only values that are passed over are too wide for the result, and that is no overflow. */
static void try_select(const struct integer_job *job, size_t count, bool fitting)
{
    const size_t full = random_below(2);
    const long result_bits = random_result_width(job);
    const size_t conditions = random_below(4) ? count : 1;
    mpfr_t *condition = new_values(conditions, random_boundary(128));
    for (size_t n = 0; n < conditions; n++) {
        mpfr_set_zero(condition[n], random_sign());
        if (random_coin()) set_special(condition[n]);
    }
    struct shown sources[2];
    for (size_t i = 0; i < 2; i++) {
        const long bits = i == full ? random_full_width(job) : random_short_width(job);
        const size_t length = random_below(4) ? count : 1;
        sources[i] = (struct shown){i ? "b" : "a", random_integers(length, bits), length, bits};
    }
    const unsigned options = random_options();
    mpz_t *expected = new_integers(count);
    for (size_t n = 0; n < count; n++) {
        const struct shown *source = &sources[mpfr_zero_p(as_operand(condition[n % conditions], options)) ? 1 : 0];
        mpz_ptr chosen = source->values[n % source->count];
        if (fitting) mpz_fdiv_r_2exp(chosen, chosen, result_bits);
        mpz_set(expected[n], chosen);
    }

    fpa_t cond;
    mpa_t r, x[2];
    upload(cond, condition, conditions, mpfr_get_prec(condition[0]));
    for (size_t i = 0; i < 2; i++) upload_integers(x[i], sources[i].values, sources[i].count, sources[i].bits);
    init_integer_ones(r, count, result_bits);
    mpa_ptr result = sources[full].count == count && sources[full].bits == result_bits ? x[full] : r;
    CALL(fpa_set_options(options));
    CALL(fpa_clear_flags());
    CALL(mpa_select(result, cond, x[0], x[1]));
    expect_raised(EXPECT_INTEGERS(result, expected, "select", sources[0], sources[1]), "select");

    fpa_clear(cond);
    CLEAR_INTEGERS(r, x[0], x[1]);
    for (size_t i = 0; i < 2; i++) free_integers(sources[i].values, sources[i].count);
    free_integers(expected, count);
    free_values(condition, conditions);
}

static void try_selections(const struct integer_job *job)
{
    for (size_t round = 0; round < rounds(); round++) try_select(job, integer_case_count(job->layout, 0), round % 2);
}

/* ---- Conversions ---- */

/* Of exactly `bits` bits: a head of `kept` bits, and under it nothing, a half, or a half with one more bit or less. */
static void draw_rounding(mpz_ptr z, long bits, long kept)
{
    const long tail = bits - kept;
    if (tail <= 0 || kept < 0 || random_below(4) == 0) {
        random_full_integer(z, bits);
        return;
    }
    mpz_set_ui(z, 0);
    if (kept > 0) random_full_integer(z, kept);
    mpz_mul_2exp(z, z, tail);
    if (random_coin()) mpz_setbit(z, tail - 1);
    if (random_coin()) mpz_setbit(z, random_coin() ? random_between(0, tail - 1) : random_boundary(tail) - 1);
    if (mpz_odd_p(z) == 0 && mpz_sgn(z) && random_below(4) == 0) mpz_sub_ui(z, z, 1);
    mpz_setbit(z, bits - 1);
}

/* Flags are sticky, so with `exact` every value has few enough bits. */
static void try_to_float(const struct integer_job *job, size_t count, fpa_rm_t mode, bool exact)
{
    const bool wide_source = random_coin();
    const long bits = wide_source ? random_full_width(job) : random_short_width(job);
    const fpa_prec_t prec = wide_source ? random_short_width(job) : random_full_width(job);
    const size_t length = random_below(8) ? count : 1;
    mpz_t *values = random_integers(length, bits);
    for (size_t n = 0; n < length; n++) {
        if (random_below(4)) draw_rounding(values[n], random_coin() ? bits : random_boundary(bits), prec);
        const long dropped = exact ? larger(0, (long)mpz_sizeinbase(values[n], 2) - prec) : 0;
        mpz_fdiv_q_2exp(values[n], values[n], dropped);
        mpz_mul_2exp(values[n], values[n], dropped);
    }
    convert_to_floats(values, length, count, bits, prec, mode);
    free_integers(values, length);
}

static void try_to_floats(const struct integer_job *job)
{
    for (size_t round = 0; round < rounds() + 2; round++)
        try_to_float(job, integer_case_count(job->layout, 0), modes[round % MODES], round >= rounds());
}

/* Around the point, around the result's width, and where only some or none of the significand falls inside that. */
static void draw_float(mpfr_ptr x, long bits)
{
    const long prec = mpfr_get_prec(x);
    const long exponents[] = {random_between(-2, 2),
                              random_boundary(smaller(bits, prec)),
                              random_boundary(bits),
                              random_between(bits - 1, bits + 1),
                              bits + random_boundary(prec + 2),
                              random_between(prec - 1, prec + 1),
                              random_coin() ? -random_boundary(prec + 64) : random_boundary(DEFAULT_EMAX)};
    const long exponent = exponents[random_below(LENGTH(exponents))];
    mpz_t z;
    mpz_init(z);
    draw_rounding(z, prec, exponent);
    set_significand(x, z, exponent);
    mpz_clear(z);
    if (random_below(6) == 0) mpfr_neg(x, x, MPFR_RNDN);
    if (random_below(10) == 0) set_special(x);
}

static void convert_floats(mpfr_t *values, size_t count, long bits, fpa_rm_t mode)
{
    fpa_t x;
    mpa_t r;
    upload(x, values, count, mpfr_get_prec(values[0]));
    init_integer_ones(r, count, bits);
    CALL(fpa_clear_flags());
    CALL(fpa_get_mpa(r, x, mode));
    mpz_t *got = download_integers(r);
    mpz_t expected;
    mpz_init(expected);
    unsigned wanted = 0;
    for (size_t n = 0; n < count; n++) {
        wanted |= predict_get_mpa(expected, values[n], bits, mode);
        mpz_fdiv_r_2exp(expected, expected, bits);
        EXPECT(mpz_cmp(got[n], expected) == 0,
               "fpa_get_mpa of %ld bits to %ld, %s: element %zu\nx = %Ra\n     got 0x%Zx\nexpected 0x%Zx",
               mpfr_get_prec(values[n]), bits, mode_name(mode), n, values[n], got[n], expected);
    }
    const unsigned flags = take_flags();
    EXPECT(flags == wanted, "fpa_get_mpa of %ld bits to %ld, %s, raised %#x and not %#x; of %zu, the first is %Ra",
           mpfr_get_prec(values[0]), bits, mode_name(mode), flags, wanted, count, values[0]);
    mpz_clear(expected);
    free_integers(got, count);
    fpa_clear(x);
    mpa_clear(r);
}

/* All the cases together, then those of each set of flags, and then some alone. */
static void try_from_float(const struct integer_job *job, size_t count, fpa_rm_t mode)
{
    const bool wide_source = random_coin();
    const long bits = wide_source ? random_result_width(job) : random_full_width(job);
    mpfr_t *values = new_values(count, wide_source ? random_full_width(job) : random_short_width(job));
    mpfr_t *alike = allocate(count, sizeof *alike);
    unsigned *flags = allocate(count, sizeof *flags);
    mpz_t z;
    mpz_init(z);
    for (size_t n = 0; n < count; n++) {
        draw_float(values[n], bits);
        flags[n] = predict_get_mpa(z, values[n], bits, mode);
    }
    convert_floats(values, count, bits, mode);
    for (unsigned set = 0; set <= FPA_FLAG_ERANGE; set++) {
        size_t found = 0;
        for (size_t n = 0; n < count; n++)
            if (flags[n] == set) *alike[found++] = *values[n];
        if (found > 0) convert_floats(alike, found, bits, mode);
    }
    for (size_t n = 0; n < count / 16; n++) convert_floats(values + n, 1, bits, mode);
    mpz_clear(z);
    free(flags);
    free(alike);
    free_values(values, count);
}

static void try_from_floats(const struct integer_job *job)
{
    for (size_t round = 0; round < rounds(); round++)
        try_from_float(job, integer_case_count(job->layout, 0), modes[round % MODES]);
}

/* ---- Jobs ---- */

static bool nth_job(struct integer_job *job, size_t n)
{
    return nth_integer_job(job, n, kernels, LENGTH(kernels), QUICK_ROWS);
}

static void run_job(const struct integer_job *job)
{
    static const struct {
        const char *name;
        void (*run)(const struct integer_job *);
    } with_floats[] = {{"select", try_selections}, {"to_float", try_to_floats}, {"from_float", try_from_floats}};
    for (size_t i = 0; i < LENGTH(with_floats); i++) {
        if (strncmp(job->name, with_floats[i].name, strlen(with_floats[i].name)) != 0) continue;
        start_integer_job(job);
        with_floats[i].run(job);
        return;
    }
    run_integer_job(job, 0);
}

START_TEST(every_call_agrees_with_gmp)
{
    struct integer_job job;
    for (size_t n = 0; nth_job(&job, n); n++)
        if (in_shard(n)) run_job(&job);
}
END_TEST

START_TEST(all_operands_of_a_few_bits)
{
    enum { A_BITS = 5, B_BITS = 4, COUNT = 1 << (A_BITS + B_BITS) };
    static const char *const names[] = {"add", "sub", "mul", "gcd", "shift_right"};
    force_lanes(1);
    force_method(BY_EXACT);
    mpz_t *a = new_integers(COUNT), *b = new_integers(COUNT), *expected = new_integers(COUNT);
    for (unsigned n = 0; n < COUNT; n++) {
        mpz_set_ui(a[n], n >> B_BITS);
        mpz_set_ui(b[n], n % (1 << B_BITS));
    }
    mpa_t r, x, y;
    upload_integers(x, a, COUNT, A_BITS);
    upload_integers(y, b, COUNT, B_BITS);
    for (size_t i = 0; i < LENGTH(names); i++) {
        const struct integer_operation *operation = find_integer_operation(names[i]);
        for (size_t n = 0; n < COUNT; n++) operation->exact[0](expected[n], a[n], b[n]);
        for (long bits = 1; bits <= A_BITS + B_BITS; bits++) {
            init_integer_ones(r, COUNT, bits);
            CALL(operation->binary(r, x, y));
            expect_raised(EXPECT_INTEGERS(r, expected, names[i], {"a", a, COUNT, A_BITS}, {"b", b, COUNT, B_BITS}),
                          names[i]);
            mpa_clear(r);
        }
    }
    CLEAR_INTEGERS(x, y);
    free_integers(a, COUNT);
    free_integers(b, COUNT);
    free_integers(expected, COUNT);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_call_agrees_with_gmp);
    if (in_shard(0)) tcase_add_test(tests, all_operands_of_a_few_bits);
}
