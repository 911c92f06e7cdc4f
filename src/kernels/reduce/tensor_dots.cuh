// Dots on the tensor cores, by one warp or a few for each entry. All 32 lanes work on each product, so its latency is
// low. See docs/internals/matrix-algorithms.md, "Dots in one round".
#pragma once

#include "reduce/dot_round.cuh"

namespace fpa::matrix {

// One warp's share of a job whose factors and result have at most N words, a multiple of 8. The window has N + 8 words,
// as the high half of a product has, and each lane holds K of them as 64-bit columns. The whole warp calls every
// method.
//
// A term is aligned by shifting its factor from a. So the products of terms of one sign add up in the tensor cores'
// accumulators, which are *folded* into the columns only now and then.
template <int N>
class TensorDot {
    using Half = tensor::Half<N, true>;
    static constexpr int SUMS = N + 8;
    static constexpr int K = (SUMS + 31) / 32;
    static constexpr int LOADS = (N + 31) / 32; // of b's words by each lane
    static constexpr bool FETCHES_AHEAD = K <= 5;

    // A product adds under 2^16 * 4 N to a coefficient.
    static constexpr uint32_t MOST_UNFOLDED = Half::ONE_BATCH ? (1 << 13) / N : 1;

    // Shared memory: the factors between their margins, and the planes of the product's sums. a has 8 more words, in
    // its lower margin.
    static constexpr int A = tensor::A_MARGIN;
    static constexpr int B = A + N + tensor::A_MARGIN + tensor::B_MARGIN;
    static constexpr int LOW = B + N + tensor::B_MARGIN;
    static constexpr int HIGH = LOW + tensor::spread(SUMS);

    // A truncated product lacks under 2^LACKING_BITS units.
    static constexpr int LACKING_BITS = 23;

public:
    static constexpr int SCRATCH = HIGH + tensor::spread(SUMS);
    static_assert(SCRATCH <= TENSOR_DOT_WORDS(N) && 32 * K <= SCRATCH - LOW && 64 * K < SCRATCH);

    FPA_DEVICE TensorDot(const DotJob &job, uint32_t options, uint32_t *scratch)
        : dot(job, options, 32, 32 * SUMS), memory(scratch)
    {
        // The margins are 32 quads.
        const uint32_t word = 4 * warp_lane();
        ptx::sync_warp();
        ptx::store_quad(memory + word + (word < A ? 0 : word < B - N ? N : 2 * N), {});
    }

    // Adds the terms whose number is `part` modulo `split`, a power of two up to 32. The first part has the addend too.
    FPA_DEVICE void add_terms(uint32_t part, uint32_t split)
    {
        uint32_t addend[K + 1] = {};
        const int under = part == 0 ? fetch_addend(addend) : 0;
        const bool own = (warp_lane() & (split - 1)) == part;
        Dot::Term term = dot.first_term;
        FPA_ROLLED
        for (uint32_t first = 0; first < dot.terms; first += 32) {
            const uint32_t t = first + warp_lane();
            if (first > 0) term = Dot::Headers(dot, t, 0).take(t < dot.terms);
            add_batch(t, {own ? term.exponent : NO_EXPONENT, term.negative});
        }
        FPA_UNROLL
        for (int i = 0; i < K; i++) {
            const int64_t bits = ptx::funnel_right(addend[i], addend[i + 1], uint32_t(under));
            columns[i] += dot.addend().negative ? -bits : bits;
        }
    }

    // Leaves the columns, and whether they are inexact, in this warp's shared memory.
    FPA_DEVICE void make_offer() const
    {
        ptx::sync_warp();
        FPA_UNROLL
        for (int i = 0; i < K; i++) reinterpret_cast<int64_t *>(memory)[32 * i + warp_lane()] = columns[i];
        if (warp_lane() == 0) memory[64 * K] = inexact;
    }

    // Adds what the next `count` warps have left, whose shared memory is `apart` words apart.
    FPA_DEVICE void take_offers(uint32_t count, uint32_t apart)
    {
        inexact |= ptx::any(warp_lane() < count && memory[(warp_lane() + 1) * apart + 64 * K] != 0);
        FPA_UNROLL_FOUR_TIMES
        for (uint32_t other = 1; other <= count; other++) {
            const int64_t *offer = reinterpret_cast<const int64_t *>(memory + other * apart);
            FPA_UNROLL
            for (int i = 0; i < K; i++) columns[i] += offer[32 * i + warp_lane()];
        }
    }

