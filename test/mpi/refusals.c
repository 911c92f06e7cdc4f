/* Arguments that differ between ranks, and failures on one: every rank gets the same error, and the next call works. */
#include <math.h>
#include <string.h>

#include "harness/linalg/matrices.h"
#include "harness/refusal.h"
#include "ranks.h"

enum { COUNT = 6, PREC = 100 };

static mpfr_t *numbers;
static fpa_t good, whole, one, longer, wider, matrix, turned, repeating, empty;
static mpa_t integers;

static void expect_same_message(void)
{
    char first[1200] = "";
    (void)snprintf(first, sizeof first, "%s", strchr(fpa_last_error(), ':'));
    MPI_Bcast(first, sizeof first, MPI_CHAR, 0, WORLD);
    EXPECT(strcmp(first, strchr(fpa_last_error(), ':')) == 0, "rank 0 has \"%s\", and rank %d \"%s\"", first, rank,
           fpa_last_error());
}

#define ALL_REFUSED(call, status, words) (REFUSED(call, status, words), expect_same_message())

/* The last rank gives `bad`, and the others `usual`. */
#define ODD(bad, usual) (rank == ranks - 1 ? (bad) : (usual))

static void refuse_on_one_rank(void)
{
    ALL_REFUSED(fpa_mpi_bcast(ODD(empty, good), 0, WORLD), FPA_EINVAL, "rank x empty");
    ALL_REFUSED(fpa_mpi_bcast(ODD(NULL, good), 0, WORLD), FPA_EINVAL, "x null");
    ALL_REFUSED(mpa_mpi_bcast(ODD(NULL, integers), 0, WORLD), FPA_EINVAL, "x null");
    ALL_REFUSED(fpa_mpi_bcast(ODD((fpa_ptr)integers, good), 0, WORLD), FPA_EINVAL, "x integers floats");
    ALL_REFUSED(mpa_mpi_gather((mpa_ptr)whole, integers, 0, WORLD), FPA_EINVAL, "whole floats integers");
    ALL_REFUSED(fpa_mpi_bcast(good, ODD(ranks, 0), WORLD), FPA_EINVAL, "root ranks");
    ALL_REFUSED(fpa_mpi_gather(whole, good, -1, WORLD), FPA_EINVAL, "root -1");
    ALL_REFUSED(fpa_mpi_gather(NULL, good, 0, WORLD), FPA_EINVAL, "whole null");
    ALL_REFUSED(fpa_mpi_gather(wider, good, 0, WORLD), FPA_EINVAL, "whole 101 part 100");
    ALL_REFUSED(fpa_mpi_gather(whole, ODD(longer, good), 0, WORLD), FPA_ESHAPE, "whole parts together");
    ALL_REFUSED(fpa_mpi_scatter(ODD(one, good), whole, 0, WORLD), FPA_ESHAPE, "whole parts together");
    ALL_REFUSED(fpa_mpi_scatter(ODD(repeating, good), whole, 0, WORLD), FPA_ESHAPE, "part repeats");
    ALL_REFUSED(fpa_mpi_allgather(ODD(longer, whole), good, WORLD), FPA_ESHAPE, "whole 7");
    ALL_REFUSED(fpa_mpi_sum(one, ODD(empty, good), FPA_RNDN, WORLD), FPA_EINVAL, "x empty");
    ALL_REFUSED(fpa_mpi_sum(good, ODD(longer, good), FPA_RNDN, WORLD), FPA_ESHAPE, "r x");
    ALL_REFUSED(fpa_mpi_sum(one, good, ODD((fpa_rm_t)9, FPA_RNDN), WORLD), FPA_EINVAL, "rnd 9");
    ALL_REFUSED(fpa_mpi_dot(one, good, ODD(longer, good), FPA_RNDN, WORLD), FPA_ESHAPE, "a b");
    ALL_REFUSED(fpa_mpi_dot(one, good, ODD(NULL, good), FPA_RNDN, WORLD), FPA_EINVAL, "b null");
    ALL_REFUSED(fpa_mpi_agree(ODD(FPA_EIO, FPA_OK), WORLD), FPA_EIO, "given up");

    fpa_loop_t loop;
    if (ODD(true, false)) CALL(fpa_loop_begin(loop));
    ALL_REFUSED(fpa_mpi_bcast(good, 0, WORLD), FPA_EINVAL, "recorded");
    if (ODD(true, false)) REFUSED(fpa_loop_end(loop), FPA_EINVAL, "fpa_mpi_bcast");
}

