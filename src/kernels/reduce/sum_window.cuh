// The decision after each round of a sum: round the total if Ziv's test passes, and otherwise move the window down for
// another round. A *breakpoint* is a value at which the rounding changes. docs/internals/matrix-algorithms.md, "Sums
// and dots", has the cases and the proof.
#pragma once

#include "reduce/sum_terms.cuh"

namespace fpa::matrix {

// The state of a sum between rounds. The next round adds the terms' bits from position `base` up to, but excluding,
// `ceiling`. The total holds their higher bits already.
struct Window {
    int64_t base, ceiling;
    int64_t guess; // in the first round, the position that is assumed to bound the terms; later 0

    // Once the sum is known to be near a breakpoint, the breakpoint is stored apart, with this sign and base, and the
    // total holds the sum minus the breakpoint.
    uint32_t negative;
    int64_t breakpoint_base; // 0 until then
};

// The base of a window of `count` words that reaches 3 bits above position `top`: one for the sum of two numbers under
// `top`, one for a breakpoint above that sum, and one for the sign.
FPA_DEVICE int64_t base_under(int64_t top, int count)
{
    return top + 3 - 32 * count;
}

// The first window, for terms that are bounded by position `top`.
FPA_DEVICE Window first_window(const Entry &entry, int64_t top, int count)
{
    return {base_under(top + entry.of.term_bits, count), 2 * BIAS, top, 0, 0};
}

// Concludes a round. One whole warp calls it. `columns` holds the total's `count` columns, and then as many for the
// breakpoint.
template <int Limbs>
class Conclusion {
public:
    FPA_DEVICE Conclusion(const Entry &its_entry, Window &its_window, int64_t *columns, int count)
        : entry(its_entry), window(its_window), total{columns, count, window.base}
    {
    }

    // Returns true if it has stored the entry. Otherwise it has set up the window and the total for another round. The
    // sum starts over if a term was above the guess, or if a rough round fails Ziv's test.
    FPA_DEVICE bool run(Findings findings, bool rough)
    {
        uint32_t kinds = findings.kinds;
        rest = findings.rest;
        if (entry.of.adds) kinds |= take_addend();
        if (kinds < term_bit(KIND_INF, 0)) {
            take_size();
            if (window.guess != 0 && (findings.top > window.guess || (rough && rest != 0 && !decides()))) {
                if (findings.top <= window.guess) entry.note_rare(RARE_EXACT_PRODUCT);
                total.clear();
                window = first_window(entry, greater(findings.top, window.guess), total.count);
                window.guess = 0;
                return false;
            }
            window.guess = 0;
            if (!is_decided()) {
                move();
                return false;
            }
            if (window.breakpoint_base != 0) restore_breakpoint();
        }
        entry.store<Limbs>(total, length, negative, kinds);
        return true;
    }

private:
    // Adds the bits of the result's old value that fall in the window, as for any term. Returns its term_bit.
    FPA_DEVICE uint32_t take_addend()
    {
        const Stored c = entry.addend();
        if (c.is_regular() && total.add(c.significand, c.bottom(), c.negative != 0, 0, window.ceiling))
            rest = greater(rest, lesser(c.top(), total.base));
        return term_bit(c.kind(), c.negative);
    }

    FPA_DEVICE void take_size()
    {
        negative = total.take_size();
        length = total.size().length();
    }

    // The terms' left-out bits add up to under 2^error_bits units of the total.
    FPA_DEVICE int error_bits() const
    {
        return int(lesser<int64_t>(greater<int64_t>(rest + entry.of.term_bits - total.base, 0), 32 * total.count));
    }
    FPA_DEVICE bool decides() const { return entry.decides(total.size(), length, error_bits()); }

    // Whether the rounding is known. If Ziv's test fails although the total has enough bits, the sum is near a
    // breakpoint. From then on it is decided once the sign of its distance from the breakpoint is certain.
    FPA_DEVICE bool is_decided()
    {
        if (rest == 0) return true;
        if (window.breakpoint_base == 0) {
            if (decides()) return true;
            if (entry.round_bit(length) < error_bits() + 2) return false;
            set_breakpoint_aside();
        }
        return length > error_bits();
    }

    // Stores the nearby breakpoint in its columns, and subtracts it from the total. The magnitude's bits from the error
    // up to the round bit are all zeros, if the breakpoint is below it, or all ones, if it is above.
    FPA_DEVICE void set_breakpoint_aside()
    {
        const int bit = entry.round_bit(length);
        const int64_t above = total.size().bits_from(error_bits()) & 1 ? 1LL << bit % 32 : 0;
        const int64_t sign = negative ? -1 : 1;
        const auto high = [&](int c) {
            return (total.columns[c] & ~real::bits_under(bit, c)) + (c == bit / 32 ? above : 0);
        };
        Total{total.columns + total.count, total.count, 0}.set(high);
        total.set([&](int c) { return sign * (total.columns[c] - high(c)); });
        window.negative = negative;
        window.breakpoint_base = total.base;
        take_size();
        entry.note_rare(RARE_BREAKPOINT);
    }

    // Replaces the total with the breakpoint, plus or minus one unit on the side where the sum lies, if it is not
    // exactly there. That rounds as the sum does.
    FPA_DEVICE void restore_breakpoint()
    {
        const int64_t side = length == 0 ? 0 : negative == (window.negative != 0) ? 1 : -1;
        total.set([&](int c) { return total.columns[total.count + c] + (c == 0 ? side : 0); });
        total.base = window.breakpoint_base;
        take_size();
        negative = window.negative != 0;
    }

    // Moves the window down until it just holds the total and the bound on the left-out bits, and shifts the total to
    // match.
    FPA_DEVICE void move()
    {
        const int64_t base =
            base_under(greater(length > 0 ? total.base + length : 0, rest + entry.of.term_bits), total.count);
        const Words<2> size = total.size();
        const int64_t sign = negative ? -1 : 1;
        total.set([&](int c) { return sign * size.bits_from(size.clamped(base - total.base + 32 * c)); });
        window.ceiling = window.base;
        window.base = base;
        entry.note_rare(RARE_MOVED_WINDOW);
    }

    const Entry &entry;
    Window &window;
    Total total;
    int64_t rest = 0;
    int length = 0;
    bool negative = false;
};

} // namespace fpa::matrix
