/* Recorded loops on integers, against the same loops written with GMP. */
#include <stdlib.h>

#include "gpu/runtime/hooks.h"
#include "harness/integer/integer_loops.h"
#include "harness/integer/integer_operations.h"
#include "harness/random.h"
#include "harness/real/plan.h"
#include "harness/small_arrays.h"
#include "harness/values.h"

/* It fills no whole number of warps, whatever the lanes. */
enum { COUNT = 37 };

/* Variant 0 is the one that every back end runs. */
static void choose_lanes(int variant, int first, int second)
{
    const int lanes[] = {first, second, 0};
    random_restart((uint64_t)variant);
    force_lanes(lanes[variant]);
}

/* An element that has broken must not divide by its zero, although its warp goes on. */
START_TEST(euclid_with_two_results_and_a_break)
{
    enum { BITS = 250, SUM_BITS = 260 };
    choose_lanes(_i, 2, 1);
    mpz_t *a = random_integers(COUNT, BITS), *b = random_integers(COUNT, BITS), *sums = new_integers(COUNT);
    mpz_set_ui(b[3], 0);
    mpz_fib2_ui(a[4], b[4], 100);
    mpa_t x, y, sum, quotient, remainder;
    upload_integers(x, a, COUNT, BITS);
    upload_integers(y, b, COUNT, BITS);
    CALL(mpa_init(sum, COUNT, SUM_BITS));
    CALL(mpa_init_temp(quotient, BITS));
    CALL(mpa_init_temp(remainder, BITS));
    CALL(fpa_loop_begin(recorded));
    break_where(y, 0);
    CALL(mpa_divrem(quotient, remainder, x, y));
    CALL(mpa_add(sum, sum, quotient));
    CALL(mpa_set(x, y));
    CALL(mpa_set(y, remainder));
    end_and_run(2 * BITS, 1);

    mpz_t q;
    mpz_init(q);
    for (size_t n = 0; n < COUNT; n++) {
        while (mpz_sgn(b[n])) {
            mpz_fdiv_qr(q, a[n], a[n], b[n]);
            mpz_add(sums[n], sums[n], q);
            mpz_swap(a[n], b[n]);
        }
    }
    mpz_clear(q);
    EXPECT_INTEGERS(x, a, "the gcd");
    EXPECT_INTEGERS(y, b, "the last remainder");
    EXPECT_INTEGERS(sum, sums, "the sum of the quotients");
    expect_raised(0, "the loop");
    CLEAR_INTEGERS(x, y, sum, quotient, remainder);
    free_integers(a, COUNT);
    free_integers(b, COUNT);
    free_integers(sums, COUNT);
}
END_TEST

/* The inner loop halves until a number is odd, and the outer one is split into launches. */
START_TEST(collatz_with_nested_breaks)
{
    enum { START_BITS = 70, BITS = 200, PASSES = 150 };
    choose_lanes(_i, 1, 4);
    mpz_t *a = random_integers(COUNT, START_BITS);
    for (size_t n = 0; n < COUNT; n++) mpz_add_ui(a[n], a[n], 1);
    double halvings[COUNT] = {0};
    mpa_t x, zeros;
    fpa_t counter;
    upload_integers(x, a, COUNT, BITS);
    init_doubles(counter, halvings, COUNT);
    CALL(mpa_init_temp(zeros, 8));
    CALL(fpa_loop_begin(recorded));
    CALL(fpa_repeat_begin(BITS));
    CALL(mpa_scan1(zeros, x));
    break_where(zeros, 0);
    CALL(mpa_div_2exp(x, x, 1));
    CALL(fpa_add_ui(counter, counter, 1, FPA_RNDN));
    CALL(fpa_repeat_end());
    break_where(x, 1);
    CALL(mpa_mul_ui(x, x, 3));
    CALL(mpa_add_ui(x, x, 1));
    fpi_gpu_limit_passes(40);
    end_and_run(PASSES, 1);
    fpi_gpu_limit_passes(0);

    for (size_t n = 0; n < COUNT; n++) {
        for (int pass = 0; pass < PASSES; pass++) {
            halvings[n] += (double)mpz_scan1(a[n], 0);
            mpz_fdiv_q_2exp(a[n], a[n], mpz_scan1(a[n], 0));
            if (mpz_cmp_ui(a[n], 1) == 0) break;
            mpz_mul_ui(a[n], a[n], 3);
            mpz_add_ui(a[n], a[n], 1);
        }
    }
    expect_raised(EXPECT_INTEGERS(x, a, "the last term"), "the loop");
    expect_doubles(counter, halvings, COUNT, __FILE__, __LINE__);
    CLEAR_INTEGERS(x, zeros);
    fpa_clear(counter);
    free_integers(a, COUNT);
}
END_TEST

