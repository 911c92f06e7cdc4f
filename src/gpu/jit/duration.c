#include "gpu/jit/duration.h"

#include "gpu/jit/speeds.h"
#include "gpu/runtime/hooks.h"

/* An elementary function takes about as long as this many products. */
enum { ELEMENTARY_PRODUCTS = 80 };

/* A quotient or a root starts with about this many FP64 instructions, which matter where those are slow. */
enum { FP64_INSTRUCTIONS = 32 };

/* Windows ends a launch after 2 s, and X after about 5. The guesses are two or three times too high. */
static const double USUAL_SECONDS = 0.25, WATCHDOG_MARGIN = 12;

static _Atomic double forced_seconds;

void fpi_gpu_limit_seconds(double seconds)
{
    forced_seconds = seconds;
}

double fpi_weight_of(const struct op *op)
{
    return fpi_operations[op->code].route == ON_DEVICE ? 1 : ELEMENTARY_PRODUCTS;
}

double fpi_cost_of(int family, fpa_prec_t bits)
{
    static const double costs[FAMILIES] = {
        [FAMILY_PRODUCT] = 1, [FAMILY_FUSED] = 1.2,  [FAMILY_WHOLE_PRODUCT] = 2, [FAMILY_QUOTIENT] = 3,
        [FAMILY_ROOT] = 3,    [FAMILY_DIVISION] = 3, [FAMILY_GCD] = 60,          [FAMILY_MODULAR] = 4,
        [FAMILY_BARRETT] = 5, [FAMILY_POWER] = 5,
    };
    return costs[family] * (family == FAMILY_POWER ? (double)bits : 1);
}

struct duration fpi_guess_duration(const struct plan *plan, const double *runs, const struct card *card)
{
    const double quadratic = 2.5 * plan->limbs * plan->limbs * plan->lanes;
    const struct speeds speeds = fpi_speeds(card);
    const double divisions = runs[FAMILY_QUOTIENT] + runs[FAMILY_ROOT] + runs[FAMILY_DIVISION];
    double instructions = speeds.fp64 < 1 ? divisions * FP64_INSTRUCTIONS * (1 / speeds.fp64 - 1) : 0;
    for (int family = 0; family < FAMILIES; family++) {
        const double products =
            family < FAMILY_GCD ? family != FAMILY_LINEAR : fpi_cost_of(family, 32L * plan->lanes * plan->limbs) / 3;
        instructions += runs[family] * (100 + 12 * plan->limbs + products * quadratic);
    }
    const double issue = instructions / (1.5e9 * speeds.clock);
    return (struct duration){6 * issue, 2 * issue * plan->lanes / (128.0 * card->processors)};
}

double fpi_launch_seconds(void)
{
    const double forced = forced_seconds;
    return forced > 0 ? forced : USUAL_SECONDS;
}

/* Where the latency is most of the time, a launch may take twice that, so that it still fills the GPU. */
size_t fpi_elements_at_once(struct duration duration, const struct card *card)
{
    if (!card->has_watchdog) return SIZE_MAX;
    const double seconds = fpi_launch_seconds();
    if (duration.latency > WATCHDOG_MARGIN * seconds) return 0;
    const double elements = (duration.latency > seconds ? duration.latency : seconds) / duration.each;
    return elements < 0x1p62 ? (size_t)elements + 1 : SIZE_MAX;
}
