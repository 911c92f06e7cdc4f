#include "harness/real/trial.h"

#include <stdlib.h>

#include "harness/real/oracle.h"

struct run {
    const struct batch *batch;
    struct trial trial;
    struct outcome *expected; /* for each case of the batch */

    /* The cases of the call at hand. */
    size_t *cases;
    size_t count;
};

static bool has(unsigned set, int source)
{
    return set >> source & 1;
}

/* The source whose array is passed in this position. */
static int owner_of(const struct run *run, int source)
{
    return has(run->trial.shared, source) ? __builtin_ctz(run->trial.shared) : source;
}

static mpfr_srcptr source_of(const struct run *run, int source, size_t index)
{
    const int owner = owner_of(run, source);
    return run->batch->sources[owner][has(run->trial.scalars, owner) ? 0 : index];
}

static void print_case(const struct run *run, size_t position)
{
    const struct batch *batch = run->batch;
    const struct trial *trial = &run->trial;
    const size_t index = run->cases[position];
    (void)fprintf(stderr, "%s to %ld bits, %s, options %u, scalars %#x, shared %#x, in place %#x\n",
                  batch->operation->name, batch->shape.result, mode_name(trial->mode), trial->options, trial->scalars,
                  trial->shared, trial->in_place);
    (void)fprintf(stderr, "element %zu of %zu, family: %s\n", position, run->count,
                  batch->families[index] ? batch->families[index] : "none");
    for (int i = 0; i < source_count(batch->operation); i++)
        (void)mpfr_fprintf(stderr, "  source %d, %ld bits: %Ra\n", i, batch->shape.sources[i],
                           source_of(run, i, index));
}

static void upload_source(const struct run *run, fpa_ptr array, int source)
{
    const size_t count = has(run->trial.scalars, source) ? 1 : run->count;
    mpfr_t *values = allocate(count, sizeof *values);
    for (size_t i = 0; i < count; i++) *values[i] = *source_of(run, source, run->cases[i]);
    upload(array, values, count, run->batch->shape.sources[source]);
    free(values);
}

static void compare(const struct run *run, fpa_srcptr result, unsigned flags)
{
    mpfr_t *values = read_stored(result);
    int8_t *ternary = allocate(run->count, sizeof *ternary);
    if (!run->trial.without_ternary) CALL(fpa_get_ternary(ternary, result));
    unsigned expected_flags = 0;
    for (size_t i = 0; i < run->count; i++) {
        const struct outcome *expected = &run->expected[run->cases[i]];
        expected_flags |= expected->flags;
        note_comparison();
        if (same_value(values[i], expected->value) && (run->trial.without_ternary || ternary[i] == expected->ternary))
            continue;
        print_case(run, i);
        fail_at(__FILE__, __LINE__, "  expected %Ra, ternary %d\n  got      %Ra, ternary %d", expected->value,
                expected->ternary, values[i], ternary[i]);
    }
    if (flags != expected_flags) {
        if (run->count) print_case(run, 0);
        fail_at(__FILE__, __LINE__, "  expected flags %#x over all elements, got %#x", expected_flags, flags);
    }
    free(ternary);
    free_values(values, run->count);
}

static unsigned call_and_compare(const struct run *run)
{
    const struct operation *operation = run->batch->operation;
    const int number = number_source(operation);
    fpa_t arrays[MAX_SOURCES] = {0};
    fpa_srcptr sources[MAX_SOURCES] = {0};
    fpa_t separate = {0};
    fpa_ptr result = separate;
    for (int i = 0; i < source_count(operation); i++) {
        const int owner = owner_of(run, i);
        if (owner == i && i != number) upload_source(run, arrays[i], i);
        sources[i] = arrays[owner];
        if (has(run->trial.in_place, i)) result = arrays[owner];
    }
    if (result == separate) init_with_ones(separate, run->count, run->batch->shape.result);
    if (!run->trial.without_ternary) CALL(fpa_keep_ternary(result));

    CALL(fpa_set_options(run->trial.options));
    CALL(fpa_clear_flags());
    if (number < 0)
        CALL(call_library(operation, result, sources, run->trial.mode));
    else
        CALL(call_with_number(operation, result, sources[1 - number], source_of(run, number, run->cases[0]),
                              run->trial.mode));
    const unsigned rare = rare_branches();
    compare(run, result, take_flags());
    CALL(fpa_set_options(0));

    fpa_clear(separate);
    for (int i = 0; i < MAX_SOURCES; i++) fpa_clear(arrays[i]);
    return rare;
}

/* Makes the call on these cases, repeated as the trial asks. */
static unsigned call_on(struct run *run, const size_t *cases, size_t count)
{
    const size_t copies = run->trial.copies ? run->trial.copies : 1;
    run->count = count * copies;
    if (count > 0 && run->count < run->trial.length) run->count = run->trial.length;
    run->cases = allocate(run->count, sizeof *run->cases);
    for (size_t i = 0; count > 0 && i < run->count; i++) run->cases[i] = cases[i / copies % count];
    const unsigned rare = call_and_compare(run);
    free(run->cases);
    return rare;
}

/* Cases with the same key share a call. */
static size_t key_of(const struct run *run, size_t index)
{
    if (run->trial.split == ONE_BY_ONE) return index;
    return run->trial.split == BY_FLAGS ? run->expected[index].flags : 0;
}

unsigned run_trial(const struct batch *batch, struct trial trial)
{
    if (batch->operation->step.call) trial.in_place = 1;
    struct run run = {.batch = batch, .trial = trial};
    run.expected = allocate(batch->count, sizeof *run.expected);
    size_t *cases = allocate(batch->count, sizeof *cases);
    mpfr_t *values = new_values(batch->count, batch->shape.result);
    size_t last_key = 0;
    for (size_t i = 0; i < batch->count; i++) {
        mpfr_srcptr sources[MAX_SOURCES] = {0};
        for (int j = 0; j < source_count(batch->operation); j++) sources[j] = source_of(&run, j, i);
        run.expected[i] = (struct outcome){.value = values[i], .mode = trial.mode, .options = trial.options};
        predict(&run.expected[i], batch->operation, sources);
        if (key_of(&run, i) > last_key) last_key = key_of(&run, i);
    }

    unsigned rare = 0;
    for (size_t key = 0; key <= last_key; key++) {
        size_t count = 0;
        for (size_t i = 0; i < batch->count; i++)
            if (key_of(&run, i) == key) cases[count++] = i;
        if (count > 0 || batch->count == 0) rare |= call_on(&run, cases, count);
    }
    results_compared += batch->count;
    free_values(values, batch->count);
    free(cases);
    free(run.expected);
    return rare;
}
