/* Elementary functions in recorded loops, beside MPFR loops, with elements that the host must finish. */
#include <stdlib.h>
#include <string.h>

#include "gpu/runtime/hooks.h"
#include "harness/functions/functions.h"
#include "harness/integer/integers.h"
#include "harness/meter.h"
#include "harness/small_arrays.h"

enum { ROWS = 5, COLS = 15, COUNT = ROWS * COLS, PASSES = 7, INNER = 2, PREC = LEAST_GUARD_PREC, SEED = 5 };

static fpa_loop_t loop;

static void init_matrix_of(fpa_ptr x, mpfr_t *values, size_t rows)
{
    CALL(fpa_init_matrix(x, rows, COLS, mpfr_get_prec(values[0])));
    CALL(fpa_set_mpfr(x, values, FPA_RNDN));
}

/* In [1/2, 4). */
static mpfr_t *random_values(size_t count, fpa_prec_t prec)
{
    mpfr_t *values = new_values(count, prec);
    mpz_t z;
    mpz_init(z);
    for (size_t i = 0; i < count; i++) {
        random_uniform(z, prec);
        mpz_setbit(z, prec - 1);
        set_significand(values[i], z, random_between(0, 2));
    }
    mpz_clear(z);
    return values;
}

static void run_and_expect_flags(uint64_t passes, unsigned expected)
{
    CALL(fpa_clear_flags());
    CALL(fpa_loop_run(loop, passes));
    expect_raised(expected, "the loop");
}

/* ---- A loop with every kind of state, which a pass that was done twice or not at all would change ---- */

enum { ANGLES = PASSES * INNER * COUNT };

struct model {
    mpfr_t *angles, *last_pass, *noise, *sum, *sine;
    mpz_t *counter;
    int8_t ternary[COUNT];
};

static void record_state(fpa_ptr sum, fpa_ptr sine, mpa_ptr counter, fpa_ptr angle, fpa_srcptr last_pass)
{
    fpa_t t;
    CALL(fpa_init_temp(t, PREC));
    CALL(fpa_loop_begin(loop));
    CALL(mpa_mul_ui(counter, counter, 3));
    CALL(fpa_index(t));
    CALL(fpa_add(sum, sum, t, FPA_RNDN));
    CALL(fpa_repeat_begin(INNER));
    CALL(fpa_sin_cos(sine, t, angle, FPA_RNDU));
    CALL(fpa_fma(sum, sum, t, sine, FPA_RNDN));
    CALL(fpa_pass(t));
    CALL(fpa_add(sum, sum, t, FPA_RNDN));
    CALL(fpa_advance(angle, COUNT));
    CALL(fpa_repeat_end());
    CALL(fpa_urandom(t, SEED));
    CALL(fpa_add(sum, sum, t, FPA_RNDN));
    CALL(fpa_pass(t));
    CALL(fpa_add(sum, sum, t, FPA_RNDN));
    CALL(fpa_greaterequal(t, t, last_pass));
    CALL(fpa_break_if(t));
    CALL(mpa_add_ui(counter, counter, 1));
    CALL(fpa_loop_end(loop));
    fpa_clear(t);
}

/* Returns whether the element met an angle for the host. */
static bool follow_state(struct model *model, size_t i)
{
    MPFR_DECL_INIT(cosine, PREC);
    mpfr_ptr sum = model->sum[i];
    bool for_host = false;
    for (size_t pass = 0; pass < PASSES; pass++) {
        mpz_mul_ui(model->counter[i], model->counter[i], 3);
        mpfr_add_ui(sum, sum, i, MPFR_RNDN);
        for (size_t inner = 0; inner < INNER; inner++) {
            mpfr_srcptr angle = model->angles[(pass * INNER + inner) * COUNT + i];
            for_host |= mpfr_get_exp(angle) >= UNREDUCED_EXPONENT;
            model->ternary[i] = (int8_t)sign_of(mpfr_sin(model->sine[i], angle, MPFR_RNDU));
            mpfr_cos(cosine, angle, MPFR_RNDU);
            mpfr_fma(sum, sum, cosine, model->sine[i], MPFR_RNDN);
            mpfr_add_ui(sum, sum, inner, MPFR_RNDN);
        }
        mpfr_add(sum, sum, model->noise[i], MPFR_RNDN);
        mpfr_add_ui(sum, sum, pass, MPFR_RNDN);
        if (mpfr_cmp_ui(model->last_pass[i], pass) <= 0) break;
        mpz_add_ui(model->counter[i], model->counter[i], 1);
    }
    return for_host;
}

