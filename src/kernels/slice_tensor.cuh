// Any part of a product, on the tensor cores. The warp multiplies for each of its groups in turn.
#pragma once

#include "slice.cuh"
#include "tensor.cuh"

namespace slice {

// Where a warp's numbers of N limbs lie in shared memory, with zeros before, between and after them.
template <class W, int N, int Margin>
struct Spaced {
    static constexpr int GROUPS = 32 / W::LANES;
    static constexpr int WORDS = GROUPS * (N + Margin) + Margin;

    static FPA_DEVICE int start(int group) { return Margin + group * (N + Margin); }

    // Writes the top N limbs of each group's x.
    static FPA_DEVICE void store(uint32_t *memory, const Slice<W> &x)
    {
        constexpr int ZERO_QUADS = (GROUPS + 1) * Margin / 4;
        FPA_UNROLL
        for (int first = 0; first < ZERO_QUADS; first += 32) {
            const uint32_t quad = first + warp_lane();
            if (quad < ZERO_QUADS) ptx::store_quad(memory + 4 * quad + quad / (Margin / 4) * N, {});
        }
        const int lowest = offset<W>() - (W::WIDTH - N);
        uint32_t *own = memory + start(int(warp_lane() / W::LANES));
        FPA_UNROLL
        for (int i = 0; i < W::LIMBS; i += 4)
            if (N == W::WIDTH || lowest + i >= 0)
                ptx::store_quad(own + lowest + i, {{x.limb[i], x.limb[i + 1], x.limb[i + 2], x.limb[i + 3]}});
    }
};

// Limbs First to First + Count - 1 of the product of a's top NA limbs and b's top NB, placed from limb `At` of the
// result. All five are multiples of 8, and At is -8 if a guard is wanted.
//
// What carries into limb First is left out, so the result is under the truth by less than 2^22 units of that limb;
// `Raised` adds 2^24 of them. A guard lacks one carry besides, and is under the truth by less than 2.
template <int NA, int NB, int First, int Count, int At, bool Raised = false, class W>
FPA_DEVICE Guarded<W> multiply_part(const Slice<W> &a, const Slice<W> &b)
{
    static_assert(W::LANES > 1 && NA <= W::WIDTH && NB <= W::WIDTH && At >= -8 && At + Count <= W::WIDTH, "it fits");
    using G = GroupOf<W>;
    using A = Spaced<W, NA, tensor::A_MARGIN>;
    using B = Spaced<W, NB, tensor::B_MARGIN>;
    constexpr bool ONE_OF_MANY = NB < W::WIDTH; // as in Newton's iteration
    constexpr int PLANE = tensor::spread(Count);
    uint32_t *a_limbs = warp_scratch<W, A::WORDS + B::WORDS + 2 * PLANE * A::GROUPS>();
    uint32_t *b_limbs = a_limbs + A::WORDS;
    uint32_t *lows = b_limbs + B::WORDS;
    uint32_t *highs = lows + PLANE * A::GROUPS;

    A::store(a_limbs, a);
    B::store(b_limbs, b);
    ptx::sync_warp();
    FPA_ROLLED
    for (int group = 0; group < A::GROUPS; group++)
        tensor::Convolution<NA, NB, First, Count, Raised, ONE_OF_MANY>::run(
            lows + group * PLANE, highs + group * PLANE, a_limbs + A::start(group), b_limbs + B::start(group));
    ptx::sync_warp();

    lows += warp_lane() / W::LANES * PLANE;
    highs += warp_lane() / W::LANES * PLANE;
    Guarded<W> part;
    Slice<W> high;
    FPA_UNROLL
    for (int i = 0; i < W::LIMBS; i += 4) {
        const int sum = offset<W>() + i - At;
        const bool made = (At <= 0 || sum >= 0) && (At + Count == W::WIDTH || sum < Count);
        const ptx::Quad low_quad = made ? ptx::load_quad(lows + tensor::spread(sum)) : ptx::Quad{};
        const ptx::Quad high_quad = made ? ptx::load_quad(highs + tensor::spread(sum)) : ptx::Quad{};
        FPA_UNROLL
        for (int k = 0; k < 4; k++) {
            part.limbs.limb[i + k] = low_quad.word[k];
            high.limb[i + k] = high_quad.word[k];
        }
    }
    const uint64_t under = At < 0 ? join(highs[7], lows[7]) + highs[6] : 0;
    ptx::sync_warp();

    part.guard = uint32_t(under);
    const uint32_t previous = G::from_below(high.top(), uint32_t(under >> 32));
    FPA_UNROLL
    for (int i = W::LIMBS - 1; i >= 0; i--) high.limb[i] = i ? high.limb[i - 1] : previous;
    add(part.limbs, high);
    return part;
}

} // namespace slice
