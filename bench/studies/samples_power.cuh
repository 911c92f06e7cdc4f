// The kernel that raises arrays to powers on 52-bit samples.
#pragma once

#include "modular.cuh"
#include "power.cuh"

#include "power_launch.h"
#include "samples.cuh"

namespace samples {

template <class V>
FPA_DEVICE Slice<V> load_limbs(const uint32_t *number)
{
    Slice<V> x;
    slice::load(x, number + slice::offset<V>());
    return x;
}

// 2^exponent mod m, by doubling.
template <class V>
FPA_DEVICE Slice<V> power_of_two(int exponent, const Slice<V> &m)
{
    Slice<V> x = integer::reduce_once(integer::from_word<V>(1), 0, m);
    FPA_ROLLED
    for (int i = 0; i < exponent; i++) x = integer::add_residues(x, x, m);
    return x;
}

// The element that starts at word `at` of each array.
template <class V>
FPA_DEVICE Slice<V> powm(const power_launch &launch, uint64_t at, uint32_t group)
{
    Environment env = {};
    const Engine<V> engine(launch.moduli + at, launch.entries + at);
    const Integer<V> exponent = {load_limbs<V>(launch.exponents + at)};
    const auto x =
        integer::power<false>(env, engine, Engine<V>::load(launch.bases + at), exponent, {launch.tables, group});

    // The last product was by 1, so x <= m.
    return integer::reduce_once(Engine<V>::to_limbs(x), 0, load_limbs<V>(launch.moduli + at));
}

template <int Bits, int Lanes, int Threads>
FPA_DEVICE void run(const power_launch &launch)
{
    using V = Layout<Lanes, Bits / 32 / Lanes>;
    const uint32_t group = (ptx::block_index() * Threads + ptx::thread_index()) / Lanes;
    FPA_ROLLED
    for (uint32_t element = group; element < launch.count; element += launch.groups) {
        const uint64_t at = uint64_t(element) * V::WIDTH;
        if (launch.prepares) {
            const Slice<V> entry = power_of_two(2 * Engine<V>::R_BITS, load_limbs<V>(launch.moduli + at));
            slice::store(launch.entries + at + slice::offset<V>(), entry);
        } else {
            slice::store(launch.results + at + slice::offset<V>(), powm<V>(launch, at, group));
        }
    }
}

} // namespace samples
