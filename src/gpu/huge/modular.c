/* Modular arithmetic with huge integers. A huge modulus uses Barrett's reduction. With a narrower modulus, huge
 * operands are reduced first, and the kernels for groups do the rest. See docs/internals/huge-algorithms.md,
 * "Division". */
#include "gpu/huge/arithmetic.h"

static const struct number UNWANTED = {0};

/* ---- Huge moduli ---- */

/* Views of a huge modulus's record, whose layout differs from enum modulus_field. It holds the value, in Q quads;
 * -1 / m mod R, in Q quads, if all the array's moduli are odd; the length key, in one quad; and in the rest a
 * reciprocal for dividends of 2 Q quads, aligned at the top and padded with zeros. */
struct modulus {
    struct divisor d;
    struct number negated_inverse;
    uint64_t radix_bits, field_bits;
};

static struct modulus modulus_of(const struct work *work, const struct operand *operand)
{
    const struct storage *storage = operand->array.storage;
    struct number record = fpi_number_of(work, operand);
    const uint64_t field = quads(record);
    const uint64_t radix_bits = divide_up(record.bits, 64) * 64;
    record.bits = 8 * storage->value_size;
    record.flags = NULL;
    struct modulus m = {.d = {part(record, 0, divide_up(storage->longest, 128)),
                              part(record, 2 * field, 1),
                              {storage->shortest, storage->longest},
                              from(record, 2 * field + 1),
                              2 * 128 * field},
                        .negated_inverse = part(record, field, field),
                        .radix_bits = radix_bits,
                        .field_bits = 128 * field};
    m.d.value.bits = storage->longest;
    m.d.reciprocal = from(m.d.reciprocal, quads(m.d.reciprocal) - 1 - fpi_huge_precision(&m.d, 2 * m.field_bits));
    m.negated_inverse.bits = radix_bits;
    return m;
}

/* y = -1 / m mod 2^y.bits, by Newton's iteration: y (2 + m y) has twice as many correct low bits as y. */
static void make_negated_inverse(struct work *work, struct number y, struct number m)
{
    fpi_huge_copy(work, y, constant(1));
    for (int halvings = 64 - __builtin_clzll(y.bits); halvings-- > 0;) {
        const int held = work->held;
        struct number longer = y;
        longer.bits = divide_up(y.bits, (uint64_t)1 << halvings);
        const struct number known = part(y, 0, divide_up(longer.bits, 256));
        const struct number factor = fpi_new_number(work, longer.bits, varies(y));
        fpi_huge_multiply(work, factor, m, known);
        fpi_huge_add(work, factor, factor, constant(2));
        fpi_huge_multiply(work, longer, factor, known);
        fpi_release_to(work, held);
    }
}

/* Fills the records of one chunk of moduli, and extends the array's shortest and longest lengths to cover that
 * chunk. */
static void prepare(struct work *work, const struct operand *records, struct number moduli)
{
    const struct divisor d = fpi_huge_divisor(work, moduli);
    struct storage *storage = records->array.storage;
    storage->shortest = least(storage->longest ? storage->shortest : UINT64_MAX, d.lengths.shortest);
    storage->longest = most(storage->longest, d.lengths.longest);
    const struct modulus m = modulus_of(work, records);

    struct number record = m.d.value;
    record.bits = 8 * storage->value_size;
    fpi_huge_copy(work, record, moduli);
    fpi_huge_copy(work, m.d.key, d.key);
    const struct number v = fpi_huge_reciprocal(work, &d, fpi_huge_precision(&d, 2 * m.field_bits));
    fpi_huge_copy(work, m.d.reciprocal, lift(v, quads(m.d.reciprocal) - quads(v)));
    if (storage->modulus_kind == MODULUS_ODD) make_negated_inverse(work, m.negated_inverse, d.value);
}

static struct number residue(struct work *work, struct number a, const struct divisor *m)
{
    const struct number r = fpi_new_number(work, m->lengths.longest, varies(a) || varies(m->value));
    fpi_huge_divide(work, UNWANTED, r, a, m);
    return r;
}

/* Congruent to a, and no wider than a field. */
static struct number narrowed(struct work *work, struct number a, const struct modulus *m)
{
    return a.bits <= m->field_bits ? a : residue(work, a, &m->d);
}

void fpi_huge_multiply_mod(struct work *work, struct number r, struct number a, struct number b,
                           const struct divisor *m)
{
    const int held = work->held;
    fpi_huge_divide(work, UNWANTED, r, fpi_huge_product(work, a, b), m);
    fpi_release_to(work, held);
}