START_TEST(sliding_views)
{
    choose_lanes(_i, 4, 1);
    try_sliding_views((struct horner){.count = COUNT,
                                      .terms = 7,
                                      .digits = 16,
                                      .term_bits = 90,
                                      .point_bits = 130,
                                      .value_bits = 1000,
                                      .draw = random_integers});
}
END_TEST

START_TEST(floats_and_integers_in_one_loop)
{
    enum { BITS = 500 };
    choose_lanes(_i, 1, 2);
    mpz_t *a = random_integers(COUNT, BITS - 2);
    try_floats_and_integers(a, COUNT, BITS, 113, 5);
    free_integers(a, COUNT);
}
END_TEST

/* Pollard's rho, with a modulus for each element, some of them even. */
START_TEST(modular_and_plain_calls_in_one_loop)
{
    enum { BITS = 190, PASSES = 6, STEPS = 4 };
    choose_lanes(_i, 1, 2);
    mpz_t *moduli = new_integers(COUNT), *a = random_integers(COUNT, BITS), *factors = new_integers(COUNT);
    mpz_t *z = new_integers(2);
    for (size_t n = 0; n < COUNT; n++) {
        random_full_integer(moduli[n], random_between(100, BITS - 12));
        mpz_nextprime(moduli[n], moduli[n]);
        mpz_mul_ui(moduli[n], moduli[n], random_between(1, 1000));
    }
    mpa_t numbers, x, factor, saved, product, difference;
    mpa_mod_t m;
    fpa_t found;
    upload_integers(numbers, moduli, COUNT, BITS);
    upload_integers(x, a, COUNT, BITS);
    init_integer_ones(factor, COUNT, BITS);
    CALL(mpa_mod_init(m, numbers));
    CALL(mpa_init_temp(saved, BITS));
    CALL(mpa_init_temp(product, BITS));
    CALL(mpa_init_temp(difference, BITS));
    CALL(fpa_init_temp(found, 2));
    CALL(fpa_loop_begin(recorded));
    CALL(mpa_set(saved, x));
    CALL(mpa_fill_ui(product, 1));
    CALL(fpa_repeat_begin(STEPS));
    CALL(mpa_sqrmod(x, x, m));
    CALL(mpa_add_ui(x, x, 1));
    CALL(mpa_submod(difference, x, saved, m));
    CALL(mpa_mulmod(product, product, difference, m));
    CALL(fpa_repeat_end());
    CALL(mpa_gcd(factor, product, numbers));
    CALL(mpa_fill_ui(product, 1));
    CALL(mpa_less(found, product, factor));
    CALL(fpa_break_if(found));
    mpa_mod_clear(m); /* the loop keeps what it needs */
    end_and_run(PASSES, 1);

    for (size_t n = 0; n < COUNT; n++) {
        for (int pass = 0; pass < PASSES && mpz_cmp_ui(factors[n], 1) <= 0; pass++) {
            mpz_set(z[0], a[n]);
            mpz_set_ui(factors[n], 1);
            for (int step = 0; step < STEPS; step++) {
                mpz_powm_ui(a[n], a[n], 2, moduli[n]);
                mpz_add_ui(a[n], a[n], 1);
                mpz_sub(z[1], a[n], z[0]);
                mpz_mul(factors[n], factors[n], z[1]);
            }
            mpz_gcd(factors[n], factors[n], moduli[n]);
        }
    }
    EXPECT_INTEGERS(x, a, "the last term", {"m", moduli, COUNT, BITS});
    EXPECT_INTEGERS(factor, factors, "the factor", {"m", moduli, COUNT, BITS});
    expect_raised(0, "the loop");
    CLEAR_INTEGERS(numbers, x, factor, saved, product, difference);
    fpa_clear(found);
    free_integers(z, 2);
    free_integers(a, COUNT);
    free_integers(moduli, COUNT);
    free_integers(factors, COUNT);
}
END_TEST

