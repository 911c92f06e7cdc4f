// Addition and subtraction.
#pragma once

#include "real.cuh"

namespace real {

// Decides the kind of a + b by table. A special operand becomes a zero that lines up with the other.
template <class W>
FPA_DEVICE void classify_sum(Environment &env, Real<W> &sum, Real<W> &a, Real<W> &b, int mode)
{
    const special_sum judged = judge_sum(a.kind, a.negative, b.kind, b.negative, mode);
    sum.kind = judged.kind;
    sum.ternary = judged.ternary;
    env.tails |= uint32_t(judged.ternary);
    slice::mask(a.significand, a.kind == KIND_REGULAR ? ONES : 0);
    slice::mask(b.significand, b.kind == KIND_REGULAR ? ONES : 0);
    a.exponent = b.exponent = a.kind == KIND_REGULAR ? a.exponent : b.exponent;
    a.negative = b.negative = judged.negative;
}

// Moves a difference whose top limb is zero up by whole limbs. Returns by how many.
template <class W>
FPA_DEVICE uint32_t drop_zero_limbs(Slice<W> &x, uint32_t &guard)
{
    using G = GroupOf<W>;
    const uint32_t count = slice::leading_zero_limbs(x);
    const uint32_t entering = G::from_bottom(guard);
    if (count > 0) {
        if (G::is_top()) x.top() = entering; // from there it comes round to just under the rest
        guard = 0;
    }
    slice::rotate_down(x, W::WIDTH - count);
    return count;
}

// a + b. Their exponents may be out of range, if they differ by under 2^32 - 1.
//
// Both operands move right, the larger by one bit, so that the sum cannot overflow, the top bit of a difference is its
// sign, and normalising is always a shift to the left. One guard limb holds all that a gap under 31 pushes out.
// Past that the result loses at most two leading bits, so the guard's last bit can stand for all under it.
template <class W>
FPA_DEVICE Unrounded<W> sum(Environment &env, Real<W> a, Real<W> b, int mode)
{
    using G = GroupOf<W>;
    Unrounded<W> result;
    Real<W> &r = result.head;
    r.kind = KIND_REGULAR;
    r.ternary = 0;
    if ((a.kind | b.kind) != KIND_REGULAR) classify_sum(env, r, a, b, mode);

    const int32_t exponent = greater(a.exponent, b.exponent);
    uint32_t a_shift = uint32_t(exponent) - uint32_t(a.exponent) + 1;
    uint32_t b_shift = uint32_t(exponent) - uint32_t(b.exponent) + 1;
    uint32_t far_bits = 0;
    if (G::somewhere((a_shift | b_shift) >= 32)) {
        env.flags |= (a_shift | b_shift) >= 32 ? RARE_FAR_ADDEND : 0;
        const bool swap = a_shift > b_shift;
        const Slice<W> larger = slice::select(swap, b.significand, a.significand);
        b.significand = slice::select(swap, a.significand, b.significand);
        a.significand = larger;
        const uint32_t signs = swap ? a.negative ^ b.negative : 0;
        a.negative ^= signs;
        b.negative ^= signs;
        b_shift = greater(a_shift, b_shift);
        a_shift = 1;
        const slice::Spill spill = slice::shift_right_limbs(b.significand, b_shift / 32);
        far_bits = spill.limb >> b_shift % 32 | (spill.sticky || (spill.limb & ptx::low_mask(b_shift % 32)) != 0);
    }
    uint32_t a_guard = slice::shift_right(a.significand, a_shift);
    uint32_t b_guard = slice::shift_right(b.significand, b_shift) | far_bits;

    // A difference is the larger, plus the complement of the smaller, plus one.
    const bool b_larger = G::any(G::is_top() && b.significand.top() > a.significand.top());
    const uint32_t subtracts = a.negative ^ b.negative;
    const uint32_t a_flip = b_larger ? 0 - subtracts : 0;
    const uint32_t b_flip = b_larger ? 0 : 0 - subtracts;
    r.negative = b_larger ? b.negative : a.negative;
    slice::flip(a.significand, a_flip);
    slice::flip(b.significand, b_flip);
    ptx::Chain chain(G::is_bottom() ? subtracts : 0);
    uint32_t guard = chain.add(G::is_bottom() ? a_guard ^ a_flip : 0, G::is_bottom() ? b_guard ^ b_flip : 0);
    r.significand = a.significand;
    slice::ripple(r.significand, limbs::add(r.significand.limb, b.significand.limb, chain));

    // Equal top limbs leave a top limb of zero, or of all ones if b was the larger after all.
    uint32_t top = G::from_top(r.significand.top());
    r.exponent = exponent + 1;
    if (G::somewhere(top == 0 || (top == ONES && subtracts))) {
        const uint32_t negate = top == ONES && subtracts ? 1 : 0;
        slice::flip(r.significand, 0 - negate);
        guard = negate ? 0 - guard : guard;
        slice::add_word(r.significand, negate && guard == 0);
        r.negative ^= negate;
        const uint32_t zero_limbs = drop_zero_limbs(r.significand, guard);
        r.exponent -= 32 * int32_t(zero_limbs);
        top = G::from_top(r.significand.top());
        if (r.kind == KIND_REGULAR) {
            env.flags |= (negate ? RARE_NEGATED_DIFFERENCE : 0) | (zero_limbs ? RARE_CANCELLATION : 0);
            if (top == 0) r.negative = mode == DOWNWARD;
            if (top == 0) r.kind = KIND_ZERO;
        }
    }
    const uint32_t zeros = uint32_t(ptx::leading_zeros(top | 1));
    slice::shift_left(r.significand, zeros, guard);
    r.exponent -= int32_t(zeros);
    result.tail = guard << zeros;
    return result;
}

template <class W>
FPA_DEVICE Real<W> add(Environment &env, const Real<W> &a, const Real<W> &b, Rounding to)
{
    return round(env, sum(env, a, b, to.mode), to);
}

template <class W>
FPA_DEVICE Real<W> sub(Environment &env, const Real<W> &a, Real<W> b, Rounding to)
{
    b.negative ^= 1;
    return add(env, a, b, to);
}

} // namespace real
