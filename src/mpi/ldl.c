/* The public calls of the distributed LDL^T: checks of arguments and agreements between ranks (meeting.h), around the
 * arithmetic of cyclic_ldl.c. */
#include <string.h>

#include "api/exchange/refusal.h"
#include "mpi/cyclic.h"
#include "mpi/cyclic_ldl.h"
#include "mpi/meeting.h"

_Static_assert(FPA_MPI_LDL_BLOCK == LDL_BLOCK, "the header has the width of a leaf");

struct ldl_call {
    struct meeting meeting;
    MPI_Comm comm; /* the caller's */
    struct cyclic_ldl ldl;

    fpa_ptr d, blocks; /* if the call writes them */
    bool is_step;
    size_t *progress;
    unsigned how;
    fpa_ptr b;
};

/* ---- Exchanges ---- */

/* The exchanges are public calls on the same communicator, so their agreements pair with the final one of a rank that
 * has failed. After an exchange fails every rank knows of it, and no further agreement must follow. */
static fpa_status_t end_exchange(struct ldl_call *call, fpa_status_t status)
{
    if (status != FPA_OK) call->meeting.is_over = true;
    return status;
}

static fpa_status_t allgather(void *context, fpa_ptr whole, fpa_srcptr part)
{
    struct ldl_call *call = context;
    return end_exchange(call, fpa_mpi_allgather(whole, part, call->comm));
}

static fpa_status_t dot(void *context, fpa_ptr r, fpa_srcptr a, fpa_srcptr b)
{
    struct ldl_call *call = context;
    return end_exchange(call, fpa_mpi_dot(r, a, b, FPA_RNDN, call->comm));
}

/* ---- Checks ---- */

/* One matrix, and no batch. */
struct matrix_outline {
    size_t rows, cols;
    fpa_prec_t prec;
};

static fpa_status_t take_matrix(struct matrix_outline *matrix, const char *name, fpa_srcptr x, bool written)
{
    struct outline outline;
    FPI_TRY(fpi_take_outline(&outline, name, x, FORMAT_REAL, written));
    *matrix = (struct matrix_outline){outline.shape.extent[ROW_AXIS], outline.shape.extent[COL_AXIS], outline.prec};
    if (fpi_count_from(&outline.shape, BATCH_AXIS) == 1) return FPA_OK;
    return FPI_FAIL(FPA_ESHAPE, "%s has %d axes, but it must be one matrix: this call takes no batch", name,
                    outline.shape.rank);
}

static fpa_status_t check_matrix(struct ldl_call *call, bool written)
{
    struct matrix_outline a;
    FPI_TRY(take_matrix(&a, "a", call->ldl.a, written));
    fpi_state(&call->meeting, "a's number of columns", (int64_t)a.cols, FPA_ESHAPE);
    fpi_state(&call->meeting, "a's precision", a.prec, FPA_EINVAL);
    fpi_state(&call->meeting, "the set of options", fpa_get_options() & ~FPA_OPT_CHECKED, FPA_EINVAL);
    const size_t rows = fpi_cyclic_count(a.cols, call->ldl.rank, call->ldl.ranks);
    if (a.rows == rows) return FPA_OK;
    return FPI_FAIL(FPA_ESHAPE, "a is %zu x %zu, but this rank has %zu rows of a matrix of that order", a.rows, a.cols,
                    rows);
}

/* Checks the shape and precision of d or blocks against a. */
static fpa_status_t check_companion(const char *name, fpa_srcptr x, size_t rows, size_t cols, fpa_srcptr a, bool read,
                                    bool written)
{
    struct matrix_outline outline;
    FPI_TRY(take_matrix(&outline, name, x, written));
    if (read && written) FPI_TRY(take_matrix(&outline, name, x, false));
    if (outline.rows != rows || outline.cols != cols)
        return FPI_FAIL(FPA_ESHAPE, "%s is %zu x %zu, but for a's order it must be %zu x %zu", name, outline.rows,
                        outline.cols, rows, cols);
    if (outline.prec == fpa_get_prec(a)) return FPA_OK;
    return FPI_FAIL(FPA_EINVAL, "%s has %ld bits and a %ld, but they need the same", name, outline.prec,
                    fpa_get_prec(a));
}