static void refuse_differences(void)
{
    ALL_REFUSED(fpa_mpi_bcast(good, ODD(1, 0), WORLD), FPA_EINVAL, "root 0 1");
    ALL_REFUSED(fpa_mpi_bcast(ODD(wider, good), 0, WORLD), FPA_EINVAL, "bits 100 101");
    ALL_REFUSED(fpa_mpi_bcast(ODD(longer, good), 0, WORLD), FPA_ESHAPE, "count 6 7");
    ALL_REFUSED(fpa_mpi_bcast(ODD(turned, matrix), 0, WORLD), FPA_ESHAPE, "rows 2 3");
    ALL_REFUSED(fpa_mpi_bcast(ODD(repeating, good), 0, WORLD), FPA_ESHAPE, "repeats");
    ALL_REFUSED(fpa_mpi_gather(whole, good, ODD(1, 0), WORLD), FPA_EINVAL, "root 0 1");
    ALL_REFUSED(fpa_mpi_scatter(ODD(wider, good), whole, 0, WORLD), FPA_EINVAL, "bits 100 101");
    ALL_REFUSED(fpa_mpi_sum(ODD(good, one), good, FPA_RNDN, WORLD), FPA_ESHAPE, "columns 1 6");
    ALL_REFUSED(fpa_mpi_sum(ODD(wider, good), good, FPA_RNDN, WORLD), FPA_EINVAL, "r precision");
    ALL_REFUSED(fpa_mpi_sum(one, ODD(wider, good), FPA_RNDN, WORLD), FPA_EINVAL, "x precision");
    ALL_REFUSED(fpa_mpi_dot(one, good, ODD(wider, good), FPA_RNDN, WORLD), FPA_EINVAL, "b precision");
    ALL_REFUSED(fpa_mpi_sum(one, good, ODD(FPA_RNDZ, FPA_RNDN), WORLD), FPA_EINVAL, "rnd");
    CALL(fpa_set_options(ODD(FPA_OPT_MPFR_UNDERFLOW, 0)));
    ALL_REFUSED(fpa_mpi_sum(one, good, FPA_RNDN, WORLD), FPA_EINVAL, "options");
    CALL(fpa_set_options(0));

    REFUSED_AS(ODD("mpa_mpi_bcast", "fpa_mpi_bcast"),
               ODD(mpa_mpi_bcast(integers, 0, WORLD), fpa_mpi_bcast(good, 0, WORLD)), FPA_EINVAL,
               "fpa_mpi_bcast mpa_mpi_bcast");
    REFUSED_AS(ODD("fpa_mpi_init", "fpa_mpi_sum"), ODD(fpa_mpi_init(WORLD), fpa_mpi_sum(one, good, FPA_RNDN, WORLD)),
               FPA_EINVAL, "fpa_mpi_init fpa_mpi_sum");
    REFUSED_AS(ODD("fpa_mpi_agree", "fpa_mpi_allgather"),
               ODD(fpa_mpi_agree(FPA_ENOMEM, WORLD), fpa_mpi_allgather(whole, good, WORLD)), FPA_ENOMEM, "given up");
}

