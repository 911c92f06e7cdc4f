/* Arrays of many axes across ranks. */
#include "harness/random.h"
#include "harness/refusal.h"
#include "harness/strided.h"
#include "ranks.h"

/* Every rank has the same terms, and its own view of the result. */
static void try_sum_and_broadcast(int axes)
{
    next_case();
    const struct extents whole = random_extents(axes, 300);
    const struct extents entries = random_narrowing(whole);
    struct strided *x = random_strided(whole, 999);
    random_restart((uint64_t)rank);
    struct strided *r = random_strided(entries, 9), *copy = rank == 0 ? x : random_strided(whole, 9);

    CALL(fpa_mpi_bcast(copy->view, 0, WORLD));
    for (size_t i = 0; i < count_in(&whole); i++) {
        *element_of(copy, &whole, i) = *element_of(x, &whole, i);
        *element_of(r, &whole, i) = 0;
    }
    EXPECT_MODEL(copy);
    CALL(fpa_mpi_sum(r->view, copy->view, FPA_RNDN, WORLD));
    for (size_t i = 0; i < count_in(&whole); i++) *element_of(r, &whole, i) += ranks * *element_of(x, &whole, i);
    EXPECT_MODEL(r);
    if (copy != x) free_strided(copy);
    free_strided(x);
    free_strided(r);
}

/* Each rank gets a slab of the first axis. */
static void try_scatter(void)
{
    fpa_t whole, part;
    CALL(fpa_init_shape(whole, 3, (size_t[]){(size_t)ranks, 2, 3}, SMALL_PREC));
    CALL(fpa_init_shape(part, 3, (size_t[]){1, 2, 3}, SMALL_PREC));
    CALL(fpa_index(whole));
    CALL(fpa_mpi_scatter(part, whole, 0, WORLD));
    EXPECT_COUNTING(part, 6 * rank);
    CLEAR(whole, part);
}

static void refuse_unlike_shapes(void)
{
    fpa_t x;
    CALL(fpa_init_shape(x, 4, rank == 0 ? (size_t[]){2, 3, 4, 5} : (size_t[]){3, 2, 4, 5}, SMALL_PREC));
    REFUSED(fpa_mpi_bcast(x, 0, WORLD), FPA_ESHAPE, "axis -3 3 2");
    REFUSED(fpa_mpi_sum(x, x, FPA_RNDN, WORLD), FPA_ESHAPE, "axis -3 3 2");
    fpa_clear(x);
}

static void refuse_a_batch(void)
{
    fpa_t a, d;
    CALL(fpa_init_shape(a, 3, (size_t[]){2, 1, (size_t)ranks}, SMALL_PREC));
    CALL(fpa_init(d, (size_t)ranks, SMALL_PREC));
    REFUSED(fpa_mpi_ldl(a, d, d, NULL, WORLD), FPA_ESHAPE, "a batch");
    CLEAR(a, d);
}

void run_on_ranks(void)
{
    for (int round = 0; round < 3 * FPA_RANK_MAX; round++) try_sum_and_broadcast(1 + round % FPA_RANK_MAX);
    try_scatter();
    refuse_a_batch();
    if (ranks > 1) refuse_unlike_shapes();
}
