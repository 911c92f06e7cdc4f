/* Matrix products. */
#include "api/check.h"
#include "api/linalg/steps.h"
#include "api/stale.h"
#include "ir/op.h"

enum { C, A, B, OPERANDS };

/* Turns plain arrays into columns until the shapes agree, if that can be. All ways that agree give the same product. */
static bool orient(struct fpa_array x[OPERANDS])
{
    for (unsigned turns = 0; turns < 1U << OPERANDS; turns++) {
        struct fpa_array y[OPERANDS];
        for (int k = 0; k < OPERANDS; k++)
            y[k] = turns >> k & 1 && fpi_least_rank(&x[k].shape) <= 1 ? fpi_transposed(x[k]) : x[k];
        if (fpi_rows(&y[C]) != fpi_rows(&y[A]) || fpi_cols(&y[A]) != fpi_rows(&y[B]) ||
            fpi_cols(&y[B]) != fpi_cols(&y[C]))
            continue;
        for (int k = 0; k < OPERANDS; k++) x[k] = y[k];
        return true;
    }
    return false;
}

static fpa_status_t check_batch(const char *name, const struct shape *x, const struct shape *c)
{
    const int axis = fpi_first_misfit(x, c, BATCH_AXIS);
    if (axis == RANK_MAX) return FPA_OK;
    return FPI_FAIL(FPA_ESHAPE,
                    "%s is %s, but c is %s; each extent of its batch must agree, or be 1, and axis %d has %zu for %zu",
                    name, SHAPE_TEXT(x), SHAPE_TEXT(c), -1 - axis, x->extent[axis], c->extent[axis]);
}

/* Collapses the axes from `first` on of the first `count` operands, which broadcast to c's. Returns how many are left.
 */
static int collapse_from(struct fpa_array *x, int count, int first)
{
    const struct shape whole = fpi_axes_from(&x[C].shape, first);
    struct shape outer[OPERANDS];
    unsigned breaks = 0;
    for (int k = 0; k < count; k++) {
        outer[k] = fpi_axes_from(&x[k].shape, first);
        breaks |= fpi_breaks(&outer[k], &whole);
    }
    for (int k = 0; k < count; k++) {
        const struct shape joined = fpi_collapse(&outer[k], &whole, breaks);
        x[k].shape = fpi_axes_under(&x[k].shape, first);
        for (int axis = 0; axis < fpi_least_rank(&joined); axis++)
            fpi_add_axis(&x[k].shape, joined.extent[axis], joined.stride[axis]);
    }
    return x[C].shape.rank - first;
}

/* If all share one b, and the matrices of c and of a follow each other evenly, the batch is one product of more rows.
 */
static void collapse_batch(struct fpa_array x[OPERANDS])
{
    struct fpa_array stacked[] = {x[C], x[A]};
    if (fpi_least_rank(&x[B].shape) <= 2 && collapse_from(stacked, B, ROW_AXIS) <= 1) {
        x[C] = stacked[C];
        x[A] = stacked[A];
    }
    collapse_from(x, OPERANDS, BATCH_AXIS);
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
        return FPI_FAIL(FPA_ESHAPE, "c is %s, a is %s and b is %s; they must be m x n, m x k and k x n",
                        SHAPE_TEXT(&x[C].shape), SHAPE_TEXT(&x[A].shape), SHAPE_TEXT(&x[B].shape));
    FPI_TRY(check_batch("a", &x[A].shape, &x[C].shape));
    FPI_TRY(check_batch("b", &x[B].shape, &x[C].shape));

    const struct fpa_array target = x[C];
    struct fpa_array apart;
    FPI_TRY(fpi_begin_apart(&apart, &target, &x[A], &x[B], adds));
    x[C] = apart;
    if (x[A].shape.rank > 2 || x[B].shape.rank > 2 || x[C].shape.rank > 2) collapse_batch(x);
    const struct matmul product = {x[C], x[A], x[B], .negates = negates, .adds = adds, .mode = mode};
    FPI_TRY(fpi_end_apart(&apart, &target, fpi_matmul(product)));
    return fpi_confine(&target, mode);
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
