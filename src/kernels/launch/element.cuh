// The start and end of every elementwise kernel: which element a group computes, loading its float and machine-number
// operands, storing its results, and reporting its flags. abi/protocol.h has the stored format. See
// docs/internals/design.md, "Numbers in memory" and, for staging, "Plans".
#pragma once

#include "real/import.cuh"

namespace fpa {

// The parameter of a plain call's kernel.
template <int Operands>
struct Launch {
    launch_header header;
    place places[Operands];

    FPA_DEVICE const place &at(int operand) const { return places[operand]; }
};

// A float as loaded, before it is decoded. A kernel fetches all its operands before it unpacks any, so that their loads
// are in flight together.
template <class W>
struct FetchedReal {
    Slice<W> words; // in a staged kernel, this lane's share of the warp's quads
    uint32_t header;
    int ternary;
};

// An operand of FORMAT_INVERSE, whose header word holds a guard limb.
template <class W>
struct FetchedInverse : FetchedReal<W> {
};

// A machine number or a word, as its bits.
template <format Format>
struct FetchedNumber {
    uint64_t bits;
};

// One lane's view of its group's element. Some methods shuffle or synchronise, so all lanes of the warp call them
// together; only one-lane groups of an unstaged kernel may diverge around loads and stores. A *position* here is an
// index into an operand's storage.
template <class W>
class Element : public Environment {
    using G = GroupOf<W>;
    static constexpr int QUADS = (W::LIMBS + 3) / 4; // of a slice
    static constexpr int PAD = 4 * QUADS - W::LIMBS; // limbs of its lowest quad that a lane does not hold
    static constexpr uint32_t GROUPS = 32 / W::LANES;
    static_assert(!W::STAGED || PAD == 0, "staging moves whole quads");

public:
    // `threads` is the block size. Groups past the end of the range are not *live*: they repeat the last element, to
    // stay in step with the warp, but store nothing and raise no flag.
    FPA_DEVICE Element(const launch_header &launch, uint32_t threads)
        : Environment{launch.options, 0, 0, 0, 0, launch.constants}
    {
        warp_first =
            launch.first + uint64_t(ptx::block_index()) * (threads / W::LANES) + ptx::thread_index() / 32 * GROUPS;
        groups = warp_first < launch.end ? uint32_t(lesser<uint64_t>(launch.end - warp_first, GROUPS)) : 0;
        row = 0;
        index = col = warp_first + lesser(warp_lane() / W::LANES, groups - 1);
        already_raised = *launch.flags;
        if constexpr (W::ACCESS == ACCESS_GRID) {
            row = col / launch.cols;
            col -= row * launch.cols;
        }
    }

    FPA_DEVICE bool warp_is_idle() const { return groups == 0; }
    FPA_DEVICE bool is_live() const { return warp_lane() / W::LANES < groups; }

    // Issues the loads of this element's operand. `slide` is added to the position: it is the offset of a view that
    // moves with a recorded loop's iterations. It must be 0 in a staged kernel.
    template <format Format>
    FPA_DEVICE auto fetch(const place &at, int64_t slide = 0) const
    {
        const int64_t i = position(at) + slide;
        if constexpr (Format == FORMAT_REAL)
            return FetchedReal<W>{fetch_words(at, i), at.headers[i], at.ternary ? at.ternary[i] : 0};
        else if constexpr (Format == FORMAT_INVERSE)
            return FetchedInverse<W>{fetch<FORMAT_REAL>(at)};
        else if constexpr (Format == FORMAT_FLOAT)
            return FetchedNumber<Format>{at.values ? static_cast<const uint32_t *>(at.values)[i] : at.constant};
        else
            return FetchedNumber<Format>{at.values ? static_cast<const uint64_t *>(at.values)[i] : at.constant};
    }

    // Called between the fetches and the unpacks. It keeps the compiler from moving a load past the wait for another.
    static FPA_DEVICE void end_fetches() { ptx::sync_warp(); }

    FPA_DEVICE Guarded<W> unpack(const FetchedInverse<W> &fetched) const
    {
        return {own_slice(fetched.words), fetched.header};
    }

    FPA_DEVICE Real<W> unpack(const FetchedReal<W> &fetched) const
    {
        Real<W> x = {own_slice(fetched.words), int32_t(fetched.header) >> 1, fetched.header & 1, KIND_REGULAR,
                     fetched.ternary};
        const uint32_t top = G::from_top(x.significand.top());
        if (x.exponent == EXPONENT_SPECIAL) {
            x.kind = lesser<uint32_t>(STORED_KIND(top), KIND_NAN);
            x.exponent = 0;
        }
        if (G::is_top()) x.significand.top() |= TOP_BIT;
        return x;
    }

    template <format Format>
    FPA_DEVICE auto unpack(FetchedNumber<Format> number) const
    {
        if constexpr (Format == FORMAT_WORD)
            return number.bits;
        else
            return real::from_bits<W, Format>(number.bits);
    }

