// Modular powers, for mpa_powm: the engines that modular/exponentiation.cuh runs, and the choice between them. An odd
// modulus takes Montgomery products, on limbs or on 52-bit samples. Other moduli take Barrett's reduction, and two
// sparse primes folding. See docs/internals/integer-algorithms.md, "Engines".
#pragma once

#include "modular/exponentiation.cuh"
#include "modular/montgomery.cuh"
#include "modular/mul.cuh"
#include "modular/samples.cuh"

namespace fpa::integer {

// Residues in Montgomery form. The layout decides between one lane, a group, and the tensor cores.
template <class W, class M>
struct MontgomeryEngine {
    using Value = Integer<W>;
    static constexpr bool SQUARES = W::METHOD != METHOD_TENSOR;
    M m;

    FPA_DEVICE Value entry() const { return {m.low_field(FIELD_R_SQUARED)}; }
    // R in Montgomery form, for Field::enter of secret/field.cuh.
    FPA_DEVICE Value radix() const { return entry(); }
    FPA_DEVICE Value unit() const { return {m.unit()}; }

    FPA_DEVICE Value multiply(Environment & /*env*/, const Value &a, const Value &b) const
    {
        return {montgomery_product(a.part[0], b.part[0], m)};
    }

    FPA_DEVICE Value square(Environment & /*env*/, const Value &a) const
    {
        return {montgomery_product<true>(a.part[0], a.part[0], m)};
    }
};

// Plain residues, with the products of modular/mul.cuh: for moduli that may be even, and for the primes that fold.
template <class W, class M>
struct PlainEngine {
    using Value = Integer<W>;
    static constexpr bool SQUARES = BY_COLUMNS<W>;
    M m;

    FPA_DEVICE Value entry() const { return unit(); }
    FPA_DEVICE Value unit() const { return {m.unit()}; }

    FPA_DEVICE Value multiply(Environment &env, const Value &a, const Value &b) const
    {
        return {multiply_residues(env, a.part[0], b.part[0], m)};
    }

    FPA_DEVICE Value square(Environment &env, const Value &a) const
    {
        return {multiply_residues<true>(env, a.part[0], a.part[0], m)};
    }
};

template <class W, int Limbs, modulus_kind Kind>
FPA_DEVICE auto engine_for(const Modulus<W, Limbs, Kind> &m)
{
    if constexpr (Kind == MODULUS_ANY || FOLDS<W, Kind>)
        return PlainEngine<W, Modulus<W, Limbs, Kind>>{m};
    else
        return MontgomeryEngine<W, Modulus<W, Limbs, Kind>>{m};
}

// a^exponent mod m. `Shared` promises that all elements have the same exponent.
template <bool Shared, class W, class A, class E, int Limbs, modulus_kind Kind>
FPA_DEVICE Integer<W> modular_power(Environment &env, const A &a, const E &exponent, const Modulus<W, Limbs, Kind> &m,
                                    TableRoom room)
{
    const Integer<W> base = {residue(env, a, m.value)};
    if constexpr (W::METHOD == METHOD_SAMPLES) {
        using Engine = samples::Engine<W>;
        const Engine engine(m);
        const auto x = power<Shared>(env, engine, Engine::from_limbs(base.part[0]), exponent, room);
        // The last product was by 1, so x <= m. m is loaded again, so that its limbs take no registers until here.
        return {reduce_once(Engine::to_limbs(x), 0, m.low_field(FIELD_VALUE))};
    } else {
        return power<Shared>(env, engine_for(m), base, exponent, room);
    }
}

template <class W, class A, class E, class M>
FPA_DEVICE Integer<W> powm(Environment &env, const A &a, const E &exponent, const M &m, TableRoom room)
{
    return modular_power<false>(env, a, exponent, m, room);
}

template <class W, class A, class E, class M>
FPA_DEVICE Integer<W> powm_shared(Environment &env, const A &a, const E &exponent, const M &m, TableRoom room)
{
    return modular_power<true>(env, a, exponent, m, room);
}

} // namespace fpa::integer
