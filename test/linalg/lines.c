/* Running sums, products, norms and sorting, along every axis and through views, against MPFR. */
#include <math.h>
#include <mpa.h>
#include <stdlib.h>

#include "harness/random.h"
#include "harness/real/oracle.h"
#include "harness/refusal.h"
#include "harness/small_arrays.h"
#include "harness/values.h"

enum call { CUMSUM, PROD, NORM2, SORT, CALLS };
enum data { ORDINARY, SMALL_INTEGERS, PATTERNS, CANCELLING, FAR_APART, AT_THE_ENDS, SPECIALS, DATA_KINDS };

static const struct {
    fpa_prec_t prec;
    int lanes;
} widths[] = {{128, 1}, {800, 4}, {256, 0}, {3000, 0}};

static void draw(mpfr_t *values, size_t i, enum data data)
{
    mpfr_ptr x = values[i];
    mpz_t z;
    mpz_init(z);
    random_uniform(z, mpfr_get_prec(x));
    mpz_setbit(z, (mp_bitcnt_t)mpfr_get_prec(x) - 1);
    set_significand(x, z, random_between(-20, 20));
    mpz_clear(z);
    if (data == SMALL_INTEGERS || data == SPECIALS)
        mpfr_set_si(x, random_between(data == SPECIALS ? 0 : 1, 5), MPFR_RNDN);
    if (data == PATTERNS) random_significand(x, random_between(0, 1));
    if (data == FAR_APART) random_significand(x, random_between(-3, 3) * (random_coin() ? 3000 : 1L << 25));
    if (data == AT_THE_ENDS) random_significand(x, random_sign() * (DEFAULT_EMAX - random_between(0, 2)));
    if (data == CANCELLING) random_significand(x, random_between(-2, 2) * (mpfr_get_prec(x) + 100));
    if (data >= CANCELLING && i > 0 && random_coin())
        mpfr_set(x, values[i - 1 - random_below((size_t)smaller((long)i, 3))], MPFR_RNDN);
    if (data == SPECIALS && random_below(8) == 0) set_tiny(x, 1);
    if (data == SPECIALS && random_below(30) == 0) mpfr_set_inf(x, 1);
    if (data == SPECIALS && random_below(60) == 0) mpfr_set_nan(x);
    if (random_coin() && !mpfr_nan_p(x)) mpfr_neg(x, x, MPFR_RNDN);
}

/* Rounds a number that is exact, or truncated to many more bits. A marked zero among the terms marks a zero result. */
static void conclude(struct outcome *o, mpfr_ptr truncated, bool inexact, bool marked)
{
    if (inexact) {
        mpfr_prec_round(truncated, mpfr_get_prec(truncated) + 1, MPFR_RNDN);
        (sign_bit(truncated) < 0 ? mpfr_nextbelow : mpfr_nextabove)(truncated);
    }
    predict_import(o, truncated);
    mark_zero(o, marked);
}

/* For the first `count` terms. */
static void predict_line(struct outcome *o, enum call call, mpfr_ptr *terms, size_t count)
{
    mpfr_t *squares = new_values(count, 2 * mpfr_get_prec(terms[0]));
    mpfr_ptr *plain = (mpfr_ptr *)allocate(count, sizeof(mpfr_ptr));
    mpfr_t y;
    mpfr_init2(y, call == PROD ? (long)count * mpfr_get_prec(terms[0]) : 2 * mpfr_get_prec(o->value) + 9);
    mpfr_set_ui(y, 1, MPFR_RNDN);
    bool marked = false, has_infinity = false, inexact = false;
    for (size_t t = 0; t < count; t++) {
        marked |= is_tiny(terms[t]);
        has_infinity |= mpfr_inf_p(terms[t]);
        plain[t] = (mpfr_ptr)as_operand(terms[t], 0);
        if (call == PROD) mpfr_mul(y, y, plain[t], MPFR_RNDN);
        if (call == NORM2) mpfr_sqr(squares[t], plain[t], MPFR_RNDN);
        if (call == NORM2) plain[t] = squares[t];
    }
    if (call != PROD) inexact = mpfr_sum(y, plain, count, MPFR_RNDZ) != 0;
    if (call == CUMSUM && mpfr_zero_p(y) && o->mode == FPA_RNDD) mpfr_sum(y, plain, count, MPFR_RNDD);
    if (call == NORM2) {
        mpfr_t root;
        mpfr_init2(root, mpfr_get_prec(o->value) + 2);
        inexact |= mpfr_sqrt(root, y, MPFR_RNDZ) != 0;
        mpfr_swap(root, y);
        mpfr_clear(root);
        if (has_infinity) mpfr_set_inf(y, 1);
    }
    conclude(o, y, inexact, marked);
    mpfr_clear(y);
    free((void *)plain);
    free_values(squares, count);
}

