/* The processes that run a command together: the ranks of an MPI job, or a single process. The *leader* is rank 0,
 * which reads and prints. Every call that communicates is collective, except team_quit. */
#ifndef FPA_PROGRAMS_TEAM_H
#define FPA_PROGRAMS_TEAM_H

#include <stdbool.h>

#include <fpa.h>

/* main starts with team_start and ends with team_end, which returns the leader's status on every rank. */
void team_start(int argc, char **argv);
int team_end(int status);

/* Prints one line and ends the program, also on the ranks that do not call it. It is for the main thread. */
_Noreturn void team_quit(int status, const char *message);

size_t team_rank(void);
size_t team_size(void);
bool is_leader(void);

/* All-reduces in place. The values are int64_t, or doubles for TOTAL_OF_DOUBLES. team_number reduces one value. */
enum reduction { LEAST, MOST, TOTAL, TOTAL_OF_DOUBLES };
void team_reduce(void *values, size_t count, enum reduction reduction);
int64_t team_number(int64_t own, enum reduction reduction);

/* Broadcasts from the leader. */
void team_broadcast(void *bytes, size_t size);
void team_broadcast_array(fpa_ptr x);

/* Gathers all the ranks' bytes on the leader, in rank order. The other ranks get a size of 0. The caller frees them. */
char *team_join(const char *own, size_t own_size, size_t *size);

/* ---- Distribution ----
 *
 * Rows are distributed cyclically: row i is on rank i mod size. So any range of rows is shared evenly. */

/* How many of the first `end` rows this rank has. */
size_t own_count(size_t end);

/* The global index of this rank's local row t. */
size_t own_row(size_t t);

/* collect_rows gathers, and deal_rows scatters. `whole` has consecutive rows from `first`, and `own` this rank's among
 * them. Only the leader needs `whole`, unless it is gathered `everywhere`. */
void collect_rows(fpa_ptr whole, fpa_srcptr own, size_t first, bool everywhere);
void deal_rows(fpa_ptr own, fpa_srcptr whole, size_t first);

/* ---- L D L^T ----
 *
 * The arguments are those of <fpa_mpi.h>. A factorisation returns false at the first pivot that is not positive. */

enum { TEAM_LDL_BLOCK = 16 };

/* The whole factorisation, for a team of one. */
bool ldl_alone(fpa_ptr a, fpa_ptr d, fpa_ptr blocks);

bool team_ldl_step(fpa_ptr a, fpa_ptr d, fpa_ptr blocks, size_t progress[2]);

/* b is a plain array. */
void team_ldl_solve(fpa_ptr b, fpa_srcptr a, fpa_srcptr d, fpa_srcptr blocks);

#endif
