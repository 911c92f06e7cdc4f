/* Arrays of multiple-precision floats on the GPU, bit for bit as MPFR computes them.
 *
 * Every call follows these rules; docs/reference/floats.md has the details.
 *  - The destination comes first and the rounding mode last.
 *  - An array has 1 to 8 axes, in row-major order. Sources broadcast as in NumPy: see docs/reference/shapes.md.
 *  - Every operand has its own precision. The exact result is rounded once.
 *  - Operands may overlap in any way: the result is as if the sources were read first.
 *  - Calls are asynchronous unless they say that they wait. Host buffers belong to the caller, and a call is done with
 *    them when it returns.
 *  - A call returns FPA_OK, or is refused: it keeps every value, calls the error handler and returns another status.
 *    Under the default handler it also marks its destination as stale, so that the error reaches the read-back: see
 *    fpa_clear_stale.
 *
 * @rnd: The rounding mode.
 * @prec: The precision in bits, from FPA_PREC_MIN to FPA_PREC_MAX.
 * FPA_EINVAL: @rnd is no rounding mode.
 * FPA_EINVAL: @prec is under 1.
 * FPA_ELIMIT: @prec is over FPA_PREC_MAX.
 */
#ifndef FPA_H
#define FPA_H

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#include <mpfr.h>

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

/* IEEE 754's binary128, where the compiler has it. */
#if defined(__SIZEOF_FLOAT128__)
#define FPA_FLOAT128 __float128
#elif defined(__FLT128_MANT_DIG__) && !defined(__cplusplus)
#define FPA_FLOAT128 _Float128
#else
#define FPA_FLOAT128 void
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Arguments and statuses that many calls share are described once, under the kinds below. A call is of its section's
 * kind unless it names another. docs/reference/generate.py describes this format, and spells it all out for each call
 * in docs/reference/fpa.md. */

/* The kind "immediate": it acts at once, even in a recording.
 * Waits: no.
 * Recorded: no, it acts at once. */

/* The kind "query": it returns a property of an array.
 * Kind: immediate
 * @x: An array or a view.
 * FPA_EINVAL: @x is null or empty. The result is 0. */

/* The kind "init": it makes an array.
 * Kind: immediate
 * @r: The handle to initialise; an array that it held is not freed. The caller frees the new one with fpa_clear. After
 *   a failure the handle is empty.
 * FPA_EINVAL: @r is null.
 * FPA_ENOMEM: The host or the device has too little memory.
 * FPA_EDEVICE: The back end is unusable, or the device failed. */

/* The kind "view": it makes a view.
 * Kind: immediate
 * @v: The handle to initialise. The caller frees the view with fpa_clear. After a failure it is empty, unless it is x.
 * @x: The array or view whose memory the new view shares.
 * FPA_EINVAL: @v is null, or is @x itself. @x is null, empty, of the wrong type or a temporary.
 * FPA_ENOMEM: The host has too little memory. */

/* The kind "device": it uses its operands' memory.
 * FPA_EINVAL: An operand is invalid (docs/reference/floats.md#invalid-operands).
 * FPA_ESHAPE: A view has slid out of its array.
 * FPA_ENOMEM: The host or the device has too little memory.
 * FPA_EDEVICE: The back end is unusable, or the device failed. */

/* The kind "reader": it reads arrays.
 * Kind: device
 * @x: The source.
 * FPA_ESTALE: An array that it reads is stale. */

/* The kind "writer": it writes arrays.
 * Kind: device
 * @r: The destination.
 * FPA_ESHAPE: A destination is a view that repeats an element. */

/* The kind "recordable": between fpa_loop_begin and fpa_loop_end it is recorded, and not run.
 * FPA_ESHAPE: In a recording, a destination does not have the loop's shape.
 * FPA_ELIMIT: The recording already has FPA_LOOP_CALLS_MAX calls.
 * Waits: no.
 * Recorded: yes. */

/* The kind "unrecordable": it does not run element by element on the device.
 * FPA_EINVAL: The thread is recording.
 * Waits: no.
 * Recorded: no, it is refused. */

/* The kind "elementwise": it computes each element of its destination from the matching elements of its sources.
 * Kind: reader, writer, recordable
 * @a, @b, @c, @d, @x, @y: A source, broadcast to the destination's shape.
 * FPA_ESHAPE: A source does not broadcast to the destination's shape. */

/* The kind "fill": it writes every element of its destination, and reads no array.
 * Kind: writer, recordable
 * @v: One value for all elements. */

/* The kind "import": it takes a value for each element from the caller's memory.
 * Kind: writer, recordable
 * @v: A value for each element of r, row-major. It may be null if r has no elements.
 * FPA_EINVAL: @v is null.
 * FPA_EINVAL: @r is a temporary, which has no length.
 * Recorded: yes, with the values that the buffer holds at that time. */

/* The kind "read-back": it brings results to the host. docs/reference/floats.md#stale-arrays says what a refused one
 * leaves in the caller's buffer.
 * Kind: reader, unrecordable
 * FPA_EINVAL: @out is null.
 * Waits: yes. */

/* The kind "export": it reads back a value for each element.
 * Kind: read-back
 * @v: Receives a value for each element of x, row-major. It may be null if x has no elements.
 * FPA_EINVAL: @v is null. */

/* ---- Version ---- */

#define FPA_VERSION_MAJOR 0 /* The major version of this header. */
#define FPA_VERSION_MINOR 1 /* The minor version of this header. */
#define FPA_VERSION_PATCH 0 /* The patch level of this header. */

/* ---- Types and limits ---- */

/* The handle of an array of floats, declared and passed like mpfr_t. It is empty after a failed init and after
 * fpa_clear. */
typedef struct fpa_handle {
    struct fpa_array *array;
} fpa_t[1];
typedef struct fpa_handle *fpa_ptr;          /* An fpa_t as a parameter that the call may change. */
typedef const struct fpa_handle *fpa_srcptr; /* An fpa_t as a parameter that the call only reads. */

typedef struct mpa_handle
    *mpa_ptr; /* An mpa_t of mpa.h, an array of integers, as a parameter that the call may change. */
typedef const struct mpa_handle *mpa_srcptr; /* An mpa_t as a parameter that the call only reads. */

/* The handle of a recorded loop. It is empty after a failed fpa_loop_begin and after fpa_loop_clear. */
typedef struct fpa_loop_handle {
    struct fpa_loop *loop;
} fpa_loop_t[1];
typedef struct fpa_loop_handle *fpa_loop_ptr;          /* An fpa_loop_t as a parameter that the call may change. */
typedef const struct fpa_loop_handle *fpa_loop_srcptr; /* An fpa_loop_t as a parameter that the call only reads. */

#define FPA_LOOP_CALLS_MAX 1024 /* The most calls in one recording. */
#define FPA_LOOP_DEPTH_MAX 7    /* The deepest nesting of fpa_repeat_begin. */

/* The most axes of an array. */
#define FPA_RANK_MAX 8

typedef long fpa_prec_t;   /* A precision: the bits of a significand. */
#define FPA_PREC_MIN 1     /* The lowest precision. */
#define FPA_PREC_MAX 65536 /* The highest precision. */

/* A rounding mode. The values are MPFR's. */
typedef enum {
    FPA_RNDN = 0,   /* To nearest, ties to even. */
    FPA_RNDZ = 1,   /* Toward zero. */
    FPA_RNDU = 2,   /* Toward +Inf. */
    FPA_RNDD = 3,   /* Toward -Inf. */
    FPA_RNDNA = -1, /* To nearest, ties away from zero. */
    FPA_RNDA = 4    /* Away from zero. */
} fpa_rm_t;

/* What a call returns. After a refusal, fpa_last_error has the message. */
typedef enum {
    FPA_OK = 0,  /* The call was done, queued or recorded. */
    FPA_EINVAL,  /* An invalid handle, a null buffer, an unknown mode, base or option, or a call out of place. */
    FPA_ESHAPE,  /* Shapes that do not agree, or an index or a view outside its array. */
    FPA_ELIMIT,  /* A stated limit is exceeded, or a size overflows. */
    FPA_ENOMEM,  /* The host or the device has too little memory. */
    FPA_EDEVICE, /* An unusable back end, a failed compile, a device fault, or a GPU used after fork. */
    FPA_EIO,     /* A file or a stream could not be read or written, or MPI returned an error. */
    FPA_EPARSE,  /* Malformed text, or a damaged file. */
    FPA_EDOMAIN, /* A value for which the call is not defined, such as a zero pivot or modulus. */
    FPA_ESTALE   /* A source is stale: an earlier call that should have written it was refused. */
} fpa_status_t;

/* ---- Flags, options and classes ----
 *
 * The flags are the bits of fpa_get_flags, and have MPFR's values. The options are the bits of fpa_set_options.
 * By default an underflow to zero gives +-1/inf: a marked zero, which computes as MPFR's zero but which fpa_classify
 * can find. See docs/reference/floats.md#underflow. */

#define FPA_FLAG_UNDERFLOW 1U /* A result was too small for the exponent range. */
#define FPA_FLAG_OVERFLOW 2U  /* A result was too large for the exponent range, or did not fit its integer array. */
#define FPA_FLAG_NAN 4U       /* A result was NaN. */
#define FPA_FLAG_INEXACT 8U   /* A result was rounded. */
#define FPA_FLAG_ERANGE 16U   /* A comparison or a conversion to an integer had no valid result, as for NaN. */
#define FPA_FLAG_DIVBY0 32U   /* A division by zero, a pole of a function, or an integer with no modular inverse. */

#define FPA_OPT_MPFR_UNDERFLOW 1U /* An underflow to zero gives a plain +-0, with no mark. */
#define FPA_OPT_DIV0_NAN 2U       /* x/0 gives NaN, and not +-Inf. It still raises FPA_FLAG_DIVBY0. */
#define FPA_OPT_INFINITESIMAL 4U  /* 1/inf is not zero, but is under every other positive number. */
#define FPA_OPT_CHECKED 8U        /* The thread checks its statuses: refusals mark nothing, and skip the handler. */

/* The classes that fpa_classify reports. After NaN, they are in the order of their values. */
enum {
    FPA_CLASS_NAN,      /* NaN. */
    FPA_CLASS_NEG_INF,  /* -Inf. */
    FPA_CLASS_NEG,      /* A negative regular number. */
    FPA_CLASS_NEG_TINY, /* -1/inf: the marked zero of a negative underflow. */
    FPA_CLASS_NEG_ZERO, /* -0. */
    FPA_CLASS_POS_ZERO, /* +0. */
    FPA_CLASS_POS_TINY, /* +1/inf: the marked zero of a positive underflow. */
    FPA_CLASS_POS,      /* A positive regular number. */
    FPA_CLASS_POS_INF   /* +Inf. */
};

/* ---- Run time ----
 *
 * The error handler belongs to the process. The device, stream, flags, options and last error belong to the thread.
 *
 * Kind: immediate */

/* Returns the library's version, such as "0.1.0", in a string that the library owns. */
FPA_API const char *fpa_version(void);

/* Returns "cuda", "cpu" or "emulator", in a string that the library owns.
 * FPA_EDEVICE: FPA_BACKEND names a back end that is unusable, or a setting in the environment is invalid. The result is
 *   "none". */
FPA_API const char *fpa_backend_name(void);

/* Writes "name: value" lines on the back end and why it was chosen, the GPUs, versions and the kernel cache.
 * @f: A stream that is open for writing. It is not flushed.
 * FPA_EINVAL: @f is null.
 * FPA_EDEVICE: The back end is unusable. The lines that say why are still written.
 * FPA_EIO: @f could not be written. */
FPA_API fpa_status_t fpa_write_info(FILE *f) FPA_NONNULL(1);

/* Returns the message of this thread's last refused call, or "". The library owns the string, and overwrites it at the
 * thread's next refusal. */
FPA_API const char *fpa_last_error(void);

/* Replaces the process's error handler. The default one prints the message to stderr, unless it is a repeat, and cannot
 * be put back. A program that sets any handler deals with its errors itself: no refused call marks an array
 * stale from then on.
 * @handler: Is called on the refused call's thread, with the status and fpa_last_error's message. NULL is silent.
 * @user: Is passed to the handler as it is. */
FPA_API void fpa_set_error_handler(void (*handler)(fpa_status_t, const char *message, void *user), void *user);

/* Waits until the work on this thread's stream is done.
 * FPA_ENOMEM: The device has too little memory for a CUDA context.
 * FPA_EDEVICE: The back end is unusable, or the device failed, perhaps in an earlier call.
 * Waits: yes. */
FPA_API fpa_status_t fpa_sync(void);

/* Returns the number of usable GPUs, which are numbered in CUDA's order. The CPU back end has none.
 * FPA_EDEVICE: The back end is unusable. The result is 0. */
FPA_API int fpa_device_count(void);

/* Picks the device for this thread's calls. A change also moves the thread to that device's default stream, and keeps
 * its flags. Arrays stay where they were made: only fpa_set and mpa_set take an array of another device.
 * @device: From 0 to fpa_device_count() - 1. Device 0 is valid on every back end.
 * FPA_EINVAL: @device does not exist, or differs from the current one while the thread is recording.
 * FPA_ENOMEM: There is too little memory to read the flags from the old device.
 * FPA_EDEVICE: The back end is unusable, or the old device failed.
 * Waits: for the old device, if the device changes.
 * Recorded: no, a change is refused. */
FPA_API fpa_status_t fpa_set_device(int device);

/* Returns this thread's device, which starts as 0. */
FPA_API int fpa_get_device(void);

/* Sends this thread's calls to a stream, ordered after those on the old one, which must still exist.
 * @cuda_stream: A cudaStream_t of this thread's device, which stays the caller's. NULL is the legacy default stream.
 * FPA_ENOMEM: The device has too little memory for a CUDA context or an event.
 * FPA_EDEVICE: The back end is unusable, or the driver could not order the two streams. */
