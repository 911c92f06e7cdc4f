/* The measured error of each core of the elementary functions, against the bound that the kernels rely on. */
#include <stdlib.h>

#include "abi/functions.h"
#include "gpu/elementwise/function_tables.h"
#include "gpu/jit/plan.h"
#include "gpu/runtime/hooks.h"
#include "harness/device_memory.h"
#include "harness/random.h"
#include "harness/suite.h"
#include "harness/values.h"

struct layout {
    int lanes;
    fpa_prec_t width; /* the working width itself */
    enum forced_method method;
};

/* Widths on both sides of each change in the count of tables. The emulator runs the rest from effort 2. */
static const struct {
    struct layout layout;
    size_t emulator_cases, cases;
} stages[] = {
    {{1, 256, BY_TRUNCATED}, 2048, 8192}, {{4, 512, BY_EXACT}, 256, 4096},   {{4, 2560, BY_TENSOR}, 32, 1024},
    {{1, 128, BY_EXACT}, 0, 8192},        {{1, 384, BY_TRUNCATED}, 0, 4096}, {{4, 2048, BY_TENSOR}, 0, 1024},
    {{16, 8192, BY_TENSOR}, 0, 128},
};

/* A row has these floats. Each is a significand, and then a quad with its exponent, sign, kind and bound. */
enum slot { SMALL, NEAR_ONE, ANGLE, ABSCISSA, ORDINATE, EXP, EXPM1, LOG, LOG1P, COSINE, SINE, ARCTANGENT, SLOTS };
enum { EXPONENT_WORD, NEGATIVE_WORD, KIND_WORD, BOUND_WORD, EXTRA_WORDS };

static const char *const names[SLOTS] = {[EXP] = "exp",    [EXPM1] = "expm1", [LOG] = "log",         [LOG1P] = "log1p",
                                         [COSINE] = "cos", [SINE] = "sin",    [ARCTANGENT] = "angle"};

static const char kernel_text[] =
    "using namespace elementary;\n"
    "struct TestRows { uint32_t *words; const uint32_t *tables; };\n"
    "FPA_DEVICE Real<W> get(const uint32_t *row, int slot) {\n"
    "    const uint32_t *at = row + slot * (W::WIDTH + 4);\n"
    "    Real<W> x = {{}, int32_t(at[W::WIDTH]), at[W::WIDTH + 1], at[W::WIDTH + 2], 0};\n"
    "    for (int i = 0; i < W::LIMBS; i++) x.significand.limb[i] = at[slice::offset<W>() + i];\n"
    "    return x; }\n"
    "FPA_DEVICE void put(uint32_t *row, int slot, const Real<W> &x, int bound) {\n"
    "    uint32_t *at = row + slot * (W::WIDTH + 4);\n"
    "    for (int i = 0; i < W::LIMBS; i++) at[slice::offset<W>() + i] = x.significand.limb[i];\n"
    "    if (!GroupOf<W>::is_top()) return;\n"
    "    at += W::WIDTH; at[0] = uint32_t(x.exponent); at[1] = x.negative; at[2] = x.kind; at[3] = bound; }\n"
    "FPA_KERNEL(32, 1, TestRows) {\n"
    "    uint32_t *row = launch.words + (ptx::block_index() * 32 + ptx::thread_index()) / W::LANES * 12 *\n"
    "                                   (W::WIDTH + 4);\n"
    "    const Tables<W> tables = {launch.tables};\n"
    "    const Real<W> r = get(row, 0), one = number<W>(1);\n"
    "    const Exponential<W> e = exp_core(tables, r);\n"
    "    put(row, 5, e.head + e.excess, EXP_ERROR_BITS);\n"
    "    put(row, 6, (e.head - one) + e.excess, LOG_ERROR_BITS<W>);\n"
    "    put(row, 7, log_core(tables, get(row, 1), one, false), LOG_ERROR_BITS<W>);\n"
    "    put(row, 8, log_core(tables, one + r, r, true), LOG_ERROR_BITS<W>);\n"
    "    const Point<W> p = circular_core(tables, get(row, 2));\n"
    "    put(row, 9, p.x, CIRCULAR_ERROR_BITS);\n"
    "    put(row, 10, p.y, CIRCULAR_ERROR_BITS);\n"
    "    put(row, 11, angle_core(tables, Point<W>{get(row, 3), get(row, 4)}), CIRCULAR_ERROR_BITS); }\n";

