/* fpa across the ranks of an MPI job. It is libfpa-mpi, and docs/guide/clusters.md has the details.
 *
 * The rules of fpa.h hold, and these:
 *  - Every rank of `comm` makes the same calls in the same order, but for a send and its receive. All of them wait.
 *  - Arrays that meet have one precision or width, and elements travel bit for bit, in row-major order.
 *  - If the ranks' arguments differ, or the call fails on one, it fails on all with the same status and message.
 *  - An error that MPI returns is FPA_EIO.
 *  - Its messages never meet the program's own. Threads that call at once need a communicator each.
 */
#ifndef FPA_MPI_H
#define FPA_MPI_H

#include <mpi.h>

#include "mpa.h"

#ifdef __cplusplus
extern "C" {
#endif

/* After MPI_Init, and before any array is made. The first call in a process gives the calling thread a card of its
 * node and, unless OMP_NUM_THREADS is set, its share of the cores. A later one only readies another communicator. */
FPA_API fpa_status_t fpa_mpi_init(MPI_Comm comm);

/* FPA_OK if every rank gives that, and otherwise the status of the first that does not. With a failure it may take the
 * place of any call of all the ranks, which then fails on the others: so a rank can give up, and leave none waiting. */
FPA_API fpa_status_t fpa_mpi_agree(fpa_status_t status, MPI_Comm comm);

/* ---- Moving floats ---- */

/* Each waits for the other, which has the same tag and shape. A row and a column of one length count as one shape.
 * `comm` must have been through a call of all its ranks, such as fpa_mpi_init. With MPI_PROC_NULL they do nothing. */
FPA_API fpa_status_t fpa_mpi_send(fpa_srcptr x, int dest, int tag, MPI_Comm comm);
FPA_API fpa_status_t fpa_mpi_recv(fpa_ptr r, int source, int tag, MPI_Comm comm);

/* Every x, of one shape, becomes the root's. */
FPA_API fpa_status_t fpa_mpi_bcast(fpa_ptr x, int root, MPI_Comm comm);

/* The whole is the ranks' parts, one after another. Parts have any counts, 0 too, which must add up to the whole's.
 * In the first two only the root has the whole, and the others may give NULL for it. */
FPA_API fpa_status_t fpa_mpi_scatter(fpa_ptr part, fpa_srcptr whole, int root, MPI_Comm comm);
FPA_API fpa_status_t fpa_mpi_gather(fpa_ptr whole, fpa_srcptr part, int root, MPI_Comm comm);
FPA_API fpa_status_t fpa_mpi_allgather(fpa_ptr whole, fpa_srcptr part, MPI_Comm comm);

/* ---- Sums ---- */

/* fpa_sum and fpa_dot over the terms of all the ranks: exact, and then rounded once, however the terms are dealt.
 * Every rank gets the result and its flags. r has one shape on all, and picks the axis of each rank's own terms. */
FPA_API fpa_status_t fpa_mpi_sum(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd, MPI_Comm comm);
FPA_API fpa_status_t fpa_mpi_dot(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd, MPI_Comm comm);

/* ---- Factorisations ----
 *
 * A symmetric matrix of order n is distributed by rows: row i is on rank i mod size, and `a` holds this rank's rows in
 * order, each of n columns. Only the lower triangle counts, and the entries above the diagonal may be overwritten.
 * The factors also take two arrays of a's precision on every rank: `d`, a plain array of n elements, and `blocks`, of
 * n x FPA_MPI_LDL_BLOCK. No two arguments may share an element. A flag is raised only on the ranks that compute it. */

#define FPA_MPI_LDL_BLOCK 16

/* fpa_ldl of that matrix, in place and with the same bits. Every rank also gets D in `d`, the factors' diagonal blocks
 * one under another in `blocks`, and the number of D's negative entries in `negative_pivots`, which may be NULL and is
 * 0 after a failure. A pivot that is not a regular number is FPA_EDOMAIN, with its index, and leaves the three arrays
 * partly overwritten. */
FPA_API fpa_status_t fpa_mpi_ldl(fpa_ptr a, fpa_ptr d, fpa_ptr blocks, size_t *negative_pivots, MPI_Comm comm);

/* One short step of fpa_mpi_ldl, for a program that saves checkpoints. `progress` starts as {0, 0}, and the steps
 * advance it until progress[0], the number of finished columns, is n. It and the three arrays are the whole state, so
 * another number of ranks can continue from them. The steps leave the factors' diagonal blocks in `blocks` alone, and
 * not in `a`. `how` is 0 or FPA_MPI_DEFINITE. */
#define FPA_MPI_DEFINITE 1U /* a negative pivot is FPA_EDOMAIN too */
FPA_API fpa_status_t fpa_mpi_ldl_step(fpa_ptr a, fpa_ptr d, fpa_ptr blocks, size_t progress[2], unsigned how,
                                      MPI_Comm comm);

/* Replaces b with the solution, from the factors that either call has finished. b is n x k or a plain array of n
 * elements, of any precision, and the same on every rank. The bits do not depend on the number of ranks, but may differ
 * from those of fpa_ldl_solve. */
FPA_API fpa_status_t fpa_mpi_ldl_solve(fpa_ptr b, fpa_srcptr a, fpa_srcptr d, fpa_srcptr blocks, MPI_Comm comm);

/* ---- Moving integers ---- */

/* As the calls on floats, with widths for precisions. */
FPA_API fpa_status_t mpa_mpi_send(mpa_srcptr x, int dest, int tag, MPI_Comm comm);
FPA_API fpa_status_t mpa_mpi_recv(mpa_ptr r, int source, int tag, MPI_Comm comm);
FPA_API fpa_status_t mpa_mpi_bcast(mpa_ptr x, int root, MPI_Comm comm);
FPA_API fpa_status_t mpa_mpi_scatter(mpa_ptr part, mpa_srcptr whole, int root, MPI_Comm comm);
FPA_API fpa_status_t mpa_mpi_gather(mpa_ptr whole, mpa_srcptr part, int root, MPI_Comm comm);
FPA_API fpa_status_t mpa_mpi_allgather(mpa_ptr whole, mpa_srcptr part, MPI_Comm comm);

#ifdef __cplusplus
}
#endif

#endif
