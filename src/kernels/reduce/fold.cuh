// Running sums, products and norms of lines. Each group combines one chunk of a line's items, at a working width over
// every precision and with a bound on the error. A line whose rounding that leaves open goes to the CPU. See
// docs/internals/matrix-algorithms.md, "Along lines".
#pragma once

#include "abi/lines.h"
#include "function/arithmetic.cuh"
#include "reduce/entry.cuh"

namespace fpa::matrix {

// The sum, the product or the sum of squares of some of a line's elements.
template <class W, int Kind>
struct Partial {
    // Squares and sums of elements with larger exponents might overflow 32 bits.
    static constexpr int32_t REACH = 1 << 28;
    static constexpr uint32_t OUT_OF_REACH = 1 << 2 * KINDS;

    Real<W> value; // of the regular elements, and with the sign of all in a product; its ternary value is 1 if inexact
    // In a sum, each addition's error is under 2^scale. In a product it is the exponent. In a norm it is 1 if `value`
    // is the only regular element, and so has not been squared.
    int64_t scale;
    uint32_t terms; // the set of term_bit, and perhaps OUT_OF_REACH

    static FPA_DEVICE Partial neutral()
    {
        return {elementary::number<W>(Kind == PRODUCT_OF_LINE), Kind == PRODUCT_OF_LINE ? 0 : EXPONENT_MIN, 0};
    }

    static FPA_DEVICE Partial of(Real<W> x)
    {
        Partial p = neutral();
        p.terms = term_bit(x.kind, x.negative);
        x.ternary = 0;
        if constexpr (Kind == PRODUCT_OF_LINE) {
            p.value = elementary::with_sign(real::choose(x.kind == KIND_REGULAR, x, p.value), x.negative);
            p.scale = p.value.exponent;
            p.value.exponent = 0;
        } else {
            if (x.exponent < -REACH || x.exponent > REACH) {
                p.terms |= OUT_OF_REACH;
                x.exponent = 0;
            }
            if (x.kind != KIND_REGULAR) x.kind = KIND_ZERO;
            if constexpr (Kind == NORM_OF_LINE) {
                x.negative = 0;
                p.scale = x.kind == KIND_REGULAR;
            }
            p.value = x;
        }
        return p;
    }

    FPA_DEVICE Real<W> term(bool squares) const
    {
        if constexpr (Kind == NORM_OF_LINE)
            if (GroupOf<W>::somewhere(squares && scale > 0))
                return real::choose(squares && scale > 0, elementary::tracked_product(value, value), value);
        return value;
    }

    // Takes the other in, if it is `wanted`.
    FPA_DEVICE void join(const Partial &other, bool wanted)
    {
        Partial both = {{}, greater(scale, other.scale), terms | other.terms};
        if constexpr (Kind == PRODUCT_OF_LINE) {
            both.value = elementary::tracked_product(value, other.value);
            both.scale = scale + other.scale + both.value.exponent;
            both.value.exponent = 0;
        } else {
            const bool squares = Kind == NORM_OF_LINE && (value.kind | other.value.kind) == KIND_REGULAR;
            Environment quiet = inner_environment();
            const real::Sum<W> sum = real::sum(quiet, term(squares), other.term(squares), TOWARD_ZERO);
            const bool inexact = GroupOf<W>::from_bottom(sum.tail) != 0;
            both.value = elementary::tidied<W>(sum.head, inexact | value.ternary | other.value.ternary);
            if (squares) both.scale = 0;
            if (Kind == RUNNING_SUM && inexact)
                both.scale = greater<int64_t>(both.scale, both.value.exponent + 1 - W::BITS);
        }
        if (wanted) *this = both;
    }

    static FPA_DEVICE Partial load(const uint32_t *words, uint64_t i)
    {
        words += i * (W::WIDTH + PARTIAL_EXTRA_WORDS);
        const ptx::Quad extra = ptx::load_quad(words + W::WIDTH);
        const uint32_t state = extra.word[1];
        Partial p = {{{}, int32_t(extra.word[0]), state & 1, state >> 1 & 1, int(state >> 2 & 1)},
                     int64_t(fpa::join(extra.word[3], extra.word[2])),
                     state >> 3};
        slice::load(p.value.significand, words + slice::offset<W>());
        return p;
    }

    FPA_DEVICE void store(uint32_t *words, uint64_t i) const
    {
        words += i * (W::WIDTH + PARTIAL_EXTRA_WORDS);
        slice::store(words + slice::offset<W>(), value.significand);
        const uint32_t state = value.negative | value.kind << 1 | uint32_t(value.ternary) << 2 | terms << 3;
        if (GroupOf<W>::is_bottom())
            ptx::store_quad(words + W::WIDTH,
                            {{uint32_t(value.exponent), state, uint32_t(scale), uint32_t(scale >> 32)}});
    }

