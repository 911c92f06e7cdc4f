/* Imports and exports of mpfr_t values that are members of structs. transfer.c has their rounding. */
#include <stdlib.h>

#include "harness/random.h"
#include "harness/refusal.h"
#include "harness/values.h"

/* Enough for several threads to share a transfer. */
enum { COUNT = 50000, WIDE = 200, PREC = 130, NARROW = 70 };

struct body {
    mpfr_t in;
    double mass;
    mpfr_t out;
};

static const ptrdiff_t BODY = sizeof(struct body);

static struct body *new_bodies(size_t count)
{
    struct body *bodies = allocate(count, sizeof *bodies);
    for (size_t i = 0; i < count; i++) {
        mpfr_init2(bodies[i].in, i % 2 ? WIDE : PREC);
        mpfr_init2(bodies[i].out, NARROW);
        random_significand(bodies[i].in, random_between(-100, 100));
        bodies[i].mass = (double)i;
    }
    return bodies;
}

static void free_bodies(struct body *bodies, size_t count)
{
    for (size_t i = 0; i < count; i++) mpfr_clears(bodies[i].in, bodies[i].out, NULL);
    free(bodies);
}

START_TEST(members_come_in_and_go_out)
{
    struct body *bodies = new_bodies(COUNT);
    const struct body *source = bodies;
    mpfr_t *expected = new_values(COUNT, PREC), *rounded = new_values(1, NARROW);
    fpa_t x;
    CALL(fpa_init(x, COUNT, PREC));

    /* Each first body and step. Exports go the other way, or backward. */
    static const ptrdiff_t walks[][2] = {{0, 1}, {COUNT - 1, -1}, {7, 0}};
    for (size_t k = 0; k < LENGTH(walks); k++) {
        const ptrdiff_t first = walks[k][0], step = walks[k][1];
        const ptrdiff_t out_first = step < 0 ? 0 : COUNT - 1, out_step = step < 0 ? 1 : -1;
        for (ptrdiff_t i = 0; i < COUNT; i++) mpfr_set(expected[i], source[first + i * step].in, MPFR_RNDU);
        CALL(fpa_set_mpfr_strided(x, source[first].in, step * BODY, FPA_RNDU));
        expect_values(x, expected, "a strided import");

        CALL(fpa_get_mpfr_strided(bodies[out_first].out, out_step * BODY, x, FPA_RNDD));
        for (ptrdiff_t i = 0; i < COUNT; i++) {
            mpfr_set(rounded[0], expected[i], MPFR_RNDD);
            EXPECT(same_value(bodies[out_first + i * out_step].out, rounded[0]), "element %td of walk %zu", i, k);
            EXPECT(bodies[i].mass == (double)i, "the export changed another member of body %td", i);
        }
    }
    fpa_clear(x);
    free_values(rounded, 1);
    free_values(expected, COUNT);
    free_bodies(bodies, COUNT);
}
END_TEST

START_TEST(bad_strides_are_refused)
{
    static const struct {
        ptrdiff_t stride;
        const char *words;
    } cases[] = {{1, "stride overlap bytes"},
                 {-24, "stride overlap"},
                 {sizeof(mpfr_t) + 4, "stride misaligns"},
                 {PTRDIFF_MIN, "stride address"},
                 {PTRDIFF_MAX - 7, "stride address"}};
    struct body *bodies = new_bodies(3);
    fpa_t x, one;
    CALL(fpa_init(x, 3, PREC));
    CALL(fpa_init(one, 1, PREC));
    for (size_t k = 0; k < LENGTH(cases); k++) {
        REFUSED(fpa_set_mpfr_strided(x, bodies[0].in, cases[k].stride, FPA_RNDN), FPA_EINVAL, cases[k].words);
        REFUSED(fpa_get_mpfr_strided(bodies[0].in, cases[k].stride, x, FPA_RNDN), FPA_EINVAL, cases[k].words);
    }
    REFUSED(fpa_get_mpfr_strided(bodies[0].in, 0, x, FPA_RNDN), FPA_EINVAL, "stride 0 overlap");
    REFUSED(fpa_get_mpfr_strided(NULL, BODY, x, FPA_RNDN), FPA_EINVAL, "v null");
    EXPECT(mpfr_regular_p(bodies[0].in), "a refused export wrote a value");

    /* One value has no stride to speak of. */
    CALL(fpa_set_mpfr_strided(one, bodies[0].in, 1, FPA_RNDN));
    CALL(fpa_get_mpfr_strided(bodies[2].in, 0, one, FPA_RNDN));
    ck_assert(same_value(bodies[2].in, bodies[0].in));
    fpa_clear(one);
    fpa_clear(x);
    free_bodies(bodies, 3);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, members_come_in_and_go_out);
    tcase_add_test(tests, bad_strides_are_refused);
}
