#include <check.h>
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "gpu/jit/disk_cache.h"

enum { KIB = 1 << 10, HOUR = 3600 };

/* Each test runs in a new directory, with the cache in "cache" under it. */
static char root[PATH_MAX / 2];

static void set_up(void)
{
    const char *parent = getenv("TMPDIR");
    (void)snprintf(root, sizeof root, "%s/fpa-test-XXXXXX", parent && *parent == '/' ? parent : "/tmp");
    ck_assert_ptr_nonnull(mkdtemp(root));
    ck_assert_int_eq(chdir(root), 0);
    setenv("FPA_CACHE_DIR", "cache", 1);
    unsetenv("FPA_CACHE_SIZE");
}

static int remove_one(const char *path, const struct stat *facts, int kind, struct FTW *position)
{
    (void)facts;
    (void)kind;
    (void)position;
    return remove(path);
}

static void tear_down(void)
{
    ck_assert_int_eq(nftw(root, remove_one, 8, FTW_DEPTH | FTW_PHYS), 0);
}

static struct image image_for(const char *key, size_t size)
{
    unsigned char *bytes = malloc(size);
    for (size_t i = 0; i < size; i++) bytes[i] = (unsigned char)(i * 7 + (unsigned char)key[0]);
    return (struct image){bytes, size};
}

static void store(const char *key, size_t size)
{
    const struct image image = image_for(key, size);
    fpi_cache_write(key, &image);
    free(image.bytes);
}

/* The size of the key's image, whose bytes must be right, or 0 for a miss. */
static size_t fetch(const char *key)
{
    struct image found;
    if (!fpi_cache_read(key, &found)) return 0;
    const struct image expected = image_for(key, found.size);
    ck_assert(memcmp(found.bytes, expected.bytes, found.size) == 0);
    free(expected.bytes);
    free(found.bytes);
    return found.size;
}

static void find_only_file(char path[PATH_MAX])
{
    glob_t files;
    ck_assert_int_eq(glob("cache/*", 0, NULL, &files), 0);
    ck_assert_uint_eq(files.gl_pathc, 1);
    (void)snprintf(path, PATH_MAX, "%s", files.gl_pathv[0]);
    globfree(&files);
}

static void create_file(const char *path, off_t size)
{
    const int descriptor = creat(path, 0600);
    ck_assert(descriptor >= 0 && ftruncate(descriptor, size) == 0 && close(descriptor) == 0);
}

