/* The instruction layer and the driver under it, against plain C. It runs on the card if FPA_BACKEND is "cuda", and
 * else on the emulator, which shows that the two layers mean the same. */
#include <check.h>
#include <fenv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "gpu/driver/driver.h"

/* Each thread reads WORDS words and writes WORDS words. */
enum { BLOCKS = 3, THREADS = 96, ALL = BLOCKS * THREADS, WORDS = 16, SKIPPED = 77 };
enum { SHARED = 60 << 10 }; /* more than a kernel gets without asking */

static const struct driver *driver;
static struct card card;
static void *saved_context;
static uint32_t in[ALL][WORDS], out[ALL][WORDS];

#define SUCCEED(call) ck_assert_msg((call) == FPA_OK, "%s: %s", #call, fpi_cause())

/* Half of the words are those at which carries and shifts go wrong. */
static uint32_t next_word(uint64_t *state)
{
    static const uint32_t edges[] = {0, 1, 31, 32, 33, 0x80000000, 0xffffffff, 0xffffffff};
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return *state >> 63 ? edges[*state >> 60 & 7] : (uint32_t)(*state >> 28);
}

static void set_up(void)
{
    int devices;
    SUCCEED(driver->open(&devices));
    SUCCEED(driver->describe(0, &card));
    SUCCEED(driver->enter(0, &saved_context));
    uint64_t state = 1;
    for (int i = 0; i < ALL; i++)
        for (int j = 0; j < WORDS; j++) in[i][j] = next_word(&state);
}

static void tear_down(void)
{
    driver->leave(saved_context);
}

/* Runs `body`, in which x and y are the thread's rows of `in` and `out`. */
static void run(const char *body)
{
    char source[4096];
    (void)snprintf(source, sizeof source,
                   "#include \"warp/byte_product.cuh\"\nusing namespace fpa;\n"
                   "using namespace ptx;\n"
                   "struct Rows { const uint32_t *in; uint32_t *out; };\n"
                   "FPA_KERNEL(%d, 1, Rows) {\n"
                   "const uint32_t threads = %d, row = (block_index() * threads + thread_index()) * %d;\n"
                   "const uint32_t *x = launch.in + row; uint32_t *y = launch.out + row;\n"
                   "%s }\n",
                   THREADS, THREADS, WORDS, body);
    struct image image;
    void *kernel, *pinned, *event, *rows[2];
    SUCCEED(driver->compile(source, card.architecture, &image));
    SUCCEED(driver->load(&image, SHARED, &kernel));
    free(image.bytes);

    SUCCEED(driver->allocate_pinned(&pinned, sizeof in));
    SUCCEED(driver->allocate(&rows[0], sizeof in, NULL));
    SUCCEED(driver->allocate(&rows[1], sizeof out, NULL));
    SUCCEED(driver->create_event(&event));
    SUCCEED(driver->wait_event(event));
    ck_assert_uint_eq((uintptr_t)rows[1] % 256, 0);

    memcpy(pinned, in, sizeof in);
    SUCCEED(driver->copy_to_device(rows[0], pinned, sizeof in, NULL));
    SUCCEED(driver->fill(rows[1], 0, ALL * WORDS, NULL));
    SUCCEED(driver->launch(kernel, BLOCKS, THREADS, SHARED, rows, NULL));
    SUCCEED(driver->copy_to_host(pinned, rows[1], sizeof out, NULL));
    SUCCEED(driver->record_event(event, NULL));
    SUCCEED(driver->order_after(NULL, event));
    SUCCEED(driver->wait_event(event));
    memcpy(out, pinned, sizeof out);

    driver->destroy_event(event);
    driver->release(rows[0], NULL);
    driver->release(rows[1], NULL);
    driver->release_pinned(pinned);
    SUCCEED(driver->wait_stream(NULL));
}

static void expect(int thread, int word, uint64_t value)
{
    if (out[thread][word] != (uint32_t)value)
        ck_abort_msg("%s: word %d of thread %d is %08x, not %08x", driver->name, word, thread, out[thread][word],
                     (uint32_t)value);
}

static void expect_pair(int thread, int word, uint64_t value)
{
    expect(thread, word, value);
    expect(thread, word + 1, value >> 32);
}

static uint64_t pair(const uint32_t *words)
{
    return (uint64_t)words[1] << 32 | words[0];
}

