/* fpa: arrays of multiple-precision floats on the GPU, bit for bit as MPFR computes them.
 *
 * Every call follows these rules; docs/reference/floats.md has the details.
 *  - The destination comes first and the rounding mode last.
 *  - A host buffer has one entry per element, row-major. Calls are asynchronous, but done with it when they return.
 *  - An array is rows x cols, and a plain one 1 x count. A source's dimension of 1 stretches to the destination's.
 *  - Operands may overlap in any way: the result is as if the sources were read first.
 *  - Every operand has its own precision. The exact result is rounded once.
 *  - A refused call keeps every value, calls the error handler and returns its status. Under the default handler it
 *    also marks what it would have written as stale, so that the error reaches the read-back: see fpa_clear_stale.
 */
#ifndef FPA_H
#define FPA_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <mpfr.h>

#define FPA_VERSION_MAJOR 0
#define FPA_VERSION_MINOR 1
#define FPA_VERSION_PATCH 0

#if defined(__GNUC__)
#define FPA_API __attribute__((visibility("default")))
#else
#define FPA_API
#endif

/* Callers get a warning for a null buffer. The library is built without the attribute, so its own checks survive. */
#if defined(__GNUC__) && !defined(FPA_BUILDING)
#define FPA_NONNULL(...) __attribute__((nonnull(__VA_ARGS__)))
#else
#define FPA_NONNULL(...)
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Types ---- */

/* A handle, declared and passed like mpfr_t. It is empty after a failed init and after a clear. */
typedef struct fpa_handle {
    struct fpa_array *array;
} fpa_t[1];
typedef struct fpa_handle *fpa_ptr;
typedef const struct fpa_handle *fpa_srcptr;

/* A recorded loop's handle. It is empty after a failed begin and after a clear. Clear it after a failed end too. */
typedef struct fpa_loop_handle {
    struct fpa_loop *loop;
} fpa_loop_t[1];
typedef struct fpa_loop_handle *fpa_loop_ptr;
typedef const struct fpa_loop_handle *fpa_loop_srcptr;

/* The most calls in one recording, and the deepest nesting of fpa_repeat_begin. */
#define FPA_LOOP_CALLS_MAX 1024
#define FPA_LOOP_DEPTH_MAX 7

/* The most axes of an array. */
#define FPA_RANK_MAX 8

typedef long fpa_prec_t;
#define FPA_PREC_MIN 1
#define FPA_PREC_MAX 65536

/* Rounding modes, with MPFR's values. */
typedef enum {
    FPA_RNDN = 0,   /* to nearest, ties to even */
    FPA_RNDZ = 1,   /* toward zero */
    FPA_RNDU = 2,   /* toward +Inf */
    FPA_RNDD = 3,   /* toward -Inf */
    FPA_RNDNA = -1, /* to nearest, ties away from zero */
    FPA_RNDA = 4    /* away from zero */
} fpa_rm_t;

typedef enum {
    FPA_OK = 0,
    FPA_EINVAL,  /* a null or empty handle, a null buffer, an unknown mode, base or option, a precision under 1 */
    FPA_ESHAPE,  /* lengths or shapes that do not agree, an index outside the array */
    FPA_ELIMIT,  /* past a stated limit: a precision over FPA_PREC_MAX, a size that overflows */
    FPA_ENOMEM,  /* the host or the device has too little memory */
    FPA_EDEVICE, /* the back end is unusable, or the device failed */
    FPA_EIO,     /* a file could not be read or written */
    FPA_EPARSE,  /* malformed text */
    FPA_EDOMAIN, /* a value that the call is not defined for */
    FPA_ESTALE   /* a source that an earlier call, which was refused, should have written */
} fpa_status_t;

/* Flags, with MPFR's values. */
#define FPA_FLAG_UNDERFLOW 1U
#define FPA_FLAG_OVERFLOW 2U
#define FPA_FLAG_NAN 4U
#define FPA_FLAG_INEXACT 8U
#define FPA_FLAG_ERANGE 16U
#define FPA_FLAG_DIVBY0 32U

