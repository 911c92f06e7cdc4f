/* Integer arrays and their views, and every way into and out of them. */
#include <stdlib.h>
#include <string.h>

#include "harness/integer/integers.h"
#include "harness/random.h"
#include "harness/real/plan.h"
#include "harness/values.h"

enum { COUNT = 37 };

static const long widths[] = {
    1, 2, 7, 8, 31, 32, 33, 63, 64, 65, 127, 128, 129, 255, 521, 1024, 4097, 65535, GROUP_BITS_MAX};

/* Calls that run a kernel get these alone. */
static const long kernel_widths[] = {1, 33, 64, 65, 128, 1100};

/* Patterns, with 0 and the largest value among them. */
static mpz_t *draw_values(long bits)
{
    mpz_t *values = random_integers(COUNT, bits);
    mpz_set_ui(values[1], 0);
    set_ones(values[2], bits);
    return values;
}

START_TEST(a_new_array_is_all_zero)
{
    mpz_t *zeros = new_integers(COUNT);
    for (size_t i = 0; i < LENGTH(widths); i++) {
        /* The new array is likely to get this one's memory. */
        mpa_t x;
        init_integer_ones(x, COUNT, widths[i]);
        mpa_clear(x);
        EXPECT(!x->array, "the handle is not empty");
        mpa_clear(x);
        CALL(mpa_init(x, COUNT, (uint64_t)widths[i]));
        EXPECT(mpa_count(x) == COUNT && mpa_bits(x) == (uint64_t)widths[i], "%zu of %lu bits", mpa_count(x),
               mpa_bits(x));
        EXPECT_INTEGERS(x, zeros, "a new array");
        mpa_clear(x);
    }
    expect_raised(0, "mpa_init");
    free_integers(zeros, COUNT);
}
END_TEST

START_TEST(an_empty_array_takes_every_call)
{
    mpa_t none, other, scalar;
    fpa_t reals;
    CALL(mpa_init(none, 0, 2));
    CALL(mpa_init(other, 0, 100));
    CALL(fpa_init(reals, 0, 53));
    init_integer_ones(scalar, 1, 100);
    uint64_t word = 7;
    int32_t answer = 7;
    const char *text = "never read";
    char *out = NULL;
    CALL(mpa_set_ui(none, &word));
    CALL(mpa_get_ui(&word, none));
    CALL(mpa_import(none, &word, 8, 1));
    CALL(mpa_export(&word, none, 8, -1));
    CALL(mpa_set_str(none, &text, 10));
    CALL(mpa_get_str(&out, 10, none));
    CALL(mpa_fill_ui(none, 3));
    CALL(mpa_urandom(none, 1));
    CALL(mpa_mul(none, scalar, scalar));
    CALL(mpa_divrem_ui(none, other, scalar, 0));
    CALL(mpa_sqrtrem(none, NULL, other));
    CALL(mpa_cmp(&answer, none, scalar));
    CALL(mpa_cmp(&answer, scalar, none));
    CALL(mpa_less(reals, none, scalar));
    CALL(fpa_set_mpa(reals, scalar, FPA_RNDN));
    CALL(fpa_get_mpa(none, reals, FPA_RNDN));
    EXPECT(word == 7 && answer == 7 && !out, "an empty array wrote an answer");
    expect_raised(0, "an empty array");
    CLEAR_INTEGERS(none, other, scalar);
    fpa_clear(reals);
}
END_TEST

START_TEST(whole_arrays_and_single_elements_go_through_mpz)
{
    mpz_t z;
    mpz_init(z);
    for (size_t i = 0; i < LENGTH(widths); i++) {
        mpz_t *values = draw_values(widths[i]), *got = random_integers(COUNT, 3000);
        mpa_t x;
        init_integer_ones(x, COUNT, widths[i]);
        CALL(mpa_set_mpz(x, values));
        for (size_t n = 0; n < COUNT; n += 2) mpz_neg(got[n], got[n]);
        CALL(mpa_get_mpz(got, x));
        for (size_t n = 0; n < COUNT; n++) {
            mpz_set_si(z, -1);
            CALL(mpa_get_at(z, x, n));
            EXPECT(mpz_cmp(got[n], values[n]) == 0 && mpz_cmp(z, values[n]) == 0,
                   "element %zu of %ld bits is 0x%Zx, and came back as 0x%Zx and 0x%Zx", n, widths[i], values[n],
                   got[n], z);
        }
        for (size_t n = 0; n < COUNT; n += 2) {
            random_integer(values[n], widths[i]);
            CALL(mpa_set_at(x, n, values[n]));
        }
        EXPECT_INTEGERS(x, values, "mpa_set_at");
        mpa_clear(x);
        free_integers(values, COUNT);
        free_integers(got, COUNT);
    }
    expect_raised(0, "a transfer");
    mpz_clear(z);
}
END_TEST

