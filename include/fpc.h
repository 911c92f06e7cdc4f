/* Arrays of complex numbers on the GPU, bit for bit as GNU MPC computes them, and the fast Fourier transform.
 *
 * The rules of fpa.h hold, and so do its statuses, flags, streams and recorded loops. Each part of a result is
 * correctly rounded, in its own precision and mode. docs/reference/complex.md has the details.
 *
 * @rnd: One of MPC's modes, such as MPC_RNDNN.
 * @z: The complex source.
 * @prec: The precision of each part in bits, from FPA_PREC_MIN to FPA_PREC_MAX.
 * FPA_EINVAL: @rnd is no such mode.
 * @base: From 2 to 62. For reading it may also be 0, for decimal unless a part has the prefix 0x or 0b.
 * @digits: The significant digits of each part, or 0 for as many as tell all numbers of its precision apart.
 * @f: An open stream.
 * FPA_EINVAL: @base is out of range.
 * FPA_EINVAL: @f is null.
 * FPA_EIO: @f could not be read or written.
 * @path: The file's name.
 * @buffer: The saved bytes.
 * @size: Their number.
 * FPA_EIO: The file at @path could not be read or written.
 */
#ifndef FPC_H
#define FPC_H

#include "fpa.h"

#include <mpc.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Types ---- */

/* The handle of a complex array, declared and passed like mpc_t. Its parts are ordinary arrays, which every call of
 * fpa.h takes. They need one shape, and those of a destination may share no element; a call refuses any others with
 * FPA_ESHAPE or FPA_EINVAL. */
typedef struct fpc_handle {
    fpa_t re, im;
} fpc_t[1];

/* An fpc_t as a parameter that the call may change. */
typedef struct fpc_handle *fpc_ptr;

/* An fpc_t as a parameter that the call only reads. */
typedef const struct fpc_handle *fpc_srcptr;

/* The array of z's real parts. */
#define fpc_realref(z) ((z)->re)

/* The array of z's imaginary parts. */
#define fpc_imagref(z) ((z)->im)

/* ---- Arrays ----
 *
 * Each acts on both parts as its twin in fpa.h does. Ask a part for the shape, as in fpa_count(fpc_realref(z)).
 *
 * Kind: init
 * @r: The handle to initialise. The caller frees the new array with fpc_clear. After a failure it is empty. */

/* Makes an array of NaNs with one axis.
 * @count: The number of elements, which may be 0. */
FPA_API fpa_status_t fpc_init(fpc_ptr r, size_t count, fpa_prec_t prec);

/* The same, with a precision for each part.
 * @count: The number of elements, which may be 0.
 * @re_prec, @im_prec: The precisions of the parts. */
FPA_API fpa_status_t fpc_init3(fpc_ptr r, size_t count, fpa_prec_t re_prec, fpa_prec_t im_prec);

/* Makes a matrix of NaNs.
 * @rows, @cols: Its extents. */
FPA_API fpa_status_t fpc_init_matrix(fpc_ptr r, size_t rows, size_t cols, fpa_prec_t prec);

/* Makes an array of NaNs with any number of axes.
 * @rank: The number of axes, from 1 to FPA_RANK_MAX.
 * @extents: The extent of each. */
FPA_API fpa_status_t fpc_init_shape(fpc_ptr r, int rank, const size_t *extents, fpa_prec_t prec);

/* Makes a temporary for recordings, as fpa_init_temp does. */
FPA_API fpa_status_t fpc_init_temp(fpc_ptr r, fpa_prec_t prec);

/* Frees an array or a view, and leaves the handle empty.
 * Kind: immediate
 * @z: The handle. It may be null or empty. */
FPA_API void fpc_clear(fpc_ptr z);

/* Lifts the stale marks of both parts.
 * Kind: immediate
 * FPA_EINVAL: @z is null or empty.
 * @z: An array or a view. */
FPA_API fpa_status_t fpc_clear_stale(fpc_ptr z);

/* Returns the precision of the parts, or 0 if theirs differ.
 * Kind: immediate
 * FPA_EINVAL: @z is null or empty.
 * @z: An array or a view. */
FPA_API fpa_prec_t fpc_get_prec(fpc_srcptr z);

/* Gets the precision of each part.
 * Kind: immediate
 * FPA_EINVAL: @z is null or empty.
 * @re_prec, @im_prec: Receive them.
 * @z: An array or a view. */
FPA_API fpa_status_t fpc_get_prec2(fpa_prec_t *re_prec, fpa_prec_t *im_prec, fpc_srcptr z) FPA_NONNULL(1, 2);

/* Changes the precision of both parts, and makes every element NaN.
 * Kind: device, unrecordable
 * @z: The array, which gets new memory.
 * FPA_EINVAL: A part is a view, or a view or a loop holds it. */
FPA_API fpa_status_t fpc_set_prec(fpc_ptr z, fpa_prec_t prec);

/* Exchanges the values of two arrays, as fpa_swap does for each part.
 * Kind: reader, writer, recordable
 * @a, @b: The arrays. */
