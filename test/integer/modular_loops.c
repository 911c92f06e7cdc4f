/* Modular calls in recorded loops, beside the same steps in GMP. */
#include "harness/integer/modular_trial.h"
#include "harness/random.h"
#include "harness/real/plan.h"
#include "harness/refusal.h"

/* X and Y are arrays, T is a temporary, E has an exponent for each element, and SHARED_E slides over one for each pass.
 */
enum variable { X, Y, T, E, SHARED_E, VARIABLES };
enum { EXPONENT_BITS = 21, MOST_STEPS = 8, PASSES = 3, RUNS = 2 };

struct step {
    enum modular_call call;
    enum variable r, a, b;
    unsigned times; /* over 1 is a nested loop, and 0 ends the script */
};

static const struct step montgomery_chain[MOST_STEPS] = {{TO_MONT, T, X, X, 1},
                                                         {MONT_MUL, T, T, Y, 5},
                                                         {MONT_SQR, T, T, T, 2},
                                                         {MONT_MUL, Y, Y, T, 1},
                                                         {FROM_MONT, X, T, T, 1}};
static const struct step plain_chain[MOST_STEPS] = {
    {MULMOD, X, X, Y, 3}, {SQRMOD, T, X, X, 1}, {ADDMOD, Y, T, Y, 1}, {SUBMOD, X, X, Y, 1}};
static const struct step powers[MOST_STEPS] = {
    {POWM, T, X, E, 1}, {ADDMOD, X, T, Y, 1}, {POWM, Y, X, SHARED_E, 1}, {INVERT, T, Y, Y, 1}, {SUBMOD, X, X, T, 1}};

// clang-format off
static const struct row {
    const struct step *script;
    struct layout layout;
    enum moduli_kind kind;
} rows[] = {
    {montgomery_chain, {1, 192, BY_EXACT}, ALL_ODD},
    {montgomery_chain, {4, 1024, BY_EXACT}, ALL_ODD},
    {plain_chain, {1, 256, BY_EXACT}, SM2_PRIME},
    {powers, {1, 128, BY_EXACT}, SOME_EVEN},
    {montgomery_chain, {1, 512, BY_KARATSUBA}, ALL_ODD},
    /* On the emulator, these need a higher effort. */
    {montgomery_chain, {0, 256, ANY_METHOD}, ALL_ODD},
    {montgomery_chain, {1, 1024, BY_EXACT}, ALL_ODD},
    {montgomery_chain, {4, 2048, BY_TENSOR}, ALL_ODD},
    {plain_chain, {1, 256, BY_EXACT}, P256_PRIME},
    {plain_chain, {2, 521, BY_EXACT}, SOME_EVEN},
    {powers, {1, 256, BY_EXACT}, SM2_PRIME},
    {powers, {8, 1088, BY_EXACT}, ALL_ODD},
    {powers, {1, 512, BY_SAMPLES}, ALL_ODD},
    {powers, {2, 521, BY_SAMPLES}, ALL_ODD},
    {powers, {4, 2048, BY_TENSOR}, ALL_ODD},
};
// clang-format on
enum { QUICK_ROWS = 5 };

static void record(fpa_loop_ptr loop, const struct step *script, mpa_t *arrays, mpa_mod_srcptr m)
{
    CALL(fpa_loop_begin(loop));
    for (const struct step *step = script; step->times; step++) {
        if (step->times > 1) CALL(fpa_repeat_begin(step->times));
        CALL(call_modular(step->call, arrays[step->r], arrays[step->a], arrays[step->b], m));
        if (step->times > 1) CALL(fpa_repeat_end());
        if (step->b == SHARED_E) CALL(mpa_advance(arrays[SHARED_E], 1));
    }
    CALL(fpa_loop_end(loop));
}

