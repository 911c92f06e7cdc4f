/* Saved arrays in streams and in memory. files.c has the format itself. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "harness/random.h"
#include "harness/refusal.h"
#include "harness/values.h"

#define VERSION_1 TEST_DATA "/version-1.fpa"
enum { SIZE = 428, HEADER = 40, ROWS_AT = 16 };

static void read_version_1(unsigned char bytes[SIZE])
{
    FILE *f = fopen(VERSION_1, "rb");
    EXPECT(f && fread(bytes, 1, SIZE, f) == SIZE && fclose(f) == 0, "cannot read " VERSION_1);
}

static FILE *stream_of(const unsigned char *bytes, size_t size)
{
    FILE *f = tmpfile();
    EXPECT(f && fwrite(bytes, 1, size, f) == size && fseek(f, 0, SEEK_SET) == 0, "no temporary file");
    return f;
}

/* It clears `loaded`. */
static void expect_copy(fpa_ptr loaded, fpa_srcptr x)
{
    ck_assert(fpa_rows(loaded) == fpa_rows(x) && fpa_cols(loaded) == fpa_cols(x));
    ck_assert_int_eq(fpa_get_prec(loaded), fpa_get_prec(x));
    mpfr_t *values = download(x);
    expect_values(loaded, values, "a loaded array");
    free_values(values, fpa_count(x));
    fpa_clear(loaded);
}

START_TEST(the_bytes_are_a_files)
{
    unsigned char file[SIZE], room[SIZE + 2];
    read_version_1(file);
    fpa_t x, loaded;
    CALL(fpa_init_load(x, VERSION_1));
    ck_assert_uint_eq(fpa_saved_size(x), SIZE);

    memset(room, '#', sizeof room);
    CALL(fpa_save_memory(room + 1, SIZE + 1, x));
    ck_assert(room[0] == '#' && memcmp(room + 1, file, SIZE) == 0 && room[SIZE + 1] == '#');
    for (size_t size = SIZE; size <= SIZE + 1; size++) {
        CALL(fpa_init_load_memory(loaded, room + 1, size));
        expect_copy(loaded, x);
    }

    char *written = NULL;
    size_t size = 0;
    FILE *f = open_memstream(&written, &size);
    CALL(fpa_save_stream(f, x));
    ck_assert(size == SIZE && memcmp(written, file, SIZE) == 0 && fclose(f) == 0);
    free(written);
    fpa_clear(x);
}
END_TEST

/* The widest takes several pieces. Each is saved through its transpose. */
START_TEST(arrays_share_a_stream_with_the_callers_data)
{
    static const size_t cases[][3] = {{1, 0, 53}, {5, 0, 64}, {1, 1, 1}, {40, 9, 192}, {2, 600, 65536}, {3, 5, 65}};
    fpa_t views[LENGTH(cases)], x;
    FILE *f = tmpfile();
    long end = 0;
    for (size_t i = 0; i < LENGTH(cases); i++) {
        const size_t count = cases[i][0] * cases[i][1];
        mpfr_t *values = new_values(count, (fpa_prec_t)cases[i][2]);
        for (size_t j = 0; j < count; j++) random_significand(values[j], random_between(DEFAULT_EMIN, DEFAULT_EMAX));
        CALL(fpa_init_matrix(x, cases[i][0], cases[i][1], (fpa_prec_t)cases[i][2]));
        CALL(fpa_set_mpfr(x, values, FPA_RNDN));
        CALL(fpa_init_transpose(views[i], x));
        fpa_clear(x);
        free_values(values, count);

        ck_assert_int_eq(fputc((int)i, f), i);
        CALL(fpa_save_stream(f, views[i]));
        end += 1 + (long)fpa_saved_size(views[i]);
        ck_assert_int_eq(ftell(f), end);
    }
    rewind(f);
    for (size_t i = 0; i < LENGTH(cases); i++) {
        ck_assert_int_eq(fgetc(f), i);
        CALL(fpa_init_load_stream(x, f));
        expect_copy(x, views[i]);
        fpa_clear(views[i]);
    }
    ck_assert(!feof(f));
    REFUSED(fpa_init_load_stream(x, f), FPA_EPARSE, "f short 0");
    ck_assert(feof(f) && fclose(f) == 0);
}
END_TEST

