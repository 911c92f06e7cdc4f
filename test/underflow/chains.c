/* Random chains of calls through underflows, plain and recorded, under the default options. The reference is the same
 * chain of MPFR calls, which knows nothing of 1/inf: what a program can export or compare must be the same. */
#include <string.h>

#include "harness/functions/functions.h"
#include "harness/random.h"
#include "harness/real/plan.h"
#include "harness/small_arrays.h"
#include "harness/values.h"

enum { PREC = 128, SIDE = 2, CELLS = SIDE * SIDE, VARIABLES = 4, STEPS = 12, PASSES = 3 };

enum step_kind { ELEMENTWISE, BREAK, SUM, DOT, MAXIMUM, MINIMUM, MATMUL };

struct step {
    enum step_kind kind;
    const struct operation *operation;
    int result, sources[MAX_SOURCES];
    fpa_rm_t mode;
    long number;
};

static fpa_t arrays[VARIABLES], scalar;
static mpfr_t *numbers[VARIABLES];
static int ternaries[VARIABLES][CELLS];
static uint64_t marks_read; /* tiny elements that plain steps have had as a source */

/* Those that are quick at any exponent. */
static const char *const function_names[] = {"exp", "atan", "hypot", "cbrt", "tanh", "log", "atan2", "expm1"};

static const struct operation *random_operation(void)
{
    static const char *const shrinking[] = {"mul", "sqr", "add", "sub", "div"};
    if (random_coin()) return find_operation(shrinking[random_below(LENGTH(shrinking))]);
    if (random_below(6) == 0)
        return &find_function(function_names[random_below(runs_every_layout() ? LENGTH(function_names) : 3)])
                    ->operation;
    const struct operation *operation = nth_operation(random_below(operation_count + derived_count));
    return operation->one_of_two ? random_operation() : operation;
}

static struct step random_step(bool recorded)
{
    static const fpa_rm_t mpfr_modes[] = {FPA_RNDN, FPA_RNDN, FPA_RNDN, FPA_RNDZ, FPA_RNDU, FPA_RNDD, FPA_RNDA};
    struct step step = {.operation = random_operation(),
                        .result = (int)random_below(VARIABLES),
                        .mode = mpfr_modes[random_below(LENGTH(mpfr_modes))],
                        .number = random_between(0, 3)};
    for (int k = 0; k < MAX_SOURCES; k++) step.sources[k] = (int)random_below(VARIABLES);
    if (step.operation->step.call) step.sources[0] = step.result;
    if (random_below(recorded ? 16 : 5) == 0)
        step.kind = recorded ? BREAK : (enum step_kind)random_between(SUM, MATMUL);
    return step;
}

/* Most products of two of these underflow. */
static void draw_values(void)
{
    for (int v = 0; v < VARIABLES; v++) {
        for (int i = 0; i < CELLS; i++) {
            const long exponents[] = {random_between(-2, 2), DEFAULT_EMIN + random_between(0, 2), DEFAULT_EMIN / 2,
                                      DEFAULT_EMIN / 3};
            random_significand(numbers[v][i], exponents[random_below(LENGTH(exponents))]);
            if (random_below(12) == 0) mpfr_set_zero(numbers[v][i], 1);
            if (random_coin()) mpfr_neg(numbers[v][i], numbers[v][i], MPFR_RNDN);
            ternaries[v][i] = 0;
        }
        CALL(fpa_set_mpfr(arrays[v], numbers[v], FPA_RNDN));
    }
}

static void call(const struct step *step)
{
    fpa_ptr r = arrays[step->result];
    fpa_srcptr x[MAX_SOURCES];
    for (int k = 0; k < MAX_SOURCES; k++) x[k] = arrays[step->sources[k]];
    MPFR_DECL_INIT(number, 64);
    mpfr_set_si(number, step->number, MPFR_RNDN);
    const int position = number_source(step->operation);
    switch (step->kind) {
    case ELEMENTWISE:
        CALL(position < 0 ? call_library(step->operation, r, x, step->mode)
                          : call_with_number(step->operation, r, x[1 - position], number, step->mode));
        return;
    case BREAK: CALL(fpa_break_if(x[0])); return;
    case MATMUL: CALL(fpa_matmul(r, x[0], x[1], step->mode)); return;
    case SUM: CALL(fpa_sum(scalar, x[0], step->mode)); break;
    case DOT: CALL(fpa_dot(scalar, x[0], x[1], step->mode)); break;
    case MAXIMUM: CALL(fpa_reduce_max(scalar, x[0], step->mode)); break;
    case MINIMUM: CALL(fpa_reduce_min(scalar, x[0], step->mode)); break;
    }
    CALL(fpa_set(r, scalar, FPA_RNDN));
}

