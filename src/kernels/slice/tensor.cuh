// Any range of limbs of a product, on the tensor cores. Each group stores its factors in shared memory. The whole warp
// then convolves them for each group in turn (warp/tensor.cuh), and each group adds its sums up into slices.
// docs/internals/algorithms.md, "Products", derives the errors.
#pragma once

#include "slice/slice.cuh"
#include "warp/fixed_part.cuh"

namespace fpa::slice {

// The warp's shared memory, laid out as two factors a and b for each group, with margins of zeros, and two planes for
// the sums of their product. Nothing else may use that memory while a TensorSpace is in use. A factor stays until it is
// set again, so it can serve several products.
template <class W>
class TensorSpace {
    using G = GroupOf<W>;
    static_assert(W::LANES > 1, "the warp stays in step");
    static constexpr int N = W::WIDTH;
    static constexpr int GROUPS = 32 / W::LANES;
    static constexpr int PLANE = tensor::spread(N % 64 == 0 ? N + 8 : (N + 63) / 64 * 64);
    static constexpr int A_PITCH = N + tensor::A_MARGIN;
    static constexpr int B_PITCH = N + tensor::B_MARGIN;
    static constexpr int A = tensor::A_MARGIN; // where the first group's parts start
    static constexpr int B = A + GROUPS * A_PITCH + tensor::B_MARGIN;
    static constexpr int LOW = B + GROUPS * B_PITCH;
    static constexpr int HIGH = LOW + GROUPS * PLANE;

public:
    FPA_DEVICE TensorSpace() : memory(warp_scratch<W, HIGH + GROUPS * PLANE>())
    {
        clear_margins<tensor::A_MARGIN>(memory + A);
        clear_margins<tensor::B_MARGIN>(memory + B);
    }

    // These two store a factor. With `limbs` under N they store only its top, and a Part may then name no more limbs.
    FPA_DEVICE void set_a(const Slice<W> &a, int limbs = N)
    {
        if (offset<W>() + W::LIMBS > N - limbs - tensor::A_MARGIN)
            store(memory + A + own_group() * A_PITCH + offset<W>(), a);
    }

    FPA_DEVICE void set_b(Slice<W> b, int limbs = N)
    {
        FPA_UNROLL
        for (int i = 0; i < W::LIMBS; i++) b.limb[i] = tensor::reversed(b.limb[i]);
        if (offset<W>() + W::LIMBS > N - limbs - tensor::B_MARGIN)
            store(memory + B + own_group() * B_PITCH + offset<W>(), b);
    }

    // The high half of a * b, which is too small by less than 2 in its guard.
    FPA_DEVICE Guarded<W> high_half()
    {
        ptx::sync_warp();
        for_each_group([](const tensor::Product &p) { tensor::Half<N, true>::run(p); });
        return collect<true>(N + 8, -8);
    }

    // The low half of a * b, exactly.
    FPA_DEVICE Slice<W> low_half() { return part({N, N, 0, N, false}, 0).limbs; }

    // The same as low_half: faster, but with more code.
    FPA_DEVICE Slice<W> unrolled_low_half()
    {
        ptx::sync_warp();
        for_each_group([](const tensor::Product &p) { tensor::Half<N, false>::run(p); });
        return collect<false>(N, 0).limbs;
    }

    // The wanted limbs of a * b, placed from limb `at` of the result, with zeros elsewhere. `WithGuard` needs at = -8:
    // the first 8 limbs then lie under the result, and the highest of them is its guard.
    //
    // The carry into the range is left out, so it is too small by less than 2^22 units of its lowest limb, or by less
    // than 2 in a guard.
    template <bool WithGuard = false>
    FPA_DEVICE Guarded<W> part(tensor::Part wanted, int at)
    {
        convolve(wanted);
        return collect<WithGuard>(wanted.count, at);
    }

    // The two halves of `part`. The first makes the sums, for a Part or with faster code for a tensor::FixedPart.
    static FPA_OUT_OF_LINE void convolve(tensor::Part wanted)
    {
        ptx::sync_warp();
        FPA_ROLLED
        for (int done = 0; done < wanted.count; done += 128) {
            const tensor::TilePair<N> pair(wanted, done);
            for_each_group([&](const tensor::Product &p) { pair.run(p); });
        }
    }

    template <class Wanted>
    static FPA_DEVICE void convolve()
    {
        ptx::sync_warp();
        for_each_group([](const tensor::Product &p) { Wanted::run(p); });
    }

    // Turns the `count` sums of this group into limbs from position `at`: adds the high plane, a limb up, to the low.
    template <bool WithGuard>
    FPA_DEVICE Guarded<W> collect(int count, int at)
    {
        const uint32_t *lows = memory + LOW + own_group() * PLANE;
        const uint32_t *highs = memory + HIGH + own_group() * PLANE;
        ptx::sync_warp();
        Guarded<W> result;
        Slice<W> high;
        FPA_UNROLL
        for (int i = 0; i < W::LIMBS; i += 4) {
            const int sum = offset<W>() + i - at;
            const bool made = (at <= 0 && at + count == N) || uint32_t(sum) < uint32_t(count);
            const ptx::Quad low_quad = made ? ptx::load_quad(lows + tensor::spread(sum)) : ptx::Quad{};
            const ptx::Quad high_quad = made ? ptx::load_quad(highs + tensor::spread(sum)) : ptx::Quad{};
            FPA_UNROLL
            for (int k = 0; k < 4; k++) {
                result.limbs.limb[i + k] = low_quad.word[k];
                high.limb[i + k] = high_quad.word[k];
            }
        }
        const uint64_t under = WithGuard ? join(highs[7], lows[7]) + highs[6] : 0;
        ptx::sync_warp();

        result.guard = uint32_t(under);
        const uint32_t previous = G::from_below(high.top(), uint32_t(under >> 32));
        FPA_UNROLL
        for (int i = W::LIMBS - 1; i >= 0; i--) high.limb[i] = i ? high.limb[i - 1] : previous;
        add(result.limbs, high);
        return result;
    }

private:
    static FPA_DEVICE uint32_t own_group() { return warp_lane() / W::LANES; }

    template <int Margin>
    static FPA_DEVICE void clear_margins(uint32_t *first_number)
    {
        constexpr int QUADS = (GROUPS + 1) * Margin / 4;
        FPA_UNROLL
        for (int first = 0; first < QUADS; first += 32) {
            const uint32_t quad = first + warp_lane();
            if (quad < QUADS) ptx::store_quad(first_number - Margin + 4 * quad + quad / (Margin / 4) * N, {});
        }
    }

    template <class Work>
    static FPA_DEVICE void for_each_group(Work work)
    {
        uint32_t *memory = warp_scratch<W, 0>();
        FPA_ROLLED
        for (int group = 0; group < GROUPS; group++)
            work(tensor::Product(memory + A + group * A_PITCH, memory + B + group * B_PITCH,
                                 memory + LOW + group * PLANE, memory + HIGH + group * PLANE));
    }

    uint32_t *memory;
};

// A TensorSpace that holds all of a and b.
template <class W>
FPA_DEVICE TensorSpace<W> tensor_factors(const Slice<W> &a, const Slice<W> &b)
{
    TensorSpace<W> space;
    space.set_a(a);
    space.set_b(b);
    return space;
}

} // namespace fpa::slice
