// Runs a row of the table of operations for a body: in the narrow layout where that serves, in line or not, and with
// MPFR's exponent range and flags.
//
// `Op`, which gpu/body/source.c writes, has the row's device function as run<Layout>, and says whether it is IN_LINE,
// whether it NARROWS, and its rule for ZEROS.
#pragma once

#include "body/numbers.cuh"
#include "real/confine.cuh"
#include "real/export.cuh"
#include "real/import.cuh"

namespace fpa::body {

using Narrow = Layout<1, NARROW_BITS / 32, METHOD_TRUNCATED>;

// How an operation's result follows from sources that are zeros.
enum zero_rule { NO_RULE, AS_PRODUCT, AS_SUM };

template <class K, class Op>
class Operation : public Numbers<K> {
    using S = State<K>;
    using N = Numbers<K>;
    using W = typename K::W;
    using G = GroupOf<W>;

public:
    // MPFR_RNDF, and what is no mode at all, is for MPFR to interpret.
    static FPA_DEVICE int checked(int mode)
    {
        if (mode < NEAREST_EVEN || mode > AWAY_FROM_ZERO) S::leave();
        return mode;
    }

    static FPA_DEVICE Value<W> value(const Number<W> *x) { return N::load(x); }
    static FPA_DEVICE Value<W> value(unsigned long x) { return {real::from_bits<W, FORMAT_UINT64>(x), 64}; }
    static FPA_DEVICE Value<W> value(long x) { return {real::from_bits<W, FORMAT_INT64>(uint64_t(x)), 64}; }
    static FPA_DEVICE Value<W> value(double x)
    {
        return {real::from_bits<W, FORMAT_DOUBLE>(ptx::double_to_bits(x)), 53};
    }

    // Sources are Values and words. The result is a float.
    template <class... Sources>
    static FPA_DEVICE Real<W> compute(Rounding to, const Sources &...sources)
    {
        if constexpr (K::SURVEY) {
            S::count_step();
            return {};
        } else {
            if constexpr (Op::NARROWS)
                if (to.prec <= NARROW_BITS && (is_narrow(sources) && ...))
                    return widened(placed<Narrow>(to, narrowed(sources)...));
            return placed<W>(to, whole(sources)...);
        }
    }

    // Stores the result in r, and returns its ternary value.
    template <class... Sources>
    static FPA_DEVICE int apply(Number<W> *r, int mode, const Sources &...sources)
    {
        const Real<W> result = compute({N::usable_precision(r), checked(mode)}, sources...);
        N::store(r, result);
        return result.ternary;
    }

    // For an operation that rounds nothing, and whose result steers the body.
    template <class... Sources>
    static FPA_DEVICE auto inspect(int mode, const Sources &...sources)
    {
        S::end_survey();
        Environment env = environment();
        const auto result = Op::template run<W>(env, whole(sources)..., Rounding{64, checked(mode)});
        S::raise(env.flags);
        return result;
    }

    // For one with two results. It returns their ternary values as mpfr_sin_cos does.
    template <class... Sources>
    static FPA_DEVICE int apply_twice(Number<W> *first, Number<W> *second, int mode, int second_mode,
                                      const Sources &...sources)
    {
        const Rounding to = {N::usable_precision(first), checked(mode)};
        const Rounding second_to = {N::usable_precision(second), checked(second_mode)};
        if constexpr (K::SURVEY) {
            return compute(to).ternary;
        } else {
            const auto both = Op::IN_LINE ? two_in_line(to, second_to, whole(sources)...)
                                          : two_results(to, second_to, whole(sources)...);
            N::store(first, both.first);
            N::store(second, both.second);
            return (both.first.ternary + 3) % 3 + 4 * ((both.second.ternary + 3) % 3);
        }
    }

    // For one whose other result is an integer, and comes first if `CountFirst`. It stores the float in r, and gives
    // its ternary value and the integer.
    template <bool CountFirst, class... Sources>
    static FPA_DEVICE Both<int, long> apply_and_count(Number<W> *r, int mode, const Sources &...sources)
    {
        S::end_survey();
        if constexpr (K::SURVEY) {
            return {};
        } else {
            const auto both = counted<CountFirst>({N::usable_precision(r), checked(mode)}, whole(sources)...);
            N::store(r, both.first);
            return {both.first.ternary, both.second};
        }
    }

    // The options leave no 1/inf, and no code for marks.
    static FPA_DEVICE Environment environment()
    {
        return {UNDERFLOW_TO_ZERO | TINY_IS_INFINITESIMAL, 0, 0, 0, 0, S::context().tables};
    }

private:
    static FPA_DEVICE bool is_narrow(const Value<W> &x) { return x.prec <= NARROW_BITS; }
    static FPA_DEVICE bool is_narrow(uint64_t /*word*/) { return true; }
    static FPA_DEVICE Real<W> whole(const Value<W> &x) { return x; }
    static FPA_DEVICE uint64_t whole(uint64_t word) { return word; }
    static FPA_DEVICE uint64_t narrowed(uint64_t word) { return word; }

