// Constant-time arithmetic modulo an odd number, which need not be prime. Field wraps an engine
// (modular/exponentiation.cuh) with sums, differences and conversions. See docs/internals/integer-algorithms.md,
// "Secrets".
//
// In the files of secret/, and in all that they call, no branch and no address depends on a secret value: only on
// widths, lanes and counts. A choice between values is ptx::select or a mask, and ptx::reveal marks each value that is
// made public.
#pragma once

#include "modular/power.cuh"

namespace fpa::integer {

// The engine for the primes of SM2 and P-256: plain residues, and the constant-time form of `folded` (modular/mul.cuh).
template <class W, class M>
struct FoldingEngine {
    using Value = Integer<W>;
    static constexpr bool SQUARES = true;
    M m;

    FPA_DEVICE Value entry() const { return unit(); }
    FPA_DEVICE Value unit() const { return {from_word<W>(1)}; }

    // R mod m, which is R - m.
    FPA_DEVICE Value radix() const
    {
        Value r = {};
        slice::subtract(r.part[0], m.value);
        truncate(r, 32 * M::LIMBS);
        return r;
    }

    FPA_DEVICE Value multiply(Environment &env, const Value &a, const Value &b) const
    {
        return {folded_product<false, true>(env, a.part[0], b.part[0], m)};
    }

    FPA_DEVICE Value square(Environment &env, const Value &a) const
    {
        return {folded_product<true, true>(env, a.part[0], a.part[0], m)};
    }
};

// The engine's product and square, out of line. The Modulus is passed as its three members, since a long structure
// would be passed in local memory, and stay there.
template <class Engine, class W>
FPA_OUT_OF_LINE Slice<W> field_product(Slice<W> m, uint32_t word, const uint32_t *record, Slice<W> a, Slice<W> b)
{
    Environment quiet = {};
    return Engine{{m, word, record}}.multiply(quiet, {a}, {b}).part[0];
}

template <class Engine, class W>
FPA_OUT_OF_LINE Slice<W> field_square(Slice<W> m, uint32_t word, const uint32_t *record, Slice<W> a)
{
    Environment quiet = {};
    return Engine{{m, word, record}}.square(quiet, {a}).part[0];
}

// Limbs `first` to first + Count - 1 of a: one of its digits in base R. `first` is public.
template <int Count, class W, int Parts>
FPA_DEVICE Slice<W> limbs_from(const Integer<W, Parts> &a, int first)
{
    Integer<W> x = {slice::select(first < W::WIDTH, a.part[0], a.part[Parts - 1])};
    if constexpr (Count < W::WIDTH) {
        const bool has_next = Parts > 1 && first < W::WIDTH;
        FPA_UNROLL
        for (int i = 0; i < W::LIMBS; i++)
            if (slice::offset<W>() + i < first % W::WIDTH) x.part[0].limb[i] = has_next ? a.part[Parts - 1].limb[i] : 0;
        slice::rotate_down(x.part[0], first % W::WIDTH);
        truncate(x, 32 * Count);
    }
    return x.part[0];
}

// Arithmetic on residues in an engine's form. The engine must also have radix(), which is R in that form. Products are
// out of line, because work such as a point addition has too many to inline each.
template <class W, class Engine>
struct Field {
    static constexpr int LIMBS = decltype(Engine::m)::LIMBS;
    Engine engine;

    FPA_DEVICE Slice<W> mul(const Slice<W> &a, const Slice<W> &b) const
    {
        return field_product<Engine>(engine.m.value, engine.m.word, engine.m.record, a, b);
    }

    FPA_DEVICE Slice<W> add(const Slice<W> &a, const Slice<W> &b) const { return add_residues(a, b, engine.m.value); }
    FPA_DEVICE Slice<W> twice(const Slice<W> &a) const { return add(a, a); }
    // Converts a word into the engine's form.
    FPA_DEVICE Slice<W> small(uint32_t a) const { return mul(from_word<W>(a), engine.entry().part[0]); }
    // Converts out of that form, to a plain residue.
    FPA_DEVICE Slice<W> leave(const Slice<W> &a) const { return mul(a, engine.unit().part[0]); }

    // Converts any integer into the engine's form, by Horner's rule on its digits in base R. That reduces it mod m with
    // no division.
    template <int Parts>
    FPA_DEVICE Slice<W> enter(const Integer<W, Parts> &a) const
    {
        int first = (Parts * W::WIDTH - 1) / LIMBS * LIMBS;
        Slice<W> x = mul(limbs_from<LIMBS>(a, first), engine.entry().part[0]);
        FPA_ROLLED
        for (first -= LIMBS; first >= 0; first -= LIMBS) {
            x = mul(x, engine.radix().part[0]);
            x = add(x, mul(limbs_from<LIMBS>(a, first), engine.entry().part[0]));
        }
        return x;
    }

    FPA_DEVICE Slice<W> sqr(const Slice<W> &a) const
    {
        if constexpr (Engine::SQUARES && BY_COLUMNS<W>)
            return field_square<Engine>(engine.m.value, engine.m.word, engine.m.record, a);
        return mul(a, a);
    }

    FPA_DEVICE Slice<W> sub(const Slice<W> &a, const Slice<W> &b) const
    {
        return subtract_residues(a, b, engine.m.value);
    }
};

template <class W, int Limbs, modulus_kind Kind>
FPA_DEVICE auto field_of(const Modulus<W, Limbs, Kind> &m)
{
    if constexpr (FOLDS<W, Kind>)
        return Field<W, FoldingEngine<W, Modulus<W, Limbs, Kind>>>{{m}};
    else
        return Field<W, MontgomeryEngine<W, Modulus<W, Limbs, Kind>>>{{m}};
}

} // namespace fpa::integer
