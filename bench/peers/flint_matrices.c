/* Products, LU and solves by each of FLINT's modules, on the library's operands and with FLINT's own threads. */
#include <errno.h>
#include <omp.h>

#include "harness/timing.h"
#include "linalg/matrix_data.h"
#include "peers/flint_modules.h"
#include "peers/flint_trial.h"

/* The first order that is tried is at most this. */
enum { FIRST_ORDER = 64 };

/* About what twice the order costs. It is under 8, since FLINT's rate grows with the order. */
static const double DOUBLING_COST = 5;

static const double BUDGET = 0.03;

struct task {
    enum flint_job job;
    enum product_trial operands; /* A and B are that product's */
    fpa_prec_t bits;
    const struct flint_module *module;
    void *matrices;
    size_t rows, cols; /* of B */
};

static void load(const struct task *task, enum flint_matrix which, const struct matrix *x)
{
    const size_t cols = fpa_cols(x->array);
#pragma omp parallel
    {
        mpfr_t entry;
        arf_t converted;
        mpfr_init2(entry, task->bits);
        arf_init(converted);
#pragma omp for schedule(static)
        for (size_t i = 0; i < task->rows * cols; i++) {
            matrix_entry(entry, x, i);
            arf_set_mpfr(converted, entry);
            task->module->set(task->matrices, which, (slong)(i / cols), (slong)(i % cols), converted);
        }
        arf_clear(converted);
        mpfr_clear(entry);
    }
}

static void fetch(mpfr_ptr r, const struct task *task, enum flint_matrix which, size_t i, size_t j)
{
    arf_t entry;
    arf_init(entry);
    task->module->get(entry, task->matrices, which, (slong)i, (slong)j);
    arf_get_mpfr(r, entry, MPFR_RNDN);
    arf_clear(entry);
}

/* Entry (i, j) of A B = RESULT or of A RESULT = B, relative to the sum of its terms' sizes. */
static bool holds(const struct task *task, const struct operands *x, size_t i, size_t j)
{
    const bool product = task->job == MULTIPLY;
    mpfr_t term, factor, residual, bound;
    mpfr_inits2(2 * task->bits, term, factor, residual, bound, NULL);
    if (product)
        fetch(residual, task, MATRIX_RESULT, i, j);
    else
        matrix_entry(residual, &x->b, i * task->cols + j);
    mpfr_set_zero(bound, 1);
    for (size_t t = 0; t < task->rows; t++) {
        matrix_entry(term, &x->a, i * task->rows + t);
        if (product)
            matrix_entry(factor, &x->b, t * task->cols + j);
        else
            fetch(factor, task, MATRIX_RESULT, t, j);
        mpfr_mul(term, term, factor, MPFR_RNDN);
        mpfr_sub(residual, residual, term, MPFR_RNDN);
        mpfr_abs(term, term, MPFR_RNDN);
        mpfr_add(bound, bound, term, MPFR_RNDN);
    }
    mpfr_mul_2si(bound, bound, FLINT_SLACK_BITS - task->bits, MPFR_RNDN);
    const bool close = mpfr_number_p(residual) && mpfr_cmpabs(residual, bound) <= 0;
    if (!close)
        mpfr_fprintf(stderr, "%s: a residual of FLINT's %s at order %zu and %ld bits is %.3Re, which is over %.3Re\n",
                     program_invocation_short_name, task->module->name, task->rows, task->bits, residual, bound);
    mpfr_clears(term, factor, residual, bound, NULL);
    return close;
}

/* Factors are checked by a solve. */
static bool sample_is_close(const struct task *task, const struct operands *x)
{
    if (task->job == FACTOR) task->module->run(task->matrices, SOLVE);
    bool close = true;
    for (size_t n = 0; close && n < CHECKED_ENTRIES; n++) {
        const size_t i = sample_position(n, task->rows * task->cols);
        close = holds(task, x, i / task->cols, i % task->cols);
    }
    return close;
}

static void run_task(const void *context)
{
    const struct task *task = context;
    task->module->run(task->matrices, task->job);
}

/* Sets `cost` to the seconds of one run and its preparation. */
static struct flint_outcome time_order(struct task task, size_t order, double *cost)
{
    struct operands x;
    operands_init(&x, task.operands, task.bits, order);
    task.rows = order;
    task.cols = fpa_cols(x.b.array);

    const double start = now();
    task.matrices = task.module->create(task.bits, (slong)task.rows, (slong)task.cols);
    load(&task, MATRIX_A, &x.a);
    load(&task, MATRIX_B, &x.b);
    if (task.job == SOLVE) task.module->run(task.matrices, FACTOR);
    const double preparation = now() - start;
    const double seconds = time_job((struct job){.run = run_task, .context = &task}, BUDGET);
    *cost = preparation + seconds;

    const bool close = sample_is_close(&task, &x);
    task.module->destroy(task.matrices);
    operands_clear(&x);
    const size_t count = task.job == FACTOR ? factor_multiply_adds(LU_FACTORS, order) : order * order * task.cols;
    return (struct flint_outcome){close ? (double)count / seconds : 0, order, task.module->name, !close};
}

/* Doubles a small order until it is the given one, or until the next would take too long. */
static struct flint_outcome time_module(struct task task, size_t order, double limit)
{
    int halvings = 0;
    while (order >> halvings > FIRST_ORDER) halvings++;
    for (;; halvings--) {
        double cost;
        const struct flint_outcome outcome = time_order(task, order >> halvings, &cost);
        if (halvings == 0 || outcome.wrong || DOUBLING_COST * cost > limit) return outcome;
    }
}

static struct flint_outcome time_fastest(struct task task, size_t order, double limit)
{
    struct flint_outcome best = {0};
    if (task.bits < FLINT_BITS_MIN) return best;
    flint_set_num_threads(omp_get_max_threads());
    for (task.module = flint_modules; task.module->name && !best.wrong; task.module++) {
        if (task.bits > task.module->most_bits) continue;
        const struct flint_outcome outcome = time_module(task, order, limit);
        if (outcome.wrong || outcome.rate > best.rate) best = outcome;
    }
    flint_set_num_threads(1);
    return best;
}

struct flint_outcome time_flint_product(enum product_trial trial, fpa_prec_t bits, size_t order, double limit)
{
    return time_fastest((struct task){MULTIPLY, trial, .bits = bits}, order, limit);
}

struct flint_outcome time_flint_factors(enum factor_trial trial, fpa_prec_t bits, size_t order, double limit)
{
    if (trial != LU_FACTORS && !is_solve(trial)) return (struct flint_outcome){0};
    const enum product_trial operands = trial == LU_SOLVE_MANY ? RANDOM_PRODUCT : VECTOR_PRODUCT;
    return time_fastest((struct task){is_solve(trial) ? SOLVE : FACTOR, operands, .bits = bits}, order, limit);
}
