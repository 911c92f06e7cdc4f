/* The Lucas-Lehmer test: 2^p - 1 is prime if and only if p - 2 steps of x^2 - 2 take 4 to a multiple of it. */
#include "harness/integer/huge_integers.h"
#include "harness/integer/modular_trial.h"
#include "harness/values.h"

/* Each takes so many steps from x, an array of p + 1 bits, and leaves a value that is right modulo `mersenne`. */
typedef void (*method)(mpa_ptr x, mpz_t *mersenne, long p, long steps);

static void by_a_modular_loop(mpa_ptr x, mpz_t *mersenne, long p, long steps)
{
    mpa_t two;
    mpa_mod_t m;
    fpa_loop_t loop;
    init_moduli(m, mersenne, 1, p);
    CALL(mpa_init(two, 1, 2));
    CALL(mpa_fill_ui(two, 2));
    CALL(fpa_loop_begin(loop));
    CALL(mpa_sqrmod(x, x, m));
    CALL(mpa_submod(x, x, two, m));
    CALL(fpa_loop_end(loop));
    CALL(fpa_loop_run(loop, (uint64_t)steps));
    fpa_loop_clear(loop);
    mpa_mod_clear(m);
    mpa_clear(two);
}

/* 2^p is 1, so the bits from p up are added to those below. Twice leaves under 2^p + 8. */
static void by_plain_shifts(mpa_ptr x, mpz_t *mersenne, long p, long steps)
{
    mpa_t mask, minus_two, wide, low, high;
    upload_integers(mask, mersenne, 1, p);
    CALL(mpa_init(minus_two, 1, (uint64_t)p));
    CALL(mpa_sub_ui(minus_two, mask, 2));
    const mpa_ptr parts[] = {wide, low, high};
    for (size_t i = 0; i < LENGTH(parts); i++) CALL(mpa_init(parts[i], 1, (uint64_t)(2 * p + 2)));
    for (long step = 0; step < steps; step++) {
        CALL(mpa_sqr(wide, x));
        CALL(mpa_add(wide, wide, minus_two));
        for (int fold = 0; fold < 2; fold++) {
            CALL(mpa_and(low, wide, mask));
            CALL(mpa_div_2exp(high, wide, (uint64_t)p));
            CALL(mpa_add(fold ? x : wide, low, high));
        }
    }
    CLEAR_INTEGERS(mask, minus_two, wide, low, high);
}

static void take_steps(mpz_ptr z, method run, long p, long steps)
{
    mpz_t mersenne;
    mpz_init(mersenne);
    set_ones(mersenne, p);
    mpa_t x;
    CALL(mpa_init(x, 1, (uint64_t)p + 1));
    CALL(mpa_set_at(x, 0, z));
    run(x, &mersenne, p, steps);
    CALL(mpa_get_at(z, x, 0));
    expect_raised(0, "the Lucas-Lehmer test");
    mpz_mod(z, z, mersenne);
    mpz_clear(mersenne);
    mpa_clear(x);
}

/* Any fault makes a number look composite, so the composite's residue is checked too. GMP gave its low 64 bits. */
static const struct {
    long p;
    method run;
    uint64_t residue;
} numbers[] = {{86249, by_plain_shifts, UINT64_C(0x422c56c4f9e3f2e3)},
               {86243, by_plain_shifts, 0},
               {44497, by_a_modular_loop, 0},
               {44497, by_plain_shifts, 0}};

START_TEST(a_whole_test_gives_the_known_verdict)
{
    const long p = numbers[_i].p;
    mpz_t z;
    mpz_init_set_ui(z, 4);
    take_steps(z, numbers[_i].run, p, p - 2);
    EXPECT(numbers[_i].residue ? mpz_get_ui(z) == numbers[_i].residue : mpz_sgn(z) == 0,
           "2^%ld - 1 leaves a residue of %zu bits that ends in %#lx", p, mpz_sizeinbase(z, 2), mpz_get_ui(z));
    mpz_clear(z);
}
END_TEST

/* It starts where the terms have grown to the full width. */
START_TEST(a_few_steps_agree_with_gmp)
{
    enum { SKIPPED = 20, STEPS = 4 };
    for (size_t i = 0; i < LENGTH(numbers); i++) {
        mpz_t got, expected, mersenne;
        mpz_inits(got, mersenne, NULL);
        mpz_init_set_ui(expected, 4);
        set_ones(mersenne, numbers[i].p);
        for (int step = 0; step < SKIPPED + STEPS; step++) {
            if (step == SKIPPED) mpz_set(got, expected);
            mpz_mul(expected, expected, expected);
            mpz_sub_ui(expected, expected, 2);
            mpz_mod(expected, expected, mersenne);
        }
        take_steps(got, numbers[i].run, numbers[i].p, STEPS);
        expect_same_huge(got, expected, "a term of the Lucas-Lehmer test", i);
        mpz_clears(got, expected, mersenne, NULL);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    size_t jobs = 0;
    add_job(tests, a_few_steps_agree_with_gmp, 0, &jobs);
    if (settings.effort == 0) return;
    if (settings.backend == ON_CPU) add_job(tests, a_whole_test_gives_the_known_verdict, 3, &jobs);
    for (int n = 0; settings.backend == ON_CUDA && n < 3; n++)
        add_job(tests, a_whole_test_gives_the_known_verdict, n, &jobs);
}
