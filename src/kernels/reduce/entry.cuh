// What all reduction kernels share: addressing the terms of an *entry*, which is one element of the result, Ziv's test
// on its total, and rounding and storing it. See docs/internals/matrix-algorithms.md, "Sums and dots".
//
// A bit's *position* is its exponent of two plus BIAS. Positions are positive, so 0 can mean "none".
#pragma once

#include "abi/matrix.h"
#include "launch/element.cuh"
#include "reduce/total.cuh"

namespace fpa::matrix {

constexpr int64_t BIAS = POSITION_BIAS;

FPA_DEVICE uint32_t warp_of_block()
{
    return ptx::thread_index() / 32;
}

// The same, in a form that the compiler knows to be one value in all lanes. Branches on it then need no care for
// divergence. The whole warp calls it.
FPA_DEVICE uint32_t uniform_warp()
{
    return ptx::shuffle(warp_of_block(), 0, 32);
}

FPA_DEVICE uint64_t warp_of_grid(const reduction_header &of)
{
    return uint64_t(ptx::block_index()) * of.warps + warp_of_block();
}

// A float that is read in place, in device memory.
struct Stored {
    Words<1> significand;
    int32_t exponent;
    uint32_t negative;

    FPA_DEVICE Stored(const place &at, int64_t i)
        : significand{static_cast<const uint32_t *>(at.values) + i * 4 * int64_t(at.quads), 4 * int(at.quads)},
          exponent(int32_t(at.headers[i]) >> 1), negative(at.headers[i] & 1)
    {
    }

    FPA_DEVICE bool is_regular() const { return exponent != EXPONENT_SPECIAL; }
    FPA_DEVICE uint32_t top_word() const { return significand.lowest[significand.count - 1]; }
    FPA_DEVICE uint32_t kind() const
    {
        return is_regular() ? uint32_t(KIND_REGULAR) : lesser<uint32_t>(STORED_KIND(top_word()), KIND_NAN);
    }

    // A regular float is its significand, as an integer, times 2^bottom. Its magnitude is under 2^top. Both are
    // positions.
    FPA_DEVICE int64_t bottom() const { return top() - 32 * significand.count; }
    FPA_DEVICE int64_t top() const { return BIAS + exponent; }

    // The significand's 256 bits from index `bit` up, which may lie outside it. It takes three loads.
    FPA_DEVICE void read(uint32_t (&x)[8], int64_t bit) const
    {
        const int from = int(lesser<int64_t>(greater<int64_t>(bit, -256), 32 * significand.count));
        uint32_t words[12];
        FPA_UNROLL
        for (int i = 0; i < 12; i += 4) {
            const int word = (from >> 7) * 4 + i;
            const ptx::Quad quad =
                uint32_t(word) < uint32_t(significand.count) ? ptx::load_quad(significand.lowest + word) : ptx::Quad{};
            FPA_UNROLL
            for (int k = 0; k < 4; k++) words[i + k] = quad.word[k];
        }
        limbs::rotate_down_if<2>((from & 64) != 0, words);
        limbs::rotate_down_if<1>((from & 32) != 0, words);
        FPA_UNROLL
        for (int i = 0; i < 8; i++) x[i] = ptx::funnel_right(words[i], words[i + 1], uint32_t(from));
    }

    // Whether the significand has a set bit under index `end`.
    FPA_DEVICE bool has_bits_under(int64_t end) const
    {
        for (int i = 0; i < significand.count && 32 * i < end; i++)
            if (significand[i] & lowest_bits(end - 32 * i)) return true;
        return false;
    }
};

// The greatest of the lanes' values. The whole warp calls it.
FPA_DEVICE int64_t greatest_of_warp(int64_t value)
{
    const int32_t high = ptx::greatest(int32_t(value >> 32));
    const uint32_t low = int32_t(value >> 32) == high ? uint32_t(value) : 0;
    return int64_t(join(uint32_t(high), uint32_t(ptx::greatest(int32_t(low ^ TOP_BIT))) ^ TOP_BIT));
}

// A sum, apart from the bits of its magnitude.
struct Outline {
    int64_t top;         // the position just over its leading bit
    uint32_t kinds;      // the set of term_bit of all its terms
    bool zero, negative; // of the sum of its regular terms
};

// Rounds a sum. `head` has its leading bits, and a guard whose last bit is sticky. The whole warp calls it, each group
// of the layout R for its own sum.
template <class R>
FPA_DEVICE Real<R> round_sum(Environment &env, Outline outline, const Guarded<R> &head, Rounding to)
{
    const int64_t exponent = lesser<int64_t>(greater<int64_t>(outline.top - BIAS, EXPONENT_MIN - 3), EXPONENT_MAX + 1);
    Unrounded<R> x = {{head.limbs, int32_t(exponent), outline.negative, KIND_REGULAR, 0}, head.guard};
    if (outline.zero || outline.kinds >= term_bit(KIND_TINY, 0)) {
        const special_sum sum = judge_terms(outline.kinds, outline.zero, to.mode, env.options);
        if (sum.kind != KIND_REGULAR) x = {{{}, 0, sum.negative, sum.kind, 0}, 0};
        if (GroupOf<R>::is_top()) x.head.significand.top() |= TOP_BIT;
        if (sum.kind == KIND_REGULAR && sum.ternary != 0) env.flags |= INEXACT;
        x.head.ternary = sum.ternary;
    }
    return real::round<R>(env, x, to);
}

// Also stores it at `position` of the result, and reports its flags, in the groups for which that is `wanted`.
template <class R>
FPA_DEVICE void store_sum(const reduction_header &of, int64_t position, Outline outline, const Guarded<R> &head,
                          bool wanted)
{
    Element<R> e(of.header, 32 * of.warps);
    ptx::sync_warp(); // all lanes have read the addend
    e.store(of.r.place, round_sum(e, outline, head, {of.header.prec, of.header.mode}), position, wanted);
    if (wanted) e.report(of.header);
}

// A tag that passes Tabled to a constructor.
template <bool Tabled>
struct Addressing {
};

// One element of a reduction's result. The whole warp calls decides and store, with the same arguments.
class Entry {
public:
    const reduction_header &of;
    const uint64_t row, col;
    const bool tabled; // see struct lattice; it is a constant once this is inlined

