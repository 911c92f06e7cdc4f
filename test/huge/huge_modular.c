/* The modular calls where the moduli, or any other operand, are too wide for the batch kernels. */
#include <string.h>

#include "harness/integer/huge_trial.h"
#include "harness/integer/modular_trial.h"
#include "harness/random.h"
#include "harness/real/plan.h"
#include "harness/refusal.h"
#include "harness/values.h"

enum { LEAST_MODULUS = GROUP_MODULUS_BITS_MAX + 1, LEAST_HUGE = GROUP_BITS_MAX + 1 };

static struct huge_trial modular_trial(const char *name, enum modular_call call, size_t count, long r_bits, long a_bits,
                                       long b_bits, long m_bits)
{
    return (struct huge_trial){name, modular_name(call) + strlen("mpa_"), count,
                               .shape = {{r_bits, 0}, {a_bits, b_bits}}, .m_bits = m_bits};
}

/* Runs the trial on the families of the batch kernels. */
static void run_on_families(struct huge_trial *trial, enum modular_call call, bool even)
{
    const struct modular_shape shape = {.count = trial->count,
                                        .r_bits = trial->shape.results[0],
                                        .a_bits = trial->shape.sources[0],
                                        .b_bits = trial->shape.sources[1],
                                        .m_bits = trial->m_bits,
                                        .one_modulus = trial->scalars & SCALAR_M};
    struct modular_batch batch = draw_modular_batch(call, (struct layout){0, trial->m_bits, ANY_METHOD},
                                                    even && !is_montgomery(call) ? SOME_EVEN : ALL_ODD, shape);
    init_huge_trial(trial);
    for (size_t n = 0; n < trial->count; n++) {
        mpz_swap(trial->a[n], batch.a[n]);
        mpz_swap(trial->b[n], batch.b[n]);
        mpz_swap(trial->m[n], batch.m[n]);
    }
    free_modular_batch(&batch);
    run_huge_trial(trial);
}

static long exponent_bits(void)
{
    return random_between(1, by_backend(40, 5, 70));
}

/* Every other round has all widths equal. */
static void try_huge_moduli(enum modular_call call, size_t round)
{
    static const long widths[] = {LEAST_MODULUS, LEAST_MODULUS + 63, LEAST_MODULUS + QUAD_SPAN - 1, 40001, LEAST_HUGE};
    start_huge_job(modular_name(call), round);
    const long m_bits = widths[random_below(LENGTH(widths) - (settings.backend == ON_EMULATOR))];
    long bits[3];
    for (size_t i = 0; i < LENGTH(bits); i++) bits[i] = round % 2 ? random_mixed_width(3 * m_bits) : m_bits;
    struct huge_trial trial = modular_trial("huge moduli", call, (size_t)random_between(2, by_backend(4, 2, 9)),
                                            bits[0], bits[1], call == POWM ? exponent_bits() : bits[2], m_bits);
    const enum passing passing = (enum passing)((round + call) % PASSINGS);
    if (call != POWM || passing != FROM_ONE_SOURCE) choose_passing(&trial, passing);
    if (random_coin()) trial.scalars |= SCALAR_M;
    run_on_families(&trial, call, random_coin());
}

/* One of the result and the operands is huge, in turn. Each width of moduli costs a kernel that prepares them. */
static void try_narrow_moduli(enum modular_call call, size_t round)
{
    static const long widths[] = {190, 61, GROUP_MODULUS_BITS_MAX};
    start_huge_job(modular_name(call), ~round);
    const long m_bits = widths[random_below(settings.backend == ON_EMULATOR ? 1 : LENGTH(widths))];
    long bits[] = {m_bits, m_bits, call == POWM ? exponent_bits() : m_bits};
    bits[(round + call) % (has_two_operands(call) && call != POWM ? 3 : 2)] = random_huge_width(TILE_SPAN + ROW_SPAN);
    struct huge_trial trial = modular_trial("narrow moduli", call, (size_t)random_between(2, by_backend(4, 2, 9)),
                                            bits[0], bits[1], bits[2], m_bits);
    if (random_coin()) trial.scalars |= SCALAR_M;
    run_on_families(&trial, call, random_coin());
}

