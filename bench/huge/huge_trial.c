#include "huge/huge_trial.h"

#include <errno.h>
#include <omp.h>
#include <stdlib.h>

#include "harness/fail.h"
#include "harness/timing.h"

enum { WORD_BITS = 32 };

/* Each of GMP's threads works through this many bits of a batch in a run, so that starting it does not show. */
enum { THREAD_BITS = 1 << 22 };

struct trial {
    const struct huge_shape *shape;
    const struct huge_op *op;
    size_t count;
    struct huge_arrays *arrays;

    int threads, repeats;         /* of GMP */
    mpz_t (*numbers)[HUGE_ROLES]; /* for each of those threads */
};

/* ---- Operands ---- */

/* Too little memory leaves a row out. Any other failure ends the program. */
static bool has_room(fpa_status_t status)
{
    if (status != FPA_ENOMEM) require(status);
    return status == FPA_OK;
}

static uint64_t width_of(const struct trial *trial, int role)
{
    const struct huge_shape *shape = trial->shape;
    if (shape->b_bits && role == HUGE_B) return shape->b_bits;
    if (shape->b_bits && role == HUGE_R && shape->operation == HUGE_MUL) return shape->bits + shape->b_bits;
    return trial->op->widths[role].times * shape->bits + trial->op->widths[role].plus;
}

/* The results start random too, so that a part that is not written shows. */
static bool make_arrays(const struct trial *trial)
{
    for (int role = 0; role < HUGE_ROLES; role++) {
        if (!width_of(trial, role)) continue;
        if (!has_room(mpa_init(trial->arrays->of[role], trial->count, width_of(trial, role)))) return false;
        if (!has_room(mpa_urandom(trial->arrays->of[role], (uint64_t)role + 1))) return false;
    }
    return true;
}

/* Flips random bits of b in one word of every `words`. The mask of those words doubles at each step. */
static void break_chains(mpa_ptr b, uint64_t words)
{
    mpa_t mask, other;
    require(mpa_init(mask, 1, mpa_bits(b)));
    set_bits(mask, UINT32_MAX, 0);
    require(mpa_init(other, 1, mpa_bits(b)));
    for (uint64_t reach = WORD_BITS * words; reach < mpa_bits(b); reach *= 2) {
        require(mpa_mul_2exp(other, mask, reach));
        require(mpa_ior(mask, mask, other));
    }
    require(mpa_urandom(other, words));
    require(mpa_and(mask, mask, other));
    require(mpa_xor(b, b, mask));
    mpa_clear(mask);
    mpa_clear(other);
}

/* A carry passes where the bits of a and b differ, and a borrow where they agree. One starts at the lowest bit if b has
 * it set, and a too for a sum, but not for a difference. */
static void make_carries(const struct huge_shape *shape, mpa_ptr a, mpa_ptr b)
{
    set_bits(a, 1, 0);
    if (shape->operation == HUGE_SUB) {
        require(mpa_set(b, a));
        if (shape->carries == WHOLE_CARRIED) require(mpa_sub_ui(a, a, 1));
    } else {
        require(mpa_xor(b, a, a));
        require(mpa_sub_ui(b, b, 1));
        require(mpa_xor(b, b, a));
        if (shape->carries == WHOLE_CARRIED) set_bits(b, 1, 0);
    }
    if (shape->carries == CHAINS) break_chains(b, shape->chain_words);
}

/* ---- GMP ---- */

/* The element that a thread has. They reach from the first to the last. */
static size_t position_of(const struct trial *trial, int thread)
{
    return trial->threads > 1 ? (size_t)thread * (trial->count - 1) / (size_t)(trial->threads - 1) : 0;
}

static void run_gmp(const void *context)
{
    const struct trial *trial = context;
#pragma omp parallel for schedule(static) if (trial->threads > 1)
    for (int thread = 0; thread < trial->threads; thread++)
        for (int i = 0; i < trial->repeats; i++) trial->op->gmp(trial->numbers[thread]);
}

static double time_gmp(struct trial *trial, double budget)
{
    trial->threads = trial->shape->batch ? omp_get_max_threads() : 1;
    trial->repeats = trial->shape->batch ? (int)((THREAD_BITS - 1) / trial->shape->bits) + 1 : 1;
    trial->numbers = allocate((size_t)trial->threads, sizeof *trial->numbers);
    for (int thread = 0; thread < trial->threads; thread++) {
        for (int role = 0; role < HUGE_ROLES; role++) {
            mpz_ptr number = trial->numbers[thread][role];
            mpz_init(number);
            if (role < HUGE_R && width_of(trial, role))
                require(mpa_get_at(number, trial->arrays->of[role], position_of(trial, thread)));
        }
    }
    if (trial->op->traffic) run_gmp(trial); /* touching new pages would take longer than such an operation */
    return trial->threads * trial->repeats / time_job((struct job){.run = run_gmp, .context = trial}, budget);
}

