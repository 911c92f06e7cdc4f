// Quotients and square roots by Newton's iteration on the tensor cores, always from below.
//
// Numbers here are fractions: a slice stands for its value over B^WIDTH, with B = 2^32, and one "of n limbs" has zeros
// under its top n. Its unit is B^-n. docs/algorithms.md derives the bounds.
#pragma once

#include "slice_recurrence.cuh"
#include "slice_tensor.cuh"

namespace slice {

// A quotient or root from here is under the truth by more than 0 and less than this, in its guard.
constexpr uint32_t NEWTON_ERROR = 3;

// Up to this many limbs, digits cost less than another step.
constexpr int NEWTON_START = 24;

// Limbs that one step turns into n, with two to spare.
FPA_DEVICE constexpr int before_step(int n)
{
    return (n / 2 + 2 + 7) / 8 * 8;
}

// Limbs From to To - 1, counting from the top, of the product of fractions of NA and NB limbs, moved up to the top.
// It is under the truth by less than 2^22 units; or, if `Above`, over it by 2^23 to 2^24.
template <int NA, int NB, int From, int To, bool Above = false, class W>
FPA_DEVICE Slice<W> window(const Slice<W> &a, const Slice<W> &b)
{
    constexpr int LAST = To < NA + NB ? To : NA + NB;
    static_assert(!Above || LAST == To, "the product reaches the unit by which it is raised");
    return multiply_part<NA, NB, NA + NB - LAST, LAST - From, W::WIDTH - (LAST - From), Above>(a, b).limbs;
}

// x e B^-Skip, to `To` limbs, where x has NX limbs. To is WIDTH + 8 for a guard.
template <int NX, int Skip, int To, class W>
FPA_DEVICE Guarded<W> correction(const Slice<W> &x, const Slice<W> &e)
{
    constexpr int NE = To - Skip;
    return multiply_part<NE, NX, NX, NE, W::WIDTH - To>(e, x);
}

// One step of either iteration: x + 2 x (c - w), where w is near a constant c, from below, and `rest_of_w` is the part
// of w under its first NX - 8 limbs. The complement of that is c - w, moved up.
template <int NX, int N, class W>
FPA_DEVICE Slice<W> refine(Slice<W> x, Slice<W> rest_of_w)
{
    flip(rest_of_w, ONES);
    shift_left(rest_of_w, 1);
    add(x, correction<NX, NX - 8, N>(x, rest_of_w).limbs);
    return x;
}

// 1 / (2 d) to N limbs by digits, under it by 4 to 10 units, for d in [1/2, 1).
template <int N, class W>
FPA_DEVICE Slice<W> start_inverse(const Slice<W> &d)
{
    Slice<W> half; // less 4 units
    FPA_UNROLL
    for (int i = 0; i < W::LIMBS; i++) {
        const int above_unit = offset<W>() + i - (W::WIDTH - N);
        half.limb[i] = above_unit < 0 ? 0 : above_unit == 0 ? ONES - 3 : ONES;
    }
    if (GroupOf<W>::is_top()) half.top() = ONES >> 1;
    return divide_by_digits<W, true, N>(half, 0, d).head;
}

// 1 / (2 d) to N limbs, under it by 1 to 2^26 units, for d in [1/2, 1).
template <int N, class W>
FPA_DEVICE Slice<W> inverse(const Slice<W> &d)
{
    if constexpr (N <= NEWTON_START) {
        return start_inverse<N>(d);
    } else {
        constexpr int NX = before_step(N);
        const Slice<W> x = inverse<NX>(d);
        return refine<NX, N>(x, window<N, NX, NX - 8, N, true>(d, x)); // d x is near 1/2
    }
}

// 1 / (2 sqrt(a)) to N limbs, under it by 1 to 2^27 units, for a in [1/4, 1).
template <int N, class W>
FPA_DEVICE Slice<W> inverse_root(const Slice<W> &a)
{
    if constexpr (N <= NEWTON_START) {
        return start_inverse<N>(root_by_digits<W, N>(a, 0).head);
    } else {
        constexpr int NX = before_step(N);
        const Slice<W> y = inverse_root<NX>(a);
        const Slice<W> half_root = window<N, NX, 0, N, true>(a, y);
        return refine<NX, N>(y, window<N, NX, NX - 8, N, true>(half_root, y)); // a y^2 is near 1/4
    }
}

// Karp and Markstein's last step: first + Factor x (a - first * other), where `first` and x have H limbs and `other`
// has NO. The remainder is small, so only the limbs under its first H - 8 are made.
template <int H, int NO, int Factor, class W>
FPA_DEVICE Guarded<W> last_step(Slice<W> a, uint32_t next, const Slice<W> &first, const Slice<W> &other,
                                const Slice<W> &x)
{
    constexpr int TO = W::WIDTH + 8;
    Slice<W> remainder = window<NO, H, H - 8, TO, true>(other, first);
    flip(remainder, ONES);
    shift_left_limbs(a, H - 8, next);
    add(remainder, a);
    if constexpr (Factor == 2) shift_left(remainder, 1);
    Guarded<W> result = correction<H, H - 8, TO>(x, remainder);
    add(result.limbs, first);
    return result;
}

// 2 a x to H limbs, from below.
template <int H, class W>
FPA_DEVICE Slice<W> first_half(const Slice<W> &a, const Slice<W> &x)
{
    Slice<W> first = window<H, H, 0, H>(a, x);
    shift_left(first, 1);
    return first;
}

// The arguments are those of divide_by_digits.
template <class W>
FPA_DEVICE Guarded<W> divide_by_newton(const Slice<W> &a, uint32_t next, const Slice<W> &d)
{
    constexpr int H = before_step(W::WIDTH + 4);
    const Slice<W> x = inverse<H>(d);
    return last_step<H, W::WIDTH, 2>(a, next, first_half<H>(a, x), d, x);
}

// The arguments are those of root_by_digits.
template <class W>
FPA_DEVICE Guarded<W> root_by_newton(const Slice<W> &a, uint32_t next)
{
    constexpr int H = before_step(W::WIDTH + 4);
    const Slice<W> y = inverse_root<H>(a);
    const Slice<W> first = first_half<H>(a, y);
    return last_step<H, H, 1>(a, next, first, first, y);
}

// Turns an approximate quotient or root, which is under the truth by more than 0 and less than `error` in its guard,
// into the exact one. Returns false, in the whole warp, if it could not. `other_zeros` is called with the trailing
// zeros of a candidate, and gives those of what it is multiplied by: the divisor, or itself.
//
// An approximation that is just under a multiple of the last limb may be of an exact result. It is if the candidate
// and its cofactor are so short that their product fits the operand's width, since it then cannot differ by so little.
template <class W, class Zeros>
FPA_DEVICE bool confirm(Expansion<W> &exact, const Guarded<W> &rough, uint32_t error, Zeros other_zeros)
{
    using G = GroupOf<W>;
    const uint32_t guard = G::from_bottom(rough.guard);
    const bool doubtful = (guard & ~TOP_BIT) > TOP_BIT - error;
    exact = {rough.limbs, guard | 1, 0};
    if (!G::somewhere(doubtful)) return true;

    add_word(exact.head, doubtful);
    const int zeros = trailing_zeros(exact.head);
    const bool fits = zeros + other_zeros(zeros) >= W::BITS - 1 && guard >= TOP_BIT;
    if (doubtful) exact.tail = 0;
    exact.rare = doubtful ? RARE_SHORT_RESULT : 0;
    return !G::somewhere(doubtful && !fits);
}

} // namespace slice
