// The tables of a multimodular matrix product, laid out as the fragments that its conversions load. See
// docs/internals/matrix-algorithms.md, "Multimodular products".
//
// A fragment table has a quad for each lane. As in ptx::multiply_matrices, g is lane / 4 and t is lane % 4.
#pragma once

#include "abi/multimodular.h"
#include "warp/group.cuh"

namespace fpa::matrix {

// A number under 2 p that is congruent to x, by Barrett's method.
FPA_DEVICE uint32_t nearly_reduced(uint32_t x, uint32_t p, uint32_t reciprocal)
{
    return x - uint32_t(ptx::multiply_wide(x, reciprocal) >> 32) * p;
}

FPA_DEVICE uint32_t reduced(uint32_t x, uint32_t p, uint32_t reciprocal)
{
    const uint32_t rest = nearly_reduced(x, p, reciprocal);
    return lesser(rest, rest - p);
}

// Arithmetic modulo prime number `index`. The primes are padded to whole steps with copies of the last.
class Prime {
public:
    FPA_DEVICE Prime(const multimodular_launch &launch, uint32_t index)
        : value(launch.values[lesser(index, launch.prime_count - 1)]), reciprocal(ONES / value), inverse(value)
    {
        FPA_UNROLL
        for (int bits = 3; bits < 32; bits *= 2) inverse *= 2 - value * inverse;
    }

    FPA_DEVICE uint32_t reduce(uint32_t x) const { return reduced(x, value, reciprocal); }
    FPA_DEVICE uint32_t base() const { return 0 - reciprocal * value; } // 2^32 mod p

    // 1 / x, by Fermat's little theorem.
    FPA_DEVICE uint32_t invert(uint32_t x) const
    {
        uint32_t power = 1;
        for (uint32_t exponent = value - 2; exponent != 0; exponent /= 2) {
            if (exponent % 2) power = reduce(power * x);
            x = reduce(x * x);
        }
        return power;
    }

    uint32_t value, reciprocal, inverse; // as in struct prime
};

// Reads a table that is [job][step][half][lane], a few steps ahead of their use, since it comes from the L2 cache.
class Fragments {
    static constexpr int AHEAD = 3;

public:
    FPA_DEVICE Fragments(const uint32_t *its_table, uint32_t its_steps)
        : table(its_table + 4 * warp_lane()), steps(its_steps)
    {
    }

    // Issues the first loads of a job.
    FPA_DEVICE void start(uint32_t job)
    {
        next = table + 256 * job * steps;
        FPA_UNROLL
        for (uint32_t i = 0; i < AHEAD; i++)
            if (i < steps) load(i);
    }

    // Calls use(halves, step) for each step of the job that was started.
    template <class Use>
    FPA_DEVICE void run(Use use)
    {
        uint32_t first = 0;
        FPA_ROLLED
        for (; first + AHEAD <= steps; first += AHEAD) {
            next += 256 * AHEAD;
            FPA_UNROLL
            for (uint32_t i = 0; i < AHEAD; i++) {
                use(ring[i], first + i);
                if (first + i + AHEAD < steps) load(i);
            }
        }
        FPA_UNROLL
        for (uint32_t i = 0; i < AHEAD - 1; i++)
            if (first + i < steps) use(ring[i], first + i);
    }

private:
    FPA_DEVICE void load(uint32_t i)
    {
        ring[i][0] = ptx::load_quad(next + 256 * i);
        ring[i][1] = ptx::load_quad(next + 256 * i + 128);
    }

    const uint32_t *const table, *next = nullptr;
    const uint32_t steps;
    ptx::Quad ring[AHEAD][2] = {};
};

// Fills one prime's part of a side's `powers`, which is [step of primes][step][half of the primes][lane]. Lane (g, t)
// has prime g of the eight, and the weights of bytes 8 t to 8 t + 7 of the step: the low bytes of four weights, their
// high bytes, and the same for the other four.
//
// Byte i weighs 256^i. A negative element is stored as the complement of its magnitude, under a last byte of 1, so that
// byte weighs 1 - 256^i.
FPA_DEVICE void make_powers(const multimodular_launch &launch, side factor, uint32_t index)
{
    const Prime p(launch, index);
    uint32_t *table = factor.powers + 4 * (index / STEP_PRIMES * factor.steps * 64 + index % STEP_PRIMES * 4);
    uint32_t power = 1;
    for (uint32_t quad = 0; quad < 4 * factor.steps; quad++) {
        ptx::Quad bytes = {};
        FPA_UNROLL
        for (int i = 0; i < 8; i++) {
            const uint32_t weight = i == 7 && quad == 4 * factor.steps - 1 ? p.reduce(p.value + 1 - power) : power;
            bytes.word[i / 4 * 2] |= weight % 256 << i % 4 * 8;
            bytes.word[i / 4 * 2 + 1] |= weight / 256 << i % 4 * 8;
            power = p.reduce(256 * power);
        }
        ptx::store_quad(table + 4 * (quad / 4 * 64 + quad % 4), bytes);
    }
}

// Fills one entry of `primes`. The whole warp calls it.
//
// With residues x = 128 x1 + x0 and y likewise, the planes' sums are those of x0 y0, x1 y1 and (x0 - x1) (y0 - y1).
// Karatsuba's identity gives x y as 129, 16512 and -128 times those three.
FPA_DEVICE void describe_prime(const multimodular_launch &launch, uint32_t index)
{
    const Prime p(launch, index);
    uint32_t cofactor = 1;
    for (uint32_t other = warp_lane(); other < launch.prime_count; other += 32)
        cofactor = p.reduce(cofactor * (other == index ? 1 : launch.values[other]));
    FPA_UNROLL
    for (uint32_t distance = 1; distance < 32; distance *= 2)
        cofactor = p.reduce(cofactor * ptx::shuffle(cofactor, warp_lane() ^ distance, 32));
    const uint32_t scale = p.reduce(p.invert(cofactor) * p.base());
    const uint32_t factors[PLANES] = {129, 16512, p.value - 128};
    prime made = {p.value, p.reciprocal, p.inverse, {}};
    FPA_UNROLL
    for (int k = 0; k < PLANES; k++)
        made.weights[k] = int32_t(p.reduce(scale * factors[k] + p.value / 2) - p.value / 2);
    if (warp_lane() == 0) launch.primes[index] = made;
}

// Computes a cofactor M / p by exact division, from its lowest word up. For a prime that is only padding, all its
// chunks are 0.
class Cofactor {
public:
    FPA_DEVICE Cofactor(const multimodular_launch &launch, uint32_t index)
        : p(launch, index), kept(index < launch.prime_count ? ONES : 0)
    {
    }

