// Quotients and square roots by Newton's iteration on the tensor cores, always from below.
//
// Numbers here are fractions: a slice stands for its value over B^WIDTH, with B = 2^32, and one "of n limbs" has zeros
// under its top n. Its unit is B^-n. docs/internals/algorithms.md derives the bounds.
#pragma once

#include "slice/recurrence.cuh"
#include "slice/tensor.cuh"

namespace slice {

// A quotient or root from here is under the truth by more than 0 and less than this, in its guard.
constexpr uint32_t NEWTON_ERROR = 3;

// Up to this many limbs, digits cost less than another step.
constexpr int NEWTON_START = 32;

// Limbs that one step turns into n, with two to spare.
FPA_DEVICE constexpr int before_step(int n)
{
    return (n / 2 + 2 + 7) / 8 * 8;
}

FPA_DEVICE constexpr int limbs_to_start(int n)
{
    while (n > NEWTON_START) n = before_step(n);
    return n;
}

// The limbs that the last step starts from.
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

// The limbs that the first step starts from; those of them that it needs, which are made by digits; and the narrowest
// layout that has a limb more.
template <class W>
constexpr int START = limbs_to_start(HALF<W>);

template <class W>
constexpr int DIGITS = START<W> == HALF<W> ? START<W> : after_step<W>(START<W>) / 2 + 1;

template <class W>
using StartLayout = Layout<W::LANES, (DIGITS<W> / (4 * W::LANES) + 1) * 4, W::METHOD, W::ACCESS, W::SCRATCH>;

// Limbs `from` to `to` - 1, counting from the top, of the product of fractions of na and nb limbs, moved up to the top.
// It is under the truth by less than 2^23 units; or, if `above`, over it by 2^23 to 2^24.
template <class W>
FPA_DEVICE Slice<W> window(TensorSpace<W> &space, int na, int nb, int from, int to, bool above)
{
    return space.part({na, nb, 2 * W::WIDTH - to, to - from, above}, W::WIDTH - (to - from)).limbs;
}

// e x B^-(nx - 8), to `to` limbs, where x is the space's b and has nx limbs. `to` is WIDTH + 8 for a guard.
template <bool WithGuard = false, class W>
FPA_DEVICE Guarded<W> correction(TensorSpace<W> &space, const Slice<W> &e, int nx, int to)
{
    const int ne = to - (nx - 8);
    space.set_a(e, ne);
    return space.template part<WithGuard>({ne, nx, 2 * W::WIDTH - ne, ne, false}, W::WIDTH - to);
}

// 1 / (2 d) to N limbs, under it by 1 to 10 units, for d in [1/2, 1).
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

// Takes x from its start to HALF limbs of 1 / (2 a), or with `Root` of 1 / (2 sqrt(a)), under it by 1 to 2^27 units.
//
// A step is x + 2 x (c - w), where w is a x, just under c = 1/2, or a x^2, just under c = 1/4. Past its first nx - 8
// limbs, the complement of w is c - w.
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

// Karp and Markstein's last step, from x as `refine` leaves it. The first half is f = 2 a x, and the result is
// f + 2 x (a - f d), or with `Root` f + x (a - f f). That remainder is small, so its first limbs are not made.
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

// The arguments are those of divide_by_digits.
template <class W>
FPA_DEVICE Guarded<W> divide_by_newton(const Slice<W> &a, uint32_t next, const Slice<W> &d)
{
    Slice<W> x = resize<W>(inverse_by_digits<DIGITS<W>>(resize<StartLayout<W>>(d)));
    TensorSpace<W> space;
    refine<false>(space, x, d);
    return finish<false>(space, x, a, next, d);
}

// The arguments are those of root_by_digits.
template <class W>
FPA_DEVICE Guarded<W> root_by_newton(const Slice<W> &a, uint32_t next)
{
    using V = StartLayout<W>;
    Slice<W> x = resize<W>(inverse_by_digits<DIGITS<W>>(root_by_digits<V, DIGITS<W>>(resize<V>(a), 0).head));
    TensorSpace<W> space;
    refine<true>(space, x, a);
    return finish<true>(space, x, a, next, a);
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

// What root_by_digits gives, by the method of the layout. Only the top bit of `next` may be set.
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

} // namespace slice
