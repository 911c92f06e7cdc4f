/* fpa-henon: the Hénon map in multiple precision. */
#include <stdlib.h>
#include <string.h>

#include "commands.h"
#include "common/arguments.h"
#include "common/checkpoint.h"
#include "common/fail.h"
#include "common/team.h"

const char program_name[] = "fpa-henon";

static const struct command {
    const char *name, *summary;
    int (*run)(int argc, char **argv);
} commands[] = {
    {"orbit", "iterate the map from one start or many, and print where the orbits end", orbit_command},
    {"sink", "find the periodic sink that an orbit settles on, at one parameter or many", sink_command},
    {"lyapunov", "estimate the largest Lyapunov exponent", lyapunov_command},
    {"plot", "draw the attractor at any depth, or the bifurcation diagram, as a PNG", plot_command},
};

enum { COMMANDS = sizeof commands / sizeof *commands };

static void print_help(void)
{
    puts("Usage: fpa-henon COMMAND [OPTION...]\n"
         "Computes the Henon map x' = 1 + y - a x^2, y' = b x in multiple precision, on the GPU if there is one.\n"
         "\n"
         "Commands ('fpa-henon COMMAND --help' lists the options of one):");
    for (int i = 0; i < COMMANDS; i++) printf("  %-9s %s\n", commands[i].name, commands[i].summary);
    puts("\n"
         "Examples:\n"
         "  fpa-henon orbit --steps 100 --prec 256 --orbits 100000 --digits 30 --verify\n"
         "  fpa-henon sink --a 1.2:1.4 --count 201\n"
         "  fpa-henon plot --fixed-point --width 1e-100 --output deep.png\n"
         "\n"
         "FPA_BACKEND=auto|cuda|cpu chooses the back end. Under mpirun the ranks share the orbits.\n"
         "Exit status: 0, 1 after a failure or a difference from MPFR, 2 after a bad option,\n"
         "3 after stopping at a checkpoint.");
}

static int dispatch(int argc, char **argv)
{
    static const struct option known[] = {{"help", no_argument, NULL, 'h'}, {"version", no_argument, NULL, 'v'}, {0}};
    switch (next_option(argc, argv, known)) {
    case 'h': print_help(); break;
    case 'v': printf("fpa %s\n", fpa_version()); break;
    case OPERAND:
        for (int i = 0; i < COMMANDS; i++)
            if (strcmp(optarg, commands[i].name) == 0) return commands[i].run(argc - 1, argv + 1);
        refuse("there is no command '%s'", optarg);
    default: refuse("a command is missing");
    }
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    catch_stop_signals(argc, argv);
    team_start(argc, argv);
    const int status = dispatch(argc, argv);
    require_output();
    return team_end(status);
}