static bool agrees_with_gmp(const struct trial *trial)
{
    bool right = true;
    for (int thread = 0; thread < trial->threads; thread++) {
        mpz_t *v = trial->numbers[thread];
        for (int role = HUGE_R; role < (trial->op->s_is_for_check ? HUGE_S : HUGE_ROLES); role++) {
            if (!width_of(trial, role)) continue;
            mpz_fdiv_r_2exp(v[role], v[role], width_of(trial, role));
            require(mpa_get_at(v[HUGE_A], trial->arrays->of[role], position_of(trial, thread)));
            right = right && mpz_cmp(v[HUGE_A], v[role]) == 0;
        }
    }
    return right;
}

/* ---- Residues ---- */

/* On the back end, since a number of a GiB takes a thousand times as long to fetch. */
static void take_residues(uint64_t *residues, mpa_srcptr x, uint64_t p)
{
    mpa_t remainders;
    require(mpa_init(remainders, mpa_count(x), 64));
    require(mpa_divrem_ui(NULL, remainders, x, p));
    require(mpa_get_ui(residues, remainders));
    mpa_clear(remainders);
}

bool residues_are_right(uint64_t bits)
{
    mpa_t x;
    mpz_t value;
    mpz_init(value);
    require(mpa_init(x, 1, bits));
    require(mpa_urandom(x, 0));
    require(mpa_get_at(value, x, 0));
    bool right = mpz_sgn(value) != 0;
    for (int i = 0; i < CHECK_PRIMES; i++) {
        uint64_t residue = 0;
        take_residues(&residue, x, check_primes[i]);
        right = right && residue == mpz_fdiv_ui(value, check_primes[i]);
    }
    mpa_clear(x);
    mpz_clear(value);
    return right;
}

static uint64_t power_of_two(uint64_t exponent, uint64_t p)
{
    mpz_t power, modulus;
    mpz_init_set_ui(power, 2);
    mpz_init_set_ui(modulus, p);
    mpz_powm_ui(power, power, exponent, modulus);
    const uint64_t residue = mpz_get_ui(power);
    mpz_clears(power, modulus, NULL);
    return residue;
}

static bool all_congruent(const struct trial *trial, uint64_t p, bool overflowed)
{
    uint64_t *of[HUGE_ROLES];
    for (int role = 0; role < HUGE_ROLES; role++) {
        of[role] = allocate(trial->count, sizeof *of[role]);
        if (role != HUGE_M && width_of(trial, role)) take_residues(of[role], trial->arrays->of[role], p);
    }
    const uint64_t wrap = overflowed ? power_of_two(trial->shape->bits, p) : 0;
    bool right = true;
    for (size_t i = 0; right && i < trial->count; i++)
        right = trial->op->congruent(&(struct residues){p, of[HUGE_A][i], of[HUGE_B][i], of[HUGE_R][i], of[HUGE_S][i],
                                                        wrap, trial->arrays->host});
    for (int role = 0; role < HUGE_ROLES; role++) free(of[role]);
    return right;
}

/* ---- The trial ---- */

static bool results_are_right(const struct trial *trial)
{
    unsigned flags = 0;
    require(fpa_get_flags(&flags));
    const bool overflowed = flags & FPA_FLAG_OVERFLOW;
    const enum carries carries = trial->shape->carries;
    bool right = carries == WHOLE_CARRIED ? overflowed : carries != WHOLE_IDLE || !overflowed;
    right = right && agrees_with_gmp(trial) && (!trial->op->holds || trial->op->holds(trial->arrays));
    for (int i = 0; right && trial->op->congruent && i < CHECK_PRIMES; i++)
        right = all_congruent(trial, check_primes[i], overflowed);
    if (!right)
        fprintf(stderr, "%s: %s at %lu bits is wrong\n", program_invocation_short_name, trial->op->name,
                (unsigned long)trial->shape->bits);
    return right;
}

static void run_library(const void *context)
{
    const struct trial *trial = context;
    require(trial->op->call(trial->arrays));
}

static struct huge_result measure(struct trial *trial, double budget)
{
    struct huge_result result = {.right = true};
    if (!make_arrays(trial)) return result;
    if (trial->op->prepare) trial->op->prepare(trial->arrays);
    if (trial->shape->carries != RANDOM_CARRIES)
        make_carries(trial->shape, trial->arrays->of[HUGE_A], trial->arrays->of[HUGE_B]);
    require(fpa_clear_flags());
    if (!has_room(trial->op->call(trial->arrays))) return result;

    struct job job = {.run = run_library, .context = trial};
    time_jobs(&job, 1, budget);
    result.seconds = job.seconds;
    if (trial->shape->gmp) result.gmp_rate = time_gmp(trial, budget);
    result.right = results_are_right(trial);
    return result;
}

struct huge_result run_huge_trial(const struct huge_shape *shape, double budget)
{
    struct huge_arrays arrays = {.order = 2};
    struct trial trial = {shape, &huge_operations[shape->operation], shape->batch ? shape->batch : 1,
                          .arrays = &arrays};
    mpz_init(arrays.host);
    const struct huge_result result = measure(&trial, budget);
    for (int role = 0; role < HUGE_ROLES; role++) {
        mpa_clear(arrays.of[role]);
        for (int thread = 0; thread < trial.threads; thread++) mpz_clear(trial.numbers[thread][role]);
    }
    free(trial.numbers);
    mpa_mod_clear(arrays.mod);
    mpz_clear(arrays.host);
    return result;
}
