/* Makes the results of MPFR's calls the same natively as on the GPU.
 *
 * MPFR documents only the sign of a ternary value or of a comparison, and only whether a predicate is zero. The GPU
 * gives -1, 0 or 1, so every call that can run there is reduced to its sign. The calls that <mpfr.h> defines as macros
 * are in parallel_mpfr.h. mpfr_rint, mpfr_sin_cos and their kin are left alone, since MPFR documents their values. */
#ifndef FPA_PARALLEL_SIGNS_H
#define FPA_PARALLEL_SIGNS_H

#include "parallel_language.h"

/* It is a function, so that C++'s ::mpfr_add(...) stays valid. */
FPA_INLINE_ int fpa_sign_(int value)
{
    return (value > 0) - (value < 0);
}

/* Assignments and constants. */
#define mpfr_set_d(...) fpa_sign_(mpfr_set_d(__VA_ARGS__))
#define mpfr_set_flt(...) fpa_sign_(mpfr_set_flt(__VA_ARGS__))
#define mpfr_set_si_2exp(...) fpa_sign_(mpfr_set_si_2exp(__VA_ARGS__))
#define mpfr_set_ui_2exp(...) fpa_sign_(mpfr_set_ui_2exp(__VA_ARGS__))
#define mpfr_prec_round(...) fpa_sign_(mpfr_prec_round(__VA_ARGS__))
#define mpfr_const_pi(...) fpa_sign_(mpfr_const_pi(__VA_ARGS__))
#define mpfr_const_log2(...) fpa_sign_(mpfr_const_log2(__VA_ARGS__))
#define mpfr_const_euler(...) fpa_sign_(mpfr_const_euler(__VA_ARGS__))
#define mpfr_const_catalan(...) fpa_sign_(mpfr_const_catalan(__VA_ARGS__))

/* <mpfr.h> renames these, and declares them only once it has seen <stdint.h>. */
#ifdef mpfr_set_sj
#define __gmpfr_set_sj(...) fpa_sign_(__gmpfr_set_sj(__VA_ARGS__))
#define __gmpfr_set_uj(...) fpa_sign_(__gmpfr_set_uj(__VA_ARGS__))
#define __gmpfr_set_sj_2exp(...) fpa_sign_(__gmpfr_set_sj_2exp(__VA_ARGS__))
#define __gmpfr_set_uj_2exp(...) fpa_sign_(__gmpfr_set_uj_2exp(__VA_ARGS__))
#define __gmpfr_mpfr_pow_sj(...) fpa_sign_(__gmpfr_mpfr_pow_sj(__VA_ARGS__))
#define __gmpfr_mpfr_pow_uj(...) fpa_sign_(__gmpfr_mpfr_pow_uj(__VA_ARGS__))
#endif