    // Every lane of a warp gets the whole number, and does the same work.
    static FPA_DEVICE Real<Narrow> narrowed(const Value<W> &x)
    {
        Real<Narrow> r = {{}, x.exponent, x.negative, x.kind, 0};
        FPA_UNROLL
        for (int k = 0; k < Narrow::LIMBS; k++)
            r.significand.limb[k] = G::from_top(x.significand.limb[W::LIMBS - Narrow::LIMBS + k]);
        return r;
    }

    static FPA_DEVICE Real<W> widened(const Real<Narrow> &x)
    {
        Real<W> r = {{}, x.exponent, x.negative, x.kind, x.ternary};
        FPA_UNROLL
        for (int k = 0; k < Narrow::LIMBS; k++)
            r.significand.limb[W::LIMBS - Narrow::LIMBS + k] = G::is_top() ? x.significand.limb[k] : 0;
        return r;
    }

    // As mpfr_check_range. A result past the kernels' own range, but perhaps within the caller's, is the host's to
    // find.
    template <class V>
    static FPA_DEVICE void enter_range(Environment &env, Real<V> &r, Rounding to)
    {
        const int64_t emin = S::emin(), emax = S::emax();
        if ((env.flags & UNDERFLOWED && emin < EXPONENT_MIN) || (env.flags & OVERFLOWED && emax > EXPONENT_MAX))
            S::leave();
        real::check_range(env, r, emin, emax, to);
    }

    template <class V>
    static FPA_DEVICE void settle_result(Environment &env, Real<V> &r, Rounding to)
    {
        if (env.flags & UNDECIDED) S::leave();
        if constexpr (K::HAS_RANGE) enter_range(env, r, to);
        S::raise(env.flags, env.tails != 0);
    }

    // An operation takes special operands through all its arithmetic, as a warp's groups must. A lane of its own can
    // skip that, and for short numbers their rules cost more than the arithmetic.
    template <class V>
    static FPA_DEVICE bool gives_zero(Real<V> &r, Rounding to, const Real<V> &a, const Real<V> &b)
    {
        r = {a.significand, 0, a.negative ^ b.negative, KIND_ZERO, 0};
        if (Op::ZEROS == AS_PRODUCT) return (a.kind | b.kind) == KIND_ZERO;
        r.negative = r.negative ? to.mode == DOWNWARD : a.negative;
        return a.kind == KIND_ZERO && b.kind == KIND_ZERO;
    }

    template <class V>
    static FPA_DEVICE bool gives_zero(Real<V> &r, Rounding to, const Real<V> &a)
    {
        return gives_zero(r, to, a, a);
    }

    template <class V>
    static FPA_DEVICE bool gives_zero(Real<V> &r, Rounding /*to*/, const Real<V> &a, uint64_t /*shift*/)
    {
        r = {a.significand, 0, a.negative, KIND_ZERO, 0};
        return a.kind == KIND_ZERO;
    }

    template <class V, class... Sources>
    static FPA_DEVICE Real<V> in_line(Rounding to, const Sources &...sources)
    {
        if constexpr (Op::ZEROS != NO_RULE && V::LANES == 1 && V::LIMBS <= 8) {
            Real<V> zero;
            if (gives_zero(zero, to, sources...)) return zero;
        }
        Environment env = environment();
        Real<V> r = Op::template run<V>(env, sources..., to);
        settle_result(env, r, to);
        return r;
    }

    // Sources go by value, so that the caller's variables can stay in registers.
    template <class V, class... Sources>
    static FPA_OUT_OF_LINE Real<V> out_of_line(Rounding to, Sources... sources)
    {
        return in_line<V>(to, sources...);
    }

    template <class V, class... Sources>
    static FPA_DEVICE Real<V> placed(Rounding to, const Sources &...sources)
    {
        if constexpr (Op::IN_LINE)
            return in_line<V>(to, sources...);
        else
            return out_of_line<V>(to, sources...);
    }

    template <bool CountFirst, class... Sources>
    static FPA_OUT_OF_LINE Both<Real<W>, long> counted(Rounding to, Sources... sources)
    {
        const Rounding exactly = {64, NEAREST_EVEN};
        Environment env = environment();
        auto both = Op::template run<W>(env, sources..., CountFirst ? exactly : to, CountFirst ? to : exactly);
        Real<W> &r = CountFirst ? both.second : both.first;
        settle_result(env, r, to);
        return {r, long(real::get_si<W>(env, CountFirst ? both.first : both.second, exactly))};
    }

    template <class... Sources>
    static FPA_DEVICE Both<Real<W>, Real<W>> two_in_line(Rounding to, Rounding second_to, const Sources &...sources)
    {
        Environment env = environment();
        auto both = Op::template run<W>(env, sources..., to, second_to);
        settle_result(env, both.first, to);
        settle_result(env, both.second, second_to);
        return both;
    }

    template <class... Sources>
    static FPA_OUT_OF_LINE Both<Real<W>, Real<W>> two_results(Rounding to, Rounding second_to, Sources... sources)
    {
        return two_in_line(to, second_to, sources...);
    }
};

} // namespace fpa::body
