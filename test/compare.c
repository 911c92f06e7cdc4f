/* fpa_cmp, fpa_sgn and fpa_classify. */
#include <stdlib.h>

#include "support/plan.h"

static const struct layout layouts[] = {{0, 128, ANY_METHOD},  {1, 384, ANY_METHOD},   {2, 256, ANY_METHOD},
                                        {4, 1024, ANY_METHOD}, {16, 2048, ANY_METHOD}, {32, 8192, ANY_METHOD}};

enum { UNWRITTEN = 99 };

/* A count of 1 is a scalar. The answers have a sentinel on each side. */
static void try_cmp(const struct batch *batch, size_t a_count, size_t b_count)
{
    const size_t count = a_count == 1 ? b_count : a_count;
    fpa_t a, b;
    upload(a, batch->sources[0], a_count, batch->shape.sources[0]);
    upload(b, batch->sources[1], b_count, batch->shape.sources[1]);
    int32_t *orders = allocate(count + 2, sizeof *orders);
    for (size_t i = 0; i < count + 2; i++) orders[i] = UNWRITTEN;
    CALL(fpa_clear_flags());
    CALL(fpa_cmp(orders + 1, a, b));
    mpfr_clear_flags();
    for (size_t i = 0; i < count; i++) {
        mpfr_srcptr x = batch->sources[0][i % a_count];
        mpfr_srcptr y = batch->sources[1][i % b_count];
        EXPECT(orders[i + 1] == sign_of(mpfr_cmp(x, y)), "fpa_cmp gives %d for\n  %Ra (%ld bits)\n  %Ra (%ld bits)",
               orders[i + 1], x, mpfr_get_prec(x), y, mpfr_get_prec(y));
    }
    const unsigned expected = mpfr_flags_save();
    const unsigned flags = take_flags();
    EXPECT(flags == expected, "fpa_cmp: expected flags %#x, got %#x", expected, flags);
    EXPECT(orders[0] == UNWRITTEN && orders[count + 1] == UNWRITTEN, "fpa_cmp wrote outside %zu answers", count);
    free(orders);
    fpa_clear(a);
    fpa_clear(b);
}

static void try_sgn(const struct batch *batch)
{
    fpa_t x;
    upload(x, batch->sources[0], batch->count, batch->shape.sources[0]);
    int32_t *signs = allocate(batch->count, sizeof *signs);
    CALL(fpa_clear_flags());
    CALL(fpa_classify(signs, x));
    EXPECT(take_flags() == 0, "fpa_classify raised a flag");
    expect_values(x, batch->sources[0], "an upload");
    CALL(fpa_clear_flags());
    CALL(fpa_sgn(signs, x));
    mpfr_clear_flags();
    for (size_t i = 0; i < batch->count; i++)
        EXPECT(signs[i] == sign_of(mpfr_sgn(batch->sources[0][i])), "fpa_sgn gives %d for %Ra", signs[i],
               batch->sources[0][i]);
    const unsigned expected = mpfr_flags_save();
    const unsigned flags = take_flags();
    EXPECT(flags == expected, "fpa_sgn: expected flags %#x, got %#x", expected, flags);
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
            const struct shape shape = random_shape(sub, layouts[n], round % 2 ? INDEPENDENT : EQUAL);
            struct batch batch = mixed_batch(sub, layouts[n], shape, case_count(sub, layouts[n]));
            if (round % 3 == 1) remove_nans(&batch);
            try_cmp(&batch, batch.count, batch.count);
            try_cmp(&batch, 1, batch.count);
            try_cmp(&batch, batch.count, 1);
            if (round % 2 == 0) try_sgn(&batch);
            free_batch(&batch);
        }
    }
}
END_TEST

START_TEST(classes_are_ordered)
{
    static const char *const ascending[] = {"nan", "-inf", "-1", "-1/inf", "-0", "0", "1/inf", "1", "inf"};
    static const int32_t ranks[] = {0, -4, -3, -2, 0, 0, 2, 3, 4};
    enum { COUNT = LENGTH(ascending) };
    fpa_t x, scalar;
    int32_t answers[COUNT];
    CALL(fpa_init(x, COUNT, 128));
    CALL(fpa_init(scalar, 1, 53));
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
    if (in_shard(0)) tcase_add_test(tests, classes_are_ordered);
}
