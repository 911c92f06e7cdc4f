// A long array's quotients or square roots as two kernels, each in the layout that suits it. The first has one lane for
// a number, and writes the *seeds* of Newton's iteration. The second goes on from them on the tensor cores. See
// docs/internals/algorithms.md, "Newton's iteration".
//
// Both have the places of a result, a dividend, a divisor or radicand, and the seeds.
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
    }
    e.store(launch.at(3), Guarded<W>{slice::quotient(slice::nearly_half<W::WIDTH, W>(), 0, d).head, 0});
}

template <class W, bool Root, int Threads, int SeedLimbs>
FPA_DEVICE void use_seeds(const Launch<4> &launch)
{
    constexpr int START = SeedLimbs + slice::SPARE_LIMBS;
    Element<W> e(launch.header, Threads);
    if (e.warp_is_idle()) return;
    const auto first = Root ? FetchedReal<W>{} : e.template fetch<FORMAT_REAL>(launch.at(1));
    const auto last = e.template fetch<FORMAT_REAL>(launch.at(2));
    const auto seed = e.template fetch<FORMAT_INVERSE>(launch.at(3));
    e.end_fetches();
    const Slice<W> x = e.unpack(seed).limbs;
    const Real<W> b = e.unpack(last);
    const Rounding to = {launch.header.prec, launch.header.mode};
    if constexpr (Root) {
        const auto root = [&](const Slice<W> &a, uint32_t next) { return slice::root_from_seed<START>(x, a, next); };
        e.store(launch.at(0), real::extract_root(e, b, to, root));
    } else {
        const auto quotient = [&](const Slice<W> &a, uint32_t next, uint32_t /*halved*/) {
            return slice::quotient_from_seed<START>(x, a, next, b.significand);
        };
        e.store(launch.at(0), real::divide(e, e.unpack(first), b, to, quotient));
    }
    e.report_rare(launch.header);
    e.report(launch.header);
}

} // namespace fpa::seeded
