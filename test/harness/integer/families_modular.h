/* Hard cases of modular arithmetic: moduli, operands, exponents and inverses. */
#ifndef FPA_TEST_FAMILIES_MODULAR_H
#define FPA_TEST_FAMILIES_MODULAR_H

#include <gmp.h>
#include <stdbool.h>

/* In hex. */
extern const char sm2_prime[], p256_prime[], secp256k1_prime[], p384_prime[];

/* The partner is what a modulus was built with: a factor, or the other of a pair that is hard for Euclid. */
struct modulus {
    mpz_t value, partner;
};

enum wanted_parity { ANY_PARITY, ODD, EVEN };

/* Not 0, and under 2^bits. An even one needs 2 bits. */
void draw_modulus(struct modulus *m, long bits, enum wanted_parity parity);

/* How a result follows from the operands, so that a family can choose the result. */
enum relation {
    AS_SUM,        /* a + b */
    AS_DIFFERENCE, /* a - b */
    AS_PRODUCT,    /* a b 2^scale */
    AS_SQUARE,     /* a a 2^scale */
    AS_MULTIPLE,   /* a 2^scale */
    AS_INVERSE,    /* 1 / a */
    AS_POWER       /* a^b */
};

struct modular_draw {
    mpz_ptr a, b;
    long a_bits, b_bits;
    const struct modulus *m;
    enum relation relation;
    long scale;      /* 0, or plus or minus the bits of Montgomery's R */
    long radix_bits; /* of that R */
    long lanes, lane_bits;
};

/* Sets both operands, within their widths. */
void draw_operands(const struct modular_draw *draw);

/* Under 2^bits. */
void draw_exponent(mpz_ptr e, long bits);

/* z 2^scale modulo m, which must be odd if the scale is negative. */
void scale_modulo(mpz_ptr z, long scale, mpz_srcptr m);

#endif
