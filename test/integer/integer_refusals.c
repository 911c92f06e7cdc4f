/* Each refused call on integers returns its status, says what is wrong, and changes nothing. */
#include <stdlib.h>
#include <string.h>

#include "harness/address_space.h"
#include "harness/integer/integer_operations.h"
#include "harness/refusal.h"
#include "harness/small_arrays.h"

enum { COUNT = 6, BITS = 40, UNWRITTEN = 77 };

/* Good arguments for every call. Each test ends by checking that none has changed. */
static mpa_t good, other;
static fpa_t reals;
static mpz_t *values, *unwritten;
static uint64_t words[COUNT];
static int32_t answers[COUNT];
static char *strings[COUNT];
static const char *const texts[COUNT] = {"1", "2", "3", "4", "5", "6"};

static void begin(void)
{
    values = new_integers(COUNT);
    unwritten = new_integers(COUNT);
    for (int i = 0; i < COUNT; i++) {
        mpz_set_si(values[i], 252 + i);
        mpz_set_ui(unwritten[i], UNWRITTEN);
        words[i] = answers[i] = UNWRITTEN;
    }
    upload_integers(good, values, COUNT, BITS);
    upload_integers(other, values, COUNT, BITS);
    init_counting(reals, 1, COUNT, 1);
}

static void expect_nothing_changed(void)
{
    EXPECT(take_flags() == 0, "a refused call raised a flag");
    for (int i = 0; i < COUNT; i++)
        EXPECT(mpz_cmp_ui(unwritten[i], UNWRITTEN) == 0 && words[i] == UNWRITTEN && answers[i] == UNWRITTEN &&
                   !strings[i],
               "a refused call wrote to entry %d of a host buffer", i);
    EXPECT_INTEGERS(good, values, "after refused calls");
    EXPECT_INTEGERS(other, values, "after refused calls");
    EXPECT_COUNTING(reals, 1);
    CLEAR_INTEGERS(good, other);
    fpa_clear(reals);
    free_integers(values, COUNT);
    free_integers(unwritten, COUNT);
}

/* ---- Operands ---- */

/* The operands are the results and then the sources. */
static fpa_status_t call(const struct integer_operation *operation, const mpa_ptr *x)
{
    if (operation->unary) return operation->unary(x[0], x[1]);
    if (operation->binary) return operation->binary(x[0], x[1], x[2]);
    if (operation->by_number) return operation->by_number(x[0], x[1], 3);
    if (operation->unary_pair) return operation->unary_pair(x[0], x[1], x[2]);
    if (operation->binary_pair) return operation->binary_pair(x[0], x[1], x[2], x[3]);
    return operation->pair_by_number(x[0], x[1], x[2], 3);
}

/* As mpa.h names them, one letter each. */
static const char *operand_names(const struct integer_operation *operation)
{
    if (integer_result_count(operation) == 2) return operation->divides ? "qrab" : "sra";
    if (operation->unary == mpa_set) return "rx";
    return operation->binary == mpa_shift_right ? "ran" : "rab";
}

enum role { AS_RESULT = 1, AS_SOURCE = 2 };

static void refuse_in_arithmetic(mpa_ptr bad, unsigned roles, fpa_status_t status, const char *also)
{
    for (size_t n = 0; n < integer_operation_count; n++) {
        const struct integer_operation *operation = &integer_operations[n];
        const int results = integer_result_count(operation);
        for (int i = 0; !operation->orders && i < results + integer_array_count(operation); i++) {
            if (!(roles & (i < results ? AS_RESULT : AS_SOURCE)) || (!bad && i < results && results == 2)) continue;
            mpa_ptr operands[] = {good, other, good, good};
            operands[i] = bad;
            char name[32], named[64];
            (void)snprintf(name, sizeof name, "mpa_%s", operation->name);
            (void)snprintf(named, sizeof named, "%c %s", operand_names(operation)[i], also);
            REFUSED_AS(name, call(operation, operands), status, named);
        }
    }
}

