// Montgomery products a b / R mod m, for an odd m and factors under R. The result is under R, and under m if either
// factor is. montgomery_product picks the method by the layout: coarsely integrated operand scanning (CIOS) in one lane
// or across a group, Karatsuba's product and then a reduction, or four half products on the tensor cores. None of them
// branches on a value, so they serve for secrets too. See docs/internals/integer-algorithms.md, "Engines".
#pragma once

#include "modular/modular.cuh"
#include "slice/tensor.cuh"
#include "warp/karatsuba.cuh"

namespace fpa::integer {

// This lane's N limbs of the running sum of CIOS. A row calls `add`, for a multiple of a, and then `reduce`, which adds
// the multiple of m that clears the lowest limb and shifts the sum down by that limb.
//
// A limb product that starts at limb i is added to the 64-bit pair[i]. So the sum is spread over two interleaved
// accumulators, for even and for odd i, and every product is one multiply-add. The shift only renames registers.
template <int Lanes, int N>
class RunningSum {
    using G = Group<Lanes>;

public:
    // Starts from x's lowest limbs.
    template <int Size>
    FPA_DEVICE void set(const uint32_t (&x)[Size])
    {
        FPA_UNROLL
        for (int i = 0; i < N; i += 2) pair[i] = join(x[i + 1], x[i]);
    }

    // Adds digit * a, leaving out a's limbs under `first`. `Full` keeps the carry out of the top pair. There can be one
    // only if `reduce` gave that pair both a limb from the lane above and an `extra` limb.
    template <bool Full = false, int Size>
    FPA_DEVICE void add(const uint32_t (&a)[Size], uint32_t digit, int first = 0)
    {
        ptx::Chain odd;
        add_products(odd, 1, a, digit, first);
        next_over = Full ? odd.finish() : 0;
        ptx::Chain even;
        add_products(even, 0, a, digit, first);
        over = even.finish(over);
    }

    // Ends a row. `word` is -1 / m mod B. `extra` is a limb to add just above this lane's N, before the shift.
    template <int Size>
    FPA_DEVICE void reduce(const uint32_t (&m)[Size], uint32_t word, uint32_t extra = 0)
    {
        ptx::Chain odd;
        const uint32_t lowest = odd.add(uint32_t(pair[0]), below);
        pair[0] = join(uint32_t(pair[0] >> 32), lowest);
        const uint32_t digit = G::from_bottom(lowest * word);
        add_products(odd, 1, m, digit, 0);
        next_over = odd.finish(next_over);
        ptx::Chain even;
        add_products(even, 0, m, digit, 0);
        over = even.finish(over);

        // The bottom lane's lowest limb is now zero, which is what the top lane must get.
        const uint32_t arrived = Lanes == 1 ? 0 : G::from(G::lane() + 1, uint32_t(pair[0]));
        below = uint32_t(pair[0] >> 32);
        FPA_UNROLL
        for (int i = 0; i < N - 1; i++) pair[i] = pair[i + 1];
        pair[N - 1] = uint64_t(over) + arrived + extra;
        over = next_over;
        next_over = 0;
    }

    // Propagates the waiting carries, and returns the sum, minus m if it is at least m.
    template <class W>
    FPA_DEVICE Slice<W> result(const Slice<W> &m) const
    {
        Slice<W> sum = {};
        ptx::Chain chain;
        FPA_UNROLL
        for (int i = 0; i < N; i++)
            sum.limb[i] = chain.add(uint32_t(pair[i]), i > 0 ? uint32_t(pair[i - 1] >> 32) : below);
        uint32_t above = chain.finish(uint32_t(pair[N - 1] >> 32), over);
        if constexpr (N < W::LIMBS) {
            sum.limb[N] = above;
            above = 0;
        } else if constexpr (Lanes > 1) {
            const uint32_t carry = limbs::add_words(sum.limb, G::from_below(above));
            above = G::from_top(above) + slice::ripple(sum, carry);
        }
        return reduce_once(sum, above, m);
    }

private:
    template <int Size>
    FPA_DEVICE void add_products(ptx::Chain &chain, int parity, const uint32_t (&a)[Size], uint32_t digit, int first)
    {
        FPA_UNROLL
        for (int i = parity; i < N; i += 2)
            if (i >= first) chain.multiply_add(pair[i], a[i], digit);
    }

