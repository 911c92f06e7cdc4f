/* Elements that are left to the host among others, in views and matrices; the host's own functions; poles; refusals. */
#include <math.h>
#include <stdlib.h>

#include "harness/functions/function_limits.h"
#include "harness/functions/functions.h"
#include "harness/refusal.h"
#include "harness/small_arrays.h"

enum { SIDE = 12, CELLS = SIDE * SIDE, PREC = LEAST_GUARD_PREC };

static void use_shared_kernels(void)
{
    force_lanes(1);
    force_method(BY_TRUNCATED);
}

static bool is_for_host(mpfr_srcptr x, bool periodic, unsigned options)
{
    return is_tiny(as_operand(x, options)) || (periodic && mpfr_get_exp(x) >= UNREDUCED_EXPONENT);
}

/* So many in 8 are for the host. */
static mpfr_t *draw_values(size_t count, size_t eighths, bool periodic)
{
    mpfr_t *values = new_values(count, PREC);
    mpz_t z;
    mpz_init(z);
    for (size_t i = 0; i < count; i++) {
        const bool for_host = random_below(8) < eighths;
        random_uniform(z, PREC);
        set_significand(values[i], z, for_host ? UNREDUCED_EXPONENT + random_between(0, 2) : random_between(-3, 3));
        if (for_host && (!periodic || random_coin())) set_tiny(values[i], 1);
        if (random_coin()) mpfr_neg(values[i], values[i], MPFR_RNDN);
    }
    mpz_clear(z);
    return values;
}

struct view {
    long first, rows, row_step, cols, col_step;
};

/* All of one array. The second result is the cosine of a pair, and the second source is that of a binary function. */
static const struct {
    const char *name;
    struct view results[2], sources[2];
} arrangements[] = {
    {"in place", {{0, 1, 0, 70, 1}, {70, 1, 0, 70, 1}}, {{0, 1, 0, 70, 1}, {70, 1, 0, 70, 1}}},
    {"in the second's place", {{0, 1, 0, 70, 2}, {1, 1, 0, 70, 2}}, {{1, 1, 0, 70, 2}, {0, 1, 0, 70, 2}}},
    {"shifted", {{1, 1, 0, 67, 1}, {72, 1, 0, 67, 1}}, {{0, 1, 0, 67, 1}, {2, 1, 0, 67, 1}}},
    {"reversed", {{66, 1, 0, 67, -1}, {143, 1, 0, 67, -1}}, {{0, 1, 0, 67, 1}, {143, 1, 0, 67, -2}}},
    {"blocks", {{13, 5, SIDE, 7, 1}, {73, 5, SIDE, 7, 1}}, {{13, 5, SIDE, 7, 1}, {77, 5, SIDE, 7, 1}}},
    {"transposed", {{0, 6, SIDE, 6, 1}, {6, 6, 1, 6, SIDE}}, {{0, 6, 1, 6, SIDE}, {78, 6, SIDE, 6, 1}}},
    {"a column and a row", {{0, 5, SIDE, 9, 1}, {60, 5, SIDE, 9, 1}}, {{11, 5, SIDE, 1, 0}, {132, 1, 0, 9, 1}}},
    {"its own first row", {{0, 5, SIDE, 9, 1}, {60, 5, SIDE, 9, 1}}, {{0, 1, 0, 9, 1}, {0, 1, 0, 1, 0}}},
};

static size_t cell_of(struct view view, long n, long cols)
{
    return (size_t)(view.first + n / cols * view.row_step + n % cols * view.col_step);
}

static void init_view(fpa_ptr v, fpa_srcptr x, struct view view)
{
    CALL(fpa_init_view2(v, x, (size_t)view.first, (size_t)view.rows, view.row_step, (size_t)view.cols, view.col_step));
}

