/* Operations, and lists of them. Every elementwise call becomes a list, and a back end runs the list. */
#ifndef FPA_IR_OP_H
#define FPA_IR_OP_H

#include "core/array.h"

/* table.h says what each does. */
enum opcode {
#define OPERATION(code, ...) OP_##code,
#include "ir/table.h"
    OPCODES
};

/* Operations that want the same layout on a GPU. Those from FAMILY_QUOTIENT on may divide by digits. */
enum op_family {
    FAMILY_LINEAR,
    FAMILY_PRODUCT,
    FAMILY_FUSED,
    FAMILY_WHOLE_PRODUCT,
    FAMILY_QUOTIENT,
    FAMILY_ROOT,
    FAMILY_DIVISION,
    FAMILY_GCD,
    FAMILY_MODULAR, /* Montgomery products */
    FAMILY_BARRETT,
    FAMILY_POWER,
    FAMILIES
};

enum { MAX_RESULTS = 2, MAX_SOURCES = 6, MAX_OPERANDS = MAX_RESULTS + MAX_SOURCES, LEVELS = 1 + FPA_LOOP_DEPTH_MAX };

/* Where a GPU back end computes an operation. */
enum route {
    ON_DEVICE,
    MOSTLY_ON_DEVICE, /* its kernel needs the tables of elementary functions, and may leave elements to the host */
    ON_HOST
};

/* What the planner must know of an operation besides its family. All but SQUARES and CURVE count only in a plain call.
 */
enum trait {
    FEW_LANES = 1,   /* each further lane costs it more than it saves */
    LONG_SLICES = 2, /* as an elementary function, it compiles quickly enough with more limbs in a lane than most */
    LEAN = 4,        /* as an elementary function, it needs fewer registers than most */
    SQUARES = 8,     /* its two factors are one */
    CURVE = 16,      /* it multiplies points */
    CROWDED = 32     /* it holds more numbers at once than its family's operation */
};

struct operation {
    const char *name;  /* also that of its device function */
    const char *types; /* a letter of table.h for each result, and then for each source */
    int results, sources;
    const char *file; /* in src/kernels, which defines that function */
    enum op_family family;
    enum route route;
    unsigned traits;
    int guard_bits;  /* that its working width needs beyond the widest operand */
    int table_parts; /* for an exponentiation, the working widths in a slot of its table */
    struct {
        int sums, products, quotients;
    } code;           /* that its kernel has beyond what its family's have, for estimates of the time to compile */
    bool integral;    /* that function is in the namespace `integer`, and does no rounding */
    bool has_parts;   /* it is an operation on complex numbers */
    bool secret;      /* no branch or address follows its values, unless they are huge, and it wipes its scratch */
    bool special;     /* its kernel needs the tables of special functions too */
    bool cancels;     /* its series loses up to half the precision, which its working width makes up for */
    bool drops_marks; /* a zero result does not inherit the marks of its sources */
    bool by_table;    /* its kernel finds special results by a table, and marks them there at no cost to others */
};

extern const struct operation fpi_operations[OPCODES];

/* The least working width for an operand of that precision. */
fpa_prec_t fpi_working_bits(enum opcode code, fpa_prec_t prec);

/* The mode of result k, given the op's. */
static inline fpa_rm_t fpi_mode_of(enum opcode code, fpa_rm_t mode, int k)
{
    const bool has_two = fpi_operations[code].has_parts && fpi_operations[code].results == 2;
    return has_two ? (fpa_rm_t)((int)mode >> 4 * k & 15) : mode;
}

/* Whether a zero in result k inherits the marks of the sources. */
static inline bool fpi_inherits_marks(enum opcode code, int k)
{
    return fpi_operations[code].types[k] == 'f' && !fpi_operations[code].drops_marks;
}

enum operand_role {
    ROLE_ARRAY,
    ROLE_CONSTANT,  /* one machine number for every element */
    ROLE_TEMPORARY, /* a value for each element, which lives for one outer iteration of a loop */
    ROLE_UNWANTED   /* an integer result, of width 0, that nothing keeps */
};

struct operand {
    struct fpa_array array; /* only arrays and temporaries have a storage */
    enum operand_role role;
    enum format format;
    fpa_prec_t prec;
    uint64_t constant;        /* its bits */
    const int64_t *positions; /* as in a place, on the back end; or null */
    struct storage *table;    /* that holds those */