START_TEST(machine_words_go_in_and_out)
{
    for (size_t i = 0; i < LENGTH(widths); i++) {
        mpz_t *values = draw_values(smaller(widths[i], 64));
        uint64_t words[COUNT], got[COUNT + 1];
        for (size_t n = 0; n < COUNT; n++) words[n] = mpz_get_ui(values[n]);
        mpa_t x;
        init_integer_ones(x, COUNT, widths[i]);
        CALL(mpa_set_ui(x, words));
        EXPECT_INTEGERS(x, values, "mpa_set_ui");
        memset(got, 0xff, sizeof got);
        CALL(mpa_get_ui(got, x));
        EXPECT(memcmp(got, words, sizeof words) == 0 && got[COUNT] == UINT64_MAX, "mpa_get_ui of %ld bits", widths[i]);
        mpa_clear(x);
        free_integers(values, COUNT);
    }
    expect_raised(0, "a transfer");
}
END_TEST

/* The buffers start at an odd address, and have a guard at each end. */
static void try_bytes(long bits, size_t each, int endian)
{
    enum { GUARD = 0xa5 };
    const size_t size = COUNT * each + 2;
    mpz_t *values = draw_values(smaller(bits, 8 * (long)each));
    unsigned char *bytes = allocate(size, 1), *got = allocate(size, 1);
    for (size_t n = 0; n < COUNT; n++) {
        const size_t used = (mpz_sizeinbase(values[n], 2) + 7) / 8;
        mpz_export(bytes + 1 + n * each + (endian == 1 ? each - used : 0), NULL, endian, 1, 0, 0, values[n]);
    }
    bytes[0] = bytes[size - 1] = GUARD;
    mpa_t x;
    init_integer_ones(x, COUNT, bits);
    CALL(mpa_import(x, bytes + 1, each, endian));
    EXPECT_INTEGERS(x, values, endian == 1 ? "mpa_import, highest first" : "mpa_import, lowest first");
    memset(got, GUARD, size);
    CALL(mpa_export(got + 1, x, each, endian));
    for (size_t i = 0; i < size; i++)
        EXPECT(got[i] == bytes[i], "mpa_export of %ld bits to %zu bytes, endian %d: byte %zu is %#x, and not %#x", bits,
               each, endian, i - 1, got[i], bytes[i]);
    mpa_clear(x);
    free(bytes);
    free(got);
    free_integers(values, COUNT);
}

START_TEST(bytes_go_in_and_out_in_either_order)
{
    for (size_t i = 0; i < LENGTH(widths); i++) {
        const size_t least = (size_t)(widths[i] + 7) / 8;
        const size_t sizes[] = {least, least + 1, 2 * least + 19, (least + 1) / 2, 1, 3};
        for (size_t k = 0; k < 2 * LENGTH(sizes); k++) try_bytes(widths[i], sizes[k / 2], k % 2 ? 1 : -1);
    }
    expect_raised(0, "a transfer");
}
END_TEST

static void try_strings(long bits, int base)
{
    mpz_t *values = draw_values(bits);
    char *texts[COUNT], *got[COUNT];
    for (size_t n = 0; n < COUNT; n++) texts[n] = mpz_get_str(NULL, base, values[n]);
    mpa_t x;
    init_integer_ones(x, COUNT, bits);
    CALL(mpa_set_str(x, (const char *const *)texts, base));
    EXPECT_INTEGERS(x, values, "mpa_set_str");
    CALL(mpa_get_str(got, base, x));
    for (size_t n = 0; n < COUNT; n++) {
        EXPECT(strcmp(got[n], texts[n]) == 0, "in base %d, %s came back as %s", base, texts[n], got[n]);
        free(texts[n]);
    }
    fpa_free_str(got, COUNT);
    mpa_clear(x);
    free_integers(values, COUNT);
}

