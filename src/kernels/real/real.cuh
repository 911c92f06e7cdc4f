// Floats in registers, and the one routine that rounds them.
//
// Every operation classifies its operands by table, computes a head and a tail, and calls `round`. Special operands
// go through the arithmetic too, with whatever significand they hold, because the warp's other groups need it.
#pragma once

#include "abi/special.h"
#include "slice/slice.cuh"

// (-1)^negative * significand / 2^BITS * 2^exponent, with the significand's top bit set.
// If the kind is special, the exponent is 0, and that top bit is all that is known of the significand.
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
    // In the bottom lane, the bits under the head: the top one exactly, and the rest zero only if all that follow are.
    uint32_t tail;
};

struct Rounding {
    int prec, mode;
};

// What operations read and raise besides their operands.
struct Environment {
    uint32_t options;
    uint32_t flags;
    uint32_t tails;            // not zero once a result was inexact
    uint64_t index, pass;      // of the element, and of the innermost loop
    const uint32_t *constants; // the tables of the elementary functions
};

// For the steps inside an operation, whose flags are dropped. They meet no marked zero, and so need no code for one.
FPA_DEVICE Environment inner_environment()
{
    return {TINY_IS_INFINITESIMAL, 0, 0, 0, 0, nullptr};
}

// Generated kernels put these two around an operation, so that it need not know of marked zeros.
template <class W>
FPA_DEVICE Real<W> as_operand(const Environment &env, bool &marked, const Real<W> &x)
{
    marked = marked || is_marked_zero(x.kind, env.options);
    return {x.significand, x.exponent, x.negative, kind_as_operand(x.kind, env.options), x.ternary};
}

template <class W>
FPA_DEVICE Real<W> as_result(const Environment &env, bool marked, const Real<W> &r)
{
    return {r.significand, r.exponent, r.negative, kind_as_result(r.kind, marked, env.options), r.ternary};
}

namespace real {

// Unlike slice::select, this may load from one side only, which saves a copy where both are on the stack.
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

// The number that carries out of a tail just when it is to be rounded up. `last` is the last word kept.
FPA_DEVICE uint32_t rounding_bias(int mode, uint32_t negative, uint32_t last)
{
    if (mode == NEAREST_EVEN) return TOP_BIT - 1 + (last & 1);
    if (mode == NEAREST_AWAY) return TOP_BIT;
    return is_directed_away(mode, negative) ? ONES : 0;
}

// Of the lowest `bits` bits of a slice, those in limb i.
FPA_DEVICE uint32_t bits_under(int bits, int i)
{
    return ptx::low_mask(uint32_t(greater(bits - 32 * i, 0)));
}

struct Cut {
    uint32_t tail, last;
};

// The tail and the last bit kept, in all lanes, if `dropped` bits of the head go too.
// `Varying` allows that number to differ between groups; the tail must then be zero.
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

// Applies `settle` to the groups that need it. `growth` is the sign of |r| - |exact|.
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

// A cell of a table of kinds. It is KIND_REGULAR if both are.
FPA_DEVICE uint32_t cell(uint32_t row, uint32_t column)
{
    return 8 * row + column;
}

// What `round` finds in place of a kind: the kind itself, or a cell, so that only unusual results pay for the lookup.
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

// For quotients and roots: a cell in one lane, and the kind itself in a group, whose loop of digits a cell slows by 5%.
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

// The exponent must be under 2^31 - 1. `Varying` is as for `cut`.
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
