/* The primes of a multimodular product, and the tables that convert to and from residues. */
#include <string.h>

#include "cpu/multimodular.h"

/* The first MOST_PRIMES primes under PRIME_BOUND are all over 2^22.9. The margin under 2^23 keeps what fpi_centred
 * gives under 2^22. */
enum { PRIME_BOUND = (1 << 23) - 32, MOST_PRIMES = 8192, TENTHS_OF_BITS = 229, MOST_DIGIT_BITS = 28 };
enum { PRODUCT_LIMBS = 23 * MOST_PRIMES / 64 + 1, SEGMENT = 2048 };

/* The most bits in a digit, if `count` products of a digit and a residue must add up to at most 2^52. */
static int digit_bits_for(size_t count)
{
    int bits = MOST_DIGIT_BITS;
    while (count > (size_t)1 << (30 - bits)) bits--;
    return bits;
}

bool fpi_plan_primes(struct try *try, int term_bits)
{
    /* M is over four times any entry. */
    try->primes = fpi_parts(10 * (try->widths[ROWS] + try->widths[COLS] + (size_t)term_bits + 2), TENTHS_OF_BITS);
    if (try->primes > MOST_PRIMES) return false;
    for (int side = ROWS; side <= COLS; side++) {
        int bits = MOST_DIGIT_BITS;
        while (digit_bits_for(fpi_parts(try->widths[side], (size_t)bits)) < bits) bits--;
        try->digit_bits[side] = bits;
        try->digits[side] = fpi_parts(try->widths[side], (size_t)bits);
    }
    try->digit_bits[INNER] = digit_bits_for(try->primes);
    try->digits[INNER] = fpi_parts(23 * try->primes, (size_t)try->digit_bits[INNER]);
    return true;
}

size_t fpi_table_bytes(const struct try *try)
{
    return sizeof(double) *
           (try->primes * (3 + try->digits[ROWS] + try->digits[COLS] + try->digits[INNER]) + try->digits[INNER]);
}

/* By Eratosthenes' sieve, a segment at a time from the top down. */
static void find_primes(double *primes, size_t count)
{
    for (uint32_t top = PRIME_BOUND; count > 0; top -= SEGMENT) {
        bool composite[SEGMENT] = {false}; /* of top - i */
        for (uint32_t divisor = 3; divisor * divisor < top; divisor += 2)
            for (uint32_t i = top % divisor; i < SEGMENT; i += divisor) composite[i] = true;
        for (uint32_t i = 1; i < SEGMENT && count > 0; i += 2) {
            if (composite[i]) continue;
            *primes++ = top - i;
            count--;
        }
    }
}

/* x^(p - 2), by Fermat's theorem. */
static double invert(double x, double p)
{
    const double reciprocal = 1 / p;
    double inverse = 1;
    for (uint32_t exponent = (uint32_t)p - 2; exponent; exponent /= 2) {
        if (exponent % 2) inverse = fpi_centred(inverse * x, p, reciprocal);
        x = fpi_centred(x * x, p, reciprocal);
    }
    return inverse;
}

static void fill_powers(double *powers, size_t count, int bits, double p)
{
    const double reciprocal = 1 / p;
    powers[0] = 1;
    for (size_t i = 1; i < count; i++) powers[i] = fpi_centred(powers[i - 1] * (1 << bits), p, reciprocal);
}

static void fill_digits(double *digits, size_t stride, const struct try *try, const mp_limb_t *limbs, size_t size)
{
    const int bits = try->digit_bits[INNER];
    for (size_t i = 0; i < try->digits[INNER]; i++)
        digits[i * stride] = (double)(int64_t)fpi_digit_at(limbs, size, (int64_t)i * bits, bits);
}

struct primes fpi_make_primes(const struct try *try, void *memory, const atomic_bool *stop)
{
    const size_t count = try->primes;
    struct primes tables = {.primes = memory};
    tables.inverses = tables.primes + count;
    tables.powers[ROWS] = tables.inverses + count;
    tables.powers[COLS] = tables.powers[ROWS] + count * try->digits[ROWS];
    tables.cofactors = tables.powers[COLS] + count * try->digits[COLS];
    tables.product = tables.cofactors + count * (try->digits[INNER] + 1);
    find_primes(tables.primes, count);

    mp_limb_t product[PRODUCT_LIMBS + 1], cofactor[PRODUCT_LIMBS];
    size_t size = 1;
    product[0] = 1;
    for (size_t i = 0; i < count; i++) {
        product[size] = mpn_mul_1(product, product, (mp_size_t)size, (mp_limb_t)tables.primes[i]);
        size += product[size] != 0;
    }
    fill_digits(tables.product, 1, try, product, size);

    for (size_t i = 0; i < count && !fpi_is_stopped(stop); i++) {
        const double p = tables.primes[i];
        mpn_divexact_1(cofactor, product, (mp_size_t)size, (mp_limb_t)p);
        fill_digits(tables.cofactors + i, count, try, cofactor, size);
        tables.cofactors[try->digits[INNER] * count + i] = 1 / p;
        tables.inverses[i] = invert((double)mpn_mod_1(cofactor, (mp_size_t)size, (mp_limb_t)p), p);
        for (int side = ROWS; side <= COLS; side++)
            fill_powers(tables.powers[side] + i * try->digits[side], try->digits[side], try->digit_bits[side], p);
    }
    return tables;
}
