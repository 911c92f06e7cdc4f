/* Text and saved files in a program whose signals interrupt system calls, as those of a timer or a profiler do. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/suite.h"

enum { COUNT = 20000, PAUSE_MICROSECONDS = 20000 };

static volatile sig_atomic_t ticks;

static void tick(int number)
{
    (void)number;
    ticks++;
}

/* The handler has no SA_RESTART. 0 stops the timer. */
static void tick_every(long microseconds)
{
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = tick}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, microseconds}, {0, microseconds}}, NULL);
}

static void expect_indices(fpa_srcptr x)
{
    static double values[COUNT];
    ck_assert_uint_eq(fpa_count(x), COUNT);
    CALL(fpa_get_d(values, x, FPA_RNDN));
    for (size_t i = 0; i < COUNT; i++) EXPECT(values[i] == (double)i, "element %zu is %g", i, values[i]);
}

/* A child copies with pauses, so that the other end of a pipe has to wait. */
static pid_t copy_slowly(int from, int to, int other_end)
{
    const pid_t child = fork();
    EXPECT(child >= 0, "no child process");
    if (child > 0) return child;
    (void)close(other_end);
    for (char bytes[50000];;) {
        usleep(PAUSE_MICROSECONDS);
        const ssize_t size = read(from, bytes, sizeof bytes);
        if (size <= 0 || write(to, bytes, (size_t)size) != size) _exit(size != 0);
    }
}

static void await(pid_t child)
{
    int status = -1;
    tick_every(0);
    ck_assert(waitpid(child, &status, 0) == child && status == 0);
    ck_assert_int_gt(ticks, 10);
    ticks = 0;
}

/* The pipe is full from the start, and the stream holds a line of the caller's. */
static void write_through_pipe(FILE *file, fpa_srcptr x)
{
    int ends[2];
    ck_assert(pipe(ends) == 0);
    const int room = fcntl(ends[1], F_GETPIPE_SZ);
    ck_assert_int_eq(dprintf(ends[1], "%*s", room, "\n"), room);
    FILE *f = fdopen(ends[1], "w");
    const pid_t child = copy_slowly(ends[0], fileno(file), ends[1]);
    (void)fputs("0\n", f);
    tick_every(500);
    CALL(fpa_write_text(f, x, 0, FPA_RNDN));
    ck_assert(!ferror(f) && fclose(f) == 0 && close(ends[0]) == 0);
    await(child);
}

START_TEST(text_passes_through_slow_pipes)
{
    fpa_t x, rest;
    CALL(fpa_init(x, COUNT, 53));
    CALL(fpa_index(x));
    CALL(fpa_init_view(rest, x, 1, COUNT - 1, 1));
    FILE *file = tmpfile();
    write_through_pipe(file, rest);
    fpa_clear(rest);
    fpa_clear(x);

    int ends[2];
    ck_assert(lseek(fileno(file), 0, SEEK_SET) == 0 && pipe(ends) == 0);
    const pid_t child = copy_slowly(fileno(file), ends[1], ends[0]);
    (void)close(ends[1]);
    FILE *f = fdopen(ends[0], "r");
    tick_every(500);
    CALL(fpa_init_read_text(x, f, 53, FPA_RNDN));
    await(child);
    expect_indices(x);
    fpa_clear(x);
    (void)fclose(f);
    (void)fclose(file);
}
END_TEST

START_TEST(saved_arrays_pass_through_slow_pipes)
{
    fpa_t x;
    CALL(fpa_init(x, COUNT, 53));
    CALL(fpa_index(x));
    int in[2], out[2];
    ck_assert(pipe(in) == 0 && pipe(out) == 0);
    ck_assert_int_gt(fcntl(out[1], F_SETPIPE_SZ, (int)fpa_saved_size(x) * 2), 0);
    const pid_t child = copy_slowly(in[0], out[1], in[1]);
    FILE *to = fdopen(in[1], "w"), *from = fdopen(out[0], "r");
    tick_every(500);
    CALL(fpa_save_stream(to, x));
    fpa_clear(x);

    /* The pipes stay open, so a load that asked for one byte too many would wait for ever. */
    CALL(fpa_init_load_stream(x, from));
    ck_assert(fclose(to) == 0 && fclose(from) == 0 && close(in[0]) == 0 && close(out[1]) == 0);
    await(child);
    expect_indices(x);
    fpa_clear(x);
}
END_TEST

