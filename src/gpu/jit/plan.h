/* Chooses a kernel's layout, method, block size and shared memory, from the tuning tables and the operands. See
 * docs/internals/design.md, "Plans". */
#ifndef FPA_GPU_JIT_PLAN_H
#define FPA_GPU_JIT_PLAN_H

#include "gpu/jit/occupancy.h"
#include "ir/op.h"

enum { MAX_LANE_LIMBS = 64 };

/* A row of a tuning table: the choice for one family of operations, at widths up to `bits`. */
struct choice {
    int bits;
    int lanes;
    enum method method;
    bool staged; /* operands pass through shared memory, so that accesses to long slices coalesce */
    int threads; /* of a block */
    int blocks;  /* that an SM should hold, for the launch bounds, which limit registers */
};

/* Rows go by rising width, and the last reaches FPA_PREC_MAX. If two have one width, the first holds only for work like
 * that which was timed: `seeded` work if its method is METHOD_TENSOR, and otherwise `lone` work on a long array. */
extern const struct choice *const fpi_tuned_tables[FAMILIES];
extern const int fpi_tuned_architecture;

struct plan {
    int lanes, limbs; /* a number's working width is lanes * limbs * 32 bits */
    int method, access, threads, blocks;
    int scratch; /* words of shared memory for each warp */
};

/* The planner's input: a summary of a kernel's operations and operands. */
struct demand {
    enum op_family family; /* of the costliest operation */
    fpa_prec_t bits;       /* the least working width */
    size_t count;          /* of elements */
    enum access access;    /* the latest in enum access that the operands allow */
    unsigned traits;       /* a set of enum trait, from all the operations */
    bool digits;           /* needs the scratch of division by digits, whatever its family */
    bool copies;           /* reads at most one array, so half its traffic or more is stores */
    bool integers;         /* has integer operands, so its slices must be whole quads */
    bool elementary;       /* has an elementary function */
    bool special;          /* has one that needs the tables of special functions */
    bool lone;             /* fpi_is_lone holds for all its operations */
    bool seeded;           /* on the tensor cores, another kernel would make the seeds of its Newton's iteration */
    bool secret;           /* works on secrets, whose carries METHOD_SAMPLES would leak */
    bool unrolls_rows;     /* has modular products, whose code is quadratic in a lane's limbs */
    bool other_powers;     /* has an exponentiation that can use neither samples nor Karatsuba */

    /* For a recorded loop: */
    bool mixed;      /* is a loop, and not the single operation that the table was tuned with */
    bool chain;      /* has at most three operands */
    int least_lanes; /* or 0 */
    bool in_blocks;  /* long products of floats in one lane must be rolled, and use shared memory */
    bool least_code; /* must use the method that is quickest to compile */
};

/* Adds one operation and its operands to the demand. */
void fpi_add_demand(struct demand *demand, const struct op_list *list, const struct op *op);

/* Whether an operation is linear, or is the bare product, quotient or root that the family's rows were timed with. */
bool fpi_is_lone(enum opcode code, enum op_family family);

struct plan fpi_plan(const struct demand *demand, const struct card *card);

/* The same for a loop body, whose iterations go their own ways. So a number has one lane, or a whole warp. */
struct plan fpi_plan_free_flow(const struct demand *demand, const struct card *card);

/* The layout that makes the seeds of Newton's iteration, for a plan with METHOD_TENSOR. */
struct plan fpi_plan_seeds(const struct plan *plan);

/* Whether products of floats are made in blocks in shared memory, as slice::IN_BLOCKS decides it. */
bool fpi_is_in_blocks(const struct plan *plan);

/* About how many instructions an operation is, rare branches included. */
int fpi_code_size(enum opcode code, const struct plan *plan);

/* The shared memory that each warp takes, and the bytes of a whole block. */
struct shared_need fpi_shared_need(const struct plan *plan);
size_t fpi_shared_bytes(const struct plan *plan);

/* The bytes of device memory that each group in flight needs for tables of powers. Tables for secrets have another
 * layout, and separate memory. */
struct table_bytes {
    size_t plain, secret;
};

/* Raises those sizes to what operation `code` needs under this plan. */
void fpi_add_table(struct table_bytes *bytes, enum opcode code, const struct plan *plan);

/* For the tuner: this thread's calls follow `choice`, or the table again if it is null. */
void fpi_try_choice(const struct choice *choice);

/* Likewise: whether this thread's long arrays may take seeds, as they do by default. */
void fpi_allow_seeds(bool allowed);
bool fpi_allows_seeds(void);

/* A counter that changes whenever fpi_try_choice or a test hook changes the planner's choices. A plan that was made
 * under another value is out of date. */
unsigned fpi_plan_epoch(void);

extern const char *const fpi_family_names[FAMILIES];
extern const char *const fpi_method_names[METHODS];

/* Reads the environment variables FPA_LANES and FPA_METHOD. Returns FPA_EINVAL for a bad value. */
fpa_status_t fpi_read_plan_settings(void);

#endif
