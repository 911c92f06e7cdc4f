/* Which elements of a storage an operand touches, and whether two operands touch the same. */
#ifndef FPA_IR_OVERLAP_H
#define FPA_IR_OVERLAP_H

#include "ir/op.h"

_Static_assert(LEVELS <= (int)RANK_MAX, "a shape holds a loop's iterations");

/* The positions `first` plus an offset in each of two shapes: one for the element that touches the position, and one
 * for the iterations of the loops around it. */
struct reach {
    ptrdiff_t first;
    struct shape elements, passes;
};

/* That of x, broadcast to a shape, in one iteration. */
struct reach fpi_reach(const struct fpa_array *x, const struct shape *whole);

/* The ends of a reach that is not empty, as far as the type allows. */
struct bounds {
    ptrdiff_t lowest, highest;
};
struct bounds fpi_bounds(const struct reach *reach);

/* Every position is one of a storage's `count`. */
bool fpi_lies_within(const struct reach *reach, size_t count);
fpa_status_t fpi_check_reach(const char *name, const struct reach *reach, size_t count);

/* The same for a view. A refusal names the axis that takes it outside, once the later ones are in. */
fpa_status_t fpi_check_view(const char *name, const struct fpa_array *view, size_t count);

/* Two of x's elements are one of its storage. When in doubt it says yes. */
bool fpi_repeats(const struct fpa_array *x);

/* Two arrays, of any shapes and storages, have an element in common. When in doubt it says yes. */
bool fpi_share_elements(const struct fpa_array *a, const struct fpa_array *b);

/* The rest take reaches in one storage, which but for fpi_may_meet are of one shape. When in doubt, which takes very
 * irregular steps, they say yes. */

/* They may touch one position. */
bool fpi_may_meet(const struct reach *a, const struct reach *b);

/* They may do so from different elements. */
bool fpi_may_cross(const struct reach *a, const struct reach *b);

#endif
