// Coarsely integrated operand scanning, as K. Zhao compares it: in plain C, and with PTX for the limb product.
// A third form has the carry chains of PTX too.
#pragma once

#include "kernels/instructions.cuh"
#include "kernels/three_n.cuh"
#include "kernels/traditional.cuh"

namespace fpa::study {

// Each adds a digit times a to a sum that is two limbs longer.
struct PlainRow {
    template <int N>
    static FPA_DEVICE void add(Limbs<N + 2> &sum, const Limbs<N> &a, uint32_t digit)
    {
        const uint64_t top = join(sum[N + 1], sum[N]) + add_multiple(sum, 0, a, digit);
        sum[N] = uint32_t(top);
        sum[N + 1] = uint32_t(top >> 32);
    }
};

struct WideRow {
    template <int N>
    static FPA_DEVICE void add(Limbs<N + 2> &sum, const Limbs<N> &a, uint32_t digit)
    {
        uint64_t step = 0;
        FPA_UNROLL
        for (int i = 0; i < N + 2; i++) {
            step = (i < N ? ptx::multiply_wide(a[i], digit) : 0) + sum[i] + (step >> 32);
            sum[i] = uint32_t(step);
        }
    }
};

struct ChainedRow {
    template <int N>
    static FPA_DEVICE void add(Limbs<N + 2> &sum, const Limbs<N> &a, uint32_t digit)
    {
        HalfChain lows;
        FPA_UNROLL
        for (int i = 0; i < N; i++) sum[i] = lows.low(a[i], digit, sum[i]);
        sum[N] = lows.add(0, sum[N]);
        sum[N + 1] = lows.finish(sum[N + 1]);
        HalfChain highs;
        FPA_UNROLL
        for (int i = 0; i < N; i++) sum[i + 1] = highs.high(a[i], digit, sum[i + 1]);
        sum[N + 1] = highs.finish(sum[N + 1]);
    }
};

template <int N, class Row>
struct Cios : OneLane<N, Cios<N, Row>> {
    HeldModulus<N> m;

    FPA_DEVICE explicit Cios(const Element<N> &element) : OneLane<N, Cios>(element), m(element) {}

    // The loop over groups of rows stays a loop, so that it fits the cache of instructions.
    template <bool Square>
    FPA_DEVICE void product(Limbs<N> &x, const Limbs<N> &a, const Limbs<N> &b) const
    {
        constexpr int ROWS = 4;
        Limbs<N + 2> sum = {};
        Limbs<N> digits;
        take(digits, b);
        FPA_ROLLED
        for (int done = 0; done < N; done += ROWS) {
            FPA_UNROLL
            for (int j = 0; j < ROWS; j++) {
                Row::add(sum, a, digits[j]);
                Row::add(sum, m.limb, sum[0] * m.word);
                FPA_UNROLL
                for (int i = 0; i < N + 2; i++) sum[i] = i < N + 1 ? sum[i + 1] : 0;
            }
            limbs::rotate_down_if<ROWS>(true, digits);
        }
        take(x, sum);
        subtract_if(sum[N], x, m.limb);
    }
};

} // namespace fpa::study