static void refuse_alone(void)
{
    MPI_Comm fresh = MPI_COMM_NULL;
    MPI_Comm_dup(WORLD, &fresh);
    REFUSED(fpa_mpi_init(MPI_COMM_NULL), FPA_EINVAL, "MPI_COMM_NULL");
    REFUSED(fpa_mpi_send(good, rank, 0, WORLD), FPA_EINVAL, "dest itself");
    REFUSED(fpa_mpi_send(good, ranks, 0, WORLD), FPA_EINVAL, "dest ranks");
    REFUSED(fpa_mpi_recv(good, MPI_ANY_SOURCE, 0, WORLD), FPA_EINVAL, "MPI_ANY_SOURCE");
    if (ranks > 1) REFUSED(fpa_mpi_send(good, (rank + 1) % ranks, 0, fresh), FPA_EINVAL, "fpa_mpi_init");
    CALL(fpa_mpi_recv(good, MPI_PROC_NULL, 0, WORLD));
    MPI_Comm_free(&fresh);
}

/* Rank 0 sends `good`, and rank 1 makes the call. */
#define PAIR_REFUSED(call, status, words)                                                                              \
    (rank == 0 ? REFUSED(fpa_mpi_send(good, 1, 0, WORLD), status, words) : REFUSED(call, status, words))

static void refuse_pairs(void)
{
    PAIR_REFUSED(fpa_mpi_recv(empty, 0, 0, WORLD), FPA_EINVAL, "rank 1 r empty");
    PAIR_REFUSED(fpa_mpi_recv(longer, 0, 0, WORLD), FPA_ESHAPE, "count 6 7");
    PAIR_REFUSED(fpa_mpi_recv(wider, 0, 0, WORLD), FPA_EINVAL, "bits 100 101");
    PAIR_REFUSED(fpa_mpi_recv(good, 0, 5, WORLD), FPA_EINVAL, "tag 5");
    PAIR_REFUSED(mpa_mpi_recv(integers, 0, 0, WORLD), FPA_EINVAL, "fpa_mpi_send mpa_mpi_send");
    PAIR_REFUSED(fpa_mpi_send(good, 0, 0, WORLD), FPA_EINVAL, "send 0 1");
    REFUSED(fpa_mpi_recv(good, 1 - rank, 0, WORLD), FPA_EINVAL, "send 0 1");
}

/* ---- Factorisations ---- */

enum { ORDER = 19, LAST = ORDER - 1 };

#define STEP(x, progress, how) fpa_mpi_ldl_step((x).a, (x).d, (x).blocks, progress, how, WORLD)
#define STEP_REFUSED(x, progress, how, status, words)                                                                  \
    (REFUSED_AS("fpa_mpi_ldl_step", STEP(x, progress, how), status, words), expect_same_message())

