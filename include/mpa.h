/* Arrays of unsigned integers on the GPU, equal to what GMP computes. They are part of libfpa.
 *
 * The rules of fpa.h hold, and so do its statuses, flags, streams and recorded loops. docs/reference/integers.md has
 * the details.
 *  - Every array has one axis, and its own width in bits. A source of one element is broadcast to all.
 *  - A result is reduced modulo 2^bits of its destination, which raises FPA_FLAG_OVERFLOW if that changed it.
 *  - An element that is divided by zero, or has no inverse, becomes 0 and raises FPA_FLAG_DIVBY0.
 *  - An array is huge over 65536 bits, or 32768 for moduli: see docs/reference/huge-integers.md.
 *  - Arithmetic that cannot get its scratch memory is FPA_ENOMEM, and the message gives the bytes that it needs.
 *  - Only mpa_powm_sec, mpa_powm_crt, mpa_ec_mul and mpa_mod_init are hardened against side channels. No message
 *    quotes a digit.
 *
 * @bits: The width of each element, from 1 to MPA_BITS_MAX.
 * @rnd: The rounding mode.
 * FPA_EINVAL: @bits is 0.
 * FPA_EINVAL: @rnd is no rounding mode.
 * FPA_ELIMIT: @bits is over MPA_BITS_MAX.
 */
#ifndef MPA_H
#define MPA_H

#include "fpa.h"