FPA_API fpa_status_t fpc_swap(fpc_ptr a, fpc_ptr b);

/* Makes both parts keep their ternary values.
 * Kind: device, unrecordable
 * @z: An array or a view. */
FPA_API fpa_status_t fpc_keep_ternary(fpc_ptr z);

/* ---- Views ----
 *
 * Each takes the same view of both parts, as its twin in fpa.h does.
 *
 * Kind: view
 * @v: The handle to initialise. The caller frees the view with fpc_clear. After a failure it is empty, unless it is z.
 * @z: The array or view whose memory the new view shares.
 * @first: The position in z of the view's first element.
 * FPA_ESHAPE: The view leaves @z. */

/* Makes a view with one axis.
 * @count: The number of elements.
 * @step: The stride. */
FPA_API fpa_status_t fpc_init_view(fpc_ptr v, fpc_srcptr z, size_t first, size_t count, ptrdiff_t step);

/* Makes a view with two axes.
 * @rows, @cols: The extents.
 * @row_step, @col_step: The strides. */
FPA_API fpa_status_t fpc_init_view2(fpc_ptr v, fpc_srcptr z, size_t first, size_t rows, ptrdiff_t row_step, size_t cols,
                                    ptrdiff_t col_step);

/* Makes a view with any number of axes.
 * @rank: The number of axes.
 * @extents, @steps: The extent and the stride of each. */
FPA_API fpa_status_t fpc_init_strided(fpc_ptr v, fpc_srcptr z, size_t first, int rank, const size_t *extents,
                                      const ptrdiff_t *steps);

/* Makes a view of a block of a matrix.
 * @row, @col: Where it starts.
 * @rows, @cols: Its extents. */
FPA_API fpa_status_t fpc_init_block(fpc_ptr v, fpc_srcptr z, size_t row, size_t col, size_t rows, size_t cols);

/* Makes a view with the last two axes exchanged. It does not conjugate. */
FPA_API fpa_status_t fpc_init_transpose(fpc_ptr v, fpc_srcptr z);

/* Slides a view, as fpa_advance does.
 * Kind: recordable
 * @view: The view.
 * @elements: The distance. */
FPA_API fpa_status_t fpc_advance(fpc_ptr view, ptrdiff_t elements);

/* ---- Arithmetic ----
 *
 * Kind: elementwise
 * @z: A complex source, broadcast to the destination's shape.
 * @x: A real source, broadcast to the destination's shape.
 * @v: One number for all elements. */

/* r = z. */
FPA_API fpa_status_t fpc_set(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd);

/* r = x + 0i. */
FPA_API fpa_status_t fpc_set_fr(fpc_ptr r, fpa_srcptr x, mpc_rnd_t rnd);

/* r = x + yi. */
FPA_API fpa_status_t fpc_set_fr_fr(fpc_ptr r, fpa_srcptr x, fpa_srcptr y, mpc_rnd_t rnd);

/* r = -z. */
FPA_API fpa_status_t fpc_neg(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd);

/* r = the conjugate of z. */
FPA_API fpa_status_t fpc_conj(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd);

/* r = z, or +Inf with an imaginary zero of z's sign if either part is infinite. */
FPA_API fpa_status_t fpc_proj(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd);

/* r = a + b. */
FPA_API fpa_status_t fpc_add(fpc_ptr r, fpc_srcptr a, fpc_srcptr b, mpc_rnd_t rnd);

/* r = a - b. */
FPA_API fpa_status_t fpc_sub(fpc_ptr r, fpc_srcptr a, fpc_srcptr b, mpc_rnd_t rnd);

/* r = a b. */
FPA_API fpa_status_t fpc_mul(fpc_ptr r, fpc_srcptr a, fpc_srcptr b, mpc_rnd_t rnd);

/* r = z^2. */
FPA_API fpa_status_t fpc_sqr(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd);

/* r = a b + c. */
FPA_API fpa_status_t fpc_fma(fpc_ptr r, fpc_srcptr a, fpc_srcptr b, fpc_srcptr c, mpc_rnd_t rnd);

/* r = a / b.
 * Waits: yes. */
FPA_API fpa_status_t fpc_div(fpc_ptr r, fpc_srcptr a, fpc_srcptr b, mpc_rnd_t rnd);

/* r = z + x. */
FPA_API fpa_status_t fpc_add_fr(fpc_ptr r, fpc_srcptr z, fpa_srcptr x, mpc_rnd_t rnd);

/* r = z - x. */
FPA_API fpa_status_t fpc_sub_fr(fpc_ptr r, fpc_srcptr z, fpa_srcptr x, mpc_rnd_t rnd);

/* r = x - z. */
FPA_API fpa_status_t fpc_fr_sub(fpc_ptr r, fpa_srcptr x, fpc_srcptr z, mpc_rnd_t rnd);

/* r = z x. */
FPA_API fpa_status_t fpc_mul_fr(fpc_ptr r, fpc_srcptr z, fpa_srcptr x, mpc_rnd_t rnd);