    // Rounds and stores the result. Returns false, having done neither, if Ziv's test fails.
    FPA_DEVICE bool conclude(Environment &env, Rounding to) const
    {
        using R = LooseLayout<32, LOADS>;
        Slice<LooseLayout<32, K>> sum;
        int64_t carry = 0;
        FPA_UNROLL
        for (int i = 0; i < K; i++) {
            carry += columns[i];
            sum.limb[i] = uint32_t(carry);
            carry >>= 32;
        }
        Outline outline;
        Guarded<R> head;
        if (!dot.conclude(outline, head, sum, uint32_t(carry),
                          inexact ? LACKING_BITS + 32 - ptx::leading_zeros(dot.terms) : 0, to.prec, memory + LOW))
            return false;
        Real<R> x = round_sum(env, outline, head, to);

        const place &at = dot.r.at;
        if (GroupOf<R>::is_top()) {
            if (x.kind != KIND_REGULAR) x.significand.top() = STORED_KIND(x.kind);
            at.headers[dot.r.start] =
                uint32_t(x.kind == KIND_REGULAR ? x.exponent : EXPONENT_SPECIAL) << 1 | x.negative;
            if (at.ternary) at.ternary[dot.r.start] = int8_t(x.ternary);
        }
        uint32_t *end = end_of(at, dot.r.start);
        FPA_UNROLL
        for (int i = 0; i < LOADS; i++) {
            const int from_top = R::WIDTH - slice::offset<R>() - i;
            if (from_top <= 4 * int(at.quads)) end[-from_top] = x.significand.limb[i];
        }
        return true;
    }

private:
    // Words 32 i + lane of b, and of a shifted by whole words, with the next higher ones too.
    struct Factors {
        uint32_t a[K], above[K], b[LOADS];
        uint32_t depth; // how many bits the term's top is under the window's
    };

    // The address just past an element's significand.
    static FPA_DEVICE uint32_t *end_of(const place &at, int64_t index)
    {
        return static_cast<uint32_t *>(at.values) + (index + 1) * (4 * int(at.quads));
    }

    // The word `from_top` places before `end`, or 0 if the significand has none there.
    static FPA_DEVICE uint32_t word_before(const uint32_t *end, int from_top, const place &at)
    {
        return uint32_t(from_top - 1) < 4 * uint32_t(at.quads) ? end[-from_top] : 0;
    }

    // Loads this lane's words of the addend. Returns a count whose last five bits say how far to shift them right.
    FPA_DEVICE int fetch_addend(uint32_t (&words)[K + 1])
    {
        if (dot.addend().exponent == NO_EXPONENT) return 0;
        const int lowest = int(lesser<int64_t>(dot.base - dot.addend().exponent, 0)); // the window's, from its top
        inexact = lowest + 128 * int(dot.r.at.quads) > 0;
        FPA_UNROLL
        for (int i = 0; i <= K; i++)
            words[i] = word_before(end_of(dot.r.at, dot.r.start), -(lowest >> 5) - K * int(warp_lane()) - i, dot.r.at);
        return lowest;
    }

    // Adds up to 32 terms. Each lane has the number t of one, and its header.
    FPA_DEVICE void add_batch(uint32_t t, Dot::Term term)
    {
        const bool weighty = term.exponent > dot.least();
        inexact |= ptx::any(!weighty && term.exponent != NO_EXPONENT);
        const uint32_t depth = 32 * SUMS - (uint32_t(term.exponent) - uint32_t(dot.base));
        const uint64_t ends[] = {uint64_t(end_of(dot.a.at, dot.a.index(t))),
                                 uint64_t(end_of(dot.b.at, dot.b.index(t)))};
        uint32_t positive = ptx::ballot(weighty && !term.negative);
        uint32_t negative = ptx::ballot(weighty && term.negative);
        if ((positive | negative) == 0) return;

        Factors next = fetch(ends, depth, positive ? positive : negative);
        FPA_ROLLED
        do {
            const bool subtracts = positive == 0;
            typename Half::Tiles tiles = {};
            FPA_ROLLED
            for (uint32_t count = 0; count < MOST_UNFOLDED && (subtracts ? negative : positive) != 0; count++) {
                put(next);
                if (subtracts) negative &= negative - 1;
                positive &= positive - 1;
                const uint32_t left = positive ? positive : negative;
                if (FETCHES_AHEAD && left) next = fetch(ends, depth, left);
                if constexpr (Half::ONE_BATCH)
                    Half::add(tiles, product());
                else
                    Half::run(product());
                if (!FETCHES_AHEAD && left) next = fetch(ends, depth, left);
            }
            if constexpr (Half::ONE_BATCH) Half::store(tiles, product());
            fold(subtracts);
        } while ((positive | negative) != 0);
    }