/* The caller's own bytes overfill a pipe that nobody reads. The alarm has no handler. */
START_TEST(a_signal_ends_a_process_that_waits_to_flush)
{
    static char buffer[1 << 21];
    fpa_t x;
    int ends[2];
    CALL(fpa_init(x, 1, 53));
    ck_assert(pipe(ends) == 0);
    FILE *f = fdopen(ends[1], "w");
    ck_assert(setvbuf(f, buffer, _IOFBF, sizeof buffer) == 0 && fprintf(f, "%*s", 1 << 20, "") > 0);
    (void)signal(SIGALRM, SIG_DFL);
    ualarm(PAUSE_MICROSECONDS, 0);
    (void)fpa_save_stream(f, x);
}
END_TEST

START_TEST(the_stream_keeps_its_place)
{
    fpa_t x;
    CALL(fpa_init(x, 2, 53));
    CALL(fpa_index(x));
    FILE *f = tmpfile();
    ck_assert(fseek(f, 0, SEEK_SET) == 0 && fputs("x\n", f) >= 0);
    CALL(fpa_write_text(f, x, 1, FPA_RNDN));
    ck_assert(ftell(f) == 8 && fputs("2\n", f) >= 0 && fseek(f, 0, SEEK_SET) == 0);
    char text[16] = "";
    ck_assert_uint_eq(fread(text, 1, sizeof text, f), 10);
    ck_assert_str_eq(text, "x\n0\n1e0\n2\n");
    (void)fclose(f);
    fpa_clear(x);
}
END_TEST

/* Only network file systems let a signal interrupt these calls. Here they take the place of libc's, and fail by turns.
 */
static bool interrupts;

static bool is_interrupted(unsigned *calls)
{
    if (!interrupts || ++*calls % 2 == 0) return false;
    errno = EINTR;
    return true;
}

static unsigned opens, syncs, renames;

int interrupted_open(const char *path, int flags, mode_t mode) __asm__("open64");
int interrupted_open(const char *path, int flags, mode_t mode)
{
    return is_interrupted(&opens) ? -1 : (int)syscall(SYS_openat, AT_FDCWD, path, flags, mode);
}

int interrupted_fsync(int file) __asm__("fsync");
int interrupted_fsync(int file)
{
    return is_interrupted(&syncs) ? -1 : (int)syscall(SYS_fsync, file);
}

int interrupted_rename(const char *from, const char *to) __asm__("rename");
int interrupted_rename(const char *from, const char *to)
{
    return is_interrupted(&renames) ? -1 : renameat(AT_FDCWD, from, AT_FDCWD, to);
}

START_TEST(saves_and_loads_try_again)
{
    char path[] = "/tmp/fpa-signals-XXXXXX";
    ck_assert(close(mkstemp(path)) == 0);
    fpa_t x, back;
    CALL(fpa_init(x, COUNT, 53));
    CALL(fpa_index(x));
    interrupts = true;
    CALL(fpa_save(path, x));
    CALL(fpa_init_load(back, path));
    interrupts = false;
    ck_assert(unlink(path) == 0);
    EXPECT(opens == 6 && syncs == 4 && renames == 2, "%u opens, %u syncs and %u renames", opens, syncs, renames);
    expect_indices(back);
    fpa_clear(back);
    fpa_clear(x);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, text_passes_through_slow_pipes);
    tcase_add_test(tests, saved_arrays_pass_through_slow_pipes);
    tcase_add_test_raise_signal(tests, a_signal_ends_a_process_that_waits_to_flush, SIGALRM);
    tcase_add_test(tests, the_stream_keeps_its_place);
    tcase_add_test(tests, saves_and_loads_try_again);
}
