/* The processes that run a command together: the ranks of an MPI job, or one alone. The *leader* is rank 0, which reads
 * and prints. All of them make the calls here in the same order, but for team_quit. */
#ifndef FPA_PROGRAMS_TEAM_H
#define FPA_PROGRAMS_TEAM_H

#include <stdbool.h>

#include <fpa.h>

/* The first thing in main, and the last. All return the leader's status. */
void team_start(int argc, char **argv);
int team_end(int status);

/* Prints one line and ends the program, also on the ranks that do not call it. It is for the main thread. */
_Noreturn void team_quit(int status, const char *message);

size_t team_rank(void);
size_t team_size(void);
bool is_leader(void);

/* Of int64_t, but for the last. Every rank gets the result. */
enum reduction { LEAST, MOST, TOTAL, TOTAL_OF_DOUBLES };
void team_reduce(void *values, size_t count, enum reduction reduction);
int64_t team_number(int64_t own, enum reduction reduction);

/* Gives all the ranks the leader's. */
void team_broadcast(void *bytes, size_t size);
void team_broadcast_array(fpa_ptr x);

/* The bytes of all the ranks in turn, for the leader, and none for the others. The caller frees them. */
char *team_join(const char *own, size_t own_size, size_t *size);

/* ---- Dealing ----
 *
 * Rows are dealt like cards: row i goes to rank i mod size. So every stretch of them is shared evenly. */

/* How many of this rank's rows are under row `end`. */
size_t own_count(size_t end);

/* Which row this rank's number t is. */
size_t own_row(size_t t);

/* `whole` stands for consecutive rows from `first`, and `own` for this rank's among them. Only the leader needs the
 * first, unless it is collected `everywhere`. */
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
