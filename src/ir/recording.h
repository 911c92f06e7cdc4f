/* A recorded loop: first the calls as they were made, and from its end an op list. */
#ifndef FPA_IR_RECORDING_H
#define FPA_IR_RECORDING_H

#include <omp.h>

#include "ir/op.h"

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

    int calls, depth;
    int ops_before_call, operands_before_call;
    fpa_status_t failure; /* of the first call that was refused, and why */
    char cause[FPI_MESSAGE_SIZE];
    struct fpa_array *refused; /* the destinations of such calls, which it holds */
    size_t refused_count;
    struct team_watch team;
};

/* Adds an operation to this thread's recording. `result` is null if it has none. A second follows the sources. */
fpa_status_t fpi_record(struct op op, const struct operand *result, const struct operand *sources);

/* fpi_report tells the recording of every public call. */
void fpi_end_recorded_call(const char *call, fpa_status_t status);

/* Turns the calls into an op list: works out slides, and merges the uses of one array. */
fpa_status_t fpi_link_loop(struct fpa_loop *loop);

/* No view leaves its array in that many passes. */
fpa_status_t fpi_check_loop_bounds(const struct fpa_loop *loop, uint64_t passes);

/* Given that, no element touches what another writes. `in_memory` says for each operand whether it slides or meets
 * another, and may be null. */
fpa_status_t fpi_check_loop_overlaps(const struct fpa_loop *loop, uint64_t passes, bool *in_memory);

/* Lets go of all that the loop holds. */
void fpi_release_loop(struct fpa_loop *loop);

#endif
