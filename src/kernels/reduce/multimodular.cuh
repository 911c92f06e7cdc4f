// The kernels that prepare a multimodular matrix product: they scale the factors to integers, build the tables for the
// Chinese remainder theorem, split elements into digits, and reduce modulo the primes. gpu/reduce/panels.c runs cuBLAS
// products between them. See docs/internals/matrix-algorithms.md, "Multimodular products".
//
// All values are integers held in doubles. A *residue* modulo p is signed, and at most p / 2 + 2 in magnitude. A *line*
// is a row of a (side 0) or a column of b (side 1). M is the product of the primes.
#pragma once

#include "reduce/entry.cuh"

namespace fpa::matrix {

// Element k of a row of a, or of a column of b.
FPA_DEVICE Stored factor(const reduction_header &of, uint32_t side, uint64_t line, uint64_t k)
{
    const lattice &x = side == 0 ? of.a : of.b;
    return {x.place, int64_t(line) * (side == 0 ? x.row_step : x.col_step) + int64_t(k) * x.steps[1]};
}

// The maximum over the warp, in every lane. The whole warp calls it.
FPA_DEVICE int64_t greatest_of_warp(int64_t value)
{
    FPA_UNROLL
    for (uint32_t distance = 1; distance < 32; distance *= 2) {
        const uint32_t high = ptx::shuffle(uint32_t(value >> 32), warp_lane() ^ distance, 32);
        value = greater(value, int64_t(join(high, ptx::shuffle(uint32_t(value), warp_lane() ^ distance, 32))));
    }
    return value;
}

// The median of `value` over the lanes where `counts` is true, or 0 if there are none. The whole warp calls it.
FPA_DEVICE int32_t median(int32_t value, bool counts)
{
    const uint32_t lanes = ptx::ballot(counts);
    int excess = 0; // the count of lanes that sort before this one, less the count of the rest
    for (uint32_t left = lanes; left != 0; left &= left - 1) {
        const uint32_t lane = uint32_t(ptx::trailing_zeros(left));
        const int32_t other = int32_t(ptx::shuffle(uint32_t(value), lane, 32));
        excess += other < value || (other == value && lane < warp_lane()) ? 1 : -1;
    }
    const uint32_t middle = ptx::ballot(counts && (excess == 0 || excess == -1));
    return int32_t(ptx::shuffle(counts ? uint32_t(value) : 0, uint32_t(ptx::trailing_zeros(middle)), 32));
}

// One warp for each inner index k. It picks the power of two to move from column k of a to row k of b that evens out
// their typical exponents. That is a multiple of 8, and 0 if they differ by under 16. The typical exponent is the
// median of the lanes' means, which a few outliers do not move.
FPA_DEVICE void balance(const multimodular_launch &launch)
{
    const reduction_header &of = launch.of;
    const uint64_t k = warp_of_grid(of);
    if (k >= of.terms) return;
    int32_t typical[2];
    FPA_UNROLL
    for (uint32_t side = 0; side < 2; side++) {
        int64_t sum = 0;
        int64_t count = 0;
        for (uint64_t line = warp_lane(); line < (side == 0 ? of.rows : of.cols); line += 32) {
            const Stored x = factor(of, side, line, k);
            sum += x.is_regular() ? x.exponent : 0;
            count += x.is_regular();
        }
        typical[side] = median(int32_t(sum / greater<int64_t>(count, 1)), count > 0);
    }
    if (warp_lane() == 0) launch.balance[k] = (typical[0] - typical[1]) / 16 * 8;
}

// What balancing adds to the exponents of one side's elements at inner index k.
FPA_DEVICE int64_t scaling(const multimodular_launch &launch, uint32_t side, uint64_t k)
{
    return side == 0 ? -launch.balance[k] : launch.balance[k];
}

// One warp for each line. It finds the range of bits that the line's balanced elements span, as a struct line, and
// updates the tally that the host reads.
FPA_DEVICE void measure_lines(const multimodular_launch &launch)
{
    const reduction_header &of = launch.of;
    const uint64_t index = warp_of_grid(of);
    if (index >= of.rows + of.cols) return;
    const uint32_t side = index >= of.rows;
    int64_t top = 0;
    int64_t bottom = 2 * BIAS;
    bool special = false;
    for (uint64_t k = warp_lane(); k < of.terms; k += 32) {
        const Stored x = factor(of, side, index - side * of.rows, k);
        special |= x.kind() > KIND_ZERO;
        if (!x.is_regular()) continue;
        top = greater(top, x.top() + scaling(launch, side, k));
        int64_t lowest = x.bottom() + scaling(launch, side, k);
        for (int i = 0; lowest < bottom; i++) {
            lowest += ptx::trailing_zeros(x.significand[i]);
            if (x.significand[i] != 0) bottom = lesser(bottom, lowest);
        }
    }
    top = greatest_of_warp(top);
    const int64_t bits = lesser<int64_t>(greater<int64_t>(top + greatest_of_warp(-bottom), 0), 1 << 30);
    special = ptx::any(special);
    if (warp_lane() != 0) return;
    launch.lines[index] = {(top ? top : BIAS) - BIAS, uint32_t(bits), special};
    ptx::atomic_max(special ? &launch.tally->special : &launch.tally->bits[side], special ? 1 : uint64_t(bits));
}

// Reduction modulo a prime, in doubles.
class Prime {
public:
    FPA_DEVICE explicit Prime(uint32_t value) : prime(value), reciprocal(ptx::reciprocal(prime)) {}

