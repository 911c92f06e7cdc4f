// Montgomery products on the FP64 units, for modular powers. A number is split into *samples*: digits of 52 bits, each
// in a double. They are the wide samples of Emmart's dissertation, chapter 7. See docs/internals/integer-algorithms.md,
// "Engines".
//
// A product of two samples is three FP64 instructions, which give its high and low halves. Two integer additions add
// the halves' IEEE encodings to 64-bit columns. An encoding is the half plus a constant *bias*, and the biases are
// subtracted in advance.
//
// Unlike the chapter's, these samples are balanced, in [-2^51, 2^51). That leaves room to double a factor, so a square
// takes about three quarters of the sample products, in a group of any size.
#pragma once

#include "modular/modular.cuh"

namespace fpa::samples {

constexpr int BITS = 52;
constexpr uint64_t MASK = (1ULL << BITS) - 1;
constexpr uint64_t HALF = 1ULL << (BITS - 1);

// The doubles from 2^52 to 2^53 are the integers, and those from 2^104 to 2^105 the multiples of 2^52. In both ranges,
// ends included, consecutive values have consecutive encodings. So adding an origin to a value puts that value, or its
// quotient by 2^52, in the low bits of the encoding. Each bias is the encoding of its origin.
constexpr double LOW_ORIGIN = 0x1p52;
constexpr double HIGH_ORIGIN = 0x1.8p104;
constexpr uint64_t LOW_BIAS = 0x433ULL << BITS;
constexpr uint64_t HIGH_BIAS = (0x467ULL << BITS) + HALF;

// A product's floor quotient by 2^52, plus HIGH_BIAS, and its remainder, plus LOW_BIAS.
struct Halves {
    uint64_t high, low;
};

// The halves of a b, for |a b| <= 2^103. Only the first fma rounds, and its sum is positive, so it rounds down.
FPA_DEVICE Halves split_product(double a, double b)
{
    const double high = ptx::fma_toward_zero(a, b, HIGH_ORIGIN);
    const double low = ptx::fma_toward_zero(a, b, (HIGH_ORIGIN + LOW_ORIGIN) - high);
    return {ptx::double_to_bits(high), ptx::double_to_bits(low)};
}

// (x mod 2^52) - offset, as a double.
FPA_DEVICE double to_sample(uint64_t x, double offset = 0)
{
    return ptx::bits_to_double((x & MASK) | LOW_BIAS) - (LOW_ORIGIN + offset);
}

// The bits of a column from 52 up. A column is signed, and is held mod 2^64.
FPA_DEVICE int64_t carry_of(uint64_t column)
{
    return int64_t(column) >> BITS;
}

// x - bias, for a bias whose low word is zero. The compiler would move a 64-bit subtraction to the end of the loop,
// where it costs two instructions a column.
FPA_DEVICE uint64_t less_bias(uint64_t x, uint64_t bias)
{
    return join(uint32_t(x >> 32) - uint32_t(bias >> 32), uint32_t(x));
}

template <int Lanes>
FPA_DEVICE uint64_t from_lane(uint32_t source, uint64_t x)
{
    const uint32_t low = Group<Lanes>::from(source, uint32_t(x));
    return join(Group<Lanes>::from(source, uint32_t(x >> 32)), low);
}

// A number of `Lanes * Count` samples, as modular/exponentiation.cuh keeps it: two limbs hold a double.
template <int Lanes, int Count>
using Value = Integer<Layout<Lanes, (2 * Count + 3) / 4 * 4>>;

template <class W>
FPA_DEVICE uint64_t encoding(const Integer<W> &x, int i)
{
    return join(x.part[0].limb[2 * i + 1], x.part[0].limb[2 * i]);
}

template <class W>
FPA_DEVICE double sample(const Integer<W> &x, int i)
{
    return ptx::bits_to_double(encoding(x, i));
}

// Propagates carries once through this lane's columns. The top column's excess goes to the next lane first, so that
// column overflows again only if it is within a carry of an end of its range.
template <int Lanes, int Count>
FPA_DEVICE void carry_once(uint64_t (&column)[Count])
{
    column[0] += int32_t(Group<Lanes>::from_below(uint32_t(carry_of(column[Count - 1]))));
    if constexpr (Lanes > 1) column[Count - 1] &= MASK;
    FPA_UNROLL
    for (int i = 1; i < Count; i++) {
        column[i] += carry_of(column[i - 1]);
        column[i - 1] &= MASK;
    }
}

// Brings each column under 2^52, for a number that is not negative and is under R.
template <int Lanes, int Count>
FPA_DEVICE void resolve(uint64_t (&column)[Count])
{
    carry_once<Lanes>(column);
    if constexpr (Lanes > 1) {
        FPA_ROLLED
        while (Group<Lanes>::somewhere(column[Count - 1] > MASK)) carry_once<Lanes>(column);
    }
}

// The balanced samples of a number under R / 4, from columns to each of which the caller has added HALF.
template <int Lanes, int Count>
FPA_DEVICE Value<Lanes, Count> balance(uint64_t (&column)[Count])
{
    resolve<Lanes>(column);
    Value<Lanes, Count> x = {};
    FPA_UNROLL
    for (int i = 0; i < Count; i++) {
        const uint64_t bits = ptx::double_to_bits(to_sample(column[i], double(HALF)));
        x.part[0].limb[2 * i] = uint32_t(bits);
        x.part[0].limb[2 * i + 1] = uint32_t(bits >> 32);
    }
    return x;
}

// ahead[row][position] is the sum of the biases that the column now at `position` will collect on its way down to
// position 0, if the next row is `row` mod Count. A column starts with that much subtracted, so no half is ever masked.
template <int Count, bool Square>
struct Biases {
    uint64_t ahead[Count][Count + 1] = {};

