#include "integers.h"

#include <math.h>

#include "api/integer/call.h"
#include "gpu/jit/kernel.h"
#include "gpu/runtime/device.h"
#include "integer/integer_trial.h"
#include "measure.h"

/* Whole rounds of a processor that holds 2, 3, 4 or 6 blocks. Layouts of more lanes get a multiple. */
enum { BLOCKS_A_PROCESSOR = 12 };

/* A power is timed on whole rounds of its own kernel's blocks: one from this width up, and more below it. */
enum { ONE_ROUND_BITS = 6144, MOST_ROUNDS = 6 };

static size_t power_count(const struct search *search, const struct candidate *candidate)
{
    const int rounds = (int)fmin(ceil((double)ONE_ROUND_BITS / search->bits), MOST_ROUNDS);
    const int blocks = rounds * candidate->resident * fpi_card()->processors;
    return (size_t)blocks * (size_t)(candidate->plan.threads / candidate->plan.lanes);
}

static struct integer_shape shape_of(const struct search *search)
{
    struct integer_shape shape = {families[search->family].integer_op, search->bits, array_length(search->bits),
                                  TUNED_EXPONENT_BITS, 2};
    if (search->family >= FAMILY_GCD && !is_emulated()) {
        shape.count = count_for_blocks(search->bits, BLOCKS_A_PROCESSOR);
        shape.passes = chain_passes(search->bits);
    }
    return shape;
}

/* Moduli are prepared in one layout for any count, and in one of short slices, which is quick to compile. */
static void start_trial(struct integer_trial *trial, struct integer_shape shape)
{
    struct choice preparing = {shape.bits, 1, METHOD_EXACT, false, 128, 1};
    while (preparing.lanes < 32 && 256 * preparing.lanes < shape.bits) preparing.lanes *= 2;
    fpi_try_choice(&preparing);
    integer_trial_init(trial, shape);
    fpi_try_choice(NULL);
}

void compile_moduli(const struct search *search)
{
    if (search->family < FAMILY_GCD || search->count == 0) return;
    struct integer_trial trial;
    start_trial(&trial, (struct integer_shape){&integer_operations[INTEGER_INVERT], search->bits, .count = 2});
    integer_trial_clear(&trial);
}

static fpa_status_t count_resident_powers(const struct integer_arrays *arrays, struct candidate *candidate)
{
    enum { OPERANDS = 4 };
    const struct fpa_array *operands[OPERANDS] = {arrays->results[0]->array, arrays->sources[0]->array,
                                                  arrays->sources[1]->array, &arrays->moduli[2]->mod->records};
    const struct plan *plan = &candidate->plan;
    struct recipe recipe = {.plan = *plan, .code = OP_POWM};
    for (int k = 0; k < OPERANDS; k++) {
        const struct operand operand = fpi_array_operand(operands[k]);
        recipe.types[k] = fpi_type_of(&operand, plan);
    }
    void *saved = NULL, *kernel = NULL;
    FPI_TRY(fpi_enter(0, &saved));
    fpa_status_t status = fpi_plain_kernel(&recipe, &kernel);
    if (status == FPA_OK)
        status = fpi_driver->count_resident_blocks(kernel, (unsigned)plan->threads, fpi_shared_bytes(plan),
                                                   &candidate->resident);
    fpi_driver->leave(saved);
    return status;
}

fpa_status_t compile_integer_candidate(const struct search *search, struct candidate *candidate)
{
    struct integer_shape shape = shape_for_compiling(shape_of(search));
    /* Only a loop's kernel depends on the count, once the choice is given. */
    if (shape.op->chain == UNCHAINED) shape.count = 2;
    struct integer_trial trial;
    start_trial(&trial, shape);
    fpi_try_choice(&candidate->choice);
    fpa_status_t status = shape.op->chain == UNCHAINED ? shape.op->call(trial.arrays) : fpa_loop_run(trial.loop, 1);
    fpi_try_choice(NULL);
    if (status == FPA_OK && search->family == FAMILY_POWER) status = count_resident_powers(trial.arrays, candidate);
    integer_trial_clear(&trial);
    return status;
}

static void measure(const struct integer_trial *trial, struct candidate *candidate, bool waking)
{
    const struct job job = integer_job(trial);
    spoil_integers(trial);
    candidate->rate = integer_operation_count(trial) / time_choice(&job, &candidate->choice, waking);
    fpi_try_choice(&candidate->choice);
    candidate->verdict = integers_are_right(trial) ? RIGHT : WRONG;
    fpi_try_choice(NULL);
}

void measure_integer_search(struct search *search)
{
    const bool own_counts = search->family == FAMILY_POWER && !is_emulated();
    struct integer_shape shape = shape_of(search);
    struct integer_trial trial;
    for (int i = 0; i < search->count; i++) {
        if (own_counts) shape.count = power_count(search, &search->candidates[i]);
        if (own_counts || i == 0) start_trial(&trial, shape);
        measure(&trial, &search->candidates[i], own_counts || i == 0);
        if (own_counts || i == search->count - 1) integer_trial_clear(&trial);
    }
}