/* r = z / x. */
FPA_API fpa_status_t fpc_div_fr(fpc_ptr r, fpc_srcptr z, fpa_srcptr x, mpc_rnd_t rnd);

/* r = x / z.
 * Waits: yes. */
FPA_API fpa_status_t fpc_fr_div(fpc_ptr r, fpa_srcptr x, fpc_srcptr z, mpc_rnd_t rnd);

/* r = z + v. */
FPA_API fpa_status_t fpc_add_ui(fpc_ptr r, fpc_srcptr z, uint64_t v, mpc_rnd_t rnd);

/* r = z + v. */
FPA_API fpa_status_t fpc_add_si(fpc_ptr r, fpc_srcptr z, int64_t v, mpc_rnd_t rnd);

/* r = z - v. */
FPA_API fpa_status_t fpc_sub_ui(fpc_ptr r, fpc_srcptr z, uint64_t v, mpc_rnd_t rnd);

/* r = v - z. */
FPA_API fpa_status_t fpc_ui_sub(fpc_ptr r, uint64_t v, fpc_srcptr z, mpc_rnd_t rnd);

/* r = (v + wi) - z.
 * @w: One number for all elements. */
FPA_API fpa_status_t fpc_ui_ui_sub(fpc_ptr r, uint64_t v, uint64_t w, fpc_srcptr z, mpc_rnd_t rnd);

/* r = z v. */
FPA_API fpa_status_t fpc_mul_ui(fpc_ptr r, fpc_srcptr z, uint64_t v, mpc_rnd_t rnd);

/* r = z v. */
FPA_API fpa_status_t fpc_mul_si(fpc_ptr r, fpc_srcptr z, int64_t v, mpc_rnd_t rnd);

/* r = z / v. */
FPA_API fpa_status_t fpc_div_ui(fpc_ptr r, fpc_srcptr z, uint64_t v, mpc_rnd_t rnd);

/* r = v / z.
 * Waits: yes. */
FPA_API fpa_status_t fpc_ui_div(fpc_ptr r, uint64_t v, fpc_srcptr z, mpc_rnd_t rnd);

/* r = z i, or -z i.
 * @sign: Negative for -i. */
FPA_API fpa_status_t fpc_mul_i(fpc_ptr r, fpc_srcptr z, int sign, mpc_rnd_t rnd);

/* r = z 2^n.
 * @n: The exponent. */
FPA_API fpa_status_t fpc_mul_2ui(fpc_ptr r, fpc_srcptr z, unsigned long n, mpc_rnd_t rnd);

/* r = z 2^n.
 * @n: The exponent. */
FPA_API fpa_status_t fpc_mul_2si(fpc_ptr r, fpc_srcptr z, long n, mpc_rnd_t rnd);

/* r = z / 2^n.
 * @n: The exponent. */
FPA_API fpa_status_t fpc_div_2ui(fpc_ptr r, fpc_srcptr z, unsigned long n, mpc_rnd_t rnd);

/* r = z / 2^n.
 * @n: The exponent. */
FPA_API fpa_status_t fpc_div_2si(fpc_ptr r, fpc_srcptr z, long n, mpc_rnd_t rnd);

/* r = a where cond is not zero, and b elsewhere.
 * @cond: A real condition, as for fpa_select. */
FPA_API fpa_status_t fpc_select(fpc_ptr r, fpa_srcptr cond, fpc_srcptr a, fpc_srcptr b, mpc_rnd_t rnd);

/* ---- Real results ----
 *
 * Kind: elementwise
 * @z: A complex source, broadcast to the destination's shape.
 * @r: The real destination.
 * @rnd: The rounding mode, one of fpa.h's. */

/* r = the real part of z. */
FPA_API fpa_status_t fpc_real(fpa_ptr r, fpc_srcptr z, fpa_rm_t rnd);

/* r = the imaginary part of z. */
FPA_API fpa_status_t fpc_imag(fpa_ptr r, fpc_srcptr z, fpa_rm_t rnd);

/* r = |z|^2. */
FPA_API fpa_status_t fpc_norm(fpa_ptr r, fpc_srcptr z, fpa_rm_t rnd);

/* r = |z|.
 * Waits: yes. */
FPA_API fpa_status_t fpc_abs(fpa_ptr r, fpc_srcptr z, fpa_rm_t rnd);

/* r = the argument of z, from -pi to pi.
 * Waits: yes. */
FPA_API fpa_status_t fpc_arg(fpa_ptr r, fpc_srcptr z, fpa_rm_t rnd);

/* ---- Functions ----
 *
 * The branch cuts are MPC's, and the sign of a zero picks the side. docs/reference/complex.md#what-goes-to-the-host
 * says which elements MPC computes.
 *
 * Kind: elementwise
 * @z: A complex source, broadcast to the destination's shape.
 * @x: A real source, broadcast to the destination's shape.
 * @v: One number for all elements.
 * Waits: yes. */

