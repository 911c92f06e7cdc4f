#include "harness/small_arrays.h"

#include <math.h>
#include <stdlib.h>

#include "harness/values.h"

void init_counting(fpa_ptr r, size_t rows, size_t cols, double start)
{
    mpfr_t *values = new_values(rows * cols, SMALL_PREC);
    for (size_t i = 0; i < rows * cols; i++) mpfr_set_d(values[i], start + (double)i, MPFR_RNDN);
    CALL(fpa_init_matrix(r, rows, cols, SMALL_PREC));
    CALL(fpa_set_mpfr(r, values, FPA_RNDN));
    free_values(values, rows * cols);
}

void init_doubles(fpa_ptr r, const double *values, size_t count)
{
    CALL(fpa_init(r, count, SMALL_PREC));
    CALL(fpa_set_d(r, values, FPA_RNDN));
}

void expect_doubles(fpa_srcptr x, const double *expected, size_t count, const char *file, int line)
{
    if (fpa_count(x) != count) fail_at(file, line, "there are %zu elements, and not %zu", fpa_count(x), count);
    mpfr_t *values = read_stored(x);
    for (size_t i = 0; i < count; i++) {
        note_comparison();
        const bool nan = mpfr_nan_p(values[i]);
        if (isnan(expected[i]) ? !nan : nan || mpfr_cmp_d(values[i], expected[i]) != 0)
            fail_at(file, line, "element %zu of %zu is %.30Rg, and not %.17g", i, count, values[i], expected[i]);
    }
    free_values(values, count);
}

void expect_counting(fpa_srcptr x, double start, const char *file, int line)
{
    const size_t count = fpa_count(x);
    double *expected = allocate(count, sizeof *expected);
    for (size_t i = 0; i < count; i++) expected[i] = start + (double)i;
    expect_doubles(x, expected, count, file, line);
    free(expected);
}

void expect_ternaries(fpa_srcptr x, const double *expected, size_t count, const char *file, int line)
{
    if (fpa_count(x) != count) fail_at(file, line, "there are %zu elements, and not %zu", fpa_count(x), count);
    int8_t *ternary = allocate(count, sizeof *ternary);
    CALL(fpa_get_ternary(ternary, x));
    for (size_t i = 0; i < count; i++)
        if (ternary[i] != expected[i])
            fail_at(file, line, "element %zu has the ternary value %d, and not %g", i, ternary[i], expected[i]);
    note_comparison();
    free(ternary);
}

void clear_arrays(const fpa_ptr *arrays)
{
    for (; *arrays; arrays++) fpa_clear(*arrays);
}
