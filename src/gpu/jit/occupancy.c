#include "gpu/jit/occupancy.h"

#include <limits.h>

/* The measured GPUs have 228 KiB for each SM, and their block sizes are known to be good. */
enum { AMPLE_SHARED = 200 << 10 };

/* An SM gives out shared memory in multiples of at most this many bytes. */
enum { SHARED_UNIT = 256 };

/* A kernel that needs much shared memory has long slices, and so registers for no more warps than this. */
enum { ENOUGH_WARPS = 16 };

static int lesser(int a, int b)
{
    return a < b ? a : b;
}

static size_t block_bytes(struct shared_need need, int warps)
{
    return need.each_warp * (size_t)warps + need.besides;
}

static bool knows_limits(const struct card *card)
{
    return card->shared_per_processor && card->threads_per_processor && card->blocks_per_processor;
}

static bool is_short_of_shared(const struct card *card)
{
    return knows_limits(card) && card->shared_per_processor < AMPLE_SHARED;
}

int fpi_resident_blocks(const struct card *card, struct shared_need need, int warps)
{
    if (block_bytes(need, warps) > card->shared_per_block) return 0;
    if (!knows_limits(card)) return INT_MAX;
    const size_t units = (block_bytes(need, warps) + card->reserved_shared + SHARED_UNIT - 1) / SHARED_UNIT;
    const int blocks = lesser(card->blocks_per_processor, card->threads_per_processor / (32 * warps));
    return units ? lesser(blocks, (int)(card->shared_per_processor / SHARED_UNIT / units)) : blocks;
}

int fpi_fitting_warps(const struct card *card, struct shared_need need, int warps)
{
    while (warps > 1 && block_bytes(need, warps) > card->shared_per_block) warps /= 2;
    return warps;
}

static int useful_warps(const struct card *card, struct shared_need need, int warps)
{
    return lesser(warps * fpi_resident_blocks(card, need, warps), ENOUGH_WARPS);
}

int fpi_best_warps(const struct card *card, struct shared_need need, int warps)
{
    int best = fpi_fitting_warps(card, need, warps);
    if (!is_short_of_shared(card)) return best;
    for (int fewer = best / 2; fewer > 0; fewer /= 2)
        if (useful_warps(card, need, fewer) > useful_warps(card, need, best)) best = fewer;
    return best;
}

int fpi_bounded_blocks(const struct card *card, struct shared_need need, int warps, int threads)
{
    int blocks = threads / (32 * warps);
    if (is_short_of_shared(card)) blocks = lesser(blocks, fpi_resident_blocks(card, need, warps));
    return blocks > 1 ? blocks : 1;
}
