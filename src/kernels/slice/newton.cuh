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

// Limbs `from` to `to` - 1, counting from the top, of the product of two factors that are taken to na and nb limbs.
// They are too small by less than 2^23 units of the last; or, if `above`, too large by 2^23 to 2^24.
template <class W>
FPA_DEVICE constexpr tensor::Part window(int na, int nb, int from, int to, bool above)
{
    return {na, nb, 2 * W::WIDTH - to, to - from, above};
}

// The products of `refine`, and then those of `finish`.
enum class Term { SCALED, RESIDUAL, CORRECTION, FIRST_HALF, TIMES_DIVISOR, SQUARED, SECOND_HALF };

// The window of each, where x has nx limbs and is factor b, or in two cases f is. A residual or a remainder has nx - 8
// leading zero limbs, which are not computed, and it is a factor without them.
template <class W>
FPA_DEVICE constexpr tensor::Part window_of(Term term, int nx)
{
    const int n = term < Term::FIRST_HALF ? after_step<W>(nx) : W::WIDTH + 8;
    switch (term) {
    case Term::SCALED: return window<W>(n, nx, 0, n, true);
    case Term::RESIDUAL: return window<W>(n, nx, nx - 8, n, true);
    case Term::FIRST_HALF: return window<W>(nx, nx, 0, nx, false);
    case Term::TIMES_DIVISOR: return window<W>(W::WIDTH, nx, nx - 8, n, true);
    case Term::SQUARED: return window<W>(nx, nx, nx - 8, n, true);
    default: return window<W>(n - (nx - 8), nx, 0, n - (nx - 8), false);
    }
}

// Makes the sums of a term, where nx is `From` or a later iterate's length. A long seed comes from another kernel, and
// then this one has little else to compile. So each window gets its own code, which is faster.
template <Term T, int Start, int From = Start, class W>
FPA_DEVICE void convolve(TensorSpace<W> &space, int nx)
{
    if constexpr (Start <= NEWTON_START) {
        space.convolve(window_of<W>(T, nx));
    } else if (nx == From) {
        constexpr tensor::Part P = window_of<W>(T, From);
        space.template convolve<tensor::FixedPart<W::WIDTH, P.a_limbs, P.b_limbs, P.first, P.count, P.raised>>();
    } else if constexpr (after_step<W>(From) < HALF<W>) {
        convolve<T, Start, after_step<W>(From)>(space, nx);
    }
}

// A term of `finish`, at the top of the Slice. SECOND_HALF instead ends 8 limbs under the bottom, and has a guard.
template <Term T, int Start, class W>
FPA_DEVICE Guarded<W> last_product(TensorSpace<W> &space, const Slice<W> &a, const Slice<W> &b)
{
    constexpr tensor::Part P = window_of<W>(T, HALF<W>);
    constexpr bool LOW = T == Term::SECOND_HALF;
    space.set_a(a, P.a_limbs);
    space.set_b(b, P.b_limbs);
    convolve<T, Start, HALF<W>>(space, HALF<W>);
    return space.template collect<LOW>(P.count, LOW ? -8 : W::WIDTH - P.count);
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
            if (Root && products == 2)
                convolve<Term::SCALED, Start>(space, nx);
            else
                convolve<Term::RESIDUAL, Start>(space, nx);
            const int count = products == 2 ? n : n - (nx - 8);
            w = space.template collect<false>(count, W::WIDTH - count).limbs;
        }
        flip(w, ONES);
        shift_left(w, 1);
        space.set_a(w, n - (nx - 8));
        convolve<Term::CORRECTION, Start>(space, nx);
        add(x, space.template collect<false>(n - (nx - 8), W::WIDTH - n).limbs);
        nx = n;
    }
}

// Karp and Markstein's last step: a lower bound, within NEWTON_ERROR, on what divide_by_digits gives for a, next and d,
// or with `Root` on what root_by_digits gives for a and next. x is as `refine` leaves it. `first` is the result's first
// half f, of HALF limbs, and is too small by more than 1/2 and less than 4 B^7 units.
//
// The result is f + 2 x (a - f d), or with `Root` f + x (a - f f). The remainder in brackets is small, so its leading
// limbs are not computed.
template <bool Root, int Start, class W>
FPA_DEVICE Guarded<W> finish(TensorSpace<W> &space, const Slice<W> &x, const Slice<W> &first, Slice<W> a, uint32_t next,
                             const Slice<W> &d)
{
    constexpr Term SUBTRACTED = Root ? Term::SQUARED : Term::TIMES_DIVISOR;
    Slice<W> remainder = last_product<SUBTRACTED, Start>(space, Root ? first : d, first).limbs;
    flip(remainder, ONES);
    shift_left_limbs(a, HALF<W> - 8, next);
    add(remainder, a);
    if constexpr (!Root) shift_left(remainder, 1);

    Guarded<W> result = last_product<Term::SECOND_HALF, Start>(space, remainder, x);
    add(result.limbs, first);
    return result;
}

// The same from the seed x, with f = 2 a x. With `Root`, d is a.
template <bool Root, int Start, class W>
FPA_DEVICE Guarded<W> iterate(Slice<W> x, const Slice<W> &a, uint32_t next, const Slice<W> &d)
{
    TensorSpace<W> space;
    refine<Root, Start>(space, x, d);
    Slice<W> first = last_product<Term::FIRST_HALF, Start>(space, a, x).limbs;
    shift_left(first, 1);
    return finish<Root, Start>(space, x, first, a, next, d);
}

} // namespace fpa::slice
