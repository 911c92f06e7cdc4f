#include "compile.h"

#include <stdlib.h>

#include "gpu/driver/nvrtc.h"
#include "gpu/elementwise/launch.h"
#include "gpu/jit/kernel.h"
#include "gpu/runtime/device.h"
#include "harness/fail.h"
#include "integers.h"

enum { MOST_BITS_IN_REGISTERS = 8192 };

static struct recipe recipe_of(const struct search *search, const struct candidate *candidate)
{
    return (struct recipe){.plan = candidate->plan, .code = (int)families[search->family].code};
}

/* Backwards, since the widest kernels come last and take longest. Returns the number of failures, which it names. */
static int for_each_candidate(struct search *searches, int count, int stage,
                              fpa_status_t (*visit)(const struct search *, struct candidate *))
{
    int failures = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : failures)
    for (int task = count * MOST_CANDIDATES - 1; task >= 0; task--) {
        struct search *search = &searches[task / MOST_CANDIDATES];
        struct candidate *candidate = &search->candidates[task % MOST_CANDIDATES];
        if (task % MOST_CANDIDATES >= search->count || !is_in_stage(search, stage)) continue;
        if (visit(search, candidate) == FPA_OK) continue;
        fprintf(stderr, "fpa-tune: %s at %d bits as %s: %s\n", fpi_family_names[search->family], search->bits,
                label_of(candidate).text, fpi_cause());
        failures++;
    }
    return failures;
}

static fpa_status_t compile(const struct search *search, struct candidate *candidate)
{
    if (families[search->family].integer_op) return compile_integer_candidate(search, candidate);
    const struct recipe recipe = recipe_of(search, candidate);
    void *saved = NULL, *kernel = NULL;
    FPI_TRY(fpi_enter(0, &saved));
    const fpa_status_t status = candidate->seeded ? fpi_build_seeded(&recipe) : fpi_plain_kernel(&recipe, &kernel);
    fpi_driver->leave(saved);
    return status;
}

int compile_candidates(struct search *searches, int count, int stage)
{
#pragma omp parallel for schedule(dynamic)
    for (int i = count - 1; i >= 0; i--)
        if (i == 0 || searches[i - 1].bits != searches[i].bits || searches[i - 1].family < FAMILY_GCD)
            compile_moduli(&searches[i]);
    const int failures = for_each_candidate(searches, count, stage, compile);
    if (failures) fail("%d kernels cannot be built", failures);
    int kernels = 0;
    for (int i = 0; i < count; i++) kernels += is_in_stage(&searches[i], stage) ? searches[i].count : 0;
    return kernels;
}

/* This compiles the kernel again. It gives zeros if the compiler cannot tell. */
static struct kernel_usage usage_of(const struct search *search, const struct candidate *candidate)
{
    struct kernel_usage usage = {0};
    const struct recipe recipe = recipe_of(search, candidate);
    char *source = NULL;
    require_driver(fpi_plain_source(&recipe, &source));
#ifdef FPA_HAVE_CUDA
    if (fpi_nvrtc_usage(source, fpi_card()->architecture, &usage) != FPA_OK) usage = (struct kernel_usage){0};
#endif
    free(source);
    return usage;
}

static fpa_status_t ask_registers(const struct search *search, struct candidate *candidate)
{
    if (!families[search->family].integer_op) candidate->registers = usage_of(search, candidate).registers;
    return FPA_OK;
}

void count_registers(struct search *searches, int count)
{
    for_each_candidate(searches, count, 2, ask_registers);
}

void reject_spills(struct search *searches, int count)
{
#pragma omp parallel for schedule(dynamic)
    for (int i = count - 1; i >= 0; i--) {
        struct search *search = &searches[i];
        if (search->family > FAMILY_PRODUCT || search->bits > MOST_BITS_IN_REGISTERS) continue;
        for (struct candidate *best; (best = winner(search)) && best->plan.blocks > 1;) {
            const struct kernel_usage usage = usage_of(search, best);
            if (usage.local_bytes == 0) break;
            best->verdict = SPILLS;
            printf("2 %-13s %5d: %s is rejected, for %d bytes of local memory\n", fpi_family_names[search->family],
                   search->bits, label_of(best).text, usage.local_bytes);
        }
    }
}
