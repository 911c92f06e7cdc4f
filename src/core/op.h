/* Operations, and lists of them. Every elementwise call becomes a list, and a back end runs the list. */
#ifndef FPA_CORE_OP_H
#define FPA_CORE_OP_H

#include "core/array.h"

enum opcode {
    OP_COPY, /* moves an element and its ternary value between equal precisions, and raises nothing */
    OP_SET,
    OP_NEG,
    OP_ABS,
    OP_ADD,
    OP_SUB,
    OP_MUL,
    OP_SQR,
    OP_DIV,
    OP_SQRT,
    OP_FMA,
    OP_FMS,
    OP_INVERT, /* these two are the GPU back end's way to divide by a scalar, and are in no list */
    OP_DIV_BY_INVERSE,
    OP_CMP,
    OP_SGN,
    OP_CLASSIFY,
    OP_GET_D,
    OPCODES
};

/* Operations that want the same layout on a GPU, cheapest first. */
enum family { FAMILY_LINEAR, FAMILY_PRODUCT, FAMILY_FUSED, FAMILY_QUOTIENT, FAMILY_ROOT, FAMILIES };

enum { MAX_SOURCES = 4 };

struct operation {
    const char *name; /* also that of its device function */
    const char *file; /* in src/kernels, which defines that function */
    int sources;
    enum family family;
};

extern const struct operation fpi_operations[OPCODES];

/* An array, or one machine number for every element. */
struct operand {
    struct fpa_array array; /* the storage is null for a constant */
    enum format format;
    fpa_prec_t prec;
    uint64_t constant; /* its bits */
};

/* The numbers are positions in the list's operands. */
struct op {
    enum opcode code;
    fpa_rm_t mode;
    int result;
    int source[MAX_SOURCES];
};

/* Operations to apply, in order, to each element of a shape, which is not empty. Results have that shape, and sources
 * broadcast to it. Operands that are distinct do not overlap if one of them is written. */
struct op_list {
    size_t rows, cols;
    unsigned options;
    int operand_count, op_count;
    const struct operand *operands;
    const struct op *ops;
};

struct operand fpi_array_operand(const struct fpa_array *x);

/* `value` points to a number of that format. */
struct operand fpi_constant_operand(enum format format, const void *value);

struct place fpi_operand_place(const struct operand *operand);

/* Queues one operation, on operands that have been checked: the result first, and then the sources. */
fpa_status_t fpi_submit(enum opcode code, fpa_rm_t mode, const struct operand *operands);

#endif
