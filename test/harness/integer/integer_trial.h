/* Runs a call on integers through many widths, aliases and views, and compares its values and flags with GMP's. */
#ifndef FPA_TEST_INTEGER_TRIAL_H
#define FPA_TEST_INTEGER_TRIAL_H

#include "harness/integer/integer_operations.h"
#include "harness/real/batch.h"

/* Each of the space-separated operations costs one kernel, whose working width is the layout's. An operand of two parts
 * is wider than that, up to twice. `parts` is that of the result, or else of the dividend or radicand. An operation
 * with two results has the parts of each after its name, where 0 is NULL: "divrem:21", "sqrtrem:10". */
struct integer_kernels {
    struct layout layout;
    int parts;
    const char *operations;
};

struct integer_job {
    const char *name; /* it ends at a space, at a colon or with the string */
    struct layout layout;
    int parts;
    int result_parts[2];
    size_t cases; /* the most in a call, or 0 for a few milliseconds' worth */
};

/* Sets the nth job of a table, or returns false. The emulator gets the rows past `quick` only from effort 2. */
bool nth_integer_job(struct integer_job *job, size_t n, const struct integer_kernels *table, size_t rows, size_t quick);

/* Forces the job's lanes and method, and starts a random sequence of its own. */
void start_integer_job(const struct integer_job *job);

/* A width that needs the whole of the job's kernel; one that fits in it; and one for its first result. */
long random_full_width(const struct integer_job *job);
long random_short_width(const struct integer_job *job);
long random_result_width(const struct integer_job *job);

/* The cases for one call, so that a call takes about as long at any width. `degree` is an operation's. */
size_t integer_case_count(struct layout layout, int degree);

/* Goes on for some more trials while a branch of `wanted` (enum rare) is not reached. Returns those still missing. */
unsigned run_integer_job(const struct integer_job *job, unsigned wanted);

#endif
