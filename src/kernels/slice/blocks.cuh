// Long products in one lane, in rolled loops over *blocks* of 8 limbs. The factors lie in shared memory, so a product
// needs few registers and little code, whatever its length. docs/internals/algorithms.md, "Products", describes it.
//
// *Strip* s is the sum of the products of block i of a and block s - i of b. Its lowest block, with the carry from the
// strip before, is block s of the product.
#pragma once

#include "slice/slice.cuh"

namespace fpa::slice {

constexpr int BLOCK = 8;

using Block = Slice<Layout<1, BLOCK>>;

// A sum of products of blocks. As in limbs::sum_products, even and odd limbs have an accumulator each.
class Strip {
public:
    // Adds the limb products a[i] b[j] with i + j >= First.
    template <int First>
    FPA_DEVICE void add(const uint32_t *a_block, const uint32_t *b_block)
    {
        Block a;
        Block b;
        load(a, a_block);
        load(b, b_block);
        FPA_UNROLL
        for (int j = 0; j < BLOCK; j++) {
            FPA_UNROLL
            for (int parity = 0; parity < 2; parity++) {
                ptx::Chain chain;
                FPA_UNROLL
                for (int i = parity; i < BLOCK; i += 2)
                    if (i + j >= First) chain.multiply_add(pairs[i + j], a.limb[i], b.limb[j]);
                carries[j + parity] = chain.finish(carries[j + parity]);
            }
        }
    }

    // Adds a limb product to column BLOCK - 2.
    FPA_DEVICE void add_corner(uint32_t a, uint32_t b)
    {
        ptx::Chain chain;
        chain.multiply_add(pairs[BLOCK - 2], a, b);
        carries[0] = chain.finish(carries[0]);
    }

    FPA_DEVICE void resolve(uint32_t (&sum)[2 * BLOCK + 1]) const
    {
        ptx::Chain chain;
        sum[0] = uint32_t(pairs[0]);
        FPA_UNROLL
        for (int i = 1; i < 2 * BLOCK; i++) sum[i] = chain.add(uint32_t(pairs[i]), uint32_t(pairs[i - 1] >> 32));
        sum[2 * BLOCK] = chain.finish();
        ptx::Chain upper;
        FPA_UNROLL
        for (int i = 0; i <= BLOCK; i++) sum[BLOCK + i] = upper.add(sum[BLOCK + i], carries[i]);
    }

private:
    uint64_t pairs[2 * BLOCK] = {};   // each is the two limbs from its own position
    uint32_t carries[BLOCK + 1] = {}; // into the limbs from BLOCK up
};

// Whether the layout has whole blocks, and the shared memory for two factors. The planner gives both to a recorded loop
// that has no room or no time for products in bands.
template <class W>
constexpr bool IN_BLOCKS = W::METHOD == METHOD_TRUNCATED &&
                           (W::LIMBS > 32) && W::LIMBS % BLOCK == 0 && W::SCRATCH >= 2 * 32 * PITCH<W>;

// The high half of a * b, in two parts: the guard, which the caller can test, and then the limbs. `Square` promises
// that a and b are equal.
template <class W, bool Square>
class BlockProduct {
    static constexpr int N = W::LIMBS;

public:
    FPA_DEVICE BlockProduct(const Slice<W> &a_limbs, const Slice<W> &b_limbs)
        : a(lane_scratch<W>()), b(Square ? a : a + 32 * PITCH<W>)
    {
        store(b, b_limbs);
        if constexpr (!Square) store(a, a_limbs);
    }

    // Starts the truncated product that limbs::multiply<N - 2> makes, and returns its guard.
    FPA_DEVICE uint32_t rough_guard()
    {
        constexpr int END = Square ? N / (2 * BLOCK) * BLOCK : N;
        Strip strip;
        FPA_ROLLED
        for (int i = 0; i < END; i += BLOCK) {
            strip.add<BLOCK - 2>(a + i, b + (N - BLOCK - i));
            strip.add_corner(a[i + BLOCK - 1], i + BLOCK < N / (Square ? 2 : 1) ? b[N - BLOCK - 1 - i] : 0);
        }
        uint32_t sum[2 * BLOCK + 1];
        strip.resolve(sum);
        if constexpr (Square) { // the middle of the strip is a block's square, or a limb's
            twice(sum);
            if constexpr (2 * END < N)
                add_square<BLOCK - 2>(sum, a + END);
            else
                add_at<BLOCK - 2>(sum, {a[END - 1] * a[END - 1], uint32_t(uint64_t(a[END - 1]) * a[END - 1] >> 32)});
        }
        return take_block(sum).top();
    }

