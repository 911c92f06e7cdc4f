/* The one descriptor of shape, for arrays, op lists and reductions. It is both C and CUDA C++. */
#ifndef FPA_ABI_SHAPE_H
#define FPA_ABI_SHAPE_H

#include "abi/dialect.h"

FPA_BEGIN_NAMESPACE

/* Axes are numbered from the last, which varies fastest, so shapes of different ranks align as broadcasting wants. */
enum { COL_AXIS, ROW_AXIS, BATCH_AXIS, RANK_MAX = 8 };

/* The axes from `rank` on have an extent of 1. Strides count elements, and mean nothing where the extent is 1. */
struct shape {
    int32_t rank;
    uint64_t extent[RANK_MAX];
    int64_t stride[RANK_MAX];
};

/* The stride when x is broadcast: 0 where its extent is 1. */
FPA_DEVICE int64_t fpi_stride(const struct shape *x, int axis)
{
    return x->extent[axis] > 1 ? x->stride[axis] : 0;
}

/* How far x's element at a row-major index is from its first, when x is broadcast to the extents of `whole`. */
FPA_DEVICE int64_t fpi_offset(const struct shape *whole, const struct shape *x, uint64_t index)
{
    int64_t offset = 0;
    int axis = 0;
    for (; axis + 1 < whole->rank; axis++) {
        offset += (int64_t)(index % whole->extent[axis]) * fpi_stride(x, axis);
        index /= whole->extent[axis];
    }
    return offset + (int64_t)index * fpi_stride(x, axis);
}

enum { POSITION_THREADS = 256 };

/* The parameter of the kernel that makes a table of positions: entry i is origin + fpi_offset(shape, first + i). */
struct position_launch {
    struct shape shape;
    int64_t origin;
    uint64_t first, count;
    int64_t *positions;
};

FPA_END_NAMESPACE

#endif
