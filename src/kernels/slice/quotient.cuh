// Exact quotients and square roots, by the layout's method. A fast method (slice/truncated.cuh, slice/newton.cuh) gives
// a lower bound with a known error, and `confirm` tests whether that can be rounded. If not, or if the layout has no
// fast method, the digit recurrence runs. See docs/internals/algorithms.md, "The rounding test for quotients and
// roots".
#pragma once

#include "slice/newton.cuh"
#include "slice/truncated.cuh"

namespace fpa::slice {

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

// An operand that only the fallback will read again. A long number in one lane waits in shared memory, since the fast
// method needs the registers.
template <class W, bool Parked = W::LANES == 1 && !UNROLLS<W>>
struct Kept {
    Slice<W> x;

    FPA_DEVICE explicit Kept(const Slice<W> &x) : x(x) {}
    FPA_DEVICE Slice<W> value() const { return x; }
};

template <class W>
struct Kept<W, true> {
    FPA_DEVICE explicit Kept(const Slice<W> &x) { store(lane_scratch<W>(), x); }

    FPA_DEVICE Slice<W> value() const
    {
        Slice<W> x;
        load(x, lane_scratch<W>());
        return x;
    }
};

// What divide_by_digits gives for a, next and d. approximate() is tried first: it returns that quotient as a Guarded,
// too small by more than 0 and less than `error` in the guard. Only the top bit of `next` may be set.
template <class W, class Approximate>
FPA_DEVICE Expansion<W> quotient_from(const Slice<W> &a, uint32_t next, const Slice<W> &d, uint32_t error,
                                      Approximate approximate)
{
    const Kept<W> dividend(a);
    Expansion<W> q;
    if (!confirm(q, approximate(), error, [&](int /*zeros*/) { return trailing_zeros(d); })) {
        q = divide_by_digits(dividend.value(), next, d);
        q.rare |= RARE_EXACT_DIGITS;
    }
    return q;
}

// The same for root_by_digits.
template <class W, class Approximate>
FPA_DEVICE Expansion<W> root_from(const Slice<W> &x, uint32_t next, uint32_t error, Approximate approximate)
{
    const Kept<W> radicand(x);
    Expansion<W> s;
    if (!confirm(s, approximate(), error, [](int zeros) { return zeros; })) {
        s = root_by_digits(radicand.value(), next);
        s.rare |= RARE_EXACT_DIGITS;
    }
    return s;
}

// The same two by Newton's iteration, from a seed x as `refine` takes it.
template <int Start, class W>
FPA_DEVICE Expansion<W> quotient_from_seed(const Slice<W> &x, const Slice<W> &a, uint32_t next, const Slice<W> &d)
{
    return quotient_from(a, next, d, NEWTON_ERROR, [&] { return iterate<false, Start>(x, a, next, d); });
}

template <int Start, class W>
FPA_DEVICE Expansion<W> root_from_seed(const Slice<W> &x, const Slice<W> &a, uint32_t next)
{
    return root_from(a, next, NEWTON_ERROR, [&] { return iterate<true, Start>(x, a, next, a); });
}

// The same from x and `first` as `finish` takes them.
template <class W>
FPA_DEVICE Expansion<W> root_from_half(const Slice<W> &x, const Slice<W> &first, const Slice<W> &a, uint32_t next)
{
    return root_from(a, next, NEWTON_ERROR, [&] {
        TensorSpace<W> space;
        return finish<true, HALF<W>>(space, x, first, a, next, a);
    });
}

// What divide_by_digits gives, for a >= 1/4, by the layout's method.
template <class W>
FPA_DEVICE Expansion<W> quotient(const Slice<W> &a, uint32_t next, const Slice<W> &d)
{
    if constexpr (W::METHOD == METHOD_TENSOR)
        return quotient_from_seed<START<W>>(seed_by_digits<false>(d), a, next, d);
    else if constexpr (TRUNCATES_DIGITS<W>)
        return quotient_from(a, next, d, TRUNCATED_QUOTIENT_ERROR<W>, [&] { return divide_truncated(a, next, d); });
    else
        return divide_by_digits(a, next, d);
}

// The root of two limbs, as the top of a root of four, which is the least that the recurrence takes.
template <class W>
FPA_DEVICE Expansion<W> root_of_pair(const Slice<W> &x, uint32_t next)
{
    const auto s = root_by_digits<Layout<1, 4>>({{0, next, x.limb[0], x.limb[1]}}, 0);
    return {{{s.head.limb[2], s.head.limb[3]}}, s.head.limb[1] | ((s.head.limb[0] | s.tail) != 0), s.rare};
}

// What root_by_digits gives, by the layout's method.
template <class W>
FPA_DEVICE Expansion<W> root(const Slice<W> &x, uint32_t next)
{
    if constexpr (W::METHOD == METHOD_TENSOR)
        return root_from_seed<START<W>>(seed_by_digits<true>(x), x, next);
    else if constexpr (TRUNCATES_DIGITS<W>)
        return root_from(x, next, TRUNCATED_ROOT_ERROR<W>, [&] { return root_truncated(x, next); });
    else if constexpr (W::WIDTH == 2)
        return root_of_pair(x, next);
    else
        return root_by_digits(x, next);
}

} // namespace fpa::slice
