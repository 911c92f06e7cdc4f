// Modular inverses, for odd and even moduli, by the divsteps of integer/gcd.cuh. See
// docs/internals/integer-algorithms.md, "Divisors and inverses".
#pragma once

#include "integer/gcd.cuh"
#include "integer/mul.cuh"
#include "modular/modular.cuh"

namespace fpa::integer {

// Returns 1 / a mod m, and whether that inverse exists. Divsteps need an odd modulus. If m is even, a must be odd, and
// the two change places: with x = 1 / m mod a, m x = 1 + y a, and the inverse is m - y.
template <class W>
FPA_DEVICE Both<Slice<W>, bool> invert_mod_any(const Slice<W> &a, const Slice<W> &m)
{
    const bool even = (low_limb(m) & 1) == 0;
    const bool both_even = (low_limb(a) & 1) == 0 && even;
    Slice<W> odd = slice::select(even, a, m);
    odd.limb[0] |= GroupOf<W>::is_bottom();
    Both<Slice<W>, bool> x = invert_mod_odd(slice::select(even, m, a), odd);
    if (GroupOf<W>::somewhere(even)) {
        Environment quiet = {};
        Slice<W> inverse = m;
        slice::subtract(inverse, divide(quiet, product(m, x.first), odd).first.part[0]);
        x.first = slice::select(even, slice::select(slice::bit_length(odd) == 1, odd, inverse), x.first);
    }
    return {x.first, x.second && !both_even};
}

// 1 / a mod m. If there is no inverse, the result is 0 and DIVIDED_BY_ZERO is raised.
template <class W, int Parts, int Limbs, modulus_kind Kind>
FPA_DEVICE Integer<W> invert(Environment &env, const Integer<W, Parts> &a, const Modulus<W, Limbs, Kind> &m)
{
    Slice<W> x = a.part[0];
    if constexpr (Parts > 1) x = residue(env, a, m.value);
    Both<Slice<W>, bool> inverse;
    if constexpr (Kind == MODULUS_ANY)
        inverse = invert_mod_any(x, m.value);
    else
        inverse = invert_mod_odd(x, m.value);
    slice::mask(inverse.first, inverse.second ? ONES : 0);
    env.flags |= inverse.second ? 0 : DIVIDED_BY_ZERO;
    return {inverse.first};
}

} // namespace fpa::integer
