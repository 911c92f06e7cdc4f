// MPC's calls, as forms that take any suitable operation. gpu/body/complex_calls.c says which form and which operation
// each of MPC's names is.
#pragma once

#include "body/inspection.cuh"

namespace fpa::body {

template <class W>
struct ComplexNumber {
    Number<W> re[1], im[1];
};

template <class K, class Op>
struct Complex : Operation<K, Op> {
    using O = Operation<K, Op>;
    using A = Arithmetic<K, Op>;
    using I = Inspection<K, Op>;
    using W = typename K::W;
    using R = ComplexNumber<W> *;
    using Z = const ComplexNumber<W> *;
    using X = const Number<W> *;

    // ---- Variables ----

    static FPA_DEVICE void init3(R r, long re_prec, long im_prec)
    {
        I::init2(r->re, re_prec);
        I::init2(r->im, im_prec);
    }

    static FPA_DEVICE void init2(R r, long prec) { init3(r, prec, prec); }
    static FPA_DEVICE void clear(R r) { I::clear(r->re); }

    static FPA_DEVICE void set_prec(R r, long prec)
    {
        I::set_prec(r->re, prec);
        I::set_prec(r->im, prec);
    }

    static FPA_DEVICE long get_prec(Z z) { return I::get_prec(z->re) == I::get_prec(z->im) ? I::get_prec(z->re) : 0; }

    static FPA_DEVICE void swap(R a, R b)
    {
        I::swap(a->re, b->re);
        I::swap(a->im, b->im);
    }

    static FPA_DEVICE void set_nan(R r)
    {
        I::set_nan(r->re);
        I::set_nan(r->im);
    }

    // ---- Part by part, where Op is the operation on floats ----

    template <uint32_t MinusRe, uint32_t MinusIm>
    static FPA_DEVICE int set(R r, Z z, int rnd)
    {
        const int re = copy<MinusRe>(r->re, O::value(z->re), rnd & 15);
        return both(re, copy<MinusIm>(r->im, O::value(z->im), rnd >> 4));
    }

    template <class T>
    static FPA_DEVICE int set_two(R r, T x, T y, int rnd)
    {
        const int re = copy<0>(r->re, O::value(x), rnd & 15);
        return both(re, copy<0>(r->im, O::value(y), rnd >> 4));
    }

    template <class T>
    static FPA_DEVICE int set_real(R r, T x, int rnd)
    {
        const int re = copy<0>(r->re, O::value(x), rnd & 15);
        I::set_special(r->im, KIND_ZERO, false);
        return both(re, 0);
    }

    template <int Part>
    static FPA_DEVICE int get_part(Number<W> *r, Z z, int rnd)
    {
        return copy<0>(r, O::value(Part ? z->im : z->re), rnd);
    }

    static FPA_DEVICE int mul_i(R r, Z z, int sign, int rnd)
    {
        Value<W> x = O::value(z->im), y = O::value(z->re);
        (sign < 0 ? y : x).negative ^= 1;
        const int re = copy<0>(r->re, x, rnd & 15);
        return both(re, copy<0>(r->im, y, rnd >> 4));
    }

    template <uint32_t Minus>
    static FPA_DEVICE int add(R r, Z a, Z b, int rnd)
    {
        const int re = O::apply(r->re, rnd & 15, O::value(a->re), A::template signed_by<Minus>(O::value(b->re)));
        return both(re, O::apply(r->im, rnd >> 4, O::value(a->im), A::template signed_by<Minus>(O::value(b->im))));
    }

    template <uint32_t Minus>
    static FPA_DEVICE int add_fr(R r, Z z, X x, int rnd)
    {
        const int re = O::apply(r->re, rnd & 15, O::value(z->re), A::template signed_by<Minus>(O::value(x)));
        return both(re, copy<0>(r->im, O::value(z->im), rnd >> 4));
    }

    static FPA_DEVICE int fr_sub(R r, X x, Z z, int rnd)
    {
        const int re = A::template minus<X, X>(r->re, x, z->re, rnd & 15);
        return both(re, copy<1>(r->im, O::value(z->im), rnd >> 4));
    }

    template <class T, uint32_t Minus>
    static FPA_DEVICE int add_integer(R r, Z z, T n, int rnd)
    {
        const int re = A::template sum_with<T, Minus>(r->re, z->re, n, rnd & 15);
        return both(re, copy<0>(r->im, O::value(z->im), rnd >> 4));
    }

    static FPA_DEVICE int ui_ui_sub(R r, unsigned long x, unsigned long y, Z z, int rnd)
    {
        const int re = A::subtract_from(r->re, x, z->re, rnd & 15);
        return both(re, A::subtract_from(r->im, y, z->im, rnd >> 4));
    }

