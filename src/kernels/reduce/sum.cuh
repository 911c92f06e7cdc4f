// The kernel of correctly rounded sums and dots, by the method of mpfr_sum. Each *round* adds the terms' bits that fall
// in a fixed-point *window* (sum_terms.cuh), and then either rounds the total or moves the window (sum_window.cuh). An
// entry gets one warp, or a team of blocks. See docs/internals/matrix-algorithms.md, "Sums and dots".
#pragma once

#include "reduce/sum_window.cuh"

namespace fpa::matrix {

// The blocks that share one entry. They communicate through its `words` in device memory.
//
// A round has as many shares as the team has blocks, and running blocks claim them by drawing tickets from an atomic
// counter. The block that finishes the last share concludes the round. So a block waits only for blocks that are
// running, and the team need not be resident on the GPU all at once.
class Team {
public:
    FPA_DEVICE Team(const sum_launch &launch, uint64_t entry, int its_count, uint64_t *its_board)
        : words(launch.teams + entry * uint64_t(TEAM_WORDS + 2 * its_count)), board(its_board), blocks(launch.blocks),
          warps(launch.of.warps), count(its_count)
    {
    }

    // Draws a ticket, waits for its round to open, and sets this warp's share and the round's window. In the first
    // round `window` is left as it is. Returns false if the entry is done. The whole block calls it.
    FPA_DEVICE bool take_share(Share &share, Window &window)
    {
        if (ptx::thread_index() == 0) {
            const uint64_t taken = ptx::atomic_add(words + TICKETS, 1);
            uint64_t round = 0;
            while ((round = ptx::load_fresh(words + ROUND)) < taken / blocks) ptx::pause(200);
            ptx::fence();
            board[0] = round == DONE ? DONE : taken;
        }
        ptx::sync_block();
        ticket = board[0];
        share = {ticket % blocks * warps + warp_of_block(), uint64_t(blocks) * warps};
        if (ticket == DONE) return false;
        if (ticket >= blocks)
            window = {fresh(BASE), fresh(CEILING), 0, uint32_t(fresh(NEGATIVE)), fresh(BREAKPOINT_BASE)};
        return true;
    }

    // Adds this block's totals and findings to the team's. Warp w's columns start at first + w * apart. The whole block
    // calls it. Returns true in the one warp of the team that is to conclude the round, which gets the team's findings
    // in `findings`, and the team's total and breakpoint in its own columns.
    FPA_DEVICE bool gather(Findings &findings, int64_t *first, int apart) const
    {
        if (warp_lane() == 0) {
            if (findings.top > fresh(TOP)) ptx::atomic_max(words + TOP, uint64_t(findings.top));
            if (findings.rest > fresh(REST)) ptx::atomic_max(words + REST, uint64_t(findings.rest));
            if (findings.kinds & ~fresh(KINDS_SEEN))
                ptx::atomic_or(reinterpret_cast<uint32_t *>(words + KINDS_SEEN), findings.kinds);
        }
        ptx::sync_block();
        for (int c = int(ptx::thread_index()); c < count; c += int(32 * warps)) {
            int64_t column = 0;
            for (uint32_t warp = 0; warp < warps; warp++) column += first[int(warp) * apart + c];
            if (column != 0) ptx::atomic_add(words + TEAM_WORDS + c, uint64_t(column));
        }
        ptx::sync_block();
        if (warp_of_block() != 0) return false;
        ptx::fence();
        if (!ptx::any(warp_lane() == 0 && (ptx::atomic_add(words + ARRIVALS, 1) + 1) % blocks == 0)) return false;

        ptx::fence();
        ptx::sync_warp();
        findings = {fresh(TOP), fresh(REST), uint32_t(fresh(KINDS_SEEN))};
        for (int c = int(warp_lane()); c < 2 * count; c += 32) first[c] = fresh(TEAM_WORDS + c);
        ptx::sync_warp();
        return true;
    }