/* r = the square root of z whose real part is not negative. */
FPA_API fpa_status_t fpc_sqrt(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd);

/* r = e^z. */
FPA_API fpa_status_t fpc_exp(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd);

/* r = the logarithm of z whose imaginary part is from -pi to pi. */
FPA_API fpa_status_t fpc_log(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd);

/* r = sin z. */
FPA_API fpa_status_t fpc_sin(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd);

/* r = cos z. */
FPA_API fpa_status_t fpc_cos(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd);

/* r = tan z. */
FPA_API fpa_status_t fpc_tan(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd);

/* r = sinh z. */
FPA_API fpa_status_t fpc_sinh(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd);

/* r = cosh z. */
FPA_API fpa_status_t fpc_cosh(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd);

/* r = tanh z. */
FPA_API fpa_status_t fpc_tanh(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd);

/* s = sin z and c = cos z.
 * @s, @c: The destinations. Either may be null.
 * @s_rnd, @c_rnd: Their modes.
 * FPA_EINVAL: @s and @c share an element. */
FPA_API fpa_status_t fpc_sin_cos(fpc_ptr s, fpc_ptr c, fpc_srcptr z, mpc_rnd_t s_rnd, mpc_rnd_t c_rnd);

/* r = a^b, which is exp(b log a). */
FPA_API fpa_status_t fpc_pow(fpc_ptr r, fpc_srcptr a, fpc_srcptr b, mpc_rnd_t rnd);

/* r = z^x. */
FPA_API fpa_status_t fpc_pow_fr(fpc_ptr r, fpc_srcptr z, fpa_srcptr x, mpc_rnd_t rnd);

/* r = z^v. */
FPA_API fpa_status_t fpc_pow_d(fpc_ptr r, fpc_srcptr z, double v, mpc_rnd_t rnd);

/* r = z^v. */
FPA_API fpa_status_t fpc_pow_ld(fpc_ptr r, fpc_srcptr z, long double v, mpc_rnd_t rnd);

/* r = z^v. */
FPA_API fpa_status_t fpc_pow_si(fpc_ptr r, fpc_srcptr z, int64_t v, mpc_rnd_t rnd);

/* r = z^v. */
FPA_API fpa_status_t fpc_pow_ui(fpc_ptr r, fpc_srcptr z, uint64_t v, mpc_rnd_t rnd);

/* r = z^v.
 * FPA_EINVAL: @v is null.
 * FPA_ELIMIT: @v has over FPA_PREC_MAX bits. */
FPA_API fpa_status_t fpc_pow_z(fpc_ptr r, fpc_srcptr z, mpz_srcptr v, mpc_rnd_t rnd) FPA_NONNULL(3);

/* ---- Functions on the host ----
 *
 * MPC computes every element on the host's threads, even when the arrays are on a GPU.
 *
 * Kind: elementwise
 * @z: A complex source, broadcast to the destination's shape.
 * Waits: yes. */

/* r = log10 z. */
FPA_API fpa_status_t fpc_log10(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd);

/* r = asin z. */
FPA_API fpa_status_t fpc_asin(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd);

/* r = acos z. */
FPA_API fpa_status_t fpc_acos(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd);

/* r = atan z. */
FPA_API fpa_status_t fpc_atan(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd);

/* r = asinh z. */
FPA_API fpa_status_t fpc_asinh(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd);

/* r = acosh z. */
FPA_API fpa_status_t fpc_acosh(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd);

/* r = atanh z. */
FPA_API fpa_status_t fpc_atanh(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd);

/* r = the arithmetic-geometric mean of a and b. */
FPA_API fpa_status_t fpc_agm(fpc_ptr r, fpc_srcptr a, fpc_srcptr b, mpc_rnd_t rnd);

/* ---- Inspection ----
 *
 * Kind: read-back
 * @out: Receives an answer for each element of the shape that the sources broadcast to, row-major.
 * @a, @b, @z: A source.
 * FPA_ESHAPE: The sources do not broadcast to one shape. */

/* Compares both parts, as mpc_cmp does. MPC_INEX_RE and MPC_INEX_IM give the signs of the differences. */
FPA_API fpa_status_t fpc_cmp(int32_t *out, fpc_srcptr a, fpc_srcptr b) FPA_NONNULL(1);

/* The same with one number for all elements.
 * @re, @im: Its parts. */
FPA_API fpa_status_t fpc_cmp_si_si(int32_t *out, fpc_srcptr z, int64_t re, int64_t im) FPA_NONNULL(1);

/* Gives the sign of |a| - |b|, which MPC computes on the host. A NaN gives 0, and raises FPA_FLAG_ERANGE. */
FPA_API fpa_status_t fpc_cmp_abs(int32_t *out, fpc_srcptr a, fpc_srcptr b) FPA_NONNULL(1);

/* Gets the ternary values that z keeps, as MPC returns them: MPC_INEX_RE and MPC_INEX_IM give those of the parts.
 * FPA_EINVAL: A part keeps no ternary values. */
