/* Runs an operation that has huge integers, a chunk of its elements at a time. */
#include "gpu/huge/operations.h"
#include "core/thread.h"
#include "gpu/elementwise/launch.h"
#include "gpu/huge/arithmetic.h"

/* A chunk has as many elements as fit this many bytes of its widest operand, and at least one. That bounds the scratch
 * memory of long arrays. Operations that take linear time get the larger chunks. */
static const size_t LINEAR_CHUNK_BYTES = (size_t)256 << 20;
static const size_t CHUNK_BYTES = (size_t)32 << 20;

/* Shift counts are clamped to this, which already shifts every bit out of any number. */
static const uint64_t LONGEST_SHIFT = (uint64_t)1 << 40;

bool fpi_needs_huge(const struct op_list *list, const struct op *op)
{
    /* A group holds a product as two working widths. */
    const bool product = op->code == OP_INT_MUL || op->code == OP_INT_SQR;
    for (int k = 0; k < fpi_operand_count(op->code); k++) {
        const struct operand *operand = &list->operands[op->operands[k]];
        if (fpi_is_huge(operand->format, product && k == 0 ? (operand->prec + 1) / 2 : operand->prec)) return true;
    }
    return false;
}

/* One operation on one chunk: its results r and `second`, and its first two sources a and b. */
struct call {
    struct work *work;
    const struct op *op;
    const struct operand *operands;
    uint64_t first_element;
    struct number r, second, a, b;
};

static struct number number_at(const struct call *c, int k)
{
    return fpi_number_of(c->work, &c->operands[k]);
}

static void set(const struct call *c)
{
    fpi_huge_copy(c->work, c->r, c->a);
}

static void add(const struct call *c)
{
    fpi_huge_add(c->work, c->r, c->a, c->b);
}

static void subtract(const struct call *c)
{
    fpi_huge_subtract(c->work, c->r, c->a, c->b);
}

/* If both factors fit a group, the kernels for groups multiply them, even for a huge destination. */
static void multiply(const struct call *c)
{
    const bool square = c->op->code == OP_INT_SQR;
    const struct number b = square ? c->a : c->b;
    if (most(c->a.bits, b.bits) > GROUP_BITS_MAX || least(c->a.bits, b.bits) <= 64) {
        fpi_huge_multiply(c->work, c->r, c->a, b);
        return;
    }
    const struct number product = fpi_new_number(c->work, c->a.bits + b.bits, varies(c->a) || varies(b));
    struct storage room;
    const struct operand lent[] = {fpi_lend(&room, c->work, product, FORMAT_INTEGER), c->operands[1], c->operands[2]};
    fpi_run_in_groups(c->work, c->op->code, FPA_RNDN, lent);
    fpi_huge_copy(c->work, c->r, product);
}

static void logic(const struct call *c)
{
    const enum opcode code = c->op->code;
    fpi_huge_logic(c->work, c->r, c->a, code == OP_INT_AND ? '&' : code == OP_INT_IOR ? '|' : '^', c->b);
}

static void deliver(const struct call *c, struct number first, struct number second)
{
    if (c->r.bits > 0) fpi_huge_copy(c->work, c->r, first);
    if (c->second.bits > 0) fpi_huge_copy(c->work, c->second, second);
}

/* Reads the operands' bit lengths back first, so that the cost depends on the values and not on the arrays' widths. A
 * zero divisor gives zeros. */
static void divide(const struct call *c)
{
    struct work *work = c->work;
    const struct divisor d = fpi_huge_divisor(work, c->b);
    struct number a = c->a;
    a.bits = fpi_huge_read_lengths(work, fpi_huge_length(work, a)).longest;
    const bool each = varies(a) || varies(d.value);
    const struct number q = fpi_new_number(work, 128 * fpi_huge_precision(&d, a.bits), each);
    const struct number r = fpi_new_number(work, d.lengths.longest, each);
    fpi_huge_divide(work, q, r, a, &d);
    deliver(c, gate(q, d.key, IF_GREATER), gate(r, d.key, IF_GREATER));
}

static void divide_short(const struct call *c)
{
    const uint64_t divisor[] = {c->operands[3].constant, c->operands[4].constant, c->operands[5].constant};
    if (divisor[0] != 0) {
        fpi_huge_divide_short(c->work, c->r, c->second, c->a, divisor);
        return;
    }
    deliver(c, constant(0), constant(0));
    if (c->work->status == FPA_OK) fpi_thread.flags |= DIVIDED_BY_ZERO;
}

static void root(const struct call *c)
{
    const struct number s = fpi_huge_root(c->work, c->a);
    struct number rest = {0};
    if (c->second.bits > 0) {
        rest = fpi_huge_product(c->work, s, s);
        fpi_huge_subtract(c->work, rest, c->a, rest);
    }
    deliver(c, s, rest);
}

static void gcd(const struct call *c)
{
    fpi_huge_on_host(c->work, OP_INT_GCD, c->r, c->a, c->b);
}

