/* Arithmetic on huge integers. Each function works on all the elements at hand, or on one if its result has one for
 * all.
 *
 * A result may be one of the sources, but overlaps none otherwise. A number that is returned is in scratch memory. */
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

/* Adds to r, of which only the low `bits` are defined, `count` words in each element: one after every `spacing` 32-bit
 * words, which is at least 5. It takes no memory but `room`, of as many bytes as the second function says. */
void fpi_huge_add_spills(struct work *work, struct number r, uint64_t bits, const uint64_t *words, uint64_t count,
                         int spacing, void *room);
size_t fpi_huge_spill_room(const struct work *work, struct number r);

/* The divisor is not zero, and comes as to OP_INT_DIVREM_SHORT. A result that is not wanted has no bits. */
void fpi_huge_divide_short(struct work *work, struct number q, struct number r, struct number a,
                           const uint64_t *divisor);

/* Shifts left by a distance that depends on `count`, or by one that does not. Neither is over 2^40 in size. */
void fpi_huge_shift_by(struct work *work, struct number r, struct number a, struct number count, struct distance by);
void fpi_huge_shift(struct work *work, struct number r, struct number a, int64_t left);

/* Copies the entry that some bits of `index` name, from a table that starts with `first`. */
void fpi_huge_look_up(struct work *work, struct number r, struct number first, struct number index, uint64_t position,
                      int bits);

void fpi_huge_urandom(struct work *work, struct number r, uint64_t seed, uint64_t first_element);

/* The key of a and b. That of a and 0, which is a's *length key*, is 0 or twice its length plus 1. */
struct number fpi_huge_compare(struct work *work, struct number a, struct number b);
struct number fpi_huge_length(struct work *work, struct number a);

/* The distance that moves the top bit of a number with a given length key to position `length` - 1. */
static inline struct distance to_length(uint64_t length)
{
    return (struct distance){.base = (int64_t)length, .factor = -1, .down = 1};
}

/* The least length but 0 among length keys, and the greatest. Both are 1 if there is none. It waits. */
struct lengths {
    uint64_t shortest, longest;
};
struct lengths fpi_huge_read_lengths(struct work *work, struct number keys);

/* The complement, in 64 bits, of the position of a's lowest set bit, or of its width if it is 0. */
struct number fpi_huge_lowest(struct work *work, struct number a);

/* ---- product.c ---- */

/* The factors have no gate and are not lifted. If they are the same number, it is squared. */
void fpi_huge_multiply(struct work *work, struct number r, struct number a, struct number b);
struct number fpi_huge_product(struct work *work, struct number a, struct number b);

/* ---- divide.c ---- */

/* B is 2^128. Divisors count as fractions d from 1/2 to 1. A reciprocal of p + 1 quads is under B^p / d by less than 6.
 */
struct divisor {
    struct number value, key; /* its length key */
    struct lengths lengths;
    struct number reciprocal; /* if there is one, it serves dividends of up to `served_bits` */
    uint64_t served_bits;
};

/* It waits. */
struct divisor fpi_huge_divisor(struct work *work, struct number b);

/* The p that serves dividends of that width, and the reciprocal for a p. A divisor of zero raises its flag. */
uint64_t fpi_huge_precision(const struct divisor *d, uint64_t bits);
struct number fpi_huge_reciprocal(struct work *work, const struct divisor *d, uint64_t p);

/* It makes a reciprocal unless d's serves. A result that is not wanted has no bits, and for a divisor of zero both
 * mean nothing. */
void fpi_huge_divide(struct work *work, struct number q, struct number r, struct number a, const struct divisor *d);

/* ---- root.c ---- */

struct number fpi_huge_root(struct work *work, struct number a);

/* ---- host.c ---- */

/* An operation with two sources that GMP does, on the host. It waits. */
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

/* Powers by a huge modulus, and by one that groups can hold, as they can a. There r is whole, and has its width. */
void fpi_huge_power(struct work *work, struct number r, struct number a, struct number e, const struct divisor *m);
void fpi_huge_exponent_power(struct work *work, struct number r, const struct operand *a, struct number e,
                             const struct operand *m);

#endif
