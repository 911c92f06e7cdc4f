/* The factors are the peaks of GMP 6's allocations, results included, measured from 2^20 bits up and rounded up.
 * Sizes are in bytes, and are those of the arrays' widths, since a loop's values are not known before it runs. */
#include "cpu/footprint.h"

#include <math.h>

#include "host/memory.h"

static const double TRANSFORM = 3.7; /* for each byte of a product that is made in one piece */
static const double MOST_UNEVEN = 9; /* a product of more times its shorter factor than this is made in pieces */
static const double ROOT = 5, GCD = 8, INVERSE = 16, POWER = 18;

/* mpz_powm's table of odd powers doubles as the exponent passes each of these counts of bits. */
static const double WINDOW_STEPS[] = {7, 25, 81, 241, 673, 1793, 4609, 11521, 28161};

static double product(double a, double b)
{
    return a + b + TRANSFORM * fmin(a + b, MOST_UNEVEN * fmin(a, b));
}

static double division(double a, double d)
{
    return 2 * a + TRANSFORM * fmin(a, MOST_UNEVEN * d);
}

static double reduced_product(double a, double b, double m)
{
    return fmax(product(a, b), a + b + division(a + b, m));
}

/* The dividend, an inverse and a quotient are held while the quotient is multiplied by m. */
static double montgomery(double dividend, double m)
{
    return dividend + fmax(3 * m + product(m, m), division(dividend, m));
}

static double power(double a, double e, double m)
{
    double table = m;
    for (size_t i = 0; i < sizeof WINDOW_STEPS / sizeof *WINDOW_STEPS && 8 * e > WINDOW_STEPS[i]; i++) table *= 2;
    return table + fmax(POWER * m, a + m + division(a + m, m));
}

/* r is the result, and a, b and c are the first sources. */
static double peak(enum opcode code, double r, double a, double b, double c)
{
    switch (code) {
    case OP_INT_CMP:
    case OP_INT_LESS:
    case OP_INT_EQUAL:
    case OP_INT_PARITY:
    case OP_INT_SCAN1: return 0;
    case OP_INT_URANDOM:
    case OP_INT_SHIFT_LEFT: return r + a;
    case OP_INT_FROM_REAL: return fmin(r + a, EXPONENT_MAX / 8.0);
    case OP_INT_MUL: return product(a, b);
    case OP_INT_SQR: return product(a, a);
    case OP_INT_DIVREM:
    case OP_MOD: return division(a, b);
    case OP_INT_SQRTREM: return ROOT * a;
    case OP_INT_GCD: return fmax(GCD * fmin(a, b), fmax(a, b) + division(fmax(a, b), fmin(a, b)));
    case OP_ADDMOD:
    case OP_SUBMOD: return fmax(a, b) + division(fmax(fmax(a, b), c), c);
    case OP_MULMOD: return reduced_product(a, b, c);
    case OP_SQRMOD: return reduced_product(a, a, b);
    case OP_INVERT_MOD: return fmax(INVERSE * b, a + division(a, b));
    case OP_TO_MONT: return a + b + division(a + b, b);
    case OP_FROM_MONT: return montgomery(a, b);
    case OP_MONT_MUL: return fmax(product(a, b), montgomery(a + b, c));
    case OP_MONT_SQR: return fmax(product(a, a), montgomery(2 * a, b));
    case OP_POWM:
    case OP_POWM_SHARED: return power(a, b, c);
    default: return fmax(fmax(a, b), c);
    }
}

/* Of source k, or 0 if there is none. */
static double bytes_of(const struct op_list *list, const struct op *op, int k)
{
    return k < fpi_operations[op->code].sources ? (double)list->operands[fpi_source(op, k)].prec / 8 : 0;
}

static double footprint(const struct op_list *list)
{
    double most = 0;
    double kept = 0; /* in the scratch's two results, from one operation to the next */
    for (const struct op *op = list->ops; op < list->ops + list->op_count; op++) {
        if (!fpi_operations[op->code].integral) continue;
        const double a = bytes_of(list, op, 0);
        const double b = bytes_of(list, op, 1);
        const double bytes =
            peak(op->code, (double)list->operands[op->operands[0]].prec / 8, a, b, bytes_of(list, op, 2));
        most = fmax(most, bytes);
        kept = fmax(kept, fmin(bytes, a + b));
    }
    return list->op_count > 1 ? most + kept : most;
}

fpa_status_t fpi_afford_workers(const struct op_list *list, size_t own_bytes, size_t *workers)
{
    const size_t each = own_bytes + (size_t)footprint(list);
    const size_t left = fpi_host_bytes_left(each * *workers);
    if (each > left)
        return FPI_FAIL(FPA_ENOMEM, "the work on one element needs %zu bytes: the host has %zu bytes of memory left",
                        each, left);
    if (each * *workers > left) *workers = left / each;
    return FPA_OK;
}