static uint64_t bits_of(double x)
{
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

START_TEST(word_instructions)
{
    run("y[0] = funnel_left(x[0], x[1], x[2]); y[1] = funnel_right(x[0], x[1], x[2]); y[2] = low_mask(x[2]);"
        "y[3] = leading_zeros(x[0]); y[4] = trailing_zeros(x[0]); y[5] = permute(x[0], x[1], x[2] & 0x7777);"
        "const uint64_t *wide = (const uint64_t *)x; *(uint64_t *)(y + 6) = multiply_high(wide[0], wide[1]);"
        "*(double *)(y + 8) = reciprocal(x[0] + 1.0); *(double *)(y + 10) = square_root(x[0]);"
        "*(uint64_t *)(y + 12) = multiply_wide(x[0], x[1]); y[14] = reverse_bits(x[0]);");
    for (int i = 0; i < ALL; i++) {
        const uint32_t *x = in[i];
        expect(i, 0, pair(x) << x[2] % 32 >> 32);
        expect(i, 1, pair(x) >> x[2] % 32);
        expect(i, 2, x[2] < 32 ? (1U << x[2]) - 1 : UINT32_MAX);
        expect(i, 3, x[0] ? (uint32_t)__builtin_clz(x[0]) : 32);
        expect(i, 4, x[0] ? (uint32_t)__builtin_ctz(x[0]) : 32);
        uint32_t permuted = 0;
        for (int byte = 3; byte >= 0; byte--) permuted = permuted << 8 | ((const uint8_t *)x)[x[2] >> 4 * byte & 7];
        expect(i, 5, permuted);
        expect_pair(i, 6, (uint64_t)((__uint128_t)pair(x) * pair(x + 2) >> 64));
        expect_pair(i, 8, bits_of(1 / (x[0] + 1.0)));
        expect_pair(i, 10, bits_of(sqrt(x[0])));
        expect_pair(i, 12, (uint64_t)x[0] * x[1]);
        uint32_t reversed = 0;
        for (int bit = 0; bit < 32; bit++) reversed = reversed << 1 | (x[0] >> bit & 1);
        expect(i, 14, reversed);
    }
}
END_TEST

/* The volatiles keep the operation between the two changes of mode. */
static double host_fma_toward_zero(double a, double b, double c)
{
    const volatile double factor = a;
    fesetround(FE_TOWARDZERO);
    const volatile double result = fma(factor, b, c);
    fesetround(FE_TONEAREST);
    return result;
}

START_TEST(fused_multiply_add)
{
    run("const int64_t *wide = (const int64_t *)x; uint64_t *bits = (uint64_t *)y;"
        "const double a = double(wide[0] >> 11), b = double(wide[1] >> 11), c = double(wide[2] >> 11);"
        "for (int k = 0; k < 6; k++) {"
        "    const double scale = bits_to_double(uint64_t(1023 + 13 * k) << 52);"
        "    bits[k] = double_to_bits(fma_toward_zero(a, b, c * scale)); }"
        "bits[6] = double_to_bits(fma_toward_zero(a, b, -fma_toward_zero(a, b, 1)) + 1);");
    for (int i = 0; i < ALL; i++) {
        const double a = (double)((int64_t)pair(in[i]) >> 11), b = (double)((int64_t)pair(in[i] + 2) >> 11);
        const double c = (double)((int64_t)pair(in[i] + 4) >> 11);
        for (int k = 0; k < 6; k++) expect_pair(i, 2 * k, bits_of(host_fma_toward_zero(a, b, ldexp(c, 13 * k))));
        expect_pair(i, 12, bits_of(host_fma_toward_zero(a, b, -host_fma_toward_zero(a, b, 1)) + 1));
    }
}
END_TEST

START_TEST(carry_chains)
{
    run("Chain sum(x[4] & 1); y[0] = sum.add(x[0], x[2]); y[1] = sum.add(x[1], x[3]); y[2] = sum.finish();"
        "uint32_t w[4] = {x[0], x[1], x[2], x[3]}; Chain product;"
        "product.multiply_add(w[0], w[1], x[4], x[5]); product.multiply_add(w[2], w[3], x[6], x[7]);"
        "y[8] = product.finish(x[8], x[9]); store_quad(y + 4, {{w[0], w[1], w[2], w[3]}});"
        "Chain carry; carry.add(x[0], x[1]); y[9] = carry.finish(); y[10] = Chain().finish(x[0], x[1]);");
    for (int i = 0; i < ALL; i++) {
        const uint32_t *x = in[i];
        const __uint128_t sum = (__uint128_t)pair(x) + pair(x + 2) + (x[4] & 1);
        expect_pair(i, 0, (uint64_t)sum);
        expect(i, 2, (uint64_t)(sum >> 64));
        const __uint128_t low = (__uint128_t)x[4] * x[5] + pair(x);
        const __uint128_t high = (__uint128_t)x[6] * x[7] + pair(x + 2) + (low >> 64);
        expect_pair(i, 4, (uint64_t)low);
        expect_pair(i, 6, (uint64_t)high);
        expect(i, 8, (uint64_t)(high >> 64) + x[8] + x[9]);
        expect(i, 9, ((uint64_t)x[0] + x[1]) >> 32);
        expect(i, 10, x[0] + x[1]);
    }
}
END_TEST

START_TEST(shuffles_and_votes)
{
    run("for (int k = 0; k <= 5; k++) y[k] = shuffle(x[k], x[6], 1 << k);"
        "y[6] = ptx::ballot(x[0] & 1); y[7] = ptx::ballot(x[1] & 1); y[8] = ptx::any(thread_index() == 37); y[9] = "
        "ptx::any(false);");
    for (int i = 0; i < ALL; i++) {
        for (int k = 0; k <= 5; k++) expect(i, k, in[(i >> k << k) + (int)(in[i][6] % (1U << k))][k]);
        for (int k = 0; k < 2; k++) {
            uint32_t votes = 0;
            for (int lane = 0; lane < 32; lane++) votes |= (in[i / 32 * 32 + lane][k] & 1) << lane;
            expect(i, 6 + k, votes);
        }
        expect(i, 8, i % THREADS / 32 == 1);
        expect(i, 9, 0);
    }
}
END_TEST

START_TEST(memory_and_barriers)
{
    run("uint32_t *s = shared_memory() + 14000; const uint32_t t = thread_index();"
        "store_quad(s + 4 * t, load_quad(x)); sync_block();"
        "store_quad(y, load_quad(s + 4 * (threads - 1 - t))); sync_block();"
        "store_pair(s + 2 * t, load_pair(x + 4)); sync_warp();"
        "store_pair(y + 4, load_pair(s + 2 * (t ^ 31)));"
        "atomic_or(launch.out + 6, 1U << (t + block_index()) % 31);");
    for (int i = 0; i < ALL; i++) {
        for (int k = 0; k < 4; k++) expect(i, k, in[i / THREADS * THREADS + THREADS - 1 - i % THREADS][k]);
        expect_pair(i, 4, pair(in[i ^ 31] + 4));
    }
    expect(0, 6, 0x7fffffff);
}
END_TEST

/* Each thread takes a ticket once its own atomics are done, so the one with the last ticket must see them all. */
START_TEST(atomics_and_fences)
{
    run("uint64_t *all = (uint64_t *)launch.out; const uint64_t value = *(const uint64_t *)x;"
        "atomic_max(all, value); atomic_max(all + 1, value >> 1); atomic_add(all + 2, value); fence();"
        "const uint64_t ticket = atomic_add(all + 3, 1); y[8] = uint32_t(ticket); fence();"
        "*(uint64_t *)(y + 10) = load_fresh(all + 2);");
    uint64_t greatest = 0, sum = 0;
    for (int i = 0; i < ALL; i++) {
        if (pair(in[i]) > greatest) greatest = pair(in[i]);
        sum += pair(in[i]);
    }
    expect_pair(0, 0, greatest);
    expect_pair(0, 2, greatest >> 1);
    expect_pair(0, 4, sum);
    expect_pair(0, 6, ALL);
    bool taken[ALL] = {false};
    for (int i = 0; i < ALL; i++) {
        const uint32_t ticket = out[i][8];
        if (ticket >= ALL || taken[ticket]) ck_abort_msg("%s: thread %d has the ticket %u", driver->name, i, ticket);
        taken[ticket] = true;
        if (ticket == ALL - 1) expect_pair(i, 10, sum);
    }
}
END_TEST

/* Checks the product of the warp that begins at thread `first`. */
static void expect_product(int first)
{
    uint8_t a[16][32], b[8][32]; /* b is transposed */
    for (int lane = 0; lane < 32; lane++) {
        const int g = lane / 4, t = lane % 4;
        for (int i = 0; i < 4; i++) memcpy(&a[g + 8 * (i % 2)][4 * t + 16 * (i / 2)], &in[first + lane][i], 4);
        for (int i = 0; i < 2; i++) memcpy(&b[g][4 * t + 16 * i], &in[first + lane][4 + i], 4);
    }
    for (int lane = 0; lane < 32; lane++)
        for (int i = 0; i < 4; i++) {
            uint32_t sum = in[first + lane][8 + i] >> 2;
            for (int k = 0; k < 32; k++) sum += (uint32_t)a[lane / 4 + 8 * (i / 2)][k] * b[2 * (lane % 4) + i % 2][k];
            expect(first + lane, i, sum);
        }
}

START_TEST(matrix_product)
{
    if (card.architecture < 80) return;
    run("const uint32_t a[4] = {x[0], x[1], x[2], x[3]}, b[2] = {x[4], x[5]};"
        "uint32_t c[4] = {x[8] >> 2, x[9] >> 2, x[10] >> 2, x[11] >> 2}; multiply_matrices(c, a, b);"
        "for (int i = 0; i < 4; i++) y[i] = c[i];");
    for (int first = 0; first < ALL; first += 32) expect_product(first);
}
END_TEST

/* That product serves GPUs before sm_80, but runs on all. */
START_TEST(product_by_shuffles_and_reductions)
{
    run("const uint32_t a[4] = {x[0], x[1], x[2], x[3]}, b[2] = {x[4], x[5]}; y[4] = count_ones(x[6]);"
        "y[5] = greatest(x[7]); y[6] = any_of_block(thread_index() == 40 && block_index() == 1);"
        "uint32_t c[4] = {x[8] >> 2, x[9] >> 2, x[10] >> 2, x[11] >> 2}; tensor::multiply_by_shuffles(c, a, b);"
        "for (int i = 0; i < 4; i++) y[i] = c[i];");
    for (int first = 0; first < ALL; first += 32) expect_product(first);
    for (int row = 0; row < ALL; row++) {
        int32_t greatest = INT32_MIN;
        for (int lane = row / 32 * 32; lane < row / 32 * 32 + 32; lane++)
            if ((int32_t)in[lane][7] > greatest) greatest = (int32_t)in[lane][7];
        expect(row, 4, (uint32_t)__builtin_popcount(in[row][6]));
        expect(row, 5, (uint32_t)greatest);
        expect(row, 6, row / THREADS == 1);
    }
}
END_TEST

START_TEST(refusals_leave_the_device_usable)
{
    void *address;
    ck_assert_int_eq(driver->allocate(&address, SIZE_MAX, NULL), FPA_ENOMEM);
    ck_assert_int_eq(driver->allocate(&address, card.memory + 1, NULL), FPA_ENOMEM);
    struct image image;
    ck_assert_int_eq(driver->compile("int x = undeclared_name;", card.architecture, &image), FPA_EDEVICE);
    ck_assert_ptr_nonnull(strstr(fpi_cause(), "undeclared_name"));

    void *inner;
    SUCCEED(driver->enter(0, &inner));
    driver->leave(inner);
    run("y[0] = x[0];");
    expect(ALL - 1, 0, in[ALL - 1][0]);
    SUCCEED(driver->wait_device());
}
END_TEST

int main(void)
{
    const char *backend = getenv("FPA_BACKEND");
    if (backend && strcmp(backend, "cuda") == 0) {
#ifdef FPA_HAVE_CUDA
        driver = &fpi_cuda_driver;
#endif
    } else {
#ifdef FPA_HAVE_EMULATOR
        driver = &fpi_emulator_driver;
#endif
    }
    if (!driver) return SKIPPED;

    TCase *tests = tcase_create(driver->name);
    tcase_set_timeout(tests, 120);
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, word_instructions);
    tcase_add_test(tests, fused_multiply_add);
    tcase_add_test(tests, carry_chains);
    tcase_add_test(tests, shuffles_and_votes);
    tcase_add_test(tests, memory_and_barriers);
    tcase_add_test(tests, atomics_and_fences);
    tcase_add_test(tests, matrix_product);
    tcase_add_test(tests, product_by_shuffles_and_reductions);
    tcase_add_test(tests, refusals_leave_the_device_usable);
    Suite *suite = suite_create("ptx");
    suite_add_tcase(suite, tests);

    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