START_TEST(strings_go_in_and_out_in_every_base)
{
    for (int base = 2; base <= 62; base++) try_strings(random_boundary(300), base);
    for (size_t i = 0; i < LENGTH(widths); i++) try_strings(widths[i], i % 2 ? 10 : (int)random_between(2, 62));

    const char *const spellings[] = {"255", "0xff", "0XFF", "0377", "0b11111111", "  2 5 5 ", "0x0000000000000000000ff",
                                     "-0"};
    mpz_t *values = new_integers(LENGTH(spellings));
    for (size_t n = 0; n + 1 < LENGTH(spellings); n++) mpz_set_ui(values[n], 255);
    mpa_t x;
    init_integer_ones(x, LENGTH(spellings), 8);
    CALL(mpa_set_str(x, spellings, 0));
    EXPECT_INTEGERS(x, values, "mpa_set_str in base 0");
    mpa_clear(x);
    free_integers(values, LENGTH(spellings));
    expect_raised(0, "a transfer");
}
END_TEST

START_TEST(one_value_fills_every_element)
{
    mpz_t *values = new_integers(COUNT);
    for (size_t i = 0; i < 3 * LENGTH(kernel_widths); i++) {
        const long bits = kernel_widths[i / 3];
        random_full_integer(values[0], i % 3 ? bits : smaller(bits, 64));
        if (bits == 1) mpz_set_ui(values[0], 0);
        for (size_t n = 1; n < COUNT; n++) mpz_set(values[n], values[0]);
        char *text = mpz_get_str(NULL, 36, values[0]);
        mpa_t x;
        init_integer_ones(x, COUNT, bits);
        if (i % 3 == 0) CALL(mpa_fill_ui(x, mpz_get_ui(values[0])));
        if (i % 3 == 1) CALL(mpa_fill_mpz(x, values[0]));
        if (i % 3 == 2) CALL(mpa_fill_str(x, text, 36));
        EXPECT_INTEGERS(x, values, "a fill");
        mpa_clear(x);
        free(text);
    }
    expect_raised(0, "a fill");
    free_integers(values, COUNT);
}
END_TEST

/* Each element is its index, at the top and at the bottom, so one that lands in the wrong place shows. */
START_TEST(an_array_longer_than_the_staging_buffers)
{
    enum { BITS = 16000, EACH = BITS / 8 };
    const size_t count = settings.effort ? 20011 : 211;
    uint32_t *words = allocate(count, EACH), *got = allocate(count, EACH);
    for (size_t n = 0; n < count; n++) words[n * EACH / 4] = words[(n + 1) * EACH / 4 - 1] = (uint32_t)n;
    mpa_t x, reversed;
    CALL(mpa_init(x, count, BITS));
    CALL(mpa_init_view(reversed, x, count - 1, count, -1));
    CALL(mpa_import(reversed, words, EACH, -1));
    mpz_t *values = download_integers(x);
    CALL(mpa_set_mpz(reversed, values));
    CALL(mpa_export(got, x, EACH, -1));
    EXPECT(memcmp(got, words, count * EACH) == 0, "two reversals changed an array");
    for (size_t n = 0; n < count; n++)
        EXPECT((uint32_t)mpz_get_ui(values[n]) == count - 1 - n, "element %zu is 0x%Zx", n, values[n]);
    CLEAR_INTEGERS(x, reversed);
    free_integers(values, count);
    free(words);
    free(got);
}
END_TEST

/* The widest element that a buffer holds beside a header, the next, a whole buffer, and one of several buffers. */
enum { BUFFER_BITS = 8 * (8 << 20) };
static const long buffer_widths[] = {BUFFER_BITS - 128, BUFFER_BITS - 127, BUFFER_BITS + 1, 3 * BUFFER_BITS + 77};