/* So many elements in 4 have an angle for the host, in any pass, and perhaps after their break. */
static struct model draw_model(size_t quarters)
{
    struct model model = {.angles = random_values(ANGLES, PREC),
                          .last_pass = new_values(COUNT, PREC),
                          .sum = random_values(COUNT, PREC),
                          .sine = new_values(COUNT, PREC),
                          .counter = random_integers(COUNT, 60)};
    for (size_t i = 0; i < COUNT; i++) {
        mpfr_set_ui(model.last_pass[i], quarters == 4 ? PASSES : random_below(2 * (size_t)PASSES), MPFR_RNDN);
        for (int twice = 0; twice < 2; twice++)
            if (random_below(4) < quarters)
                mpfr_set_exp(model.angles[random_below(ANGLES / COUNT) * COUNT + i], UNREDUCED_EXPONENT + twice);
    }
    fpa_t noise;
    CALL(fpa_init_matrix(noise, ROWS, COLS, PREC));
    CALL(fpa_urandom(noise, SEED));
    model.noise = read_stored(noise);
    fpa_clear(noise);
    return model;
}

/* Integer arrays are rows, so the loop's shape is 1 x COUNT. */
static void check_state(size_t quarters)
{
    struct model model = draw_model(quarters);
    fpa_t angles, angle, last_pass, sum, sine;
    mpa_t counter;
    upload(angles, model.angles, ANGLES, PREC);
    CALL(fpa_init_view(angle, angles, 0, COUNT, 1));
    upload(last_pass, model.last_pass, COUNT, PREC);
    upload(sum, model.sum, COUNT, PREC);
    init_with_ones(sine, COUNT, PREC);
    CALL(fpa_keep_ternary(sine));
    upload_integers(counter, model.counter, COUNT, 128);
    record_state(sum, sine, counter, angle, last_pass);

    for (int run = 0; run < 2; run++) {
        uint64_t for_host = 0;
        for (size_t i = 0; i < COUNT; i++) for_host += follow_state(&model, i);
        const uint64_t left = fpa_left_to_host();
        run_and_expect_flags(PASSES, FPA_FLAG_INEXACT);
        expect_left(left, for_host, for_host, "the loop");
        expect_values(sum, model.sum, "the sum");
        expect_values(sine, model.sine, "the sine");
        EXPECT_INTEGERS(counter, model.counter, "the counter");
        int8_t ternary[COUNT];
        CALL(fpa_get_ternary(ternary, sine));
        for (size_t i = 0; i < COUNT; i++)
            EXPECT(ternary[i] == model.ternary[i], "sine %zu has the ternary value %d", i, ternary[i]);
    }
    fpa_loop_clear(loop);
    CLEAR(angles, angle, last_pass, sum, sine);
    mpa_clear(counter);
    free_values(model.angles, ANGLES);
    mpfr_t *rows[] = {model.last_pass, model.noise, model.sum, model.sine};
    for (size_t k = 0; k < LENGTH(rows); k++) free_values(rows[k], COUNT);
    free_integers(model.counter, COUNT);
}