    // Makes `finish` start again from column 0, and so give the exact product.
    FPA_DEVICE void restart()
    {
        column = 0;
        FPA_UNROLL
        for (int i = 0; i <= BLOCK; i++) carry[i] = 0;
    }

    // Of a and b together.
    FPA_DEVICE int trailing_zeros() const { return zeros_of(a) + zeros_of(b); }

    // The high half. Its guard is the given one, or after `restart` the exact one, whose last bit is sticky. Each block
    // takes the place of a block of a that later strips do not need.
    FPA_DEVICE Guarded<W> finish(uint32_t guard)
    {
        if (column == 0) guard = 0;
        FPA_ROLLED
        for (; column < 2 * N - BLOCK; column += BLOCK) {
            Block block = next_block();
            if (column >= N) {
                store(a + (column - N), block);
            } else {
                const uint32_t top = block.top();
                block.top() = guard;
                guard = top | !is_zero(block);
            }
        }
        Guarded<W> half = {{}, guard};
        load(half.limbs, a);
        FPA_UNROLL
        for (int i = 0; i < BLOCK; i++) half.limbs.limb[N - BLOCK + i] = carry[i];
        return half;
    }

private:
    // Block column / BLOCK of the product. A square takes the pairs of different blocks once, and doubles them.
    FPA_DEVICE Block next_block()
    {
        Strip strip;
        const int end = Square ? column / 2 : lesser(column + BLOCK, N);
        FPA_ROLLED
        for (int i = greater(column + BLOCK - N, 0); i < end; i += BLOCK) strip.add<0>(a + i, b + (column - i));
        uint32_t sum[2 * BLOCK + 1];
        strip.resolve(sum);
        if constexpr (Square) {
            twice(sum);
            if (column % (2 * BLOCK) == 0) add_square<0>(sum, a + column / 2);
        }
        add_at<0>(sum, carry);
        return take_block(sum);
    }

    static FPA_DEVICE void twice(uint32_t (&sum)[2 * BLOCK + 1])
    {
        FPA_UNROLL
        for (int i = 2 * BLOCK; i >= 0; i--) sum[i] = ptx::funnel_left(i ? sum[i - 1] : 0, sum[i], 1);
    }

    // sum += x B^First.
    template <int First, int Limbs>
    static FPA_DEVICE void add_at(uint32_t (&sum)[2 * BLOCK + 1], const uint32_t (&x)[Limbs])
    {
        ptx::Chain chain;
        FPA_UNROLL
        for (int i = 0; First + i <= 2 * BLOCK; i++) sum[First + i] = chain.add(sum[First + i], i < Limbs ? x[i] : 0);
    }

    // Adds the columns from First up of a block's square.
    template <int First>
    static FPA_DEVICE void add_square(uint32_t (&sum)[2 * BLOCK + 1], const uint32_t *block)
    {
        Block x;
        load(x, block);
        uint32_t square[2 * BLOCK - First];
        limbs::square<First>(square, x.limb);
        add_at<First>(sum, square);
    }

    // Returns the lowest block of a strip's sum, and keeps the rest as the carry.
    FPA_DEVICE Block take_block(const uint32_t (&sum)[2 * BLOCK + 1])
    {
        Block block;
        FPA_UNROLL
        for (int i = 0; i <= 2 * BLOCK; i++) (i < BLOCK ? block.limb[i] : carry[i - BLOCK]) = sum[i];
        return block;
    }

    // For a number that is not zero.
    static FPA_DEVICE int zeros_of(const uint32_t *x)
    {
        Block block;
        int first = -BLOCK;
        FPA_ROLLED
        do {
            first += BLOCK;
            load(block, x + first);
        } while (is_zero(block));
        return 32 * first + slice::trailing_zeros(block);
    }

    uint32_t *a, *b;
    int column = N; // of the next strip
    uint32_t carry[BLOCK + 1];
};

} // namespace fpa::slice