/* By default an underflow to zero gives +-1/inf, which computes as MPFR's zero but which fpa_classify can find. */
#define FPA_OPT_MPFR_UNDERFLOW 1U /* it gives a plain +-0 */
#define FPA_OPT_DIV0_NAN 2U       /* x/0 gives NaN, and not +-Inf */
#define FPA_OPT_INFINITESIMAL 4U  /* 1/inf computes as a number that is under all others but not zero */
#define FPA_OPT_CHECKED 8U /* the thread checks its statuses: refusals mark nothing stale, and skip the handler */

/* What fpa_classify reports. After NaN, the order is that of the values. TINY is 1/inf: a zero that
 * comes from an underflow. */
enum {
    FPA_CLASS_NAN,
    FPA_CLASS_NEG_INF,
    FPA_CLASS_NEG,
    FPA_CLASS_NEG_TINY,
    FPA_CLASS_NEG_ZERO,
    FPA_CLASS_POS_ZERO,
    FPA_CLASS_POS_TINY,
    FPA_CLASS_POS,
    FPA_CLASS_POS_INF
};

/* ---- Run time ---- */

/* The library's version, such as "0.1.0". */
FPA_API const char *fpa_version(void);

/* "cuda", "cpu" or "emulator". If FPA_BACKEND names one that is unusable, reports that error and returns "none". */
FPA_API const char *fpa_backend_name(void);

/* Writes "name: value" lines on the back end and why it was chosen, the card, versions and the kernel cache. */
FPA_API fpa_status_t fpa_write_info(FILE *f) FPA_NONNULL(1);

/* The message of this thread's last refused call, or "". */
FPA_API const char *fpa_last_error(void);

/* Replaces the process's error handler. NULL is silent. The default one prints the message to stderr, unless it is a
 * repeat. A program that sets any handler deals with its errors itself, and no array is marked stale from then on. */
FPA_API void fpa_set_error_handler(void (*handler)(fpa_status_t, const char *message, void *user), void *user);

/* Waits for this thread's stream, and reports a device fault. */
FPA_API fpa_status_t fpa_sync(void);

/* The number of devices that the back end in use has. The CPU back end has none. */
FPA_API int fpa_device_count(void);

/* The device for this thread's calls. A change takes them to its default stream, and 0 is valid on every back end.
 * Arrays stay where they were made. fpa_set and mpa_set copy between devices, and wait; every other call refuses to
 * read or write an array of another device. */
FPA_API fpa_status_t fpa_set_device(int device);
FPA_API int fpa_get_device(void);

/* Sends this thread's calls to a cudaStream_t, ordered after those on the old one. NULL is the legacy default. */
FPA_API fpa_status_t fpa_set_stream(void *cuda_stream);
FPA_API void *fpa_get_stream(void);

/* The FPA_FLAG_ bits that any element of this thread's calls has raised since they were cleared. Getting waits. */
FPA_API fpa_status_t fpa_get_flags(unsigned *flags) FPA_NONNULL(1);
FPA_API fpa_status_t fpa_clear_flags(void);

/* This thread's FPA_OPT_ bits. FPA_OPT_MPFR_UNDERFLOW and FPA_OPT_INFINITESIMAL together are FPA_EINVAL. */
FPA_API fpa_status_t fpa_set_options(unsigned options);
FPA_API unsigned fpa_get_options(void);

/* ---- Arrays ---- */

/* Makes `count`, or rows x cols, NaNs of `prec` bits. */
FPA_API fpa_status_t fpa_init(fpa_ptr r, size_t count, fpa_prec_t prec);
FPA_API fpa_status_t fpa_init_matrix(fpa_ptr r, size_t rows, size_t cols, fpa_prec_t prec);

/* Makes NaNs of `prec` bits, with `rank` axes of these extents, in row-major order. */
FPA_API fpa_status_t fpa_init_shape(fpa_ptr r, int rank, const size_t *extents, fpa_prec_t prec);

/* The number of x's axes, and the extent of one of them. A negative axis counts from the end: -1 is the last. */
FPA_API int fpa_rank(fpa_srcptr x);
FPA_API size_t fpa_extent(fpa_srcptr x, int axis);

/* Empties the handle. It is safe with work pending, and on an empty handle. */
FPA_API void fpa_clear(fpa_ptr x);