    // Replaces x with its residue, and returns the quotient. x is an integer under 2^53 in magnitude.
    FPA_DEVICE double divide(double &x) const
    {
        constexpr double WHOLE = 3LL << 51; // adding and subtracting this rounds to an integer
        const double quotient = x * reciprocal + WHOLE - WHOLE;
        x = ptx::fma_toward_zero(-quotient, prime, x);
        return quotient;
    }

    FPA_DEVICE double reduced(double x) const
    {
        divide(x);
        return x;
    }

private:
    double prime, reciprocal;
};

// The length of a row of the cofactor table: the 16-bit digits of M / p, the fraction 1 / p, and a zero as padding.
FPA_DEVICE uint32_t column_count(const multimodular_launch &launch)
{
    return 2 * launch.product_words + 2;
}

// One thread for each prime p. It fills p's row of `powers` and of `cofactors`, and its entry of `inverses`.
FPA_DEVICE void make_tables(const multimodular_launch &launch)
{
    const uint32_t p = ptx::block_index() * 32 * launch.of.warps + ptx::thread_index();
    if (p >= launch.prime_count) return;
    const Prime prime(launch.primes[p]);
    double power = 1;
    for (uint32_t j = 0; j < launch.digit_count; j++) {
        launch.powers[p * launch.digit_count + j] = power;
        power = prime.reduced(power * double(1U << launch.digit_bits));
    }

    // M / p by long division, with signed digits. Horner's rule on those digits gives (M / p) mod p.
    double *columns = launch.cofactors + p * column_count(launch);
    double rest = 0;
    double cofactor = 0;
    for (uint32_t j = 2 * launch.product_words; j-- > 0;) {
        rest = rest * (1 << COLUMN_BITS) + (launch.product[j / 2] >> j % 2 * COLUMN_BITS & ptx::low_mask(COLUMN_BITS));
        const double digit = prime.divide(rest);
        columns[j] = digit;
        cofactor = prime.reduced(cofactor * (1 << COLUMN_BITS) + digit);
    }
    double one = 1LL << FRACTION_BITS;
    columns[2 * launch.product_words] = prime.divide(one);
    columns[2 * launch.product_words + 1] = 0;

    // The inverse of M / p modulo p, by Fermat's little theorem.
    double inverse = 1;
    for (uint32_t exponent = launch.primes[p] - 2; exponent != 0; exponent /= 2) {
        if (exponent % 2) inverse = prime.reduced(inverse * cofactor);
        cofactor = prime.reduced(cofactor * cofactor);
    }
    launch.inverses[p] = inverse;
}

// Converts one side's panel to fixed point, truncated to that side's width, and splits it into digits that carry the
// element's sign. One thread for each digit; the output is [line][inner index][digit]. Special elements give 0.
FPA_DEVICE void cut_digits(const multimodular_launch &launch)
{
    const uint32_t i = ptx::block_index() * MATRIX_THREADS + ptx::thread_index();
    const uint32_t element = i / launch.digit_count;
    const uint32_t side = launch.side;
    if (element >= launch.each) return;
    const uint64_t line = launch.first[side] + element / launch.term_count;
    const uint64_t k = launch.first_term + element % launch.term_count;
    const Stored x = factor(launch.of, side, line, k);
    const int64_t unit = BIAS + launch.lines[line + side * launch.of.rows].top - launch.widths[side];
    const int64_t bit = unit + i % launch.digit_count * launch.digit_bits - (x.bottom() + scaling(launch, side, k));
    const int32_t digit =
        int32_t(x.significand.bits_from(x.significand.clamped(bit)) & ptx::low_mask(launch.digit_bits));
    launch.values[i] = !x.is_regular() ? 0 : x.negative ? -digit : digit;
}

// Reduces `values`, laid out as [prime][each], modulo their primes, in place. If `weighs` is set, it also multiplies
// them by the inverse of M / p. A thread takes REDUCED_AT_ONCE values.
FPA_DEVICE void reduce_values(const multimodular_launch &launch)
{
    constexpr uint32_t SPAN = REDUCED_AT_ONCE * MATRIX_THREADS;
    const uint32_t blocks = (launch.each + SPAN - 1) / SPAN;
    const uint32_t p = ptx::block_index() / blocks;
    const uint32_t first = ptx::block_index() % blocks * SPAN + ptx::thread_index();
    double *values = launch.values + uint64_t(p) * launch.each + first;
    double x[REDUCED_AT_ONCE];
    FPA_UNROLL
    for (uint32_t k = 0; k < REDUCED_AT_ONCE; k++)
        x[k] = first + k * MATRIX_THREADS < launch.each ? values[k * MATRIX_THREADS] : 0;
    const Prime prime(launch.primes[p]);
    const double weight = launch.weighs ? launch.inverses[p] : 1;
    FPA_UNROLL
    for (uint32_t k = 0; k < REDUCED_AT_ONCE; k++)
        if (first + k * MATRIX_THREADS < launch.each)
            values[k * MATRIX_THREADS] = prime.reduced(prime.reduced(x[k]) * weight);
}

} // namespace fpa::matrix