    constexpr Biases()
    {
        for (int position = 0; position <= Count; position++)
            for (int row = 0; row < Count; row++) {
                const int first = Square ? row : 0;
                const int lows = position < Count ? 1 + (position >= first) : 0;
                const int highs = position > 0 ? 1 + (position > first) : 0;
                ahead[row][position] = lows * LOW_BIAS + highs * HIGH_BIAS;
                if (position > 0) ahead[row][position] += ahead[(row + 1) % Count][position - 1];
            }
    }
};

// This lane's columns of the running sum in coarsely integrated operand scanning, as in modular/montgomery.cuh. A
// column takes at most four halves a row, and its excess stays behind when it leaves a lane, so its magnitude is under
// (4 Count + 2) 2^52.
template <int Lanes, int Count, bool Square>
class RunningSum {
    using Number = Value<Lanes, Count>;
    static_assert(4 * Count + 2 <= 1 << (63 - BITS), "a column does not overflow");

public:
    FPA_DEVICE RunningSum()
    {
        constexpr Biases<Count, Square> biases;
        FPA_UNROLL
        for (int i = 0; i < Count; i++) column[i] = 0 - biases.ahead[0][i];
    }

    // Adds digit * a, then the multiple of m that clears the lowest column, and shifts down by a column. `word` is
    // -1 / m mod 2^52.
    //
    // In a square, the digit is some lane's sample `row`. It multiplies every lane's sample `row` once, and the samples
    // above that twice. Its products with the lower samples are made when those are the digit.
    FPA_DEVICE void add_row(int row, double digit, const Number &a, const Number &m, uint64_t word)
    {
        constexpr Biases<Count, Square> biases;
        const int first = Square ? row : 0;
        const uint64_t high = add_multiple(a, first, digit, Square ? digit + digit : digit);
        const double quotient = to_sample(from_lane<Lanes>(0, column[0] * word));
        const uint64_t top = high + add_multiple(m, 0, quotient, quotient);

        // The bottom lane's lowest 52 bits are now zero, which is what the top lane must get.
        const uint64_t arrived = Lanes == 1 ? 0 : from_lane<Lanes>(Group<Lanes>::lane() + 1, column[0] & MASK);
        column[1] += carry_of(column[0]);
        FPA_UNROLL
        for (int i = 0; i < Count - 1; i++) column[i] = column[i + 1];
        column[Count - 1] = top + less_bias(arrived, biases.ahead[first][Count]);
    }

