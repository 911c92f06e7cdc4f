/* The subcommands. Each takes its own name as argv[0], and returns the exit status. */
#ifndef FPA_HENON_COMMANDS_H
#define FPA_HENON_COMMANDS_H

/* For --digits. */
enum { MOST_DIGITS = 100000 };

int orbit_command(int argc, char **argv);
int sink_command(int argc, char **argv);
int lyapunov_command(int argc, char **argv);
int plot_command(int argc, char **argv);

#endif