static bool comes_before(mpfr_srcptr a, mpfr_srcptr b)
{
    return mpfr_nan_p(b) ? !mpfr_nan_p(a) : mpfr_less_p(as_operand(a, 0), as_operand(b, 0));
}

/* An array of three axes. Line i starts at position `start`, and has a stride of `step`. */
struct cube {
    size_t extents[3], count, length, step;
    int axis;
    mpfr_t *values;
    fpa_t x;
};

static size_t start_of(const struct cube *c, size_t i)
{
    return i / c->step * c->step * c->length + i % c->step;
}

/* Its memory runs backward half of the time. */
static void init_cube(struct cube *c, enum data data, fpa_prec_t prec, long longest)
{
    c->axis = (int)random_below(3);
    for (int k = 0; k < 3; k++)
        c->extents[k] = (size_t)random_between(1, k != c->axis ? 2 : random_coin() ? 20 : longest);
    c->length = c->extents[c->axis];
    c->step = c->axis == 2 ? 1 : c->extents[2] * (c->axis == 0 ? c->extents[1] : 1);
    c->count = c->extents[0] * c->extents[1] * c->extents[2];
    c->values = new_values(c->count, prec);
    for (size_t i = 0; i < c->count; i++) draw(c->values, i, data);
    const ptrdiff_t sign = random_sign(), row = (ptrdiff_t)c->extents[2];
    fpa_t flat, memory;
    upload(flat, c->values, c->count, prec);
    CALL(fpa_init(memory, c->count, prec));
    CALL(fpa_init_view(c->x, memory, sign < 0 ? c->count - 1 : 0, c->count, sign));
    CALL(fpa_swap(c->x, flat));
    fpa_clear(c->x);
    CALL(fpa_init_strided(c->x, memory, sign < 0 ? c->count - 1 : 0, 3, c->extents,
                          (ptrdiff_t[]){sign * row * (ptrdiff_t)c->extents[1], sign * row, sign}));
    CLEAR(flat, memory);
}

static void check_order(struct cube *c)
{
    mpa_t index;
    uint64_t *numbers = allocate(c->count, sizeof *numbers);
    CALL(mpa_init(index, c->count, 20));
    CALL(fpa_argsort(index, c->x, c->axis));
    CALL(mpa_get_ui(numbers, index));
    CALL(fpa_sort(c->x, c->x, c->axis - 3));
    mpfr_t *sorted = read_stored(c->x);
    for (size_t i = 0; i < c->count; i++) {
        const size_t start = start_of(c, i / c->length), at = start + i % c->length * c->step;
        EXPECT(numbers[at] < c->length && same_value(sorted[at], c->values[start + numbers[at] * c->step]),
               "element %zu is not the one that its index names", at);
        if (at == start) continue;
        mpfr_srcptr a = sorted[at - c->step], b = sorted[at];
        EXPECT(comes_before(a, b) || (!comes_before(b, a) && numbers[at - c->step] < numbers[at]),
               "%Ra stands before %Ra", a, b);
    }
    free_values(sorted, c->count);
    free(numbers);
    mpa_clear(index);
}

