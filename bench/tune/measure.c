#include "measure.h"

#include <math.h>
#include <string.h>

#include "gpu/runtime/device.h"
#include "harness/fail.h"
#include "harness/trial.h"
#include "integers.h"

enum { BATCHES = 3, POOL_BYTES = 1 << 20, EMULATED_COUNT = 70 };
static const double batch_seconds = 2e-3;

/* A card's clock falls while the host compiles or makes data. */
static const double waking_seconds = 20e-3;

/* A run that takes this long is steady enough to be timed once. */
static const double long_seconds = 10e-3;

bool is_emulated(void)
{
    return strcmp(fpa_backend_name(), "cuda") != 0;
}

/* Each operand is larger than the L2 cache, and even the widest numbers fill each processor many times over. */
size_t array_length(int bits)
{
    if (is_emulated()) return EMULATED_COUNT;
    const size_t for_cache = 5 * fpi_card()->cache / 2 / significand_bytes(bits);
    const size_t for_processors = 256 * (size_t)fpi_card()->processors;
    return for_cache > for_processors ? for_cache : for_processors;
}

static const struct timed_op *operation_of(enum op_family family)
{
    const char *name = fpi_operations[families[family].code].name;
    const struct timed_op *op = operation_named(name);
    if (!op) fail("there is no operation '%s'", name);
    return op;
}

double time_choice(const struct job *job, const struct choice *choice, bool waking)
{
    fpi_try_choice(choice);
    const double warm = now() + (waking ? waking_seconds : 0);
    double least = time_batch(job, 1);
    while (now() < warm) least = time_batch(job, 1);
    const int runs = (int)ceil(batch_seconds / fmax(least, 1e-7));
    for (int batch = 0; batch < BATCHES && (batch == 0 || least < long_seconds); batch++)
        least = fmin(least, time_batch(job, runs));
    fpi_try_choice(NULL);
    return least;
}

/* A sum's speed depends on the gap between the exponents, so it is timed on both kinds of data. */
static void measure_search(struct search *search, struct data *random, struct data *gaps)
{
    const struct timed_op *op = operation_of(search->family);
    struct trial trials[2] = {make_trial(op, &roundings[0], random)};
    int kinds = 1;
    if (search->family == FAMILY_LINEAR) trials[kinds++] = make_trial(op, &roundings[0], gaps);

    for (int i = 0; i < search->count; i++) {
        struct candidate *candidate = &search->candidates[i];
        double seconds = 0;
        candidate->verdict = RIGHT;
        fpi_allow_seeds(candidate->seeded);
        for (int k = 0; k < kinds; k++) {
            spoil_sample(&trials[k]);
            const struct job job = library_job(&trials[k]);
            seconds += time_choice(&job, &candidate->choice, i + k == 0);
            if (!sample_is_right(&trials[k])) candidate->verdict = WRONG;
        }
        candidate->rate = kinds * (double)random->count / seconds;
    }
}

static int name_wrong_candidates(const struct search *search)
{
    int wrong = 0;
    for (int i = 0; i < search->count; i++) {
        const struct candidate *candidate = &search->candidates[i];
        if (candidate->verdict == WRONG) {
            fprintf(stderr, "fpa-tune: %s at %d bits is wrong as %s\n", fpi_family_names[search->family], search->bits,
                    label_of(candidate).text);
            wrong++;
        }
    }
    return wrong;
}

/* The searches are of one width. */
static void measure_floats(struct search *searches, int count, int stage)
{
    const int bits = searches->bits;
    const size_t distinct = POOL_BYTES / significand_bytes(bits) | 1;
    struct data random, gaps;
    data_init(&random, RANDOM, bits, array_length(bits), distinct);
    data_init(&gaps, GAPS, bits, array_length(bits), distinct);
    for (int i = 0; i < count; i++) {
        if (families[searches[i].family].integer_op) continue;
        measure_search(&searches[i], &random, &gaps);
        print_search(&searches[i], stage);
    }
    data_clear(&random);
    data_clear(&gaps);
}

int measure_candidates(struct search *searches, int count, int stage)
{
    int wrong = 0;
    for (int first = 0, end = 0; first < count; first = end) {
        bool has_floats = false;
        for (; end < count && searches[end].bits == searches[first].bits; end++)
            has_floats |= !families[searches[end].family].integer_op;
        if (has_floats) measure_floats(&searches[first], end - first, stage);
        for (struct search *search = &searches[first]; search < &searches[end]; search++) {
            if (!is_in_stage(search, stage) || search->count == 0) continue;
            if (families[search->family].integer_op) {
                measure_integer_search(search);
                print_search(search, stage);
            }
            wrong += name_wrong_candidates(search);
        }
    }
    return wrong;
}
