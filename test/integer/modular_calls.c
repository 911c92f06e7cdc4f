/* The rules of the modular calls: stated values, flags, exponents of every length, views, long arrays and refusals. */
#include "harness/integer/modular_trial.h"
#include "harness/random.h"
#include "harness/real/plan.h"
#include "harness/refusal.h"
#include "harness/values.h"

/* Their kernels are those of modular.c. */
static const struct layout odd_layout = {1, 192, BY_EXACT}, even_layout = {1, 64, BY_EXACT};

static struct modular_shape plain_shape(size_t count, long bits)
{
    return (struct modular_shape){.count = count, .r_bits = bits, .a_bits = bits, .b_bits = bits, .m_bits = bits};
}

/* ---- Values ---- */

static const struct stated {
    enum modular_call call;
    unsigned flags;
    unsigned long a, b, m, r;
} stated[] = {
    {POWM, 0, 0, 0, 7, 1},
    {POWM, 0, 0, 0, 8, 1},
    {POWM, 0, 0, 0, 1, 0},
    {POWM, 0, 5, 0, 1, 0},
    {POWM, 0, 0, 5, 7, 0},
    {POWM, 0, 7, 0, 7, 1},
    {POWM, 0, 23, 1, 7, 2},
    {POWM, 0, 23, 1, 10, 3},
    {POWM, 0, 9, 9, 9, 0},
    {POWM, 0, 3, 2, 9, 0},
    {POWM, 0, 4, 13, 497, 445},
    {POWM, 0, 2, 63, 1UL << 63, 0},
    {INVERT, 0, 0, 0, 1, 0},
    {INVERT, 0, 5, 0, 1, 0},
    {INVERT, 0, 1, 0, 2, 1},
    {INVERT, 0, 3, 0, 11, 4},
    {INVERT, 0, 17, 0, 3120, 2753},
    {INVERT, FPA_FLAG_DIVBY0, 0, 0, 7, 0},
    {INVERT, FPA_FLAG_DIVBY0, 7, 0, 7, 0},
    {INVERT, FPA_FLAG_DIVBY0, 6, 0, 9, 0},
    {INVERT, FPA_FLAG_DIVBY0, 6, 0, 8, 0},
    {SUBMOD, 0, 0, 1, 7, 6},
    {SUBMOD, 0, 0, 7, 7, 0},
    {ADDMOD, 0, 6, 1, 7, 0},
    {MULMOD, 0, 3, 5, 15, 0},
    /* R is 2^192, which is 42 modulo 1009. */
    {TO_MONT, 0, 1, 0, 1009, 42},
    {FROM_MONT, 0, 42, 0, 1009, 1},
    {MONT_MUL, 0, 42, 5, 1009, 5},
    {MONT_SQR, 0, 42, 0, 1009, 42},
};

/* These do not come from the oracle, so they check it too. */
START_TEST(stated_values_hold)
{
    for (size_t n = 0; n < 2 * LENGTH(stated); n++) {
        const struct stated *row = &stated[n / 2];
        const struct layout layout = row->m % 2 ? odd_layout : even_layout;
        start_modular_job(layout, 1);
        struct modular_shape shape = plain_shape(2, layout.width);
        shape.one_b = shape.one_modulus = n % 2;
        struct modular_batch batch = draw_modular_batch(row->call, layout, ALL_ODD, shape);
        for (size_t i = 0; i < shape.count; i++) {
            mpz_set_ui(batch.a[i], row->a);
            mpz_set_ui(batch.b[i], row->b);
            mpz_set_ui(batch.m[i], row->m);
        }
        predict_modular_batch(&batch);
        EXPECT(mpz_cmp_ui(batch.expected[0], row->r) == 0 && batch.flags == row->flags,
               "the oracle gives %Zd and the flags %#x for row %zu", batch.expected[0], batch.flags, n / 2);
        run_modular_batch(&batch, TO_OWN_ARRAY);
        free_modular_batch(&batch);
    }
}
END_TEST

START_TEST(one_missing_inverse_spares_its_neighbours)
{
    static const size_t places[] = {0, 31, 32, 69};
    for (size_t n = 0; n < 2 * LENGTH(places); n++) {
        const struct layout layout = n % 2 ? odd_layout : even_layout;
        start_modular_job(layout, 2 + (unsigned)n);
        struct modular_shape shape = plain_shape(70, layout.width);
        shape.quiet = true;
        struct modular_batch batch = draw_modular_batch(INVERT, layout, n % 2 ? ALL_ODD : SOME_EVEN, shape);
        EXPECT(batch.flags == 0, "a quiet batch has the flags %#x", batch.flags);
        run_modular_batch(&batch, TO_OWN_ARRAY);
        mpz_set_ui(batch.a[places[n / 2]], 21);
        mpz_set_ui(batch.m[places[n / 2]], 35);
        predict_modular_batch(&batch);
        EXPECT(batch.flags == FPA_FLAG_DIVBY0, "21 has an inverse modulo 35");
        run_modular_batch(&batch, TO_OWN_ARRAY);
        free_modular_batch(&batch);
    }
}
END_TEST

