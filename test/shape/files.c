/* Shapes in saved files and in text. */
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "harness/random.h"
#include "harness/refusal.h"
#include "harness/strided.h"

#define VERSION_2 TEST_DATA "/version-2.fpa"
enum { SIZE = 96 + 12 * 24 + 4, VERSION_AT = 8, RANK_AT = 16, EXTENTS_AT = 24, RESERVED_AT = 88, CHECKSUM_AT = 92 };

static void read_version_2(unsigned char bytes[SIZE])
{
    FILE *f = fopen(VERSION_2, "rb");
    EXPECT(f && fread(bytes, 1, SIZE, f) == SIZE && getc(f) == EOF && fclose(f) == 0, "cannot read " VERSION_2);
}

/* That file was written from the manual's description, and not by the library. */
START_TEST(version_2_opens_and_is_what_a_save_writes)
{
    unsigned char file[SIZE], saved[SIZE];
    read_version_2(file);
    fpa_t x;
    CALL(fpa_init_load(x, VERSION_2));
    ck_assert(fpa_rank(x) == 4 && fpa_get_prec(x) == SMALL_PREC && fpa_saved_size(x) == SIZE);
    ck_assert(fpa_extent(x, 0) == 2 && fpa_extent(x, 1) == 1 && fpa_extent(x, 2) == 3 && fpa_extent(x, 3) == 2);
    EXPECT_COUNTING(x, -3);
    CALL(fpa_save_memory(saved, SIZE, x));
    ck_assert(memcmp(saved, file, SIZE) == 0);
    fpa_clear(x);
}
END_TEST

/* Version 1 has only rows and columns, so one row is a plain array. */
static int loaded_rank(const struct extents *saved)
{
    return saved->rank == 2 && saved->of[0] == 1 ? 1 : saved->rank;
}

START_TEST(every_shape_comes_back_from_one_stream)
{
    struct strided *saved[3 * FPA_RANK_MAX];
    FILE *f = tmpfile();
    for (size_t i = 0; i < LENGTH(saved); i++) {
        saved[i] = random_strided(random_extents(1 + (int)i % FPA_RANK_MAX, i < FPA_RANK_MAX ? 1 : 300), 999);
        CALL(fpa_save_stream(f, saved[i]->view));
    }
    rewind(f);
    for (size_t i = 0; i < LENGTH(saved); i++) {
        const struct extents *extents = &saved[i]->extents;
        fpa_t x;
        CALL(fpa_init_load_stream(x, f));
        ck_assert_int_eq(fpa_rank(x), loaded_rank(extents));
        for (int back = 1; back <= fpa_rank(x); back++)
            ck_assert_uint_eq(fpa_extent(x, -back), extents->of[extents->rank - back]);
        double expected[300];
        for (size_t k = 0; k < count_in(extents); k++) expected[k] = *element_of(saved[i], extents, k);
        expect_doubles(x, expected, count_in(extents), __FILE__, __LINE__);
        fpa_clear(x);
        free_strided(saved[i]);
    }
    ck_assert(getc(f) == EOF && fclose(f) == 0);
}
END_TEST

/* A piece of 4 MiB ends inside each axis. */
START_TEST(a_long_view_is_saved_piece_by_piece)
{
    enum { COUNT = 70 * 61 * 53 };
    fpa_t x, turned, loaded;
    init_counting(x, 1, COUNT, 0);
    CALL(fpa_init_strided(turned, x, 0, 3, (size_t[]){53, 61, 70}, (ptrdiff_t[]){1, 53, 53L * 61}));
    const size_t size = fpa_saved_size(turned);
    void *bytes = allocate(size, 1);
    CALL(fpa_save_memory(bytes, size, turned));
    CALL(fpa_init_load_memory(loaded, bytes, size));
    double *expected = allocate(COUNT, sizeof *expected);
    for (int i = 0; i < COUNT; i++) {
        const int position = i / (61 * 70) + i / 70 % 61 * 53 + i % 70 * 53 * 61;
        expected[i] = position;
    }
    expect_doubles(loaded, expected, COUNT, __FILE__, __LINE__);
    free(expected);
    free(bytes);
    CLEAR(x, turned, loaded);
}
END_TEST

