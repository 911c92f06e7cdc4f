/* What source.c, which writes a kernel's frame, shares with statement.c, which writes its operations. */
#ifndef FPA_GPU_JIT_WRITER_H
#define FPA_GPU_JIT_WRITER_H

#include "gpu/jit/source.h"

/* The kernel calls operand k `in<k>` as it is fetched, and `v<k>` if it is kept in registers. */
struct writer {
    FILE *f;
    const struct op_list *list;
    const struct plan *plan;
    const struct type *types; /* of a plain call, whose list needs no operands */

    /* For a loop: */
    struct loop_source *source;
    enum inlining inlining;
    int words;
    bool keeps_sources;
    int level;
    bool may_be_out[LEVELS]; /* a group may have left this loop or one around it, while its warp goes on */
};

#define WRITE(w, ...) ((void)fprintf((w)->f, __VA_ARGS__))

static inline struct type type_of(const struct writer *w, int k)
{
    return w->list->plain ? w->types[k] : fpi_type_of(&w->list->operands[k], w->plan);
}

/* Whether operand k is fetched once, at the start. In a loop it is then kept, and stored at the end if it is written.
 */
static inline bool is_fetched_first(const struct writer *w, int k)
{
    if (w->list->plain) return k >= fpi_operations[w->list->ops->code].results;
    const struct operand *operand = &w->list->operands[k];
    return operand->role == ROLE_ARRAY && !operand->in_memory && (operand->written || w->keeps_sources);
}

/* The function that fetches operand k. */
void fpi_write_fetch(struct writer *w, int k);

/* An expression for a word that comes with the launch. */
void fpi_write_word(struct writer *w, int64_t word);

/* The function objects by which integer operations go out of line, and then all the ops. */
void fpi_write_function_objects(struct writer *w);
void fpi_write_statements(struct writer *w);

#endif
