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
    OP_FMMA,
    OP_FMMS,
    OP_REC_SQRT,
    OP_MUL_SHORT, /* by a number of at most 64 bits */
    OP_DIV_SHORT, /* the same, and then a word: the reciprocal of its significand */
    OP_SCALE,     /* by 2 to the power of a word, which is signed and at most 2^32 in size */
    OP_MIN,
    OP_MAX,
    OP_COPYSIGN,
    OP_SELECT,
    OP_LESS,
    OP_LESSEQUAL,
    OP_EQUAL,
    OP_UNORDERED,
    OP_RINT,
    OP_FRAC,
    OP_NEXT, /* the mode is up or down */
    OP_INDEX,
    OP_PASS,
    OP_URANDOM,

    /* These give machine numbers. */
    OP_CMP,
    OP_CMPABS,
    OP_SGN,
    OP_CLASSIFY,
    OP_GET_D,
    OP_GET_FLT,
    OP_GET_SI,
    OP_GET_UI,
    OP_GET_EXP,
    OP_GET_FRACTION, /* the two results of get_d_2exp */
    OP_GET_SCALE,

    /* The GPU back end's way to divide by a scalar. They are in no list. */
    OP_INVERT,
    OP_DIV_BY_INVERSE,

    /* These steer a recorded loop, and have no result. */
    OP_REPEAT,
    OP_END,
    OP_BREAK_IF,
    OP_ADVANCE, /* only until the recording ends */
    OPCODES
};

/* Operations that want the same layout on a GPU, cheapest first. */
enum family { FAMILY_LINEAR, FAMILY_PRODUCT, FAMILY_FUSED, FAMILY_QUOTIENT, FAMILY_ROOT, FAMILIES };

enum { MAX_SOURCES = 4, LEVELS = 1 + FPA_LOOP_DEPTH_MAX, NO_OPERAND = -1 };

struct operation {
    const char *name; /* also that of its device function */
    const char *file; /* in src/kernels, which defines that function */
    int sources;
    enum family family;
    int guard_bits; /* that its working width needs beyond the widest operand */
};

extern const struct operation fpi_operations[OPCODES];

/* An array, or one machine number for every element. */
struct operand {
    struct fpa_array array; /* the storage is null for a constant */
    fpa_prec_t prec;
    uint64_t constant;        /* its bits */
    const int64_t *positions; /* as in a place, on the back end; or null */
    enum format format;

    /* In a recorded loop: */
    bool written;
    bool in_memory;           /* it slides, or overlaps another operand, so each use goes to memory */
    ptrdiff_t slides[LEVELS]; /* for each pass of the outer loop, and of the nested ones that are open */
};

struct op {
    enum opcode code;
    fpa_rm_t mode;
    int result; /* positions in the list's operands */
    int source[MAX_SOURCES];
    unsigned options;
    unsigned raises; /* flags from rounding that the host did when it was recorded */
    uint64_t count;  /* the passes of OP_REPEAT, at least 1 in a list; the bits of OP_ADVANCE's distance */
};

/* Operations to apply, in order, to each element of a shape, which is not empty. Results have that shape, and sources
 * broadcast to it. No element touches memory that another writes. */
struct op_list {
    size_t rows, cols;
    int operand_count, op_count;
    const struct operand *operands;
    const struct op *ops;
};

struct operand fpi_array_operand(const struct fpa_array *x);

/* `value` points to a number of that format. */
struct operand fpi_constant_operand(enum format format, const void *value);

struct place fpi_operand_place(const struct operand *operand);

static inline bool fpi_is_temporary(const struct operand *operand)
{
    return operand->array.storage && operand->array.storage->temporary;
}

/* These take one operation, and operands that have been checked: the result first, and then the sources. */

/* Records it if this thread is recording, and otherwise queues it. */
fpa_status_t fpi_submit(enum opcode code, fpa_rm_t mode, const struct operand *operands);

/* Queues it. A source that overlaps the result is copied first. */
fpa_status_t fpi_queue(enum opcode code, fpa_rm_t mode, const struct operand *operands);

/* Queues a copy between arrays of one precision. */
fpa_status_t fpi_copy(const struct fpa_array *r, const struct fpa_array *x);

/* Makes an array of x's shape and precision, which keeps ternary values if x does. With `filled`, it is a copy. */
fpa_status_t fpi_array_like(struct fpa_array *r, const struct fpa_array *x, bool filled);

#endif
