// Reading the tables of the elementary functions, which functions.h lays out.
#pragma once

#include "abi/functions.h"
#include "real/real.cuh"

namespace elementary {

template <class W>
struct Tables {
    static constexpr int LEVELS = FUNCTION_LEVELS(W::BITS);
    static constexpr int REDUCED_BITS = LEVELS * LEVEL_BITS; // a series takes a z under 2^-REDUCED_BITS

    const uint32_t *words;

    FPA_DEVICE const uint32_t *extra(uint32_t entry) const
    {
        return words + (entry + 1) * ENTRY_WORDS(W::WIDTH) - ENTRY_EXTRA_WORDS;
    }

    FPA_DEVICE Slice<W> fraction(uint32_t entry) const
    {
        Slice<W> x;
        slice::load(x, words + entry * ENTRY_WORDS(W::WIDTH) + slice::offset<W>());
        return x;
    }

    FPA_DEVICE Real<W> operator[](uint32_t entry) const
    {
        return {fraction(entry), int32_t(extra(entry)[0]), 0, extra(entry)[1], 1};
    }

    // The value at one digit of t / 2^REDUCED_BITS.
    FPA_DEVICE Real<W> at(table which, int level, int64_t t) const
    {
        const uint32_t digit = uint32_t(t >> (LEVELS - 1 - level) * LEVEL_BITS) % LEVEL_ENTRIES;
        return (*this)[TABLE_ENTRY(LEVELS, which, uint32_t(level), digit)];
    }
};

} // namespace elementary
