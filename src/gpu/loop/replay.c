/* Runs a recorded loop that no one kernel can hold: call by call, from the host.
 *
 * Temporaries become arrays. A break is waited for, and the calls after it run on each range of elements that goes on.
 */
#include <stdlib.h>

#include "core/thread.h"
#include "gpu/huge/arithmetic.h"
#include "gpu/huge/operations.h"
#include "gpu/loop/loop.h"
#include "ir/control.h"
#include "ir/secret.h"

struct replay {
    const struct op_list *list;
    struct operand *operands; /* the list's, with arrays for its temporaries */
    size_t count, running;    /* elements, and those that have not left a loop */
    uint8_t *left; /* null if nothing breaks; else for each element 0, or 1 more than the level that it left */
    struct control control;
};

static struct operand operand_now(const struct replay *r, int i)
{
    struct operand operand = r->operands[i];
    for (int level = 0; level < LEVELS; level++)
        operand.array.first += (ptrdiff_t)r->control.passes[level] * operand.slides[level];
    operand.in_memory = false; /* a plain call knows no slides */
    return operand;
}

static fpa_status_t launch(const struct op_list *list, struct index_range range)
{
    if (list->ops->code == OP_RECOMBINE)
        FPI_TRY(fpi_check_coefficients(&list->operands[1 + FIRST_OF_KEY], &list->shape, range.first, range.end));
    return fpi_launch(list, range);
}

static fpa_status_t run_op(const struct replay *r, const struct op *recorded)
{
    struct operand operands[MAX_OPERANDS];
    for (int k = 0; k < fpi_operand_count(recorded->code); k++) operands[k] = operand_now(r, recorded->operands[k]);
    struct op op = fpi_plain_op(recorded->code == OP_PASS ? OP_SET : recorded->code, recorded->mode);
    if (recorded->code == OP_PASS)
        operands[1] = fpi_constant_operand(FORMAT_UINT64, &r->control.passes[r->control.level]);
    struct op_list list = fpi_plain_list(&op, operands);
    list.shape = r->list->shape;

    fpi_thread.flags |= recorded->raises;
    if (r->running == r->count) return launch(&list, (struct index_range){0, r->count});
    for (struct index_range range = {0, 0}; range.first < r->count; range.first = range.end + 1) {
        for (range.end = range.first; range.end < r->count && !r->left[range.end];) range.end++;
        if (range.end > range.first) FPI_TRY(launch(&list, range));
    }
    return FPA_OK;
}

struct leaving {
    struct replay *replay;
    size_t first, each; /* the row's first element, and how many a key stands for */
};

static void note_breaks(void *context, size_t first, size_t count, const struct place *host)
{
    const struct leaving *leaving = context;
    struct replay *r = leaving->replay;
    for (size_t i = 0; i < count * leaving->each; i++) {
        uint8_t *left = &r->left[leaving->first + first + i];
        if (*left || ((const uint64_t *)host->values)[2 * (i / leaving->each)] == 0) continue;
        *left = (uint8_t)(r->control.level + 1);
        r->running--;
    }
}

static fpa_status_t run_break(struct replay *r, const struct op *op)
{
    const struct operand whole = operand_now(r, op->operands[0]);
    struct work work = {.count = r->list->shape.extent[COL_AXIS]};
    for (size_t first = 0; first < r->count; first += work.count) {
        struct operand condition = whole;
        condition.array = fpi_array_run(&whole.array, &r->list->shape, first, work.count);
        struct leaving leaving = {r, first, work.count / fpi_count(&condition.array)};
        fpi_read_number(&work, fpi_huge_condition(&work, &condition), note_breaks, &leaving);
        fpi_release_to(&work, 0);
    }
    return work.status;
}

/* The elements that left loops inside this level go on. */
static void resume(struct replay *r, int level)
{
    for (size_t i = 0; r->running < r->count && i < r->count; i++) {
        if (r->left[i] <= level + 1) continue;
        r->left[i] = 0;
        r->running++;
    }
}

