// The arithmetic-geometric mean. docs/internals/special-functions.md, "The AGM", has the error.
#pragma once

#include "function/result.cuh"

namespace fpa::real {

template <class W>
FPA_DEVICE Real<W> agm(Environment &env, Real<W> a, Real<W> b, Rounding to)
{
    using namespace elementary;
    constexpr int AGM_ERROR_BITS = 10;
    Result<W> result(env, to, a);
    const bool has_infinity = a.kind == KIND_INF || b.kind == KIND_INF;
    const bool has_zero = a.kind == KIND_ZERO || b.kind == KIND_ZERO;
    result.special(either_is_nan(a, b) || (has_infinity && has_zero), KIND_NAN);
    result.special(has_zero, KIND_ZERO);
    result.special(a.negative || b.negative, KIND_NAN);
    result.special(has_infinity, KIND_INF);
    result.exactly(order(a, b) == 0, a);
    a = result.argument(a);
    b = result.argument(b);

    // Once the two agree to half the width, their mean is within an ulp of the limit. The product's exponent is kept
    // apart, since it may be far out of the range.
    FPA_ROLLED
    for (bool apart = true; apart;) {
        const int32_t exponent = (a.exponent + b.exponent) >> 1;
        const Real<W> product = scaled(a, -a.exponent) * scaled(b, a.exponent - 2 * int64_t(exponent));
        a = scaled(a + b, -1);
        b = scaled(root(product), exponent);
        const Real<W> difference = a - b;
        apart =
            GroupOf<W>::somewhere(difference.kind == KIND_REGULAR && difference.exponent > a.exponent - W::BITS / 2);
    }
    result.offer(scaled(a + b, -1), AGM_ERROR_BITS);
    return result.rounded();
}

} // namespace fpa::real
