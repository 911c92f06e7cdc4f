// Floats in registers, and `round`, the one routine that rounds them. See docs/internals/algorithms.md, "Rounding".
//
// An operation computes the *head* of its exact result, which is the significand truncated to the working width, and a
// *tail* word with the round and sticky bits under that. `round` does the rest: precision, mode, exponent range,
// ternary value and flags. Special operands (zero, tiny, Inf, NaN) are judged by the tables of abi/special.h. They go
// through the arithmetic too, with whatever significand they hold, because the warp's other groups need it.
//
// A row of ir/table.h names a function real::NAME(env, sources..., to), which a generated kernel calls between its
// loads and stores. The whole warp makes that call, each group for its own element. Scalars are the same in all of a
// group's lanes, unless a comment says otherwise. Sources are already widened to the layout W.
#pragma once

#include "abi/special.h"
#include "slice/slice.cuh"

namespace fpa {

// The value (-1)^negative * significand / 2^BITS * 2^exponent, with the significand's top bit set, so that the exponent
// is MPFR's. `kind` is an enum kind. If it is not KIND_REGULAR, the exponent is 0, and that top bit is all that is
// known of the significand. `ternary` is the sign of MPFR's ternary value.
template <class W>
struct Real {
    Slice<W> significand;
    int32_t exponent;
    uint32_t negative;
    uint32_t kind;
    int ternary;
};

// A result before rounding, whose exponent may be out of range.
template <class W>
struct Unrounded {
    Real<W> head; // its ternary value is the one to report if rounding changes nothing
    // The bottom lane's. Its top bit is the first bit under the head, and the others are zero only if all later bits
    // are.
    uint32_t tail;
};

// The results of an operation that has two.
template <class First, class Second>
struct Both {
    First first;
    Second second;
};

// The destination's precision, at most BITS, and an enum mode.
struct Rounding {
    int prec, mode;
};

// What operations read and raise besides their operands. Each lane has its own, and the kernel reports the flags once,
// at its end.
struct Environment {
    uint32_t options;          // a set of enum option_bit
    uint32_t flags;            // a set of enum flag and UNDECIDED
    uint32_t tails;            // the OR of the tails that were rounded off; if not zero, INEXACT is raised
    uint64_t index, pass;      // the element's index, and the iteration of the innermost recorded loop
    const uint32_t *constants; // the tables of the elementary functions
    uint32_t rare = 0;         // a set of enum rare
};

// For the intermediate steps of an operation, whose flags are dropped. They never meet a marked zero, and this option
// lets the compiler drop the code for one.
FPA_DEVICE Environment inner_environment()
{
    return {TINY_IS_INFINITESIMAL, 0, 0, 0, 0, nullptr};
}

// Generated kernels put these two around an operation, so that it need not know of marked zeros (abi/special.h).
// as_operand turns a marked zero into a plain one, and notes that in `marked`. as_result then marks a zero result.
template <class W>
FPA_DEVICE Real<W> as_operand(const Environment &env, bool &marked, const Real<W> &x)
{
    marked = marked || is_marked_zero(x.kind, env.options);
    return {x.significand, x.exponent, x.negative, kind_as_operand(x.kind, env.options), x.ternary};
}

// The same, for an operation that has no rule for infinitesimals: one becomes the least number of its sign.
template <class W>
FPA_DEVICE Real<W> as_number(const Environment &env, bool &marked, const Real<W> &x)
{
    Real<W> number = as_operand(env, marked, x);
    if (number.kind != KIND_TINY) return number;
    number = {{}, EXPONENT_MIN, x.negative, KIND_REGULAR, 0};
    if (GroupOf<W>::is_top()) number.significand.top() = TOP_BIT;
    return number;
}

template <class W>
FPA_DEVICE Real<W> as_result(const Environment &env, bool marked, const Real<W> &r)
{
    return {r.significand, r.exponent, r.negative, kind_as_result(r.kind, marked, env.options), r.ternary};
}

namespace real {

// first ? a : b. Unlike slice::select, it may load from one side only, which saves a copy if both are in local memory.
template <class W>
FPA_DEVICE Real<W> choose(bool first, const Real<W> &a, const Real<W> &b)
{
    Slice<W> significand;
    FPA_UNROLL
    for (int i = 0; i < W::LIMBS; i++) significand.limb[i] = first ? a.significand.limb[i] : b.significand.limb[i];
    return {significand, first ? a.exponent : b.exponent, first ? a.negative : b.negative, first ? a.kind : b.kind,
            first ? a.ternary : b.ternary};
}

// The top 64 bits of the significand, in all lanes.
template <class W>
FPA_DEVICE uint64_t top_word(const Real<W> &x)
{
    using G = GroupOf<W>;
    return join(G::from_top(x.significand.top()), G::from_top(x.significand.limb[W::LIMBS - 2]));
}

// The number whose sum with a tail overflows 32 bits exactly when the magnitude must be rounded up. The lowest bit of
// `last` is the last bit kept, for ties to even.
FPA_DEVICE uint32_t rounding_bias(int mode, uint32_t negative, uint32_t last)
{
    if (mode == NEAREST_EVEN) return TOP_BIT - 1 + (last & 1);
    if (mode == NEAREST_AWAY) return TOP_BIT;
    return is_directed_away(mode, negative) ? ONES : 0;
}

// The mask of those bits of limb i that are among the lowest `bits` bits of a slice. `bits` may be negative.
FPA_DEVICE uint32_t bits_under(int bits, int i)
{
    return ptx::low_mask(uint32_t(greater(bits - 32 * i, 0)));
}

struct Cut {
    uint32_t tail, last;
};

// Finds the round and sticky bits for a precision of BITS - dropped. Returns, in all lanes, the new tail, which covers
// the lowest `dropped` bits of the head and the old tail, and a word whose lowest bit is the last bit kept.
//
// `Varying` allows `dropped` to differ between the warp's groups; `tail` must then be zero.
template <class W, bool Varying = false>
FPA_DEVICE Cut cut(const Slice<W> &head, uint32_t tail, int dropped)
{
    using G = GroupOf<W>;
    if (!Varying && dropped == 0) return {G::from_bottom(tail), G::from_bottom(head.limb[0])};

    // `word` climbs to the limb that holds the first bit dropped, or to the top of a slice that is dropped whole.
    const int position = dropped - 1 - 32 * slice::offset<W>();
    uint32_t sticky = G::is_bottom() ? tail : 0;
    uint32_t word = 0;
    uint32_t next = head.limb[0];
    FPA_UNROLL
    for (int quad = 0; quad < W::LIMBS; quad += 4) {
        if (dropped <= 32 * quad) continue;
        FPA_UNROLL
        for (int i = quad; i < lesser(quad + 4, W::LIMBS); i++) {
            if (position < 32 * i) continue;
            sticky |= word;
            word = head.limb[i];
            next = i + 1 < W::LIMBS ? head.limb[(i + 1) % W::LIMBS] : 0;
        }
    }
    const bool here = position >= -1 && position < 32 * W::LIMBS;
    const uint32_t bits = here ? ptx::funnel_right(word, next, uint32_t(position)) : 0;
    sticky |= here ? word & ptx::low_mask(uint32_t(position) % 32) : word;
    return {(G::any((bits & 1) != 0) ? TOP_BIT : 0) | G::any(sticky != 0), G::any((bits & 2) != 0)};
}

// Sets the lowest `dropped` bits of x to those of `filling`.
template <class W>
FPA_DEVICE void fill_low_bits(Slice<W> &x, int dropped, uint32_t filling)
{
    const int own = dropped - 32 * slice::offset<W>();
    FPA_UNROLL
    for (int quad = 0; quad < W::LIMBS; quad += 4) {
        if (dropped <= 32 * quad) continue;
        FPA_UNROLL
        for (int i = quad; i < lesser(quad + 4, W::LIMBS); i++)
            x.limb[i] = (x.limb[i] & ~bits_under(own, i)) | (filling & bits_under(own, i));
    }
}

template <class W>
FPA_DEVICE bool is_power_of_two(Slice<W> significand)
{
    if (GroupOf<W>::is_top()) significand.top() &= ~TOP_BIT;
    return slice::is_zero(significand);
}

// Ziv's test, for a significand whose error is under 2^error_bits ulps: its bits from there up to under the round bit
// are neither all zeros nor all ones. No value at which the rounding changes is then within the error.
template <class W>
FPA_DEVICE bool is_clear_of_breakpoints(const Slice<W> &significand, int error_bits, int prec)
{
    const int bottom = 32 * slice::offset<W>();
    uint32_t ones = 0;
    uint32_t zeros = 0;
    FPA_UNROLL
    for (int i = 0; i < W::LIMBS; i++) {
        const uint32_t mask = bits_under(W::BITS - prec - 1 - bottom, i) & ~bits_under(error_bits - bottom, i);
        ones |= significand.limb[i] & mask;
        zeros |= ~significand.limb[i] & mask;
    }
    const bool has_ones = GroupOf<W>::any(ones != 0);
    const bool has_zeros = GroupOf<W>::any(zeros != 0);
    return has_ones && has_zeros;
}

// Gives a rounded result that is special or out of range its final value, ternary value and flags, by `settle` of
// abi/special.h. Groups for which `needed` is false keep r. `growth` is the sign of |r| - |exact|.
template <class W>
FPA_DEVICE void apply_range(Environment &env, Real<W> &r, int growth, bool needed, Rounding to)
{
    using G = GroupOf<W>;
    const bool power_of_two = is_power_of_two(r.significand);
    if (!needed) return;

    const settled s = settle(r.kind, r.negative, r.exponent, power_of_two, growth, to.mode, env.options);
    FPA_UNROLL
    for (int i = 0; i < W::LIMBS; i++) r.significand.limb[i] = s.largest ? ONES : 0;
    fill_low_bits(r.significand, W::BITS - to.prec, 0);
    if (G::is_top()) r.significand.top() |= TOP_BIT;
    r.exponent = s.kind != KIND_REGULAR ? 0 : s.largest ? EXPONENT_MAX : EXPONENT_MIN;
    r.ternary = r.negative ? -s.growth : s.growth;
    r.negative = s.kind == KIND_NAN ? 0 : r.negative;
    r.kind = s.kind;
    env.flags |= s.flags;
}

// Packs the row and column of a table of kinds (abi/special.h) into one word, a *cell*, which can stand in a result's
// `kind` until `round` looks it up. The cell of two regular operands equals KIND_REGULAR.
FPA_DEVICE uint32_t cell(uint32_t row, uint32_t column)
{
    return 8 * row + column;
}

// The `Kinds` argument of `round` maps the result's `kind` to its true kind. With TrueKinds it is that already. With
// CellsOf it is a cell, so that only special results pay for the lookup.
struct TrueKinds {
    FPA_DEVICE uint32_t operator()(uint32_t kind, uint32_t /*options*/) const { return kind; }
};

struct CellsOf {
    const uint8_t (*table)[KINDS];
    FPA_DEVICE uint32_t operator()(uint32_t at, uint32_t options) const
    {
        return look_up(table, at / 8, at % 8, options);
    }
};

// The `Kinds` of quotients and roots; `of` makes the result's `kind`. Groups of one lane put the lookup off, as CellsOf
// does. Wider groups look up at once, because a cell slows their digit recurrence by 5%.
template <class W>
struct CellsInOneLane : CellsOf {
    FPA_DEVICE uint32_t of(uint32_t row, uint32_t column, uint32_t options) const
    {
        if constexpr (W::LANES == 1) return cell(row, column);
        return (row | column) == KIND_REGULAR ? uint32_t(KIND_REGULAR) : look_up(table, row, column, options);
    }