    uint64_t pair[N] = {};
    uint32_t below = 0;     // the high limb of the pair that has left, at limb 0
    uint32_t over = 0;      // carries, at limb N
    uint32_t next_over = 0; // and within a row, at the next
};

// CIOS for a group of one lane, fully unrolled.
template <class W, int Limbs, modulus_kind Kind>
FPA_DEVICE Slice<W> montgomery_in_lane(const Slice<W> &a, const Slice<W> &b, const Modulus<W, Limbs, Kind> &m)
{
    RunningSum<1, Limbs> sum;
    FPA_UNROLL
    for (int j = 0; j < Limbs; j++) {
        sum.add(a.limb, b.limb[j]);
        sum.reduce(m.value.limb, m.word);
    }
    return sum.result(m.value);
}

// The same for a square, from three quarters of the limb products. Row j adds limb j times itself and times twice the
// limbs above it. It takes those from 2 a, so that a itself need not stay in registers.
template <class W, int Limbs, modulus_kind Kind>
FPA_DEVICE Slice<W> montgomery_square_in_lane(const Slice<W> &a, const Modulus<W, Limbs, Kind> &m)
{
    uint32_t doubled[Limbs + 1];
    FPA_UNROLL
    for (int i = 0; i <= Limbs; i++)
        doubled[i] = ptx::funnel_left(i > 0 ? a.limb[i - 1] : 0, i < Limbs ? a.limb[i] : 0, 1);
    const uint32_t top_bit = 0 - doubled[Limbs];

    RunningSum<1, Limbs> sum;
    FPA_UNROLL
    for (int j = 0; j < Limbs; j++) {
        const uint32_t digit = ptx::funnel_right(doubled[j], doubled[j + 1], 1);
        doubled[j] = digit;
        doubled[j + 1] &= ~1U;
        sum.add(doubled, digit, j);
        sum.reduce(m.value.limb, m.word, j + 1 < Limbs ? digit & top_bit : 0);
    }
    return sum.result(m.value);
}

// product / R mod m, in one lane: only the rows of m, each of which brings in a limb of the product's high half.
template <int Limbs, class W>
FPA_DEVICE Slice<W> montgomery_reduction(const uint32_t (&product)[2 * Limbs], const Slice<W> &m, uint32_t word)
{
    RunningSum<1, Limbs> sum;
    sum.set(product);
    FPA_UNROLL
    for (int j = 0; j < Limbs; j++) sum.reduce(m.limb, word, product[Limbs + j]);
    return sum.result(m);
}

// For a group of one lane: one level of Karatsuba's product, and then the reduction. A second level is no faster.
template <bool Square, class W, int Limbs, modulus_kind Kind>
FPA_DEVICE Slice<W> montgomery_by_karatsuba(const Slice<W> &a, const Slice<W> &b, const Modulus<W, Limbs, Kind> &m)
{
    uint32_t product[2 * Limbs];
    limbs::karatsuba<Square, 1>(product, a.limb, b.limb);
    return montgomery_reduction<Limbs>(product, m.value, m.word);
}

// CIOS for a group of several lanes. Each lane in turn broadcasts its limbs of b, one for each row.
//
// In a square, limb i of lane p times limb j of lane q would come up twice: in q's turn and in p's. So row j of any
// turn multiplies by each lane's limb j once, by its limbs above j twice, and not by those under j.
template <bool Square, class W, int Limbs, modulus_kind Kind>
FPA_DEVICE Slice<W> montgomery_in_group(const Slice<W> &a, const Slice<W> &b, const Modulus<W, Limbs, Kind> &m)
{
    constexpr int N = W::LIMBS;
    RunningSum<W::LANES, N> sum;
    const auto add_rows = [&](uint32_t lane, int rows) {
        FPA_UNROLL
        for (int j = 0; j < N; j++) {
            if (j >= rows) continue;
            const uint32_t digit = GroupOf<W>::from(lane, b.limb[j]);
            Slice<W> row = a;
            FPA_UNROLL
            for (int i = 1; i < N; i++)
                if (Square && i > j) row.limb[i] = ptx::funnel_left(i > j + 1 ? a.limb[i - 1] : 0, a.limb[i], 1);
            sum.template add<Square>(row.limb, digit, Square ? j : 0);
            sum.reduce(m.value.limb, m.word, Square && j + 1 < N ? ptx::select(a.top() >= TOP_BIT, digit, 0) : 0);
        }
    };
    FPA_ROLLED
    for (int lane = 0; lane < Limbs / N; lane++) add_rows(lane, N);
    add_rows(Limbs / N, Limbs % N);
    return sum.result(m.value);
}

// On the tensor cores, in four half products: (a b + q m) / B^WIDTH, where q = -a b / m mod B^WIDTH. a is first
// multiplied by B^WIDTH / R. The quotient is an integer, and each of the two high halves is too small by less than 3 in
// its guard, so rounding their sum up makes it exact.
template <class W, int Limbs, modulus_kind Kind>
FPA_DEVICE Slice<W> montgomery_by_tensor(Slice<W> a, const Slice<W> &b, const Modulus<W, Limbs, Kind> &m)
{
    if constexpr (Limbs < W::WIDTH) slice::shift_left_limbs(a, W::WIDTH - Limbs, 0);
    slice::TensorSpace<W> space = slice::tensor_factors(a, b);
    Guarded<W> sum = space.high_half();
    space.set_a(space.unrolled_low_half());
    space.set_b(m.low_field(FIELD_NEGATED_INVERSE));
    space.set_a(space.unrolled_low_half());
    space.set_b(m.value);
    const Guarded<W> multiple = space.high_half();

    slice::add_word(sum.limbs, uint32_t((uint64_t(sum.guard) + multiple.guard + 6) >> 32));
    return add_residues(sum.limbs, multiple.limbs, m.value);
}

// a b / R mod m. `Square` promises that a and b are equal.
template <bool Square = false, class W, int Limbs, modulus_kind Kind>
FPA_DEVICE Slice<W> montgomery_product(const Slice<W> &a, const Slice<W> &b, const Modulus<W, Limbs, Kind> &m)
{
    static_assert(Kind != MODULUS_ANY, "R has no inverse modulo an even number");
    if constexpr (W::METHOD == METHOD_TENSOR)
        return montgomery_by_tensor(a, b, m);
    else if constexpr (W::LANES > 1)
        return montgomery_in_group<Square>(a, b, m);
    else if constexpr (W::KARATSUBA && Limbs == W::LIMBS)
        return montgomery_by_karatsuba<Square>(a, b, m);
    else if constexpr (Square)
        return montgomery_square_in_lane(a, m);
    else
        return montgomery_in_lane(a, b, m);
}

// A factor for montgomery_product: congruent to a, and under R. If a's type has exactly R's limbs, that is a itself.
// Otherwise it is a mod m.
template <class W, int Parts, int Limbs, modulus_kind Kind>
FPA_DEVICE Slice<W> under_radix(Environment &env, const Integer<W, Parts> &a, const Modulus<W, Limbs, Kind> &m)
{
    if constexpr (Parts * W::WIDTH == Limbs)
        return a.part[0];
    else
        return residue(env, a, m.value);
}

// The Montgomery product of two results of under_radix, in [0, m). Where those were not reduced, the product is only
// under R, and is reduced here. One comparison of it costs less than one of each factor, and copies neither.
template <bool Square, class W, int Limbs, modulus_kind Kind>
FPA_DEVICE Integer<W> reduced_product(Environment &env, const Slice<W> &a, const Slice<W> &b,
                                      const Modulus<W, Limbs, Kind> &m)
{
    const Integer<W> r = {montgomery_product<Square>(a, b, m)};
    if constexpr (W::WIDTH == Limbs) return {residue(env, r, m.value)};
    return r;
}

template <class W, class A, class B, class M>
FPA_DEVICE Integer<W> mont_mul(Environment &env, const A &a, const B &b, const M &m)
{
    const Slice<W> x = under_radix(env, a, m);
    return reduced_product<false>(env, x, under_radix(env, b, m), m);
}

template <class W, class A, class M>
FPA_DEVICE Integer<W> mont_sqr(Environment &env, const A &a, const M &m)
{
    const Slice<W> x = under_radix(env, a, m);
    return reduced_product<true>(env, x, x, m);
}

template <class W, class A, class M>
FPA_DEVICE Integer<W> to_mont(Environment &env, const A &a, const M &m)
{
    return {montgomery_product(under_radix(env, a, m), m.low_field(FIELD_R_SQUARED), m)};
}

template <class W, class A, class M>
FPA_DEVICE Integer<W> from_mont(Environment &env, const A &a, const M &m)
{
    return {montgomery_product(under_radix(env, a, m), m.unit(), m)};
}

} // namespace fpa::integer