START_TEST(the_host_finishes_an_element_from_any_launch)
{
    static const uint64_t limits[] = {0, 1, 3};
    force_lanes(_i ? 4 : 1);
    for (size_t k = 0; k < LENGTH(limits); k++) {
        fpi_gpu_limit_passes(limits[k]);
        check_state(0);
        check_state(1);
        check_state(4);
    }
    fpi_gpu_limit_passes(0);
}
END_TEST

/* ---- Several functions in one kernel, on a matrix ---- */

/* x is within 2^-(1.9 prec) of a number whose exponential is a breakpoint. */
static void set_undecidable(mpfr_ptr x)
{
    mpfr_t y;
    mpfr_init2(y, mpfr_get_prec(x));
    mpfr_mul_2si(x, x, -mpfr_get_prec(x) * 9 / 10, MPFR_RNDN);
    mpfr_exp(y, x, MPFR_RNDN);
    mpfr_log(x, y, MPFR_RNDN);
    mpfr_clear(y);
}

static void follow_functions(mpfr_ptr x, mpfr_srcptr argument, mpfr_srcptr column, size_t index)
{
    mpfr_t t, narrow;
    mpfr_init2(t, mpfr_get_prec(x));
    mpfr_init2(narrow, 53);
    mpfr_add_ui(x, x, index, MPFR_RNDN);
    mpfr_log(narrow, x, MPFR_RNDD);
    mpfr_exp(t, argument, MPFR_RNDZ);
    mpfr_atan2(t, t, narrow, MPFR_RNDA);
    mpfr_sinh_cosh(x, narrow, t, MPFR_RNDU);
    mpfr_div(t, x, narrow, MPFR_RNDN);
    mpfr_pow(x, t, column, MPFR_RNDN);
    mpfr_clears(t, narrow, (mpfr_ptr)NULL);
}

START_TEST(functions_fuse_on_a_matrix)
{
    enum { ARGUMENTS = PASSES * COUNT, EVERY = 4 };
    /* pow widens the kernel, and a run must end past that. */
    const fpa_prec_t prec = _i ? 896 : 256;
    force_lanes(_i ? 4 : 1);
    fpi_gpu_limit_passes(2);
    mpfr_t *values = random_values(COUNT, prec), *arguments = random_values(ARGUMENTS, prec);
    mpfr_t *exponents = random_values(ROWS, 100);
    for (size_t i = 0; i < COUNT; i += EVERY) set_undecidable(arguments[i % PASSES * COUNT + i]);

    fpa_t x, table, argument, row, column, t, narrow;
    init_matrix_of(x, values, ROWS);
    init_matrix_of(table, arguments, ARGUMENTS / COLS);
    CALL(fpa_init_block(argument, table, 0, 0, ROWS, COLS));
    upload(row, exponents, ROWS, 100);
    CALL(fpa_init_transpose(column, row));
    CALL(fpa_init_temp(t, prec));
    CALL(fpa_init_temp(narrow, 53));
    CALL(fpa_loop_begin(loop));
    CALL(fpa_index(t));
    CALL(fpa_add(x, x, t, FPA_RNDN));
    CALL(fpa_log(narrow, x, FPA_RNDD));
    CALL(fpa_exp(t, argument, FPA_RNDZ));
    CALL(fpa_atan2(t, t, narrow, FPA_RNDA));
    CALL(fpa_sinh_cosh(x, narrow, t, FPA_RNDU));
    CALL(fpa_div(t, x, narrow, FPA_RNDN));
    CALL(fpa_pow(x, t, column, FPA_RNDN));
    CALL(fpa_advance(argument, COUNT));
    CALL(fpa_loop_end(loop));

    const uint64_t left = fpa_left_to_host(), planted = (COUNT + EVERY - 1) / EVERY;
    run_and_expect_flags(PASSES, FPA_FLAG_INEXACT);
    expect_left(left, planted, planted, "the loop");
    for (size_t n = 0; n < ARGUMENTS; n++)
        follow_functions(values[n % COUNT], arguments[n], exponents[n % COUNT / COLS], n % COUNT);
    expect_values(x, values, "x");

    fpa_loop_clear(loop);
    fpi_gpu_limit_passes(0);
    CLEAR(x, table, argument, row, column, t, narrow);
    free_values(values, COUNT);
    free_values(arguments, ARGUMENTS);
    free_values(exponents, ROWS);
}
END_TEST

