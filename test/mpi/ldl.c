/* fpa_mpi_ldl and its steps give the bits of fpa_ldl, and the solves those of one rank, through any view. */
#include "harness/linalg/factors.h"
#include "harness/linalg/placed.h"
#include "ranks.h"

/* The orders leave ranks without a row, end on a block's edge and beside it, and make halves of unlike lengths. */
static const struct job {
    size_t order, sides;
    fpa_prec_t prec, side_prec;
} jobs[] = {
    {0, 2, 100, 100},  {1, 3, 100, 100}, {2, 1, 100, 100},   {35, 2, 100, 100},   {16, 1, 53, 53},
    {17, 0, 100, 100}, {48, 3, 24, 200}, {129, 2, 256, 128}, {70, 1, 2000, 2000},
};
enum { EMULATED_JOBS = 4 };

struct factors {
    struct placed *a, *d, *blocks;
    size_t rank, ranks;
    MPI_Comm comm;
};

/* Each rank takes its rows of m, in views of its own. */
static struct factors distribute(struct matrix m, MPI_Comm comm, unsigned placement)
{
    int own = 0, size = 0;
    MPI_Comm_rank(comm, &own);
    MPI_Comm_size(comm, &size);
    struct factors f = {.rank = (size_t)own, .ranks = (size_t)size, .comm = comm};
    const struct matrix rows = new_matrix((m.rows + f.ranks - 1 - f.rank) / f.ranks, m.cols, m.prec);
    for (size_t i = 0; i < rows.rows; i++)
        for (size_t j = 0; j < m.cols; j++) mpfr_set(entry(rows, i, j), entry(m, f.rank + i * f.ranks, j), MPFR_RNDN);
    f.a = place(rows, count_of(rows) ? (placement + f.rank) % PLACEMENTS : OWN_ARRAY);
    f.d = place_result(1, m.rows, m.prec, m.rows ? (placement + 1) % PLACEMENTS : OWN_ARRAY);
    f.blocks = place_result(m.rows, FPA_MPI_LDL_BLOCK, m.prec, m.rows ? (placement + 2) % PLACEMENTS : OWN_ARRAY);
    free_matrix(rows);
    return f;
}

static void free_factors(struct factors f)
{
    free_placed(f.a);
    free_placed(f.d);
    free_placed(f.blocks);
}

static void expect_entry(const char *name, mpfr_srcptr got, struct matrix expected, size_t i, size_t j)
{
    EXPECT(mpfr_equal_p(got, entry(expected, i, j)), "%s differs from fpa_ldl at (%zu, %zu) of order %zu, on rank %d",
           name, i, j, expected.rows, rank);
}

static void expect_factors(struct factors f, struct matrix expected, bool a_has_blocks)
{
    const struct matrix a = read_placed(f.a), d = read_placed(f.d), blocks = read_placed(f.blocks);
    for (size_t i = 0; i < expected.rows; i++) {
        const size_t first = i - i % FPA_MPI_LDL_BLOCK;
        expect_entry("d", entry(d, 0, i), expected, i, i);
        for (size_t j = first; j <= i; j++) expect_entry("blocks", entry(blocks, i, j - first), expected, i, j);
        for (size_t j = 0; i % f.ranks == f.rank && j < (a_has_blocks ? i + 1 : first); j++)
            expect_entry("a", entry(a, i / f.ranks, j), expected, i, j);
    }
    free_matrix(a);
    free_matrix(d);
    free_matrix(blocks);
}

static void factor_in_steps(struct factors f, size_t order)
{
    size_t progress[2] = {0, 0}, steps = 0;
    for (; progress[0] < order; steps++) {
        EXPECT(steps <= order * order, "the steps stay at {%zu, %zu}", progress[0], progress[1]);
        CALL(fpa_mpi_ldl_step(f.a->x, f.d->x, f.blocks->x, progress, 0, f.comm));
    }
    EXPECT(steps >= order / FPA_MPI_LDL_BLOCK, "order %zu took only %zu steps", order, steps);
    CALL(fpa_mpi_ldl_step(f.a->x, f.d->x, f.blocks->x, progress, 0, f.comm));
    EXPECT(progress[0] == order, "a step after the last moved to %zu", progress[0]);
}

static struct matrix solution(struct factors f, struct matrix b, unsigned placement)
{
    struct placed *x = place(b, count_of(b) ? placement % PLACEMENTS : OWN_ARRAY);
    CALL(fpa_mpi_ldl_solve(x->x, f.a->x, f.d->x, f.blocks->x, f.comm));
    const struct matrix result = read_placed(x);
    free_placed(x);
    return result;
}