START_TEST(every_call_agrees_with_gmp)
{
    for (enum modular_call call = MOD; call < MODULAR_CALLS; call++) {
        if (!in_shard(call)) continue;
        for (size_t round = 0; round < by_effort(1, by_backend(2, 1, 4) * PASSINGS); round++)
            try_huge_moduli(call, round);
        for (size_t round = 0; round < by_effort(1, by_backend(3, 3, 9)); round++) try_narrow_moduli(call, round);
    }
}
END_TEST

/* Sets the nth of 1, 2, 3, a power of two, its neighbour, all ones, a short one, and uniform odd ones. */
static void set_modulus(mpz_ptr m, long bits, size_t n)
{
    random_uniform(m, n == 6 ? bits / 3 : bits);
    mpz_setbit(m, 0);
    if (n < 3) mpz_set_ui(m, n + 1);
    if (n == 3 || n == 4) set_near_power(m, bits - 1, (long)n - 3);
    if (n == 5) set_ones(m, bits);
}

/* Operands of all ones give the longest quotients, and m - 1 the largest reduced products. */
START_TEST(extreme_moduli_in_one_array)
{
    static const enum modular_call calls[] = {MULMOD, SUBMOD, ADDMOD, INVERT, MONT_MUL};
    const long bits = _i ? (1L << 21) + 77 : LEAST_MODULUS + QUAD_SPAN - 1;
    for (size_t i = 0; i < (_i ? 2 : LENGTH(calls)); i++) {
        struct huge_trial trial = modular_trial("extreme moduli", calls[i], 8, bits, bits, bits, bits);
        init_huge_trial(&trial);
        for (size_t n = 0; n < trial.count; n++) {
            set_modulus(trial.m[n], bits, n);
            if (is_montgomery(calls[i])) mpz_setbit(trial.m[n], 0);
            mpz_sub_ui(trial.a[n], trial.m[n], 1);
            mpz_set(trial.b[n], trial.a[n]);
            if (random_coin()) set_ones(trial.a[n], bits);
            if (random_coin()) set_ones(trial.b[n], bits);
        }
        run_huge_trial(&trial);
    }
}
END_TEST

/* The emulator has time for the first few. The base of the first element is 0, for 0^0. */
START_TEST(shared_and_separate_exponents)
{
    static const char *const exponents[] = {"0",
                                            "1",
                                            "10001",
                                            "2",
                                            "ffffffffffffffffff",
                                            "100000000000000000000000000000001",
                                            "9e3779b97f4a7c15f39cc0605cedc834"};
    const size_t count = settings.backend == ON_EMULATOR ? 3 : LENGTH(exponents);
    for (size_t shared = 0; shared <= count; shared++) {
        struct huge_trial trial =
            modular_trial("stated exponents", POWM, shared < count ? 2 : count, LEAST_MODULUS, LEAST_MODULUS,
                          settings.backend == ON_EMULATOR ? 17 : 129, LEAST_MODULUS);
        trial.scalars = (shared < count ? SCALAR_B : 0) | (shared % 2 ? SCALAR_M : 0);
        init_huge_trial(&trial);
        for (size_t n = 0; n < trial.count; n++) {
            if (n > 0) random_uniform(trial.a[n], LEAST_MODULUS);
            mpz_set_str(trial.b[n], exponents[shared < count ? shared : n], 16);
            random_full_integer(trial.m[n], LEAST_MODULUS);
        }
        run_huge_trial(&trial);
    }
}
END_TEST

/* The variants are short values in a huge array, and then values that fill it, shared and separate. */
START_TEST(a_huge_exponent_with_a_narrow_modulus)
{
    struct huge_trial trial = modular_trial("a huge exponent", POWM, 2, 190, 190, LEAST_HUGE, 190);
    if (_i == 1) trial.scalars = SCALAR_B;
    init_huge_trial(&trial);
    for (size_t n = 0; n < trial.count; n++) {
        random_uniform(trial.a[n], 190);
        const long length = _i ? LEAST_HUGE - 700 * (long)n : 9 * (long)n;
        random_uniform(trial.b[n], length);
        if (length) mpz_setbit(trial.b[n], length - 1);
        set_modulus(trial.m[n], 190, 7);
        if (_i == 2 && n == 1) mpz_clrbit(trial.m[n], 0);
    }
    run_huge_trial(&trial);
}
END_TEST

