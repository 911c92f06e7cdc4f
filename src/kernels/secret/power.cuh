// Constant-time exponentiation: fixed windows over the exponent's whole declared width, where each lookup reads and
// masks every slot of the table. See docs/internals/integer-algorithms.md, "Secrets".
#pragma once

#include "secret/field.cuh"

namespace fpa::integer {

// The tables of a warp's groups, in device memory. All lanes read the same slot at once, so their quads are
// interleaved, and the reads coalesce. Slot numbers are public, except for the `wanted` of `scan`.
template <class W, int Parts>
class ScannedTable {
public:
    FPA_DEVICE explicit ScannedTable(SecretRoom room) : own(room.of_warp + 4 * warp_lane()) {}

    template <int Given>
    FPA_DEVICE void put(int slot, const Integer<W, Given> &x) const
    {
        FPA_UNROLL
        for (int q = 0; q < Given * QUADS; q++) {
            const uint32_t *limb = x.part[q / QUADS].limb + q % QUADS * 4;
            ptx::store_quad(at(slot, q), {{limb[0], limb[1], limb[2], limb[3]}});
        }
    }

    // Returns slot `wanted`, which is secret, by reading all of the first `count` slots. `count` is even.
    FPA_DEVICE Integer<W, Parts> scan(uint32_t wanted, int count) const
    {
        Integer<W, Parts> x = {};
        FPA_ROLLED
        for (int slot = 0; slot < count; slot += 2) {
            const uint32_t even_mask = ptx::mask_if_equal(wanted, slot);
            const uint32_t odd_mask = ptx::mask_if_equal(wanted, slot + 1);
            FPA_UNROLL
            for (int q = 0; q < Parts * QUADS; q++) {
                const ptx::Quad even = ptx::load_quad(at(slot, q));
                const ptx::Quad odd = ptx::load_quad(at(slot + 1, q));
                FPA_UNROLL
                for (int k = 0; k < 4; k++)
                    x.part[q / QUADS].limb[q % QUADS * 4 + k] |= (even.word[k] & even_mask) | (odd.word[k] & odd_mask);
            }
        }
        return x;
    }

    // Limb `position` of the number in a slot, whichever of the group's lanes stored it.
    FPA_DEVICE uint32_t limb(int slot, int position) const
    {
        const int lane = position % W::WIDTH / W::LIMBS - int(GroupOf<W>::lane());
        return at(slot, position / W::WIDTH * QUADS + position % W::LIMBS / 4)[4 * lane + position % 4];
    }

    FPA_DEVICE void wipe(int count) const
    {
        if constexpr (W::LANES > 1) ptx::sync_warp();
        FPA_ROLLED
        for (int slot = 0; slot < count; slot++) put(slot, Integer<W, Parts>{});
    }

private:
    static constexpr int QUADS = W::LIMBS / 4;

    FPA_DEVICE uint32_t *at(int slot, int quad) const { return own + (slot * Parts * QUADS + quad) * (4 * 32); }

    uint32_t *own;
};

// One exponentiation, of a value of `Parts` parts. The constructor takes the exponent, which is under 2^bits, and
// stores it in the two slots after the powers, so that it needs no registers while the caller makes the base. Then call
// `of` once.
template <class W, int Parts>
class SecretPower {
public:
    template <int ExponentParts>
    FPA_DEVICE SecretPower(const Integer<W, ExponentParts> &exponent, int bits, SecretRoom room)
        : table(room), windows(fixed_windows(nullptr, 0, bits, SECRET_WINDOW(W::BITS)))
    {
        table.put(1 << windows.window, resized<2>(exponent));
        if constexpr (W::LANES > 1) ptx::sync_warp();
    }

    // Returns x^exponent, and wipes the table. x, the identity `one` and the result are in the engine's form. One loop
    // both makes the table and runs the windows, so that a kernel has only one copy of its product.
    template <class Engine>
    FPA_DEVICE Integer<W, Parts> of(Integer<W, Parts> x, const Integer<W, Parts> &one, const Engine &engine) const
    {
        const int powers = 1 << windows.window;
        table.put(0, one);
        table.put(1, x);
        Environment quiet = {};
        FPA_ROLLED
        for (int made = 2, position = windows.position;; made++) {
            const bool making = made < powers;
            if (made == powers) x = table.scan(digit_at(position), powers);
            if (!making) position -= windows.window;
            if (position < 0) break;

            const uint32_t digit = making ? 1 : digit_at(position);
            const int slots = making ? 2 : powers;
            if constexpr (Engine::SQUARES) {
                FPA_ROLLED
                for (int left = making ? 0 : windows.window; left > 0; left--) x = engine.square(quiet, x);
                x = engine.multiply(quiet, x, table.scan(digit, slots));
            } else {
                FPA_ROLLED
                for (int left = making ? 0 : windows.window; left >= 0; left--)
                    x = engine.multiply(quiet, x, left > 0 ? x : table.scan(digit, slots));
            }
            if (making) table.put(made, x);
        }
        table.wipe(powers + 2);
        return x;
    }

private:
    // The window of the exponent that starts at bit `position`.
    FPA_DEVICE uint32_t digit_at(int position) const
    {
        const int powers = 1 << windows.window;
        const int low = position / 32;
        const uint32_t above = low + 1 < 2 * W::WIDTH ? table.limb(powers, low + 1) : 0;
        return ptx::funnel_right(table.limb(powers, low), above, position) & (powers - 1);
    }

    ScannedTable<W, Parts> table;
    schedule windows;
};

// a^exponent mod m, for an odd m and an exponent under 2^bits.
template <class W, class A, class E, class M>
FPA_DEVICE Integer<W> powm_sec(Environment & /*env*/, const A &a, const E &exponent, uint64_t bits, const M &m,
                               SecretRoom room)
{
    const SecretPower<W, 1> power(exponent, int(bits), room);
    const auto f = field_of(m);
    const Slice<W> base = f.enter(a);
    return {f.leave(power.of({{base}}, {{f.small(1)}}, f.engine).part[0])};
}

} // namespace fpa::integer
