#include "candidates.h"

#include <string.h>

#include "gpu/runtime/device.h"

enum { USUAL_THREADS = 128, TINY_BITS = 256 };

/* Of every processor since sm_70. */
enum { PROCESSOR_REGISTERS = 1 << 16, REGISTER_STEP = 8, SCHEDULERS = 4 };

/* Limits are tried from the mildest on, and none that takes away more than this share of the registers. */
enum { MOST_LIMITS = 3, MOST_POWER_LIMITS = 2 };
static const double deepest_cut = 0.4;

static const double close_share = 0.95;

/* The rules are dropped in this order, until a width has a candidate. */
enum leniency { STRICT, ANY_PADDING, ANY_LIMBS, ANY_METHOD, LENIENCIES };

static struct candidate make_candidate(const struct search *search, struct choice choice)
{
    const struct demand demand = {.family = search->family,
                                  .bits = search->bits,
                                  .count = SIZE_MAX,
                                  .access = search->family >= FAMILY_GCD ? ACCESS_ROW : ACCESS_STAGED,
                                  .unrolls_rows = search->family >= FAMILY_MODULAR,
                                  .lone = search->family != FAMILY_FUSED};
    fpi_try_choice(&choice);
    const struct plan plan = fpi_plan(&demand, fpi_card());
    fpi_try_choice(NULL);
    return (struct candidate){.choice = choice, .plan = plan};
}

/* Unless the planner overruled the choice, or another has the same plan. */
static void add(struct search *search, const struct candidate *candidate)
{
    const struct plan *plan = &candidate->plan;
    if (plan->lanes != candidate->choice.lanes || plan->method != (int)candidate->choice.method) return;
    if (fpi_shared_bytes(plan) > fpi_card()->shared_per_block) return;
    for (int i = 0; i < search->count; i++)
        if (memcmp(&search->candidates[i].plan, plan, sizeof *plan) == 0 &&
            search->candidates[i].seeded == candidate->seeded)
            return;
    if (search->count < MOST_CANDIDATES) search->candidates[search->count++] = *candidate;
}

static bool integer_method_has_hope(const struct search *search, const struct plan *plan)
{
    const int bits = search->bits;
    if (search->family == FAMILY_DIVISION || search->family == FAMILY_GCD) return plan->method == METHOD_EXACT;
    if (plan->method == METHOD_SAMPLES) return bits <= 4096;
    if (plan->method == METHOD_KARATSUBA) return bits > TINY_BITS;
    if (plan->method == METHOD_TENSOR)
        return bits >= (search->family == FAMILY_BARRETT ? 1024 : 2048) && (plan->limbs <= 24 || plan->lanes == 32);
    if (search->family == FAMILY_BARRETT && bits > 2048) return false;
    if (search->family == FAMILY_WHOLE_PRODUCT)
        return bits <= 4096 && (plan->method == METHOD_EXACT || plan->limbs > 16);
    return plan->method == (plan->lanes == 1 ? METHOD_TRUNCATED : METHOD_EXACT) && bits <= 16384;
}

static bool method_has_hope(const struct search *search, const struct plan *plan)
{
    const int bits = search->bits;
    if (families[search->family].integer_op) return integer_method_has_hope(search, plan);
    if (search->family == FAMILY_LINEAR) return plan->method == METHOD_EXACT;
    if (search->family >= FAMILY_QUOTIENT) {
        if (plan->method == METHOD_EXACT) return bits <= TINY_BITS || (bits <= 6144 && plan->lanes > 1);
        return plan->method == METHOD_TRUNCATED || bits > 2048;
    }
    if (plan->method == METHOD_EXACT) return bits <= TINY_BITS || (bits <= 3072 && plan->lanes > 1);
    return plan->method == METHOD_TRUNCATED || bits >= 1280;
}

static bool has_hope(const struct search *search, const struct plan *plan, enum leniency leniency)
{
    const int needed_limbs = (search->bits + 127) / 128 * 4;
    if (plan->access == ACCESS_STAGED ? plan->limbs < 12 : plan->limbs > 32) return false;
    if (plan->limbs == 4 && search->family != FAMILY_LINEAR && search->bits > TINY_BITS) return false;
    if (plan->limbs == 4 && families[search->family].integer_op && plan->lanes > 1) return false;
    if (leniency < ANY_PADDING && 4 * plan->lanes * plan->limbs > 5 * needed_limbs) return false;
    if (leniency < ANY_LIMBS && plan->limbs > 48 && plan->method != METHOD_TRUNCATED) return false;
    return leniency == ANY_METHOD || method_has_hope(search, plan);
}

