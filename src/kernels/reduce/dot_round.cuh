// The start and the end of a dot that takes only one round, with its window in registers: placing that window, Ziv's
// test and rounding. group_dots.cuh and tensor_dots.cuh add the terms. An entry that fails the test is done again by
// the rounds of sum.cuh. See docs/internals/matrix-algorithms.md, "Dots in one round".
#pragma once

#include "reduce/sum.cuh"

namespace fpa::matrix {

// Stands for a Layout whose slices need not be whole quads, in the linear functions of slice/ and in real::round.
template <int Lanes, int Words>
struct LooseLayout {
    static constexpr int LANES = Lanes;
    static constexpr int LIMBS = Words;
    static constexpr int WIDTH = Lanes * Words;
    static constexpr int BITS = 32 * WIDTH;
};

// Elements `start`, `start` + `step` and so on of a storage. The place's strides do not count.
struct Line {
    const place &at;
    int64_t start, step;

    FPA_DEVICE int64_t index(uint32_t t) const { return start + t * step; }
};

// What one dot computes: the first element of r becomes the sum of `terms` products, under 2^31, and its old value if
// it `adds`. `negates` is as in struct reduction.
struct DotJob {
    Line r, a, b;
    uint32_t terms, negates, adds;
};

FPA_DEVICE DotJob job_of(const Entry &entry)
{
    const reduction_header &of = entry.of;
    return {{of.r.place, entry.start(of.r), 0},
            {of.a.place, entry.start(of.a), of.a.steps[1]},
            {of.b.place, entry.start(of.b), of.b.steps[1]},
            uint32_t(of.terms),
            of.negates,
            of.adds};
}

class Dot : public DotJob {
public:
    // Reads all headers, to find the terms' kinds, and to place a window of `window_bits` over the largest term. Each
    // run of `lanes` lanes, a power of two, does so for its own job. The whole warp calls it.
    FPA_DEVICE Dot(const DotJob &job, uint32_t options, uint32_t lanes, int window_bits) : DotJob(job)
    {
        if (adds) addend_header = r.at.headers[r.start];
        int32_t highest = NO_EXPONENT;
        bool special = terms == 0;
        const uint32_t first = warp_lane() & (lanes - 1);
        Headers next(*this, first, lanes);
        const auto take = [&](bool exists) {
            const Term term = next.take(exists);
            highest = greater(highest, term.exponent);
            special |= exists && term.exponent == NO_EXPONENT;
            return term;
        };
        first_term = take(first < terms);
        FPA_UNROLL_FOUR_TIMES
        for (uint32_t done = lanes; done < terms; done += lanes) take(done + first < terms);
        if (lanes == 32) highest = ptx::greatest(highest);
        FPA_ROLLED
        for (uint32_t distance = 1; lanes < 32 && distance < lanes; distance *= 2)
            highest = greater(highest, int32_t(ptx::shuffle(uint32_t(highest), warp_lane() ^ distance, 32)));
        base = int64_t(greater(highest, addend().exponent)) + 33 - ptx::leading_zeros(terms) - window_bits;
        if (ptx::any(special || (adds && addend().exponent == NO_EXPONENT))) find_kinds(options, lanes);
    }

    struct Term {
        int32_t exponent; // which bounds it, or NO_EXPONENT
        uint32_t negative;
    };

    // Reads the headers of term t, t + stride, and so on.
    class Headers {
    public:
        FPA_DEVICE Headers(const Dot &dot, uint32_t t, uint32_t stride)
            : at{dot.a.at.headers + dot.a.index(t), dot.b.at.headers + dot.b.index(t)}, steps{stride * dot.a.step,
                                                                                              stride * dot.b.step},
              negates(dot.negates)
        {
        }

        FPA_DEVICE Term take(bool exists)
        {
            const uint32_t headers[] = {exists ? *at[0] : SPECIAL_HEADER, exists ? *at[1] : 0};
            at[0] += steps[0];
            at[1] += steps[1];
            return {exponent_of(headers[0], headers[1]), (headers[0] ^ headers[1] ^ negates) & 1};
        }

    private:
        const uint32_t *at[2];
        const int64_t steps[2];
        const uint32_t negates;
    };

    FPA_DEVICE Term addend() const { return {exponent_of(addend_header, 0), addend_header & 1}; }

    // A term reaches the window if its exponent is over this.
    FPA_DEVICE int32_t least() const { return int32_t(greater<int64_t>(base, NO_EXPONENT)); }