    // Stores x, which must be rounded to the operand's precision already. A group stores nothing if `wanted` is false,
    // or if its entry in a table of positions is negative. A staged kernel must use neither.
    FPA_DEVICE void store(const place &at, Real<W> x, int64_t slide = 0, bool wanted = true) const
    {
        if (x.kind != KIND_REGULAR) {
            if (G::is_top()) x.significand.top() = STORED_KIND(x.kind);
            x.exponent = EXPONENT_SPECIAL;
        }
        const int64_t i = position(at) + slide;
        wanted = wanted && is_live() && !(has_positions(at) && i < 0);
        store_words(at, i, x.significand, wanted);
        if (!wanted || !G::is_bottom()) return;
        at.headers[i] = uint32_t(x.exponent) << 1 | x.negative;
        if (at.ternary) at.ternary[i] = int8_t(x.ternary);
    }

    // `store`, for an element that the kernel may fetch again. One lane writes the header and all lanes read it, so the
    // warp synchronises before and after.
    FPA_DEVICE void store_for_reading(const place &at, const Real<W> &x, int64_t slide, bool wanted) const
    {
        if constexpr (W::LANES > 1) ptx::sync_warp();
        store(at, x, slide, wanted);
        if constexpr (W::LANES > 1) ptx::sync_warp();
    }

    FPA_DEVICE void store(const place &at, const Guarded<W> &inverse) const
    {
        store_words(at, position(at), inverse.limbs, is_live());
        if (is_live() && G::is_bottom()) at.headers[position(at)] = inverse.guard;
    }

    template <class Number>
    FPA_DEVICE void store(const place &at, Number number) const
    {
        if (is_live() && G::is_bottom()) static_cast<Number *>(at.values)[position(at)] = number;
    }

    // Returns whether this element's results are to be stored. If an elementary function raised UNDECIDED, it drops the
    // element's flags, lists the element for the fallback to the CPU, and returns false.
    FPA_DEVICE bool is_decided(const launch_header &launch)
    {
        static_assert(!W::STAGED);
        if (!(flags & UNDECIDED)) return true;
        flags = tails = rare = 0;
        if (is_live() && G::is_bottom()) launch.undecided[1 + ptx::atomic_add(launch.undecided, 1)] = index;
        return false;
    }

    // Adds this lane's flags to the word in device memory, at the kernel's end. Nearly every warp has read from its
    // SM's cache that they are raised already, and skips the atomic.
    FPA_DEVICE void report(const launch_header &launch) const
    {
        const uint32_t raised = is_live() ? flags | (tails != 0 ? INEXACT : 0) : 0;
        if ((raised & ~already_raised) != 0) ptx::atomic_or(launch.flags, raised);
    }

    // A loop does not call this, so the compiler drops all its work on `rare`.
    FPA_DEVICE void report_rare(const launch_header &launch) const
    {
        if (rare != 0 && is_live() && (rare & ~launch.flags[RARE_WORD]) != 0)
            ptx::atomic_or(launch.flags + RARE_WORD, rare);
    }

protected:
    // A `part` argument selects one working width of a stored number. Floats are aligned at the top, and use TOP_PART.
    // Integers are aligned at the bottom, and use part 0, 1, ... of their `parts`.
    static constexpr int TOP_PART = -1;

    static FPA_DEVICE bool has_positions(const place &at) { return W::ACCESS == ACCESS_GRID && at.positions; }

    FPA_DEVICE int64_t position(const place &at) const
    {
        return has_positions(at) ? at.positions[index] : int64_t(row) * at.row_step + int64_t(col) * at.col_step;
    }

    static FPA_DEVICE ptx::Quad quad_of(const Slice<W> &x, int q)
    {
        ptx::Quad quad = {};
        FPA_UNROLL
        for (int k = 0; k < 4; k++)
            if (4 * q + k >= PAD) quad.word[k] = x.limb[4 * q + k - PAD];
        return quad;
    }

    static FPA_DEVICE void set_quad(Slice<W> &x, int q, ptx::Quad quad)
    {
        FPA_UNROLL
        for (int k = 0; k < 4; k++)
            if (4 * q + k >= PAD) x.limb[4 * q + k - PAD] = quad.word[k];
    }

    // In a staged kernel, a lane's q-th access to device memory is to quad 32 q + lane of the warp's numbers, so that
    // accesses coalesce. Returns the offset of that quad in the warp's scratch, in words.
    static FPA_DEVICE uint32_t staged_word(int q)
    {
        const uint32_t slices = 32 % QUADS == 0 ? 32 * q / QUADS + warp_lane() / QUADS : (32 * q + warp_lane()) / QUADS;
        return 128 * q + 4 * warp_lane() + slices * (slice::PITCH<W> - 4 * QUADS);
    }

    // Whether a staged warp's numbers are one run of memory, of `parts` working widths each. The offsets of a lane's
    // quads are then constants, or nearly.
    FPA_DEVICE bool is_run(const place &at, int parts) const
    {
        return W::STAGED && groups == GROUPS && at.col_step == 1 && at.quads == uint64_t(parts) * W::LANES * QUADS;
    }

