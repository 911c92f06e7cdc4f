/* Every modular call on the hard families, with each engine, and that the families reach the rare branches. */
#include <stdint.h>

#include "abi/protocol.h"
#include "harness/integer/modular_trial.h"
#include "harness/random.h"
#include "harness/real/plan.h"
#include "harness/values.h"

/* Sets of calls. One exponent for all elements has a kernel of its own, and so counts as a call. */
enum { SHARED_POWM = MODULAR_CALLS, JOB_KINDS };
#define ON(call) (1U << (call))
enum {
    SUMS = ON(ADDMOD) | ON(SUBMOD),
    PRODUCTS = ON(MULMOD) | ON(SQRMOD),
    POWERS = ON(POWM) | ON(SHARED_POWM),
    CONVERSIONS = ON(TO_MONT) | ON(FROM_MONT),
    MONT_PRODUCTS = ON(MONT_MUL) | ON(MONT_SQR),
    PLAIN = ON(MOD) | SUMS | PRODUCTS | ON(INVERT) | POWERS,
    EVERY = PLAIN | CONVERSIONS | MONT_PRODUCTS,
    ENGINE = ON(MULMOD) | MONT_PRODUCTS | ON(POWM)
};

/* The operands that are wider than the lanes hold: up to twice, as a product is, or far beyond, which widens the lanes.
 */
enum { WIDE_R = 1, WIDE_A = 2, WIDE_B = 4, ALL_WIDE = WIDE_R | WIDE_A | WIDE_B, FAR = 8 };

