/* fpa_mpi_sum and fpa_mpi_dot on every family of hard sums, with the terms dealt at random, against the oracle. */
#include <stdlib.h>

#include "harness/linalg/families_terms.h"
#include "harness/real/plan.h"
#include "ranks.h"

static const struct job {
    struct term_shape shape;
    int lanes;
    enum forced_method method;
} jobs[] = {
    {{53, 53, 0}, 0, ANY_METHOD},
    {{100, 128, 64}, 0, ANY_METHOD},
    {{1, 1, 1}, 0, ANY_METHOD},
    {{24, 1000, 0}, 0, ANY_METHOD},
    /* The emulator runs these from effort 2. */
    {{1024, 1024, 1024}, 4, BY_EXACT},
    {{2000, 100, 0}, 0, ANY_METHOD},
    {{2048, 2048, 2000}, 4, BY_TENSOR},
    {{640, 640, 640}, 1, BY_TRUNCATED},
    {{FPA_PREC_MAX, FPA_PREC_MAX, 0}, 0, ANY_METHOD},
    {{FPA_PREC_MAX, FPA_PREC_MAX, 50000}, 0, ANY_METHOD},
};
enum { EMULATED_JOBS = 4 };

/* Some terms of the first `rows` cases, which are rows, or for sums of columns become columns. */
static struct placed *place_terms(struct matrix all, size_t rows, struct stretch terms, enum axis axis,
                                  enum placement placement)
{
    const struct matrix block = block_of(all, 0, terms.first, rows, terms.count);
    const struct matrix turned = transpose_of(block);
    struct placed *placed = place(axis == EACH_COLUMN ? turned : block, count_of(block) ? placement : OWN_ARRAY);
    free_matrix(block);
    free_matrix(turned);
    return placed;
}

/* Each rank has views of its own. Returns the rounds that the busiest took. */
static int run_dealt(const struct reduction *cases, const struct total *totals, enum axis axis, fpa_rm_t mode)
{
    const size_t count = axis == WHOLE ? 1 : cases->a.rows;
    const struct stretch terms = random_stretch(cases->a.cols);
    struct manner manner = random_manner(mode);
    manner.result = (manner.result + rank) % PLACEMENTS;
    manner.a = (manner.a + 2 * rank) % PLACEMENTS;
    struct placed *r =
        place_result(axis == EACH_ROW ? count : 1, axis == EACH_ROW ? 1 : count, cases->prec, manner.result);
    struct placed *a = place_terms(cases->a, count, terms, axis, manner.a);
    struct placed *b = cases->kind == DOT ? place_terms(cases->b, count, terms, axis, manner.b) : NULL;

    begin_call(r, manner);
    take_rounds();
    CALL(b ? fpa_mpi_dot(r->x, a->x, b->x, mode, WORLD) : fpa_mpi_sum(r->x, a->x, mode, WORLD));
    unsigned flags = 0;
    size_t wrong = 0;
    end_call(&flags);
    EXPECT(matches_totals(r, totals, manner, flags, &wrong),
           "%s, case %zu, from %ld and %ld bits: rank %d of %d has %zu terms from %zu", cases->name, wrong,
           cases->a.prec, cases->b.prec, rank, ranks, terms.count, terms.first);
    free_placed(r);
    free_placed(a);
    if (b) free_placed(b);
    next_case();
    int rounds = take_rounds();
    MPI_Allreduce(MPI_IN_PLACE, &rounds, 1, MPI_INT, MPI_MAX, WORLD);
    return rounds;
}

static int run_cases(struct reduction cases, size_t mode_count)
{
    struct total *totals = reduction_totals(&cases);
    const size_t turn = random_below(MODES);
    int most = 0;
    for (size_t n = 0; n < mode_count; n++) {
        most = (int)larger(most, run_dealt(&cases, totals,
                                           n == 2  ? WHOLE
                                           : n % 2 ? EACH_COLUMN
                                                   : EACH_ROW,
                                           modes[(n + turn) % MODES]));
        shuffle_rows(&cases);
    }
    free_totals(totals, cases.a.rows);
    free_reduction(&cases);
    return most;
}

static int run_everyday(struct term_shape shape, size_t count, size_t length, size_t mode_count)
{
    struct reduction cases = {.name = "everyday", .kind = shape.b ? DOT : SUM, .axis = EACH_ROW, .prec = shape.result};
    cases.a = random_matrix(count, length, shape.a);
    if (shape.b) cases.b = random_matrix(count, length, shape.b);
    return run_cases(cases, mode_count);
}

static void run_job(struct job job)
{
    const struct term_shape shape = job.shape;
    const bool emulated = settings.backend == ON_EMULATOR;
    const size_t bits = (size_t)larger(shape.a + shape.b, shape.result);
    const size_t count = 1 + by_effort(2, emulated ? 6 : 40) * 1024 / (1024 + bits), mode_count = emulated ? 3 : MODES;
    force_lanes(job.lanes);
    force_method(job.method);
    EXPECT(run_everyday(shape, 2, 20 + (emulated ? 3000 : 30000) * 128 / (128 + bits), 3) == 1,
           "everyday terms took more than one round");
    int most = 0;
    for (size_t i = 0; i < term_family_count; i++)
        most = (int)larger(most, run_cases(draw_cases(&term_families[i], shape, count), mode_count));
    for (size_t i = 0; i < LENGTH(distance_families); i++)
        run_cases(sweep_cases(&distance_families[i], shape, 25 * count), mode_count);
    EXPECT(most >= 3, "no case from %ld and %ld bits took more than %d rounds", shape.a, shape.b, most);
}

/* The result overwrites its own terms, in several batches. */
static void sum_in_place(void)
{
    const size_t count = settings.backend == ON_EMULATOR ? 100 : 400000;
    fpa_t x, backward;
    CALL(fpa_init(x, count, 64));
    CALL(fpa_index(x));
    CALL(fpa_init_view(backward, x, count - 1, count, -1));
    CALL(fpa_mpi_sum(x, backward, FPA_RNDN, WORLD));
    uint64_t *sums = allocate(count, sizeof *sums);
    CALL(fpa_get_ui(sums, x, FPA_RNDN));
    for (size_t i = 0; i < count; i++)
        EXPECT(sums[i] == (count - 1 - i) * (size_t)ranks, "element %zu is %lu", i, sums[i]);
    free(sums);
    fpa_clear(x);
    fpa_clear(backward);
}

void run_on_ranks(void)
{
    const bool few = settings.backend == ON_EMULATOR && settings.effort < 2;
    for (size_t i = 0; i < (few ? EMULATED_JOBS : LENGTH(jobs)); i++) run_job(jobs[i]);
    force_lanes(0);
    force_method(ANY_METHOD);
    EXPECT(run_everyday((struct term_shape){53, 53, 0}, 3, 0, 3) == 0, "sums of no terms took a round");
    sum_in_place();
}
