/* Square roots of huge integers, by one Newton step from the root of the top half, recursively.
 * docs/internals/huge-algorithms.md, "Roots", has the bound. */
#include "gpu/huge/arithmetic.h"

/* The recursion ends at a root of this many quads, which one group of lanes computes. */
enum { START_QUADS = 64 };

static void start_root(struct work *work, struct number s, struct number a)
{
    a = fpi_huge_copy_of(work, lift(a, 2 * START_QUADS - quads(a)), 128 * 2 * START_QUADS);
    const struct number root = fpi_new_number(work, 128 * START_QUADS, varies(a));
    struct storage rooms[2];
    const struct operand operands[] = {fpi_lend(&rooms[0], work, root, FORMAT_INTEGER),
                                       fpi_no_result(fpi_row(count_of(work, a))),
                                       fpi_lend(&rooms[1], work, a, FORMAT_INTEGER)};
    fpi_run_in_groups(work, OP_INT_SQRTREM, FPA_RNDN, operands);
    fpi_huge_copy(work, s, from(root, START_QUADS - quads(s)));
}

/* Sets s to the root of a, given the root u of a's top quads. With u shifted into place, u + (a - u^2) / (2 u) is the
 * root or one more, and one square settles which. */
static void refine_root(struct work *work, struct number s, struct number u, struct number a)
{
    const uint64_t added = quads(s) - quads(u);
    const struct number excess = fpi_new_number(work, s.bits + 1, varies(s));
    fpi_huge_subtract(work, excess, from(a, added), lift(fpi_huge_product(work, u, u), added));
    const struct number half = fpi_new_number(work, s.bits, varies(s));
    fpi_huge_shift(work, half, excess, -1);

    const struct divisor d = {u, constant(2 * u.bits + 1), .lengths = {u.bits, u.bits}};
    const struct number guess = fpi_new_number(work, s.bits + 1, varies(s));
    fpi_huge_divide(work, guess, (struct number){0}, half, &d);
    fpi_huge_add(work, guess, guess, lift(u, added));
    const struct number key = fpi_huge_compare(work, fpi_huge_product(work, guess, guess), a);
    fpi_huge_subtract(work, s, guess, gate(constant(1), key, IF_GREATER));
}

/* a has an even count of quads, and one of its top two bits is set. */
/* NOLINTNEXTLINE(misc-no-recursion): each call halves the length */
static struct number root_of(struct work *work, struct number a)
{
    const struct number s = fpi_new_number(work, a.bits / 2, varies(a));
    const int held = work->held;
    if (quads(s) <= START_QUADS)
        start_root(work, s, a);
    else
        refine_root(work, s, root_of(work, from(a, quads(s) / 2 * 2)), a);
    fpi_release_to(work, held);
    return s;
}

struct number fpi_huge_root(struct work *work, struct number a)
{
    const struct number key = fpi_huge_length(work, a);
    const int64_t half = (int64_t)(128 * divide_up(fpi_huge_read_lengths(work, key).longest, 256));
    const struct number s = fpi_new_number(work, (uint64_t)half, varies(a));
    const int held = work->held;

    /* Normalise by an even shift: (key + 2) / 4 is half the bit length, rounded up. A zero gets its top bit set, and
     * the last shift drops the resulting root. */
    const struct number moved = fpi_new_number(work, 2 * s.bits, varies(a));
    fpi_huge_shift_by(work, moved, a, key, (struct distance){2 * half, -2, 2, 2});
    const struct number top = from(moved, quads(moved) - 1);
    const struct number bit = fpi_new_number(work, 128, false);
    fpi_huge_shift(work, bit, constant(1), 127);
    fpi_huge_logic(work, top, top, '|', gate(bit, key, IF_EQUAL));
    fpi_huge_shift_by(work, s, root_of(work, moved), key, (struct distance){-half, 1, 2, 2});
    fpi_release_to(work, held);
    return s;
}
