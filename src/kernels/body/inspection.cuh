// MPFR's calls that round nothing: initialisation, special values, comparisons, conversions to machine numbers, and the
// flags. gpu/body/calls.c says which form and which operation each of MPFR's names is.
#pragma once

#include "body/arithmetic.cuh"
#include "real/compare.cuh"
#include "real/export.cuh"

namespace fpa::body {

enum outcome { LESS = 1, EQUAL = 2, GREATER = 4, UNORDERED = 8 };

template <class K, class Op>
struct Inspection : Operation<K, Op> {
    using O = Operation<K, Op>;
    using W = typename K::W;
    using R = Number<W> *;
    using X = const Number<W> *;

    // ---- Variables ----

    static FPA_DEVICE void set_special(R r, uint32_t kind, bool negative)
    {
        Real<W> x = real::from_integer<W>(0, 0, negative);
        x.kind = kind;
        O::store(r, x);
    }

    static FPA_DEVICE void set_prec(R r, long prec)
    {
        O::set_precision(r, prec);
        set_special(r, KIND_NAN, false);
    }

    // An element's limbs are the host's to allocate and to free.
    static FPA_DEVICE void clear(R r)
    {
        if (!O::is_local(r)) O::leave();
    }

    static FPA_DEVICE void init2(R r, long prec)
    {
        clear(r);
        set_prec(r, prec);
    }

    static FPA_DEVICE void init(R r) { init2(r, get_default_prec()); }

    // A list of variables ends with a null pointer of any type, or a 0.
    template <class T>
    static FPA_DEVICE R listed(T pointer)
    {
        return static_cast<R>(pointer);
    }
    static FPA_DEVICE R listed(int /*zero*/) { return nullptr; }
    static FPA_DEVICE R listed(long /*zero*/) { return nullptr; }

    template <class... All>
    static FPA_DEVICE void inits2(long prec, All... all)
    {
        (void)((listed(all) && (init2(listed(all), prec), true)) && ...);
    }

    template <class... All>
    static FPA_DEVICE void inits(All... all)
    {
        inits2(get_default_prec(), all...);
    }

    template <class... All>
    static FPA_DEVICE void clears(All... all)
    {
        (void)((listed(all) && (clear(listed(all)), true)) && ...);
    }

    template <class... All>
    static FPA_DEVICE void nothing(All... /*all*/)
    {
    }

    static FPA_DEVICE void swap(R a, R b)
    {
        const Value<W> x = O::value(a), y = O::value(b);
        if (x.prec != y.prec) {
            O::set_precision(a, y.prec);
            O::set_precision(b, x.prec);
        }
        O::store(a, y);
        O::store(b, x);
    }

    static FPA_DEVICE void set_nan(R r)
    {
        set_special(r, KIND_NAN, false);
        O::raise(MADE_NAN);
    }

    template <uint32_t Kind>
    static FPA_DEVICE void set_signed(R r, int sign)
    {
        set_special(r, Kind, sign < 0);
    }

    static FPA_DEVICE int set_exp(R r, long exponent)
    {
        Value<W> x = seen(r);
        if (x.kind != KIND_REGULAR || exponent < get_emin() || exponent > get_emax()) return 1;
        if (exponent < EXPONENT_MIN || exponent > EXPONENT_MAX) O::leave();
        x.exponent = int32_t(exponent);
        O::store(r, x);
        return 0;
    }

    static FPA_DEVICE long get_prec(X x)
    {
        O::count_step();
        return O::precision(x);
    }

    static FPA_DEVICE long get_default_prec() { return O::context().default_prec; }
    static FPA_DEVICE int get_default_rounding_mode() { return O::context().default_mode; }

    // ---- The exponent range ----

    static FPA_DEVICE long get_emin() { return O::emin(); }
    static FPA_DEVICE long get_emax() { return O::emax(); }

    template <int Sign>
    static FPA_DEVICE long widest_exponent()
    {
        return Sign * O::WIDEST_EXPONENT;
    }

