/* fpa_save and fpa_init_load. Each test runs in a directory of its own. */
#include <dirent.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "core/backend.h"
#include "harness/random.h"
#include "harness/refusal.h"
#include "harness/values.h"

/* The committed file was made from docs/reference/files.md, without the library. It must never change. */
#define VERSION_1 TEST_DATA "/version-1.fpa"
enum { ROWS = 3, COLS = 4, COUNT = ROWS * COLS, PREC = 130, HEADER = 40, RECORD = 32 };
enum { SIZE = HEADER + COUNT * RECORD + 4 };

static mpfr_t *version_1_values(void)
{
    mpfr_t *values = new_values(COUNT, PREC);
    mpfr_set_ui(values[0], 1, MPFR_RNDN);
    mpfr_set_str(values[1], "-0.1", 10, MPFR_RNDZ);
    set_largest(values[2], 1);
    set_smallest(values[3], -1);
    for (int i = 0; i < 2; i++) {
        mpfr_set_zero(values[4 + i], 1 - 2 * i);
        set_tiny(values[6 + i], 1 - 2 * i);
        mpfr_set_inf(values[8 + i], 1 - 2 * i);
    }
    mpfr_set_nan(values[10]);
    mpfr_sqrt_ui(values[11], 2, MPFR_RNDZ);
    return values;
}

static char directory[32];

/* Counts the entries of the test's directory, and removes them if asked. */
static size_t visit_files(bool and_remove)
{
    size_t count = 0;
    DIR *listing = opendir(".");
    EXPECT(listing, "cannot list %s", directory);
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0) continue;
        count++;
        if (and_remove) EXPECT(remove(entry->d_name) == 0, "cannot remove %s", entry->d_name);
    }
    closedir(listing);
    return count;
}

static void enter_directory(void)
{
    (void)snprintf(directory, sizeof directory, "/tmp/fpa-files-XXXXXX");
    EXPECT(mkdtemp(directory) && chdir(directory) == 0, "cannot make %s", directory);
}

static void leave_directory(void)
{
    visit_files(true);
    EXPECT(chdir("..") == 0 && rmdir(directory) == 0, "cannot remove %s", directory);
}

static void get_bytes(unsigned char bytes[SIZE + 1], const char *path)
{
    FILE *f = fopen(path, "rb");
    EXPECT(f && fread(bytes, 1, SIZE + 1, f) == SIZE, "%s does not have %d bytes", path, SIZE);
    (void)fclose(f);
}

static void expect_version_1_bytes(const char *path)
{
    unsigned char expected[SIZE + 1], got[SIZE + 1];
    get_bytes(expected, VERSION_1);
    get_bytes(got, path);
    ck_assert_mem_eq(got, expected, SIZE);
}

static void expect_file(const char *path, size_t rows, size_t cols, fpa_prec_t prec, mpfr_t *values)
{
    fpa_t x;
    take_flags();
    CALL(fpa_init_load(x, path));
    ck_assert(fpa_rows(x) == rows && fpa_cols(x) == cols && fpa_get_prec(x) == prec && take_flags() == 0);
    expect_values(x, values, path);
    fpa_clear(x);
}

START_TEST(version_1_is_read_and_written)
{
    mpfr_t *values = version_1_values();
    expect_file(VERSION_1, ROWS, COLS, PREC, values);

    /* What a kernel leaves under a special value must not reach the file. */
    fpa_t x, copy;
    upload(x, values, COUNT, PREC);
    init_with_ones(copy, COUNT, PREC);
    CALL(fpa_set(copy, x, FPA_RNDN));
    fpa_clear(x);
    CALL(fpa_init_view2(x, copy, 0, ROWS, COLS, COLS, 1));
    take_flags();
    CALL(fpa_save("a", x));
    ck_assert_uint_eq(take_flags(), 0);
    expect_version_1_bytes("a");
    fpa_clear(copy);
    fpa_clear(x);
    free_values(values, COUNT);
}
END_TEST

