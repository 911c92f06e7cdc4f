// A modulus in registers, and its *record* in memory: the constants that mpa_mod_init precomputes. abi/protocol.h lays
// out the record's fields, and secret/modulus.cuh computes them.
#pragma once

#include "integer/integer.cuh"

namespace fpa {

// Loads this lane's slice from a field of `quads` quads. Quad `first` of the field, which may be negative, becomes the
// number's lowest. Quads outside the field read as 0, and store_field skips them.
template <class W>
FPA_DEVICE Slice<W> load_field(const uint32_t *field, int quads, int first)
{
    Slice<W> x;
    FPA_UNROLL
    for (int i = 0; i < W::LIMBS; i += 4) {
        const int at = first + (slice::offset<W>() + i) / 4;
        const ptx::Quad quad = uint32_t(at) < uint32_t(quads) ? ptx::load_quad(field + 4 * at) : ptx::Quad{};
        FPA_UNROLL
        for (int k = 0; k < 4; k++) x.limb[i + k] = quad.word[k];
    }
    return x;
}

template <class W>
FPA_DEVICE void store_field(uint32_t *field, int quads, int first, const Slice<W> &x)
{
    FPA_UNROLL
    for (int i = 0; i < W::LIMBS; i += 4) {
        const int at = first + (slice::offset<W>() + i) / 4;
        if (uint32_t(at) < uint32_t(quads))
            ptx::store_quad(field + 4 * at, {{x.limb[i], x.limb[i + 1], x.limb[i + 2], x.limb[i + 3]}});
    }
}

// A modulus whose Montgomery radix R is B^Limbs, with B = 2^32. Only what every row of a product needs is held in
// registers. The other fields are loaded from the record when they are used.
template <class W, int Limbs, modulus_kind Kind>
struct Modulus {
    static_assert(Limbs % 2 == 0 && Limbs <= W::WIDTH, "R is a power of 2^64 that the layout can hold");
    static constexpr int LIMBS = Limbs;
    static constexpr int QUADS = (Limbs + 3) / 4;

    Slice<W> value;
    uint32_t word; // -1 / value mod B
    const uint32_t *record;

    FPA_DEVICE const uint32_t *field(int which) const { return record + 4 * QUADS * which; }
    // A field that is an integer, aligned at the bottom of the working width.
    FPA_DEVICE Slice<W> low_field(modulus_field which) const { return load_field<W>(field(which), QUADS, 0); }
    FPA_DEVICE int length() const { return int(field(MODULUS_FIELDS)[4]); }

    // 1 mod m, which is 0 for m = 1.
    FPA_DEVICE Slice<W> unit() const { return integer::from_word<W>(length() > 1); }

    // The fraction d: m shifted left until the top bit of the working width is set.
    FPA_DEVICE Slice<W> normalised() const
    {
        return load_field<W>(field(FIELD_NORMALISED), QUADS, QUADS - W::WIDTH / 4);
    }

    // A lower bound on the fraction 1 / (2 d), for Barrett's reduction.
    FPA_DEVICE Guarded<W> reciprocal() const
    {
        return {load_field<W>(field(FIELD_RECIPROCAL), QUADS + 1, QUADS + 1 - W::WIDTH / 4),
                W::WIDTH == 4 * QUADS ? field(FIELD_RECIPROCAL)[3] : 0};
    }
};

// All the fields of a record, as `prepare` computes them.
template <class W>
struct PreparedModulus {
    Slice<W> value, r_squared, negated_inverse, normalised;
    Guarded<W> reciprocal;
    int length;

    FPA_DEVICE void store(uint32_t *record, int record_quads) const
    {
        const int quads = (record_quads - MODULUS_EXTRA_QUADS) / MODULUS_FIELDS;
        const auto field = [&](int which) { return record + 4 * quads * which; };
        store_field(field(FIELD_VALUE), quads, 0, value);
        store_field(field(FIELD_R_SQUARED), quads, 0, r_squared);
        store_field(field(FIELD_NEGATED_INVERSE), quads, 0, negated_inverse);
        store_field(field(FIELD_NORMALISED), quads, quads - W::WIDTH / 4, normalised);
        store_field(field(FIELD_RECIPROCAL), quads + 1, quads + 1 - W::WIDTH / 4, reciprocal.limbs);
        if (!GroupOf<W>::is_bottom()) return;
        if (W::WIDTH == 4 * quads) ptx::store_quad(field(FIELD_RECIPROCAL), {{0, 0, 0, reciprocal.guard}});
        ptx::store_quad(field(MODULUS_FIELDS) + 4, {{uint32_t(length)}});
    }
};

} // namespace fpa
