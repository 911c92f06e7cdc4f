/* Sums and dots across ranks. api/exchange/sum.c runs the rounds, and this file gives each round its Allreduce of exact
 * partial sums. */
#include "mpi/meeting.h"

/* The MPI_Op. A partial is one element of a contiguous datatype, so that MPI never splits it. */
/* NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature */
static void merge(void *others, void *into, int *count, MPI_Datatype *type)
{
    int bytes = 0;
    MPI_Type_size(*type, &bytes);
    fpi_merge_partials(into, others, (size_t)*count, (size_t)bytes / sizeof(uint64_t));
}

static fpa_status_t combine(void *context, uint64_t *partials, size_t count, size_t words)
{
    struct meeting *meeting = context;
    FPI_TRY(fpi_agree(meeting));
    MPI_Datatype type = MPI_DATATYPE_NULL;
    MPI_Op operation = MPI_OP_NULL;
    int code = MPI_Type_contiguous((int)words, MPI_UINT64_T, &type);
    if (code == MPI_SUCCESS) code = MPI_Type_commit(&type);
    if (code == MPI_SUCCESS) code = MPI_Op_create(merge, 1, &operation);
    if (code == MPI_SUCCESS) code = MPI_Allreduce(MPI_IN_PLACE, partials, (int)count, type, operation, meeting->comm);
    if (operation != MPI_OP_NULL) MPI_Op_free(&operation);
    if (type != MPI_DATATYPE_NULL) MPI_Type_free(&type);
    return fpi_check_mpi(meeting, code);
}

static fpa_status_t sum(struct meeting *meeting, const struct sum_call *call)
{
    FPI_TRY(fpi_check_sum(call));
    struct outline r;
    FPI_TRY(fpi_take_outline(&r, "r", call->r, FORMAT_REAL, true));
    fpi_state(meeting, "r's number of rows", (int64_t)r.shape.extent[ROW_AXIS], FPA_ESHAPE);
    fpi_state(meeting, "r's number of columns", (int64_t)r.shape.extent[COL_AXIS], FPA_ESHAPE);
    fpi_state_batch(meeting, &r.shape);
    fpi_state(meeting, "r's precision", fpa_get_prec(call->r), FPA_EINVAL);
    fpi_state(meeting, call->dot ? "a's precision" : "x's precision", fpa_get_prec(call->a), FPA_EINVAL);
    if (call->dot) fpi_state(meeting, "b's precision", fpa_get_prec(call->b), FPA_EINVAL);
    fpi_state(meeting, "rnd", call->mode, FPA_EINVAL);
    fpi_state(meeting, "the set of options", fpa_get_options() & ~FPA_OPT_CHECKED, FPA_EINVAL);
    return fpi_sum_parts(call, &(struct peers){meeting->size, combine, meeting});
}

static fpa_status_t meet_and_sum(const char *name, const struct sum_call *call, MPI_Comm comm)
{
    struct meeting meeting;
    const fpa_status_t status = fpi_meet(&meeting, name, comm);
    meeting.destination = call->r;
    return fpi_adjourn(&meeting, status == FPA_OK ? sum(&meeting, call) : status);
}

fpa_status_t fpa_mpi_sum(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd, MPI_Comm comm)
{
    return meet_and_sum(__func__, &(struct sum_call){false, r, x, NULL, rnd}, comm);
}

fpa_status_t fpa_mpi_dot(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd, MPI_Comm comm)
{
    return meet_and_sum(__func__, &(struct sum_call){true, r, a, b, rnd}, comm);
}
