/* A call of several ranks. It is a series of steps, and each begins with an *agreement*, in which the ranks compare
 * their arguments and their statuses. A rank that fails goes straight to the call's end, whose agreement meets
 * whichever one the others come to next. So a step may fail only before its agreement, or after its messages. */
#ifndef FPA_MPI_MEETING_H
#define FPA_MPI_MEETING_H

#include <fpa_mpi.h>

#include "api/exchange/exchange.h"

enum { MOST_FACTS = 16, NAME_BYTES = 24 };

/* What must be the same on every rank. It has no padding, so its words can be compared. */
struct facts {
    char call[NAME_BYTES];
    int64_t values[MOST_FACTS];
};

struct meeting {
    const char *call;
    MPI_Comm comm; /* the library's own duplicate */
    int rank, size;
    int partner;            /* MPI_PROC_NULL if all the ranks meet */
    bool is_over;           /* no agreement is to follow: all know of a failure, or none can be told */
    fpa_srcptr destination; /* on this rank, or null: a failure marks it stale */

    struct facts facts;
    int fact_count;
    struct {
        const char *name;
        fpa_status_t status; /* if it differs */
    } subjects[MOST_FACTS];
};

/* Of all the ranks. Every call goes on to fpi_adjourn, also if this fails. */
fpa_status_t fpi_meet(struct meeting *meeting, const char *call, MPI_Comm comm);

/* Of this rank and another, who both give the same `joint` name. With MPI_PROC_NULL it succeeds, and is over. */
fpa_status_t fpi_meet_partner(struct meeting *meeting, const char *call, const char *joint, MPI_Comm comm,
                              const char *name, int partner);

/* Adds a fact for the agreements that follow. */
void fpi_state(struct meeting *meeting, const char *name, int64_t value, fpa_status_t status);

/* States the extents of an array's batch axes. */
void fpi_state_batch(struct meeting *meeting, const struct shape *shape);

/* Checks that it is a rank, and states it. */
fpa_status_t fpi_state_root(struct meeting *meeting, int root);

fpa_status_t fpi_agree(struct meeting *meeting);

/* Ends the public call with a last agreement, and reports its failure. */
fpa_status_t fpi_adjourn(struct meeting *meeting, fpa_status_t status);

/* The status for what an MPI function has returned. After an error no message can be counted on. */
fpa_status_t fpi_check_mpi(struct meeting *meeting, int code);

#endif