static fpa_status_t check_factors(struct ldl_call *call, bool read, bool written)
{
    FPI_TRY(check_matrix(call, written));
    const struct cyclic_ldl *ldl = &call->ldl;
    FPI_TRY(check_companion("d", ldl->d, 1, fpa_cols(ldl->a), ldl->a, read, written));
    return check_companion("blocks", ldl->blocks, fpa_cols(ldl->a), LDL_BLOCK, ldl->a, read, written);
}

static fpa_status_t check_apart(const char *name, fpa_srcptr x, const char *other_name, fpa_srcptr other)
{
    fpa_t copy = {{NULL}};
    const fpa_status_t status = fpi_copy_if_shared(copy, x, other);
    const bool shares = copy->array != NULL;
    fpa_clear(copy);
    return shares ? FPI_FAIL(FPA_EINVAL, "%s shares elements with %s", name, other_name) : status;
}

/* ---- Factoring ---- */

static fpa_status_t check_step(struct ldl_call *call)
{
    if (!call->progress) return FPI_FAIL(FPA_EINVAL, "progress is null");
    if (call->how & ~FPA_MPI_DEFINITE)
        return FPI_FAIL(FPA_EINVAL, "how is %u, but it can only be 0 or FPA_MPI_DEFINITE", call->how);
    fpi_state(&call->meeting, "progress[0]", (int64_t)call->progress[FINISHED], FPA_EINVAL);
    fpi_state(&call->meeting, "progress[1]", (int64_t)call->progress[UPDATED], FPA_EINVAL);
    fpi_state(&call->meeting, "how", call->how, FPA_EINVAL);
    return FPA_OK;
}

/* Clears r's stale mark, if it has one, by zeroing r. The steps write r piece by piece, which would not clear it. */
static fpa_status_t lift_mark(fpa_ptr r)
{
    struct matrix_outline outline;
    return take_matrix(&outline, "r", r, false) == FPA_ESTALE ? fpa_set_zero(r, 1) : FPA_OK;
}

/* Finds whether any rank has a GPU. All ranks must use the same strip width, even if their back ends differ. */
static fpa_status_t find_gpu(struct ldl_call *call)
{
    int on_gpu = strcmp(fpa_backend_name(), "cpu") != 0;
    FPI_TRY(fpi_agree(&call->meeting));
    FPI_TRY(
        fpi_check_mpi(&call->meeting, MPI_Allreduce(MPI_IN_PLACE, &on_gpu, 1, MPI_INT, MPI_LOR, call->meeting.comm)));
    call->ldl.on_gpu = on_gpu;
    return FPA_OK;
}

static fpa_status_t factor(struct ldl_call *call)
{
    struct cyclic_ldl *ldl = &call->ldl;
    if (call->is_step) FPI_TRY(check_step(call));
    FPI_TRY(check_factors(call, call->is_step && call->progress[FINISHED] > 0, true));
    if (call->is_step) FPI_TRY(fpi_check_ldl_progress(fpa_cols(ldl->a), call->progress));
    FPI_TRY(check_apart("d", ldl->d, "a", ldl->a));
    FPI_TRY(check_apart("d", ldl->d, "blocks", ldl->blocks));
    FPI_TRY(check_apart("blocks", ldl->blocks, "a", ldl->a));
    FPI_TRY(find_gpu(call));
    FPI_TRY(lift_mark(call->d));
    FPI_TRY(lift_mark(call->blocks));
    ldl->is_definite = call->how & FPA_MPI_DEFINITE;
    return call->is_step ? fpi_cyclic_ldl_step(ldl, call->progress) : fpi_cyclic_ldl(ldl);
}

/* ---- Solving ---- */

static fpa_status_t solve_column(struct ldl_call *call, size_t j)
{
    fpa_t column;
    FPI_TRY(fpa_init_view(column, call->b, j, fpa_rows(call->b), (ptrdiff_t)fpa_cols(call->b)));
    const fpa_status_t status = fpi_cyclic_ldl_solve(&call->ldl, column);
    fpa_clear(column);
    return status;
}