FPA_API fpa_status_t fpa_set_stream(void *cuda_stream);

/* Returns this thread's cudaStream_t, which starts as NULL. */
FPA_API void *fpa_get_stream(void);

/* Gets the flags that any element of this thread's calls has raised since fpa_clear_flags.
 * Kind: unrecordable
 * @flags: Receives the FPA_FLAG_ bits.
 * FPA_EINVAL: @flags is null.
 * FPA_ENOMEM: There is too little memory for the transfer.
 * FPA_EDEVICE: The back end is unusable, or the device failed.
 * Waits: yes. */
FPA_API fpa_status_t fpa_get_flags(unsigned *flags) FPA_NONNULL(1);

/* Clears this thread's flags.
 * Kind: unrecordable
 * FPA_ENOMEM: The device has too little memory for a CUDA context.
 * FPA_EDEVICE: The back end is unusable, or the device failed. */
FPA_API fpa_status_t fpa_clear_flags(void);

/* Replaces this thread's options. A recorded call keeps the options under which it was recorded.
 * @options: FPA_OPT_ bits, or 0 for the defaults.
 * FPA_EINVAL: @options has an unknown bit, or both FPA_OPT_MPFR_UNDERFLOW and FPA_OPT_INFINITESIMAL. */
FPA_API fpa_status_t fpa_set_options(unsigned options);

/* Returns this thread's FPA_OPT_ bits. */
FPA_API unsigned fpa_get_options(void);

/* ---- Arrays ---- */

/* Makes an array of rank 1, filled with NaN, on this thread's device.
 * Kind: init
 * @count: The number of elements, which may be 0.
 * FPA_ELIMIT: The size overflows. */
FPA_API fpa_status_t fpa_init(fpa_ptr r, size_t count, fpa_prec_t prec);

/* Makes an array of rank 2, filled with NaN, on this thread's device.
 * Kind: init
 * @rows, @cols: The extents, which may be 0.
 * FPA_ELIMIT: The size overflows. */
FPA_API fpa_status_t fpa_init_matrix(fpa_ptr r, size_t rows, size_t cols, fpa_prec_t prec);

/* Makes an array of any rank, filled with NaN, on this thread's device.
 * Kind: init
 * @rank: The number of axes, from 1 to FPA_RANK_MAX.
 * @extents: The extent of each axis, which may be 0. Elements are adjacent along the last axis.
 * FPA_EINVAL: @rank is under 1. @extents is null.
 * FPA_ELIMIT: @rank is over FPA_RANK_MAX. The size overflows, even with the extents of 0 left out. */
FPA_API fpa_status_t fpa_init_shape(fpa_ptr r, int rank, const size_t *extents, fpa_prec_t prec);

/* Returns the number of axes of x.
 * Kind: query */
FPA_API int fpa_rank(fpa_srcptr x);

/* Returns the extent of one axis of x.
 * Kind: query
 * @axis: The axis, from 0. A negative one counts from the end: -1 is the last.
 * FPA_ESHAPE: @x has no such axis. The result is 0. */
FPA_API size_t fpa_extent(fpa_srcptr x, int axis);

/* Empties a handle. The memory is freed once no view or loop holds it. It is safe with work pending.
 * Kind: immediate
 * @x: An array, a view or a temporary. A null or empty handle is ignored.
 * Waits: only if it frees memory that another stream has used. */
FPA_API void fpa_clear(fpa_ptr x);

/* Lifts the stale mark that a refused call left on x's memory, so that its old values can be read.
 *
 * While the mark stands, a call that reads the memory fails with FPA_ESTALE and marks its own destination, and a
 * read-back gives NaN, or 0 for integers. A write to all of the memory, outside a recording, lifts most marks too: see
 * docs/reference/floats.md#stale-arrays.
 *
 * Kind: immediate
 * @x: An array, or any view of it: they share the mark.
 * FPA_EINVAL: @x is null, empty or of the wrong type. */
FPA_API fpa_status_t fpa_clear_stale(fpa_ptr x);

/* Returns the number of elements of x.
 * Kind: query */
FPA_API size_t fpa_count(fpa_srcptr x);

/* Returns the product of all of x's extents but the last. For rank 1 that is 1.
 * Kind: query */
FPA_API size_t fpa_rows(fpa_srcptr x);

/* Returns the extent of x's last axis.
 * Kind: query */
FPA_API size_t fpa_cols(fpa_srcptr x);

/* Returns the precision of x, in bits.
 * Kind: query */
FPA_API fpa_prec_t fpa_get_prec(fpa_srcptr x);

/* Changes the precision of x, and makes every element NaN.
 * Kind: device, unrecordable
 * @x: The array, which gets new memory.
 * FPA_EINVAL: @x is a view, or a view or a loop holds it.
 * FPA_ELIMIT: The new size overflows. */
FPA_API fpa_status_t fpa_set_prec(fpa_ptr x, fpa_prec_t prec);

/* Changes the precision of x, and rounds every element to it, within x's exponent range.
 * Kind: reader, unrecordable
 * @x: The array, which gets new memory.
 * FPA_EINVAL: @x is a view, or a view or a loop holds it.
 * FPA_ELIMIT: The new size overflows. */
FPA_API fpa_status_t fpa_prec_round(fpa_ptr x, fpa_prec_t prec, fpa_rm_t rnd);

/* Gives x an exponent range of its own, and makes every element NaN. Whatever is written to x from then on is
 * rounded once into that format, with the ternary value and the flags that mpfr_check_range and mpfr_subnormalize
 * give. So binary32 is 24 bits with (-148, 128, 1). See docs/reference/floats.md#exponent-ranges.
 * Kind: device, unrecordable
 * @x: The array, which gets new memory, or a temporary that no loop has used yet.
 * @emin, @emax: The least and the greatest exponent, for a significand in [0.5, 1).
 * @subnormal: Not 0 for gradual underflow: the last bit of a number is then worth at least 2^(emin - 1).
 * FPA_EINVAL: @x is a view, or a view or a loop holds it. @emin is over @emax.
 * FPA_ELIMIT: @emin or @emax is outside MPFR's default range, from 1 - 2^30 to 2^30 - 1.
 * Recorded: no, it is refused, but for a temporary it acts at once. */
FPA_API fpa_status_t fpa_set_range(fpa_ptr x, long emin, long emax, int subnormal);

/* Gets the exponent range of x.
 * Kind: immediate
 * @emin, @emax, @subnormal: Receives that argument of fpa_set_range, or its default. It may be null.
 * @x: An array, a view or a temporary.
 * FPA_EINVAL: @x is null, empty or of the wrong type. */
FPA_API fpa_status_t fpa_get_range(long *emin, long *emax, int *subnormal, fpa_srcptr x);

/* Exchanges the values of a and b.
 *
 * As a rule it exchanges the handles' contents, shapes, precisions and ranges included, and moves no data. It copies
 * the elements in a recording, if either is a view, and if a view or a loop holds either.
 *
 * Kind: reader, writer, recordable
 * @a, @b: An array that is read and written.
 * FPA_EINVAL: The elements must be copied, and the precisions or the exponent ranges differ.
 * FPA_ESHAPE: The elements must be copied, and the shapes differ. */
FPA_API fpa_status_t fpa_swap(fpa_ptr a, fpa_ptr b);

/* Makes x keep, for each element, the sign of the ternary value of the call that last wrote it. The signs start as 0,
 * and take a byte each.
 * Kind: device, unrecordable
 * @x: An array, or any view of it: they share the signs. */
FPA_API fpa_status_t fpa_keep_ternary(fpa_ptr x);

/* Gets the signs of the ternary values that x keeps.
 * Kind: read-back
 * @out: Receives, for each element, -1, 0 or 1 if it is under, equal to or over the exact result.
 * FPA_EINVAL: @x has neither been given to fpa_keep_ternary, nor an exponent range. */
FPA_API fpa_status_t fpa_get_ternary(int8_t *out, fpa_srcptr x) FPA_NONNULL(1);

/* Brings the elements of x into an exponent range, as mpfr_check_range does, by the ternary values that x keeps.
 * fpa_set_range does this after every call.
 * Kind: reader, writer, recordable
 * @x: The array, which is read and written.
 * FPA_EINVAL: @x is no temporary, and keeps no ternary values.
 * FPA_ELIMIT: An exponent is outside MPFR's default range.
 * @emin, @emax: The least and the greatest exponent.
 * FPA_EINVAL: @emin is over @emax. */
FPA_API fpa_status_t fpa_check_range(fpa_ptr x, long emin, long emax, fpa_rm_t rnd);

/* As fpa_check_range, and then rounds the subnormal elements, as mpfr_subnormalize does.
 * Kind: reader, writer, recordable
 * @x: The array, which is read and written.
 * FPA_EINVAL: @x is no temporary, and keeps no ternary values.
 * FPA_ELIMIT: An exponent is outside MPFR's default range.
 * @emin, @emax: The least and the greatest exponent.
 * FPA_EINVAL: @emin is over @emax. */
FPA_API fpa_status_t fpa_subnormalize(fpa_ptr x, long emin, long emax, fpa_rm_t rnd);

/* ---- Views ----
 *
 * A view shares an array's memory, and keeps it alive until the view is cleared. Positions and strides count the
 * elements of the array or view that is passed, row-major. A view that repeats an element can only be a source. See
 * docs/reference/floats.md#views and docs/reference/shapes.md#views.
 *
 * Kind: view
 * @first: The position in x of the view's first element.
 * FPA_ESHAPE: The view leaves @x.
 * FPA_ESHAPE: @x is itself a view, and the elements wanted, from @first on, have no constant strides in memory.
 * FPA_ELIMIT: @count is over PTRDIFF_MAX. */

/* Makes a view of rank 1, whose element i is x[first + i step].
 * @count: The number of elements, which may be 0.
 * @step: The stride, which may be negative or 0. */
FPA_API fpa_status_t fpa_init_view(fpa_ptr v, fpa_srcptr x, size_t first, size_t count, ptrdiff_t step);

/* Makes a view of rank 2, whose element (i, j) is x[first + i row_step + j col_step].
 * @rows, @cols: The extents, which may be 0.
 * @row_step: The stride from one row to the next, which may be negative or 0.
 * @col_step: The stride from one column to the next, which may be negative or 0.
 * FPA_ELIMIT: The product of the extents overflows. */
FPA_API fpa_status_t fpa_init_view2(fpa_ptr v, fpa_srcptr x, size_t first, size_t rows, ptrdiff_t row_step, size_t cols,
                                    ptrdiff_t col_step);

/* Makes a view of any rank, whose element (i, j, ...) is x[first + i steps[0] + j steps[1] + ...]. If it would
 * leave x, the refusal names the axis.
 * @rank: The number of axes, from 1 to FPA_RANK_MAX.
 * @extents: The extent of each axis, which may be 0.
 * @steps: The stride of each axis, which may be negative or 0.
 * FPA_EINVAL: @rank is under 1. @extents or @steps is null.
 * FPA_ELIMIT: @rank is over FPA_RANK_MAX. The product of the extents overflows, even with those of 0 left out. */
FPA_API fpa_status_t fpa_init_strided(fpa_ptr v, fpa_srcptr x, size_t first, int rank, const size_t *extents,
                                      const ptrdiff_t *steps);

/* Makes a view of a block of x's last two axes. It has rank 2, unless x has more axes: then it has x's rank, and holds
 * that block of each matrix.
 * @row, @col: The block's first row and column within a matrix, from 0.
 * @rows, @cols: The block's extents, which may be 0. */
FPA_API fpa_status_t fpa_init_block(fpa_ptr v, fpa_srcptr x, size_t row, size_t col, size_t rows, size_t cols);

/* Makes a view of x with the last two axes exchanged. An array of rank 1 gives a column.
 * Kind: view */
FPA_API fpa_status_t fpa_init_transpose(fpa_ptr v, fpa_srcptr x);

/* The kind "advance": it slides a view.
 * @view: The view to move.
 * @elements: The distance, in elements of the owning array. It may be negative.
 * FPA_EINVAL: @view is null, empty or not a view.
 * FPA_ELIMIT: The position overflows. The recording already has FPA_LOOP_CALLS_MAX calls.
 * FPA_ENOMEM: The host has too little memory to record the call.
 * Waits: no.
 * Recorded: yes. The loop's own copy of the view slides each time that it reaches this call, and the handle stays. */

/* Slides a view along the array that owns its memory. Bounds are checked when the view is used, and not here.
 * Kind: advance */
FPA_API fpa_status_t fpa_advance(fpa_ptr view, ptrdiff_t elements);

/* ---- Indexing ----
 *
 * Kind: reader, writer, unrecordable
 * FPA_EINVAL: @index is null.
 * Waits: yes. */

/* r[i] = x[index[i]], for each element of r.
 * @index: A row-major position in x for each element of r, in host memory.
 * FPA_ESHAPE: A position is outside @x. */
FPA_API fpa_status_t fpa_gather(fpa_ptr r, fpa_srcptr x, const size_t *index, fpa_rm_t rnd) FPA_NONNULL(3);

/* r[index[i]] = x[i], for each element of x. Of equal positions the last wins. Other elements of r keep their values.
 * @index: A row-major position in r for each element of x, in host memory.
 * FPA_ESHAPE: A position is outside @r. */
FPA_API fpa_status_t fpa_scatter(fpa_ptr r, fpa_srcptr x, const size_t *index, fpa_rm_t rnd) FPA_NONNULL(3);

