/* Complex arrays across ranks. Each call is its real twin, once for each part. */
#include <fpc_mpi.h>

#include "api/complex/call.h"
#include "api/complex/sums.h"

/* The whole of a call that writes r, if that is not null, by `step`, an expression in `part`. All ranks agree on the
 * status of each step. If this one's `checks` fail, it takes the first with null handles, so that the others learn. */
#define BY_STEPS(r, checks, step)                                                                                      \
    struct outcome first = outcome_of(checks);                                                                         \
    fpa_status_t status = FPA_OK;                                                                                      \
    for (int part = 0; part < 2 && status == FPA_OK; part++) status = AS_STEPS(step);                                  \
    if (first.status != FPA_OK) status = FPI_FAIL(first.status, "%s", first.cause);                                    \
    status = fpi_report_complex(__func__, status, r)

#define OWN(handle) (first.status == FPA_OK ? (handle) : NULL)
#define PART(z) OWN(fpi_part(z, part))

struct outcome {
    fpa_status_t status;
    char cause[FPI_MESSAGE_SIZE];
};

static struct outcome outcome_of(fpa_status_t status)
{
    struct outcome outcome = {.status = status};
    if (status != FPA_OK) (void)snprintf(outcome.cause, sizeof outcome.cause, "%s", fpi_cause());
    return outcome;
}

/* The twins check all else. A handle that this rank does not use may be null. */
static fpa_status_t check_shapes(const char *name, fpc_srcptr z)
{
    return z && fpi_holds_array(z->im) ? fpi_check_part_shapes(name, z->re, z->im) : FPA_OK;
}

static bool is_root(int root, MPI_Comm comm)
{
    int rank = -1, started = 0, ended = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    if (started && !ended && comm != MPI_COMM_NULL) MPI_Comm_rank(comm, &rank);
    return rank == root;
}

static fpa_status_t check_pieces(fpc_srcptr whole, fpc_srcptr piece)
{
    FPI_TRY(check_shapes("whole->im", whole));
    return check_shapes("piece->im", piece);
}

fpa_status_t fpc_mpi_send(fpc_srcptr z, int dest, int tag, MPI_Comm comm)
{
    BY_STEPS(NULL, check_shapes("z->im", z), fpa_mpi_send(PART(z), dest, tag, comm));
    return status;
}

fpa_status_t fpc_mpi_recv(fpc_ptr r, int source, int tag, MPI_Comm comm)
{
    BY_STEPS(source == MPI_PROC_NULL ? NULL : r, check_shapes("r->im", r), fpa_mpi_recv(PART(r), source, tag, comm));
    return status;
}

fpa_status_t fpc_mpi_bcast(fpc_ptr z, int root, MPI_Comm comm)
{
    BY_STEPS(is_root(root, comm) ? NULL : z, check_shapes("z->im", z), fpa_mpi_bcast(PART(z), root, comm));
    return status;
}

fpa_status_t fpc_mpi_scatter(fpc_ptr piece, fpc_srcptr whole, int root, MPI_Comm comm)
{
    BY_STEPS(piece, check_pieces(is_root(root, comm) ? whole : NULL, piece),
             fpa_mpi_scatter(PART(piece), PART(whole), root, comm));
    return status;
}

fpa_status_t fpc_mpi_gather(fpc_ptr whole, fpc_srcptr piece, int root, MPI_Comm comm)
{
    if (!is_root(root, comm)) whole = NULL;
    BY_STEPS(whole, check_pieces(whole, piece), fpa_mpi_gather(PART(whole), PART(piece), root, comm));
    return status;
}

fpa_status_t fpc_mpi_allgather(fpc_ptr whole, fpc_srcptr piece, MPI_Comm comm)
{
    BY_STEPS(whole, check_pieces(whole, piece), fpa_mpi_allgather(PART(whole), PART(piece), comm));
    return status;
}

fpa_status_t fpc_mpi_sum(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd, MPI_Comm comm)
{
    fpa_t copy = {0};
    fpa_srcptr terms[2] = {fpi_part(z, 0), NULL};
    BY_STEPS(r, fpi_take_complex_sum(&terms[1], copy, r, z, rnd),
             fpa_mpi_sum(PART(r), OWN(terms[part]), fpi_part_mode(rnd, part), comm));
    fpa_clear(copy);
    return status;
}

#define DOT(conjugates)                                                                                                \
    struct stacks s = {0};                                                                                             \
    const struct fpa_handle left = {&s.left}, right[2] = {{&s.right[0]}, {&s.right[1]}};                               \
    BY_STEPS(r, fpi_take_complex_dot(&s, r, a, b, conjugates, rnd),                                                    \
             fpa_mpi_dot(PART(r), OWN(&left), OWN(&right[part]), fpi_part_mode(rnd, part), comm));                     \
    fpi_release_stacks(&s);                                                                                            \
    return status

fpa_status_t fpc_mpi_dot(fpc_ptr r, fpc_srcptr a, fpc_srcptr b, mpc_rnd_t rnd, MPI_Comm comm)
{
    DOT(false);
}

fpa_status_t fpc_mpi_dotc(fpc_ptr r, fpc_srcptr a, fpc_srcptr b, mpc_rnd_t rnd, MPI_Comm comm)
{
    DOT(true);
}