static void refuse_ldl_arrays(struct ldl_arrays *x, struct ldl_arrays *larger, struct ldl_arrays *finer)
{
    fpa_t row, column, repeated;
    CALL(fpa_init_block(row, x->a, 0, 0, 1, ORDER));
    CALL(fpa_init_view(column, x->blocks, 0, ORDER, FPA_MPI_LDL_BLOCK));
    CALL(fpa_init_view2(repeated, x->a, 0, fpa_rows(x->a), 0, ORDER, 1));
    ALL_REFUSED(fpa_mpi_ldl(ODD(empty, x->a), x->d, x->blocks, NULL, WORLD), FPA_EINVAL, "a empty");
    ALL_REFUSED(fpa_mpi_ldl(x->a, ODD(NULL, x->d), x->blocks, NULL, WORLD), FPA_EINVAL, "d null");
    ALL_REFUSED(fpa_mpi_ldl(ODD(row, x->a), x->d, x->blocks, NULL, WORLD), FPA_ESHAPE, "a 1 19 rows");
    ALL_REFUSED(fpa_mpi_ldl(ODD(repeated, x->a), x->d, x->blocks, NULL, WORLD), FPA_ESHAPE, "a repeats");
    ALL_REFUSED(fpa_mpi_ldl(x->a, ODD(larger, x)->d, x->blocks, NULL, WORLD), FPA_ESHAPE, "d 20 19");
    ALL_REFUSED(fpa_mpi_ldl(x->a, x->d, ODD(larger, x)->blocks, NULL, WORLD), FPA_ESHAPE, "blocks 20 19 16");
    ALL_REFUSED(fpa_mpi_ldl(x->a, x->d, ODD(finer, x)->blocks, NULL, WORLD), FPA_EINVAL, "blocks 101 100");
    ALL_REFUSED(fpa_mpi_ldl(x->a, ODD(row, x->d), x->blocks, NULL, WORLD), FPA_EINVAL, "d shares a");
    ALL_REFUSED(fpa_mpi_ldl(x->a, ODD(column, x->d), x->blocks, NULL, WORLD), FPA_EINVAL, "d shares blocks");
    ALL_REFUSED(fpa_mpi_ldl_solve(ODD(good, finer->d), x->a, x->d, x->blocks, WORLD), FPA_ESHAPE, "b 6 19");
    ALL_REFUSED(fpa_mpi_ldl_solve(ODD(NULL, finer->d), x->a, x->d, x->blocks, WORLD), FPA_EINVAL, "b null");
    ALL_REFUSED(fpa_mpi_ldl_solve(x->d, x->a, x->d, x->blocks, WORLD), FPA_EINVAL, "b shares d");
    ALL_REFUSED(fpa_mpi_ldl_solve(row, x->a, x->d, x->blocks, WORLD), FPA_EINVAL, "b shares a");
    for (fpa_ptr *array = (fpa_ptr[]){row, column, repeated, NULL}; *array; array++) fpa_clear(*array);

    fpa_loop_t loop;
    if (ODD(true, false)) CALL(fpa_loop_begin(loop));
    ALL_REFUSED(fpa_mpi_ldl(x->a, x->d, x->blocks, NULL, WORLD), FPA_EINVAL, "recorded");
    if (ODD(true, false)) REFUSED(fpa_loop_end(loop), FPA_EINVAL, "fpa_mpi_ldl");
}

static void refuse_ldl_differences(struct ldl_arrays *x, struct ldl_arrays *larger, struct ldl_arrays *finer)
{
    struct ldl_arrays *odd = ODD(larger, x);
    ALL_REFUSED(fpa_mpi_ldl(odd->a, odd->d, odd->blocks, NULL, WORLD), FPA_ESHAPE, "columns 19 20");
    odd = ODD(finer, x);
    ALL_REFUSED(fpa_mpi_ldl(odd->a, odd->d, odd->blocks, NULL, WORLD), FPA_EINVAL, "precision 100 101");
    ALL_REFUSED(fpa_mpi_ldl_solve(ODD(finer->blocks, finer->d), x->a, x->d, x->blocks, WORLD), FPA_ESHAPE,
                "sides 1 16");
    STEP_REFUSED(*x, ((size_t[]){16, ODD(17, 16)}), 0, FPA_EINVAL, "16 17");
    STEP_REFUSED(*x, ((size_t[]){0, 0}), ODD(FPA_MPI_DEFINITE, 0), FPA_EINVAL, "how 0 1");
    REFUSED_AS(ODD("fpa_mpi_agree", "fpa_mpi_ldl"),
               ODD(fpa_mpi_agree(FPA_ENOMEM, WORLD), fpa_mpi_ldl(x->a, x->d, x->blocks, NULL, WORLD)), FPA_ENOMEM,
               "given up");
}

