/* mpa: arrays of unsigned integers on the GPU, equal to what GMP computes. It is part of libfpa.
 *
 * The rules of fpa.h hold, and so do its statuses, flags, streams and recorded loops. docs/reference/integers.md has
 * the details.
 *  - Every array has its own width in bits. A source of one element serves every element.
 *  - A result is reduced modulo 2^bits of its destination, which raises FPA_FLAG_OVERFLOW if that changed it.
 *  - An element that is divided by zero, or has no inverse, becomes 0 and raises FPA_FLAG_DIVBY0.
 *  - Arithmetic whose working memory is not to be had is FPA_ENOMEM, and its message gives the bytes that it needs.
 *  - Only the calls under "Secrets" and mpa_ec_mul are hardened against side channels. No message quotes a digit.
 */
#ifndef MPA_H
#define MPA_H

#include "fpa.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Types ---- */

/* Handles, declared and passed like mpz_t. Each is empty after a failed init and after a clear. */
typedef struct mpa_handle {
    struct fpa_array *array;
} mpa_t[1];
typedef struct mpa_handle *mpa_ptr;
typedef const struct mpa_handle *mpa_srcptr;

typedef struct mpa_mod_handle {
    struct mpa_mod *mod;
} mpa_mod_t[1];
typedef struct mpa_mod_handle *mpa_mod_ptr;
typedef const struct mpa_mod_handle *mpa_mod_srcptr;

typedef struct mpa_curve_handle {
    struct mpa_curve *curve;
} mpa_curve_t[1];
typedef struct mpa_curve_handle *mpa_curve_ptr;
typedef const struct mpa_curve_handle *mpa_curve_srcptr;

/* The widest array, and the widest array of moduli. */
#define MPA_BITS_MAX (UINT64_C(1) << 34)
#define MPA_MOD_BITS_MAX MPA_BITS_MAX

/* ---- Arrays ---- */

/* Makes `count` zeros of `bits` bits. */
FPA_API fpa_status_t mpa_init(mpa_ptr r, size_t count, uint64_t bits);

/* Empties the handle. It is safe with work pending, and on an empty handle. */
FPA_API void mpa_clear(mpa_ptr x);

/* As fpa_clear_stale. */
FPA_API fpa_status_t mpa_clear_stale(mpa_ptr x);

/* For an empty handle these report an error and return 0. */
FPA_API size_t mpa_count(mpa_srcptr x);
FPA_API uint64_t mpa_bits(mpa_srcptr x);

/* As fpa_init_view, fpa_advance and fpa_init_temp. */
FPA_API fpa_status_t mpa_init_view(mpa_ptr v, mpa_srcptr x, size_t first, size_t count, ptrdiff_t step);
FPA_API fpa_status_t mpa_advance(mpa_ptr view, ptrdiff_t elements);
FPA_API fpa_status_t mpa_init_temp(mpa_ptr t, uint64_t bits);

/* ---- Import and export ----
 *
 * A value that is negative, or too wide for where it goes, is FPA_EDOMAIN. The message gives the first such index. */

FPA_API fpa_status_t mpa_set_mpz(mpa_ptr r, mpz_t *v) FPA_NONNULL(2);
FPA_API fpa_status_t mpa_get_mpz(mpz_t *v, mpa_srcptr x) FPA_NONNULL(1);
FPA_API fpa_status_t mpa_set_ui(mpa_ptr r, const uint64_t *v) FPA_NONNULL(2);
FPA_API fpa_status_t mpa_get_ui(uint64_t *v, mpa_srcptr x) FPA_NONNULL(1);

/* Element i alone. */
FPA_API fpa_status_t mpa_set_at(mpa_ptr r, size_t i, mpz_srcptr v) FPA_NONNULL(3);
FPA_API fpa_status_t mpa_get_at(mpz_ptr v, mpa_srcptr x, size_t i) FPA_NONNULL(1);

/* Each element is `bytes_each` bytes, the highest first if `endian` is 1, and the lowest first if it is -1. */
FPA_API fpa_status_t mpa_import(mpa_ptr r, const void *bytes, size_t bytes_each, int endian) FPA_NONNULL(2);
FPA_API fpa_status_t mpa_export(void *bytes, mpa_srcptr x, size_t bytes_each, int endian) FPA_NONNULL(1);

/* As mpz_set_str, in base 0 or 2 to 62, and mpz_get_str, in base 2 to 62. White space is skipped, a line's end
 * included. fpa_free_str frees the strings. */
FPA_API fpa_status_t mpa_set_str(mpa_ptr r, const char *const *v, int base) FPA_NONNULL(2);
FPA_API fpa_status_t mpa_get_str(char **out, int base, mpa_srcptr x) FPA_NONNULL(1);

