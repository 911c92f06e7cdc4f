/* Quotients, roots and greatest common divisors of huge integers. */
#include "harness/integer/huge_trial.h"
#include "harness/random.h"
#include "harness/real/plan.h"
#include "harness/values.h"

/* Newton's iteration starts from so many bits, and about doubles them at each step. */
enum { START = 8192 };

START_TEST(every_call_agrees_with_gmp)
{
    static const char *const calls[] = {"divrem", "sqrtrem", "gcd"};
    const bool gcd = find_integer_operation(calls[_i])->degree == 2;
    const size_t rounds = by_effort(PASSINGS + 1, (gcd ? 2 : by_backend(8, 8, 24)) * PASSINGS);
    const long most = gcd ? GROUP_BITS_MAX + ROW_SPAN : by_backend(3 * TILE_SPAN, TILE_SPAN + ROW_SPAN, 4 * TILE_SPAN);
    for (size_t round = 0; round < rounds; round++)
        run_random_trial(calls[_i], round, most, (size_t)(1 + round % (gcd ? 3 : by_backend(7, 3, 23))));
}
END_TEST

/* ---- Where the last correction is decided ---- */

enum { DIVISORS = 7, QUOTIENTS = 3, REMAINDERS = 2, ROOTS = 5, ROOT_REMAINDERS = 4 };

/* The ends of the reciprocal's range, and ones or zeros under a top that hides them. All have the full length, since a
 * call's shortest divisor sets its precision. */
static void set_divisor(mpz_ptr d, long bits, size_t kind)
{
    if (kind <= 1) set_near_power(d, bits - 1, (long)kind);
    if (kind == 2) set_ones(d, bits);
    if (kind == 3) set_ones(d, bits - smaller(START, bits / 2));
    if (kind == 4) {
        set_ones(d, (bits + 1) / 2);
        mpz_mul_2exp(d, d, bits / 2);
    }
    if (kind == 5) random_uniform(d, bits);
    if (kind == 6) random_full_integer(d, bits);
    mpz_setbit(d, bits - 1);
}

/* The quotient is the largest that fits, a power of two or uniform, and the remainder is 0 or d - 1. */
static void set_dividend(mpz_ptr a, mpz_srcptr d, long bits, size_t quotient, size_t remainder)
{
    const long room = larger(1, bits - (long)mpz_sizeinbase(d, 2));
    if (quotient == 0) {
        set_ones(a, bits);
        mpz_fdiv_q(a, a, d);
    }
    if (quotient == 1) set_near_power(a, room - 1, 0);
    if (quotient == 2) random_uniform(a, room);
    mpz_mul(a, a, d);
    if (remainder && mpz_sgn(a)) mpz_sub_ui(a, a, 1);
}

/* Takes `count` of the cases, spread over them all. */
static void try_quotients(long a_bits, long d_bits, size_t count)
{
    struct huge_trial trial = {"an exact quotient or one under", "divrem", count,
                               .shape = {{a_bits, d_bits}, {a_bits, d_bits}}};
    init_huge_trial(&trial);
    const size_t first = random_below(DIVISORS * QUOTIENTS * REMAINDERS);
    for (size_t n = 0; n < count; n++) {
        set_divisor(trial.b[n], d_bits, (first + n) % DIVISORS);
        set_dividend(trial.a[n], trial.b[n], a_bits, (first + n) % QUOTIENTS, (first + n) % REMAINDERS);
    }
    run_huge_trial(&trial);
}

static void try_roots(long bits, size_t count)
{
    const long half = (bits + 1) / 2;
    struct huge_trial trial = {"a square or a neighbour", "sqrtrem", count, .shape = {{half, half + 1}, {bits, 64}}};
    init_huge_trial(&trial);
    const size_t first = random_below(ROOTS * ROOT_REMAINDERS);
    for (size_t n = 0; n < count; n++) {
        mpz_ptr a = trial.a[n], s = trial.b[n];
        const size_t root = (first + n) % ROOTS, remainder = (first + n) % ROOT_REMAINDERS;
        if (root == 0) set_ones(s, bits / 2);
        if (root == 1) set_near_power(s, (bits - 1) / 2, 0);
        if (root == 2) set_near_power(s, bits / 2 - 1, 1);
        if (root >= 3) random_uniform(s, root == 3 ? bits / 2 : random_boundary(bits / 2));
        mpz_mul(a, s, s);
        if (remainder == 1) mpz_add_ui(a, a, 1);
        if (remainder == 2 && mpz_sgn(a)) mpz_sub_ui(a, a, 1);
        if (remainder == 3) mpz_addmul_ui(a, s, 2);
    }
    run_huge_trial(&trial);
}

