// Exact quotients and square roots by digit recurrence, one 32-bit digit a step, for every layout. B is 2^32.
// docs/internals/algorithms.md, "Quotients and roots by digits", has the bounds.
//
// Each step estimates a digit from the remainder's top words, and subtracts that multiple of the divisor. The estimate
// is never too large, and is short by under 1 + 2^-16, so the remainder stays under (1 + 2^-16) divisors and nothing is
// ever added back. Once in about 2^16 steps the remainder exceeds the divisor, and the next digit carries into those
// before it.
#pragma once

#include "slice/slice.cuh"

namespace fpa {

// A quotient or a root, ready for rounding.
template <class W>
struct Expansion {
    Slice<W> head; // its first WIDTH limbs, truncated
    uint32_t tail; // the top bit is the next bit; the others are zero only if all later bits are
    uint32_t rare; // the RARE_ flags of the branches that it took
};

namespace slice {

// Whether every step is unrolled, so that the digits can stay in registers: only for a short number in one lane.
template <class W>
constexpr bool UNROLLS = W::LANES == 1 && W::LIMBS <= 16;

// The steps in one iteration of the loop. With the tensor cores this code is only a start or a fallback, so it is kept
// small.
template <class W>
constexpr int UNROLLING = UNROLLS<W>                   ? W::WIDTH
                          : W::METHOD == METHOD_TENSOR ? 1
                                                       : 2;

// Whether quotients and roots try slice/truncated.cuh first. Up to 4 limbs it would leave out too few products to pay.
template <class W>
constexpr bool TRUNCATES_DIGITS = W::METHOD == METHOD_TRUNCATED && (W::LIMBS > 4);

// The same as UNROLLING for an exact quotient or root of floats, which is then only a fallback.
template <class W>
constexpr int EXACT_UNROLLING = (TRUNCATES_DIGITS<W> && UNROLLS<W>) ? 1 : UNROLLING<W>;

// The digits so far, with position 0 the least significant. They are in the warp's shared memory, since a rolled loop
// indexes them. The whole warp calls each member, but only the top lane, which makes the estimates, writes a digit.
template <class W, bool InRegisters = UNROLLS<W>>
class Digits {
public:
    FPA_DEVICE explicit Digits(const Slice<W> &initial = {})
        : first(warp_scratch<W, 32 * PITCH<W>>() + (warp_lane() - GroupOf<W>::lane()) * PITCH<W>)
    {
        store(own(), initial);
        synchronise();
    }

    FPA_DEVICE uint32_t get(int position) { return GroupOf<W>::from_top(GroupOf<W>::is_top() ? at(position) : 0); }

    FPA_DEVICE void set(int position, uint32_t digit)
    {
        if (GroupOf<W>::is_top()) at(position) = digit;
    }

    FPA_DEVICE void set_low_bit(int position, uint32_t bit)
    {
        if (GroupOf<W>::is_top()) at(position) |= bit;
    }

    // Adds 1 at a position, if `wanted`, and carries upward. The sum must fit.
    FPA_DEVICE void increment(int position, bool wanted)
    {
        if (wanted && GroupOf<W>::is_top())
            while (position < W::WIDTH && ++at(position) == 0) position++;
    }

    FPA_DEVICE void read(Slice<W> &x)
    {
        synchronise();
        load(x, own());
        synchronise();
    }

    // A cheaper `read`, for an x that lacks only changes at positions `lowest` to `lowest` + 2. Every lane reloads the
    // quads at those offsets in its own slice.
    FPA_DEVICE void refresh(Slice<W> &x, int lowest)
    {
        synchronise();
        const int low_quad = lowest % W::LIMBS / 4;
        const int high_quad = (lowest + 2) % W::LIMBS / 4;
        FPA_UNROLL
        for (int i = 0; i < W::LIMBS; i += 4) {
            if (i / 4 != low_quad && i / 4 != high_quad) continue;
            const ptx::Quad quad = ptx::load_quad(own() + i);
            FPA_UNROLL
            for (int k = 0; k < 4; k++)
                if (i + k < W::LIMBS) x.limb[i + k] = quad.word[k];
        }
        synchronise();
    }

private:
    FPA_DEVICE uint32_t *own() { return first + GroupOf<W>::lane() * PITCH<W>; }
    FPA_DEVICE uint32_t &at(uint32_t position) { return first[position + position / W::LIMBS * (PITCH<W> - W::LIMBS)]; }

    static FPA_DEVICE void synchronise()
    {
        if constexpr (W::LANES > 1) ptx::sync_warp();
    }

    uint32_t *first;
};

// The same in registers. A position that is not a constant costs a selection for each limb.
template <class W>
class Digits<W, true> {
public:
    FPA_DEVICE explicit Digits(const Slice<W> &initial = {}) : digits(initial) {}
    FPA_DEVICE uint32_t get(int position) { return digits.limb[position]; }

