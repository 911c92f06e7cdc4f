/* The calls that answer questions on the host: comparisons, signs, classes, and where an array is not zero. */
#include <stdlib.h>

#include "harness/real/plan.h"

static const struct layout layouts[] = {{0, 128, ANY_METHOD},  {1, 384, ANY_METHOD},   {2, 256, ANY_METHOD},
                                        {4, 1024, ANY_METHOD}, {16, 2048, ANY_METHOD}, {32, 8192, ANY_METHOD}};

enum { UNWRITTEN = 99 };

/* A count of 1 is a scalar. The answers have a sentinel on each side. */
static void try_cmp(const struct batch *batch, bool absolute, size_t a_count, size_t b_count)
{
    const size_t count = a_count == 1 ? b_count : a_count;
    fpa_t a, b;
    upload(a, batch->sources[0], a_count, batch->shape.sources[0]);
    upload(b, batch->sources[1], b_count, batch->shape.sources[1]);
    int32_t *orders = allocate(count + 2, sizeof *orders);
    for (size_t i = 0; i < count + 2; i++) orders[i] = UNWRITTEN;
    const unsigned options = random_options();
    CALL(fpa_set_options(options));
    CALL(fpa_clear_flags());
    const char *name = absolute ? "fpa_cmpabs" : "fpa_cmp";
    CALL((absolute ? fpa_cmpabs : fpa_cmp)(orders + 1, a, b));
    mpfr_clear_flags();
    for (size_t i = 0; i < count; i++) {
        mpfr_srcptr x = as_operand(batch->sources[0][i % a_count], options);
        mpfr_srcptr y = as_operand(batch->sources[1][i % b_count], options);
        EXPECT(orders[i + 1] == sign_of(absolute ? mpfr_cmpabs(x, y) : mpfr_cmp(x, y)),
               "%s gives %d for\n  %Ra (%ld bits)\n  %Ra (%ld bits)", name, orders[i + 1], x, mpfr_get_prec(x), y,
               mpfr_get_prec(y));
    }
    expect_raised(mpfr_flags_save(), name);
    EXPECT(orders[0] == UNWRITTEN && orders[count + 1] == UNWRITTEN, "%s wrote outside %zu answers", name, count);
    free(orders);
    fpa_clear(a);
    fpa_clear(b);
}

static void try_sgn(const struct batch *batch)
{
    fpa_t x;
    upload(x, batch->sources[0], batch->count, batch->shape.sources[0]);
    int32_t *signs = allocate(batch->count, sizeof *signs);
    const unsigned options = random_options();
    CALL(fpa_set_options(options));
    CALL(fpa_clear_flags());
    CALL(fpa_classify(signs, x));
    EXPECT(take_flags() == 0, "fpa_classify raised a flag");
    expect_values(x, batch->sources[0], "an upload");
    CALL(fpa_clear_flags());
    CALL(fpa_sgn(signs, x));
    mpfr_clear_flags();
    for (size_t i = 0; i < batch->count; i++)
        EXPECT(signs[i] == sign_of((mpfr_sgn)(as_operand(batch->sources[0][i], options))), "fpa_sgn gives %d for %Ra",
               signs[i], batch->sources[0][i]);
    expect_raised(mpfr_flags_save(), "fpa_sgn");
    free(signs);
    fpa_clear(x);
}

static void remove_nans(const struct batch *batch)
{
    for (size_t i = 0; i < batch->count; i++)
        for (int j = 0; j < 2; j++)
            if (mpfr_nan_p(batch->sources[j][i])) mpfr_set_zero(batch->sources[j][i], -1);
}

