/* A command's options, from one table that also makes its help. */
#ifndef FPA_PROGRAMS_ARGUMENTS_H
#define FPA_PROGRAMS_ARGUMENTS_H

#include <stdbool.h>

#include <fpa.h>

#include "command_line.h"

struct argument {
    const char *name;        /* with its dashes */
    const char *placeholder; /* for the value in the help; null if the option takes none */
    const char *text;        /* the default or null, until the command line gives a value; "" for a switch that is on */
    const char *help;
};

/* Reads "--name value" and "--name=value" into the table. For --help it prints the help, with the synopsis after the
 * program's name, and returns false. */
bool read_options(struct argument *arguments, int count, const char *synopsis, const char *description, int argc,
                  char **argv);

/* The same for a subcommand, which is argv[0]. */
bool read_command_options(struct argument *arguments, int count, const char *description, int argc, char **argv);

uint64_t whole_argument(const struct argument *argument, uint64_t least, uint64_t most);

/* Initialises x to the nearest number of `prec` bits, which must neither overflow nor underflow. */
void init_real_argument(mpfr_ptr x, const struct argument *argument, fpa_prec_t prec);

/* Likewise both ends of "LO:HI", where LO < HI. One number is both ends. Returns whether there were two. */
bool init_range_argument(mpfr_ptr low, mpfr_ptr high, const struct argument *argument, fpa_prec_t prec);

/* Splits the value at the first `separator`. Returns the part before it, which the caller frees. *argument keeps the
 * rest, or null. */
char *take_item(struct argument *argument, char separator);

#endif
