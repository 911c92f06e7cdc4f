/* Launches every kind of kernel, at many widths and on short and long arrays, and fails if a call is refused. On the
 * mock driver no kernel runs, so this shows only that the GPU would accept each launch. */
#include <fpa_parallel.h>
#include <mpa.h>
#include <stdlib.h>

#include "gpu/runtime/hooks.h"

enum { SHORT_COUNT = 3, LONG_COUNT = 200000, ORDER = 40, MOST_FUNCTION_BITS = 4096, MOST_MODULUS_BITS = 32768 };

static const fpa_prec_t widths[] = {53,   256,  384,  512,  768,   1024,  1200,  1536,  2048,  2560,
                                    3072, 4096, 6144, 8192, 12288, 16384, 24576, 32768, 49152, 65536};
static fpa_prec_t bits;
static int refusals;

static void note_refusal(fpa_status_t status, const char *message, void *user)
{
    (void)status, (void)user;
    fprintf(stderr, "at %ld bits: %s\n", bits, message);
    refusals++;
}

FPA_SOURCE(
    text, static void step(size_t i, mpfr_t *x) {
        mpfr_sqr(x[i], x[i], MPFR_RNDN);
        mpfr_sqrt(x[i], x[i], MPFR_RNDN);
    })

static void run_loop(fpa_ptr r, fpa_ptr a)
{
    fpa_loop_t loop;
    fpa_loop_begin(loop);
    fpa_mul(r, r, a, FPA_RNDN);
    fpa_add(a, a, r, FPA_RNDN);
    fpa_div(r, a, r, FPA_RNDN);
    fpa_loop_end(loop);
    fpa_loop_run(loop, 10);
    fpa_loop_clear(loop);
}

static void run_floats(size_t count)
{
    fpa_t r, a, total;
    fpa_init(r, count, bits);
    fpa_init(a, count, bits);
    fpa_init(total, 1, bits);
    fpa_neg(r, a);
    fpa_add(r, r, a, FPA_RNDN);
    fpa_mul(r, r, a, FPA_RNDN);
    fpa_fma(r, r, a, a, FPA_RNDN);
    fpa_div(r, r, a, FPA_RNDN);
    fpa_div(r, r, total, FPA_RNDN);
    fpa_div_ui(r, r, 3, FPA_RNDN);
    fpa_sqrt(r, a, FPA_RNDN);
    if (bits <= MOST_FUNCTION_BITS) fpa_exp(r, a, FPA_RNDN);
    fpa_sum(total, a, FPA_RNDN);
    fpa_dot(total, r, a, FPA_RNDN);
    run_loop(r, a);
    if (count == SHORT_COUNT) FPA_PARALLEL_FOR(text, step, count, FPA_WRITE(r));
    fpa_clear(r);
    fpa_clear(a);
    fpa_clear(total);
}

static void run_matrices(void)
{
    fpa_t a, c;
    fpa_init_matrix(a, ORDER, ORDER, bits);
    fpa_init_matrix(c, ORDER, ORDER, bits);
    for (enum matmul_way way = MATMUL_BY_COST; way <= MATMUL_MULTIMODULAR; way++) {
        fpi_force_matmul(way);
        fpa_matmul(c, a, a, FPA_RNDN);
    }
    fpi_force_matmul(MATMUL_BY_COST);
    fpa_solve_triangular(c, a, FPA_UNIT);
    fpa_clear(a);
    fpa_clear(c);
}

static void run_modular(mpa_ptr r, mpa_ptr a)
{
    mpa_t odd;
    mpa_mod_t modulus;
    mpz_t value;
    mpz_init_set_ui(value, 1);
    mpz_setbit(value, (mp_bitcnt_t)bits - 1);
    mpa_init(odd, 1, (uint64_t)bits);
    mpa_set_at(odd, 0, value);
    mpa_mod_init(modulus, odd);
    mpa_mulmod(r, r, a, modulus);
    mpa_mont_mul(r, r, a, modulus);
    mpa_invert(r, a, modulus);
    mpa_powm(r, r, a, modulus);
    mpa_powm_sec(r, r, a, modulus);
    mpa_mod_clear(modulus);
    mpa_clear(odd);
    mpz_clear(value);
}

static void run_integers(size_t count)
{
    mpa_t r, a, wide;
    mpa_init(r, count, (uint64_t)bits);
    mpa_init(a, count, (uint64_t)bits);
    mpa_init(wide, count, 2 * (uint64_t)bits);
    mpa_add(r, r, a);
    mpa_mul(wide, r, a);
    mpa_divrem(r, NULL, wide, a);
    if (bits <= MOST_MODULUS_BITS) {
        mpa_gcd(r, r, a);
        run_modular(r, a);
    }
    mpa_clear(r);
    mpa_clear(a);
    mpa_clear(wide);
}

static void run_huge_product(void)
{
    mpa_t a, wide;
    mpa_init(a, 1, (uint64_t)bits);
    mpa_init(wide, 1, 2 * (uint64_t)bits);
    mpa_mul(wide, a, a);
    mpa_clear(a);
    mpa_clear(wide);
}

int main(void)
{
    fpa_set_error_handler(note_refusal, NULL);
    for (size_t i = 0; i < sizeof widths / sizeof *widths; i++) {
        bits = widths[i];
        run_floats(SHORT_COUNT);
        run_floats(LONG_COUNT);
        run_matrices();
        run_integers(SHORT_COUNT);
        run_integers(LONG_COUNT);
    }
    for (bits = 1 << 17; bits <= 1 << 27; bits *= 4) run_huge_product();
    return refusals > 0;
}