/* The pairs that are hard to subtract are those that agree in all but one lane, one word or one bit. */
START_TEST(close_pairs_are_ordered)
{
    const struct operation *sub = find_operation("sub");
    for (size_t n = 0; n < LENGTH(layouts); n++) {
        if (!in_shard(n)) continue;
        start_job(sub, layouts[n], 4);
        for (size_t round = 0; round < by_effort(2, 8); round++) {
            const struct precisions shape = random_shape(sub, layouts[n], round % 2 ? INDEPENDENT : EQUAL);
            struct batch batch = mixed_batch(sub, layouts[n], shape, case_count(sub, layouts[n]));
            if (round % 3 == 1) remove_nans(&batch);
            try_cmp(&batch, false, batch.count, batch.count);
            try_cmp(&batch, true, batch.count, batch.count);
            try_cmp(&batch, round % 4 == 3, 1, batch.count);
            try_cmp(&batch, round % 4 == 2, batch.count, 1);
            if (round % 2 == 0) try_sgn(&batch);
            free_batch(&batch);
        }
    }
}
END_TEST

static void try_cmp_number(const struct batch *batch, mpfr_srcptr v)
{
    const enum number_type type = number_type_of(batch->operation);
    fpa_t x;
    upload(x, batch->sources[0], batch->count, batch->shape.sources[0]);
    int32_t *orders = allocate(batch->count, sizeof *orders);
    const unsigned options = random_options();
    CALL(fpa_set_options(options));
    CALL(fpa_clear_flags());
    if (type == A_NATURAL) CALL(fpa_cmp_ui(orders, x, mpfr_get_ui(v, MPFR_RNDN)));
    if (type == AN_INTEGER) CALL(fpa_cmp_si(orders, x, mpfr_get_si(v, MPFR_RNDN)));
    if (type == A_DOUBLE) CALL(fpa_cmp_d(orders, x, mpfr_get_d(v, MPFR_RNDN)));
    mpfr_clear_flags();
    for (size_t i = 0; i < batch->count; i++)
        EXPECT(orders[i] == sign_of(mpfr_cmp(as_operand(batch->sources[0][i], options), v)),
               "%Ra against %Ra of type %d gives %d", batch->sources[0][i], v, (int)type, orders[i]);
    const unsigned expected = mpfr_flags_save();
    const unsigned flags = take_flags();
    EXPECT(flags == expected, "against %Ra of type %d: expected flags %#x, got %#x", v, (int)type, expected, flags);
    free(orders);
    fpa_clear(x);
}

/* The first three cases become the number and its neighbours. */
static void try_notable_numbers(const struct batch *batch)
{
    mpfr_t *x = batch->sources[0];
    mpfr_ptr v = batch->sources[1][0];
    for (size_t n = 0; set_notable_number(v, number_type_of(batch->operation), n); n++) {
        for (int i = 0; i < 3; i++) mpfr_set(x[i], v, MPFR_RNDN);
        if (mpfr_regular_p(v)) mpfr_nextabove(x[1]);
        if (mpfr_regular_p(v)) mpfr_nextbelow(x[2]);
        try_cmp_number(batch, v);
    }
}

START_TEST(machine_numbers_are_ordered)
{
    static const char *const differences[] = {"sub_ui", "sub_si", "sub_d"};
    static const size_t chosen[] = {0, 3, 5};
    for (size_t i = 0; i < LENGTH(differences); i++) {
        const struct operation *sub = find_operation(differences[i]);
        for (size_t n = 0; in_shard(i) && n < LENGTH(chosen); n++) {
            const struct layout layout = layouts[chosen[n]];
            start_job(sub, layout, 4);
            for (size_t round = 0; round < by_effort(2, 8); round++) {
                struct batch batch = mixed_batch(sub, layout, random_shape(sub, layout, INDEPENDENT), 100);
                if (round % 2) remove_nans(&batch);
                try_cmp_number(&batch, batch.sources[1][0]);
                if (round == 1) try_notable_numbers(&batch);
                free_batch(&batch);
            }
        }
    }
}
END_TEST

