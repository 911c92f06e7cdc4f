/* The plan of a recorded loop's kernel. */
#ifndef FPA_GPU_LOOP_PLAN_H
#define FPA_GPU_LOOP_PLAN_H

#include "gpu/jit/duration.h"
#include "gpu/jit/source.h"

struct loop_plan {
    struct plan plan;
    enum inlining inlining;
    struct table_bytes table;
    struct duration pass; /* of one outer iteration */
};

struct loop_plan fpi_plan_loop(const struct op_list *list, const struct card *card);

#endif
