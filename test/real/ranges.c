/* Arrays with an exponent range of their own, against MPFR's mpfr_check_range and mpfr_subnormalize. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "harness/real/families.h"
#include "harness/real/oracle.h"
#include "harness/refusal.h"
#include "harness/small_arrays.h"

static const struct float_format {
    fpa_prec_t prec;
    long emin, emax;
    bool subnormal;
    int lanes;
} formats[] = {
    {11, -23, 16, true, 0},   {24, -148, 128, true, 0}, {53, -1021, 1024, false, 0},
    {1, -2, 3, true, 0},      {5, 4, 4, true, 0},       {113, DEFAULT_EMIN, DEFAULT_EMAX, true, 0},
    {700, -900, 40, true, 4},
};
static const struct float_format *const binary16 = &formats[0];

static void init_in(fpa_ptr r, size_t count, const struct float_format *format)
{
    CALL(fpa_init(r, count, format->prec));
    CALL(fpa_set_range(r, format->emin, format->emax, format->subnormal));
}

static void round_by_mpfr(struct outcome *o, mpfr_srcptr exact, const struct float_format *format, mpfr_rnd_t mode)
{
    mpfr_clear_flags();
    int ternary = mpfr_set(o->value, exact, mode);
    mpfr_set_emin(format->emin);
    mpfr_set_emax(format->emax);
    ternary = mpfr_check_range(o->value, ternary, mode);
    if (format->subnormal) ternary = mpfr_check_range(o->value, mpfr_subnormalize(o->value, ternary, mode), mode);
    o->ternary = sign_of(ternary);
    o->flags = mpfr_flags_save();
    use_widest_range();
}

/* Ties-away rounds away from zero on the midpoint of the two directed results, and to nearest elsewhere. */
static void expect_for(struct outcome *o, mpfr_srcptr exact, const struct float_format *format)
{
    mpfr_rnd_t mode = (mpfr_rnd_t)o->mode;
    if (o->mode == FPA_RNDNA) {
        mpfr_t middle;
        mpfr_init2(middle, format->prec + 2);
        round_by_mpfr(o, exact, format, MPFR_RNDZ);
        mpfr_set(middle, o->value, MPFR_RNDN);
        round_by_mpfr(o, exact, format, MPFR_RNDA);
        mpfr_add(middle, middle, o->value, MPFR_RNDN);
        mpfr_div_2ui(middle, middle, 1, MPFR_RNDN);
        mode = mpfr_equal_p(middle, exact) ? MPFR_RNDA : MPFR_RNDN;
        mpfr_clear(middle);
    }
    round_by_mpfr(o, exact, format, mode);
    mark_zero(o, o->flags & FPA_FLAG_UNDERFLOW);
}

/* A number of the format or a midpoint, in any subnormal binade, under them all, or at either carry; and perhaps a
 * sticky bit far below. */
static void draw_exact(mpfr_ptr x, const struct float_format *format)
{
    const long exponents[] = {format->emin + random_between(-3, format->prec), format->emin + random_between(-2, 0),
                              format->emin + format->prec - 2, format->emax, format->emax + 1};
    const long exponent = smaller(larger(exponents[random_below(LENGTH(exponents))], DEFAULT_EMIN), DEFAULT_EMAX);
    const long kept = format->subnormal ? smaller(format->prec, exponent - format->emin + 1) : format->prec;
    mpz_t z;
    mpz_init(z);
    (random_coin() ? set_ones : random_pattern)(z, larger(kept + random_between(0, 1), 1));
    mpz_mul_2exp(z, z, (mp_bitcnt_t)random_between(1, 70));
    nudge(z);
    set_significand(x, z, exponent);
    if (random_coin()) mpfr_neg(x, x, MPFR_RNDN);
    mpz_clear(z);
}

/* The ways to write r = x, for a column x. */
enum writer {
    BY_SET,
    BY_IMPORT,
    BY_LOOP,
    BY_TEMPORARY,
    BY_SUM,
    BY_MATMUL,
    BY_CUMSUM,
    BY_GATHER,
    BY_SCATTER,
    BY_CALL,
    WRITERS
};

