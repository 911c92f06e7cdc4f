/* One plain or modular call on huge integers, with its values and flags compared with GMP's. */
#ifndef FPA_TEST_HUGE_TRIAL_H
#define FPA_TEST_HUGE_TRIAL_H

#include "harness/integer/huge_integers.h"
#include "harness/integer/integer_operations.h"

enum { SCALAR_A = 1, SCALAR_B = 2, SCALAR_M = 4 };
enum overwritten { OWN_ARRAY, OVER_A, OVER_B };

/* Whatever is left 0 gives plain passing. */
struct huge_trial {
    const char *name; /* of the case */
    const char *call; /* a row of integer_operations or, with m_bits, a modular call, without "mpa_" */
    size_t count;
    struct integer_shape shape; /* a machine number has 64 bits */
    long m_bits;

    unsigned scalars;               /* the sources of which the first element serves all, as a machine number does */
    bool one_source;                /* b is the same array as a */
    enum overwritten overwrites[2]; /* for each result */
    ptrdiff_t step;                 /* makes every operand a view, with other elements between and around */

    mpz_t *a, *b, *m;
};

enum passing { AS_ARRAYS, WITH_SCALARS, IN_PLACE, THROUGH_VIEWS, FROM_ONE_SOURCE, PASSINGS };

/* Sets the fields for that passing. A result that overwrites a source takes its width, and so does a b that is a. */
void choose_passing(struct huge_trial *trial, enum passing passing);

/* Makes `count` zeros for each source. */
void init_huge_trial(struct huge_trial *trial);

/* Draws the sources of a plain call from its families. */
void draw_huge_trial(struct huge_trial *trial);

/* Cuts the sources to their widths, makes the call, checks the results, the flags and that the sources stay, and frees
 * the sources. Flags are sticky, so it then repeats the cases that raise none, and alone one that barely raises each.
 */
void run_huge_trial(struct huge_trial *trial);

/* Starts a random sequence for the job, whose patterns change at multiples of one of the kernels' spans. */
void start_huge_job(const char *name, size_t round);

/* Over what the batch kernels hold and up to `most`, mostly a bit or a quad from a multiple of a span; and either that
 * or any width that they do hold. */
long random_huge_width(long most);
long random_mixed_width(long most);

/* A trial of a plain call on its families, with random widths up to `most` of which one at least is huge. The round
 * chooses the passing. */
void run_random_trial(const char *call, size_t round, long most, size_t count);

#endif
