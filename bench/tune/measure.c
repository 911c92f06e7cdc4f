#include "measure.h"

#include <math.h>
#include <string.h>

#include "../fail.h"
#include "../trial.h"
#include "gpu/device.h"

enum { BATCHES = 3, POOL_BYTES = 1 << 20, EMULATED_COUNT = 70 };
static const double batch_seconds = 2e-3;

/* A card's clock falls while the host compiles or makes data. */
static const double waking_seconds = 20e-3;

/* Each operand is larger than the L2 cache, and even the widest numbers fill each processor many times over. */
static size_t array_length(int bits)
{
    if (strcmp(fpa_backend_name(), "cuda") != 0) return EMULATED_COUNT;
    const size_t for_cache = 5 * fpi_card()->cache / 2 / significand_bytes(bits);
    const size_t for_processors = 256 * (size_t)fpi_card()->processors;
    return for_cache > for_processors ? for_cache : for_processors;
}

static const struct timed_op *operation_of(enum family family)
{
    const char *name = fpi_operations[families[family].code].name;
    for (int i = 0; i < OPERATIONS; i++)
        if (strcmp(operations[i].name, name) == 0) return &operations[i];
    fail("there is no operation '%s'", name);
}

/* The seconds of a call, after at least `warming` seconds of them. */
static double time_choice(const struct trial *trial, const struct choice *choice, double warming)
{
    const struct job job = library_job(trial);
    fpi_try_choice(choice);
    const double warm = now() + warming;
    double least = time_batch(&job, 1);
    while (now() < warm) least = time_batch(&job, 1);
    const int runs = (int)ceil(batch_seconds / fmax(least, 1e-7));
    for (int batch = 0; batch < BATCHES; batch++) least = fmin(least, time_batch(&job, runs));
    fpi_try_choice(NULL);
    return least;
}

/* A sum's speed depends on the gap between the exponents, so it is timed on both kinds of data. */
static int measure_search(struct search *search, struct data *random, struct data *gaps)
{
    const struct timed_op *op = operation_of(search->family);
    struct trial trials[2] = {make_trial(op, &roundings[0], random)};
    int kinds = 1;
    if (search->family == FAMILY_LINEAR) trials[kinds++] = make_trial(op, &roundings[0], gaps);

    int wrong = 0;
    for (int i = 0; i < search->count; i++) {
        struct candidate *candidate = &search->candidates[i];
        double seconds = 0;
        candidate->verdict = RIGHT;
        for (int k = 0; k < kinds; k++) {
            spoil_sample(&trials[k]);
            seconds += time_choice(&trials[k], &candidate->choice, i + k == 0 ? waking_seconds : 0);
            if (!sample_is_right(&trials[k])) candidate->verdict = WRONG;
        }
        candidate->rate = kinds * (double)random->count / seconds;
        if (candidate->verdict == WRONG) {
            fprintf(stderr, "fpa-tune: %s at %d bits is wrong as %s\n", families[search->family].name, search->bits,
                    label_of(candidate).text);
            wrong++;
        }
    }
    return wrong;
}

int measure_candidates(struct search *searches, int count, int stage)
{
    int wrong = 0;
    for (int i = 0; i < count;) {
        const int bits = searches[i].bits;
        const size_t distinct = POOL_BYTES / significand_bytes(bits) | 1;
        struct data random, gaps;
        data_init(&random, RANDOM, bits, array_length(bits), distinct);
        data_init(&gaps, GAPS, bits, array_length(bits), distinct);
        for (; i < count && searches[i].bits == bits; i++) {
            wrong += measure_search(&searches[i], &random, &gaps);
            print_search(&searches[i], stage);
        }
        data_clear(&random);
        data_clear(&gaps);
    }
    return wrong;
}