static void write_by(enum writer writer, fpa_ptr r, fpa_srcptr x, mpfr_t *values, const struct float_format *format,
                     fpa_rm_t mode)
{
    const size_t count = fpa_count(r);
    size_t *index = allocate(count, sizeof *index);
    for (size_t i = 0; i < count; i++) index[i] = i;
    fpa_t r_column, x_column, t;
    fpa_loop_t loop;
    CALL(fpa_init_transpose(r_column, r));
    CALL(fpa_init_transpose(x_column, x));
    CALL(writer == BY_TEMPORARY ? fpa_init_temp(t, format->prec)
                                : fpa_init(t, writer == BY_MATMUL ? 1 : count, format->prec));
    if (writer == BY_SET) CALL(fpa_mul_ui(r, x, 1, mode));
    if (writer == BY_IMPORT) CALL(fpa_set_mpfr(r, values, mode));
    if (writer == BY_LOOP || writer == BY_TEMPORARY) {
        CALL(fpa_loop_begin(loop));
        if (writer == BY_TEMPORARY) CALL(fpa_set_range(t, format->emin, format->emax, format->subnormal));
        CALL(fpa_set(writer == BY_LOOP ? r : t, x, mode));
        if (writer == BY_TEMPORARY) CALL(fpa_swap(r, t));
        CALL(fpa_loop_end(loop));
        CALL(fpa_loop_run(loop, 2));
        fpa_loop_clear(loop);
    }
    if (writer == BY_SUM) CALL(fpa_sum(r_column, x_column, mode));
    if (writer == BY_MATMUL) CALL(fpa_fill_ui(t, 1, mode) ? FPA_EINVAL : fpa_matmul(r_column, x_column, t, mode));
    if (writer == BY_CUMSUM) CALL(fpa_cumsum(r_column, x_column, -1, mode));
    if (writer == BY_GATHER) CALL(fpa_gather(r, x, index, mode));
    if (writer == BY_SCATTER) CALL(fpa_scatter(r, x, index, mode));
    if (writer == BY_CALL) {
        CALL(fpa_keep_ternary(t));
        CALL(fpa_set(t, x, mode));
        CALL((format->subnormal ? fpa_subnormalize : fpa_check_range)(t, format->emin, format->emax, mode));
        fpa_clear(r_column);
        CALL(fpa_swap(r, t));
    }
    CLEAR(r_column, x_column, t);
    free(index);
}

START_TEST(every_writer_rounds_once)
{
    const struct float_format *format = &formats[_i];
    const size_t count = (size_t)by_backend(400, 100, 400);
    random_restart((uint64_t)_i);
    force_lanes(format->lanes);
    mpfr_t *exact = new_values(count, format->prec + 75), *expected = new_values(count, format->prec);
    int8_t *ternary = allocate(count, 1);
    for (size_t turn = 0; turn < (size_t)WRITERS * MODES; turn++) {
        const enum writer writer = (enum writer)(turn / MODES);
        if (_i > 1 && settings.backend != ON_CPU && writer > BY_IMPORT) break;
        const size_t used = turn % 2 ? count : 1; /* one element shows its own flags */
        struct outcome o = {.mode = modes[(turn + (size_t)writer) % MODES], .options = random_options()};
        for (size_t i = 0; i < used; i++) draw_exact(exact[i], format);
        fpa_t r, x;
        init_in(r, used, format);
        upload(x, exact, used, format->prec + 75);
        CALL(fpa_set_options(o.options));
        take_flags();
        write_by(writer, r, x, exact, format, o.mode);
        const unsigned raised = take_flags();
        unsigned flags = 0;
        CALL(fpa_get_ternary(ternary, r));
        for (size_t i = 0; i < used; i++) {
            o.value = expected[i];
            expect_for(&o, exact[i], format);
            flags |= o.flags;
            EXPECT(ternary[i] == o.ternary, "writer %d, %s, %Ra: the ternary value is %d", writer, mode_name(o.mode),
                   exact[i], ternary[i]);
        }
        expect_values(r, expected, mode_name(o.mode));
        EXPECT(raised == flags, "writer %d, %s, %Ra: the flags are %#x, for %#x", writer, mode_name(o.mode), exact[0],
               raised, flags);
        CLEAR(r, x);
    }
    free_values(exact, count);
    free_values(expected, count);
    free(ternary);
}
END_TEST

/* ---- binary16 ---- */

static double from_binary16(unsigned bits)
{
    const int biased = bits >> 10 & 31, fraction = bits & 1023;
    const double size =
        biased == 31 ? (fraction ? NAN : INFINITY) : ldexp(fraction + (biased ? 1024 : 0), (biased ? biased : 1) - 25);
    return bits >> 15 ? -size : size;
}