/* One element in `share` is not zero, or none if that is 0. */
static void try_search(fpa_prec_t prec, size_t count, size_t share)
{
    struct batch others = landmark_batch(find_operation("set"), prec);
    mpfr_t *zeros = new_values(2, prec);
    mpfr_set_zero(zeros[0], 1);
    mpfr_set_zero(zeros[1], -1);
    mpfr_t *values = allocate(count, sizeof *values);
    size_t *expected = allocate(count, sizeof *expected);
    const unsigned options = random_options();
    size_t nonzero = 0;
    for (size_t i = 0; i < count; i++) {
        const bool other = share && random_below(share) == 0;
        *values[i] = other ? *others.sources[0][random_below(others.count)] : *zeros[random_coin()];
        if (!mpfr_zero_p(as_operand(values[i], options))) expected[nonzero++] = i;
    }
    fpa_t x;
    upload(x, values, count, prec);
    CALL(fpa_set_options(options));
    CALL(fpa_clear_flags());
    size_t found = SIZE_MAX;
    CALL(fpa_count_nonzero(&found, x));
    EXPECT(found == nonzero, "fpa_count_nonzero gives %zu of %zu, and not %zu", found, count, nonzero);

    const size_t capacities[] = {0, nonzero / 2, nonzero, count + 1};
    size_t *index = allocate(count + 2, sizeof *index);
    for (size_t n = 0; n < LENGTH(capacities); n++) {
        for (size_t i = 0; i < count + 2; i++) index[i] = SIZE_MAX;
        found = SIZE_MAX;
        CALL(fpa_find(capacities[n] ? index : NULL, capacities[n], &found, x));
        EXPECT(found == nonzero, "fpa_find finds %zu of %zu, and not %zu", found, count, nonzero);
        for (size_t i = 0; i < count + 2; i++)
            EXPECT(index[i] == (i < nonzero && i < capacities[n] ? expected[i] : SIZE_MAX),
                   "with room for %zu of %zu, entry %zu is %zu", capacities[n], nonzero, i, index[i]);
    }
    EXPECT(take_flags() == 0, "a search raised a flag");
    fpa_clear(x);
    free(index);
    free(expected);
    free(values);
    free_values(zeros, 2);
    free_batch(&others);
}

START_TEST(what_is_not_zero_is_found)
{
    static const size_t counts[] = {0, 1, 33, 1025};
    for (size_t n = 0; n < LENGTH(layouts); n += 2) {
        force_lanes((int)layouts[n].lanes);
        for (size_t i = 0; i < LENGTH(counts); i++)
            for (size_t share = 0; share < 3; share++) try_search(layouts[n].width, counts[i], share * share * share);
    }
    force_lanes(0);
    try_search(128, by_effort(5000, 300001), 100);
}
END_TEST

START_TEST(classes_are_ordered)
{
    static const char *const ascending[] = {"nan", "-inf", "-1", "-1/inf", "-0", "0", "1/inf", "1", "inf"};
    const int32_t ranks[] = {0, -4, -3, -_i, 0, 0, _i, 3, 4};
    enum { COUNT = LENGTH(ascending) };
    fpa_t x, scalar;
    int32_t answers[COUNT];
    CALL(fpa_init(x, COUNT, 128));
    CALL(fpa_init(scalar, 1, 53));
    CALL(fpa_set_options(_i ? FPA_OPT_INFINITESIMAL : 0));
    CALL(fpa_set_str(x, ascending, 10, FPA_RNDN));
    CALL(fpa_classify(answers, x));
    for (int i = 0; i < COUNT; i++) EXPECT(answers[i] == i, "%s has class %d", ascending[i], answers[i]);
    CALL(fpa_sgn(answers, x));
    for (int i = 0; i < COUNT; i++) EXPECT(answers[i] == sign_of(ranks[i]), "%s has sign %d", ascending[i], answers[i]);
    for (int j = 0; j < COUNT; j++) {
        CALL(fpa_fill_str(scalar, ascending[j], 10, FPA_RNDN));
        CALL(fpa_cmp(answers, x, scalar));
        for (int i = 0; i < COUNT; i++)
            EXPECT(answers[i] == (i && j ? sign_of(ranks[i] - ranks[j]) : 0), "%s against %s gives %d", ascending[i],
                   ascending[j], answers[i]);
    }
    fpa_clear(x);
    fpa_clear(scalar);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, close_pairs_are_ordered);
    tcase_add_test(tests, machine_numbers_are_ordered);
    if (in_shard(1)) tcase_add_test(tests, what_is_not_zero_is_found);
    if (in_shard(0)) tcase_add_loop_test(tests, classes_are_ordered, 0, 2);
}