/* No two limbs are alike, so a part that lands in the wrong place shows. */
static mpz_t *draw_large(size_t count, long bits)
{
    mpz_t *values = new_integers(count);
    for (size_t n = 0; n < count; n++) {
        const mp_size_t size = (bits + 63) / 64;
        mp_limb_t *limbs = mpz_limbs_write(values[n], size);
        for (mp_size_t i = 0; i < size; i++) limbs[i] = random_word();
        mpz_limbs_finish(values[n], size);
        mpz_tdiv_r_2exp(values[n], values[n], bits);
        mpz_setbit(values[n], bits - 1);
    }
    if (count > 1) mpz_tdiv_q_2exp(values[1], values[1], bits / 2);
    return values;
}

static void expect_large(mpa_srcptr x, mpz_t *values, const char *what)
{
    mpz_t *got = download_integers(x);
    for (size_t n = 0; n < mpa_count(x); n++)
        EXPECT(mpz_cmp(got[n], values[n]) == 0, "after %s, element %zu of %lu bits is wrong", what, n, mpa_bits(x));
    free_integers(got, mpa_count(x));
}

static void try_large_bytes(mpa_ptr x, size_t each, int endian)
{
    const size_t count = mpa_count(x);
    mpz_t *values = draw_large(count, (long)mpa_bits(x));
    unsigned char *bytes = allocate(count, each), *got = memset(allocate(count, each), 0xff, count * each);
    for (size_t n = 0; n < count; n++) {
        const size_t used = (mpz_sizeinbase(values[n], 2) + 7) / 8;
        mpz_export(bytes + n * each + (endian == 1 ? each - used : 0), NULL, endian, 1, 0, 0, values[n]);
    }
    CALL(mpa_import(x, bytes, each, endian));
    expect_large(x, values, "mpa_import");
    CALL(mpa_export(got, x, each, endian));
    EXPECT(memcmp(got, bytes, count * each) == 0, "mpa_export to %zu bytes, endian %d, is wrong", each, endian);
    free(bytes);
    free(got);
    free_integers(values, count);
}

static void try_large_strings(mpa_ptr x)
{
    const size_t count = mpa_count(x);
    mpz_t *values = draw_large(count, (long)mpa_bits(x));
    char **texts = allocate(count, sizeof *texts), **got = allocate(count, sizeof *got);
    for (size_t n = 0; n < count; n++) texts[n] = mpz_get_str(NULL, 16, values[n]);
    CALL(mpa_set_str(x, (const char *const *)texts, 16));
    expect_large(x, values, "mpa_set_str");
    CALL(mpa_get_str(got, 16, x));
    for (size_t n = 0; n < count; n++) {
        EXPECT(strcmp(got[n], texts[n]) == 0, "mpa_get_str of element %zu is wrong", n);
        free(texts[n]);
    }
    fpa_free_str(got, count);
    free(got);
    free(texts);
    free_integers(values, count);
}

START_TEST(elements_around_and_over_a_staging_buffer)
{
    const long bits = buffer_widths[_i / 2];
    const size_t count = _i % 2 ? 3 : 1, least = (size_t)(bits + 7) / 8;
    mpz_t *values = draw_large(count + 1, bits);
    mpa_t x;
    CALL(mpa_init(x, count, (uint64_t)bits));
    CALL(mpa_set_mpz(x, values));
    expect_large(x, values, "mpa_set_mpz");
    mpz_swap(values[count / 2], values[count]);
    CALL(mpa_set_at(x, count / 2, values[count / 2]));
    expect_large(x, values, "mpa_set_at");
    CALL(mpa_get_at(values[count], x, count - 1));
    EXPECT(mpz_cmp(values[count], values[count - 1]) == 0, "mpa_get_at of %ld bits is wrong", bits);
    free_integers(values, count + 1);

    try_large_bytes(x, least, count == 1 ? 1 : -1);
    try_large_bytes(x, (least + 20) | 1, count == 1 ? -1 : 1);
    try_large_strings(x);
    expect_raised(0, "a transfer");
    mpa_clear(x);
}
END_TEST

/* ---- Random values ---- */

static mpz_t *draw_uniform(size_t count, long bits, uint64_t seed)
{
    mpa_t x;
    init_integer_ones(x, count, bits);
    CALL(mpa_urandom(x, seed));
    mpz_t *values = download_integers(x);
    mpa_clear(x);
    return values;
}