static void refuse_as_result(mpa_ptr bad, fpa_status_t status)
{
    refuse_in_arithmetic(bad, AS_RESULT, status, "");
    REFUSED(mpa_set_mpz(bad, unwritten), status, "r");
    REFUSED(mpa_set_ui(bad, words), status, "r");
    REFUSED(mpa_set_at(bad, 0, unwritten[0]), status, "r");
    REFUSED(mpa_import(bad, words, 1, 1), status, "r");
    REFUSED(mpa_set_str(bad, texts, 10), status, "r");
    REFUSED(mpa_fill_ui(bad, 1), status, "r");
    REFUSED(mpa_fill_mpz(bad, unwritten[0]), status, "r");
    REFUSED(mpa_fill_str(bad, "1", 10), status, "r");
    REFUSED(mpa_urandom(bad, 1), status, "r");
    REFUSED(fpa_get_mpa(bad, reals, FPA_RNDN), status, "r");
    REFUSED(mpa_select(bad, reals, good, good), status, "r");
}

static void refuse_as_source(mpa_ptr bad, fpa_status_t status)
{
    refuse_in_arithmetic(bad, AS_SOURCE, status, "");
    REFUSED(fpa_set_mpa(reals, bad, FPA_RNDN), status, "x");
    REFUSED(mpa_cmp(answers, bad, good), status, "a");
    REFUSED(mpa_cmp(answers, good, bad), status, "b");
    REFUSED(mpa_equal(reals, bad, good), status, "a");
    REFUSED(mpa_equal(reals, good, bad), status, "b");
    REFUSED(mpa_less(reals, bad, good), status, "a");
    REFUSED(mpa_less(reals, good, bad), status, "b");
    REFUSED(mpa_select(good, reals, bad, good), status, "a");
    REFUSED(mpa_select(good, reals, good, bad), status, "b");
}

static void refuse_everywhere(mpa_ptr bad, fpa_status_t status)
{
    refuse_as_result(bad, status);
    refuse_as_source(bad, status);
    REFUSED(mpa_get_mpz(unwritten, bad), status, "x");
    REFUSED(mpa_get_ui(words, bad), status, "x");
    REFUSED(mpa_get_at(unwritten[0], bad, 0), status, "x");
    REFUSED(mpa_export(words, bad, 8, 1), status, "x");
    REFUSED(mpa_get_str(strings, 10, bad), status, "x");
}

static void refuse_float(fpa_ptr bad)
{
    REFUSED(fpa_set_mpa(bad, good, FPA_RNDN), FPA_EINVAL, "r");
    REFUSED(fpa_get_mpa(good, bad, FPA_RNDN), FPA_EINVAL, "x");
    REFUSED(mpa_equal(bad, good, good), FPA_EINVAL, "r");
    REFUSED(mpa_less(bad, good, good), FPA_EINVAL, "r");
    REFUSED(mpa_select(good, bad, good, other), FPA_EINVAL, "cond");
}

START_TEST(null_empty_and_mistaken_handles)
{
    begin();
    mpa_t empty = {{NULL}}, v;
    fpa_t no_floats = {{NULL}};
    for (int i = 0; i < 2; i++) {
        mpa_ptr bad = i ? empty : NULL;
        refuse_everywhere(bad, FPA_EINVAL);
        refuse_float(i ? no_floats : NULL);
        REFUSED(mpa_init_view(v, bad, 0, 1, 1), FPA_EINVAL, "x");
        REFUSED(mpa_advance(bad, 1), FPA_EINVAL, "view");
        REFUSED_AS("mpa_count", mpa_count(bad) ? FPA_OK : FPA_EINVAL, FPA_EINVAL, "x");
        REFUSED_AS("mpa_bits", mpa_bits(bad) ? FPA_OK : FPA_EINVAL, FPA_EINVAL, "x");
        mpa_clear(bad);
    }
    refuse_everywhere((mpa_ptr)reals, FPA_EINVAL);
    refuse_float((fpa_ptr)good);
    REFUSED(mpa_init_view(v, (mpa_ptr)reals, 0, 1, 1), FPA_EINVAL, "x floats");
    mpa_curve_t curve;
    CALL(mpa_curve_init_named(curve, "SM2"));
    refuse_everywhere((mpa_ptr)curve, FPA_EINVAL);
    REFUSED(mpa_mont_sqr(good, good, (mpa_mod_ptr)curve), FPA_EINVAL, "m curve moduli");
    REFUSED(mpa_ec_mul(good, other, good, good, good, (mpa_curve_ptr)good), FPA_EINVAL, "c integers curve");
    mpa_curve_clear(curve);
    REFUSED(mpa_init(NULL, 1, 1), FPA_EINVAL, "r");
    REFUSED(mpa_init_temp(NULL, 1), FPA_EINVAL, "t");
    REFUSED(mpa_init_view(NULL, good, 0, 1, 1), FPA_EINVAL, "v");
    expect_nothing_changed();
}
END_TEST

