// The first half of a multimodular product: scaling the factors to integers, tables, digits and reductions.
//
// All values are integers in doubles. A *residue* is at most half its prime in size, and 2 more.
#pragma once

#include "reduce/entry.cuh"

namespace fpa::matrix {

// Element k of a row of a, or of a column of b.
FPA_DEVICE Stored factor(const reduction_header &of, uint32_t side, uint64_t line, uint64_t k)
{
    const lattice &x = side == 0 ? of.a : of.b;
    return {x.place, int64_t(line) * (side == 0 ? x.row_step : x.col_step) + int64_t(k) * x.steps[1]};
}

FPA_DEVICE int64_t greatest_of_warp(int64_t value)
{
    FPA_UNROLL
    for (uint32_t distance = 1; distance < 32; distance *= 2) {
        const uint32_t high = ptx::shuffle(uint32_t(value >> 32), warp_lane() ^ distance, 32);
        value = greater(value, int64_t(join(high, ptx::shuffle(uint32_t(value), warp_lane() ^ distance, 32))));
    }
    return value;
}

// The median of the values of some lanes, or 0 if there are none.
FPA_DEVICE int32_t median(int32_t value, bool counts)
{
    const uint32_t lanes = ptx::ballot(counts);
    int excess = 0; // of the lanes under this one, over the others
    for (uint32_t left = lanes; left != 0; left &= left - 1) {
        const uint32_t lane = uint32_t(ptx::trailing_zeros(left));
        const int32_t other = int32_t(ptx::shuffle(uint32_t(value), lane, 32));
        excess += other < value || (other == value && lane < warp_lane()) ? 1 : -1;
    }
    const uint32_t middle = ptx::ballot(counts && (excess == 0 || excess == -1));
    return int32_t(ptx::shuffle(counts ? uint32_t(value) : 0, uint32_t(ptx::trailing_zeros(middle)), 32));
}

// A warp for each inner index evens out the typical exponents of a's column and b's row, unless they are close already.
// That is the median of the lanes' means, which a few outliers do not move.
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

FPA_DEVICE int64_t scaling(const multimodular_launch &launch, uint32_t side, uint64_t k)
{
    return side == 0 ? -launch.balance[k] : launch.balance[k];
}

// A warp for each line.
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

class Prime {
public:
    FPA_DEVICE explicit Prime(uint32_t value) : prime(value), reciprocal(ptx::reciprocal(prime)) {}

    // Leaves the residue of an x that is under 2^53 in size, and returns the quotient.
    FPA_DEVICE double divide(double &x) const
    {
        constexpr double WHOLE = 3LL << 51; // doubles near this have no fraction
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

FPA_DEVICE uint32_t column_count(const multimodular_launch &launch)
{
    return 2 * launch.product_words + 2;
}

// A thread for each prime.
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

    // Long division, with digits of either sign.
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

    double inverse = 1;
    for (uint32_t exponent = launch.primes[p] - 2; exponent != 0; exponent /= 2) {
        if (exponent % 2) inverse = prime.reduced(inverse * cofactor);
        cofactor = prime.reduced(cofactor * cofactor);
    }
    launch.inverses[p] = inverse;
}

// A thread for each digit of one side's panel: [line][inner index][digit], with the element's sign.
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

// Values are [prime][each].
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