/* ---- Random recordings ---- */

/* Variables in order: sources that are never written, of which the first is a scalar; arrays; temporaries; and a sum of
 * every result, in which one that is later overwritten still shows. */
enum { SCALAR, FIRST_ARRAY = 3, FIRST_TEMPORARY = 6, CHECKSUM = 9, VARIABLES, NONE = -1 };
enum { MOST_STEPS = 200, SCRIPT_PASSES = 2 };

struct step {
    const struct integer_operation *operation;
    int results[2], sources[2];
    uint64_t number;
};

struct script {
    long bits[VARIABLES];
    struct step steps[MOST_STEPS];
    size_t length;
};

static const struct recording {
    struct layout layout;
    size_t calls; /* before those of the checksum */
    const char *first;
} recordings[] = {
    {{1, 256, ANY_METHOD}, 60, "set"},       {{4, 1024, BY_TENSOR}, 5, "divrem"},
    {{8, 1024, BY_EXACT}, 10, "and"},        {{1, 128, ANY_METHOD}, 19, "set"},
    {{1, 640, ANY_METHOD}, 19, "mul"},       {{2, 1280, BY_EXACT}, 19, "gcd"},
    {{4, 2048, BY_TENSOR}, 60, "add"},       {{16, 2048, BY_EXACT}, 19, "xor"},
    {{32, 8192, ANY_METHOD}, 19, "sqrtrem"}, {{0, 190, ANY_METHOD}, 12, "scan1"},
    {{0, 3322, ANY_METHOD}, 60, "sub_ui"},   {{0, GROUP_BITS_MAX, ANY_METHOD}, 5, "divrem"},
};
enum { QUICK_RECORDINGS = 3 };

static int draw_source(const bool *written)
{
    for (;;) {
        const int variable = (int)random_below(random_below(3) ? CHECKSUM : FIRST_ARRAY);
        if (variable < FIRST_TEMPORARY || written[variable]) return variable;
    }
}

static void add_step(struct script *script, const struct integer_operation *operation, bool *written)
{
    struct step step = {operation, {(int)random_between(FIRST_ARRAY, CHECKSUM - 1), NONE}, {0, 0}, 0};
    for (int i = 0; i < 2; i++) step.sources[i] = draw_source(written);
    if (integer_result_count(operation) == 2) {
        step.results[1] = (int)random_between(FIRST_ARRAY, CHECKSUM - 1);
        if (step.results[1] == step.results[0] || random_below(4) == 0) step.results[random_coin()] = NONE;
    }
    mpz_t number;
    mpz_init(number);
    const long width = script->bits[step.sources[0]];
    operation->draw_b(number, &(struct integer_shape){{width, width}, {width, 64}});
    step.number = mpz_get_ui(number);
    mpz_clear(number);

    /* A distance for each element is of use only if it is short, as the narrowest source is. */
    if (operation->binary == mpa_shift_right) step.sources[1] = FIRST_ARRAY - 1;
    script->steps[script->length++] = step;
    for (int i = 0; i < 2; i++) {
        if (step.results[i] == NONE) continue;
        written[step.results[i]] = true;
        script->steps[script->length++] =
            (struct step){find_integer_operation("add"), {CHECKSUM, NONE}, {CHECKSUM, step.results[i]}, 0};
    }
}

/* It takes the operations in turn, so that a long one has them all. */
static void draw_script(struct script *script, const struct recording *recording)
{
    const long width = recording->layout.width;
    for (int i = 0; i < VARIABLES; i++) script->bits[i] = random_coin() ? width : random_between(width / 3, width);
    script->bits[FIRST_ARRAY - 1] = 7;
    script->bits[CHECKSUM] = width;
    bool written[VARIABLES] = {false};
    size_t next = (size_t)(find_integer_operation(recording->first) - integer_operations);
    for (size_t calls = 0; calls < recording->calls; next = (next + 1) % integer_operation_count) {
        if (integer_operations[next].orders) continue;
        add_step(script, &integer_operations[next], written);
        calls++;
    }
}