    /* In a recorded loop: */
    bool written;
    bool in_memory;           /* it slides, or overlaps another operand, so each use goes to memory */
    ptrdiff_t slides[LEVELS]; /* for each pass of the outer loop, and of the nested ones that are open */
    size_t
        choices; /* 0, or the count of an array that is reached by index, and of which `array` is the first element */
    ptrdiff_t choice_step;
};

struct op {
    enum opcode code;
    fpa_rm_t mode;
    int operands[MAX_OPERANDS]; /* positions in the list's operands: its results, and then its sources */
    unsigned options;
    unsigned raises; /* flags from rounding that the host did when it was recorded */
    uint64_t count;  /* the passes of OP_REPEAT, at least 1 in a list; the bits of OP_ADVANCE's distance */
};

/* Operations to apply, in order, to each element of a shape, which is not empty. Results have that shape, and sources
 * broadcast to it. No element touches memory that another writes. The shape is collapsed, and its strides mean nothing.
 */
struct op_list {
    struct shape shape;
    int operand_count, op_count;
    const struct operand *operands;
    const struct op *ops;
    bool plain; /* it is a call's one op, on operands of its own in their order, and `written` is not set */
    struct kept_plan *_Atomic *plans; /* of a recording: where the back end may keep what it has worked out */
};

/* The start of a block from malloc, which the recording frees. A run on another thread may still use an older one. */
struct kept_plan {
    struct kept_plan *older;
};

static inline int fpi_operand_count(enum opcode code)
{
    return fpi_operations[code].results + fpi_operations[code].sources;
}

/* The position in the list of source k. */
static inline int fpi_source(const struct op *op, int k)
{
    return op->operands[fpi_operations[op->code].results + k];
}

static inline bool fpi_has_secrets(const struct op_list *list)
{
    for (int i = 0; i < list->op_count; i++)
        if (fpi_operations[list->ops[i].code].secret) return true;
    return false;
}

struct operand fpi_array_operand(const struct fpa_array *x);

/* Of a shape's extents. Element i is at `first` in the storage, plus element i of `table`, a dense array of 64-bit
 * integers. */
struct operand fpi_indexed_operand(struct storage *storage, ptrdiff_t first, const struct shape *shape,
                                   const struct fpa_array *table);

/* `value` points to a number of that format. */
struct operand fpi_constant_operand(enum format format, const void *value);

/* Stands for a result of that shape that is not wanted. */
struct operand fpi_no_result(struct shape shape);

struct place fpi_operand_place(const struct operand *operand);

/* Collapses a shape, and those of the operands that broadcast to it. */
void fpi_collapse_operands(struct shape *shape, struct operand *operands, int count);

/* The op of a plain call by this thread, and the list of that alone. */
struct op fpi_plain_op(enum opcode code, fpa_rm_t mode);
struct op_list fpi_plain_list(const struct op *op, const struct operand *operands);

/* The next two take one operation, and operands that have been checked, its results first. */

/* Records it if this thread is recording, and otherwise queues it. Its results are then confined. */
fpa_status_t fpi_submit(enum opcode code, fpa_rm_t mode, const struct operand *operands);

/* Queues it. A source that overlaps a result is copied first. */
fpa_status_t fpi_queue(enum opcode code, fpa_rm_t mode, const struct operand *operands);

/* The same, where `clone` makes those copies. What it has made is released, even if it fails. */
typedef fpa_status_t (*fpi_clone)(struct fpa_array *r, const struct fpa_array *x);
fpa_status_t fpi_queue_with(fpi_clone clone, enum opcode code, fpa_rm_t mode, const struct operand *operands);

/* Brings what a call has just written to r, rounded in `mode`, into r's own exponent range if it has one. The ternary
 * values make that one rounding. It is recorded or queued. */
fpa_status_t fpi_confine(const struct fpa_array *r, fpa_rm_t mode);

/* The operation that copies between arrays of x's format and precision, and a call that queues it. */
enum opcode fpi_copy_code(const struct fpa_array *x);
fpa_status_t fpi_copy(const struct fpa_array *r, const struct fpa_array *x);

/* Whether writing `result` can change a source before its own element has read it. */
bool fpi_overlaps(const struct fpa_array *result, const struct fpa_array *source);

/* Makes an array of x's format, shape and precision, which keeps ternary values if x does. With `filled`, it is a copy.
 */
fpa_status_t fpi_array_like(struct fpa_array *r, const struct fpa_array *x, bool filled);

#endif