/* The sum of `count` products a[i] b[i * stride], or of the a[i] alone. */
static int add_products(mpfr_ptr r, mpfr_t *a, mpfr_t *b, size_t stride, size_t count, fpa_rm_t mode)
{
    mpfr_t *products = new_values(count, 2L * PREC);
    mpfr_ptr terms[CELLS];
    const mpfr_flags_t earlier = mpfr_flags_save();
    use_widest_range();
    for (size_t i = 0; i < count; i++) {
        if (b) mpfr_mul(products[i], a[i], b[i * stride], MPFR_RNDN);
        terms[i] = b ? products[i] : a[i];
    }
    const int ternary = mpfr_sum(r, terms, count, (mpfr_rnd_t)mode);
    free_values(products, count);
    mpfr_flags_set(earlier);
    use_default_range();
    return mpfr_check_range(r, ternary, (mpfr_rnd_t)mode);
}

static int reference_of_cell(mpfr_ptr r, const struct step *step, size_t i)
{
    mpfr_t *a = numbers[step->sources[0]], *b = numbers[step->sources[1]];
    if (step->kind == MATMUL) return add_products(r, a + i / SIDE * SIDE, b + i % SIDE, SIDE, SIDE, step->mode);
    if (step->kind == SUM || step->kind == DOT) {
        add_products(r, a, step->kind == DOT ? b : NULL, 1, CELLS, step->mode);
        return 0;
    }
    if (step->kind != ELEMENTWISE) {
        const mpfr_flags_t earlier = mpfr_flags_save();
        mpfr_set_nan(r);
        for (int k = 0; k < CELLS; k++) (step->kind == MAXIMUM ? mpfr_max : mpfr_min)(r, r, a[k], MPFR_RNDN);
        mpfr_flags_restore(earlier | (mpfr_nan_p(r) ? MPFR_FLAGS_NAN : 0), MPFR_FLAGS_ALL);
        return 0;
    }
    MPFR_DECL_INIT(number, 64);
    mpfr_set_si(number, step->number, MPFR_RNDN);
    mpfr_srcptr x[MAX_SOURCES];
    for (int k = 0; k < MAX_SOURCES; k++)
        x[k] = k == number_source(step->operation) ? number : numbers[step->sources[k]][i];
    return call_reference(step->operation, r, x, (mpfr_rnd_t)step->mode);
}

/* On the cells that are `running`. Returns the flags. */
static unsigned follow(const struct step *step, bool running[CELLS])
{
    mpfr_t *results = new_values(CELLS, PREC);
    use_default_range();
    mpfr_clear_flags();
    for (size_t i = 0; i < CELLS; i++) {
        if (step->kind == BREAK) running[i] &= mpfr_zero_p(numbers[step->sources[0]][i]);
        if (step->kind != BREAK && running[i])
            ternaries[step->result][i] = sign_of(reference_of_cell(results[i], step, i));
    }
    const unsigned flags = mpfr_flags_save();
    for (size_t i = 0; i < CELLS; i++)
        if (step->kind != BREAK && running[i]) mpfr_swap(numbers[step->result][i], results[i]);
    use_widest_range();
    free_values(results, CELLS);
    return flags;
}

