// MPFR's calls that round a result, as forms that take any suitable operation. gpu/body/calls.c says which form and
// which operation each of MPFR's names is.
#pragma once

#include "body/operation.cuh"
#include "real/predicates.cuh"
#include "real/rint.cuh"
#include "slice/short.cuh"

namespace fpa::body {

// The `Op` of constants: it rounds a head and its tail.
struct Rounded {
    template <class V>
    static FPA_DEVICE Real<V> run(Environment &env, const Real<V> &head, uint64_t tail, Rounding to)
    {
        return real::round<V>(env, {head, uint32_t(tail)}, to);
    }
    static constexpr bool IN_LINE = false, NARROWS = false;
    static constexpr zero_rule ZEROS = NO_RULE;
};

template <class K, class Op>
struct Arithmetic : Operation<K, Op> {
    using O = Operation<K, Op>;
    using W = typename K::W;
    using R = Number<W> *;
    using X = const Number<W> *;

    // A source's type is X, or a machine number's.
    template <class A>
    static FPA_DEVICE int of1(R r, A a, int rnd)
    {
        return O::apply(r, rnd, O::value(a));
    }

    template <class A, class B>
    static FPA_DEVICE int of2(R r, A a, B b, int rnd)
    {
        return O::apply(r, rnd, O::value(a), O::value(b));
    }

    static FPA_DEVICE int in_turns(R r, X a, X b, unsigned long u, int rnd)
    {
        return O::apply(r, rnd, O::value(a), O::value(b), O::value(u));
    }

    // The last term of a sum is negated if `Minus` is 1, so that a sum and a difference share their code.
    template <uint32_t Minus>
    static FPA_DEVICE Value<W> signed_by(Value<W> x)
    {
        x.negative ^= Minus;
        return x;
    }

    template <class A, class B>
    static FPA_DEVICE int minus(R r, A a, B b, int rnd)
    {
        return O::apply(r, rnd, O::value(a), signed_by<1>(O::value(b)));
    }

    template <uint32_t Minus>
    static FPA_DEVICE int of3(R r, X a, X b, X c, int rnd)
    {
        return O::apply(r, rnd, O::value(a), O::value(b), signed_by<Minus>(O::value(c)));
    }

    // MPFR 4.2.0 mishandles a sum of two products of which one is zero and the other out of range. Whatever the
    // installed version makes of that is the native result.
    template <uint32_t Minus>
    static FPA_DEVICE int of4(R r, X a, X b, X c, X d, int rnd)
    {
        const Value<W> x[4] = {O::value(a), O::value(b), O::value(c), O::value(d)};
        const bool first_is_zero = x[0].kind == KIND_ZERO || x[1].kind == KIND_ZERO;
        if (first_is_zero || x[2].kind == KIND_ZERO || x[3].kind == KIND_ZERO) {
            const int32_t exponent = first_is_zero ? x[2].exponent + x[3].exponent : x[0].exponent + x[1].exponent;
            if (exponent <= O::emin() || exponent > O::emax()) O::leave();
        }
        return O::apply(r, rnd, x[0], x[1], signed_by<Minus>(x[2]), x[3]);
    }

    static FPA_DEVICE int pair(R first, R second, X x, int rnd)
    {
        if (first == second) O::leave();
        return O::apply_twice(first, second, rnd, rnd, O::value(x));
    }

    // A source that the result's precision holds needs no rounding, and a NaN keeps its sign.
    static FPA_DEVICE int copy_value(R r, const Value<W> &x, int rnd)
    {
        if (x.prec > O::usable_precision(r) && x.kind != KIND_NAN) return O::apply(r, rnd, x);
        O::count_step();
        O::raise(x.kind == KIND_NAN ? MADE_NAN : 0);
        O::store(r, x);
        return 0;
    }

    static FPA_DEVICE int set(R r, X a, int rnd) { return copy_value(r, O::value(a), rnd); }
    static FPA_DEVICE int neg(R r, X a, int rnd) { return copy_value(r, signed_by<1>(O::value(a)), rnd); }
    static FPA_DEVICE int abs(R r, X a, int rnd) { return setsign(r, a, 0, rnd); }

    // mpfr_ui_pow_ui of MPFR 4.2.0 has the wrong ternary value for some inexact powers, so those are MPFR's to compute.
    static FPA_DEVICE int exact_power(R r, unsigned long a, unsigned long n, int rnd)
    {
        if (of2(r, a, n, rnd) != 0) O::leave();
        return 0;
    }

