// Chains and powers, for any engine of modular/exponentiation.cuh that is also made from an element, and can load and
// store a value.
#pragma once

#include "kernels/harness.cuh"

namespace fpa::study {

// An engine whose values are limbs, as they are in memory.
template <class V>
struct OnLimbs : Traits<V::WIDTH> {
    using W = V;
    using Value = Integer<W>;
    static constexpr int LANES = W::LANES;
    static constexpr int BLOCKS = W::LIMBS <= 16 ? 4 : 2;
    static constexpr bool SQUARES = true;
    Element<W::WIDTH> element;

    FPA_DEVICE explicit OnLimbs(const Element<W::WIDTH> &e) : element(e) {}
    FPA_DEVICE Value load(input which) const { return element.template load<W>(which); }
    FPA_DEVICE void store(const Value &x) const { element.store(x); }
    FPA_DEVICE Value entry() const { return load(INPUT_R_SQUARED); }
    FPA_DEVICE Value unit() const { return {integer::from_word<W>(1)}; }
};

// Each pass multiplies x by y, or by itself.
template <class Engine, bool Squares>
struct Chain : Engine {
    static FPA_DEVICE void compute(const Element<Engine::LIMBS> &element)
    {
        const Engine engine(element);
        const auto y = engine.load(INPUT_Y);
        auto x = engine.load(INPUT_X);
        Environment env = {};
        FPA_ROLLED
        for (uint32_t pass = 0; pass < element.passes; pass++)
            x = Squares ? engine.square(env, x) : engine.multiply(env, x, y);
        engine.store(x);
    }
};

template <class Engine>
using Products = Chain<Engine, false>;

template <class Engine>
using Squares = Chain<Engine, true>;

// By the library's windows: fixed ones, or sliding ones if a warp has one exponent.
template <class Engine, bool Shared = false>
struct Powers : Engine {
    using W = typename Engine::W;
    static constexpr int TABLE_WORDS = TABLE_SLOTS(W::BITS) * W::LIMBS;

    static FPA_DEVICE void compute(const Element<Engine::LIMBS> &element)
    {
        const Engine engine(element);
        const auto exponent = element.template load<Layout<W::LANES, Engine::LIMBS / W::LANES>>(INPUT_EXPONENT);
        Environment env = {};
        engine.store(integer::power<Shared>(env, engine, engine.load(INPUT_X), exponent, element.template room<W>()));
    }
};

// The same sliding windows, for an engine whose threads hold only a word or two each, which no layout describes. A
// block has one exponent.
template <class Engine>
struct NarrowPowers : Engine {
    using Value = typename Engine::Value;
    static constexpr int BITS = 32 * Engine::LIMBS;
    static constexpr int TABLE_WORDS = TABLE_SLOTS(BITS) * sizeof(Value) / 4;

    static FPA_DEVICE void compute(const Element<Engine::LIMBS> &element)
    {
        const Engine engine(element);
        Value *table = reinterpret_cast<Value *>(element.tables) + ptx::thread_index() +
                       ptx::block_index() * (TABLE_SLOTS(BITS) * Engine::THREADS);
        const auto slot = [&](int which) -> Value & { return table[which * Engine::THREADS]; };
        slot(SLOT_ENTRY) = engine.load(INPUT_R_SQUARED);
        slot(SLOT_UNIT) = engine.unit();
        slot(SLOT_BASE) = engine.load(INPUT_X);

        const int length = integer::bit_length(element.template load<Layout<1, Engine::LIMBS>>(INPUT_EXPONENT));
        schedule steps = sliding_windows(element[INPUT_EXPONENT], Engine::LIMBS, length, WIDEST_WINDOW(BITS));
        Value x = {};
        FPA_ROLLED
        while (steps.position >= 0) {
            const power_step step = next_sliding_step(&steps);
            if (step.start != NO_SLOT) x = slot(step.start);
            FPA_ROLLED
            for (int left = step.squarings; left >= (step.factor == NO_SLOT); left--)
                x = engine.multiply(x, left > 0 ? x : slot(step.factor));
            if (step.keep != NO_SLOT) slot(step.keep) = x;
        }
        engine.store(x);
    }
};

} // namespace fpa::study