FPA_API fpa_status_t fpc_get_ternary(int8_t *out, fpc_srcptr z) FPA_NONNULL(1);

/* ---- Import and export ----
 *
 * Kind: import
 * @re, @im: That part of each element of r, row-major. */

/* Sets each element from an mpc_t. */
FPA_API fpa_status_t fpc_set_mpc(fpc_ptr r, mpc_t *v, mpc_rnd_t rnd) FPA_NONNULL(2);

/* Rounds each element into an mpc_t, which keeps its precisions.
 * Kind: export */
FPA_API fpa_status_t fpc_get_mpc(mpc_t *v, fpc_srcptr z, mpc_rnd_t rnd) FPA_NONNULL(1);

/* Sets one element.
 * Kind: writer, unrecordable
 * @i: Its position, row-major.
 * @v: The value.
 * FPA_ESHAPE: @i is outside @r. */
FPA_API fpa_status_t fpc_set_at(fpc_ptr r, size_t i, mpc_srcptr v, mpc_rnd_t rnd) FPA_NONNULL(3);

/* Gets one element.
 * Kind: read-back
 * @v: Receives it, and keeps its precisions.
 * @i: Its position, row-major.
 * FPA_ESHAPE: @i is outside @z. */
FPA_API fpa_status_t fpc_get_at(mpc_ptr v, fpc_srcptr z, size_t i, mpc_rnd_t rnd) FPA_NONNULL(1);

/* Sets the real parts from doubles, and the imaginary parts to +0. */
FPA_API fpa_status_t fpc_set_d(fpc_ptr r, const double *v, mpc_rnd_t rnd) FPA_NONNULL(2);

/* Sets both parts from doubles. */
FPA_API fpa_status_t fpc_set_d_d(fpc_ptr r, const double *re, const double *im, mpc_rnd_t rnd) FPA_NONNULL(2, 3);

/* Sets the real parts from long doubles, and the imaginary parts to +0. */
FPA_API fpa_status_t fpc_set_ld(fpc_ptr r, const long double *v, mpc_rnd_t rnd) FPA_NONNULL(2);

/* Sets both parts from long doubles. */
FPA_API fpa_status_t fpc_set_ld_ld(fpc_ptr r, const long double *re, const long double *im, mpc_rnd_t rnd)
    FPA_NONNULL(2, 3);

/* Sets the real parts from unsigned integers, and the imaginary parts to +0. */
FPA_API fpa_status_t fpc_set_ui(fpc_ptr r, const uint64_t *v, mpc_rnd_t rnd) FPA_NONNULL(2);

/* Sets both parts from unsigned integers. */
FPA_API fpa_status_t fpc_set_ui_ui(fpc_ptr r, const uint64_t *re, const uint64_t *im, mpc_rnd_t rnd) FPA_NONNULL(2, 3);

/* Sets the real parts from integers, and the imaginary parts to +0. */
FPA_API fpa_status_t fpc_set_si(fpc_ptr r, const int64_t *v, mpc_rnd_t rnd) FPA_NONNULL(2);

/* Sets both parts from integers. */
FPA_API fpa_status_t fpc_set_si_si(fpc_ptr r, const int64_t *re, const int64_t *im, mpc_rnd_t rnd) FPA_NONNULL(2, 3);

/* Sets the real parts from unsigned integers, and the imaginary parts to +0. */
FPA_API fpa_status_t fpc_set_uj(fpc_ptr r, const uint64_t *v, mpc_rnd_t rnd) FPA_NONNULL(2);

/* Sets both parts from unsigned integers. */
FPA_API fpa_status_t fpc_set_uj_uj(fpc_ptr r, const uint64_t *re, const uint64_t *im, mpc_rnd_t rnd) FPA_NONNULL(2, 3);

/* Sets the real parts from integers, and the imaginary parts to +0. */
FPA_API fpa_status_t fpc_set_sj(fpc_ptr r, const int64_t *v, mpc_rnd_t rnd) FPA_NONNULL(2);

/* Sets both parts from integers. */
FPA_API fpa_status_t fpc_set_sj_sj(fpc_ptr r, const int64_t *re, const int64_t *im, mpc_rnd_t rnd) FPA_NONNULL(2, 3);

/* Sets the real parts from GMP's integers, and the imaginary parts to +0. */
FPA_API fpa_status_t fpc_set_z(fpc_ptr r, mpz_t *v, mpc_rnd_t rnd) FPA_NONNULL(2);

/* Sets both parts from GMP's integers. */
FPA_API fpa_status_t fpc_set_z_z(fpc_ptr r, mpz_t *re, mpz_t *im, mpc_rnd_t rnd) FPA_NONNULL(2, 3);

/* Sets the real parts from GMP's fractions, and the imaginary parts to +0. */
FPA_API fpa_status_t fpc_set_q(fpc_ptr r, mpq_t *v, mpc_rnd_t rnd) FPA_NONNULL(2);