/* Each call of each row costs a kernel. */
// clang-format off
static const struct row {
    struct layout layout;
    enum moduli_kind kind;
    unsigned calls, wide;
} quick_rows[] = {
    /* At effort 0, only these, which have every engine. */
    {{1, 192, BY_EXACT}, ALL_ODD, EVERY, 0},
    {{1, 64, BY_EXACT}, SOME_EVEN, PLAIN, 0},
    {{4, 512, BY_EXACT}, ALL_ODD, SUMS | MONT_PRODUCTS | ON(SHARED_POWM), 0},
    {{1, 512, BY_SAMPLES}, ALL_ODD, POWERS, 0},
    {{4, 521, BY_SAMPLES}, ALL_ODD, ON(POWM), WIDE_A},
    {{1, 384, BY_KARATSUBA}, ALL_ODD, MONT_PRODUCTS | ON(POWM), 0},
    {{2, 1088, BY_TENSOR}, ALL_ODD, ON(MONT_MUL) | ON(SHARED_POWM), 0},
    /* One lane. */
    {{1, 256, BY_EXACT}, ALL_ODD, ENGINE | ON(ADDMOD), 0},
    {{1, 256, BY_EXACT}, SM2_PRIME, PRODUCTS | ON(POWM) | ON(MONT_MUL), 0},
    {{1, 256, BY_EXACT}, P256_PRIME, PRODUCTS | ON(SHARED_POWM), 0},
    {{1, 192, BY_EXACT}, ALL_ODD, ON(MOD) | ON(MONT_MUL) | ON(INVERT) | POWERS, ALL_WIDE},
    /* Groups. */
    {{4, 512, BY_EXACT}, SOME_EVEN, ON(MULMOD) | ON(INVERT) | ON(POWM), 0},
    {{4, 512, BY_EXACT}, SOME_EVEN, ON(SUBMOD) | ON(MULMOD), ALL_WIDE},
    {{2, 192, BY_EXACT}, ALL_ODD, ON(MOD) | ON(MONT_MUL), WIDE_A | FAR},
    {{2, 521, BY_EXACT}, ALL_ODD, ON(SQRMOD) | ON(MONT_MUL) | CONVERSIONS | ON(INVERT) | ON(POWM), 0},
    {{8, 1088, BY_EXACT}, ALL_ODD, ON(MULMOD) | ON(MONT_SQR), 0},
    {{32, 4096, BY_EXACT}, ALL_ODD, ON(ADDMOD) | ON(MONT_MUL), 0},
    /* Karatsuba's products. */
    {{1, 1024, BY_KARATSUBA}, ALL_ODD, MONT_PRODUCTS | ON(POWM), 0},
    /* The tensor cores. */
    {{4, 2048, BY_TENSOR}, ALL_ODD, ENGINE, 0},
    {{2, 1088, BY_TENSOR}, SOME_EVEN, ON(SQRMOD) | ON(POWM), 0},
}, more_rows[] = {
    {{0, 64, ANY_METHOD}, ALL_ODD, ON(MONT_MUL) | ON(POWM), 0},
    {{0, 3072, ANY_METHOD}, ALL_ODD, ON(MOD) | ON(MULMOD) | ON(MONT_MUL) | ON(INVERT) | POWERS, 0},
    {{0, 20000, ANY_METHOD}, SOME_EVEN, ON(INVERT) | ON(POWM), 0},
    {{1, 521, BY_EXACT}, ALL_ODD, MONT_PRODUCTS | ON(POWM), 0},
    {{1, 1024, BY_EXACT}, ALL_ODD, ENGINE | ON(INVERT), 0},
    {{1, 384, BY_EXACT}, SOME_EVEN, PRODUCTS | ON(INVERT) | ON(POWM), 0},
    {{1, 256, BY_EXACT}, SM2_PRIME, SUMS | ON(SHARED_POWM) | ON(TO_MONT), 0},
    {{1, 256, BY_EXACT}, P256_PRIME, ON(POWM) | ON(MONT_MUL), 0},
    {{1, 256, BY_EXACT}, P256_PRIME, ON(MOD) | ON(MULMOD), ALL_WIDE},
    {{2, 256, BY_EXACT}, SM2_PRIME, ON(MULMOD) | ON(POWM), 0},
    {{1, 256, BY_EXACT}, ALL_ODD, ON(ADDMOD) | ON(SQRMOD) | ON(FROM_MONT), WIDE_A},
    {{2, 521, BY_EXACT}, ALL_ODD, ON(SUBMOD) | ON(MONT_MUL) | POWERS, WIDE_B},
    {{8, 1088, BY_EXACT}, SOME_EVEN, ON(MOD) | ON(INVERT) | ON(SHARED_POWM), WIDE_A | WIDE_R},
    {{1, 256, BY_EXACT}, SM2_PRIME, ON(MULMOD) | ON(INVERT) | ON(POWM), ALL_WIDE | FAR},
    {{1, 64, BY_EXACT}, SOME_EVEN, ON(SUBMOD) | ON(SQRMOD) | ON(INVERT), WIDE_A | FAR},
    {{4, 1088, BY_TENSOR}, ALL_ODD, ON(MULMOD) | ON(MONT_MUL), WIDE_B | FAR},
    {{2, 2048, BY_EXACT}, ALL_ODD, ON(MULMOD) | ON(POWM), 0},
    {{4, 192, BY_EXACT}, ALL_ODD, ON(MULMOD) | ON(MONT_MUL) | ON(POWM), 0},
    {{8, 4096, BY_EXACT}, ALL_ODD, ON(MULMOD) | ON(POWM) | ON(INVERT), 0},
    {{16, 2048, BY_EXACT}, ALL_ODD, ON(MULMOD) | ON(POWM) | ON(SUBMOD) | ON(INVERT), 0},
    {{32, 8200, BY_EXACT}, ALL_ODD, ON(MONT_MUL) | ON(INVERT) | ON(SHARED_POWM), 0},
    {{32, GROUP_MODULUS_BITS_MAX, BY_EXACT}, ALL_ODD, ENGINE | ON(INVERT), 0},
    {{32, GROUP_MODULUS_BITS_MAX, BY_EXACT}, SOME_EVEN, ON(MOD) | ON(SUBMOD), ALL_WIDE},
    {{1, 64, BY_SAMPLES}, ALL_ODD, ON(POWM), ALL_WIDE},
    {{1, 768, BY_SAMPLES}, ALL_ODD, ON(POWM), 0},
    {{2, 1536, BY_SAMPLES}, ALL_ODD, ON(SHARED_POWM), 0},
    {{4, 2048, BY_SAMPLES}, ALL_ODD, ON(POWM), 0},
    {{32, 4096, BY_SAMPLES}, ALL_ODD, ON(POWM), 0},
    {{1, 128, BY_KARATSUBA}, ALL_ODD, MONT_PRODUCTS | ON(POWM), ALL_WIDE},
    {{1, 256, BY_KARATSUBA}, ALL_ODD, MONT_PRODUCTS | ON(SHARED_POWM), 0},
    {{1, 512, BY_KARATSUBA}, ALL_ODD, MONT_PRODUCTS | CONVERSIONS | ON(POWM), 0},
    {{1, 640, BY_KARATSUBA}, ALL_ODD, MONT_PRODUCTS, 0},
    {{1, 768, BY_KARATSUBA}, ALL_ODD, MONT_PRODUCTS | ON(SHARED_POWM), 0},
    {{1, 896, BY_KARATSUBA}, ALL_ODD, MONT_PRODUCTS, 0},
    {{2, 1024, BY_TENSOR}, ALL_ODD, ON(MULMOD) | ON(MONT_MUL), 0},
    {{4, 2048, BY_TENSOR}, ALL_ODD, CONVERSIONS | ON(MULMOD) | ON(SHARED_POWM), ALL_WIDE},
    {{8, 4096, BY_TENSOR}, ALL_ODD, ON(MULMOD) | ON(MONT_MUL) | ON(POWM), 0},
    {{8, 3000, BY_TENSOR}, SOME_EVEN, ON(MULMOD) | ON(INVERT) | ON(SHARED_POWM), 0},
    {{16, 8192, BY_TENSOR}, ALL_ODD, ON(MULMOD) | ON(MONT_MUL) | ON(POWM), 0},
    {{32, 11000, BY_TENSOR}, ALL_ODD, ON(SQRMOD) | ON(MONT_SQR) | ON(POWM), 0},
    {{32, GROUP_MODULUS_BITS_MAX, BY_TENSOR}, ALL_ODD, ON(MULMOD) | ON(MONT_MUL) | ON(SHARED_POWM), 0},
};
// clang-format on
enum { LEAST_ROWS = 7, LEAST_ROUNDS = 6, ROUNDS = 12, MOST_ROUNDS = 400 };

