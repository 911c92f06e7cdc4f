/* Arithmetic on batches of huge integers. See docs/internals/huge-algorithms.md, and abi/huge.h for struct number, keys
 * and gates.
 *
 * Each function queues kernels for the work->count elements of the current chunk, or for one element if its result is
 * broadcast. A failure is kept in work->status. A result may be one of the sources, but must not overlap one otherwise.
 * A number that is returned is in scratch memory. */
#ifndef FPA_GPU_HUGE_ARITHMETIC_H
#define FPA_GPU_HUGE_ARITHMETIC_H

#include "gpu/huge/number.h"

/* ---- linear.c ---- */

void fpi_huge_copy(struct work *work, struct number r, struct number a);
struct number fpi_huge_copy_of(struct work *work, struct number a, uint64_t bits);

/* The symbol is '&', '|' or '^'. */
void fpi_huge_logic(struct work *work, struct number r, struct number a, char symbol, struct number b);

void fpi_huge_add(struct work *work, struct number r, struct number a, struct number b);
void fpi_huge_subtract(struct work *work, struct number r, struct number a, struct number b);

/* b has at most 64 bits. */
void fpi_huge_multiply_short(struct work *work, struct number r, struct number a, struct number b);

/* Adds an NTT product's spills to r, of which only the low `bits` are defined so far. Each element has `count` 64-bit
 * spills in `words`, one after every `spacing` 32-bit words of r; `spacing` is at least 5. It allocates nothing, and
 * works in `room`, of fpi_huge_spill_room bytes. */
void fpi_huge_add_spills(struct work *work, struct number r, uint64_t bits, const uint64_t *words, uint64_t count,
                         int spacing, void *room);
size_t fpi_huge_spill_room(const struct work *work, struct number r);

/* Divides a by one nonzero word. `divisor` holds the three constants of OP_INT_DIVREM_SHORT: the normalised word, its
 * reciprocal, and the normalising shift. Pass a number of 0 bits for a result that is not wanted. */
void fpi_huge_divide_short(struct work *work, struct number q, struct number r, struct number a,
                           const uint64_t *divisor);

/* Shifts left, or right for a negative distance. The distance is computed on the device from each element's `count`, or
 * is the constant `left`. It is at most 2^40 in magnitude. */
void fpi_huge_shift_by(struct work *work, struct number r, struct number a, struct number count, struct distance by);
void fpi_huge_shift(struct work *work, struct number r, struct number a, int64_t left);

/* r = entry d of a table whose entry 0 is `first`, where d is the `bits` bits of `index` from `position` up. */
void fpi_huge_look_up(struct work *work, struct number r, struct number first, struct number index, uint64_t position,
                      int bits);

void fpi_huge_urandom(struct work *work, struct number r, uint64_t seed, uint64_t first_element);

/* Compares a with b on the device, and returns the *key* that holds the outcome, for use in gates. fpi_huge_length
 * compares a with 0. That *length key* is 0 if a is 0, and otherwise twice a's bit length, plus 1. */
struct number fpi_huge_compare(struct work *work, struct number a, struct number b);
struct number fpi_huge_length(struct work *work, struct number a);

/* The distance that moves the top bit of a number with a given length key to position `length` - 1. */
static inline struct distance to_length(uint64_t length)
{
    return (struct distance){.base = (int64_t)length, .factor = -1, .down = 1};
}

/* Reads length keys back, and returns the least nonzero length and the greatest. Both are 1 if all the numbers are 0.
 * Waits for the GPU. */
struct lengths {
    uint64_t shortest, longest;
};
struct lengths fpi_huge_read_lengths(struct work *work, struct number keys);

/* The complement, in 64 bits, of the position of a's lowest set bit, or of its width if it is 0. */
struct number fpi_huge_lowest(struct work *work, struct number a);

/* ---- product.c ---- */

/* The factors must have no gate, and not be lifted. If they are the same number, it is squared, which saves an NTT. */
void fpi_huge_multiply(struct work *work, struct number r, struct number a, struct number b);
struct number fpi_huge_product(struct work *work, struct number a, struct number b);

/* ---- divide.c ---- */

/* B is 2^128, and a divisor is normalised to a fraction d in [1/2, 1). Its reciprocal of precision p has p + 1 quads,
 * and is under B^p / d by less than 6. */
struct divisor {
    struct number value, key; /* `key` is the value's length key */
    struct lengths lengths;
    struct number reciprocal; /* optional: precomputed for dividends of up to `served_bits` */
    uint64_t served_bits;
};

/* Measures b, and returns it as a divisor with no reciprocal yet. Waits for the GPU. */
struct divisor fpi_huge_divisor(struct work *work, struct number b);

/* The precision p that dividends of `bits` bits need, and the reciprocal of precision p. A zero divisor raises
 * DIVIDED_BY_ZERO. */
uint64_t fpi_huge_precision(const struct divisor *d, uint64_t bits);
struct number fpi_huge_reciprocal(struct work *work, const struct divisor *d, uint64_t p);

/* q = a / d and r = a mod d. It computes a reciprocal unless d has one that is precise enough. Pass a number of 0 bits
 * for a result that is not wanted. Where the divisor is zero, both results are undefined. */
void fpi_huge_divide(struct work *work, struct number q, struct number r, struct number a, const struct divisor *d);

/* ---- root.c ---- */

/* The square root, rounded down. Waits for the GPU. */
struct number fpi_huge_root(struct work *work, struct number a);

/* ---- host.c ---- */

/* Falls back to GMP on the CPU, for an operation with two sources. Waits for the GPU. */
void fpi_huge_on_host(struct work *work, enum opcode code, struct number r, struct number a, struct number b);

/* ---- convert.c: these take an operation's operands, in the order of a plain call ---- */

void fpi_huge_to_real(struct work *work, const struct operand *operands, fpa_rm_t mode);
void fpi_huge_from_real(struct work *work, const struct operand *operands);

/* A key that is 0 where a float is zero. */
struct number fpi_huge_condition(struct work *work, const struct operand *condition);

/* ---- modular.c and power.c ---- */

/* Any operation whose last source is a modulus, or whose result is. */
void fpi_huge_modular(struct work *work, enum opcode code, const struct operand *operands);

/* r = a b mod m, for factors no wider than m's array. */
void fpi_huge_multiply_mod(struct work *work, struct number r, struct number a, struct number b,
                           const struct divisor *m);

/* r = a^e mod m. fpi_huge_power is for a huge modulus. fpi_huge_exponent_power is for a huge exponent, where a and m
 * fit a group; its r must be a whole number, not a part of one, with m's width. */
void fpi_huge_power(struct work *work, struct number r, struct number a, struct number e, const struct divisor *m);
void fpi_huge_exponent_power(struct work *work, struct number r, const struct operand *a, struct number e,
                             const struct operand *m);

#endif