/* Sets both parts from GMP's fractions. */
FPA_API fpa_status_t fpc_set_q_q(fpc_ptr r, mpq_t *re, mpq_t *im, mpc_rnd_t rnd) FPA_NONNULL(2, 3);

/* Sets the real parts from GMP's floats, and the imaginary parts to +0. */
FPA_API fpa_status_t fpc_set_f(fpc_ptr r, mpf_t *v, mpc_rnd_t rnd) FPA_NONNULL(2);

/* Sets both parts from GMP's floats. */
FPA_API fpa_status_t fpc_set_f_f(fpc_ptr r, mpf_t *re, mpf_t *im, mpc_rnd_t rnd) FPA_NONNULL(2, 3);

#ifndef __cplusplus

/* Sets each element from a double _Complex. */
FPA_API fpa_status_t fpc_set_dc(fpc_ptr r, const double _Complex *v, mpc_rnd_t rnd) FPA_NONNULL(2);

/* Rounds each element to a double _Complex.
 * Kind: export */
FPA_API fpa_status_t fpc_get_dc(double _Complex *v, fpc_srcptr z, mpc_rnd_t rnd) FPA_NONNULL(1);

/* Sets each element from a long double _Complex. */
FPA_API fpa_status_t fpc_set_ldc(fpc_ptr r, const long double _Complex *v, mpc_rnd_t rnd) FPA_NONNULL(2);

/* Rounds each element to a long double _Complex.
 * Kind: export */
FPA_API fpa_status_t fpc_get_ldc(long double _Complex *v, fpc_srcptr z, mpc_rnd_t rnd) FPA_NONNULL(1);

#endif

/* ---- Fills ----
 *
 * Kind: fill
 * @re, @im: That part of every element. */

/* Sets every element to one mpc_t. */
FPA_API fpa_status_t fpc_fill_mpc(fpc_ptr r, mpc_srcptr v, mpc_rnd_t rnd) FPA_NONNULL(2);

/* Sets every element to re + im i. */
FPA_API fpa_status_t fpc_fill_si_si(fpc_ptr r, int64_t re, int64_t im, mpc_rnd_t rnd);

/* Sets every element to re + im i. */
FPA_API fpa_status_t fpc_fill_d_d(fpc_ptr r, double re, double im, mpc_rnd_t rnd);

/* Makes both parts of every element NaN. */
FPA_API fpa_status_t fpc_set_nan(fpc_ptr r);

/* Sets every element to exp(2 pi i k / n), or to NaN if n is 0.
 * @n, @k: The order of the root, and its power.
 * Waits: yes. */
FPA_API fpa_status_t fpc_rootofunity(fpc_ptr r, uint64_t n, uint64_t k, mpc_rnd_t rnd);

/* Sets both parts of each element to uniform random numbers from [0, 1), as fpa_urandom does.
 * @seed: Any value. The parts are independent. */
FPA_API fpa_status_t fpc_urandom(fpc_ptr r, uint64_t seed);

/* ---- Sums and products ----
 *
 * Each part of each entry is exact, and then rounded once. The shapes are those of the twins in fpa.h. A dot or a
 * matrix product takes a copy of a, and one and a half of b.
 *
 * Kind: reader, writer, unrecordable
 * @z: The terms.
 * @a, @b: The factors.
 * @c: The destination.
 * FPA_ESHAPE: The shapes do not fit. */

/* r = the sum of z, over each axis where r has extent 1. */
FPA_API fpa_status_t fpc_sum(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd);

/* r = the sum of a b, over each axis where r has extent 1. As in mpc_dot, nothing is conjugated.
 * FPA_ELIMIT: The terms have 8 axes, the first of which is longer than 1. */
FPA_API fpa_status_t fpc_dot(fpc_ptr r, fpc_srcptr a, fpc_srcptr b, mpc_rnd_t rnd);

/* The same for conj(a) b, as in the BLAS.
 * FPA_ELIMIT: The terms have 8 axes, the first of which is longer than 1. */
FPA_API fpa_status_t fpc_dotc(fpc_ptr r, fpc_srcptr a, fpc_srcptr b, mpc_rnd_t rnd);

/* c = a b.
 * Waits: only for a large product, which is multimodular. */
FPA_API fpa_status_t fpc_matmul(fpc_ptr c, fpc_srcptr a, fpc_srcptr b, mpc_rnd_t rnd);

/* c = c + a b, where the old entry of c is one more term of the exact sum.
 * Waits: only for a large product, which is multimodular. */
FPA_API fpa_status_t fpc_addmatmul(fpc_ptr c, fpc_srcptr a, fpc_srcptr b, mpc_rnd_t rnd);

/* c = c - a b, where the old entry of c is one more term of the exact sum.
 * Waits: only for a large product, which is multimodular. */
FPA_API fpa_status_t fpc_submatmul(fpc_ptr c, fpc_srcptr a, fpc_srcptr b, mpc_rnd_t rnd);