static void expect_refusal(const unsigned char *bytes, size_t size, const char *words)
{
    fpa_t x;
    unsigned char *exact = memcpy(allocate(size + !size, 1), bytes, size); /* for a sanitizer to guard */
    memset(x, 0xff, sizeof x);
    REFUSED(fpa_init_load_memory(x, exact, size), FPA_EPARSE, words);
    EXPECT(!x->array, "a refusal left an array");
    free(exact);

    FILE *f = stream_of(bytes, size);
    memset(x, 0xff, sizeof x);
    REFUSED(fpa_init_load_stream(x, f), FPA_EPARSE, words);
    EXPECT(!x->array, "a refusal left an array");
    (void)fclose(f);
}

START_TEST(every_cut_and_every_flipped_bit_is_refused)
{
    unsigned char bytes[SIZE];
    read_version_1(bytes);
    for (size_t size = 0; size < SIZE; size++) expect_refusal(bytes, size, "short");
    for (size_t bit = 0; bit < 8 * SIZE; bit++) {
        bytes[bit / 8] ^= 1 << bit % 8;
        expect_refusal(bytes, SIZE, "cannot load");
        bytes[bit / 8] ^= 1 << bit % 8;
    }

    /* A load that took this header at its word would run out of memory. */
    memcpy(bytes + ROWS_AT, &(uint64_t){1ULL << 50}, sizeof(uint64_t));
    memcpy(bytes + HEADER - 4, &(uint32_t){crc32(0, bytes, HEADER - 4)}, sizeof(uint32_t));
    expect_refusal(bytes, SIZE, "short");
}
END_TEST

START_TEST(bad_arguments_are_refused)
{
    unsigned char bytes[SIZE] = {0};
    fpa_t x, r;
    CALL(fpa_init_load(x, VERSION_1));
    REFUSED(fpa_save_memory(bytes, SIZE - 1, x), FPA_EINVAL, "size 427 428");
    ck_assert_uint_eq(bytes[0], 0);
    REFUSED(fpa_save_memory(NULL, SIZE, x), FPA_EINVAL, "buffer null");
    REFUSED(fpa_save_stream(NULL, x), FPA_EINVAL, "f null");
    REFUSED(fpa_init_load_memory(NULL, bytes, SIZE), FPA_EINVAL, "r null");
    REFUSED(fpa_init_load_memory(r, NULL, SIZE), FPA_EINVAL, "buffer null");
    REFUSED(fpa_init_load_stream(r, NULL), FPA_EINVAL, "f null");
    REFUSED(fpa_save_memory(bytes, SIZE, r), FPA_EINVAL, "x empty");
    REFUSED_AS("fpa_saved_size", fpa_saved_size(r) == 0 ? FPA_EINVAL : FPA_OK, FPA_EINVAL, "x empty");

    FILE *input = fopen(VERSION_1, "rb"), *full = fopen("/dev/full", "wb");
    REFUSED(fpa_save_stream(input, x), FPA_EIO, "write f");
    REFUSED(fpa_save_stream(full, x), FPA_EIO, "write f space");
    REFUSED(fpa_init_load_stream(r, full), FPA_EIO, "read f");
    (void)fclose(input);

    /* The stream's mode counts, and not its descriptor's. */
    FILE *both = tmpfile();
    input = fdopen(dup(fileno(both)), "r");
    REFUSED(fpa_save_stream(input, x), FPA_EIO, "f writing");
    REFUSED(fpa_write_text(input, x, 0, FPA_RNDN), FPA_EIO, "f writing");
    ck_assert(fgetc(both) == EOF && fclose(both) == 0);
    (void)fclose(input);
    (void)fclose(full);
    fpa_clear(x);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_bytes_are_a_files);
    tcase_add_test(tests, arrays_share_a_stream_with_the_callers_data);

    /* Bytes are checked on the host, whichever back end holds the array. */
    if (on_gpu()) return;
    tcase_add_test(tests, every_cut_and_every_flipped_bit_is_refused);
    tcase_add_test(tests, bad_arguments_are_refused);
}