    template <body_word Which>
    static FPA_DEVICE int set_range_end(long exponent)
    {
        if (exponent < -O::WIDEST_EXPONENT || exponent > O::WIDEST_EXPONENT) return 1;
        O::word(Which) = O::AS_CALLER;
        if (exponent == O::range_end(Which)) return 0;
        O::word(Which) = O::WIDEST;
        if (exponent == O::range_end(Which)) return 0;
        if (exponent < EXPONENT_MIN || exponent > EXPONENT_MAX) O::leave();
        O::word(Which) = uint32_t(exponent);
        return 0;
    }

    // x, which may be outside the range, with a ternary value.
    static FPA_DEVICE Value<W> as_rounded(X a, int ternary)
    {
        const uint32_t low = O::word(WORD_EMIN), high = O::word(WORD_EMAX);
        O::word(WORD_EMIN) = O::word(WORD_EMAX) = O::WIDEST;
        Value<W> x = seen(a);
        O::word(WORD_EMIN) = low;
        O::word(WORD_EMAX) = high;
        x.ternary = (ternary > 0) - (ternary < 0);
        return x;
    }

    static FPA_DEVICE int conclude(R r, const Real<W> &x, const Environment &env)
    {
        O::raise(env.flags, x.ternary != 0);
        O::store(r, x);
        return x.ternary;
    }

    static FPA_DEVICE int check_range(R r, int ternary, int rnd)
    {
        Value<W> x = as_rounded(r, ternary);
        Environment env = O::environment();
        if (x.kind == KIND_INF && ternary != 0) env.flags |= OVERFLOWED;
        real::check_range<W>(env, x, O::emin(), O::emax(), {x.prec, O::checked(rnd)});
        return conclude(r, x, env);
    }

    static FPA_DEVICE int subnormalize(R r, int ternary, int rnd)
    {
        Value<W> x = as_rounded(r, ternary);
        if (x.kind == KIND_REGULAR && x.exponent < O::emin()) O::leave();
        Environment env = O::environment();
        real::subnormalize<W>(env, x, O::emin(), {x.prec, O::checked(rnd)});
        if (x.kind == KIND_REGULAR && x.exponent > O::emax()) O::leave();
        return conclude(r, x, env);
    }

    // ---- Properties and comparisons ----

    static FPA_DEVICE Value<W> seen(X x)
    {
        O::end_survey();
        return O::value(x);
    }

    // Only MPFR knows the sign of a NaN that it has computed, and which NaN a double gets.
    static FPA_DEVICE Value<W> not_nan(X a)
    {
        const Value<W> x = seen(a);
        if (x.kind == KIND_NAN) O::leave();
        return x;
    }

    // `Kinds` has a bit for each.
    template <uint32_t Kinds>
    static FPA_DEVICE int is_among(X x)
    {
        return Kinds >> seen(x).kind & 1;
    }

    static FPA_DEVICE int integer_p(X a)
    {
        const Value<W> x = seen(a);
        return real::is_whole<W>(x) && x.kind <= KIND_ZERO;
    }

    static FPA_DEVICE long min_prec(X a)
    {
        const Value<W> x = seen(a);
        return x.kind == KIND_REGULAR ? W::BITS - slice::trailing_zeros(x.significand) : 0;
    }

    static FPA_DEVICE int total_order_p(X a, X b)
    {
        Environment quiet = O::environment();
        return real::total_order_p<W>(quiet, not_nan(a), not_nan(b), {}).kind == KIND_REGULAR;
    }

    static FPA_DEVICE int signbit(X x) { return int(not_nan(x).negative); }

    static FPA_DEVICE long get_exp(X a)
    {
        const Value<W> x = seen(a);
        if (x.kind != KIND_REGULAR) O::leave();
        return x.exponent;
    }

    static FPA_DEVICE int sign(X x) { return O::inspect(NEAREST_EVEN, O::value(x)); }

    template <class B>
    static FPA_DEVICE int compare(X a, B b)
    {
        return O::inspect(NEAREST_EVEN, O::value(a), O::value(b));
    }

