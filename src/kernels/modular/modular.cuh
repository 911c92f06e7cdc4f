// Reduction of operands modulo m, and modular sums and differences. A *residue* is a number in [0, m). An operand may
// be any integer, and is divided only if a comparison shows that it is not a residue.
#pragma once

#include "integer/div.cuh"
#include "modular/modulus.cuh"

namespace fpa::integer {

// a mod m by long division. It is rarely needed, so a kernel has one copy of it.
template <class W, int Parts>
FPA_OUT_OF_LINE Slice<W> remainder_out_of_line(Integer<W, Parts> a, Slice<W> m)
{
    Environment quiet = {};
    return divide(quiet, a, m).second.part[0];
}

template <class W>
FPA_DEVICE bool is_under(Slice<W> x, const Slice<W> &m)
{
    return slice::subtract(x, m) != 0;
}

// a mod m. An operand that is already under m, as nearly all are, costs one comparison.
template <class W, int Parts>
FPA_DEVICE Slice<W> residue(Environment &env, const Integer<W, Parts> &a, const Slice<W> &m)
{
    Slice<W> x = a.part[0];
    bool unreduced = !is_under(x, m);
    if constexpr (Parts > 1) unreduced |= !slice::is_zero(a.part[1]);
    if (GroupOf<W>::somewhere(unreduced)) {
        env.rare |= unreduced ? RARE_UNREDUCED : 0;
        x = remainder_out_of_line(a, m);
    }
    return x;
}

// One conditional subtraction, with no branch: x + above * B^WIDTH, minus m if it is at least m. The result must be
// under B^WIDTH.
template <class W>
FPA_DEVICE Slice<W> reduce_once(const Slice<W> &x, uint32_t above, const Slice<W> &m)
{
    Slice<W> reduced = x;
    if constexpr (W::LANES == 1) return slice::select(limbs::subtract(reduced.limb, m.limb, above) != 0, x, reduced);
    return slice::select(slice::subtract(reduced, m) > above, x, reduced);
}

template <class W>
FPA_DEVICE Slice<W> add_residues(Slice<W> a, const Slice<W> &b, const Slice<W> &m)
{
    const uint32_t carry = slice::add(a, b);
    return reduce_once(a, carry, m);
}

template <class W>
FPA_DEVICE Slice<W> subtract_residues(Slice<W> a, const Slice<W> &b, Slice<W> m)
{
    slice::mask(m, 0 - slice::subtract(a, b));
    slice::add(a, m);
    return a;
}

template <class W, int Parts, class M>
FPA_DEVICE Integer<W> mod(Environment &env, const Integer<W, Parts> &a, const M &m)
{
    return divide(env, a, m.value).second;
}

template <class W, class A, class B, class M>
FPA_DEVICE Integer<W> addmod(Environment &env, const A &a, const B &b, const M &m)
{
    const Slice<W> x = residue(env, a, m.value);
    return {add_residues(x, residue(env, b, m.value), m.value)};
}

template <class W, class A, class B, class M>
FPA_DEVICE Integer<W> submod(Environment &env, const A &a, const B &b, const M &m)
{
    const Slice<W> x = residue(env, a, m.value);
    return {subtract_residues(x, residue(env, b, m.value), m.value)};
}

} // namespace fpa::integer
