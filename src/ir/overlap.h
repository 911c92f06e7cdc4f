/* Which elements of a storage an operand touches, and whether two operands touch the same. */
#ifndef FPA_IR_OVERLAP_H
#define FPA_IR_OVERLAP_H

#include "ir/op.h"

enum { ROW_AXIS, COL_AXIS, FIRST_PASS_AXIS, AXES = FIRST_PASS_AXIS + LEVELS };

/* Positions first + the sum of i * step, for each axis's i under its count. The first two axes pick the element that
 * touches it, and the others are a loop's passes. An axis with a count of 1 has a step of 0. */
struct reach {
    ptrdiff_t first;
    ptrdiff_t steps[AXES];
    uint64_t counts[AXES];
};

/* That of x, broadcast to a shape, in one pass. */
struct reach fpi_reach(const struct fpa_array *x, size_t rows, size_t cols);

/* The ends of a reach that is not empty, as far as the type allows. */
struct extent {
    ptrdiff_t lowest, highest;
};
struct extent fpi_extent(const struct reach *reach);

/* Every position is one of a storage's `count`. */
bool fpi_lies_within(const struct reach *reach, size_t count);
fpa_status_t fpi_check_reach(const char *name, const struct reach *reach, size_t count);

/* Two of x's elements are one of its storage. */
bool fpi_repeats(const struct fpa_array *x);

/* Two arrays, of any shapes and storages, have an element in common. When in doubt it says yes. */
bool fpi_share_elements(const struct fpa_array *a, const struct fpa_array *b);

/* The rest take reaches in one storage, which but for fpi_may_meet are of one shape. When in doubt, which takes very
 * irregular steps, they say yes. */

bool fpi_same_reach(const struct reach *a, const struct reach *b);

/* They may touch one position. */
bool fpi_may_meet(const struct reach *a, const struct reach *b);

/* They may do so from different elements. */
bool fpi_may_cross(const struct reach *a, const struct reach *b);

#endif
