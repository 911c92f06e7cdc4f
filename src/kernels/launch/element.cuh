// The element that a group computes: which it is, and how its operands come from memory and go back.
#pragma once

#include "real/import.cuh"

namespace fpa {

template <int Operands>
struct Launch {
    launch_header header;
    place places[Operands];

    FPA_DEVICE const place &at(int operand) const { return places[operand]; }
};

// An operand as it comes from memory. Fetching all before unpacking any keeps their loads in flight together.
template <class W>
struct FetchedReal {
    Slice<W> words; // in a staged kernel, this lane's share of the warp's quads
    uint32_t header;
    int ternary;
};

template <class W>
struct FetchedInverse : FetchedReal<W> {
};

template <format Format>
struct FetchedNumber {
    uint64_t bits;
};

template <class W>
class Element : public Environment {
    using G = GroupOf<W>;
    static constexpr int QUADS = (W::LIMBS + 3) / 4; // of a slice
    static constexpr int PAD = 4 * QUADS - W::LIMBS; // limbs of its lowest quad that a lane does not hold
    static constexpr uint32_t GROUPS = 32 / W::LANES;
    static_assert(!W::STAGED || PAD == 0, "staging moves whole quads");

public:
    // Groups past the end repeat the last element, and keep quiet.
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

    // A `slide` adds to the position, and is not for a staged kernel.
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

    // Comes between fetching and unpacking, and keeps the compiler from moving a load past the wait for another.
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

    // x has been rounded to the operand's precision.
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

    // The same, where the group may fetch it again: all its lanes read the header that one writes.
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

    // Lists an element that an elementary function could not decide, which then raises nothing. Returns whether its
    // results are to be stored, which a staged kernel cannot choose.
    FPA_DEVICE bool is_decided(const launch_header &launch)
    {
        static_assert(!W::STAGED);
        if (!(flags & UNDECIDED)) return true;
        flags = tails = rare = 0;
        if (is_live() && G::is_bottom()) launch.undecided[1 + ptx::atomic_add(launch.undecided, 1)] = index;
        return false;
    }

    // Nearly every warp finds its flags already raised, in its own processor's cache.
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
    // Which quads of an operand a slice is: the top ones, or those of a part counted from the bottom.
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

    // A lane's quad q is that of its own slice; or, if staged, number 32 q + lane of the whole warp's.
    static FPA_DEVICE uint32_t staged_word(int q)
    {
        const uint32_t quad = 32 * q + warp_lane();
        return quad / QUADS * slice::PITCH<W> + quad % QUADS * 4;
    }

    struct QuadAt {
        uint32_t *address;
        bool stored; // a narrower operand lacks some quads
        bool live;
    };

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

    FPA_DEVICE Slice<W> fetch_words(const place &at, int64_t i, int part = TOP_PART) const
    {
        Slice<W> words;
        FPA_UNROLL
        for (int q = 0; q < QUADS; q++) {
            const QuadAt from = locate(at, i, q, part);
            set_quad(words, q, from.stored ? ptx::load_quad(from.address) : ptx::Quad{});
        }
        return words;
    }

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

    FPA_DEVICE void store_words(const place &at, int64_t i, Slice<W> words, bool wanted, int part = TOP_PART) const
    {
        if constexpr (W::STAGED) {
            uint32_t *scratch = warp_scratch<W, 32 * slice::PITCH<W>>();
            if constexpr (W::LANES == 1) ptx::sync_warp(); // lone lanes use their scratch without one
            slice::store(scratch + warp_lane() * slice::PITCH<W>, words);
            ptx::sync_warp();
            FPA_UNROLL
            for (int q = 0; q < QUADS; q++) set_quad(words, q, ptx::load_quad(scratch + staged_word(q)));
            ptx::sync_warp();
        }
        FPA_UNROLL
        for (int q = 0; q < QUADS; q++) {
            const QuadAt to = locate(at, i, q, part, wanted);
            if (to.stored && to.live) ptx::store_quad(to.address, quad_of(words, q));
        }
    }

private:
    uint64_t warp_first; // element
    uint32_t groups;     // of the warp that have an element
    uint64_t row, col;
    uint32_t already_raised;
};

} // namespace fpa