/* r[i] = x[index[i]], for each element of r, with indices that stay on the device. See docs/guide/loops.md#indices
 * for recordings.
 * Kind: reader, writer, recordable
 * FPA_ELIMIT: @index is over 64 bits wide.
 * @index: Row-major positions in x: one for each element of r, in row-major order, or one row of them for all rows.
 * FPA_ESHAPE: @index has another length. A position is outside @x; the message says which.
 * FPA_ESHAPE: In a recording, @x is a temporary, is empty, or is a view whose elements are not evenly spaced.
 * Waits: to check the positions. */
FPA_API fpa_status_t fpa_take(fpa_ptr r, fpa_srcptr x, mpa_srcptr index, fpa_rm_t rnd);

/* r[index[i]] = x[i], for each element of index, with indices that stay on the device. Of equal positions the last
 * wins. Other elements of r keep their values. See docs/guide/loops.md#indices for recordings.
 * Kind: reader, writer, recordable
 * FPA_ELIMIT: @index is over 64 bits wide.
 * @x: A value for each element of index, in row-major order, or one for all.
 * @index: Row-major positions in r.
 * FPA_ESHAPE: @x has another count. A position is outside @r; the message says which.
 * FPA_ESHAPE: In a recording, @r is a temporary, is empty, or is a view whose elements are not evenly spaced.
 * Waits: to check the positions. */
FPA_API fpa_status_t fpa_put(fpa_ptr r, fpa_srcptr x, mpa_srcptr index, fpa_rm_t rnd);

/* ---- Arithmetic ----
 *
 * Each element is what MPFR's function of the same name gives, with its special cases and flags.
 *
 * Kind: elementwise */

/* r = x. Outside a recording, r and x may be on two different devices, whichever the thread uses.
 * Waits: only for a copy between devices. */
