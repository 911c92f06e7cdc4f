/* The constants of Fourier transforms, which are kept between calls. */
#ifndef FPA_API_COMPLEX_TWIDDLES_H
#define FPA_API_COMPLEX_TWIDDLES_H

#include "core/array.h"

/* For a power of two there are only the cosines. */
enum { COSINES, CHIRP, KERNEL = CHIRP + 2, TWIDDLE_ARRAYS = KERNEL + 2 };

struct twiddles {
    size_t length;
    fpa_prec_t prec;
    int device;
    struct fpa_array arrays[TWIDDLE_ARRAYS];
};

/* Gives t the arrays that are kept for its length, precision and device, if there are any. t then holds them too. */
bool fpi_find_twiddles(struct twiddles *t);

/* Keeps t's arrays, which are finished, perhaps in the place of those that were used longest ago. */
void fpi_keep_twiddles(const struct twiddles *t);

void fpi_release_twiddles(struct twiddles *t);

#endif