    FPA_DEVICE Entry(const reduction_header &header, uint64_t i, uint64_t j) : of(header), row(i), col(j), tabled(false)
    {
    }
    template <bool Tabled>
    FPA_DEVICE Entry(const reduction_header &header, uint64_t index, Addressing<Tabled>)
        : of(header), row(index / header.cols), col(index % header.cols), tabled(Tabled)
    {
    }

    // False for an entry above the diagonal, if only the lower triangle is computed.
    FPA_DEVICE bool is_wanted() const { return int64_t(col - row) <= of.diagonal; }

    // The index of this entry's first term in x's storage, and the offset from there to term number `term`.
    FPA_DEVICE int64_t start(const lattice &x) const
    {
        if (tabled) return x.row_offsets[row] + int64_t(col) * x.col_step;
        return int64_t(row) * x.row_step + int64_t(col) * x.col_step;
    }
    FPA_DEVICE int64_t offset(const lattice &x, uint64_t term) const
    {
        if (of.run == 0) return int64_t(term) * x.steps[1];
        if (tabled) return x.run_offsets[term / of.run] + int64_t(term % of.run) * x.steps[1];
        return int64_t(term / of.run) * x.steps[0] + int64_t(term % of.run) * x.steps[1];
    }

    FPA_DEVICE Stored term(const lattice &x, uint64_t t) const { return {x.place, start(x) + offset(x, t)}; }
    FPA_DEVICE Stored addend() const { return {of.r.place, start(of.r)}; } // the result's old value

    FPA_DEVICE void note_rare(uint32_t rare) const
    {
        uint32_t *word = of.header.flags + RARE_WORD;
        if (warp_lane() == 0 && (rare & ~*word)) ptx::atomic_or(word, rare);
    }

    // The index of the round bit in an integer of `length` bits.
    FPA_DEVICE int round_bit(int length) const { return length - of.header.prec - 1; }

    // Ziv's test: whether every value within 2^error_bits of the magnitude `size`, of `length` bits, rounds as `size`
    // does, and inexactly. It passes if the bits from error_bits up to the round bit are neither all zeros nor all
    // ones.
    FPA_DEVICE bool decides(Words<2> size, int length, int error_bits) const
    {
        const int end = round_bit(length);
        return end >= error_bits + 2 && size.differs(error_bits, end) && size.differs(error_bits, end, ONES);
    }

    // Rounds the sum, stores it and reports its flags. `kinds` is the set of term_bit of all the terms. The regular
    // terms add up to total.size(), of `length` bits, with the sign `negative`. Each lane holds `Limbs` limbs of the
    // result.
    template <int Limbs>
    FPA_DEVICE void store(const Total &total, int length, bool negative, uint32_t kinds) const
    {
        using R = Layout<32, Limbs>;
        const Words<2> size = total.size();
        const int under = length - R::BITS - 32; // the bits under the guard
        Guarded<R> head = {{}, size.bits_from(under) | size.differs(0, under)};
        FPA_UNROLL
        for (int i = 0; i < Limbs; i++) head.limbs.limb[i] = size.bits_from(under + 32 * (slice::offset<R>() + i + 1));
        store_sum(of, start(of.r), {total.base + length, kinds, length == 0, negative}, head, true);
    }
};

// Stands for the exponent of a special term. It is less than any other.
constexpr int32_t NO_EXPONENT = -0x7fffffff;

// The sum of the exponents of a term's factors, which bounds the term, or NO_EXPONENT if either is special. For a plain
// sum, b_header is 0.
FPA_DEVICE int32_t exponent_of(uint32_t a_header, uint32_t b_header)
{
    const int32_t exponents[] = {int32_t(a_header) >> 1, int32_t(b_header) >> 1};
    return exponents[0] == EXPONENT_SPECIAL || exponents[1] == EXPONENT_SPECIAL ? NO_EXPONENT
                                                                                : exponents[0] + exponents[1];
}

template <bool Dot>
FPA_DEVICE int32_t term_exponent(const Entry &entry, uint64_t t)
{
    const auto header = [&](const lattice &x) { return x.place.headers[entry.start(x) + entry.offset(x, t)]; };
    return exponent_of(header(entry.of.a), Dot ? header(entry.of.b) : 0);
}

// The greatest of the lanes' exponents, as a position, or 0 if all are NO_EXPONENT. The whole warp calls it.
FPA_DEVICE int64_t highest_position(int32_t exponent)
{
    exponent = ptx::greatest(exponent);
    return exponent == NO_EXPONENT ? 0 : BIAS + exponent;
}

} // namespace fpa::matrix