/* A quotient or a root on the tensor cores is tried with seeds and without. */
static void add_layout(struct search *search, struct choice choice, enum leniency leniency)
{
    struct candidate candidate = make_candidate(search, choice);
    choice.threads = 32 * fpi_best_warps(fpi_card(), fpi_shared_need(&candidate.plan), choice.threads / 32);
    candidate = make_candidate(search, choice);
    if (!has_hope(search, &candidate.plan, leniency)) return;
    add(search, &candidate);
    candidate.seeded =
        choice.method == METHOD_TENSOR && (search->family == FAMILY_QUOTIENT || search->family == FAMILY_ROOT);
    add(search, &candidate);
}

void add_layouts(struct search *search)
{
    if (search->family >= FAMILY_GCD && (uint64_t)search->bits > GROUP_MODULUS_BITS_MAX) return;
    for (enum leniency leniency = STRICT; leniency < LENIENCIES && search->count == 0; leniency++)
        for (enum method method = 0; method < METHODS; method++)
            for (int lanes = 1; lanes <= 32; lanes *= 2)
                for (int staged = 0; staged <= 1; staged++)
                    add_layout(search, (struct choice){search->bits, lanes, method, staged, USUAL_THREADS, 1},
                               leniency);
}

void keep_finalists(struct search *search)
{
    struct candidate finalists[3];
    struct candidate *roomy = roomy_winner(search);
    int count = 0;
    for (struct candidate *best; count < 2 && (best = winner(search));) {
        if (count > 0 && best->rate < close_share * finalists[0].rate) break;
        best->verdict = UNTIMED;
        finalists[count++] = *best;
    }
    if (roomy && roomy->verdict == RIGHT) finalists[count++] = *roomy;
    for (int i = 0; i < count; i++) search->candidates[i] = finalists[i];
    search->count = count;
}

static struct candidate make_variant(const struct search *search, const struct candidate *finalist, int threads,
                                     int blocks)
{
    struct choice choice = finalist->choice;
    choice.threads = threads;
    choice.blocks = blocks;
    struct candidate variant = make_candidate(search, choice);
    variant.seeded = finalist->seeded;
    variant.variant = true;
    return variant;
}

/* The warps that a processor has registers for. */
static int warps_for(int registers)
{
    const int allotted = (registers + REGISTER_STEP - 1) / REGISTER_STEP * REGISTER_STEP;
    return PROCESSOR_REGISTERS / (SCHEDULERS * 32 * allotted) * SCHEDULERS;
}

static bool blocks_fit(const struct candidate *variant)
{
    const struct plan *plan = &variant->plan;
    return variant->choice.blocks <=
           fpi_resident_blocks(fpi_card(), fpi_shared_need(plan), variant->choice.threads / 32);
}

static void add_limits(struct search *search, const struct candidate *finalist)
{
    static const int targets[] = {12, 16, 20, 24, 32, 40, 48}; /* warps a processor */
    int limits = 0;
    for (size_t i = 0; i < sizeof targets / sizeof *targets && limits < MOST_LIMITS; i++) {
        const int registers = PROCESSOR_REGISTERS / (32 * targets[i]) / REGISTER_STEP * REGISTER_STEP;
        if (targets[i] <= warps_for(finalist->registers)) continue;
        const struct candidate variant = make_variant(search, finalist, USUAL_THREADS, 32 * targets[i] / USUAL_THREADS);
        if (registers < (1 - deepest_cut) * finalist->registers || !blocks_fit(&variant)) return;
        add(search, &variant);
        limits++;
    }
}

/* A power is slow to compile, so its limits follow from the blocks that fit, and not from a count of registers. */
static void add_power_limits(struct search *search, const struct candidate *finalist)
{
    static const int targets[] = {3, 4, 5, 6, 8, 10, 12}; /* blocks a processor */
    int limits = 0;
    for (size_t i = 0; i < sizeof targets / sizeof *targets && limits < MOST_POWER_LIMITS; i++) {
        if (targets[i] <= finalist->resident) continue;
        const struct candidate variant = make_variant(search, finalist, USUAL_THREADS, targets[i]);
        if (!blocks_fit(&variant)) return;
        add(search, &variant);
        limits++;
    }
}

void add_variants(struct search *search)
{
    const int finalists = search->count;
    for (int i = 0; i < finalists; i++) {
        const struct candidate *finalist = &search->candidates[i];
        if (search->family == FAMILY_POWER) {
            add_power_limits(search, finalist);
            continue;
        }
        for (int threads = USUAL_THREADS / 2; threads <= 2 * USUAL_THREADS; threads *= 4) {
            const struct candidate variant = make_variant(search, finalist, threads, 1);
            add(search, &variant);
        }
        if (finalist->registers) add_limits(search, finalist);
    }
}
