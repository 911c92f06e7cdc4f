/* The trials whose results are exact and then rounded once: sums, dots and matrix products. */
#include <errno.h>
#include <math.h>

#include <mpa.h>

#include "harness/fail.h"
#include "harness/timing.h"
#include "linalg/matrix_data.h"
#include "linalg/matrix_trial.h"

/* One of the two functions is not null. */
struct call {
    fpa_status_t (*unary)(fpa_ptr, fpa_srcptr, fpa_rm_t);
    fpa_status_t (*binary)(fpa_ptr, fpa_srcptr, fpa_srcptr, fpa_rm_t);
    struct operands in;
    fpa_t result;
    mpfr_t expected;
};

static void run_call(const void *context)
{
    struct call *call = (struct call *)context;
    require(call->unary ? call->unary(call->result, call->in.a.array, FPA_RNDN)
                        : call->binary(call->result, call->in.a.array, call->in.b.array, FPA_RNDN));
}

/* Times it into a new result, which is all NaN until then. */
static struct measurement time_call(struct call *call, size_t rows, size_t cols, fpa_prec_t bits, size_t count,
                                    double budget)
{
    require(fpa_init_matrix(call->result, rows, cols, bits));
    mpfr_init2(call->expected, bits);
    return (struct measurement){count, warm_and_time((struct job){.run = run_call, .context = call}, budget), true};
}

static void end_call(struct call *call)
{
    fpa_clear(call->result);
    mpfr_clear(call->expected);
    operands_clear(&call->in);
}

static bool is_expected(const struct call *call, size_t i, const char *name)
{
    mpfr_t got;
    mpfr_init2(got, mpfr_get_prec(call->expected));
    require(fpa_get_at(got, call->result, i, FPA_RNDN));
    const bool right = identical(got, call->expected);
    if (!right) {
        mpfr_sub(got, got, call->expected, MPFR_RNDN);
        mpfr_fprintf(stderr, "%s: %s at %ld bits is wrong at element %zu\n  expected  %.32Ra\n  error     %.8Ra\n",
                     program_invocation_short_name, name, call->in.data.bits, i, call->expected, got);
    }
    mpfr_clear(got);
    return right;
}

static size_t entries_to_check(const struct call *call)
{
    return fpa_count(call->result) > 1 ? CHECKED_ENTRIES : 1;
}

/* The second half becomes the negative of the first. */
static void make_cancelling(fpa_ptr x)
{
    const size_t half = fpa_count(x) / 2;
    fpa_t halves[2];
    for (size_t k = 0; k < 2; k++) require(fpa_init_view(halves[k], x, k * half, half, 1));
    require(fpa_neg(halves[1], halves[0]));
    for (size_t k = 0; k < 2; k++) fpa_clear(halves[k]);
}

static void expect_sum(struct call *call, enum sum_trial trial, size_t i)
{
    const size_t cols = fpa_cols(call->in.a.array);
    const struct values *values = call->in.a.values;
    if (trial == CANCELLING_SUM) {
        mpfr_set_zero(call->expected, 1);
    } else if (trial == GREATEST) {
        mpfr_set_nan(call->expected);
        for (size_t t = 0; t < values->distinct && t < cols; t++)
            mpfr_max(call->expected, call->expected, values->pool[t], MPFR_RNDN);
    } else {
        const struct line row = {&call->in.a, i * cols, 1};
        const struct line column = {&call->in.a, i, cols};
        exact_sum(call->expected, trial == COLUMN_SUMS ? column : row, (struct line){0}, cols);
    }
}

struct measurement measure_sum(enum sum_trial trial, fpa_prec_t bits, size_t count, double budget)
{
    const bool square = trial == ROW_SUMS || trial == COLUMN_SUMS;
    const size_t rows = square ? (size_t)sqrt((double)count) : 1;
    const size_t cols = square ? rows : trial == CANCELLING_SUM ? count + count % 2 : count;
    struct call call = {.unary = trial == GREATEST ? fpa_reduce_max : fpa_sum};
    data_init(&call.in.data, RANDOM, bits, LONG_POOL, LONG_POOL);
    matrix_init(&call.in.a, data_source(&call.in.data, FIRST), rows, cols, false);
    if (trial == CANCELLING_SUM) make_cancelling(call.in.a.array);

