/* Runs the Miller-Rabin test of docs/reference/integers.md beside GMP's. */
#include "primes.h"

#include <stdbool.h>
#include <stdlib.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

enum { BITS = 128, SMALL_ODD_NUMBERS = 60, MOST_NUMBERS = 128 };

static const uint64_t bases[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43};

/* Composites, each with the count of leading bases that it passes. */
static const struct {
    const char *digits;
    size_t passes;
} pseudoprimes[] = {
    {"2047", 1},
    {"1194649", 1},              /* 1093^2 */
    {"4294967297", 1},           /* 2^32 + 1 */
    {"18446744073709551617", 1}, /* 2^64 + 1 */
    {"1373653", 2},
    {"25326001", 3},
    {"3215031751", 4},
    {"2152302898747", 5},
    {"3474749660383", 6},
    {"341550071728321", 8},
    {"3825123056546413051", 11},
    {"318665857834031151167461", 12},
    {"3317044064679887385961981", 13},
    /* Carmichael numbers, which pass Fermat's test to every base that is coprime to them. */
    {"561", 0},
    {"1105", 0},
    {"1729", 0},
    {"41041", 0},
    {"825265", 0},
    {"9746347772161", 0},
};

/* In several, n - 1 has a long run of low zeros. */
static const char *const primes[] = {"65537",
                                     "998244353",
                                     "0x1fffffffffffffff",
                                     "0xffffffff00000001",
                                     "0x7fffffffffffffffffffffffffffffff",
                                     "0xffffffffffffffffffffffffffffff61"};

/* The pseudoprimes come first. */
static size_t list_numbers(mpz_t *numbers)
{
    size_t count = 0;
    for (size_t i = 0; i < LENGTH(pseudoprimes); i++) mpz_init_set_str(numbers[count++], pseudoprimes[i].digits, 10);
    for (size_t i = 0; i < LENGTH(primes); i++) mpz_init_set_str(numbers[count++], primes[i], 0);
    for (size_t i = 0; i < SMALL_ODD_NUMBERS; i++) mpz_init_set_ui(numbers[count++], 45 + 2 * i);
    /* Wide primes, and the odd numbers after them. */
    for (unsigned long power = 73; power <= 80; power++, count += 2) {
        mpz_inits(numbers[count], numbers[count + 1], NULL);
        mpz_ui_pow_ui(numbers[count], 3, power);
        mpz_nextprime(numbers[count], numbers[count]);
        mpz_add_ui(numbers[count + 1], numbers[count], 2);
    }
    return count;
}

/* With every base it must agree with GMP. With fewer, it must be fooled by just the pseudoprimes that pass them. */
static bool agrees(mpz_t *numbers, size_t count, size_t base_count)
{
    uint64_t verdicts[MOST_NUMBERS];
    if (miller_rabin(verdicts, numbers, count, BITS, bases, base_count) != FPA_OK) return false;
    bool good = true;
    for (size_t i = 0; i < count; i++) {
        const bool fooled = i < LENGTH(pseudoprimes) && pseudoprimes[i].passes >= base_count;
        if (verdicts[i] == (fooled || mpz_probab_prime_p(numbers[i], 30))) continue;
        gmp_printf("%Zd gets the verdict %d from %zu bases\n", numbers[i], (int)verdicts[i], base_count);
        good = false;
    }
    return good;
}

int main(void)
{
    mpz_t numbers[MOST_NUMBERS];
    const size_t count = list_numbers(numbers);
    bool good = agrees(numbers, count, LENGTH(bases)) && agrees(numbers, count, 1);
    for (size_t n = 2; good && n < LENGTH(bases); n++) good = agrees(numbers, LENGTH(pseudoprimes), n);
    for (size_t i = 0; i < count; i++) mpz_clear(numbers[i]);
    printf("miller_rabin: %s\n", good ? "agrees with GMP" : "FAILED");
    return good ? EXIT_SUCCESS : EXIT_FAILURE;
}
