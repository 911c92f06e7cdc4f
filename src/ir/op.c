#include "ir/op.h"

#include <string.h>

#include "core/backend.h"
#include "core/thread.h"
#include "ir/overlap.h"
#include "ir/recording.h"

struct operand fpi_array_operand(const struct fpa_array *x)
{
    return (struct operand){.array = *x,
                            .role = x->storage->temporary ? ROLE_TEMPORARY : ROLE_ARRAY,
                            .format = x->storage->format,
                            .prec = x->storage->prec};
}

struct operand fpi_indexed_operand(struct storage *storage, ptrdiff_t first, const struct shape *shape,
                                   const struct fpa_array *table)
{
    const struct shape one = fpi_row(1);
    struct operand operand = fpi_array_operand(&(struct fpa_array){storage, first, fpi_broadcast(&one, shape), 0});
    operand.table = table->storage;
    operand.positions = (const int64_t *)table->storage->values + table->first;
    return operand;
}

struct operand fpi_constant_operand(enum format format, const void *value)
{
    struct operand operand = {
        .array = {.shape = fpi_row(1)}, .role = ROLE_CONSTANT, .format = format, .prec = fpi_formats[format].prec};
    memcpy(&operand.constant, value, fpi_formats[format].bytes);
    return operand;
}

struct operand fpi_no_result(struct shape shape)
{
    return (struct operand){.array.shape = shape, .role = ROLE_UNWANTED, .format = FORMAT_INTEGER};
}

struct place fpi_operand_place(const struct operand *operand)
{
    if (operand->role != ROLE_ARRAY) return (struct place){.constant = operand->constant};
    struct place place = fpi_array_place(&operand->array);
    place.positions = operand->positions;
    return place;
}

void fpi_collapse_operands(struct shape *shape, struct operand *operands, int count)
{
    unsigned breaks = 0;
    for (int k = 0; k < count; k++) breaks |= fpi_breaks(&operands[k].array.shape, shape);

    /* Collapsing a shape whose strides are its axes' numbers tells which axis each new one starts with. */
    for (int axis = 0; axis < shape->rank; axis++) shape->stride[axis] = axis;
    *shape = fpi_collapse(shape, shape, breaks);
    for (int k = 0; k < count; k++) {
        struct shape *own = &operands[k].array.shape;
        if (fpi_size(own) == 1) continue;
        /* No axis moves up, so this reads each stride before it replaces it. */
        for (int axis = 0; axis < shape->rank; axis++) own->stride[axis] = fpi_stride(own, (int)shape->stride[axis]);
        own->rank = shape->rank;
        memcpy(own->extent, shape->extent, sizeof own->extent);
    }
}

struct op fpi_plain_op(enum opcode code, fpa_rm_t mode)
{
    _Static_assert(MAX_OPERANDS == 8, "each is listed");
    return (struct op){code, mode, {0, 1, 2, 3, 4, 5, 6, 7}, .options = fpi_thread.options};
}

struct op_list fpi_plain_list(const struct op *op, const struct operand *operands)
{
    return (struct op_list){.shape = operands[0].array.shape,
                            .operand_count = fpi_operand_count(op->code),
                            .op_count = 1,
                            .operands = operands,
                            .ops = op,
                            .plain = true};
}

static fpa_status_t run(enum opcode code, fpa_rm_t mode, const struct operand *operands)
{
    const struct op op = fpi_plain_op(code, mode);
    struct op_list list = fpi_plain_list(&op, operands);
    struct operand collapsed[MAX_OPERANDS];
    if (list.shape.rank > 1) {
        list.operands = memcpy(collapsed, operands, (size_t)list.operand_count * sizeof *operands);
        fpi_collapse_operands(&list.shape, collapsed, list.operand_count);
    }
    for (int i = 0; i < list.operand_count; i++)
        if (operands[i].array.storage) fpi_array_touch(&operands[i].array);
    return fpi_backend->run(&list, 1);
}

bool fpi_overlaps(const struct fpa_array *result, const struct fpa_array *source)
{
    if (source->storage != result->storage || !source->storage) return false;
    if (source->first == result->first && fpi_same_strides(&source->shape, &result->shape)) return false;
    const struct reach written = fpi_reach(result, &result->shape);
    const struct reach read = fpi_reach(source, &result->shape);
    return fpi_may_meet(&written, &read);
}

