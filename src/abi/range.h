/* An array's own exponent range, and the word that takes it to an operation. It is both C and CUDA C++. */
#ifndef FPA_ABI_RANGE_H
#define FPA_ABI_RANGE_H

#include "abi/protocol.h"

FPA_BEGIN_NAMESPACE

/* The exponents are MPFR's, from EXPONENT_MIN to EXPONENT_MAX. */
struct exponent_range {
    int32_t emin, emax;
    bool subnormal;
};

/* In the word, this says that the value comes from a step to a neighbour. It then raises no flag and leaves no mark,
 * and a ternary value that is not 0 is the direction of the step. */
#define RANGE_OF_STEP ((uint64_t)1 << 63)

FPA_DEVICE uint64_t pack_range(struct exponent_range range)
{
    return (uint64_t)range.subnormal << 62 | (uint64_t)(range.emax - EXPONENT_MIN) << 31 |
           (uint64_t)(range.emin - EXPONENT_MIN);
}

FPA_DEVICE struct exponent_range unpack_range(uint64_t word)
{
    const uint64_t field = ((uint64_t)1 << 31) - 1;
    const struct exponent_range range = {(int32_t)(word & field) + EXPONENT_MIN,
                                         (int32_t)(word >> 31 & field) + EXPONENT_MIN, (word >> 62 & 1) != 0};
    return range;
}

FPA_END_NAMESPACE

#endif
