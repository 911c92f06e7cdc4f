// The workloads of Zheng, Pan, Lin, Jing and Zhao, for any arithmetic: products alone, products modulo the SM2 prime,
// and multiples of a point. The reduction and the curve's formulas are the library's.
#pragma once

#include "kernels/three_n.cuh"
#include "secret/curve.cuh"

namespace fpa::study {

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
using Sm2Modulus = Modulus<Sm2Layout, 8, MODULUS_SM2>;

template <bool Square, bool Secret, class Arithmetic>
FPA_DEVICE Sm2Residue sm2_product(const Limbs<8> &a, const Limbs<8> &b, const Sm2Modulus &m)
{
    Limbs<16> whole;
    whole_product<Square, Arithmetic>(whole, a, b);
    Integer<Sm2Layout, 2> parts;
    take(parts.part[0].limb, whole);
    take<8>(parts.part[1].limb, whole);
    Environment env = {};
    return integer::folded<Secret>(env, parts, m);
}

template <class Arithmetic>
struct Sm2Prime : Sm2Modulus {
    FPA_DEVICE explicit Sm2Prime(const Element<8> &element)
        : Modulus{element.load<Sm2Layout>(INPUT_MODULUS).part[0], 0, nullptr}
    {
    }
};

template <class Arithmetic>
struct ModuloSm2 : OneLane<8, ModuloSm2<Arithmetic>> {
    Sm2Prime<Arithmetic> m;

    FPA_DEVICE explicit ModuloSm2(const Element<8> &element) : OneLane<8, ModuloSm2>(element), m(element) {}

    template <bool Square>
    FPA_DEVICE void product(Limbs<8> &x, const Limbs<8> &a, const Limbs<8> &b) const
    {
        take(x, sm2_product<Square, false, Arithmetic>(a, b, m).limb);
    }
};

// The library's engine, with these products.
template <class Arithmetic>
struct Sm2Engine : integer::FoldingEngine<Sm2Layout, Sm2Modulus> {
    using Value = Integer<Sm2Layout>;

    FPA_DEVICE Value multiply(Environment & /*env*/, const Value &a, const Value &b) const
    {
        return {sm2_product<false, true, Arithmetic>(a.part[0].limb, b.part[0].limb, m)};
    }

    FPA_DEVICE Value square(Environment & /*env*/, const Value &a) const
    {
        return {sm2_product<true, true, Arithmetic>(a.part[0].limb, a.part[0].limb, m)};
    }
};

// ec_mul finds this by its argument's type.
template <class Arithmetic>
FPA_DEVICE integer::Field<Sm2Layout, Sm2Engine<Arithmetic>> field_of(const Sm2Prime<Arithmetic> &p)
{
    return {{{p}}};
}

template <class Arithmetic>
struct Sm2Multiples : Traits<8> {
    using W = Sm2Layout;
    static constexpr int BLOCKS = 3;
    static constexpr int TABLE_WORDS = SECRET_SLOTS(W::BITS) * 3 * W::LIMBS;
    static constexpr int RESULT_WORDS = 2 * W::LIMBS;

    static FPA_DEVICE void compute(const Element<8> &element)
    {
        const Sm2Prime<Arithmetic> p(element);
        const Integer<W> a = {integer::subtract_residues({}, integer::from_word<W>(3), p.value)};
        Environment env = {};
        const integer::TableRoom room = element.room<W>();
        const auto point = integer::ec_mul(env, element.load<W>(INPUT_EXPONENT), W::BITS, element.load<W>(INPUT_X),
                                           element.load<W>(INPUT_Y), a, p,
                                           {room.tables + uint64_t(room.group / 32) * 32 * TABLE_WORDS});
        element.store(point.first);
        element.store(point.second, 1);
    }
};

} // namespace fpa::study