START_TEST(quotients_of_every_proportion)
{
    enum { WIDE = GROUP_BITS_MAX + QUAD_SPAN };
    /* Dividends and divisors. */
    static const long shapes[][2] = {{2 * WIDE, WIDE},
                                     {WIDE, WIDE},
                                     {WIDE + 1, WIDE - 1},
                                     {WIDE, 2 * WIDE},
                                     {WIDE, 1},
                                     {WIDE, 64},
                                     {WIDE, 65},
                                     {WIDE, QUAD_SPAN + 1},
                                     {WIDE, START},
                                     {WIDE, START + 1},
                                     {WIDE + START, WIDE},
                                     {WIDE + START - QUAD_SPAN, WIDE},
                                     {3 * TILE_SPAN + 7, 20001},
                                     {2 * TILE_SPAN + 300, 2 * TILE_SPAN}};
    for (size_t i = 0; i < LENGTH(shapes); i++) {
        const size_t all = DIVISORS * QUOTIENTS * REMAINDERS;
        try_quotients(shapes[i][0], shapes[i][1],
                      settings.backend == ON_EMULATOR && shapes[i][0] > 2 * WIDE ? DIVISORS : all);
    }
}
END_TEST

/* An error that each step squares shows only after many, and where a step only just suffices. */
START_TEST(each_count_of_newton_steps)
{
    static const long offsets[] = {0, 1, -QUAD_SPAN, -2 * QUAD_SPAN - 1, -4 * QUAD_SPAN};
    const long most = settings.effort ? by_backend(1L << 17, 1L << 17, 1L << 21) : 1L << 16;
    for (long bits = 1L << 16; bits <= most; bits *= 2) {
        for (size_t i = 0; i < LENGTH(offsets); i++) {
            const long half = bits + offsets[i];
            const bool few = settings.backend == ON_EMULATOR || bits > 1L << 18;
            if (_i == 0) try_quotients(2 * half, half, few ? 3 : DIVISORS * REMAINDERS);
            if (_i == 1) try_roots(2 * half - (long)i % 2, few ? ROOT_REMAINDERS : ROOTS * ROOT_REMAINDERS);
        }
    }
}
END_TEST

START_TEST(a_very_long_quotient_and_root)
{
    const long bits = (1L << 25) + 12345;
    if (_i == 0) try_quotients(2 * bits, bits, 2);
    if (_i == 1) try_roots(2 * bits, 2);
    if (_i == 2) try_quotients(2 * bits, 100003, 3);
}
END_TEST

START_TEST(zeros_and_short_values_beside_full_ones)
{
    static const long lengths[] = {0, 1, 2, 64, 65, QUAD_SPAN + 1, START, GROUP_BITS_MAX + 1};
    const long bits = lengths[LENGTH(lengths) - 1];
    for (int root = 0; root < 2; root++) {
        struct huge_trial trial = {"short values", root ? "sqrtrem" : "divrem", LENGTH(lengths) + 1,
                                   .shape = {{bits, bits}, {bits, bits}}};
        init_huge_trial(&trial);
        for (size_t n = 0; n < LENGTH(lengths); n++) {
            if (!root) random_uniform(trial.a[n], bits);
            if (lengths[n]) random_full_integer(root ? trial.a[n] : trial.b[n], lengths[n]);
        }
        run_huge_trial(&trial);
    }
}
END_TEST

/* The work may follow the longest and the shortest value of a call, so here each pair of lengths has a call alone. */
START_TEST(calls_in_which_every_value_is_short)
{
    enum { BITS = GROUP_BITS_MAX + 1 };
    static const long lengths[] = {0, 1, 64, 65, QUAD_SPAN, QUAD_SPAN + 1, START + 1, BITS};
    for (size_t i = 0; i < LENGTH(lengths); i++) {
        for (size_t k = 0; k <= LENGTH(lengths); k++) {
            const bool root = k == LENGTH(lengths);
            struct huge_trial trial = {"only short values", root ? "sqrtrem" : "divrem", 2,
                                       .shape = {{BITS, BITS}, {BITS, BITS}}};
            init_huge_trial(&trial);
            for (size_t n = 0; n < trial.count; n++) {
                if (lengths[i]) random_full_integer(trial.a[n], lengths[i]);
                if (!root && lengths[k]) random_full_integer(trial.b[n], lengths[k]);
            }
            run_huge_trial(&trial);
        }
    }
}
END_TEST

START_TEST(a_batch_crosses_a_chunk)
{
    const long bits = TILE_SPAN + 5;
    struct huge_trial trial = {"chunks", _i ? "sqrtrem" : "divrem", PRODUCT_CHUNK / (TILE_SPAN / 8) + 3,
                               .shape = {{bits, bits}, {bits, bits / 2}}, .overwrites = {OWN_ARRAY, OVER_A}};
    init_huge_trial(&trial);
    draw_huge_trial(&trial);
    run_huge_trial(&trial);
}
END_TEST

void add_tests(TCase *tests)
{
    size_t jobs = 0;
    for (int n = 0; n < 3; n++) add_job(tests, every_call_agrees_with_gmp, n, &jobs);
    for (int n = 0; n < 2; n++) add_job(tests, each_count_of_newton_steps, n, &jobs);
    add_job(tests, quotients_of_every_proportion, 0, &jobs);
    add_job(tests, zeros_and_short_values_beside_full_ones, 0, &jobs);
    add_job(tests, calls_in_which_every_value_is_short, 0, &jobs);
    if (settings.backend != ON_CUDA || settings.effort == 0) return;
    for (int n = 0; n < 3; n++) add_job(tests, a_very_long_quotient_and_root, n, &jobs);
    for (int n = 0; n < 2; n++) add_job(tests, a_batch_crosses_a_chunk, n, &jobs);
}
