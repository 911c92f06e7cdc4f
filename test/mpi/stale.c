/* A program that checks no status: a refusal on one rank reaches the read-backs of the ranks that needed its result. */
#include "harness/unchecked.h"
#include "ranks.h"

#define N FPA_RNDN

static fpa_t part, whole, total;

/* Each rank's part is its number, and the last rank's is stale. */
static void spoil_last_part(void)
{
    CALL(fpa_fill_si(part, rank, N));
    CALL(fpa_fill_ui(total, 9, N));
    if (rank == ranks - 1) RETURNS(fpa_sqrt(part, part, (fpa_rm_t)9), FPA_EINVAL);
}

static void expect_part_kept(bool stale)
{
    if (stale) EXPECT_KEPT(part, "fpa_sqrt: rnd is 9", rank);
    EXPECT_FRESH(part, rank);
}

static void move_stale_floats(void)
{
    const int last = ranks - 1;
    spoil_last_part();
    RETURNS(fpa_mpi_sum(total, part, N, WORLD), FPA_ESTALE);
    EXPECT_KEPT(total, "fpa_sqrt: rnd is 9", 9);
    RETURNS(fpa_mpi_gather(whole, part, 0, WORLD), FPA_ESTALE);
    if (rank == 0) EXPECT_STALE(whole, "fpa_sqrt");
    if (rank != 0) EXPECT_COUNTING(whole, 0);
    expect_part_kept(rank == last);

    RETURNS(fpa_mpi_scatter(part, whole, 0, WORLD), FPA_ESTALE);
    expect_part_kept(true);

    spoil_last_part();
    RETURNS(fpa_mpi_bcast(part, last, WORLD), FPA_ESTALE);
    expect_part_kept(true);
    if (ranks == 1) return;

    spoil_last_part();
    if (rank == last) RETURNS(fpa_mpi_send(part, 0, 0, WORLD), FPA_ESTALE);
    if (rank == 0) RETURNS(fpa_mpi_recv(part, last, 0, WORLD), FPA_ESTALE);
    expect_part_kept(rank == 0 || rank == last);

    /* A message to all of an array lifts its mark. */
    spoil_last_part();
    CALL(fpa_mpi_bcast(part, 0, WORLD));
    EXPECT_FRESH(part, 0);
    CALL(fpa_mpi_allgather(whole, part, WORLD));
    CALL(fpa_sum(total, whole, N));
    EXPECT_FRESH(total, 0);
}

static void refuse_integers(void)
{
    mpa_t x;
    uint64_t value = 7;
    CALL(mpa_init(x, 1, rank == 0 ? 64 : 65));
    RETURNS(mpa_mpi_bcast(x, 0, WORLD), ranks > 1 ? FPA_EINVAL : FPA_OK);
    RETURNS(mpa_get_ui(&value, x), rank == 0 ? FPA_OK : FPA_ESTALE);
    mpa_clear(x);
}

static void factor_and_solve(struct ldl_arrays *x, fpa_ptr b, fpa_status_t factored, fpa_status_t solved)
{
    CALL(fpa_fill_ui(b, 6, N));
    RETURNS(fpa_mpi_ldl(x->a, x->d, x->blocks, NULL, WORLD), factored);
    RETURNS(fpa_mpi_ldl_solve(b, x->a, x->d, x->blocks, WORLD), solved);
}

static void spoil_factors(void)
{
    struct ldl_arrays x;
    fpa_t b;
    init_ldl_arrays(&x, 3, SMALL_PREC);
    INIT_ARRAY(b, 0, 0, 0);
    set_diagonal_matrix(&x, 2, 0);
    factor_and_solve(&x, b, FPA_EDOMAIN, FPA_ESTALE);
    for (fpa_ptr *array = (fpa_ptr[]){x.a, x.d, x.blocks, NULL}; *array; array++) EXPECT_STALE(*array, "pivot 2");
    EXPECT_KEPT(b, "pivot 2", 6, 6, 6);

    /* A new matrix lifts the marks of d and blocks. */
    set_diagonal_matrix(&x, 2, 3);
    factor_and_solve(&x, b, FPA_OK, FPA_OK);
    EXPECT_FRESH(x.d, 1, 1, 3);
    EXPECT_FRESH(b, 6, 6, 2);

    if (rank == ranks - 1) RETURNS(fpa_sqrt(x.a, x.a, (fpa_rm_t)9), FPA_EINVAL);
    factor_and_solve(&x, b, FPA_ESTALE, FPA_ESTALE);
    EXPECT_KEPT(x.d, "fpa_sqrt: rnd is 9", 1, 1, 3);
    EXPECT_STALE(b, "fpa_sqrt: rnd is 9");
    clear_ldl_arrays(&x);
    fpa_clear(b);
}

void run_on_ranks(void)
{
    INIT_ARRAY(part, 0);
    INIT_ARRAY(total, 0);
    init_counting(whole, 1, (size_t)ranks, 0);
    move_stale_floats();
    refuse_integers();
    spoil_factors();
    CLEAR(part, whole, total);
}

__attribute__((constructor)) static void keep_default_handler(void)
{
    settings.keeps_default_handler = true;
}