#ifdef __cplusplus
extern "C" {
#endif

/* fpa.h defines most of the kinds that are named below. docs/reference/mpa.md spells them out for each call. */

/* The kind "modular": it computes elementwise, modulo prepared moduli.
 * Kind: elementwise
 * @m: The moduli from mpa_mod_init: one for each element, or one for all.
 * Waits: only if an array is huge. */

/* ---- Types and limits ---- */

/* The handle of an array of integers, declared and passed like mpz_t. It is empty after a failed init and after
 * mpa_clear. */
typedef struct mpa_handle {
    struct fpa_array *array;
} mpa_t[1];

/* The handle of prepared moduli. It is empty after a failed mpa_mod_init and after mpa_mod_clear. */
typedef struct mpa_mod_handle {
    struct mpa_mod *mod;
} mpa_mod_t[1];
typedef struct mpa_mod_handle *mpa_mod_ptr;          /* An mpa_mod_t as a parameter that the call may change. */
typedef const struct mpa_mod_handle *mpa_mod_srcptr; /* An mpa_mod_t as a parameter that the call only reads. */

/* The handle of an elliptic curve. It is empty after a failed init and after mpa_curve_clear. */
typedef struct mpa_curve_handle {
    struct mpa_curve *curve;
} mpa_curve_t[1];
typedef struct mpa_curve_handle *mpa_curve_ptr;          /* An mpa_curve_t as a parameter that the call may change. */
typedef const struct mpa_curve_handle *mpa_curve_srcptr; /* An mpa_curve_t as a parameter that the call only reads. */

#define MPA_BITS_MAX (UINT64_C(1) << 34) /* The greatest width of an array, in bits. */
#define MPA_MOD_BITS_MAX MPA_BITS_MAX    /* The greatest width of an array of moduli, in bits. */

/* ---- Arrays ---- */

/* Makes an array of zeros on this thread's device.
 * Kind: init
 * @r: The handle to initialise; an array that it held is not freed. The caller frees the new one with mpa_clear. After
 *   a failure the handle is empty.
 * @count: The number of elements, which may be 0.
 * FPA_ELIMIT: The size overflows. */
FPA_API fpa_status_t mpa_init(mpa_ptr r, size_t count, uint64_t bits);

/* Empties a handle. The memory is freed, but not wiped, once no view or loop holds it. It is safe with work pending.
 * Kind: immediate
 * @x: An array, a view or a temporary. A null or empty handle is ignored.
 * Waits: only if it frees memory that another stream has used. */
FPA_API void mpa_clear(mpa_ptr x);

/* Lifts the stale mark that a refused call left on x's memory, as fpa_clear_stale does.
 * Kind: immediate
 * @x: An array, or any view of it: they share the mark.
 * FPA_EINVAL: @x is null, empty or of the wrong type. */
FPA_API fpa_status_t mpa_clear_stale(mpa_ptr x);

/* Returns the number of elements of x.
 * Kind: query */
FPA_API size_t mpa_count(mpa_srcptr x);

/* Returns the width of x, in bits.
 * Kind: query */
FPA_API uint64_t mpa_bits(mpa_srcptr x);

/* Makes a view whose element i is x[first + i step]. It shares x's memory, and keeps it alive until it is cleared.
 * Kind: view
 * @v: The handle to initialise. The caller frees the view with mpa_clear. After a failure it is empty, unless it is x.
 * @first: The position in x of the view's first element.
 * @count: The number of elements, which may be 0.
 * @step: The stride, which may be negative or 0. A view that repeats an element can only be a source.
 * FPA_ESHAPE: The view leaves @x.
 * FPA_ELIMIT: @count is over PTRDIFF_MAX. */
FPA_API fpa_status_t mpa_init_view(mpa_ptr v, mpa_srcptr x, size_t first, size_t count, ptrdiff_t step);

/* Slides a view along the array that owns its memory. Bounds are checked when the view is used, and not here.
 * Kind: advance */
FPA_API fpa_status_t mpa_advance(mpa_ptr view, ptrdiff_t elements);

/* Makes a temporary for recorded loops, as fpa_init_temp does.
 * Kind: immediate
 * @t: The handle to initialise. The caller frees it with mpa_clear. After a failure it is empty.
 * FPA_EINVAL: @t is null.
 * FPA_ENOMEM: The host has too little memory.
 * FPA_EDEVICE: The back end is unusable. */
FPA_API fpa_status_t mpa_init_temp(mpa_ptr t, uint64_t bits);

/* ---- Import and export ----
 *
 * These calls never truncate a value, and check all the values before they store any. Unlike GMP's, they take a value
 * for each element: mpa_fill_ui and its like give one value to all. */

/* Sets r from mpz_t values, which it does not change.
 * Kind: import
 * FPA_EDOMAIN: A value is negative, or too wide for @r. The message gives the first such index. */
FPA_API fpa_status_t mpa_set_mpz(mpa_ptr r, mpz_t *v) FPA_NONNULL(2);

/* Gets x as mpz_t values, which the caller has initialised.
 * Kind: export */
FPA_API fpa_status_t mpa_get_mpz(mpz_t *v, mpa_srcptr x) FPA_NONNULL(1);

/* Sets r from 64-bit integers.
 * Kind: import
 * FPA_EDOMAIN: A value is too wide for @r. The message gives the first such index. */
FPA_API fpa_status_t mpa_set_ui(mpa_ptr r, const uint64_t *v) FPA_NONNULL(2);

/* Gets x as 64-bit integers.
 * Kind: export
 * FPA_EDOMAIN: An element is 2^64 or more. The message gives the first such index. */
FPA_API fpa_status_t mpa_get_ui(uint64_t *v, mpa_srcptr x) FPA_NONNULL(1);

/* Sets one element of r.
 * Kind: writer, unrecordable
 * @i: The element's position.
 * @v: The value.
 * FPA_EINVAL: @v is null.
 * FPA_ESHAPE: @i is outside @r.
 * FPA_EDOMAIN: @v is negative, or too wide for @r. */
FPA_API fpa_status_t mpa_set_at(mpa_ptr r, size_t i, mpz_srcptr v) FPA_NONNULL(3);

/* Gets one element of x.
 * Kind: export
 * @v: Receives the value. The caller has initialised it.
 * @i: The element's position.
 * FPA_ESHAPE: @i is outside @x. */
FPA_API fpa_status_t mpa_get_at(mpz_ptr v, mpa_srcptr x, size_t i) FPA_NONNULL(1);

/* The kind "bytes": it moves a fixed number of bytes for each element.
 * @bytes_each: The number of bytes of each value.
 * @endian: 1 if a value's most significant byte comes first, and -1 if its least significant does.
 * FPA_EINVAL: @bytes is null. @bytes_each is 0. @endian is neither 1 nor -1.
 * FPA_ELIMIT: The size of the buffer overflows. */

/* Sets r from a buffer of bytes.
 * Kind: import, bytes
 * @bytes: A value for each element of r, one after another. It may be null if r has no elements.
 * FPA_EDOMAIN: A value is too wide for @r. The message gives the first such index. */
FPA_API fpa_status_t mpa_import(mpa_ptr r, const void *bytes, size_t bytes_each, int endian) FPA_NONNULL(2);

/* Gets x as a buffer of bytes, with each value padded with zeros.
 * Kind: read-back, bytes
 * @bytes: Receives a value for each element of x, one after another. It may be null if x has no elements.
 * FPA_EDOMAIN: An element does not fit in @bytes_each bytes. The message gives the first such index. */
FPA_API fpa_status_t mpa_export(void *bytes, mpa_srcptr x, size_t bytes_each, int endian) FPA_NONNULL(1);

/* Sets r from strings, as mpz_set_str reads them. White space is skipped, so a line from fgets will do.
 * Kind: import
 * @base: From 2 to 62, or 0 for decimal unless a string has the prefix 0x, 0b or 0.
 * FPA_EINVAL: A string is null. @base is out of range.
 * FPA_EPARSE: A string is not an integer. The message gives its index and the offset of the first wrong character.
 * FPA_EDOMAIN: A value is negative, or too wide for @r. The message gives the first such index. */
FPA_API fpa_status_t mpa_set_str(mpa_ptr r, const char *const *v, int base) FPA_NONNULL(2);

/* Gets x as strings, as mpz_get_str writes them.
 * Kind: read-back
 * @out: Receives a string for each element. The caller frees them with fpa_free_str. A failure allocates none.
 * @base: From 2 to 62.
 * FPA_EINVAL: @base is out of range. */
FPA_API fpa_status_t mpa_get_str(char **out, int base, mpa_srcptr x) FPA_NONNULL(1);

/* ---- Fills and random numbers ----
 *
 * Kind: fill */

/* Sets every element to v.
 * FPA_EDOMAIN: @v is too wide for @r. */
FPA_API fpa_status_t mpa_fill_ui(mpa_ptr r, uint64_t v);

/* Sets every element to v.
 * FPA_EINVAL: @v is null.
 * FPA_EDOMAIN: @v is negative, or too wide for @r. */
FPA_API fpa_status_t mpa_fill_mpz(mpa_ptr r, mpz_srcptr v) FPA_NONNULL(2);

/* Sets every element to the integer in a string, which is read as by mpa_set_str.
 * @s: The string.
 * @base: From 2 to 62, or 0 for decimal unless the string has the prefix 0x, 0b or 0.
 * FPA_EINVAL: @s is null. @base is out of range.
 * FPA_EPARSE: @s is not an integer.
 * FPA_EDOMAIN: The value is negative, or too wide for @r. */
FPA_API fpa_status_t mpa_fill_str(mpa_ptr r, const char *s, int base) FPA_NONNULL(2);

/* Sets each element to a random integer, uniform under 2^bits. The numbers are not for cryptography.
 * @seed: Any value. An element depends only on this, its position in r and the width, on every back end. */
FPA_API fpa_status_t mpa_urandom(mpa_ptr r, uint64_t seed);

/* ---- Conversion to and from floats ----
 *
 * Kind: elementwise */

/* Sets the floats r to the integers x, rounded once. */
FPA_API fpa_status_t fpa_set_mpa(fpa_ptr r, mpa_srcptr x, fpa_rm_t rnd);

/* Sets the integers r to the floats x, rounded to integers, which raises FPA_FLAG_INEXACT if it changes a value.
 *
 * NaN and the infinities give 0 and raise FPA_FLAG_ERANGE. No value is refused: as in arithmetic, one that is negative
 * or too wide is reduced modulo 2^bits. */
FPA_API fpa_status_t fpa_get_mpa(mpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* ---- Arithmetic ----
 *
 * Each element is the exact result, reduced modulo 2^bits of its destination.
 *
 * Kind: elementwise
 * @v: One value for all elements. */

/* r = x. Outside a recording, r and x may be on two different devices, whichever the thread uses.
 * Waits: only for a copy between devices. */
FPA_API fpa_status_t mpa_set(mpa_ptr r, mpa_srcptr x);

/* r = a + b. */
FPA_API fpa_status_t mpa_add(mpa_ptr r, mpa_srcptr a, mpa_srcptr b);

/* r = a - b. A negative difference wraps round, and raises FPA_FLAG_OVERFLOW. */
FPA_API fpa_status_t mpa_sub(mpa_ptr r, mpa_srcptr a, mpa_srcptr b);

/* r = a * b. */
FPA_API fpa_status_t mpa_mul(mpa_ptr r, mpa_srcptr a, mpa_srcptr b);

/* r = a^2. */
FPA_API fpa_status_t mpa_sqr(mpa_ptr r, mpa_srcptr a);

/* r = the greatest common divisor of a and b, where that of 0 and 0 is 0. With a huge array it runs on the CPU.
 * Waits: only if an array is huge. */
FPA_API fpa_status_t mpa_gcd(mpa_ptr r, mpa_srcptr a, mpa_srcptr b);

/* r = a + v. */
FPA_API fpa_status_t mpa_add_ui(mpa_ptr r, mpa_srcptr a, uint64_t v);

/* r = a - v. A negative difference wraps round, and raises FPA_FLAG_OVERFLOW. */
FPA_API fpa_status_t mpa_sub_ui(mpa_ptr r, mpa_srcptr a, uint64_t v);

/* r = a * v. */
FPA_API fpa_status_t mpa_mul_ui(mpa_ptr r, mpa_srcptr a, uint64_t v);

/* ---- Division and square roots ----
 *
 * Kind: elementwise
 * @q: Receives the quotients. It may be null.
 * @r: Receives the remainders. It may be null.
 * FPA_EINVAL: The two destinations share an element.
 * FPA_ESHAPE: The two destinations differ in length. */

/* q = a / b rounded down, and r = a - q * b. Where b is 0, both are 0 and FPA_FLAG_DIVBY0 is raised.
 * Waits: only if an array is huge. */
FPA_API fpa_status_t mpa_divrem(mpa_ptr q, mpa_ptr r, mpa_srcptr a, mpa_srcptr b);

/* q = a / d rounded down, and r = a - q * d. If d is 0, both are 0 and FPA_FLAG_DIVBY0 is raised.
 * @d: One divisor for all elements. */
FPA_API fpa_status_t mpa_divrem_ui(mpa_ptr q, mpa_ptr r, mpa_srcptr a, uint64_t d);

/* s = the square root of a rounded down, and r = a - s^2.
 * @s: Receives the roots. It may be null.
 * Waits: only if an array is huge. */
FPA_API fpa_status_t mpa_sqrtrem(mpa_ptr s, mpa_ptr r, mpa_srcptr a);

/* ---- Bits ----
 *
 * Kind: elementwise
 * @n: One shift for all elements, in bits. */

/* r = the bitwise and of a and b. */
FPA_API fpa_status_t mpa_and(mpa_ptr r, mpa_srcptr a, mpa_srcptr b);

/* r = the bitwise inclusive or of a and b. */
FPA_API fpa_status_t mpa_ior(mpa_ptr r, mpa_srcptr a, mpa_srcptr b);

/* r = the bitwise exclusive or of a and b. */
FPA_API fpa_status_t mpa_xor(mpa_ptr r, mpa_srcptr a, mpa_srcptr b);

/* r = a * 2^n. */
FPA_API fpa_status_t mpa_mul_2exp(mpa_ptr r, mpa_srcptr a, uint64_t n);

/* r = a / 2^n, rounded down. */
FPA_API fpa_status_t mpa_div_2exp(mpa_ptr r, mpa_srcptr a, uint64_t n);

/* r = a / 2^n, rounded down, with a shift for each element.
 * @n: The shifts in bits, broadcast to the destination's shape. */
FPA_API fpa_status_t mpa_shift_right(mpa_ptr r, mpa_srcptr a, mpa_srcptr n);

/* r = the position of a's lowest set bit, from 0. Where a is 0, it is a's width. */
FPA_API fpa_status_t mpa_scan1(mpa_ptr r, mpa_srcptr a);

/* ---- Order ----
 *
 * A condition is an array of floats that stays on the device, for mpa_select, fpa_select and fpa_break_if.
 *
 * Kind: elementwise */

/* Gets the sign of a - b for each element: -1, 0 or 1.
 * Kind: read-back
 * @out: Receives a result for each element. It may be null if there are no elements.
 * @a, @b: A source. One of a single element is broadcast to the other's length.
 * FPA_ESHAPE: @a and @b differ in length, and neither has one element. */
FPA_API fpa_status_t mpa_cmp(int32_t *out, mpa_srcptr a, mpa_srcptr b) FPA_NONNULL(1);

/* Sets the condition r to 1 where a equals b, and to 0 elsewhere. */
FPA_API fpa_status_t mpa_equal(fpa_ptr r, mpa_srcptr a, mpa_srcptr b);

/* Sets the condition r to 1 where a < b, and to 0 elsewhere. */
FPA_API fpa_status_t mpa_less(fpa_ptr r, mpa_srcptr a, mpa_srcptr b);

/* r = b where @cond is zero, as fpa_zero_p judges, and a elsewhere.
 * @cond: The condition, broadcast to the destination's shape. */
FPA_API fpa_status_t mpa_select(mpa_ptr r, fpa_srcptr cond, mpa_srcptr a, mpa_srcptr b);

/* ---- Modular arithmetic ----
 *
 * Results are fully reduced. Operands need not be, and may have any width. See docs/reference/integers.md#moduli.
 *
 * Kind: modular */

/* Copies moduli, and prepares them for the modular calls. Up to 32768 bits they may be secrets: see
 * docs/reference/integers.md#secrets.
 * Kind: reader, unrecordable
 * @m: The handle to initialise. The caller frees it with mpa_mod_clear. After a failure it is empty.
 * @moduli: One modulus for all elements, or one for each; odd or even. The array may be changed or cleared afterwards.
 * FPA_EINVAL: @m is null.
 * FPA_ELIMIT: The size of the prepared moduli overflows.
 * FPA_EDOMAIN: A modulus is zero. The message gives its index.
 * Waits: yes. */
FPA_API fpa_status_t mpa_mod_init(mpa_mod_ptr m, mpa_srcptr moduli);

/* Empties the handle of prepared moduli. Their copy is wiped and freed once no pending call or loop needs it.
 * Kind: immediate
 * @m: The moduli. A null or empty handle is ignored.
 * Waits: only if it frees memory that another stream has used. */
FPA_API void mpa_mod_clear(mpa_mod_ptr m);

/* r = a mod m. */
FPA_API fpa_status_t mpa_mod(mpa_ptr r, mpa_srcptr a, mpa_mod_srcptr m);

/* r = (a + b) mod m. */
FPA_API fpa_status_t mpa_addmod(mpa_ptr r, mpa_srcptr a, mpa_srcptr b, mpa_mod_srcptr m);

/* r = (a - b) mod m. */
FPA_API fpa_status_t mpa_submod(mpa_ptr r, mpa_srcptr a, mpa_srcptr b, mpa_mod_srcptr m);

/* r = a * b mod m. */
FPA_API fpa_status_t mpa_mulmod(mpa_ptr r, mpa_srcptr a, mpa_srcptr b, mpa_mod_srcptr m);

/* r = a^2 mod m. */
FPA_API fpa_status_t mpa_sqrmod(mpa_ptr r, mpa_srcptr a, mpa_mod_srcptr m);

/* r = the inverse of a modulo m. Where there is none, r is 0 and FPA_FLAG_DIVBY0 is raised. With a huge modulus it runs
 * on the CPU. */
FPA_API fpa_status_t mpa_invert(mpa_ptr r, mpa_srcptr a, mpa_mod_srcptr m);

/* r = a^e mod m, where 0^0 is 1. Its time and memory accesses depend on the operands: secrets need mpa_powm_sec.
 * @e: The exponent, broadcast to the destination's shape. */
FPA_API fpa_status_t mpa_powm(mpa_ptr r, mpa_srcptr a, mpa_srcptr e, mpa_mod_srcptr m);

/* ---- Montgomery form ----
 *
 * R is 2^w, where w is the width of the moduli's array, rounded up to a multiple of 64. See
 * docs/reference/integers.md#montgomery-form.
 *
 * Kind: modular
 * FPA_EDOMAIN: A modulus is even. The message gives its index. */

/* r = a * R mod m, which takes a into Montgomery form. */
FPA_API fpa_status_t mpa_to_mont(mpa_ptr r, mpa_srcptr a, mpa_mod_srcptr m);

/* r = a / R mod m, which takes a out of Montgomery form. */
FPA_API fpa_status_t mpa_from_mont(mpa_ptr r, mpa_srcptr a, mpa_mod_srcptr m);

/* r = a * b / R mod m: the product in Montgomery form. */
FPA_API fpa_status_t mpa_mont_mul(mpa_ptr r, mpa_srcptr a, mpa_srcptr b, mpa_mod_srcptr m);

/* r = a^2 / R mod m: the square in Montgomery form. */
FPA_API fpa_status_t mpa_mont_sqr(mpa_ptr r, mpa_srcptr a, mpa_mod_srcptr m);

/* ---- Secrets ----
 *
 * These calls run in constant time: they take no branch and touch no address that depends on an element's value, and
 * they wipe their scratch memory. Their work depends on the arrays' widths. docs/reference/integers.md#secrets says
 * exactly what is promised.
 *
 * Kind: elementwise
 * @m, @p, @q: Odd moduli from mpa_mod_init: one for each element, or one for all.
 * FPA_ELIMIT: The moduli have over 32768 bits, or another array has over 65536.
 * FPA_EDOMAIN: A modulus is even. The message gives its index. */

/* r = a^e mod m, as mpz_powm_sec; but e may be 0, 0^0 is 1, and the modulus is hidden too.
 * @e: The exponent, broadcast to the destination's shape. */
FPA_API fpa_status_t mpa_powm_sec(mpa_ptr r, mpa_srcptr a, mpa_srcptr e, mpa_mod_srcptr m);

/* RSA's private operation: r = y + q ((x - y) qinv mod p), where x = c^dp mod p and y = c^dq mod q.
 *
 * A wrong @dp or @dq cannot be found without the public exponent e, and its result gives the key away: compare r^e with
 * c before you publish r. See docs/reference/integers.md#rsa.
 *
 * @c: The ciphertext, or the message to sign, broadcast to the destination's shape.
 * @dp: The private exponent modulo p - 1, for each element or for all.
 * @dq: The private exponent modulo q - 1, for each element or for all.
 * @qinv: The inverse of q modulo p, for each element or for all.
 * FPA_EDOMAIN: @qinv is not the inverse of @q modulo @p. The message gives the first such index.
 * Waits: yes, to check @qinv.
 * Recorded: yes. Each fpa_loop_run then checks @qinv. */
FPA_API fpa_status_t mpa_powm_crt(mpa_ptr r, mpa_srcptr c, mpa_srcptr dp, mpa_srcptr dq, mpa_srcptr qinv,
                                  mpa_mod_srcptr p, mpa_mod_srcptr q);

/* ---- Elliptic curves ----
 *
 * A curve is y^2 = x^3 + a x + b modulo a prime p. See docs/reference/integers.md#curves. */

/* The kind "curve": it makes a curve on this thread's device.
 * Kind: unrecordable
 * @c: The handle to initialise. The caller frees it with mpa_curve_clear. After a failure it is empty.
 * FPA_EINVAL: @c is null.
 * FPA_ENOMEM: The host or the device has too little memory.
 * FPA_EDEVICE: The back end is unusable, or the device failed.
 * Waits: yes. */

/* Makes a standard curve.
 * Kind: curve
 * @name: "SM2", "P-256" or "secp256k1".
 * FPA_EINVAL: @name is null or unknown. */
FPA_API fpa_status_t mpa_curve_init_named(mpa_curve_ptr c, const char *name) FPA_NONNULL(2);

/* Makes the curve y^2 = x^3 + a x + b modulo p. It copies the parameters.
 * Kind: reader, curve
 * @p: The prime, in an array of one element.
 * @a, @b: A coefficient, in an array of one element. It is taken modulo p.
 * FPA_ESHAPE: @p, @a or @b does not have one element.
 * FPA_ELIMIT: The value of @p has over 32768 bits.
 * FPA_EDOMAIN: @p is not a prime over 3. The curve is singular. @b is 0 modulo @p, which would put (0, 0) on it. */
FPA_API fpa_status_t mpa_curve_init(mpa_curve_ptr c, mpa_srcptr p, mpa_srcptr a, mpa_srcptr b);

/* Empties a curve's handle, and frees the curve. It is safe with work pending.
 * Kind: immediate
 * @c: The curve. A null or empty handle is ignored.
 * Waits: only if it frees memory that another stream has used. */
FPA_API void mpa_curve_clear(mpa_curve_ptr c);

/* (rx, ry) = k (px, py), on affine points, where (0, 0) is the point at infinity. It runs in constant time, so k and
 * the points may be secrets: see docs/reference/integers.md#secrets.
 * Kind: reader, writer, unrecordable
 * @rx, @ry: Receive the coordinates of the results.
 * @k: A scalar of any value, for each element or for all.
 * @px, @py: The coordinates of a point, for each element or for all. They are taken modulo the curve's prime.
 * @c: The curve.
 * FPA_EINVAL: @rx and @ry share an element.
 * FPA_ESHAPE: @rx and @ry differ in length. A source has neither that length nor one element.
 * FPA_ELIMIT: One of the five arrays has over 65536 bits.
 * FPA_EDOMAIN: A point is not on the curve. The message gives its index.
 * Waits: yes, to check the points. */
FPA_API fpa_status_t mpa_ec_mul(mpa_ptr rx, mpa_ptr ry, mpa_srcptr k, mpa_srcptr px, mpa_srcptr py, mpa_curve_srcptr c);

#ifdef __cplusplus
}
#endif

#endif