/* Lifts the stale mark from x's memory, which its views share, so that its old values can be read. A write to all of
 * that memory, outside a recording, lifts it too, unless it was a change of precision that was refused. Until then a
 * call that reads it is FPA_ESTALE and passes the mark on, and a read-back gives NaN, or 0 for integers. */
FPA_API fpa_status_t fpa_clear_stale(fpa_ptr x);

/* For an empty handle these report an error and return 0. */
FPA_API size_t fpa_count(fpa_srcptr x);
FPA_API size_t fpa_rows(fpa_srcptr x);
FPA_API size_t fpa_cols(fpa_srcptr x);
FPA_API fpa_prec_t fpa_get_prec(fpa_srcptr x);

/* The first makes every element NaN, and the second rounds it. Both are refused for a view, and while a view or a
 * loop holds x. */
FPA_API fpa_status_t fpa_set_prec(fpa_ptr x, fpa_prec_t prec);
FPA_API fpa_status_t fpa_prec_round(fpa_ptr x, fpa_prec_t prec, fpa_rm_t rnd);

/* Exchanges values. Shapes and precisions are exchanged too, but must agree in a recording, for views, and for arrays
 * that a view or a loop holds. */
FPA_API fpa_status_t fpa_swap(fpa_ptr a, fpa_ptr b);

/* From now on, x keeps for each element the sign (-1, 0 or 1) of the ternary value of the call that last wrote it.
 * Getting them from an array that keeps none is FPA_EINVAL. */
FPA_API fpa_status_t fpa_keep_ternary(fpa_ptr x);
FPA_API fpa_status_t fpa_get_ternary(int8_t *out, fpa_srcptr x) FPA_NONNULL(1);

/* ---- Views ----
 *
 * A view shares x's memory and keeps it alive, until fpa_clear. `first` and the steps count x's own elements,
 * row-major, and steps may be negative or 0. A view that two strides over that memory cannot express is refused.
 * One that repeats an element is a source only. */

FPA_API fpa_status_t fpa_init_view(fpa_ptr v, fpa_srcptr x, size_t first, size_t count, ptrdiff_t step);
FPA_API fpa_status_t fpa_init_view2(fpa_ptr v, fpa_srcptr x, size_t first, size_t rows, ptrdiff_t row_step, size_t cols,
                                    ptrdiff_t col_step);
FPA_API fpa_status_t fpa_init_strided(fpa_ptr v, fpa_srcptr x, size_t first, int rank, const size_t *extents,
                                      const ptrdiff_t *steps);
FPA_API fpa_status_t fpa_init_block(fpa_ptr v, fpa_srcptr x, size_t row, size_t col, size_t rows, size_t cols);
FPA_API fpa_status_t fpa_init_transpose(fpa_ptr v, fpa_srcptr x);

/* Slides a view along the array that owns the memory. Bounds are checked when it is used.
 * In a recording it slides the view each time the loop passes here, and leaves the handle where it is. */
FPA_API fpa_status_t fpa_advance(fpa_ptr view, ptrdiff_t elements);

/* r[i] = x[index[i]] for each element of r; and r[index[i]] = x[i] for each of x, where the last duplicate wins. */
FPA_API fpa_status_t fpa_gather(fpa_ptr r, fpa_srcptr x, const size_t *index, fpa_rm_t rnd) FPA_NONNULL(3);
FPA_API fpa_status_t fpa_scatter(fpa_ptr r, fpa_srcptr x, const size_t *index, fpa_rm_t rnd) FPA_NONNULL(3);

/* ---- Arithmetic ----
 *
 * Each element is what the same operation of MPFR gives. */

