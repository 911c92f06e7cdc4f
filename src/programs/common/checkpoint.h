/* --checkpoint: one file that holds a run's state, and is replaced whole. docs/guide/clusters.md has its format.
 * All the ranks make each call. */
#ifndef FPA_PROGRAMS_CHECKPOINT_H
#define FPA_PROGRAMS_CHECKPOINT_H

#include "archive.h"
#include "arguments.h"
#include "output.h"

/* Comes before team_start, since a signal may arrive while MPI starts. It does nothing without --checkpoint. */
void catch_stop_signals(int argc, char **argv);

/* Three rows of a command's table of options. */
enum { CHECKPOINT_ARGUMENTS = 3 };
void list_checkpoint_arguments(struct argument *rows);

/* Those rows end the table. The command and the other options are the run's parameters, and a file from other ones is
 * refused. `ignored` has a bit for each option that does not bear on the state. */
void checkpoint_start(const char *command, const struct argument *arguments, int count, unsigned ignored);

bool keeps_checkpoints(void);

/* Whether the run's first checkpoint had format 1. Its later ones remember that. */
bool began_in_format_1(void);

/* For the leader alone. */
bool is_checkpoint(const struct output *output);

/* The file's state, or null for a new run. It stays open until checkpoint_close. */
struct archive *checkpoint_resumed(void);
void checkpoint_close(void);

/* Lists a state, by the calls of archive.h. */
struct state {
    void (*keep)(struct archive *archive, void *context);
    void *context;
};

/* Loads the file's state, if there is one, and closes it. */
void checkpoint_load(struct state state);

/* Comes before each short step of the work. Saves if the time has come, and after a signal also ends the program. A
 * process's first step is always taken, so that every run gets further. */
void checkpoint_poll(struct state state);

#endif
