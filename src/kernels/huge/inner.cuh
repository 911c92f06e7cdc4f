// The innermost pass of a huge product. One kernel finishes the forward NTT, multiplies pointwise, and starts the
// inverse NTT, all in shared memory. huge/transform.cuh defines runs, steps and angles, and
// docs/internals/huge-algorithms.md, "Products", has the method.
#pragma once

#include "huge/transform.cuh"

namespace fpa::huge {

// Multiplies x[j] by start * ratio^(j - First), for j from First up. `start` and `ratio` are in Montgomery form.
template <int First>
FPA_DEVICE void twist(uint64_t (&x)[16], uint64_t start, uint64_t ratio)
{
    FPA_UNROLL
    for (int j = First; j < 16; j++) {
        x[j] = field::multiply(x[j], start);
        if (j < 15) start = field::multiply(start, ratio);
    }
}

// A block of 16 R threads takes one run of 256 R points, for R = 12 or 16, through steps of radix R, 16 and 16. After
// the first step, each run of 256 points belongs to 16 lanes of one warp, so warp barriers are enough. In the last step
// each lane has a run of its own, and computes its twiddle factors as it goes. `Then` says what follows the forward
// NTT.
template <int R, pointwise Then>
class InnerPass {
public:
    FPA_DEVICE explicit InnerPass(const pass &its_launch)
        : launch(its_launch), thread(ptx::thread_index() % HUGE_THREADS),
          points(launch.points + uint64_t(ptx::block_index()) * LENGTH), angle(angle_of_run(launch, ptx::block_index()))
    {
    }

    FPA_DEVICE void run() const
    {
        uint64_t x[R];
        load(x, thread);
        twiddles.make_first(launch, angle);
        if (Then != POINTWISE_NOTHING) twiddles_back.make_first(launch, angle);
        twiddles.make_second(launch, angle);
        ptx::sync_block();
        FPA_ROLLED
        for (uint32_t column = thread; column < 256; column += THREADS) {
            if (column != thread) load(x, column);
            step(x, twiddles.first());
            hold<256>(x, column);
        }
        if (Then != POINTWISE_NOTHING) twiddles_back.make_second(launch, angle);
        ptx::sync_block();

        run_in_warp();
        if (Then == POINTWISE_NOTHING) return;

        ptx::sync_block();
        FPA_ROLLED
        for (uint32_t column = thread; column < 256; column += THREADS) {
            take<256>(x, column);
            step_back(x, twiddles_back.first());
            FPA_UNROLL
            for (int j = 0; j < R; j++) (points + column)[256 * j] = x[j];
        }
    }

private:
    static constexpr int LENGTH = 256 * R;
    static constexpr int THREADS = 16 * R;

    const pass &launch;
    const uint32_t thread;
    uint64_t *const points;
    const uint64_t angle;
    const Twiddles<R, 16, false> twiddles = {};
    const Twiddles<R, 16, true> twiddles_back = {};

    FPA_DEVICE void load(uint64_t (&x)[R], uint32_t column) const
    {
        FPA_UNROLL
        for (int j = 0; j < R; j++) x[j] = (points + column)[256 * j];
    }

    // `hold` writes x to shared memory, as the points first, first + Apart and so on, and `take` reads it from there. A
    // word of padding follows every 16, against bank conflicts.
    template <int Apart, int N>
    static FPA_DEVICE void hold(const uint64_t (&x)[N], uint32_t first)
    {
        FPA_UNROLL
        for (int j = 0; j < N; j++) shared_words()[first + first / 16 + j * (Apart + Apart / 16)] = x[j];
    }

    template <int Apart, int N>
    static FPA_DEVICE void take(uint64_t (&x)[N], uint32_t first)
    {
        FPA_UNROLL
        for (int j = 0; j < N; j++) x[j] = shared_words()[first + first / 16 + j * (Apart + Apart / 16)];
    }

    // The second and third steps, the pointwise operation, and those two steps back.
    FPA_DEVICE void run_in_warp() const
    {
        const uint32_t across = thread / 16 * 256 + thread % 16;
        const uint64_t last_angle = angle_after<16>(angle_after<R>(angle, thread / 16), thread % 16) / 16;
        uint64_t x[16];
        take<16>(x, across);
        step(x, twiddles.second(thread / 16));
        hold<16>(x, across);
        const uint64_t ratio = root<false>(launch, last_angle);
        ptx::sync_warp();
        take<1>(x, 16 * thread);
        twist<1>(x, ratio, ratio);
        field::transform(x);

        meet(x);
        if (Then == POINTWISE_NOTHING) return;

        field::transform_back(x);
        twist<0>(x, launch.scale, root<true>(launch, last_angle));
        hold<1>(x, 16 * thread);
        ptx::sync_warp();
        take<16>(x, across);
        step_back(x, twiddles_back.second(thread / 16));
        hold<16>(x, across);
    }

    // The pointwise operation on this thread's 16 values; or, for POINTWISE_NOTHING, storing them for a later product.
    // They are stored in the order that coalesces, which is the order in which that product reads them.
    FPA_DEVICE void meet(uint64_t (&x)[16]) const
    {
        const uint32_t element = (ptx::block_index() >> launch.done_bits) / launch.segments;
        const uint64_t within = uint64_t(ptx::block_index() & ptx::low_mask(launch.done_bits)) * LENGTH + thread;
        FPA_UNROLL
        for (int j = 0; j < 16; j++) {
            if constexpr (Then == POINTWISE_NOTHING)
                (points + thread)[THREADS * j] = field::reduce(x[j]);
            else if constexpr (Then == POINTWISE_SQUARE)
                x[j] = field::multiply(x[j], field::reduce(x[j]));
            else
                x[j] = field::multiply(x[j], (launch.factors + element * launch.factor_step + within)[THREADS * j]);
        }
    }
};

template <int R, int Then>
FPA_DEVICE void inner_pass(const pass &launch)
{
    InnerPass<R, pointwise(Then)>(launch).run();
}

} // namespace fpa::huge
