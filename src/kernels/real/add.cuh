// Float addition and subtraction: align, add with one guard limb, normalise, round. See docs/internals/algorithms.md,
// "Sums".
#pragma once

#include "real/real.cuh"

namespace fpa::real {

// For a + b with a special operand: sets the kind and ternary value of `sum` by table. It replaces each special operand
// with a zero significand at the other's exponent, so that the ordinary addition can go ahead.
template <class W>
FPA_DEVICE void classify_sum(Environment &env, Real<W> &sum, Real<W> &a, Real<W> &b, int mode)
{
    const special_sum judged = judge_sum(kind_as_operand(a.kind, env.options), a.negative,
                                         kind_as_operand(b.kind, env.options), b.negative, mode);
    sum.kind = with_marks(judged.kind, a.kind, b.kind, env.options);
    sum.ternary = judged.ternary;
    env.tails |= uint32_t(judged.ternary);
    slice::mask(a.significand, a.kind == KIND_REGULAR ? ONES : 0);
    slice::mask(b.significand, b.kind == KIND_REGULAR ? ONES : 0);
    a.exponent = b.exponent = a.kind == KIND_REGULAR ? a.exponent : b.exponent;
    a.negative = b.negative = judged.negative;
}

// An unrounded sum, and the bits by which normalising shifted it left. fma scales its error bound by those.
template <class W>
struct Sum : Unrounded<W> {
    uint32_t shift;
};

// a + b, unrounded. The exponents must differ by under 2^31. `mode` only picks the sign of an exact zero. The bottom
// lane's `a_under` and `b_under` are further limbs under a and b, for fma and fmma.
//
// Both operands shift right, the larger by one bit, so that the sum cannot overflow, the top bit of a difference is its
// sign, and normalising is always a shift to the left. If the exponents differ by under 31, one guard limb holds every
// bit that is shifted out. Otherwise the result loses at most two leading bits, so a sticky bit at the end of the guard
// is enough. The bits of a further limb that leave the guard are lost, unless it shifts by a limb or more.
template <class W>
FPA_DEVICE Sum<W> sum(Environment &env, Real<W> a, Real<W> b, int mode, uint32_t a_under = 0, uint32_t b_under = 0)
{
    using G = GroupOf<W>;
    Sum<W> result;
    Real<W> &r = result.head;
    r.kind = KIND_REGULAR;
    r.ternary = 0;
    if ((a.kind | b.kind) != KIND_REGULAR) {
        classify_sum(env, r, a, b, mode);
        a_under = a.kind == KIND_REGULAR ? a_under : 0;
        b_under = b.kind == KIND_REGULAR ? b_under : 0;
    }

    const int32_t exponent = greater(a.exponent, b.exponent);
    uint32_t a_shift = uint32_t(exponent - a.exponent) + 1;
    uint32_t b_shift = uint32_t(exponent - b.exponent) + 1;
    uint32_t b_bits = 0; // of b's guard, from under b
    // An operand that shifts by a limb or more becomes b, and its whole limbs are shifted here.
    if (G::somewhere((a_shift | b_shift) >= 32)) {
        env.rare |= (a_shift | b_shift) >= 32 ? RARE_FAR_ADDEND : 0;
        const bool swap = a_shift >= 32;
        const Slice<W> larger = slice::select(swap, b.significand, a.significand);
        b.significand = slice::select(swap, a.significand, b.significand);
        a.significand = larger;
        const uint32_t signs = swap ? a.negative ^ b.negative : 0;
        a.negative ^= signs;
        b.negative ^= signs;
        b_shift = swap ? a_shift : b_shift;
        a_shift = swap ? 1 : a_shift;
        const slice::Spill spill = slice::shift_right_limbs(b.significand, b_shift / 32);
        const bool is_far = b_shift >= 32;
        const uint32_t lost = (spill.limb & ptx::low_mask(b_shift % 32)) | (swap ? a_under : is_far ? b_under : 0);
        b_bits = spill.limb >> b_shift % 32 | (spill.sticky || lost != 0);
        a_under = swap ? b_under : a_under;
        b_under = is_far ? 0 : b_under;
    }
    Guarded<W> x = {a.significand, a_under >> a_shift};
    Guarded<W> y = {b.significand, b_bits | b_under >> b_shift % 32};
    x.guard |= slice::shift_right(x.limbs, a_shift);
    y.guard |= slice::shift_right(y.limbs, b_shift);

    // A difference is the larger, plus the complement of the smaller, plus one.
    const bool b_larger = G::any(G::is_top() && y.limbs.top() > x.limbs.top());
    const uint32_t subtracts = a.negative ^ b.negative;
    r.negative = b_larger ? b.negative : a.negative;
    slice::flip(x, b_larger ? 0 - subtracts : 0);
    slice::flip(y, b_larger ? 0 : 0 - subtracts);
    slice::add(x, y, subtracts);

    // Equal top limbs leave a top limb of zero, or of all ones if b was the larger after all.
    uint32_t top = G::from_top(x.limbs.top());
    result.shift = 0;
    if (G::somewhere(top == 0 || (top == ONES && subtracts))) {
        const uint32_t negate = top == ONES && subtracts ? 1 : 0;
        slice::flip(x, 0 - negate);
        slice::add(x, {}, negate);
        r.negative ^= negate;
        result.shift = 32 * slice::drop_zero_limbs(x);
        top = G::from_top(x.limbs.top());
        if (r.kind == KIND_REGULAR) {
            env.rare |= (negate ? RARE_NEGATED_DIFFERENCE : 0) | (result.shift ? RARE_CANCELLATION : 0);
            if (top == 0) r.negative = mode == DOWNWARD;
            if (top == 0) r.kind = KIND_ZERO;
        }
    }
    const uint32_t zeros = uint32_t(ptx::leading_zeros(top));
    slice::shift_left(x.limbs, zeros, x.guard);
    result.shift += zeros;
    result.tail = ptx::funnel_left(0, x.guard, zeros);
    r.significand = x.limbs;
    r.exponent = exponent + 1 - int32_t(result.shift);
    return result;
}

template <class W>
FPA_DEVICE Real<W> add(Environment &env, const Real<W> &a, const Real<W> &b, Rounding to)
{
    return round<W>(env, sum(env, a, b, to.mode), to);
}

template <class W>
FPA_DEVICE Real<W> sub(Environment &env, const Real<W> &a, Real<W> b, Rounding to)
{
    b.negative ^= 1;
    return add(env, a, b, to);
}

} // namespace fpa::real