START_TEST(random_values_are_uniform_and_repeatable)
{
    enum { DRAWS = 1024, SIX_DEVIATIONS = 96 };
    for (size_t i = 0; i < LENGTH(kernel_widths); i++) {
        const long bits = kernel_widths[i];
        const uint64_t seed = random_word();
        force_lanes(1);
        mpz_t *values = draw_uniform(DRAWS, bits, seed), *others = draw_uniform(DRAWS, bits, seed + 1);
        force_lanes(4);
        mpz_t *again = draw_uniform(COUNT, bits, seed);
        for (size_t n = 0; n < DRAWS; n++) EXPECT(fits_in(values[n], bits), "0x%Zx has over %ld bits", values[n], bits);
        for (size_t n = 0; n < COUNT; n++)
            EXPECT(mpz_cmp(values[n], again[n]) == 0, "element %zu of %ld bits depends on the count or the lanes", n,
                   bits);
        for (long bit = 0; bit < bits; bit++) {
            long tallies[4] = {0};
            for (size_t n = 0; n < DRAWS; n++) {
                const int set = mpz_tstbit(values[n], bit);
                tallies[0] += set;
                tallies[1] += set ^ mpz_tstbit(others[n], bit);
                tallies[2] += set ^ mpz_tstbit(values[(n + 1) % DRAWS], bit);
                tallies[3] += set ^ mpz_tstbit(values[n], bit + 64);
            }
            for (size_t k = 0; k < LENGTH(tallies); k++)
                EXPECT(labs(tallies[k] - DRAWS / 2) < SIX_DEVIATIONS, "bit %ld of %ld: tally %zu is %ld of %d", bit,
                       bits, k, tallies[k], DRAWS);
        }
        free_integers(values, DRAWS);
        free_integers(others, DRAWS);
        free_integers(again, COUNT);
    }
    expect_raised(0, "mpa_urandom");
}
END_TEST

/* ---- Views ---- */

enum { VIEW_BITS = 100, TRACK = 90 };

struct span {
    size_t first, count;
    ptrdiff_t step;
};

static size_t position(struct span span, size_t n)
{
    return (size_t)((ptrdiff_t)span.first + (span.count == 1 ? 0 : (ptrdiff_t)n * span.step));
}

static struct span random_span(size_t count, bool written)
{
    const long most = smaller(3, (TRACK - 1) / larger(1, (long)count - 1));
    long step = random_between(written ? 1 : 0, most);
    const long reach = ((long)count - 1) * step;
    long first = random_between(0, random_coin() ? smaller(3, TRACK - 1 - reach) : TRACK - 1 - reach);
    if (random_below(3) == 0) {
        first += reach;
        step = -step;
    }
    return (struct span){(size_t)first, count, step};
}

static bool spans_meet(struct span a, struct span b)
{
    for (size_t n = 0; n < a.count * b.count; n++)
        if (position(a, n % a.count) == position(b, n / a.count)) return true;
    return false;
}

START_TEST(views_share_slide_and_outlive_their_array)
{
    mpz_t *model = random_integers(TRACK, VIEW_BITS), *values = new_integers(COUNT);
    mpa_t x, odd, inner;
    upload_integers(x, model, TRACK, VIEW_BITS);
    CALL(mpa_init_view(odd, x, 1, COUNT, 2));
    CALL(mpa_init_view(inner, odd, 30, 10, -3));
    EXPECT(mpa_count(inner) == 10 && mpa_bits(inner) == VIEW_BITS, "a view has the wrong count or width");

    uint64_t words[COUNT], got[COUNT];
    for (size_t n = 0; n < COUNT; n++) mpz_set_ui(model[1 + 2 * n], words[n] = random_word());
    CALL(mpa_set_ui(odd, words));
    CALL(mpa_get_ui(got, odd));
    EXPECT(memcmp(got, words, sizeof words) == 0, "words did not come back from a view");
    CALL(mpa_fill_ui(inner, 5));
    CALL(mpa_set_at(inner, 2, model[0]));
    for (size_t n = 0; n < 10; n++) mpz_set_ui(model[61 - 6 * n], 5);
    mpz_set(model[49], model[0]);
    EXPECT_INTEGERS(x, model, "an array that was written through views");

    /* Positions count within the view. */
    mpz_t *uniform = draw_uniform(10, VIEW_BITS, 9);
    CALL(mpa_urandom(inner, 9));
    for (size_t n = 0; n < 10; n++) mpz_set(model[61 - 6 * n], uniform[n]);
    EXPECT_INTEGERS(x, model, "random values in a view");

    CLEAR_INTEGERS(x, inner);
    init_integer_ones(x, TRACK, VIEW_BITS); /* it would take the memory, if that were free */
    CALL(mpa_advance(odd, -1000));
    CALL(mpa_advance(odd, 1003));
    for (size_t n = 0; n < COUNT; n++) mpz_set(values[n], model[4 + 2 * n]);
    EXPECT_INTEGERS(odd, values, "a view that has slid");
    CLEAR_INTEGERS(x, odd);
    free_integers(model, TRACK);
    free_integers(values, COUNT);
    free_integers(uniform, 10);
}
END_TEST

