/* Making, comparing and collapsing shapes. */
#ifndef FPA_CORE_SHAPE_H
#define FPA_CORE_SHAPE_H

#include "abi/shape.h"
#include "core/status.h"

_Static_assert(RANK_MAX == FPA_RANK_MAX, "kernels use the public limit");

/* Shapes in row-major order without gaps, of rank 1 and of rank 2. */
static inline struct shape fpi_row(size_t count)
{
    return (struct shape){1, {count, 1, 1, 1, 1, 1, 1, 1}, {1}};
}

static inline struct shape fpi_matrix(size_t rows, size_t cols)
{
    return (struct shape){2, {cols, rows, 1, 1, 1, 1, 1, 1}, {1, (int64_t)cols}};
}

/* For text and the first saved format, in which a plain array is one row. */
static inline struct shape fpi_row_or_matrix(size_t rows, size_t cols)
{
    return rows == 1 ? fpi_row(cols) : fpi_matrix(rows, cols);
}

/* A shape of rank 0, to add axes to. Each new axis varies more slowly than those before it. */
static inline struct shape fpi_no_axes(void)
{
    return (struct shape){0, {1, 1, 1, 1, 1, 1, 1, 1}, {0}};
}

static inline void fpi_add_axis(struct shape *x, uint64_t extent, int64_t stride)
{
    x->extent[x->rank] = extent;
    x->stride[x->rank++] = stride;
}

/* The product of the extents from an axis on. From COL_AXIS it counts the elements, and from ROW_AXIS the rows. */
static inline size_t fpi_count_from(const struct shape *x, int axis)
{
    size_t count = 1;
    for (; axis < x->rank; axis++) count *= x->extent[axis];
    return count;
}

static inline size_t fpi_size(const struct shape *x)
{
    return fpi_count_from(x, COL_AXIS);
}

/* The rank without leading extents of 1. */
int fpi_least_rank(const struct shape *x);

/* The axes of x under one, which is the new rank; and those from one on, as a shape of their own. */
struct shape fpi_axes_under(const struct shape *x, int axis);
struct shape fpi_axes_from(const struct shape *x, int axis);

/* Leading extents of 1 make no difference. */
bool fpi_same_extents(const struct shape *a, const struct shape *b);

/* For messages: the last axis where their extents differ, as a negative number, counted from the end. */
int fpi_differing_axis(const struct shape *a, const struct shape *b);

/* Broadcast to one shape, they step through memory alike. */
bool fpi_same_strides(const struct shape *a, const struct shape *b);

/* The same extents, in row-major order without gaps. */
struct shape fpi_dense(struct shape x);

/* FPA_ELIMIT unless the product of the extents that are not 0 is at most `most`, whose meaning `limit` gives. */
fpa_status_t fpi_check_size(const struct shape *x, size_t most, const char *limit);

/* For messages, such as "2 x 3 x 4". It has at least two axes. */
struct shape_text {
    char text[RANK_MAX * sizeof "18446744073709551615 x"];
};
struct shape_text fpi_shape_text(const struct shape *x);
#define SHAPE_TEXT(x) (fpi_shape_text(x).text)

/* ---- Broadcasting ---- */

/* The first axis, from `axis` on, where x's extent is neither 1 nor that of `whole`; or RANK_MAX if there is none. */
static inline int fpi_first_misfit(const struct shape *x, const struct shape *whole, int axis)
{
    for (; axis < x->rank; axis++)
        if (x->extent[axis] != 1 && x->extent[axis] != whole->extent[axis]) return axis;
    return RANK_MAX;
}

/* FPA_ESHAPE, naming the axis, unless the source broadcasts to the result. */
fpa_status_t fpi_check_broadcast(const char *name, const struct shape *source, const char *result_name,
                                 const struct shape *result);

/* Gives `whole` the extents of x where its own are 1. */
void fpi_widen(struct shape *whole, const struct shape *x);

/* x with the extents of `whole`, and a stride of 0 where it is broadcast. */
struct shape fpi_broadcast(const struct shape *x, const struct shape *whole);

/* ---- Collapsing ----
 *
 * Two neighbouring axes make one if every operand steps evenly through both. That keeps the row-major order, and leaves
 * most calls one axis or two. */

/* The axes, as a set of bits, that x keeps apart from the one before, when it is broadcast to `whole`. */
unsigned fpi_breaks(const struct shape *x, const struct shape *whole);

/* x broadcast to `whole`, without axes of extent 1 and with the others joined except at `breaks`. Its rank is at least
 * 1. */
struct shape fpi_collapse(const struct shape *x, const struct shape *whole, unsigned breaks);

/* The same for x alone. */
struct shape fpi_collapsed(const struct shape *x);

#endif