    // With b 2^scale.
    template <class B>
    static FPA_DEVICE int compare_scaled(X a, B b, long scale)
    {
        if (scale < EXPONENT_MIN || scale > EXPONENT_MAX - 64) O::leave();
        Value<W> y = O::value(b);
        if (y.kind == KIND_REGULAR) y.exponent += int32_t(scale);
        return O::inspect(NEAREST_EVEN, O::value(a), y);
    }

    // `Outcomes` is a set of enum outcome.
    template <int Outcomes>
    static FPA_DEVICE int test(X a, X b)
    {
        const Value<W> x = seen(a), y = seen(b);
        const int order = real::order<W>(x, y);
        return Outcomes >> (real::either_is_nan<W>(x, y) ? 3 : order + 1) & 1;
    }

    // ---- Machine numbers ----

    template <class T>
    static FPA_DEVICE T get_integer(X x, int rnd)
    {
        return T(O::inspect(rnd, O::value(x)));
    }

    static FPA_DEVICE double get_d(X x, int rnd) { return ptx::bits_to_double(O::inspect(rnd, not_nan(x))); }
    static FPA_DEVICE float get_flt(X x, int rnd) { return ptx::bits_to_float(O::inspect(rnd, not_nan(x))); }

    // Op is get_fraction. MPFR says nothing of the exponent of NaN and Inf.
    // NOLINTNEXTLINE(readability-non-const-parameter): the target writes through it
    static FPA_DEVICE double get_d_2exp(long *exponent, X a, int rnd)
    {
        const Value<W> x = seen(a);
        if (x.kind > KIND_ZERO) O::leave();
        Environment quiet = O::environment();
        K::Run::target(*exponent) = long(real::get_scale<W>(quiet, x, {53, O::checked(rnd)}));
        return ptx::bits_to_double(O::inspect(rnd, x));
    }

    template <int Bits, bool Signed>
    static FPA_DEVICE int fits(X x, int rnd)
    {
        constexpr uint64_t MOST = ~uint64_t(0) >> (64 - Bits + Signed);
        Environment quiet = O::environment();
        real::to_integer<W>(quiet, seen(x), O::checked(rnd), MOST, Signed ? MOST + 1 : 0);
        return !(quiet.flags & OUT_OF_RANGE);
    }

    // ---- Flags ----

    static FPA_DEVICE unsigned flags_test(unsigned mask)
    {
        O::end_survey();
        return O::flags() & mask;
    }

    static FPA_DEVICE unsigned flags_save() { return flags_test(PUBLIC_FLAGS); }
    static FPA_DEVICE void flags_restore(unsigned flags, unsigned mask)
    {
        O::set_flags((O::flags() & ~mask) | (flags & mask));
    }
    static FPA_DEVICE void flags_set(unsigned mask) { flags_restore(mask, mask); }
    static FPA_DEVICE void flags_clear(unsigned mask) { flags_restore(0, mask); }

    template <unsigned Flag>
    static FPA_DEVICE int has_flag()
    {
        return flags_test(Flag) != 0;
    }

    template <unsigned Flags>
    static FPA_DEVICE void raise_flags()
    {
        flags_set(Flags);
    }

    template <unsigned Flags>
    static FPA_DEVICE void clear_flags()
    {
        flags_clear(Flags);
    }
};

// Stands for call number `Call` of the translation, which has no kernel. It converts to any pointer to a function.
template <class K, int Call>
struct Missing {
    template <class... All>
    FPA_DEVICE int operator()(const All &.../*all*/) const
    {
        State<K>::leave(LEFT_FOR_CALL, Call);
    }

    template <class Result, class... All>
    using Pointer = Result (*)(All...);

    template <class Result, class... All>
    static FPA_DEVICE Result call(All... /*all*/)
    {
        State<K>::leave(LEFT_FOR_CALL, Call);
    }

    template <class Result, class... All>
    FPA_DEVICE constexpr operator Pointer<Result, All...>() const
    {
        return call<Result, All...>;
    }
};

} // namespace fpa::body
