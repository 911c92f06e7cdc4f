/* Error handling for a call that several ranks make together, a *meeting*. The call is a series of steps, and each
 * begins with an *agreement*, in which the ranks compare their statuses and the arguments that must match, the *facts*.
 * A rank that fails goes straight to the call's final agreement, which pairs with whichever one the others reach next.
 * So no rank hangs, provided that nothing fails between an agreement and the messages that follow it. See
 * docs/internals/design.md, "Ranks". */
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
    bool is_over;           /* no more agreements: all ranks know of a failure, or cannot be told */
    fpa_srcptr destination; /* on this rank, or null: a failure marks it stale */

    struct facts facts;
    int fact_count;
    struct {
        const char *name;
        fpa_status_t status; /* to return if the fact differs between ranks */
    } subjects[MOST_FACTS];
};

/* Begins a collective call. It must be ended with fpi_adjourn, even if this fails. */
fpa_status_t fpi_meet(struct meeting *meeting, const char *call, MPI_Comm comm);

/* Begins a call between this rank and `partner`, whose argument is called `name` in messages. Both ranks pass the same
 * `joint` as the call's name. With MPI_PROC_NULL it succeeds, and leaves is_over set. */
fpa_status_t fpi_meet_partner(struct meeting *meeting, const char *call, const char *joint, MPI_Comm comm,
                              const char *name, int partner);

/* Adds a fact for the agreements that follow. If `value` differs between ranks, they fail with `status`, and a message
 * that says `name`. */
void fpi_state(struct meeting *meeting, const char *name, int64_t value, fpa_status_t status);

/* States the extents of an array's batch axes. */
void fpi_state_batch(struct meeting *meeting, const struct shape *shape);

/* Checks that `root` is a rank of the communicator, and states it as a fact. */
fpa_status_t fpi_state_root(struct meeting *meeting, int root);

/* An agreement. It fails on every rank if any has failed, or if their facts differ. */
fpa_status_t fpi_agree(struct meeting *meeting);

/* Ends the public call with a last agreement, and reports its failure. */
fpa_status_t fpi_adjourn(struct meeting *meeting, fpa_status_t status);

/* Converts an MPI return code to a status. An error ends the meeting, since messages are no longer reliable. */
fpa_status_t fpi_check_mpi(struct meeting *meeting, int code);

#endif