    FPA_DEVICE void set(int position, uint32_t digit)
    {
        FPA_UNROLL
        for (int i = 0; i < W::LIMBS; i++) digits.limb[i] = i == position ? digit : digits.limb[i];
    }

    FPA_DEVICE void set_low_bit(int position, uint32_t bit)
    {
        FPA_UNROLL
        for (int i = 0; i < W::LIMBS; i++) digits.limb[i] |= i == position ? bit : 0;
    }

    FPA_DEVICE void increment(int position, bool wanted)
    {
        ptx::Chain chain;
        FPA_UNROLL
        for (int i = 0; i < W::LIMBS; i++) digits.limb[i] = chain.add(digits.limb[i], i == position && wanted);
    }

    FPA_DEVICE void read(Slice<W> &x) { x = digits; }
    FPA_DEVICE void refresh(Slice<W> &x, int /*lowest*/) { x = digits; }

private:
    Slice<W> digits;
};

// A partial remainder R, for divisors of the form Lead * B^WIDTH + (a Slice). Lead is 0 for a quotient and 1 for a
// root, whose divisor is twice the root so far.
//
// It is held as ~R, so that subtracting is a multiply-add. What overflows a lane waits in `over`, and joins the lane
// above in the next step; in the top lane, over[0] is the word above the number. So the top words overstate R by at
// most 1.
template <class W, uint32_t Lead>
class Remainder {
    using G = GroupOf<W>;
    static constexpr int N = W::LIMBS;

public:
    // `complement` is ~R, and the top lane's `above` is the word over it. The top lane's `reciprocal` is under
    // 2^62 B^WIDTH / divisor by a part in 2^48 at most.
    FPA_DEVICE Remainder(const Slice<W> &complement, uint32_t above, uint64_t reciprocal)
        : rest(complement), over{G::is_top() ? above : 0, 0}, reciprocal(reciprocal)
    {
    }

    // The next digit, in the top lane: a lower bound on R B / divisor. It has 33 bits if R exceeds the divisor.
    FPA_DEVICE uint64_t estimate() const
    {
        const uint64_t top = ~join(ptx::funnel_right(rest.limb[N - 1], over[0], 2),
                                   ptx::funnel_right(rest.limb[N - 2], rest.limb[N - 1], 2));
        return ptx::multiply_high(top - (W::LANES > 1 && top != 0), reciprocal) >> 28;
    }

    // R = R B + next - digit * divisor, where `next` is the bottom lane's.
    FPA_DEVICE void step(uint32_t digit, const Slice<W> &divisor, uint32_t next = 0)
    {
        uint32_t sum[N + 1];
        sum[0] = G::is_bottom() ? ~next : 0;
        FPA_UNROLL
        for (int i = 0; i < N; i++) sum[i + 1] = rest.limb[i];
        if constexpr (W::LANES == 1)
            limbs::add_row<N + 1>(sum, divisor.limb, digit, 0);
        else
            over[1] = limbs::add_row<1>(sum, divisor.limb, digit, G::from_below(over[0]), G::from_below(over[1]));
        FPA_UNROLL
        for (int i = 0; i < N; i++) rest.limb[i] = sum[i];
        over[0] = sum[N] + (Lead && G::is_top() ? digit : 0);
    }

    // R -= divisor, if that is wanted.
    FPA_DEVICE void reduce(Slice<W> divisor, bool wanted)
    {
        mask(divisor, wanted ? ONES : 0);
        limbs::add_words(over, limbs::add(rest.limb, divisor.limb) + (wanted && G::is_top() ? Lead : 0));
    }

    // The Expansion's tail, from one more estimate; or 0 if that is too near a multiple of 2^31 to be sure of it.
    FPA_DEVICE uint32_t likely_tail() const
    {
        const uint64_t word = estimate(); // the truth is in [word, word + 2)
        return G::from_top(word >> 32 == 0 && (uint32_t(word) + 2 & ~TOP_BIT) > 2 ? uint32_t(word) : 0);
    }

    // Propagates the carries that wait in `over`. The three members below need that first, and no step may follow it.
    FPA_DEVICE void settle()
    {
        if constexpr (W::LANES > 1) {
            const uint32_t carry = limbs::add_words(rest.limb, G::from_below(over[0]), G::from_below(over[1]));
            over[0] = G::from_top(over[0]) + ripple(rest, carry);
        }
    }

    // R -= divisor, unless that is negative. Returns whether it did.
    FPA_DEVICE bool reduce_if_able(const Slice<W> &divisor)
    {
        Slice<W> reduced = rest;
        const uint32_t above = over[0] + Lead + add(reduced, divisor);
        const bool able = int32_t(above) < 0;
        rest = select(able, reduced, rest);
        over[0] = able ? above : over[0];
        return able;
    }