static void refuse_pivots(struct ldl_arrays *x)
{
    static const struct {
        size_t index;
        double value;
        const char *words;
    } pivots[] = {{0, NAN, "pivot 0 NaN"}, {15, -INFINITY, "pivot 15 infinite"}, {LAST, 0, "pivot 18 zero"}};
    for (size_t i = 0; i < LENGTH(pivots); i++) {
        size_t negatives = 9;
        set_diagonal_matrix(x, pivots[i].index, pivots[i].value);
        ALL_REFUSED(fpa_mpi_ldl(x->a, x->d, x->blocks, &negatives, WORLD), FPA_EDOMAIN, pivots[i].words);
        EXPECT(negatives == 0, "a refused call counted %zu negative pivots", negatives);
    }
    size_t progress[2] = {0, 0};
    set_diagonal_matrix(x, LAST, -1);
    while (progress[1] < ORDER) CALL(STEP(*x, progress, FPA_MPI_DEFINITE));
    STEP_REFUSED(*x, progress, FPA_MPI_DEFINITE, FPA_EDOMAIN, "pivot 18 negative");
    EXPECT(progress[0] == FPA_MPI_LDL_BLOCK, "a refused step moved to %zu", progress[0]);
}

static void refuse_factorisations(void)
{
    struct ldl_arrays x, larger, finer;
    init_ldl_arrays(&x, ORDER, PREC);
    init_ldl_arrays(&larger, ORDER + 1, PREC);
    init_ldl_arrays(&finer, ORDER, PREC + 1);
    set_diagonal_matrix(&x, LAST, -3);
    refuse_ldl_arrays(&x, &larger, &finer);
    if (ranks > 1) refuse_ldl_differences(&x, &larger, &finer);
    STEP_REFUSED(x, ODD(NULL, ((size_t[]){0, 0})), 0, FPA_EINVAL, "progress null");
    STEP_REFUSED(x, ((size_t[]){0, 0}), ODD(2, 0), FPA_EINVAL, "how 2");
    size_t impossible[][2] = {{0, 1}, {3, 3}, {16, 15}, {16, 20}, {19, 16}, {32, 32}};
    for (size_t i = 0; i < LENGTH(impossible); i++) STEP_REFUSED(x, impossible[i], 0, FPA_EINVAL, "progress order 19");

    /* None of that has changed the matrix, or the thread's options. */
    size_t negatives = 0;
    CALL(fpa_mpi_ldl(x.a, x.d, x.blocks, &negatives, WORLD));
    EXPECT(negatives == 1 && fpa_get_options() == 0, "%zu negative pivots, options %u", negatives, fpa_get_options());
    refuse_pivots(&x);
    clear_ldl_arrays(&x);
    clear_ldl_arrays(&larger);
    clear_ldl_arrays(&finer);
}

/* ---- Faults ---- */

enum { SEND, BCAST, SCATTER, GATHER, ALLGATHER, SUM, DOT, FACTOR, SOLVE, CALLS };

struct arrays {
    fpa_t part, whole, terms, sum, side;
    struct ldl_arrays factors;
};

static fpa_status_t make_call(int call, struct arrays *x)
{
    if (call == SEND && ranks > 1) {
        const fpa_status_t status = rank == 0   ? fpa_mpi_send(x->part, 1, 0, WORLD)
                                    : rank == 1 ? fpa_mpi_recv(x->part, 0, 0, WORLD)
                                                : FPA_OK;
        EXPECT(rank > 1 || status == FPA_OK || strstr(fpa_last_error(), "planted"), "%s", fpa_last_error());
        return status;
    }
    if (call <= BCAST) return fpa_mpi_bcast(x->part, 0, WORLD);
    if (call == SCATTER) return fpa_mpi_scatter(x->part, x->whole, 0, WORLD);
    if (call == GATHER) return fpa_mpi_gather(x->whole, x->part, 0, WORLD);
    if (call == ALLGATHER) return fpa_mpi_allgather(x->whole, x->part, WORLD);
    if (call == SUM) return fpa_mpi_sum(x->sum, x->terms, FPA_RNDN, WORLD);
    if (call == DOT) return fpa_mpi_dot(x->sum, x->terms, x->terms, FPA_RNDN, WORLD);

    /* The identity is its own factor, so a fault leaves it as it was. */
    struct ldl_arrays *f = &x->factors;
    if (call == FACTOR) return fpa_mpi_ldl(f->a, f->d, f->blocks, NULL, WORLD);
    return fpa_mpi_ldl_solve(x->side, f->a, f->d, f->blocks, WORLD);
}

