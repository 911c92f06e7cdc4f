// Long division of integers: normalise the divisor, shift the dividend with it, and run the floats' digit recurrence
// (slice/recurrence.cuh). See docs/internals/integer-algorithms.md, "Division and roots".
#pragma once

#include "integer/integer.cuh"
#include "slice/recurrence.cuh"

namespace fpa::integer {

// Divides rest B^WIDTH + low by d, for rest < d, where d has its top bit set. Returns the quotient, and leaves the
// remainder in `rest`. It takes only as many steps as the warp's longest quotient can have digits.
template <class W>
FPA_DEVICE Slice<W> divide_part(Environment &env, Slice<W> &rest, Slice<W> low, const Slice<W> &d)
{
    [[maybe_unused]] constexpr int STEPS_AT_ONCE = slice::UNROLLING<W>;
    const int count = lesser(int(GroupOf<W>::most(slice::bit_length(rest))) / 32 + 1, W::WIDTH);
    if (count < W::WIDTH) { // all but `count` limbs of `low` join the remainder at once
        FPA_UNROLL
        for (int i = 0; i < W::LIMBS; i++) {
            if (slice::offset<W>() + i < count) continue;
            rest.limb[i] = low.limb[i];
            low.limb[i] = 0;
        }
        slice::rotate_down(rest, count);
    }

    slice::Remainder<W, 0> remainder = slice::first_remainder(rest, d);
    slice::Digits<W> digits(low); // each digit takes the place of the limb that its step brings down
#pragma unroll STEPS_AT_ONCE
    for (int position = (slice::UNROLLS<W> ? W::WIDTH : count) - 1; position >= 0; position--)
        if (position < count) slice::divide_digit(remainder, digits, position, d, digits.get(position), env.rare);

    Slice<W> q;
    digits.read(q);
    remainder.settle();
    const bool short_by_one = remainder.reduce_if_able(d);
    if (GroupOf<W>::somewhere(short_by_one)) slice::add_word(q, short_by_one);
    env.rare |= short_by_one ? RARE_QUOTIENT_FIX : 0;
    rest = remainder.value();
    return q;
}

// The quotient and the remainder, for b > 0.
template <class W, int Parts>
FPA_DEVICE Both<Integer<W, Parts>, Integer<W>> divide(Environment &env, const Integer<W, Parts> &a, const Slice<W> &b)
{
    const int zeros = W::BITS - slice::bit_length(b);
    const Slice<W> d = shifted_left(Integer<W>{b}, zeros).part[0];
    const Integer<W, Parts + 1> dividend = shifted_left(a, zeros);
    Slice<W> rest = dividend.part[Parts];

    // Parts of the dividend leave at the top, as those of the quotient come in at the bottom.
    Integer<W, Parts> q = resized<Parts>(dividend);
    FPA_ROLLED
    for (int k = 0; k < Parts; k++) {
        const Slice<W> next = q.part[Parts - 1];
        q.part[Parts - 1] = q.part[0];
        q.part[0] = divide_part(env, rest, next, d);
    }
    return {q, {shifted_right(rest, zeros)}};
}

// The quotient and the remainder. If b is 0, both are 0 and DIVIDED_BY_ZERO is raised.
template <class W, int Parts>
FPA_DEVICE Both<Integer<W, Parts>, Integer<W>> divrem(Environment &env, const Integer<W, Parts> &a, const Integer<W> &b)
{
    const bool by_zero = slice::is_zero(b.part[0]);
    env.flags |= by_zero ? DIVIDED_BY_ZERO : 0;
    Slice<W> divisor = b.part[0];
    divisor.top() |= by_zero ? TOP_BIT : 0;
    return divide(env, choose(by_zero, {}, a), divisor);
}

} // namespace fpa::integer
