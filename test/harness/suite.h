/* What every test program shares: its settings, its main function and the way it makes library calls.
 *
 * Test code runs in MPFR's widest exponent range, where it can build values that the library cannot hold. */
#ifndef FPA_TEST_SUITE_H
#define FPA_TEST_SUITE_H

#include <check.h>
#include <fpa.h>
#include <stdbool.h>

#include "abi/protocol.h"

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

enum backend_id { ON_UNKNOWN, ON_CPU, ON_EMULATOR, ON_CUDA };

/* The library's choice, and then enum method. */
enum forced_method { ANY_METHOD, BY_EXACT, BY_TRUNCATED, BY_TENSOR, BY_SAMPLES, BY_KARATSUBA };

struct settings {
    enum backend_id backend; /* from FPA_BACKEND */
    const char *backend_name;
    unsigned effort; /* FPA_TEST_EFFORT */
    uint64_t seed;   /* FPA_TEST_SEED */
    size_t shard;    /* this process takes the jobs whose number is `shard` modulo `shards` */
    size_t shards;
    bool keeps_default_handler; /* which no test can bring back, so a program sets this before its tests run */
};
extern struct settings settings;

/* Zeroed memory that the caller shares with the processes that it forks later, as Check does for each test. */
void *allocate_shared(size_t size);

/* Each test program defines this. It runs in Check's parent process, so it must not touch a back end. */
void add_tests(TCase *tests);

/* Ends the program with the status that Meson counts as skipped. For add_tests only. */
_Noreturn void skip_program(const char *reason);

/* Likewise. A crash is no reason to skip, so it gives a large number. */
int count_devices(void);
int card_gib(void);

/* The cases that the trials of floats and of integers have compared so far, each counted once. */
extern uint64_t results_compared;

bool on_gpu(void);
bool only_on_gpu(void); /* the CPU never stands in, so a test may expect which kernels run */
long by_backend(long on_cpu, long on_emulator, long on_cuda);

/* Or else only the first of each list. Kernels are slow to compile for the emulator, so it needs a higher effort. */
bool runs_every_layout(void);

bool in_shard(size_t job);

/* Counts a job, and if it is this shard's adds the test, with `variant` as its _i. */
void add_job(TCase *tests, const TTest *test, int variant, size_t *jobs);

/* Forces a group size, 0 for the library's choice, and remembers it for failure messages. */
void force_lanes(int lanes);
void force_method(enum forced_method method);

/* The method that FPA_METHOD names. The harness overrides that variable, so a test that heeds it must force this. */
enum forced_method method_of_environment(void);

void use_default_range(void);
void use_widest_range(void);

/* The flags raised since the last call of this. */
unsigned take_flags(void);

/* Fails unless take_flags gives these. */
void expect_raised(unsigned expected, const char *what);

/* The bits of enum rare that kernels have reached since the flags were cleared. None on the CPU back end. */
unsigned rare_branches(void);

/* Fails the test with the seed, the back end, the lanes and the method. The format is mpfr_printf's. */
_Noreturn void fail_at(const char *file, int line, const char *format, ...);
void expect_ok(fpa_status_t status, const char *call, const char *file, int line);

/* Notes that a result has been compared with its expected value. A shard in which no test does so fails. EXPECT calls
 * this, and so must a function that compares and calls fail_at itself. CALL and Check's own assertions do not. */
void note_comparison(void);

/* A comparison. Unlike Check's assertions it makes no system call when it holds, so it suits inner loops. */
#define EXPECT(condition, ...) ((condition) ? note_comparison() : fail_at(__FILE__, __LINE__, __VA_ARGS__))

/* The same for what a test needs in order to run, such as memory or a file. It does not count as a comparison. */
#define REQUIRE(condition, ...) ((condition) ? (void)0 : fail_at(__FILE__, __LINE__, __VA_ARGS__))

/* A library call that must succeed, made in the default exponent range as most callers make it. */
#define CALL(call) (use_default_range(), expect_ok(call, #call, __FILE__, __LINE__), use_widest_range())

/* The same in whatever range is set. */
#define CALL_IN_RANGE(call) expect_ok(call, #call, __FILE__, __LINE__)

/* Zeroed memory from calloc; never null. */
void *allocate(size_t count, size_t size);

#endif