/* r = a where the comparison in `key` had an outcome in the set `open`, and b elsewhere. */
static void choose(struct work *work, struct number r, struct number key, uint32_t open, struct number a,
                   struct number b)
{
    fpi_huge_logic(work, r, gate(a, key, open), '|', gate(b, key, ~open));
}

static void shift(const struct call *c)
{
    struct number count = constant(least(c->b.constant, LONGEST_SHIFT));
    if (c->b.words) {
        const struct number key = fpi_huge_compare(c->work, c->b, constant(LONGEST_SHIFT));
        count = fpi_new_number(c->work, 64, varies(c->b));
        choose(c->work, count, key, IF_LESS, c->b, constant(LONGEST_SHIFT));
    }
    fpi_huge_shift_by(c->work, c->r, c->a, count,
                      (struct distance){.factor = c->op->code == OP_INT_SHIFT_LEFT ? 1 : -1});
}

static void scan1(const struct call *c)
{
    fpi_huge_logic(c->work, c->r, fpi_huge_lowest(c->work, c->a), '^', constant(UINT64_MAX));
}

static void select_by_float(const struct call *c)
{
    choose(c->work, c->r, fpi_huge_condition(c->work, &c->operands[1]), IF_GREATER, c->b, number_at(c, 3));
}

static void urandom(const struct call *c)
{
    fpi_huge_urandom(c->work, c->r, c->a.constant, c->first_element);
}

/* Writes the result of a comparison or a parity test. The low two bits of first OR second are a stand-in for the huge
 * operand, on which the kernel for groups gives the same answer, with 1 as the other source. */
static void judge(const struct call *c, struct number first, struct number second)
{
    const struct number small = fpi_new_number(c->work, 2, varies(first) || varies(second));
    fpi_huge_logic(c->work, small, first, '|', second);
    struct storage room;
    const struct operand lent[] = {c->operands[0], fpi_lend(&room, c->work, small, FORMAT_INTEGER),
                                   fpi_constant_operand(FORMAT_NATURAL, &(uint64_t){1})};
    fpi_run_in_groups(c->work, c->op->code, c->op->mode, lent);
}

static void compare(const struct call *c)
{
    const struct number key = fpi_huge_compare(c->work, c->a, c->b);
    judge(c, gate(constant(1), key, IF_EQUAL), gate(constant(2), key, IF_GREATER));
}

static void parity(const struct call *c)
{
    judge(c, c->a, gate(constant(2), fpi_huge_length(c->work, c->a), IF_GREATER));
}

static void to_real(const struct call *c)
{
    fpi_huge_to_real(c->work, c->operands, c->op->mode);
}

static void from_real(const struct call *c)
{
    fpi_huge_from_real(c->work, c->operands);
}

static void modular(const struct call *c)
{
    fpi_huge_modular(c->work, c->op->code, c->operands);
}

static void (*const routines[OPCODES])(const struct call *) = {
    [OP_INT_TO_REAL] = to_real, /* the one operation on floats that takes an integer */
#define INTEGER(code, name, results, sources, host, huge, ...) [OP_##code] = (huge),
#define SECRET INTEGER
#include "ir/table.h"
};

/* Runs the operation on work->count elements from index `first` on, which lie in one row. */
static void run_chunk(struct work *work, const struct op_list *list, size_t first)
{
    struct operand operands[MAX_OPERANDS] = {0};
    for (int k = 0; k < list->operand_count; k++) {
        operands[k] = list->operands[k];
        operands[k].array = fpi_array_run(&operands[k].array, &list->shape, first, work->count);
    }
    struct call c = {work, list->ops, operands, first, .r = fpi_number_of(work, &operands[0])};
    const int results = fpi_operations[c.op->code].results;
    if (results > 1) c.second = number_at(&c, 1);
    c.a = number_at(&c, results);
    if (results + 1 < list->operand_count) c.b = number_at(&c, results + 1);
    routines[c.op->code](&c);
    fpi_release_to(work, 0);
}

static fpa_status_t launch_huge(const struct op_list *list, struct index_range range)
{
    if (!routines[list->ops->code])
        return FPI_FAIL(FPA_EINVAL, "%s takes no huge integers", fpi_operations[list->ops->code].name);
    size_t widest = 1;
    for (int k = 0; k < list->operand_count; k++)
        widest = most(widest, fpi_value_size(FORMAT_INTEGER, list->operands[k].prec));
    const bool linear = fpi_operations[list->ops->code].family == FAMILY_LINEAR && routines[list->ops->code] != modular;
    const size_t chunk = most((linear ? LINEAR_CHUNK_BYTES : CHUNK_BYTES) / widest, 1);

    const size_t cols = list->shape.extent[COL_AXIS];
    struct work work = {.status = FPA_OK};
    FPI_TRY(fpi_flag_word(&work.flags));
    for (size_t first = range.first; first < range.end && work.status == FPA_OK; first += work.count) {
        work.count = least(least(chunk, range.end - first), cols - first % cols);
        run_chunk(&work, list, first);
    }
    return work.status;
}

fpa_status_t fpi_launch(const struct op_list *list, struct index_range range)
{
    return fpi_needs_huge(list, list->ops) ? launch_huge(list, range) : fpi_launch_groups(list, range);
}