/* Arithmetic. */
#define mpfr_neg(...) fpa_sign_(mpfr_neg(__VA_ARGS__))
#define mpfr_add(...) fpa_sign_(mpfr_add(__VA_ARGS__))
#define mpfr_add_ui(...) fpa_sign_(mpfr_add_ui(__VA_ARGS__))
#define mpfr_add_si(...) fpa_sign_(mpfr_add_si(__VA_ARGS__))
#define mpfr_add_d(...) fpa_sign_(mpfr_add_d(__VA_ARGS__))
#define mpfr_sub(...) fpa_sign_(mpfr_sub(__VA_ARGS__))
#define mpfr_sub_ui(...) fpa_sign_(mpfr_sub_ui(__VA_ARGS__))
#define mpfr_sub_si(...) fpa_sign_(mpfr_sub_si(__VA_ARGS__))
#define mpfr_sub_d(...) fpa_sign_(mpfr_sub_d(__VA_ARGS__))
#define mpfr_ui_sub(...) fpa_sign_(mpfr_ui_sub(__VA_ARGS__))
#define mpfr_si_sub(...) fpa_sign_(mpfr_si_sub(__VA_ARGS__))
#define mpfr_d_sub(...) fpa_sign_(mpfr_d_sub(__VA_ARGS__))
#define mpfr_mul(...) fpa_sign_(mpfr_mul(__VA_ARGS__))
#define mpfr_mul_d(...) fpa_sign_(mpfr_mul_d(__VA_ARGS__))
#define mpfr_sqr(...) fpa_sign_(mpfr_sqr(__VA_ARGS__))
#define mpfr_div(...) fpa_sign_(mpfr_div(__VA_ARGS__))
#define mpfr_div_d(...) fpa_sign_(mpfr_div_d(__VA_ARGS__))
#define mpfr_ui_div(...) fpa_sign_(mpfr_ui_div(__VA_ARGS__))
#define mpfr_si_div(...) fpa_sign_(mpfr_si_div(__VA_ARGS__))
#define mpfr_d_div(...) fpa_sign_(mpfr_d_div(__VA_ARGS__))
#define mpfr_mul_2ui(...) fpa_sign_(mpfr_mul_2ui(__VA_ARGS__))
#define mpfr_mul_2si(...) fpa_sign_(mpfr_mul_2si(__VA_ARGS__))
#define mpfr_div_2ui(...) fpa_sign_(mpfr_div_2ui(__VA_ARGS__))
#define mpfr_div_2si(...) fpa_sign_(mpfr_div_2si(__VA_ARGS__))
#define mpfr_sqrt(...) fpa_sign_(mpfr_sqrt(__VA_ARGS__))
#define mpfr_sqrt_ui(...) fpa_sign_(mpfr_sqrt_ui(__VA_ARGS__))
#define mpfr_rec_sqrt(...) fpa_sign_(mpfr_rec_sqrt(__VA_ARGS__))
#define mpfr_fma(...) fpa_sign_(mpfr_fma(__VA_ARGS__))
#define mpfr_fms(...) fpa_sign_(mpfr_fms(__VA_ARGS__))
#define mpfr_fmma(...) fpa_sign_(mpfr_fmma(__VA_ARGS__))
#define mpfr_fmms(...) fpa_sign_(mpfr_fmms(__VA_ARGS__))
#define mpfr_min(...) fpa_sign_(mpfr_min(__VA_ARGS__))
#define mpfr_max(...) fpa_sign_(mpfr_max(__VA_ARGS__))
#define mpfr_dim(...) fpa_sign_(mpfr_dim(__VA_ARGS__))
#define mpfr_frac(...) fpa_sign_(mpfr_frac(__VA_ARGS__))
#define mpfr_rint_floor(...) fpa_sign_(mpfr_rint_floor(__VA_ARGS__))
#define mpfr_rint_ceil(...) fpa_sign_(mpfr_rint_ceil(__VA_ARGS__))
#define mpfr_rint_round(...) fpa_sign_(mpfr_rint_round(__VA_ARGS__))
#define mpfr_rint_roundeven(...) fpa_sign_(mpfr_rint_roundeven(__VA_ARGS__))
#define mpfr_rint_trunc(...) fpa_sign_(mpfr_rint_trunc(__VA_ARGS__))

/* Elementary functions. */
#define mpfr_exp(...) fpa_sign_(mpfr_exp(__VA_ARGS__))
#define mpfr_exp2(...) fpa_sign_(mpfr_exp2(__VA_ARGS__))
#define mpfr_exp10(...) fpa_sign_(mpfr_exp10(__VA_ARGS__))
#define mpfr_expm1(...) fpa_sign_(mpfr_expm1(__VA_ARGS__))
#define mpfr_log(...) fpa_sign_(mpfr_log(__VA_ARGS__))
#define mpfr_log_ui(...) fpa_sign_(mpfr_log_ui(__VA_ARGS__))
#define mpfr_log2(...) fpa_sign_(mpfr_log2(__VA_ARGS__))
#define mpfr_log10(...) fpa_sign_(mpfr_log10(__VA_ARGS__))
#define mpfr_log1p(...) fpa_sign_(mpfr_log1p(__VA_ARGS__))
#define mpfr_sin(...) fpa_sign_(mpfr_sin(__VA_ARGS__))
#define mpfr_cos(...) fpa_sign_(mpfr_cos(__VA_ARGS__))
#define mpfr_tan(...) fpa_sign_(mpfr_tan(__VA_ARGS__))
#define mpfr_asin(...) fpa_sign_(mpfr_asin(__VA_ARGS__))
#define mpfr_acos(...) fpa_sign_(mpfr_acos(__VA_ARGS__))
#define mpfr_atan(...) fpa_sign_(mpfr_atan(__VA_ARGS__))
#define mpfr_atan2(...) fpa_sign_(mpfr_atan2(__VA_ARGS__))
#define mpfr_sinh(...) fpa_sign_(mpfr_sinh(__VA_ARGS__))
#define mpfr_cosh(...) fpa_sign_(mpfr_cosh(__VA_ARGS__))
#define mpfr_tanh(...) fpa_sign_(mpfr_tanh(__VA_ARGS__))
#define mpfr_asinh(...) fpa_sign_(mpfr_asinh(__VA_ARGS__))
#define mpfr_acosh(...) fpa_sign_(mpfr_acosh(__VA_ARGS__))
#define mpfr_atanh(...) fpa_sign_(mpfr_atanh(__VA_ARGS__))
#define mpfr_cbrt(...) fpa_sign_(mpfr_cbrt(__VA_ARGS__))
#define mpfr_hypot(...) fpa_sign_(mpfr_hypot(__VA_ARGS__))
#define mpfr_pow(...) fpa_sign_(mpfr_pow(__VA_ARGS__))
#define mpfr_pow_ui(...) fpa_sign_(mpfr_pow_ui(__VA_ARGS__))
#define mpfr_pow_si(...) fpa_sign_(mpfr_pow_si(__VA_ARGS__))
#define mpfr_ui_pow(...) fpa_sign_(mpfr_ui_pow(__VA_ARGS__))
#define mpfr_ui_pow_ui(...) fpa_sign_(mpfr_ui_pow_ui(__VA_ARGS__))