static fpa_status_t solve(struct ldl_call *call)
{
    const struct cyclic_ldl *ldl = &call->ldl;
    struct matrix_outline b;
    FPI_TRY(take_matrix(&b, "b", call->b, false));
    FPI_TRY(take_matrix(&b, "b", call->b, true));
    FPI_TRY(check_factors(call, true, false));
    const size_t order = fpa_cols(ldl->a);
    const bool is_plain = b.rows == 1 && b.cols == order;
    if (!is_plain && b.rows != order)
        return FPI_FAIL(FPA_ESHAPE,
                        "b is %zu x %zu, but a has order %zu; b needs as many rows, or is a plain array of as many "
                        "elements",
                        b.rows, b.cols, order);
    fpi_state(&call->meeting, "the number of right-hand sides", is_plain ? 1 : (int64_t)b.cols, FPA_ESHAPE);
    fpi_state(&call->meeting, "b's precision", b.prec, FPA_EINVAL);
    FPI_TRY(check_apart("b", call->b, "a", ldl->a));
    FPI_TRY(check_apart("b", call->b, "d", ldl->d));
    FPI_TRY(check_apart("b", call->b, "blocks", ldl->blocks));
    FPI_TRY(fpi_agree(&call->meeting));
    if (is_plain) return fpi_cyclic_ldl_solve(ldl, call->b);
    for (size_t j = 0; j < b.cols && order > 0; j++) FPI_TRY(solve_column(call, j));
    return FPA_OK;
}

/* ---- The calls ---- */

/* The work is made of public calls. It runs under FPA_OPT_CHECKED, so that they neither call the error handler nor mark
 * arrays stale. The one report at the end does both. */
static fpa_status_t run(const char *name, struct ldl_call *call, fpa_status_t (*work)(struct ldl_call *),
                        fpa_srcptr destination)
{
    fpa_status_t status = fpi_meet(&call->meeting, name, call->comm);
    call->meeting.destination = destination;
    call->ldl.rank = (size_t)call->meeting.rank;
    call->ldl.ranks = (size_t)call->meeting.size;
    call->ldl.allgather = allgather;
    call->ldl.dot = dot;
    call->ldl.context = call;

    struct matrix_outline outline;
    const unsigned options = fpa_get_options();
    /* Every call reads a. The check also refuses a call in a recording, where the options cannot change. */
    if (status == FPA_OK) status = take_matrix(&outline, "a", call->ldl.a, false);
    if (status == FPA_OK) {
        fpa_set_options(options | FPA_OPT_CHECKED);
        status = work(call);
        fpa_set_options(options);
    }
    status = fpi_adjourn(&call->meeting, status);
    fpi_mark_refused(name, status, call->d);
    fpi_mark_refused(name, status, call->blocks);
    return status;
}

fpa_status_t fpa_mpi_ldl(fpa_ptr a, fpa_ptr d, fpa_ptr blocks, size_t *negative_pivots, MPI_Comm comm)
{
    struct ldl_call call = {.comm = comm, .ldl = {.a = a, .d = d, .blocks = blocks}, .d = d, .blocks = blocks};
    const fpa_status_t status = run(__func__, &call, factor, a);
    if (negative_pivots) *negative_pivots = status == FPA_OK ? call.ldl.negative_pivots : 0;
    return status;
}

fpa_status_t fpa_mpi_ldl_step(fpa_ptr a, fpa_ptr d, fpa_ptr blocks, size_t progress[2], unsigned how, MPI_Comm comm)
{
    /* A step may succeed on this rank and fail on another, and then neither may advance. So it works on a copy. */
    size_t next[2] = {0, 0};
    struct ldl_call call = {.comm = comm,
                            .ldl = {.a = a, .d = d, .blocks = blocks},
                            .d = d,
                            .blocks = blocks,
                            .is_step = true,
                            .progress = progress ? memcpy(next, progress, sizeof next) : NULL,
                            .how = how};
    const fpa_status_t status = run(__func__, &call, factor, a);
    if (status == FPA_OK && progress) memcpy(progress, next, sizeof next);
    return status;
}

fpa_status_t fpa_mpi_ldl_solve(fpa_ptr b, fpa_srcptr a, fpa_srcptr d, fpa_srcptr blocks, MPI_Comm comm)
{
    struct ldl_call call = {.comm = comm, .ldl = {.a = a, .d = d, .blocks = blocks}, .b = b};
    return run(__func__, &call, solve, b);
}
