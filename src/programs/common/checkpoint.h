/* --checkpoint: one file that holds a run's state, and is replaced whole. docs/guide/clusters.md has its format.
 * Every call is collective. */
#ifndef FPA_PROGRAMS_CHECKPOINT_H
#define FPA_PROGRAMS_CHECKPOINT_H

#include "archive.h"
#include "arguments.h"
#include "output.h"

/* Call it before team_start, since a signal may arrive while MPI starts. It does nothing without --checkpoint. */
void catch_stop_signals(int argc, char **argv);

/* Fills in the rows for --checkpoint, --save-every and --stop-after, which must end a command's table of options. */
enum { CHECKPOINT_ARGUMENTS = 3 };
void list_checkpoint_arguments(struct argument *rows);

/* Locks the checkpoint, and opens it if it exists. The command and its other options are the run's parameters, and a
 * file with different ones is refused. `ignored` has a bit for each option that does not affect the state. */
void checkpoint_start(const char *command, const struct argument *arguments, int count, unsigned ignored);

bool keeps_checkpoints(void);

/* Whether the run's first checkpoint had format 1. Its later ones remember that. */
bool began_in_format_1(void);

/* Whether that output is the checkpoint's file. Only the leader may ask. */
bool is_checkpoint(const struct output *output);

/* The file's state, or null for a new run. It stays open until checkpoint_close. */
struct archive *checkpoint_resumed(void);
void checkpoint_close(void);

/* A function that saves or loads a run's state, by the calls of archive.h. */
struct state {
    void (*keep)(struct archive *archive, void *context);
    void *context;
};

/* Loads the file's state, if there is one, and closes it. */
void checkpoint_load(struct state state);

/* Call it before each short step of the work. It saves when the interval has passed. After a signal or --stop-after it
 * saves and ends the program. A process's first call does nothing, so that every run makes progress. */
void checkpoint_poll(struct state state);

#endif