    FPA_DEVICE uint64_t fraction() const
    {
        return ((p.reciprocal << (FRACTION_BITS - 32)) + (p.base() << (FRACTION_BITS - 32)) / p.value) & kept;
    }

    // The next word of the cofactor, from that of M.
    FPA_DEVICE uint32_t divide(uint32_t word)
    {
        const uint32_t quotient = (word - borrow) * p.inverse;
        borrow = uint32_t(ptx::multiply_wide(quotient, p.value) >> 32) + (word < borrow);
        return quotient & kept;
    }

private:
    const Prime p;
    const uint32_t kept;
    uint32_t borrow = 0;
};

// Stores one chunk for a pair of primes in `cofactors`, which is [block of chunks][step][half of the step][lane]. Lane
// (g, t) has pair t of that half, and chunk g / 2 of the block. Word j of its quad is for byte 2 j + g % 2 of the
// chunk.
//
// A weighted residue has two bytes. The low one meets that byte of the chunk, and the high one the byte under it, which
// for the lowest is the top byte of `under`.
FPA_DEVICE void store_chunk(const multimodular_launch &launch, uint32_t pair, uint32_t chunk,
                            const uint64_t (&values)[2], const uint64_t (&under)[2])
{
    const uint32_t fragment = chunk / CHUNKS_AT_ONCE * 2 * prime_steps(&launch) + pair / 4;
    FPA_UNROLL
    for (int odd = 0; odd < 2; odd++) {
        ptx::Quad bytes = {};
        FPA_UNROLL
        for (int j = 0; j < 4; j++) {
            uint32_t pairs[2]; // of the byte under byte 2 j + odd, and that byte
            FPA_UNROLL
            for (int i = 0; i < 2; i++)
                pairs[i] = 2 * j + odd == 0 ? uint32_t(values[i] << 8 | under[i] >> 56)
                                            : uint32_t(values[i] >> 8 * (2 * j + odd - 1));
            bytes.word[j] = ptx::permute(pairs[0], pairs[1], 0x4501);
        }
        const uint32_t lane = 4 * (2 * (chunk % CHUNKS_AT_ONCE) + odd) + pair % 4;
        ptx::store_quad(launch.cofactors + 4 * (32 * fragment + lane), bytes);
    }
}

// Fills one pair's part of `cofactors`.
FPA_DEVICE void make_cofactors(const multimodular_launch &launch, uint32_t pair)
{
    Cofactor cofactors[2] = {{launch, 2 * pair}, {launch, 2 * pair + 1}};
    uint64_t under[2] = {};
    store_chunk(launch, pair, 0, {cofactors[0].fraction(), cofactors[1].fraction()}, under);
    FPA_UNROLL_FOUR_TIMES
    for (uint32_t chunk = 0; chunk + 1 < launch.first_chunk + CHUNKS_AT_ONCE * chunk_blocks(&launch); chunk++) {
        const ptx::Pair words =
            2 * chunk < launch.product_words ? ptx::load_pair(launch.product + 2 * chunk) : ptx::Pair{};
        uint64_t values[2];
        FPA_UNROLL
        for (int i = 0; i < 2; i++) {
            const uint32_t low = cofactors[i].divide(words.word[0]);
            values[i] = join(cofactors[i].divide(words.word[1]), low);
        }
        if (chunk >= launch.first_chunk) store_chunk(launch, pair, chunk - launch.first_chunk + 1, values, under);
        FPA_UNROLL
        for (int i = 0; i < 2; i++) under[i] = values[i];
    }
}

// The kernel, with blocks of one warp. Each step of primes has TABLE_BLOCKS: one for each prime, one for their
// cofactors, and one for both sides' powers.
FPA_DEVICE void make_tables(const multimodular_launch &launch)
{
    const uint32_t first = ptx::block_index() % prime_steps(&launch) * STEP_PRIMES;
    const uint32_t role = ptx::block_index() / prime_steps(&launch);
    if (role == 0 && warp_lane() < STEP_PRIMES / 2) make_cofactors(launch, first / 2 + warp_lane());
    if (role == 1) make_powers(launch, launch.sides[warp_lane() / STEP_PRIMES], first + warp_lane() % STEP_PRIMES);
    if (role >= 2 && first + role - 2 < launch.prime_count) describe_prime(launch, first + role - 2);
}

} // namespace fpa::matrix
