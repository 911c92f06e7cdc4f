// Exact products of integers, by the layout's method: two halves on the tensor cores, an unrolled product in one lane,
// or schoolbook rows. See docs/internals/algorithms.md, "Products".
#pragma once

#include "integer/integer.cuh"
#include "slice/product.cuh"

namespace fpa::integer {

// Whether products are fully unrolled in one lane. With more limbs, a product and its factors would not fit the
// registers.
template <class W>
constexpr bool BY_COLUMNS = W::LANES == 1 && W::LIMBS <= 16;

// a * b. `Square` promises that a and b are equal.
template <bool Square = false, class W>
FPA_DEVICE Integer<W, 2> product(const Slice<W> &a, const Slice<W> &b)
{
    Product<W> p;
    if constexpr (W::METHOD == METHOD_TENSOR) {
        slice::TensorSpace<W> space = slice::tensor_factors(a, b);
        const Guarded<W> high = space.high_half();
        p = slice::join_halves(high, space.unrolled_low_half());
    } else if constexpr (BY_COLUMNS<W>) {
        p = slice::multiply_by_columns<0, Square>(a, b);
    } else {
        p = slice::multiply_by_rows<true>(a, b);
    }
    return {{p.low, p.high}};
}

// a * b mod 2^BITS.
template <class W>
FPA_DEVICE Slice<W> low_product(const Slice<W> &a, const Slice<W> &b)
{
    Slice<W> low;
    if constexpr (W::METHOD == METHOD_TENSOR)
        low = slice::tensor_factors(a, b).unrolled_low_half();
    else if constexpr (W::LANES == 1 && W::LIMBS <= 32)
        limbs::multiply_low(low.limb, a.limb, b.limb);
    else
        low = slice::multiply_by_rows<true>(a, b).low;
    return low;
}

// The same as `product`, for an operation that does nothing else. It can then unroll a long product in one lane.
template <bool Square, class W>
FPA_DEVICE Integer<W, 2> lone_product(const Slice<W> &a, const Slice<W> &b)
{
    Integer<W, 2> p = {};
    if constexpr (slice::BANDED<W>)
        slice::whole_by_halves<Square>(p.part[0], p.part[1], a, b);
    else if constexpr (W::METHOD == METHOD_TRUNCATED && !BY_COLUMNS<W>)
        slice::whole_in_bands<Square>(p.part[0].limb, p.part[1].limb, a.limb, b.limb);
    else
        p = product<Square>(a, b);
    return p;
}

template <class W>
FPA_DEVICE Integer<W, 2> mul(Environment & /*env*/, const Integer<W> &a, const Integer<W> &b)
{
    return lone_product<false>(a.part[0], b.part[0]);
}

template <class W>
FPA_DEVICE Integer<W, 2> sqr(Environment & /*env*/, const Integer<W> &a)
{
    return lone_product<true>(a.part[0], a.part[0]);
}

} // namespace fpa::integer
