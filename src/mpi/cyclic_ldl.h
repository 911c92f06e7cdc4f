/* The arithmetic of fpa_mpi_ldl, fpa_mpi_ldl_step and fpa_mpi_ldl_solve, on arguments that have been checked. It makes
 * public calls alone and needs no MPI, so fpa-eigen also compiles it, for runs of one process. */
#ifndef FPA_MPI_CYCLIC_LDL_H
#define FPA_MPI_CYCLIC_LDL_H

#include "core/status.h"

/* The columns in a leaf of fpa_ldl's recursion. It must match fpa_ldl's, since it decides where roundings fall. */
enum { LDL_BLOCK = 16 };

/* Indices into `progress`. The columns before progress[FINISHED] are final. Those from there to progress[UPDATED] have
 * had the update that is under way. */
enum { FINISHED, UPDATED };

struct cyclic_ldl {
    fpa_srcptr a, d, blocks; /* as in <fpa_mpi.h>; the factorisation writes them through views */
    size_t rank, ranks;
    bool on_gpu;            /* whether any rank has a GPU; all ranks must pass the same value */
    bool is_definite;       /* a negative pivot is FPA_EDOMAIN too */
    size_t negative_pivots; /* the factorisation adds to it */

    /* fpa_mpi_allgather, and fpa_mpi_dot to nearest. One rank needs neither. */
    fpa_status_t (*allgather)(void *context, fpa_ptr whole, fpa_srcptr part);
    fpa_status_t (*dot)(void *context, fpa_ptr r, fpa_srcptr a, fpa_srcptr b);
    void *context;
};

/* The whole factorisation, which also leaves the diagonal blocks in a. */
fpa_status_t fpi_cyclic_ldl(struct cyclic_ldl *ldl);

/* Refuses a progress that no step can have left. Every step starts with this check. */
fpa_status_t fpi_check_ldl_progress(size_t order, const size_t progress[2]);

fpa_status_t fpi_cyclic_ldl_step(struct cyclic_ldl *ldl, size_t progress[2]);

/* b is 1 x n. */
fpa_status_t fpi_cyclic_ldl_solve(const struct cyclic_ldl *ldl, fpa_ptr b);

#endif
