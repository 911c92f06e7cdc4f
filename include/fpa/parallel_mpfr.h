/* Replaces the function-like macros of <mpfr.h>, which would expand inside a text and show MPFR's private fields.
 *
 * Each becomes a call of a function fpa_inline_NAME, which holds MPFR's own macro and so is as fast. Under
 * MPFR_USE_NO_MACRO that function calls MPFR's. */
#ifndef FPA_PARALLEL_MPFR_H
#define FPA_PARALLEL_MPFR_H

#include "parallel_signs.h"

/* The shapes of the functions. `name` is pasted or called, and so is expanded only with its arguments. */
#define FPA_QUERY_(name, type)                                                                                         \
    FPA_INLINE_ type fpa_inline_##name(mpfr_srcptr x)                                                                  \
    {                                                                                                                  \
        return name(x);                                                                                                \
    }
#define FPA_ROUND_(name)                                                                                               \
    FPA_INLINE_ int fpa_inline_##name(mpfr_ptr r, mpfr_srcptr x)                                                       \
    {                                                                                                                  \
        return name(r, x);                                                                                             \
    }
#define FPA_COMPARE_(name, type)                                                                                       \
    FPA_INLINE_ int fpa_inline_##name(mpfr_srcptr x, type y)                                                           \
    {                                                                                                                  \
        return fpa_sign_(name(x, y));                                                                                  \
    }
#define FPA_UNARY_(name, type)                                                                                         \
    FPA_INLINE_ int fpa_inline_##name(mpfr_ptr r, type x, mpfr_rnd_t rnd)                                              \
    {                                                                                                                  \
        return fpa_sign_(name(r, x, rnd));                                                                             \
    }
#define FPA_BINARY_(name, type)                                                                                        \
    FPA_INLINE_ int fpa_inline_##name(mpfr_ptr r, mpfr_srcptr x, type y, mpfr_rnd_t rnd)                               \
    {                                                                                                                  \
        return fpa_sign_(name(r, x, y, rnd));                                                                          \
    }

/* MPFR's macros have C's casts. */
#pragma GCC diagnostic push
#ifdef __cplusplus
#pragma GCC diagnostic ignored "-Wold-style-cast"
#endif
FPA_QUERY_(mpfr_nan_p, int)
FPA_QUERY_(mpfr_inf_p, int)
FPA_QUERY_(mpfr_zero_p, int)
FPA_QUERY_(mpfr_regular_p, int)
FPA_QUERY_(mpfr_signbit, int)
FPA_QUERY_(mpfr_sgn, int)
FPA_QUERY_(mpfr_get_prec, mpfr_prec_t)
FPA_QUERY_(mpfr_get_exp, mpfr_exp_t)
FPA_ROUND_(mpfr_round)
FPA_ROUND_(mpfr_trunc)
FPA_ROUND_(mpfr_ceil)
FPA_ROUND_(mpfr_floor)
FPA_COMPARE_(mpfr_cmp, mpfr_srcptr)
FPA_COMPARE_(mpfr_cmp_ui, unsigned long)
FPA_COMPARE_(mpfr_cmp_si, long)
FPA_UNARY_(mpfr_set, mpfr_srcptr)
FPA_UNARY_(mpfr_abs, mpfr_srcptr)
FPA_UNARY_(mpfr_init_set, mpfr_srcptr)
FPA_UNARY_(mpfr_set_ui, unsigned long)
FPA_UNARY_(mpfr_init_set_ui, unsigned long)
FPA_UNARY_(mpfr_set_si, long)
FPA_UNARY_(mpfr_init_set_si, long)
FPA_UNARY_(mpfr_init_set_d, double)
FPA_UNARY_(mpfr_init_set_ld, long double)
FPA_UNARY_(mpfr_init_set_z, mpz_srcptr)
FPA_UNARY_(mpfr_init_set_q, mpq_srcptr)
FPA_UNARY_(mpfr_init_set_f, mpf_srcptr)
FPA_BINARY_(mpfr_copysign, mpfr_srcptr)
FPA_BINARY_(mpfr_setsign, int)
FPA_BINARY_(mpfr_mul_ui, unsigned long)
FPA_BINARY_(mpfr_div_ui, unsigned long)
FPA_BINARY_(mpfr_mul_2exp, unsigned long)
FPA_BINARY_(mpfr_div_2exp, unsigned long)
FPA_BINARY_(mpfr_mul_si, long)
FPA_BINARY_(mpfr_div_si, long)
#pragma GCC diagnostic pop

#undef FPA_QUERY_
#undef FPA_ROUND_
#undef FPA_COMPARE_
#undef FPA_UNARY_
#undef FPA_BINARY_