/* ---- Factorisations and solves ----
 *
 * They work in place, and round every step to nearest, as their twins in fpa.h do.
 *
 * Kind: reader, writer, unrecordable
 * @b: The right-hand sides, n x k, or one of rank 1 with n elements. It is replaced with the solution.
 * FPA_EINVAL: The array that is replaced has an exponent range of its own.
 * FPA_ESHAPE: The matrix is not square, the right-hand sides do not have as many rows, or either is a batch.
 * FPA_EDOMAIN: A pivot or a divisor is zero, or is not finite. The message gives its index.
 * Waits: yes. */

/* Factors a Hermitian positive definite matrix as L L^H.
 * @a: The matrix. Its lower triangle is replaced with L. Nothing above the diagonal is read or written, and the
 *   diagonal is taken to be real.
 * FPA_EDOMAIN: A pivot is negative. */
FPA_API fpa_status_t fpc_cholesky(fpc_ptr a);

/* Factors a matrix as P a = L U. Each pivot is the entry of its column with the greatest |re| + |im|.
 * @a: The matrix, n x n. It is replaced with U, and under the diagonal with L, whose ones are left out.
 * @pivots: Receives n row numbers, from 0: step i exchanged rows i and pivots[i].
 * FPA_EINVAL: @pivots is null. */
FPA_API fpa_status_t fpc_lu(fpc_ptr a, size_t *pivots) FPA_NONNULL(2);

/* Solves a x = b, where P a = L U.
 * @lu: The n x n factors that fpc_lu left.
 * @pivots: The n row numbers that fpc_lu gave.
 * FPA_EINVAL: @pivots is null.
 * FPA_ESHAPE: Some pivots[i] is not from i to n - 1. */
FPA_API fpa_status_t fpc_lu_solve(fpc_ptr b, fpc_srcptr lu, const size_t *pivots) FPA_NONNULL(3);

#define FPC_CONJUGATE 8U /* Makes fpc_solve_triangular use the conjugate of the triangle. */

/* Solves T x = b, where T is a triangle of t. After fpc_cholesky, solve with 0, and then with
 * FPA_TRANSPOSE | FPC_CONJUGATE.
 * @t: An n x n matrix. Its other triangle is not read.
 * @how: 0 for the lower triangle, or any of FPA_UPPER, FPA_TRANSPOSE, FPA_UNIT and FPC_CONJUGATE.
 * FPA_EINVAL: @how has an unknown bit. */
FPA_API fpa_status_t fpc_solve_triangular(fpc_ptr b, fpc_srcptr t, unsigned how);

/* ---- Fourier transforms ----
 *
 * They take any length, and are not scaled. The other axes are a batch. Every back end gives the same bits, and
 * docs/reference/complex.md#fourier-transforms has the error bound.
 *
 * Kind: reader, writer, unrecordable
 * @z: The source.
 * @sign: That of the exponent: -1 for the forward transform, and 1 for the one back.
 * FPA_EINVAL: @sign is neither -1 nor 1.
 * FPA_ESHAPE: The shapes of the source and the destination do not fit.
 * Waits: only at the first call of a length and a precision. */

/* r[k] = the sum over j of z[j] exp(sign 2 pi i j k / n), along the last axis. r has z's shape. */
FPA_API fpa_status_t fpc_fft(fpc_ptr r, fpc_srcptr z, int sign);

/* The same along each of several axes in turn.
 * @count: The number of axes, at least 1.
 * @axes: Their numbers, from 0, or from -1 for the last. If it is null, they are the last @count.
 * FPA_EINVAL: An axis does not exist, or is given twice. */
FPA_API fpa_status_t fpc_fftn(fpc_ptr r, fpc_srcptr z, int count, const int *axes, int sign);

/* The forward transform of real data, along the last axis.
 * @r: Receives the first n / 2 + 1 results of each line. The others are their conjugates.
 * @x: The source, with lines of n elements. */
FPA_API fpa_status_t fpc_rfft(fpc_ptr r, fpa_srcptr x);

/* The transform back from what fpc_rfft gives, which is n times the data.
 * @r: The real destination, with lines of n elements.
 * @z: The source, with lines of n / 2 + 1 elements. The imaginary parts of the first, and of the last if n is even, are
 *   ignored. */
FPA_API fpa_status_t fpc_irfft(fpa_ptr r, fpc_srcptr z);

/* Frees the twiddle factors that transforms have kept, which are those of the last 16 lengths and precisions.
 * Kind: immediate */
FPA_API void fpc_free_cache(void);

/* ---- Text ----
 *
 * A complex number is read as MPC writes it, "(1.5 -2)", as "(1.5,-2)", as a real number, or up to base 18 as "1.5-2i"
 * or "1.5 - 2j". docs/reference/complex.md#text has the details.
 *
 * Kind: import */

/* Sets each element from a string.
 * FPA_EPARSE: A string is no complex number. The message gives its index, and where it goes wrong. */
FPA_API fpa_status_t fpc_set_str(fpc_ptr r, const char *const *v, int base, mpc_rnd_t rnd) FPA_NONNULL(2);

