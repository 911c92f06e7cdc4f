/* mpa_powm_sec against GMP, on the hard cases of mpa_powm. */
#include "harness/integer/modular_trial.h"
#include "harness/random.h"
#include "harness/refusal.h"
#include "harness/values.h"

/* The widths are the moduli's, and an operand of over twice that widens the layout. */
// clang-format off
static const struct row {
    struct layout layout;
    long a_bits, e_bits;
    enum moduli_kind kind;
} rows[] = {
    {{1, 128, BY_EXACT}, 256, 128, ALL_ODD}, {{1, 40, BY_EXACT}, 500, 512, ALL_ODD},
    {{2, 300, BY_EXACT}, 1000, 45, ALL_ODD}, {{1, 256, BY_EXACT}, 700, 70, SM2_PRIME},
    {{4, 960, BY_TENSOR}, 2048, 7, ALL_ODD},
    /* On the emulator, these need a higher effort. */
    {{1, 256, BY_TRUNCATED}, 512, 256, P256_PRIME}, {{1, 512, BY_KARATSUBA}, 512, 512, ALL_ODD},
    {{0, 1024, ANY_METHOD}, 2048, 1024, ALL_ODD}, {{1, 1024, BY_TRUNCATED}, 2048, 2048, ALL_ODD},
    {{4, 2048, BY_SAMPLES}, 2048, 300, ALL_ODD}, {{16, 4096, BY_TENSOR}, 8192, 700, ALL_ODD},
    {{32, 32768, ANY_METHOD}, 65536, 20, ALL_ODD},
};
// clang-format on
enum { QUICK_ROWS = 5 };

static void run_batch(struct modular_batch batch, bool recorded)
{
    const struct modular_shape *shape = &batch.shape;
    const struct shown a = {"a", batch.a, shape->one_a ? 1 : shape->count, shape->a_bits};
    const struct shown e = {"e", batch.b, shape->one_b ? 1 : shape->count, shape->b_bits};
    const struct shown m = {"m", batch.m, shape->one_modulus ? 1 : shape->count, shape->m_bits};
    mpa_t r, public, bases, exponents;
    mpa_mod_t moduli;
    init_integer_ones(r, shape->count, shape->r_bits);
    init_integer_ones(public, shape->count, shape->r_bits);
    upload_integers(bases, a.values, a.count, a.bits);
    upload_integers(exponents, e.values, e.count, e.bits);
    init_moduli(moduli, m.values, m.count, m.bits);
    fpa_loop_t loop = {{NULL}};
    if (recorded) CALL(fpa_loop_begin(loop));
    CALL(mpa_powm_sec(r, bases, exponents, moduli));
    if (recorded) { /* with both kinds of table in one kernel */
        CALL(mpa_powm(public, bases, exponents, moduli));
        CALL(fpa_loop_end(loop));
        CALL(fpa_loop_run(loop, 2));
        EXPECT_INTEGERS(public, batch.expected, "mpa_powm beside mpa_powm_sec", a, e, m);
    }
    expect_raised(EXPECT_INTEGERS(r, batch.expected, "mpa_powm_sec", a, e, m), "mpa_powm_sec");
    fpa_loop_clear(loop);
    mpa_mod_clear(moduli);
    CLEAR_INTEGERS(r, public, bases, exponents);
    free_modular_batch(&batch);
}

START_TEST(powers_agree_with_gmp)
{
    const struct row *row = &rows[_i];
    start_modular_job(row->layout, 60);
    const bool slow = row->layout.width > 4096 || (settings.backend == ON_EMULATOR && row->layout.lanes != 1);
    for (int round = 0; round < 4; round++) {
        const struct modular_shape shape = {.count = slow ? 11 : 150,
                                            .r_bits = round == 1 ? row->layout.width - 9 : row->layout.width,
                                            .a_bits = row->a_bits,
                                            .b_bits = round == 2 ? random_between(1, row->e_bits) : row->e_bits,
                                            .m_bits = row->layout.width,
                                            .one_b = round == 1,
                                            .one_modulus = row->kind != ALL_ODD || round == 2};
        run_batch(draw_modular_batch(POWM, row->layout, row->kind, shape), round == 3 && (_i == 0 || _i == 2));
    }
}
END_TEST

/* The squares that take mpa_sqrmod's fold out of range. The fold for secrets has no branch that could show that. */
START_TEST(hard_squares_fold)
{
    enum { COUNT = 600, BITS = 256 };
    const struct layout layout = {1, BITS, BY_EXACT};
    start_modular_job(layout, 62);
    const struct modular_shape shape = {COUNT, BITS, BITS, BITS, BITS, .one_modulus = true};
    struct modular_batch batch = draw_modular_batch(SQRMOD, layout, _i ? P256_PRIME : SM2_PRIME, shape);
    const unsigned rare = run_modular_batch(&batch, TO_OWN_ARRAY);
    EXPECT(!on_gpu() || rare & RARE_SPARSE_FIX, "no fold was out of range");
    for (size_t i = 0; i < COUNT; i++) mpz_set_ui(batch.b[i], 2);
    batch.shape.b_bits = 2;
    run_batch(batch, false);
}
END_TEST