/* Montgomery's reduction, with no final subtraction: (x + (-x / m mod R) m) / R. */
static struct number divided_by_radix(struct work *work, struct number x, const struct modulus *m)
{
    const struct number multiplier = fpi_new_number(work, m->radix_bits, varies(x) || varies(m->d.value));
    fpi_huge_multiply(work, multiplier, x, m->negated_inverse);
    const struct number sum =
        fpi_new_number(work, most(x.bits, m->radix_bits + m->d.value.bits) + 1, varies(multiplier));
    fpi_huge_multiply(work, sum, multiplier, m->d.value);
    fpi_huge_add(work, sum, sum, x);
    const struct number quotient = fpi_new_number(work, sum.bits - m->radix_bits, varies(sum));
    fpi_huge_shift(work, quotient, sum, -(int64_t)m->radix_bits);
    return quotient;
}

/* A number that is congruent to the operation's result modulo m. If the operation has one source besides m, b is a. */
static struct number unreduced(struct work *work, enum opcode code, struct number a, struct number b,
                               const struct modulus *m)
{
    const bool each = varies(a) || varies(b) || varies(m->d.value);
    if (code == OP_MOD) return a;
    if (code == OP_MULMOD || code == OP_SQRMOD) return fpi_huge_product(work, a, b);
    if (code == OP_FROM_MONT) return divided_by_radix(work, a, m);
    if (code == OP_MONT_MUL || code == OP_MONT_SQR) return divided_by_radix(work, fpi_huge_product(work, a, b), m);
    if (code == OP_TO_MONT) {
        const struct number moved = fpi_new_number(work, a.bits + m->radix_bits, each);
        fpi_huge_shift(work, moved, a, (int64_t)m->radix_bits);
        return moved;
    }
    if (code == OP_SUBMOD) {
        const struct number negative = fpi_new_number(work, m->d.value.bits, each);
        fpi_huge_subtract(work, negative, m->d.value, residue(work, b, &m->d));
        b = negative;
    }
    const struct number sum = fpi_new_number(work, most(a.bits, b.bits) + 1, each);
    fpi_huge_add(work, sum, a, b);
    return sum;
}

static void by_huge_modulus(struct work *work, enum opcode code, const struct operand *operands)
{
    const int sources = fpi_operations[code].sources;
    const struct modulus m = modulus_of(work, &operands[sources]);
    const struct number r = fpi_number_of(work, &operands[0]);
    struct number a = fpi_number_of(work, &operands[1]);
    struct number b = fpi_number_of(work, &operands[2]);
    if (code == OP_POWM || code == OP_POWM_SHARED) {
        fpi_huge_power(work, r, a, b, &m.d);
    } else if (code == OP_INVERT_MOD) {
        fpi_huge_on_host(work, code, r, narrowed(work, a, &m), m.d.value);
    } else {
        if (code != OP_MOD) a = narrowed(work, a, &m);
        b = sources == 3 ? narrowed(work, b, &m) : a;
        fpi_huge_divide(work, UNWANTED, r, unreduced(work, code, a, b, &m), &m.d);
    }
}

/* ---- Moduli that a group holds, with a huge operand ---- */

static void by_narrow_modulus(struct work *work, enum opcode code, const struct operand *operands)
{
    const int sources = fpi_operations[code].sources;
    const struct number m = fpi_number_of(work, &operands[sources]);
    const bool power = code == OP_POWM || code == OP_POWM_SHARED;
    const bool huge_exponent = power && fpi_is_huge(FORMAT_INTEGER, operands[2].prec);
    const struct number r = fpi_new_number(work, m.bits, true);
    struct storage rooms[MAX_OPERANDS];
    struct operand lent[MAX_OPERANDS] = {fpi_lend(&rooms[0], work, r, FORMAT_INTEGER)};
    for (int k = 1; k <= sources; k++) {
        lent[k] = operands[k];
        if (k == sources || (power && k == 2) || !fpi_is_huge(FORMAT_INTEGER, operands[k].prec)) continue;
        const struct number a = fpi_number_of(work, &operands[k]);
        const struct number reduced = fpi_new_number(work, m.bits, varies(a) || varies(m));
        const struct divisor d = fpi_huge_divisor(work, m);
        fpi_huge_divide(work, UNWANTED, reduced, a, &d);
        lent[k] = fpi_lend(&rooms[k], work, reduced, FORMAT_INTEGER);
    }
    if (huge_exponent)
        fpi_huge_exponent_power(work, r, &lent[1], fpi_number_of(work, &operands[2]), &operands[sources]);
    else
        fpi_run_in_groups(work, code, FPA_RNDN, lent);
    fpi_huge_copy(work, fpi_number_of(work, &operands[0]), r);
}

void fpi_huge_modular(struct work *work, enum opcode code, const struct operand *operands)
{
    if (code == OP_PREPARE)
        prepare(work, &operands[0], fpi_number_of(work, &operands[1]));
    else if (fpi_is_huge(FORMAT_MODULUS, operands[fpi_operations[code].sources].prec))
        by_huge_modulus(work, code, operands);
    else
        by_narrow_modulus(work, code, operands);
}
