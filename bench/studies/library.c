/* The library's own call for a study's work, as fpa-bench runs and checks it. */
#include "cell.h"
#include "gpu/jit/plan.h"
#include "harness/fail.h"
#include "integer/integer_trial.h"

/* Whole rounds of a processor that holds 2, 3, 4 or 6 blocks, and for the quick chains of 5 and 10 too. */
enum { POWER_BLOCKS = 12, CHAIN_BLOCKS = 60, QUICK_COUNT = 64, ARRAY_BYTES = 256 << 20 };

static struct integer_shape shape_of(const struct cell *cell)
{
    const enum integer_operation operation = cell->entry->operation;
    struct integer_shape shape = {&integer_operations[operation], cell->bits, .passes = chain_passes(cell->bits)};
    if (operation == INTEGER_POWM_CRT) shape.bits *= 2; /* the study's width is that of the primes */
    if (cell->study->batches)
        shape.count = (size_t)cell->column;
    else if (cell->quick)
        shape.count = QUICK_COUNT;
    else if (operation == INTEGER_DIVREM_UI)
        shape.count = ARRAY_BYTES / (size_t)(shape.bits / 8);
    else
        shape.count = count_for_blocks(shape.bits, shape.op->chain == UNCHAINED ? POWER_BLOCKS : CHAIN_BLOCKS);
    if (cell->quick) shape.exponent_bits = QUICK_EXPONENT_BITS, shape.passes = QUICK_PASSES;
    return shape;
}

/* A lane takes up to 512 bits of samples, or 1024 of limbs. The moduli are prepared before the choice holds. */
static void start(struct integer_trial *trial, const struct cell *cell, struct integer_shape shape,
                  struct choice *choice)
{
    integer_trial_init(trial, shape);
    if (cell->entry->runner != LIBRARY_WITH) return;
    const bool samples = cell->entry->method == METHOD_SAMPLES;
    const int lanes = (cell->bits - 1) / (samples ? 512 : 1024) + 1;
    const int blocks = cell->bits <= 512 ? 4 : samples ? 3 : 1;
    *choice = (struct choice){cell->bits, lanes, cell->entry->method, false, 128, blocks};
    fpi_try_choice(choice);
}

static void finish(struct integer_trial *trial)
{
    fpi_try_choice(NULL);
    integer_trial_clear(trial);
}

void compile_library(const struct cell *cell)
{
    struct integer_trial trial;
    struct choice choice;
    start(&trial, cell, shape_for_compiling(shape_of(cell)), &choice);
    const struct job job = integer_job(&trial);
    time_batch(&job, 1);
    finish(&trial);
}

struct figure measure_library(const struct cell *cell)
{
    struct integer_trial trial;
    struct choice choice;
    start(&trial, cell, shape_of(cell), &choice);
    spoil_integers(&trial);
    const struct job job = integer_job(&trial);
    const double first = time_batch(&job, 1);
    const double seconds = cell->quick ? first : time_job(job, cell_seconds);
    const struct figure figure = {integer_operation_count(&trial) / seconds, integers_are_right(&trial)};
    finish(&trial);
    return figure;
}
