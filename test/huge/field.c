/* Arithmetic modulo 2^64 - 2^32 + 1 and the short transforms, against 128-bit arithmetic. */
#include <stdlib.h>

#include "gpu/runtime/hooks.h"
#include "harness/device_memory.h"
#include "harness/random.h"
#include "harness/suite.h"

#define P UINT64_C(0xffffffff00000001)

enum { THREADS = 64, HALVES = 10, EDGES = HALVES * HALVES, SHIFTS = 192, LONGEST = 16 };

/* Every pair of these halves. Among them are 0, 1, 2^32 and its neighbours, 2^63, P - 2^32, P - 1, P and 2^64 - 1. */
static uint64_t edge(size_t n)
{
    static const uint64_t halves[HALVES] = {0,          1,          2,          0x7fffffff, 0x80000000,
                                            0x80000001, 0xfffffffd, 0xfffffffe, 0xffffffff, 0x10000};
    return halves[n / HALVES % HALVES] << 32 | halves[n % HALVES];
}

static uint64_t any_value(void)
{
    return random_coin() ? edge(random_below(EDGES)) : random_word();
}

static uint64_t plus(uint64_t a, uint64_t b)
{
    return (uint64_t)(((__uint128_t)a + b) % P);
}

static uint64_t minus(uint64_t a, uint64_t b)
{
    return plus(a, P - b % P);
}

static uint64_t times(uint64_t a, uint64_t b)
{
    return (uint64_t)((__uint128_t)a * b % P);
}

static uint64_t power_of_two(size_t exponent)
{
    uint64_t power = 1;
    while (exponent--) power = plus(power, power);
    return power;
}

/* Runs `body` on each of the rows, a multiple of THREADS, as x. It may call what `functions` defines. */
static void run(const char *functions, const char *body, uint64_t *rows, size_t count, size_t row_words)
{
    char source[4096];
    (void)snprintf(source, sizeof source,
                   "#include \"huge/field.cuh\"\nusing namespace fpa;\n"
                   "%s\n"
                   "struct TestRows { uint64_t *words; };\n"
                   "FPA_KERNEL(%d, 1, TestRows) {\n"
                   "uint64_t *x = launch.words + (ptx::block_index() * %d + ptx::thread_index()) * %zu;\n"
                   "%s }\n",
                   functions, THREADS, THREADS, row_words, body);
    const struct driver *driver = fpi_gpu_driver();
    const size_t bytes = count * row_words * sizeof *rows;
    void *device = copy_to_device(rows, bytes), *saved = NULL, *kernel = NULL;
    struct card card;
    struct image image;
    CALL(driver->describe(0, &card));
    CALL(driver->enter(0, &saved));
    CALL(driver->compile(source, card.architecture, &image));
    CALL(driver->load(&image, 0, &kernel));
    free(image.bytes);
    CALL(driver->launch(kernel, (unsigned)(count / THREADS), THREADS, 0, &device, fpa_get_stream()));
    driver->leave(saved);
    move_to_host(rows, device, bytes);
}

static void expect_residue(uint64_t got, uint64_t expected, bool reduced, const char *call, uint64_t a, uint64_t b)
{
    EXPECT((reduced ? got : got % P) == expected, "%s of %#lx and %#lx is %#lx, and not %#lx%s", call, a, b, got,
           expected, reduced ? "" : " modulo P");
}

START_TEST(sums_and_products)
{
    enum { ROWS = 256 * THREADS, A = 0, B, REDUCED, SUM, DIFFERENCE, QUOTIENT, PRODUCT, WORDS };
    uint64_t(*rows)[WORDS] = allocate(ROWS, sizeof *rows);
    for (size_t n = 0; n < ROWS; n++) {
        rows[n][A] = n < EDGES * EDGES ? edge(n / EDGES) : any_value();
        rows[n][B] = n < EDGES * EDGES ? edge(n) : any_value();
    }
    run("",
        "x[2] = field::reduce(x[0]); x[3] = field::add(x[0], x[1]); x[4] = field::subtract(x[0], x[1]);"
        "x[5] = field::divide_by_radix(x[0], x[1]); x[6] = field::multiply(x[0], x[1]);",
        rows[0], ROWS, WORDS);
    const uint64_t inverse_radix = power_of_two(SHIFTS - 64);
    for (size_t n = 0; n < ROWS; n++) {
        const uint64_t *x = rows[n], a = x[A], b = x[B];
        expect_residue(x[REDUCED], a % P, true, "reduce", a, 0);
        if (b <= P) expect_residue(x[SUM], plus(a, b), false, "add", a, b);
        if (b <= P) expect_residue(x[DIFFERENCE], minus(a, b), a < P, "subtract", a, b);
        if (a < P) expect_residue(x[QUOTIENT], plus(a, times(b, inverse_radix)), true, "divide_by_radix", a, b);
        if (a < P || b < P) expect_residue(x[PRODUCT], times(times(a, b), inverse_radix), true, "multiply", a, b);
    }
    free(rows);
}
END_TEST

