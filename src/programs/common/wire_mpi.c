/* Each exchange starts with one of libfpa-mpi's agreements, so the others learn of a rank's failure at their next
 * exchange. */
#include <fpa_mpi.h>
#include <stdlib.h>
#include <string.h>

#include "fail.h"
#include "wire.h"

/* Longer messages go in pieces. */
enum { PIECE = 1 << 26 };

static struct wire mpi_wire;
static bool has_heard; /* of a failure from a collective call, so every rank is about to call close_wire */

static void heed(fpa_status_t status)
{
    has_heard = status != FPA_OK;
    require(status);
}

static void check_team(void)
{
    heed(fpa_mpi_agree(FPA_OK, MPI_COMM_WORLD));
}

static int piece_of(size_t count, size_t done)
{
    return count - done < PIECE ? (int)(count - done) : PIECE;
}

static void reduce(void *values, size_t count, enum reduction reduction)
{
    MPI_Datatype type = reduction == TOTAL_OF_DOUBLES ? MPI_DOUBLE : MPI_INT64_T;
    MPI_Op operation = reduction == LEAST ? MPI_MIN : reduction == MOST ? MPI_MAX : MPI_SUM;
    check_team();
    for (size_t done = 0; done < count; done += PIECE)
        MPI_Allreduce(MPI_IN_PLACE, (int64_t *)values + done, piece_of(count, done), type, operation, MPI_COMM_WORLD);
}

static void broadcast(void *bytes, size_t size)
{
    check_team();
    for (size_t done = 0; done < size; done += PIECE)
        MPI_Bcast((char *)bytes + done, piece_of(size, done), MPI_BYTE, 0, MPI_COMM_WORLD);
}

/* A piece that is not full is a rank's last. */
static void join(char *all, const char *own, size_t size)
{
    check_team();
    if (mpi_wire.rank != 0) {
        for (size_t done = 0; done <= size; done += PIECE)
            MPI_Send(own + done, piece_of(size, done), MPI_BYTE, 0, 0, MPI_COMM_WORLD);
        return;
    }
    all = (char *)memcpy(all, own, size) + size;
    for (int rank = 1, length = 0; rank < mpi_wire.size; rank += length < PIECE, all += length) {
        MPI_Status status;
        MPI_Probe(rank, 0, MPI_COMM_WORLD, &status);
        MPI_Get_count(&status, MPI_BYTE, &length);
        MPI_Recv(all, length, MPI_BYTE, rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
}

static void broadcast_array(fpa_ptr x)
{
    heed(fpa_mpi_bcast(x, 0, MPI_COMM_WORLD));
}

static void scatter(fpa_ptr part, fpa_srcptr whole)
{
    heed(fpa_mpi_scatter(part, whole, 0, MPI_COMM_WORLD));
}

static void gather(fpa_ptr whole, fpa_srcptr part, bool everywhere)
{
    heed(everywhere ? fpa_mpi_allgather(whole, part, MPI_COMM_WORLD) : fpa_mpi_gather(whole, part, 0, MPI_COMM_WORLD));
}

static bool ldl_step(fpa_ptr a, fpa_ptr d, fpa_ptr blocks, size_t progress[2])
{
    const fpa_status_t status = fpa_mpi_ldl_step(a, d, blocks, progress, FPA_MPI_DEFINITE, MPI_COMM_WORLD);
    if (status != FPA_EDOMAIN) heed(status);
    return status == FPA_OK;
}

static void ldl_solve(fpa_ptr b, fpa_srcptr a, fpa_srcptr d, fpa_srcptr blocks)
{
    heed(fpa_mpi_ldl_solve(b, a, d, blocks, MPI_COMM_WORLD));
}

/* The first rank that failed by itself prints its message and sets the status. If none did, the leader does. */
static int close_wire(int status, const char *message)
{
    const bool is_own = message && !has_heard;
    if (!has_heard) fpa_mpi_agree(message ? FPA_EINVAL : FPA_OK, MPI_COMM_WORLD);
    int speaker = is_own ? mpi_wire.rank : mpi_wire.size;
    MPI_Allreduce(MPI_IN_PLACE, &speaker, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    speaker %= mpi_wire.size;
    if (speaker == mpi_wire.rank && message) fprintf(stderr, speaker ? "%s (on rank %d)\n" : "%s\n", message, speaker);
    MPI_Bcast(&status, 1, MPI_INT, speaker, MPI_COMM_WORLD);
    MPI_Finalize();
    return status;
}

void open_mpi_wire(const struct wire **wire)
{
    mpi_wire =
        (struct wire){0, 1, reduce, broadcast, join, broadcast_array, scatter, gather, ldl_step, ldl_solve, close_wire};
    int provided = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &mpi_wire.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &mpi_wire.size);
    *wire = &mpi_wire;
    heed(fpa_mpi_init(MPI_COMM_WORLD));
}
