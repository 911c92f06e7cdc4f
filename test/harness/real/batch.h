/* Cases for one call: an operation, its precisions, and an array of values for each source. */
#ifndef FPA_TEST_BATCH_H
#define FPA_TEST_BATCH_H

#include "harness/real/families.h"

/* The widest operand, the group size and the method, which together choose a kernel. Lanes of 0 are the library's
 * choice. */
struct layout {
    long lanes;
    fpa_prec_t width;
    enum forced_method method;
};

struct precisions {
    fpa_prec_t result;
    fpa_prec_t sources[MAX_SOURCES];
};

struct batch {
    const struct operation *operation;
    struct precisions shape;
    size_t count;
    mpfr_t *sources[MAX_SOURCES];
    const char **families; /* for failure messages */
};

enum shape_kind { FULL_WIDTH, EQUAL, NARROW_RESULT, WIDE_RESULT, INDEPENDENT, SHAPE_KINDS };

/* The kernel has at least this many lanes, whatever the library chooses. */
int least_lanes(struct layout layout);

struct precisions equal_shape(fpa_prec_t prec);

/* Precisions that the layout's kernel serves. Lanes that are forced also hold numbers that leave some of them empty. */
struct precisions random_shape(const struct operation *operation, struct layout layout, enum shape_kind kind);

/* A precision of at most `limit`: one that programs often use, or one near a boundary. */
fpa_prec_t random_prec(fpa_prec_t limit);

/* All NaN, for the caller to set. A machine number gets its type's precision, and a step one precision. */
struct batch new_batch(const struct operation *operation, struct precisions shape, size_t count);
void free_batch(struct batch *batch);

/* Each case from a random family, so that hard cases, special values and easy ones are neighbours in a warp.
 * All have one random machine number. */
struct batch mixed_batch(const struct operation *operation, struct layout layout, struct precisions shape,
                         size_t count);

/* One family alone: every variant if it has at most `limit`, else `limit` random ones. */
struct batch family_batch(const struct operation *operation, const struct input_family *family, struct layout layout,
                          struct precisions shape, size_t limit);

/* Quotients that are hard for one divisor, which every case has. */
struct batch divisor_batch(struct layout layout, struct precisions shape, mpfr_srcptr divisor, size_t count);

/* The cross product of the special values, the ends of the range, 1 and 1/3, with both signs. A machine number is left
 * for the caller to set. */
struct batch landmark_batch(const struct operation *operation, fpa_prec_t prec);

#endif