/* The first exponent has all its bits. One that is over the working width goes with other operands that are. */
static void run_exponents(long bits, bool shared)
{
    struct modular_shape shape = plain_shape(3, odd_layout.width);
    shape.b_bits = bits;
    shape.one_b = shared;
    if (bits > working_bits(odd_layout)) shape.r_bits = shape.a_bits = 2 * odd_layout.width;
    struct modular_batch batch = draw_modular_batch(POWM, odd_layout, ALL_ODD, shape);
    random_uniform(batch.a[0], shape.a_bits);
    random_uniform(batch.m[0], shape.m_bits);
    mpz_setbit(batch.m[0], 0);
    random_uniform(batch.b[0], bits);
    mpz_setbit(batch.b[0], bits - 1);
    for (size_t i = 1; shared && i < shape.count; i++) mpz_set(batch.b[i], batch.b[0]);
    predict_modular_batch(&batch);
    run_modular_batch(&batch, TO_OWN_ARRAY);
    free_modular_batch(&batch);
}

/* Windows grow with the exponent, and the first of them is cut short at most lengths. */
START_TEST(exponents_of_every_length)
{
    start_modular_job(odd_layout, 10);
    const long every_to = (long)by_effort(40, 200);
    for (int shared = 0; shared < 2; shared++) {
        for (long bits = 1; bits <= 2 * working_bits(odd_layout); bits += bits < every_to ? 1 : 13)
            run_exponents(bits, shared);
        if (settings.backend != ON_EMULATOR) run_exponents(GROUP_BITS_MAX, shared);
    }
}
END_TEST

/* The radix follows the array's width, and not the values in it. */
START_TEST(moduli_of_every_narrow_width)
{
    static const enum modular_call calls[] = {MOD, MULMOD, INVERT, POWM, TO_MONT, MONT_MUL};
    for (long bits = 2; bits <= 192; bits += bits == 64 ? 65 : 1) {
        const struct layout layout = {1, bits, BY_EXACT};
        start_modular_job(layout, 3);
        for (size_t n = 0; n < LENGTH(calls) && (bits > 64 || !is_montgomery(calls[n])); n++) {
            struct modular_batch batch =
                draw_modular_batch(calls[n], layout, bits > 64 ? ALL_ODD : SOME_EVEN, plain_shape(9, bits));
            run_modular_batch(&batch, TO_OWN_ARRAY);
            free_modular_batch(&batch);
        }
    }
}
END_TEST

/* More elements than are in flight at once, so that each table of powers is used again. */
START_TEST(long_arrays_share_their_scratch)
{
    start_modular_job(odd_layout, 4);
    for (int shared = 0; shared < 2; shared++) {
        struct modular_shape shape = plain_shape(length_for(odd_layout, 2500), odd_layout.width);
        shape.b_bits = 40;
        shape.one_b = shape.one_modulus = shared;
        const size_t count = shape.count;
        struct modular_batch batch = {
            POWM, shape, new_integers(count), new_integers(count), new_integers(count), new_integers(count), 0};
        for (size_t i = 0; i < count; i++) {
            random_uniform(batch.a[i], shape.a_bits);
            random_uniform(batch.b[i], shape.b_bits);
            random_uniform(batch.m[i], shape.m_bits);
            mpz_setbit(batch.m[i], 0);
            if (shared) mpz_set(batch.b[i], batch.b[0]);
            if (shared) mpz_set(batch.m[i], batch.m[0]);
        }
        predict_modular_batch(&batch);
        run_modular_batch(&batch, TO_A);
        free_modular_batch(&batch);
    }
}
END_TEST

/* ---- Views ---- */

enum { POOL = 150, VIEWED = 45 };

struct view {
    size_t first;
    ptrdiff_t step;
};

static struct view random_view(bool may_repeat)
{
    static const ptrdiff_t steps[] = {1, 1, -1, 2, -3, 0};
    const ptrdiff_t step = steps[random_below(LENGTH(steps) - !may_repeat)];
    const size_t span = (size_t)(step < 0 ? -step : step) * (VIEWED - 1);
    return (struct view){random_below((size_t)smaller(POOL - (long)span, 9)) + (step < 0 ? span : 0), step};
}

