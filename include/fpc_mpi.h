/* Complex arrays across the ranks of an MPI job. Link with libfpa-mpi.
 *
 * Each call does what its twin in fpa_mpi.h does, for each part, and has its rules and statuses.
 *
 * @rnd: One of MPC's modes, such as MPC_RNDNN.
 * @comm: The communicator.
 */
#ifndef FPC_MPI_H
#define FPC_MPI_H

#include "fpa_mpi.h"
#include "fpc.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Moves and sums ----
 *
 * Kind: reader, writer, unrecordable
 * @z: This rank's source.
 * @a, @b: This rank's factors.
 * @whole: The array with the elements of all ranks, in the order of the ranks.
 * @piece: This rank's share of them.
 * @root: The rank that has the array for all.
 * FPA_ESHAPE: The parts of an array have different shapes.
 * Waits: yes. */

/* Sends an array to one rank.
 * @dest: The rank that receives it.
 * @tag: The tag, which the receiver must give too. */
FPA_API fpa_status_t fpc_mpi_send(fpc_srcptr z, int dest, int tag, MPI_Comm comm);

/* Receives an array from one rank.
 * @source: The rank that sends it.
 * @tag: The tag, which the sender must give too. */
FPA_API fpa_status_t fpc_mpi_recv(fpc_ptr r, int source, int tag, MPI_Comm comm);

/* Copies the root's array to all ranks.
 * @z: The array: the source on the root, and the destination elsewhere. */
FPA_API fpa_status_t fpc_mpi_bcast(fpc_ptr z, int root, MPI_Comm comm);

/* Shares the root's whole array out among the ranks' pieces. */
FPA_API fpa_status_t fpc_mpi_scatter(fpc_ptr piece, fpc_srcptr whole, int root, MPI_Comm comm);

/* Joins the ranks' pieces in the root's whole array. */
FPA_API fpa_status_t fpc_mpi_gather(fpc_ptr whole, fpc_srcptr piece, int root, MPI_Comm comm);

/* Joins the ranks' pieces in every rank's whole array. */
FPA_API fpa_status_t fpc_mpi_allgather(fpc_ptr whole, fpc_srcptr piece, MPI_Comm comm);

/* r = the exact sum of all ranks' terms, rounded once, on every rank. */
FPA_API fpa_status_t fpc_mpi_sum(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd, MPI_Comm comm);

/* The same for the terms a b. */
FPA_API fpa_status_t fpc_mpi_dot(fpc_ptr r, fpc_srcptr a, fpc_srcptr b, mpc_rnd_t rnd, MPI_Comm comm);

/* The same for the terms conj(a) b. */
FPA_API fpa_status_t fpc_mpi_dotc(fpc_ptr r, fpc_srcptr a, fpc_srcptr b, mpc_rnd_t rnd, MPI_Comm comm);

#ifdef __cplusplus
}
#endif

#endif
