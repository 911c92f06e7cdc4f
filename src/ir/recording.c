/* Taking down a thread's calls. */
#include "ir/recording.h"

#include <stdlib.h>

#include "core/thread.h"

static fpa_status_t make_room(struct fpa_loop *loop)
{
    if (loop->op_count < loop->capacity) return FPA_OK;
    const size_t capacity = 2 * (size_t)loop->capacity + 16;
    void *ops = realloc(loop->ops, capacity * sizeof *loop->ops);
    if (ops) loop->ops = ops;
    void *operands = realloc(loop->operands, MAX_OPERANDS * capacity * sizeof *loop->operands);
    if (operands) loop->operands = operands;
    void *origins = realloc(loop->origins, MAX_OPERANDS * capacity * sizeof *loop->origins);
    if (origins) loop->origins = origins;
    if (!ops || !operands || !origins) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    loop->capacity = (int)capacity;
    return FPA_OK;
}

static fpa_status_t check_shape(struct fpa_loop *loop, const struct fpa_array *result)
{
    if (loop->shaped && !fpi_same_extents(&result->shape, &loop->shape))
        return FPI_FAIL(
            FPA_ESHAPE,
            "the destination is %s, but the loop's are %s; all but temporaries have one shape, and axis %d differs",
            SHAPE_TEXT(&result->shape), SHAPE_TEXT(&loop->shape), fpi_differing_axis(&result->shape, &loop->shape));
    loop->shaped = true;
    loop->shape = result->shape;
    return FPA_OK;
}

static fpa_status_t check_written(const struct fpa_loop *loop, const struct operand *temporary)
{
    for (int i = 0; i < loop->operand_count; i++)
        if (loop->operands[i].written && loop->operands[i].array.storage == temporary->array.storage) return FPA_OK;
    return FPI_FAIL(FPA_EINVAL,
                    "a temporary is read before it is written; it keeps no value from one outer pass to the next");
}

static int add_use(struct fpa_loop *loop, const struct operand *operand, bool written)
{
    const int i = loop->operand_count++;
    loop->operands[i] = *operand;
    loop->operands[i].written = written;
    loop->origins[i] = (struct origin){.call = loop->calls + 1};
    fpi_array_hold(&operand->array);
    return i;
}

fpa_status_t fpi_record(struct op op, const struct operand *operands)
{
    struct fpa_loop *loop = fpi_thread.recording;
    if (loop->calls == FPA_LOOP_CALLS_MAX)
        return FPI_FAIL(FPA_ELIMIT, "the recording is too long: the limit is %d calls", FPA_LOOP_CALLS_MAX);
    const int results = fpi_operations[op.code].results;
    const int count = fpi_operand_count(op.code);
    for (int k = results; k < count; k++)
        if (operands[k].role == ROLE_TEMPORARY) FPI_TRY(check_written(loop, &operands[k]));
    for (int k = 0; k < results; k++)
        if (operands[k].role == ROLE_ARRAY && !operands[k].choices) FPI_TRY(check_shape(loop, &operands[k].array));
    FPI_TRY(make_room(loop));

    for (int i = 0; i < count; i++) {
        const int k = fpi_in_order_of_use(op.code, i);
        op.operands[k] = add_use(loop, &operands[k], k < results);
    }
    loop->outer_slides |= op.code == OP_ADVANCE && loop->depth == 0;
    op.options = fpi_thread.options;
    loop->ops[loop->op_count++] = op;
    return FPA_OK;
}

void fpi_end_recorded_call(const char *call, fpa_status_t status)
{
    struct fpa_loop *loop = fpi_thread.recording;
    loop->calls += loop->op_count > loop->ops_before_call;
    loop->ops_before_call = loop->op_count;
    for (; loop->operands_before_call < loop->operand_count; loop->operands_before_call++)
        loop->origins[loop->operands_before_call].name = call;

    if (status == FPA_OK || loop->failure != FPA_OK) return;
    loop->failure = status;
    (void)snprintf(loop->cause, sizeof loop->cause, "%s was refused during the recording: %.900s", call, fpi_cause());
}

void fpi_release_loop(struct fpa_loop *loop)
{
    for (int i = 0; i < loop->operand_count; i++) fpi_array_release(&loop->operands[i].array);
    for (size_t i = 0; i < loop->refused_count; i++) fpi_array_release(&loop->refused[i]);
    for (struct analysis *analysis = loop->analysis, *earlier = NULL; analysis; analysis = earlier) {
        for (struct kept_plan *plan = analysis->plans, *older = NULL; plan; plan = older) {
            older = plan->older;
            free(plan);
        }
        earlier = analysis->older;
        free(analysis);
    }
    free(loop->ops);
    free(loop->operands);
    free(loop->origins);
    free(loop->refused);
}
