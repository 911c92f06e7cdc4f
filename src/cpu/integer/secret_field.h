/* Residues modulo an odd number, for secrets.
 *
 * In the files whose names start with `secret`, no branch and no address depends on a value: only on widths. They call
 * just those functions of GMP that its own mpn_sec_powm is made of. That one itself, like mpn_sec_div_r, takes its
 * modulus to be public. */
#ifndef FPA_CPU_INTEGER_SECRET_FIELD_H
#define FPA_CPU_INTEGER_SECRET_FIELD_H

#include "host/value.h"

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#else
#define VALGRIND_MAKE_MEM_DEFINED(address, size) 0
#endif

/* Marks a value that comes from secrets, but that the caller is told anyway. The tests' memcheck then allows a branch
 * on it. */
static inline mp_limb_t fpi_reveal(mp_limb_t x)
{
    (void)VALGRIND_MAKE_MEM_DEFINED(&x, sizeof x);
    return x;
}

/* 1 or 0. */
mp_limb_t fpi_secret_is_zero(const mp_limb_t *x, size_t size);

/* r = x if `wanted` is 1, and stays if it is 0. */
void fpi_secret_take_if(mp_limb_t wanted, mp_limb_t *r, const mp_limb_t *x, size_t size);

/* Residues have `size` limbs, and are in Montgomery form. The field owns all the memory of one element's work. */
struct field {
    const mp_limb_t *m;
    size_t size;
    mp_limb_t word; /* -1 / m mod 2^64 */
    mp_limb_t *one, *r_squared;
    mp_limb_t *product, *spare, *digit, *gmp_scratch;
    mp_limb_t *start, *next, *end;
};

/* The memory is `room`'s, and has `limbs` for the caller to take. Closing wipes it. */
void fpi_field_open(struct field *f, const struct value *m, mpz_ptr room, size_t limbs);
void fpi_field_close(struct field *f);
mp_limb_t *fpi_field_take(struct field *f, size_t limbs);

/* A result may be an operand. */
void fpi_field_add(const struct field *f, mp_limb_t *r, const mp_limb_t *a, const mp_limb_t *b);
void fpi_field_sub(const struct field *f, mp_limb_t *r, const mp_limb_t *a, const mp_limb_t *b);
void fpi_field_mul(const struct field *f, mp_limb_t *r, const mp_limb_t *a, const mp_limb_t *b);

/* Takes a residue's limbs, and sets them to any integer. */
mp_limb_t *fpi_field_enter(struct field *f, const struct value *a);

/* Takes x out of the form. */
void fpi_field_leave(const struct field *f, mp_limb_t *x);

/* Values of `size` limbs, and their product. Its result may be an operand, and equal addresses ask for a square. */
struct monoid {
    size_t size;
    const mp_limb_t *one;
    void (*multiply)(const void *context, mp_limb_t *r, const mp_limb_t *a, const mp_limb_t *b);
    const void *context;
};

struct monoid fpi_field_products(const struct field *f);

/* x = x^e, by fixed windows over e's whole width, each of which reads the whole table. That has POWER_SLOTS values. */
enum { POWER_WINDOW = 4, POWER_SLOTS = (1 << POWER_WINDOW) + 1 };
void fpi_secret_power(const struct monoid *monoid, mp_limb_t *x, const struct value *e, mp_limb_t *table);

#endif