static size_t place_in(struct view view, size_t i)
{
    return (size_t)((ptrdiff_t)view.first + view.step * (ptrdiff_t)i);
}

/* The moduli, the operands and the result are all views of one array of odd numbers. */
static void call_on_views(enum modular_call call, bool one_b)
{
    const long bits = odd_layout.width;
    mpz_t *before = random_integers(POOL, bits), *after = new_integers(POOL);
    for (size_t i = 0; i < POOL; i++) {
        mpz_setbit(before[i], 0);
        mpz_set(after[i], before[i]);
    }
    const struct view of_r = random_view(false), of_a = random_view(true), of_b = random_view(true);
    const struct view of_m = random_view(true);
    unsigned expected_flags = 0;
    for (size_t i = 0; i < VIEWED; i++)
        expected_flags |= modular_oracle(call, after[place_in(of_r, i)], before[place_in(of_a, i)],
                                         before[place_in(of_b, one_b ? 0 : i)], before[place_in(of_m, i)], bits);
    mpa_t pool, r, a, b, moduli;
    mpa_mod_t m;
    upload_integers(pool, before, POOL, bits);
    CALL(mpa_init_view(r, pool, of_r.first, VIEWED, of_r.step));
    CALL(mpa_init_view(a, pool, of_a.first, VIEWED, of_a.step));
    CALL(mpa_init_view(b, pool, of_b.first, one_b ? 1 : VIEWED, of_b.step));
    CALL(mpa_init_view(moduli, pool, of_m.first, VIEWED, of_m.step));
    CALL(mpa_mod_init(m, moduli));
    CALL(call_modular(call, r, a, b, m));
    /* With the call still pending. */
    mpa_mod_clear(m);
    CLEAR_INTEGERS(r, a, b, moduli);
    EXPECT_INTEGERS(pool, after, modular_name(call));
    EXPECT(take_flags() == expected_flags, "%s on views did not raise just %#x", modular_name(call), expected_flags);
    mpa_clear(pool);
    free_integers(before, POOL);
    free_integers(after, POOL);
}

START_TEST(views_may_overlap)
{
    start_modular_job(odd_layout, 5);
    for (size_t round = 0; round < by_effort(2, 8); round++)
        for (int call = 0; call < MODULAR_CALLS; call++) call_on_views((enum modular_call)call, round % 2);
}
END_TEST

START_TEST(empty_arrays_are_fine)
{
    mpa_t none, seven;
    mpa_mod_t no_moduli, one_modulus;
    start_modular_job(odd_layout, 6);
    CALL(mpa_init(none, 0, 192));
    CALL(mpa_init(seven, 1, 192));
    CALL(mpa_set_ui(seven, &(uint64_t){7}));
    CALL(mpa_mod_init(no_moduli, none));
    CALL(mpa_mod_init(one_modulus, seven));
    for (int call = 0; call < MODULAR_CALLS; call++) {
        CALL(call_modular((enum modular_call)call, none, none, none, no_moduli));
        CALL(call_modular((enum modular_call)call, none, seven, seven, one_modulus));
    }
    EXPECT(take_flags() == 0, "no elements raised a flag");
    mpa_mod_clear(no_moduli);
    mpa_mod_clear(one_modulus);
    CLEAR_INTEGERS(none, seven);
}
END_TEST

/* ---- Refusals ---- */

enum { MODULI = 300 };
static const size_t bad_places[] = {0, 31, 77, 257, MODULI - 1};

/* Odd but for the one at `place` and the last, which are `bad`. */
static void upload_spoilt(mpa_ptr moduli, size_t place, mpz_srcptr bad)
{
    mpz_t *values = new_integers(MODULI);
    for (size_t i = 0; i < MODULI; i++) {
        random_integer(values[i], odd_layout.width);
        mpz_setbit(values[i], 0);
        if (i == place || i == MODULI - 1) mpz_set(values[i], bad);
    }
    upload_integers(moduli, values, MODULI, odd_layout.width);
    free_integers(values, MODULI);
}

START_TEST(a_zero_modulus_is_refused)
{
    start_modular_job(odd_layout, 7);
    mpz_t zero;
    mpz_init(zero);
    for (size_t n = 0; n < LENGTH(bad_places); n++) {
        char index[24];
        (void)snprintf(index, sizeof index, "%zu", bad_places[n]);
        mpa_t moduli;
        mpa_mod_t m;
        upload_spoilt(moduli, bad_places[n], zero);
        REFUSED(mpa_mod_init(m, moduli), FPA_EDOMAIN, index);
        REFUSED(mpa_mod(moduli, moduli, m), FPA_EINVAL, "m");
        EXPECT(take_flags() == 0, "a refusal raised a flag");
        mpa_mod_clear(m);
        mpa_clear(moduli);
    }
    mpz_clear(zero);
}
END_TEST