/* With a second function, the call is sin_cos or sinh_cosh. */
static void check_arrangement(size_t which, const struct function *first, const struct function *second, size_t eighths)
{
    const struct view *results = arrangements[which].results, *sources = arrangements[which].sources;
    const fpa_rm_t mode = random_mode();
    /* Only an infinitesimal sends exp or a binary function to the host. */
    const unsigned options = random_below(3) ? FPA_OPT_INFINITESIMAL : random_options() & ~FPA_OPT_DIV0_NAN;
    mpfr_t *before = draw_values(CELLS, eighths, first->periodic), *after = new_values(CELLS, PREC);
    for (size_t i = 0; i < CELLS; i++) mpfr_set(after[i], before[i], MPFR_RNDN);

    int8_t expected_ternary[CELLS] = {0}, ternary[CELLS];
    unsigned flags = 0;
    uint64_t for_host = 0;
    const long cols = results[0].cols;
    for (long n = 0; n < results[0].rows * cols; n++) {
        const mpfr_srcptr x[MAX_SOURCES] = {before[cell_of(sources[0], n, cols)], before[cell_of(sources[1], n, cols)]};
        for_host += is_for_host(x[0], first->periodic, options) ||
                    (first->operation.binary.call && is_for_host(x[1], false, options));
        for (int k = 0; k < (second ? 2 : 1); k++) {
            const size_t cell = cell_of(results[k], n, cols);
            struct outcome outcome = {.value = after[cell], .mode = mode, .options = options};
            predict(&outcome, &(k ? second : first)->operation, x);
            expected_ternary[cell] = (int8_t)outcome.ternary;
            flags |= outcome.flags;
        }
    }

    fpa_t all, r, c, x, y;
    upload(all, before, CELLS, PREC);
    CALL(fpa_keep_ternary(all));
    init_view(r, all, results[0]);
    init_view(c, all, results[1]);
    init_view(x, all, sources[0]);
    init_view(y, all, sources[1]);
    CALL(fpa_set_options(options));
    CALL(fpa_clear_flags());
    const uint64_t left = fpa_left_to_host();
    const pair_call both = first->periodic ? fpa_sin_cos : fpa_sinh_cosh;
    CALL(second ? both(r, c, x, mode) : call_library(&first->operation, r, (fpa_srcptr[]){x, y}, mode));

    char what[100];
    (void)snprintf(what, sizeof what, "%s, %s, %s", first->operation.name, arrangements[which].name, mode_name(mode));
    expect_left(left, for_host, for_host, what);
    expect_raised(flags, what);
    expect_values(all, after, what);
    CALL(fpa_get_ternary(ternary, all));
    for (size_t i = 0; i < CELLS; i++)
        EXPECT(ternary[i] == expected_ternary[i], "%s: element %zu has the ternary value %d", what, i, ternary[i]);
    CLEAR(all, r, c, x, y);
    free_values(before, CELLS);
    free_values(after, CELLS);
}

START_TEST(the_host_finds_its_elements_untouched)
{
    static const size_t shares[] = {0, 1, 4, 8};
    use_shared_kernels();
    for (size_t which = 0; which < LENGTH(arrangements); which++) {
        for (size_t k = 0; k < LENGTH(shares); k++) {
            check_arrangement(which, find_function("exp"), NULL, shares[k]);
            check_arrangement(which, find_function("atan2"), NULL, shares[k]);
            check_arrangement(which, find_function("sin"), find_function("cos"), shares[k]);
            check_arrangement(which, find_function("sinh"), find_function("cosh"), shares[k]);
        }
    }
}
END_TEST

START_TEST(any_number_of_elements_can_be_left)
{
    enum { CASES = 61 };
    const size_t lengths[] = {0, 1, CASES, 4099, settings.backend == ON_CUDA ? 300007 : 20011, CASES + 1};
    use_shared_kernels();
    for (size_t k = 0; k < LENGTH(lengths); k++) {
        const size_t cases = lengths[k] < CASES ? lengths[k] : CASES;
        struct batch batch = new_batch(&find_function("sin_cos, s")->operation, equal_shape(PREC), cases);
        free_values(batch.sources[0], cases);
        batch.sources[0] = draw_values(cases, 8, true);
        const uint64_t left = fpa_left_to_host();
        run_trial(&batch,
                  (struct trial){
                      .mode = random_mode(), .options = FPA_OPT_INFINITESIMAL, .in_place = 1, .length = lengths[k]});
        expect_left(left, lengths[k], lengths[k], "sin_cos");
        free_batch(&batch);
    }
}
END_TEST

