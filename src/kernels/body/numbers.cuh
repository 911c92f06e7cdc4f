// Where a body's mpfr_t live. A local one is a Number, which the compiler may keep in registers. The elements of an
// argument stay in the stored format, and the body's pointers to them are made-up addresses that only this file
// decodes. Their low four bits, which are zero for a real Number, name the argument. The compiler usually knows those
// bits, so it keeps only one of the two paths, and treats the argument's precision as a constant.
#pragma once

#include "body/state.cuh"
#include "real/real.cuh"

namespace fpa::body {

// One lane's part of a local mpfr_t. In MPFR a copy of the struct would share its limbs, so none may be made.
template <class W>
struct alignas(16) Number {
    Slice<W> significand;
    int32_t exponent;
    uint32_t negative, kind;
    int prec;

    Number() = default;
    Number(const Number &) = delete;
    Number &operator=(const Number &) = delete;
};

// A float in registers, with its precision.
template <class W>
struct Value : Real<W> {
    int prec;
};

// A function's one shared copy. In a COMPACT kernel, MPFR's calls and the accesses to elements are made so. Its
// variables then live in memory, but it compiles in a time that hardly grows with its length.
template <auto Function>
struct OutOfLine;

template <class Result, class... Parameters, Result (*Function)(Parameters...)>
struct OutOfLine<Function> {
    static FPA_OUT_OF_LINE Result call(Parameters... arguments) { return Function(arguments...); }
};

template <class K>
class Numbers : public State<K> {
    using S = State<K>;
    using W = typename K::W;
    using G = GroupOf<W>;
    static constexpr int QUADS = (W::LIMBS + 3) / 4;
    static constexpr int PAD = 4 * QUADS - W::LIMBS;

    // The arguments from LAST_TAG - 1 on share that tag, and are told apart by their high bits.
    static constexpr int LAST_TAG = 15, ARGUMENT_SHIFT = 52;

public:
    // The address of the first element of argument k.
    static FPA_DEVICE uint64_t address_of(int k)
    {
        return (uint64_t(2 * k + 3) << (ARGUMENT_SHIFT - 1)) + uint64_t(lesser(k + 1, LAST_TAG));
    }

    static FPA_DEVICE bool is_local(const void *x) { return (uint64_t(x) & LAST_TAG) == 0; }

    static FPA_DEVICE int precision(const Number<W> *x)
    {
        if (!is_local(x)) return placed<element_precision>(x);
        return K::ONLY_PRECISION ? K::ONLY_PRECISION : x->prec;
    }

    // The precision, of a number that is about to be computed with.
    static FPA_DEVICE int usable_precision(const Number<W> *x)
    {
        if constexpr (K::SURVEY) return 1;
        const int prec = precision(x);
        if (K::HAS_SLOTS && !is_local(x) && (prec < 1 || prec > K::PRECISION)) S::leave_for_precision(prec);
        return prec;
    }

    static FPA_DEVICE Value<W> load(const Number<W> *x)
    {
        if constexpr (K::SURVEY) return {{}, 1};
        if (is_local(x)) return {{x->significand, x->exponent, x->negative, x->kind, 0}, precision(x)};
        return placed<load_element>(x);
    }

    // The value has been rounded to r's precision.
    static FPA_DEVICE void store(Number<W> *r, const Real<W> &value)
    {
        if constexpr (K::SURVEY) return;
        if (!is_local(r)) return placed<store_element>(r, value);
        r->significand = value.significand;
        r->exponent = value.exponent;
        r->negative = value.negative;
        r->kind = value.kind;
    }

    // Leaves r's value undefined.
    static FPA_DEVICE void set_precision(Number<W> *r, int64_t prec)
    {
        if constexpr (K::SURVEY) return survey_precision(r, prec);
        if (prec < 1 || prec > K::PRECISION) S::leave_for_precision(prec);
        S::word(WORD_WIDEST) = greater(S::word(WORD_WIDEST), uint32_t(prec));
        if (is_local(r)) {
            if (K::ONLY_PRECISION && prec != K::ONLY_PRECISION) S::leave_for_more(S::context().report->varied, 1);
            r->prec = int(prec);
            return;
        }
        const Element e = writable(r);
        if (prec == e.prec) return;
        if (!K::HAS_SLOTS || S::operand(e.argument).prec != 0) S::leave();
        if (prec > 128 * e.quads) S::leave_for_more(S::context().report->room_bits, uint64_t(prec));
        share_store([&] { S::operand(e.argument).slots[e.index].prec = int(prec); });
    }

private:
    static FPA_OUT_OF_LINE void survey_precision(Number<W> *r, int64_t prec)
    {
        if (prec < 1 || prec > BODY_PREC_MAX) S::finish();
        S::word(WORD_WIDEST) = greater(S::word(WORD_WIDEST), uint32_t(prec));
        S::raise_to(S::context().report->narrowest, uint64_t(BODY_PREC_MAX - prec));
        if (is_local(r)) r->prec = int(prec);
    }

