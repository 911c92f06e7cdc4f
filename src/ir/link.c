/* From recorded calls to an op list.
 *
 * A break leaves views where the whole loop would, so a view's position at any call is a linear function of the
 * passes of the loops around that call. Slides are worked out here, once, and nothing about them is kept at run time.
 */
#include <string.h>

#include "ir/recording.h"

/* Removes the nested loops that have no passes. */
static void drop_empty_loops(struct fpa_loop *loop)
{
    int kept = 0;
    int skipping = 0;
    for (int i = 0; i < loop->op_count; i++) {
        const struct op op = loop->ops[i];
        if (op.code == OP_REPEAT && (skipping || op.count == 0)) skipping++;
        if (!skipping) loop->ops[kept++] = op;
        if (op.code == OP_END && skipping) skipping--;
    }
    loop->op_count = kept;
}

/* Works out where the view of operand `use` is at op `at`. Returns false if that overflows. */
static bool follow_view(struct fpa_loop *loop, int at, int use)
{
    struct operand *operand = &loop->operands[use];
    ptrdiff_t moved[LEVELS] = {0}; /* so far in one pass of each open loop */
    uint64_t passes[LEVELS] = {1};
    int level = 0;
    int around = 0; /* the deepest of the loops around `at` that is still open, once it is passed */
    bool overflow = false;
    for (int i = 0; i < loop->op_count; i++) {
        const struct op *op = &loop->ops[i];
        if (i == at) around = level;
        for (int k = 0; i == at && k <= level; k++)
            overflow |= __builtin_add_overflow(operand->array.first, moved[k], &operand->array.first);

        if (op->code == OP_ADVANCE && loop->operands[op->operands[0]].array.view == operand->array.view) {
            overflow |= __builtin_add_overflow(moved[level], (ptrdiff_t)op->count, &moved[level]);
        } else if (op->code == OP_REPEAT) {
            moved[++level] = 0;
            passes[level] = op->count;
        } else if (op->code == OP_END) {
            if (level == around && moved[level] != 0 && passes[level] > 1) {
                operand->slides[level] = moved[level];
                loop->origins[use].passes[level] = passes[level];
            }
            around -= level == around;
            overflow |= __builtin_mul_overflow(moved[level], passes[level], &moved[level]);
            overflow |= __builtin_add_overflow(moved[level - 1], moved[level], &moved[level - 1]);
            level--;
        }
    }
    operand->slides[0] = moved[0];
    return !overflow;
}

static bool same_operand(const struct fpa_loop *loop, int i, int j)
{
    const struct operand *a = &loop->operands[i];
    const struct operand *b = &loop->operands[j];
    if (a->array.storage != b->array.storage || a->choices || b->choices) return false;
    if (!a->array.storage) return a->role == b->role && a->format == b->format && a->constant == b->constant;
    return a->array.first == b->array.first && fpi_same_extents(&a->array.shape, &b->array.shape) &&
           fpi_same_strides(&a->array.shape, &b->array.shape) && memcmp(a->slides, b->slides, sizeof a->slides) == 0 &&
           memcmp(loop->origins[i].passes, loop->origins[j].passes, sizeof loop->origins[i].passes) == 0;
}

/* Operands under `*distinct` are final. Makes use number `*use`, which is not under that, one of them. */
static void merge_use(struct fpa_loop *loop, int *use, int *distinct)
{
    int i = 0;
    while (i < *distinct && !same_operand(loop, i, *use)) i++;
    if (i < *distinct) {
        loop->operands[i].written |= loop->operands[*use].written;
    } else { /* what it displaces is a use that has been dealt with, and is released in the end */
        const struct operand displaced = loop->operands[i];
        loop->operands[i] = loop->operands[*use];
        loop->operands[*use] = displaced;
        loop->origins[i] = loop->origins[*use];
        ++*distinct;
    }
    *use = i;
}

static void merge_uses(struct fpa_loop *loop)
{
    int distinct = 0;
    int kept = 0;
    for (int i = 0; i < loop->op_count; i++) {
        struct op op = loop->ops[i];
        if (op.code == OP_ADVANCE) continue;
        for (int k = 0; k < fpi_operand_count(op.code); k++)
            merge_use(loop, &op.operands[fpi_in_order_of_use(op.code, k)], &distinct);
        loop->ops[kept++] = op;
    }
    loop->op_count = kept;
    while (loop->operand_count > distinct) fpi_array_release(&loop->operands[--loop->operand_count].array);
}

static fpa_status_t check_shape(struct fpa_loop *loop, int i)
{
    const struct fpa_array *x = &loop->operands[i].array;
    if (!loop->shaped) fpi_widen(&loop->shape, &x->shape);
    char name[80];
    (void)snprintf(name, sizeof name, "a source of call %d (%s)", loop->origins[i].call, loop->origins[i].name);
    return fpi_check_broadcast(name, &x->shape, "the loop", &loop->shape);
}

/* A loop that writes only temporaries has the shape that its sources broadcast to. Integers have one axis, and take the
 * loop's shape if they are as many, so they come last. */
static fpa_status_t check_shapes(struct fpa_loop *loop)
{
    for (int i = 0; i < loop->operand_count; i++)
        if (loop->operands[i].format != FORMAT_INTEGER) FPI_TRY(check_shape(loop, i));
    for (int i = 0; i < loop->operand_count; i++) {
        struct operand *x = &loop->operands[i];
        if (x->format != FORMAT_INTEGER) continue;
        if (x->array.shape.rank == 1 && loop->shape.rank > 1) x->array = fpi_reshaped(x->array, &loop->shape);
        FPI_TRY(check_shape(loop, i));
    }
    return FPA_OK;
}

fpa_status_t fpi_link_loop(struct fpa_loop *loop)
{
    drop_empty_loops(loop);
    for (int i = 0; i < loop->op_count; i++) {
        const struct op *op = &loop->ops[i];
        for (int k = 0; op->code != OP_ADVANCE && k < fpi_operand_count(op->code); k++) {
            const int use = op->operands[k];
            if (!loop->operands[use].array.view || follow_view(loop, i, use)) continue;
            return FPI_FAIL(FPA_ESHAPE, "a view of call %d (%s) slides so far that it leaves any array",
                            loop->origins[use].call, loop->origins[use].name);
        }
    }
    merge_uses(loop);
    FPI_TRY(check_shapes(loop));
    FPI_TRY(fpi_check_loop_puts(loop));
    FPI_TRY(fpi_check_size(&loop->shape, PTRDIFF_MAX, "the limit"));
    fpi_collapse_operands(&loop->shape, loop->operands, loop->operand_count);
    return FPA_OK;
}