    // Finds the sum's outline and its head in the layout R, for a result of `prec` bits. Returns whether Ziv's test
    // passes.
    //
    // The window is `sum`, plus each lane's signed `over` as a carry to the next. It is off by under 2^error_bits
    // units, or exact if that is 0. `stash` is shared memory for its words. The whole warp calls it.
    template <class R, class V>
    FPA_DEVICE bool conclude(Outline &outline, Guarded<R> &head, Slice<V> sum, uint32_t over, int error_bits, int prec,
                             uint32_t *stash) const
    {
        using G = GroupOf<V>;
        const bool negative = take_size(sum, over);
        const int offset = slice::offset<V>();
        ptx::sync_warp();
        FPA_UNROLL
        for (int i = 0; i < V::LIMBS; i++) stash[offset + i] = sum.limb[i];
        ptx::sync_warp();

        const int length = slice::bit_length(sum);
        const int under = length - R::BITS - 32; // the bits under the guard
        const Words<1> words = {stash, V::LANES * V::LIMBS};
        const int first = (under >> 5) + slice::offset<R>();
        head.guard = ptx::funnel_right(words[first], words[first + 1], uint32_t(under)) | (error_bits > 0);
        FPA_UNROLL
        for (int i = 0; i < R::LIMBS; i++)
            head.limbs.limb[i] = ptx::funnel_right(words[first + i + 1], words[first + i + 2], uint32_t(under));
        outline = {BIAS + base + length, kinds, length == 0, negative};
        if (G::somewhere(error_bits == 0)) head.guard |= slice::trailing_zeros(sum) < under;

        // Nearly always, the word under the round bit settles the test.
        const int end = length - prec - 1;
        const uint32_t word = words.bits_from(end - 32);
        const bool decided =
            error_bits == 0 || kinds >= term_bit(KIND_INF, 0) || (end - 32 >= error_bits && word + 1 > 1);
        if (!G::somewhere(!decided)) return true;
        uint32_t zeros = 0;
        uint32_t ones = 0;
        FPA_UNROLL
        for (int i = 0; i < V::LIMBS; i++) {
            const uint32_t tested = real::bits_under(end, offset + i) & ~real::bits_under(error_bits, offset + i);
            zeros |= ~sum.limb[i] & tested;
            ones |= sum.limb[i] & tested;
        }
        const bool has_zeros = G::any(zeros != 0);
        return (G::any(ones != 0) && has_zeros) || decided;
    }

    int64_t base;    // the exponent of the window's lowest bit
    Term first_term; // the first that this lane read

    // The terms' set of term_bit. If all are regular, their signs matter only for a sum of zero, and then there are
    // both.
    uint32_t kinds = term_bit(KIND_REGULAR, 0) | term_bit(KIND_REGULAR, 1);

    FPA_DEVICE uint32_t kind_of_term(uint32_t t, uint32_t options) const
    {
        const Stored x = {a.at, a.index(t)};
        const Stored y = {b.at, b.index(t)};
        return term_bit(look_up(product_kinds, x.kind(), y.kind(), options), x.negative ^ y.negative ^ negates);
    }

private:
    static constexpr uint32_t SPECIAL_HEADER = uint32_t(EXPONENT_SPECIAL) << 1;

    FPA_DEVICE void find_kinds(uint32_t options, uint32_t lanes)
    {
        kinds = adds ? term_bit(Stored(r.at, r.start).kind(), addend().negative) : 0;
        FPA_ROLLED
        for (uint32_t done = 0; done < terms; done += lanes)
            kinds |= kind_of_term(lesser(done + (warp_lane() & (lanes - 1)), terms - 1), options);
        FPA_ROLLED
        for (uint32_t distance = 1; distance < lanes; distance *= 2)
            kinds |= ptx::shuffle(kinds, warp_lane() ^ distance, 32);
    }

    // Propagates the carries, and replaces the sum with its magnitude. Returns whether it was negative.
    template <class V>
    static FPA_DEVICE bool take_size(Slice<V> &sum, uint32_t over)
    {
        using G = GroupOf<V>;
        if constexpr (V::LANES > 1) {
            FPA_ROLLED
            for (uint32_t carry = G::from_below(over); ptx::any(carry != 0);) {
                const uint32_t sign = uint32_t(int32_t(carry) >> 31);
                ptx::Chain chain;
                FPA_UNROLL
                for (int i = 0; i < V::LIMBS; i++) sum.limb[i] = chain.add(sum.limb[i], i == 0 ? carry : sign);
                carry = G::from_below(chain.finish(sign));
            }
        }
        const bool negative = G::from_top(sum.top()) >= TOP_BIT;
        if (V::LANES == 1 || ptx::any(negative)) {
            slice::flip(sum, negative ? ONES : 0);
            slice::add_word(sum, negative);
        }
        return negative;
    }

    uint32_t addend_header = SPECIAL_HEADER;
};

// Does a job that failed Ziv's test. The whole warp calls it, with SUM_WORDS of shared memory whose stashes are clear.
// The result must fit the layout W.
template <class W, int Words>
FPA_OUT_OF_LINE void dot_by_rounds(const launch_header &header, uint32_t warps, DotJob job, uint32_t *stashes)
{
    const auto lattice_of = [](const Line &x) {
        const place first = {static_cast<ptx::Quad *>(x.at.values) + x.start * int64_t(x.at.quads),
                             x.at.headers + x.start,
                             x.at.ternary ? x.at.ternary + x.start : nullptr,
                             0,
                             0,
                             nullptr,
                             {x.at.quads}};
        return lattice{first, 0, 0, {0, x.step}, nullptr, nullptr};
    };
    const sum_launch launch = {{header, lattice_of(job.r), lattice_of(job.a), lattice_of(job.b), 1, 1, job.terms, 0, 0,
                                job.negates, job.adds, uint32_t(32 - ptx::leading_zeros(job.terms)), warps, nullptr},
                               nullptr,
                               0};
    Entry(launch.of, 0, uint64_t(0)).note_rare(RARE_MORE_ROUNDS);
    sum_entry<W, true, Words, false, (W::WIDTH + 127) / 128 * 4, false>(launch, 0, stashes);
}

} // namespace fpa::matrix
