#include "peers/flint_columns.h"

#include <omp.h>

#include "harness/columns.h"

bool runs_flint(const struct options *options)
{
    return options->mpfr && flint_release();
}

void print_flint_rate(struct flint_outcome flint, double rate, double scale)
{
    if (flint.wrong)
        printf(" %9s", "WRONG");
    else
        print_ratio(scale * flint.rate, 1);
    print_ratio(rate, flint.rate);
}

void print_flint_note(const struct options *options, const char *how)
{
    if (runs_flint(options))
        printf(
            "FLINT %s, on %d threads and from %d bits, is not correctly rounded; its results are checked roughly.\n%s",
            flint_release(), omp_get_max_threads(), FLINT_BITS_MIN, how);
    else if (options->mpfr)
        puts("FLINT is not timed: this build is without FLINT 3.");
}