/* Bit k is set if operand k is a source that a result overlaps. */
static unsigned overlapping_sources(enum opcode code, const struct operand *operands)
{
    unsigned overlapping = 0;
    const int results = fpi_operations[code].results;
    for (int k = results; k < fpi_operand_count(code); k++)
        for (int r = 0; r < results; r++)
            overlapping |= (unsigned)fpi_overlaps(&operands[r].array, &operands[k].array) << k;
    return overlapping;
}

enum opcode fpi_copy_code(const struct fpa_array *x)
{
    return x->storage->format == FORMAT_REAL ? OP_COPY : OP_INT_SET;
}

fpa_status_t fpi_array_like(struct fpa_array *r, const struct fpa_array *x, bool filled)
{
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): an operand without storage overlaps nothing
    FPI_TRY(fpi_array_create(r, x->storage->format, x->storage->prec, x->shape));
    fpa_status_t status = x->storage->ternary ? fpi_array_keep_ternary(r) : FPA_OK;
    if (status == FPA_OK && filled && fpi_count(x) > 0)
        status = run(fpi_copy_code(x), FPA_RNDN, (struct operand[]){fpi_array_operand(r), fpi_array_operand(x)});
    if (status != FPA_OK) fpi_array_release(r);
    return status;
}

fpa_status_t fpi_queue_with(fpi_clone clone, enum opcode code, fpa_rm_t mode, const struct operand *operands)
{
    if (fpi_count(&operands[0].array) == 0) return FPA_OK;
    const unsigned overlapping = overlapping_sources(code, operands);
    if (!overlapping) return run(code, mode, operands);

    const int count = fpi_operand_count(code);
    struct operand apart[MAX_OPERANDS] = {0};
    struct fpa_array copies[MAX_OPERANDS] = {0};
    fpa_status_t status = FPA_OK;
    for (int k = 0; k < count && status == FPA_OK; k++) {
        apart[k] = operands[k];
        if (!(overlapping >> k & 1)) continue;
        status = clone(&copies[k], &operands[k].array);
        apart[k].array = copies[k];
    }
    if (status == FPA_OK) status = run(code, mode, apart);
    for (int k = 1; k < count; k++) fpi_array_release(&copies[k]);
    return status;
}

static fpa_status_t plain_clone(struct fpa_array *r, const struct fpa_array *x)
{
    return fpi_array_like(r, x, true);
}

fpa_status_t fpi_queue(enum opcode code, fpa_rm_t mode, const struct operand *operands)
{
    return fpi_queue_with(plain_clone, code, mode, operands);
}

fpa_status_t fpi_copy(const struct fpa_array *r, const struct fpa_array *x)
{
    return fpi_queue(fpi_copy_code(x), FPA_RNDN, (struct operand[]){fpi_array_operand(r), fpi_array_operand(x)});
}

static fpa_status_t submit(enum opcode code, fpa_rm_t mode, const struct operand *operands)
{
    if (!fpi_thread.recording) return fpi_queue(code, mode, operands);
    return fpi_record((struct op){.code = code, .mode = mode}, operands);
}

static fpa_status_t confine(const struct fpa_array *r, fpa_rm_t mode, bool is_step)
{
    if (!r->storage || !r->storage->has_range) return FPA_OK;
    const uint64_t word = pack_range(r->storage->range) | (is_step ? RANGE_OF_STEP : 0);
    const struct operand operands[MAX_OPERANDS] = {fpi_array_operand(r), fpi_array_operand(r),
                                                   fpi_constant_operand(FORMAT_WORD, &word)};
    return submit(OP_CONFINE, mode, operands);
}

fpa_status_t fpi_confine(const struct fpa_array *r, fpa_rm_t mode)
{
    return confine(r, mode, false);
}

fpa_status_t fpi_submit(enum opcode code, fpa_rm_t mode, const struct operand *operands)
{
    FPI_TRY(submit(code, mode, operands));
    if (code == OP_URANDOM) mode = FPA_RNDZ; /* so that it stays under 1 */
    for (int k = 0; k < fpi_operations[code].results && code != OP_COPY && code != OP_PUT; k++)
        FPI_TRY(confine(&operands[k].array,
                        fpi_operations[code].types[k] == 'c' ? FPA_RNDN : fpi_mode_of(code, mode, k),
                        code == OP_NEXT || code == OP_NEXTTOWARD));
    return FPA_OK;
}
