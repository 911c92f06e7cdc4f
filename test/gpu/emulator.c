/* What the emulator does beyond a card: the faults it reports and the mistakes it exposes. ptx.c has the rest. */
#include <check.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "gpu/driver/driver.h"

enum { THREADS = 64, SHARED = 4 * THREADS };

static const struct driver *const driver = &fpi_emulator_driver;
static void *saved_context;

struct parameter {
    uint32_t *out;
    int choice;
};

#define SUCCEED(call) ck_assert_msg((call) == FPA_OK, "%s: %s", #call, fpi_cause())
#define ASSERT_CAUSE(part) ck_assert_msg(strstr(fpi_cause(), part), "no \"%s\" in \"%s\"", part, fpi_cause())

static void set_up(void)
{
    int devices;
    SUCCEED(driver->open(&devices));
    ck_assert_int_eq(devices, 2);
    SUCCEED(driver->enter(1, &saved_context));
}

static void tear_down(void)
{
    driver->leave(saved_context);
}

/* In `body`, t is the thread, y its word of the output, and s the shared memory. */
static void *build(const char *body)
{
    char source[4096];
    (void)snprintf(source, sizeof source,
                   "#include \"warp/ptx.cuh\"\nusing namespace fpa;\n"
                   "using namespace ptx;\n"
                   "struct Parameter { uint32_t *out; int choice; };\n"
                   "FPA_KERNEL(%d, 1, Parameter) {\n"
                   "const uint32_t t = thread_index();\n"
                   "uint32_t &y = launch.out[block_index() * %d + t], *s = shared_memory();\n"
                   "%s }\n",
                   THREADS, THREADS, body);
    struct image image;
    void *kernel;
    SUCCEED(driver->compile(source, 90, &image));
    SUCCEED(driver->load(&image, SHARED, &kernel));
    free(image.bytes);
    return kernel;
}

static fpa_status_t launch(void *kernel, int choice, uint32_t out[2 * THREADS])
{
    return driver->launch(kernel, 2, THREADS, SHARED, &(struct parameter){out, choice}, NULL);
}

START_TEST(faults_are_reported_and_survived)
{
    static const struct {
        const char *code, *cause;
    } faults[] = {
        {"if (t != 5) shuffle(t, 0, 32);", "thread 0 is at a shuffle, but thread 5 has exited"},
        {"if (t == 31) ballot(true);", "thread 0 has exited, but thread 31 is at a ballot"},
        {"if (t % 2) ballot(true); else any(true);", "is at an any-vote, but thread 1 is at a ballot"},
        {"if (t < 16) sync_warp(); else sync_block();", "warp sync, but thread 16 is at a block barrier"},
        {"if (t < 32) sync_block();", "is at a block barrier, but thread 63 has exited"},
        {"uint32_t c[4] = {}, b[2] = {}; if (t != 40 || block_index() == 0) multiply_matrices(c, c, b);", "block 1"},
        {"shuffle(t, 0, 3);", "width"},
        {"y = load_pair(s + 1).word[0];", "misaligned"},
        {"y = load_quad(s + 2).word[0];", "misaligned"},
        {"store_pair(s + 1, {});", "misaligned"},
        {"store_quad(s + 2, {});", "misaligned"},
        {"Chain a, b; a.add(t, t); b.add(t, t); y = a.finish();", "carry chain"},
    };
    const int count = sizeof faults / sizeof *faults;
    char body[2048] = "if (launch.choice < 0) y = shuffle(t, t + 1, 32);";
    for (int i = 0; i < count; i++)
        (void)snprintf(body + strlen(body), sizeof body - strlen(body), "if (launch.choice == %d) { %s }\n", i,
                       faults[i].code);
    void *kernel = build(body);

    uint32_t out[2 * THREADS];
    for (int i = 0; i < count; i++) {
        ck_assert_msg(launch(kernel, i, out) == FPA_EDEVICE, "no fault in %s", faults[i].code);
        ASSERT_CAUSE(faults[i].cause);
        SUCCEED(launch(kernel, -1, out));
        ck_assert_uint_eq(out[2 * THREADS - 1], 32);
    }
}
END_TEST

START_TEST(a_missing_sync_shows)
{
    void *kernel = build("s[t] = 0; y = s[(t + launch.choice) % 64];");
    static const int distances[] = {1, -1, 32};
    for (int i = 0; i < 3; i++) {
        uint32_t out[2 * THREADS];
        SUCCEED(launch(kernel, distances[i], out));
        ck_assert_uint_eq(out[7] ^ out[THREADS + 7], UINT32_MAX);
    }
}
END_TEST