START_TEST(null_buffers)
{
    begin();
    REFUSED(mpa_set_mpz(good, NULL), FPA_EINVAL, "v");
    REFUSED(mpa_get_mpz(NULL, good), FPA_EINVAL, "v");
    REFUSED(mpa_set_ui(good, NULL), FPA_EINVAL, "v");
    REFUSED(mpa_get_ui(NULL, good), FPA_EINVAL, "v");
    REFUSED(mpa_set_at(good, 0, NULL), FPA_EINVAL, "v");
    REFUSED(mpa_get_at(NULL, good, 0), FPA_EINVAL, "v");
    REFUSED(mpa_import(good, NULL, 1, 1), FPA_EINVAL, "bytes");
    REFUSED(mpa_export(NULL, good, 8, 1), FPA_EINVAL, "bytes");
    REFUSED(mpa_set_str(good, NULL, 10), FPA_EINVAL, "v");
    REFUSED(mpa_set_str(good, ((const char *[]){"1", "2", "3", "4", NULL, "6"}), 10), FPA_EINVAL, "4");
    REFUSED(mpa_get_str(NULL, 10, good), FPA_EINVAL, "out");
    REFUSED(mpa_fill_mpz(good, NULL), FPA_EINVAL, "v");
    REFUSED(mpa_fill_str(good, NULL, 10), FPA_EINVAL, "s");
    REFUSED(mpa_cmp(NULL, good, good), FPA_EINVAL, "out");
    expect_nothing_changed();
}
END_TEST