/* Returns how many results differ from MPFR's. */
static size_t count_differences(int (*f)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t), mpfr_t *all,
                                const size_t *rows, size_t count, const float *got, mpfr_rnd_t mode)
{
    size_t wrong = 0;
#pragma omp parallel for reduction(+ : wrong) num_threads(settings.backend == ON_CUDA ? 16 : 2)
    for (size_t i = 0; i < count; i++) {
        MPFR_DECL_INIT(r, 11);
        mpfr_set_emin(binary16->emin);
        mpfr_set_emax(binary16->emax);
        for (size_t j = 0; j < 1 << 16; j++) {
            mpfr_subnormalize(r, f(r, all[rows[i]], all[j], mode), mode);
            const double expected = mpfr_get_d(r, MPFR_RNDN), value = got[i << 16 | j];
            wrong += isnan(expected) ? !isnan(value) : expected != value || !signbit(expected) != !signbit(value);
        }
    }
    use_widest_range();
    return wrong;
}

/* From effort 3 it takes all 2^32 pairs for each operation, and otherwise some rows of that table. */
START_TEST(pairs_of_binary16_agree_with_mpfr)
{
    enum { ALL = 1 << 16, MOST_ROWS = 1024 };
    const struct operation *operation = find_operation((const char *[]){"add", "mul", "div"}[_i]);
    const size_t all_rows = settings.effort >= 3 ? ALL : (size_t)by_backend(12, 1, 256),
                 count = (size_t)smaller((long)all_rows, MOST_ROWS);
    mpfr_t *all = new_values(ALL, 11);
    for (unsigned bits = 0; bits < ALL; bits++) mpfr_set_d(all[bits], from_binary16(bits), MPFR_RNDN);
    float *got = allocate(count * ALL, sizeof *got);
    fpa_t r, a, b;
    upload(b, all, ALL, 11);
    CALL(fpa_init_matrix(a, count, 1, 11));
    CALL(fpa_init_matrix(r, count, ALL, 11));
    CALL(fpa_set_range(r, binary16->emin, binary16->emax, 1));
    random_restart((uint64_t)_i);
    for (size_t first = 0; first < all_rows; first += count) {
        size_t rows[MOST_ROWS];
        for (size_t i = 0; i < count; i++) rows[i] = all_rows == ALL ? first + i : random_below(ALL);
        const fpa_rm_t mode = all_rows == ALL ? FPA_RNDN : (fpa_rm_t)random_below(5);
        CALL(fpa_gather(a, b, rows, mode));
        CALL(operation->binary.call(r, a, b, mode));
        CALL(fpa_get_flt(got, r, mode));
        const size_t wrong = count_differences(_i == 2 ? mpfr_div : operation->binary.reference, all, rows, count, got,
                                               (mpfr_rnd_t)mode);
        EXPECT(wrong == 0, "%zu results of %s differ, in the rows from %#zx", wrong, operation->name, rows[0]);
    }
    CLEAR(r, a, b);
    free_values(all, ALL);
    free(got);
}
END_TEST

/* ---- What else a range does ---- */

START_TEST(steps_keep_to_the_format)
{
    fpa_t x, y;
    init_in(x, 5, binary16);
    CALL(fpa_set_d(x, (double[]){0, -0x1p-24, 65504, -INFINITY, 0x3ffp-24}, FPA_RNDN));
    take_flags();
    CALL(fpa_nextabove(x));
    EXPECT_ARRAY(x, 0x1p-24, -0.0, INFINITY, -65504, 0x1p-14);
    INIT_ARRAY(y, 1, -1, 0, -65504, 0);
    CALL(fpa_nexttoward(x, y));
    EXPECT_ARRAY(x, 0x2p-24, -0x1p-24, 65504, -65504, 0x3ffp-24);
    EXPECT_TERNARIES(x, 0, 0, 0, 0, 0);
    expect_raised(0, "steps");
    CALL(fpa_set_d(y, (double[]){17, -24, 1, 16, -23}, FPA_RNDN));
    CALL(fpa_set_exp(x, y));
    EXPECT_ARRAY(x, 0x2p-24, -0x1p-24, 0x7ffp-10, -65504, 0x1p-23);
    fpa_clear(y);

    int32_t signs[300];
    CALL(fpa_init(y, LENGTH(signs), 11));
    CALL(fpa_set_range(y, -3, 16, 1));
    CALL(fpa_urandom(y, 1));
    CALL(fpa_cmp_ui(signs, y, 1));
    for (size_t i = 0; i < LENGTH(signs); i++) EXPECT(signs[i] < 0, "a uniform number is not under 1");
    CLEAR(x, y);
}
END_TEST

static bool has_range(fpa_srcptr x, long emin, long emax, int subnormal)
{
    long low = 0, high = 0;
    int gradual = 0;
    CALL(fpa_get_range(&low, &high, &gradual, x));
    return low == emin && high == emax && gradual == subnormal;
}

