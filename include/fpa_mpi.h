/* Arrays across the ranks of an MPI job. These calls are in libfpa-mpi.
 *
 * The rules of fpa.h hold, and so do these; docs/guide/clusters.md has the details.
 *  - A rank is an MPI process here, and not an array's number of axes.
 *  - Every call blocks. All are collective, except a send and its receive: every rank of the communicator makes the
 *    same calls in the same order.
 *  - The arrays on both sides of a transfer have one precision or width. Elements travel bit for bit, in row-major
 *    order, and raise no flag.
 *  - If the ranks' calls or arguments differ, or the call fails on one, it fails on all with the same status and cause.
 *    Only an invalid communicator, `dest` or `source`, and an error of MPI, fail on the caller alone.
 *  - The library's messages never match the program's own. Threads that call at once need a communicator each.
 *
 * @comm: An intracommunicator.
 * FPA_EINVAL: MPI is not initialised, or is finalised. @comm is MPI_COMM_NULL or an intercommunicator. The ranks have
 *   made different calls. libfpa-mpi and libfpa differ in version.
 * FPA_EIO: MPI returned an error.
 */
#ifndef FPA_MPI_H
#define FPA_MPI_H

#include <mpi.h>

#include "mpa.h"

#ifdef __cplusplus
extern "C" {
#endif

/* fpa.h defines the other kinds that are named below. docs/reference/fpa_mpi.md spells them out for each call. */

/* The kind "exchange": it reads or writes arrays together with other ranks.
 * Kind: reader, unrecordable
 * @root: The rank that holds the source or gets the result. It is the same on every rank.
 * FPA_EINVAL: @root is no rank of @comm, or differs between the ranks.
 * Waits: yes. */

/* The kind "pair": it is a send or a receive, and waits for the other.
 * Kind: exchange
 * @dest: The rank that receives. With MPI_PROC_NULL the call does nothing.
 * @source: The rank that sends. With MPI_PROC_NULL the call does nothing.
 * @tag: Any number, the same on both sides. It checks the match, and does not select among messages.
 * @comm: An intracommunicator that has been through a collective call of this library, such as fpa_mpi_init.
 * FPA_EINVAL: Both sides send, or both receive. The tags differ, or the arrays' precisions or widths. @comm has been
 *   through no collective call.
 * FPA_EINVAL: @dest is this rank, or no rank of @comm.
 * FPA_EINVAL: @source is this rank, MPI_ANY_SOURCE, or no rank of @comm.
 * FPA_ESHAPE: The two arrays differ in shape. */

/* The kind "broadcast": it copies the root's array to every rank.
 * Kind: exchange, writer
 * @x: The source on the root, and the destination on the other ranks.
 * FPA_EINVAL: The arrays differ in precision or width.
 * FPA_ESHAPE: The arrays differ in shape. */

/* The kind "parts": it moves elements between a whole and the ranks' parts.
 * Kind: exchange, writer
 * @part: This rank's elements of the whole. Its count says how many, and may be 0. It may overlap @whole.
 * @whole: The parts one after another, in the order of the ranks. Only the root's is used, and the others may be null.
 * FPA_EINVAL: The arrays differ in precision or width.
 * FPA_ESHAPE: The parts' counts do not add up to that of @whole.
 * FPA_ELIMIT: The sum of the parts' counts overflows. */

/* ---- Starting and giving up ----
 *
 * Waits: only for the other ranks.
 * Recorded: no, it acts at once. */

/* Shares out each node's GPUs and cores among its ranks. Call it after MPI_Init, and before any array is made.
 *
 * The first call in a process gives the calling thread a GPU of its node and, unless `OMP_NUM_THREADS` is set, its
 * share of the cores: see docs/guide/clusters.md#gpus-and-cores. A later call only readies another communicator for
 * sends and receives.
 *
 * FPA_EINVAL: The thread's device would change while it is recording.
 * FPA_ENOMEM: There is too little memory to read the flags from the old device.
 * FPA_EDEVICE: The back end is unusable, or the old device failed.
 * Waits: for the other ranks, and for the old device if the device changes.
 * Recorded: no, a change of device is refused. */
FPA_API fpa_status_t fpa_mpi_init(MPI_Comm comm);

/* Returns FPA_OK if every rank gives that, and otherwise the status of the lowest rank that does not.
 *
 * With a failure as its status, it may take the place of any collective call, which then returns that status on the
 * other ranks. So a rank can give up, and leave none waiting.
 *
 * @status: FPA_OK, or this rank's failure. */
FPA_API fpa_status_t fpa_mpi_agree(fpa_status_t status, MPI_Comm comm);

/* ---- Moving floats ----
 *
 * A send, a receive and a broadcast need one shape on both sides. Leading extents of 1 are ignored, a row and a column
 * of one length count as one shape, and so do all shapes with no elements. Scatters and gathers compare only counts.
 * See docs/guide/clusters.md#transfers. */

/* Sends x to a rank that calls fpa_mpi_recv. It waits for the receive, as MPI_Ssend does.
 * Kind: pair */
FPA_API fpa_status_t fpa_mpi_send(fpa_srcptr x, int dest, int tag, MPI_Comm comm);

/* Sets r to the array of a rank that calls fpa_mpi_send.
 * Kind: pair, writer */
FPA_API fpa_status_t fpa_mpi_recv(fpa_ptr r, int source, int tag, MPI_Comm comm);

/* Gives every rank's x the values of the root's.
 * Kind: broadcast */
FPA_API fpa_status_t fpa_mpi_bcast(fpa_ptr x, int root, MPI_Comm comm);

/* Splits the root's whole into the ranks' parts.
 * Kind: parts */
FPA_API fpa_status_t fpa_mpi_scatter(fpa_ptr part, fpa_srcptr whole, int root, MPI_Comm comm);

/* Joins the ranks' parts in the root's whole.
 * Kind: parts */
FPA_API fpa_status_t fpa_mpi_gather(fpa_ptr whole, fpa_srcptr part, int root, MPI_Comm comm);

/* Joins the ranks' parts in every rank's whole.
 * Kind: parts
 * @whole: Receives the parts one after another, in the order of the ranks. */
FPA_API fpa_status_t fpa_mpi_allgather(fpa_ptr whole, fpa_srcptr part, MPI_Comm comm);

/* ---- Sums ----
 *
 * The terms of all the ranks are added exactly and rounded once, so their distribution changes no bit. Every rank gets
 * the result and its flags. See docs/guide/clusters.md#sums.
 *
 * Kind: exchange, writer
 * @r: The destination, of one shape on every rank. Its extent is 1 along each axis of the rank's own terms to reduce,
 *   and that of the terms along the others.
 * @rnd: The rounding mode.
 * FPA_EINVAL: @rnd is no rounding mode. The ranks differ in @rnd, in an operand's precision, or in an option other than
 *   FPA_OPT_CHECKED.
 * FPA_ESHAPE: An extent of @r is neither 1 nor that of the terms. The ranks differ in the shape of @r. */

/* As fpa_sum, over the terms of all the ranks.
 * @x: This rank's terms. The extents that are reduced may differ between the ranks, and may be 0. */
FPA_API fpa_status_t fpa_mpi_sum(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd, MPI_Comm comm);

/* As fpa_dot, over the products of all the ranks.
 * @a, @b: This rank's factors, with shapes as for fpa_dot. The extents that are reduced may differ between the ranks,
 *   and may be 0.
 * FPA_ESHAPE: @a and @b do not broadcast together, or are a row and a column of different lengths.
 * FPA_ELIMIT: The count of products overflows. */
FPA_API fpa_status_t fpa_mpi_dot(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd, MPI_Comm comm);

/* ---- Factorisations ----
 *
 * A symmetric matrix of order n is distributed cyclically by rows: of P ranks, rank i mod P has row i. Its factors also
 * take two arrays that every rank holds whole, `d` and `blocks`. A flag is raised only on the ranks that compute the
 * entry. See docs/guide/clusters.md#factorisations.
 *
 * Kind: exchange, writer
 * @a: This rank's rows in order, each of n columns. Only the lower triangle counts. It is replaced with L, and its
 *   diagonal with D. Entries above the diagonal may be overwritten.
 * @d: Receives D. It has one axis, n elements and the precision of @a.
 * @blocks: Receives the factors' diagonal blocks, one under another. It is n x FPA_MPI_LDL_BLOCK, at the precision of
 *   @a.
 * FPA_EINVAL: @d or @blocks has another precision than @a. A destination shares an element with another array. The
 *   ranks differ in a precision, or in an option other than FPA_OPT_CHECKED.
 * FPA_ESHAPE: @a does not have this rank's number of rows. @d or @blocks has another shape. An array is a batch. The
 *   ranks differ in n. */

#define FPA_MPI_LDL_BLOCK 16 /* The order of a diagonal block, and so the number of columns of `blocks`. */
#define FPA_MPI_DEFINITE 1U  /* Makes fpa_mpi_ldl_step refuse a negative pivot too. */

/* Factors the distributed matrix as L D L^T, in place and with the bits of fpa_ldl. A failure after the work has begun,
 * as at a bad pivot, leaves the three arrays partly overwritten.
 * @negative_pivots: Receives the number of D's negative entries, or 0 after a failure. It may be null.
 * FPA_EDOMAIN: A pivot is zero, 1/inf, infinite or NaN. The message gives its index. */
FPA_API fpa_status_t fpa_mpi_ldl(fpa_ptr a, fpa_ptr d, fpa_ptr blocks, size_t *negative_pivots, MPI_Comm comm);

/* Does one short step of fpa_mpi_ldl, for a program that saves checkpoints.
 *
 * @progress and the three arrays are the whole state, so another number of ranks can continue from them. The steps
 * leave the factors' diagonal blocks only in @blocks, and not in @a.
 *
 * @a: This rank's rows in order, each of n columns. Only the lower triangle counts. Outside the diagonal blocks it is
 *   replaced with L. Entries above the diagonal may be overwritten.
 * @progress: Starts as {0, 0}. Each step that succeeds advances it, until `progress[0]`, the number of finished
 *   columns, is n. Further steps do nothing.
 * @how: 0 or FPA_MPI_DEFINITE.
 * FPA_EINVAL: @progress is null, or holds values that no step leaves. @how has an unknown bit. The ranks differ in
 *   either.
 * FPA_EDOMAIN: A pivot is zero, 1/inf, infinite or NaN, or is negative under FPA_MPI_DEFINITE. The message gives its
 *   index. */
FPA_API fpa_status_t fpa_mpi_ldl_step(fpa_ptr a, fpa_ptr d, fpa_ptr blocks, size_t progress[2], unsigned how,
                                      MPI_Comm comm);

/* Solves L D L^T x = b, and does not check D again. The bits do not depend on the number of ranks, but may differ from
 * those of fpa_ldl_solve.
 * @b: The right-hand sides, n x k, or a plain array of n elements. It may have any precision, and must be the same on
 *   every rank. It is replaced with the solution.
 * @a, @d, @blocks: The factors that fpa_mpi_ldl or the last fpa_mpi_ldl_step left.
 * FPA_ESHAPE: @b does not have n rows. The ranks differ in k. */
FPA_API fpa_status_t fpa_mpi_ldl_solve(fpa_ptr b, fpa_srcptr a, fpa_srcptr d, fpa_srcptr blocks, MPI_Comm comm);

/* ---- Moving integers ----
 *
 * They are the calls on floats, with widths for precisions and lengths for shapes. */

/* Sends x to a rank that calls mpa_mpi_recv. It waits for the receive, as MPI_Ssend does.
 * Kind: pair */
FPA_API fpa_status_t mpa_mpi_send(mpa_srcptr x, int dest, int tag, MPI_Comm comm);

/* Sets r to the array of a rank that calls mpa_mpi_send.
 * Kind: pair, writer */
FPA_API fpa_status_t mpa_mpi_recv(mpa_ptr r, int source, int tag, MPI_Comm comm);

/* Gives every rank's x the values of the root's.
 * Kind: broadcast */
FPA_API fpa_status_t mpa_mpi_bcast(mpa_ptr x, int root, MPI_Comm comm);

/* Splits the root's whole into the ranks' parts.
 * Kind: parts */
FPA_API fpa_status_t mpa_mpi_scatter(mpa_ptr part, mpa_srcptr whole, int root, MPI_Comm comm);

/* Joins the ranks' parts in the root's whole.
 * Kind: parts */
FPA_API fpa_status_t mpa_mpi_gather(mpa_ptr whole, mpa_srcptr part, int root, MPI_Comm comm);

/* Joins the ranks' parts in every rank's whole.
 * Kind: parts
 * @whole: Receives the parts one after another, in the order of the ranks. */
FPA_API fpa_status_t mpa_mpi_allgather(mpa_ptr whole, mpa_srcptr part, MPI_Comm comm);

#ifdef __cplusplus
}
#endif

#endif
