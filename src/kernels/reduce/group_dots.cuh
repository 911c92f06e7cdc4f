// Dots by a few groups of lanes each, so that a warp works on several entries at once. It suits narrow numbers, in dots
// that are short or in which few terms are large enough to matter. See docs/internals/matrix-algorithms.md, "Dots in
// one round".
#pragma once

#include "reduce/dot_round.cuh"

namespace fpa::matrix {

// `split` neighbouring groups that compute one entry. The result must fit the layout W of the factors. The whole warp
// calls every method.
template <class W, int Words>
class GroupDot {
    using G = GroupOf<W>;
    using Own = GroupWindow<W, true, Words>;

public:
    // Groups for which the entry is not `wanted` stay in step, but read and store nothing.
    // NOLINTNEXTLINE(readability-non-const-parameter): the window writes there
    FPA_DEVICE GroupDot(const Entry &entry, bool is_wanted, uint32_t its_split, uint32_t *stashes)
        : dot(job_if(entry, is_wanted), entry.of.header.options, its_split * W::LANES, 32 * Own::COLUMNS), of(entry.of),
          wanted(is_wanted), split(its_split), part(warp_lane() / W::LANES & (split - 1)), window(stashes)
    {
    }

    // Returns false, in the first of the groups, if Ziv's test fails and the entry is not stored.
    FPA_DEVICE bool run()
    {
        add_terms();
        window.join(split);
        Slice<LooseLayout<W::LANES, Words>> sum;
        FPA_UNROLL
        for (int i = 0; i < Words; i++) sum.limb[i] = window.sum[i];

        // What each term lacks is under one unit.
        const uint32_t lacking = ptx::ballot(left_out || window.rest != NO_EXPONENT) >> (warp_lane() - G::lane());
        const int error_bits = lacking & ptx::low_mask(split * W::LANES) ? 32 : 0;
        const bool stores = wanted && part == 0;
        Outline outline;
        Guarded<W> head;
        const bool decided = dot.conclude(outline, head, sum, window.over, error_bits, of.header.prec, window.stash);
        store_sum(of, dot.r.start, outline, head, stores && decided);

        static_assert(Own::COLUMNS <= Own::LENGTH + STASH_MARGIN(Words));
        if constexpr (Own::COLUMNS > Own::LENGTH) { // the sum reached into the stash's margin
            FPA_UNROLL
            for (int i = 0; i < Words; i++) window.stash[G::lane() * Words + i] = 0;
            ptx::sync_warp();
        }
        return decided || !stores;
    }

private:
    // An entry that is not wanted has nothing to add.
    static FPA_DEVICE DotJob job_if(const Entry &entry, bool wanted)
    {
        DotJob job = job_of(entry);
        job.terms = wanted ? job.terms : 0;
        job.adds = wanted ? job.adds : 0;
        return job;
    }

    // Which of this group's 32 terms from number `first` on reach the window. The others count as left out.
    FPA_DEVICE uint32_t find_weighty(uint32_t first)
    {
        const uint32_t count = lesser((uint32_t(of.terms) - first + split - 1) >> ptx::trailing_zeros(split), 32U);
        uint32_t t = first + G::lane() * split + part;
        Dot::Headers next(dot, t, split * W::LANES);
        uint32_t weighty = 0;
        FPA_UNROLL_FOUR_TIMES
        for (uint32_t i = 0; i < count; i += W::LANES, t += split * W::LANES) {
            const int32_t exponent = next.take(t < dot.terms).exponent;
            weighty |= G::ballot(exponent > dot.least()) << i;
            left_out |= exponent != NO_EXPONENT && exponent <= dot.least();
        }
        return weighty;
    }

    FPA_DEVICE void add_terms()
    {
        const typename Own::Reach reach(dot.base, 32 * Own::COLUMNS);
        if (of.adds) {
            const Dot::Term c = dot.addend();
            const bool adds = part == 0 && c.exponent != NO_EXPONENT;
            window.put({{{}, adds ? Own::load(of.r.place, dot.r.start) : Slice<W>{}}});
            window.add(adds ? c.exponent : NO_EXPONENT, c.negative, reach);
        }
        FPA_ROLLED
        for (uint32_t first = 0; first < of.terms; first += 32 * split) {
            FPA_ROLLED
            for (uint32_t weighty = find_weighty(first); ptx::any(weighty != 0); weighty &= weighty - 1) {
                const uint32_t t = first + uint32_t(ptx::trailing_zeros(weighty)) * split + part;
                const Dot::Term term = Dot::Headers(dot, t, 0).take(weighty != 0);
                Slice<W> factors[2] = {};
                FPA_UNROLL
                for (int k = 0; k < 2; k++)
                    if (weighty != 0)
                        factors[k] = Own::load((k == 0 ? of.a : of.b).place, (k == 0 ? dot.a : dot.b).index(t));
                window.put(integer::product(factors[0], factors[1]));
                window.add(term.exponent, term.negative, reach);
            }
        }
    }

    const Dot dot;
    const reduction_header &of;
    const bool wanted;
    const uint32_t split, part;
    Own window;
    bool left_out = false; // a whole term lies under the window
};

// The kernel. Its template arguments are those of `sum`.
template <class W, bool IsDot, int Words, bool Tabled>
FPA_DEVICE void group_dots(const dots_launch &launch)
{
    using Own = GroupWindow<W, IsDot, Words>;
    const reduction_header &of = launch.of;
    uint32_t *stashes = Own::own_stashes(of.warps);
    Own::clear_stashes(stashes);
    const int shift = ptx::trailing_zeros(launch.split * W::LANES);
    const uint64_t each = 32 >> shift;
    FPA_ROLLED
    for (uint64_t first = warp_of_grid(of) * each; first < of.rows * of.cols;
         first += each * launch.blocks * of.warps) {
        const uint64_t index = first + (warp_lane() >> shift);
        const Entry entry(of, lesser(index, of.rows * of.cols - 1), Addressing<Tabled>{});
        const bool wanted = index < of.rows * of.cols && entry.is_wanted() && (!of.pending || of.pending[index]);
        if (!ptx::any(wanted)) continue;
        entry.note_rare(RARE_ONE_ROUND);
        const bool done = GroupDot<W, Words>(entry, wanted, launch.split, stashes).run();
        FPA_ROLLED
        for (uint32_t left = ptx::ballot(!done && GroupOf<W>::is_bottom()); left != 0; left &= left - 1) {
            const Entry failed(of, first + uint32_t(ptx::trailing_zeros(left) >> shift), Addressing<Tabled>{});
            dot_by_rounds<W, Words>(of.header, of.warps, job_of(failed), stashes);
        }
    }
}

} // namespace fpa::matrix
