#include "harness/unchecked.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void expect_status(fpa_status_t got, fpa_status_t status, const char *call, const char *file, int line)
{
    use_widest_range();
    note_comparison();
    if (got != status) fail_at(file, line, "%s gave status %d, not %d: %s", call, got, status, fpa_last_error());
}

void expect_stale(fpa_srcptr x, const char *words, const char *file, int line)
{
    double *values = allocate(fpa_count(x), sizeof *values);
    expect_status(fpa_get_d(values, x, FPA_RNDN), FPA_ESTALE, "the read-back", file, line);
    if (!strstr(fpa_last_error(), words)) fail_at(file, line, "\"%s\" lacks \"%s\"", fpa_last_error(), words);
    for (size_t i = 0; i < fpa_count(x); i++)
        if (!isnan(values[i])) fail_at(file, line, "element %zu is read as %g", i, values[i]);
    free(values);
}

void expect_fresh(fpa_srcptr x, const double *expected, size_t count, const char *file, int line)
{
    double *values = allocate(fpa_count(x), sizeof *values);
    expect_ok(fpa_get_d(values, x, FPA_RNDN), "the read-back", file, line);
    expect_doubles(x, expected, count, file, line);
    free(values);
}
