#include "ranks.h"

#include <stdlib.h>
#include <string.h>

#include "core/backend.h"
#include "harness/random.h"
#include "ir/reduction.h"

int rank, ranks;

void next_case(void)
{
    static uint64_t cases;
    random_restart(++cases);
}

struct stretch random_stretch(size_t count)
{
    struct stretch own = {0, 0};
    size_t first = 0;
    for (int k = 0; k < ranks; k++) {
        const size_t length = k == ranks - 1 ? count - first : random_below(4) ? random_below(count - first + 1) : 0;
        if (k == rank) own = (struct stretch){first, length};
        first += length;
    }
    return own;
}

void init_ldl_arrays(struct ldl_arrays *x, size_t order, fpa_prec_t prec)
{
    CALL(fpa_init_matrix(x->a, (order + (size_t)(ranks - 1 - rank)) / (size_t)ranks, order, prec));
    CALL(fpa_init(x->d, order, prec));
    CALL(fpa_init_matrix(x->blocks, order, FPA_MPI_LDL_BLOCK, prec));
}

void clear_ldl_arrays(struct ldl_arrays *x)
{
    fpa_clear(x->a);
    fpa_clear(x->d);
    fpa_clear(x->blocks);
}

void set_diagonal_matrix(struct ldl_arrays *x, size_t index, double value)
{
    const size_t order = fpa_cols(x->a);
    double *entries = allocate(fpa_count(x->a), sizeof *entries);
    for (size_t i = (size_t)rank; i < order; i += (size_t)ranks)
        entries[i / (size_t)ranks * order + i] = i == index ? value : 1;
    CALL(fpa_set_d(x->a, entries, FPA_RNDN));
    free(entries);
}

/* ---- A back end round the real one ---- */

static const struct backend *real;
static int steps, failing_step, rounds;

static fpa_status_t take_step(void)
{
    return ++steps == failing_step ? FPI_FAIL(FPA_EDEVICE, "a planted fault") : FPA_OK;
}

static fpa_status_t allocate_or_fail(void **address, size_t bytes)
{
    FPI_TRY(take_step());
    return real->allocate(address, bytes);
}

static fpa_status_t upload_or_fail(const struct span *span, fpi_visit write, void *context)
{
    FPI_TRY(take_step());
    return real->upload(span, write, context);
}

static fpa_status_t download_or_fail(const struct span *span, fpi_visit read, void *context)
{
    FPI_TRY(take_step());
    return real->download(span, read, context);
}

static fpa_status_t add_or_fail(const struct reduction *reduction, const struct partials *partials)
{
    FPI_TRY(take_step());
    rounds += partials->limbs > 0;
    return real->add_partials(reduction, partials);
}

int fail_step(int number)
{
    const int taken = steps;
    steps = 0;
    failing_step = number;
    return taken;
}

int take_rounds(void)
{
    const int taken = rounds;
    rounds = 0;
    return taken;
}

static void wrap_backend(void)
{
    static struct backend wrapper;
    real = fpi_backend;
    wrapper = *real;
    wrapper.allocate = allocate_or_fail;
    wrapper.upload = upload_or_fail;
    wrapper.download = download_or_fail;
    wrapper.add_partials = add_or_fail;
    fpi_backend = &wrapper;
}

/* ---- The test ---- */

static void expect_no_mpi(const char *cause)
{
    EXPECT(fpa_mpi_init(WORLD) == FPA_EINVAL && strstr(fpa_last_error(), cause), "the error is \"%s\"",
           fpa_last_error());
}

START_TEST(on_every_rank)
{
    expect_no_mpi("MPI_Init");
    int provided = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &ranks);
    CALL(fpa_mpi_init(WORLD));
    wrap_backend();
    run_on_ranks();
    MPI_Finalize();
    expect_no_mpi("MPI_Finalize");
}
END_TEST

void add_tests(TCase *tests)
{
    setenv("CK_FORK", "no", 1);
    tcase_add_test(tests, on_every_rank);
}
