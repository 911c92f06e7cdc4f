/* One modular call on a batch of hard cases, compared with GMP. */
#ifndef FPA_TEST_MODULAR_TRIAL_H
#define FPA_TEST_MODULAR_TRIAL_H

#include "harness/integer/families_modular.h"
#include "harness/integer/integers.h"
#include "harness/real/batch.h"

enum modular_call {
    MOD,
    ADDMOD,
    SUBMOD,
    MULMOD,
    SQRMOD,
    INVERT,
    POWM,
    TO_MONT,
    FROM_MONT,
    MONT_MUL,
    MONT_SQR,
    MODULAR_CALLS
};

const char *modular_name(enum modular_call call);
bool has_two_operands(enum modular_call call);
bool is_montgomery(enum modular_call call);

/* Where there is one operand, these ignore b. The oracle returns FPA_FLAG_DIVBY0 or 0, and r may be an operand. */
fpa_status_t call_modular(enum modular_call call, mpa_ptr r, mpa_srcptr a, mpa_srcptr b, mpa_mod_srcptr m);
unsigned modular_oracle(enum modular_call call, mpz_ptr r, mpz_srcptr a, mpz_srcptr b, mpz_srcptr m, long m_bits);

/* The bits of Montgomery's R for moduli of that width. */
long radix_bits(long m_bits);

/* A layout's width is that of the moduli. These are the bits that its lanes hold. */
long working_bits(struct layout layout);

/* Forces the layout's lanes and method, and starts a random sequence of its own for this job. */
void start_modular_job(struct layout layout, unsigned job);

/* Rough microseconds for one product and its check on this back end. */
double product_cost(struct layout layout);

/* Each kind has its own kernels. The last two are one modulus of 256 bits. */
enum moduli_kind { ALL_ODD, SOME_EVEN, SM2_PRIME, P256_PRIME };

struct modular_shape {
    size_t count;
    long r_bits, a_bits, b_bits, m_bits;
    bool one_a, one_b, one_modulus;
    bool equal_operands;
    bool quiet; /* only cases that raise no flag, which needs operands of their own */
};

/* Every vector has `count` values, which repeat where the shape has one for all. */
struct modular_batch {
    enum modular_call call;
    struct modular_shape shape;
    mpz_t *a, *b, *m, *expected;
    unsigned flags;
};

struct modular_batch draw_modular_batch(enum modular_call call, struct layout layout, enum moduli_kind kind,
                                        struct modular_shape shape);
void free_modular_batch(struct modular_batch *batch);

/* Sets the expected values and flags again, after a change to the operands. */
void predict_modular_batch(struct modular_batch *batch);

/* Then overwrites and clears the array that held the moduli, which must have been copied. */
void init_moduli(mpa_mod_ptr m, mpz_t *values, size_t count, long bits);

/* The result may be an operand that has its shape. Equal operands are one array. */
enum modular_target { TO_OWN_ARRAY, TO_A, TO_B };

/* Checks the results, the flags and that the operands stay. Returns the bits of enum rare that the call reached. */
unsigned run_modular_batch(const struct modular_batch *batch, enum modular_target target);

#endif