static const struct row *nth_row(size_t n)
{
    if (n < (settings.effort ? LENGTH(quick_rows) : LEAST_ROWS)) return &quick_rows[n];
    if (!runs_every_layout()) return NULL;
    n -= LENGTH(quick_rows);
    return n < LENGTH(more_rows) ? &more_rows[n] : NULL;
}

struct job {
    const struct row *row;
    enum modular_call call;
    bool shared_exponent;
};

/* Microseconds for one round. */
static double budget(void)
{
    static const double budgets[] = {[ON_CPU] = 2000, [ON_EMULATOR] = 30000, [ON_CUDA] = 12000};
    return budgets[settings.backend];
}

static long wide_bits(const struct row *row)
{
    const long working = working_bits(row->layout);
    const long choices[] = {working + 1, 2 * working, working + random_boundary(working)};
    return row->wide & FAR ? 6 * working - random_between(0, 100) : choices[random_below(LENGTH(choices))];
}

static long operand_bits(const struct row *row, unsigned operand, long m_bits, bool plain)
{
    if (row->wide & operand) return wide_bits(row);
    const long working = row->layout.lanes ? working_bits(row->layout) : m_bits;
    const long choices[] = {m_bits, working, random_boundary(working)};
    return plain ? m_bits : choices[random_below(LENGTH(choices))];
}

/* As long as leaves time for a few elements. */
static long affordable_exponent(const struct job *job, long bits)
{
    if (job->row->wide & WIDE_B) return bits;
    return smaller(bits, random_between(9, 20 + (long)(budget() / 2 / product_cost(job->row->layout))));
}

static size_t affordable_count(const struct job *job, struct modular_shape shape)
{
    const struct layout layout = job->row->layout;
    double products = 2 + (double)shape.a_bits / (double)layout.width + (shape.one_modulus ? 0 : 8);
    if (job->call == POWM) products += (double)shape.b_bits;
    if (job->call == INVERT) products += 30;
    const double to_draw = 4 + (double)layout.width / 50;
    const size_t count = 3 + (size_t)(budget() / (to_draw + products * product_cost(layout)));
    return settings.effort ? count : (size_t)smaller((long)count, 70);
}

