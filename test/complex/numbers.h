/* Complex values on the host, their way into and out of arrays, and hard cases of them. */
#ifndef FPA_TEST_COMPLEX_NUMBERS_H
#define FPA_TEST_COMPLEX_NUMBERS_H

#include <fpc.h>

#include "harness/random.h"
#include "harness/small_arrays.h"
#include "harness/values.h"

#define NN MPC_RNDNN

mpc_t *new_complex(size_t count, fpa_prec_t re_prec, fpa_prec_t im_prec);
void free_complex(mpc_t *values, size_t count);

/* Makes an array of that shape, with the precisions of the values, of which there is room for at least one. */
void upload_shaped(fpc_ptr r, mpc_t *values, int rank, const size_t *extents);
void upload_complex(fpc_ptr r, mpc_t *values, size_t count);

/* From the stored bits, with marked zeros as harness/values.h holds them. */
mpc_t *download_complex(fpc_srcptr z);

bool same_complex(mpc_srcptr a, mpc_srcptr b);

/* Fails unless z holds these values. */
void expect_complex(fpc_srcptr z, mpc_t *expected, const char *what);

/* For arrays of numbers that doubles hold, given as pairs of parts. */
void init_pairs(fpc_ptr r, const double *parts, size_t count);
void expect_pairs(fpc_srcptr z, const double *parts, size_t count, const char *file, int line);
#define INIT_PAIRS(r, ...) init_pairs(r, DOUBLES(__VA_ARGS__))
#define EXPECT_PAIRS(z, ...) expect_pairs(z, DOUBLES(__VA_ARGS__), __FILE__, __LINE__)

mpc_rnd_t random_complex_mode(void);

enum complex_family {
    /* A GPU decides nearly all of these. */
    ORDINARY,
    ON_AN_AXIS,
    ON_THE_CIRCLE,
    /* And not of these. */
    SMALL_INTEGERS,
    PATTERNS,
    FAR_APART,
    RELATED, /* to the source before: its conjugate, a multiple, its square, or its product with the one before that */
    SPECIAL,
    AT_THE_ENDS, /* of the exponent range, where MPC's functions would take too long */
    COMPLEX_FAMILIES
};

/* Draws the sources of one element. */
void draw_complex(mpc_ptr *sources, int count, enum complex_family family);
void draw_ordinary(mpc_t *values, size_t count);

/* The values NaN, and 0, 1, 3/2 and Inf of either sign. */
enum { LANDMARKS = 9 };
void set_landmark(mpfr_ptr x, size_t n);

#endif