    // The result for a line of under 2^term_bits elements. It raises UNDECIDED if Ziv's test fails.
    FPA_DEVICE Real<W> rounded(Environment &env, int term_bits, Rounding to) const
    {
        Real<W> y = value;
        if constexpr (Kind == NORM_OF_LINE) {
            y = real::choose(scale > 0, y, elementary::root(y));
            y.ternary &= y.kind == KIND_REGULAR;
        }
        const uint32_t kinds = terms_of_result(Kind, terms & ~OUT_OF_REACH, y.negative, env.options);
        const bool zero = Kind == PRODUCT_OF_LINE ? kinds >= term_bit(KIND_ZERO, 0) : y.kind == KIND_ZERO;
        const bool matters = kinds < term_bit(Kind == PRODUCT_OF_LINE ? KIND_ZERO : KIND_INF, 0);
        const int error_bits =
            Kind == RUNNING_SUM ? elementary::cancelled(scale + term_bits + W::BITS, y) : term_bits + 4;
        const bool decides = real::is_clear_of_breakpoints(y.significand, error_bits, to.prec) && !zero;
        if (matters && ((y.ternary && !decides) || terms & OUT_OF_REACH)) env.flags |= UNDECIDED;
        const int64_t exponent = y.exponent + (Kind == PRODUCT_OF_LINE ? scale : 0);
        return round_sum<W>(env, {BIAS + exponent, kinds, zero, y.negative != 0}, {y.significand, uint32_t(y.ternary)},
                            to);
    }
};

// The kernel. Going up, it leaves each chunk's total. Going down, for a running sum, it starts from the running total
// of the chunk before, and replaces each item with the running total up to there. A line of one chunk needs no totals.
template <class W, int Kind, int Threads, bool Down>
FPA_DEVICE void fold(const fold_launch &launch)
{
    using P = Partial<W, Kind>;
    Element<W> e(launch.header, Threads);
    if (e.warp_is_idle()) return;
    const uint64_t line = launch.lines_first ? e.index % launch.lines : e.index / launch.chunks;
    const uint64_t chunk = launch.lines_first ? e.index / launch.lines : e.index - line * launch.chunks;
    const auto partial_at = [&](uint64_t item, uint64_t items) {
        return launch.lines_first ? item * launch.lines + line : line * items + item;
    };
    const int64_t x_start = fpi_offset(&launch.x.starts, &launch.x.starts, line);
    const int64_t r_start = fpi_offset(&launch.r.starts, &launch.r.starts, line);
    const auto write = [&](const P &p, uint64_t item, bool wanted) {
        Environment own = {e.options, 0, 0, 0, 0, nullptr};
        const Real<W> r = p.rounded(own, launch.term_bits, {launch.header.prec, launch.header.mode});
        e.store(launch.r.place, r, r_start + int64_t(item) * launch.r.step, wanted);
        if (wanted && own.flags & UNDECIDED) launch.undecided[0] = launch.undecided[1 + line] = 1;
        if (wanted && !(own.flags & UNDECIDED)) e.flags |= own.flags | (own.tails ? INEXACT : 0);
    };

    P total = P::neutral();
    if (Down && launch.totals && chunk > 0) total = P::load(launch.totals, partial_at(chunk - 1, launch.chunks));
    FPA_ROLLED
    for (uint64_t j = 0; j < launch.chunk; j++) {
        // Where the order is free, neighbouring groups take neighbouring items.
        const uint64_t number = Kind == RUNNING_SUM ? chunk * launch.chunk + j : j * launch.chunks + chunk;
        const bool wanted = number < launch.items && e.is_live();
        const uint64_t item = lesser(number, launch.items - 1);
        if (launch.partials) {
            const P next = wanted ? P::load(launch.partials, partial_at(item, launch.items)) : P::neutral();
            total.join(next, wanted);
            if (Down && wanted) total.store(launch.partials, partial_at(item, launch.items));
        } else {
            const int64_t position = x_start + int64_t(item) * launch.x.step;
            total.join(P::of(e.unpack(e.template fetch<FORMAT_REAL>(launch.x.place, position))), wanted);
            if constexpr (Down) write(total, item, wanted);
        }
    }
    if (!Down && launch.totals && e.is_live()) total.store(launch.totals, partial_at(chunk, launch.chunks));
    if constexpr (Kind != RUNNING_SUM)
        if (!launch.totals) write(total, 0, e.is_live());
    e.report(launch.header);
}

} // namespace fpa::matrix