START_TEST(new_memory_is_ones)
{
    void *memory;
    SUCCEED(driver->allocate(&memory, 2 * THREADS * sizeof(uint32_t), NULL));
    uint32_t *out = memory;
    SUCCEED(launch(build("y &= s[t]; s[t] = 0;"), 0, out));
    for (int i = 0; i < 2 * THREADS; i++) ck_assert_uint_eq(out[i], UINT32_MAX);
    driver->release(memory, NULL);
}
END_TEST

START_TEST(bad_launches_are_refused)
{
    void *kernel = build(""), *memory;
    const struct parameter parameter = {0};
    ck_assert_int_eq(driver->launch(kernel, 0, THREADS, 0, &parameter, NULL), FPA_EDEVICE);
    ck_assert_int_eq(driver->launch(kernel, 1, 33, 0, &parameter, NULL), FPA_EDEVICE);
    ck_assert_int_eq(driver->launch(kernel, 1, THREADS + 32, 0, &parameter, NULL), FPA_EDEVICE);
    ck_assert_int_eq(driver->launch(kernel, 1, THREADS, SHARED + 1, &parameter, NULL), FPA_EDEVICE);
    driver->leave(saved_context);
    ck_assert_int_eq(driver->allocate(&memory, 1, NULL), FPA_EDEVICE);
    ASSERT_CAUSE("entered no device");
}
END_TEST

/* Returns the kernel if all its results were right. */
static void *launch_often(void *kernel)
{
    void *saved;
    if (driver->enter(0, &saved) != FPA_OK) return NULL;
    bool right = true;
    for (int choice = 0; choice < 50 && right; choice++) {
        uint32_t out[2 * THREADS];
        right = launch(kernel, choice, out) == FPA_OK;
        for (int i = 0; i < 2 * THREADS && right; i++) right = out[i] == (uint32_t)(((i % THREADS) ^ 1) + choice);
    }
    driver->leave(saved);
    return right ? kernel : NULL;
}

START_TEST(threads_launch_at_once_with_large_frames)
{
    void *kernel = build("volatile uint32_t frame[8000]; frame[7999] = t + launch.choice;"
                         "for (int i = 7999; i > 0; i -= 421) frame[i - 421] = shuffle(frame[i], t ^ 1, 32);"
                         "y = frame[0];");
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) ck_assert_int_eq(pthread_create(&threads[i], NULL, launch_often, kernel), 0);
    for (int i = 0; i < 4; i++) {
        void *result;
        ck_assert_int_eq(pthread_join(threads[i], &result), 0);
        ck_assert_ptr_eq(result, kernel);
    }
}
END_TEST

START_TEST(no_compiler_is_unusable)
{
    int devices;
    setenv("FPA_EMULATOR_CXX", "no-such-compiler", 1);
    ck_assert_int_eq(driver->open(&devices), FPA_EDEVICE);
    ASSERT_CAUSE("no-such-compiler");
}
END_TEST

START_TEST(the_architecture_can_be_chosen)
{
    int devices;
    struct card card;
    setenv("FPA_EMULATOR_ARCH", "sm_75", 1);
    ck_assert_int_eq(driver->open(&devices), FPA_EDEVICE);
    setenv("FPA_EMULATOR_ARCH", "75", 1);
    SUCCEED(driver->open(&devices));
    SUCCEED(driver->describe(0, &card));
    ck_assert_int_eq(card.architecture, 75);
}
END_TEST

int main(void)
{
    TCase *running = tcase_create("running");
    tcase_set_timeout(running, 120);
    tcase_add_checked_fixture(running, set_up, tear_down);
    tcase_add_test(running, faults_are_reported_and_survived);
    tcase_add_test(running, a_missing_sync_shows);
    tcase_add_test(running, new_memory_is_ones);
    tcase_add_test(running, bad_launches_are_refused);
    tcase_add_test(running, threads_launch_at_once_with_large_frames);
    TCase *opening = tcase_create("opening");
    tcase_set_timeout(opening, 120);
    tcase_add_test(opening, no_compiler_is_unusable);
    tcase_add_test(opening, the_architecture_can_be_chosen);
    Suite *suite = suite_create("emulator");
    suite_add_tcase(suite, running);
    suite_add_tcase(suite, opening);

    SRunner *runner = srunner_create(suite);
    srunner_set_fork_status(runner, CK_FORK); /* the compiler is chosen once in a process */
    srunner_run_all(runner, CK_ENV);
    const int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