static void check_rounding(struct cube *c, enum call call, fpa_prec_t prec, enum data data)
{
    size_t extents[] = {c->extents[0], c->extents[1], c->extents[2]};
    if (call != CUMSUM) extents[c->axis] = 1;
    fpa_t r;
    CALL(fpa_init_shape(r, 3, extents, prec));
    CALL(fpa_keep_ternary(r));
    struct outcome o = {.mode = random_mode(), .options = random_options() & ~FPA_OPT_INFINITESIMAL};
    CALL(fpa_set_options(o.options));
    take_flags();
    const uint64_t before = fpa_left_to_host();
    CALL(call == CUMSUM ? fpa_cumsum(r, c->x, c->axis, o.mode)
                        : (call == PROD ? fpa_prod : fpa_norm2)(r, c->x, o.mode));
    const unsigned raised = take_flags();
    EXPECT(data > SMALL_INTEGERS || fpa_left_to_host() == before, "call %d left ordinary lines to the host", call);

    mpfr_t *got = read_stored(r), *expected = new_values(1, prec);
    int8_t *ternary = allocate(fpa_count(r), 1);
    mpfr_ptr *terms = (mpfr_ptr *)allocate(c->length, sizeof(mpfr_ptr));
    CALL(fpa_get_ternary(ternary, r));
    unsigned flags = 0;
    o.value = expected[0];
    for (size_t i = 0; i < c->count; i++) {
        const size_t t = i % c->length, at = start_of(c, i / c->length) + t * c->step;
        terms[t] = c->values[at];
        if (call != CUMSUM && t + 1 < c->length) continue;
        const size_t own = call == CUMSUM ? at : i / c->length;
        predict_line(&o, call, terms, t + 1);
        flags |= o.flags;
        EXPECT(same_value(got[own], o.value) && ternary[own] == o.ternary,
               "call %d, data %d, %s, %zu terms: %Ra and %d, for %Ra and %d", call, data, mode_name(o.mode), t + 1,
               got[own], ternary[own], o.value, o.ternary);
    }
    EXPECT(raised == flags, "call %d, data %d: the flags are %#x, for %#x", call, data, raised, flags);
    free_values(got, fpa_count(r));
    free_values(expected, 1);
    free(ternary);
    free((void *)terms);
    fpa_clear(r);
}

START_TEST(lines_agree_with_mpfr)
{
    const enum call call = (enum call)(_i % CALLS);
    const fpa_prec_t prec = widths[_i / CALLS].prec;
    random_restart((uint64_t)_i);
    force_lanes(widths[_i / CALLS].lanes);
    for (long turn = 0; turn < DATA_KINDS * by_backend(10, 4, 6) * (long)settings.effort; turn++) {
        const enum data data = (enum data)(turn % DATA_KINDS);
        const bool is_narrow = random_coin(); /* one of the two has the full width, for one kernel */
        struct cube c;
        init_cube(&c, data, is_narrow ? random_between(24, prec) : prec, prec > 256 ? 40 : 300);
        if (call == SORT)
            check_order(&c);
        else
            check_rounding(&c, call, is_narrow || random_coin() ? prec : random_between(1, prec), data);
        fpa_clear(c.x);
        free_values(c.values, c.count);
    }
}
END_TEST

/* The lines are one long one, or enough short ones that each is one chunk. */
START_TEST(large_arrays_stay_on_the_device)
{
    const size_t count = (size_t)by_backend(1 << 16, 1 << 16, 1 << 23), rows = _i ? 32 : 1;
    fpa_t x, sums, last, total, first, second;
    CALL(fpa_init_matrix(x, rows, count / rows, 128));
    CALL(fpa_init_matrix(sums, rows, count / rows, 128));
    CALL(fpa_init(total, _i ? count / rows : 1, 128));
    CALL(fpa_init_view(last, sums, count - fpa_count(total), fpa_count(total), 1));
    CALL(fpa_urandom(x, 5));
    CALL(fpa_sub_d(x, x, 0.5, FPA_RNDN));
    CALL(fpa_div_ui(x, x, 3, FPA_RNDN));
    force_lanes(1);
    const uint64_t before = fpa_left_to_host();
    CALL(fpa_cumsum(sums, x, _i ? 0 : 1, FPA_RNDN));
    EXPECT(fpa_left_to_host() == before, "a running sum went to the host");
    CALL(fpa_sort(x, x, _i ? 0 : 1));
    CALL(fpa_sum(total, x, FPA_RNDN));
    CALL(fpa_lessgreater_p(total, total, last));
    size_t wrong = 0;
    CALL(fpa_count_nonzero(&wrong, total));
    EXPECT(wrong == 0, "%zu running sums end elsewhere than the sums of the sorted lines", wrong);
    fpa_t falls;
    CALL(fpa_init_view(first, x, 0, count - fpa_count(total), 1));
    CALL(fpa_init_view(second, x, fpa_count(total), count - fpa_count(total), 1));
    CALL(fpa_init(falls, fpa_count(first), 128));
    CALL(fpa_greater(falls, first, second));
    CALL(fpa_count_nonzero(&wrong, falls));
    EXPECT(wrong == 0, "%zu sorted neighbours fall", wrong);
    CLEAR(x, sums, last, total, first, second, falls);
}
END_TEST

