/* What a body may use of the headers of C, GMP, MPFR and MPC, as they are on 64-bit Linux. */
#include <float.h>
#include <limits.h>
#include <math.h>

#include "translate/token.h"

#define MPC_MODE(re, im) "#define MPC_RND" #re #im " MPC_RND(MPFR_RND" #re ", MPFR_RND" #im ")\n"
#define MPC_MODES(re) MPC_MODE(re, N) MPC_MODE(re, Z) MPC_MODE(re, U) MPC_MODE(re, D) MPC_MODE(re, A)
#define SAME(name) "#define " #name " " STRING(name) "\n"
#define STRING(...) #__VA_ARGS__

#if INT_FAST32_MAX > INT_MAX
#define FAST "long"
#else
#define FAST "int"
#endif

/* A name that is added here, unless it is GMP's, MPFR's or MPC's, also goes in include/fpa/parallel_names.h. */
/* clang-format off */
const char fpi_prelude_macros[] =
    "#define NULL ((void *)0)\n"
    "#define assert(e) __fpa_assert(e)\n"
    "#define INFINITY __builtin_inff()\n"
    "#define HUGE_VAL __builtin_inf()\n"
    "#define HUGE_VALF __builtin_inff()\n"
    "#define NAN __builtin_nanf(\"\")\n"
    SAME(M_E) SAME(M_LOG2E) SAME(M_LOG10E) SAME(M_LN2) SAME(M_LN10) SAME(M_PI) SAME(M_PI_2) SAME(M_PI_4) SAME(M_1_PI)
    SAME(M_2_PI) SAME(M_2_SQRTPI) SAME(M_SQRT2) SAME(M_SQRT1_2)
    SAME(DBL_MAX) SAME(DBL_MIN) SAME(DBL_TRUE_MIN) SAME(DBL_EPSILON) SAME(DBL_MANT_DIG) SAME(DBL_DIG) SAME(DBL_MAX_EXP)
    SAME(DBL_MIN_EXP) SAME(FLT_MAX) SAME(FLT_MIN) SAME(FLT_EPSILON) SAME(FLT_MANT_DIG) SAME(FLT_RADIX)
    SAME(CHAR_BIT) SAME(SCHAR_MIN) SAME(SCHAR_MAX) SAME(UCHAR_MAX) SAME(SHRT_MIN) SAME(SHRT_MAX) SAME(USHRT_MAX)
    SAME(INT_MIN) SAME(INT_MAX) SAME(UINT_MAX) SAME(LONG_MIN) SAME(LONG_MAX) SAME(ULONG_MAX) SAME(LLONG_MIN)
    SAME(LLONG_MAX) SAME(ULLONG_MAX) SAME(SIZE_MAX) SAME(PTRDIFF_MAX)
    SAME(INT8_MIN) SAME(INT8_MAX) SAME(UINT8_MAX) SAME(INT16_MIN) SAME(INT16_MAX) SAME(UINT16_MAX)
    SAME(INT32_MIN) SAME(INT32_MAX) SAME(UINT32_MAX) SAME(INT64_MIN) SAME(INT64_MAX) SAME(UINT64_MAX)
    "#define CHAR_MIN ((char)-1 < 0 ? -128 : 0)\n"
    "#define CHAR_MAX ((char)-1 < 0 ? 127 : 255)\n"
    "#define INT32_C(n) n\n"
    "#define UINT32_C(n) n##U\n"
    "#define INT64_C(n) n##L\n"
    "#define UINT64_C(n) n##UL\n"
    SAME(GMP_RNDN) SAME(GMP_RNDZ) SAME(GMP_RNDU) SAME(GMP_RNDD) SAME(GMP_NUMB_BITS)
    SAME(MPFR_PREC_MIN) SAME(MPFR_PREC_MAX) SAME(MPFR_EMIN_DEFAULT) SAME(MPFR_EMAX_DEFAULT)
    SAME(MPFR_EMIN_MIN) SAME(MPFR_EMIN_MAX) SAME(MPFR_EMAX_MIN) SAME(MPFR_EMAX_MAX)
    SAME(MPFR_FLAGS_UNDERFLOW) SAME(MPFR_FLAGS_OVERFLOW) SAME(MPFR_FLAGS_NAN) SAME(MPFR_FLAGS_INEXACT)
    SAME(MPFR_FLAGS_ERANGE) SAME(MPFR_FLAGS_DIVBY0) SAME(MPFR_FLAGS_ALL)
    "#define MPFR_DECL_INIT(x, p) mpfr_t x; mpfr_init2(x, p)\n"
    "#define MPFR_SIGN(x) ((x)->_mpfr_sign)\n"
    "#define mpfr_cmp_abs mpfr_cmpabs\n"
    "#define mpc_realref(z) ((z)->re)\n"
    "#define mpc_imagref(z) ((z)->im)\n"
    "#define MPC_RND(re, im) ((int)(re) + 16 * (int)(im))\n"
    "#define MPC_RND_RE(mode) ((mode) & 15)\n"
    "#define MPC_RND_IM(mode) ((mode) >> 4)\n"
    "#define MPC_INEX_RE(code) (((code) & 3) == 2 ? -1 : ((code) & 3) != 0)\n"
    "#define MPC_INEX_IM(code) ((code) >> 2 == 2 ? -1 : (code) >> 2 != 0)\n"
    MPC_MODES(N) MPC_MODES(Z) MPC_MODES(U) MPC_MODES(D) MPC_MODES(A);

