/* Three shards for shards.sh: one compares a result, one only makes calls, and one has no test. */
#include <stdlib.h>

#include "harness/suite.h"

START_TEST(calls_and_maybe_compares)
{
    fpa_t x;
    double *value = allocate(1, sizeof *value);
    CALL(fpa_init(x, 1, 64));
    CALL(fpa_index(x));
    CALL(fpa_get_d(value, x, FPA_RNDN));
    if (_i == 0) EXPECT(*value == 0, "the first index is %g", *value);
    fpa_clear(x);
    free(value);
}
END_TEST

void add_tests(TCase *tests)
{
    note_comparison(); /* too early to count */
    size_t jobs = 0;
    for (int n = 0; n < 2; n++) add_job(tests, calls_and_maybe_compares, n, &jobs);
}