static const struct {
    pair_call call;
    const char *names[2];
} pairs[] = {{fpa_sin_cos, {"sin", "cos"}}, {fpa_sinh_cosh, {"sinh", "cosh"}}};

START_TEST(sine_and_cosine_have_their_own_precisions)
{
    enum { COUNT = 100 };
    static const fpa_prec_t precs[][2] = {{1, PREC}, {PREC, 2}, {53, 129}, {128, 64}};
    use_shared_kernels();
    for (size_t turn = 0; turn < LENGTH(precs) * MODES; turn++) {
        const fpa_prec_t *prec = precs[turn / MODES];
        mpfr_t *arguments = draw_values(COUNT, 1, true);
        fpa_t x, results[2];
        upload(x, arguments, COUNT, PREC);
        for (int k = 0; k < 2; k++) init_with_ones(results[k], COUNT, prec[k]);
        CALL(pairs[_i].call(results[0], results[1], x, modes[turn % MODES]));
        for (int k = 0; k < 2; k++) {
            mpfr_t *expected = new_values(COUNT, prec[k]);
            for (size_t i = 0; i < COUNT; i++)
                predict(&(struct outcome){.value = expected[i], .mode = modes[turn % MODES]},
                        &find_function(pairs[_i].names[k])->operation, (mpfr_srcptr[MAX_SOURCES]){arguments[i]});
            expect_values(results[k], expected, pairs[_i].names[k]);
            free_values(expected, COUNT);
        }
        CLEAR(x, results[0], results[1]);
        free_values(arguments, COUNT);
    }
}
END_TEST

static const struct operation host_functions[] = {
    {.name = "zeta", .unary = {fpa_zeta, mpfr_zeta}, .with_tiny = tiny_falling},
    {.name = "eint", .unary = {fpa_eint, mpfr_eint}, .with_tiny = tiny_pole},
    {.name = "li2", .unary = {fpa_li2, mpfr_li2}, .with_tiny = tiny_stays},
    {.name = "ai", .unary = {fpa_ai, mpfr_ai}, .with_tiny = tiny_falling},
};

START_TEST(the_host_functions_are_those_of_mpfr)
{
    static const double sizes[] = {NAN, INFINITY, 0, 1, 2, 3, 4, 5, 6, 0.5, 1.5, 2.5, 0.1, 30.3, 0x1p-300};
    static const fpa_prec_t precs[] = {1, 3, 53, PREC};
    for (size_t turn = 0; turn < LENGTH(host_functions) * LENGTH(precs) * MODES; turn++) {
        const struct precisions shape = {precs[turn / MODES % LENGTH(precs)], {PREC}};
        struct batch batch = new_batch(&host_functions[turn / MODES / LENGTH(precs)], shape, 2 * LENGTH(sizes) + 2);
        for (size_t i = 0; i < batch.count; i++) {
            const int sign = i % 2 ? -1 : 1;
            if (i / 2 < LENGTH(sizes))
                mpfr_set_d(batch.sources[0][i], sign * sizes[i / 2], MPFR_RNDN);
            else
                set_tiny(batch.sources[0][i], sign);
        }
        const uint64_t left = fpa_left_to_host();
        run_trial(&batch, (struct trial){.mode = modes[turn % MODES],
                                         .options = random_options() & ~FPA_OPT_DIV0_NAN,
                                         .split = BY_FLAGS,
                                         .in_place = shape.result == PREC});
        expect_left(left, batch.count, batch.count, batch.operation->name);
        free_batch(&batch);
    }
}
END_TEST

