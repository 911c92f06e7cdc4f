/* The constants are fitted to GMP 6.2 and MPFR 4.2 on an AMD EPYC. Sizes are in limbs, and times in nanoseconds. */
#include "cpu/cost.h"

#include <math.h>

#include "core/pool.h"
#include "cpu/cpu.h"
#include "host/exponential.h"

static const double CALL_SECONDS = 200e-9;

/* Two factors of one size: by the schoolbook method, by Toom's, and by transforms. */
static double even_product(double n)
{
    if (n <= 32) return 0.8 * n * n;
    return n <= 4096 ? 820 * pow(n / 32, 1.55) : 1.51e6 * pow(n / 4096, 1.13);
}

static double product(double a, double b)
{
    return a < b ? even_product(a) * b / a : even_product(b) * a / b;
}

static double division(double a, double d)
{
    return 20 + a + (d > 32 ? 2.3 : 1.5) * product(a > d ? a - d + 1 : 1, d);
}

static double gcd(double a, double b)
{
    const double n = a < b ? a : b;
    return division(a + b - n, n) + 300 * n + (n < 16 ? 4 : log2(n)) * even_product(n);
}

/* Of source k, or 1 if there is none. */
static double limbs_of(const struct op_list *list, const struct op *op, int k)
{
    const fpa_prec_t prec = k < fpi_operations[op->code].sources ? list->operands[fpi_source(op, k)].prec : 0;
    return prec > 64 ? (double)fpi_limbs(prec) : 1;
}

static double widest_limbs(const struct op_list *list, const struct op *op)
{
    fpa_prec_t widest = 1;
    for (int k = 0; k < fpi_operand_count(op->code); k++)
        if (list->operands[op->operands[k]].prec > widest) widest = list->operands[op->operands[k]].prec;
    return (double)fpi_limbs(widest);
}

static double integer_nanoseconds(const struct op_list *list, const struct op *op)
{
    const struct operation *operation = &fpi_operations[op->code];
    const double a = limbs_of(list, op, 0),
                 last = limbs_of(list, op, operation->sources > 1 ? operation->sources - 1 : 0);
    const double linear = 80 + 1.5 * widest_limbs(list, op);
    switch (operation->family) {
    case FAMILY_WHOLE_PRODUCT: return linear + product(a, last);
    case FAMILY_DIVISION: return linear + division(a, last);
    case FAMILY_ROOT: return linear + 100 + 2 * even_product(a / 2);
    case FAMILY_GCD: return linear + (op->code == OP_INVERT_MOD ? 1.7 : 1) * gcd(a, last);
    case FAMILY_MODULAR:
    case FAMILY_BARRETT: return linear + even_product(last) + division(2 * last, last);
    case FAMILY_POWER: {
        /* A product on secrets is quadratic, and a point takes about 25 for each bit. */
        const double step = 8 + 2.2 * (operation->secret ? 0.6 * last * last : even_product(last));
        return operation->traits & CURVE ? 64 * a * 25 * (60 + step) : 500 + 64 * limbs_of(list, op, 1) * step;
    }
    default: return linear;
    }
}

static double float_nanoseconds(const struct op_list *list, const struct op *op)
{
    const double a = limbs_of(list, op, 0), b = limbs_of(list, op, 1), widest = widest_limbs(list, op);
    const double linear = 25 + 2 * widest;
    switch (fpi_operations[op->code].family) {
    case FAMILY_PRODUCT: return linear + 0.7 * product(a, op->code == OP_SQR ? a : b);
    case FAMILY_FUSED: return (2 * linear + product(a, b)) * (fpi_operations[op->code].sources == 4 ? 1.7 : 1);
    case FAMILY_QUOTIENT:
        return op->code == OP_DIV ? linear + 0.6 * division(widest + b, b) : 400 + 6 * even_product(widest);
    case FAMILY_DIVISION: return 300 + linear + division(a + b, b);
    case FAMILY_ROOT: return linear + 30 * widest + 0.7 * even_product(widest);
    default: return linear;
    }
}

