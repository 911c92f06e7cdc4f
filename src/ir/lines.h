/* What a back end does along the lines of an array, and with arrays of indices. */
#ifndef FPA_IR_LINES_H
#define FPA_IR_LINES_H

#include "abi/lines.h"
#include "core/array.h"

/* The lines of x run along its last axis, and its other axes are collapsed. r has the same extents, but 1 along the
 * lines for a product or a norm. Neither is empty, and they share no element. */
struct line_sweep {
    enum sweep_kind kind;
    struct fpa_array r, x;
    fpa_rm_t mode;
    unsigned options;
};

static inline struct fpa_array fpi_line_of(const struct fpa_array *x, size_t i)
{
    struct fpa_array line = *x;
    line.first = fpi_array_position(x, i * fpi_cols(x));
    line.shape = fpi_axes_under(&x->shape, ROW_AXIS);
    return line;
}

static inline struct lined fpi_lined(const struct fpa_array *x)
{
    struct lined lined = {fpi_array_place(x), fpi_axes_from(&x->shape, ROW_AXIS), fpi_stride(&x->shape, COL_AXIS)};
    lined.place.row_step = lined.place.col_step = 0;
    return lined;
}

/* One pass of a radix-2 FFT, on complex lines of 2^log_length elements. The arrays are the real parts and the imaginary
 * ones, with the lines along the last axis, and have as many lines, at least one. r is x, or shares no element with it;
 * in the first pass it shares none. */
struct butterflies {
    struct fpa_array r[2], x[2];
    struct fpa_array cosines; /* dense, and of the precision to which the products are rounded */
    int log_length, log_span;
    unsigned options;
};

static inline size_t fpi_butterfly_count(const struct butterflies *pass)
{
    return fpi_count(pass->r) / 2;
}

/* Checks indices of at most 64 bits, which are not empty, as row-major positions in a target. r is a new, dense array
 * of 64-bit integers: the INDEX_FAULTS, and then, if it is longer, each index as a position in the target's storage. */
struct locating {
    struct fpa_array r, index;
    struct shape target;
    ptrdiff_t origin; /* the target's first position */
    enum repeats repeats;
    size_t passes; /* for REPEATS_CLASH: the indices in a row that one element of a loop uses */
};

/* Runs a locating, whose r it makes, and waits for the faults. Those are the numbers of indices, or SIZE_MAX. The
 * caller releases r, after a failure too. */
fpa_status_t fpi_locate(struct locating *locating, bool with_positions, size_t faults[INDEX_FAULTS]);

/* The value of the index with that number. It waits. */
fpa_status_t fpi_read_index(uint64_t *value, const struct fpa_array *index, size_t number);

#endif