    // `locate`, for such a run.
    FPA_DEVICE uint32_t *in_run(const place &at, int q, int part, int parts) const
    {
        constexpr int ALL = W::LANES * QUADS;
        const uint32_t group = 32 * q / ALL + (32 * q % ALL + warp_lane()) / ALL;
        uint32_t *first = static_cast<uint32_t *>(at.values) + warp_first * (4 * ALL * parts) + 4 * warp_lane();
        return first + 4 * ALL * group * (parts - 1) + 4 * (32 * q + greater(part, 0) * ALL);
    }

    struct QuadAt {
        uint32_t *address;
        bool stored; // false for a quad that an operand narrower than the working width lacks
        bool live;   // whether a store may write it
    };

    // The address of this lane's q-th access to the element at position i. A staged kernel ignores i and `wanted`, and
    // addresses the whole warp's elements from `warp_first`.
    FPA_DEVICE QuadAt locate(const place &at, int64_t i, int q, int part, bool wanted = true) const
    {
        constexpr int ALL = W::LANES * QUADS;
        const int quads = int(at.quads);
        const int first = part == TOP_PART ? quads - ALL : part * ALL;
        const auto stored = [&](int quad) { return part == TOP_PART ? quad >= 0 : quad < quads; };
        uint32_t *values = static_cast<uint32_t *>(at.values);
        if constexpr (W::STAGED) {
            const uint32_t group = (32 * q + warp_lane()) / ALL;
            const int quad = int((32 * q + warp_lane()) % ALL) + first;
            const int words = 4 * (int(lesser(group, groups - 1)) * int(at.col_step) * quads + quad);
            return {values + int64_t(warp_first) * at.col_step * (4 * quads) + words, stored(quad), group < groups};
        } else {
            const int lowest = int(G::lane()) * QUADS + first;
            return {values + (i * (4 * quads) + 4 * lowest) + 4 * q, stored(lowest + q), wanted};
        }
    }

    // Loads this lane's quads, with zeros for any that the operand lacks.
    FPA_DEVICE Slice<W> fetch_words(const place &at, int64_t i, int part = TOP_PART, int parts = 1) const
    {
        Slice<W> words;
        if (is_run(at, parts)) {
            FPA_UNROLL
            for (int q = 0; q < QUADS; q++) set_quad(words, q, ptx::load_quad(in_run(at, q, part, parts)));
            return words;
        }
        // A float in one lane always has its top quad. That load has no condition, and the others count from its
        // address, which the compiler would otherwise compute again for each.
        if (W::LANES == 1 && !W::STAGED && part == TOP_PART) {
            const uint32_t *top = locate(at, i, QUADS - 1, part).address;
            FPA_UNROLL
            for (int under = 0; under < QUADS; under++)
                set_quad(words, QUADS - 1 - under,
                         under == 0 || under < int(at.quads) ? ptx::load_quad(top - 4 * under) : ptx::Quad{});
            return words;
        }
        FPA_UNROLL
        for (int q = 0; q < QUADS; q++) {
            const QuadAt from = locate(at, i, q, part);
            set_quad(words, q, from.stored ? ptx::load_quad(from.address) : ptx::Quad{});
        }
        return words;
    }

    // Turns the words from fetch_words into this lane's slice. A staged kernel transposes them through shared memory.
    static FPA_DEVICE Slice<W> own_slice(Slice<W> words)
    {
        if constexpr (W::STAGED) {
            uint32_t *scratch = warp_scratch<W, 32 * slice::PITCH<W>>();
            FPA_UNROLL
            for (int q = 0; q < QUADS; q++) ptx::store_quad(scratch + staged_word(q), quad_of(words, q));
            ptx::sync_warp();
            slice::load(words, scratch + warp_lane() * slice::PITCH<W>);
            ptx::sync_warp();
        }
        return words;
    }

    FPA_DEVICE void store_words(const place &at, int64_t i, Slice<W> words, bool wanted, int part = TOP_PART,
                                int parts = 1) const
    {
        if constexpr (W::STAGED) {
            uint32_t *scratch = warp_scratch<W, 32 * slice::PITCH<W>>();
            if constexpr (W::LANES == 1) ptx::sync_warp(); // one-lane groups use their scratch without barriers
            slice::store(scratch + warp_lane() * slice::PITCH<W>, words);
            ptx::sync_warp();
            FPA_UNROLL
            for (int q = 0; q < QUADS; q++) set_quad(words, q, ptx::load_quad(scratch + staged_word(q)));
            ptx::sync_warp();
        }
        if (is_run(at, parts)) {
            FPA_UNROLL
            for (int q = 0; q < QUADS; q++) ptx::store_quad(in_run(at, q, part, parts), quad_of(words, q));
            return;
        }
        FPA_UNROLL
        for (int q = 0; q < QUADS; q++) {
            const QuadAt to = locate(at, i, q, part, wanted);
            if (to.stored && to.live) ptx::store_quad(to.address, quad_of(words, q));
        }
    }

private:
    uint64_t warp_first; // the index of the warp's first element
    uint32_t groups;     // the count of live groups in the warp
    uint64_t row, col;
    uint32_t already_raised; // the flags in device memory when this thread started
};

} // namespace fpa
