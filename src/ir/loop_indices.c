/* The checks of a recorded loop's fpa_take and fpa_put. */
#include <inttypes.h>

#include "ir/lines.h"
#include "ir/recording.h"

static bool is_computed(const struct fpa_loop *loop, int use)
{
    for (int i = 0; i < loop->operand_count; i++)
        if (loop->operands[i].written && loop->operands[i].array.storage == loop->operands[use].array.storage)
            return true;
    return false;
}

static int count_slides(const struct operand *operand)
{
    int count = 0;
    for (int level = 0; level < LEVELS; level++) count += operand->slides[level] != 0;
    return count;
}

/* The operand that the op reaches by index, or -1. */
static int indexed_use(const struct op *op)
{
    return op->code == OP_PUT ? op->operands[0] : op->code == OP_TAKE ? fpi_source(op, 3) : -1;
}

fpa_status_t fpi_check_loop_puts(const struct fpa_loop *loop)
{
    for (const struct op *op = loop->ops; op < loop->ops + loop->op_count; op++) {
        const int use = indexed_use(op);
        if (use < 0) continue;
        const struct origin *origin = &loop->origins[use];
        const int slides = count_slides(&loop->operands[use]), index = fpi_source(op, 0);
        if (slides == RANK_MAX || count_slides(&loop->operands[index]) + loop->shape.rank > RANK_MAX)
            return FPI_FAIL(FPA_ELIMIT,
                            "an array of call %d (%s) has over %d axes, counting the loops that it slides in",
                            origin->call, origin->name, RANK_MAX);
        if (op->code == OP_PUT && (slides > 0 || is_computed(loop, index)))
            return FPI_FAIL(FPA_EINVAL, "an element might write what another writes, since the loop %s of call %d (%s)",
                            slides > 0 ? "slides the destination" : "computes the indices", origin->call, origin->name);
    }
    return FPA_OK;
}

static fpa_status_t check_indices(const struct fpa_loop *loop, const struct op *op, uint64_t passes)
{
    const struct reach reach = fpi_reach_in_loop(loop, fpi_source(op, 0), passes);
    const struct origin *origin = &loop->origins[indexed_use(op)];
    const size_t count = loop->operands[indexed_use(op)].choices;
    struct fpa_array index = {loop->operands[fpi_source(op, 0)].array.storage, reach.first, .shape = reach.passes};
    for (int axis = 0; axis < loop->shape.rank; axis++)
        fpi_add_axis(&index.shape, reach.elements.extent[axis], reach.elements.stride[axis]);

    struct locating locating = {.index = index,
                                fpi_row(count),
                                0,
                                op->code == OP_PUT ? REPEATS_CLASH : REPEATS_ALLOWED,
                                fpi_size(&reach.passes)};
    size_t faults[INDEX_FAULTS] = {0};
    const fpa_status_t status = fpi_locate(&locating, false, faults);
    fpi_array_release(&locating.r);
    FPI_TRY(status);
    const bool is_outside = faults[INDEX_OUTSIDE] != SIZE_MAX;
    const size_t number = faults[is_outside ? INDEX_OUTSIDE : INDEX_CLASHES];
    if (number == SIZE_MAX) return FPA_OK;

    uint64_t value = 0;
    FPI_TRY(fpi_read_index(&value, &index, number));
    const ptrdiff_t position = fpi_array_position(&index, number);
    if (is_outside)
        return FPI_FAIL(FPA_ESHAPE, "in call %d (%s), index[%td] is %" PRIu64 ", but the array has %zu elements",
                        origin->call, origin->name, position, value, count);
    return FPI_FAIL(FPA_EINVAL,
                    "an element writes what another writes: in call %d (%s), index[%td] is %" PRIu64
                    ", and so is another element's",
                    origin->call, origin->name, position, value);
}

fpa_status_t fpi_check_loop_indices(const struct fpa_loop *loop, uint64_t passes)
{
    for (const struct op *op = loop->ops; op < loop->ops + loop->op_count; op++)
        if (indexed_use(op) >= 0 && !is_computed(loop, fpi_source(op, 0))) FPI_TRY(check_indices(loop, op, passes));
    return FPA_OK;
}
