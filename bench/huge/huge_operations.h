/* The operations on huge integers that are timed: each with its widths, GMP's way, and a check that needs no GMP. */
#ifndef BENCH_HUGE_OPERATIONS_H
#define BENCH_HUGE_OPERATIONS_H

#include <stdbool.h>

#include <mpa.h>

/* The sources, the moduli among them, and the results. */
enum huge_role { HUGE_A, HUGE_B, HUGE_M, HUGE_R, HUGE_S, HUGE_ROLES };

struct huge_arrays {
    mpa_t of[HUGE_ROLES]; /* those that the operation lacks are empty */
    mpa_mod_t mod;
    mpz_t host; /* what is imported or exported, or an exponent */
    int32_t order;
};

/* Results are checked modulo each of these. Every modulus is a multiple of them all. */
enum { CHECK_PRIMES = 3 };
extern const uint64_t check_primes[CHECK_PRIMES];

/* One element's numbers modulo p. */
struct residues {
    uint64_t p, a, b, r, s;
    uint64_t wrap; /* of 2^bits if the call overflowed, and otherwise 0 */
    mpz_srcptr host;
};

struct huge_op {
    const char *name;
    struct {
        unsigned times, plus; /* of the row's bits */
    } widths[HUGE_ROLES];
    int traffic;                           /* the numbers that it must move, if that is what bounds it */
    bool s_is_for_check;                   /* and is no result */
    void (*prepare)(struct huge_arrays *); /* amends the random sources; or null */
    fpa_status_t (*call)(struct huge_arrays *);
    void (*gmp)(mpz_t *v); /* v has a number for each role */

    /* What residues cannot show, such as that a remainder is small. It goes first. Either may be null. */
    bool (*holds)(struct huge_arrays *);
    bool (*congruent)(const struct residues *);
};

enum huge_operation {
    HUGE_MUL,
    HUGE_SQR,
    HUGE_ADD,
    HUGE_SUB,
    HUGE_XOR,
    HUGE_DIVREM_UI,
    HUGE_CMP,
    HUGE_SHIFT,
    HUGE_MUL_UI,
    HUGE_DIVREM,
    HUGE_SQRTREM,
    HUGE_MULMOD,
    HUGE_POWM,
    HUGE_IMPORT,
    HUGE_EXPORT,
    HUGE_OPERATIONS
};
extern const struct huge_op huge_operations[HUGE_OPERATIONS];

/* x |= value 2^shift, for an x of one element. */
void set_bits(mpa_ptr x, uint64_t value, uint64_t shift);

#endif
