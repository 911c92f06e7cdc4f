#include <stdarg.h> /* before mpfr.h, which then declares mpfr_vfprintf */

#include "harness/suite.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "gpu/backend.h"
#include "gpu/jit/plan.h"
#include "gpu/runtime/hooks.h"
#include "harness/random.h"
#include "harness/values.h"

enum { EXIT_SKIPPED = 77 };

struct settings settings;
uint64_t results_compared;
static int forced_lanes;
static enum forced_method forced_method;

/* Null until the tests start, so that what add_tests prepares does not count. */
static atomic_bool *has_compared;

void skip_program(const char *reason)
{
    (void)printf("skipped: %s\n", reason);
    exit(EXIT_SKIPPED);
}

bool on_gpu(void)
{
    return settings.backend == ON_EMULATOR || settings.backend == ON_CUDA;
}

bool only_on_gpu(void)
{
    return fpi_backend == &fpi_gpu_backend;
}

long by_backend(long on_cpu, long on_emulator, long on_cuda)
{
    return settings.backend == ON_CPU ? on_cpu : settings.backend == ON_EMULATOR ? on_emulator : on_cuda;
}

bool runs_every_layout(void)
{
    return settings.effort >= (settings.backend == ON_EMULATOR ? 2U : 1U);
}

bool in_shard(size_t job)
{
    return job % settings.shards == settings.shard;
}

void add_job(TCase *tests, const TTest *test, int variant, size_t *jobs)
{
    if (in_shard((*jobs)++)) tcase_add_loop_test(tests, test, variant, variant + 1);
}

void force_lanes(int lanes)
{
    forced_lanes = lanes;
    fpi_gpu_force_lanes(lanes);
}

static const int library_methods[] = {
    [ANY_METHOD] = -1,           [BY_EXACT] = METHOD_EXACT,     [BY_TRUNCATED] = METHOD_TRUNCATED,
    [BY_TENSOR] = METHOD_TENSOR, [BY_SAMPLES] = METHOD_SAMPLES, [BY_KARATSUBA] = METHOD_KARATSUBA};

void force_method(enum forced_method method)
{
    forced_method = method;
    fpi_gpu_force_method(library_methods[method]);
}

enum forced_method method_of_environment(void)
{
    const char *setting = getenv("FPA_METHOD");
    for (enum forced_method method = BY_EXACT; setting && method < LENGTH(library_methods); method++)
        if (strcmp(setting, fpi_method_names[library_methods[method]]) == 0) return method;
    return ANY_METHOD;
}

void use_default_range(void)
{
    mpfr_set_emin(DEFAULT_EMIN);
    mpfr_set_emax(DEFAULT_EMAX);
}

void use_widest_range(void)
{
    mpfr_set_emin(mpfr_get_emin_min());
    mpfr_set_emax(mpfr_get_emax_max());
}

unsigned take_flags(void)
{
    unsigned flags = 0;
    CALL_IN_RANGE(fpa_get_flags(&flags));
    CALL_IN_RANGE(fpa_clear_flags());
    return flags;
}

void expect_raised(unsigned expected, const char *what)
{
    const unsigned flags = take_flags();
    EXPECT(flags == expected, "%s raised the flags %#x, and not %#x", what, flags, expected);
}

unsigned rare_branches(void)
{
    unsigned rare = 0;
    if (on_gpu()) CALL(fpi_gpu_rare_branches(&rare));
    return rare;
}

void note_comparison(void)
{
    if (has_compared && !*has_compared) *has_compared = true;
}

void fail_at(const char *file, int line, const char *format, ...)
{
    /* Check limits the length of its messages, and an operand can take 16 kB. */
    use_widest_range();
    (void)fprintf(stderr, "%s:%d: FPA_TEST_SEED=%llu FPA_TEST_EFFORT=%u FPA_BACKEND=%s, lanes %d, %s method\n", file,
                  line, (unsigned long long)settings.seed, settings.effort, settings.backend_name, forced_lanes,
                  forced_method == ANY_METHOD ? "any" : fpi_method_names[forced_method - BY_EXACT]);
    va_list arguments;
    va_start(arguments, format);
    (void)mpfr_vfprintf(stderr, format, arguments);
    va_end(arguments);
    (void)fputc('\n', stderr);
    ck_abort_msg("failed at %s:%d; the case is on stderr", file, line);
    abort();
}

void expect_ok(fpa_status_t status, const char *call, const char *file, int line)
{
    if (status != FPA_OK) fail_at(file, line, "%s returned %d: %s", call, (int)status, fpa_last_error());
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    REQUIRE(memory, "no memory for %zu times %zu bytes", count, size);
    return memory;
}

