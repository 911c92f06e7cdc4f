#include "gpu/jit/speeds.h"

#include <math.h>

static const struct card measured = {
    .architecture = 90, .processors = 132, .clock = 1.98e9, .bandwidth = 3.35e12, .fp64_rate = 64, .int8_rate = 4096};

/* In multiply-adds of one SM in a cycle: about the most that a warp's own mma instructions reach on any GPU, and what
 * the shuffles that replace them before sm_80 do. */
enum { MOST_WARP_INT8_RATE = 2048, SHUFFLED_INT8_RATE = 128, FIRST_TENSOR_ARCHITECTURE = 80 };

bool fpi_has_fast_fp64(const struct card *card)
{
    return card->fp64_rate >= measured.fp64_rate;
}

bool fpi_has_tensor_cores(const struct card *card)
{
    return card->architecture >= FIRST_TENSOR_ARCHITECTURE;
}

/* An SM of any of these architectures makes 64 integer products in a cycle, so only their count and clock matter. */
struct speeds fpi_speeds(const struct card *card)
{
    const bool is_known = card->clock > 0 && card->bandwidth > 0 && card->fp64_rate > 0 && card->int8_rate > 0;
    if (!is_known || (card->architecture == measured.architecture && fpi_has_fast_fp64(card)))
        return (struct speeds){1, 1, 1, 1, 1, 1};

    const double clock = card->clock / measured.clock;
    const double integer = clock * card->processors / measured.processors;
    const double warp_rate =
        fpi_has_tensor_cores(card) ? fmin(card->int8_rate, MOST_WARP_INT8_RATE) : SHUFFLED_INT8_RATE;
    return (struct speeds){.clock = clock,
                           .fp64 = (double)card->fp64_rate / measured.fp64_rate,
                           .integer = integer,
                           .tensor = integer * warp_rate / MOST_WARP_INT8_RATE,
                           .library = integer * card->int8_rate / measured.int8_rate,
                           .memory = card->bandwidth / measured.bandwidth};
}
