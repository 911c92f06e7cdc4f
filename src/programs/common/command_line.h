/* Options by getopt_long, for the programs and the benchmarks. A bad command line ends the program with status 2. */
#ifndef FPA_PROGRAMS_COMMAND_LINE_H
#define FPA_PROGRAMS_COMMAND_LINE_H

#include <getopt.h>
#include <stdint.h>

/* Says what is wrong with the command line, and ends the program. */
_Noreturn void refuse(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* From now on `quit` prints a refusal and ends the program, so that only one of a job's ranks speaks. */
void refuse_through(void (*quit)(int status, const char *message));

/* What next_option returns for a word that is no option. */
enum { OPERAND = 1 };

/* The next option's key, with its value in `optarg`; or OPERAND, with the word there; or -1 at the end. -h has the key
 * 'h'. Abbreviations are refused, since a new option could change their meaning. */
int next_option(int argc, char **argv, const struct option *known);

/* The value of an option, which must be a decimal number within these bounds. */
uint64_t read_number(const char *option, const char *text, uint64_t least, uint64_t most);

#endif