/* One difference, or one quotient and remainder, among views of one array. */
static void try_overlap(bool divides)
{
    const size_t count = (size_t)random_between(1, TRACK / 2 - 5);
    struct span spans[4]; /* two results and two sources */
    do {
        for (int i = 0; i < 4; i++) spans[i] = random_span(i < 2 || random_below(4) ? count : 1, i < 2);
    } while (divides && spans_meet(spans[0], spans[1]));

    mpz_t *before = random_integers(TRACK, VIEW_BITS), *after = new_integers(TRACK);
    for (size_t n = 0; n < TRACK; n++) {
        mpz_setbit(before[n], 0);
        mpz_set(after[n], before[n]);
    }
    for (size_t n = 0; n < count; n++) {
        mpz_srcptr a = before[position(spans[2], n)], b = before[position(spans[3], n)];
        if (divides)
            mpz_fdiv_qr(after[position(spans[0], n)], after[position(spans[1], n)], a, b);
        else
            mpz_sub(after[position(spans[0], n)], a, b);
    }

    mpa_t x, v[4];
    char what[200] = "";
    upload_integers(x, before, TRACK, VIEW_BITS);
    for (int i = 0; i < 4; i++) {
        CALL(mpa_init_view(v[i], x, spans[i].first, spans[i].count, spans[i].step));
        (void)snprintf(what + strlen(what), sizeof what - strlen(what), "%zu from %zu by %td, ", spans[i].count,
                       spans[i].first, spans[i].step);
    }
    (void)snprintf(what + strlen(what), sizeof what - strlen(what), "in %s", divides ? "divrem" : "sub");
    CALL(divides ? mpa_divrem(v[0], v[1], v[2], v[3]) : mpa_sub(v[0], v[2], v[3]));
    expect_raised(EXPECT_INTEGERS(x, after, what), what);
    CLEAR_INTEGERS(x, v[0], v[1], v[2], v[3]);
    free_integers(before, TRACK);
    free_integers(after, TRACK);
}

START_TEST(overlapping_views_act_as_if_sources_were_read_first)
{
    force_lanes(1);
    for (size_t round = 0; round < by_effort(40, 400); round++) try_overlap(round % 2);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_new_array_is_all_zero);
    tcase_add_test(tests, an_empty_array_takes_every_call);
    tcase_add_test(tests, whole_arrays_and_single_elements_go_through_mpz);
    tcase_add_test(tests, machine_words_go_in_and_out);
    tcase_add_test(tests, bytes_go_in_and_out_in_either_order);
    tcase_add_test(tests, strings_go_in_and_out_in_every_base);
    tcase_add_test(tests, one_value_fills_every_element);
    tcase_add_test(tests, an_array_longer_than_the_staging_buffers);
    tcase_add_loop_test(tests, elements_around_and_over_a_staging_buffer, 0, 2 * LENGTH(buffer_widths));
    tcase_add_test(tests, random_values_are_uniform_and_repeatable);
    tcase_add_test(tests, views_share_slide_and_outlive_their_array);
    tcase_add_test(tests, overlapping_views_act_as_if_sources_were_read_first);
}
