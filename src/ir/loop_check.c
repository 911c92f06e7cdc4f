/* The checks of a recorded loop that depend on its passes. */
#include <stdlib.h>
#include <string.h>

#include "ir/overlap.h"
#include "ir/recording.h"

static struct reach reach_of(const struct fpa_loop *loop, int i, uint64_t passes)
{
    struct reach reach = fpi_reach(&loop->operands[i].array, &loop->shape);
    for (int level = 0; level < LEVELS; level++) {
        const uint64_t count = level == 0 ? passes : loop->origins[i].passes[level];
        if (loop->operands[i].slides[level] != 0 && count > 1)
            fpi_add_axis(&reach.passes, count, loop->operands[i].slides[level]);
    }
    return reach;
}

static bool is_array(const struct operand *operand)
{
    return operand->array.storage && !fpi_is_temporary(operand);
}

static fpa_status_t check_bounds(const struct fpa_loop *loop, int i, uint64_t passes)
{
    const struct reach reach = reach_of(loop, i, passes);
    const size_t count = loop->operands[i].array.storage->count;
    if (fpi_lies_within(&reach, count)) return FPA_OK;
    char name[80];
    (void)snprintf(name, sizeof name, "a view of call %d (%s)", loop->origins[i].call, loop->origins[i].name);
    return fpi_check_reach(name, &reach, count);
}

static fpa_status_t check_pair(const struct fpa_loop *loop, int i, int j, uint64_t passes, bool *in_memory)
{
    const struct reach a = reach_of(loop, i, passes);
    const struct reach b = reach_of(loop, j, passes);
    if (!fpi_may_meet(&a, &b)) return FPA_OK;
    if (in_memory && i != j) in_memory[i] = in_memory[j] = true;
    if (!fpi_may_cross(&a, &b)) return FPA_OK;
    return FPI_FAIL(FPA_EINVAL,
                    "an element reads or writes what another writes, so the loop cannot run per element: an array of "
                    "call %d (%s) overlaps one of call %d (%s)",
                    loop->origins[i].call, loop->origins[i].name, loop->origins[j].call, loop->origins[j].name);
}

static fpa_status_t check_results(const struct fpa_loop *loop, const struct op *op, uint64_t passes)
{
    if (op->second == NO_OPERAND || !is_array(&loop->operands[op->second]) ||
        loop->operands[op->result].array.storage != loop->operands[op->second].array.storage)
        return FPA_OK;
    const struct reach a = reach_of(loop, op->result, passes);
    const struct reach b = reach_of(loop, op->second, passes);
    if (!fpi_may_meet(&a, &b)) return FPA_OK;
    return FPI_FAIL(FPA_EINVAL, "the two results of a recorded %s share an element, in one pass or in different ones",
                    op->code == OP_SIN_COS       ? "sin_cos"
                    : op->code == OP_INT_SQRTREM ? "root"
                                                 : "division");
}

fpa_status_t fpi_check_loop_bounds(const struct fpa_loop *loop, uint64_t passes)
{
    for (int i = 0; i < loop->operand_count; i++)
        if (is_array(&loop->operands[i]) && loop->operands[i].array.view) FPI_TRY(check_bounds(loop, i, passes));
    return FPA_OK;
}

fpa_status_t fpi_check_loop_overlaps(const struct fpa_loop *loop, uint64_t passes, bool *in_memory)
{
    const struct operand *operands = loop->operands;
    if (fpi_size(&loop->shape) == 0 || loop->operand_count == 0) return FPA_OK;
    for (int i = 0; i < loop->op_count; i++) FPI_TRY(check_results(loop, &loop->ops[i], passes));
    struct bounds *bounds = malloc((size_t)loop->operand_count * sizeof *bounds);
    if (!bounds) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    for (int i = 0; i < loop->operand_count; i++) {
        static const ptrdiff_t still[LEVELS];
        const struct reach reach = reach_of(loop, i, passes);
        bounds[i] = fpi_bounds(&reach);
        if (in_memory) in_memory[i] = memcmp(operands[i].slides, still, sizeof still) != 0;
    }

    fpa_status_t status = FPA_OK;
    for (int i = 0; i < loop->operand_count; i++)
        for (int j = i; status == FPA_OK && is_array(&operands[i]) && j < loop->operand_count; j++)
            if (bounds[i].lowest <= bounds[j].highest && bounds[j].lowest <= bounds[i].highest &&
                operands[i].array.storage == operands[j].array.storage &&
                (operands[i].written || operands[j].written) && (operands[i].array.view || operands[j].array.view))
                status = check_pair(loop, i, j, passes, in_memory);
    free(bounds);
    return status;
}
