/* What FPA_SOURCE_FILE keeps of the program's macros. A file is embedded unexpanded, and the library knows what C's
 * standard names mean. So it must be told if the program has made a macro of one, as f2c.h does of abs. */
#ifndef FPA_PARALLEL_NAMES_H
#define FPA_PARALLEL_NAMES_H

#include "parallel_language.h"

#define FPA_AND_EXPANDED_(...) #__VA_ARGS__ "\n" FPA_QUOTE_(__VA_ARGS__)

/* An expansion may have commas and semicolons, but no @. Macros that paste or quote their argument, such as INT64_C and
 * assert, cannot be kept this way. */
// clang-format off
#define FPA_STANDARD_NAMES_ FPA_AND_EXPANDED_(                                                                         \
    char @ short @ int @ long @ float @ double @ signed @ unsigned @ const @ static @ bool @ true @ false @ NULL @     \
    INFINITY @ HUGE_VAL @ HUGE_VALF @ NAN @ CHAR_MIN @ CHAR_MAX @ M_E @ M_LOG2E @ M_LOG10E @ M_LN2 @ M_LN10 @ M_PI @   \
    M_PI_2 @ M_PI_4 @ M_1_PI @ M_2_PI @ M_2_SQRTPI @ M_SQRT2 @ M_SQRT1_2 @ DBL_MAX @ DBL_MIN @ DBL_TRUE_MIN @          \
    DBL_EPSILON @ DBL_MANT_DIG @ DBL_DIG @ DBL_MAX_EXP @ DBL_MIN_EXP @ FLT_MAX @ FLT_MIN @ FLT_EPSILON @               \
    FLT_MANT_DIG @ FLT_RADIX @ CHAR_BIT @ SCHAR_MIN @ SCHAR_MAX @ UCHAR_MAX @ SHRT_MIN @ SHRT_MAX @ USHRT_MAX @        \
    INT_MIN @ INT_MAX @ UINT_MAX @ LONG_MIN @ LONG_MAX @ ULONG_MAX @ LLONG_MIN @ LLONG_MAX @ ULLONG_MAX @ SIZE_MAX @   \
    PTRDIFF_MAX @ INT8_MIN @ INT8_MAX @ UINT8_MAX @ INT16_MIN @ INT16_MAX @ UINT16_MAX @ INT32_MIN @ INT32_MAX @       \
    UINT32_MAX @ INT64_MIN @ INT64_MAX @ UINT64_MAX @ int8_t @ uint8_t @ int16_t @ uint16_t @ int32_t @ uint32_t @     \
    int64_t @ intmax_t @ intptr_t @ ptrdiff_t @ ssize_t @ uint64_t @ uintmax_t @ uintptr_t @ size_t @ int_least8_t @   \
    int_fast8_t @ uint_least8_t @ uint_fast8_t @ int_least16_t @ uint_least16_t @ ushort @ int_least32_t @             \
    uint_least32_t @ uint @ int_least64_t @ int_fast64_t @ uint_least64_t @ uint_fast64_t @ ulong @ int_fast16_t @     \
    int_fast32_t @ uint_fast16_t @ uint_fast32_t @ sqrt(_1) @ fabs(_1) @ floor(_1) @ ceil(_1) @ trunc(_1) @            \
    round(_1) @ rint(_1) @ nearbyint(_1) @ logb(_1) @ sqrtf(_1) @ fabsf(_1) @ floorf(_1) @ ceilf(_1) @ truncf(_1) @    \
    roundf(_1) @ rintf(_1) @ nearbyintf(_1) @ logbf(_1) @ fmod(_1,_2) @ remainder(_1,_2) @ fdim(_1,_2) @               \
    nextafter(_1,_2) @ copysign(_1,_2) @ fmin(_1,_2) @ fmax(_1,_2) @ fmodf(_1,_2) @ remainderf(_1,_2) @                \
    fdimf(_1,_2) @ nextafterf(_1,_2) @ copysignf(_1,_2) @ fminf(_1,_2) @ fmaxf(_1,_2) @ fma(_1,_2,_3) @ modf(_1,_2) @  \
    ldexp(_1,_2) @ scalbn(_1,_2) @ frexp(_1,_2) @ fmaf(_1,_2,_3) @ modff(_1,_2) @ ldexpf(_1,_2) @ scalbnf(_1,_2) @     \
    frexpf(_1,_2) @ lround(_1) @ llround(_1) @ lrint(_1) @ llrint(_1) @ lroundf(_1) @ lrintf(_1) @ labs(_1) @          \
    llabs(_1) @ ilogb(_1) @ signbit(_1) @ isnan(_1) @ isfinite(_1) @ isinf(_1) @ isnormal(_1) @ isless(_1,_2) @        \
    islessequal(_1,_2) @ isgreater(_1,_2) @ isgreaterequal(_1,_2) @ isunordered(_1,_2) @ abs(_1) @ memset(_1,_2,_3) @  \
    memcpy(_1,_2,_3) @ memmove(_1,_2,_3) @                                                                             \
    )
// clang-format on

#endif