/* Comparisons. */
#define mpfr_cmp_d(...) fpa_sign_(mpfr_cmp_d(__VA_ARGS__))
#define mpfr_cmp_ui_2exp(...) fpa_sign_(mpfr_cmp_ui_2exp(__VA_ARGS__))
#define mpfr_cmp_si_2exp(...) fpa_sign_(mpfr_cmp_si_2exp(__VA_ARGS__))
#define mpfr_cmpabs(...) fpa_sign_(mpfr_cmpabs(__VA_ARGS__))
#define mpfr_cmpabs_ui(...) fpa_sign_(mpfr_cmpabs_ui(__VA_ARGS__))

/* Predicates and flags. None is ever negative. */
#define mpfr_number_p(...) fpa_sign_(mpfr_number_p(__VA_ARGS__))
#define mpfr_integer_p(...) fpa_sign_(mpfr_integer_p(__VA_ARGS__))
#define mpfr_less_p(...) fpa_sign_(mpfr_less_p(__VA_ARGS__))
#define mpfr_lessequal_p(...) fpa_sign_(mpfr_lessequal_p(__VA_ARGS__))
#define mpfr_greater_p(...) fpa_sign_(mpfr_greater_p(__VA_ARGS__))
#define mpfr_greaterequal_p(...) fpa_sign_(mpfr_greaterequal_p(__VA_ARGS__))
#define mpfr_lessgreater_p(...) fpa_sign_(mpfr_lessgreater_p(__VA_ARGS__))
#define mpfr_equal_p(...) fpa_sign_(mpfr_equal_p(__VA_ARGS__))
#define mpfr_unordered_p(...) fpa_sign_(mpfr_unordered_p(__VA_ARGS__))
#define mpfr_total_order_p(...) fpa_sign_(mpfr_total_order_p(__VA_ARGS__))
#define mpfr_fits_ulong_p(...) fpa_sign_(mpfr_fits_ulong_p(__VA_ARGS__))
#define mpfr_fits_slong_p(...) fpa_sign_(mpfr_fits_slong_p(__VA_ARGS__))
#define mpfr_fits_uint_p(...) fpa_sign_(mpfr_fits_uint_p(__VA_ARGS__))
#define mpfr_fits_sint_p(...) fpa_sign_(mpfr_fits_sint_p(__VA_ARGS__))
#define mpfr_fits_ushort_p(...) fpa_sign_(mpfr_fits_ushort_p(__VA_ARGS__))
#define mpfr_fits_sshort_p(...) fpa_sign_(mpfr_fits_sshort_p(__VA_ARGS__))
#define mpfr_fits_uintmax_p(...) fpa_sign_(mpfr_fits_uintmax_p(__VA_ARGS__))
#define mpfr_fits_intmax_p(...) fpa_sign_(mpfr_fits_intmax_p(__VA_ARGS__))
#define mpfr_underflow_p(...) fpa_sign_(mpfr_underflow_p(__VA_ARGS__))
#define mpfr_overflow_p(...) fpa_sign_(mpfr_overflow_p(__VA_ARGS__))
#define mpfr_divby0_p(...) fpa_sign_(mpfr_divby0_p(__VA_ARGS__))
#define mpfr_nanflag_p(...) fpa_sign_(mpfr_nanflag_p(__VA_ARGS__))
#define mpfr_inexflag_p(...) fpa_sign_(mpfr_inexflag_p(__VA_ARGS__))
#define mpfr_erangeflag_p(...) fpa_sign_(mpfr_erangeflag_p(__VA_ARGS__))

#endif
