// Quotients and square roots by Newton's iteration on the tensor cores. Digit recurrences (slice/recurrence.cuh) give a
// short reciprocal or reciprocal root. `refine` takes it to just over half the working width, `finish` gives the result
// by Karp and Markstein's step, and `confirm` tests whether that can be rounded. Every approximation is a lower bound.
// docs/internals/algorithms.md, "Newton's iteration", derives the errors.
//
// Numbers here are fractions: a Slice stands for its value over B^WIDTH, with B = 2^32. One "of n limbs" has zeros
// under its top n, and its *unit* is B^-n.
#pragma once

#include "slice/recurrence.cuh"
#include "slice/tensor.cuh"

namespace fpa::slice {

// divide_by_newton and root_by_newton are too small by more than 0 and less than this, in the guard.
constexpr uint32_t NEWTON_ERROR = 3;

// Up to this many limbs, a digit recurrence costs less than another Newton step.
constexpr int NEWTON_START = 32;

// The limbs that a step must start from to reach n: half, and two to spare, rounded up to the tensor code's 8.
FPA_DEVICE constexpr int before_step(int n)
{
    return (n / 2 + 2 + 7) / 8 * 8;
}

FPA_DEVICE constexpr int limbs_to_start(int n)
{
    while (n > NEWTON_START) n = before_step(n);
    return n;
}

// The limbs of the reciprocal that `finish` needs.
template <class W>
constexpr int HALF = before_step(W::WIDTH + 4);

// The limbs after the step from n, on the way to HALF.
template <class W>
FPA_DEVICE constexpr int after_step(int n)
{
    int after = HALF<W>;
    while (before_step(after) > n) after = before_step(after);
    return after;
}

// The limbs that the first step starts from.
template <class W>
constexpr int START = limbs_to_start(HALF<W>);

// Those of the START limbs that must be right, and that the digit recurrence makes.
template <class W>
constexpr int DIGITS = START<W> == HALF<W> ? START<W> : after_step<W>(START<W>) / 2 + 1;

// The layout of that recurrence: the narrowest with as many lanes as W and more than DIGITS limbs.
template <class W>
using StartLayout = Layout<W::LANES, (DIGITS<W> / (4 * W::LANES) + 1) * 4, W::METHOD, W::ACCESS, W::SCRATCH>;

// Limbs `from` to `to` - 1, counting from the top, of the product of the space's factors, taken to na and nb limbs.
// They are returned at the top of the Slice. The result is too small by less than 2^23 units of its last limb; or, if
// `above`, too large by 2^23 to 2^24.
template <class W>
FPA_DEVICE Slice<W> window(TensorSpace<W> &space, int na, int nb, int from, int to, bool above)
{
    return space.part({na, nb, 2 * W::WIDTH - to, to - from, above}, W::WIDTH - (to - from)).limbs;
}

// The term that a Newton step adds: e x B^-(nx - 8), to `to` limbs. x is the space's factor b, and has nx limbs. e is
// the step's residual, shifted left past its nx - 8 leading zero limbs. `WithGuard` needs to = WIDTH + 8.
template <bool WithGuard = false, class W>
FPA_DEVICE Guarded<W> correction(TensorSpace<W> &space, const Slice<W> &e, int nx, int to)
{
    const int ne = to - (nx - 8);
    space.set_a(e, ne);
    return space.template part<WithGuard>({ne, nx, 2 * W::WIDTH - ne, ne, false}, W::WIDTH - to);
}

// 1 / (2 d) to N limbs, too small by 1 to 10 units, for d in [1/2, 1).
template <int N, class W>
FPA_DEVICE Slice<W> inverse_by_digits(const Slice<W> &d)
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

// Takes x from START to HALF limbs of 1 / (2 a), or with `Root` of 1 / (2 sqrt(a)). It is too small by 1 to 2^27 units.
//
// A step is x + 2 x (c - w). w is an upper bound on a x, which is just under c = 1/2, or with `Root` on a x^2, which is
// just under c = 1/4. The first nx - 8 limbs of w are thus known and are not computed, and the complement of the others
// is c - w.
template <bool Root, class W>
FPA_DEVICE void refine(TensorSpace<W> &space, Slice<W> &x, const Slice<W> &a)
{
    FPA_ROLLED
    for (int nx = START<W>; nx < HALF<W>;) {
        const int n = after_step<W>(nx);
        space.set_b(x, nx);
        Slice<W> w = a;
        FPA_ROLLED
        for (int products = Root ? 2 : 1; products > 0; products--) {
            space.set_a(w, n);
            w = window(space, n, nx, products == 1 ? nx - 8 : 0, n, true);
        }
        flip(w, ONES);
        shift_left(w, 1);
        add(x, correction(space, w, nx, n).limbs);
        nx = n;
    }
}

// Karp and Markstein's last step: a / d, or with `Root` sqrt(a), from x as `refine` leaves it. The bottom lane's `next`
// is the limb under a.
//
// f = 2 a x is the first half of the result, which is f + 2 x (a - f d), or with `Root` f + x (a - f f). The remainder
// in brackets is small, so its leading limbs are not computed.
template <bool Root, class W>
FPA_DEVICE Guarded<W> finish(TensorSpace<W> &space, const Slice<W> &x, Slice<W> a, uint32_t next, const Slice<W> &d)
{
    constexpr int H = HALF<W>;
    space.set_a(a, H);
    space.set_b(x, H);
    Slice<W> first = window(space, H, H, 0, H, false);
    shift_left(first, 1);

    space.set_a(Root ? first : d, Root ? H : W::WIDTH);
    space.set_b(first, H);
    Slice<W> remainder = window(space, Root ? H : W::WIDTH, H, H - 8, W::WIDTH + 8, true);
    flip(remainder, ONES);
    shift_left_limbs(a, H - 8, next);
    add(remainder, a);
    if constexpr (!Root) shift_left(remainder, 1);

    space.set_b(x, H);
    Guarded<W> result = correction<true>(space, remainder, H, W::WIDTH + 8);
    add(result.limbs, first);
    return result;
}

// A lower bound on what divide_by_digits gives for these arguments, within NEWTON_ERROR.
template <class W>
FPA_DEVICE Guarded<W> divide_by_newton(const Slice<W> &a, uint32_t next, const Slice<W> &d)
{
    Slice<W> x = resize<W>(inverse_by_digits<DIGITS<W>>(resize<StartLayout<W>>(d)));
    TensorSpace<W> space;
    refine<false>(space, x, d);
    return finish<false>(space, x, a, next, d);
}

// A lower bound on what root_by_digits gives for these arguments, within NEWTON_ERROR.
template <class W>
FPA_DEVICE Guarded<W> root_by_newton(const Slice<W> &a, uint32_t next)
{
    using V = StartLayout<W>;
    Slice<W> x = resize<W>(inverse_by_digits<DIGITS<W>>(root_by_digits<V, DIGITS<W>>(resize<V>(a), 0).head));
    TensorSpace<W> space;
    refine<true>(space, x, a);
    return finish<true>(space, x, a, next, a);
}

// The rounding test for a quotient or a root. `rough` is too small by more than 0 and less than `error` in its guard.
// Sets `exact` to the true head and tail and returns true; or returns false, in the whole warp, if the error leaves
// them in doubt for any group. The caller then uses the digit recurrence.
//
// They are in doubt if the error could take the guard to a multiple of 2^31. Every exact result is such a case, so
// those are recognised: the candidate is the head plus one, and it is exact if it and its cofactor (the divisor, or for
// a root itself) have so many trailing zeros that their product fits the operand's width. That product then cannot
// differ from the operand by so little. `other_zeros` takes the candidate's trailing zeros and gives the cofactor's.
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

// The exact square root, as root_by_digits gives it, by Newton's iteration if the layout has the tensor cores. Only the
// top bit of `next` may be set.
template <class W>
FPA_DEVICE Expansion<W> root(const Slice<W> &radicand, uint32_t next)
{
    constexpr bool NEWTON = W::METHOD == METHOD_TENSOR;
    Expansion<W> s;
    bool done = false;
    if constexpr (NEWTON)
        done = confirm(s, root_by_newton(radicand, next), NEWTON_ERROR, [](int zeros) { return zeros; });
    if (!done) {
        s = root_by_digits(radicand, next);
        s.rare |= NEWTON ? RARE_EXACT_DIGITS : 0;
    }
    return s;
}

} // namespace fpa::slice