START_TEST(zero_and_even_moduli_are_refused_with_their_index)
{
    enum { COUNT = 4 };
    mpz_t *values = new_integers(COUNT);
    for (size_t n = 0; n < COUNT; n++) set_near_power(values[n], LEAST_MODULUS - 1, n != 3);
    mpa_t x;
    mpa_mod_t m;
    upload_integers(x, values, COUNT, LEAST_MODULUS);
    CALL(mpa_mod_init(m, x));
    REFUSED(mpa_to_mont(x, x, m), FPA_EDOMAIN, "3");
    REFUSED(mpa_mont_mul(x, x, x, m), FPA_EDOMAIN, "3");
    expect_huge(x, values, "the destination of a refused call");
    mpa_mod_clear(m);
    mpz_set_ui(values[2], 0);
    CALL(mpa_set_mpz(x, values));
    REFUSED(mpa_mod_init(m, x), FPA_EDOMAIN, "2");
    mpa_clear(x);
    free_integers(values, COUNT);
}
END_TEST

START_TEST(a_batch_crosses_a_chunk)
{
    const long bits = GROUP_BITS_MAX + 5;
    struct huge_trial trial = modular_trial("chunks", _i ? POWM : MULMOD, PRODUCT_CHUNK / (GROUP_BITS_MAX / 8) + 3,
                                            bits, bits, _i ? 2 : bits, bits);
    if (_i) trial.scalars = SCALAR_M;
    init_huge_trial(&trial);
    for (size_t n = 0; n < trial.count; n++) {
        random_uniform(trial.a[n], bits);
        random_uniform(trial.b[n], trial.shape.sources[1]);
        random_full_integer(trial.m[n], n % 2 ? random_boundary(bits) : bits);
    }
    run_huge_trial(&trial);
}
END_TEST

/* The last modulus, in a chunk of its own, makes the others' reciprocals look longer than they are. */
START_TEST(chunks_of_moduli_differ_in_length)
{
    enum { BITS = LEAST_MODULUS + 127, COUNT = PRODUCT_CHUNK / (BITS / 8) + 1, DIVIDEND = 2 * BITS + 127 };
    struct huge_trial trial = modular_trial("lengths by chunk", MOD, COUNT, BITS, DIVIDEND, 1, BITS);
    init_huge_trial(&trial);
    for (size_t n = 0; n < COUNT; n++) {
        set_near_power(trial.m[n], n < COUNT - 1 ? BITS : BITS - 2, n < COUNT - 1 ? -2 : 0);
        set_near_power(trial.a[n], DIVIDEND, -1);
        mpz_tdiv_q(trial.a[n], trial.a[n], trial.m[n]);
        mpz_mul(trial.a[n], trial.a[n], trial.m[n]);
    }
    run_huge_trial(&trial);
}
END_TEST

void add_tests(TCase *tests)
{
    size_t jobs = 0;
    tcase_add_test(tests, every_call_agrees_with_gmp);
    add_job(tests, extreme_moduli_in_one_array, 0, &jobs);
    add_job(tests, shared_and_separate_exponents, 0, &jobs);
    add_job(tests, zero_and_even_moduli_are_refused_with_their_index, 0, &jobs);
    for (int n = 0; n < (settings.effort ? 3 : 1); n++) add_job(tests, a_huge_exponent_with_a_narrow_modulus, n, &jobs);
    if (settings.backend != ON_CUDA || settings.effort == 0) return;
    add_job(tests, extreme_moduli_in_one_array, 1, &jobs);
    add_job(tests, chunks_of_moduli_differ_in_length, 0, &jobs);
    for (int n = 0; n < 2; n++) add_job(tests, a_batch_crosses_a_chunk, n, &jobs);
}
