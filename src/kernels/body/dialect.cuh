// What the translated text of a loop body uses besides MPFR and Run. See docs/internals/translation.md.
#pragma once

#include "warp/ptx.cuh"

#ifdef __CUDACC__
#define FPA_LIBM(name) ::name
#else
#define FPA_LIBM(name) __builtin_##name
#endif

namespace fpa::body::c {

using size_t = unsigned long;
using ptrdiff_t = long;
using mpfr_prec_t = long;
using mpfr_exp_t = long;
using mpfr_flags_t = unsigned;
using mpfr_rnd_t = int;
using mpc_rnd_t = int;
enum : int { MPFR_RNDN, MPFR_RNDZ, MPFR_RNDU, MPFR_RNDD, MPFR_RNDA, MPFR_RNDF, MPFR_RNDNA = -1 };

// With these, every declaration is a type followed by a name.
template <class T, size_t Length>
using ArrayOf = T[Length];
template <class Result, class... Parameters>
using FunctionOf = Result(Parameters...);

// Stands for each of GMP's types. No kernel has GMP's functions, so none looks inside.
struct GmpObject {
    long unused;
};

// A void * on its way to a function of MPFR, whose prototype the translator does not know.
struct FromVoid {
    const void *address;

    template <class T>
    FPA_DEVICE operator T *() const
    {
        return static_cast<T *>(const_cast<void *>(address));
    }
};

// Assignment to a local, which may be an array.
template <class T>
FPA_DEVICE T &fill_local(T &to, const T &from)
{
    return to = from;
}

template <class T, size_t Length>
FPA_DEVICE ArrayOf<T, Length> &fill_local(T (&to)[Length], const T (&from)[Length])
{
    for (size_t i = 0; i < Length; i++) fill_local(to[i], from[i]);
    return to;
}

// A union that is initialised through a later member than its first.
template <class T>
struct Exactly {
    using Type = T;
};

template <class Union, class Member>
FPA_DEVICE Union with_member(Member Union::*member, const typename Exactly<Member>::Type &value)
{
    Union whole = {};
    fill_local(whole.*member, value);
    return whole;
}

// The functions of C's library whose results are exact or correctly rounded, and so are the host's. Where C leaves a
// result to the platform, the iteration leaves for the host. src/translate/prelude.c has their prototypes.
// NOLINTBEGIN(readability-non-const-parameter): it misses the stores through Run::target
template <class Run>
struct Libc {
    // C's conversion, which a GPU saturates and a CPU may not.
    template <class T>
    static FPA_DEVICE constexpr T to_integer(double x)
    {
        constexpr bool is_signed = T(-1) < T(0);
        constexpr double half = double(1UL << (8 * sizeof(T) - 1));
        if (!(is_signed ? x >= -half && x < half : x > -1 && x < 2 * half)) Run::leave();
        return T(x);
    }

#define FPA_UNARY(name)                                                                                                \
    static FPA_DEVICE double name(double x)                                                                            \
    {                                                                                                                  \
        return FPA_LIBM(name)(x);                                                                                      \
    }                                                                                                                  \
    static FPA_DEVICE float name##f(float x)                                                                           \
    {                                                                                                                  \
        return FPA_LIBM(name##f)(x);                                                                                   \
    }
#define FPA_BINARY(name)                                                                                               \
    static FPA_DEVICE double name(double x, double y)                                                                  \
    {                                                                                                                  \
        return FPA_LIBM(name)(x, y);                                                                                   \
    }                                                                                                                  \
    static FPA_DEVICE float name##f(float x, float y)                                                                  \
    {                                                                                                                  \
        return FPA_LIBM(name##f)(x, y);                                                                                \
    }
    FPA_UNARY(sqrt)
    FPA_UNARY(fabs)
    FPA_UNARY(floor)
    FPA_UNARY(ceil)
    FPA_UNARY(trunc)
    FPA_UNARY(round)
    FPA_UNARY(rint)
    FPA_UNARY(nearbyint)
    FPA_UNARY(logb)
    FPA_BINARY(fmod)
    FPA_BINARY(remainder)
    FPA_BINARY(fdim)
    FPA_BINARY(nextafter)
#undef FPA_UNARY
#undef FPA_BINARY

    static FPA_DEVICE double fma(double x, double y, double z)
    {
        return FPA_LIBM(fma)(x, y, z);
    }
    static FPA_DEVICE float fmaf(float x, float y, float z)
    {
        return FPA_LIBM(fmaf)(x, y, z);
    }
    static FPA_DEVICE double modf(double x, double *whole)
    {
        Run::target(*whole) = trunc(x);
        return fraction(x);
    }
    static FPA_DEVICE float modff(float x, float *whole)
    {
        Run::target(*whole) = truncf(x);
        return float(fraction(x));
    }

    // Scaling is exact unless the result is subnormal, where libraries have been known to round twice.
    static FPA_DEVICE double ldexp(double x, int n)
    {
        const double scaled = FPA_LIBM(ldexp)(x, n);
        if (x != 0 && fabs(scaled) <= 0x1p-1022) Run::leave();
        return scaled;
    }
    static FPA_DEVICE float ldexpf(float x, int n)
    {
        return float(ldexp(x, n));
    }

    static FPA_DEVICE double frexp(double x, int *exponent)
    {
        if (!isfinite(x)) Run::leave();
        int n = 0;
        const double significand = FPA_LIBM(frexp)(x, &n);
        Run::target(*exponent) = n;
        return significand;
    }
    static FPA_DEVICE float frexpf(float x, int *exponent)
    {
        return float(frexp(x, exponent));
    }

    static FPA_DEVICE int ilogb(double x)
    {
        return to_integer<int>(logb(x));
    }
    static FPA_DEVICE long lround(double x)
    {
        return to_integer<long>(round(x));
    }
    static FPA_DEVICE long lrint(double x)
    {
        return to_integer<long>(rint(x));
    }

    // The sign of a NaN that an operation made depends on the processor.
    static FPA_DEVICE int signbit(double x)
    {
        if (isnan(x)) Run::leave();
        return int(ptx::double_to_bits(x) >> 63);
    }
    static FPA_DEVICE double copysign(double x, double y)
    {
        return signbit(y) ? -fabs(x) : fabs(x);
    }
    static FPA_DEVICE float copysignf(float x, float y)
    {
        return float(copysign(x, y));
    }

    // Of +0 and -0, the host may give either.
    static FPA_DEVICE double fmin(double x, double y)
    {
        if (x == y && signbit(x) != signbit(y)) Run::leave();
        return x < y || isnan(y) ? x : y;
    }
    static FPA_DEVICE double fmax(double x, double y)
    {
        return -fmin(-x, -y);
    }
    static FPA_DEVICE float fminf(float x, float y)
    {
        return float(fmin(x, y));
    }
    static FPA_DEVICE float fmaxf(float x, float y)
    {
        return float(fmax(x, y));
    }

    static FPA_DEVICE double inf()
    {
        return ptx::bits_to_double(0x7ff0000000000000);
    }
    static FPA_DEVICE float inff()
    {
        return float(inf());
    }
    static FPA_DEVICE double nan()
    {
        return ptx::bits_to_double(0x7ff8000000000000);
    }
    static FPA_DEVICE float nanf()
    {
        return float(nan());
    }
    static FPA_DEVICE int isnan(double x)
    {
        return x != x;
    } // NOLINT(misc-redundant-expression)
    static FPA_DEVICE int isfinite(double x)
    {
        return fabs(x) < inf();
    }
    static FPA_DEVICE int isinf(double x)
    {
        return fabs(x) == inf();
    }
    static FPA_DEVICE int isinf_sign(double x)
    {
        return x < 0 ? -isinf(x) : isinf(x);
    }
    static FPA_DEVICE int isnormal(double x)
    {
        return isfinite(x) && fabs(x) >= 0x1p-1022;
    }
    static FPA_DEVICE int isnormalf(float x)
    {
        return isfinite(x) && fabsf(x) >= 0x1p-126F;
    }
    static FPA_DEVICE int isless(double x, double y)
    {
        return x < y;
    }
    static FPA_DEVICE int islessequal(double x, double y)
    {
        return x <= y;
    }
    static FPA_DEVICE int isgreater(double x, double y)
    {
        return x > y;
    }
    static FPA_DEVICE int isgreaterequal(double x, double y)
    {
        return x >= y;
    }
    static FPA_DEVICE int isunordered(double x, double y)
    {
        return isnan(x) || isnan(y);
    }

    static FPA_DEVICE int abs(int x)
    {
        return x < 0 ? -x : x;
    }
    static FPA_DEVICE long labs(long x)
    {
        return x < 0 ? -x : x;
    }
    static FPA_DEVICE long expect(long x, long /*likely*/)
    {
        return x;
    }

    static FPA_DEVICE int clzl(unsigned long x)
    {
        if (x == 0) Run::leave();
        return x >> 32 ? ptx::leading_zeros(uint32_t(x >> 32)) : 32 + ptx::leading_zeros(uint32_t(x));
    }
    static FPA_DEVICE int clz(unsigned x)
    {
        return clzl(x) - 32;
    }
    static FPA_DEVICE int ctzl(unsigned long x)
    {
        return 63 - clzl(x & (0 - x));
    }
    static FPA_DEVICE int ffsl(long x)
    {
        return x ? ctzl(size_t(x)) + 1 : 0;
    }
    static FPA_DEVICE int parityl(unsigned long x)
    {
        return popcountl(x) & 1;
    }
    static FPA_DEVICE int popcountl(unsigned long x)
    {
        int count = 0;
        for (; x; x &= x - 1) count++;
        return count;
    }

    // C++'s, for scalars.
    template <class T>
    static FPA_DEVICE T min(T a, T b)
    {
        return b < a ? b : a;
    }
    template <class T>
    static FPA_DEVICE T max(T a, T b)
    {
        return a < b ? b : a;
    }
    template <class T>
    static FPA_DEVICE void swap(T &a, T &b)
    {
        const T first = a, second = b;
        Run::target(a) = second;
        Run::target(b) = first;
    }

    // These two take plain data only.
    static FPA_DEVICE void *memset(void *to, int byte, size_t size)
    {
        auto *bytes = static_cast<unsigned char *>(to);
        for (size_t i = 0; i < size; i++) Run::target(Run::at(bytes, i)) = static_cast<unsigned char>(byte);
        return to;
    }

    static FPA_DEVICE void *memmove(void *to, const void *from, size_t size)
    {
        auto *bytes = static_cast<unsigned char *>(to);
        const auto *source = static_cast<const unsigned char *>(from);
        for (size_t k = 0; k < size; k++) {
            const size_t i = to < from ? k : size - 1 - k;
            Run::target(Run::at(bytes, i)) = Run::at(source, i);
        }
        return to;
    }

private:
    static FPA_DEVICE double fraction(double x)
    {
        return copysign(isinf(x) ? 0 : x - trunc(x), x);
    }
};
// NOLINTEND(readability-non-const-parameter)

} // namespace fpa::body::c

#undef FPA_LIBM
