/* A recorded loop: first the calls as they were made, and from its end an op list. */
#ifndef FPA_IR_RECORDING_H
#define FPA_IR_RECORDING_H

#include <omp.h>

#include "ir/overlap.h"

/* What the checks before a run need to know of an operand. */
struct origin {
    int call;                /* the first that uses it, from 1 */
    const char *name;        /* of that call */
    uint64_t passes[LEVELS]; /* of the nested loops in which it slides */
};

/* ir/team.c keeps this while a recording is open. */
struct team_watch {
    struct fpa_loop *next;
    int number;
    omp_sched_t callers_schedule;
    int callers_chunk;
    bool has_called; /* another thread of a team has made a call */
};

/* What serves every run of up to some outer iterations. A longer run may bring more operands together, and so need a
 * new one. Threads may share a loop, so the older ones last as long as it does. */
struct analysis {
    struct analysis *older;
    _Atomic uint64_t passes;
    struct kept_plan *_Atomic plans;
    struct operand operands[]; /* the loop's, with `in_memory` set */
};

struct fpa_loop {
    fpa_loop_srcptr handle; /* the one that began it */
    int device;
    bool ended;
    bool outer_slides; /* it advances a view outside its nested loops */
    bool shaped;       /* it has a destination that is no temporary */
    struct shape shape;

    /* Until the end each use of an array is an operand of its own. Every operand holds its storage. */
    struct op *ops;
    struct operand *operands;
    struct origin *origins; /* one for each operand */
    int op_count, operand_count, capacity;

    struct analysis *_Atomic analysis; /* the latest, or null before the first run */

    int calls, depth;
    int ops_before_call, operands_before_call;
    fpa_status_t failure; /* of the first call that was refused, and why */
    char cause[FPI_MESSAGE_SIZE];
    struct fpa_array *refused; /* the destinations of such calls, which it holds */
    size_t refused_count;
    struct team_watch team;
};

/* A recording lists an op's sources before its results. This is the number of the operand that comes i-th. */
static inline int fpi_in_order_of_use(enum opcode code, int i)
{
    return (i + fpi_operations[code].results) % fpi_operand_count(code);
}

/* Adds an operation to this thread's recording. Its results come before its sources. */
fpa_status_t fpi_record(struct op op, const struct operand *operands);

/* fpi_report tells the recording of every public call. */
void fpi_end_recorded_call(const char *call, fpa_status_t status);

/* Turns the calls into an op list: works out slides, and merges the uses of one array. */
fpa_status_t fpi_link_loop(struct fpa_loop *loop);

/* The positions that operand i may touch in that many passes. */
struct reach fpi_reach_in_loop(const struct fpa_loop *loop, int i, uint64_t passes);

/* Each recorded put has indices that can be checked before a run, and each indexed array's reach fits a shape. */
fpa_status_t fpi_check_loop_puts(const struct fpa_loop *loop);

/* The indices that the loop does not compute are inside their arrays, and no two elements put to one position. The
 * loop's bounds have been checked. It waits, if there are any. */
fpa_status_t fpi_check_loop_indices(const struct fpa_loop *loop, uint64_t passes);

/* No view leaves its array in that many passes. */
fpa_status_t fpi_check_loop_bounds(const struct fpa_loop *loop, uint64_t passes);

/* Given that, no element touches what another writes. If `copies` is not null, it has the loop's operands, and those
 * that meet another get `in_memory`. */
fpa_status_t fpi_check_loop_overlaps(const struct fpa_loop *loop, uint64_t passes, struct operand *copies);

/* Makes both checks, unless an earlier run has, and gives the analysis for that many passes. The loop is not empty. */
fpa_status_t fpi_analyse_loop(struct fpa_loop *loop, uint64_t passes, struct analysis **analysis);

/* Lets go of all that the loop holds. */
void fpi_release_loop(struct fpa_loop *loop);

#endif
