/* fpa_mpi_init: divides a node's GPUs and cores among its ranks. */
#include <omp.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "mpi/meeting.h"

/* The size of the affinity masks. */
enum { MOST_CORES = 8192 };

struct share {
    int turn; /* this rank's index among the node's ranks that see the same GPUs */
    int threads;
};

/* Ranks are grouped by CUDA_VISIBLE_DEVICES, since a batch system may already have given them GPUs of their own, which
 * each then numbers from 0. */
static fpa_status_t find_turn(struct meeting *meeting, MPI_Comm node, int *turn)
{
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    const int colour = visible ? (int)(crc32_z(0, (const Bytef *)visible, strlen(visible)) >> 1) : 0;
    MPI_Comm alike = MPI_COMM_NULL;
    FPI_TRY(fpi_check_mpi(meeting, MPI_Comm_split(node, colour, 0, &alike)));
    MPI_Comm_rank(alike, turn);
    return fpi_check_mpi(meeting, MPI_Comm_free(&alike));
}

/* This rank's share of the cores. Each core is divided equally among the ranks whose affinity includes it. */
static fpa_status_t count_threads(struct meeting *meeting, MPI_Comm node, int *threads)
{
    cpu_set_t own[MOST_CORES / CPU_SETSIZE];
    int users[MOST_CORES];
    if (sched_getaffinity(0, sizeof own, own) != 0) CPU_ZERO_S(sizeof own, own);
    for (size_t core = 0; core < MOST_CORES; core++) users[core] = CPU_ISSET_S(core, sizeof own, own) != 0;
    FPI_TRY(fpi_check_mpi(meeting, MPI_Allreduce(MPI_IN_PLACE, users, MOST_CORES, MPI_INT, MPI_SUM, node)));

    /* OMP_PROC_BIND has narrowed this thread's affinity, so its share is scaled to OpenMP's count of cores. */
    double share = 0;
    for (size_t core = 0; core < MOST_CORES; core++)
        if (CPU_ISSET_S(core, sizeof own, own)) share += 1.0 / users[core];
    const int cores = CPU_COUNT_S(sizeof own, own);
    const int fair = cores ? (int)(share / cores * omp_get_num_procs() + 1e-6) : 1;
    *threads = fair > 1 ? fair : 1;
    return FPA_OK;
}

static fpa_status_t find_share(struct meeting *meeting, struct share *share)
{
    MPI_Comm node = MPI_COMM_NULL;
    FPI_TRY(fpi_check_mpi(meeting, MPI_Comm_split_type(meeting->comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node)));
    fpa_status_t status = find_turn(meeting, node, &share->turn);
    if (status == FPA_OK) status = count_threads(meeting, node, &share->threads);
    MPI_Comm_free(&node);
    return status;
}

static fpa_status_t init(struct meeting *meeting)
{
    static atomic_bool has_share;
    struct share share = {0, 1};
    FPI_TRY(fpi_agree(meeting));
    FPI_TRY(find_share(meeting, &share));
    if (has_share) return FPA_OK;
    FPI_TRY(fpi_take_turn(share.turn));
    const char *setting = getenv("OMP_NUM_THREADS");
    if (!setting || !*setting) omp_set_num_threads(share.threads);
    has_share = true;
    return FPA_OK;
}

fpa_status_t fpa_mpi_init(MPI_Comm comm)
{
    struct meeting meeting;
    const fpa_status_t status = fpi_meet(&meeting, __func__, comm);
    return fpi_adjourn(&meeting, status == FPA_OK ? init(&meeting) : status);
}
