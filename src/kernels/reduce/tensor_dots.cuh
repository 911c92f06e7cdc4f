// Dots on the tensor cores, by one warp or a few for each entry, and what follows if one fails Ziv's test. See
// docs/internals/matrix-algorithms.md, "Dots in one round".
#pragma once

#include "reduce/tensor_window.cuh"

namespace fpa::matrix {

// One warp's part in a dot: the job, if it is `wanted`, goes to `split` neighbouring warps of the block's `warps`.
struct DotPart {
    uint32_t warps, warp, split;
    bool wanted;

    FPA_DEVICE uint32_t part() const { return warp & (split - 1); }
};

// One try, for factors of N words. Each warp has Scratch words of shared memory. Returns true in the first of the job's
// warps if Ziv's test fails. If the split is over 1, the whole block calls it, and a barrier must follow.
template <int N, int Scratch>
FPA_DEVICE bool try_dot(Environment &env, Rounding to, const DotJob &job, DotPart own)
{
    static_assert(TensorDot<N>::SCRATCH <= Scratch);
    if (!own.wanted || (own.part() > 0 && own.part() >= job.terms)) {
        if (own.split > 1) ptx::meet_block();
        return false;
    }
    TensorDot<N> dot(job, env.options, ptx::shared_memory() + own.warp * Scratch);
    dot.add_terms(own.part(), own.split);
    if (own.split > 1) {
        if (own.part() > 0) dot.make_offer();
        ptx::meet_block();
        if (own.part() > 0) return false;
        dot.take_offers(greater(lesser(own.split, job.terms), 1U) - 1, Scratch);
    }
    return !dot.conclude(env, to);
}

// After a try has `failed`, here or elsewhere in the block. Narrow factors get a second one, as if they had twice the
// words, which makes their products whole. What is left goes to dot_by_rounds, in the layout W. It reports its own
// flags.
template <class W, int Words, int N>
FPA_OUT_OF_LINE void finish_dot(const launch_header &header, DotJob job, DotPart own, bool failed)
{
    uint32_t *scratch = ptx::shared_memory() + own.warp * W::SCRATCH;
    if constexpr (N < WIDE_DOT_WORDS) {
        if (own.split > 1) {
            if (warp_lane() == 0) *scratch = failed;
            ptx::sync_block();
            own.wanted = *(scratch - own.part() * W::SCRATCH) != 0;
            ptx::sync_block();
        }
        Element<Layout<32, 4>> e(header, 32 * own.warps);
        e.rare = failed ? RARE_WIDER_ROUND : 0;
        failed = try_dot<SECOND_TRY_WORDS(N), W::SCRATCH>(e, {header.prec, header.mode}, job, own);
        e.report_rare(header);
        e.report(header);
    }
    if (failed) {
        using Window = GroupWindow<W, true, Words>;
        uint32_t *stashes = scratch + W::SCRATCH - Window::SHARED; // its products may need the rest
        ptx::sync_warp();
        Window::clear_stashes(stashes);
        dot_by_rounds<W, Words>(header, own.warps, job, stashes);
    }
    if (own.split > 1) ptx::sync_block();
}

// Does a job. W and Words are as for `sum`, and W's scratch has room for its stashes too. `to` is the header's, and the
// caller reports the flags in `env`. If the split is over 1, the whole block calls it, and it ends with a barrier.
template <class W, int Words, int N>
FPA_DEVICE void tensor_dot(Environment &env, const launch_header &header, Rounding to, const DotJob &job, DotPart own)
{
    const bool failed = try_dot<N, W::SCRATCH>(env, to, job, own);
    if (own.split > 1 ? ptx::any_of_block(failed) : failed) finish_dot<W, Words, N>(header, job, own, failed);
}

// The kernel.
template <class W, int Words, int N, bool Tabled>
FPA_DEVICE void tensor_dots(const dots_launch &launch)
{
    const reduction_header &of = launch.of;
    const uint32_t warp = uniform_warp();
    const uint32_t each = of.warps >> ptx::trailing_zeros(launch.split);
    Element<Layout<32, 4>> e(of.header, 32 * of.warps);
    FPA_ROLLED
    for (uint64_t first = uint64_t(ptx::block_index()) * each; first < of.rows * of.cols;
         first += uint64_t(launch.blocks) * each) {
        const uint64_t index = first + (warp >> ptx::trailing_zeros(launch.split));
        const Entry entry(of, lesser(index, of.rows * of.cols - 1), Addressing<Tabled>{});
        const bool wanted = index < of.rows * of.cols && entry.is_wanted() && (!of.pending || of.pending[index]);
        tensor_dot<W, Words, N>(e, of.header, {of.header.prec, of.header.mode}, job_of(entry),
                                {of.warps, warp, launch.split, wanted});
        e.rare |= wanted ? RARE_ONE_ROUND : 0;
    }
    e.report_rare(of.header);
    e.report(of.header);
}

} // namespace fpa::matrix
