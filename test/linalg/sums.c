/* Sums and dots on every family, in each layout, by warps, by teams of blocks and in one round. */
#include <stdlib.h>

#include "harness/linalg/families_terms.h"
#include "harness/real/plan.h"

struct job {
    struct term_shape shape;
    int lanes;
    enum forced_method method;
};

/* Precisions of up to 128 bits share a kernel. */
// clang-format off
static const struct job jobs[] = {
    {{53, 53, 0}, 0, ANY_METHOD}, {{53, 53, 53}, 0, ANY_METHOD},
    {{1, 1, 0}, 0, ANY_METHOD}, {{1, 1, 1}, 0, ANY_METHOD},
    {{1024, 1024, 0}, 0, ANY_METHOD}, {{1024, 1024, 1024}, 4, BY_EXACT},
    {{128, 128, 0}, 0, ANY_METHOD}, {{100, 128, 64}, 0, ANY_METHOD},
    {{2000, 100, 0}, 0, ANY_METHOD}, {{1500, 53, 128}, 0, ANY_METHOD},
    {{24, 1000, 0}, 0, ANY_METHOD}, {{2048, 2048, 2000}, 4, BY_TENSOR},
    {{4097, 4096, 0}, 0, ANY_METHOD}, {{383, 384, 384}, 1, BY_TRUNCATED},
    {{FPA_PREC_MAX, FPA_PREC_MAX, 0}, 0, ANY_METHOD}, {{FPA_PREC_MAX, FPA_PREC_MAX, FPA_PREC_MAX}, 32, BY_EXACT},
    /* The emulator runs these from effort 2. */
    {{256, 256, 0}, 0, ANY_METHOD}, {{256, 256, 256}, 0, ANY_METHOD},
    {{385, 384, 0}, 0, ANY_METHOD}, {{512, 512, 512}, 2, BY_EXACT},
    {{3322, 3322, 0}, 0, ANY_METHOD}, {{1024, 1024, 1024}, 0, ANY_METHOD},
    {{20000, 20000, 0}, 0, ANY_METHOD}, {{4096, 4096, 4096}, 0, ANY_METHOD},
    {{FPA_PREC_MAX, 64, 0}, 0, ANY_METHOD}, {{24, 3072, 1}, 8, BY_TENSOR},
    {{2, FPA_PREC_MAX, 0}, 0, ANY_METHOD}, {{6000, 6144, 6144}, 16, BY_TENSOR},
    {{FPA_PREC_MAX, 128, 128}, 0, ANY_METHOD}, {{FPA_PREC_MAX, FPA_PREC_MAX, 50000}, 0, ANY_METHOD},
    {{640, 640, 640}, 1, BY_TRUNCATED}, {{20000, 20000, 20000}, 0, ANY_METHOD},
};
// clang-format on
enum { LEAST_JOBS = 6, EMULATED_JOBS = 16 };

static const int team_sizes[MODES] = {2, 3, 7, 2, 5, 3};

/* `narrow` cases at a few limbs, and fewer as they get wider. */
static size_t scaled(struct term_shape shape, size_t narrow)
{
    const long bits = larger(shape.a + shape.b, shape.result);
    return 1 + by_effort(narrow / 8, narrow) * 1024 / (size_t)(1024 + bits);
}

static size_t family_size(struct term_shape shape)
{
    return scaled(shape, settings.backend == ON_EMULATOR ? 48 : 200);
}

/* Runs those rows, now and then as columns. */
static unsigned run_rows(const struct reduction *cases, const struct total *totals, const size_t *rows, size_t count,
                         struct manner manner)
{
    const size_t length = cases->a.cols;
    const bool as_columns = random_below(3) == 0;
    struct reduction part = *cases;
    part.axis = as_columns ? EACH_COLUMN : EACH_ROW;
    struct matrix *const operands[] = {&part.a, &part.b};
    for (int n = 0; n <= (cases->kind == DOT); n++) {
        const struct matrix all = *operands[n];
        *operands[n] = (struct matrix){as_columns ? length : count, as_columns ? count : length, all.prec,
                                       allocate(count * length, sizeof(mpfr_t))};
        for (size_t i = 0; i < count; i++)
            for (size_t k = 0; k < length; k++)
                *operands[n]->values[as_columns ? k * count + i : i * length + k] = *entry(all, rows[i], k);
    }
    struct total *chosen = allocate(count, sizeof *chosen);
    for (size_t i = 0; i < count; i++) chosen[i] = totals[rows[i]];
    const unsigned rare = run_reduction(&part, chosen, manner);
    free(chosen);
    free(part.a.values);
    free(part.b.values);
    return rare;
}

