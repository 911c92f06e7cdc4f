/* Families of hard sums and dots. A case is a row of terms.
 *
 * The GPU adds in a window under the largest term. A *distance* is how far under it, or under the result's last bit,
 * the terms that decide the result are. */
#ifndef FPA_TEST_FAMILIES_TERMS_H
#define FPA_TEST_FAMILIES_TERMS_H

#include "harness/linalg/reduction_trial.h"

/* The precisions of a result and of its terms' factors. A sum has no b. */
struct term_shape {
    fpa_prec_t result, a, b;
};

struct terms;

struct term_family {
    const char *name;
    void (*build)(struct terms *terms);
    unsigned reaches; /* the rare branches that its first case must take */
};

extern const struct term_family term_families[];
extern const size_t term_family_count;

/* These have one distance in each case, and are for sweeps. */
extern const struct term_family distance_families[3];

/* A reduction of each row. Its cases have exponents of every size, and some results overflow or underflow. */
struct reduction draw_cases(const struct term_family *family, struct term_shape shape, size_t count);

/* The distances run from 0 to past the edge of any window: all of them if there are at most `limit`. */
struct reduction sweep_cases(const struct term_family *family, struct term_shape shape, size_t limit);

#endif
