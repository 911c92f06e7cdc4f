// Exponentiation, written once for every engine. An engine is a monoid, with
//
//   Value                  an Integer of any number of parts
//   multiply(env, a, b)    the product of two values in its form
//   square(env, a)         the same for a and a; it is used only if SQUARES says that it is quicker
//   entry(), unit()        the factors that take a value into that form, and out of it
#pragma once

#include "abi/windows.h"
#include "integer/integer.cuh"

namespace integer {

// Room for a table for every group of the grid, and this group's number.
struct TableRoom {
    uint32_t *tables;
    uint32_t group;
};

// Room for the tables of a warp that works on secrets.
struct SecretRoom {
    uint32_t *of_warp;
};

// A group's slots, in device memory. A lane reads back only what it wrote, but for the exponent.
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

// base^exponent, neither in the engine's form. `Shared` promises that all the warp's groups have that exponent.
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

} // namespace integer
