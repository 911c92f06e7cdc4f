/* Bodies that between them make every MPFR call that has a kernel. Each iteration makes the one that its case names. */
#ifndef FPA_TEST_BODY_EVERY_CALL_H
#define FPA_TEST_BODY_EVERY_CALL_H

#include "body/twins.h"

enum { SOURCES = 4, RESULTS = 2 };

/* clang-format off */
#define BODY(name, ...) \
    static void name(size_t i, struct call *calls, mpfr_t *results, mpfr_t *sources) \
    { \
        struct call *x = &calls[i]; \
        mpfr_ptr r = results[2 * i], r2 = results[2 * i + 1]; \
        mpfr_srcptr a = sources[4 * i], b = sources[4 * i + 1], c = sources[4 * i + 2], d = sources[4 * i + 3]; \
        const mpfr_rnd_t rnd = (mpfr_rnd_t)x->mode; \
        const unsigned long u = x->natural; \
        const long s = x->integer; \
        const double v = x->real; \
        long t = 0; \
        int k = 0; \
        mpfr_t w; \
        __VA_ARGS__ \
        (void)r2, (void)b, (void)c, (void)d, (void)u, (void)s, (void)v, (void)w; \
        x->returned = t; \
        x->flags = mpfr_flags_save(); \
        x->cases = k; \
    }
#define CASE(...) if (k++ == x->which) { __VA_ARGS__; }