static void run_cores(struct layout layout, uint32_t *rows, size_t count, size_t bytes)
{
    const struct driver *driver = fpi_gpu_driver();
    struct card card;
    CALL(driver->describe(0, &card));
    const struct demand demand = {
        .family = FAMILY_QUOTIENT, .bits = layout.width, .count = count, .access = ACCESS_ROW, .digits = true};
    struct plan plan = fpi_plan(&demand, &card);
    plan.threads = 32;
    REQUIRE(32L * plan.lanes * plan.limbs == layout.width, "the plan has %d lanes of %d limbs", plan.lanes, plan.limbs);
    char source[4096];
    (void)snprintf(source, sizeof source,
                   "#include \"function/core.cuh\"\nusing namespace fpa;\nusing W = Layout<%d, %d, method(%d), "
                   "ACCESS_ROW, %d>;\n%s",
                   plan.lanes, plan.limbs, plan.method, plan.scratch, kernel_text);

    struct {
        void *words;
        const uint32_t *tables;
    } launch = {copy_to_device(rows, bytes), NULL};
    void *saved = NULL, *kernel = NULL;
    struct image image;
    const unsigned shared = (unsigned)fpi_shared_bytes(&plan);
    CALL(driver->enter(0, &saved));
    CALL(fpi_function_tables(plan.lanes * plan.limbs, false, &launch.tables));
    CALL(driver->compile(source, card.architecture, &image));
    CALL(driver->load(&image, shared, &kernel));
    free(image.bytes);
    CALL(driver->launch(kernel, (unsigned)(count * (size_t)plan.lanes / 32), 32, shared, &launch, fpa_get_stream()));
    driver->leave(saved);
    move_to_host(rows, launch.words, bytes);
}

static void pack(uint32_t *words, mpfr_srcptr x, mpz_ptr z)
{
    uint32_t *extra = words + mpfr_get_prec(x) / 32;
    mpfr_get_z_2exp(z, x);
    mpz_export(words, NULL, -1, sizeof *words, 0, 0, z);
    extra[EXPONENT_WORD] = (uint32_t)mpfr_get_exp(x);
    extra[NEGATIVE_WORD] = sign_bit(x) < 0;
    extra[KIND_WORD] = KIND_REGULAR;
}

/* Returns the bound that came with it. */
static int unpack(mpfr_ptr x, const uint32_t *words, mpz_ptr z)
{
    const uint32_t *extra = words + mpfr_get_prec(x) / 32;
    mpz_import(z, (size_t)(extra - words), -1, sizeof *words, 0, 0, words);
    if (extra[KIND_WORD] != KIND_REGULAR) mpz_set_ui(z, 0);
    if (extra[NEGATIVE_WORD]) mpz_neg(z, z);
    mpfr_set_z_2exp(x, z, (int32_t)extra[EXPONENT_WORD] - mpfr_get_prec(x), MPFR_RNDN);
    return (int)extra[BOUND_WORD];
}

/* Positive, and at most about `limit`: anywhere, small, or near a tie between two multiples of the tables' last digit.
 * Most bits are lost at the first few of those. */
static void draw_size(mpfr_ptr x, double limit, mpz_ptr z)
{
    const long bits = mpfr_get_prec(x), reduced = (long)FUNCTION_LEVELS(bits) * LEVEL_BITS;
    const size_t kind = random_below(5);
    (random_coin() ? random_uniform : random_pattern)(z, bits);
    mpz_setbit(z, bits - 1);
    set_significand(x, z, kind == 0 ? -random_between(0, 2) : -random_between(1, kind == 1 ? bits - 2 : reduced + 2));
    if (kind == 0) mpfr_mul_d(x, x, limit, MPFR_RNDZ);
    if (kind >= 3) {
        const long most = (long)(limit * (double)(1L << reduced)) >> (kind == 3 ? reduced - 4 : random_between(0, 15));
        mpfr_mul_2si(x, x, random_coin() ? -1 : -random_between(1, bits), MPFR_RNDN);
        mpfr_setsign(x, x, random_coin(), MPFR_RNDN);
        mpfr_add_d(x, x, (double)random_between(1, 2 * most - 1) / 2, MPFR_RNDN);
        mpfr_mul_2si(x, x, -reduced, MPFR_RNDN);
    }
    if (mpfr_cmp_d(x, limit) > 0) mpfr_mul_2si(x, x, -1, MPFR_RNDN);
}