    struct measurement measurement =
        time_call(&call, trial == ROW_SUMS ? rows : 1, trial == COLUMN_SUMS ? cols : 1, bits, rows * cols, budget);
    for (size_t n = 0; measurement.right && n < entries_to_check(&call); n++) {
        const size_t i = sample_position(n, fpa_count(call.result));
        expect_sum(&call, trial, i);
        measurement.right = is_expected(&call, i, trial == GREATEST ? "reduce_max" : "sum");
    }
    end_call(&call);
    return measurement;
}

struct integers {
    mpa_t product, a, b;
};

static void run_integer_products(const void *context)
{
    struct integers *x = (struct integers *)context;
    require(mpa_mul(x->product, x->a, x->b));
}

static struct measurement measure_integer_products(fpa_prec_t bits, size_t count, double budget)
{
    struct integers x;
    require(mpa_init(x.product, count, 2 * (uint64_t)bits));
    require(mpa_init(x.a, count, (uint64_t)bits));
    require(mpa_init(x.b, count, (uint64_t)bits));
    require(mpa_urandom(x.a, FIRST));
    require(mpa_urandom(x.b, SECOND));
    struct measurement measurement = {
        count, warm_and_time((struct job){.run = run_integer_products, .context = &x}, budget), true};
    mpz_t product, a, b;
    mpz_inits(product, a, b, NULL);
    for (size_t n = 0; measurement.right && n < CHECKED_ENTRIES; n++) {
        const size_t i = sample_position(n, count);
        require(mpa_get_at(product, x.product, i));
        require(mpa_get_at(a, x.a, i));
        require(mpa_get_at(b, x.b, i));
        mpz_submul(product, a, b);
        measurement.right = mpz_sgn(product) == 0;
        if (!measurement.right)
            fprintf(stderr, "%s: mpa_mul at %ld bits is wrong at element %zu\n", program_invocation_short_name, bits,
                    i);
    }
    mpz_clears(product, a, b, NULL);
    mpa_clear(x.product);
    mpa_clear(x.a);
    mpa_clear(x.b);
    return measurement;
}

struct measurement measure_dot(enum dot_trial trial, fpa_prec_t bits, size_t count, double budget)
{
    if (trial == INTEGER_PRODUCTS) return measure_integer_products(bits, count, budget);
    const bool whole = trial == WHOLE_DOT;
    struct call call = {.binary = whole ? fpa_dot : fpa_mul};
    data_init(&call.in.data, RANDOM, bits, LONG_POOL, LONG_POOL);
    matrix_init(&call.in.a, data_source(&call.in.data, FIRST), 1, count, false);
    matrix_init(&call.in.b, data_source(&call.in.data, SECOND), 1, count, false);

    struct measurement measurement = time_call(&call, 1, whole ? 1 : count, whole ? bits : 2 * bits, count, budget);
    for (size_t n = 0; measurement.right && n < entries_to_check(&call); n++) {
        const size_t i = sample_position(n, fpa_count(call.result));
        exact_sum(call.expected, (struct line){&call.in.a, i, 1}, (struct line){&call.in.b, i, 1}, whole ? count : 1);
        measurement.right = is_expected(&call, i, whole ? "dot" : "mul");
    }
    end_call(&call);
    return measurement;
}

struct measurement measure_product(enum product_trial trial, fpa_prec_t bits, size_t order, double budget)
{
    const size_t cols = trial == VECTOR_PRODUCT ? 1 : order;
    struct call call = {.binary = fpa_matmul};
    operands_init(&call.in, trial, bits, order);

    struct measurement measurement = time_call(&call, order, cols, bits, order * order * cols, budget);
    for (size_t n = 0; measurement.right && n < entries_to_check(&call); n++) {
        const size_t i = sample_position(n, order * cols);
        exact_sum(call.expected, (struct line){&call.in.a, i / cols * order, 1},
                  (struct line){&call.in.b, i % cols, cols}, order);
        measurement.right = is_expected(&call, i, "matmul");
    }
    end_call(&call);
    return measurement;
}
