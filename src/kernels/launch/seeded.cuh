// A long array's quotients or square roots as two kernels, each in the layout that suits it. The first has one lane for
// a number, and writes the *seeds* of Newton's iteration. The second goes on from them on the tensor cores. See
// docs/internals/algorithms.md, "Newton's iteration".
//
// Both have the places of a result, a dividend, a divisor or radicand, and the seeds. A root's seed is the reciprocal
// of a short root. If that is half of the result already, it is kept too, in the dividend's place.
#pragma once

#include "launch/element.cuh"
#include "real/div.cuh"
#include "real/sqrt.cuh"

namespace fpa::seeded {

// A seed has the width of W, and is too small by 1 to 10 units of its last limb.
template <class W, bool Root, int Threads>
FPA_DEVICE void write_seeds(const Launch<4> &launch)
{
    Element<W> e(launch.header, Threads);
    if (e.warp_is_idle()) return;
    const Real<W> x = e.unpack(e.template fetch<FORMAT_REAL>(launch.at(2)));
    Slice<W> d = x.significand;
    if constexpr (Root) {
        slice::shift_right(d, uint32_t(x.exponent) & 1);
        d = slice::root(d, 0).head;
        if (launch.at(1).values) {
            Guarded<W> under = {d, 0};
            slice::subtract(under.limbs, {}, 1);
            e.store(launch.at(1), under);
        }
    }
    e.store(launch.at(3), Guarded<W>{slice::quotient(slice::nearly_half<W::WIDTH, W>(), 0, d).head, 0});
}

template <class W, int Threads, int SeedLimbs>
FPA_DEVICE void divide(const Launch<4> &launch)
{
    Element<W> e(launch.header, Threads);
    if (e.warp_is_idle()) return;
    const auto dividends = e.template fetch<FORMAT_REAL>(launch.at(1));
    const auto divisors = e.template fetch<FORMAT_REAL>(launch.at(2));
    const auto seeds = e.template fetch<FORMAT_INVERSE>(launch.at(3));
    e.end_fetches();
    const Slice<W> x = e.unpack(seeds).limbs;
    const Real<W> b = e.unpack(divisors);
    const auto quotient = [&](const Slice<W> &a, uint32_t next, uint32_t /*halved*/) {
        return slice::quotient_from_seed<SeedLimbs + slice::SPARE_LIMBS>(x, a, next, b.significand);
    };
    e.store(launch.at(0), real::divide(e, e.unpack(dividends), b, {launch.header.prec, launch.header.mode}, quotient));
    e.report_rare(launch.header);
    e.report(launch.header);
}

template <class W, int Threads, int SeedLimbs>
FPA_DEVICE void take_roots(const Launch<4> &launch)
{
    constexpr int START = SeedLimbs + slice::SPARE_LIMBS;
    constexpr bool HAS_HALVES = START == slice::HALF<W>;
    Element<W> e(launch.header, Threads);
    if (e.warp_is_idle()) return;
    const auto halves = HAS_HALVES ? e.template fetch<FORMAT_INVERSE>(launch.at(1)) : FetchedInverse<W>{};
    const auto radicands = e.template fetch<FORMAT_REAL>(launch.at(2));
    const auto seeds = e.template fetch<FORMAT_INVERSE>(launch.at(3));
    e.end_fetches();
    const Slice<W> x = e.unpack(seeds).limbs;
    const auto root = [&](const Slice<W> &a, uint32_t next) {
        if constexpr (HAS_HALVES)
            return slice::root_from_half(x, e.unpack(halves).limbs, a, next);
        else
            return slice::root_from_seed<START>(x, a, next);
    };
    e.store(launch.at(0), real::extract_root(e, e.unpack(radicands), {launch.header.prec, launch.header.mode}, root));
    e.report_rare(launch.header);
    e.report(launch.header);
}

} // namespace fpa::seeded
