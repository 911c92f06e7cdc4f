// Products and sums of a float and a fraction n / d, whose two integers come as regular floats. They track whether each
// step is exact, as function/algebraic.cuh does.
#pragma once

#include "function/algebraic.cuh"

namespace fpa::real {

// x n / d
template <class W>
FPA_DEVICE Real<W> mul_q(Environment &env, const Real<W> &x, const Real<W> &n, const Real<W> &d, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    result.special(x.kind != KIND_REGULAR, x.kind, x.negative ^ n.negative ^ d.negative);
    const Real<W> near_one = result.argument(scaled(x, -x.exponent));
    result.offer(scaled(tracked_product(near_one, result.argument(n)) / result.argument(d), x.exponent), 4);
    return result.rounded();
}

// (x d + n) / d, for a positive d. A term that is negligible beside the other decides only the side.
template <class W>
FPA_DEVICE Real<W> add_q(Environment &env, const Real<W> &x, Real<W> n, Real<W> d, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    result.special(x.kind == KIND_NAN || x.kind == KIND_INF, x.kind, x.negative);
    n = result.argument(n);
    d = result.argument(d);
    const Real<W> q = n / d;
    const auto is_negligible = [&](const Real<W> &small, const Real<W> &large) {
        return small.exponent < lesser(lowest_bit(large), large.exponent - to.prec - 2) - 1 && x.kind == KIND_REGULAR;
    };
    result.hugs(is_negligible(q, x), x, x.negative == n.negative);
    result.hugs(is_negligible(x, q) && q.ternary == 0, q, x.negative == n.negative);
    const Real<W> product = tracked_product(result.argument(x), d);
    const Real<W> total = choose(x.kind == KIND_ZERO, n, product + n);
    result.special(total.kind == KIND_ZERO && total.ternary == 0, KIND_ZERO, to.mode == DOWNWARD);
    result.offer(total / d, 5 + cancelled(product.exponent, total));
    return result.rounded();
}

} // namespace fpa::real