/* The widest arrays take several pieces, which end inside rows and between them. */
START_TEST(arrays_and_views_come_back)
{
    static const size_t cases[][3] = {{1, 0, 53}, {0, 5, 1},   {5, 0, 64},   {1, 1, 1},      {7, 1, 63},
                                      {3, 5, 64}, {1, 99, 65}, {40, 9, 192}, {2, 600, 65536}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        const size_t rows = cases[i][0], cols = cases[i][1], count = rows * cols;
        const fpa_prec_t prec = (fpa_prec_t)cases[i][2];
        mpfr_t *values = new_values(count, prec);
        mpfr_t *transposed = allocate(count, sizeof *transposed);
        for (size_t j = 0; j < count; j++) {
            random_significand(values[j], random_between(DEFAULT_EMIN, DEFAULT_EMAX));
            if (random_coin()) mpfr_neg(values[j], values[j], MPFR_RNDN);
            *transposed[j % cols * rows + j / cols] = *values[j];
        }
        fpa_t x, view;
        CALL(fpa_init_matrix(x, rows, cols, prec));
        CALL(fpa_set_mpfr(x, values, FPA_RNDN));
        CALL(fpa_save("a", x));
        expect_file("a", rows, cols, prec, values);
        CALL(fpa_init_transpose(view, x));
        CALL(fpa_save("a", view));
        expect_file("a", cols, rows, prec, transposed);
        fpa_clear(view);
        fpa_clear(x);
        free(transposed);
        free_values(values, count);
    }
}
END_TEST

static fpa_status_t forbid_allocation(void **address, size_t bytes)
{
    (void)address;
    fail_at(__FILE__, __LINE__, "a bad file got an array of %zu bytes", bytes);
}

static void expect_refusal(const unsigned char *bytes, size_t size, const char *words)
{
    FILE *f = fopen("bad", "wb");
    EXPECT(f && fwrite(bytes, 1, size, f) == size && fclose(f) == 0, "cannot write in %s", directory);
    static struct backend watched;
    const struct backend *backend = fpi_backend;
    watched = *backend;
    watched.allocate = forbid_allocation;
    fpa_t x;
    memset(x, 0xff, sizeof x);
    fpi_backend = &watched;
    REFUSED(fpa_init_load(x, "bad"), FPA_EPARSE, words);
    fpi_backend = backend;
    EXPECT(!x->array && take_flags() == 0, "a refusal left an array or flags");
}

START_TEST(every_cut_and_every_flipped_bit_is_refused)
{
    unsigned char bytes[SIZE + 1] = {0};
    get_bytes(bytes, VERSION_1);
    for (size_t size = 0; size < SIZE; size++) expect_refusal(bytes, size, "bad short");
    expect_refusal(bytes, SIZE + 1, "bad long");
    for (size_t bit = 0; bit < 8 * SIZE; bit++) {
        bytes[bit / 8] ^= 1 << bit % 8;
        expect_refusal(bytes, SIZE, "bad");
        bytes[bit / 8] ^= 1 << bit % 8;
    }
    expect_refusal((const unsigned char *)"1.5\n", 4, "fpa_init_read_text");
}
END_TEST

START_TEST(right_checksums_do_not_excuse_wrong_contents)
{
    static const struct {
        size_t offset, size;
        uint64_t value;
        const char *words;
    } cases[] = {
        {8, 4, 4, "version 4 newer"},
        {8, 4, 0, "version 0"},
        {12, 4, 4, "type"},
        {16, 8, 1ULL << 32, "short"},
        {16, 8, (1ULL << 62) + ROWS, "corrupt"}, /* the count wraps to the true one */
        {16, 8, (1ULL << 57) + ROWS, "corrupt"}, /* and here the size does */
        {32, 4, 0, "precision"},
        {32, 4, FPA_PREC_MAX + 1, "precision"},
        {HEADER, 1, 5, "element 0 kind"},
        {HEADER + 1, 1, 2, "element 0 sign"},
        {HEADER + 2, 2, 256, "element 0 reserved"},
        {HEADER + 4, 4, 1U << 30, "element 0 exponent"},
        {HEADER + 4, 4, 3U << 30, "element 0 exponent"},
        {HEADER + 8, 8, 1ULL << 61, "element 0 under precision"},
        {HEADER + 24, 8, 1ULL << 62, "element 0 normalised"},
        {HEADER + 4 * RECORD + 4, 4, 1, "element 4 special"},
        {HEADER + 8 * RECORD + 16, 8, 1, "element 8 special"},
        {HEADER + 10 * RECORD + 1, 1, 1, "element 10 sign"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        unsigned char bytes[SIZE + 1];
        get_bytes(bytes, VERSION_1);
        memcpy(bytes + cases[i].offset, &cases[i].value, cases[i].size);
        memcpy(bytes + HEADER - 4, &(uint32_t){crc32(0, bytes, HEADER - 4)}, 4);
        memcpy(bytes + SIZE - 4, &(uint32_t){crc32(0, bytes + HEADER, COUNT * RECORD)}, 4);
        expect_refusal(bytes, SIZE, cases[i].words);
    }
}
END_TEST

static mode_t mode_of(const char *path)
{
    struct stat facts;
    EXPECT(lstat(path, &facts) == 0, "there is no %s", path);
    return facts.st_mode;
}

START_TEST(a_failed_save_leaves_the_old_file)
{
    fpa_t x, large;
    CALL(fpa_init_load(x, VERSION_1));
    CALL(fpa_save("a", x));
    CALL(fpa_init(large, 100000, 64));

    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    (void)signal(SIGXFSZ, SIG_IGN);
    ck_assert(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000000, usual.rlim_max}) == 0);
    REFUSED(fpa_save("a", large), FPA_EIO, "a large");
    REFUSED(fpa_save("b", large), FPA_EIO, "b large");
    setrlimit(RLIMIT_FSIZE, &usual);
    ck_assert(chmod("a", 0444) == 0);
    if (geteuid() != 0) REFUSED(fpa_save("a", large), FPA_EIO, "a denied");

    expect_version_1_bytes("a");
    ck_assert_uint_eq(visit_files(false), 1);
    fpa_clear(large);
    fpa_clear(x);
}
END_TEST