START_TEST(version_1_serves_up_to_two_axes)
{
    static const struct {
        struct extents extents;
        int version;
    } cases[] = {{{1, {3}}, 1},    {{1, {0}}, 1},       {{2, {3, 1}}, 1},   {{2, {0, 3}}, 1},
                 {{2, {1, 3}}, 1}, {{3, {1, 2, 3}}, 2}, {{3, {2, 0, 3}}, 2}};
    unsigned char bytes[SIZE];
    fpa_t x;
    CALL(fpa_init_shape(x, cases[_i].extents.rank, cases[_i].extents.of, 64));
    CALL(fpa_save_memory(bytes, sizeof bytes, x));
    ck_assert_int_eq(bytes[VERSION_AT], cases[_i].version);
    fpa_clear(x);
    CALL(fpa_init_load_memory(x, bytes, sizeof bytes));
    ck_assert(fpa_rank(x) == loaded_rank(&cases[_i].extents) && fpa_count(x) == count_in(&cases[_i].extents));
    fpa_clear(x);
}
END_TEST

/* With one byte changed, and the header's checksum put right. */
static fpa_status_t load_changed(size_t at, unsigned char byte)
{
    unsigned char bytes[SIZE];
    read_version_2(bytes);
    bytes[at] = byte;
    const uint32_t checksum = (uint32_t)crc32_z(0, bytes, CHECKSUM_AT);
    memcpy(bytes + CHECKSUM_AT, &checksum, sizeof checksum);
    fpa_t x;
    return fpa_init_load_memory(x, bytes, SIZE);
}

START_TEST(a_damaged_header_is_refused)
{
    const char *name = "fpa_init_load_memory";
    REFUSED_AS(name, load_changed(RANK_AT, 9), FPA_EPARSE, "rank 9");
    REFUSED_AS(name, load_changed(RANK_AT, 0), FPA_EPARSE, "rank 0");
    REFUSED_AS(name, load_changed(RANK_AT, 3), FPA_EPARSE, "unused");
    REFUSED_AS(name, load_changed(RESERVED_AT, 1), FPA_EPARSE, "unused");
    REFUSED_AS(name, load_changed(EXTENTS_AT, 3), FPA_EPARSE, "short");
    REFUSED_AS(name, load_changed(EXTENTS_AT + 7, 0x40), FPA_EPARSE, "corrupt holds");
    REFUSED_AS(name, load_changed(VERSION_AT, 4), FPA_EPARSE, "newer");

    fpa_set_error_handler(NULL, NULL);
    unsigned char bytes[SIZE];
    read_version_2(bytes);
    fpa_t x;
    for (size_t at = 0; at < SIZE; at++) {
        FILE *f = fmemopen(bytes, at + 1, "r");
        EXPECT(at + 1 == SIZE || fpa_init_load_stream(x, f) == FPA_EPARSE, "%zu bytes were loaded", at + 1);
        (void)fclose(f);
        bytes[at] ^= 1;
        EXPECT(fpa_init_load_memory(x, bytes, SIZE) == FPA_EPARSE, "a changed byte %zu was not noticed", at);
        bytes[at] ^= 1;
    }
}
END_TEST

START_TEST(text_has_a_line_for_each_run_of_the_last_axis)
{
    fpa_t x, again;
    CALL(fpa_init_load(x, VERSION_2));
    FILE *f = tmpfile();
    CALL(fpa_write_text(f, x, 0, FPA_RNDN));
    rewind(f);
    CALL(fpa_init_read_text(again, f, SMALL_PREC, FPA_RNDN));
    ck_assert(fpa_rank(again) == 2 && fpa_rows(again) == 6);
    EXPECT_COUNTING(again, -3);
    rewind(f);
    CALL(fpa_set_nan(x));
    CALL(fpa_read_text(x, f, FPA_RNDN));
    EXPECT_COUNTING(x, -3);
    ck_assert(fclose(f) == 0);
    CLEAR(x, again);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, version_2_opens_and_is_what_a_save_writes);
    tcase_add_test(tests, every_shape_comes_back_from_one_stream);
    tcase_add_test(tests, a_long_view_is_saved_piece_by_piece);
    tcase_add_loop_test(tests, version_1_serves_up_to_two_axes, 0, 7);
    tcase_add_test(tests, a_damaged_header_is_refused);
    tcase_add_test(tests, text_has_a_line_for_each_run_of_the_last_axis);
}