/* Returns how many elements are tiny. */
static size_t expect_variable(int v, const char *after)
{
    mpfr_t *got = new_values(CELLS, PREC);
    int8_t ternary[CELLS];
    int32_t classes[CELLS], orders[CELLS], signs[CELLS];
    size_t nonzero = 0, tiny = 0;
    CALL(fpa_get_mpfr(got, arrays[v], FPA_RNDN));
    CALL(fpa_get_ternary(ternary, arrays[v]));
    CALL(fpa_classify(classes, arrays[v]));
    CALL(fpa_cmp(orders, arrays[v], arrays[0]));
    CALL(fpa_sgn(signs, arrays[v]));
    CALL(fpa_count_nonzero(&nonzero, arrays[v]));
    for (int i = 0; i < CELLS; i++) {
        mpfr_srcptr x = numbers[v][i];
        EXPECT(same_value(got[i], x) && ternary[i] == ternaries[v][i],
               "after %s, element %d of variable %d\n  expected %Ra, ternary %d\n  got      %Ra, ternary %d", after, i,
               v, x, ternaries[v][i], got[i], ternary[i]);
        EXPECT(orders[i] == sign_of(mpfr_cmp(x, numbers[0][i])) && signs[i] == sign_of(mpfr_sgn(x)),
               "after %s, %Ra has the sign %d, and the order %d against %Ra", after, x, signs[i], orders[i],
               numbers[0][i]);
        nonzero -= !mpfr_zero_p(x);
        tiny += classes[i] == FPA_CLASS_NEG_TINY || classes[i] == FPA_CLASS_POS_TINY;
    }
    EXPECT(nonzero == 0, "after %s, fpa_count_nonzero is wrong", after);
    free_values(got, CELLS);
    return tiny;
}

static void set_up(void)
{
    for (int v = 0; v < VARIABLES; v++) {
        CALL(fpa_init_matrix(arrays[v], SIDE, SIDE, PREC));
        CALL(fpa_keep_ternary(arrays[v]));
        numbers[v] = new_values(CELLS, PREC);
    }
    CALL(fpa_init(scalar, 1, PREC));
}

static void tear_down(void)
{
    for (int v = 0; v < VARIABLES; v++) {
        fpa_clear(arrays[v]);
        free_values(numbers[v], CELLS);
    }
    fpa_clear(scalar);
}

START_TEST(plain_chains_are_those_of_mpfr)
{
    const size_t chains = by_effort(20, settings.backend == ON_EMULATOR ? 150 : 2000);
    for (size_t chain = 0; chain < chains; chain++) {
        size_t tiny[VARIABLES] = {0};
        draw_values();
        for (int n = 0; n < STEPS; n++) {
            const struct step step = random_step(false);
            const char *name = step.kind == ELEMENTWISE ? step.operation->name : "a reduction";
            marks_read += tiny[step.sources[0]];
            CALL(fpa_clear_flags());
            call(&step);
            expect_raised(follow(&step, (bool[CELLS]){true, true, true, true}), name);
            tiny[step.result] = expect_variable(step.result, name);
        }
    }
    EXPECT(marks_read > chains, "only %lu marked zeros were read", marks_read);
}
END_TEST

START_TEST(recorded_chains_are_those_of_mpfr)
{
    random_restart(1 + (uint64_t)_i);
    struct step steps[STEPS];
    fpa_loop_t loop;
    CALL(fpa_loop_begin(loop));
    for (int n = 0; n < STEPS; n++) {
        steps[n] = random_step(true);
        /* Each chain starts with a square that underflows, and may break only once it has read that. */
        if (n == 0) steps[n] = (struct step){.operation = find_operation("sqr"), .result = 1};
        if (n == 1) steps[n].sources[0] = steps[n].result = 1;
        if (n < STEPS / 2) steps[n].kind = ELEMENTWISE;
        call(&steps[n]);
    }
    CALL(fpa_loop_end(loop));
    for (size_t round = 0; round < by_effort(5, 100); round++) {
        const uint64_t passes = 1 + round % PASSES;
        bool running[CELLS] = {true, true, true, true};
        unsigned flags = 0;
        draw_values();
        CALL(fpa_clear_flags());
        CALL(fpa_loop_run(loop, passes));
        for (uint64_t n = 0; n < passes * STEPS; n++) flags |= follow(&steps[n % STEPS], running);
        expect_raised(flags, "a run");
        for (int v = 0; v < VARIABLES; v++) expect_variable(v, "a run");
    }
    fpa_loop_clear(loop);
}
END_TEST

void add_tests(TCase *tests)
{
    size_t jobs = 0;
    tcase_add_checked_fixture(tests, set_up, tear_down);
    add_job(tests, plain_chains_are_those_of_mpfr, 0, &jobs);
    for (int chain = 0; chain < (int)by_effort(1, (size_t)by_backend(200, 6, 11)); chain++)
        add_job(tests, recorded_chains_are_those_of_mpfr, chain, &jobs);
}
