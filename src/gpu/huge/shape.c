#include "gpu/huge/shape.h"

#include <math.h>

#include "gpu/huge/number.h"

/* Points are indexed in 32 bits. */
enum { MOST_OUTER_BITS = 20 };

/* Splitting, joining and the pointwise product cost about as much as this many radix-2 levels of an NTT. */
static const double FIXED_LEVELS = 6;

/* The limit on the scratch memory of a segmented product, as a multiple of the product's size. It is the most that an
 * unsegmented one ever takes. */
static const double MOST_SCRATCH = 11.5;

/* The widest pieces for which every coefficient is under the Goldilocks prime. A coefficient is a sum of one product
 * for each piece of the shorter factor. */
static int piece_bits_for(uint64_t shorter_bits)
{
    int bits = 31;
    while (divide_up(shorter_bits, (uint64_t)bits) > (FIELD_PRIME - 1) / ((1ULL << bits) - 1) / ((1ULL << bits) - 1))
        bits--;
    return bits;
}

uint64_t fpi_product_scratch(const struct product_shape *shape, bool square)
{
    const uint64_t spills = shape->segments * (shape->length - shape->overlap) / GROUP_PIECES;
    return sizeof(uint64_t) * ((shape->segments + !square) * shape->length + spills);
}

struct product_shape fpi_product_shape(uint64_t longer_bits, uint64_t shorter_bits, bool square)
{
    const int piece_bits = piece_bits_for(shorter_bits);
    const uint64_t shorter = divide_up(shorter_bits, (uint64_t)piece_bits);
    const uint64_t coefficients = divide_up(longer_bits, (uint64_t)piece_bits) + shorter - 1;
    /* Rounded up so that every segment ends at a whole quad of the product. */
    const uint64_t overlap = divide_up(shorter - 1, 4 * GROUP_PIECES) * 4 * GROUP_PIECES;

    struct product_shape best = {0};
    double least_cost = INFINITY;
    for (int rank = 0; rank < 2 * (MOST_OUTER_BITS + 1) && best.segments != 1; rank++) {
        struct product_shape shape = {piece_bits, rank % 2 ? 4096 : 3072, rank / 2, .segments = 1};
        shape.length = (uint64_t)shape.inner << shape.outer_bits;
        if (shape.length < coefficients) {
            if (square || shape.length <= overlap) continue;
            shape.overlap = overlap;
            shape.segments = divide_up(coefficients, shape.length - overlap);
            const bool lavish =
                8 * (double)fpi_product_scratch(&shape, false) > MOST_SCRATCH * (double)(longer_bits + shorter_bits);
            if (lavish && shape.outer_bits < MOST_OUTER_BITS) continue;
        }
        const double cost = (double)((2 * shape.segments + 1) * shape.length) * (12 + shape.outer_bits + FIXED_LEVELS);
        if (cost >= least_cost) continue;
        least_cost = cost;
        best = shape;
    }
    return best;
}
