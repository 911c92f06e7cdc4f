/* Choosing how a kernel lays its numbers over lanes. */
#ifndef FPA_GPU_JIT_PLAN_H
#define FPA_GPU_JIT_PLAN_H

#include "gpu/driver/driver.h"
#include "ir/op.h"

enum { MAX_LANE_LIMBS = 64 };

/* What a tuning table says of one family, up to a width. */
struct choice {
    int bits;
    int lanes;
    enum method method;
    bool staged; /* arrays pass through shared memory, so that long slices still make whole transactions */
    int threads; /* of a block */
    int blocks;  /* that should fit one processor, which limits the registers */
};

/* Rows go by rising width, and the last reaches FPA_PREC_MAX. */
extern const struct choice *const fpi_tuned_tables[FAMILIES];
extern const int fpi_tuned_architecture;

struct plan {
    int lanes, limbs; /* a number's working width is lanes * limbs * 32 bits */
    int method, access, threads, blocks;
    int scratch; /* words of shared memory for each warp */
};

/* What is to be planned for. */
struct demand {
    enum op_family family; /* the costliest */
    fpa_prec_t bits;       /* the least working width */
    size_t count;
    enum access access; /* the last of these that the operands allow */
    unsigned traits;    /* of all its operations */
    bool digits;        /* it divides by digits, whatever its family */
    bool copies;        /* it has one source at most, so half its traffic or more is stores */
    bool integers;      /* it has some, so its slices are whole quads */
    bool elementary;    /* it has an elementary function */
    bool secret;        /* it works on secrets, whose carries samples would show */
    bool unrolls_rows;  /* it has modular products, whose code grows with the square of a slice */
    bool other_powers;  /* it has an exponentiation that neither samples nor Karatsuba's products serve */

    /* For a recorded loop: */
    bool mixed;      /* it has other operations than those that the table was tuned with */
    bool chain;      /* it has three operands at most */
    int least_lanes; /* or 0 */
    bool least_code; /* it takes the method that is quickest to compile */
};

/* Takes an operation's operands into account. */
void fpi_add_demand(struct demand *demand, const struct op_list *list, const struct op *op);

struct plan fpi_plan(const struct demand *demand, const struct card *card);

/* The bytes of shared memory that a block takes. */
size_t fpi_shared_bytes(const struct plan *plan);

/* The bytes of table for each group in flight. Those for secrets have another layout, and room of their own. */
struct table_bytes {
    size_t plain, secret;
};

/* Makes them enough for an operation. */
void fpi_add_table(struct table_bytes *bytes, enum opcode code, const struct plan *plan);

/* For the tuner: this thread's calls follow `choice`, or the table again if it is null. */
void fpi_try_choice(const struct choice *choice);

/* It changes whenever that, or a hook of the tests, changes what plans would be. */
unsigned fpi_plan_epoch(void);

extern const char *const fpi_method_names[METHODS];

/* FPA_LANES and FPA_METHOD. A bad value is FPA_EINVAL. */
fpa_status_t fpi_read_plan_settings(void);

#endif
