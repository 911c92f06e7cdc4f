// Residues: reducing operands, sums and differences.
#pragma once

#include "integer/div.cuh"
#include "modular/modulus.cuh"

namespace integer {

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

// An operand mod m. Those that are under m already, as nearly all are, cost a comparison.
template <class W, int Parts>
FPA_DEVICE Slice<W> residue(Environment &env, const Integer<W, Parts> &a, const Slice<W> &m)
{
    Slice<W> x = a.part[0];
    bool unreduced = !is_under(x, m);
    if constexpr (Parts > 1) unreduced |= !slice::is_zero(a.part[1]);
    if (GroupOf<W>::somewhere(unreduced)) {
        env.flags |= unreduced ? RARE_UNREDUCED : 0;
        x = remainder_out_of_line(a, m);
    }
    return x;
}

// x + above * B^WIDTH, less m if it is not under m. That must fit.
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

} // namespace integer