    // The product, after Lanes * Count rows.
    FPA_DEVICE Number result()
    {
        constexpr Biases<Count, Square> biases;
        FPA_UNROLL
        for (int i = 0; i < Count; i++) column[i] += biases.ahead[0][i] + HALF;
        return balance<Lanes>(column);
    }

private:
    // Adds x's sample `first` times one factor, and those above it times the other. Returns the half above the columns.
    FPA_DEVICE uint64_t add_multiple(const Number &x, int first, double first_factor, double factor)
    {
        uint64_t high = 0;
        FPA_UNROLL
        for (int i = 0; i < Count; i++) {
            if (i < first) continue;
            const Halves product = split_product(sample(x, i), i == first ? first_factor : factor);
            column[i] += product.low + high;
            high = product.high;
        }
        return high;
    }

    uint64_t column[Count];
};

// An engine for modular/exponentiation.cuh, with R = 2^(52 Lanes Count), for odd moduli of the layout V. As R >= 4 m,
// values may be anywhere under 2 m, and no product ends with a subtraction. One factor may be any number of that
// layout.
template <class V>
class Engine {
public:
    static constexpr int LANES = V::LANES;
    static constexpr int COUNT = SAMPLE_COUNT(LANES, V::LIMBS);
    static constexpr int R_BITS = BITS * LANES * COUNT;
    static constexpr bool SQUARES = true;
    using Value = samples::Value<LANES, COUNT>;

    // The modulus's record has R^2 mod m for a smaller R, 2^(32 Limbs). Modular doublings take it to this engine's.
    template <int Limbs>
    FPA_DEVICE explicit Engine(const Modulus<V, Limbs, MODULUS_ODD> &modulus)
        : m(from_limbs(modulus.value)), word(join(modulus.field(FIELD_NEGATED_INVERSE)[1], modulus.word)),
          r_squared(modulus.low_field(FIELD_R_SQUARED))
    {
        FPA_ROLLED
        for (int bits = 64 * Limbs; bits < 2 * R_BITS; bits++)
            r_squared = integer::add_residues(r_squared, r_squared, modulus.value);
    }

    // Splits x into samples, through shared memory. Both conversions are out of line, or the compiler would keep their
    // bit positions in registers that the products need.
    static FPA_OUT_OF_LINE Value from_limbs(Slice<V> x)
    {
        uint32_t *words = warp_scratch<V, SLICES>() + (warp_lane() - G::lane()) * slice::PITCH<V>;
        slice::store(words + G::lane() * slice::PITCH<V>, x);
        if constexpr (LANES > 1) ptx::sync_warp();
        const auto word_at = [&](int at) {
            return at < V::WIDTH ? words[at / V::LIMBS * slice::PITCH<V> + at % V::LIMBS] : 0;
        };
        uint64_t column[COUNT];
        FPA_UNROLL
        for (int i = 0; i < COUNT; i++) {
            const int position = BITS * (int(G::lane()) * COUNT + i);
            const uint32_t middle = word_at(position / 32 + 1);
            const uint32_t low = ptx::funnel_right(word_at(position / 32), middle, position);
            column[i] = (join(ptx::funnel_right(middle, word_at(position / 32 + 2), position), low) & MASK) + HALF;
        }
        if constexpr (LANES > 1) ptx::sync_warp();
        return balance<LANES>(column);
    }