void *allocate_shared(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory != MAP_FAILED) return memory;
    perror("there is no shared memory");
    exit(EXIT_FAILURE);
}

static unsigned long long read_number(const char *text, unsigned long long otherwise)
{
    if (!text || !*text) return otherwise;
    char *end = NULL;
    const unsigned long long number = strtoull(text, &end, 0);
    if (*end || *text == '-') {
        (void)fprintf(stderr, "\"%s\" is not a count; see docs/internals/testing.md\n", text);
        exit(EXIT_FAILURE);
    }
    return number;
}

static void read_settings(int argc, char **argv)
{
    static const char *const names[] = {[ON_CPU] = "cpu", [ON_EMULATOR] = "emulator", [ON_CUDA] = "cuda"};
    (void)setenv("FPA_BACKEND", "cpu", 0);
    const char *name = getenv("FPA_BACKEND");
    for (int i = ON_CPU; name && i <= ON_CUDA; i++)
        if (strcmp(name, names[i]) == 0) settings.backend = (enum backend_id)i;
    settings.backend_name = names[settings.backend];
    settings.effort = (unsigned)read_number(getenv("FPA_TEST_EFFORT"), 1);
    settings.seed = read_number(getenv("FPA_TEST_SEED"), 1);
    settings.shard = read_number(argc == 3 ? argv[1] : NULL, 0);
    settings.shards = read_number(argc == 3 ? argv[2] : NULL, 1);
    if (!settings.backend_name || (argc != 1 && argc != 3) || settings.shard >= settings.shards) {
        (void)fprintf(stderr, "usage: FPA_BACKEND=cpu|emulator|cuda %s [SHARD SHARDS]\n", argv[0]);
        exit(EXIT_FAILURE);
    }
}

/* Asks in a child, because a process that has touched CUDA cannot fork tests that use it. The library says why not. */
static int ask_child(int (*question)(void))
{
    enum { BASE = 100, MOST = 255 - BASE }; /* over the statuses of failures */
    const pid_t child = fork();
    if (child == 0) _exit(BASE + (int)smaller(question(), MOST));
    int status = 0;
    const bool has_answered = child > 0 && waitpid(child, &status, 0) == child && WIFEXITED(status);
    return has_answered && WEXITSTATUS(status) >= BASE ? WEXITSTATUS(status) - BASE : INT_MAX;
}

int count_devices(void)
{
    return ask_child(fpa_device_count);
}

static int measure_card(void)
{
    struct card card;
    return fpa_device_count() > 0 && fpi_gpu_driver()->describe(0, &card) == FPA_OK ? (int)(card.memory >> 30)
                                                                                    : INT_MAX;
}

int card_gib(void)
{
    return ask_child(measure_card);
}

/* Under CK_FORK=no, tests share a process. */
static void reset_state(void)
{
    if (!settings.keeps_default_handler) fpa_set_error_handler(NULL, NULL);
    const char *name = fpa_backend_name();
    REQUIRE(strcmp(name, settings.backend_name) == 0, "the back end is %s: %s", name, fpa_last_error());
    force_lanes(0);
    force_method(ANY_METHOD);
    CALL(fpa_set_options(0));
    CALL(fpa_clear_flags());
    random_restart(0);
}

/* The counts of shards are chosen for effort 1. Effort 0 leaves out so many jobs that some shards get none. */
static int reject_empty_shard(void)
{
    if (settings.effort == 0) skip_program("at effort 0 this shard has nothing to compare");
    (void)fprintf(stderr, "shard %zu of %zu compared nothing on the %s back end; give it a job, or use fewer shards\n",
                  settings.shard, settings.shards, settings.backend_name);
    return EXIT_FAILURE;
}

int main(int argc, char **argv)
{
    read_settings(argc, argv);
    const bool required = read_number(getenv("FPA_TEST_REQUIRE_CUDA"), 0) != 0;
    if (settings.backend == ON_CUDA && !required && count_devices() == 0) skip_program("there is no usable GPU");

    TCase *tests = tcase_create(settings.backend_name);
    tcase_set_timeout(tests, 0);
    tcase_add_checked_fixture(tests, reset_state, NULL);
    add_tests(tests);

    const char *slash = strrchr(argv[0], '/');
    Suite *suite = suite_create(slash ? slash + 1 : argv[0]);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    has_compared = allocate_shared(sizeof *has_compared);
    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    if (failed) return EXIT_FAILURE;
    return *has_compared ? EXIT_SUCCESS : reject_empty_shard();
}
