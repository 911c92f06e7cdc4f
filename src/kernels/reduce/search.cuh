// Finds each entry's maximum, minimum, or term of greatest magnitude. Threads scan the terms, and a block combines
// their winners. A long search takes two launches, and the second chooses among the blocks'
// winners. ir/reduction.h has the rules for ties, zeros and NaN.
#pragma once

#include "reduce/entry.cuh"

namespace fpa::matrix {

// A term's number, and a key that is greater for a better term. The key has the sign, the exponent and the top word
// alone, so regular terms with equal keys need their lower words compared.
struct Candidate {
    int64_t key, number;
};
static_assert(sizeof(Candidate) == CANDIDATE_BYTES);

class Search {
public:
    FPA_DEVICE Search(const Entry &its_entry, int its_goal, int64_t *its_tiny = nullptr)
        : entry(its_entry), tiny(its_tiny), goal(its_goal)
    {
    }

    const Entry entry;
    int64_t *const tiny; // gets the position of any tiny term, so it does not matter which thread writes last
    static constexpr int64_t NO_KEY = -0x7fffffffffffffff; // of a thread that has seen no term

    FPA_DEVICE int64_t position(int64_t number) const
    {
        return entry.start(entry.of.a) + entry.offset(entry.of.a, uint64_t(number));
    }

    FPA_DEVICE Candidate candidate(int64_t number) const
    {
        const Stored x = entry.term(entry.of.a, uint64_t(number));
        int64_t size = (int64_t(x.exponent) - EXPONENT_SPECIAL) << 31 | (x.top_word() & ~TOP_BIT);
        if (!x.is_regular()) {
            const uint32_t kind = kind_as_operand(x.kind(), entry.of.header.options);
            if (tiny && x.kind() == KIND_TINY) *tiny = position(number);
            if (kind == KIND_NAN) return {goal == GREATEST_SIZE ? -NO_KEY : NO_KEY + 1, number};
            size = kind == KIND_INF ? 1LL << 62 : kind == KIND_TINY;
        }
        return {is_reversed(x) ? ~size : size, number};
    }

    // The better of two candidates, or the earlier if they are equal.
    FPA_DEVICE Candidate better(Candidate x, Candidate y) const
    {
        if (x.key != y.key) return x.key > y.key ? x : y;
        if (x.key == NO_KEY) return x;
        const Stored terms[] = {entry.term(entry.of.a, uint64_t(x.number)), entry.term(entry.of.a, uint64_t(y.number))};
        for (int i = terms[0].significand.count - 2; terms[0].is_regular() && i >= 0; i--) {
            const uint32_t words[] = {terms[0].significand[i], terms[1].significand[i]};
            if (words[0] != words[1]) return (words[0] > words[1]) != is_reversed(terms[0]) ? x : y;
        }
        return x.number < y.number ? x : y;
    }

    // The best of the lanes' candidates. The whole warp calls it.
    FPA_DEVICE Candidate best_of_warp(Candidate own) const
    {
        using Warp = Group<32>;
        const int64_t key = greatest_of_warp(own.key);
        const uint32_t tied = ptx::ballot(own.key == key);
        if (ptx::count_ones(tied) == 1 || key == NO_KEY)
            return {key, int64_t(Warp::word_from(uint32_t(ptx::trailing_zeros(tied)), uint64_t(own.number)))};
        if (own.key != key) own.key = NO_KEY;
        FPA_ROLLED
        for (uint32_t distance = 1; distance < 32; distance *= 2)
            own = better(own, {int64_t(Warp::word_from(warp_lane() ^ distance, uint64_t(own.key))),
                               int64_t(Warp::word_from(warp_lane() ^ distance, uint64_t(own.number)))});
        return own;
    }

    // The best of the threads' candidates. The whole block calls it, and `shared` has room for one from each warp.
    FPA_DEVICE Candidate best_of_block(Candidate own, uint32_t warps, Candidate *shared) const
    {
        FPA_ROLLED
        for (bool last = warps == 1;; last = true) {
            own = best_of_warp(own);
            if (last) return own;
            if (warp_lane() == 0) shared[warp_of_block()] = own;
            ptx::sync_block();
            own = warp_lane() < warps ? shared[warp_lane()] : Candidate{NO_KEY, 0};
        }
    }

private:
    // Whether a smaller magnitude is better: for a negative x in a maximum, and a positive x in a minimum.
    FPA_DEVICE bool is_reversed(const Stored &x) const
    {
        return goal != GREATEST_SIZE && (x.negative != 0) == (goal == GREATEST);
    }

    const int goal;
};

// The kernel: `launch.blocks` blocks for each entry. The block size is a power of two, and every block must have at
// least one term.
template <bool Tabled>
FPA_DEVICE void search(const search_launch &launch)
{
    const reduction_header &of = launch.of;
    const uint64_t index = of.header.first + ptx::block_index() / launch.blocks;
    const Search search(Entry(of, index, Addressing<Tabled>{}), launch.goal,
                        launch.tinies ? launch.tinies + index : nullptr);
    const uint32_t thread = ptx::thread_index();
    const uint32_t threads = 32 * of.warps;
    Candidate best = {Search::NO_KEY, 0};
    for (uint64_t t = uint64_t(ptx::block_index() % launch.blocks) * threads + thread; t < of.terms;
         t += uint64_t(launch.blocks) * threads)
        best = search.better(
            best, search.candidate(launch.candidates ? launch.candidates[index * of.terms + t] : int64_t(t)));

    // In a tree each pair of equal numbers is compared once, where best_of_block would compare it in every warp.
    Candidate *shared = reinterpret_cast<Candidate *>(ptx::shared_memory());
    for (uint32_t half = threads / 2; half > 0; half /= 2) {
        if (thread >= half && thread < 2 * half) shared[thread] = best;
        ptx::sync_block();
        if (thread < half) best = search.better(best, shared[thread + half]);
    }
    if (thread != 0) return;
    if (launch.found) {
        launch.found[ptx::block_index()] = best.number;
        return;
    }
    static_cast<int64_t *>(of.r.place.values)[search.entry.start(of.r)] =
        launch.goal == GREATEST_SIZE ? best.number : search.position(best.number);
    if (search.tiny && *search.tiny < 0) *search.tiny = search.position(best.number);
}

} // namespace fpa::matrix