FPA_API fpa_status_t fpa_set(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = -x, rounded to nearest if r is too narrow. */
FPA_API fpa_status_t fpa_neg(fpa_ptr r, fpa_srcptr x);

/* r = -x, as mpfr_neg. */
FPA_API fpa_status_t fpa_neg_rnd(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = |x|. */
FPA_API fpa_status_t fpa_abs(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = x^2. */
FPA_API fpa_status_t fpa_sqr(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = the square root of x. */
FPA_API fpa_status_t fpa_sqrt(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = a + b. */
FPA_API fpa_status_t fpa_add(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd);

/* r = a - b. */
FPA_API fpa_status_t fpa_sub(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd);

/* r = a * b. */
FPA_API fpa_status_t fpa_mul(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd);

/* r = a / b. */
FPA_API fpa_status_t fpa_div(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd);

/* r = a * b + c, rounded once. */
FPA_API fpa_status_t fpa_fma(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_srcptr c, fpa_rm_t rnd);

/* r = a * b - c, rounded once. */
FPA_API fpa_status_t fpa_fms(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_srcptr c, fpa_rm_t rnd);

/* r = a * b + c * d, rounded once. */
FPA_API fpa_status_t fpa_fmma(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_srcptr c, fpa_srcptr d, fpa_rm_t rnd);

/* r = a * b - c * d, rounded once. */
FPA_API fpa_status_t fpa_fmms(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_srcptr c, fpa_srcptr d, fpa_rm_t rnd);

/* r = 1 / sqrt(x), rounded once. */
FPA_API fpa_status_t fpa_rec_sqrt(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* ---- Arithmetic with a machine number ----
 *
 * As in MPFR, the number is exact, and an integer 0 has no sign. All but v / x take time linear in the precision.
 *
 * Kind: elementwise
 * @v: One value for all elements.
 * @n: One exponent for all elements. */

/* r = x + v. */
FPA_API fpa_status_t fpa_add_ui(fpa_ptr r, fpa_srcptr x, uint64_t v, fpa_rm_t rnd);

/* r = x + v. */
FPA_API fpa_status_t fpa_add_si(fpa_ptr r, fpa_srcptr x, int64_t v, fpa_rm_t rnd);

/* r = x + v. */
FPA_API fpa_status_t fpa_add_d(fpa_ptr r, fpa_srcptr x, double v, fpa_rm_t rnd);

/* r = x - v. */
FPA_API fpa_status_t fpa_sub_ui(fpa_ptr r, fpa_srcptr x, uint64_t v, fpa_rm_t rnd);

/* r = x - v. */
FPA_API fpa_status_t fpa_sub_si(fpa_ptr r, fpa_srcptr x, int64_t v, fpa_rm_t rnd);

/* r = x - v. */
FPA_API fpa_status_t fpa_sub_d(fpa_ptr r, fpa_srcptr x, double v, fpa_rm_t rnd);

/* r = x * v. */
FPA_API fpa_status_t fpa_mul_ui(fpa_ptr r, fpa_srcptr x, uint64_t v, fpa_rm_t rnd);

/* r = x * v. */
FPA_API fpa_status_t fpa_mul_si(fpa_ptr r, fpa_srcptr x, int64_t v, fpa_rm_t rnd);

/* r = x * v. */
FPA_API fpa_status_t fpa_mul_d(fpa_ptr r, fpa_srcptr x, double v, fpa_rm_t rnd);

/* r = x / v. */
FPA_API fpa_status_t fpa_div_ui(fpa_ptr r, fpa_srcptr x, uint64_t v, fpa_rm_t rnd);

/* r = x / v. */
FPA_API fpa_status_t fpa_div_si(fpa_ptr r, fpa_srcptr x, int64_t v, fpa_rm_t rnd);

/* r = x / v. */
FPA_API fpa_status_t fpa_div_d(fpa_ptr r, fpa_srcptr x, double v, fpa_rm_t rnd);

/* r = v - x. */
FPA_API fpa_status_t fpa_ui_sub(fpa_ptr r, uint64_t v, fpa_srcptr x, fpa_rm_t rnd);

/* r = v - x. */
FPA_API fpa_status_t fpa_si_sub(fpa_ptr r, int64_t v, fpa_srcptr x, fpa_rm_t rnd);

/* r = v - x. */
FPA_API fpa_status_t fpa_d_sub(fpa_ptr r, double v, fpa_srcptr x, fpa_rm_t rnd);

/* r = v / x. */
FPA_API fpa_status_t fpa_ui_div(fpa_ptr r, uint64_t v, fpa_srcptr x, fpa_rm_t rnd);

/* r = v / x. */
FPA_API fpa_status_t fpa_si_div(fpa_ptr r, int64_t v, fpa_srcptr x, fpa_rm_t rnd);

/* r = v / x. */
FPA_API fpa_status_t fpa_d_div(fpa_ptr r, double v, fpa_srcptr x, fpa_rm_t rnd);

/* r = x * 2^n. */
FPA_API fpa_status_t fpa_mul_2si(fpa_ptr r, fpa_srcptr x, long n, fpa_rm_t rnd);

/* r = x / 2^n. */
FPA_API fpa_status_t fpa_div_2si(fpa_ptr r, fpa_srcptr x, long n, fpa_rm_t rnd);

/* r = x * 2^n. */
FPA_API fpa_status_t fpa_mul_2ui(fpa_ptr r, fpa_srcptr x, unsigned long n, fpa_rm_t rnd);

/* r = x / 2^n. */
FPA_API fpa_status_t fpa_div_2ui(fpa_ptr r, fpa_srcptr x, unsigned long n, fpa_rm_t rnd);

/* The same as fpa_mul_2ui. */
FPA_API fpa_status_t fpa_mul_2exp(fpa_ptr r, fpa_srcptr x, unsigned long n, fpa_rm_t rnd);

/* The same as fpa_div_2ui. */
FPA_API fpa_status_t fpa_div_2exp(fpa_ptr r, fpa_srcptr x, unsigned long n, fpa_rm_t rnd);

/* ---- Arithmetic with a GMP number ----
 *
 * As in MPFR, the number is exact, and 0 has no sign. A recording keeps the value that it has at that time.
 *
 * Kind: elementwise
 * @z: One integer for all elements.
 * @q: One fraction for all elements.
 * FPA_EINVAL: @z is null.
 * FPA_EINVAL: @q is null, or its denominator is not positive.
 * FPA_ELIMIT: @z has over FPA_PREC_MAX bits.
 * FPA_ELIMIT: The numerator or the denominator of @q has over FPA_PREC_MAX bits.
 * Waits: for a fraction or a power. */

/* r = x + z. */
FPA_API fpa_status_t fpa_add_z(fpa_ptr r, fpa_srcptr x, mpz_srcptr z, fpa_rm_t rnd) FPA_NONNULL(3);

/* r = x - z. */
FPA_API fpa_status_t fpa_sub_z(fpa_ptr r, fpa_srcptr x, mpz_srcptr z, fpa_rm_t rnd) FPA_NONNULL(3);

/* r = x * z. */
FPA_API fpa_status_t fpa_mul_z(fpa_ptr r, fpa_srcptr x, mpz_srcptr z, fpa_rm_t rnd) FPA_NONNULL(3);

/* r = x / z. */
FPA_API fpa_status_t fpa_div_z(fpa_ptr r, fpa_srcptr x, mpz_srcptr z, fpa_rm_t rnd) FPA_NONNULL(3);

/* r = z - x. */
FPA_API fpa_status_t fpa_z_sub(fpa_ptr r, mpz_srcptr z, fpa_srcptr x, fpa_rm_t rnd) FPA_NONNULL(2);

/* r = x^z. */
FPA_API fpa_status_t fpa_pow_z(fpa_ptr r, fpa_srcptr x, mpz_srcptr z, fpa_rm_t rnd) FPA_NONNULL(3);

/* r = x + q. */
FPA_API fpa_status_t fpa_add_q(fpa_ptr r, fpa_srcptr x, mpq_srcptr q, fpa_rm_t rnd) FPA_NONNULL(3);

/* r = x - q. */
FPA_API fpa_status_t fpa_sub_q(fpa_ptr r, fpa_srcptr x, mpq_srcptr q, fpa_rm_t rnd) FPA_NONNULL(3);

/* r = x * q. */
FPA_API fpa_status_t fpa_mul_q(fpa_ptr r, fpa_srcptr x, mpq_srcptr q, fpa_rm_t rnd) FPA_NONNULL(3);

/* r = x / q. */
FPA_API fpa_status_t fpa_div_q(fpa_ptr r, fpa_srcptr x, mpq_srcptr q, fpa_rm_t rnd) FPA_NONNULL(3);

/* ---- Extrema, signs, integer parts and neighbours ----
 *
 * Each element is what MPFR's function of the same name gives, with its special cases and flags.
 *
 * Kind: elementwise */

/* r = the lesser of a and b, where -0 is under +0. If one of them is NaN, r is the other. */
FPA_API fpa_status_t fpa_min(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd);

/* r = the greater of a and b, where +0 is over -0. If one of them is NaN, r is the other. */
FPA_API fpa_status_t fpa_max(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd);

/* r = a - b if a > b, and otherwise +0. If one of them is NaN, so is r. Under FPA_OPT_INFINITESIMAL it reads 1/inf as
 * the least regular number of that sign. */
FPA_API fpa_status_t fpa_dim(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd);

/* r = a with the sign of b. A NaN in b counts as positive. */
FPA_API fpa_status_t fpa_copysign(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd);

/* r = x with another sign.
 * @negative: Not 0 for a minus sign. */
FPA_API fpa_status_t fpa_setsign(fpa_ptr r, fpa_srcptr x, int negative, fpa_rm_t rnd);

/* r = x rounded to an integer that r can hold, in one rounding. */
FPA_API fpa_status_t fpa_rint(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = x rounded down to an integer that r can hold. */
FPA_API fpa_status_t fpa_floor(fpa_ptr r, fpa_srcptr x);

/* r = x rounded up to an integer that r can hold. */
FPA_API fpa_status_t fpa_ceil(fpa_ptr r, fpa_srcptr x);

/* r = x rounded to the nearest integer that r can hold, with ties away from zero. */
FPA_API fpa_status_t fpa_round(fpa_ptr r, fpa_srcptr x);

/* r = x rounded to the nearest integer that r can hold, with ties to even. */
FPA_API fpa_status_t fpa_roundeven(fpa_ptr r, fpa_srcptr x);

/* r = x truncated to an integer that r can hold. */
FPA_API fpa_status_t fpa_trunc(fpa_ptr r, fpa_srcptr x);

/* r = x rounded down to an integer, and then rounded to r's precision. */
FPA_API fpa_status_t fpa_rint_floor(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = x rounded up to an integer, and then rounded to r's precision. */
FPA_API fpa_status_t fpa_rint_ceil(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = x rounded to the nearest integer, with ties away from zero, and then rounded to r's precision. */
FPA_API fpa_status_t fpa_rint_round(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = x rounded to the nearest integer, with ties to even, and then rounded to r's precision. */
FPA_API fpa_status_t fpa_rint_roundeven(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = x truncated to an integer, and then rounded to r's precision. */
FPA_API fpa_status_t fpa_rint_trunc(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = x minus its integer part, with the sign of x. */
FPA_API fpa_status_t fpa_frac(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* Replaces each element with its neighbour toward +Inf at x's precision. It never steps onto 1/inf.
 * Kind: reader, writer, recordable
 * @x: The array, which is read and written. */
FPA_API fpa_status_t fpa_nextabove(fpa_ptr x);

/* Replaces each element with its neighbour toward -Inf at x's precision. It never steps onto 1/inf.
 * Kind: reader, writer, recordable
 * @x: The array, which is read and written. */
FPA_API fpa_status_t fpa_nextbelow(fpa_ptr x);

/* Replaces each element with its neighbour toward y, unless the two are equal. If y is NaN, so is x.
 * @x: The array, which is read and written. */
FPA_API fpa_status_t fpa_nexttoward(fpa_ptr x, fpa_srcptr y);

/* ---- Remainders and parts ----
 *
 * Each element is what MPFR's function of the same name gives. Where that takes or gives a machine integer, these have
 * an array of floats, whose elements are integers. Such a result is rounded to nearest, and 64 bits hold any of them.
 *
 * Kind: elementwise
 * @v: One value for all elements. */

/* r = a - n b, where n is a / b truncated to an integer. */
FPA_API fpa_status_t fpa_fmod(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd);

/* r = x - n v, where n is x / v truncated to an integer. */
FPA_API fpa_status_t fpa_fmod_ui(fpa_ptr r, fpa_srcptr x, uint64_t v, fpa_rm_t rnd);

/* r = a - n b, where n is the integer nearest to a / b, with ties to even. */
FPA_API fpa_status_t fpa_remainder(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd);

/* As fpa_fmod. q = the low 63 bits of that n, with its sign, or 0 where r is NaN.
 * @r, @q: The destinations. Their precisions may differ, and either may be a source.
 * FPA_EINVAL: @r and @q share an element.
 * FPA_ESHAPE: @r and @q differ in shape. */
FPA_API fpa_status_t fpa_fmodquo(fpa_ptr r, fpa_ptr q, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd);

/* As fpa_remainder. q = the low 63 bits of that n, with its sign, or 0 where r is NaN.
 * @r, @q: The destinations. Their precisions may differ, and either may be a source.
 * FPA_EINVAL: @r and @q share an element.
 * FPA_ESHAPE: @r and @q differ in shape. */
FPA_API fpa_status_t fpa_remquo(fpa_ptr r, fpa_ptr q, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd);

/* i = the integer part of x, as by fpa_rint_trunc, and f = the rest, as by fpa_frac.
 * @i, @f: The destinations. Their precisions may differ, and either may be a source.
 * FPA_EINVAL: @i and @f share an element.
 * FPA_ESHAPE: @i and @f differ in shape. */
FPA_API fpa_status_t fpa_modf(fpa_ptr i, fpa_ptr f, fpa_srcptr x, fpa_rm_t rnd);

/* Splits x into r 2^e, with |r| in [0.5, 1). A zero, an infinity or a NaN goes to r as it is, with an e of 0.
 * @e, @r: The destinations. Their precisions may differ, and either may be a source.
 * FPA_EINVAL: @e and @r share an element.
 * FPA_ESHAPE: @e and @r differ in shape. */
FPA_API fpa_status_t fpa_frexp(fpa_ptr e, fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* Replaces the exponent of each element, for a significand in [0.5, 1). An element stays as it is unless it is
 * regular, and its e is an integer in the array's exponent range.
 * @x: The array, which is read and written.
 * @e: The exponents, broadcast to x's shape. */
FPA_API fpa_status_t fpa_set_exp(fpa_ptr x, fpa_srcptr e);

/* r = the least precision that holds x, or 0 for a zero, an infinity or a NaN. */
FPA_API fpa_status_t fpa_min_prec(fpa_ptr r, fpa_srcptr x);

/* ---- Elementary functions ----
 *
 * Each is correctly rounded, with MPFR's special cases and flags. Angles are in radians. An element whose rounding a
 * kernel cannot decide falls back to MPFR on the CPU. See docs/reference/functions.md.
 *
 * Kind: elementwise
 * @n: One integer for all elements.
 * @u: The units in a whole turn, such as 360.
 * Waits: yes. */

/* r = e^x. */
FPA_API fpa_status_t fpa_exp(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = 2^x. */
FPA_API fpa_status_t fpa_exp2(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = 10^x. */
FPA_API fpa_status_t fpa_exp10(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = e^x - 1, rounded once. */
FPA_API fpa_status_t fpa_expm1(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = 2^x - 1, rounded once. */
FPA_API fpa_status_t fpa_exp2m1(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = 10^x - 1, rounded once. */
FPA_API fpa_status_t fpa_exp10m1(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = the natural logarithm of x. */
FPA_API fpa_status_t fpa_log(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = the logarithm of x to base 2. */
FPA_API fpa_status_t fpa_log2(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = the logarithm of x to base 10. */
FPA_API fpa_status_t fpa_log10(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = log(1 + x), rounded once. */
FPA_API fpa_status_t fpa_log1p(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = log2(1 + x), rounded once. */
FPA_API fpa_status_t fpa_log2p1(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = log10(1 + x), rounded once. */
FPA_API fpa_status_t fpa_log10p1(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = the sine of x. */
FPA_API fpa_status_t fpa_sin(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = the cosine of x. */
FPA_API fpa_status_t fpa_cos(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = the tangent of x. */
FPA_API fpa_status_t fpa_tan(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = the arcsine of x. */
FPA_API fpa_status_t fpa_asin(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = the arccosine of x. */
FPA_API fpa_status_t fpa_acos(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = the arctangent of x. */
FPA_API fpa_status_t fpa_atan(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = 1 / cos x, rounded once. */
FPA_API fpa_status_t fpa_sec(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = 1 / sin x, rounded once. */
FPA_API fpa_status_t fpa_csc(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = 1 / tan x, rounded once. */
FPA_API fpa_status_t fpa_cot(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = the sine of pi x. */
FPA_API fpa_status_t fpa_sinpi(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = the cosine of pi x. */
FPA_API fpa_status_t fpa_cospi(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = the tangent of pi x. */
FPA_API fpa_status_t fpa_tanpi(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = the arcsine of x, over pi. */
FPA_API fpa_status_t fpa_asinpi(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = the arccosine of x, over pi. */
FPA_API fpa_status_t fpa_acospi(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = the arctangent of x, over pi. */
FPA_API fpa_status_t fpa_atanpi(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = the sine of 2 pi x / u. */
FPA_API fpa_status_t fpa_sinu(fpa_ptr r, fpa_srcptr x, uint64_t u, fpa_rm_t rnd);

/* r = the cosine of 2 pi x / u. */
FPA_API fpa_status_t fpa_cosu(fpa_ptr r, fpa_srcptr x, uint64_t u, fpa_rm_t rnd);

/* r = the tangent of 2 pi x / u. */
FPA_API fpa_status_t fpa_tanu(fpa_ptr r, fpa_srcptr x, uint64_t u, fpa_rm_t rnd);

/* r = the arcsine of x, times u / (2 pi). */
FPA_API fpa_status_t fpa_asinu(fpa_ptr r, fpa_srcptr x, uint64_t u, fpa_rm_t rnd);

/* r = the arccosine of x, times u / (2 pi). */
FPA_API fpa_status_t fpa_acosu(fpa_ptr r, fpa_srcptr x, uint64_t u, fpa_rm_t rnd);

/* r = the arctangent of x, times u / (2 pi). */
FPA_API fpa_status_t fpa_atanu(fpa_ptr r, fpa_srcptr x, uint64_t u, fpa_rm_t rnd);

/* r = the hyperbolic sine of x. */
FPA_API fpa_status_t fpa_sinh(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = the hyperbolic cosine of x. */
FPA_API fpa_status_t fpa_cosh(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = the hyperbolic tangent of x. */
FPA_API fpa_status_t fpa_tanh(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = 1 / cosh x, rounded once. */
FPA_API fpa_status_t fpa_sech(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = 1 / sinh x, rounded once. */
FPA_API fpa_status_t fpa_csch(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = 1 / tanh x, rounded once. */
FPA_API fpa_status_t fpa_coth(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = the inverse hyperbolic sine of x. */
FPA_API fpa_status_t fpa_asinh(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = the inverse hyperbolic cosine of x. */
FPA_API fpa_status_t fpa_acosh(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = the inverse hyperbolic tangent of x. */
FPA_API fpa_status_t fpa_atanh(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = the cube root of x. */
FPA_API fpa_status_t fpa_cbrt(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = the nth root of x. */
FPA_API fpa_status_t fpa_rootn_ui(fpa_ptr r, fpa_srcptr x, uint64_t n, fpa_rm_t rnd);

/* r = x^(1/n). */
FPA_API fpa_status_t fpa_rootn_si(fpa_ptr r, fpa_srcptr x, int64_t n, fpa_rm_t rnd);

/* As fpa_rootn_ui, but an even root of -0 is -0. */
FPA_API fpa_status_t fpa_root(fpa_ptr r, fpa_srcptr x, uint64_t n, fpa_rm_t rnd);

/* r = x^y. */
FPA_API fpa_status_t fpa_pow(fpa_ptr r, fpa_srcptr x, fpa_srcptr y, fpa_rm_t rnd);

/* r = x^n. */
FPA_API fpa_status_t fpa_pow_ui(fpa_ptr r, fpa_srcptr x, uint64_t n, fpa_rm_t rnd);

/* r = x^n. */
FPA_API fpa_status_t fpa_pow_si(fpa_ptr r, fpa_srcptr x, int64_t n, fpa_rm_t rnd);

/* The same as fpa_pow_ui. */
FPA_API fpa_status_t fpa_pow_uj(fpa_ptr r, fpa_srcptr x, uint64_t n, fpa_rm_t rnd);

/* The same as fpa_pow_si. */
FPA_API fpa_status_t fpa_pow_sj(fpa_ptr r, fpa_srcptr x, int64_t n, fpa_rm_t rnd);

/* r = n^x. */
FPA_API fpa_status_t fpa_ui_pow(fpa_ptr r, uint64_t n, fpa_srcptr x, fpa_rm_t rnd);

/* r = exp(y log x), rounded once. Unlike fpa_pow it is NaN for a negative x, and for 0^0, Inf^0 and 1^Inf. */
FPA_API fpa_status_t fpa_powr(fpa_ptr r, fpa_srcptr x, fpa_srcptr y, fpa_rm_t rnd);

/* r = (1 + x)^n, rounded once. */
FPA_API fpa_status_t fpa_compound_si(fpa_ptr r, fpa_srcptr x, int64_t n, fpa_rm_t rnd);

/* r = the angle of the point (x, y), from -pi to pi. */
FPA_API fpa_status_t fpa_atan2(fpa_ptr r, fpa_srcptr y, fpa_srcptr x, fpa_rm_t rnd);

/* r = the angle of the point (x, y), over pi. */
FPA_API fpa_status_t fpa_atan2pi(fpa_ptr r, fpa_srcptr y, fpa_srcptr x, fpa_rm_t rnd);

/* r = the angle of the point (x, y), times u / (2 pi). */
FPA_API fpa_status_t fpa_atan2u(fpa_ptr r, fpa_srcptr y, fpa_srcptr x, uint64_t u, fpa_rm_t rnd);

/* r = sqrt(x^2 + y^2), rounded once. */
FPA_API fpa_status_t fpa_hypot(fpa_ptr r, fpa_srcptr x, fpa_srcptr y, fpa_rm_t rnd);

/* s = the sine of x and c = its cosine, for the price of one of them.
 * @s, @c: The destinations. Their precisions may differ, and either may be x.
 * FPA_EINVAL: @s and @c share an element.
 * FPA_ESHAPE: @s and @c differ in shape. */
FPA_API fpa_status_t fpa_sin_cos(fpa_ptr s, fpa_ptr c, fpa_srcptr x, fpa_rm_t rnd);

/* s = the hyperbolic sine of x and c = its hyperbolic cosine, from one exponential.
 * @s, @c: The destinations. Their precisions may differ, and either may be x.
 * FPA_EINVAL: @s and @c share an element.
 * FPA_ESHAPE: @s and @c differ in shape. */
FPA_API fpa_status_t fpa_sinh_cosh(fpa_ptr s, fpa_ptr c, fpa_srcptr x, fpa_rm_t rnd);

/* Returns how many elements of this thread's calls and loops have fallen back from a GPU to the CPU so far: hard
 * cases, functions with no kernel, and under FPA_BACKEND=auto the results of calls whose kernels were compiling. An
 * iteration of FPA_PARALLEL_FOR counts as one. On the CPU back end it is 0.
 * Waits: only to run calls that were put off while their kernels compile.
 * Recorded: no, it acts at once. */
FPA_API uint64_t fpa_left_to_host(void);

/* ---- Special functions ----
 *
 * They are correctly rounded, and run as the elementary functions do. See docs/reference/functions.md.
 *
 * Kind: elementwise
 * @n: One order for all elements.
 * Waits: yes. */

/* r = the error function of x. */
FPA_API fpa_status_t fpa_erf(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = 1 - erf(x), rounded once. */
FPA_API fpa_status_t fpa_erfc(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = the gamma function of x. */
FPA_API fpa_status_t fpa_gamma(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = log(gamma(x)), which is NaN where gamma(x) is negative. */
FPA_API fpa_status_t fpa_lngamma(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = log |gamma(x)|. sign = -1 where gamma(x) is negative or x is -Inf, and 1 elsewhere.
 * @r, @sign: The destinations. Their precisions may differ, and either may be a source.
 * FPA_EINVAL: @r and @sign share an element.
 * FPA_ESHAPE: @r and @sign differ in shape. */
FPA_API fpa_status_t fpa_lgamma(fpa_ptr r, fpa_ptr sign, fpa_srcptr x, fpa_rm_t rnd);

/* r = gamma'(x) / gamma(x). */
FPA_API fpa_status_t fpa_digamma(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = the Bessel function J of order 0, at x. */
FPA_API fpa_status_t fpa_j0(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = the Bessel function J of order 1, at x. */
FPA_API fpa_status_t fpa_j1(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = the Bessel function J of order n, at x. */
FPA_API fpa_status_t fpa_jn(fpa_ptr r, long n, fpa_srcptr x, fpa_rm_t rnd);

/* r = the Bessel function Y of order 0, at x. */
FPA_API fpa_status_t fpa_y0(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = the Bessel function Y of order 1, at x. */
FPA_API fpa_status_t fpa_y1(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = the arithmetic-geometric mean of a and b. */
FPA_API fpa_status_t fpa_agm(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd);

/* ---- Functions on the host ----
 *
 * MPFR computes every element, on all of the CPU's cores, so these are no faster than an OpenMP loop. A recorded loop
 * that has one is not fused.
 *
 * Kind: elementwise
 * Waits: yes. */

/* r = Riemann's zeta function of x. */
FPA_API fpa_status_t fpa_zeta(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = the exponential integral Ei of x. */
FPA_API fpa_status_t fpa_eint(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = the real part of the dilogarithm of x. */
FPA_API fpa_status_t fpa_li2(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = Airy's function Ai of x. */
FPA_API fpa_status_t fpa_ai(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = the Bessel function Y of order n, at x.
 * @n: One order for all elements. */
FPA_API fpa_status_t fpa_yn(fpa_ptr r, long n, fpa_srcptr x, fpa_rm_t rnd);

/* r = the beta function of a and b. */
FPA_API fpa_status_t fpa_beta(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd);

/* r = the upper incomplete gamma function of a, from x. */
FPA_API fpa_status_t fpa_gamma_inc(fpa_ptr r, fpa_srcptr a, fpa_srcptr x, fpa_rm_t rnd);

/* r = |a - b| / a, with both steps rounded to r's precision. Its ternary value is 0. */
FPA_API fpa_status_t fpa_reldiff(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd);

/* r = 1 where a and b have one sign, one exponent and the same leading bits, as mpfr_eq judges, and 0 elsewhere.
 * @bits: How many bits count. */
FPA_API fpa_status_t fpa_eq(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, unsigned long bits);

/* r = 1 where an approximation x tells how the exact number rounds to @prec bits, and 0 elsewhere.
 * @err: The error is at most 2^(e - err), where e is x's exponent.
 * @from: The direction of the error, or FPA_RNDN if it is unknown.
 * @to: The mode in which the number is to be rounded.
 * FPA_EINVAL: @from or @to is no rounding mode, or is FPA_RNDNA. */
FPA_API fpa_status_t fpa_can_round(fpa_ptr r, fpa_srcptr x, long err, fpa_rm_t from, fpa_rm_t to, fpa_prec_t prec);

/* r = f(x), for a function of your own.
 * @f: Sets its first argument, which has r's precision, and returns a ternary value, as mpfr_exp does. It is called
 *   on several threads at once, in MPFR's default exponent range, and the MPFR flags that it raises become the
 *   call's. It must not call this library. For FPA_RNDNA it is asked for one more bit, toward zero.
 * FPA_EINVAL: @f is null. */
FPA_API fpa_status_t fpa_map_mpfr(fpa_ptr r, fpa_srcptr x, int (*f)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t), fpa_rm_t rnd)
    FPA_NONNULL(3);

/* ---- Conditions ----
 *
 * A condition is an array of floats that stays on the device, for fpa_select and fpa_break_if. As in MPFR's
 * predicates, comparing a NaN raises no flag.
 *
 * Kind: elementwise */

/* r = 1 where a < b, and 0 elsewhere, as where either is NaN. */
FPA_API fpa_status_t fpa_less(fpa_ptr r, fpa_srcptr a, fpa_srcptr b);

/* r = 1 where a <= b, and 0 elsewhere, as where either is NaN. */
FPA_API fpa_status_t fpa_lessequal(fpa_ptr r, fpa_srcptr a, fpa_srcptr b);

/* r = 1 where a > b, and 0 elsewhere, as where either is NaN. */
FPA_API fpa_status_t fpa_greater(fpa_ptr r, fpa_srcptr a, fpa_srcptr b);

/* r = 1 where a >= b, and 0 elsewhere, as where either is NaN. */
FPA_API fpa_status_t fpa_greaterequal(fpa_ptr r, fpa_srcptr a, fpa_srcptr b);

/* r = 1 where a equals b, and 0 elsewhere, as where either is NaN. */
FPA_API fpa_status_t fpa_equal(fpa_ptr r, fpa_srcptr a, fpa_srcptr b);

/* r = 1 where a or b is NaN, and 0 elsewhere. */
FPA_API fpa_status_t fpa_unordered(fpa_ptr r, fpa_srcptr a, fpa_srcptr b);

/* The same as fpa_less, by MPFR's name. */
FPA_API fpa_status_t fpa_less_p(fpa_ptr r, fpa_srcptr a, fpa_srcptr b);

/* The same as fpa_lessequal, by MPFR's name. */
FPA_API fpa_status_t fpa_lessequal_p(fpa_ptr r, fpa_srcptr a, fpa_srcptr b);

/* The same as fpa_greater, by MPFR's name. */
FPA_API fpa_status_t fpa_greater_p(fpa_ptr r, fpa_srcptr a, fpa_srcptr b);

/* The same as fpa_greaterequal, by MPFR's name. */
FPA_API fpa_status_t fpa_greaterequal_p(fpa_ptr r, fpa_srcptr a, fpa_srcptr b);

/* The same as fpa_equal, by MPFR's name. */
FPA_API fpa_status_t fpa_equal_p(fpa_ptr r, fpa_srcptr a, fpa_srcptr b);

/* The same as fpa_unordered, by MPFR's name. */
FPA_API fpa_status_t fpa_unordered_p(fpa_ptr r, fpa_srcptr a, fpa_srcptr b);

/* r = 1 where a < b or a > b, and 0 elsewhere, as where either is NaN. */
FPA_API fpa_status_t fpa_lessgreater_p(fpa_ptr r, fpa_srcptr a, fpa_srcptr b);

/* r = 1 where a <= b in IEEE 754's total order, and 0 elsewhere. There -0 is under +0, and NaN is over +Inf. */
FPA_API fpa_status_t fpa_total_order_p(fpa_ptr r, fpa_srcptr a, fpa_srcptr b);

/* r = 1 where x is NaN, and 0 elsewhere. */
FPA_API fpa_status_t fpa_nan_p(fpa_ptr r, fpa_srcptr x);

/* r = 1 where x is an infinity, and 0 elsewhere. */
FPA_API fpa_status_t fpa_inf_p(fpa_ptr r, fpa_srcptr x);

/* r = 1 where x is neither NaN nor an infinity, and 0 elsewhere. */
FPA_API fpa_status_t fpa_number_p(fpa_ptr r, fpa_srcptr x);

/* r = 1 where x is neither NaN, an infinity nor a zero, and 0 elsewhere. */
FPA_API fpa_status_t fpa_regular_p(fpa_ptr r, fpa_srcptr x);

/* r = 1 where x is an integer, and 0 elsewhere. */
FPA_API fpa_status_t fpa_integer_p(fpa_ptr r, fpa_srcptr x);

/* r = 1 where x is negative or -0, and 0 elsewhere, as where it is NaN. */
FPA_API fpa_status_t fpa_signbit(fpa_ptr r, fpa_srcptr x);

/* r = 1 where x, rounded to an integer, fits a short, and 0 elsewhere. */
FPA_API fpa_status_t fpa_fits_sshort_p(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = 1 where x, rounded to an integer, fits an unsigned short, and 0 elsewhere. */
FPA_API fpa_status_t fpa_fits_ushort_p(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = 1 where x, rounded to an integer, fits an int, and 0 elsewhere. */
FPA_API fpa_status_t fpa_fits_sint_p(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = 1 where x, rounded to an integer, fits an unsigned, and 0 elsewhere. */
FPA_API fpa_status_t fpa_fits_uint_p(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = 1 where x, rounded to an integer, fits a long, and 0 elsewhere. */
FPA_API fpa_status_t fpa_fits_slong_p(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = 1 where x, rounded to an integer, fits an unsigned long, and 0 elsewhere. */
FPA_API fpa_status_t fpa_fits_ulong_p(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = 1 where x, rounded to an integer, fits an intmax_t, and 0 elsewhere. */
FPA_API fpa_status_t fpa_fits_intmax_p(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = 1 where x, rounded to an integer, fits a uintmax_t, and 0 elsewhere. */
FPA_API fpa_status_t fpa_fits_uintmax_p(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = 1 where x is a zero of either sign, and 0 elsewhere. 1/inf is a zero, unless FPA_OPT_INFINITESIMAL is set. */
FPA_API fpa_status_t fpa_zero_p(fpa_ptr r, fpa_srcptr x);

/* r = b where @cond is zero, as fpa_zero_p judges, and a elsewhere, as where it is NaN.
 * @cond: The condition, broadcast to the destination's shape. */
FPA_API fpa_status_t fpa_select(fpa_ptr r, fpa_srcptr cond, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd);

/* ---- Inspection ----
 *
 * Kind: read-back
 * @out: Receives a result for each element, row-major. It may be null if there are no elements.
 * @a, @b: A source. The results have the shape that the two broadcast to.
 * @v: One value for all elements.
 * FPA_ESHAPE: @a and @b do not broadcast to one shape. */

/* Gets the sign of each element: -1, 0 or 1. A NaN gives 0 and raises FPA_FLAG_ERANGE. */
FPA_API fpa_status_t fpa_sgn(int32_t *out, fpa_srcptr x) FPA_NONNULL(1);

/* Gets the sign of a - b for each element: -1, 0 or 1. A NaN gives 0 and raises FPA_FLAG_ERANGE. */
FPA_API fpa_status_t fpa_cmp(int32_t *out, fpa_srcptr a, fpa_srcptr b) FPA_NONNULL(1);

/* Gets the sign of |a| - |b| for each element: -1, 0 or 1. A NaN gives 0 and raises FPA_FLAG_ERANGE. */
FPA_API fpa_status_t fpa_cmpabs(int32_t *out, fpa_srcptr a, fpa_srcptr b) FPA_NONNULL(1);

/* Gets the sign of x - v for each element: -1, 0 or 1. A NaN gives 0 and raises FPA_FLAG_ERANGE. */
FPA_API fpa_status_t fpa_cmp_ui(int32_t *out, fpa_srcptr x, uint64_t v) FPA_NONNULL(1);

/* Gets the sign of x - v for each element: -1, 0 or 1. A NaN gives 0 and raises FPA_FLAG_ERANGE. */
FPA_API fpa_status_t fpa_cmp_si(int32_t *out, fpa_srcptr x, int64_t v) FPA_NONNULL(1);

/* Gets the sign of x - v for each element: -1, 0 or 1. A NaN gives 0 and raises FPA_FLAG_ERANGE. */
FPA_API fpa_status_t fpa_cmp_d(int32_t *out, fpa_srcptr x, double v) FPA_NONNULL(1);

/* Gets the sign of |x| - v for each element: -1, 0 or 1. A NaN gives 0 and raises FPA_FLAG_ERANGE. */
FPA_API fpa_status_t fpa_cmpabs_ui(int32_t *out, fpa_srcptr x, uint64_t v) FPA_NONNULL(1);

/* As fpa_cmp_d, for a long double. */
FPA_API fpa_status_t fpa_cmp_ld(int32_t *out, fpa_srcptr x, long double v) FPA_NONNULL(1);

/* As fpa_cmp_d, for an mpz_t of any size.
 * FPA_EINVAL: @v is null. */
FPA_API fpa_status_t fpa_cmp_z(int32_t *out, fpa_srcptr x, mpz_srcptr v) FPA_NONNULL(1, 3);

/* As fpa_cmp_d, for an mpq_t of any size.
 * FPA_EINVAL: @v is null, or its denominator is not positive. */
FPA_API fpa_status_t fpa_cmp_q(int32_t *out, fpa_srcptr x, mpq_srcptr v) FPA_NONNULL(1, 3);

/* As fpa_cmp_d, for an mpf_t of any size.
 * FPA_EINVAL: @v is null. */
FPA_API fpa_status_t fpa_cmp_f(int32_t *out, fpa_srcptr x, mpf_srcptr v) FPA_NONNULL(1, 3);

/* As fpa_cmp_d, for v 2^e.
 * @e: The exponent. */
FPA_API fpa_status_t fpa_cmp_ui_2exp(int32_t *out, fpa_srcptr x, uint64_t v, long e) FPA_NONNULL(1);

/* As fpa_cmp_d, for v 2^e.
 * @e: The exponent. */
FPA_API fpa_status_t fpa_cmp_si_2exp(int32_t *out, fpa_srcptr x, int64_t v, long e) FPA_NONNULL(1);

/* Gets an FPA_CLASS_ value for each element. */
FPA_API fpa_status_t fpa_classify(int32_t *out, fpa_srcptr x) FPA_NONNULL(1);

/* Gets the exponent of each element, for a significand in [0.5, 1), as mpfr_get_exp does. A zero, an infinity or a NaN
 * gives 0 and raises FPA_FLAG_ERANGE. */
FPA_API fpa_status_t fpa_get_exp(long *out, fpa_srcptr x) FPA_NONNULL(1);

/* Counts the elements that are not zero, as fpa_zero_p judges. NaN is among them.
 * @n: Receives the count.
 * FPA_EINVAL: @n is null. */
FPA_API fpa_status_t fpa_count_nonzero(size_t *n, fpa_srcptr x) FPA_NONNULL(1);

/* Lists the elements that are not zero, as fpa_zero_p judges. NaN is among them.
 * @index: Receives their row-major positions, ascending, as far as they fit. It may be null if @capacity is 0.
 * @capacity: The number of entries of @index.
 * @found: Receives the count of all such elements, which may exceed @capacity.
 * FPA_EINVAL: @found is null. @index is null, and @capacity is not 0. */
FPA_API fpa_status_t fpa_find(size_t *index, size_t capacity, size_t *found, fpa_srcptr x) FPA_NONNULL(3);

/* ---- Reductions ----
 *
 * A reduction runs over the axes where its destination has extent 1. For a matrix, a destination of one element takes
 * all of it, rows x 1 takes each row, and 1 x cols each column. See docs/reference/shapes.md#reductions, and for
 * special values docs/reference/linear-algebra.md#special-values.
 *
 * Kind: reader, writer, unrecordable
 * @r: The destination. Its extent is 1 along each axis to reduce, and that of the terms along the others.
 * FPA_ESHAPE: An extent of @r is neither 1 nor that of the terms. */

/* r = the exact sum of x's elements, rounded once, so their order changes no bit. The sum of no terms is +0. */
FPA_API fpa_status_t fpa_sum(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = the exact sum of the exact products a * b, rounded once.
 * @a, @b: The factors, which are broadcast together. But a row and a column are two vectors, and need one length.
 * FPA_ESHAPE: @a and @b do not broadcast together, or are a row and a column of different lengths.
 * FPA_ELIMIT: The count of products overflows. */
FPA_API fpa_status_t fpa_dot(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd);

/* r = the exact product of x's elements, rounded once. The product of no factors is 1.
 * Waits: yes. */
FPA_API fpa_status_t fpa_prod(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = the square root of the exact sum of the squares of x's elements, rounded once. As in fpa_hypot, an infinity
 * gives +Inf even beside a NaN.
 * Waits: yes. */
FPA_API fpa_status_t fpa_norm2(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = the greatest of x's elements, as fpa_max judges. It is NaN only if all of them are NaN, or if there are none. */
FPA_API fpa_status_t fpa_reduce_max(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* r = the least of x's elements, as fpa_min judges. It is NaN only if all of them are NaN, or if there are none. */
FPA_API fpa_status_t fpa_reduce_min(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* Finds the first NaN of x, or else its first element of the greatest magnitude.
 * Kind: read-back
 * @index: Receives that element's row-major position.
 * FPA_EINVAL: @index is null.
 * FPA_ESHAPE: @x has no elements. */
FPA_API fpa_status_t fpa_argmax_abs(size_t *index, fpa_srcptr x) FPA_NONNULL(1);

/* ---- Running sums and sorting ----
 *
 * They work on each line of x along one axis. See docs/reference/shapes.md#along-an-axis.
 *
 * Kind: reader, writer, unrecordable
 * @r: The destination, of x's shape.
 * @axis: An axis of x, from 0. A negative one counts from the end: -1 is the last.
 * FPA_ESHAPE: @x has no such axis. The destination has another shape. */

/* Sets each element to the exact sum of its line up to there, rounded once, as fpa_sum would give it.
 * Waits: yes. */
FPA_API fpa_status_t fpa_cumsum(fpa_ptr r, fpa_srcptr x, int axis, fpa_rm_t rnd);

/* r = x, with each line in rising order and NaN last. Equal elements keep their order, and all zeros are equal. It
 * rounds to nearest if r is too narrow. */
FPA_API fpa_status_t fpa_sort(fpa_ptr r, fpa_srcptr x, int axis);

/* Gets the order in which fpa_sort takes the elements of each line.
 * @index: Receives positions along the axis, from 0: one for each element of x, in row-major order.
 * FPA_ELIMIT: @index is too narrow for the last position. */
FPA_API fpa_status_t fpa_argsort(mpa_ptr index, fpa_srcptr x, int axis);

/* ---- Matrix products ----
 *
 * Each entry is exact, and then rounded once. The matrices are the last two axes; any axes before them are a batch,
 * which broadcasts to the destination's. An array of rank 1 serves as a row or as a column. See
 * docs/reference/shapes.md#batches-of-matrices and docs/reference/linear-algebra.md#matrix-products.
 *
 * Kind: reader, writer, unrecordable
 * @c: The destination, m x n.
 * @a: The left factor, m x k.
 * @b: The right factor, k x n.
 * FPA_ESHAPE: The matrices are not m x n, m x k and k x n. The batch of @a or @b does not broadcast to that of @c.
 * Waits: only for a large product, which is multimodular. */

/* c = a b. */
FPA_API fpa_status_t fpa_matmul(fpa_ptr c, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd);

/* c = c + a b, where the old entry of c is one more term of the exact sum. */
FPA_API fpa_status_t fpa_addmatmul(fpa_ptr c, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd);

/* c = c - a b, where the old entry of c is one more term of the exact sum. */
FPA_API fpa_status_t fpa_submatmul(fpa_ptr c, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd);

/* ---- Factorisations ----
 *
 * They work in place, and round every step to nearest. The bits are the same on every back end, but may change between
 * releases. A failure after the work has begun, as at a bad pivot, leaves the matrix partly overwritten. See
 * docs/reference/linear-algebra.md#factorisations-and-solves.
 *
 * Kind: reader, writer, unrecordable
 * FPA_EINVAL: @a has an exponent range of its own.
 * FPA_ESHAPE: @a is not square, or is a batch.
 * FPA_EDOMAIN: A pivot is zero, 1/inf, infinite or NaN. The message gives its index.
 * Waits: yes. */

/* Factors a symmetric matrix as L D L^T, without pivoting.
 * @a: The matrix. Its lower triangle is replaced with L, and its diagonal, where L has ones, with D. Nothing above the
 *   diagonal is read or written.
 * @negative_pivots: Receives the number of D's negative entries. It may be null. */
FPA_API fpa_status_t fpa_ldl(fpa_ptr a, size_t *negative_pivots);

/* Factors a symmetric positive definite matrix as L L^T.
 * @a: The matrix. Its lower triangle is replaced with L. Nothing above the diagonal is read or written.
 * FPA_EDOMAIN: A pivot is negative. */
FPA_API fpa_status_t fpa_cholesky(fpa_ptr a);

/* Factors a matrix as P a = L U, with partial pivoting.
 * @a: The matrix, n x n. It is replaced with U, and under the diagonal with L, whose ones are left out.
 * @pivots: Receives n row numbers, from 0: step i exchanged rows i and pivots[i].
 * FPA_EINVAL: @pivots is null. */
FPA_API fpa_status_t fpa_lu(fpa_ptr a, size_t *pivots) FPA_NONNULL(2);

/* ---- Solves ----
 *
 * They round every step to nearest, at the precision of the right-hand sides. They check the diagonal before they
 * change anything. See docs/reference/linear-algebra.md#factorisations-and-solves.
 *
 * Kind: reader, writer, unrecordable
 * @b: The right-hand sides, n x k, or one of rank 1 with n elements. It is replaced with the solution.
 * FPA_EINVAL: @b has an exponent range of its own.
 * FPA_ESHAPE: The matrix is not square, @b does not have as many rows, or either is a batch.
 * FPA_EDOMAIN: A divisor on the diagonal is zero, 1/inf, infinite or NaN. The message gives its index.
 * Waits: to check the diagonal, and for large matrix products. */

/* Solves L D L^T x = b.
 * @ldl: The n x n factors that fpa_ldl left. */
FPA_API fpa_status_t fpa_ldl_solve(fpa_ptr b, fpa_srcptr ldl);

/* Solves a x = b, where P a = L U.
 * @lu: The n x n factors that fpa_lu left.
 * @pivots: The n row numbers that fpa_lu gave.
 * FPA_EINVAL: @pivots is null.
 * FPA_ESHAPE: Some pivots[i] is not from i to n - 1. */
FPA_API fpa_status_t fpa_lu_solve(fpa_ptr b, fpa_srcptr lu, const size_t *pivots) FPA_NONNULL(3);

#define FPA_UPPER 1U     /* Makes fpa_solve_triangular use the upper triangle, and not the lower. */
#define FPA_TRANSPOSE 2U /* Makes fpa_solve_triangular use the transpose of the triangle. */
#define FPA_UNIT 4U      /* Makes fpa_solve_triangular take the diagonal as ones, without reading it. */

/* Solves T x = b, where T is a triangle of t.
 * @t: An n x n matrix. Its other triangle is not read.
 * @how: 0 for the lower triangle, or any of FPA_UPPER, FPA_TRANSPOSE and FPA_UNIT.
 * FPA_EINVAL: @how has an unknown bit. */
FPA_API fpa_status_t fpa_solve_triangular(fpa_ptr b, fpa_srcptr t, unsigned how);

/* ---- Import and export ----
 *
 * Unlike MPFR's calls, these take a value for each element. fpa_fill_ui and its like give one value to all.
 *
 * Kind: import */

/* Sets r from unsigned integers, rounded to nearest. */
FPA_API fpa_status_t fpa_set_ui(fpa_ptr r, const uint64_t *v) FPA_NONNULL(2);

/* Sets r from signed integers, rounded to nearest. */
FPA_API fpa_status_t fpa_set_si(fpa_ptr r, const int64_t *v) FPA_NONNULL(2);

/* Sets r from floats, rounded to nearest. */
FPA_API fpa_status_t fpa_set_float(fpa_ptr r, const float *v) FPA_NONNULL(2);

/* Sets r from doubles, rounded to nearest. */
FPA_API fpa_status_t fpa_set_double(fpa_ptr r, const double *v) FPA_NONNULL(2);

/* Sets r from doubles, in any rounding mode. */
FPA_API fpa_status_t fpa_set_d(fpa_ptr r, const double *v, fpa_rm_t rnd) FPA_NONNULL(2);

/* Sets r from floats, in any rounding mode. */
FPA_API fpa_status_t fpa_set_flt(fpa_ptr r, const float *v, fpa_rm_t rnd) FPA_NONNULL(2);

/* Sets r from unsigned integers, in any rounding mode. */
FPA_API fpa_status_t fpa_set_uj(fpa_ptr r, const uint64_t *v, fpa_rm_t rnd) FPA_NONNULL(2);

/* Sets r from signed integers, in any rounding mode. */
FPA_API fpa_status_t fpa_set_sj(fpa_ptr r, const int64_t *v, fpa_rm_t rnd) FPA_NONNULL(2);

/* Sets r from long doubles. */
FPA_API fpa_status_t fpa_set_ld(fpa_ptr r, const long double *v, fpa_rm_t rnd) FPA_NONNULL(2);

/* Sets r from numbers of the type _Float128 or __float128. */
FPA_API fpa_status_t fpa_set_float128(fpa_ptr r, const FPA_FLOAT128 *v, fpa_rm_t rnd) FPA_NONNULL(2);

/* Sets r from mpz_t values, which it does not change. */
FPA_API fpa_status_t fpa_set_z(fpa_ptr r, mpz_t *v, fpa_rm_t rnd) FPA_NONNULL(2);

/* Sets r from mpq_t values, which it does not change.
 * FPA_EINVAL: A denominator is not positive. The message gives its index. */
FPA_API fpa_status_t fpa_set_q(fpa_ptr r, mpq_t *v, fpa_rm_t rnd) FPA_NONNULL(2);

/* Sets r from mpf_t values, which it does not change. */
FPA_API fpa_status_t fpa_set_f(fpa_ptr r, mpf_t *v, fpa_rm_t rnd) FPA_NONNULL(2);

/* Sets each element to v 2^e.
 * @e: An exponent for each element of r, row-major.
 * FPA_EINVAL: @e is null. */
FPA_API fpa_status_t fpa_set_ui_2exp(fpa_ptr r, const uint64_t *v, const long *e, fpa_rm_t rnd) FPA_NONNULL(2, 3);

/* Sets each element to v 2^e.
 * @e: An exponent for each element of r, row-major.
 * FPA_EINVAL: @e is null. */
FPA_API fpa_status_t fpa_set_si_2exp(fpa_ptr r, const int64_t *v, const long *e, fpa_rm_t rnd) FPA_NONNULL(2, 3);

/* The same as fpa_set_ui_2exp.
 * @e: An exponent for each element of r, row-major.
 * FPA_EINVAL: @e is null. */
FPA_API fpa_status_t fpa_set_uj_2exp(fpa_ptr r, const uint64_t *v, const long *e, fpa_rm_t rnd) FPA_NONNULL(2, 3);

/* The same as fpa_set_si_2exp.
 * @e: An exponent for each element of r, row-major.
 * FPA_EINVAL: @e is null. */
FPA_API fpa_status_t fpa_set_sj_2exp(fpa_ptr r, const int64_t *v, const long *e, fpa_rm_t rnd) FPA_NONNULL(2, 3);

/* Sets each element to v 2^e.
 * @e: An exponent for each element of r, row-major.
 * FPA_EINVAL: @e is null. */
FPA_API fpa_status_t fpa_set_z_2exp(fpa_ptr r, mpz_t *v, const long *e, fpa_rm_t rnd) FPA_NONNULL(2, 3);

/* Gets x as doubles. Each is rounded once, even to a subnormal number, and 1/inf gives 0.
 * Kind: export */
FPA_API fpa_status_t fpa_get_d(double *v, fpa_srcptr x, fpa_rm_t rnd) FPA_NONNULL(1);

/* Gets x as floats. Each is rounded once, even to a subnormal number, and 1/inf gives 0.
 * Kind: export */
FPA_API fpa_status_t fpa_get_flt(float *v, fpa_srcptr x, fpa_rm_t rnd) FPA_NONNULL(1);

/* Gets x as v * 2^exp, with |v| in [0.5, 1). A zero, an infinity or a NaN goes to v as it is, with an exponent of 0.
 * Kind: export
 * @exp: Receives an exponent for each element of x, row-major.
 * FPA_EINVAL: @exp is null. */
FPA_API fpa_status_t fpa_get_d_2exp(double *v, long *exp, fpa_srcptr x, fpa_rm_t rnd) FPA_NONNULL(1, 2);

/* Gets x rounded to signed integers. A value that does not fit gives the nearest end of the range, NaN gives 0, and
 * both raise FPA_FLAG_ERANGE.
 * Kind: export */
FPA_API fpa_status_t fpa_get_si(int64_t *v, fpa_srcptr x, fpa_rm_t rnd) FPA_NONNULL(1);

/* Gets x rounded to unsigned integers. A value that does not fit gives the nearest end of the range, NaN gives 0, and
 * both raise FPA_FLAG_ERANGE.
 * Kind: export */
FPA_API fpa_status_t fpa_get_ui(uint64_t *v, fpa_srcptr x, fpa_rm_t rnd) FPA_NONNULL(1);

/* The same as fpa_get_si.
 * Kind: export */
FPA_API fpa_status_t fpa_get_sj(int64_t *v, fpa_srcptr x, fpa_rm_t rnd) FPA_NONNULL(1);

/* The same as fpa_get_ui.
 * Kind: export */
FPA_API fpa_status_t fpa_get_uj(uint64_t *v, fpa_srcptr x, fpa_rm_t rnd) FPA_NONNULL(1);

/* As fpa_get_d, for long doubles.
 * Kind: export */
FPA_API fpa_status_t fpa_get_ld(long double *v, fpa_srcptr x, fpa_rm_t rnd) FPA_NONNULL(1);

/* As fpa_get_d_2exp, for long doubles.
 * Kind: export
 * @exp: Receives an exponent for each element of x, row-major.
 * FPA_EINVAL: @exp is null. */
FPA_API fpa_status_t fpa_get_ld_2exp(long double *v, long *exp, fpa_srcptr x, fpa_rm_t rnd) FPA_NONNULL(1, 2);

/* As fpa_get_d, for numbers of the type _Float128 or __float128.
 * Kind: export */
FPA_API fpa_status_t fpa_get_float128(FPA_FLOAT128 *v, fpa_srcptr x, fpa_rm_t rnd) FPA_NONNULL(1);

/* Gets x rounded to mpz_t values. The caller has initialised them. NaN and the infinities give 0, and raise
 * FPA_FLAG_ERANGE.
 * Kind: export */
FPA_API fpa_status_t fpa_get_z(mpz_t *v, fpa_srcptr x, fpa_rm_t rnd) FPA_NONNULL(1);

/* Gets x exactly, as v 2^exp, where v has as many bits as x's precision. The caller has initialised them. Zeros, NaN
 * and the infinities give 0 with an exponent of 1 - 2^30, and all but zeros raise FPA_FLAG_ERANGE.
 * Kind: export
 * @exp: Receives an exponent for each element of x, row-major.
 * FPA_EINVAL: @exp is null. */
FPA_API fpa_status_t fpa_get_z_2exp(mpz_t *v, long *exp, fpa_srcptr x) FPA_NONNULL(1, 2);

/* Gets x exactly, as mpq_t values. The caller has initialised them. NaN and the infinities give 0, and raise
 * FPA_FLAG_ERANGE.
 * Kind: export */
FPA_API fpa_status_t fpa_get_q(mpq_t *v, fpa_srcptr x) FPA_NONNULL(1);

/* Gets x as mpf_t values, each rounded to its own precision. The caller has initialised them. NaN gives 0 and an
 * infinity the greatest mpf_t of its sign, and both raise FPA_FLAG_ERANGE.
 * Kind: export */
FPA_API fpa_status_t fpa_get_f(mpf_t *v, fpa_srcptr x, fpa_rm_t rnd) FPA_NONNULL(1);

/* Sets r from doubles in device memory, in the order of this thread's stream.
 * @v: A value for each element of r, row-major, on this thread's device, or on the host for the CPU back end. The
 *   caller keeps it valid until the stream has read it.
 * Recorded: yes. Each run reads the memory anew. */
FPA_API fpa_status_t fpa_set_d_device(fpa_ptr r, const double *v, fpa_rm_t rnd) FPA_NONNULL(2);

/* Gets x as doubles in device memory, in the order of this thread's stream. They are rounded as by fpa_get_d.
 * Kind: export
 * @v: Receives a value for each element of x, row-major, on this thread's device, or on the host for the CPU back end.
 *   The caller keeps it valid until the stream has written it.
 * Waits: no. */
FPA_API fpa_status_t fpa_get_d_device(double *v, fpa_srcptr x, fpa_rm_t rnd) FPA_NONNULL(1);

/* Sets r from mpfr_t values of any precisions, which it does not change. */
FPA_API fpa_status_t fpa_set_mpfr(fpa_ptr r, mpfr_t *v, fpa_rm_t rnd) FPA_NONNULL(2);

/* Gets x as mpfr_t values, which the caller has initialised. Each is rounded to its own precision, and to the caller's
 * exponent range.
 * Kind: export */
FPA_API fpa_status_t fpa_get_mpfr(mpfr_t *v, fpa_srcptr x, fpa_rm_t rnd) FPA_NONNULL(1);

/* As fpa_set_mpfr, for values that are const, or are members of structs or objects.
 * @v: The value for element 0 of r. It may be null if r has no elements.
 * @stride: The distance in bytes from one value to the next, which may be negative or 0.
 * FPA_EINVAL: @stride overlaps or misaligns the values, or overflows. */
FPA_API fpa_status_t fpa_set_mpfr_strided(fpa_ptr r, mpfr_srcptr v, ptrdiff_t stride, fpa_rm_t rnd) FPA_NONNULL(2);

/* As fpa_get_mpfr, for values that are members of structs or objects.
 * Kind: export
 * @v: Receives element 0 of x. It may be null if x has no elements.
 * @stride: The distance in bytes from one value to the next, which may be negative.
 * FPA_EINVAL: @stride overlaps or misaligns the values, or overflows. They are then left as they are. */
FPA_API fpa_status_t fpa_get_mpfr_strided(mpfr_ptr v, ptrdiff_t stride, fpa_srcptr x, fpa_rm_t rnd) FPA_NONNULL(1);

/* Sets one element of r.
 * Kind: writer, unrecordable
 * @i: The element's row-major position.
 * @v: The value, of any precision.
 * FPA_EINVAL: @v is null.
 * FPA_ESHAPE: @i is outside @r. */
FPA_API fpa_status_t fpa_set_at(fpa_ptr r, size_t i, mpfr_srcptr v, fpa_rm_t rnd) FPA_NONNULL(3);

/* Gets one element of x, rounded as by fpa_get_mpfr.
 * Kind: export
 * @v: Receives the value. The caller has initialised it.
 * @i: The element's row-major position.
 * FPA_ESHAPE: @i is outside @x. */
FPA_API fpa_status_t fpa_get_at(mpfr_ptr v, fpa_srcptr x, size_t i, fpa_rm_t rnd) FPA_NONNULL(1);

/* Sets r from strings. It reads what mpfr_set_str reads, and also "1/inf" and "-1/inf". The point is '.' in any locale,
 * and blanks may stand around a number. See docs/reference/files.md#strings.
 * @base: From 2 to 62, or 0 for decimal unless a string has the prefix 0x or 0b.
 * FPA_EINVAL: A string is null. @base is out of range.
 * FPA_EPARSE: A string is not a number. The message gives its index and the first wrong character. */
FPA_API fpa_status_t fpa_set_str(fpa_ptr r, const char *const *v, int base, fpa_rm_t rnd) FPA_NONNULL(2);

/* Sets r from the numbers that strings start with, as mpfr_strtofr does. A string that starts with none gives +0.
 * @ends: Receives for each string where its number ends, or its start if it has none. It may be null.
 * @base: From 2 to 62, or 0 for decimal unless a string has the prefix 0x or 0b.
 * FPA_EINVAL: A string is null. @base is out of range. */
FPA_API fpa_status_t fpa_strtofr(fpa_ptr r, const char *const *v, const char **ends, int base, fpa_rm_t rnd)
    FPA_NONNULL(2);

/* ---- Fills, constants and random numbers ----
 *
 * Kind: fill */

/* Sets every element to the number in a string, which is read as by fpa_set_str.
 * @s: The string.
 * @base: From 2 to 62, or 0 for decimal unless the string has the prefix 0x or 0b.
 * FPA_EINVAL: @s is null. @base is out of range.
 * FPA_EPARSE: @s is not a number. */
FPA_API fpa_status_t fpa_fill_str(fpa_ptr r, const char *s, int base, fpa_rm_t rnd) FPA_NONNULL(2);

/* Sets every element to v. */
FPA_API fpa_status_t fpa_fill_ui(fpa_ptr r, uint64_t v, fpa_rm_t rnd);

/* Sets every element to v. */
FPA_API fpa_status_t fpa_fill_si(fpa_ptr r, int64_t v, fpa_rm_t rnd);

/* Sets every element to v. */
FPA_API fpa_status_t fpa_fill_d(fpa_ptr r, double v, fpa_rm_t rnd);

/* Sets every element to v, which may have any precision.
 * FPA_EINVAL: @v is null. */
FPA_API fpa_status_t fpa_fill_mpfr(fpa_ptr r, mpfr_srcptr v, fpa_rm_t rnd) FPA_NONNULL(2);

/* Sets every element to NaN, and raises FPA_FLAG_NAN. */
FPA_API fpa_status_t fpa_set_nan(fpa_ptr r);

/* Sets every element to an infinity.
 * @sign: Negative for -Inf. Any other value gives +Inf. */
FPA_API fpa_status_t fpa_set_inf(fpa_ptr r, int sign);

/* Sets every element to a zero.
 * @sign: Negative for -0. Any other value gives +0. */
FPA_API fpa_status_t fpa_set_zero(fpa_ptr r, int sign);

/* Sets every element to pi. */
FPA_API fpa_status_t fpa_const_pi(fpa_ptr r, fpa_rm_t rnd);

/* Sets every element to the natural logarithm of 2. */
FPA_API fpa_status_t fpa_const_log2(fpa_ptr r, fpa_rm_t rnd);

/* Sets every element to Euler's constant, 0.577... */
FPA_API fpa_status_t fpa_const_euler(fpa_ptr r, fpa_rm_t rnd);

/* Sets every element to Catalan's constant, 0.915... */
FPA_API fpa_status_t fpa_const_catalan(fpa_ptr r, fpa_rm_t rnd);

/* Sets every element to the square root of n.
 * @n: The argument. */
FPA_API fpa_status_t fpa_sqrt_ui(fpa_ptr r, uint64_t n, fpa_rm_t rnd);

/* Sets every element to the natural logarithm of n.
 * @n: The argument. */
FPA_API fpa_status_t fpa_log_ui(fpa_ptr r, uint64_t n, fpa_rm_t rnd);

/* Sets every element to the factorial of n.
 * @n: The argument. */
FPA_API fpa_status_t fpa_fac_ui(fpa_ptr r, uint64_t n, fpa_rm_t rnd);

/* Sets every element to Riemann's zeta function of n.
 * @n: The argument. */
FPA_API fpa_status_t fpa_zeta_ui(fpa_ptr r, uint64_t n, fpa_rm_t rnd);

/* Sets every element to m^n.
 * @m: The base.
 * @n: The exponent. */
FPA_API fpa_status_t fpa_ui_pow_ui(fpa_ptr r, uint64_t m, uint64_t n, fpa_rm_t rnd);

/* Sets each element to its row-major position in r, from 0, rounded to nearest. */
FPA_API fpa_status_t fpa_index(fpa_ptr r);

/* Sets each element to a random multiple of 2^-prec, uniform in [0, 1). The numbers are not for cryptography.
 * @seed: Any value. An element depends only on this, its position in r and the precision, on every back end. */
FPA_API fpa_status_t fpa_urandom(fpa_ptr r, uint64_t seed);

/* The same as fpa_urandom, by the name of MPFR's function that has this distribution.
 * @seed: Any value. */
FPA_API fpa_status_t fpa_urandomb(fpa_ptr r, uint64_t seed);

/* Sets each element to a random number of the standard normal distribution. It is Box and Muller's transform, at 64
 * more bits than r has, of two uniform numbers.
 * @seed: Any value. An element depends only on this, its position, the precision and the mode, on every back end.
 * Waits: yes. */
FPA_API fpa_status_t fpa_nrandom(fpa_ptr r, uint64_t seed, fpa_rm_t rnd);

/* As fpa_nrandom, with the transform's other number too, which is independent of the first. Both use the higher of
 * the two precisions.
 * @second: The other destination. It may be null.
 * FPA_EINVAL: @r and @second share an element.
 * FPA_ESHAPE: @r and @second differ in shape.
 * @seed: Any value. An element depends only on this, its position, the precision and the mode, on every back end.
 * Waits: yes. */
FPA_API fpa_status_t fpa_grandom(fpa_ptr r, fpa_ptr second, uint64_t seed, fpa_rm_t rnd);

/* Sets each element to a random number of the exponential distribution with mean 1. It is -log(1 - u), for a uniform
 * u of 64 more bits than r has.
 * @seed: Any value. An element depends only on this, its position, the precision and the mode, on every back end.
 * Waits: yes. */
FPA_API fpa_status_t fpa_erandom(fpa_ptr r, uint64_t seed, fpa_rm_t rnd);

/* ---- Text ----
 *
 * These calls do not depend on the locale. docs/reference/files.md has the formats. */

/* Gets x as strings, such as "-1.25e-3".
 * Kind: read-back
 * @out: Receives a string for each element, row-major. The caller frees them with fpa_free_str. A failure allocates
 *   none.
 * @base: From 2 to 62.
 * @digits: The significant digits, up to 10^6, or 0 for enough to read each value back.
 * FPA_EINVAL: @base is out of range.
 * FPA_ELIMIT: @digits is over 10^6. */
FPA_API fpa_status_t fpa_get_str(char **out, int base, size_t digits, fpa_srcptr x, fpa_rm_t rnd) FPA_NONNULL(1);

/* Frees the strings of fpa_get_str or mpa_get_str, and makes their pointers null.
 * Kind: immediate
 * @out: The strings. The array of pointers itself stays the caller's. If it is null, nothing happens.
 * @count: The number of strings. */
FPA_API void fpa_free_str(char **out, size_t count);

/* Writes x as a decimal table of fpa_rows x fpa_cols. A table of one row is written one value a line.
 * Kind: read-back
 * @f: A stream that is open for writing. It is flushed, and stays open.
 * @digits: The significant digits, up to 10^6, or 0 for enough to read each value back.
 * FPA_EINVAL: @f is null.
 * FPA_ELIMIT: @digits is over 10^6.
 * FPA_EIO: @f could not be written. It may hold part of the text. */
FPA_API fpa_status_t fpa_write_text(FILE *f, fpa_srcptr x, size_t digits, fpa_rm_t rnd) FPA_NONNULL(1);

/* Writes each element as fpa_get_str spells it, with a line break between two elements and none after the last.
 * Kind: read-back
 * @f: A stream that is open for writing. It is not flushed.
 * @base: From 2 to 62.
 * @digits: The significant digits, up to 10^6, or 0 for enough to read each value back.
 * FPA_EINVAL: @f is null. @base is out of range.
 * FPA_ELIMIT: @digits is over 10^6.
 * FPA_EIO: @f could not be written. It may hold part of the text. */
FPA_API fpa_status_t fpa_out_str(FILE *f, int base, size_t digits, fpa_srcptr x, fpa_rm_t rnd) FPA_NONNULL(1);

/* Reads a word for each element, as fpa_set_str reads a string. White space separates the words.
 * Kind: writer, unrecordable
 * @f: A stream that is open for reading. It is left just after the last word that was read.
 * @base: From 2 to 62, or 0 for decimal unless a word has the prefix 0x or 0b.
 * FPA_EINVAL: @f is null. @base is out of range.
 * FPA_EIO: @f could not be read.
 * FPA_EPARSE: A word is not a number, or @f has too few. The message gives its index. */
FPA_API fpa_status_t fpa_inp_str(fpa_ptr r, FILE *f, int base, fpa_rm_t rnd) FPA_NONNULL(2);

/* The kind "table": it reads a table of text.
 * @f: A stream that is open for reading. It is read to its end, and stays open.
 * FPA_EINVAL: @f is null.
 * FPA_EIO: @f could not be read, or the system cannot decode its encoding.
 * FPA_EPARSE: The text is malformed or ambiguous. The message gives the line and the column. */

/* Fills r from a decimal table of fpa_rows x fpa_cols; a row and a column of one length fit each other. The shape of r
 * settles what the table alone leaves open, such as whether "2,1" is one number or two.
 * Kind: writer, unrecordable, table
 * FPA_ESHAPE: The table has another shape than @r. */
FPA_API fpa_status_t fpa_read_text(fpa_ptr r, FILE *f, fpa_rm_t rnd) FPA_NONNULL(2);

/* Makes an array of rank 1 or 2 from a decimal table, in the shape that it finds.
 * Kind: init, unrecordable, table
 * FPA_ELIMIT: A comment gives a shape that overflows. */
FPA_API fpa_status_t fpa_init_read_text(fpa_ptr r, FILE *f, fpa_prec_t prec, fpa_rm_t rnd) FPA_NONNULL(2);

/* ---- Printing by a format ----
 *
 * These take mpfr_printf's formats, with an fpa_t for each %R. The whole format is printed once for each element of the
 * shape that those arrays broadcast to, in row-major order, and the other arguments repeat. So "%.20Rf %Re\n" prints
 * two columns. As in MPFR, the decimal point is the locale's. Each returns the number of characters, or INT_MAX if
 * there are more, or -1 if it is refused.
 *
 * Kind: read-back
 * @format: The format, without %n and without numbered arguments.
 * @arguments: The format's arguments.
 * @f: A stream that is open for writing. It is not flushed.
 * @buffer: Receives the text and a null character. A refusal leaves it empty.
 * @size: The number of bytes of @buffer, which may be null if this is 0.
 * @text: Receives the string, which the caller frees with free. A refusal makes it null.
 * FPA_EINVAL: @format is null, or has a conversion that is unknown or not allowed. The message gives its position.
 * FPA_ELIMIT: A width or a precision is over 1000000.
 * FPA_ESHAPE: The arrays do not broadcast to one shape.
 * FPA_EIO: The text could not be written. */

/* Prints to stdout. */
FPA_API int fpa_printf(const char *format, ...) FPA_NONNULL(1);

/* Prints to a stream. */
FPA_API int fpa_fprintf(FILE *f, const char *format, ...) FPA_NONNULL(1, 2);

/* Prints to a buffer, which must have room. */
FPA_API int fpa_sprintf(char *buffer, const char *format, ...) FPA_NONNULL(1, 2);

/* Prints what fits to a buffer, and returns the whole text's length. */
FPA_API int fpa_snprintf(char *buffer, size_t size, const char *format, ...) FPA_NONNULL(3);

/* Prints to a new string. */
FPA_API int fpa_asprintf(char **text, const char *format, ...) FPA_NONNULL(1, 2);

/* As fpa_printf, with a va_list. */
FPA_API int fpa_vprintf(const char *format, va_list arguments) FPA_NONNULL(1);

/* As fpa_fprintf, with a va_list. */
FPA_API int fpa_vfprintf(FILE *f, const char *format, va_list arguments) FPA_NONNULL(1, 2);

/* As fpa_sprintf, with a va_list. */
FPA_API int fpa_vsprintf(char *buffer, const char *format, va_list arguments) FPA_NONNULL(1, 2);

/* As fpa_snprintf, with a va_list. */
FPA_API int fpa_vsnprintf(char *buffer, size_t size, const char *format, va_list arguments) FPA_NONNULL(3);

/* As fpa_asprintf, with a va_list. */
FPA_API int fpa_vasprintf(char **text, const char *format, va_list arguments) FPA_NONNULL(1, 2);

/* ---- Saved arrays ----
 *
 * A saved array keeps its shape, precision, exponent range and every bit, under a checksum. The bytes are the same in a
 * file, a stream and memory. See docs/reference/files.md#saved-files. */

/* The kind "load": it makes an array from saved bytes.
 * Kind: init, unrecordable
 * FPA_ELIMIT: The saved shape overflows.
 * FPA_EPARSE: The bytes are no saved array, or are truncated, corrupt or of a newer format. */

/* Saves x to a file. It replaces an old file whole, or not at all.
 * Kind: read-back
 * @path: The file's name. A temporary file is made beside it.
 * FPA_EINVAL: @path is null.
 * FPA_EIO: The file could not be written, or @path is read-only or not a regular file. */
FPA_API fpa_status_t fpa_save(const char *path, fpa_srcptr x) FPA_NONNULL(1);

/* Makes an array from a file that fpa_save wrote.
 * Kind: load
 * @path: The file's name.
 * FPA_EINVAL: @path is null.
 * FPA_EIO: The file could not be read, or is not a regular file.
 * FPA_EPARSE: Other bytes follow the array. */
FPA_API fpa_status_t fpa_init_load(fpa_ptr r, const char *path) FPA_NONNULL(2);

/* Saves x at a stream's position, so that arrays and other data can share a file or a pipe.
 * Kind: read-back
 * @f: A blocking stream that is open for writing. It is flushed, and left just after the array.
 * FPA_EINVAL: @f is null.
 * FPA_EIO: @f could not be written. It may hold part of the array. */
FPA_API fpa_status_t fpa_save_stream(FILE *f, fpa_srcptr x) FPA_NONNULL(1);

/* Makes an array from the saved one at a stream's position.
 * Kind: load
 * @f: A blocking stream that is open for reading. It is left just after the array, or after what a failure has read.
 * FPA_EINVAL: @f is null.
 * FPA_EIO: @f could not be read.
 * FPA_EPARSE: @f is at its end. */
FPA_API fpa_status_t fpa_init_load_stream(fpa_ptr r, FILE *f) FPA_NONNULL(2);

/* Returns the number of bytes that saving x takes.
 * Kind: immediate
 * @x: An array or a view.
 * FPA_EINVAL: @x is null, empty or of the wrong type. The result is 0.
 * FPA_ENOMEM: The number overflows. The result is 0. */
FPA_API size_t fpa_saved_size(fpa_srcptr x);

/* Saves x at the start of a buffer.
 * Kind: read-back
 * @buffer: Receives fpa_saved_size(x) bytes. It may have any alignment.
 * @size: The number of bytes of @buffer.
 * FPA_EINVAL: @buffer is null. @size is too small. */
FPA_API fpa_status_t fpa_save_memory(void *buffer, size_t size, fpa_srcptr x) FPA_NONNULL(1);

/* Makes an array from the saved one at the start of a buffer.
 * Kind: load
 * @buffer: The bytes, at any alignment. Any that follow the array are ignored.
 * @size: The number of bytes of @buffer.
 * FPA_EINVAL: @buffer is null. */
FPA_API fpa_status_t fpa_init_load_memory(fpa_ptr r, const void *buffer, size_t size) FPA_NONNULL(2);

/* ---- Recorded loops ----
 *
 * Between fpa_loop_begin and fpa_loop_end, this thread's elementwise calls are recorded and not run. The loop then runs
 * them, as one kernel where it can, with the bits and flags of the plain calls. Any call that is refused meanwhile
 * makes the recording fail. So does a call on another thread of an OpenMP region that starts inside the recording. See
 * docs/guide/loops.md. */

/* The kind "control": it adds to the control flow of a recording.
 * FPA_EINVAL: The thread is not recording.
 * FPA_ELIMIT: The recording already has FPA_LOOP_CALLS_MAX calls.
 * FPA_ENOMEM: The host has too little memory.
 * Waits: no.
 * Recorded: yes, and it is refused outside a recording. */

/* Starts to record this thread's calls, for its current device.
 * Kind: unrecordable
 * @loop: The handle to initialise. The caller frees it with fpa_loop_clear, even if fpa_loop_end fails.
 * FPA_EINVAL: @loop is null.
 * FPA_EDEVICE: The back end is unusable. */
FPA_API fpa_status_t fpa_loop_begin(fpa_loop_ptr loop);

/* Ends the recording, and checks it as a whole. If a call was refused during the recording, it fails with the status
 * of the first such call, whichever that is. After a failure, every run fails too.
 * @loop: The loop that this thread is recording.
 * FPA_EINVAL: @loop is null, empty or not being recorded by this thread. An fpa_repeat_begin has no fpa_repeat_end. An
 *   element reads or writes what another writes. Another thread of an OpenMP region made a call.
 * FPA_ESHAPE: A source does not broadcast to the loop's shape. The position of a sliding view overflows.
 * FPA_ENOMEM: The host has too little memory.
 * Waits: no.
 * Recorded: no, it ends the recording. */
FPA_API fpa_status_t fpa_loop_end(fpa_loop_ptr loop);

/* Runs a recorded loop. It may be run again, and by any thread that uses its device. Each run starts the views where
 * they were recorded.
 * Kind: unrecordable
 * @loop: A loop whose recording has ended.
 * @iterations: How many times to run the recorded calls. It may be 0.
 * FPA_EINVAL: @loop is null, empty, unfinished or of another device, or its recording failed. In this many iterations,
 *   an element would read or write what another writes.
 * FPA_ESHAPE: A view would leave its array. A position for a recorded fpa_take or fpa_put is outside its array.
 * FPA_ENOMEM: The host or the device has too little memory.
 * FPA_EDEVICE: The back end is unusable, or the device failed.
 * FPA_EDOMAIN: A recorded mpa_powm_crt has a wrong `qinv`.
 * FPA_ESTALE: An array that the loop reads is stale.
 * Waits: only if a recorded call would, or if the loop has a break and takes several launches. */
FPA_API fpa_status_t fpa_loop_run(fpa_loop_srcptr loop, uint64_t iterations);

/* Empties a loop's handle, and releases the arrays that the loop holds. It abandons a recording that has not ended.
 * Kind: immediate
 * @loop: The loop. A null or empty handle is ignored.
 * Waits: only if it frees memory that another stream has used. */
FPA_API void fpa_loop_clear(fpa_loop_ptr loop);

/* Makes a temporary: a value for each element of a loop, which lives only inside recordings and takes no memory. Each
 * outer iteration must write it before reading it.
 * Kind: immediate
 * @t: The handle to initialise. The caller frees it with fpa_clear. After a failure it is empty.
 * FPA_EINVAL: @t is null.
 * FPA_ENOMEM: The host has too little memory.
 * FPA_EDEVICE: The back end is unusable. */
FPA_API fpa_status_t fpa_init_temp(fpa_ptr t, fpa_prec_t prec);

/* Opens a nested loop.
 * Kind: control
 * @n: Its number of iterations, which may be 0.
 * FPA_ELIMIT: The nesting would be deeper than FPA_LOOP_DEPTH_MAX. */
FPA_API fpa_status_t fpa_repeat_begin(uint64_t n);

/* Closes the innermost nested loop.
 * Kind: control
 * FPA_EINVAL: No nested loop is open. */
FPA_API fpa_status_t fpa_repeat_end(void);

/* Ends the innermost loop here, for the elements whose condition is not zero. What they have written stays.
 * Kind: control
 * @cond: The condition, broadcast to the loop's shape, and judged as by fpa_zero_p.
 * FPA_EINVAL: @cond is invalid (docs/reference/floats.md#invalid-operands). */
FPA_API fpa_status_t fpa_break_if(fpa_srcptr cond);

/* Sets r to the number of the innermost loop's current iteration, from 0, rounded to nearest.
 * Kind: fill
 * FPA_EINVAL: The thread is not recording.
 * Recorded: yes, and it is refused outside a recording. */
FPA_API fpa_status_t fpa_pass(fpa_ptr r);

#ifdef __cplusplus
}
#endif

#endif
