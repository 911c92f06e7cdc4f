// Extends launch/element.cuh with loads and stores of integers and moduli, and with the device memory for tables of
// powers.
#pragma once

#include "launch/element.cuh"
#include "modular/exponentiation.cuh"
#include "modular/modulus.cuh"

namespace fpa {

// An integer of `Parts` working widths as loaded, lowest part first.
template <class W, int Parts>
struct FetchedInteger {
    Slice<W> words[Parts];
};

template <class W>
class IntegerElement : public Element<W> {
    using Base = Element<W>;
    static_assert(W::LIMBS % 4 == 0, "every part starts at a quad");

public:
    using Base::store;
    using Base::store_for_reading;
    using Base::unpack;

    FPA_DEVICE IntegerElement(const launch_header &launch, uint32_t threads)
        : Base(launch, threads), room{launch.tables, (ptx::block_index() * threads + ptx::thread_index()) / W::LANES}
    {
    }

    template <int Parts>
    FPA_DEVICE FetchedInteger<W, Parts> fetch_integer(const place &at, int64_t slide = 0) const
    {
        FetchedInteger<W, Parts> fetched;
        FPA_UNROLL
        for (int k = 0; k < Parts; k++) fetched.words[k] = this->fetch_words(at, this->position(at) + slide, k, Parts);
        return fetched;
    }

    // Loads the value of the modulus and the low limb of -1 / m. Other fields of its record are read where needed.
    template <int Limbs, modulus_kind Kind>
    FPA_DEVICE Modulus<W, Limbs, Kind> fetch_modulus(const place &at, int64_t slide = 0) const
    {
        Modulus<W, Limbs, Kind> m;
        m.record = record(at, slide);
        m.value = m.low_field(FIELD_VALUE);
        m.word = *m.field(FIELD_NEGATED_INVERSE);
        return m;
    }

    template <int Parts>
    FPA_DEVICE Integer<W, Parts> unpack(const FetchedInteger<W, Parts> &fetched) const
    {
        Integer<W, Parts> x;
        FPA_UNROLL
        for (int k = 0; k < Parts; k++) x.part[k] = this->own_slice(fetched.words[k]);
        return x;
    }

    template <int Limbs, modulus_kind Kind>
    FPA_DEVICE Modulus<W, Limbs, Kind> unpack(const Modulus<W, Limbs, Kind> &m) const
    {
        return m;
    }

    FPA_DEVICE Integer<W> unpack(FetchedNumber<FORMAT_NATURAL> number) const
    {
        return {integer::from_word<W>(number.bits)};
    }

    // Stores x, which must be truncated to the operand's width already.
    template <int Parts>
    FPA_DEVICE void store(const place &at, const Integer<W, Parts> &x, int64_t slide = 0, bool wanted = true) const
    {
        FPA_UNROLL
        for (int k = 0; k < Parts; k++)
            this->store_words(at, this->position(at) + slide, x.part[k], wanted && this->is_live(), k, Parts);
    }

    // `store`, for an element that the kernel may fetch again. Groups that are not live read what the last element's
    // group writes, so the warp synchronises before and after.
    template <int Parts>
    FPA_DEVICE void store_for_reading(const place &at, const Integer<W, Parts> &x, int64_t slide, bool wanted) const
    {
        if constexpr (W::LANES > 1) ptx::sync_warp();
        store(at, x, slide, wanted);
        if constexpr (W::LANES > 1) ptx::sync_warp();
    }

    FPA_DEVICE void store(const place &at, const PreparedModulus<W> &m) const
    {
        if (this->is_live()) m.store(record(at, 0), int(at.quads));
    }

    // This warp's tables for operations on secrets, with slots of `parts` working widths. They lie below `room.tables`
    // and the ordinary tables lie above it, since a recorded loop may need both at once.
    FPA_DEVICE integer::SecretRoom secret_room(int parts) const
    {
        const uint64_t warp = room.group / (32 / W::LANES);
        return {room.tables - (warp + 1) * (32 * SECRET_SLOTS(W::BITS) * parts * W::LIMBS)};
    }

    // Zeroes the warp's scratch in shared memory. The whole warp calls it at the end of a kernel that handled secrets.
    static FPA_DEVICE void wipe_shared_memory()
    {
        ptx::sync_warp();
        FPA_ROLLED
        for (int word = 4 * int(warp_lane()); word < W::SCRATCH; word += 4 * 32)
            ptx::wipe_quad(warp_scratch<W, 0>() + word);
    }

    integer::TableRoom room;

private:
    FPA_DEVICE uint32_t *record(const place &at, int64_t slide) const
    {
        return static_cast<uint32_t *>(at.values) + (this->position(at) + slide) * (4 * int64_t(at.quads));
    }
};

// The integer versions of `commit` and `out_of_line` of launch/loop.cuh. One compiled copy of an operation serves all
// its calls with the same operand types.
template <class W, int Parts>
FPA_DEVICE void commit(bool active, Integer<W, Parts> &variable, const Integer<W, Parts> &result)
{
    variable = integer::choose(active, result, variable);
}

template <class Operation, class... Sources>
FPA_OUT_OF_LINE auto shared_integer_copy(Operation operation, Environment env, Sources... sources)
{
    auto result = operation(env, sources...);
    return Both<decltype(result), uint32_t>{result, env.flags | (env.tails != 0 ? INEXACT : 0)};
}

template <class Operation, class... Sources>
FPA_DEVICE auto integer_out_of_line(Operation operation, Environment &env, const Sources &...sources)
{
    const auto returned = shared_integer_copy(operation, env, sources...);
    env.flags = returned.second;
    return returned.first;
}

} // namespace fpa
