// Arithmetic within one lane, on arrays of 32-bit limbs, least significant first. Nothing here communicates between
// lanes. docs/internals/algorithms.md, "Products", describes the rows and the truncated product.
//
// Every index is a constant once the loops are unrolled. A run-time index would move its array to local memory.
#pragma once

#include "warp/group.cuh"

namespace fpa::limbs {

// x += y + the carry that `chain` holds. Returns the carry out.
template <int N>
FPA_DEVICE uint32_t add(uint32_t (&x)[N], const uint32_t (&y)[N], ptx::Chain chain = ptx::Chain())
{
    FPA_UNROLL
    for (int i = 0; i < N; i++) x[i] = chain.add(x[i], y[i]);
    return chain.finish();
}

// x += high:low. Returns the carry out.
template <int N>
FPA_DEVICE uint32_t add_words(uint32_t (&x)[N], uint32_t low, uint32_t high = 0)
{
    ptx::Chain chain;
    FPA_UNROLL
    for (int i = 0; i < N; i++) x[i] = chain.add(x[i], i == 0 ? low : i == 1 ? high : 0);
    return chain.finish();
}

// x -= y + the borrow that `chain` holds. Returns `above` minus the borrow out, mod 2^32.
template <int N>
FPA_DEVICE uint32_t subtract(uint32_t (&x)[N], const uint32_t (&y)[N], uint32_t above = 0,
                             ptx::BorrowChain chain = ptx::BorrowChain())
{
    FPA_UNROLL
    for (int i = 0; i < N; i++) x[i] = chain.subtract(x[i], y[i]);
    return chain.finish(above);
}

template <int N>
FPA_DEVICE uint32_t any_bits(const uint32_t (&x)[N])
{
    uint32_t bits = 0;
    FPA_UNROLL
    for (int i = 0; i < N; i++) bits |= x[i];
    return bits;
}

template <int N>
FPA_DEVICE bool all_ones(const uint32_t (&x)[N])
{
    uint32_t bits = ONES;
    FPA_UNROLL
    for (int i = 0; i < N; i++) bits &= x[i];
    return bits == ONES;
}

// Whether x > y, which is when x + ~y carries.
template <int N>
FPA_DEVICE bool exceeds(const uint32_t (&x)[N], const uint32_t (&y)[N])
{
    ptx::Chain chain;
    FPA_UNROLL
    for (int i = 0; i < N; i++) chain.add(x[i], ~y[i]);
    return chain.finish() != 0;
}

template <int Step, int N>
FPA_DEVICE void rotate_down_if(bool wanted, uint32_t (&x)[N])
{
    uint32_t moved[N];
    FPA_UNROLL
    for (int i = 0; i < N; i++) moved[i] = wanted ? x[(i + Step) % N] : x[i];
    FPA_UNROLL
    for (int i = 0; i < N; i++) x[i] = moved[i];
}

// Moves limb (i + count) mod N to position i, for count < N, with one layer of selections for each bit of count. Arrays
// of over 16 limbs take two short rolled loops instead, which compile faster.
template <int N, int Step = 1>
FPA_DEVICE void rotate_down(uint32_t (&x)[N], uint32_t count)
{
    if constexpr (N > 16) {
        constexpr int STRIDE = 6;
        FPA_ROLLED
        for (; count >= STRIDE; count -= STRIDE) rotate_down_if<STRIDE>(true, x);
        FPA_ROLLED
        for (; count > 0; count--) rotate_down_if<1>(true, x);
    } else if constexpr (Step < N) {
        rotate_down_if<Step>((count & Step) != 0, x);
        rotate_down<N, 2 * Step>(x, count);
    }
}

// One row of a schoolbook product: x += a * digit + high:low * 2^(32 At). x has N + 1 limbs, and the result is what
// overflows them. At is odd, and with At > N there is no high:low.
//
// A limb product fills two limbs. Those at even positions fall on aligned register pairs of x, and take one wide
// multiply-add each. Those at odd positions are made in a separate array and then added. That costs the integer ALU one
// instruction a limb, which can also move x by one limb, as a rolled loop needs, at no further cost.
template <int At, int N>
FPA_DEVICE uint32_t add_row(uint32_t (&x)[N + 1], const uint32_t (&a)[N], uint32_t digit, uint32_t low,
                            uint32_t high = 0)
{
    uint32_t odd[N + 1];
    ptx::Chain odd_chain;
    FPA_UNROLL
    for (int i = 1; i < N; i += 2) {
        if (i < At) {
            const uint64_t product = uint64_t(a[i]) * digit;
            odd[i] = uint32_t(product);
            odd[i + 1] = uint32_t(product >> 32);
        } else { // the caller's bound on high:low keeps this chain from carrying out
            odd[i] = i == At ? low : 0;
            odd[i + 1] = i == At ? high : 0;
            odd_chain.multiply_add(odd[i], odd[i + 1], a[i], digit);
        }
    }

    ptx::Chain even_chain;
    FPA_UNROLL
    for (int i = 0; i < N; i += 2) even_chain.multiply_add(x[i], x[i + 1], a[i], digit);
    x[N] = even_chain.add(x[N], 0);
    const uint32_t overflow = even_chain.finish();

    ptx::Chain chain;
    FPA_UNROLL
    for (int i = 1; i <= N; i++) x[i] = chain.add(x[i], odd[i]);
    return chain.finish(overflow);
}

// a * word, which has N + 2 limbs. Returns the lowest, and leaves the others in `rest`.
template <int N>
FPA_DEVICE uint32_t multiply_by_word(uint32_t (&rest)[N + 1], const uint32_t (&a)[N], uint64_t word)
{
    FPA_UNROLL
    for (int i = 0; i <= N; i++) rest[i] = 0;
    add_row<N + 1>(rest, a, uint32_t(word), 0);
    const uint32_t lowest = rest[0];
    FPA_UNROLL
    for (int i = 0; i <= N; i++) rest[i] = i < N ? rest[i + 1] : 0;
    add_row<N + 1>(rest, a, uint32_t(word >> 32), 0);
    return lowest;
}

// The limbs in a sum of the columns From to To - 1 of a product: two more for its carry, unless the product ends.
template <int From, int To, int N>
constexpr int SPAN = (To < 2 * N ? To + 2 : 2 * N) - From;

// The sum of the limb products a[i] b[j] with From <= i + j < To, as its limbs from From up. From and To are even.
// With `Square`, only those with i > j.
//
// Products that start at even and at odd limbs have an accumulator each, so that all fall on aligned pairs.
template <int From, int To, bool Square, int Size, int N>
FPA_DEVICE void sum_products(uint32_t (&sum)[Size], const uint32_t (&a)[N], const uint32_t (&b)[N])
{
    static_assert(Size == SPAN<From, To, N>);
    constexpr int LONGEST_ROW = To - From < N ? To - From : N;
    uint64_t pairs[Size] = {}; // each is the two limbs from its own position
    FPA_UNROLL
    for (int j = From < N ? 0 : From - N + 1; j < (To < N ? To : N); j++) {
        FPA_UNROLL
        for (int end = N - 2; end < N; end++) {
            const int least = greater(From - j, Square ? j + 1 : 0);
            const int last = lesser(end, To - 2 - j + (end + j) % 2);
            ptx::Chain chain;
            FPA_UNROLL
            for (int back = LONGEST_ROW - 2; back >= 0; back -= 2)
                if (last - back >= least) chain.multiply_add(pairs[last - back + j - From], a[last - back], b[j]);
            // The pair above a chain holds only carries so far. The top limb of a falls on such a pair, and has none.
            if (last >= least && last != N - 1)
                pairs[last + j + 2 - From] = chain.finish(uint32_t(pairs[last + j + 2 - From]));
        }
    }
    ptx::Chain chain;
    sum[0] = uint32_t(pairs[0]);
    FPA_UNROLL
    for (int i = 1; i < Size; i++) sum[i] = chain.add(uint32_t(pairs[i]), uint32_t(pairs[i - 1] >> 32));
}

// The sum of the columns From to To - 1 of a * b. `Square` promises that a and b are equal, which halves the work.
template <int From, int To, bool Square, int Size, int N>
FPA_DEVICE void sum_columns(uint32_t (&sum)[Size], const uint32_t (&a)[N], const uint32_t (&b)[N])
{
    sum_products<From, To, Square>(sum, a, Square ? a : b);
    if constexpr (Square) {
        FPA_UNROLL
        for (int i = Size - 1; i >= 0; i--) sum[i] = ptx::funnel_left(i ? sum[i - 1] : 0, sum[i], 1);
        ptx::Chain chain;
        FPA_UNROLL
        for (int i = From / 2; i < To / 2; i++)
            chain.multiply_add(sum[2 * i - From], sum[2 * i - From + 1], a[i], a[i]);
        FPA_UNROLL
        for (int i = To - From; i < Size; i++) sum[i] = chain.add(sum[i], 0);
    }
}

// A truncated product: the limbs from First up of a * b, without the limb products with i + j < First. Those sum to
// under First units of limb First + 1. With First = 0 it is the exact product.
template <int First, int N>
FPA_DEVICE void multiply(uint32_t (&product)[2 * N - First], const uint32_t (&a)[N], const uint32_t (&b)[N])
{
    sum_columns<First, 2 * N, false>(product, a, b);
}

// The same value as `multiply` for a * a, from half the limb products.
template <int First, int N>
FPA_DEVICE void square(uint32_t (&product)[2 * N - First], const uint32_t (&a)[N])
{
    sum_columns<First, 2 * N, true>(product, a, a);
}

// The columns in a *band*.
constexpr int BAND = 8;

// Half of a * b, which is its N limbs from column First, given the carry into that column. Returns the carry out.
//
// It sums one band at a time, which takes a few more additions than `multiply`. But it has accumulators only for that
// band, and in the high half each band frees as many limbs of both factors as it makes.
template <int First, bool Square, int Done = 0, int N>
FPA_DEVICE uint64_t multiply_in_bands(uint32_t (&half)[N], const uint32_t (&a)[N], const uint32_t (&b)[N],
                                      uint64_t carry)
{
    constexpr int COUNT = N - Done < BAND ? N - Done : BAND;
    constexpr int FROM = First + Done;
    uint32_t sum[SPAN<FROM, FROM + COUNT, N>];
    sum_columns<FROM, FROM + COUNT, Square>(sum, a, b);
    add_words(sum, uint32_t(carry), uint32_t(carry >> 32));
    FPA_UNROLL
    for (int i = 0; i < COUNT; i++) half[Done + i] = sum[i];
    if constexpr (FROM + COUNT == 2 * N)
        return 0;
    else if constexpr (Done + COUNT == N)
        return join(sum[COUNT + 1], sum[COUNT]);
    else
        return multiply_in_bands<First, Square, Done + COUNT>(half, a, b, join(sum[COUNT + 1], sum[COUNT]));
}

// The low half of a * b.
template <int N>
FPA_DEVICE void multiply_low(uint32_t (&product)[N], const uint32_t (&a)[N], const uint32_t (&b)[N])
{
    uint64_t pairs[N - 1] = {};
    uint32_t top = 0;
    FPA_UNROLL
    for (int j = 0; j < N; j++) {
        FPA_UNROLL
        for (int first = 0; first < 2; first++) {
            ptx::Chain chain;
            FPA_UNROLL
            for (int i = first; i + j < N - 1; i += 2) chain.multiply_add(pairs[i + j], a[i], b[j]);
            if ((first + j) % 2 == 1) top = chain.finish(top + a[N - 1 - j] * b[j]);
        }
    }
    ptx::Chain chain;
    product[0] = uint32_t(pairs[0]);
    FPA_UNROLL
    for (int i = 1; i < N; i++)
        product[i] = chain.add(i < N - 1 ? uint32_t(pairs[i]) : top, uint32_t(pairs[i - 1] >> 32));
}

} // namespace fpa::limbs