    // mpfr_powr of MPFR 4.2.0 gives 1 for 1^NaN.
    static FPA_DEVICE int powr(R r, X a, X b, int rnd)
    {
        if (O::value(b).kind == KIND_NAN) O::leave();
        return of2(r, a, b, rnd);
    }

    // mpfr_rootn_si of MPFR 4.2.0 takes a reciprocal root that is very near a power of two to be that power.
    template <class T, uint64_t KeepsZero>
    static FPA_DEVICE int root(R r, X a, T n, int rnd)
    {
        const Rounding to = {O::usable_precision(r), O::checked(rnd)};
        const Real<W> y = O::compute(to, O::value(a), O::value(n), KeepsZero);
        if (T(-1) < 0 && n < 0 && y.ternary && !real::is_clear_of_breakpoints(y.significand, W::BITS - to.prec + 1, 0))
            O::leave();
        O::store(r, y);
        return y.ternary;
    }

    // mpfr_fmod_ui of MPFR 4.2.0 raises no NaN flag.
    static FPA_DEVICE int fmod_ui(R r, X a, unsigned long n, int rnd)
    {
        if (O::value(a).kind > KIND_ZERO) O::leave();
        return of2(r, a, n, rnd);
    }

    // Op is gamma.
    static FPA_DEVICE int factorial(R r, unsigned long n, int rnd)
    {
        if (n + 1 == 0) O::leave();
        return of1(r, n + 1, rnd);
    }

    // NOLINTBEGIN(readability-non-const-parameter): the targets write through them
    static FPA_DEVICE int lgamma(R r, int *sign, X a, int rnd)
    {
        const Both<int, long> both = O::template apply_and_count<false>(r, rnd, O::value(a));
        K::Run::target(*sign) = int(both.second);
        return both.first;
    }

    // MPFR says nothing of the integer that goes with NaN or Inf, here and in frexp.
    static FPA_DEVICE int with_quotient(R r, long *quotient, X a, X b, int rnd)
    {
        const Value<W> x = O::value(a), y = O::value(b);
        if (x.kind > KIND_ZERO || y.kind == KIND_ZERO || y.kind == KIND_NAN) O::leave();
        const Both<int, long> both = O::template apply_and_count<false>(r, rnd, x, y);
        if (both.second == 0 && x.exponent - y.exponent > 61) O::leave(); // mpfr_remquo may carry into bit 63
        K::Run::target(*quotient) = both.second;
        return both.first;
    }

    static FPA_DEVICE int frexp(long *exponent, R r, X a, int rnd)
    {
        const Value<W> x = O::value(a);
        if (x.kind > KIND_ZERO) O::leave();
        const Both<int, long> both = O::template apply_and_count<true>(r, rnd, x);
        K::Run::target(*exponent) = both.second;
        return both.first;
    }
    // NOLINTEND(readability-non-const-parameter)

    // In a sum an integer 0 has no sign. It gets the one with which it changes nothing.
    template <class T, uint32_t Minus>
    static FPA_DEVICE int sum_with(R r, X a, T b, int rnd)
    {
        const Value<W> x = O::value(a);
        Value<W> y = signed_by<Minus>(O::value(b));
        if (b == 0) y.negative = x.negative;
        return O::apply(r, rnd, x, y);
    }

    // Likewise, MPFR 4.2.0 gives a negative integer less itself the wrong sign.
    template <class T>
    static FPA_DEVICE int subtract_from(R r, T a, X b, int rnd)
    {
        Value<W> x = O::value(a);
        const Value<W> y = O::value(b);
        if (a == 0) x.negative = y.negative ^ 1;
        if (!K::SURVEY && T(-1) < 0 && a < 0 && real::order<W>(x, y) == 0) O::leave();
        return O::apply(r, rnd, x, signed_by<1>(y));
    }

    template <class T>
    static FPA_DEVICE int divide_by(R r, X a, T b, int rnd)
    {
        const Value<W> y = O::value(b);
        return O::apply(r, rnd, O::value(a), y, slice::word_reciprocal(real::top_word(y)));
    }

    // x 2^(Sign n)
    template <class A, class T, int Sign>
    static FPA_DEVICE int scaled(R r, A x, T n, int rnd)
    {
        constexpr int64_t FAR = int64_t(1) << 32;
        const int64_t shift = n > T(FAR) ? FAR : greater<int64_t>(int64_t(n), -FAR);
        return O::apply(r, rnd, O::value(x), uint64_t(Sign * shift));
    }

