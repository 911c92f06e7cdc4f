// Modular products of plain residues, not in Montgomery form. Any modulus takes Barrett's reduction. The primes of SM2
// and P-256, which are generalised Mersenne numbers, take *folding*: a reduction by sums alone. B is 2^32. See
// docs/internals/integer-algorithms.md, "Moduli".
#pragma once

#include "integer/mul.cuh"
#include "modular/modular.cuh"

namespace fpa::integer {

// x mod m, for x < m^2. x shifts left as m did to become the fraction d, and the quotient is 2 x times the record's
// reciprocal 1 / (2 d).
//
// That product is too small, in the guard, by less than the sum of: HIGH_HALF_ERROR; 1 for the bits under the guard; 1
// for clearing a last bit that may be a sticky bit; 4 for the reciprocal's own error; and 5 because only top limbs
// stand for x's low part and for its product with the reciprocal's guard. BIAS covers that, so the quotient is exact
// unless its fraction is very small. Then it may be one too large, and the remainder is so near 0 that its top bit is a
// sign.
template <class W, class M>
FPA_DEVICE Slice<W> barrett_remainder(Environment &env, Integer<W, 2> x, const M &m)
{
    using G = GroupOf<W>;
    constexpr uint32_t BIAS = slice::HIGH_HALF_ERROR<W> + 12;
    const int zeros = W::BITS - m.length();
    const bool shifts = G::somewhere(zeros > 0);
    if (shifts) x = resized<2>(shifted_left(x, zeros));

    const Guarded<W> reciprocal = m.reciprocal();
    Guarded<W> q = slice::multiply_high(x.part[1], reciprocal.limbs);
    const uint64_t of_high = uint64_t(G::from_top(x.part[1].top())) * reciprocal.guard >> 32;
    const uint32_t of_low = G::from_top(uint32_t(uint64_t(x.part[0].top()) * reciprocal.limbs.top() >> 32));
    const uint64_t guard = (G::from_bottom(q.guard) & ~1U) + of_high + of_low + BIAS;
    slice::add_word(q.limbs, uint32_t(guard >> 32));
    slice::shift_left(q.limbs, 1, uint32_t(guard));

    Slice<W> d = m.normalised();
    Slice<W> rest = x.part[0];
    slice::subtract(rest, low_product(q.limbs, d));
    const bool doubtful = uint32_t(guard) << 1 < 2 * BIAS;
    if (G::somewhere(doubtful)) {
        const bool negative = G::from_top(rest.top()) >= TOP_BIT && doubtful;
        slice::mask(d, negative ? ONES : 0);
        slice::add(rest, d);
        env.rare |= negative ? RARE_BARRETT_FIX : 0;
    }
    return shifts ? shifted_right(rest, zeros) : rest;
}

// Whether products modulo this kind of modulus are reduced by folding, which needs the whole number in one lane.
template <class W, modulus_kind Kind>
constexpr bool FOLDS = W::LANES == 1 && (Kind == MODULUS_SM2 || Kind == MODULUS_P256);

// Adds top * B^8 to eight columns. Modulo the SM2 prime B^8 is B^7 + B^3 - B^2 + 1, and modulo P-256's it is
// B^7 - B^6 - B^3 + 1.
template <modulus_kind Kind>
FPA_DEVICE void fold(int64_t *column, int64_t top)
{
    column[7] += top;
    column[Kind == MODULUS_SM2 ? 2 : 6] -= top;
    column[3] += Kind == MODULUS_SM2 ? top : -top;
    column[0] += top;
}

// p mod the SM2 or P-256 prime, with no multiplication. The top eight limbs fold into signed 64-bit columns, and then
// the top column's own high limb. That leaves a sum within a few B^7 of [0, m), and so nearly always inside it.
//
// With `Secret`, a little less is folded, so that the sum is in [0, 2 m). It then always ends with one conditional
// subtraction, and no branch.
template <bool Secret = false, class W, modulus_kind Kind>
FPA_DEVICE Slice<W> folded(Environment &env, const Integer<Layout<1, 8>, 2> &p, const Modulus<W, 8, Kind> &m)
{
    int64_t column[16];
    FPA_UNROLL
    for (int i = 0; i < 16; i++) column[i] = p.part[i / 8].limb[i % 8];
    FPA_UNROLL
    for (int i = 7; i >= 0; i--) fold<Kind>(column + i, column[i + 8]);
    constexpr int64_t MARGIN = Secret ? 1 << 16 : 0;
    const int32_t top = int32_t((column[7] - MARGIN) >> 32);
    column[7] = uint32_t(column[7] - MARGIN) + MARGIN;
    fold<Kind>(column, top);

    Slice<W> r = {};
    int64_t carry = 0;
    FPA_UNROLL
    for (int i = 0; i < 8; i++) {
        carry += column[i];
        r.limb[i] = uint32_t(carry);
        carry >>= 32;
    }
    if (Secret || carry != 0 || r.limb[7] >= m.value.limb[7]) {
        env.rare |= Secret ? 0 : RARE_SPARSE_FIX;
        FPA_UNROLL
        for (int i = 8; i < W::LIMBS; i++) r.limb[i] = uint32_t(i == 8 ? carry : carry >> 32);
        if (!Secret && carry < 0)
            slice::add(r, m.value);
        else
            r = reduce_once(r, W::LIMBS == 8 ? uint32_t(carry) : 0, m.value);
    }
    return r;
}

// a b mod the SM2 or P-256 prime, for any a and b under B^8.
template <bool Square, bool Secret = false, class W, modulus_kind Kind>
FPA_DEVICE Slice<W> folded_product(Environment &env, const Slice<W> &a, const Slice<W> &b, const Modulus<W, 8, Kind> &m)
{
    Slice<Layout<1, 8>> factors[2];
    FPA_UNROLL
    for (int i = 0; i < 8; i++) {
        factors[0].limb[i] = a.limb[i];
        factors[1].limb[i] = b.limb[i];
    }
    return folded<Secret>(env, product<Square>(factors[0], factors[1]), m);
}

// a b mod m, for residues. `Square` promises that they are equal.
template <bool Square = false, class W, int Limbs, modulus_kind Kind>
FPA_DEVICE Slice<W> multiply_residues(Environment &env, const Slice<W> &a, const Slice<W> &b,
                                      const Modulus<W, Limbs, Kind> &m)
{
    if constexpr (FOLDS<W, Kind>)
        return folded_product<Square>(env, a, b, m);
    else
        return barrett_remainder(env, product<Square>(a, b), m);
}

// A factor for multiply_residues: a mod m, or a itself if it has eight limbs and the modulus folds.
template <class W, int Parts, int Limbs, modulus_kind Kind>
FPA_DEVICE Slice<W> as_factor(Environment &env, const Integer<W, Parts> &a, const Modulus<W, Limbs, Kind> &m)
{
    if constexpr (FOLDS<W, Kind> && Parts * W::WIDTH == Limbs)
        return a.part[0];
    else
        return residue(env, a, m.value);
}

template <class W, class A, class B, class M>
FPA_DEVICE Integer<W> mulmod(Environment &env, const A &a, const B &b, const M &m)
{
    const Slice<W> x = as_factor(env, a, m);
    return {multiply_residues(env, x, as_factor(env, b, m), m)};
}

template <class W, class A, class M>
FPA_DEVICE Integer<W> sqrmod(Environment &env, const A &a, const M &m)
{
    const Slice<W> x = as_factor(env, a, m);
    return {multiply_residues<true>(env, x, x, m)};
}

} // namespace fpa::integer
