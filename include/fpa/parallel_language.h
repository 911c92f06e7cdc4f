/* What the macros of <fpa_parallel.h> must spell differently in C and in C++. */
#ifndef FPA_PARALLEL_LANGUAGE_H
#define FPA_PARALLEL_LANGUAGE_H

#include "parallel_calls.h"

/* To g++, the function mpa_mod shadows the constructor of struct mpa_mod. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow"
#include "../mpa.h"
#pragma GCC diagnostic pop

#if !defined(__GNUC__)
#error "<fpa_parallel.h> needs GCC or Clang"
#endif

/* The text of the arguments, after their macros are expanded. */
#define FPA_STRING_(...) FPA_QUOTE_(__VA_ARGS__)
#define FPA_QUOTE_(...) #__VA_ARGS__

#define FPA_INLINE_ static inline __attribute__((always_inline, unused))

/* Both languages define these for a variable v:
 *
 * FPA_IS_VALUE_(v)    whether a copy of its bytes means the same on the GPU
 * FPA_VALUE_KIND_(v)  FPA_SIGNED_, FPA_UNSIGNED_, FPA_FLOATING_ or FPA_BYTES_
 * FPA_ELEMENT_(v)     the type mpfr_t if v points to an fpa_t, uint64_t if to an mpa_t, and otherwise char */

#ifdef __cplusplus

extern "C++" {
#include <type_traits>

template <class T, bool = std::is_enum<T>::value>
struct fpa_value_ {
    static constexpr bool valid = std::is_trivially_copyable<T>::value && !std::is_pointer<T>::value &&
                                  !std::is_member_pointer<T>::value && !std::is_same<T, const decltype(nullptr)>::value;
    static constexpr fpa_argument_kind_ kind = std::is_floating_point<T>::value ? FPA_FLOATING_
                                               : std::is_signed<T>::value       ? FPA_SIGNED_
                                               : std::is_unsigned<T>::value     ? FPA_UNSIGNED_
                                                                                : FPA_BYTES_;
};

template <class T>
struct fpa_value_<T, true> : fpa_value_<typename std::underlying_type<T>::type> {
};

mpfr_t *fpa_elements_(fpa_srcptr);
uint64_t *fpa_elements_(mpa_srcptr);
char *fpa_elements_(const volatile void *);
}

#define FPA_NULL_ nullptr
#define FPA_CAST_(type, x) static_cast<type>(x)
#define FPA_ASSERT_ static_assert
#define FPA_LET_(v, x) const auto v = (x)
#define FPA_IS_VALUE_(v) fpa_value_<decltype(v)>::valid
#define FPA_VALUE_KIND_(v) fpa_value_<decltype(v)>::kind
#define FPA_ELEMENT_(v) __typeof__(*fpa_elements_(v))

#else

#define FPA_NULL_ NULL
#define FPA_CAST_(type, x) ((type)(x))
#define FPA_ASSERT_ _Static_assert
/* __auto_type refuses a bit-field, but not the value of a comma expression. */
#define FPA_LET_(v, x) const __auto_type v = ((void)0, (x))

#define FPA_IS_LIKE_(v, example) (__builtin_classify_type(v) == __builtin_classify_type(example))
#define FPA_IS_INTEGER_(v) (FPA_IS_LIKE_(v, 0) || FPA_IS_LIKE_(v, (_Bool)0))
#define FPA_IS_UNSIGNED_(v) ((__typeof__(__builtin_choose_expr(FPA_IS_INTEGER_(v), v, 0)))-1 > 0)
#define FPA_IS_VALUE_(v) (!FPA_IS_LIKE_(v, (void *)0))
#define FPA_VALUE_KIND_(v)                                                                                             \
    __builtin_choose_expr(FPA_IS_INTEGER_(v), __builtin_choose_expr(FPA_IS_UNSIGNED_(v), FPA_UNSIGNED_, FPA_SIGNED_),  \
                          __builtin_choose_expr(FPA_IS_LIKE_(v, 0.0), FPA_FLOATING_, FPA_BYTES_))
// clang-format off
#define FPA_ELEMENT_(v)                                                                                                \
    __typeof__(*_Generic(v, fpa_ptr: (mpfr_t *)0, fpa_srcptr: (mpfr_t *)0,                                             \
                            mpa_ptr: (uint64_t *)0, mpa_srcptr: (uint64_t *)0, default: (char *)0))
// clang-format on

#endif

#endif
