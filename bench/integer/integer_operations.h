/* The operations on integers that are measured, each beside its GMP twin. */
#ifndef BENCH_INTEGER_OPERATIONS_H
#define BENCH_INTEGER_OPERATIONS_H

#include <mpa.h>

enum { MOST_INTEGER_SOURCES = 6, MOST_INTEGER_RESULTS = 2 };

/* An array's width, for an operation at n bits. */
enum width { UNUSED, SINGLE, DOUBLE, HALF, ONE_MORE, WORD };

/* What is drawn. A LOW number is under every HIGH one and every MODULUS of its width. */
enum draw {
    LOW,      /* its top bit is clear */
    HIGH,     /* its top bit is set */
    MODULUS,  /* it is HIGH and odd, and the library gets it prepared */
    EXPONENT, /* it is HIGH, but a trial may limit its width */
};

struct integer_source {
    enum width width;
    enum draw draw;
};

/* What the library is called on. */
struct integer_arrays {
    mpa_t results[MOST_INTEGER_RESULTS], sources[MOST_INTEGER_SOURCES];
    mpa_mod_t moduli[MOST_INTEGER_SOURCES]; /* for the sources that are moduli */
    mpa_curve_t curve;
};

/* One thread's numbers for GMP. */
struct integer_registers {
    mpz_t results[MOST_INTEGER_RESULTS], work[5];
};
void integer_registers_init(struct integer_registers *r);
void integer_registers_clear(struct integer_registers *r);

/* In a chain the first source is also the result, and the call is recorded. Each pass multiplies it by the second. */
enum chain { UNCHAINED, PLAIN_CHAIN, MONTGOMERY_CHAIN };

struct integer_op {
    const char *name;
    enum width results[MOST_INTEGER_RESULTS];
    struct integer_source sources[MOST_INTEGER_SOURCES];
    fpa_status_t (*call)(struct integer_arrays *arrays);
    void (*gmp)(struct integer_registers *r, mpz_t *sources); /* for a chain, one product and its remainder */
    unsigned shared;                                          /* bit k if one value of source k serves all elements */
    enum chain chain;
    void (*amend)(mpz_t *sources, const char *curve); /* changes one element's drawn sources, if it is not null */
    const char *curve;                                /* the name of the one that it works on or modulo, or null */
};

enum integer_operation {
    INTEGER_ADD,
    INTEGER_SUB,
    INTEGER_DIVREM_UI,
    INTEGER_MUL,
    INTEGER_DIVREM,
    INTEGER_SQRTREM,
    INTEGER_INVERT,
    INTEGER_MULMOD,
    INTEGER_MONT_CHAIN,
    INTEGER_MULMOD_CHAIN,
    INTEGER_SM2_CHAIN,
    INTEGER_P256_CHAIN,
    INTEGER_POWM,
    INTEGER_POWM_65537,
    INTEGER_POWM_SEC,
    INTEGER_POWM_CRT,
    INTEGER_EC_SM2,
    INTEGER_EC_P256,
    INTEGER_EC_SECP256K1,
    INTEGER_OPERATIONS
};
extern const struct integer_op integer_operations[INTEGER_OPERATIONS];

#endif
