// A dot's window in one warp's registers, and how products are added to it on the tensor cores. All 32 lanes work on
// each product, so its latency is low. See docs/internals/matrix-algorithms.md, "Dots in one round".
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

    // A growing dot has under 16 terms, whose sum and sign need HEADROOM bits over the largest. Its window is placed
    // SLACK bits higher still.
    static constexpr int HEADROOM = 5;
    static constexpr int SLACK = 24;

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
        add_addend(addend, under);
    }

    // Starts a dot whose factors from a become known one by one. A job that does not `exist` reads nothing.
    // NOLINTNEXTLINE(readability-non-const-parameter): the dot writes there
    static FPA_DEVICE TensorDot growing(DotJob job, bool exists, uint32_t options, uint32_t *scratch)
    {
        job.terms = 0;
        job.adds = exists;
        TensorDot started(job, options, scratch);
        started.place_window(started.dot.addend().exponent);
        return started;
    }

    // A factor from b, which can be loaded before that from a is known.
    struct Known {
        uint32_t header, words[LOADS];
    };

    FPA_DEVICE Known fetch_known(uint32_t t) const
    {
        Known known = {dot.b.at.headers[dot.b.index(t)], {}};
        fetch_b(known.words, end_of(dot.b.at, dot.b.index(t)));
        return known;
    }

    // Adds term t, after all earlier ones. If it is too large for the window, they are all added again in a higher one.
    FPA_DEVICE void grow(uint32_t t, Known known, uint32_t options)
    {
        dot.terms = t + 1;
        FPA_ROLLED
        for (uint32_t next = t;; known = fetch_known(next)) {
            const uint32_t header = dot.a.at.headers[dot.a.index(next)];
            const int32_t exponent = exponent_of(header, known.header);
            const uint32_t negative = (header ^ known.header ^ dot.negates) & 1;
            const int64_t depth = dot.base + 32 * SUMS - exponent;
            if (exponent == NO_EXPONENT) {
                dot.kinds |= dot.kind_of_term(next, options);
            } else if (depth < HEADROOM) {
                place_window(exponent);
                next = 0;
                continue;
            } else {
                dot.kinds |= term_bit(KIND_REGULAR, negative);
                add_known(known, next, depth, negative != 0);
            }
            if (next++ == t) return;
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

    FPA_DEVICE void add_addend(const uint32_t (&words)[K + 1], int under)
    {
        FPA_UNROLL
        for (int i = 0; i < K; i++) {
            const int64_t bits = ptx::funnel_right(words[i], words[i + 1], uint32_t(under));
            columns[i] += dot.addend().negative ? -bits : bits;
        }
    }

    // Starts a growing dot again, with the addend alone, in a window that has room for terms somewhat over `exponent`.
    FPA_DEVICE void place_window(int32_t exponent)
    {
        dot.base = int64_t(exponent) + SLACK + HEADROOM - 32 * SUMS;
        FPA_UNROLL
        for (int i = 0; i < K; i++) columns[i] = 0;
        inexact = false;
        uint32_t words[K + 1] = {};
        add_addend(words, fetch_addend(words));
    }

    FPA_DEVICE void add_known(const Known &known, uint32_t t, int64_t depth, bool subtracts)
    {
        if (depth >= 32 * SUMS) {
            inexact = true;
            return;
        }
        Factors factors;
        factors.depth = uint32_t(depth);
        fetch_a(factors, end_of(dot.a.at, dot.a.index(t)));
        FPA_UNROLL
        for (int i = 0; i < LOADS; i++) factors.b[i] = known.words[i];
        put(factors);
        Half::run(product());
        fold(subtracts);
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
            at[k] = reinterpret_cast<const uint32_t *>(Group<32>::word_from(lane, ends[k]));
        Factors factors;
        factors.depth = ptx::shuffle(depth, lane, 32);
        fetch_a(factors, at[0]);
        fetch_b(factors.b, at[1]);
        return factors;
    }

    FPA_DEVICE void fetch_a(Factors &factors, const uint32_t *end) const
    {
        const int from_top = SUMS - int(factors.depth / 32 + warp_lane());
        FPA_UNROLL
        for (int i = 0; i < K; i++) {
            factors.a[i] = word_before(end, from_top - 32 * i, dot.a.at);
            factors.above[i] = word_before(end, from_top - 32 * i - 1, dot.a.at);
        }
    }

    FPA_DEVICE void fetch_b(uint32_t (&words)[LOADS], const uint32_t *end) const
    {
        FPA_UNROLL
        for (int i = 0; i < LOADS; i++) words[i] = word_before(end, N - int(warp_lane()) - 32 * i, dot.b.at);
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

    Dot dot;
    uint32_t *const memory;
    int64_t columns[K] = {};
    bool inexact = false;
};

} // namespace fpa::matrix
