#include "gpu/plan.h"

#include <stdlib.h>

#include "gpu/gpu.h"

/* Lanes that give a processor enough warps to hide most latency. */
enum { LANES_TO_FILL_PROCESSOR = 512 };

static atomic_int forced_lanes;

void fpi_gpu_force_lanes(int lanes)
{
    forced_lanes = lanes;
}

fpa_status_t fpi_read_plan_settings(void)
{
    const char *text = getenv("FPA_LANES");
    if (!text || !*text) return FPA_OK;
    char *end = NULL;
    const long lanes = strtol(text, &end, 10);
    if (*end || lanes < 1 || lanes > 32 || (lanes & (lanes - 1)))
        return FPI_FAIL(FPA_EINVAL, "FPA_LANES is \"%.20s\", but must be 1, 2, 4, 8, 16 or 32", text);
    forced_lanes = (int)lanes;
    return FPA_OK;
}

static int limbs_per_lane(fpa_prec_t bits, int lanes)
{
    return (int)((bits + 128L * lanes - 1) / (128L * lanes)) * 4;
}

/* Slices in shared memory are an odd number of quads apart, so that lanes do not meet in a bank. */
static int scratch_words(const struct plan *plan, enum family family)
{
    const int slices = 32 * (plan->limbs | 4);
    return plan->staged || family >= FAMILY_QUOTIENT ? slices : 0;
}

struct plan fpi_plan(const struct demand *demand, const struct card *card)
{
    const struct choice *choice = fpi_tuning(demand->family);
    while (choice->bits < demand->bits) choice++;

    int lanes = forced_lanes;
    if (lanes == 0) {
        /* A short array leaves lanes idle, and wider groups put them to work. */
        const size_t groups = (size_t)card->processors * LANES_TO_FILL_PROCESSOR;
        lanes = choice->lanes;
        while (lanes < 32 && limbs_per_lane(demand->bits, lanes) > 8 && demand->count <= groups / 4 / (size_t)lanes)
            lanes *= 2;
    }
    while (limbs_per_lane(demand->bits, lanes) > MAX_LANE_LIMBS) lanes *= 2;

    struct plan plan = {lanes,
                        limbs_per_lane(demand->bits, lanes),
                        (int)choice->method,
                        choice->staged,
                        choice->threads,
                        choice->blocks,
                        0};
    if (lanes != choice->lanes) {
        plan.staged = plan.limbs > 16;
        plan.threads = 128;
        plan.blocks = 1;
    }
    if (plan.method == METHOD_TRUNCATED && (lanes > 1 || plan.limbs > 48)) plan.method = METHOD_EXACT;
    plan.staged = plan.staged && demand->stageable;
    plan.scratch = scratch_words(&plan, demand->family);
    while (sizeof(uint32_t) * (size_t)(plan.scratch * plan.threads / 32) > card->shared_per_block && plan.threads > 32)
        plan.threads /= 2;
    return plan;
}