static void let_time_pass(time_t seconds)
{
    glob_t files;
    ck_assert_int_eq(glob("cache/*", 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        struct stat facts;
        ck_assert_int_eq(stat(files.gl_pathv[i], &facts), 0);
        const struct timespec then = {.tv_sec = facts.st_mtime - seconds};
        ck_assert_int_eq(utimensat(AT_FDCWD, files.gl_pathv[i], (struct timespec[]){then, then}, 0), 0);
    }
    globfree(&files);
}

static void expect_description(const char *part)
{
    char text[PATH_MAX];
    fpi_cache_describe(text, sizeof text);
    ck_assert_msg(strstr(text, part), "no \"%s\" in \"%s\"", part, text);
}

START_TEST(round_trip)
{
    ck_assert_uint_eq(fetch("a"), 0);
    store("a", 1);
    store("b\nwith lines", 100 * KIB);
    ck_assert_uint_eq(fetch("a"), 1);
    ck_assert_uint_eq(fetch("b\nwith lines"), 100 * KIB);
    ck_assert_uint_eq(fetch("b"), 0);
    store("a", 2);
    ck_assert_uint_eq(fetch("a"), 2);
    expect_description("cache: 2 kernels, 0.1 of 256 MiB");

    struct stat facts;
    ck_assert_int_eq(stat("cache", &facts), 0);
    ck_assert_uint_eq(facts.st_mode & 0777, 0700);
}
END_TEST

START_TEST(any_damage_is_a_miss)
{
    char path[PATH_MAX];
    struct stat facts;
    store("key", 40);
    find_only_file(path);
    ck_assert_int_eq(stat(path, &facts), 0);

    for (off_t at = 0; at < facts.st_size; at++) {
        unsigned char byte;
        const int descriptor = open(path, O_RDWR);
        ck_assert_int_eq(pread(descriptor, &byte, 1, at), 1);
        byte ^= 0x80;
        ck_assert_int_eq(pwrite(descriptor, &byte, 1, at), 1);
        close(descriptor);
        ck_assert_uint_eq(fetch("key"), 0);

        store("key", 40);
        ck_assert_int_eq(truncate(path, at), 0);
        ck_assert_uint_eq(fetch("key"), 0);

        store("key", 40);
        ck_assert_uint_eq(fetch("key"), 40);
    }
    ck_assert_int_eq(truncate(path, facts.st_size + 1), 0);
    ck_assert_uint_eq(fetch("key"), 0);
}
END_TEST

START_TEST(another_key_under_the_name_is_a_miss)
{
    char first[PATH_MAX], second[PATH_MAX];
    store("key 1", 40);
    find_only_file(first);
    ck_assert_int_eq(unlink(first), 0);
    store("key 2", 40);
    find_only_file(second);
    ck_assert_int_eq(rename(second, first), 0);
    ck_assert_uint_eq(fetch("key 1"), 0);
}
END_TEST

START_TEST(only_private_plain_files_are_read)
{
    char path[PATH_MAX];
    store("key", 40);
    find_only_file(path);
    ck_assert_int_eq(chmod(path, 0666), 0);
    ck_assert_uint_eq(fetch("key"), 0);

    store("key", 40);
    if (chown(path, geteuid() + 1, (gid_t)-1) == 0) ck_assert_uint_eq(fetch("key"), 0);

    store("key", 40);
    ck_assert(rename(path, "moved") == 0 && symlink("../moved", path) == 0);
    ck_assert_uint_eq(fetch("key"), 0);

    ck_assert(unlink(path) == 0 && mkfifo(path, 0600) == 0);
    ck_assert_uint_eq(fetch("key"), 0);
}
END_TEST

/* As in a container image, whose files belong to another user than the one who compiled them, or who reads them. */
START_TEST(a_named_system_cache_is_trusted_as_far_as_its_owner)
{
    char path[PATH_MAX];
    store("key", 40);
    find_only_file(path);
    setenv("FPA_CACHE_DIR", "own", 1);
    ck_assert_uint_eq(fetch("key"), 0);
    setenv("FPA_SYSTEM_CACHE", "cache", 1);
    expect_description("read-only, cache");
    ck_assert_uint_eq(fetch("key"), 40);
    ck_assert_uint_eq(fetch("other key"), 0);
    if (chown(path, geteuid() + 1, (gid_t)-1) == 0) {
        ck_assert_uint_eq(fetch("key"), 0);
        ck_assert_int_eq(chown("cache", geteuid() + 1, (gid_t)-1), 0);
        ck_assert_uint_eq(fetch("key"), 40);
    }
    ck_assert_int_eq(chmod(path, 0666), 0);
    ck_assert_uint_eq(fetch("key"), 0);
    setenv("FPA_SYSTEM_CACHE", "missing", 1);
    expect_description("FPA_SYSTEM_CACHE is ignored");
    unsetenv("FPA_SYSTEM_CACHE");
}
END_TEST

/* Only the superuser can be two users. */
START_TEST(users_share_a_directory)
{
    store("key", 40);
    ck_assert(chmod(".", 0755) == 0 && chmod("cache", 01777) == 0 && seteuid(65534) == 0);
    ck_assert_uint_eq(fetch("key"), 0);
    store("key", 50);
    ck_assert_uint_eq(fetch("key"), 50);
    ck_assert_int_eq(seteuid(0), 0);
    ck_assert_uint_eq(fetch("key"), 40);
}
END_TEST

START_TEST(the_least_recently_used_goes_first)
{
    setenv("FPA_CACHE_SIZE", "1", 1);
    for (const char *key = "abc"; *key; key++) {
        store((char[]){*key, 0}, 300 * KIB);
        let_time_pass(10);
    }
    ck_assert(fetch("a"));
    store("d", 300 * KIB);
    ck_assert(fetch("a") && !fetch("b") && fetch("c") && fetch("d"));

    /* That one was older than this process, and the next is not. */
    char text[PATH_MAX];
    fpi_cache_describe(text, sizeof text);
    ck_assert_ptr_null(strstr(text, "not kept"));
    store("e", 300 * KIB);
    expect_description("not kept: FPA_CACHE_SIZE");

    store("larger than the cache", 1024 * KIB);
    ck_assert(!fetch("larger than the cache"));
    expect_description("3 kernels");
}
END_TEST

START_TEST(only_the_caches_own_files_are_deleted)
{
    static const char *const bystanders[] = {"cache/notes", "cache/fpa-my-very-own-file.kernel",
                                             "cache/fpa-0123456789abcdef.kernel.backup"};
    const char *abandoned = "cache/fpa-0123456789abcdef.kernel.part-AAAAAA";
    const char *in_progress = "cache/fpa-0123456789abcdef.kernel.part-BBBBBB";
    setenv("FPA_CACHE_SIZE", "1", 1);
    store("a", 600 * KIB);
    for (int i = 0; i < 3; i++) create_file(bystanders[i], 2048 * KIB);
    create_file(abandoned, 1);
    let_time_pass(2 * HOUR);
    create_file(in_progress, 1);

    store("b", 600 * KIB);
    ck_assert(!fetch("a") && fetch("b"));
    for (int i = 0; i < 3; i++) ck_assert_int_eq(access(bystanders[i], F_OK), 0);
    ck_assert_int_eq(access(in_progress, F_OK), 0);
    ck_assert_int_ne(access(abandoned, F_OK), 0);
}
END_TEST

START_TEST(an_unusable_directory_is_a_miss)
{
    store("a", 40);
    ck_assert_int_eq(chmod("cache", 0500), 0);
    if (access("cache", W_OK) != 0) { /* the superuser can write anyway */
        store("b", 40);
        ck_assert(fetch("a") && !fetch("b"));
        expect_description("not writable");
    }
    ck_assert_int_eq(chmod("cache", 0700), 0);

    create_file("file", 0);
    setenv("FPA_CACHE_DIR", "file/cache", 1);
    store("a", 40);
    ck_assert(!fetch("a"));
    expect_description("none: file/cache: ");
}
END_TEST

/* A limit on the size of files stands for a full disk. */
START_TEST(a_full_disk_is_a_miss_and_leaves_no_part)
{
    struct rlimit limit;
    char path[PATH_MAX];
    store("a", 40);
    ck_assert(signal(SIGXFSZ, SIG_IGN) != SIG_ERR && getrlimit(RLIMIT_FSIZE, &limit) == 0);
    ck_assert_int_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){100000, limit.rlim_max}), 0);
    store("b", 200000);
    ck_assert_int_eq(setrlimit(RLIMIT_FSIZE, &limit), 0);
    ck_assert(fetch("a") && !fetch("b"));
    expect_description("not kept: File too large");
    find_only_file(path);
}
END_TEST