/* A function's time over that of exp, at a few limbs and at hundreds. One without a row is like exp. */
static const struct {
    double narrow, wide;
} function_weights[OPCODES] = {
    [OP_LOG] = {2.2, 0.5},
    [OP_LOG2] = {2.5, 0.6},
    [OP_LOG1P] = {2.5, 0.6},
    [OP_LOG10] = {4.5, 1},
    [OP_ASINH] = {3, 0.6},
    [OP_ACOSH] = {3, 0.6},
    [OP_ATANH] = {3, 0.6},
    [OP_POW] = {3.5, 1.3},
    [OP_ASIN] = {5, 1.3},
    [OP_ACOS] = {5, 1.3},
    [OP_ATAN] = {5, 1.3},
    [OP_ATAN2] = {5, 1.3},
    [OP_POW_SHORT] = {0.3, 0.03},
    [OP_CBRT] = {0.4, 0.03},
    [OP_HYPOT] = {0.3, 0.03},
    [OP_ERF] = {5, 12},
    [OP_ERFC] = {5, 12},
    [OP_GAMMA] = {20, 35},
    [OP_LNGAMMA] = {20, 35},
    [OP_ZETA] = {50, 8000},
    [OP_LGAMMA] = {20, 35},
    [OP_DIGAMMA] = {20, 35},
    [OP_J0] = {4, 5},
    [OP_J1] = {4, 5},
    [OP_JN] = {4, 5},
    [OP_Y0] = {12, 12},
    [OP_Y1] = {12, 12},
    [OP_YN] = {15, 15},
    [OP_EINT] = {10, 10},
    [OP_LI2] = {20, 35},
    [OP_AI] = {40, 70},
    [OP_BETA] = {60, 100},
    [OP_GAMMA_INC] = {40, 50},
    [OP_POWR] = {3.5, 1.3},
    [OP_COMPOUND_SI] = {3.5, 1.3},
    [OP_LOG2P1] = {2.5, 0.6},
    [OP_LOG10P1] = {4.5, 1},
    [OP_ASINPI] = {5, 1.3},
    [OP_ACOSPI] = {5, 1.3},
    [OP_ATANPI] = {5, 1.3},
    [OP_ATAN2PI] = {5, 1.3},
    [OP_ASINU] = {5, 1.3},
    [OP_ACOSU] = {5, 1.3},
    [OP_ATANU] = {5, 1.3},
    [OP_ATAN2U] = {5, 1.3},
    [OP_AGM] = {0.7, 0.3},
    [OP_ROOTN] = {0.6, 0.1},
    [OP_MUL_Q] = {0.1, 0.01},
    [OP_ADD_Q] = {0.1, 0.01},
    [OP_RELDIFF] = {0.1, 0.02},
    [OP_EQ] = {0.02, 0},
    [OP_CAN_ROUND] = {0.02, 0},
};

static double function_nanoseconds(enum opcode code, double n)
{
    const bool is_slow = fpi_operations[code].route == ON_HOST || fpi_operations[code].special;
    const double narrow = 900 + 550 * n, wide = 22 * n * n * (is_slow ? 1 + n / 512 : 1);
    if (function_weights[code].narrow == 0) return narrow + wide;
    return function_weights[code].narrow * narrow + function_weights[code].wide * wide;
}

static double op_nanoseconds(const struct op_list *list, const struct op *op)
{
    if (op->code == OP_EXP && list->operands[op->operands[0]].prec <= NARROW_EXP_PREC && limbs_of(list, op, 0) == 1)
        return 120;
    if (fpi_operations[op->code].route != ON_DEVICE) return function_nanoseconds(op->code, widest_limbs(list, op));
    return fpi_operations[op->code].integral ? integer_nanoseconds(list, op) : float_nanoseconds(list, op);
}

struct cost fpi_pass_cost(const struct op_list *list)
{
    struct cost cost = {0, 0};
    double repeats[LEVELS] = {1};
    int level = 0;
    for (const struct op *op = list->ops; op < list->ops + list->op_count; op++) {
        if (op->code == OP_REPEAT) {
            repeats[level + 1] = repeats[level] * (double)op->count;
            level++;
        } else if (op->code == OP_END) {
            cost.total += 2 * repeats[level--];
        } else {
            const double once = op_nanoseconds(list, op);
            cost.total += once * repeats[level];
            if (once > cost.longest) cost.longest = once;
        }
    }
    return cost;
}

double fpi_product_nanoseconds(double a, double b)
{
    return product(a, b);
}

double fpi_dot_term_nanoseconds(double a, double b)
{
    return 20 + a + b + product(a, b);
}

double fpi_term_nanoseconds(const struct reduction *reduction)
{
    const double a = (double)fpi_limbs(reduction->a.starts.storage->prec);
    const double b = (double)fpi_limbs(reduction->b.starts.storage->prec);
    return reduction->kind == REDUCE_DOT ? fpi_dot_term_nanoseconds(a, b) : reduction->kind == REDUCE_SUM ? 12 + a : 6;
}

double fpi_entry_nanoseconds(const struct reduction *reduction)
{
    return 100 + 4 * (double)fpi_limbs(reduction->result.storage->prec) +
           (double)fpi_term_count(reduction) * fpi_term_nanoseconds(reduction);
}

double fpi_shared_seconds(double nanoseconds, double parts)
{
    const double threads = nanoseconds < WAKE_NANOSECONDS ? 1 : (double)fpi_working_cores();
    return CALL_SECONDS + 1e-9 * nanoseconds / (parts < threads ? parts : threads);
}

struct host_time fpi_cpu_run_time(const struct op_list *list, uint64_t passes)
{
    const struct cost cost = fpi_pass_cost(list);
    const double count = (double)fpi_size(&list->shape);
    return (struct host_time){fpi_shared_seconds(cost.total * (double)passes * count, count), 1e-9 * cost.longest};
}

struct host_time fpi_cpu_reduce_time(const struct reduction *reduction)
{
    const double entries = (double)fpi_count(&reduction->result) * (reduction->lower ? 0.5 : 1);
    return (struct host_time){fpi_shared_seconds(entries * fpi_entry_nanoseconds(reduction), INFINITY),
                              1e-9 * fpi_term_nanoseconds(reduction)};
}
