/* Matrix products. */
#include "api/check.h"
#include "api/linalg/steps.h"
#include "api/stale.h"

enum { C, A, B, OPERANDS };

/* Turns rows into columns until the shapes agree, if that can be. All ways that agree give the same product. */
static bool orient(struct fpa_array x[OPERANDS])
{
    for (unsigned turns = 0; turns < 1U << OPERANDS; turns++) {
        struct fpa_array y[OPERANDS];
        for (int k = 0; k < OPERANDS; k++) y[k] = turns >> k & 1 && x[k].rows == 1 ? fpi_transposed(x[k]) : x[k];
        if (y[C].rows != y[A].rows || y[A].cols != y[B].rows || y[B].cols != y[C].cols) continue;
        for (int k = 0; k < OPERANDS; k++) x[k] = y[k];
        return true;
    }
    return false;
}

static fpa_status_t multiply(fpa_srcptr c, fpa_srcptr a, fpa_srcptr b, bool adds, bool negates, fpa_rm_t mode)
{
    FPI_TRY(fpi_check_not_recording());
    FPI_TRY(fpi_check_destination("c", c, FORMAT_REAL));
    if (adds) FPI_TRY(fpi_check_fresh("c", c->array->storage));
    FPI_TRY(fpi_check_mode(mode));
    FPI_TRY(fpi_check_array("a", a, FORMAT_REAL));
    FPI_TRY(fpi_check_array("b", b, FORMAT_REAL));
    struct fpa_array x[OPERANDS] = {*c->array, *a->array, *b->array};
    if (!orient(x))
        return FPI_FAIL(FPA_ESHAPE,
                        "c is %zu x %zu, a is %zu x %zu and b is %zu x %zu; they must be m x n, m x k and k x n",
                        x[C].rows, x[C].cols, x[A].rows, x[A].cols, x[B].rows, x[B].cols);

    struct fpa_array apart;
    FPI_TRY(fpi_begin_apart(&apart, &x[C], &x[A], &x[B], adds));
    struct reduction reduction = fpi_product(apart, x[A], x[B]);
    reduction.adds = adds;
    reduction.negates = negates;
    reduction.mode = mode;
    return fpi_end_apart(&apart, &x[C], fpi_reduce(reduction, &x[A], &x[B]));
}

fpa_status_t fpa_matmul(fpa_ptr c, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd)
{
    return fpi_report_write(__func__, multiply(c, a, b, false, false, rnd), c);
}

fpa_status_t fpa_addmatmul(fpa_ptr c, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd)
{
    return fpi_report_write(__func__, multiply(c, a, b, true, false, rnd), c);
}

fpa_status_t fpa_submatmul(fpa_ptr c, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd)
{
    return fpi_report_write(__func__, multiply(c, a, b, true, true, rnd), c);
}
