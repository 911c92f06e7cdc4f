/* The checks of a recorded loop that depend on its passes. */
#include <stdlib.h>
#include <string.h>

#include "ir/overlap.h"
#include "ir/recording.h"

struct reach fpi_reach_in_loop(const struct fpa_loop *loop, int i, uint64_t passes)
{
    struct reach reach = fpi_reach(&loop->operands[i].array, &loop->shape);
    for (int level = 0; level < LEVELS; level++) {
        const uint64_t count = level == 0 ? passes : loop->origins[i].passes[level];
        if (loop->operands[i].slides[level] != 0 && count > 1)
            fpi_add_axis(&reach.passes, count, loop->operands[i].slides[level]);
    }
    const struct operand *operand = &loop->operands[i];
    if (operand->choices > 1) fpi_add_axis(&reach.passes, operand->choices, operand->choice_step);
    return reach;
}

static fpa_status_t check_bounds(const struct fpa_loop *loop, int i, uint64_t passes)
{
    const struct reach reach = fpi_reach_in_loop(loop, i, passes);
    const size_t count = loop->operands[i].array.storage->count;
    if (fpi_lies_within(&reach, count)) return FPA_OK;
    char name[80];
    (void)snprintf(name, sizeof name, "a view of call %d (%s)", loop->origins[i].call, loop->origins[i].name);
    return fpi_check_reach(name, &reach, count);
}

static fpa_status_t check_pair(const struct fpa_loop *loop, int i, int j, uint64_t passes, struct operand *copies)
{
    const struct reach a = fpi_reach_in_loop(loop, i, passes);
    const struct reach b = fpi_reach_in_loop(loop, j, passes);
    if (!fpi_may_meet(&a, &b)) return FPA_OK;
    if (copies && i != j) copies[i].in_memory = copies[j].in_memory = true;
    if (!fpi_may_cross(&a, &b)) return FPA_OK;
    return FPI_FAIL(FPA_EINVAL,
                    "an element reads or writes what another writes, so the loop cannot run per element: an array of "
                    "call %d (%s) overlaps one of call %d (%s)",
                    loop->origins[i].call, loop->origins[i].name, loop->origins[j].call, loop->origins[j].name);
}

static fpa_status_t check_results(const struct fpa_loop *loop, const struct op *op, uint64_t passes)
{
    const struct operand *first = &loop->operands[op->operands[0]];
    if (fpi_operations[op->code].results < 2 || first->role != ROLE_ARRAY ||
        first->array.storage != loop->operands[op->operands[1]].array.storage)
        return FPA_OK;
    const struct reach a = fpi_reach_in_loop(loop, op->operands[0], passes);
    const struct reach b = fpi_reach_in_loop(loop, op->operands[1], passes);
    if (!fpi_may_meet(&a, &b)) return FPA_OK;
    return FPI_FAIL(FPA_EINVAL,
                    "the two results of a recorded call share an element, in one pass or in different ones");
}

fpa_status_t fpi_check_loop_bounds(const struct fpa_loop *loop, uint64_t passes)
{
    for (int i = 0; i < loop->operand_count; i++)
        if (loop->operands[i].role == ROLE_ARRAY && loop->operands[i].array.view)
            FPI_TRY(check_bounds(loop, i, passes));
    return FPA_OK;
}

/* Whether two operands of one storage may be at different positions. fpi_check_loop_indices compares the elements of a
 * put with each other. */
static bool may_differ(const struct operand *a, const struct operand *b)
{
    return a->choices || b->choices ? a != b : a->array.view || b->array.view;
}

fpa_status_t fpi_check_loop_overlaps(const struct fpa_loop *loop, uint64_t passes, struct operand *copies)
{
    const struct operand *operands = loop->operands;
    if (fpi_size(&loop->shape) == 0 || loop->operand_count == 0) return FPA_OK;
    for (int i = 0; i < loop->op_count; i++) FPI_TRY(check_results(loop, &loop->ops[i], passes));
    struct bounds *bounds = malloc((size_t)loop->operand_count * sizeof *bounds);
    if (!bounds) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    for (int i = 0; i < loop->operand_count; i++) {
        const struct reach reach = fpi_reach_in_loop(loop, i, passes);
        bounds[i] = fpi_bounds(&reach);
    }

    fpa_status_t status = FPA_OK;
    for (int i = 0; i < loop->operand_count; i++)
        for (int j = i; status == FPA_OK && operands[i].role == ROLE_ARRAY && j < loop->operand_count; j++)
            if (bounds[i].lowest <= bounds[j].highest && bounds[j].lowest <= bounds[i].highest &&
                operands[i].array.storage == operands[j].array.storage &&
                (operands[i].written || operands[j].written) && may_differ(&operands[i], &operands[j]))
                status = check_pair(loop, i, j, passes, copies);
    free(bounds);
    return status;
}

static bool agree(const struct analysis *a, const struct analysis *b, int operand_count)
{
    for (int i = 0; i < operand_count; i++)
        if (a->operands[i].in_memory != b->operands[i].in_memory) return false;
    return true;
}

fpa_status_t fpi_analyse_loop(struct fpa_loop *loop, uint64_t passes, struct analysis **analysis)
{
    struct analysis *latest = *analysis = loop->analysis;
    if (latest && passes <= latest->passes) return FPA_OK;
    FPI_TRY(fpi_check_loop_bounds(loop, passes));
    struct analysis *made = malloc(sizeof *made + (size_t)loop->operand_count * sizeof *made->operands);
    if (!made) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    *made = (struct analysis){.older = latest, .passes = UINT64_MAX};
    for (int i = 0; i < loop->operand_count; i++) {
        static const ptrdiff_t still[LEVELS];
        made->operands[i] = loop->operands[i];
        made->operands[i].in_memory =
            memcmp(loop->operands[i].slides, still, sizeof still) != 0 || loop->operands[i].choices;
        if (loop->operands[i].slides[0] != 0) made->passes = passes;
    }
    const fpa_status_t status = fpi_check_loop_overlaps(loop, passes, made->operands);
    if (status != FPA_OK || (latest && agree(latest, made, loop->operand_count))) {
        if (status == FPA_OK) latest->passes = passes;
        free(made);
        return status;
    }
    while (!atomic_compare_exchange_weak(&loop->analysis, &made->older, made)) {
    }
    *analysis = made;
    return FPA_OK;
}
