/* The operands at one precision: pools of distinct MPFR values, and arrays that repeat them. */
#ifndef BENCH_DATA_H
#define BENCH_DATA_H

#include <stdbool.h>

#include "harness/operations.h"

enum data_kind { RANDOM, GAPS, EXACT, SCALAR, DATA_KINDS };
extern const char *const data_names[DATA_KINDS];

struct values {
    mpfr_t *pool; /* null until the operand is first used */
    size_t distinct;
    fpa_t array; /* element i is pool[i % distinct] */
};

struct data {
    enum data_kind kind;
    fpa_prec_t bits;
    size_t count, distinct;
    struct values sources[ROLES];
    struct values result; /* its pool is where MPFR's loop writes */
    fpa_t product;        /* of twice the precision; empty until it is first used */
    bool has_product;
    mpfr_t *copies; /* `count` shallow copies, through which arrays are filled */
};

/* What an element takes in an array: its significand, and that with its header. */
size_t significand_bytes(fpa_prec_t bits);
size_t element_bytes(fpa_prec_t bits);

/* Zeros whose significands follow them in the same allocation, which one free() ends. */
mpfr_t *make_pool(size_t count, fpa_prec_t bits);

/* NaNs that are allocated one by one, as a user's are. */
mpfr_t *make_numbers(size_t count, fpa_prec_t bits);
void free_numbers(mpfr_t *numbers, size_t count);

/* The same arguments give the same values. At most `count` of them are distinct. */
void data_init(struct data *data, enum data_kind kind, fpa_prec_t bits, size_t count, size_t distinct);
void data_clear(struct data *data);

/* Made on first use, and shared by all operations. */
const struct values *data_source(struct data *data, enum role role);

/* Likewise, the array for an exact product. */
fpa_ptr data_product(struct data *data);

/* Whether one value stands for all elements. */
bool is_broadcast(enum data_kind kind, enum role role);

/* A well-mixed function of its argument. */
uint64_t scramble(uint64_t x);

/* The nth position to check among `count`: both ends, and then random ones. */
size_t sample_position(size_t n, size_t count);

/* Equal, with the same sign of zero. A NaN never is, so a result that was left spoilt shows. */
bool identical(mpfr_srcptr a, mpfr_srcptr b);

#endif