/* One value to every element. */
FPA_API fpa_status_t mpa_fill_ui(mpa_ptr r, uint64_t v);
FPA_API fpa_status_t mpa_fill_mpz(mpa_ptr r, mpz_srcptr v) FPA_NONNULL(2);
FPA_API fpa_status_t mpa_fill_str(mpa_ptr r, const char *s, int base) FPA_NONNULL(2);

/* Uniform under 2^bits. Each depends only on the seed, its position and the width. They are not for cryptography. */
FPA_API fpa_status_t mpa_urandom(mpa_ptr r, uint64_t seed);

/* To floats, rounded once; and from them, rounded to an integer. That raises FPA_FLAG_INEXACT if it changes the value.
 * NaN and the infinities give 0 and raise FPA_FLAG_ERANGE. No value is refused: as in arithmetic, one that is negative
 * or too wide is reduced modulo 2^bits. */
FPA_API fpa_status_t fpa_set_mpa(fpa_ptr r, mpa_srcptr x, fpa_rm_t rnd);
FPA_API fpa_status_t fpa_get_mpa(mpa_ptr r, fpa_srcptr x, fpa_rm_t rnd);

/* ---- Arithmetic ---- */

/* As mpz_set, mpz_add and so on, before the reduction to r's width. So a negative difference wraps round. */
FPA_API fpa_status_t mpa_set(mpa_ptr r, mpa_srcptr x);
FPA_API fpa_status_t mpa_add(mpa_ptr r, mpa_srcptr a, mpa_srcptr b);
FPA_API fpa_status_t mpa_sub(mpa_ptr r, mpa_srcptr a, mpa_srcptr b);
FPA_API fpa_status_t mpa_mul(mpa_ptr r, mpa_srcptr a, mpa_srcptr b);
FPA_API fpa_status_t mpa_sqr(mpa_ptr r, mpa_srcptr a);
FPA_API fpa_status_t mpa_gcd(mpa_ptr r, mpa_srcptr a, mpa_srcptr b);

/* v is one value for all elements. */
FPA_API fpa_status_t mpa_add_ui(mpa_ptr r, mpa_srcptr a, uint64_t v);
FPA_API fpa_status_t mpa_sub_ui(mpa_ptr r, mpa_srcptr a, uint64_t v);
FPA_API fpa_status_t mpa_mul_ui(mpa_ptr r, mpa_srcptr a, uint64_t v);

/* Rounded down, with the remainder. Either result may be NULL, or both. The two have one length, and share no element.
 */
FPA_API fpa_status_t mpa_divrem(mpa_ptr q, mpa_ptr r, mpa_srcptr a, mpa_srcptr b);
FPA_API fpa_status_t mpa_divrem_ui(mpa_ptr q, mpa_ptr r, mpa_srcptr a, uint64_t d);
FPA_API fpa_status_t mpa_sqrtrem(mpa_ptr s, mpa_ptr r, mpa_srcptr a);

/* ---- Bits ---- */

FPA_API fpa_status_t mpa_and(mpa_ptr r, mpa_srcptr a, mpa_srcptr b);
FPA_API fpa_status_t mpa_ior(mpa_ptr r, mpa_srcptr a, mpa_srcptr b);
FPA_API fpa_status_t mpa_xor(mpa_ptr r, mpa_srcptr a, mpa_srcptr b);

/* a * 2^n, and a / 2^n rounded down. The last has an n for each element. */
FPA_API fpa_status_t mpa_mul_2exp(mpa_ptr r, mpa_srcptr a, uint64_t n);
FPA_API fpa_status_t mpa_div_2exp(mpa_ptr r, mpa_srcptr a, uint64_t n);
FPA_API fpa_status_t mpa_shift_right(mpa_ptr r, mpa_srcptr a, mpa_srcptr n);

/* The position of the lowest set bit. For 0 it is a's width. */
FPA_API fpa_status_t mpa_scan1(mpa_ptr r, mpa_srcptr a);

/* ---- Order ---- */

/* -1, 0 or 1 for each element. */
FPA_API fpa_status_t mpa_cmp(int32_t *out, mpa_srcptr a, mpa_srcptr b) FPA_NONNULL(1);

/* r = 1 or 0, on the device, as a condition for mpa_select, fpa_select or fpa_break_if. */
FPA_API fpa_status_t mpa_equal(fpa_ptr r, mpa_srcptr a, mpa_srcptr b);
FPA_API fpa_status_t mpa_less(fpa_ptr r, mpa_srcptr a, mpa_srcptr b);

/* r = a where cond is not zero, and b elsewhere. */
FPA_API fpa_status_t mpa_select(mpa_ptr r, fpa_srcptr cond, mpa_srcptr a, mpa_srcptr b);

/* ---- Modular arithmetic ----
 *
 * Results are fully reduced. Operands need not be, and may have any width. */

/* Copies one modulus, or one for each element, and prepares them. A zero is FPA_EDOMAIN, with its index. It waits. */
FPA_API fpa_status_t mpa_mod_init(mpa_mod_ptr m, mpa_srcptr moduli);

