/* fpa: arrays of multiple-precision floats on the GPU, bit for bit as MPFR computes them.
 *
 * Every call follows these rules; docs/floats.md has the details.
 *  - The destination comes first and the rounding mode last.
 *  - A host buffer has one entry per element. Calls are asynchronous, but done with it when they return.
 *  - A source of one element stands for that value in every position. Operands may alias.
 *  - Every operand has its own precision. The exact result is rounded once.
 *  - A refused call changes nothing, calls the error handler and returns its status.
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
    FPA_EDOMAIN  /* a value that the call is not defined for */
} fpa_status_t;

/* Flags, with MPFR's values. */
#define FPA_FLAG_UNDERFLOW 1U
#define FPA_FLAG_OVERFLOW 2U
#define FPA_FLAG_NAN 4U
#define FPA_FLAG_INEXACT 8U
#define FPA_FLAG_ERANGE 16U
#define FPA_FLAG_DIVBY0 32U

#define FPA_OPT_MPFR_UNDERFLOW 1U /* an underflow gives +-0, as in MPFR, and not +-1/inf */
#define FPA_OPT_DIV0_NAN 2U       /* x/0 gives NaN, and not +-Inf */

/* What fpa_classify reports. After NaN, the order is that of the values. TINY is 1/inf. */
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

/* Replaces the process's error handler, which by default prints the message to stderr. NULL is silent. */
FPA_API void fpa_set_error_handler(void (*handler)(fpa_status_t, const char *message, void *user), void *user);

/* Waits for this thread's stream, and reports a device fault. */
FPA_API fpa_status_t fpa_sync(void);

/* The number of devices that the back end in use has. The CPU back end has none. */
FPA_API int fpa_device_count(void);

/* Chooses the device for this thread's calls, on its default stream. Arrays stay where they were made. */
FPA_API fpa_status_t fpa_set_device(int device);

/* Sends this thread's calls to a cudaStream_t, ordered after those on the old one. NULL is the legacy default. */
FPA_API fpa_status_t fpa_set_stream(void *cuda_stream);
FPA_API void *fpa_get_stream(void);

/* The FPA_FLAG_ bits that any element of this thread's calls has raised since they were cleared. Getting waits. */
FPA_API fpa_status_t fpa_get_flags(unsigned *flags) FPA_NONNULL(1);
FPA_API fpa_status_t fpa_clear_flags(void);

/* This thread's FPA_OPT_ bits. */
FPA_API fpa_status_t fpa_set_options(unsigned options);
FPA_API unsigned fpa_get_options(void);

/* ---- Arrays ---- */

/* Makes `count` NaNs of `prec` bits. */
FPA_API fpa_status_t fpa_init(fpa_ptr r, size_t count, fpa_prec_t prec);

/* Empties the handle. It is safe with work pending, and on an empty handle. */
FPA_API void fpa_clear(fpa_ptr x);

/* For an empty handle these report an error and return 0. */
FPA_API size_t fpa_count(fpa_srcptr x);
FPA_API fpa_prec_t fpa_get_prec(fpa_srcptr x);

/* From now on, x keeps for each element the sign (-1, 0 or 1) of the ternary value of the call that last wrote it. */
FPA_API fpa_status_t fpa_keep_ternary(fpa_ptr x);
FPA_API fpa_status_t fpa_get_ternary(int8_t *out, fpa_srcptr x) FPA_NONNULL(1);

/* ---- Arithmetic ---- */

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

/* ---- Inspection ---- */

/* -1, 0 or 1 for each element. A NaN gives 0 and raises FPA_FLAG_ERANGE. */
FPA_API fpa_status_t fpa_sgn(int32_t *out, fpa_srcptr x) FPA_NONNULL(1);
FPA_API fpa_status_t fpa_cmp(int32_t *out, fpa_srcptr a, fpa_srcptr b) FPA_NONNULL(1);

/* An FPA_CLASS_ value for each element. */
FPA_API fpa_status_t fpa_classify(int32_t *out, fpa_srcptr x) FPA_NONNULL(1);

/* ---- Import and export ---- */

/* These four round to nearest if r is too narrow. */
FPA_API fpa_status_t fpa_set_ui(fpa_ptr r, const uint64_t *v) FPA_NONNULL(2);
FPA_API fpa_status_t fpa_set_si(fpa_ptr r, const int64_t *v) FPA_NONNULL(2);
FPA_API fpa_status_t fpa_set_float(fpa_ptr r, const float *v) FPA_NONNULL(2);
FPA_API fpa_status_t fpa_set_double(fpa_ptr r, const double *v) FPA_NONNULL(2);

FPA_API fpa_status_t fpa_set_d(fpa_ptr r, const double *v, fpa_rm_t rnd) FPA_NONNULL(2);
FPA_API fpa_status_t fpa_get_d(double *v, fpa_srcptr x, fpa_rm_t rnd) FPA_NONNULL(1);

/* Each v[i] is initialised, with a precision of its own. Getting rounds to it and to the caller's exponent range. */
FPA_API fpa_status_t fpa_set_mpfr(fpa_ptr r, mpfr_t *v, fpa_rm_t rnd) FPA_NONNULL(2);
FPA_API fpa_status_t fpa_get_mpfr(mpfr_t *v, fpa_srcptr x, fpa_rm_t rnd) FPA_NONNULL(1);

/* Element i alone. */
FPA_API fpa_status_t fpa_set_at(fpa_ptr r, size_t i, mpfr_srcptr v, fpa_rm_t rnd) FPA_NONNULL(3);
FPA_API fpa_status_t fpa_get_at(mpfr_ptr v, fpa_srcptr x, size_t i, fpa_rm_t rnd) FPA_NONNULL(1);

/* Reads what mpfr_set_str reads, in base 0 or 2 to 62, and also "1/inf" and "-1/inf". The point is '.' in any locale.
 */
FPA_API fpa_status_t fpa_set_str(fpa_ptr r, const char *const *v, int base, fpa_rm_t rnd) FPA_NONNULL(2);

/* One value to every element. */
FPA_API fpa_status_t fpa_fill_str(fpa_ptr r, const char *s, int base, fpa_rm_t rnd) FPA_NONNULL(2);
FPA_API fpa_status_t fpa_fill_ui(fpa_ptr r, uint64_t v, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_fill_si(fpa_ptr r, int64_t v, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_fill_d(fpa_ptr r, double v, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_fill_mpfr(fpa_ptr r, mpfr_srcptr v, fpa_rm_t rnd) FPA_NONNULL(2);

#ifdef __cplusplus
}
#endif

#endif
