// Greatest common divisors and modular inverses, by the division steps (divsteps) of Bernstein and Yang (2019). See
// docs/internals/integer-algorithms.md, "Divisors and inverses".
//
// A step looks only at the low bits of f, which is odd, and of g. So a *batch* of 30 steps is found from one limb of
// each, as a 2x2 transition matrix, which is then applied to the whole numbers. No lane needs to know where the numbers
// end. When g is 0, f is the gcd or its negative. The count of batches depends on the operands: this is not constant
// time.
#pragma once

#include "integer/integer.cuh"

namespace fpa::integer {

constexpr int BATCH = 30;

// The signed number limbs + top * B^WIDTH, in two's complement.
template <class W>
struct Signed {
    Slice<W> limbs;
    int32_t top;
};

// A row of a transition matrix, which stands for x f + y g. |x| + |y| <= 2^BATCH.
struct Row {
    int32_t x, y;
};

// -1 / odd mod 2^32. Three times an odd number, with bit 1 flipped, is its inverse to five bits.
FPA_DEVICE uint32_t negated_inverse(uint32_t odd)
{
    uint32_t x = 0 - (3 * odd ^ 2);
    FPA_UNROLL
    for (int bits = 5; bits < 32; bits *= 2) x *= 2 + odd * x;
    return x;
}

// Runs BATCH steps on the lowest limbs of f and g, in each lane alone. Returns the rows that give 2^BATCH times the
// next f and the next g, and updates `lead`, which is twice the paper's delta.
FPA_DEVICE Both<Row, Row> find_steps(int32_t &lead, uint32_t f, uint32_t g)
{
    Row of_f = {1, 0};
    Row of_g = {0, 1};
#pragma unroll 6
    for (int step = 0; step < BATCH; step++) {
        const bool odd = (g & 1) != 0;
        const bool swaps = odd && lead > 0;
        const int32_t times = swaps ? -1 : int32_t(odd);
        const Row kept = swaps ? of_g : of_f;
        const uint32_t next_f = swaps ? g : f;
        g = (g + uint32_t(times) * f) >> 1;
        of_g = {of_g.x + times * of_f.x, of_g.y + times * of_f.y};
        f = next_f;
        of_f = {2 * kept.x, 2 * kept.y};
        lead = (swaps ? -lead : lead) + 2;
    }
    return {of_f, of_g};
}

// (x f + y g + k m) / 2^BATCH, for the row's x and y and k < 2^BATCH. The division must be exact. A negative x
// multiplies as |x| (~f + 1), and likewise y.
template <class W>
FPA_DEVICE Signed<W> combine(Row row, const Signed<W> &f, const Signed<W> &g, uint32_t k = 0, const Slice<W> &m = {})
{
    using G = GroupOf<W>;
    const uint32_t f_flip = row.x < 0 ? ONES : 0;
    const uint32_t g_flip = row.y < 0 ? ONES : 0;
    const uint32_t x = uint32_t(row.x < 0 ? -row.x : row.x);
    const uint32_t y = uint32_t(row.y < 0 ? -row.y : row.y);
    Signed<W> r;
    uint32_t carry = G::is_bottom() ? (x & f_flip) + (y & g_flip) : 0;
    FPA_UNROLL
    for (int i = 0; i < W::LIMBS; i++) {
        const uint64_t sum = uint64_t(x) * (f.limbs.limb[i] ^ f_flip) + uint64_t(y) * (g.limbs.limb[i] ^ g_flip) +
                             uint64_t(k) * m.limb[i] + carry;
        r.limbs.limb[i] = uint32_t(sum);
        carry = uint32_t(sum >> 32);
    }
    int64_t top = int64_t(x) * (f.top ^ int32_t(f_flip)) + int64_t(y) * (g.top ^ int32_t(g_flip)) + G::from_top(carry);
    if constexpr (W::LANES > 1) top += slice::ripple(r.limbs, limbs::add_words(r.limbs.limb, G::from_below(carry)));
    slice::shift_right(r.limbs, BATCH, uint32_t(top));
    r.top = int32_t(top >> BATCH);
    return r;
}

// Runs batches until g is 0, and returns f. `follow` is called with each batch's matrix. Further steps leave f as it
// is, so a group that is done can go on with its warp.
template <class W, class Follow>
FPA_DEVICE Signed<W> run_steps(Signed<W> f, Signed<W> g, Follow follow)
{
    int32_t lead = 1;
    FPA_ROLLED
    while (GroupOf<W>::somewhere((limbs::any_bits(g.limbs.limb) | uint32_t(g.top)) != 0)) {
        const Both<Row, Row> rows = find_steps(lead, low_limb(f.limbs), low_limb(g.limbs));
        const Signed<W> next = combine(rows.first, f, g);
        g = combine(rows.second, f, g);
        f = next;
        follow(rows);
    }
    return f;
}

// gcd(a, b). The common power of two is taken out first, which leaves an odd number for f.
template <class W>
FPA_DEVICE Integer<W> gcd(Environment & /*env*/, const Integer<W> &a, const Integer<W> &b)
{
    const int a_zeros = slice::trailing_zeros(a.part[0]);
    const int b_zeros = slice::trailing_zeros(b.part[0]);
    const int twos = lesser(lesser(a_zeros, b_zeros), W::BITS - 1);
    const Slice<W> x = shifted_right(a.part[0], twos);
    const Slice<W> y = shifted_right(b.part[0], twos);
    const bool x_is_odd = a_zeros <= b_zeros;
    Signed<W> f = run_steps<W>({slice::select(x_is_odd, x, y), 0}, {slice::select(x_is_odd, y, x), 0},
                               [](const Both<Row, Row> & /*rows*/) {});
    negate_if(f.top < 0, f.limbs);
    return resized<1>(shifted_left(Integer<W>{f.limbs}, twos));
}

// Returns 1 / a mod m, for an odd m, and whether that inverse exists.
//
// The cofactors keep d a = f and e a = g mod m. Each batch adds the multiple of m that makes them divisible by 2^BATCH.
// That adds at most m to the larger of |d| and |e|, and nearly always leaves it under 2 m, so the loop at the end,
// which brings d into [0, m), is short.
template <class W>
FPA_DEVICE Both<Slice<W>, bool> invert_mod_odd(const Slice<W> &a, const Slice<W> &m)
{
    using G = GroupOf<W>;
    const uint32_t word = negated_inverse(low_limb(m));
    Signed<W> d = {};
    Signed<W> e = {from_word<W>(1), 0};
    Signed<W> f = run_steps<W>({m, 0}, {a, 0}, [&](const Both<Row, Row> &rows) {
        const uint32_t d_low = low_limb(d.limbs);
        const uint32_t e_low = low_limb(e.limbs);
        const auto apply = [&](Row row) {
            const uint32_t k = (uint32_t(row.x) * d_low + uint32_t(row.y) * e_low) * word & ptx::low_mask(BATCH);
            return combine(row, d, e, k, m);
        };
        const Signed<W> next = apply(rows.first);
        e = apply(rows.second);
        d = next;
    });

    const uint32_t flip = f.top < 0 ? ONES : 0;
    negate_if(flip != 0, f.limbs);
    slice::flip(d.limbs, flip);
    d.top = (d.top ^ int32_t(flip)) + int32_t(slice::add_word(d.limbs, flip & 1));
    FPA_ROLLED
    for (;;) {
        const bool under = slice::exceeds(m, d.limbs);
        const bool done = d.top == 0 && under;
        if (!G::somewhere(!done)) break;
        const bool down = !done && d.top >= 0;
        Slice<W> change = m;
        slice::mask(change, done ? 0 : ONES);
        negate_if(down, change);
        d.top += int32_t(slice::add(d.limbs, change)) - int32_t(down);
    }
    return {d.limbs, slice::bit_length(f.limbs) == 1};
}

} // namespace fpa::integer
