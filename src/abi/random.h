/* The bits of fpa_urandom and mpa_urandom: a counter-based generator, which hashes the seed, the element and the
 * word, so that any lane can make any word. It is both C and CUDA C++. Saved results depend on it, so it never
 * changes. */
#ifndef FPA_ABI_RANDOM_H
#define FPA_ABI_RANDOM_H

#include "abi/dialect.h"

FPA_BEGIN_NAMESPACE

/* SplitMix64's step and output function (Steele, Lea and Flood), a bijection. */
FPA_DEVICE uint64_t scramble_word(uint64_t x)
{
    x += 0x9e3779b97f4a7c15U;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
    x = (x ^ x >> 27) * 0x94d049bb133111ebU;
    return x ^ x >> 31;
}

/* One 64-bit word of an element. Floats count words down from the binary point, and integers up from bit 0. */
FPA_DEVICE uint64_t random_word(uint64_t seed, uint64_t element, uint64_t word)
{
    const uint64_t key = scramble_word(seed);
    return scramble_word(scramble_word(key ^ scramble_word(element)) + scramble_word(key + word));
}

FPA_END_NAMESPACE

#endif
