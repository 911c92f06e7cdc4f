/* The bits of fpa_urandom: a hash of the seed, the element and the word, so any lane can make any of them.
 * It is both C and CUDA C++. Saved results depend on it, so it never changes. */
#ifndef FPA_ABI_RANDOM_H
#define FPA_ABI_RANDOM_H

#include "abi/dialect.h"

/* SplitMix64's step and output function (Steele, Lea and Flood), a bijection. */
FPA_DEVICE uint64_t scramble_word(uint64_t x)
{
    x += 0x9e3779b97f4a7c15U;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
    x = (x ^ x >> 27) * 0x94d049bb133111ebU;
    return x ^ x >> 31;
}

/* Bits 64 * word to 64 * word + 63 after the point. */
FPA_DEVICE uint64_t random_word(uint64_t seed, uint64_t element, uint64_t word)
{
    const uint64_t key = scramble_word(seed);
    return scramble_word(scramble_word(key ^ scramble_word(element)) + scramble_word(key + word));
}

#endif