/* ---- Loops that store as they go ---- */

/* Each pass writes the next row, or with a step of 0 the row that the other view has just read. It runs in one
 * launch, or in three. */
START_TEST(a_loop_writes_through_sliding_and_overlapping_views)
{
    enum { STORED = (PASSES + 1) * COUNT };
    const size_t step = _i % 2 ? 0 : COUNT;
    fpi_gpu_limit_passes(_i / 2 == 1 ? 3 : 0);
    force_lanes(1);
    force_method(BY_TRUNCATED);
    mpfr_t *values = random_values(STORED, PREC);
    for (size_t i = 0; i < COUNT; i += 3) mpfr_set_exp(values[i], UNREDUCED_EXPONENT - (long)(i % 5));
    fpa_t orbit, from, to, t;
    upload(orbit, values, STORED, PREC);
    CALL(fpa_keep_ternary(orbit));
    CALL(fpa_init_view(from, orbit, 0, COUNT, 1));
    CALL(fpa_init_view(to, orbit, step, COUNT, 1));
    CALL(fpa_init_temp(t, PREC));
    CALL(fpa_loop_begin(loop));
    CALL(fpa_add(to, from, from, FPA_RNDN));
    CALL(fpa_sin(t, to, FPA_RNDN));
    CALL(fpa_add(to, from, t, FPA_RNDN));
    if (step) CALL(fpa_advance(from, COUNT));
    if (step) CALL(fpa_advance(to, COUNT));
    CALL(fpa_loop_end(loop));
    const uint64_t left = fpa_left_to_host();
    run_and_expect_flags(PASSES, FPA_FLAG_INEXACT);
    expect_left(left, 1, (COUNT + 2) / 3, "the loop"); /* call by call, an element would count in each pass */

    MPFR_DECL_INIT(sine, PREC);
    int8_t expected[STORED] = {0};
    for (size_t n = 0; n < STORED - COUNT; n++) {
        mpfr_ptr old = values[step ? n : n % COUNT], next = values[step ? n + step : n % COUNT];
        mpfr_add(next, old, old, MPFR_RNDN);
        mpfr_sin(sine, next, MPFR_RNDN);
        expected[next - values[0]] = (int8_t)sign_of(mpfr_add(next, old, sine, MPFR_RNDN));
    }
    int8_t ternary[STORED];
    CALL(fpa_get_ternary(ternary, orbit));
    EXPECT(memcmp(ternary, expected, sizeof ternary) == 0, "the orbit's ternary values are wrong");
    fpi_gpu_limit_passes(0);
    expect_values(orbit, values, "the orbit");
    fpa_loop_clear(loop);
    CLEAR(orbit, from, to, t);
    free_values(values, STORED);
}
END_TEST

/* Each inner pass replaces an angle with its sine, in place, until a sine is negative. The kernel's wrong sines, and
 * their wrong breaks, must leave no trace. The odd elements belong to no element of the loop. The second time there is
 * no room for a snapshot. */