#undef mpfr_nan_p
#define mpfr_nan_p(...) fpa_inline_mpfr_nan_p(__VA_ARGS__)
#undef mpfr_inf_p
#define mpfr_inf_p(...) fpa_inline_mpfr_inf_p(__VA_ARGS__)
#undef mpfr_zero_p
#define mpfr_zero_p(...) fpa_inline_mpfr_zero_p(__VA_ARGS__)
#undef mpfr_regular_p
#define mpfr_regular_p(...) fpa_inline_mpfr_regular_p(__VA_ARGS__)
#undef mpfr_signbit
#define mpfr_signbit(...) fpa_inline_mpfr_signbit(__VA_ARGS__)
#undef mpfr_sgn
#define mpfr_sgn(...) fpa_inline_mpfr_sgn(__VA_ARGS__)
#undef mpfr_get_prec
#define mpfr_get_prec(...) fpa_inline_mpfr_get_prec(__VA_ARGS__)
#undef mpfr_get_exp
#define mpfr_get_exp(...) fpa_inline_mpfr_get_exp(__VA_ARGS__)
#undef mpfr_round
#define mpfr_round(...) fpa_inline_mpfr_round(__VA_ARGS__)
#undef mpfr_trunc
#define mpfr_trunc(...) fpa_inline_mpfr_trunc(__VA_ARGS__)
#undef mpfr_ceil
#define mpfr_ceil(...) fpa_inline_mpfr_ceil(__VA_ARGS__)
#undef mpfr_floor
#define mpfr_floor(...) fpa_inline_mpfr_floor(__VA_ARGS__)
#undef mpfr_cmp
#define mpfr_cmp(...) fpa_inline_mpfr_cmp(__VA_ARGS__)
#undef mpfr_cmp_ui
#define mpfr_cmp_ui(...) fpa_inline_mpfr_cmp_ui(__VA_ARGS__)
#undef mpfr_cmp_si
#define mpfr_cmp_si(...) fpa_inline_mpfr_cmp_si(__VA_ARGS__)
#undef mpfr_set
#define mpfr_set(...) fpa_inline_mpfr_set(__VA_ARGS__)
#undef mpfr_abs
#define mpfr_abs(...) fpa_inline_mpfr_abs(__VA_ARGS__)
#undef mpfr_init_set
#define mpfr_init_set(...) fpa_inline_mpfr_init_set(__VA_ARGS__)
#undef mpfr_set_ui
#define mpfr_set_ui(...) fpa_inline_mpfr_set_ui(__VA_ARGS__)
#undef mpfr_init_set_ui
#define mpfr_init_set_ui(...) fpa_inline_mpfr_init_set_ui(__VA_ARGS__)
#undef mpfr_set_si
#define mpfr_set_si(...) fpa_inline_mpfr_set_si(__VA_ARGS__)
#undef mpfr_init_set_si
#define mpfr_init_set_si(...) fpa_inline_mpfr_init_set_si(__VA_ARGS__)
#undef mpfr_init_set_d
#define mpfr_init_set_d(...) fpa_inline_mpfr_init_set_d(__VA_ARGS__)
#undef mpfr_init_set_ld
#define mpfr_init_set_ld(...) fpa_inline_mpfr_init_set_ld(__VA_ARGS__)
#undef mpfr_init_set_z
#define mpfr_init_set_z(...) fpa_inline_mpfr_init_set_z(__VA_ARGS__)
#undef mpfr_init_set_q
#define mpfr_init_set_q(...) fpa_inline_mpfr_init_set_q(__VA_ARGS__)
#undef mpfr_init_set_f
#define mpfr_init_set_f(...) fpa_inline_mpfr_init_set_f(__VA_ARGS__)
#undef mpfr_copysign
#define mpfr_copysign(...) fpa_inline_mpfr_copysign(__VA_ARGS__)
#undef mpfr_setsign
#define mpfr_setsign(...) fpa_inline_mpfr_setsign(__VA_ARGS__)
#undef mpfr_mul_ui
#define mpfr_mul_ui(...) fpa_inline_mpfr_mul_ui(__VA_ARGS__)
#undef mpfr_div_ui
#define mpfr_div_ui(...) fpa_inline_mpfr_div_ui(__VA_ARGS__)
#undef mpfr_mul_2exp
#define mpfr_mul_2exp(...) fpa_inline_mpfr_mul_2exp(__VA_ARGS__)
#undef mpfr_div_2exp
#define mpfr_div_2exp(...) fpa_inline_mpfr_div_2exp(__VA_ARGS__)
#undef mpfr_mul_si
#define mpfr_mul_si(...) fpa_inline_mpfr_mul_si(__VA_ARGS__)
#undef mpfr_div_si
#define mpfr_div_si(...) fpa_inline_mpfr_div_si(__VA_ARGS__)

#endif