START_TEST(the_environment_sets_the_place_and_the_limit)
{
    setenv("FPA_CACHE_SIZE", "-1", 1);
    expect_description("of 256 MiB (FPA_CACHE_SIZE is ignored");
    setenv("FPA_CACHE_SIZE", "0", 1);
    store("a", 40);
    expect_description("none: FPA_CACHE_SIZE is 0");
    unsetenv("FPA_CACHE_SIZE");
    expect_description("0 kernels");

    unsetenv("FPA_CACHE_DIR");
    unsetenv("HOME");
    setenv("XDG_CACHE_HOME", "relative", 1);
    expect_description("none: there is no home");
    setenv("HOME", root, 1);
    store("a", 40);
    expect_description("/.cache/fpa: 1 kernel,");
    setenv("XDG_CACHE_HOME", root, 1);
    store("a", 40);
    ck_assert_int_eq(access("fpa", F_OK), 0);
}
END_TEST

int main(void)
{
    TCase *tests = tcase_create("disk_cache");
    tcase_set_timeout(tests, 60);
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, round_trip);
    tcase_add_test(tests, any_damage_is_a_miss);
    tcase_add_test(tests, another_key_under_the_name_is_a_miss);
    tcase_add_test(tests, only_private_plain_files_are_read);
    tcase_add_test(tests, a_named_system_cache_is_trusted_as_far_as_its_owner);
    if (geteuid() == 0)
        tcase_add_test(tests, users_share_a_directory);
    else
        puts("users_share_a_directory is skipped: it needs the superuser");
    tcase_add_test(tests, the_least_recently_used_goes_first);
    tcase_add_test(tests, only_the_caches_own_files_are_deleted);
    tcase_add_test(tests, an_unusable_directory_is_a_miss);
    tcase_add_test(tests, a_full_disk_is_a_miss_and_leaves_no_part);
    tcase_add_test(tests, the_environment_sets_the_place_and_the_limit);
    Suite *suite = suite_create("disk_cache");
    suite_add_tcase(suite, tests);

    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
