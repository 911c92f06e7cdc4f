/* FLINT's modules for matrices of floats, behind one interface. Which is faster depends on the size and the data. */
#ifndef BENCH_FLINT_MODULES_H
#define BENCH_FLINT_MODULES_H

#include <fpa.h>

/* After mpfr.h, so that the conversions are declared. */
#include <flint/arf.h>

/* A and LU are n x n, and B and RESULT are n x k. */
enum flint_matrix { MATRIX_A, MATRIX_LU, MATRIX_B, MATRIX_RESULT, FLINT_MATRICES };

enum flint_job {
    MULTIPLY, /* RESULT = A B */
    FACTOR,   /* LU = the factors of A */
    SOLVE     /* RESULT = A^-1 B, from LU */
};

struct flint_module {
    const char *name;
    fpa_prec_t most_bits;
    void *(*create)(fpa_prec_t bits, slong n, slong k); /* all four matrices, of zeros */
    void (*destroy)(void *matrices);
    void (*set)(void *matrices, enum flint_matrix which, slong i, slong j, const arf_t x);
    void (*get)(arf_t r, void *matrices, enum flint_matrix which, slong i, slong j);
    void (*run)(void *matrices, enum flint_job job); /* a failure ends the program */
};

/* Up to one with a null name. */
extern const struct flint_module flint_modules[];

#endif