/* Sets each element from the number that a string starts with. If there is none, it is NaN, as in mpc_strtoc.
 * @ends: Receives where each number ends, or the string itself if there is none. It may be null. */
FPA_API fpa_status_t fpc_strtoc(fpc_ptr r, const char *const *v, const char **ends, int base, mpc_rnd_t rnd)
    FPA_NONNULL(2);

/* Sets every element from one string.
 * Kind: fill
 * @s: The string.
 * FPA_EPARSE: @s is no complex number. */
FPA_API fpa_status_t fpc_fill_str(fpc_ptr r, const char *s, int base, mpc_rnd_t rnd) FPA_NONNULL(2);

/* Reads each element from a stream, as a word or as what stands in brackets.
 * Kind: writer, unrecordable
 * FPA_EPARSE: A word is no complex number, or @f has too few. The message gives its index. */
FPA_API fpa_status_t fpc_inp_str(fpc_ptr r, FILE *f, int base, mpc_rnd_t rnd) FPA_NONNULL(2);

/* Reads a table in which each element takes two columns, or one field such as 1-2i, as fpa_read_text reads a real one.
 * Kind: writer, unrecordable
 * @r: The destination. A plain array takes a row for each element.
 * FPA_EPARSE: The text is no table of numbers. The message gives the line and the column.
 * FPA_ESHAPE: The table does not fit @r. */
FPA_API fpa_status_t fpc_read_text(fpc_ptr r, FILE *f, mpc_rnd_t rnd) FPA_NONNULL(2);

/* Makes an array from such a table: a plain one if each row has one element, and otherwise a matrix.
 * Kind: init, unrecordable
 * FPA_EPARSE: The text is no table of numbers, or has an odd number of real columns. */
FPA_API fpa_status_t fpc_init_read_text(fpc_ptr r, FILE *f, fpa_prec_t prec, mpc_rnd_t rnd) FPA_NONNULL(2);

/* Gives a string such as "(1.5 -2.0)" for each element.
 * Kind: read-back
 * @out: Receives the strings, row-major. The caller frees them with fpc_free_str. */
FPA_API fpa_status_t fpc_get_str(char **out, int base, size_t digits, fpc_srcptr z, mpc_rnd_t rnd) FPA_NONNULL(1);

/* Frees the strings that fpc_get_str gave, and makes each null.
 * Kind: immediate
 * @out: The strings.
 * @count: Their number. */
FPA_API void fpc_free_str(char **out, size_t count);

/* Writes those strings to a stream, with a newline between each two.
 * Kind: read-back */
FPA_API fpa_status_t fpc_out_str(FILE *f, int base, size_t digits, fpc_srcptr z, mpc_rnd_t rnd) FPA_NONNULL(1);

/* Writes a table in which each element takes two columns, as fpa_write_text writes a real one. A plain array takes a
 * row for each element.
 * Kind: read-back
 * @rnd: The rounding mode of both parts, one of fpa.h's. */
FPA_API fpa_status_t fpc_write_text(FILE *f, fpc_srcptr z, size_t digits, fpa_rm_t rnd) FPA_NONNULL(1);

/* ---- Saved arrays ----
 *
 * Each does what its twin in fpa.h does. docs/reference/files.md#format has the format.
 *
 * Kind: read-back
 * @z: The array to save. */

/* Saves an array to a file, which is replaced whole or not at all. */
FPA_API fpa_status_t fpc_save(const char *path, fpc_srcptr z) FPA_NONNULL(1);

/* Makes an array from a file.
 * Kind: init, unrecordable
 * FPA_EPARSE: The bytes are short, corrupt, of a newer version, or those of a real array. */
FPA_API fpa_status_t fpc_init_load(fpc_ptr r, const char *path) FPA_NONNULL(2);

/* Saves an array to a stream. */
FPA_API fpa_status_t fpc_save_stream(FILE *f, fpc_srcptr z) FPA_NONNULL(1);

/* Makes an array from a stream, and stops at its end.
 * Kind: init, unrecordable
 * FPA_EPARSE: The bytes are short, corrupt, of a newer version, or those of a real array. */
FPA_API fpa_status_t fpc_init_load_stream(fpc_ptr r, FILE *f) FPA_NONNULL(2);

/* Saves an array to memory.
 * FPA_EINVAL: @size is under what fpc_saved_size gives. */
FPA_API fpa_status_t fpc_save_memory(void *buffer, size_t size, fpc_srcptr z) FPA_NONNULL(1);

/* Makes an array from memory.
 * Kind: init, unrecordable
 * FPA_EPARSE: The bytes are short, corrupt, of a newer version, or those of a real array. */
FPA_API fpa_status_t fpc_init_load_memory(fpc_ptr r, const void *buffer, size_t size) FPA_NONNULL(2);

/* Returns the number of bytes that z takes when it is saved.
 * Kind: immediate
 * FPA_EINVAL: @z is null or empty. The result is 0. */
FPA_API size_t fpc_saved_size(fpc_srcptr z);

#ifdef __cplusplus
}
#endif

#endif