/* The functions are those of Libc in kernels/body/dialect.cuh, but for the aliases in call.c. */
const char fpi_prelude_declarations[] =
    "typedef signed char int8_t; typedef unsigned char uint8_t; typedef short int16_t; typedef unsigned short uint16_t;"
    "typedef int int32_t, mpc_rnd_t, mpfr_sign_t; typedef unsigned uint32_t, mpfr_flags_t;"
    "typedef long int64_t, intmax_t, intptr_t, ptrdiff_t, ssize_t, mpfr_prec_t, mp_prec_t, mpfr_exp_t, mp_exp_t,"
    "  mp_size_t, mpfr_long;"
    "typedef unsigned long uint64_t, uintmax_t, uintptr_t, size_t, mpfr_uprec_t, mpfr_uexp_t, mpfr_ulong, mp_limb_t,"
    "  mp_bitcnt_t;"
    "typedef int8_t int_least8_t, int_fast8_t; typedef uint8_t uint_least8_t, uint_fast8_t;"
    "typedef short int_least16_t; typedef uint16_t uint_least16_t, ushort;"
    "typedef int int_least32_t; typedef unsigned uint_least32_t, uint;"
    "typedef long int_least64_t, int_fast64_t; typedef size_t uint_least64_t, uint_fast64_t, ulong;"
    "typedef " FAST " int_fast16_t, int_fast32_t; typedef unsigned " FAST " uint_fast16_t, uint_fast32_t;"
    "typedef enum { MPFR_RNDN, MPFR_RNDZ, MPFR_RNDU, MPFR_RNDD, MPFR_RNDA, MPFR_RNDF, MPFR_RNDNA = -1 }"
    "  mpfr_rnd_t, mp_rnd_t;"
    "typedef enum { MPFR_FREE_LOCAL_CACHE = 1, MPFR_FREE_GLOBAL_CACHE } mpfr_free_cache_t;"
    "typedef __mpfr_struct mpfr_t[1], *mpfr_ptr; typedef const __mpfr_struct *mpfr_srcptr;"
    "typedef struct __mpc_struct { mpfr_t re, im; } __mpc_struct, mpc_t[1], *mpc_ptr;"
    "typedef const __mpc_struct *mpc_srcptr;"
    "typedef __gmp_object mpz_t[1], mpq_t[1], mpf_t[1], gmp_randstate_t[1], *mpz_ptr, *mpq_ptr, *mpf_ptr;"
    "typedef const __gmp_object *mpz_srcptr, *mpq_srcptr, *mpf_srcptr;"
    "typedef double __d1(double), __d2(double, double); typedef float __f1(float), __f2(float, float);"
    "__d1 sqrt, fabs, floor, ceil, trunc, round, rint, nearbyint, logb;"
    "__f1 sqrtf, fabsf, floorf, ceilf, truncf, roundf, rintf, nearbyintf, logbf;"
    "__d2 fmod, remainder, fdim, nextafter, copysign, fmin, fmax;"
    "__f2 fmodf, remainderf, fdimf, nextafterf, copysignf, fminf, fmaxf;"
    "double fma(double, double, double), modf(double, double *), ldexp(double, int), scalbn(double, int),"
    "  frexp(double, int *), __builtin_inf(void), __builtin_huge_val(void);"
    "float fmaf(float, float, float), modff(float, float *), ldexpf(float, int), scalbnf(float, int),"
    "  frexpf(float, int *), __builtin_inff(void), __builtin_huge_valf(void);"
    "long lround(double), llround(double), lrint(double), llrint(double), lroundf(float), lrintf(float),"
    "  labs(long), llabs(long), __builtin_expect(long, long);"
    "int ilogb(double), signbit(double), isnan(double), isfinite(double), isinf(double), __builtin_isinf_sign(double),"
    "  isnormal(double), isnormalf(float), isless(double, double), islessequal(double, double),"
    "  isgreater(double, double), isgreaterequal(double, double), isunordered(double, double), abs(int),"
    "  __builtin_clz(unsigned), __builtin_clzl(size_t), __builtin_clzll(size_t),"
    "  __builtin_ctz(unsigned), __builtin_ctzl(size_t), __builtin_ctzll(size_t),"
    "  __builtin_popcount(unsigned), __builtin_popcountl(size_t), __builtin_popcountll(size_t),"
    "  __builtin_parity(unsigned), __builtin_parityl(size_t), __builtin_parityll(size_t),"
    "  __builtin_ffs(int), __builtin_ffsl(long), __builtin_ffsll(long);"
    "void *memset(void *, int, size_t), *memcpy(void *, const void *, size_t), *memmove(void *, const void *, size_t);";
/* clang-format on */