START_TEST(montgomery_calls_refuse_an_even_modulus)
{
    start_modular_job(odd_layout, 8);
    mpz_t even, *values = random_integers(MODULI, odd_layout.width);
    mpz_init_set_ui(even, 1000);
    mpa_t r, a;
    upload_integers(r, values, MODULI, odd_layout.width);
    init_integer_ones(a, MODULI, odd_layout.width);
    for (size_t n = 0; n < LENGTH(bad_places); n++) {
        char index[24];
        (void)snprintf(index, sizeof index, "%zu", bad_places[n]);
        mpa_t moduli;
        mpa_mod_t m;
        upload_spoilt(moduli, bad_places[n], even);
        CALL(mpa_mod_init(m, moduli));
        for (enum modular_call call = TO_MONT; call <= MONT_SQR; call++)
            REFUSED_AS(modular_name(call), call_modular(call, r, a, a, m), FPA_EDOMAIN, index);
        EXPECT_INTEGERS(r, values, "the result of a refused call");
        EXPECT(take_flags() == 0, "a refusal raised a flag");
        mpa_mod_clear(m);
        mpa_clear(moduli);
    }
    CLEAR_INTEGERS(r, a);
    free_integers(values, MODULI);
    mpz_clear(even);
}
END_TEST

START_TEST(bad_handles_and_lengths_are_refused)
{
    start_modular_job(odd_layout, 9);
    mpz_t *values = random_integers(5, 192);
    mpa_t r, five, four, empty = {{NULL}};
    mpa_mod_t m, of_four, cleared;
    upload_integers(r, values, 5, 192);
    init_integer_ones(five, 5, 192);
    init_integer_ones(four, 4, 192);
    REFUSED(mpa_mod_init(NULL, five), FPA_EINVAL, "m");
    REFUSED(mpa_mod_init(cleared, NULL), FPA_EINVAL, "moduli");
    REFUSED(mpa_mod_init(cleared, empty), FPA_EINVAL, "moduli");
    CALL(mpa_mod_init(cleared, five));
    mpa_mod_clear(cleared);
    mpa_mod_clear(cleared);
    CALL(mpa_mod_init(m, five));
    CALL(mpa_mod_init(of_four, four));
    for (enum modular_call call = MOD; call < MODULAR_CALLS; call++) {
        const char *name = modular_name(call);
        REFUSED_AS(name, call_modular(call, empty, five, five, m), FPA_EINVAL, "r");
        REFUSED_AS(name, call_modular(call, r, NULL, five, m), FPA_EINVAL, "a");
        REFUSED_AS(name, call_modular(call, r, five, five, NULL), FPA_EINVAL, "m");
        REFUSED_AS(name, call_modular(call, r, five, five, cleared), FPA_EINVAL, "m");
        REFUSED_AS(name, call_modular(call, r, five, five, (mpa_mod_ptr)five), FPA_EINVAL, "m integers moduli");
        REFUSED_AS(name, call_modular(call, r, (mpa_ptr)m, five, m), FPA_EINVAL, "a moduli integers");
        REFUSED_AS(name, call_modular(call, r, four, five, m), FPA_ESHAPE, "4 5");
        REFUSED_AS(name, call_modular(call, r, five, five, of_four), FPA_ESHAPE, "4 5");
        if (!has_two_operands(call)) continue;
        REFUSED_AS(name, call_modular(call, r, five, empty, m), FPA_EINVAL, call == POWM ? "e" : "b");
        REFUSED_AS(name, call_modular(call, r, five, four, m), FPA_ESHAPE, "4 5");
    }
    EXPECT_INTEGERS(r, values, "the result of a refused call");
    mpa_mod_clear(m);
    mpa_mod_clear(of_four);
    CLEAR_INTEGERS(r, five, four);
    free_integers(values, 5);
}
END_TEST

void add_tests(TCase *tests)
{
    const TTest *const all[] = {stated_values_hold,
                                exponents_of_every_length,
                                one_missing_inverse_spares_its_neighbours,
                                moduli_of_every_narrow_width,
                                long_arrays_share_their_scratch,
                                views_may_overlap,
                                empty_arrays_are_fine,
                                a_zero_modulus_is_refused,
                                montgomery_calls_refuse_an_even_modulus,
                                bad_handles_and_lengths_are_refused};
    for (size_t n = 0; n < LENGTH(all); n++)
        if (in_shard(n)) tcase_add_test(tests, all[n]);
}