    // The inverse of from_limbs, for a value in [0, 2^V::BITS).
    static FPA_OUT_OF_LINE Slice<V> to_limbs(Value x)
    {
        uint64_t column[COUNT];
        FPA_UNROLL
        for (int i = 0; i < COUNT; i++) column[i] = uint64_t(int64_t(sample(x, i)));
        resolve<LANES>(column);
        share(column);
        Slice<V> limbs;
        FPA_UNROLL
        for (int i = 0; i < V::LIMBS; i++) {
            const int position = 32 * (slice::offset<V>() + i);
            const uint64_t low = shared(position / BITS) >> position % BITS;
            limbs.limb[i] = uint32_t(low | shared((position + 31) / BITS) << (BITS - position % BITS));
        }
        if constexpr (LANES > 1) ptx::sync_warp();
        return limbs;
    }

    FPA_DEVICE Value entry() const { return from_limbs(r_squared); }

    FPA_DEVICE Value unit() const
    {
        return {integer::from_word<Layout<LANES, sizeof(Value) / 4>>(ptx::double_to_bits(1))};
    }

    // Digits come from shared memory. That frees b's registers, and lets the rows be a short loop.
    FPA_DEVICE Value multiply(Environment & /*env*/, const Value &a, const Value &b) const
    {
        constexpr int ROWS = COUNT % 2 == 0 ? 2 : COUNT;
        share(b);
        RunningSum<LANES, COUNT, false> sum;
        FPA_ROLLED
        for (int done = 0; done < LANES * COUNT; done += ROWS) {
            FPA_UNROLL
            for (int row = 0; row < ROWS; row++) sum.add_row(row, digit(done + row), a, m, word);
        }
        return sum.result();
    }

    FPA_DEVICE Value square(Environment & /*env*/, const Value &a) const
    {
        if constexpr (LANES > 1) share(a);
        RunningSum<LANES, COUNT, true> sum;
        FPA_ROLLED
        for (int lane = 0; lane < LANES; lane++) {
            FPA_UNROLL
            for (int row = 0; row < COUNT; row++)
                sum.add_row(row, LANES == 1 ? sample(a, row) : digit(lane * COUNT + row), a, m, word);
        }
        return sum.result();
    }

private:
    using G = Group<LANES>;

    // The words of shared memory that from_limbs uses. Samples are shared after those, because groups of one lane
    // diverge, and one may convert while another multiplies.
    static constexpr int SLICES = 32 * slice::PITCH<V>;

    // Where in shared memory the group's sample `index` is. A warp's groups are interleaved, to avoid bank conflicts.
    static FPA_DEVICE uint32_t *place(int index)
    {
        return warp_scratch<V, SLICES + 64 * COUNT>() + SLICES + 2 * (warp_lane() / LANES) + index * (64 / LANES);
    }

    static FPA_DEVICE void share(const uint64_t (&own)[COUNT])
    {
        if constexpr (LANES > 1) ptx::sync_warp();
        FPA_UNROLL
        for (int i = 0; i < COUNT; i++)
            ptx::store_pair(place(int(G::lane()) * COUNT + i), {{uint32_t(own[i]), uint32_t(own[i] >> 32)}});
        if constexpr (LANES > 1) ptx::sync_warp();
    }

    static FPA_DEVICE void share(const Value &x)
    {
        uint64_t own[COUNT];
        FPA_UNROLL
        for (int i = 0; i < COUNT; i++) own[i] = encoding(x, i);
        share(own);
    }

    static FPA_DEVICE double digit(int index) { return ptx::bits_to_double(shared(index)); }

    static FPA_DEVICE uint64_t shared(int index)
    {
        const ptx::Pair pair = ptx::load_pair(place(index));
        return join(pair.word[1], pair.word[0]);
    }

    Value m;
    uint64_t word; // -1 / m mod 2^52, in its lowest bits
    Slice<V> r_squared;
};

} // namespace fpa::samples
