/* Choosing the pieces and the transforms for a huge product. docs/internals/huge-algorithms.md has the reasons. */
#ifndef FPA_GPU_HUGE_SHAPE_H
#define FPA_GPU_HUGE_SHAPE_H

#include <stdbool.h>
#include <stdint.h>

struct product_shape {
    int piece_bits;
    int inner;       /* the length of the contiguous pass: 3072 or 4096 */
    int outer_bits;  /* the other passes split a transform into 2^outer_bits of those */
    uint64_t length; /* of a transform: inner * 2^outer_bits */

    /* The longer factor is cut into segments, each with a transform that starts with the last `overlap` pieces of the
     * one before. A single segment has no overlap. */
    uint64_t segments, overlap;
};

/* For factors of those widths. Both have at least 65 bits, and a square's are equal. */
struct product_shape fpi_product_shape(uint64_t longer_bits, uint64_t shorter_bits, bool square);

/* The bytes of scratch memory that one such product takes. */
uint64_t fpi_product_scratch(const struct product_shape *shape, bool square);

#endif
