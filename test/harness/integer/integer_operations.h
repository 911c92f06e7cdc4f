/* The elementwise calls on integers, each with GMP's answer and its hard cases. */
#ifndef FPA_TEST_INTEGER_OPERATIONS_H
#define FPA_TEST_INTEGER_OPERATIONS_H

#include "harness/integer/integers.h"

/* Widths in bits. A result of 0 bits is passed as NULL, and a machine number counts as a second source. */
struct integer_shape {
    long results[2];
    long sources[2];
};

/* Sets a, and may change b, which is already drawn. The caller reduces both to their widths. */
typedef void (*integer_family)(mpz_ptr a, mpz_ptr b, const struct integer_shape *shape);

struct integer_operation {
    const char *name;

    /* The call is the one of these that is set. */
    fpa_status_t (*unary)(mpa_ptr, mpa_srcptr);
    fpa_status_t (*binary)(mpa_ptr, mpa_srcptr, mpa_srcptr);
    fpa_status_t (*by_number)(mpa_ptr, mpa_srcptr, uint64_t);
    fpa_status_t (*unary_pair)(mpa_ptr, mpa_ptr, mpa_srcptr);
    fpa_status_t (*binary_pair)(mpa_ptr, mpa_ptr, mpa_srcptr, mpa_srcptr);
    fpa_status_t (*pair_by_number)(mpa_ptr, mpa_ptr, mpa_srcptr, uint64_t);

    /* Each result before it is reduced. With one source, b is that source's width. */
    void (*exact[2])(mpz_ptr r, mpz_srcptr a, mpz_srcptr b);

    const integer_family *families; /* up to a NULL */
    void (*draw_b)(mpz_ptr b, const struct integer_shape *shape);
    bool divides;
    bool orders; /* the call's answer comes back through the host, in 2 bits, so it cannot be recorded */
    int degree;  /* 0 if the time is linear in the width, 1 for products and quotients, 2 for the gcd */
};

extern const struct integer_operation integer_operations[];
extern const size_t integer_operation_count;

/* The name ends at a space, at a colon or with the string. */
const struct integer_operation *find_integer_operation(const char *name);

int integer_result_count(const struct integer_operation *operation);
int integer_array_count(const struct integer_operation *operation); /* of the sources */
bool takes_number(const struct integer_operation *operation);

void call_integer_operation(const struct integer_operation *operation, const mpa_ptr *results,
                            const mpa_srcptr *sources, uint64_t number);

/* Sets the results that the shape has, not reduced, and returns the flags. They must not be the sources. */
unsigned predict_integers(const struct integer_operation *operation, const struct integer_shape *shape,
                          const mpz_ptr *results, mpz_srcptr a, mpz_srcptr b);

/* In integer_families.c. */
extern const integer_family copy_cases[], sum_cases[], difference_cases[], product_cases[], square_cases[], gcd_cases[],
    left_shift_cases[], right_shift_cases[], dividend_cases[], radicand_cases[];
void draw_operand(mpz_ptr b, const struct integer_shape *shape);
void draw_divisor(mpz_ptr b, const struct integer_shape *shape);
void draw_shift(mpz_ptr b, const struct integer_shape *shape);

#endif
