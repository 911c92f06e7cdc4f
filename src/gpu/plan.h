/* Choosing how a kernel lays its numbers over lanes. */
#ifndef FPA_GPU_PLAN_H
#define FPA_GPU_PLAN_H

#include "core/op.h"
#include "gpu/driver.h"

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

struct plan {
    int lanes, limbs; /* a number's working width is lanes * limbs * 32 bits */
    int method, staged, threads, blocks;
    int scratch; /* words of shared memory for each warp */
};

/* What is to be planned for. */
struct demand {
    enum family family; /* the costliest */
    fpa_prec_t bits;    /* the widest operand's */
    size_t count;
    bool stageable; /* each real operand is one row with a small step */
};

struct plan fpi_plan(const struct demand *demand, const struct card *card);

/* The table's rows for a family, by rising width. The last reaches FPA_PREC_MAX. */
const struct choice *fpi_tuning(enum family family);

fpa_status_t fpi_read_plan_settings(void);

#endif