    // Loads the term of the lowest lane in `lanes`, from that lane's `ends` and `depth`.
    FPA_DEVICE Factors fetch(const uint64_t (&ends)[2], uint32_t depth, uint32_t lanes) const
    {
        const uint32_t lane = uint32_t(ptx::trailing_zeros(lanes));
        const uint32_t *at[2];
        FPA_UNROLL
        for (int k = 0; k < 2; k++) // NOLINTNEXTLINE(performance-no-int-to-ptr): it was a pointer
            at[k] = ptx::in_device_memory(reinterpret_cast<const uint32_t *>(Group<32>::word_from(lane, ends[k])));
        Factors factors;
        factors.depth = ptx::shuffle(depth, lane, 32);
        const int from_top = SUMS - int(factors.depth / 32 + warp_lane());
        FPA_UNROLL
        for (int i = 0; i < K; i++) {
            factors.a[i] = word_before(at[0], from_top - 32 * i, dot.a.at);
            factors.above[i] = word_before(at[0], from_top - 32 * i - 1, dot.a.at);
            if (i < LOADS) factors.b[i] = word_before(at[1], N - int(warp_lane()) - 32 * i, dot.b.at);
        }
        return factors;
    }

    template <int Count>
    static FPA_DEVICE int trailing_zero_words(const uint32_t (&words)[Count])
    {
        int zeros = 0;
        FPA_UNROLL
        for (int i = Count - 1; i >= 0; i--) {
            const uint32_t used = ptx::ballot(words[i] != 0);
            zeros = used != 0 ? 32 * i + ptx::trailing_zeros(used) : zeros;
        }
        return zeros;
    }

    // Stores the factors. Their product is exact if a has lost nothing, and if the limb products under the window are
    // 0.
    FPA_DEVICE void put(const Factors &factors)
    {
        uint32_t a[K];
        ptx::sync_warp();
        FPA_UNROLL
        for (int i = 0; i < K; i++) {
            const uint32_t word = 32 * i + warp_lane();
            a[i] = ptx::funnel_right(factors.a[i], factors.above[i], factors.depth);
            memory[A - 8 + word] = a[i];
            if (i < LOADS && word < N) memory[B + word] = tensor::reversed(factors.b[i]);
        }
        if (!inexact) inexact = factors.depth > 32 * 8 || trailing_zero_words(a) + trailing_zero_words(factors.b) < N;
        ptx::sync_warp();
    }

    FPA_DEVICE tensor::Product product() const { return {memory + A, memory + B, memory + LOW, memory + HIGH}; }

    // Adds the planes to the columns, or subtracts them.
    FPA_DEVICE void fold(bool subtracts)
    {
        ptx::sync_warp();
        const int first = K * int(warp_lane());
        FPA_UNROLL
        for (int i = 0; i < K; i++) {
            const int64_t low = first + i < SUMS ? memory[LOW + tensor::spread(first + i)] : 0;
            const int64_t high = uint32_t(first + i - 1) < SUMS - 1 ? memory[HIGH + tensor::spread(first + i - 1)] : 0;
            columns[i] += subtracts ? -(low + high) : low + high;
        }
    }

    const Dot dot;
    uint32_t *const memory;
    int64_t columns[K] = {};
    bool inexact = false;
};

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
        if (own.split > 1) ptx::sync_block();
        return false;
    }
    TensorDot<N> dot(job, env.options, ptx::shared_memory() + own.warp * Scratch);
    dot.add_terms(own.part(), own.split);
    if (own.split > 1) {
        if (own.part() > 0) dot.make_offer();
        ptx::sync_block();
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
