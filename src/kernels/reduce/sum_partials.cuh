// The kernel for sums across ranks. It runs one round over the terms of each listed entry, in a range of bits that the
// host chose, and leaves an unrounded *partial* (abi/protocol.h). See docs/internals/matrix-algorithms.md, "Sums across
// ranks".
#pragma once

#include "reduce/sum_terms.cuh"

namespace fpa::matrix {

// A position that bounds all regular terms of this warp's share, or 0 if there are none. It reads only headers. The
// whole warp calls it.
template <bool Dot>
FPA_DEVICE int64_t survey(const Entry &entry, Share share)
{
    int32_t exponent = NO_EXPONENT;
    for (uint64_t t = 32 * share.index + warp_lane(); t < entry.of.terms; t += 32 * share.count)
        exponent = greater(exponent, term_exponent<Dot>(entry, t));
    return highest_position(exponent);
}

// The kernel. `launch.warps` warps share each range, and add to its partial with atomics. W is the layout of a term or
// of its factors, and each lane holds `Words` words of the window.
template <class W, bool Dot, int Words, bool Tabled>
FPA_DEVICE void partials(const partial_launch &launch)
{
    using Own = GroupWindow<W, Dot, Words>;
    const reduction_header &of = launch.of;
    const uint64_t warp = warp_of_grid(of);
    const uint64_t index = warp / launch.warps;
    if (index >= launch.count) return;
    const bit_range range = launch.ranges[index];
    const Entry entry(of, range.entry, Addressing<Tabled>{});
    const Share share = {warp % launch.warps, launch.warps};
    uint64_t *partial = launch.partials + index * (PARTIAL_SUM + launch.columns);

    Findings findings = {0, 0, 0};
    if (launch.columns == 0) {
        findings.rest = survey<Dot>(entry, share);
    } else {
        uint32_t *stashes = Own::own_stashes(of.warps);
        const Total total = {reinterpret_cast<int64_t *>(stashes + Own::STASHES), Own::COLUMNS, range.base};
        Own::clear_stashes(stashes);
        total.clear();
        findings = Accumulator<W, Dot, Words>(entry, stashes).run(share, total, range.ceiling, false);
        for (uint32_t c = warp_lane(); c < launch.columns; c += 32)
            if (total.columns[c] != 0) ptx::atomic_add(partial + PARTIAL_SUM + c, uint64_t(total.columns[c]));
    }
    if (warp_lane() != 0) return;
    ptx::atomic_max(partial + PARTIAL_REST, uint64_t(findings.rest));
    ptx::atomic_or(reinterpret_cast<uint32_t *>(partial + PARTIAL_KINDS), findings.kinds);
}

} // namespace fpa::matrix