    FPA_DEVICE uint32_t operator()(uint32_t at, uint32_t options) const
    {
        return W::LANES == 1 ? CellsOf::operator()(at, options) : at;
    }
};

// Rounds x to the precision and mode of `to`, applies the exponent range, sets the ternary value and raises flags. The
// bits of the result under the precision are zero.
//
// x's exponent must be under 2^31 - 1. `Varying` allows the precision to differ between groups, if the tail is zero.
template <class W, bool Varying = false, class Kinds = TrueKinds>
FPA_DEVICE Real<W> round(Environment &env, const Unrounded<W> &x, Rounding to, Kinds kinds = {})
{
    using G = GroupOf<W>;
    Real<W> r = x.head;
    const int dropped = W::BITS - to.prec;
    Cut at = cut<W, Varying>(r.significand, x.tail, dropped);
    ptx::Chain bias;
    bias.add(at.tail, rounding_bias(to.mode, r.negative, at.last));
    const uint32_t up = bias.finish();

    // Dropped bits that are all ones pass the increment on, and end as zeros.
    fill_low_bits(r.significand, dropped, 0 - up);
    r.exponent += int32_t(slice::add_word(r.significand, up));
    if (G::is_top()) r.significand.top() |= TOP_BIT;

    const int growth = up ? 1 : -int(at.tail != 0);
    if (growth != 0) r.ternary = r.negative ? -growth : growth;
    const bool unusual = r.kind != KIND_REGULAR || r.exponent < EXPONENT_MIN || r.exponent > EXPONENT_MAX;
    if (G::somewhere(unusual)) {
        r.kind = kinds(r.kind, env.options);
        apply_range(env, r, growth, unusual, to);
        if (unusual) at.tail = 0;
    }
    env.tails |= at.tail;
    return r;
}

} // namespace real

} // namespace fpa
