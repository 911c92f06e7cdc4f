/* fpa_reduce_max, fpa_reduce_min and fpa_argmax_abs. */
#include "gpu/runtime/hooks.h"
#include "harness/linalg/reduction_trial.h"
#include "harness/real/plan.h"

/* The emulator has time for the first three. */
static const fpa_prec_t precs[] = {100, 1, 1024, 384, 4096, 20000, FPA_PREC_MAX};

/* One number with a bit changed, mostly in its last limb. Some are equal. */
static void fill_near_ties(mpfr_t *x, size_t count)
{
    const long prec = mpfr_get_prec(x[0]), exponent = random_between(-3, 3);
    const int signs = (int)random_between(-1, 1);
    const bool last_limb = random_below(3);
    mpz_t z;
    mpz_init(z);
    random_pattern(z, prec);
    for (size_t i = 0; i < count; i++) {
        const long bit = random_between(0, (last_limb ? smaller(prec, 6) : prec) - 2);
        const bool changed = prec > 1 && random_below(4);
        if (changed) mpz_combit(z, bit);
        set_significand(x[i], z, exponent);
        if (changed) mpz_combit(z, bit);
        mpfr_mul_si(x[i], x[i], signs ? signs : random_sign(), MPFR_RNDN);
    }
    mpz_clear(z);
}

static void fill_whole_range(mpfr_t *x, size_t count)
{
    const long ends[] = {DEFAULT_EMIN + 1, -1, DEFAULT_EMAX - 1};
    const long first = random_between(0, 2), last = random_between(first, 2);
    for (size_t i = 0; i < count; i++) {
        const long end = ends[random_between(first, last)];
        random_significand(x[i], end + random_between(-1, 1));
        mpfr_mul_si(x[i], x[i], random_sign(), MPFR_RNDN);
    }
}

/* Mostly one special value, so that each pair of classes decides some case. */
static void fill_special(mpfr_t *x, size_t count)
{
    set_special(x[0]);
    for (size_t i = 1; i < count; i++) mpfr_set(x[i], x[0], MPFR_RNDN);
    for (long i = random_between(0, 3); i > 0; i--) {
        mpfr_ptr other = x[random_below(count)];
        if (random_below(4))
            set_special(other);
        else
            set_uniform(other, random_coin() ? DEFAULT_EMIN : DEFAULT_EMAX);
    }
}

static void fill_ties_and_special(mpfr_t *x, size_t count)
{
    fill_near_ties(x, count);
    for (int i = 0; i < 2; i++) set_special(x[random_below(count)]);
}

static void (*const fills[])(mpfr_t *, size_t) = {fill_near_ties,   fill_special, fill_near_ties,
                                                  fill_whole_range, fill_special, fill_ties_and_special};

static void check_argmax(struct matrix x, enum placement placement, int teams)
{
    const unsigned options = random_options();
    size_t expected = 0;
    for (size_t i = 1; i < count_of(x) && !mpfr_nan_p(x.values[expected]); i++)
        if (mpfr_nan_p(x.values[i]) ||
            mpfr_cmpabs(as_operand(x.values[i], options), as_operand(x.values[expected], options)) > 0)
            expected = i;
    struct placed *placed = place(x, placement);
    size_t index = SIZE_MAX;
    CALL(fpa_set_options(options));
    CALL(fpa_clear_flags());
    fpi_gpu_force_teams(teams);
    CALL(fpa_argmax_abs(&index, placed->x));
    fpi_gpu_force_teams(0);
    EXPECT(index == expected, "of %zu x %zu at %ld bits, placement %d, teams of %d: expected %zu, %Ra, but got %zu",
           x.rows, x.cols, x.prec, placement, teams, expected, x.values[expected], index);
    EXPECT(take_flags() == 0, "fpa_argmax_abs raised a flag");
    free_placed(placed);
}

static void short_rows(fpa_prec_t prec)
{
    const size_t rows = by_effort(6, settings.backend == ON_EMULATOR || prec > 4096 ? 12 : 120);
    for (size_t n = 0; n < MODES; n++) {
        const size_t cols = (size_t)random_between(2, n % 2 ? 5 : 70);
        struct reduction cases = {.name = "short rows", .axis = EACH_ROW, .a = new_matrix(rows, cols, prec)};
        for (size_t i = 0; i < rows; i++) {
            fills[i % LENGTH(fills)](cases.a.values + i * cols, cols);
            const struct matrix row = {1, cols, prec, cases.a.values + i * cols};
            if (i < 3 * LENGTH(fills)) check_argmax(row, random_placement(), 0);
        }
        cases.prec = n < 3 ? prec : larger(1, prec - random_between(1, 70));
        cases.teams = n == 1 ? 3 : 0;
        for (cases.kind = MAXIMUM; cases.kind <= MINIMUM; cases.kind++)
            (void)check_reduction(&cases, random_manner(modes[n]));
        free_reduction(&cases);
    }
}

/* Row-major order decides a tie, whatever the order in memory. */
static void long_arrays(fpa_prec_t prec)
{
    const size_t bits = settings.backend == ON_CUDA && settings.effort ? 60000000 : 1000000;
    const size_t cols = 2 + bits / (size_t)(prec + 300) / 7;
    struct reduction all = {.name = "long array", .axis = WHOLE, .prec = prec, .a = new_matrix(7, cols, prec)};
    for (size_t n = 0; n < PLACEMENTS; n++) {
        fills[(n + 2) % LENGTH(fills)](all.a.values, count_of(all.a));
        if (n == 0) set_largest(all.a.values[count_of(all.a) - 1], -1);
        all.teams = n % 2 ? 7 : 0;
        all.kind = n % 2 ? MAXIMUM : MINIMUM;
        check_argmax(all.a, (enum placement)((n + (size_t)prec) % PLACEMENTS), all.teams);
        (void)check_reduction(&all, random_manner(random_mode()));
    }
    free_reduction(&all);
}

START_TEST(extremes_match_a_plain_search)
{
    const bool few = !runs_every_layout();
    for (size_t i = 0; i < (few ? 3 : LENGTH(precs)); i++) {
        if (!in_shard(i)) continue;
        random_restart(i);
        short_rows(precs[i]);
        long_arrays(precs[i]);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, extremes_match_a_plain_search);
}