static unsigned replay(const struct step *script, mpz_t **values, const struct modular_batch *batch)
{
    unsigned flags = 0;
    for (size_t i = 0; i < batch->shape.count; i++)
        for (size_t pass = 0; pass < PASSES; pass++)
            for (const struct step *step = script; step->times; step++)
                for (unsigned n = 0; n < step->times; n++)
                    flags |= modular_oracle(step->call, values[step->r][i], values[step->a][i],
                                            values[step->b][step->b == SHARED_E ? pass : i], batch->m[i],
                                            batch->shape.m_bits);
    return flags;
}

static void run_script(const struct row *row, bool one_modulus)
{
    const long bits = row->layout.width;
    const size_t count = 3 + (size_t)(200 / (2 + product_cost(row->layout)));
    const struct modular_shape shape = {count, bits, bits, bits, bits, .one_modulus = one_modulus};
    struct modular_batch batch =
        draw_modular_batch(row->script->call == POWM ? INVERT : MULMOD, row->layout, row->kind, shape);
    mpz_t *values[VARIABLES] = {batch.a, batch.b, new_integers(count), new_integers(count), new_integers(count)};
    for (size_t i = 0; i < count; i++) draw_exponent(values[E][i], EXPONENT_BITS);

    mpa_t arrays[VARIABLES], exponents;
    mpa_mod_t m;
    fpa_loop_t loop;
    upload_integers(arrays[X], values[X], count, bits);
    upload_integers(arrays[Y], values[Y], count, bits);
    CALL(mpa_init_temp(arrays[T], (uint64_t)bits));
    upload_integers(arrays[E], values[E], count, EXPONENT_BITS);
    CALL(mpa_init(exponents, PASSES, EXPONENT_BITS));
    CALL(mpa_init_view(arrays[SHARED_E], exponents, 0, 1, 1));
    init_moduli(m, batch.m, one_modulus ? 1 : count, bits);
    record(loop, row->script, arrays, m);
    /* The loop keeps them alive. */
    mpa_mod_clear(m);
    mpa_clear(arrays[E]);

    const struct shown shown_m = {"m", batch.m, one_modulus ? 1 : count, bits};
    for (int run = 0; run < RUNS; run++) {
        for (size_t pass = 0; pass < PASSES; pass++) draw_exponent(values[SHARED_E][pass], EXPONENT_BITS);
        CALL(mpa_set_mpz(exponents, values[SHARED_E]));
        CALL(fpa_loop_run(loop, PASSES));
        const unsigned expected = replay(row->script, values, &batch), flags = take_flags();
        EXPECT_INTEGERS(arrays[X], values[X], "x after a loop", shown_m);
        EXPECT_INTEGERS(arrays[Y], values[Y], "y after a loop", shown_m);
        EXPECT(flags == expected, "a loop at %ld bits raised the flags %#x and not %#x", bits, flags, expected);
    }
    fpa_loop_clear(loop);
    CLEAR_INTEGERS(arrays[X], arrays[Y], arrays[T], arrays[SHARED_E], exponents);
    for (int n = T; n < VARIABLES; n++) free_integers(values[n], count);
    free_modular_batch(&batch);
}

START_TEST(loops_agree_with_gmp)
{
    const struct row *row = &rows[_i];
    start_modular_job(row->layout, 20 + (unsigned)_i);
    for (size_t round = 0; round < by_effort(2, 4); round++)
        run_script(row, row->kind == SM2_PRIME || row->kind == P256_PRIME || round % 2);
}
END_TEST

/* Each element squares until it is 1, under one modulus, and sums its squares under a wider one. Elements that have
 * broken sit beside others that go on, and must raise no flag. */