static void expect_pole(fpa_srcptr r, double infinity)
{
    EXPECT_ARRAY(r, infinity);
    expect_raised(FPA_FLAG_DIVBY0, "a pole");
}

START_TEST(poles_are_infinite_under_every_option)
{
    static const struct {
        fpa_status_t (*call)(fpa_ptr, fpa_srcptr, fpa_rm_t);
        double at, infinity;
    } poles[] = {{fpa_log, -0.0, -INFINITY},   {fpa_log1p, -1, -INFINITY},  {fpa_atanh, 1, INFINITY},
                 {fpa_gamma, -0.0, -INFINITY}, {fpa_lngamma, -3, INFINITY}, {fpa_zeta, 1, INFINITY}};
    use_shared_kernels();
    fpa_t r, zero, y;
    INIT_ARRAY(r, 0);
    INIT_ARRAY(zero, -0.0);
    INIT_ARRAY(y, -3);
    CALL(fpa_set_options(FPA_OPT_DIV0_NAN | FPA_OPT_MPFR_UNDERFLOW));
    for (size_t k = 0; k < LENGTH(poles); k++) {
        CALL(fpa_set_d(r, &poles[k].at, FPA_RNDN));
        CALL(poles[k].call(r, r, FPA_RNDZ));
        expect_pole(r, poles[k].infinity);
    }
    CALL(fpa_pow(r, zero, y, FPA_RNDZ));
    expect_pole(r, -INFINITY);
    CALL(fpa_pow_si(r, zero, -2, FPA_RNDZ));
    expect_pole(r, INFINITY);
    CLEAR(r, zero, y);
}
END_TEST

START_TEST(an_infinitesimal_power_of_nan_is_nan)
{
    use_shared_kernels();
    mpfr_t *tiny = new_values(1, SMALL_PREC);
    set_tiny(tiny[0], 1);
    fpa_t x, y;
    INIT_ARRAY(x, NAN, 1);
    upload(y, tiny, 1, SMALL_PREC);
    CALL(fpa_set_options(FPA_OPT_INFINITESIMAL));
    CALL(fpa_pow(x, x, y, FPA_RNDN));
    EXPECT_ARRAY(x, NAN, 1);
    CALL(fpa_set_options(0));
    CALL(fpa_pow(x, x, y, FPA_RNDN));
    EXPECT_ARRAY(x, 1, 1);
    CLEAR(x, y);
    free_values(tiny, 1);
}
END_TEST

