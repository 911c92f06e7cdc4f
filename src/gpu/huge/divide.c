/* Division of huge integers, by a reciprocal from Newton's iteration. docs/internals/huge-algorithms.md, "Division",
 * has the bounds. */
#include "core/thread.h"
#include "gpu/huge/arithmetic.h"

/* The iteration starts from a reciprocal of this precision, which one group of lanes computes by long division. */
enum { START_QUADS = 64 };

struct divisor fpi_huge_divisor(struct work *work, struct number b)
{
    const struct number key = fpi_huge_length(work, b);
    const struct lengths lengths = fpi_huge_read_lengths(work, key);
    return (struct divisor){part(b, 0, divide_up(lengths.longest, 128)), key, .lengths = lengths};
}

/* The top `count` quads of x, or all of x if it is shorter. */
static struct number top(struct number x, uint64_t count)
{
    return from(x, quads(x) - least(count, quads(x)));
}

/* Sets v from the top START_QUADS quads of d. Truncating d raises its reciprocal by less than 4, so 4 is subtracted. */
static void start_reciprocal(struct work *work, struct number v, struct number d)
{
    const struct number ones = fpi_new_number(work, 128 * 2 * START_QUADS, false);
    STEP(work, fpi_driver->fill(ones.words, UINT32_MAX, 4 * quads(ones), fpi_thread.stream));
    d = top(d, START_QUADS);
    d = fpi_huge_copy_of(work, lift(d, START_QUADS - quads(d)), 128 * START_QUADS);
    const struct number quotient = fpi_new_number(work, 128 * (START_QUADS + 1), varies(d));
    struct storage rooms[3];
    const struct operand operands[] = {
        fpi_lend(&rooms[0], work, quotient, FORMAT_INTEGER), fpi_no_result(fpi_row(count_of(work, d))),
        fpi_lend(&rooms[1], work, ones, FORMAT_INTEGER), fpi_lend(&rooms[2], work, d, FORMAT_INTEGER)};
    fpi_run_in_groups(work, OP_INT_DIVREM, FPA_RNDN, operands);
    fpi_huge_subtract(work, quotient, quotient, constant(4));
    fpi_huge_copy(work, v, top(quotient, quads(v)));
}

/* One Newton step: v = u + u (1 - d u), less one unit, which covers the error from truncating d. */
static void refine_reciprocal(struct work *work, struct number v, struct number u, struct number d)
{
    const uint64_t p = quads(v) - 1;
    const uint64_t h = quads(u) - 1;
    d = top(d, p + 1);
    const uint64_t t = quads(d);
    const struct number error = fpi_new_number(work, 128 * (t + 1), varies(v));
    fpi_huge_multiply(work, error, d, u);
    fpi_huge_subtract(work, error, constant(0), error);
    const uint64_t unused = t + h - least(t + h, p + 1);
    const struct number correction = fpi_huge_product(work, u, from(error, unused));
    fpi_huge_add(work, v, lift(u, p - h), from(correction, t + 2 * h - p - unused));
    fpi_huge_subtract(work, v, v, constant(1));
}

/* NOLINTNEXTLINE(misc-no-recursion): each call halves the precision */
static struct number reciprocal_of(struct work *work, struct number d, uint64_t p)
{
    const struct number v = fpi_new_number(work, 128 * (p + 1), varies(d));
    const int held = work->held;
    if (p <= START_QUADS)
        start_reciprocal(work, v, d);
    else
        refine_reciprocal(work, v, reciprocal_of(work, d, p / 2 + 1), d);
    fpi_release_to(work, held);
    return v;
}

uint64_t fpi_huge_precision(const struct divisor *d, uint64_t bits)
{
    return divide_up(bits - least(bits, d->lengths.shortest), 128) + 1;
}

struct number fpi_huge_reciprocal(struct work *work, const struct divisor *d, uint64_t p)
{
    const uint64_t bits = 128 * least(quads(d->value), most(p, START_QUADS) + 1);
    const struct number fraction = fpi_new_number(work, bits, varies(d->value));
    fpi_huge_shift_by(work, fraction, d->value, d->key, to_length(bits));
    return reciprocal_of(work, fraction, p);
}

/* The quotient, or one less. */
static struct number estimate_quotient(struct work *work, struct number a, const struct divisor *d)
{
    const uint64_t p = fpi_huge_precision(d, a.bits);
    const struct number v = a.bits <= d->served_bits ? top(d->reciprocal, p + 1) : fpi_huge_reciprocal(work, d, p);
    const struct number head = fpi_new_number(work, 128 * p, varies(a) || varies(d->value));
    fpi_huge_shift_by(work, head, a, d->key, to_length(128));
    return from(fpi_huge_product(work, head, v), p + 1);
}

void fpi_huge_divide(struct work *work, struct number q, struct number r, struct number a, const struct divisor *d)
{
    const int held = work->held;
    const struct number estimate = estimate_quotient(work, a, d);
    const struct number rest = fpi_new_number(work, d->lengths.longest + 1, varies(estimate));
    fpi_huge_multiply(work, rest, estimate, d->value);
    fpi_huge_subtract(work, rest, a, rest);
    const struct number key = fpi_huge_compare(work, rest, d->value);
    if (r.bits > 0) fpi_huge_subtract(work, r, rest, gate(d->value, key, IF_EQUAL | IF_GREATER));
    if (q.bits > 0) fpi_huge_add(work, q, estimate, gate(constant(1), key, IF_EQUAL | IF_GREATER));
    fpi_release_to(work, held);
}
