#include "core/shape.h"

#include <string.h>

int fpi_least_rank(const struct shape *x)
{
    int rank = x->rank;
    while (rank > 0 && x->extent[rank - 1] == 1) rank--;
    return rank;
}

struct shape fpi_axes_under(const struct shape *x, int axis)
{
    struct shape inner = fpi_no_axes();
    while (inner.rank < axis) fpi_add_axis(&inner, x->extent[inner.rank], x->stride[inner.rank]);
    return inner;
}

struct shape fpi_axes_from(const struct shape *x, int axis)
{
    struct shape outer = fpi_no_axes();
    for (; axis < x->rank; axis++) fpi_add_axis(&outer, x->extent[axis], x->stride[axis]);
    return outer;
}

bool fpi_same_extents(const struct shape *a, const struct shape *b)
{
    return memcmp(a->extent, b->extent, sizeof a->extent) == 0;
}

int fpi_differing_axis(const struct shape *a, const struct shape *b)
{
    int axis = 0;
    while (axis < RANK_MAX - 1 && a->extent[axis] == b->extent[axis]) axis++;
    return -1 - axis;
}

bool fpi_same_strides(const struct shape *a, const struct shape *b)
{
    for (int axis = 0; axis < a->rank || axis < b->rank; axis++)
        if (fpi_stride(a, axis) != fpi_stride(b, axis)) return false;
    return true;
}

struct shape fpi_dense(struct shape x)
{
    uint64_t stride = 1;
    for (int axis = 0; axis < RANK_MAX; stride *= x.extent[axis++]) x.stride[axis] = (int64_t)stride;
    return x;
}

fpa_status_t fpi_check_size(const struct shape *x, size_t most, const char *limit)
{
    size_t count = 1;
    for (int axis = x->rank - 1; axis >= 0; axis--) {
        if (x->extent[axis] == 0 || (!__builtin_mul_overflow(count, x->extent[axis], &count) && count <= most))
            continue;
        if (x->rank == 1)
            return FPI_FAIL(FPA_ELIMIT, "a count of %zu overflows: %s is %zu elements", fpi_size(x), limit, most);
        return FPI_FAIL(FPA_ELIMIT, "a count of %s overflows: %s is %zu elements, and axis %d goes past it",
                        SHAPE_TEXT(x), limit, most, x->rank - 1 - axis);
    }
    return FPA_OK;
}

struct shape_text fpi_shape_text(const struct shape *x)
{
    struct shape_text out;
    char *end = out.text;
    for (int axis = x->rank > 2 ? x->rank - 1 : 1; axis >= 0; axis--)
        end += sprintf(end, "%zu%s", x->extent[axis], axis > 0 ? " x " : "");
    return out;
}

fpa_status_t fpi_check_broadcast(const char *name, const struct shape *source, const char *result_name,
                                 const struct shape *result)
{
    const int axis = fpi_first_misfit(source, result, COL_AXIS);
    if (axis == RANK_MAX) return FPA_OK;
    if (fpi_least_rank(source) <= 1 && fpi_least_rank(result) <= 1)
        return FPI_FAIL(FPA_ESHAPE, "%s has %zu elements, but %s has %zu; a source needs as many, or 1", name,
                        fpi_size(source), result_name, fpi_size(result));
    return FPI_FAIL(FPA_ESHAPE,
                    "%s is %s, but %s is %s; each extent of a source must agree, or be 1, and axis %d has %zu for %zu",
                    name, SHAPE_TEXT(source), result_name, SHAPE_TEXT(result), -1 - axis, source->extent[axis],
                    result->extent[axis]);
}

void fpi_widen(struct shape *whole, const struct shape *x)
{
    if (x->rank > whole->rank) whole->rank = x->rank;
    for (int axis = 0; axis < x->rank; axis++)
        if (whole->extent[axis] == 1) whole->extent[axis] = x->extent[axis];
}

struct shape fpi_broadcast(const struct shape *x, const struct shape *whole)
{
    struct shape wide = *whole;
    for (int axis = 0; axis < RANK_MAX; axis++) wide.stride[axis] = fpi_stride(x, axis);
    return wide;
}

unsigned fpi_breaks(const struct shape *x, const struct shape *whole)
{
    unsigned breaks = 0;
    int before = -1;
    for (int axis = 0; axis < whole->rank; axis++) {
        if (whole->extent[axis] == 1) continue;
        if (before >= 0 && (__int128)fpi_stride(x, before) * whole->extent[before] != fpi_stride(x, axis))
            breaks |= 1U << axis;
        before = axis;
    }
    return breaks;
}

struct shape fpi_collapse(const struct shape *x, const struct shape *whole, unsigned breaks)
{
    struct shape joined = fpi_no_axes();
    for (int axis = 0; axis < whole->rank; axis++) {
        if (whole->extent[axis] == 1) continue;
        if (joined.rank == 0 || breaks >> axis & 1)
            fpi_add_axis(&joined, whole->extent[axis], fpi_stride(x, axis));
        else
            joined.extent[joined.rank - 1] *= whole->extent[axis];
    }
    return joined.rank > 0 ? joined : fpi_row(1);
}

struct shape fpi_collapsed(const struct shape *x)
{
    return fpi_collapse(x, x, fpi_breaks(x, x));
}