static unsigned follow_step(const struct script *script, const struct step *step, mpz_t **values, size_t n)
{
    struct integer_shape shape = {{0, 0}, {script->bits[step->sources[0]], 0}};
    for (int i = 0; i < 2; i++) shape.results[i] = step->results[i] == NONE ? 0 : script->bits[step->results[i]];
    mpz_t *z = new_integers(3);
    mpz_set(z[2], values[step->sources[1]][n]);
    if (takes_number(step->operation)) mpz_set_ui(z[2], step->number);
    const unsigned flags =
        predict_integers(step->operation, &shape, (mpz_ptr[]){z[0], z[1]}, values[step->sources[0]][n], z[2]);
    for (int i = 0; i < 2; i++)
        if (step->results[i] != NONE) mpz_fdiv_r_2exp(values[step->results[i]][n], z[i], shape.results[i]);
    free_integers(z, 3);
    return flags;
}

static void record_step(const struct step *step, mpa_t *arrays)
{
    mpa_ptr results[2];
    for (int i = 0; i < 2; i++) results[i] = step->results[i] == NONE ? NULL : arrays[step->results[i]];
    call_integer_operation(step->operation, results, (mpa_srcptr[]){arrays[step->sources[0]], arrays[step->sources[1]]},
                           step->number);
}

static bool is_temporary(int variable)
{
    return variable >= FIRST_TEMPORARY && variable < CHECKSUM;
}

START_TEST(a_random_recording_agrees_with_gmp)
{
    const struct recording *recording = &recordings[_i];
    random_restart((uint64_t)_i);
    force_lanes((int)recording->layout.lanes);
    force_method(recording->layout.method);
    struct script script = {.length = 0};
    draw_script(&script, recording);

    const size_t count = settings.backend == ON_EMULATOR && recording->layout.width > 4096 ? 3 : COUNT;
    mpa_t arrays[VARIABLES];
    mpz_t *values[VARIABLES];
    for (int i = 0; i < VARIABLES; i++) {
        values[i] = random_integers(count, script.bits[i]);
        for (size_t n = 1; i == SCALAR && n < count; n++) mpz_set(values[i][n], values[i][0]);
        if (is_temporary(i))
            CALL(mpa_init_temp(arrays[i], (uint64_t)script.bits[i]));
        else
            upload_integers(arrays[i], values[i], i == SCALAR ? 1 : count, script.bits[i]);
    }
    CALL(fpa_loop_begin(recorded));
    for (size_t i = 0; i < script.length; i++) record_step(&script.steps[i], arrays);
    end_and_run(SCRIPT_PASSES, 1);

    unsigned flags = 0;
    for (size_t i = 0; i < SCRIPT_PASSES * script.length; i++)
        for (size_t n = 0; n < count; n++) flags |= follow_step(&script, &script.steps[i % script.length], values, n);
    for (int i = 0; i < VARIABLES; i++) {
        char what[64];
        (void)snprintf(what, sizeof what, "recording %d of %zu calls, variable %d", _i, script.length, i);
        if (!is_temporary(i)) EXPECT_INTEGERS(arrays[i], values[i], what);
        mpa_clear(arrays[i]);
        free_integers(values[i], count);
    }
    expect_raised(flags, "the loop");
}
END_TEST

void add_tests(TCase *tests)
{
    const TTest *const written[] = {euclid_with_two_results_and_a_break, collatz_with_nested_breaks, sliding_views,
                                    floats_and_integers_in_one_loop, modular_and_plain_calls_in_one_loop};
    const bool quick = !runs_every_layout();
    size_t job = 0;
    for (int n = 0; n < (quick ? QUICK_RECORDINGS : (int)LENGTH(recordings)); n++)
        add_job(tests, a_random_recording_agrees_with_gmp, n, &job);
    for (size_t i = 0; i < LENGTH(written); i++)
        if (in_shard(job++)) tcase_add_loop_test(tests, written[i], 0, quick ? 1 : 3);
}