    // R itself, for R < B^WIDTH.
    FPA_DEVICE Slice<W> value() const
    {
        Slice<W> x = rest;
        flip(x, ONES);
        return x;
    }

    // The Expansion's tail, exactly, for R < divisor: its top bit is whether 2 R >= divisor, and its last whether
    // R > 0. 2 R never equals the divisor. This destroys R.
    FPA_DEVICE uint32_t exact_tail(const Slice<W> &divisor)
    {
        const bool sticky = G::any(!limbs::all_ones(rest.limb)) || over[0] != ONES;
        over[0] = ptx::funnel_left(G::from_top(rest.top()), over[0], 1);
        shift_left(rest, 1, ONES);
        return (reduce_if_able(divisor) ? TOP_BIT : 0) | sticky;
    }

private:
    Slice<W> rest;
    uint32_t over[2];
    uint64_t reciprocal;
};

// A factor that turns a double with at most five rounding errors into a lower bound.
constexpr double SLIGHTLY_LESS = 1 - 0x1p-50;

// Starts a division of a < d, where d has its top bit set.
template <class W>
FPA_DEVICE Remainder<W, 0> first_remainder(Slice<W> a, const Slice<W> &d)
{
    const double top = double(join(d.top() | TOP_BIT, d.limb[W::LIMBS - 2]));
    flip(a, ONES);
    return {a, ONES, uint64_t(ptx::reciprocal(top) * (0x1p126 * SLIGHTLY_LESS))};
}

// One step of a division: stores the digit at `position`, and brings down the bottom lane's `next` into the remainder.
// If the remainder exceeded d, it first adds 1 to the digits before, and notes that in `rare`.
template <class W>
FPA_DEVICE void divide_digit(Remainder<W, 0> &remainder, Digits<W> &digits, int position, const Slice<W> &d,
                             uint32_t next, uint32_t &rare)
{
    using G = GroupOf<W>;
    uint64_t digit = remainder.estimate();
    if (G::somewhere(G::is_top() && digit >> 32 != 0)) {
        const bool carries = G::from_top(uint32_t(digit >> 32)) != 0;
        remainder.reduce(d, carries);
        digits.increment(position + 1, carries);
        digit = remainder.estimate();
        rare |= carries ? RARE_QUOTIENT_CARRY : 0;
    }
    digits.set(position, uint32_t(digit));
    remainder.step(G::from_top(uint32_t(digit)), d, next);
}

// (a + next / B) B^WIDTH / d, for a < d, where d has its top bit set and `next` is the bottom lane's.
//
// With `Roughly` it stops after the top `Count` digits, and is too small by under 2 in the last. If Count is WIDTH,
// `tail` is then a further digit, and not a sticky word.
template <class W, bool Roughly = false, int Count = W::WIDTH>
FPA_DEVICE Expansion<W> divide_by_digits(const Slice<W> &a, uint32_t next, const Slice<W> &d)
{
    using G = GroupOf<W>;
    [[maybe_unused]] constexpr int STEPS_AT_ONCE = Roughly ? UNROLLING<W> : EXACT_UNROLLING<W>;
    Remainder<W, 0> remainder = first_remainder(a, d);
    Digits<W> digits;
    Expansion<W> q;
    q.rare = 0;

#pragma unroll STEPS_AT_ONCE
    for (int position = W::WIDTH - 1; position >= W::WIDTH - Count; position--) {
        divide_digit(remainder, digits, position, d, next, q.rare);
        next = 0;
    }

    digits.read(q.head);
    if constexpr (Roughly) {
        const uint64_t word =
            join(G::from_top(uint32_t(remainder.estimate() >> 32)), G::from_top(uint32_t(remainder.estimate())));
        q.tail = uint32_t(word);
        if (Count == W::WIDTH) add_word(q.head, uint32_t(word >> 32));
        return q;
    }
    q.tail = remainder.likely_tail();
    if (G::somewhere(q.tail == 0)) {
        remainder.settle();
        const bool short_by_one = remainder.reduce_if_able(d);
        add_word(q.head, short_by_one);
        q.tail = remainder.exact_tail(d);
        q.rare |= short_by_one ? RARE_QUOTIENT_FIX : 0;
    }
    return q;
}

// 1 / (2 d), for a fraction d in [1/2, 1). It is too small by more than 0 and less than 4 in the guard.
template <class W>
FPA_DEVICE Guarded<W> half_reciprocal(const Slice<W> &d)
{
    Slice<W> half; // less a unit of the guard
    FPA_UNROLL
    for (int i = 0; i < W::LIMBS; i++) half.limb[i] = ONES;
    if (GroupOf<W>::is_top()) half.top() = ONES >> 1;
    const Expansion<W> x = divide_by_digits<W, true>(half, ONES, d);
    return {x.head, x.tail};
}

// The first two digits of a root, from below and short by under 1 + 2^-16, and the root as a double in [2^31, 2^32].
struct RootStart {
    uint64_t digits;
    double root;
};

// Starts the root of a number whose top three limbs are these, with high >= B / 4.
FPA_DEVICE RootStart start_root(uint32_t high, uint32_t middle, uint32_t low)
{
    const double root = ptx::square_root(double(join(high, middle)));
    const uint32_t first = uint32_t(root * SLIGHTLY_LESS);
    const double rest = double(join(high, middle) - uint64_t(first) * first) * 0x1p32 + double(low);
    const uint64_t second = uint64_t(rest * ptx::reciprocal(root + double(first)) * SLIGHTLY_LESS);
    return {greater(join(first, 0) + second, join(TOP_BIT, 0)), root};
}

// sqrt((x + next / B) B^WIDTH), where x's top limb is at least B / 4 and `next` is the bottom lane's.
//
// With S the root so far, the next digit q subtracts q (2 S + q). So the digits are stored as 2 S, whose leading 1 is
// the remainder's Lead, and q is doubled only after its own step. A last shift gives S.
//
// With a `Count` under WIDTH it stops after that many digits, too small by under 2 in the last, and the tail means
// nothing.
template <class W, int Count = W::WIDTH>
FPA_DEVICE Expansion<W> root_by_digits(Slice<W> x, uint32_t next)
{
    using G = GroupOf<W>;
    constexpr int N = W::LIMBS;
    [[maybe_unused]] constexpr int STEPS_AT_ONCE = EXACT_UNROLLING<W>;
    const RootStart start = start_root(G::is_top() ? x.limb[N - 1] : TOP_BIT, x.limb[N - 2], x.limb[N - 3]);

    // ~(x - start^2), moved up two limbs
    const uint64_t square[2] = {start.digits * start.digits, ptx::multiply_high(start.digits, start.digits)};
    flip(x, ONES);
    ptx::Chain chain;
    FPA_UNROLL
    for (int i = 0; i < 4; i++)
        x.limb[N - 4 + i] = chain.add(x.limb[N - 4 + i], G::is_top() ? uint32_t(square[i / 2] >> 32 * (i % 2)) : 0);
    Slice<W> moved;
    moved.limb[0] = G::from_below(x.limb[N - 2], ONES);
    moved.limb[1] = G::from_below(x.limb[N - 1], ~next);
    FPA_UNROLL
    for (int i = 2; i < N; i++) moved.limb[i] = x.limb[i - 2];
    Remainder<W, 1> remainder(moved, x.limb[N - 2], uint64_t(ptx::reciprocal(start.root) * (0x1p93 * SLIGHTLY_LESS)));

    Digits<W> digits;
    digits.set(W::WIDTH - 1, uint32_t(start.digits >> 31));
    digits.set(W::WIDTH - 2, uint32_t(start.digits << 1));
    Expansion<W> s;
    s.rare = 0;
    Slice<W> &doubled = s.head;
    digits.read(doubled);

#pragma unroll STEPS_AT_ONCE
    for (int position = W::WIDTH - 3; position >= W::WIDTH - Count; position--) {
        uint64_t digit = remainder.estimate();
        if (G::somewhere(G::is_top() && digit >> 32 != 0)) { // (S + 1)^2 = S^2 + (2 S + 1)
            const bool carries = G::from_top(uint32_t(digit >> 32)) != 0;
            digits.set_low_bit(position + 1, carries);
            digits.read(doubled);
            remainder.reduce(doubled, carries);
            digits.increment(position + 1, carries);
            digits.read(doubled);
            digit = remainder.estimate();
            s.rare |= carries ? RARE_ROOT_CARRY : 0;
        }
        digits.set(position, uint32_t(digit));
        digits.refresh(doubled, position);
        remainder.step(G::from_top(uint32_t(digit)), doubled);
        digits.set(position, uint32_t(digit) << 1);
        digits.set_low_bit(position + 1, uint32_t(digit) >> 31);
    }

    digits.read(doubled);
    s.tail = remainder.likely_tail();
    if (Count == W::WIDTH && G::somewhere(s.tail == 0)) {
        remainder.settle();
        doubled.limb[0] |= G::is_bottom();
        const bool short_by_one = remainder.reduce_if_able(doubled);
        add_word(doubled, short_by_one ? 2 : 0);
        s.tail = remainder.exact_tail(doubled);
        s.rare |= short_by_one ? RARE_ROOT_FIX : 0;
    }
    shift_right(doubled, 1, 1);
    return s;
}

} // namespace slice

} // namespace fpa