FPA_SOURCE(every_call,
    struct call {
        int which, cases, mode;
        unsigned flags;
        unsigned long natural;
        long integer, returned, exponent;
        double real;
    };

    BODY(basic,
        CASE(t = mpfr_set(r, a, rnd))
        CASE(t = mpfr_neg(r, a, rnd))
        CASE(t = mpfr_abs(r, a, rnd))
        CASE(t = mpfr_sqr(r, a, rnd))
        CASE(t = mpfr_sqrt(r, a, rnd))
        CASE(t = mpfr_rec_sqrt(r, a, rnd))
        CASE(t = mpfr_rint(r, a, rnd))
        CASE(t = mpfr_frac(r, a, rnd))
        CASE(t = mpfr_rint_floor(r, a, rnd))
        CASE(t = mpfr_rint_ceil(r, a, rnd))
        CASE(t = mpfr_rint_trunc(r, a, rnd))
        CASE(t = mpfr_rint_round(r, a, rnd))
        CASE(t = mpfr_rint_roundeven(r, a, rnd))
        CASE(t = mpfr_add(r, a, b, rnd))
        CASE(t = mpfr_sub(r, a, b, rnd))
        CASE(t = mpfr_mul(r, a, b, rnd))
        CASE(t = mpfr_div(r, a, b, rnd))
        CASE(t = mpfr_min(r, a, b, rnd))
        CASE(t = mpfr_max(r, a, b, rnd))
        CASE(t = mpfr_dim(r, a, b, rnd))
        CASE(t = mpfr_copysign(r, a, b, rnd))
        CASE(t = mpfr_fma(r, a, b, c, rnd))
        CASE(t = mpfr_fms(r, a, b, c, rnd))
        CASE(t = mpfr_fmma(r, a, b, c, d, rnd))
        CASE(t = mpfr_fmms(r, a, b, c, d, rnd))
        CASE(t = mpfr_mul(r, r, r, rnd))
        CASE(t = mpfr_floor(r, a))
        CASE(t = mpfr_ceil(r, a))
        CASE(t = mpfr_trunc(r, a))
        CASE(t = mpfr_round(r, a))
        CASE(t = mpfr_roundeven(r, a))
        CASE(t = mpfr_set_ui(r, u, rnd))
        CASE(t = mpfr_add_ui(r, a, u, rnd))
        CASE(t = mpfr_sub_ui(r, a, u, rnd))
        CASE(t = mpfr_mul_ui(r, a, u, rnd))
        CASE(t = mpfr_div_ui(r, a, u, rnd))
        CASE(t = mpfr_ui_sub(r, u, a, rnd))
        CASE(t = mpfr_ui_div(r, u, a, rnd))
        CASE(t = mpfr_init_set_ui(w, u, rnd); mpfr_swap(r, w); mpfr_clear(w))
        CASE(t = mpfr_set_si(r, s, rnd))
        CASE(t = mpfr_add_si(r, a, s, rnd))
        CASE(t = mpfr_sub_si(r, a, s, rnd))
        CASE(t = mpfr_mul_si(r, a, s, rnd))
        CASE(t = mpfr_div_si(r, a, s, rnd))
        CASE(t = mpfr_si_sub(r, s, a, rnd))
        CASE(t = mpfr_si_div(r, s, a, rnd))
        CASE(t = mpfr_init_set_si(w, s, rnd); mpfr_swap(r, w); mpfr_clear(w))
        CASE(t = mpfr_set_d(r, v, rnd))
        CASE(t = mpfr_add_d(r, a, v, rnd))
        CASE(t = mpfr_sub_d(r, a, v, rnd))
        CASE(t = mpfr_mul_d(r, a, v, rnd))
        CASE(t = mpfr_div_d(r, a, v, rnd))
        CASE(t = mpfr_d_sub(r, v, a, rnd))
        CASE(t = mpfr_d_div(r, v, a, rnd))
        CASE(t = mpfr_init_set_d(w, v, rnd); mpfr_swap(r, w); mpfr_clear(w))
        CASE(t = mpfr_init_set(w, a, rnd); mpfr_swap(w, r); mpfr_clear(w))
        CASE(t = mpfr_mul_2ui(r, a, u, rnd))
        CASE(t = mpfr_div_2ui(r, a, u, rnd))
        CASE(t = mpfr_mul_2si(r, a, s, rnd))
        CASE(t = mpfr_div_2si(r, a, s, rnd))
        CASE(t = mpfr_mul_2exp(r, a, u, rnd))
        CASE(t = mpfr_div_2exp(r, a, u, rnd))
        CASE(t = mpfr_set_ui_2exp(r, u, s / 4, rnd))
        CASE(t = mpfr_set_si_2exp(r, s, (long)(u % 999) - 500, rnd))
        CASE(t = mpfr_set_flt(r, v, rnd))
        CASE(t = mpfr_set_uj(r, u, rnd))
        CASE(t = mpfr_set_sj(r, s, rnd))
        CASE(t = mpfr_sqrt_ui(r, u, rnd))
        CASE(t = mpfr_setsign(r, a, (int)(s % 3), rnd))
        CASE(t = mpfr_prec_round(r, mpfr_get_prec(a), rnd))
        CASE(t = mpfr_const_pi(r, rnd))
        CASE(t = mpfr_const_log2(r, rnd))
        CASE(t = mpfr_const_euler(r, rnd))
        CASE(t = mpfr_const_catalan(r, rnd))
        CASE(t = mpfr_set_str(r, "-0.1", 10, rnd))
        CASE(t = mpfr_set_str(r, "1.8p3", 16, rnd))
        CASE(t = mpfr_set_str(r, "-0", 0, rnd))
        CASE(t = mpfr_set_str(r, "1e30", 10, rnd))
        CASE(t = mpfr_set_exp(r, s))
        CASE(mpfr_nextabove(r))
        CASE(mpfr_nextbelow(r))
        CASE(mpfr_set_nan(r))
        CASE(mpfr_set_inf(r, (int)(s % 2)))
        CASE(mpfr_set_zero(r, (int)(s % 2)))
        CASE(mpfr_set_prec(r, mpfr_get_prec(a)))
        CASE(mpfr_swap(r, r2))
        CASE(mpfr_init(w); t = mpfr_get_prec(w) + mpfr_nan_p(w); mpfr_clear(w); mpfr_free_cache())
        CASE(mpfr_inits(w, (mpfr_ptr)0); t = mpfr_get_prec(w); mpfr_clears(w, NULL))
        CASE(mpfr_init2(w, 77); t = mpfr_get_prec(w); mpfr_clear(w); mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE))
        CASE(mpfr_inits2(3, w, (mpfr_ptr)0); t = mpfr_set(w, a, rnd); mpfr_set(r, w, N); mpfr_clear(w))
        CASE(t = mpfr_get_emin())
        CASE(t = mpfr_get_emax())
        CASE(t = mpfr_get_default_prec())
        CASE(t = mpfr_get_default_rounding_mode())
        CASE(t = mpfr_nan_p(a))
        CASE(t = mpfr_inf_p(a))
        CASE(t = mpfr_zero_p(a))
        CASE(t = mpfr_regular_p(a))
        CASE(t = mpfr_number_p(a))
        CASE(t = mpfr_integer_p(a))
        CASE(t = mpfr_signbit(a))
        CASE(t = mpfr_sgn(a))
        CASE(t = mpfr_regular_p(a) ? mpfr_get_exp(a) : 0)
        CASE(t = mpfr_cmp(a, b))
        CASE(t = mpfr_cmpabs(a, b))
        CASE(t = mpfr_less_p(a, b))
        CASE(t = mpfr_lessequal_p(a, b))
        CASE(t = mpfr_equal_p(a, b))
        CASE(t = mpfr_greaterequal_p(a, b))
        CASE(t = mpfr_greater_p(a, b))
        CASE(t = mpfr_lessgreater_p(a, b))
        CASE(t = mpfr_unordered_p(a, b))
        CASE(t = mpfr_cmp_ui(a, u))
        CASE(t = mpfr_cmp_si(a, s))
        CASE(t = mpfr_cmp_d(a, v))
        CASE(t = mpfr_cmpabs_ui(a, u))
        CASE(t = mpfr_cmp_ui_2exp(a, u, s % 99))
        CASE(t = mpfr_cmp_si_2exp(a, s, (long)(u % 99) - 50))
        CASE(t = mpfr_get_si(a, rnd))
        CASE(t = mpfr_get_sj(a, rnd))
        CASE(t = (long)mpfr_get_ui(a, rnd))
        CASE(t = (long)mpfr_get_uj(a, rnd))
        CASE(x->real = mpfr_get_d(a, rnd))
        CASE(x->real = mpfr_get_flt(a, rnd))
        CASE(x->real = mpfr_number_p(a) ? mpfr_get_d_2exp(&x->exponent, a, rnd) : 0)
        CASE(t = mpfr_fits_slong_p(a, rnd))
        CASE(t = mpfr_fits_ulong_p(a, rnd))
        CASE(t = mpfr_fits_sint_p(a, rnd))
        CASE(t = mpfr_fits_uint_p(a, rnd))
        CASE(t = mpfr_fits_sshort_p(a, rnd))
        CASE(t = mpfr_fits_ushort_p(a, rnd))
        CASE(t = mpfr_fits_intmax_p(a, rnd))
        CASE(t = mpfr_fits_uintmax_p(a, rnd))
        CASE(mpfr_flags_set(u & 63); t = mpfr_underflow_p(); if (s < 0) mpfr_set_underflow(); else mpfr_clear_underflow())
        CASE(mpfr_flags_set(u & 63); t = mpfr_overflow_p(); if (s < 0) mpfr_set_overflow(); else mpfr_clear_overflow())
        CASE(mpfr_flags_set(u & 63); t = mpfr_divby0_p(); if (s < 0) mpfr_set_divby0(); else mpfr_clear_divby0())
        CASE(mpfr_flags_set(u & 63); t = mpfr_nanflag_p(); if (s < 0) mpfr_set_nanflag(); else mpfr_clear_nanflag())
        CASE(mpfr_flags_set(u & 63); t = mpfr_inexflag_p(); if (s < 0) mpfr_set_inexflag(); else mpfr_clear_inexflag())
        CASE(mpfr_flags_set(u & 63); t = mpfr_erangeflag_p(); if (s < 0) mpfr_set_erangeflag(); else mpfr_clear_erangeflag())
        CASE(mpfr_div(r, a, b, rnd); mpfr_flags_clear(u & 63); t = mpfr_flags_test(s & 63))
        CASE(mpfr_div(r, a, b, rnd); mpfr_flags_restore(u & 63, s & 63))
        CASE(mpfr_div(r, a, b, rnd); mpfr_clear_flags())
    )

    BODY(exponential,
        CASE(t = mpfr_exp(r, a, rnd))
        CASE(t = mpfr_exp2(r, a, rnd))
        CASE(t = mpfr_exp10(r, a, rnd))
        CASE(t = mpfr_expm1(r, a, rnd))
        CASE(t = mpfr_log(r, a, rnd))
        CASE(t = mpfr_log2(r, a, rnd))
        CASE(t = mpfr_log10(r, a, rnd))
        CASE(t = mpfr_log1p(r, a, rnd))
        CASE(t = mpfr_sinh(r, a, rnd))
        CASE(t = mpfr_cosh(r, a, rnd))
        CASE(t = mpfr_tanh(r, a, rnd))
        CASE(t = mpfr_log_ui(r, u, rnd))
        CASE(t = mpfr_sinh_cosh(r, r2, a, rnd))
    )

    BODY(circular,
        CASE(t = mpfr_sin(r, a, rnd))
        CASE(t = mpfr_cos(r, a, rnd))
        CASE(t = mpfr_tan(r, a, rnd))
        CASE(t = mpfr_asin(r, a, rnd))
        CASE(t = mpfr_acos(r, a, rnd))
        CASE(t = mpfr_atan(r, a, rnd))
        CASE(t = mpfr_atan2(r, a, b, rnd))
        CASE(t = mpfr_sin_cos(r, r2, a, rnd))
    )

    BODY(powers,
        CASE(t = mpfr_asinh(r, a, rnd))
        CASE(t = mpfr_acosh(r, a, rnd))
        CASE(t = mpfr_atanh(r, a, rnd))
        CASE(t = mpfr_cbrt(r, a, rnd))
        CASE(t = mpfr_pow(r, a, b, rnd))
        CASE(t = mpfr_hypot(r, a, b, rnd))
        CASE(t = mpfr_pow_ui(r, a, u, rnd))
        CASE(t = mpfr_pow_si(r, a, s, rnd))
        CASE(t = mpfr_ui_pow(r, u, a, rnd))
        CASE(t = mpfr_ui_pow_ui(r, u, (unsigned long)s % 50, rnd))
    )
)
/* clang-format on */

#endif