/* Even rounds have operands of the moduli's width. The moduli's own widths all round up to the same kernel. */
static struct modular_shape shape_of_round(const struct job *job, size_t round)
{
    const struct row *row = job->row;
    const bool plain = round % 2 == 0, special = row->kind == SM2_PRIME || row->kind == P256_PRIME;
    struct modular_shape shape = {.m_bits = row->layout.width};
    if (!plain && !special) shape.m_bits = radix_bits(shape.m_bits) - random_boundary(63) + 1;
    shape.r_bits = operand_bits(row, WIDE_R, shape.m_bits, plain);
    shape.a_bits = operand_bits(row, WIDE_A, shape.m_bits, plain);
    shape.b_bits = operand_bits(row, WIDE_B, shape.m_bits, plain);
    if (job->call == POWM) shape.b_bits = affordable_exponent(job, shape.b_bits);
    shape.one_modulus = special || round % 3 == 2;
    shape.one_a = round % 12 == 7;
    shape.one_b = job->call == POWM ? job->shared_exponent : round % 12 == 9;
    shape.equal_operands = round % 12 == 10 && job->call != POWM && shape.a_bits == shape.b_bits;
    shape.quiet = round % 12 >= 3 && round % 12 <= 5 && !shape.one_b;
    shape.count = affordable_count(job, shape);
    return shape;
}

static unsigned run_shape(const struct job *job, struct modular_shape shape)
{
    enum modular_target target = (enum modular_target)random_below(3);
    if (target == TO_A && (shape.one_a || shape.a_bits != shape.r_bits)) target = TO_OWN_ARRAY;
    if (target == TO_B && (shape.one_b || shape.b_bits != shape.r_bits)) target = TO_OWN_ARRAY;
    struct modular_batch batch = draw_modular_batch(job->call, job->row->layout, job->row->kind, shape);
    const unsigned rare = run_modular_batch(&batch, target);
    free_modular_batch(&batch);
    return rare;
}

static bool has_fast_reduction(const struct row *row)
{
    return row->layout.lanes == 1 && (row->kind == SM2_PRIME || row->kind == P256_PRIME);
}

static unsigned branches_of(const struct job *job)
{
    if (!on_gpu() || job->row->wide) return 0;
    if (!(ON(job->call) & PRODUCTS)) return ON(job->call) & (SUMS | MONT_PRODUCTS) ? RARE_UNREDUCED : 0;
    if (has_fast_reduction(job->row)) return RARE_SPARSE_FIX;
    return RARE_UNREDUCED | (job->call == MULMOD ? RARE_BARRETT_FIX : 0);
}

/* The rounds keep exponents short where the modulus is wide. */
static void run_full_exponents(const struct job *job)
{
    static const long widest[] = {[ON_CPU] = 4096, [ON_EMULATOR] = 521, [ON_CUDA] = GROUP_MODULUS_BITS_MAX};
    if (job->row->layout.width > widest[settings.backend] || job->row->wide || !settings.effort) return;
    struct modular_shape shape = shape_of_round(job, 0);
    shape.b_bits = shape.m_bits;
    shape.count = 2;
    struct modular_batch batch = draw_modular_batch(POWM, job->row->layout, job->row->kind, shape);
    for (size_t i = 0; i < shape.count; i++) {
        random_uniform(batch.a[i], shape.a_bits);
        random_uniform(batch.b[i], shape.b_bits);
        if (shape.one_b) mpz_set(batch.b[i], batch.b[0]);
    }
    predict_modular_batch(&batch);
    run_modular_batch(&batch, TO_OWN_ARRAY);
    free_modular_batch(&batch);
}

static void run_job(const struct job *job)
{
    /* Where even the fewest elements overrun a round's budget, a higher effort adds no rounds. */
    const bool slow = 100 * product_cost(job->row->layout) > budget();
    const size_t rounds = slow ? ROUNDS : by_effort(LEAST_ROUNDS, 2 * (size_t)ROUNDS);
    unsigned missing = branches_of(job);
    for (size_t round = 0; round < rounds || (missing && round < MOST_ROUNDS); round++)
        missing &= ~run_shape(job, shape_of_round(job, round));
    EXPECT(!missing, "%s at %ld bits never took the branches %#x of enum rare", modular_name(job->call),
           job->row->layout.width, missing);
    if (job->call == POWM) run_full_exponents(job);
}

START_TEST(calls_agree_with_gmp)
{
    const struct row *row = nth_row((size_t)_i);
    for (unsigned kind = 0; kind < JOB_KINDS; kind++) {
        if (!(row->calls & ON(kind))) continue;
        start_modular_job(row->layout, (row->wide * 4 + row->kind) * JOB_KINDS + kind);
        run_job(&(struct job){row, kind == SHARED_POWM ? POWM : (enum modular_call)kind, kind == SHARED_POWM});
    }
}
END_TEST

