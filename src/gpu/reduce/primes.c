/* The primes of the multimodular method: the largest under 2^PRIME_BITS, in descending order. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "gpu/reduce/matrix.h"

/* A residue may exceed half its prime by 2. This margin keeps it within 2^(PRIME_BITS - 1). */
enum { PRIME_LIMIT = (1 << PRIME_BITS) - 16 };

/* This many integers under PRIME_LIMIT include at least MOST_PRIMES primes. */
enum { SIEVED = 1 << 18 };

static uint32_t primes[MOST_PRIMES];

static void sieve(void)
{
    static bool composite[SIEVED]; /* entry i is for PRIME_LIMIT - i */
    for (uint32_t factor = 2; factor * factor <= PRIME_LIMIT; factor++)
        for (uint32_t i = PRIME_LIMIT % factor; i < SIEVED; i += factor) composite[i] = true;
    for (uint32_t i = 0, count = 0; count < MOST_PRIMES; i++)
        if (!composite[i]) primes[count++] = PRIME_LIMIT - i;
}

void fpi_choose_primes(struct work *work, struct multimodular_launch *launch, uint64_t bits)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, sieve);
    const size_t most_limbs = bits / 64 + 2;
    mp_limb_t *limbs = calloc(most_limbs * sizeof *limbs + (bits / (PRIME_BITS - 1) + 1) * sizeof *primes, 1);
    if (!limbs) {
        STEP(work, FPI_FAIL(FPA_ENOMEM, "the host is out of memory"));
        return;
    }
    mp_size_t size = 1;
    uint32_t count = 0;
    for (limbs[0] = 1; mpn_sizeinbase(limbs, size, 2) <= bits; size += limbs[size] != 0)
        limbs[size] = mpn_mul_1(limbs, limbs, size, primes[count++]);
    memcpy(limbs + most_limbs, primes, count * sizeof *primes);

    const size_t words = 2 * most_limbs + count;
    uint32_t *sent = fpi_scratch(work, words * sizeof *sent);
    fpi_send(work, sent, limbs, words);
    launch->product = sent;
    launch->product_words = (uint32_t)divide_up(mpn_sizeinbase(limbs, size, 2), 32);
    launch->primes = sent ? sent + 2 * most_limbs : NULL;
    launch->prime_count = count;
    free(limbs);
}