START_TEST(folds_take_any_axes)
{
    fpa_t x, view, r, empty;
    init_counting(x, 1, 12, 1);
    CALL(fpa_init_strided(view, x, 0, 3, (size_t[]){2, 2, 3}, (ptrdiff_t[]){6, 3, 1}));
    CALL(fpa_init_shape(r, 3, (size_t[]){1, 2, 1}, SMALL_PREC));
    CALL(fpa_prod(r, view, FPA_RNDN));
    EXPECT_ARRAY(r, 1 * 2 * 3 * 7 * 8 * 9, 4 * 5 * 6 * 10 * 11 * 12);
    CALL(fpa_init_matrix(empty, 2, 0, SMALL_PREC));
    CALL(fpa_prod(r, empty, FPA_RNDN));
    EXPECT_ARRAY(r, 1, 1);
    CALL(fpa_norm2(r, empty, FPA_RNDN));
    EXPECT_ARRAY(r, 0, 0);
    CALL(fpa_cumsum(empty, empty, 1, FPA_RNDN));
    CALL(fpa_cumsum(view, view, 0, FPA_RNDN));
    EXPECT_ARRAY(x, 1, 2, 3, 4, 5, 6, 8, 10, 12, 14, 16, 18);

    mpa_t index;
    CALL(mpa_init(index, 12, 3));
    REFUSED(fpa_cumsum(x, x, 2, FPA_RNDN), FPA_ESHAPE, "axis 2 rank");
    REFUSED(fpa_sort(view, view, -4), FPA_ESHAPE, "axis -4 rank 3");
    REFUSED(fpa_sort(r, view, 0), FPA_ESHAPE, "shape");
    REFUSED(fpa_norm2(x, view, FPA_RNDN), FPA_ESHAPE, "axis");
    REFUSED(fpa_argsort(index, x, -1), FPA_ELIMIT, "3 bits 11");
    REFUSED(fpa_argsort(NULL, x, 0), FPA_EINVAL, "index null");
    mpa_clear(index);
    CLEAR(x, view, r, empty);
}
END_TEST

START_TEST(infinitesimals_count_as_in_a_sum)
{
    fpa_t x, r, one;
    CALL(fpa_init(x, 3, SMALL_PREC));
    CALL(fpa_init(r, 3, SMALL_PREC));
    CALL(fpa_init_view(one, r, 0, 1, 1));
    CALL(fpa_keep_ternary(r));
    CALL(fpa_set_options(FPA_OPT_INFINITESIMAL));
    CALL(fpa_set_str(x, (const char *[]){"3", "-1/inf", "4"}, 10, FPA_RNDN));
    CALL(fpa_cumsum(r, x, 0, FPA_RNDN));
    CALL(fpa_norm2(one, x, FPA_RNDN));
    EXPECT_ARRAY(r, 5, 3, 7);
    EXPECT_TERNARIES(r, -1, 1, 1);
    int32_t class = 0;
    CALL(fpa_prod(one, x, FPA_RNDN));
    CALL(fpa_classify(&class, one));
    EXPECT(class == FPA_CLASS_NEG_TINY, "the product has class %d", class);
    CLEAR(x, r, one);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, lines_agree_with_mpfr, 0, CALLS * (runs_every_layout() ? (int)LENGTH(widths) : 2));
    tcase_add_loop_test(tests, large_arrays_stay_on_the_device, 0, 2);
    tcase_add_test(tests, folds_take_any_axes);
    tcase_add_test(tests, infinitesimals_count_as_in_a_sum);
}