    template <class A>
    static FPA_DEVICE int init_set(R r, A a, int rnd)
    {
        if (!O::is_local(r)) O::leave();
        O::set_precision(r, O::context().default_prec);
        return of1<A>(r, a, rnd);
    }

    static FPA_DEVICE int prec_round(R x, long prec, int rnd)
    {
        const Value<W> old = O::value(x);
        O::set_precision(x, prec);
        const uint32_t before = O::flags();
        O::set_flags(0);
        const int ternary = O::apply(x, rnd, old);
        O::set_flags(before | (K::PREC_ROUND_IS_QUIET && O::flags() == INEXACT ? 0 : O::flags()));
        return ternary;
    }

    static FPA_DEVICE int setsign(R r, X a, int negative, int rnd)
    {
        Value<W> x = O::value(a);
        x.negative = negative != 0;
        return copy_value(r, x, rnd);
    }

    // The kernels do not follow MPFR in the sign of a NaN.
    static FPA_DEVICE int copysign(R r, X a, X b, int rnd)
    {
        const Value<W> y = O::value(b);
        if (y.kind == KIND_NAN) O::leave();
        return setsign(r, a, int(y.negative), rnd);
    }

    // The ternary value is doubled if the source is no integer.
    static FPA_DEVICE int to_integer(R r, X a, int mode)
    {
        const Value<W> x = O::value(a);
        const int factor = real::is_whole<W>(x) ? 1 : 2;
        const Real<W> result = O::compute({O::usable_precision(r), mode}, x);
        O::store(r, result);
        return factor * result.ternary;
    }

    static FPA_DEVICE int rint(R r, X a, int rnd) { return to_integer(r, a, O::checked(rnd)); }

    template <int Mode>
    static FPA_DEVICE int rint_in(R r, X a)
    {
        return to_integer(r, a, Mode);
    }

    // mpfr_rint_floor and its kin, for which Op is `set`. The integer is exact in the source's precision.
    template <int Mode>
    static FPA_DEVICE int rounded_integer(R r, X a, int rnd)
    {
        Value<W> x = O::value(a);
        Environment quiet = O::environment();
        if (!K::SURVEY) static_cast<Real<W> &>(x) = real::rint<W>(quiet, x, {x.prec, Mode});
        return O::apply(r, rnd, x);
    }

    // At the ends of another range than the kernels' own, MPFR finds the neighbours.
    template <int Mode>
    static FPA_DEVICE void next(R r)
    {
        const Value<W> x = O::value(r);
        const int64_t lowest = greater<int64_t>(O::emin(), EXPONENT_MIN);
        const int64_t highest = lesser<int64_t>(O::emax(), EXPONENT_MAX);
        if (K::HAS_RANGE && (x.kind != KIND_REGULAR || x.exponent <= lowest || x.exponent >= highest)) O::leave();
        O::apply(r, Mode, x);
    }

    // Op is next.
    static FPA_DEVICE void next_toward(R r, X b)
    {
        O::end_survey();
        const Value<W> x = O::value(r), y = O::value(b);
        const int order = real::order<W>(x, y);
        if (real::either_is_nan<W>(x, y)) O::leave();
        if (order < 0) next<UPWARD>(r);
        if (order > 0) next<DOWNWARD>(r);
    }

    static FPA_DEVICE int set_constant(R r, int which, int rnd)
    {
        if constexpr (K::SURVEY) return O::apply(r, rnd);
        const uint32_t *words = ptx::in_device_memory(O::context().constants) + which * (W::WIDTH + 4);
        const uint32_t *rest = words + W::WIDTH;
        Value<W> x = {{{}, int32_t(rest[CONSTANT_EXPONENT]), rest[CONSTANT_NEGATIVE], rest[CONSTANT_KIND], 0}, W::BITS};
        if (x.kind >= KINDS) O::leave();
        FPA_UNROLL
        for (int i = 0; i < W::LIMBS; i++) x.significand.limb[i] = words[slice::offset<W>() + i];
        return O::apply(r, rnd, x, uint64_t(rest[CONSTANT_TAIL]));
    }

    template <int Which>
    static FPA_DEVICE int constant(R r, int rnd)
    {
        return set_constant(r, Which, rnd);
    }
};

} // namespace fpa::body