    static FPA_DEVICE int ui_sub(R r, unsigned long x, Z z, int rnd) { return ui_ui_sub(r, x, 0, z, rnd); }

    template <class T>
    static FPA_DEVICE int each_with(R r, Z z, T x, int rnd)
    {
        const Value<W> y = O::value(x);
        const int re = O::apply(r->re, rnd & 15, O::value(z->re), y);
        return both(re, O::apply(r->im, rnd >> 4, O::value(z->im), y));
    }

    static FPA_DEVICE int div_ui(R r, Z z, unsigned long n, int rnd)
    {
        const int re = A::divide_by(r->re, z->re, n, rnd & 15);
        return both(re, A::divide_by(r->im, z->im, n, rnd >> 4));
    }

    template <class T, int Sign>
    static FPA_DEVICE int scaled(R r, Z z, T n, int rnd)
    {
        const int re = A::template scaled<X, T, Sign>(r->re, z->re, n, rnd & 15);
        return both(re, A::template scaled<X, T, Sign>(r->im, z->im, n, rnd >> 4));
    }

    static FPA_DEVICE int cmp(Z a, Z b)
    {
        return both(I::template compare<X>(a->re, b->re), I::template compare<X>(a->im, b->im));
    }

    static FPA_DEVICE int cmp_si_si(Z z, long x, long y) { return both(I::compare(z->re, x), I::compare(z->im, y)); }
    static FPA_DEVICE int cmp_si(Z z, long x) { return cmp_si_si(z, x, 0); }

    // ---- Of both parts at once ----

    static FPA_DEVICE int real_of(Number<W> *r, Z z, int rnd) { return O::apply(r, rnd, tame(z->re), tame(z->im)); }
    static FPA_DEVICE int arg(Number<W> *r, Z z, int rnd) { return O::apply(r, rnd, tame(z->im), tame(z->re)); }
    static FPA_DEVICE int of1(R r, Z z, int rnd) { return apply(r, rnd, tame(z->re), tame(z->im)); }

    static FPA_DEVICE int of2(R r, Z a, Z b, int rnd)
    {
        return apply(r, rnd, tame(a->re), tame(a->im), tame(b->re), tame(b->im));
    }

    static FPA_DEVICE int of3(R r, Z a, Z b, Z c, int rnd)
    {
        return apply(r, rnd, tame(a->re), tame(a->im), tame(b->re), tame(b->im), tame(c->re), tame(c->im));
    }

    template <class T>
    static FPA_DEVICE int real_then(R r, T x, Z z, int rnd)
    {
        return apply(r, rnd, tame(x), O::value(0L), tame(z->re), tame(z->im));
    }

    template <class T>
    static FPA_DEVICE int then_real(R r, Z z, T x, int rnd)
    {
        return apply(r, rnd, tame(z->re), tame(z->im), tame(x), O::value(0L));
    }

    template <class T>
    static FPA_DEVICE int short_power(R r, Z z, T n, int rnd)
    {
        const Value<W> exponent = O::value(n);
        if (!K::SURVEY && (n == 0 || exponent.exponent > 16)) O::leave();
        return apply(r, rnd, tame(z->re), tame(z->im), exponent);
    }

private:
    // Two ternary values, or two signs, as MPC codes them.
    static FPA_DEVICE int both(int re, int im) { return (re + 3) % 3 + 4 * ((im + 3) % 3); }

    template <uint32_t Minus>
    static FPA_DEVICE int copy(Number<W> *r, Value<W> x, int mode)
    {
        x.negative ^= Minus;
        if (x.prec > O::usable_precision(r) && x.kind != KIND_NAN)
            return Operation<K, Rounded>::apply(r, mode, x, uint64_t(0));
        O::count_step();
        O::raise(x.kind == KIND_NAN ? MADE_NAN : 0);
        O::store(r, x);
        return 0;
    }

    // MPC's steps may overflow or underflow where its result does not, and it heeds the sign of a NaN. So it computes
    // whatever comes near the ends of the range, or has a range of its own.
    template <class T>
    static FPA_DEVICE Value<W> tame(T source)
    {
        const Value<W> x = O::value(source);
        if (!K::SURVEY && (K::HAS_RANGE || x.kind == KIND_NAN || x.exponent > 1 << 26 || x.exponent < -(1 << 26)))
            O::leave();
        return x;
    }

    template <class... Sources>
    static FPA_DEVICE int apply(R r, int rnd, const Sources &...sources)
    {
        return O::apply_twice(r->re, r->im, rnd & 15, rnd >> 4, sources...);
    }
};

} // namespace fpa::body