/* Otherwise the test above would pass with bits that are always set. */
START_TEST(uniform_residues_take_no_rare_branch)
{
    static const struct row rows[] = {{{1, 256, BY_EXACT}, ALL_ODD, 0, 0}, {{1, 256, BY_EXACT}, SM2_PRIME, 0, 0}};
    for (size_t n = 0; n < LENGTH(rows); n++) {
        start_modular_job(rows[n].layout, 1000);
        const struct modular_shape shape = {64, 256, 256, 256, 256, .one_modulus = rows[n].kind == SM2_PRIME};
        struct modular_batch batch = draw_modular_batch(MULMOD, rows[n].layout, rows[n].kind, shape);
        for (size_t i = 0; i < shape.count; i++) {
            if (!shape.one_modulus) random_uniform(batch.m[i], 256);
            mpz_setbit(batch.m[i], 0);
            mpz_setbit(batch.m[i], 255);
            random_uniform(batch.a[i], 255);
            random_uniform(batch.b[i], 255);
        }
        predict_modular_batch(&batch);
        const unsigned taken = run_modular_batch(&batch, TO_OWN_ARRAY);
        EXPECT(taken == 0, "uniform residues took the branches %#x", taken);
        free_modular_batch(&batch);
    }
}
END_TEST

/* ---- What the families aim at ---- */

enum modular_aim { UNDER_M, EXACTLY_M, BETWEEN_M_AND_R, AT_LEAST_R, NO_INVERSE, GCD_WITH_LOW_WORD_1, AIMS };

/* Where (a b + q m) / R falls, for the q that makes it whole. */
static enum modular_aim place_before_subtraction(mpz_srcptr a, mpz_srcptr b, mpz_srcptr m, long bits)
{
    mpz_t t, q;
    mpz_inits(t, q, NULL);
    mpz_setbit(q, bits);
    mpz_invert(q, m, q);
    mpz_mul(t, a, b);
    mpz_mul(q, q, t);
    mpz_neg(q, q);
    mpz_fdiv_r_2exp(q, q, bits);
    mpz_addmul(t, q, m);
    mpz_fdiv_q_2exp(t, t, bits);
    const int order = mpz_cmp(t, m);
    const bool fits = fits_in(t, bits);
    mpz_clears(t, q, NULL);
    if (order <= 0) return order ? UNDER_M : EXACTLY_M;
    return fits ? BETWEEN_M_AND_R : AT_LEAST_R;
}

START_TEST(families_reach_their_aims)
{
    enum { BITS = 1024, CASES = 6000 };
    const struct layout layout = {4, BITS, BY_EXACT};
    start_modular_job(layout, 1001);
    const struct modular_shape shape = {.count = CASES, .r_bits = BITS, .a_bits = BITS, .b_bits = BITS, .m_bits = BITS};
    struct modular_batch products = draw_modular_batch(MONT_MUL, layout, ALL_ODD, shape);
    struct modular_batch inverses = draw_modular_batch(INVERT, layout, SOME_EVEN, shape);
    size_t reached[AIMS] = {0};
    mpz_t gcd;
    mpz_init(gcd);
    for (size_t i = 0; i < CASES; i++) {
        if (mpz_cmp(products.a[i], products.m[i]) < 0 && mpz_cmp(products.b[i], products.m[i]) < 0)
            reached[place_before_subtraction(products.a[i], products.b[i], products.m[i], BITS)]++;
        mpz_gcd(gcd, inverses.a[i], inverses.m[i]);
        if (mpz_cmp_ui(gcd, 1) != 0) reached[(uint32_t)mpz_get_ui(gcd) == 1 ? GCD_WITH_LOW_WORD_1 : NO_INVERSE]++;
    }
    for (int aim = 0; aim < AIMS; aim++)
        EXPECT(reached[aim] >= CASES / 200, "only %zu of %d cases have aim %d", reached[aim], CASES, aim);
    mpz_clear(gcd);
    free_modular_batch(&products);
    free_modular_batch(&inverses);
}
END_TEST

void add_tests(TCase *tests)
{
    for (int n = 0; nth_row((size_t)n); n++)
        if (in_shard((size_t)n)) tcase_add_loop_test(tests, calls_agree_with_gmp, n, n + 1);
    if (on_gpu() && in_shard(0)) tcase_add_test(tests, uniform_residues_take_no_rare_branch);
    if (!on_gpu() && in_shard(0)) tcase_add_test(tests, families_reach_their_aims);
}
