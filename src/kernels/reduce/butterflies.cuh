// One pass of a radix-2 FFT. Each group makes a + w b and a - w b, with w b and each sum rounded to nearest. See
// docs/internals/complex.md, "The FFT".
#pragma once

#include "abi/lines.h"
#include "complex/arithmetic.cuh"
#include "launch/element.cuh"

namespace fpa::matrix {

// The kernel. With `Full`, every precision of a result is the working width.
template <class W, int Threads, bool Full>
FPA_DEVICE void butterflies(const butterfly_launch &launch)
{
    using real::choose;
    using real::negated;
    Element<W> e(launch.header, Threads);
    if (e.warp_is_idle()) return;
    const uint64_t line = e.index >> (launch.log_length - 1), j = e.index - (line << (launch.log_length - 1));
    const uint64_t reversed = join(ptx::reverse_bits(uint32_t(2 * j)), ptx::reverse_bits(uint32_t(j >> 31)));
    const butterfly at = butterfly_of(j, reversed >> (64 - launch.log_length), launch.log_length, launch.log_span);
    const auto position = [&](const lined &x, uint64_t i) {
        return (line ? fpi_offset(&x.starts, &x.starts, line) : 0) + int64_t(i) * x.step;
    };
    const auto fetch = [&](const lined &x, uint64_t i) {
        return e.template fetch<FORMAT_REAL>(x.place, position(x, i));
    };
    const auto rounding = [](int prec) { return Rounding{Full ? W::BITS : prec, NEAREST_EVEN}; };

    const auto b_re = fetch(launch.x[0], at.from[1]), b_im = fetch(launch.x[1], at.from[1]);
    const Real<W> re = e.unpack(b_re), im = e.unpack(b_im);
    Real<W> t[2] = {choose(at.is_minus_i, im, re), choose(at.is_minus_i, negated(re), im)};
    if (launch.log_span > 1) {
        // A group whose factor is 1 or -i takes an ordinary one, and drops the product.
        const bool multiplies = !at.is_one && !at.is_minus_i;
        const auto first = e.template fetch<FORMAT_REAL>(launch.cosines, multiplies ? int64_t(at.cosine) : 1);
        const auto second = e.template fetch<FORMAT_REAL>(launch.cosines, multiplies ? int64_t(at.sine) : 1);
        Real<W> cosine = e.unpack(first);
        cosine.negative = at.cosine_is_negative;
        const Real<W> sine = e.unpack(second);
        Environment own = {e.options, 0, 0, 0, 0, nullptr};
        const Real<W> x = real::fmma(own, re, cosine, im, sine, rounding(launch.prec));
        const Real<W> y = real::fmms(own, im, cosine, re, sine, rounding(launch.prec));
        t[0] = choose(multiplies, x, choose(at.is_minus_i, im, re));
        t[1] = choose(multiplies, y, choose(at.is_minus_i, negated(re), im));
        e.flags |= multiplies ? own.flags : 0;
        e.tails |= multiplies ? own.tails : 0;
    }

    const FetchedReal<W> a[2] = {fetch(launch.x[0], at.from[0]), fetch(launch.x[1], at.from[0])};
    if constexpr (W::LANES > 1) ptx::sync_warp(); // one lane writes a header that all read
    FPA_UNROLL
    for (int part = 0; part < 2; part++) {
        const lined &r = launch.r[part];
        const Rounding to = rounding(part == 0 ? launch.header.prec : launch.header.second_prec);
        const Real<W> x = e.unpack(a[part]);
        e.store(r.place, real::add(e, x, t[part], to), position(r, at.to[0]));
        e.store(r.place, real::sub(e, x, t[part], to), position(r, at.to[1]));
    }
    e.report(launch.header);
}

} // namespace fpa::matrix
