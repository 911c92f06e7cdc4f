#include "gpu/huge/number.h"

#include "gpu/huge/operations.h"

struct number fpi_new_number(struct work *work, uint64_t bits, bool each)
{
    const uint64_t words = 4 * divide_up(bits, 128);
    each = each && work->count > 1;
    return (struct number){.words = fpi_scratch(work, sizeof(uint32_t) * words * (each ? work->count : 1)),
                           .step = each ? (int64_t)words : 0,
                           .bits = bits};
}

struct operand fpi_lend(struct storage *room, const struct work *work, struct number x, enum format format)
{
    const fpa_prec_t prec = format == FORMAT_INTEGER ? (fpa_prec_t)x.bits : fpi_formats[format].prec;
    *room =
        (struct storage){.format = format, .prec = prec, .value_size = fpi_value_size(format, prec), .values = x.words};
    struct fpa_array lent = {.storage = room, .shape = fpi_row(count_of(work, x))};
    lent.shape.stride[COL_AXIS] = x.step * (ptrdiff_t)sizeof(uint32_t) / (ptrdiff_t)room->value_size;
    return fpi_array_operand(&lent);
}

void fpi_run_in_groups(struct work *work, enum opcode code, fpa_rm_t mode, const struct operand *operands)
{
    const struct op op = fpi_plain_op(code, mode);
    const struct op_list list = fpi_plain_list(&op, operands);
    STEP(work, fpi_launch(&list, (struct index_range){0, fpi_size(&list.shape)}));
}

struct number fpi_number_of(const struct work *work, const struct operand *operand)
{
    if (operand->role == ROLE_CONSTANT) return constant(operand->constant);
    if (operand->role == ROLE_UNWANTED) return (struct number){0};
    const struct place place = fpi_operand_place(operand);
    return (struct number){.words = place.values,
                           .step = place.col_step * 4 * (int64_t)place.quads,
                           .bits = (uint64_t)operand->prec,
                           .flags = work->flags};
}

void fpi_read_number(struct work *work, struct number x, fpi_visit read, void *context)
{
    const struct span span = {{.values = x.words, .quads = 1}, count_of(work, x) * quads(x), .value_size = QUAD_BYTES};
    fpi_receive_span(work, &span, read, context);
}
