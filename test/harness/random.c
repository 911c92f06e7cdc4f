#include "harness/random.h"

#include "harness/suite.h"
#include "harness/values.h"

static uint64_t state;
static long lane_bits;

void random_restart(uint64_t stream)
{
    state = settings.seed;
    state = random_word() ^ stream;
    state = random_word();
    lane_bits = 128;
}

void random_restart_for(const char *name, size_t length, uint64_t stream)
{
    for (size_t i = 0; i < length; i++) stream = stream * 131 + (unsigned char)name[i];
    random_restart(stream);
}

void random_set_lane_bits(long bits)
{
    lane_bits = bits;
}

/* SplitMix64. */
uint64_t random_word(void)
{
    state += 0x9e3779b97f4a7c15U;
    uint64_t word = state;
    word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9U;
    word = (word ^ (word >> 27)) * 0x94d049bb133111ebU;
    return word ^ (word >> 31);
}

size_t random_below(size_t limit)
{
    return limit ? random_word() % limit : 0;
}

long random_between(long low, long high)
{
    return high <= low ? low : low + (long)random_below((size_t)(high - low + 1));
}

bool random_coin(void)
{
    return random_word() & 1;
}

int random_sign(void)
{
    return random_coin() ? 1 : -1;
}

mpfr_rnd_t random_direction(void)
{
    return random_coin() ? MPFR_RNDZ : MPFR_RNDA;
}

fpa_rm_t random_mode(void)
{
    return modes[random_below(MODES)];
}

long random_unit(void)
{
    const long units[] = {32, 64, lane_bits};
    return units[random_below(LENGTH(units))];
}

long random_boundary(long limit)
{
    const long unit = random_unit();
    const long multiple = unit * random_between(0, limit / unit);
    const long choices[] = {multiple, multiple + random_between(-2, 2), limit - random_between(0, 2)};
    const size_t choice = random_below(LENGTH(choices) + 1);
    if (choice < LENGTH(choices) && choices[choice] >= 1 && choices[choice] <= limit) return choices[choice];
    return random_between(1, limit);
}

static mp_limb_t extreme_word(int bits)
{
    const mp_limb_t half = (mp_limb_t)1 << (bits - 1);
    const mp_limb_t words[] = {0, 1, half - 1, half, half + 1, 2 * (half - 1), 2 * (half - 1) + 1};
    return words[random_below(LENGTH(words))];
}

static mp_limb_t uniform_limb(void)
{
    return random_word();
}

static mp_limb_t extreme_limb(void)
{
    return extreme_word(64);
}

static mp_limb_t extreme_halves(void)
{
    const mp_limb_t high = extreme_word(32);
    return high << 32 | extreme_word(32);
}

/* Words are counted from the top, as they are in a stored significand. */
static void fill_limbs(mpz_ptr z, long bits, mp_limb_t (*next)(void))
{
    const long count = bits / 64 + 1;
    mp_limb_t *limbs = mpz_limbs_write(z, count);
    for (long i = 0; i < count; i++) limbs[i] = next();
    mpz_limbs_finish(z, count);
    mpz_fdiv_q_2exp(z, z, count * 64 - bits);
}

void random_uniform(mpz_ptr z, long bits)
{
    fill_limbs(z, bits, uniform_limb);
}

static void extreme_words(mpz_ptr z, long bits)
{
    fill_limbs(z, bits, random_coin() ? extreme_limb : extreme_halves);
}

void random_edge(mpz_ptr z, long bits)
{
    const size_t choice = random_below(3);
    mpz_set_ui(z, choice == 0);
    if (choice == 1) set_ones(z, bits);
    mpz_setbit(z, bits - 1);
}

/* Each step complements everything under a boundary. */
static void runs(mpz_ptr z, long bits)
{
    mpz_t mask;
    mpz_init(mask);
    set_ones(z, bits);
    for (long i = random_between(1, 6); i > 0; i--) {
        set_ones(mask, bits - random_boundary(bits));
        mpz_xor(z, z, mask);
    }
    mpz_clear(mask);
}

static void few_set_bits(mpz_ptr z, long bits)
{
    mpz_set_ui(z, 0);
    for (long i = random_between(1, 2); i > 0; i--) mpz_setbit(z, bits - random_boundary(bits));
}

static void one_clear_bit(mpz_ptr z, long bits)
{
    set_ones(z, bits);
    mpz_clrbit(z, bits - random_boundary(bits));
}

void random_pattern(mpz_ptr z, long bits)
{
    static void (*const kinds[])(mpz_ptr, long) = {random_uniform, random_uniform, random_edge,  extreme_words,
                                                   extreme_words,  runs,           few_set_bits, one_clear_bit};
    kinds[random_below(LENGTH(kinds))](z, bits);
    mpz_setbit(z, bits - 1);
}

void random_significand(mpfr_ptr x, mpfr_exp_t exponent)
{
    mpz_t z;
    mpz_init(z);
    random_pattern(z, mpfr_get_prec(x));
    set_significand(x, z, exponent);
    mpz_clear(z);
}
