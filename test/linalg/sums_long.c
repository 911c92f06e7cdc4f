/* Sums and dots that are long enough for the library to share each among blocks. A card gets millions of terms. */
#include "harness/linalg/families_terms.h"

static const struct {
    struct term_shape shape;
    int log_length; /* on a card */
} jobs[] = {{{100, 128, 0}, 21}, {{100, 128, 128}, 20}, {{1024, 1024, 0}, 18}, {{1024, 1024, 1024}, 17}};

static struct reduction new_row(const char *name, struct term_shape shape, size_t length)
{
    struct reduction row = {.name = name, .kind = shape.b ? DOT : SUM, .axis = WHOLE, .prec = shape.result};
    row.a = random_matrix(1, length, shape.a);
    if (shape.b) row.b = random_matrix(1, length, shape.b);
    return row;
}

static unsigned check(const struct reduction *row)
{
    return check_reduction(row, (struct manner){.mode = random_mode(), .a = random_coin() ? OWN_ARRAY : BACKWARDS});
}

/* A hard case among pairs that cancel, at a few levels that are far apart. Shuffled, partners land in different
 * blocks. */
static void hide_survivor(struct term_shape shape, size_t length, const struct term_family *family)
{
    const struct reduction hidden = draw_cases(family, shape, 1);
    const size_t own = hidden.a.cols;
    const struct reduction row = new_row(family->name, shape, own + length / 2 * 2);
    for (size_t k = 0; k < own; k++) {
        mpfr_set(row.a.values[k], hidden.a.values[k], MPFR_RNDN);
        if (shape.b) mpfr_set(row.b.values[k], hidden.b.values[k], MPFR_RNDN);
    }
    for (size_t k = own; k < row.a.cols; k += 2) {
        const long level = random_between(-2, 2) * 100000000;
        mpfr_mul_2si(row.a.values[k], row.a.values[k], level + random_between(0, 700), MPFR_RNDN);
        mpfr_neg(row.a.values[k + 1], row.a.values[k], MPFR_RNDN);
        if (shape.b) mpfr_set(row.b.values[k + 1], row.b.values[k], MPFR_RNDN);
    }
    shuffle_rows(&row);
    const unsigned rare = check(&row), aims = RARE_MOVED_WINDOW | family->reaches;
    EXPECT(!on_gpu() || (rare & aims) == aims, "%s among pairs reached only %#x", family->name, rare);
    free_reduction(&row);
    free_reduction(&hidden);
}

/* Steps of 0 make the copies, so these can be longer still. */
static void copies_of_ones(struct term_shape shape, size_t length)
{
    struct reduction row = new_row("copies of all ones", shape, 1);
    row.rows = 1;
    for (row.cols = length - 1; row.cols <= length + 1; row.cols++) {
        set_largest(row.a.values[0], random_sign());
        mpfr_set_exp(row.a.values[0], random_between(-40, 40));
        if (shape.b) mpfr_abs(row.b.values[0], row.a.values[0], MPFR_RNDZ);
        (void)check(&row);
    }
    free_reduction(&row);
}

/* Terms far under an ulp add up to half of one, exactly or but for one of them. */
static void dust_reaches_the_round_bit(struct term_shape shape, int log_length)
{
    const struct reduction row = new_row("dust", shape, ((size_t)1 << log_length) + 2);
    for (size_t k = 0; k < row.a.cols; k++) {
        mpfr_set_ui_2exp(row.a.values[k], 1, k == 0 ? 0 : -shape.result - log_length, MPFR_RNDN);
        if (shape.b) mpfr_set_ui(row.b.values[k], 1, MPFR_RNDN);
    }
    mpfr_mul_si(row.a.values[1], row.a.values[1], random_between(-1, 1), MPFR_RNDN);
    (void)check_reduction(&row, (struct manner){.mode = random_coin() ? FPA_RNDN : FPA_RNDNA});
    free_reduction(&row);
}

START_TEST(long_sums_match_the_exact_sum)
{
    for (size_t i = 0; i < LENGTH(jobs); i++) {
        if (!in_shard(i)) continue;
        random_restart(i);
        const struct term_shape shape = jobs[i].shape;
        const int fewer = settings.effort == 0 || settings.backend == ON_EMULATOR ? 8 : on_gpu() ? 0 : 5;
        const int log_length = jobs[i].log_length - fewer;
        const size_t length = (size_t)1 << log_length;
        force_lanes(settings.backend == ON_EMULATOR && shape.b > 128 ? 4 : 0);
        force_method(settings.backend == ON_EMULATOR && shape.b > 128 ? BY_EXACT : ANY_METHOD);

        const struct reduction everyday = new_row("everyday", shape, length + length / 3);
        EXPECT(!(check(&everyday) & (RARE_MOVED_WINDOW | RARE_BREAKPOINT)), "everyday terms took a slow branch");
        free_reduction(&everyday);
        for (size_t n = 0; n < 2; n++) hide_survivor(shape, length, &distance_families[n]);
        copies_of_ones(shape, 2 * length);
        dust_reaches_the_round_bit(shape, log_length);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, long_sums_match_the_exact_sum);
}
