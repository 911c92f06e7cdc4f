/* The primes of the multimodular method: the largest under 2^15, in descending order, so that a residue is two bytes.
 * Elements that are too wide for them are split into pieces. */
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "gpu/reduce/multimodular.h"
#include "gpu/runtime/hooks.h"

/* The first MOST_PRIMES are over 256, as the tables need. */
enum { PRIME_LIMIT = 1 << 15, MOST_PRIMES = 3456 };

static uint32_t primes[MOST_PRIMES];
static uint32_t
    product_bits[MOST_PRIMES + 1]; /* the product of the first n primes is from 2^this to under 4 times that */
static atomic_uint forced_primes;

void fpi_gpu_limit_primes(unsigned most_primes)
{
    forced_primes = most_primes;
}

static void sieve(void)
{
    static bool composite[PRIME_LIMIT];
    for (uint32_t factor = 2; factor * factor < PRIME_LIMIT; factor++)
        for (uint32_t i = factor * factor; i < PRIME_LIMIT; i += factor) composite[i] = true;
    double bits = -0.001; /* more than the sum's rounding errors */
    for (uint32_t i = PRIME_LIMIT - 1, count = 0; count < MOST_PRIMES; i--) {
        if (composite[i]) continue;
        primes[count++] = i;
        bits += log2(i);
        product_bits[count] = (uint32_t)bits;
    }
}

/* The fewest primes whose product has more than `bits` bits. There must be enough. */
static uint32_t count_primes(uint64_t bits)
{
    uint32_t count = (uint32_t)(bits / 15);
    while (product_bits[count] < bits) count++;
    return count;
}

static void split(struct side *side, uint64_t width, uint32_t pieces)
{
    side->pieces = pieces;
    side->piece_bits = (uint32_t)divide_up(width, pieces);
    side->steps = (uint32_t)divide_up(side->piece_bits + 8, 256);
}

/* Every entry of a product of pieces is under M / 4 in magnitude, if M has more than this many bits. */
static uint64_t needed_bits(const struct multimodular_launch *launch)
{
    return (uint64_t)launch->sides[0].piece_bits + launch->sides[1].piece_bits + launch->of.term_bits + 2;
}

void fpi_choose_primes(struct multimodular_launch *launch, const uint64_t *widths, uint64_t unknown_bits)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, sieve);

    /* Both conversions keep a tile in shared memory. */
    const size_t shared = fpi_card()->shared_per_block;
    const uint64_t most_primes =
        least(forced_primes ? forced_primes : MOST_PRIMES, shared / rebuilding_bytes(1, TILE / 2) * STEP_PRIMES);
    const uint64_t most_steps = shared / (sizeof(uint32_t) * STEP_PITCH);
    struct side *sides = launch->sides;
    for (int k = 0; k < 2; k++) split(&sides[k], widths[k], 1);
    while (needed_bits(launch) > product_bits[most_primes] || most(sides[0].steps, sides[1].steps) > most_steps) {
        const int wider = sides[1].piece_bits > sides[0].piece_bits;
        split(&sides[wider], widths[wider], sides[wider].pieces + 1);
    }

    const bool joins = sides[0].pieces * sides[1].pieces > 1;
    launch->prime_count = count_primes(needed_bits(launch));
    launch->product_words = 2 * (uint32_t)divide_up(product_bits[launch->prime_count] + 2, 64);
    launch->first_chunk = joins || unknown_bits < SKIPPED_BITS ? 0 : (uint32_t)(unknown_bits - SKIPPED_BITS) / 64;
    launch->chunks = 1 + launch->product_words / 2 - launch->first_chunk;
    launch->joined_words = joins ? (side_width(&sides[0]) + side_width(&sides[1]) + launch->of.term_bits) / 32 + 1 : 0;
    const uint32_t words = joins ? launch->joined_words : 2 * (launch->chunks - 1);
    launch->total_words = launch->of.adds ? words + 4 * (uint32_t)launch->of.r.place.quads + 6 : 0;
}

void fpi_send_primes(struct work *work, struct multimodular_launch *launch)
{
    const size_t limb_count = launch->product_words / 2 + 1;
    const size_t words = 2 * limb_count + launch->prime_count;
    mp_limb_t *limbs = calloc(divide_up(words, 2), sizeof *limbs);
    if (!limbs) {
        STEP(work, FPI_FAIL(FPA_ENOMEM, "the host is out of memory"));
        return;
    }
    mp_size_t size = 1;
    limbs[0] = 1;
    for (uint32_t i = 0; i < launch->prime_count; i++) {
        limbs[size] = mpn_mul_1(limbs, limbs, size, primes[i]);
        size += limbs[size] != 0;
    }
    memcpy(limbs + limb_count, primes, launch->prime_count * sizeof *primes);

    uint32_t *sent = fpi_scratch(work, words * sizeof *sent);
    fpi_send(work, sent, limbs, words);
    launch->product = sent;
    launch->values = sent ? sent + 2 * limb_count : NULL;
    free(limbs);
}
