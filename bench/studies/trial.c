/* A body of harness.cuh, run on hard inputs and then timed on random ones. Every result of both runs is checked: those
 * of the distinct records by GMP, and the rest against these. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cell.h"
#include "gpu/runtime/device.h"
#include "harness/buffers.h"
#include "harness/fail.h"
#include "harness/timing.h"

/* A short run ends within a block, and on the emulator it is longer than the grid. */
enum { DISTINCT = 8 * KEY_RUN, SHORT_COUNT = DISTINCT + 45 };

struct trial {
    const struct cell *cell;
    struct trial_shape shape;
    uint32_t grid; /* the blocks that the card holds at once */
    struct setting setting;
    mpz_t inputs[DISTINCT][INPUTS];
    struct trial_launch launch;
};

static void launch(const void *context)
{
    const struct trial *trial = context;
    require_driver(fpi_driver->launch(trial->cell->kernel, trial->launch.blocks, trial->shape.threads,
                                      4 * trial->shape.shared_words, &trial->launch, NULL));
}

static void ask_shape(struct trial *trial)
{
    enum { WORDS = sizeof trial->shape / 4 };
    uint32_t *device = device_words(WORDS), *pinned = pinned_words(WORDS);
    trial->launch = (struct trial_launch){.shape = (struct trial_shape *)device, .blocks = 1};
    trial->shape = (struct trial_shape){.threads = 32};
    launch(trial);
    copy_down(pinned, device, WORDS);
    memcpy(&trial->shape, pinned, sizeof trial->shape);
    free_device_words(device);
    free_pinned_words(pinned);

    int resident = 0;
    require_driver(fpi_driver->count_resident_blocks(trial->cell->kernel, trial->shape.threads,
                                                     4 * trial->shape.shared_words, &resident));
    trial->grid = (uint32_t)(resident * fpi_card()->processors);
}

static void set_radix(mpz_ptr radix, const struct trial_shape *shape)
{
    static const uint32_t gaps[2][BASE_SIZE] = BASE_GAPS;
    mpz_ui_pow_ui(radix, 2, shape->radix_bits);
    for (int k = 0; shape->radix_bits == 0 && k < BASE_SIZE; k++) mpz_mul_ui(radix, radix, 0 - gaps[0][k]);
}

static void add_montgomery_constants(mpz_t *v, const struct setting *setting)
{
    mpz_ptr power = v[INPUT_R_SQUARED], inverse = v[INPUT_NEGATED_INVERSE];
    mpz_ui_pow_ui(power, 2, (unsigned long)setting->bits);
    mpz_neg(inverse, v[INPUT_MODULUS]);
    mpz_invert(inverse, inverse, power);
    mpz_powm_ui(power, setting->radix, 2, v[INPUT_MODULUS]);
}

static uint32_t *upload_records(struct trial *trial)
{
    const size_t limbs = (size_t)trial->setting.bits / 32, words = DISTINCT * INPUTS * limbs;
    uint32_t *pinned = pinned_words(words), *device = device_words(words);
    memset(pinned, 0, 4 * words);
#pragma omp parallel for schedule(dynamic)
    for (size_t i = 0; i < DISTINCT; i++) {
        mpz_t *v = trial->inputs[i];
        for (int k = 0; k < INPUTS; k++) mpz_init(v[k]);
        trial->cell->entry->workload->draw(v, &trial->setting, i);
        if (mpz_odd_p(v[INPUT_MODULUS])) add_montgomery_constants(v, &trial->setting);
        for (size_t k = 0; k < INPUTS; k++) mpz_export(pinned + (i * INPUTS + k) * limbs, NULL, -1, 4, 0, 0, v[k]);
    }
    copy_up(device, pinned, words);
    free_pinned_words(pinned);
    return device;
}

static bool element_is_right(struct trial *trial, const uint32_t *results, size_t i)
{
    const size_t words = trial->shape.result_words;
    if (i >= DISTINCT) return memcmp(results + i * words, results + i % DISTINCT * words, 4 * words) == 0;
    mpz_t result;
    mpz_init(result);
    mpz_import(result, words, -1, 4, 0, 0, results + i * words);
    const bool right = trial->cell->entry->workload->is_right(result, trial->inputs[i], &trial->setting);
    mpz_clear(result);
    return right;
}

static bool results_are_right(struct trial *trial)
{
    const size_t count = trial->launch.count, words = count * trial->shape.result_words;
    uint32_t *results = pinned_words(words);
    copy_down(results, trial->launch.results, words);
    size_t wrong = count;
#pragma omp parallel for schedule(static, 4) reduction(min : wrong)
    for (size_t i = 0; i < count; i++)
        if (i < wrong && !element_is_right(trial, results, i)) wrong = i;
    free_pinned_words(results);
    if (wrong < count)
        fprintf(stderr, "%s: \"%s\" at %d bits is wrong at element %zu of %zu, on %s inputs\n",
                program_invocation_short_name, trial->cell->entry->name, trial->setting.bits, wrong, count,
                trial->setting.hard ? "hard" : "random");
    return wrong == count;
}

static struct figure run(struct trial *trial, uint32_t count)
{
    const struct trial_shape *shape = &trial->shape;
    const uint32_t needed = (count - 1) / shape->groups + 1, blocks = needed < trial->grid ? needed : trial->grid;
    trial->launch = (struct trial_launch){
        .records = upload_records(trial),
        .results = device_words(((size_t)count + 1) * shape->result_words),
        .tables = device_words((size_t)blocks * shape->threads * shape->table_words),
        .count = count,
        .distinct = DISTINCT,
        .passes = trial->setting.passes,
        .blocks = blocks,
    };
    const struct job job = {.run = launch, .context = trial};
    const double seconds =
        trial->setting.hard || trial->cell->quick ? time_batch(&job, 1) : time_job(job, cell_seconds);
    const double operations = trial->cell->entry->workload->operations * count * trial->setting.passes;
    const struct figure figure = {operations / seconds, results_are_right(trial)};

    free_device_words(trial->launch.records);
    free_device_words(trial->launch.results);
    free_device_words(trial->launch.tables);
    for (size_t i = 0; i < DISTINCT; i++)
        for (int k = 0; k < INPUTS; k++) mpz_clear(trial->inputs[i][k]);
    return figure;
}

static uint32_t timed_count(const struct trial *trial)
{
    const struct cell *cell = trial->cell;
    if (cell->study->batches) return (uint32_t)(cell->column / cell->entry->workload->operations);
    return cell->quick ? SHORT_COUNT : (uint32_t)cell->entry->workload->rounds * trial->grid * trial->shape.groups;
}

struct figure measure_kernel(const struct cell *cell)
{
    struct trial *trial = allocate(1, sizeof *trial);
    trial->cell = cell;
    ask_shape(trial);
    mpz_t radix;
    mpz_init(radix);
    set_radix(radix, &trial->shape);
    trial->setting = (struct setting){cell->bits, cell->quick ? QUICK_EXPONENT_BITS : cell->bits, 1, true, radix};
    const bool right = run(trial, SHORT_COUNT).right;

    const uint32_t passes = cell->entry->workload->passes;
    if (passes > 0) trial->setting.passes = cell->quick ? QUICK_PASSES : passes;
    trial->setting.hard = false;
    struct figure figure = run(trial, timed_count(trial));
    figure.right = figure.right && right;
    mpz_clear(radix);
    free(trial);
    return figure;
}