#define INIT_FAILS(call, status, words)                                                                                \
    (*r = *good, REFUSED_AS(#call, call, status, words), EXPECT(!r->array, "%s left a handle", #call))

START_TEST(a_failed_init_leaves_an_empty_handle)
{
    begin();
    mpa_t r;
    INIT_FAILS(mpa_init(r, 1, 0), FPA_EINVAL, "bits 0");
    INIT_FAILS(mpa_init(r, 1, MPA_BITS_MAX + 1), FPA_ELIMIT, "bits 17179869185 17179869184");
    INIT_FAILS(mpa_init(r, 1, (UINT64_C(1) << 40) + 64), FPA_ELIMIT, "bits 17179869184");
    INIT_FAILS(mpa_init(r, 1, UINT64_MAX), FPA_ELIMIT, "bits 17179869184");
    INIT_FAILS(mpa_init(r, SIZE_MAX, 64), FPA_ELIMIT, "");
    INIT_FAILS(mpa_init(r, SIZE_MAX / (MPA_BITS_MAX / 8) + 2, MPA_BITS_MAX), FPA_ELIMIT, "");
    INIT_FAILS(mpa_init_temp(r, 0), FPA_EINVAL, "bits 0");
    INIT_FAILS(mpa_init_temp(r, MPA_BITS_MAX + 1), FPA_ELIMIT, "bits 17179869184");
    INIT_FAILS(mpa_init_view(r, good, COUNT, 1, 1), FPA_ESHAPE, "first 6");
    INIT_FAILS(mpa_init_view(r, good, 1, COUNT, 1), FPA_ESHAPE, "v");
    INIT_FAILS(mpa_init_view(r, good, 1, 3, -1), FPA_ESHAPE, "v");
    INIT_FAILS(mpa_init_view(r, good, 0, 3, PTRDIFF_MIN), FPA_ESHAPE, "v");
    REFUSED(mpa_init_view(good, good, 0, 1, 1), FPA_EINVAL, "v x");
    expect_nothing_changed();
}
END_TEST

START_TEST(lengths_indices_and_views)
{
    begin();
    mpa_t shorter, one, repeated, outside, shifted;
    CALL(mpa_init(shorter, COUNT - 1, BITS));
    CALL(mpa_init_view(one, other, 2, 1, 1));
    CALL(mpa_init_view(repeated, good, 0, COUNT, 0));
    CALL(mpa_init_view(outside, good, 0, COUNT, 1));
    CALL(mpa_init_view(shifted, good, 1, COUNT - 1, 1));
    CALL(mpa_advance(outside, 1));

    refuse_as_source(shorter, FPA_ESHAPE);
    refuse_in_arithmetic(shorter, AS_RESULT | AS_SOURCE, FPA_ESHAPE, "5 6");
    refuse_in_arithmetic(one, AS_RESULT, FPA_ESHAPE, "1 6");
    REFUSED(fpa_get_mpa(shorter, reals, FPA_RNDN), FPA_ESHAPE, "x 5 6");
    REFUSED(mpa_select(shorter, reals, one, one), FPA_ESHAPE, "cond 5 6");
    refuse_as_result(repeated, FPA_ESHAPE);
    refuse_everywhere(outside, FPA_ESHAPE);
    REFUSED(mpa_advance(good, 1), FPA_EINVAL, "view");
    REFUSED(mpa_advance(outside, PTRDIFF_MAX), FPA_ELIMIT, "elements");
    REFUSED(mpa_set_at(good, COUNT, unwritten[0]), FPA_ESHAPE, "i 6");
    REFUSED(mpa_get_at(unwritten[0], good, SIZE_MAX), FPA_ESHAPE, "i 6");

    /* Two results have one length, even if the sources would serve both, and share no element. */
    REFUSED(mpa_divrem(good, shorter, one, one), FPA_ESHAPE, "q r");
    REFUSED(mpa_divrem_ui(one, good, one, 3), FPA_ESHAPE, "q r");
    REFUSED(mpa_sqrtrem(good, one, one), FPA_ESHAPE, "s r");
    REFUSED(mpa_divrem(good, good, other, other), FPA_EINVAL, "q r");
    REFUSED(mpa_divrem_ui(good, good, other, 3), FPA_EINVAL, "q r");
    REFUSED(mpa_sqrtrem(good, good, other), FPA_EINVAL, "s r");
    mpa_clear(outside);
    CALL(mpa_init_view(outside, good, 0, COUNT - 1, 1));
    REFUSED(mpa_divrem(outside, shifted, one, one), FPA_EINVAL, "q r");

    /* With neither result there is nothing to do, but the sources are still checked. */
    CALL(mpa_divrem(NULL, NULL, good, other));
    CALL(mpa_sqrtrem(NULL, NULL, good));
    REFUSED(mpa_divrem_ui(NULL, NULL, NULL, 3), FPA_EINVAL, "a");
    CLEAR_INTEGERS(shorter, one, repeated, outside, shifted);
    expect_nothing_changed();
}
END_TEST

/* ---- Values ---- */

START_TEST(modes_bases_and_byte_orders)
{
    static const int bases[] = {-16, -1, 1, 63};
    static const int orders[] = {-2, 0, 2};
    begin();
    REFUSED(fpa_set_mpa(reals, good, (fpa_rm_t)9), FPA_EINVAL, "rnd 9");
    REFUSED(fpa_get_mpa(good, reals, (fpa_rm_t)9), FPA_EINVAL, "rnd 9");
    for (size_t i = 0; i < LENGTH(bases); i++) {
        REFUSED(mpa_set_str(good, texts, bases[i]), FPA_EINVAL, "base 62");
        REFUSED(mpa_fill_str(good, "0", bases[i]), FPA_EINVAL, "base 62");
        REFUSED(mpa_get_str(strings, bases[i], good), FPA_EINVAL, "base 62");
    }
    REFUSED(mpa_get_str(strings, 0, good), FPA_EINVAL, "base 0");
    for (size_t i = 0; i < LENGTH(orders); i++) {
        REFUSED(mpa_import(good, words, 1, orders[i]), FPA_EINVAL, "endian");
        REFUSED(mpa_export(words, good, 8, orders[i]), FPA_EINVAL, "endian");
    }
    REFUSED(mpa_import(good, words, 0, 1), FPA_EINVAL, "bytes_each");
    REFUSED(mpa_export(words, good, 0, 1), FPA_EINVAL, "bytes_each");
    REFUSED(mpa_import(good, words, SIZE_MAX / 2, 1), FPA_ELIMIT, "bytes_each");
    REFUSED(mpa_export(words, good, SIZE_MAX / 2, 1), FPA_ELIMIT, "bytes_each");
    expect_nothing_changed();
}
END_TEST

START_TEST(malformed_text)
{
    static const char *const malformed[] = {"", " ", "-", "12a", "1.5", "1e3", "0x10", "1\n2x"};
    begin();
    for (size_t i = 0; i < LENGTH(malformed); i++) {
        const char *const some[COUNT] = {"1", "2", "3", "4", malformed[i], malformed[i]};
        REFUSED(mpa_set_str(good, some, 10), FPA_EPARSE, "4");
        REFUSED(mpa_fill_str(good, malformed[i], 10), FPA_EPARSE, "s");
    }
    REFUSED(mpa_fill_str(good, "2", 2), FPA_EPARSE, "s");
    REFUSED(mpa_fill_str(good, "09", 0), FPA_EPARSE, "s");
    expect_nothing_changed();
}
END_TEST

/* Of a key it gives the index, the offset and the cause, and not four digits in a row. */
START_TEST(no_message_quotes_digits)
{
    enum { LONG = 5000, RUN = 4 };
    static const char key[] = "8796c3a5e1d2b4f09871";
    static const struct {
        const char *before, *after;
        int base;
        fpa_status_t status;
        const char *words;
    } cases[] = {
        {"", "", 10, FPA_EPARSE, "2 base 10 offset 4 larger"},
        {" 0", "", 0, FPA_EPARSE, "2 base 8 offset 2 larger"},
        {"0x", ":", 0, FPA_EPARSE, "2 base 16 offset 22 no digit"},
        {"+", "", 16, FPA_EPARSE, "2 offset 0 no digit"},
        {"-", "", 16, FPA_EDOMAIN, "2 negative"},
        {"", "", 16, FPA_EDOMAIN, "2 wide"},
    };
    begin();
    char *text = allocate(LONG + 64, 1);
    for (size_t n = 0; n < 2 * LENGTH(cases); n++) {
        (void)sprintf(text, "%s%s%s%*s", cases[n / 2].before, key, cases[n / 2].after, n % 2 ? LONG : 0, "");
        const char *const some[COUNT] = {"1", "2", text, "4", "5", "6"};
        REFUSED(mpa_set_str(good, some, cases[n / 2].base), cases[n / 2].status, cases[n / 2].words);
        for (const char *run = key; strlen(run) >= RUN; run++)
            EXPECT(!memmem(fpa_last_error(), strlen(fpa_last_error()), run, RUN), "\"%s\" quotes the key",
                   fpa_last_error());
    }
    free(text);
    REFUSED(mpa_fill_str(good, " \n", 10), FPA_EPARSE, "s no digits");
    expect_nothing_changed();
}
END_TEST

START_TEST(a_line_may_keep_its_end)
{
    mpa_t x;
    uint64_t got[3];
    CALL(mpa_init(x, LENGTH(got), BITS));
    CALL(mpa_set_str(x, (const char *const[]){"25\n", "25\r\n", " 0x19 \n"}, 0));
    CALL(mpa_get_ui(got, x));
    for (size_t i = 0; i < LENGTH(got); i++) EXPECT(got[i] == 25, "line %zu is read as %lu", i, got[i]);
    mpa_clear(x);
}
END_TEST

/* The message counts digits if the text was never converted. Zeros in front and spaces do not count. */
START_TEST(long_text)
{
    enum { LONG = 100000 };
    begin();
    char *text = memset(allocate(LONG + 1, 1), '7', LONG);
    REFUSED(mpa_fill_str(good, text, 10), FPA_EDOMAIN, "s 100000 digits 40");
    REFUSED(mpa_fill_str(good, text, 7), FPA_EPARSE, "s");
    text[0] = '-';
    REFUSED(mpa_fill_str(good, text, 10), FPA_EDOMAIN, "s negative");
    text[0] = '0';
    text[1] = 'x';
    REFUSED(mpa_fill_str(good, text, 0), FPA_EDOMAIN, "s 99998 digits 16");

    mpa_t x;
    CALL(mpa_init(x, 1, BITS));
    memset(text + 2, '0', LONG / 2);
    memset(text + LONG / 2, ' ', LONG / 2 - BITS / 4);
    CALL(mpa_fill_str(x, text, 0));
    uint64_t word = 0;
    CALL(mpa_get_ui(&word, x));
    EXPECT(word == 0x7777777777, "a long text gave %#lx", word);
    mpa_clear(x);
    free(text);
    expect_nothing_changed();
}
END_TEST

START_TEST(values_that_are_negative_or_too_wide)
{
    static const char *const unfit[] = {"-1", "10000000000", "10000000000000000", "100000000000000000000000000000001"};
    begin();
    mpz_t *some = new_integers(COUNT);
    for (size_t i = 0; i < LENGTH(unfit); i++) {
        mpz_set_str(some[4], unfit[i], 16);
        mpz_set(some[5], some[4]);
        REFUSED(mpa_set_mpz(good, some), FPA_EDOMAIN, "4");
        REFUSED(mpa_set_at(good, 1, some[4]), FPA_EDOMAIN, "v");
        REFUSED(mpa_fill_mpz(good, some[4]), FPA_EDOMAIN, "v");
        REFUSED(mpa_fill_str(good, unfit[i], 16), FPA_EDOMAIN, "s");
        REFUSED(mpa_set_str(good, ((const char *[]){"1", "2", "3", "4", unfit[i], unfit[i]}), 16), FPA_EDOMAIN, "4");
    }
    const uint64_t past = UINT64_C(1) << BITS;
    REFUSED(mpa_set_ui(good, ((uint64_t[]){1, 2, 3, past - 1, past, past})), FPA_EDOMAIN, "4");
    REFUSED(mpa_fill_ui(good, past), FPA_EDOMAIN, "v");

    enum { EACH = 20 };
    for (size_t byte = BITS / 8; byte < EACH; byte++) {
        unsigned char lowest_first[COUNT][EACH] = {{0}}, highest_first[COUNT][EACH] = {{0}};
        for (int n = 4; n < COUNT; n++) lowest_first[n][byte] = highest_first[n][EACH - 1 - byte] = 1;
        REFUSED(mpa_import(good, lowest_first, EACH, -1), FPA_EDOMAIN, "4");
        REFUSED(mpa_import(good, highest_first, EACH, 1), FPA_EDOMAIN, "4");
    }

    /* Element 4 is 256. */
    REFUSED(mpa_export(words, good, 1, 1), FPA_EDOMAIN, "4");
    REFUSED(mpa_export(words, good, 1, -1), FPA_EDOMAIN, "4");
    mpa_t x;
    CALL(mpa_init(x, COUNT, 7));
    REFUSED(mpa_import(x, ((unsigned char[]){1, 2, 3, 127, 128, 255}), 1, 1), FPA_EDOMAIN, "4");
    mpa_clear(x);
    for (long bit = 64; bit < 300; bit += 47) {
        for (int n = 4; n < COUNT; n++) mpz_ui_pow_ui(some[n], 2, bit);
        upload_integers(x, some, COUNT, 300);
        REFUSED(mpa_get_ui(words, x), FPA_EDOMAIN, "4");
        REFUSED(mpa_export(words, x, 8, 1), FPA_EDOMAIN, "4");
        mpa_clear(x);
    }
    free_integers(some, COUNT);
    expect_nothing_changed();
}
END_TEST

/* A long transfer goes in pieces, and on several threads. Still the first fault is named, and no piece is written. */
START_TEST(a_late_fault_in_a_long_array)
{
    enum { LONG_COUNT = 20000, LONG_BITS = 8000, FIRST = 9999 };
    mpz_t *some = new_integers(LONG_COUNT), *zeros = new_integers(LONG_COUNT);
    for (size_t n = 0; n < LONG_COUNT; n++) mpz_ui_pow_ui(some[n], 2, n < FIRST ? 1 : LONG_BITS);
    mpa_t x;
    CALL(mpa_init(x, LONG_COUNT, LONG_BITS));
    REFUSED(mpa_set_mpz(x, some), FPA_EDOMAIN, "9999");
    EXPECT_INTEGERS(x, zeros, "after a refused import");
    mpa_clear(x);

    uint64_t *got = allocate(LONG_COUNT, sizeof *got);
    upload_integers(x, some, LONG_COUNT, LONG_BITS + 1);
    REFUSED(mpa_get_ui(got, x), FPA_EDOMAIN, "9999");
    REFUSED(mpa_export(got, x, sizeof *got, -1), FPA_EDOMAIN, "9999");
    for (size_t n = 0; n < LONG_COUNT; n++) EXPECT(got[n] == 0, "a refused export wrote entry %zu", n);
    mpa_clear(x);
    free(got);
    free_integers(some, LONG_COUNT);
    free_integers(zeros, LONG_COUNT);
}
END_TEST

/* ---- Recordings ---- */

static fpa_loop_t loop;

static void begin_recording(void)
{
    CALL(fpa_loop_begin(loop));
    CALL(mpa_add(good, good, other));
}

static void expect_end_to_fail(const char *cause)
{
    EXPECT(fpa_loop_end(loop) != FPA_OK && !loop->loop, "the recording ended well after %s", cause);
}

#define SPOILS(call, status, words)                                                                                    \
    (begin_recording(), REFUSED_AS(#call, call, status, words), expect_end_to_fail(#call))

START_TEST(what_a_recording_refuses)
{
    begin();
    mpa_t t, v, longer, shifted;
    CALL(mpa_init_temp(t, BITS));
    CALL(mpa_init(longer, COUNT + 1, BITS));
    refuse_everywhere(t, FPA_EINVAL);
    REFUSED(mpa_init_view(v, t, 0, 1, 1), FPA_EINVAL, "temporary");

    SPOILS(mpa_get_mpz(unwritten, good), FPA_EINVAL, "recorded");
    SPOILS(mpa_get_ui(words, good), FPA_EINVAL, "recorded");
    SPOILS(mpa_get_at(unwritten[0], good, 0), FPA_EINVAL, "recorded");
    SPOILS(mpa_set_at(good, 0, unwritten[0]), FPA_EINVAL, "recorded");
    SPOILS(mpa_export(words, good, 8, 1), FPA_EINVAL, "recorded");
    SPOILS(mpa_get_str(strings, 10, good), FPA_EINVAL, "recorded");
    SPOILS(mpa_cmp(answers, good, other), FPA_EINVAL, "recorded");
    SPOILS(mpa_add(good, good, t), FPA_EINVAL, "temporary");
    SPOILS(mpa_divrem(t, good, t, other), FPA_EINVAL, "temporary");
    SPOILS(mpa_divrem(t, t, good, other), FPA_EINVAL, "q r");
    SPOILS(mpa_fill_str(good, "-1", 10), FPA_EDOMAIN, "s");
    SPOILS(mpa_sqr(longer, longer), FPA_ESHAPE, "");
    SPOILS(mpa_sqrtrem(NULL, longer, longer), FPA_ESHAPE, "");

    /* A second result counts as written. */
    CALL(mpa_init_view(v, longer, 0, COUNT, 1));
    CALL(mpa_init_view(shifted, longer, 1, COUNT, 1));
    begin_recording();
    CALL(mpa_divrem(t, v, good, other));
    CALL(mpa_set(good, shifted));
    expect_end_to_fail("a shifted read of a remainder");
    EXPECT(strstr(fpa_last_error(), "element"), "a shifted read is reported as \"%s\"", fpa_last_error());
    CLEAR_INTEGERS(t, v, longer, shifted);
    expect_nothing_changed();
}
END_TEST

START_TEST(recorded_results_are_apart_where_they_have_slid_to)
{
    begin();
    mpa_t both, q, r;
    CALL(mpa_init(both, 2 * COUNT, BITS));
    CALL(mpa_init_view(q, both, 0, COUNT, 1));
    CALL(mpa_init_view(r, both, COUNT, COUNT, 1));
    begin_recording();
    CALL(mpa_advance(q, COUNT));
    CALL(mpa_divrem(q, r, good, other));
    expect_end_to_fail("a quotient that slides onto its remainder");
    EXPECT(strstr(fpa_last_error(), "share an element"), "that is reported as \"%s\"", fpa_last_error());

    fpa_loop_t apart;
    CALL(mpa_advance(r, -COUNT));
    CALL(fpa_loop_begin(apart));
    CALL(mpa_advance(q, COUNT));
    CALL(mpa_divrem(q, r, good, other));
    CALL(fpa_loop_end(apart));
    CALL(fpa_loop_run(apart, 1));
    uint64_t results[2 * COUNT];
    CALL(mpa_get_ui(results, both));
    for (int i = 0; i < 2 * COUNT; i++) EXPECT(results[i] == (i >= COUNT), "result %d is wrong", i);
    fpa_loop_clear(apart);
    CLEAR_INTEGERS(both, q, r);
    expect_nothing_changed();
}
END_TEST

/* GMP would abort. A number is 64 MiB, and a sum takes as much again on each thread. */
START_TEST(work_that_the_host_cannot_hold)
{
    const uint64_t bits = UINT64_C(1) << 29;
    mpa_t a, r, narrow, t;
    fpa_t same;
    fpa_loop_t loop;
    CALL(mpa_init(a, 2, bits));
    CALL(mpa_init(r, 2, bits));
    CALL(mpa_init(narrow, 2, 64));
    CALL(mpa_init_temp(t, 2 * bits));
    CALL(fpa_init(same, 2, 2));
    CALL(mpa_urandom(a, 1));
    CALL(mpa_set(r, a));
    CALL(fpa_loop_begin(loop));
    CALL(mpa_add_ui(r, r, 1));
    CALL(mpa_set(t, a));
    CALL(fpa_loop_end(loop));

    leave_memory(100);
    REFUSED(mpa_mul(r, a, a), FPA_ENOMEM, "needs bytes");
    REFUSED(mpa_divrem(r, NULL, a, a), FPA_ENOMEM, "needs bytes");
    REFUSED(mpa_sqrtrem(NULL, r, a), FPA_ENOMEM, "needs bytes");
    REFUSED(mpa_gcd(r, a, a), FPA_ENOMEM, "needs bytes");
    REFUSED(fpa_loop_run(loop, 1), FPA_ENOMEM, "needs bytes");
    char *out[2] = {NULL};
    REFUSED(mpa_get_str(out, 10, a), FPA_ENOMEM, "strings");

    /* There is room for one thread, and a shift takes no more than its result's width. */
    CALL(mpa_xor(r, r, a));
    CALL(mpa_add(r, r, a));
    CALL(mpa_fill_ui(narrow, 1));
    CALL(mpa_mul_2exp(narrow, narrow, MPA_BITS_MAX));
    EXPECT(take_flags() == FPA_FLAG_OVERFLOW, "a long shift did not overflow");
    leave_memory(RLIM_INFINITY);
    CALL(mpa_equal(same, r, a));
    CALL(fpa_get_ui(words, same, FPA_RNDN));
    EXPECT(words[0] == 1 && words[1] == 1, "a refused call changed its result");
    fpa_loop_clear(loop);
    fpa_clear(same);
    CLEAR_INTEGERS(a, r, narrow, t);
}
END_TEST

START_TEST(an_element_that_cannot_pass_through_the_host)
{
    mpa_t x;
    CALL(mpa_init(x, 1, UINT64_C(1) << 30));
    CALL(mpa_set_ui(x, &(uint64_t){5}));
    leave_memory(100);
    REFUSED(mpa_set_ui(x, &(uint64_t){6}), FPA_ENOMEM, "needs 134217728 bytes");
    REFUSED(mpa_get_ui(words, x), FPA_ENOMEM, "needs 134217728 bytes");
    leave_memory(RLIM_INFINITY);
    CALL(mpa_get_ui(words, x));
    EXPECT(words[0] == 5, "a refused import left %lu", words[0]);
    mpa_clear(x);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, null_empty_and_mistaken_handles);
    tcase_add_test(tests, null_buffers);
    tcase_add_test(tests, a_failed_init_leaves_an_empty_handle);
    tcase_add_test(tests, lengths_indices_and_views);
    tcase_add_test(tests, modes_bases_and_byte_orders);
    tcase_add_test(tests, malformed_text);
    tcase_add_test(tests, no_message_quotes_digits);
    tcase_add_test(tests, a_line_may_keep_its_end);
    tcase_add_test(tests, long_text);
    tcase_add_test(tests, values_that_are_negative_or_too_wide);
    tcase_add_test(tests, a_late_fault_in_a_long_array);
    tcase_add_test(tests, what_a_recording_refuses);
    tcase_add_test(tests, recorded_results_are_apart_where_they_have_slid_to);
    tcase_add_test(tests, on_gpu() ? an_element_that_cannot_pass_through_the_host : work_that_the_host_cannot_hold);
}
