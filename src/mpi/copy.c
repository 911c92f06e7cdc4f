/* Sends and broadcasts: a whole array goes to one rank or to all, packed into messages of bounded size. */
#include <stdlib.h>

#include "mpi/meeting.h"

enum { BATCH_TAG = 1 };

static int pass_batch(const struct meeting *meeting, uint32_t *words, int count, int sender)
{
    if (meeting->partner == MPI_PROC_NULL) return MPI_Bcast(words, count, MPI_UINT32_T, sender, meeting->comm);
    if (meeting->rank == sender)
        return MPI_Send(words, count, MPI_UINT32_T, meeting->partner, BATCH_TAG, meeting->comm);
    return MPI_Recv(words, count, MPI_UINT32_T, sender, BATCH_TAG, meeting->comm, MPI_STATUS_IGNORE);
}

static fpa_status_t pass_batches(struct meeting *meeting, fpa_srcptr x, const struct outline *outline, int sender,
                                 uint32_t *words)
{
    const size_t count = fpi_size(&outline->shape);
    for (size_t first = 0; first < count; first += outline->batch) {
        const size_t length = count - first < outline->batch ? count - first : outline->batch;
        if (meeting->rank == sender) FPI_TRY(fpi_pack(words, x, first, length));
        FPI_TRY(fpi_agree(meeting));
        FPI_TRY(fpi_check_mpi(meeting, pass_batch(meeting, words, (int)(length * outline->words), sender)));
        if (meeting->rank != sender) FPI_TRY(fpi_unpack(x, first, length, words));
    }
    return FPA_OK;
}

static fpa_status_t copy(struct meeting *meeting, const char *name, fpa_srcptr x, enum format format, int sender)
{
    struct outline outline;
    FPI_TRY(fpi_take_outline(&outline, name, x, format, meeting->rank != sender));
    const size_t count = fpi_size(&outline.shape);
    fpi_state(meeting, "the array's bits", outline.prec, FPA_EINVAL);
    fpi_state(meeting, "the array's count", (int64_t)count, FPA_ESHAPE);
    /* A row and a column count as one shape, and so do all empty ones. */
    const bool is_column = outline.shape.extent[ROW_AXIS] == count;
    const struct shape shape = is_column || count == 0 ? fpi_row(count) : outline.shape;
    fpi_state(meeting, "the array's number of rows", (int64_t)shape.extent[ROW_AXIS], FPA_ESHAPE);
    fpi_state_batch(meeting, &shape);

    uint32_t *words = NULL;
    FPI_TRY(fpi_allocate_batch(&words, &outline, count));
    const fpa_status_t status = pass_batches(meeting, x, &outline, sender, words);
    free(words);
    return status;
}

static fpa_status_t broadcast(const char *call, fpa_srcptr x, enum format format, int root, MPI_Comm comm)
{
    struct meeting meeting;
    fpa_status_t status = fpi_meet(&meeting, call, comm);
    if (status != FPA_OK || meeting.rank != root) meeting.destination = x;
    if (status == FPA_OK) status = fpi_state_root(&meeting, root);
    return fpi_adjourn(&meeting, status == FPA_OK ? copy(&meeting, "x", x, format, root) : status);
}

static fpa_status_t send_or_receive(const char *call, bool sends, fpa_srcptr x, enum format format, int partner,
                                    int tag, MPI_Comm comm)
{
    struct meeting meeting;
    const char *joint = format == FORMAT_REAL ? "fpa_mpi_send or _recv" : "mpa_mpi_send or _recv";
    const fpa_status_t status = fpi_meet_partner(&meeting, call, joint, comm, sends ? "dest" : "source", partner);
    if (!sends && partner != MPI_PROC_NULL) meeting.destination = x;
    if (status != FPA_OK || meeting.is_over) return fpi_adjourn(&meeting, status);
    const int sender = sends ? meeting.rank : partner;
    fpi_state(&meeting, "the rank that is to send", sender, FPA_EINVAL);
    fpi_state(&meeting, "tag", tag, FPA_EINVAL);
    return fpi_adjourn(&meeting, copy(&meeting, sends ? "x" : "r", x, format, sender));
}

fpa_status_t fpa_mpi_send(fpa_srcptr x, int dest, int tag, MPI_Comm comm)
{
    return send_or_receive(__func__, true, x, FORMAT_REAL, dest, tag, comm);
}

fpa_status_t fpa_mpi_recv(fpa_ptr r, int source, int tag, MPI_Comm comm)
{
    return send_or_receive(__func__, false, r, FORMAT_REAL, source, tag, comm);
}

fpa_status_t fpa_mpi_bcast(fpa_ptr x, int root, MPI_Comm comm)
{
    return broadcast(__func__, x, FORMAT_REAL, root, comm);
}

fpa_status_t mpa_mpi_send(mpa_srcptr x, int dest, int tag, MPI_Comm comm)
{
    return send_or_receive(__func__, true, AS_FLOATS(x), FORMAT_INTEGER, dest, tag, comm);
}

fpa_status_t mpa_mpi_recv(mpa_ptr r, int source, int tag, MPI_Comm comm)
{
    return send_or_receive(__func__, false, AS_FLOATS(r), FORMAT_INTEGER, source, tag, comm);
}

fpa_status_t mpa_mpi_bcast(mpa_ptr x, int root, MPI_Comm comm)
{
    return broadcast(__func__, AS_FLOATS(x), FORMAT_INTEGER, root, comm);
}
