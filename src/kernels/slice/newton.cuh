// Quotients and square roots by Newton's iteration on the tensor cores. It starts from a *seed*, which is a short
// reciprocal or reciprocal root. `refine` takes that to just over half the working width, and `finish` gives the result
// by Karp and Markstein's step. Every approximation is a lower bound. docs/internals/algorithms.md, "Newton's
// iteration", derives the errors.
//
// Numbers here are fractions: a Slice stands for its value over B^WIDTH, with B = 2^32. One "of n limbs" has zeros
// under its top n, and its *unit* is B^-n.
#pragma once

#include "slice/recurrence.cuh"
#include "slice/tensor.cuh"

namespace fpa::slice {

// `iterate` is too small by more than 0 and less than this, in the guard.
constexpr uint32_t NEWTON_ERROR = 3;

// Up to this many limbs, a digit recurrence costs less than another Newton step.
constexpr int NEWTON_START = 32;

// The last limbs of an iterate, which a seed may leave zero.
constexpr int SPARE_LIMBS = 6;

// The limbs that a step must start from to reach n: half, and four more, rounded up to the tensor code's 8.
FPA_DEVICE constexpr int before_step(int n)
{
    return (n / 2 + 4 + 7) / 8 * 8;
}

// The longest iterate on the way to n limbs that has at most `most`.
FPA_DEVICE constexpr int limbs_to_start(int n, int most)
{
    while (n > most) n = before_step(n);
    return n;
}

// The limbs of the reciprocal that `finish` needs.
template <class W>
constexpr int HALF = before_step(W::WIDTH + 8);

// The limbs after the step from n, on the way to HALF.
template <class W>
FPA_DEVICE constexpr int after_step(int n)
{
    int after = HALF<W>;
    while (before_step(after) > n) after = before_step(after);
    return after;
}

// The limbs that the first step starts from, if the digit recurrence makes the seed.
template <class W>
constexpr int START = limbs_to_start(HALF<W>, NEWTON_START);

// The limbs of that seed.
template <class W>
constexpr int DIGITS = START<W> - SPARE_LIMBS;

// The layout of that recurrence: the narrowest with as many lanes as W and more than DIGITS limbs.
template <class W>
using StartLayout = Layout<W::LANES, (DIGITS<W> / (4 * W::LANES) + 1) * 4, W::METHOD, W::ACCESS, W::SCRATCH>;

// Limbs `from` to `to` - 1, counting from the top, of the product of the space's factors, taken to na and nb limbs.
// They are returned at the top of the Slice. The result is too large by 2^23 to 2^24 units of its last limb.
template <class W>
FPA_DEVICE Slice<W> window(TensorSpace<W> &space, int na, int nb, int from, int to)
{
    return space.part({na, nb, 2 * W::WIDTH - to, to - from, true}, W::WIDTH - (to - from)).limbs;
}

// The same limbs for sizes that are constants. Unless `Above`, they are too small, by less than 2^23 units. `WithGuard`
// puts the last 8 of them under the Slice. `Fixed` chooses the faster code, which is twice as slow to compile.
template <bool Fixed, int NA, int NB, int From, int To, bool Above, bool WithGuard = false, class W>
FPA_DEVICE Guarded<W> known_window(TensorSpace<W> &space)
{
    using Wanted = tensor::FixedPart<W::WIDTH, NA, NB, 2 * W::WIDTH - To, To - From, Above>;
    constexpr int AT = WithGuard ? -8 : W::WIDTH - (To - From);
    if constexpr (Fixed)
        return space.template fixed_part<Wanted, WithGuard>(AT);
    else
        return space.template part<WithGuard>(Wanted::part(), AT);
}

// The term that a Newton step adds: e x B^-(nx - 8), to `to` limbs. x is the space's factor b, and has nx limbs. e is
// the step's residual, shifted left past its nx - 8 leading zero limbs.
template <class W>
FPA_DEVICE Slice<W> correction(TensorSpace<W> &space, const Slice<W> &e, int nx, int to)
{
    const int ne = to - (nx - 8);
    space.set_a(e, ne);
    return space.part({ne, nx, 2 * W::WIDTH - ne, ne, false}, W::WIDTH - to).limbs;
}

// 1/2, less 4 units of N limbs. Its quotient by an approximate divisor is still under the true 1 / (2 d).
template <int N, class W>
FPA_DEVICE Slice<W> nearly_half()
{
    Slice<W> half;
    FPA_UNROLL
    for (int i = 0; i < W::LIMBS; i++) {
        const int above_unit = offset<W>() + i - (W::WIDTH - N);
        half.limb[i] = above_unit < 0 ? 0 : above_unit == 0 ? ONES - 3 : ONES;
    }
    if (GroupOf<W>::is_top()) half.top() = ONES >> 1;
    return half;
}

// 1 / (2 a), or with `Root` 1 / (2 sqrt(a)), to DIGITS limbs. It is too small by 1 to 10 units.
template <bool Root, class W>
FPA_DEVICE Slice<W> seed_by_digits(const Slice<W> &a)
{
    using V = StartLayout<W>;
    Slice<V> d = resize<V>(a);
    if constexpr (Root) d = root_by_digits<V, DIGITS<W>>(d, 0).head;
    return resize<W>(divide_by_digits<V, true, DIGITS<W>>(nearly_half<DIGITS<W>, V>(), 0, d).head);
}

// Takes x from `Start` to HALF limbs of 1 / (2 a), or with `Root` of 1 / (2 sqrt(a)). With n limbs it is too small by
// at least 1 unit and by less than B^7 units.
//
// A step is x + 2 x (c - w). w is an upper bound on a x, which is just under c = 1/2, or with `Root` on a x^2, which is
// just under c = 1/4. The first nx - 8 limbs of w are thus known and are not computed, and the complement of the others
// is c - w.
template <bool Root, int Start, class W>
FPA_DEVICE void refine(TensorSpace<W> &space, Slice<W> &x, const Slice<W> &a)
{
    static_assert(limbs_to_start(HALF<W>, Start) == Start, "the steps lead from there to HALF");
    FPA_ROLLED
    for (int nx = Start; nx < HALF<W>;) {
        const int n = after_step<W>(nx);
        space.set_b(x, nx);
        Slice<W> w = a;
        FPA_ROLLED
        for (int products = Root ? 2 : 1; products > 0; products--) {
            space.set_a(w, n);
            w = window(space, n, nx, products == 1 ? nx - 8 : 0, n);
        }
        flip(w, ONES);
        shift_left(w, 1);
        add(x, correction(space, w, nx, n));
        nx = n;
    }
}

// Karp and Markstein's last step: a / d, or with `Root` sqrt(a), from x as `refine` leaves it. The bottom lane's `next`
// is the limb under a.
//
// f = 2 a x is the first half of the result, which is f + 2 x (a - f d), or with `Root` f + x (a - f f). The remainder
// in brackets is small, so its leading limbs are not computed.
template <bool Root, bool Fixed, class W>
FPA_DEVICE Guarded<W> finish(TensorSpace<W> &space, const Slice<W> &x, Slice<W> a, uint32_t next, const Slice<W> &d)
{
    constexpr int N = W::WIDTH;
    constexpr int H = HALF<W>;
    constexpr int REST = N + 8 - (H - 8); // the limbs of the remainder, down to 8 under the result
    space.set_a(a, H);
    space.set_b(x, H);
    Slice<W> first = known_window<Fixed, H, H, 0, H, false>(space).limbs;
    shift_left(first, 1);

    space.set_a(Root ? first : d, Root ? H : N);
    space.set_b(first, H);
    Slice<W> remainder = known_window < Fixed, Root ? H : N, H, H - 8, N + 8, true > (space).limbs;
    flip(remainder, ONES);
    shift_left_limbs(a, H - 8, next);
    add(remainder, a);
    if constexpr (!Root) shift_left(remainder, 1);

    space.set_a(remainder, REST);
    space.set_b(x, H);
    Guarded<W> result = known_window<Fixed, REST, H, 0, REST, false, true>(space);
    add(result.limbs, first);
    return result;
}

// A lower bound, within NEWTON_ERROR, on what divide_by_digits gives for a, next and d. With `Root` it is on what
// root_by_digits gives, and d is a. x is the seed. A long seed comes from another kernel, and then this one has
// nothing else to compile.
template <bool Root, int Start, class W>
FPA_DEVICE Guarded<W> iterate(Slice<W> x, const Slice<W> &a, uint32_t next, const Slice<W> &d)
{
    TensorSpace<W> space;
    refine<Root, Start>(space, x, d);
    return finish<Root, (Start > NEWTON_START)>(space, x, a, next, d);
}

} // namespace fpa::slice