/* Empties the handle, as mpa_clear does. The copy is wiped once no call or recording needs it. */
FPA_API void mpa_mod_clear(mpa_mod_ptr m);

/* a, a + b, a - b, a b, a a and 1 / a, modulo m. */
FPA_API fpa_status_t mpa_mod(mpa_ptr r, mpa_srcptr a, mpa_mod_srcptr m);
FPA_API fpa_status_t mpa_addmod(mpa_ptr r, mpa_srcptr a, mpa_srcptr b, mpa_mod_srcptr m);
FPA_API fpa_status_t mpa_submod(mpa_ptr r, mpa_srcptr a, mpa_srcptr b, mpa_mod_srcptr m);
FPA_API fpa_status_t mpa_mulmod(mpa_ptr r, mpa_srcptr a, mpa_srcptr b, mpa_mod_srcptr m);
FPA_API fpa_status_t mpa_sqrmod(mpa_ptr r, mpa_srcptr a, mpa_mod_srcptr m);
FPA_API fpa_status_t mpa_invert(mpa_ptr r, mpa_srcptr a, mpa_mod_srcptr m);

/* a^e, where 0^0 is 1. Its time and addresses show the operands: secrets need mpa_powm_sec. */
FPA_API fpa_status_t mpa_powm(mpa_ptr r, mpa_srcptr a, mpa_srcptr e, mpa_mod_srcptr m);

/* a R, a / R, a b / R and a a / R, where R = 2^w and w is the width of the moduli, rounded up to a multiple of 64.
 * If any modulus is even these are FPA_EDOMAIN, with its index. */
FPA_API fpa_status_t mpa_to_mont(mpa_ptr r, mpa_srcptr a, mpa_mod_srcptr m);
FPA_API fpa_status_t mpa_from_mont(mpa_ptr r, mpa_srcptr a, mpa_mod_srcptr m);
FPA_API fpa_status_t mpa_mont_mul(mpa_ptr r, mpa_srcptr a, mpa_srcptr b, mpa_mod_srcptr m);
FPA_API fpa_status_t mpa_mont_sqr(mpa_ptr r, mpa_srcptr a, mpa_mod_srcptr m);

/* ---- Secrets ----
 *
 * These calls, mpa_ec_mul, and mpa_mod_init up to 32768 bits take no branch and touch no address that depends on an
 * element's value, and wipe their scratch memory. Their work follows the arrays' widths. docs/reference/integers.md
 * says exactly what is promised.
 *
 * An even modulus is FPA_EDOMAIN, with its index. Moduli of over 32768 bits, or other arrays of over 65536, are
 * FPA_ELIMIT. */

/* a^e, as mpz_powm_sec; but e may be 0, and 0^0 is 1. */
FPA_API fpa_status_t mpa_powm_sec(mpa_ptr r, mpa_srcptr a, mpa_srcptr e, mpa_mod_srcptr m);

/* RSA's private operation: r = y + q ((x - y) qinv mod p), where x = c^dp mod p and y = c^dq mod q.
 *
 * A qinv that is not 1 / q mod p is FPA_EDOMAIN, with the first index. It waits for that check; in a recording, each
 * fpa_loop_run makes it. A wrong dp or dq cannot be found without the public exponent, and its result gives the key
 * away: compare r^e with c before you publish r. */
FPA_API fpa_status_t mpa_powm_crt(mpa_ptr r, mpa_srcptr c, mpa_srcptr dp, mpa_srcptr dq, mpa_srcptr qinv,
                                  mpa_mod_srcptr p, mpa_mod_srcptr q);

/* ---- Elliptic curves ---- */

/* "SM2", "P-256" or "secp256k1". */
FPA_API fpa_status_t mpa_curve_init_named(mpa_curve_ptr c, const char *name) FPA_NONNULL(2);

/* y^2 = x^3 + a x + b modulo p, from arrays of one element. It is FPA_EDOMAIN unless p is a prime over 3, the curve is
 * not singular, and b is not 0, which would put (0, 0) on it. A p of over 32768 bits is FPA_ELIMIT. */
FPA_API fpa_status_t mpa_curve_init(mpa_curve_ptr c, mpa_srcptr p, mpa_srcptr a, mpa_srcptr b);

/* Empties the handle, as mpa_clear does. */
FPA_API void mpa_curve_clear(mpa_curve_ptr c);

/* (rx, ry) = k (px, py), where (0, 0) is the point at infinity, and coordinates count modulo p. A point that is off the
 * curve is FPA_EDOMAIN, with its index. It waits for that check, and so cannot be recorded.
 * k and the points may be secrets, as above. Any of the five arrays that is wider than 65536 bits is FPA_ELIMIT. */
FPA_API fpa_status_t mpa_ec_mul(mpa_ptr rx, mpa_ptr ry, mpa_srcptr k, mpa_srcptr px, mpa_srcptr py, mpa_curve_srcptr c);

#ifdef __cplusplus
}
#endif

#endif