/* Each step of each call fails in turn, on each rank. Moves take two batches or more, and the sum two rounds. */
static void fail_every_step(void)
{
    enum { EACH = 2100 };
    struct arrays x;
    CALL(fpa_init(x.part, EACH, FPA_PREC_MAX));
    CALL(fpa_init(x.whole, EACH * (size_t)ranks, FPA_PREC_MAX));
    CALL(fpa_init(x.terms, 3, PREC));
    CALL(fpa_init(x.sum, 1, PREC));
    CALL(fpa_set_d(x.terms, (const double[]){1e300, 1, -1e300}, FPA_RNDN));
    CALL(fpa_init(x.side, ORDER, PREC));
    CALL(fpa_index(x.side));
    init_ldl_arrays(&x.factors, ORDER, PREC);
    set_diagonal_matrix(&x.factors, 0, 1);
    int faults = 0;
    for (int call = 0; call < CALLS; call++) {
        fail_step(0);
        CALL(make_call(call, &x));
        const int own_steps = fail_step(0);
        for (int victim = 0; victim < ranks; victim++) {
            int steps = own_steps;
            MPI_Bcast(&steps, 1, MPI_INT, victim, WORLD);
            for (int step = 1; step <= steps; step++, faults++) {
                fail_step(rank == victim ? step : 0);
                const fpa_status_t status = make_call(call, &x);
                char cause[64];
                /* The last two make arrays, whose refusals name the size before the cause. */
                (void)snprintf(cause, sizeof cause, "on rank %d: %s", victim, call < FACTOR ? "a planted fault" : "");
                const bool is_named = strstr(fpa_last_error(), cause) && strstr(fpa_last_error(), "a planted fault");
                EXPECT((call == SEND && rank > 1) || (status == FPA_EDEVICE && is_named),
                       "step %d of call %d failed on rank %d, and rank %d got %d: %s", step, call, victim, rank, status,
                       fpa_last_error());
            }
        }
    }
    fail_step(0);
    EXPECT(faults >= 2 * CALLS * ranks, "only %d steps failed", faults);
    for (fpa_ptr *array = (fpa_ptr[]){x.part, x.whole, x.terms, x.sum, x.side, NULL}; *array; array++)
        fpa_clear(*array);
    clear_ldl_arrays(&x.factors);
}

void run_on_ranks(void)
{
    random_restart((uint64_t)rank);
    const struct matrix values = random_matrix(1, COUNT * (size_t)ranks + 1, PREC);
    numbers = values.values;
    upload(good, numbers, COUNT, PREC);
    upload(whole, numbers, COUNT * (size_t)ranks, PREC);
    upload(one, numbers, 1, PREC);
    upload(longer, numbers, COUNT + 1, PREC);
    upload(wider, numbers, COUNT, PREC + 1);
    CALL(fpa_init_view2(matrix, good, 0, 2, 3, 3, 1));
    CALL(fpa_init_transpose(turned, matrix));
    CALL(fpa_init_view(repeating, good, 0, COUNT, 0));
    CALL(mpa_init(integers, COUNT, PREC));

    refuse_alone();
    refuse_on_one_rank();
    if (ranks > 1) refuse_differences();
    if (ranks > 1 && rank < 2) refuse_pairs();
    refuse_factorisations();
    for (fpa_ptr *array = (fpa_ptr[]){good, whole, one, longer, wider, matrix, turned, repeating, NULL}; *array;
         array++) {
        if (fpa_rows(*array) == 1 && *array != repeating) expect_values(*array, numbers, "after the refusals");
        fpa_clear(*array);
    }
    mpa_clear(integers);
    free_matrix(values);
    fail_every_step();
}