    // Called by the warp that concluded the round. Opens the next round with this window and these columns, or tells
    // the team that the entry is done.
    FPA_DEVICE void end_round(bool done, const Window &window, const int64_t *columns) const
    {
        if (!done) {
            for (int c = int(warp_lane()); c < 2 * count; c += 32) words[TEAM_WORDS + c] = uint64_t(columns[c]);
            if (warp_lane() == 0) {
                words[REST] = 0;
                words[BASE] = uint64_t(window.base);
                words[CEILING] = uint64_t(window.ceiling);
                words[NEGATIVE] = window.negative;
                words[BREAKPOINT_BASE] = uint64_t(window.breakpoint_base);
            }
            ptx::sync_warp();
            ptx::fence();
        }
        if (warp_lane() == 0) ptx::atomic_max(words + ROUND, done ? DONE : ticket / blocks + 1);
    }

private:
    // Indices into `words`. ROUND, which waiting blocks poll, has a 32-byte sector of its own.
    enum { TICKETS, ARRIVALS, TOP = 4, REST, KINDS_SEEN, BASE, CEILING, NEGATIVE, BREAKPOINT_BASE, ROUND = 12 };
    static constexpr uint64_t DONE = ~uint64_t(0);

    FPA_DEVICE int64_t fresh(int word) const { return int64_t(ptx::load_fresh(words + word)); }

    uint64_t *const words, *const board; // `board` is a word of shared memory, to broadcast the ticket in a block
    const uint32_t blocks, warps;
    const int count; // of columns in a window
    uint64_t ticket = 0;
};

// Runs rounds until entry `index` is stored. The whole warp calls it, or if InTeams the whole block. `stashes` is this
// warp's shared memory, in which its columns follow the stashes.
template <class W, bool Dot, int Words, bool Tabled, int Limbs, bool InTeams>
FPA_DEVICE void sum_entry(const sum_launch &launch, uint64_t index, uint32_t *stashes)
{
    using Terms = Accumulator<W, Dot, Words>;
    using Own = GroupWindow<W, Dot, Words>;
    const Entry entry(launch.of, index, Addressing<Tabled>{});
    if (!entry.is_wanted()) return;
    int64_t *columns = reinterpret_cast<int64_t *>(stashes + Own::STASHES);
    Team team(launch, InTeams ? index : 0, Own::COLUMNS,
              reinterpret_cast<uint64_t *>(stashes + (launch.of.warps - warp_of_block()) * Own::SHARED));
    Share share = {0, 1};
    Window window = first_window(entry, guess_top<Dot>(entry), Own::COLUMNS);
    if (!InTeams) Total{columns, Own::COLUMNS, 0}.clear();
    for (bool done = false; InTeams ? team.take_share(share, window) : !done;) {
        const Total total = {columns, Own::COLUMNS, window.base};
        if (InTeams) total.clear();
        const bool rough = Terms::starts_rough(launch.of) && window.guess != 0;
        Findings findings = Terms(entry, stashes).run(share, total, window.ceiling, rough);
        if (InTeams && !team.gather(findings, columns - warp_of_block() * (Own::SHARED / 2), Own::SHARED / 2)) continue;
        done = Conclusion<Limbs>(entry, window, columns, Own::COLUMNS).run(findings, rough);
        if (InTeams) team.end_round(done, window, columns);
    }
}

// The kernel. W is the layout of a term or of its factors. Each lane holds `Words` words of the window, and `Limbs`
// limbs of the result. For Tabled, see struct lattice.
template <class W, bool Dot, int Words, bool Tabled, int Limbs, bool InTeams>
FPA_DEVICE void sum(const sum_launch &launch)
{
    using Own = GroupWindow<W, Dot, Words>;
    const reduction_header &of = launch.of;
    uint32_t *stashes = Own::own_stashes(of.warps);
    Own::clear_stashes(stashes);
    if constexpr (InTeams) {
        const uint32_t index = ptx::block_index() / launch.blocks;
        if (!of.pending || of.pending[index]) sum_entry<W, Dot, Words, Tabled, Limbs, true>(launch, index, stashes);
    } else {
        // Neighbouring entries go to different warps, since pending entries tend to be adjacent. A warp looks at 32 of
        // its entries at once, and sums the pending ones in turn.
        const uint64_t stride = uint64_t(launch.blocks) * of.warps;
        for (uint64_t first = ptx::block_index() * of.warps + warp_of_block(); first < of.rows * of.cols;
             first += 32 * stride) {
            const uint64_t own = first + warp_lane() * stride;
            for (uint32_t left = ptx::ballot(own < of.rows * of.cols && (!of.pending || of.pending[own])); left != 0;
                 left &= left - 1)
                sum_entry<W, Dot, Words, Tabled, Limbs, false>(
                    launch, first + uint32_t(ptx::trailing_zeros(left)) * stride, stashes);
        }
    }
}

} // namespace fpa::matrix