START_TEST(a_save_keeps_modes_and_links)
{
    fpa_t x, other;
    CALL(fpa_init_load(x, VERSION_1));
    CALL(fpa_init(other, 1, 1));
    const mode_t mask = umask(027);
    ck_assert(mkdir("d", 0700) == 0 && symlink("../second", "d/first") == 0 && symlink("a", "second") == 0);
    CALL(fpa_save("d/first", other));
    ck_assert_uint_eq(mode_of("a"), S_IFREG | 0640);

    ck_assert(chmod("a", 0604) == 0 && link("a", "old") == 0);
    CALL(fpa_save("d/first", x));
    ck_assert(mode_of("a") == (S_IFREG | 0604) && S_ISLNK(mode_of("d/first")) && S_ISLNK(mode_of("second")));
    expect_version_1_bytes("a");
    mpfr_t *nan = new_values(1, 1);
    expect_file("old", 1, 1, 1, nan); /* it was replaced, and not written over */

    char longest[256] = {0};
    memset(longest, 'n', sizeof longest - 1);
    CALL(fpa_save(longest, x));
    ck_assert(unlink("d/first") == 0 && visit_files(false) == 5);
    umask(mask);
    free_values(nan, 1);
    fpa_clear(other);
    fpa_clear(x);
}
END_TEST

START_TEST(bad_paths_and_handles_are_refused)
{
    static const char *const paths[][2] = {
        {"", "such"}, {"no/file", "such"}, {".", "regular"}, {"pipe", "regular"}, {"loop", "links"}};
    fpa_t x, r;
    CALL(fpa_init(x, 1, 1));
    ck_assert(mkfifo("pipe", 0600) == 0 && symlink("loop", "loop") == 0);
    for (size_t i = 0; i < LENGTH(paths); i++) {
        REFUSED(fpa_save(paths[i][0], x), FPA_EIO, paths[i][1]);
        REFUSED(fpa_init_load(r, paths[i][0]), FPA_EIO, paths[i][1]);
    }
    REFUSED(fpa_save(NULL, x), FPA_EINVAL, "path null");
    REFUSED(fpa_init_load(r, NULL), FPA_EINVAL, "path null");
    REFUSED(fpa_init_load(NULL, VERSION_1), FPA_EINVAL, "r null");
    REFUSED(fpa_save("a", r), FPA_EINVAL, "x empty");

    /* The link of a deleted file spells its old name with " (deleted)" after it. */
    FILE *deleted = fopen("a", "we");
    char path[64];
    ck_assert(deleted && unlink("a") == 0);
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(deleted));
    REFUSED(fpa_save(path, x), FPA_EIO, "no name");
    (void)fclose(deleted);
    ck_assert(S_ISFIFO(mode_of("pipe")) && visit_files(false) == 2);
    fpa_clear(x);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter_directory, leave_directory);
    tcase_add_test(tests, version_1_is_read_and_written);
    tcase_add_test(tests, arrays_and_views_come_back);

    /* Files are checked and replaced on the host, whichever back end holds the array. */
    if (on_gpu()) return;
    tcase_add_test(tests, every_cut_and_every_flipped_bit_is_refused);
    tcase_add_test(tests, right_checksums_do_not_excuse_wrong_contents);
    tcase_add_test(tests, a_failed_save_leaves_the_old_file);
    tcase_add_test(tests, a_save_keeps_modes_and_links);
    tcase_add_test(tests, bad_paths_and_handles_are_refused);
}