START_TEST(refused_calls_change_nothing)
{
    fpa_t s, c, x, longer, low, high, repeating, empty = {0};
    init_counting(s, 1, 3, 10);
    init_counting(c, 1, 3, 20);
    init_counting(x, 1, 3, 1);
    init_counting(longer, 1, 4, 30);
    CALL(fpa_init_view(low, longer, 0, 3, 1));
    CALL(fpa_init_view(high, longer, 1, 3, 1));
    CALL(fpa_init_view(repeating, longer, 0, 3, 0));
    const fpa_rm_t unknown = (fpa_rm_t)(FPA_RNDA + 7);

    REFUSED(fpa_sin_cos(s, s, x, FPA_RNDN), FPA_EINVAL, "s c");
    REFUSED(fpa_sin_cos(low, high, x, FPA_RNDN), FPA_EINVAL, "s c");
    REFUSED(fpa_sin_cos(s, longer, x, FPA_RNDN), FPA_ESHAPE, "s c");
    REFUSED(fpa_sin_cos(s, c, longer, FPA_RNDN), FPA_ESHAPE, "x");
    REFUSED(fpa_sin_cos(s, repeating, x, FPA_RNDN), FPA_ESHAPE, "c");
    REFUSED(fpa_sin_cos(NULL, c, x, FPA_RNDN), FPA_EINVAL, "s");
    REFUSED(fpa_sin_cos(s, empty, x, FPA_RNDN), FPA_EINVAL, "c");
    REFUSED(fpa_sin_cos(s, c, x, unknown), FPA_EINVAL, "");
    REFUSED(fpa_sinh_cosh(low, high, x, FPA_RNDN), FPA_EINVAL, "s c");
    REFUSED(fpa_sinh_cosh(s, longer, x, FPA_RNDN), FPA_ESHAPE, "s c");
    REFUSED(fpa_sinh_cosh(s, c, longer, FPA_RNDN), FPA_ESHAPE, "x");
    REFUSED(fpa_sinh_cosh(s, c, x, unknown), FPA_EINVAL, "");
    REFUSED(fpa_gamma(s, longer, FPA_RNDN), FPA_ESHAPE, "x");
    REFUSED(fpa_pow_ui(s, longer, 2, FPA_RNDN), FPA_ESHAPE, "x");
    REFUSED(fpa_pow_si(s, x, -2, unknown), FPA_EINVAL, "");
    REFUSED(fpa_pow(s, x, longer, FPA_RNDN), FPA_ESHAPE, "y");
    REFUSED(fpa_atan2(s, longer, x, FPA_RNDN), FPA_ESHAPE, "y");
    REFUSED(fpa_hypot(s, x, empty, FPA_RNDN), FPA_EINVAL, "y");
    for (const struct function *function = functions; function->inverse; function++) {
        const struct operation *operation = &function->operation;
        char name[32];
        (void)snprintf(name, sizeof name, "fpa_%s", operation->name);
        REFUSED_AS(name, operation->unary.call(s, longer, FPA_RNDN), FPA_ESHAPE, "x");
        REFUSED_AS(name, operation->unary.call(repeating, x, FPA_RNDN), FPA_ESHAPE, "r");
        REFUSED_AS(name, operation->unary.call(s, NULL, FPA_RNDN), FPA_EINVAL, "x");
        REFUSED_AS(name, operation->unary.call(s, x, unknown), FPA_EINVAL, "");
    }
    EXPECT_COUNTING(s, 10);
    EXPECT_COUNTING(c, 20);
    EXPECT_COUNTING(longer, 30);
    EXPECT(take_flags() == 0, "a refused call raised a flag");
    CLEAR(s, c, x, longer, low, high, repeating);
}
END_TEST

/* y / x is one unit of its last limb under a midpoint of the 62 bits to which mpfr_atan2 first divides. */
START_TEST(an_angle_does_not_trust_an_exact_quotient)
{
    use_shared_kernels();
    fpa_t r, y, x;
    CALL(fpa_init(r, 1, 53));
    CALL(fpa_init(y, 1, 200));
    CALL(fpa_init(x, 1, 200));
    CALL(fpa_fill_str(y, "4.8e7844a526eaa7881a3e2c1b2bf643771783cd1ec139e1bp-56", 16, FPA_RNDN));
    CALL(fpa_fill_str(x, "9.8333fc99d1986ceac589434fc8a9c36p-4", 16, FPA_RNDN));
    CALL(fpa_atan2(r, y, x, FPA_RNDZ));
    MPFR_DECL_INIT(got, 53);
    CALL(fpa_get_at(got, r, 0, FPA_RNDN));
    EXPECT(mpfr_cmp_d(got, 0x7.a9ff24f5987f8p-56) == 0, "the angle is %Ra", got);
    CLEAR(r, y, x);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_host_finds_its_elements_untouched);
    tcase_add_test(tests, any_number_of_elements_can_be_left);
    tcase_add_loop_test(tests, sine_and_cosine_have_their_own_precisions, 0, LENGTH(pairs));
    tcase_add_test(tests, the_host_functions_are_those_of_mpfr);
    tcase_add_test(tests, poles_are_infinite_under_every_option);
    tcase_add_test(tests, an_infinitesimal_power_of_nan_is_nan);
    tcase_add_test(tests, an_angle_does_not_trust_an_exact_quotient);
    tcase_add_test(tests, refused_calls_change_nothing);
}