    struct Element {
        int argument;
        uint64_t index;
        uint32_t *significand;
        int quads, prec;
    };

    static FPA_DEVICE Element element(const Number<W> *x)
    {
        const int tag = int(uint64_t(x) & LAST_TAG);
        const int k = K::ARGUMENTS < LAST_TAG || tag < LAST_TAG ? tag - 1 : int(uint64_t(x) >> ARGUMENT_SHIFT) - 1;
        const body_operand &array = S::operand(k);
        const uint64_t i = uint64_t(x - reinterpret_cast<const Number<W> *>(address_of(k)));
        if (i >= array.count) S::leave_for_index(k, int64_t(i));

        uint32_t *values = ptx::in_device_memory(static_cast<uint32_t *>(array.values));
        const int prec = K::precision(k) == RUN_TIME_PREC ? int(array.prec) : K::precision(k);
        if (K::HAS_SLOTS && prec == 0) {
            const body_slot own = ptx::in_device_memory(array.slots)[i];
            return {k, i, values + 4 * own.first, int(own.quads), own.prec};
        }
        const int quads = (prec + 127) / 128;
        return {k, i, values + 4 * quads * i, quads, prec};
    }

    static FPA_DEVICE Element writable(const Number<W> *r)
    {
        const Element e = element(r);
        if (!(K::WRITTEN >> e.argument & 1)) S::leave(LEFT_WRITING_INPUT, e.argument);
        if (K::HAS_SLOTS && (e.prec < 1 || e.prec > BODY_PREC_MAX)) S::leave();
        S::note_write();
        return e;
    }

    // The element's quad that this lane's q-th one is. It is negative under a narrow element.
    static FPA_DEVICE int quad_of(const Element &e, int q) { return e.quads - (W::LANES - int(G::lane())) * QUADS + q; }

    static FPA_DEVICE uint32_t &header_of(const Element &e)
    {
        return ptx::in_device_memory(S::operand(e.argument).headers)[e.index];
    }

    template <auto Function, class... Arguments>
    static FPA_DEVICE auto placed(const Arguments &...arguments)
    {
        if constexpr (K::COMPACT)
            return OutOfLine<Function>::call(arguments...);
        else
            return Function(arguments...);
    }

    static FPA_DEVICE int element_precision(const Number<W> *x) { return element(x).prec; }

    static FPA_DEVICE Value<W> load_element(const Number<W> *address)
    {
        const Element e = element(address);
        if (K::HAS_SLOTS && e.prec > K::PRECISION) S::leave_for_precision(e.prec);
        const uint32_t header = header_of(e);
        Real<W> x = {{}, int32_t(header) >> 1, header & 1, KIND_REGULAR, 0};
        FPA_UNROLL
        for (int q = 0; q < QUADS; q++) {
            const ptx::Quad quad = quad_of(e, q) >= 0 ? ptx::load_quad(e.significand + 4 * quad_of(e, q)) : ptx::Quad{};
            FPA_UNROLL
            for (int k = q ? 0 : PAD; k < 4; k++) x.significand.limb[4 * q + k - PAD] = quad.word[k];
        }
        if (x.exponent == EXPONENT_SPECIAL) {
            const uint32_t top = G::from_top(x.significand.top());
            if (top == STORED_ABSENT) S::leave();
            x.kind = STORED_KIND(top) == KIND_TINY ? uint32_t(KIND_ZERO) : STORED_KIND(top);
            x.exponent = 0;
        } else if (K::HAS_RANGE && (x.exponent < S::emin() || x.exponent > S::emax())) {
            S::leave();
        }
        if (G::is_top()) x.significand.top() |= TOP_BIT;
        return {x, e.prec};
    }

    static FPA_DEVICE void store_element(Number<W> *r, Real<W> x)
    {
        const Element e = writable(r);
        if (x.kind != KIND_REGULAR) {
            if (G::is_top()) x.significand.top() = STORED_KIND(x.kind);
            x.exponent = EXPONENT_SPECIAL;
        }
        share_store([&] {
            FPA_UNROLL
            for (int q = 0; q < QUADS; q++) {
                ptx::Quad quad = {};
                FPA_UNROLL
                for (int k = q ? 0 : PAD; k < 4; k++) quad.word[k] = x.significand.limb[4 * q + k - PAD];
                if (quad_of(e, q) >= 0) ptx::store_quad(e.significand + 4 * quad_of(e, q), quad);
            }
            header_of(e) = uint32_t(x.exponent) << 1 | x.negative;
        });
    }

public:
    // All lanes of a warp store the same values to the same addresses. The barriers keep a lane that is ahead from
    // changing what another has still to read, so that the store counts once.
    template <class Store>
    static FPA_DEVICE void share_store(Store store)
    {
        if constexpr (W::LANES > 1) ptx::sync_warp();
        store();
        if constexpr (W::LANES > 1) ptx::sync_warp();
    }
};

} // namespace fpa::body
