/* Conversions between floats and huge integers. Shifts move the integer's top bits to or from a *window* as wide as the
 * widest significand, and a group of lanes converts that. See docs/internals/huge-algorithms.md, "Floats". */
#include "gpu/huge/arithmetic.h"

_Static_assert(GROUP_BITS_MAX == FPA_PREC_MAX, "a window is one working width, whatever the precision");

void fpi_huge_to_real(struct work *work, const struct operand *operands, fpa_rm_t mode)
{
    const struct number a = fpi_number_of(work, &operands[1]);
    const struct number key = fpi_huge_length(work, a);
    const struct number window = fpi_new_number(work, GROUP_BITS_MAX, varies(a));
    const struct number under = fpi_new_number(work, 32, varies(a));
    fpi_huge_shift_by(work, window, a, key, to_length(window.bits));
    fpi_huge_shift_by(work, under, a, key, to_length(window.bits + under.bits));
    struct storage rooms[4];
    const struct operand lent[] = {
        operands[0], fpi_lend(&rooms[0], work, window, FORMAT_INTEGER), fpi_lend(&rooms[1], work, under, FORMAT_WORD),
        fpi_lend(&rooms[2], work, key, FORMAT_WORD), fpi_lend(&rooms[3], work, fpi_huge_lowest(work, a), FORMAT_WORD)};
    fpi_run_in_groups(work, OP_WINDOW_TO_REAL, mode, lent);
}

void fpi_huge_from_real(struct work *work, const struct operand *operands)
{
    const struct number r = fpi_number_of(work, &operands[0]);
    const bool each = fpi_count(&operands[1].array) > 1;
    const struct number window = fpi_new_number(work, GROUP_BITS_MAX, each);
    const struct number header =
        fpi_new_number(work, 64, each); /* as a key, it is "greater" if the float is negative */
    struct storage rooms[2];
    const struct operand lent[] = {fpi_lend(&rooms[0], work, window, FORMAT_INTEGER),
                                   fpi_lend(&rooms[1], work, header, FORMAT_INTEGER), operands[1], operands[2]};
    fpi_run_in_groups(work, OP_SPLIT_REAL, FPA_RNDN, lent);
    struct number size = fpi_new_number(work, r.bits, each);
    size.flags = r.flags;
    fpi_huge_shift_by(work, size, window, header, (struct distance){.base = -GROUP_BITS_MAX, .factor = 1, .down = 1});
    fpi_huge_subtract(work, r, gate(size, header, IF_EQUAL | IF_LESS), gate(size, header, IF_GREATER));
}

struct number fpi_huge_condition(struct work *work, const struct operand *condition)
{
    const struct number key = fpi_new_number(work, 64, fpi_count(&condition->array) > 1);
    struct storage room;
    const struct operand lent[] = {fpi_lend(&room, work, key, FORMAT_INTEGER), *condition,
                                   fpi_constant_operand(FORMAT_NATURAL, &(uint64_t){1}),
                                   fpi_constant_operand(FORMAT_NATURAL, &(uint64_t){0})};
    fpi_run_in_groups(work, OP_INT_SELECT, FPA_RNDN, lent);
    return key;
}
