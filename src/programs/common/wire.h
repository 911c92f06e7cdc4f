/* A team's communication. Every call is collective, and ends the program if any rank has failed. */
#ifndef FPA_PROGRAMS_WIRE_H
#define FPA_PROGRAMS_WIRE_H

#include "team.h"

struct wire {
    int rank, size;

    void (*reduce)(void *values, size_t count, enum reduction reduction);
    void (*broadcast)(void *bytes, size_t size);
    void (*join)(char *all, const char *own, size_t size); /* `all` is the leader's */

    /* As in <fpa_mpi.h>, with the leader as the root. */
    void (*broadcast_array)(fpa_ptr x);
    void (*scatter)(fpa_ptr part, fpa_srcptr whole);
    void (*gather)(fpa_ptr whole, fpa_srcptr part, bool everywhere);
    bool (*ldl_step)(fpa_ptr a, fpa_ptr d, fpa_ptr blocks, size_t progress[2]); /* as team_ldl_step */
    void (*ldl_solve)(fpa_ptr b, fpa_srcptr a, fpa_srcptr d, fpa_srcptr blocks);

    /* Ends the team's work, and returns the exit status of all. If any has a message, one of those is printed. */
    int (*close)(int status, const char *message);
};

/* In builds with FPA_HAVE_MPI. It sets *wire before anything can fail. */
void open_mpi_wire(const struct wire **wire);

#endif