/* The two solves round at different places, so half of the bits must agree. */
static void expect_near_plain_solve(struct matrix x, struct matrix b, fpa_srcptr factors)
{
    const fpa_prec_t bits = b.prec < fpa_get_prec(factors) ? b.prec : fpa_get_prec(factors);
    struct placed *plain = place(b, OWN_ARRAY);
    CALL(fpa_ldl_solve(plain->x, factors));
    const struct matrix y = read_placed(plain);
    MPFR_DECL_INIT(gap, 64);
    MPFR_DECL_INIT(norm, 64);
    mpfr_set_zero(norm, 1);
    for (size_t i = 0; i < count_of(y); i++) mpfr_hypot(norm, norm, y.values[i], MPFR_RNDN);
    for (size_t i = 0; i < count_of(x); i++) {
        mpfr_sub(gap, x.values[i], y.values[i], MPFR_RNDN);
        mpfr_mul_2si(gap, gap, bits / 2, MPFR_RNDN);
        EXPECT(mpfr_number_p(gap) && mpfr_cmpabs(gap, norm) <= 0, "element %zu of order %zu is far off", i, x.rows);
    }
    free_matrix(y);
    free_placed(plain);
}

static void expect_solution(struct factors f, struct matrix b, struct matrix expected, unsigned placement)
{
    const struct matrix x = solution(f, b, placement);
    expect_same_matrix(x, expected, "the solution");
    free_matrix(x);
}

/* The first column of b, as a plain array. */
static void solve_plain_array(struct factors f, struct matrix b, struct matrix x, unsigned placement)
{
    const struct matrix columns[] = {block_of(b, 0, 0, b.rows, 1), block_of(x, 0, 0, x.rows, 1)};
    const struct matrix rows[] = {transpose_of(columns[0]), transpose_of(columns[1])};
    expect_solution(f, rows[0], rows[1], placement);
    for (int i = 0; i < 2; i++) {
        free_matrix(columns[i]);
        free_matrix(rows[i]);
    }
}

/* Indefinite, and diagonally dominant so that it is well conditioned. It has NaN above the diagonal. */
static struct matrix random_symmetric(struct job job)
{
    const struct matrix m = random_system(CHOLESKY, job.order, job.prec);
    for (size_t i = 0; i < job.order; i++) mpfr_setsign(entry(m, i, i), entry(m, i, i), random_below(2), MPFR_RNDN);
    return m;
}

/* Returns the number of negative pivots. */
static size_t run_job(struct job job, unsigned placement)
{
    next_case();
    const struct matrix m = random_symmetric(job);
    const struct matrix b = random_matrix(job.order, job.sides, job.side_prec);
    struct placed *plain = place(m, OWN_ARRAY);
    size_t negatives = 0, count = SIZE_MAX;
    CALL(fpa_ldl(plain->x, &negatives));
    const struct matrix expected = read_placed(plain);

    const struct factors alone = distribute(m, MPI_COMM_SELF, OWN_ARRAY);
    CALL(fpa_mpi_ldl(alone.a->x, alone.d->x, alone.blocks->x, NULL, MPI_COMM_SELF));
    const struct matrix x = solution(alone, b, OWN_ARRAY);
    expect_near_plain_solve(x, b, plain->x);

    const struct factors whole = distribute(m, WORLD, placement), stepped = distribute(m, WORLD, placement + 1);
    CALL(fpa_mpi_ldl(whole.a->x, whole.d->x, whole.blocks->x, &count, WORLD));
    EXPECT(count == negatives, "order %zu has %zu negative pivots, not %zu", job.order, count, negatives);
    expect_factors(whole, expected, true);
    expect_solution(whole, b, x, placement + (unsigned)rank);

    factor_in_steps(stepped, job.order);
    expect_factors(stepped, expected, false);
    if (job.sides > 0) solve_plain_array(stepped, b, x, placement);

    free_factors(alone);
    free_factors(whole);
    free_factors(stepped);
    free_placed(plain);
    for (const struct matrix *each = (struct matrix[]){m, b, expected, x}, *end = each + 4; each < end; each++)
        free_matrix(*each);
    return negatives;
}

void run_on_ranks(void)
{
    const bool few = settings.backend == ON_EMULATOR && settings.effort < 2;
    size_t negatives = 0;
    for (unsigned i = 0; i < (few ? EMULATED_JOBS : LENGTH(jobs)); i++)
        for (unsigned placement = 0; placement < (few || jobs[i].order > 64 ? 1 : PLACEMENTS); placement++)
            negatives += run_job(jobs[i], i + placement);
    EXPECT(negatives > 0, "no matrix had a negative pivot");
}