START_TEST(it_belongs_to_the_memory)
{
    fpa_t x, y, view;
    INIT_ARRAY(x, 1, 2);
    INIT_ARRAY(y, 3, 4);
    CALL(fpa_set_range(x, -23, 16, 7));
    EXPECT_ARRAY(x, NAN, NAN);
    CALL(fpa_fill_d(x, 65535, FPA_RNDN));
    CALL(fpa_swap(x, y));
    ck_assert(has_range(y, -23, 16, 1) && has_range(x, DEFAULT_EMIN, DEFAULT_EMAX, 0));
    CALL(fpa_prec_round(y, 11, FPA_RNDN));
    EXPECT_ARRAY(y, INFINITY, INFINITY);
    CALL(fpa_set_prec(y, SMALL_PREC));
    CALL(fpa_init_view(view, y, 1, 1, 1));
    ck_assert(has_range(view, -23, 16, 1));
    CALL(fpa_fill_str(view, "1e9", 10, FPA_RNDN));
    EXPECT_ARRAY(y, NAN, INFINITY);

    REFUSED(fpa_set_range(view, 0, 1, 0), FPA_EINVAL, "view");
    REFUSED(fpa_set_range(y, 0, 1, 0), FPA_EINVAL, "holds");
    REFUSED(fpa_swap(x, y), FPA_EINVAL, "ranges");
    REFUSED(fpa_set_range(x, 2, 1, 0), FPA_EINVAL, "emin 2 emax 1");
    REFUSED(fpa_set_range(x, DEFAULT_EMIN - 1, 1, 0), FPA_ELIMIT, "emin -1073741824");
    REFUSED(fpa_set_range(x, 0, DEFAULT_EMAX + 1, 0), FPA_ELIMIT, "emax 1073741824");
    REFUSED(fpa_cholesky(view), FPA_EINVAL, "range factorisation");
    fpa_clear(x);
    INIT_ARRAY(x, 3);
    REFUSED(fpa_solve_triangular(view, x, 0), FPA_EINVAL, "range solve");
    REFUSED(fpa_subnormalize(x, 0, 1, FPA_RNDN), FPA_EINVAL, "ternary");
    EXPECT_ARRAY(x, 3);
    CLEAR(x, y, view);
}
END_TEST

/* That file was written from the manual's description, and not by the library. */
START_TEST(saved_files_keep_it)
{
    enum { HEADER = 104, SIZE = HEADER + 4 * 16 + 4, EMIN_AT = 92 };
    unsigned char file[SIZE], saved[SIZE];
    FILE *f = fopen(TEST_DATA "/version-3.fpa", "rb");
    REQUIRE(f && fread(file, 1, SIZE, f) == SIZE && fseek(f, 0, SEEK_SET) == 0, "cannot read version-3.fpa");
    fpa_t x;
    CALL(fpa_init_load_stream(x, f));
    ck_assert(getc(f) == EOF && fclose(f) == 0);
    ck_assert(has_range(x, -23, 16, 1) && fpa_rank(x) == 1 && fpa_saved_size(x) == SIZE);
    EXPECT_ARRAY(x, 0x1p-24, -65504, 0x3p-24, -0.0);
    CALL(fpa_save_memory(saved, SIZE, x));
    ck_assert(memcmp(saved, file, SIZE) == 0);
    CALL(fpa_mul_2si(x, x, 1, FPA_RNDN));
    EXPECT_ARRAY(x, 0x2p-24, -INFINITY, 0x6p-24, -0.0);
    fpa_clear(x);

    for (int32_t emin = -22; emin < 40; emin += 40) {
        memcpy(file + EMIN_AT, &emin, sizeof emin);
        const uint32_t checksum = (uint32_t)crc32_z(0, file, HEADER - 4);
        memcpy(file + HEADER - 4, &checksum, sizeof checksum);
        REFUSED(fpa_init_load_memory(x, file, SIZE), FPA_EPARSE, emin < 0 ? "element 0 range" : "emin 18");
    }
}
END_TEST

void add_tests(TCase *tests)
{
    size_t jobs = 0;
    for (int k = 0; k < 3; k++) add_job(tests, pairs_of_binary16_agree_with_mpfr, k, &jobs);
    for (int k = 0; k < (int)LENGTH(formats); k++) add_job(tests, every_writer_rounds_once, k, &jobs);
    if (!in_shard(jobs)) return;
    tcase_add_test(tests, steps_keep_to_the_format);
    tcase_add_test(tests, it_belongs_to_the_memory);
    tcase_add_test(tests, saved_files_keep_it);
}
