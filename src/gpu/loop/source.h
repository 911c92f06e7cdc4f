/* The kernel of a recorded loop: its plan, its text, and the words that the text leaves to the launch. */
#ifndef FPA_GPU_LOOP_SOURCE_H
#define FPA_GPU_LOOP_SOURCE_H

#include "gpu/jit/plan.h"

/* Where the code of the operations goes. Each is slower to run and quicker to compile than the one before. */
enum inlining { IN_LINE, COPY_FOR_EACH_ROUNDING, COPY_FOR_EACH_OPERATION };

struct loop_plan {
    struct plan plan;
    enum inlining inlining;
    bool integers, elementary;
    struct table_bytes table;
    double seconds; /* a high guess at one outer pass over all elements */
};

struct loop_plan fpi_plan_loop(const struct op_list *list, const struct card *card);

/* Whether the loop whose body starts at op i has a break of its own. */
bool fpi_has_break(const struct op_list *list, int i);

/* The most places that fit a kernel's parameter. */
enum { NEAR_PLACES = 64 };

/* The table is room for a place for each operand, and then two words to a place. Both it and the text are from malloc.
 */
struct loop_source {
    char *text;
    struct place *table;
    int places;
    int64_t *wrong; /* null, or the word of the table that is to hold the address for report_wrong_coefficient */
    bool breaks;    /* out of the outer loop, as an element that is left to the host does */
};

fpa_status_t fpi_loop_source(const struct op_list *list, const struct loop_plan *plan, struct loop_source *source);

#endif
