// Windowed exponentiation, written once for every kind of modular product. abi/windows.h gives the sequence of steps,
// and this file runs them. It is not constant time; secret/power.cuh is. See docs/internals/integer-algorithms.md,
// "Engines" and "Windows".
//
// An *engine* is a product and the representation of residues that it works on, its *form*, such as Montgomery's. It
// has:
//
//   Value                  a residue in that form: an Integer of any number of parts
//   multiply(env, a, b)    the product of two values
//   square(env, a)         the same for a and a; it is used only if SQUARES says that it is faster
//   entry(), unit()        the factors that convert a number into that form, and out of it
#pragma once

#include "abi/windows.h"
#include "integer/integer.cuh"

namespace fpa::integer {

// Device memory with a table of powers for every group of the grid, and this group's index in the grid.
struct TableRoom {
    uint32_t *tables;
    uint32_t group;
};

// Device memory for the tables of one warp that works on secrets (secret/power.cuh).
struct SecretRoom {
    uint32_t *of_warp;
};

// A group's table in device memory, indexed by enum slot. A lane reads back only the slices that it wrote, so no
// barrier is needed, except for the exponent, which all lanes read.
template <class W, int Parts>
class Table {
public:
    FPA_DEVICE explicit Table(TableRoom room)
        : first(room.tables + uint64_t(room.group) * (TABLE_SLOTS(W::BITS) * SLOT))
    {
    }

    FPA_DEVICE uint32_t *at(int slot) const { return first + slot * SLOT; }

    FPA_DEVICE Integer<W, Parts> get(int slot) const
    {
        Integer<W, Parts> x;
        FPA_UNROLL
        for (int k = 0; k < Parts; k++) slice::load(x.part[k], at(slot) + k * W::WIDTH + slice::offset<W>());
        return x;
    }

    template <class V, int Given>
    FPA_DEVICE void put(int slot, const Integer<V, Given> &x) const
    {
        FPA_UNROLL
        for (int k = 0; k < Given; k++) slice::store(at(slot) + k * V::WIDTH + slice::offset<V>(), x.part[k]);
    }

private:
    static constexpr int SLOT = Parts * W::WIDTH;
    uint32_t *first;
};

// Applies one step of the schedule to the running value x. Without SQUARES, the squarings and the product share one
// loop, so that the kernel has one copy of the product.
template <class Engine, class W, int Parts>
FPA_DEVICE void take_step(Environment &env, const Engine &engine, const Table<W, Parts> &table, power_step step,
                          Integer<W, Parts> &x)
{
    if (step.start != NO_SLOT) x = table.get(step.start);
    if constexpr (Engine::SQUARES) {
        FPA_ROLLED
        for (; step.squarings > 0; step.squarings--) x = engine.square(env, x);
        if (step.factor != NO_SLOT) x = engine.multiply(env, x, table.get(step.factor));
    } else {
        FPA_ROLLED
        for (int left = step.squarings; left >= (step.factor == NO_SLOT); left--)
            x = engine.multiply(env, x, left > 0 ? x : table.get(step.factor));
    }
    if (step.keep != NO_SLOT) table.put(step.keep, x);
}

// base^exponent. The base and the result are plain residues, not in the engine's form. `Shared` promises that all the
// warp's groups have the same exponent, which allows sliding windows. Otherwise windows are fixed, so that the groups
// take the same steps.
template <bool Shared, class Engine, class W, int Parts, class V, int ExponentParts>
FPA_DEVICE Integer<W, Parts> power(Environment &env, const Engine &engine, const Integer<W, Parts> &base,
                                   const Integer<V, ExponentParts> &exponent, TableRoom room)
{
    static_assert(V::LANES == W::LANES && ExponentParts * V::WIDTH <= 2 * Parts * W::WIDTH, "the exponent fits");
    const Table<W, Parts> table(room);
    table.put(SLOT_ENTRY, engine.entry());
    table.put(SLOT_UNIT, engine.unit());
    table.put(SLOT_BASE, base);
    table.put(SLOT_EXPONENT, exponent);
    if constexpr (W::LANES > 1) ptx::sync_warp();

    const int length = int(GroupOf<W>::most(bit_length(exponent)));
    constexpr int WORDS = ExponentParts * V::WIDTH;
    schedule steps = Shared ? sliding_windows(table.at(SLOT_EXPONENT), WORDS, length, WIDEST_WINDOW(W::BITS))
                            : fixed_windows(table.at(SLOT_EXPONENT), WORDS, length, WIDEST_WINDOW(W::BITS));
    Integer<W, Parts> x = {};
    FPA_ROLLED
    while (steps.position >= 0)
        take_step(env, engine, table, Shared ? next_sliding_step(&steps) : next_fixed_step(&steps), x);
    if constexpr (W::LANES > 1) ptx::sync_warp();
    return x;
}

} // namespace fpa::integer