FPA_API fpa_status_t fpa_set(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_neg(fpa_ptr r, fpa_srcptr x); /* to nearest, if r is too narrow */
FPA_API fpa_status_t fpa_neg_rnd(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_abs(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_sqr(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_sqrt(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_add(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_sub(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_mul(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_div(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd);

/* a * b + c and a * b - c, rounded once. */
FPA_API fpa_status_t fpa_fma(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_srcptr c, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_fms(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_srcptr c, fpa_rm_t rnd);

/* a * b + c * d and a * b - c * d, rounded once. */
FPA_API fpa_status_t fpa_fmma(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_srcptr c, fpa_srcptr d, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_fmms(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_srcptr c, fpa_srcptr d, fpa_rm_t rnd);

/* 1 / sqrt(x). */
FPA_API fpa_status_t fpa_rec_sqrt(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* v is one value for all elements. As in MPFR, an integer 0 has no sign. All but v / x take time linear in the
 * precision. */
FPA_API fpa_status_t fpa_add_ui(fpa_ptr r, fpa_srcptr x, uint64_t v, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_add_si(fpa_ptr r, fpa_srcptr x, int64_t v, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_add_d(fpa_ptr r, fpa_srcptr x, double v, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_sub_ui(fpa_ptr r, fpa_srcptr x, uint64_t v, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_sub_si(fpa_ptr r, fpa_srcptr x, int64_t v, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_sub_d(fpa_ptr r, fpa_srcptr x, double v, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_mul_ui(fpa_ptr r, fpa_srcptr x, uint64_t v, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_mul_si(fpa_ptr r, fpa_srcptr x, int64_t v, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_mul_d(fpa_ptr r, fpa_srcptr x, double v, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_div_ui(fpa_ptr r, fpa_srcptr x, uint64_t v, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_div_si(fpa_ptr r, fpa_srcptr x, int64_t v, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_div_d(fpa_ptr r, fpa_srcptr x, double v, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_ui_sub(fpa_ptr r, uint64_t v, fpa_srcptr x, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_si_sub(fpa_ptr r, int64_t v, fpa_srcptr x, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_d_sub(fpa_ptr r, double v, fpa_srcptr x, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_ui_div(fpa_ptr r, uint64_t v, fpa_srcptr x, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_si_div(fpa_ptr r, int64_t v, fpa_srcptr x, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_d_div(fpa_ptr r, double v, fpa_srcptr x, fpa_rm_t rnd);

/* x * 2^n and x / 2^n. */
FPA_API fpa_status_t fpa_mul_2si(fpa_ptr r, fpa_srcptr x, long n, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_div_2si(fpa_ptr r, fpa_srcptr x, long n, fpa_rm_t rnd);

/* As in MPFR, min and max pass over one NaN, and put -0 under +0. For copysign, NaN is positive. */
FPA_API fpa_status_t fpa_min(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_max(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_copysign(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd);

/* To an integer that r can hold, in one rounding. fpa_round takes ties away from zero. */
FPA_API fpa_status_t fpa_rint(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_floor(fpa_ptr r, fpa_srcptr x);
FPA_API fpa_status_t fpa_ceil(fpa_ptr r, fpa_srcptr x);
FPA_API fpa_status_t fpa_round(fpa_ptr r, fpa_srcptr x);
FPA_API fpa_status_t fpa_trunc(fpa_ptr r, fpa_srcptr x);

/* x less its integer part, with the sign of x. */
FPA_API fpa_status_t fpa_frac(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* The neighbour at x's precision, in place. It is never 1/inf. */
FPA_API fpa_status_t fpa_nextabove(fpa_ptr x);
FPA_API fpa_status_t fpa_nextbelow(fpa_ptr x);

/* ---- Elementary functions (docs/reference/functions.md) ----
 *
 * Correctly rounded, with MPFR's special cases and flags. On a GPU they wait, because an element that the kernel cannot
 * decide is computed by MPFR on the host. */

FPA_API fpa_status_t fpa_exp(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_exp2(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_exp10(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_expm1(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_log(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_log2(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_log10(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_log1p(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_sin(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_cos(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_tan(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_asin(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_acos(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_atan(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_sinh(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_cosh(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_tanh(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_asinh(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_acosh(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_atanh(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_cbrt(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* x^y, x^n, the angle of the point (x, y), and sqrt(x^2 + y^2). */
FPA_API fpa_status_t fpa_pow(fpa_ptr r, fpa_srcptr x, fpa_srcptr y, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_pow_ui(fpa_ptr r, fpa_srcptr x, uint64_t n, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_pow_si(fpa_ptr r, fpa_srcptr x, int64_t n, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_atan2(fpa_ptr r, fpa_srcptr y, fpa_srcptr x, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_hypot(fpa_ptr r, fpa_srcptr x, fpa_srcptr y, fpa_rm_t rnd);

/* Both for the price of one. s and c have one shape, and share no element. */
FPA_API fpa_status_t fpa_sin_cos(fpa_ptr s, fpa_ptr c, fpa_srcptr x, fpa_rm_t rnd);

/* MPFR computes every element of these, on the host and at the CPU's speed. */
FPA_API fpa_status_t fpa_gamma(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_lngamma(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_zeta(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_erf(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_erfc(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* How many elements of this thread's calls and loops a GPU has left to the host so far. On the CPU back end it is 0. */
FPA_API uint64_t fpa_left_to_host(void);

/* ---- Conditions, on the device ---- */

/* r = 1 or 0. As in MPFR, a NaN gives 0 and raises no flag, except that fpa_unordered gives 1. */
FPA_API fpa_status_t fpa_less(fpa_ptr r, fpa_srcptr a, fpa_srcptr b);
FPA_API fpa_status_t fpa_lessequal(fpa_ptr r, fpa_srcptr a, fpa_srcptr b);
FPA_API fpa_status_t fpa_greater(fpa_ptr r, fpa_srcptr a, fpa_srcptr b);
FPA_API fpa_status_t fpa_greaterequal(fpa_ptr r, fpa_srcptr a, fpa_srcptr b);
FPA_API fpa_status_t fpa_equal(fpa_ptr r, fpa_srcptr a, fpa_srcptr b);
FPA_API fpa_status_t fpa_unordered(fpa_ptr r, fpa_srcptr a, fpa_srcptr b);

/* r = 1 where x is a zero of either sign, and 0 elsewhere. 1/inf is one, unless FPA_OPT_INFINITESIMAL is set. */
FPA_API fpa_status_t fpa_zero_p(fpa_ptr r, fpa_srcptr x);

/* r = a where cond is not zero, as fpa_zero_p judges, and b elsewhere. */
FPA_API fpa_status_t fpa_select(fpa_ptr r, fpa_srcptr cond, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd);

/* ---- Inspection ---- */

/* -1, 0 or 1 for each element. A NaN gives 0 and raises FPA_FLAG_ERANGE. */
FPA_API fpa_status_t fpa_sgn(int32_t *out, fpa_srcptr x) FPA_NONNULL(1);
FPA_API fpa_status_t fpa_cmp(int32_t *out, fpa_srcptr a, fpa_srcptr b) FPA_NONNULL(1);
FPA_API fpa_status_t fpa_cmpabs(int32_t *out, fpa_srcptr a, fpa_srcptr b) FPA_NONNULL(1);
FPA_API fpa_status_t fpa_cmp_ui(int32_t *out, fpa_srcptr x, uint64_t v) FPA_NONNULL(1);
FPA_API fpa_status_t fpa_cmp_si(int32_t *out, fpa_srcptr x, int64_t v) FPA_NONNULL(1);
FPA_API fpa_status_t fpa_cmp_d(int32_t *out, fpa_srcptr x, double v) FPA_NONNULL(1);

/* An FPA_CLASS_ value for each element. */
FPA_API fpa_status_t fpa_classify(int32_t *out, fpa_srcptr x) FPA_NONNULL(1);

/* Each element's exponent, as MPFR counts it. One that is not a regular number gives 0 and raises FPA_FLAG_ERANGE. */
FPA_API fpa_status_t fpa_get_exp(long *out, fpa_srcptr x) FPA_NONNULL(1);

/* How many elements are not zero, as fpa_zero_p judges. NaN is among them. */
FPA_API fpa_status_t fpa_count_nonzero(size_t *n, fpa_srcptr x) FPA_NONNULL(1);

/* The first `capacity` of their positions, ascending. *found counts them all, so it may exceed `capacity`. */
FPA_API fpa_status_t fpa_find(size_t *index, size_t capacity, size_t *found, fpa_srcptr x) FPA_NONNULL(3);

/* ---- Reductions (docs/reference/linear-algebra.md) ----
 *
 * r's shape picks the axis: one element for the whole array, rows x 1 for each row, and 1 x cols for each column.
 * None of these, and none of the calls on matrices, can be recorded. */

/* Exact, and then rounded once, so the order of the terms changes no bit. No terms give +0. */
FPA_API fpa_status_t fpa_sum(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* The same for the exact products. Two vectors of one length may each be a row or a column. Otherwise one of a and b
 * has the full shape, and the other stretches to it. */
FPA_API fpa_status_t fpa_dot(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd);

/* As fpa_max and fpa_min over all the terms: NaN only if all are NaN, or if there are none. */
FPA_API fpa_status_t fpa_reduce_max(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_reduce_min(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* The row-major position of the first NaN, or else of the first element of the greatest size. x is not empty. */
FPA_API fpa_status_t fpa_argmax_abs(size_t *index, fpa_srcptr x) FPA_NONNULL(1);

/* ---- Matrices ----
 *
 * A plain array of n elements also serves as an n x 1 matrix. */

/* c = a b, c + a b and c - a b. Each entry is exact, and then rounded once. */
FPA_API fpa_status_t fpa_matmul(fpa_ptr c, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_addmatmul(fpa_ptr c, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_submatmul(fpa_ptr c, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd);

/* Factorisations of square matrices, in place. They and the solves round to nearest, and give the same bits on every
 * back end, though not in every release. A pivot that is not a regular number, or in Cholesky's a negative one, is
 * FPA_EDOMAIN with its index, and leaves the matrix partly overwritten. They wait.
 *
 * The first two use the lower triangle alone. a = L D L^T without pivoting, with D on the diagonal and L's ones left
 * out; `negative_pivots` counts D's negative entries, and may be NULL. a = L L^T. P a = L U, where step i exchanged
 * rows i and pivots[i]. */
FPA_API fpa_status_t fpa_ldl(fpa_ptr a, size_t *negative_pivots);
FPA_API fpa_status_t fpa_cholesky(fpa_ptr a);
FPA_API fpa_status_t fpa_lu(fpa_ptr a, size_t *pivots) FPA_NONNULL(2);

/* These replace b, which is n x k, with the solution. A divisor on the diagonal that is not a regular number is
 * FPA_EDOMAIN, with its index. */
FPA_API fpa_status_t fpa_ldl_solve(fpa_ptr b, fpa_srcptr ldl);
FPA_API fpa_status_t fpa_lu_solve(fpa_ptr b, fpa_srcptr lu, const size_t *pivots) FPA_NONNULL(3);

/* Solves with t's lower triangle, unless `how` has some of these. */
#define FPA_UPPER 1U     /* the upper triangle */
#define FPA_TRANSPOSE 2U /* the transpose of that triangle */
#define FPA_UNIT 4U      /* the diagonal counts as ones, and is not read */
FPA_API fpa_status_t fpa_solve_triangular(fpa_ptr b, fpa_srcptr t, unsigned how);

/* ---- Import and export ---- */

/* Unlike MPFR's, these four take a value for each element; see fpa_fill_ui. They round to nearest. */
FPA_API fpa_status_t fpa_set_ui(fpa_ptr r, const uint64_t *v) FPA_NONNULL(2);
FPA_API fpa_status_t fpa_set_si(fpa_ptr r, const int64_t *v) FPA_NONNULL(2);
FPA_API fpa_status_t fpa_set_float(fpa_ptr r, const float *v) FPA_NONNULL(2);
FPA_API fpa_status_t fpa_set_double(fpa_ptr r, const double *v) FPA_NONNULL(2);

/* Doubles and floats in any mode. Getting rounds once, also to a subnormal number, and 1/inf gives 0. */
FPA_API fpa_status_t fpa_set_d(fpa_ptr r, const double *v, fpa_rm_t rnd) FPA_NONNULL(2);
FPA_API fpa_status_t fpa_get_d(double *v, fpa_srcptr x, fpa_rm_t rnd) FPA_NONNULL(1);
FPA_API fpa_status_t fpa_get_flt(float *v, fpa_srcptr x, fpa_rm_t rnd) FPA_NONNULL(1);

/* x is v * 2^exp, with |v| in [0.5, 1). Where x is not a regular number, exp is 0. */
FPA_API fpa_status_t fpa_get_d_2exp(double *v, long *exp, fpa_srcptr x, fpa_rm_t rnd) FPA_NONNULL(1, 2);

/* What does not fit gives the nearest end of the range, NaN gives 0, and both raise FPA_FLAG_ERANGE. */
FPA_API fpa_status_t fpa_get_si(int64_t *v, fpa_srcptr x, fpa_rm_t rnd) FPA_NONNULL(1);
FPA_API fpa_status_t fpa_get_ui(uint64_t *v, fpa_srcptr x, fpa_rm_t rnd) FPA_NONNULL(1);

/* v is device memory (host memory on the CPU back end), and is used in the order of this thread's stream. */
FPA_API fpa_status_t fpa_set_d_device(fpa_ptr r, const double *v, fpa_rm_t rnd) FPA_NONNULL(2);
FPA_API fpa_status_t fpa_get_d_device(double *v, fpa_srcptr x, fpa_rm_t rnd) FPA_NONNULL(1);

/* The caller has initialised each v[i], at any precision. Getting rounds to that and to the caller's exponent range. */
FPA_API fpa_status_t fpa_set_mpfr(fpa_ptr r, mpfr_t *v, fpa_rm_t rnd) FPA_NONNULL(2);
FPA_API fpa_status_t fpa_get_mpfr(mpfr_t *v, fpa_srcptr x, fpa_rm_t rnd) FPA_NONNULL(1);

/* The same for values that are const, or that lie in structs or objects: element i is i * stride bytes after v. The
 * stride may be negative, and for setting 0. One that overlaps or misaligns the values is FPA_EINVAL. */
FPA_API fpa_status_t fpa_set_mpfr_strided(fpa_ptr r, mpfr_srcptr v, ptrdiff_t stride, fpa_rm_t rnd) FPA_NONNULL(2);
FPA_API fpa_status_t fpa_get_mpfr_strided(mpfr_ptr v, ptrdiff_t stride, fpa_srcptr x, fpa_rm_t rnd) FPA_NONNULL(1);

/* Element i alone. */
FPA_API fpa_status_t fpa_set_at(fpa_ptr r, size_t i, mpfr_srcptr v, fpa_rm_t rnd) FPA_NONNULL(3);
FPA_API fpa_status_t fpa_get_at(mpfr_ptr v, fpa_srcptr x, size_t i, fpa_rm_t rnd) FPA_NONNULL(1);

/* Reads what mpfr_set_str reads, in base 0 or 2 to 62, and also "1/inf" and "-1/inf". The point is '.' in any locale,
 * and blanks may stand around a number. */
FPA_API fpa_status_t fpa_set_str(fpa_ptr r, const char *const *v, int base, fpa_rm_t rnd) FPA_NONNULL(2);

/* One value to every element. */
FPA_API fpa_status_t fpa_fill_str(fpa_ptr r, const char *s, int base, fpa_rm_t rnd) FPA_NONNULL(2);
FPA_API fpa_status_t fpa_fill_ui(fpa_ptr r, uint64_t v, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_fill_si(fpa_ptr r, int64_t v, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_fill_d(fpa_ptr r, double v, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_fill_mpfr(fpa_ptr r, mpfr_srcptr v, fpa_rm_t rnd) FPA_NONNULL(2);
FPA_API fpa_status_t fpa_set_nan(fpa_ptr r);
FPA_API fpa_status_t fpa_set_inf(fpa_ptr r, int sign); /* negative if sign is */
FPA_API fpa_status_t fpa_set_zero(fpa_ptr r, int sign);
FPA_API fpa_status_t fpa_const_pi(fpa_ptr r, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_const_log2(fpa_ptr r, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_const_euler(fpa_ptr r, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_const_catalan(fpa_ptr r, fpa_rm_t rnd);

/* Each element's row-major position, rounded to nearest. */
FPA_API fpa_status_t fpa_index(fpa_ptr r);

/* Multiples of 2^-prec, uniform in [0, 1). Each depends only on the seed, its position and the precision, so they are
 * the same on every back end. They are not for cryptography. */
FPA_API fpa_status_t fpa_urandom(fpa_ptr r, uint64_t seed);

/* ---- Text and files (docs/reference/files.md) ---- */

/* Strings such as "-1.25e-3", in base 2 to 62, of up to 10^6 digits. With 0 there are enough to read each value back.
 * fpa_free_str frees `count` strings and makes their pointers NULL. `out` itself is the caller's. */
FPA_API fpa_status_t fpa_get_str(char **out, int base, size_t digits, fpa_srcptr x, fpa_rm_t rnd) FPA_NONNULL(1);
FPA_API void fpa_free_str(char **out, size_t count);

/* Decimal text: a plain array is one value a line, and a matrix a table. `digits` is as for fpa_get_str. */
FPA_API fpa_status_t fpa_write_text(FILE *f, fpa_srcptr x, size_t digits, fpa_rm_t rnd) FPA_NONNULL(1);

/* Both read the rest of f. fpa_init_read_text makes r in the shape that it finds. fpa_read_text fills an r that exists,
 * and r's shape settles what the table alone leaves open, such as whether "2,1" is one number or two. A table of
 * another shape is FPA_ESHAPE. */
FPA_API fpa_status_t fpa_read_text(fpa_ptr r, FILE *f, fpa_rm_t rnd) FPA_NONNULL(2);
FPA_API fpa_status_t fpa_init_read_text(fpa_ptr r, FILE *f, fpa_prec_t prec, fpa_rm_t rnd) FPA_NONNULL(2);

/* A binary file that keeps shape, precision and every bit. A save replaces the old file whole, or not at all. */
FPA_API fpa_status_t fpa_save(const char *path, fpa_srcptr x) FPA_NONNULL(1);
FPA_API fpa_status_t fpa_init_load(fpa_ptr r, const char *path) FPA_NONNULL(2);

/* The same bytes at f's position, which then follows them, so that arrays and other data can share a file or a pipe. */
FPA_API fpa_status_t fpa_save_stream(FILE *f, fpa_srcptr x) FPA_NONNULL(1);
FPA_API fpa_status_t fpa_init_load_stream(fpa_ptr r, FILE *f) FPA_NONNULL(2);

/* The same bytes at the start of a buffer of `size` bytes. fpa_saved_size says how many they are, or 0 if it fails. */
FPA_API size_t fpa_saved_size(fpa_srcptr x);
FPA_API fpa_status_t fpa_save_memory(void *buffer, size_t size, fpa_srcptr x) FPA_NONNULL(1);
FPA_API fpa_status_t fpa_init_load_memory(fpa_ptr r, const void *buffer, size_t size) FPA_NONNULL(2);

/* ---- Recorded loops (docs/guide/loops.md) ----
 *
 * Between begin and end, this thread's elementwise calls are recorded and not run. The loop then runs them, as one
 * kernel where it can, with the bits and flags of the plain calls. If any call is refused meanwhile, fpa_loop_end
 * fails, and so does each run. An OpenMP region inside a recording may not make calls on its other threads. */

FPA_API fpa_status_t fpa_loop_begin(fpa_loop_ptr loop);
FPA_API fpa_status_t fpa_loop_end(fpa_loop_ptr loop);

/* Runs the recording that many times over. It may be run again, and by any thread that uses its device. */
FPA_API fpa_status_t fpa_loop_run(fpa_loop_srcptr loop, uint64_t iterations);

/* Empties the handle, and lets go of the arrays that the loop holds. It is safe on an empty handle. */
FPA_API void fpa_loop_clear(fpa_loop_ptr loop);

/* A value for each element that lives only inside recordings, and takes no memory. Each outer pass writes it first. */
FPA_API fpa_status_t fpa_init_temp(fpa_ptr t, fpa_prec_t prec);

/* A nested loop of n passes. */
FPA_API fpa_status_t fpa_repeat_begin(uint64_t n);
FPA_API fpa_status_t fpa_repeat_end(void);

/* Ends the innermost loop here, for the elements whose cond is not zero. */
FPA_API fpa_status_t fpa_break_if(fpa_srcptr cond);

/* The innermost loop's pass, from 0, rounded to nearest. */
FPA_API fpa_status_t fpa_pass(fpa_ptr r);

#ifdef __cplusplus
}
#endif

#endif
