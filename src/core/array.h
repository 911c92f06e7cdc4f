/* Arrays: a storage holds elements on the back end, and an array is a shape laid over a storage. */
#ifndef FPA_CORE_ARRAY_H
#define FPA_CORE_ARRAY_H

#include <stdatomic.h>
#include <stdbool.h>

#include "abi/range.h"
#include "core/format.h"
#include "core/shape.h"

/* What a refused call has left undone: a write, or a change of precision, shape or position, which no write makes up
 * for. */
enum stale_mark { STALE_VALUES, STALE_FORM, STALE_MARKS };

/* What a call that the back end has put off adds to a storage's holders. */
#define LATER_CALL (1L << 40)

struct storage {
    atomic_long holders;
    uint64_t shortest, longest; /* the lengths of huge moduli, on a GPU */
    fpa_prec_t prec;            /* or the width of an integer or a modulus */
    size_t count;
    size_t value_size; /* bytes */

    void *values;      /* and after them, in the same allocation, the headers */
    uint32_t *headers; /* null but for floats */
    int8_t *ternary;   /* null unless it is kept */

    struct exponent_range range; /* if it `has_range` */
    enum format format;
    enum modulus_kind modulus_kind;
    bool has_range;              /* it is narrower than the library's, and ternary values are kept: see fpi_confine */
    bool temporary;              /* it has no elements, and stands for a value in recordings */
    bool public;                 /* a handle was given it, and the library did not make it for a step of its own */
    bool secret;                 /* its values are wiped when it is released */
    bool borrowed;               /* `values` is the caller's */
    atomic_bool is_suspect;      /* it is on the list of those that a later refusal will mark */
    atomic_bool on_other_stream; /* it has been used on another than the one that it was made on */
    int device;

    char *_Atomic stale[STALE_MARKS]; /* the message of the first refusal that left each mark, or null */
    struct storage *next_suspect;

    uintptr_t stream_key; /* of the stream that it was made on */

    struct storage *origin; /* null, or the storage whose memory this one gives another format, for one plain call */

    /* For hybrid/copies.c: */
    struct host_copy *_Atomic host_copy;
    _Atomic uint64_t device_claims;
};

static inline bool fpi_awaits_call(const struct storage *storage)
{
    return storage->holders >= LATER_CALL;
}

/* Whether it has a view, or is in a recording. */
static inline bool fpi_is_shared(const struct storage *storage)
{
    return storage->holders % LATER_CALL > 1;
}

/* The element at a row-major index is number first + fpi_offset(shape, index) of the storage. */
struct fpa_array {
    struct storage *storage;
    ptrdiff_t first;
    struct shape shape; /* of rank 1 or more */
    uint64_t view;      /* 0 if this made the storage, and otherwise a number that no other view has */
};

static inline size_t fpi_count(const struct fpa_array *x)
{
    return fpi_size(&x->shape);
}

/* Its elements lie side by side, in row-major order. */
static inline bool fpi_is_dense(const struct fpa_array *x)
{
    const struct shape dense = fpi_dense(x->shape);
    return fpi_same_strides(&x->shape, &dense);
}

/* The extents of the last two axes. */
static inline size_t fpi_rows(const struct fpa_array *x)
{
    return x->shape.extent[ROW_AXIS];
}

static inline size_t fpi_cols(const struct fpa_array *x)
{
    return x->shape.extent[COL_AXIS];
}

/* The next three are views, which do not hold the storage. Those of a batch apply to each of its matrices. */

static inline struct fpa_array fpi_block(struct fpa_array x, size_t row, size_t col, size_t rows, size_t cols)
{
    x.first += (ptrdiff_t)row * x.shape.stride[ROW_AXIS] + (ptrdiff_t)col * x.shape.stride[COL_AXIS];
    x.shape.extent[ROW_AXIS] = rows;
    x.shape.extent[COL_AXIS] = cols;
    if (x.shape.rank < 2) x.shape.rank = 2;
    return x;
}

static inline struct fpa_array fpi_transposed(struct fpa_array x)
{
    struct fpa_array turned = fpi_block(x, 0, 0, fpi_cols(&x), fpi_rows(&x));
    turned.shape.stride[ROW_AXIS] = x.shape.stride[COL_AXIS];
    turned.shape.stride[COL_AXIS] = x.shape.stride[ROW_AXIS];
    return turned;
}

/* An axis of x, whose extent is not 0, from its end to its start. */
static inline struct fpa_array fpi_reversed(struct fpa_array x, int axis)
{
    x.first += (ptrdiff_t)(x.shape.extent[axis] - 1) * x.shape.stride[axis];
    x.shape.stride[axis] = -x.shape.stride[axis];
    return x;
}

/* x, of one axis, with the extents of a shape if that has as many elements, and otherwise as it is. */
static inline struct fpa_array fpi_reshaped(struct fpa_array x, const struct shape *shape)
{
    if (fpi_count(&x) != fpi_size(shape)) return x;
    const int64_t step = fpi_stride(&x.shape, COL_AXIS);
    x.shape = fpi_dense(*shape);
    for (int axis = 0; axis < x.shape.rank; axis++) x.shape.stride[axis] *= step;
    return x;
}

/* Makes an array of a shape's extents, with a storage of its own, whose values are undefined. `prec` means nothing for
 * machine numbers. */
fpa_status_t fpi_array_create(struct fpa_array *x, enum format format, fpa_prec_t prec, struct shape shape);

/* Makes an array of machine numbers that the back end can reach as they are. */
fpa_status_t fpi_array_borrow(struct fpa_array *x, enum format format, const void *values, struct shape shape);

/* Lets go of x's storage, if it has one. The last holder frees it, in the order of the calls that used it. */
void fpi_array_release(struct fpa_array *x);
void fpi_storage_release(struct storage *storage, long hold); /* 1, or LATER_CALL */

fpa_status_t fpi_array_keep_ternary(const struct fpa_array *x);

/* Makes every element of a storage of floats NaN, and of integers 0. The CPU must not have stood in for a call on it.
 */
fpa_status_t fpi_storage_reset(const struct storage *storage);

/* A further holder of x's storage. */
void fpi_array_hold(const struct fpa_array *x);

/* The longest run of at most `most` elements from row-major index `first` that strides can express. It does not hold
 * the storage. */
struct fpa_array fpi_array_piece(const struct fpa_array *x, size_t first, size_t most);

/* `count` elements of one row of x, when it is broadcast to `whole`, from row-major index `first`. If they are all the
 * same element, it has only that one. It does not hold the storage. */
struct fpa_array fpi_array_run(const struct fpa_array *x, const struct shape *whole, size_t first, size_t count);

/* Where in the storage the element at row-major position i is. */
ptrdiff_t fpi_array_position(const struct fpa_array *x, size_t i);

/* Where x's values are, with the strides of its last two axes. */
struct place fpi_array_place(const struct fpa_array *x);

/* Notes that this thread is about to queue work on x. */
void fpi_array_touch(const struct fpa_array *x);

#endif