/* Flags are sticky over a call, so rows that expect different ones get a call each. It takes every `stride`th row. */
static unsigned run_by_flags(const struct reduction *cases, const struct total *totals, size_t start, size_t stride,
                             struct manner manner)
{
    const size_t count = cases->a.rows;
    unsigned *flags = allocate(count, sizeof *flags);
    size_t *rows = allocate(count, sizeof *rows);
    mpfr_t value;
    mpfr_init2(value, cases->prec);
    for (size_t i = start; i < count; i += stride) {
        struct outcome outcome = {.value = value, .mode = manner.mode, .options = manner.options};
        predict_total(&outcome, &totals[i]);
        flags[i] = outcome.flags;
    }
    unsigned rare = 0;
    for (unsigned key = 0; key <= PUBLIC_FLAGS; key++) {
        size_t found = 0;
        for (size_t i = start; i < count; i += stride)
            if (flags[i] == key) rows[found++] = i;
        if (found) rare |= run_rows(cases, totals, rows, found, manner);
    }
    mpfr_clear(value);
    free(rows);
    free(flags);
    return rare;
}

/* The six modes share the rows: each takes one in `stride`, or for teams one in `team_stride`. */
static void run_cases(struct reduction cases, unsigned reaches, size_t stride, size_t team_stride)
{
    struct total *totals = reduction_totals(&cases);
    const size_t turn = random_below(MODES);
    unsigned by_warps = 0, by_teams = 0, at_once = 0;
    for (size_t n = 0; n < MODES; n++) {
        const fpa_rm_t mode = modes[(n + turn) % MODES];
        cases.teams = 1;
        by_warps |= run_by_flags(&cases, totals, n % stride, stride, random_manner(mode));
        shuffle_rows(&cases);
        cases.teams = team_sizes[n];
        if (on_gpu()) by_teams |= run_by_flags(&cases, totals, n % team_stride, team_stride, random_manner(mode));
        cases.teams = -(1 << n);
        if (on_gpu() && cases.kind == DOT)
            at_once |= run_by_flags(&cases, totals, n % stride, stride, random_manner(mode));
    }
    EXPECT(!reaches || !(at_once & RARE_ONE_ROUND) || at_once & (RARE_WIDER_ROUND | RARE_MORE_ROUNDS),
           "%s from %ld and %ld to %ld bits: the first round decided every entry", cases.name, cases.a.prec,
           cases.b.prec, cases.prec);
    EXPECT(!on_gpu() || (by_warps & by_teams & reaches) == reaches,
           "%s from %ld and %ld to %ld bits must reach %#x, but reached %#x by warps and %#x by teams", cases.name,
           cases.a.prec, cases.b.prec, cases.prec, reaches, by_warps, by_teams);
    free_totals(totals, cases.a.rows);
    free_reduction(&cases);
}

static void run_everyday(struct term_shape shape)
{
    const size_t count = 1 + family_size(shape) / 4, length = 40 + scaled(shape, 100);
    struct reduction cases = {.name = "everyday", .kind = shape.b ? DOT : SUM, .prec = shape.result};
    cases.a = random_matrix(count, length, shape.a);
    if (shape.b) cases.b = random_matrix(count, length, shape.b);
    for (cases.teams = 1; cases.teams <= 2; cases.teams++) {
        cases.axis = cases.teams > 1 ? WHOLE : EACH_ROW;
        const unsigned slow = check_reduction(&cases, random_manner(random_mode())) &
                              (RARE_MOVED_WINDOW | RARE_BREAKPOINT | RARE_EXACT_PRODUCT);
        EXPECT(!slow, "everyday terms from %ld and %ld to %ld bits took the branches %#x, with teams of %d", shape.a,
               shape.b, shape.result, slow, cases.teams);
    }
    if (on_gpu() && shape.b && shape.result <= larger(shape.a, shape.b)) {
        cases.axis = EACH_ROW;
        cases.teams = -2;
        const unsigned rare = check_reduction(&cases, random_manner(random_mode()));
        EXPECT(rare == RARE_ONE_ROUND, "everyday dots from %ld and %ld to %ld bits took the branches %#x, in one round",
               shape.a, shape.b, shape.result, rare);
    }
    free_reduction(&cases);
}

static void run_job(struct job job)
{
    const bool emulated = settings.backend == ON_EMULATOR;
    const size_t stride = emulated && job.shape.b > 1024 ? MODES : 1;
    force_lanes(job.lanes);
    force_method(job.method);
    run_everyday(job.shape);
    for (size_t i = 0; i < term_family_count; i++)
        run_cases(draw_cases(&term_families[i], job.shape, family_size(job.shape)), term_families[i].reaches, stride,
                  emulated ? MODES * stride : 2);
    const size_t limit = scaled(job.shape, emulated ? 3000 / stride : 8000);
    for (size_t i = 0; i < LENGTH(distance_families); i++)
        run_cases(sweep_cases(&distance_families[i], job.shape, limit), distance_families[i].reaches,
                  emulated ? MODES : 2, emulated ? 10 * MODES : MODES);
}

START_TEST(every_family_matches_the_exact_sum)
{
    const bool few = settings.backend == ON_EMULATOR && settings.effort < 2;
    const size_t count = settings.effort == 0 ? LEAST_JOBS : few ? EMULATED_JOBS : LENGTH(jobs);
    for (size_t i = 0; i < count; i++) {
        if (!in_shard(i)) continue;
        random_restart(i);
        run_job(jobs[i]);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_family_matches_the_exact_sum);
}
