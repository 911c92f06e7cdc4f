/* Exponentiation with a huge modulus or a huge exponent. The host runs the loop, and launches each step. See
 * docs/internals/huge-algorithms.md, "Powers". */
#include <stdlib.h>

#include "gpu/huge/arithmetic.h"

enum { MOST_WINDOW_BITS = 5 };

/* The limit on a table of powers, unless it has only two entries. */
static const uint64_t TABLE_BYTES = (uint64_t)1 << 30;

/* ---- Sliding windows, over the OR of all the elements' exponents ---- */

struct exponent {
    mp_limb_t *limbs;
    size_t limb_count;
    mpz_t bits;
};

static void gather_bits(void *context, size_t first, size_t count, const struct place *host)
{
    const struct exponent *e = context;
    for (size_t i = 0; i < 2 * count; i++)
        e->limbs[(2 * first + i) % e->limb_count] |= ((const mp_limb_t *)host->values)[i];
}

struct window {
    uint64_t low;
    int bits; /* 0 if there is none */
};

/* The highest window of e under bit `end`: at most `most_bits` bits that start and end with a set bit. */
static struct window window_under(mpz_srcptr e, uint64_t end, int most_bits)
{
    while (end > 0 && !mpz_tstbit(e, end - 1)) end--;
    const uint64_t low = end > 0 ? mpz_scan1(e, end - least(end, (uint64_t)most_bits)) : 0;
    return (struct window){low, (int)(end - low)};
}

/* The window width that needs the fewest products, counting those that build the table. */
static int choose_window_bits(mpz_srcptr e, uint64_t entry_bytes)
{
    int best = 1;
    uint64_t fewest = UINT64_MAX;
    for (int bits = 1; bits == 1 || (bits <= MOST_WINDOW_BITS && entry_bytes << bits <= TABLE_BYTES); bits++) {
        uint64_t products = (uint64_t)1 << bits;
        for (struct window w = {mpz_sizeinbase(e, 2), 0}; (w = window_under(e, w.low, bits)).bits > 0;) products++;
        if (products < fewest) best = bits;
        fewest = least(fewest, products);
    }
    return best;
}

/* ---- Huge moduli ---- */

/* Builds a table of a^i mod m for i under 2^bits, side by side. Returns entry 0. */
static struct number make_table(struct work *work, struct number a, const struct divisor *m, int bits)
{
    const uint64_t size = quads(m->value);
    const struct number table = fpi_new_number(work, 128 * size << bits, varies(a) || varies(m->value));
    fpi_huge_copy(work, part(table, 0, size),
                  gate(constant(1), fpi_huge_compare(work, m->value, constant(1)), IF_GREATER));
    fpi_huge_divide(work, (struct number){0}, part(table, size, size), a, m);
    for (uint64_t i = 2; i < (uint64_t)1 << bits; i++)
        fpi_huge_multiply_mod(work, part(table, i * size, size), part(table, i / 2 * size, size),
                              part(table, (i - i / 2) * size, size), m);
    return part(table, 0, size);
}

static void exponentiate(struct work *work, struct number r, struct number a, struct number e, mpz_srcptr set_bits,
                         const struct divisor *m)
{
    const int bits = choose_window_bits(set_bits, QUAD_BYTES * quads(m->value) * work->count);
    const struct number table = make_table(work, a, m, bits);
    const struct number x = fpi_new_number(work, m->value.bits, varies(table) || varies(e));
    const struct number factor = fpi_new_number(work, x.bits, varies(x));
    struct window w = window_under(set_bits, mpz_sizeinbase(set_bits, 2), bits);
    fpi_huge_look_up(work, x, table, e, w.low, w.bits);
    for (uint64_t done = w.low; done > 0 && work->status == FPA_OK;) {
        w = window_under(set_bits, done, bits);
        for (; done > w.low && work->status == FPA_OK; done--) fpi_huge_multiply_mod(work, x, x, x, m);
        if (w.bits == 0) break;
        fpi_huge_look_up(work, factor, table, e, w.low, w.bits);
        fpi_huge_multiply_mod(work, x, x, factor, m);
    }
    fpi_huge_copy(work, r, x);
}

void fpi_huge_power(struct work *work, struct number r, struct number a, struct number e, const struct divisor *m)
{
    struct exponent any = {.limbs = calloc(2 * quads(e), sizeof *any.limbs), .limb_count = 2 * quads(e)};
    if (!any.limbs)
        STEP(work, FPI_FAIL(FPA_ENOMEM, "it needs %zu bytes of the host's memory", any.limb_count * sizeof *any.limbs));
    fpi_read_number(work, fpi_huge_copy_of(work, e, e.bits), gather_bits, &any);
    if (work->status == FPA_OK)
        exponentiate(work, r, a, e, mpz_roinit_n(any.bits, any.limbs, (mp_size_t)any.limb_count), m);
    free(any.limbs);
}

/* ---- Huge exponents: Horner's rule, on digits as wide as the modulus ---- */

void fpi_huge_exponent_power(struct work *work, struct number r, const struct operand *a, struct number e,
                             const struct operand *m)
{
    const uint64_t size = quads(r);
    const uint64_t digits = divide_up(fpi_huge_read_lengths(work, fpi_huge_length(work, e)).longest, 128 * size);
    const struct number digit = fpi_new_number(work, 128 * size, varies(e));
    const struct number base = fpi_huge_copy_of(work, lift(constant(1), size), 128 * size + 1);
    struct storage rooms[4];
    const struct operand x = fpi_lend(&rooms[0], work, r, FORMAT_INTEGER);
    const struct operand factor = fpi_lend(&rooms[1], work, fpi_new_number(work, r.bits, true), FORMAT_INTEGER);
    const struct operand lent_digit = fpi_lend(&rooms[2], work, digit, FORMAT_INTEGER);
    const struct operand lent_base = fpi_lend(&rooms[3], work, base, FORMAT_INTEGER);
    for (uint64_t i = digits; i-- > 0 && work->status == FPA_OK;) {
        const bool first = i == digits - 1;
        fpi_huge_copy(work, digit, part(e, i * size, size));
        fpi_run_in_groups(work, OP_POWM, FPA_RNDN, (struct operand[]){first ? x : factor, *a, lent_digit, *m});
        if (first) continue;
        fpi_run_in_groups(work, OP_POWM_SHARED, FPA_RNDN, (struct operand[]){x, x, lent_base, *m});
        fpi_run_in_groups(work, OP_MULMOD, FPA_RNDN, (struct operand[]){x, x, factor, *m});
    }
}