START_TEST(the_host_takes_back_what_an_element_has_stored)
{
    enum { STORED = 2 * ANGLES };
    force_lanes(1);
    fpi_gpu_limit_passes(4);
    mpfr_t *values = random_values(STORED, PREC);
    for (size_t i = 0; i < STORED; i += 2 * (size_t)random_between(1, 30)) mpfr_set_exp(values[i], UNREDUCED_EXPONENT);
    fpa_t angles, angle, zero, t;
    upload(angles, values, STORED, PREC);
    CALL(fpa_init_view(angle, angles, STORED - 2 * COUNT, COUNT, 2));
    INIT_ARRAY(zero, 0);
    CALL(fpa_init_temp(t, PREC));
    CALL(fpa_loop_begin(loop));
    CALL(fpa_repeat_begin(INNER));
    CALL(fpa_sin(angle, angle, FPA_RNDN));
    CALL(fpa_less(t, angle, zero));
    CALL(fpa_break_if(t));
    CALL(fpa_advance(angle, -2L * COUNT));
    CALL(fpa_repeat_end());
    CALL(fpa_loop_end(loop));
    CALL(fpa_loop_run(loop, 1)); /* makes the tables that the library keeps */
    CALL(fpa_set_mpfr(angles, values, FPA_RNDN));
    CALL(fpa_clear_flags());
    if (_i) begin_metering(4 * sizeof(mpfr_t) * COUNT);
    CALL(fpa_loop_run(loop, PASSES));
    if (_i) end_metering("the loop");
    expect_raised(FPA_FLAG_INEXACT, "the loop");

    for (size_t pass = 0; pass < PASSES; pass++) {
        for (size_t i = 0; i < COUNT; i++) {
            for (size_t inner = 0; inner < INNER; inner++) {
                mpfr_ptr x = values[STORED - (pass * INNER + inner + 1) * 2 * COUNT + 2 * i];
                mpfr_sin(x, x, MPFR_RNDN);
                if (mpfr_sgn(x) < 0) break;
            }
        }
    }
    expect_values(angles, values, "the angles");
    fpa_loop_clear(loop);
    fpi_gpu_limit_passes(0);
    CLEAR(angles, angle, zero, t);
    free_values(values, STORED);
}
END_TEST

/* ---- Loops that go call by call ---- */

START_TEST(a_loop_holds_functions_of_the_host)
{
    mpfr_t *values = random_values(COUNT, PREC);
    fpa_t x, limit, t;
    init_matrix_of(x, values, ROWS);
    INIT_ARRAY(limit, 5);
    CALL(fpa_init_temp(t, PREC));
    CALL(fpa_loop_begin(loop));
    CALL(fpa_greaterequal(t, x, limit));
    CALL(fpa_break_if(t));
    CALL(fpa_li2(t, x, FPA_RNDD));
    CALL(fpa_erf(t, t, FPA_RNDN));
    CALL(fpa_add(x, x, t, FPA_RNDN));
    CALL(fpa_loop_end(loop));
    run_and_expect_flags(4, FPA_FLAG_INEXACT);

    MPFR_DECL_INIT(step, PREC);
    for (size_t i = 0; i < COUNT; i++) {
        for (int pass = 0; pass < 4 && mpfr_cmp_ui(values[i], 5) < 0; pass++) {
            mpfr_li2(step, values[i], MPFR_RNDD);
            mpfr_erf(step, step, MPFR_RNDN);
            mpfr_add(values[i], values[i], step, MPFR_RNDN);
        }
    }
    expect_values(x, values, "x");
    fpa_loop_clear(loop);
    CLEAR(x, limit, t);
    free_values(values, COUNT);
}
END_TEST

void add_tests(TCase *tests)
{
    const int layouts = settings.backend == ON_CUDA || settings.effort >= 2 ? 2 : 1;
    if (in_shard(0)) tcase_add_loop_test(tests, the_host_finishes_an_element_from_any_launch, 0, layouts);
    if (in_shard(1)) tcase_add_loop_test(tests, functions_fuse_on_a_matrix, 0, layouts);
    if (in_shard(2)) tcase_add_loop_test(tests, a_loop_writes_through_sliding_and_overlapping_views, 0, 4);
    if (in_shard(2)) tcase_add_loop_test(tests, the_host_takes_back_what_an_element_has_stored, 0, 1 + on_gpu());
    if (in_shard(2)) tcase_add_test(tests, a_loop_holds_functions_of_the_host);
}