START_TEST(a_result_may_overlap_its_sources)
{
    enum { COUNT = 40, BITS = 128 };
    start_modular_job(rows[0].layout, 61);
    const struct modular_shape shape = {.count = COUNT, .r_bits = BITS, .a_bits = BITS, .b_bits = BITS, .m_bits = BITS};
    struct modular_batch batch = draw_modular_batch(POWM, rows[0].layout, ALL_ODD, shape);
    mpa_t pool, r, a, e;
    mpa_mod_t m;
    init_integer_ones(pool, 2 * (size_t)COUNT, BITS);
    CALL(mpa_init_view(a, pool, 0, COUNT, 2));
    CALL(mpa_init_view(e, pool, 2 * COUNT - 1, COUNT, -2));
    CALL(mpa_init_view(r, pool, 7, COUNT, 1));
    CALL(mpa_set_mpz(a, batch.a));
    CALL(mpa_set_mpz(e, batch.b));
    init_moduli(m, batch.m, COUNT, BITS);
    CALL(mpa_powm_sec(r, a, e, m));
    EXPECT_INTEGERS(r, batch.expected, "mpa_powm_sec on overlapping views");
    mpa_mod_clear(m);
    CLEAR_INTEGERS(pool, r, a, e);
    free_modular_batch(&batch);
}
END_TEST

START_TEST(what_cannot_be_kept_secret_is_refused)
{
    enum { COUNT = 5, BITS = 64 };
    force_lanes(0);
    mpz_t *values = new_integers(COUNT);
    for (size_t i = 0; i < COUNT; i++) mpz_set_ui(values[i], i < 3 ? 7 : 10);
    mpa_t r, huge;
    mpa_mod_t odd, even, wide;
    upload_integers(r, values, COUNT, BITS);
    CALL(mpa_init(huge, COUNT, GROUP_BITS_MAX + 1));
    init_moduli(odd, values, 1, BITS);
    init_moduli(even, values, COUNT, BITS);
    REFUSED(mpa_powm_sec(r, r, r, even), FPA_EDOMAIN, "m 3 even");
    REFUSED(mpa_powm_crt(r, r, r, r, r, even, odd), FPA_EDOMAIN, "p 3 even");
    REFUSED(mpa_powm_crt(r, r, r, r, r, odd, even), FPA_EDOMAIN, "q 3 even");
    REFUSED(mpa_powm_sec(huge, r, r, odd), FPA_ELIMIT, "r 65537 65536");
    REFUSED(mpa_powm_sec(r, huge, r, odd), FPA_ELIMIT, "a 65537 65536");
    REFUSED(mpa_powm_sec(r, r, huge, odd), FPA_ELIMIT, "e 65537 65536");
    REFUSED(mpa_powm_crt(r, huge, r, r, r, odd, odd), FPA_ELIMIT, "c 65537 65536");
    REFUSED(mpa_powm_crt(r, r, r, r, huge, odd, odd), FPA_ELIMIT, "qinv 65537 65536");
    REFUSED(mpa_powm_sec(r, NULL, r, odd), FPA_EINVAL, "a");
    REFUSED(mpa_powm_sec(r, r, NULL, odd), FPA_EINVAL, "e");
    REFUSED(mpa_powm_sec(r, r, r, NULL), FPA_EINVAL, "m");
    if (runs_every_layout()) { /* the kernels of huge moduli are many */
        init_moduli(wide, values, 1, GROUP_MODULUS_BITS_MAX + 1);
        REFUSED(mpa_powm_sec(r, r, r, wide), FPA_ELIMIT, "m 32769 32768");
        REFUSED(mpa_powm_crt(r, r, r, r, r, odd, wide), FPA_ELIMIT, "q 32769 32768");
        mpa_mod_clear(wide);
    }
    EXPECT_INTEGERS(r, values, "the destination of a refused call");
    mpa_mod_clear(odd);
    mpa_mod_clear(even);
    CLEAR_INTEGERS(r, huge);
    free_integers(values, COUNT);
}
END_TEST

void add_tests(TCase *tests)
{
    size_t jobs = 0;
    for (int n = 0; n < (runs_every_layout() ? (int)LENGTH(rows) : QUICK_ROWS); n++)
        add_job(tests, powers_agree_with_gmp, n, &jobs);
    for (int n = 0; n < 2; n++) add_job(tests, hard_squares_fold, n, &jobs);
    add_job(tests, a_result_may_overlap_its_sources, 0, &jobs);
    add_job(tests, what_cannot_be_kept_secret_is_refused, 0, &jobs);
}
