// Exponentiation for secrets: fixed windows over the exponent's whole width, each of which reads the whole table.
#pragma once

#include "secret/field.cuh"

namespace integer {

// A warp's tables, in device memory. All lanes read the same slot at once, so their quads lie side by side.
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

    // Slot `wanted` of the first `count`, which is even.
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

    // Of a number that was put in that slot, from whichever of the group's lanes holds it.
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

// Raises one value of so many parts to an exponent that is under 2^bits, and then wipes the table. The exponent waits
// there, after the powers, so that it needs no registers while the base is made.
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

    // x, `one` and the result are in the engine's form. The steps that make the table are those that use it, so that a
    // kernel has only one copy of its product.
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

template <class W, class A, class E, class M>
FPA_DEVICE Integer<W> powm_sec(Environment & /*env*/, const A &a, const E &exponent, uint64_t bits, const M &m,
                               SecretRoom room)
{
    const SecretPower<W, 1> power(exponent, int(bits), room);
    const auto f = field_of(m);
    const Slice<W> base = f.enter(a);
    return {f.leave(power.of({{base}}, {{f.small(1)}}, f.engine).part[0])};
}

} // namespace integer