static void draw_arguments(mpfr_t *x, mpz_ptr z)
{
    const bool negative = random_coin();
    draw_size(x[SMALL], negative ? 0.29 : 0.39, z);
    mpfr_setsign(x[SMALL], x[SMALL], negative, MPFR_RNDN);
    draw_size(x[NEAR_ONE], 0.35, z);
    mpfr_setsign(x[NEAR_ONE], x[NEAR_ONE], random_coin(), MPFR_RNDN);
    mpfr_exp(x[NEAR_ONE], x[NEAR_ONE], MPFR_RNDN);
    draw_size(x[ANGLE], 0.82, z);
    random_significand(x[ABSCISSA], 0);
    draw_size(x[ORDINATE], 0.785, z);
    mpfr_tan(x[ORDINATE], x[ORDINATE], MPFR_RNDN);
    mpfr_mul(x[ORDINATE], x[ORDINATE], x[ABSCISSA], MPFR_RNDN);
}

/* Returns the argument. */
static mpfr_srcptr set_true_value(mpfr_ptr y, enum slot slot, mpfr_t *x)
{
    static const struct {
        int (*function)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
        enum slot argument;
    } cores[SLOTS] = {[EXP] = {mpfr_exp, SMALL},     [EXPM1] = {mpfr_expm1, SMALL}, [LOG] = {mpfr_log, NEAR_ONE},
                      [LOG1P] = {mpfr_log1p, SMALL}, [COSINE] = {mpfr_cos, ANGLE},  [SINE] = {mpfr_sin, ANGLE}};
    if (!cores[slot].function) {
        mpfr_atan2(y, x[ORDINATE], x[ABSCISSA], MPFR_RNDN);
        return x[ORDINATE];
    }
    cores[slot].function(y, x[cores[slot].argument], MPFR_RNDN);
    return x[cores[slot].argument];
}

/* Relative, in units of 2^(1 - bits). It overwrites the true value. */
static double error_of(mpfr_srcptr got, mpfr_ptr truth)
{
    if (mpfr_equal_p(got, truth)) return 0;
    mpfr_div(truth, got, truth, MPFR_RNDN);
    mpfr_sub_ui(truth, truth, 1, MPFR_RNDN);
    mpfr_abs(truth, truth, MPFR_RNDN);
    mpfr_mul_2si(truth, truth, mpfr_get_prec(got) - 1, MPFR_RNDN);
    return mpfr_get_d(truth, MPFR_RNDU);
}

START_TEST(each_core_stays_within_its_bound)
{
    const struct layout layout = stages[_i].layout;
    const size_t quick = settings.backend == ON_CUDA ? stages[_i].cases : stages[_i].emulator_cases;
    const size_t count = quick && settings.effort ? quick * settings.effort : 32,
                 words = (size_t)layout.width / 32 + EXTRA_WORDS;
    force_lanes(layout.lanes);
    force_method(layout.method);
    random_restart((uint64_t)_i);
    uint32_t *rows = allocate(count * SLOTS * words, sizeof *rows);
    mpfr_t *x = new_values(count * SLOTS, layout.width), *truth = new_values(1, layout.width + 64);
    mpz_t z;
    mpz_init(z);
    for (size_t n = 0; n < count * SLOTS; n += SLOTS) {
        draw_arguments(x + n, z);
        for (size_t slot = 0; slot < EXP; slot++) pack(rows + (n + slot) * words, x[n + slot], z);
    }
    run_cores(layout, rows, count, count * SLOTS * words * sizeof *rows);

    for (enum slot slot = EXP; slot < SLOTS; slot++) {
        double largest = 0;
        int bound = 0;
        for (size_t n = 0; n < count * SLOTS; n += SLOTS) {
            bound = unpack(x[n + slot], rows + (n + slot) * words, z);
            mpfr_srcptr argument = set_true_value(truth[0], slot, x + n);
            const double error = error_of(x[n + slot], truth[0]);
            EXPECT(error < (double)(UINT64_C(1) << bound), "%s at %ld bits is off by %g units, over 2^%d, at %Ra",
                   names[slot], layout.width, error, bound, argument);
            if (error > largest) largest = error;
        }
        (void)printf("%5ld bits, %-5s: at most %.3g units, of 2^%d\n", layout.width, names[slot], largest, bound);
    }
    (void)fflush(stdout);
    mpz_clear(z);
    free_values(truth, 1);
    free_values(x, count * SLOTS);
    free(rows);
}
END_TEST

void add_tests(TCase *tests)
{
    if (!on_gpu()) skip_program("the CPU back end has no kernels");
    for (int i = 0; i < (int)LENGTH(stages); i++)
        if (in_shard((size_t)i) && (stages[i].emulator_cases || settings.backend == ON_CUDA || settings.effort >= 2))
            tcase_add_loop_test(tests, each_core_stays_within_its_bound, i, i + 1);
}