START_TEST(elements_break_on_their_own)
{
    enum { COUNT = 41, FERMAT_PRIME = 65537, BITS = 17, SUM_BITS = 200 };
    start_modular_job((struct layout){2, SUM_BITS, BY_EXACT}, 40);
    mpz_t *values = new_integers(COUNT), *sums = new_integers(COUNT), *moduli = new_integers(3);
    mpz_set_ui(moduli[0], FERMAT_PRIME);
    random_full_integer(moduli[1], SUM_BITS);
    mpz_setbit(moduli[1], 0);
    mpz_set_ui(moduli[2], 1);
    for (size_t i = 0; i < COUNT; i++) {
        /* 3 generates the group, so this is i % 17 squarings from 1. */
        mpz_set_ui(values[i], 3);
        mpz_powm_ui(values[i], values[i], (2 * random_below(1000) + 1) << (16 - i % 17), moduli[0]);
        mpz_sub_ui(sums[i], moduli[1], 1 + random_below(100000));
    }
    mpa_t x, sum, one;
    mpa_mod_t narrow, wide;
    fpa_t done;
    fpa_loop_t loop;
    upload_integers(x, values, COUNT, BITS);
    upload_integers(sum, sums, COUNT, SUM_BITS);
    upload_integers(one, &moduli[2], 1, 1);
    init_moduli(narrow, &moduli[0], 1, BITS);
    init_moduli(wide, &moduli[1], 1, SUM_BITS);
    CALL(fpa_init_temp(done, 2));
    CALL(fpa_loop_begin(loop));
    CALL(mpa_equal(done, x, one));
    CALL(fpa_break_if(done));
    CALL(mpa_sqrmod(x, x, narrow));
    CALL(mpa_addmod(sum, sum, x, wide));
    CALL(fpa_loop_end(loop));
    CALL(fpa_loop_run(loop, 12));
    for (size_t i = 0; i < COUNT; i++) {
        for (size_t pass = 0; pass < 12 && pass < i % 17; pass++) {
            modular_oracle(SQRMOD, values[i], values[i], values[i], moduli[0], BITS);
            modular_oracle(ADDMOD, sums[i], sums[i], values[i], moduli[1], SUM_BITS);
        }
    }
    EXPECT_INTEGERS(x, values, "the last square");
    EXPECT_INTEGERS(sum, sums, "the sum of squares");
    EXPECT(take_flags() == 0, "the loop raised a flag");
    fpa_loop_clear(loop);
    fpa_clear(done);
    mpa_mod_clear(narrow);
    mpa_mod_clear(wide);
    CLEAR_INTEGERS(x, sum, one);
    free_integers(values, COUNT);
    free_integers(sums, COUNT);
    free_integers(moduli, 3);
}
END_TEST

START_TEST(a_refused_call_spoils_the_recording)
{
    force_lanes(1);
    mpa_t x;
    mpa_mod_t m, other;
    fpa_loop_t loop;
    CALL(mpa_init(x, 4, 64));
    CALL(mpa_set_ui(x, (const uint64_t[]){3, 5, 7, 8}));
    CALL(mpa_mod_init(m, x));

    CALL(fpa_loop_begin(loop));
    REFUSED(mpa_mont_sqr(x, x, m), FPA_EDOMAIN, "3");
    EXPECT(fpa_loop_end(loop) != FPA_OK && !loop->loop, "an even modulus was recorded in a Montgomery call");

    CALL(fpa_loop_begin(loop));
    REFUSED(mpa_mod_init(other, x), FPA_EINVAL, "");
    EXPECT(fpa_loop_end(loop) != FPA_OK && !loop->loop && !other->mod, "mpa_mod_init was recorded");
    mpa_mod_clear(m);
    mpa_clear(x);
}
END_TEST

void add_tests(TCase *tests)
{
    const bool all = runs_every_layout();
    for (int n = 0; n < (all ? (int)LENGTH(rows) : QUICK_ROWS); n++)
        if (in_shard((size_t)n)) tcase_add_loop_test(tests, loops_agree_with_gmp, n, n + 1);
    if (in_shard(0)) tcase_add_test(tests, elements_break_on_their_own);
    if (in_shard(0)) tcase_add_test(tests, a_refused_call_spoils_the_recording);
}
