// Reads the constants, function values and series coefficients of the elementary functions from device memory.
// abi/functions.h lays them out.
#pragma once

#include "abi/functions.h"
#include "real/real.cuh"

namespace fpa::elementary {

template <class W>
struct Tables {
    static constexpr int LEVELS = FUNCTION_LEVELS(W::BITS);
    static constexpr int REDUCED_BITS = LEVELS * LEVEL_BITS; // a series takes a z under 2^-REDUCED_BITS

    const uint32_t *words;

    // An entry's extra words.
    FPA_DEVICE const uint32_t *extra(uint32_t entry) const
    {
        return words + (entry + 1) * ENTRY_WORDS(W::WIDTH) - ENTRY_EXTRA_WORDS;
    }

    // An entry's number of the working width.
    FPA_DEVICE Slice<W> fraction(uint32_t entry) const
    {
        Slice<W> x;
        slice::load(x, words + entry * ENTRY_WORDS(W::WIDTH) + slice::offset<W>());
        return x;
    }

    // An entry that is a float. Its ternary value marks it as inexact.
    FPA_DEVICE Real<W> operator[](uint32_t entry) const
    {
        return {fraction(entry), int32_t(extra(entry)[0]), 0, extra(entry)[1], 1};
    }

    FPA_DEVICE uint32_t directory(directory_word which) const { return extra(DIRECTORY)[which]; }

    // Only the tables for special functions have these.
    FPA_DEVICE Real<W> special(special_constant which) const { return (*this)[directory(FIRST_SPECIAL) + which]; }

    // exp, cos or sin of one base-256 digit of t / 2^REDUCED_BITS, at its own weight. Level 0 is the most significant.
    FPA_DEVICE Real<W> at(table which, int level, int64_t t) const
    {
        const uint32_t digit = uint32_t(t >> (LEVELS - 1 - level) * LEVEL_BITS) % LEVEL_ENTRIES;
        return (*this)[TABLE_ENTRY(LEVELS, which, uint32_t(level), digit)];
    }
};

} // namespace fpa::elementary