static fpa_status_t run_pass(struct replay *r)
{
    struct control *control = &r->control;
    for (;;) {
        const int level = control->level;
        const struct op *op = fpi_next_op(r->list, control);
        if (control->lowest < level) resume(r, control->lowest);
        if (!op) return FPA_OK;
        fpi_thread.options = op->options; /* for the steps that an operation on huge integers makes, too */
        FPI_TRY(op->code == OP_BREAK_IF ? run_break(r, op) : run_op(r, op));
        while (r->running == 0) {
            if (!fpi_leave_loop(r->list, control)) return FPA_OK;
            resume(r, control->level);
        }
    }
}

/* Under an attempt, finds all the kernels that are missing before the first of them runs. */
static fpa_status_t rehearse(struct replay *r)
{
    struct attempt *attempt = fpi_attempt;
    if (!attempt) return FPA_OK;
    const bool was_rehearsal = attempt->is_rehearsal;
    const unsigned flags = fpi_thread.flags;
    attempt->is_rehearsal = true;
    for (const struct op *op = r->list->ops; op < r->list->ops + r->list->op_count; op++) {
        if (op->code == OP_BREAK_IF) (void)run_break(r, op);
        if (fpi_operations[op->code].results > 0) (void)run_op(r, op);
    }
    attempt->is_rehearsal = was_rehearsal;
    fpi_thread.flags = flags;
    return was_rehearsal || attempt->missing.count > 0 || attempt->is_beyond_gpu ? FPI_NOT_READY : FPA_OK;
}

static fpa_status_t run_passes(struct replay *r, uint64_t passes)
{
    const struct op_list *list = r->list;
    const bool secret = fpi_has_secrets(list);
    for (int k = 0; k < list->operand_count; k++) {
        if (list->operands[k].role != ROLE_TEMPORARY) continue;
        struct fpa_array made;
        FPI_TRY(fpi_array_create(&made, list->operands[k].format, list->operands[k].prec, list->shape));
        made.storage->secret = secret;
        r->operands[k] = fpi_array_operand(&made);
        if (list->operands[k].format == FORMAT_REAL) FPI_TRY(fpi_array_keep_ternary(&r->operands[k].array));
    }
    FPI_TRY(rehearse(r));
    for (uint64_t pass = 0; pass < passes && r->running > 0; pass++) {
        /* Only a break can keep a temporary from being written before it is read. */
        for (int k = 0; r->left && k < list->operand_count; k++)
            if (list->operands[k].role == ROLE_TEMPORARY) FPI_TRY(fpi_storage_reset(r->operands[k].array.storage));
        fpi_begin_pass(&r->control, pass);
        FPI_TRY(run_pass(r));
    }
    return FPA_OK;
}

fpa_status_t fpi_replay_loop(const struct op_list *list, uint64_t passes)
{
    bool breaks = false;
    for (int i = 0; i < list->op_count; i++) breaks |= list->ops[i].code == OP_BREAK_IF;
    const size_t count = fpi_size(&list->shape);
    struct replay r = {list, calloc((size_t)list->operand_count, sizeof *r.operands), count, count,
                       .left = breaks ? calloc(count, 1) : NULL};
    fpa_status_t status =
        r.operands && (r.left || !breaks) ? FPA_OK : FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    if (status == FPA_OK) {
        for (int k = 0; k < list->operand_count; k++)
            if (list->operands[k].role != ROLE_TEMPORARY) r.operands[k] = list->operands[k];
        const unsigned callers_options = fpi_thread.options;
        status = run_passes(&r, passes);
        fpi_thread.options = callers_options;
        for (int k = 0; k < list->operand_count; k++)
            if (list->operands[k].role == ROLE_TEMPORARY) fpi_array_release(&r.operands[k].array);
    }
    free(r.operands);
    free(r.left);
    return status;
}
