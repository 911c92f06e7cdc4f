/* Matrix products. */
#include "api/check.h"
#include "api/linalg/calls.h"
#include "api/linalg/stacks.h"
#include "api/linalg/steps.h"
#include "api/stale.h"
#include "ir/op.h"

enum { C, A, B, OPERANDS };

/* Turns plain arrays into columns until the shapes agree, if that can be. All ways that agree give the same product. */
static bool orient(struct matrix x[OPERANDS])
{
    for (unsigned turns = 0; turns < 1U << OPERANDS; turns++) {
        struct matrix y[OPERANDS];
        for (int k = 0; k < OPERANDS; k++)
            y[k] = turns >> k & 1 && fpi_least_rank(&x[k].part->shape) <= 1 ? fpi_transpose(x[k]) : x[k];
        if (fpi_height(&y[C]) != fpi_height(&y[A]) || fpi_width(&y[A]) != fpi_height(&y[B]) ||
            fpi_width(&y[B]) != fpi_width(&y[C]))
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

/* Its operands may overlap, and its batch is not yet collapsed. */
static fpa_status_t run_product(struct matmul product)
{
    const struct fpa_array target = product.c;
    struct fpa_array apart;
    FPI_TRY(fpi_begin_apart(&apart, &target, &product.a, &product.b, product.adds));
    struct fpa_array x[OPERANDS] = {apart, product.a, product.b};
    if (x[A].shape.rank > 2 || x[B].shape.rank > 2 || x[C].shape.rank > 2) collapse_batch(x);
    product.c = x[C];
    product.a = x[A];
    product.b = x[B];
    FPI_TRY(fpi_end_apart(&apart, &target, fpi_matmul(product)));
    return fpi_confine(&target, product.mode);
}

fpa_status_t fpi_multiply(struct given_matrix c, struct given_matrix a, struct given_matrix b, bool adds, bool negates,
                          const fpa_rm_t *modes)
{
    FPI_TRY(fpi_check_not_recording());
    FPI_TRY(fpi_check_destination("c", c.re, FORMAT_REAL));
    if (adds) FPI_TRY(fpi_check_fresh("c", c.re->array->storage));
    FPI_TRY(fpi_check_mode(modes[0]));
    FPI_TRY(fpi_check_array("a", a.re, FORMAT_REAL));
    FPI_TRY(fpi_check_array("b", b.re, FORMAT_REAL));
    struct matrix x[OPERANDS] = {fpi_matrix_of(c.re, c.im), fpi_matrix_of(a.re, a.im), fpi_matrix_of(b.re, b.im)};
    if (!orient(x))
        return FPI_FAIL(FPA_ESHAPE, "c is %s, a is %s and b is %s; they must be m x n, m x k and k x n",
                        SHAPE_TEXT(&x[C].part->shape), SHAPE_TEXT(&x[A].part->shape), SHAPE_TEXT(&x[B].part->shape));
    FPI_TRY(check_batch("a", &x[A].part->shape, &x[C].part->shape));
    FPI_TRY(check_batch("b", &x[B].part->shape, &x[C].part->shape));
    if (fpi_count(x[C].part) == 0) return FPA_OK;

    struct stacks stacks = {0};
    fpa_status_t status = c.im ? fpi_stack(&stacks, &x[A], COL_AXIS, &x[B], ROW_AXIS, false) : FPA_OK;
    for (int k = 0; k < x[C].parts && status == FPA_OK; k++)
        status = run_product((struct matmul){x[C].part[k], c.im ? stacks.left : x[A].part[0],
                                             c.im ? stacks.right[k] : x[B].part[0], .negates = negates, .adds = adds,
                                             .mode = modes[k]});
    fpi_release_stacks(&stacks);
    return status;
}

static fpa_status_t multiply(fpa_srcptr c, fpa_srcptr a, fpa_srcptr b, bool adds, bool negates, fpa_rm_t mode)
{
    return fpi_multiply((struct given_matrix){c, NULL}, (struct given_matrix){a, NULL}, (struct given_matrix){b, NULL},
                        adds, negates, &mode);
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
