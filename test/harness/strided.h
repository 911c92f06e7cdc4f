/* Random views of up to FPA_RANK_MAX axes over arrays of small integers, with a model of where each element is. */
#ifndef FPA_TEST_STRIDED_H
#define FPA_TEST_STRIDED_H

#include "harness/small_arrays.h"

/* As the public calls take them: the slowest axis first. */
struct extents {
    int rank;
    size_t of[FPA_RANK_MAX];
};

size_t count_in(const struct extents *extents);

/* Of that rank, with at most `most` elements. */
struct extents random_extents(int rank, size_t most);

/* Some become 1, and some leading ones of those are dropped. */
struct extents random_narrowing(struct extents whole);

/* The row-major index in `part` of the element that broadcasts to index i of `whole`. */
size_t broadcast_index(const struct extents *part, const struct extents *whole, size_t i);

struct strided {
    fpa_t owner, view;
    struct extents extents;
    size_t first;
    ptrdiff_t steps[FPA_RANK_MAX];
    double *stored; /* what the owner should hold */
};

/* A view that repeats no element: dense, or with its axes permuted, reversed and padded. The owner holds integers from
 * -`size` to `size`. */
struct strided *random_strided(struct extents extents, long size);
void free_strided(struct strided *x);

size_t position_in(const struct strided *x, size_t i);

/* The model's element for index i of a shape that x broadcasts to. */
double *element_of(const struct strided *x, const struct extents *whole, size_t i);

/* The owner holds what the model does, inside the view and outside. */
#define EXPECT_MODEL(x) expect_doubles((x)->owner, (x)->stored, fpa_count((x)->owner), __FILE__, __LINE__)

#endif
