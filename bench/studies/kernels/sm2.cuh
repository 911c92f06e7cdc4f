// The workloads of Zheng, Pan, Lin, Jing and Zhao, for any arithmetic: products alone, products modulo the SM2 prime,
// and multiples of a point. The reduction and the curve's formulas are the library's.
#pragma once

#include "curve.cuh"
#include "three_n.cuh"

namespace study {

// The next factor is the product's two halves, joined by exclusive or.
template <int N, class Arithmetic>
struct Alone : OneLane<N, Alone<N, Arithmetic>> {
    using OneLane<N, Alone>::OneLane;

    template <bool Square>
    FPA_DEVICE void product(Limbs<N> &x, const Limbs<N> &a, const Limbs<N> &b) const
    {
        Limbs<2 * N> whole;
        whole_product<Square, Arithmetic>(whole, a, b);
        FPA_UNROLL
        for (int i = 0; i < N; i++) x[i] = whole[i] ^ whole[N + i];
    }
};

using Sm2Layout = Layout<1, 8>;
using Sm2Residue = Slice<Sm2Layout>;

template <class Arithmetic>
struct Sm2Prime : Modulus<Sm2Layout, 8, MODULUS_SM2> {
    FPA_DEVICE explicit Sm2Prime(const Element<8> &element)
        : Modulus{element.load<Sm2Layout>(INPUT_MODULUS).part[0], 0, nullptr}
    {
    }

    template <bool Square>
    FPA_DEVICE Sm2Residue product(const Limbs<8> &a, const Limbs<8> &b) const
    {
        Limbs<16> whole;
        whole_product<Square, Arithmetic>(whole, a, b);
        Integer<Sm2Layout, 2> parts;
        take(parts.part[0].limb, whole);
        take<8>(parts.part[1].limb, whole);
        Environment env = {};
        return integer::folded(env, parts, *this);
    }
};

template <class Arithmetic>
struct ModuloSm2 : OneLane<8, ModuloSm2<Arithmetic>> {
    Sm2Prime<Arithmetic> m;

    FPA_DEVICE explicit ModuloSm2(const Element<8> &element) : OneLane<8, ModuloSm2>(element), m(element) {}

    template <bool Square>
    FPA_DEVICE void product(Limbs<8> &x, const Limbs<8> &a, const Limbs<8> &b) const
    {
        take(x, m.template product<Square>(a, b).limb);
    }
};

// What curve.cuh asks of an engine.
template <class Arithmetic>
struct Sm2Engine {
    using Value = Integer<Sm2Layout>;
    static constexpr bool SQUARES = true;
    Sm2Prime<Arithmetic> m;

    FPA_DEVICE Value entry() const { return unit(); }
    FPA_DEVICE Value unit() const { return {integer::from_word<Sm2Layout>(1)}; }

    FPA_DEVICE Value multiply(Environment & /*env*/, const Value &a, const Value &b) const
    {
        return {m.template product<false>(a.part[0].limb, b.part[0].limb)};
    }

    FPA_DEVICE Value square(Environment & /*env*/, const Value &a) const
    {
        return {m.template product<true>(a.part[0].limb, a.part[0].limb)};
    }
};

// ec_mul finds this by its argument's type.
template <class Arithmetic>
FPA_DEVICE Sm2Engine<Arithmetic> engine_for(const Sm2Prime<Arithmetic> &p)
{
    return {p};
}

template <class Arithmetic>
struct Sm2Multiples : Traits<8> {
    using W = Sm2Layout;
    static constexpr int BLOCKS = 3;
    static constexpr int TABLE_WORDS = TABLE_SLOTS(W::BITS) * 3 * W::LIMBS;
    static constexpr int RESULT_WORDS = 2 * W::LIMBS;

    static FPA_DEVICE void compute(const Element<8> &element)
    {
        const Sm2Prime<Arithmetic> p(element);
        const Integer<W> a = {integer::subtract_residues({}, integer::from_word<W>(3), p.value)};
        Environment env = {};
        const auto point = integer::ec_mul(env, element.load<W>(INPUT_EXPONENT), element.load<W>(INPUT_X),
                                           element.load<W>(INPUT_Y), a, p, element.room<W>());
        element.store(point.first);
        element.store(point.second, 1);
    }
};

} // namespace study