/* The last rows have values that a shift takes to an edge. */
START_TEST(shifts_and_butterflies)
{
    enum { ROWS = 64 * THREADS, SOURCES = 2, SHIFTED = 0, NEGATES, SUM, DIFFERENCE, EACH };
    enum { SUM_OF_REDUCED = SOURCES + SHIFTS * EACH, WORDS = SUM_OF_REDUCED + 4 };
    uint64_t(*rows)[WORDS] = allocate(ROWS, sizeof *rows);
    for (size_t n = 0; n < ROWS; n++) {
        rows[n][0] = any_value();
        rows[n][1] = n < ROWS / 4 ? edge(n) : any_value();
        if (n >= ROWS / 2) rows[n][1] = times(edge(random_below(EDGES)), power_of_two(n % SHIFTS));
    }
    run("template <int Bits> FPA_DEVICE void test_shifts(uint64_t a, uint64_t b, uint64_t *y) {"
        "    y[0] = field::shift<Bits>(b); constexpr bool negates = field::shift_negates(Bits); y[1] = negates;"
        "    y[2] = a; y[3] = b; field::butterfly<Bits>(y[2], y[3]);"
        "    if constexpr (Bits < 191) { test_shifts<Bits + 1>(a, b, y + 4); } else {"
        "        y[4] = y[6] = a; y[5] = y[7] = b;"
        "        field::butterfly<0, true>(y[4], y[5]); field::butterfly<96, true>(y[6], y[7]); } }",
        "test_shifts<0>(x[0], x[1], x + 2);", rows[0], ROWS, WORDS);
    for (size_t bits = 0; bits < SHIFTS; bits++) {
        char shift[24], butterfly[24];
        (void)snprintf(shift, sizeof shift, "shift<%zu>", bits);
        (void)snprintf(butterfly, sizeof butterfly, "butterfly<%zu>", bits);
        const uint64_t power = power_of_two(bits);
        for (size_t n = 0; n < ROWS; n++) {
            const uint64_t a = rows[n][0], b = rows[n][1], moved = times(b, power);
            const uint64_t *y = rows[n] + SOURCES + bits * EACH;
            expect_residue(y[SHIFTED], y[NEGATES] ? minus(0, moved) : moved, true, shift, b, 0);
            expect_residue(y[SUM], plus(a, moved), false, butterfly, a, b);
            expect_residue(y[DIFFERENCE], minus(a, moved), false, butterfly, a, b);
            if (bits % 96 != 0 || b >= P) continue;
            y = rows[n] + SUM_OF_REDUCED + bits / 48;
            expect_residue(y[0], plus(a, moved), false, "a reduced butterfly", a, b);
            expect_residue(y[1], minus(a, moved), false, "a reduced butterfly", a, b);
        }
    }
    free(rows);
}
END_TEST

/* Constant, single, periodic or mixed coefficients. All but the first are reduced. */
static void draw_coefficients(uint64_t *x, size_t kind)
{
    const size_t period = kind % 2 ? LONGEST : 1 + random_below(4), single = random_below(LONGEST);
    for (size_t i = 0; i < LONGEST; i++) {
        x[i] = i >= period ? x[i - period] : kind % 4 == 1 ? edge(random_below(EDGES)) : any_value();
        if (kind % 8 == 3 && i != single) x[i] = 0;
        if (i > 0) x[i] %= P;
    }
}

START_TEST(transforms_evaluate_at_the_roots)
{
    enum { ROWS = 32 * THREADS, FREQUENCY = 0, FORWARD = LONGEST, BACK = 2 * LONGEST, EACH = 3 * LONGEST };
    static const size_t lengths[] = {1, 2, 4, 8, 12, 16};
    uint64_t(*rows)[LONGEST + LENGTH(lengths) * EACH] = allocate(ROWS, sizeof *rows);
    for (size_t n = 0; n < ROWS; n++) draw_coefficients(rows[n], n);
    run("template <int N> FPA_DEVICE void test_transforms(const uint64_t *x, uint64_t *y) {"
        "    uint64_t forward[N], back[N];"
        "    for (int i = 0; i < N; i++) forward[i] = back[i] = x[i];"
        "    field::transform(forward); field::transform_back(back);"
        "    for (int i = 0; i < N; i++) { y[i] = field::frequency<N>(i); y[16 + i] = forward[i]; y[32 + i] = back[i]; "
        "} }",
        "test_transforms<1>(x, x + 16); test_transforms<2>(x, x + 64); test_transforms<4>(x, x + 112);"
        "test_transforms<8>(x, x + 160); test_transforms<12>(x, x + 208); test_transforms<16>(x, x + 256);",
        rows[0], ROWS, LENGTH(rows[0]));
    for (size_t k = 0; k < LENGTH(lengths); k++) {
        const size_t length = lengths[k];
        uint64_t roots[LONGEST];
        for (size_t i = 0; i < length; i++) roots[i] = power_of_two(SHIFTS / length * i);
        for (size_t n = 0; n < ROWS; n++) {
            const uint64_t *x = rows[n], *y = x + LONGEST + k * EACH;
            unsigned frequencies = 0;
            for (size_t i = 0; i < length; i++) {
                uint64_t forward = 0, back = 0;
                for (size_t j = 0; j < length; j++) {
                    forward = plus(forward, times(x[j], roots[j * y[FREQUENCY + i] % length]));
                    back = plus(back, times(x[j], roots[(length - i) * y[FREQUENCY + j] % length]));
                }
                frequencies |= 1U << y[FREQUENCY + i] % 32;
                EXPECT(y[FORWARD + i] % P == forward && y[BACK + i] % P == back,
                       "row %zu, length %zu: position %zu has %#lx and back %#lx, and not %#lx and %#lx", n, length, i,
                       y[FORWARD + i], y[BACK + i], forward, back);
            }
            EXPECT(frequencies == (1U << length) - 1, "length %zu has the frequencies %#x", length, frequencies);
        }
    }
    free(rows);
}
END_TEST

void add_tests(TCase *tests)
{
    if (!on_gpu()) skip_program("the CPU back end has no kernels");
    tcase_add_test(tests, sums_and_products);
    tcase_add_test(tests, shifts_and_butterflies);
    tcase_add_test(tests, transforms_evaluate_at_the_roots);
}
