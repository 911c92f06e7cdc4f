/* Chooses the piece width, NTT length and segments of a huge product. See docs/internals/huge-algorithms.md,
 * "Products". */
#ifndef FPA_GPU_HUGE_SHAPE_H
#define FPA_GPU_HUGE_SHAPE_H

#include <stdbool.h>
#include <stdint.h>

struct product_shape {
    int piece_bits;
    int inner;       /* the length of the contiguous pass: 3072 or 4096 */
    int outer_bits;  /* the other passes split an NTT into 2^outer_bits runs of that length */
    uint64_t length; /* of an NTT: inner * 2^outer_bits */

    /* Overlap-save: the longer factor is split into segments, and each segment's NTT starts with the last `overlap`
     * pieces of the one before. A single segment has no overlap. */
    uint64_t segments, overlap;
};

/* The cheapest shape for factors of those widths. Both have at least 65 bits, and a square's are equal. */
struct product_shape fpi_product_shape(uint64_t longer_bits, uint64_t shorter_bits, bool square);

/* The bytes of scratch memory that one such product takes. */
uint64_t fpi_product_scratch(const struct product_shape *shape, bool square);

#endif
