// Making the record of a modulus.
#pragma once

#include "integer_gcd.cuh"
#include "modular.cuh"
#include "slice_product.cuh"

namespace integer {

// For m > 0, and R = 2^bits.
template <class W>
FPA_DEVICE PreparedModulus<W> prepare(Environment & /*env*/, const Integer<W> &m, uint64_t bits)
{
    PreparedModulus<W> p;
    p.value = m.part[0];
    p.length = slice::bit_length(p.value);
    p.normalised = shifted_left(m, W::BITS - p.length).part[0];
    p.reciprocal = slice::half_reciprocal(p.normalised);

    Integer<W, 2> ones = {};
    slice::flip(ones.part[0], ONES);
    slice::flip(ones.part[1], ONES);
    truncate(ones, 2 * int(bits));
    p.r_squared = add_residues(remainder_out_of_line(ones, p.value), from_word<W>(1), p.value);

    // x (2 + m x) is right to twice as many bits as x.
    p.negated_inverse = from_word<W>(negated_inverse(low_limb(p.value)));
    FPA_ROLLED
    for (int right = 32; right < int(bits); right *= 2) {
        Slice<W> factor = slice::multiply_by_rows(p.value, p.negated_inverse).low;
        slice::add_word(factor, 2);
        p.negated_inverse = slice::multiply_by_rows(factor, p.negated_inverse).low;
    }
    return p;
}

} // namespace integer
