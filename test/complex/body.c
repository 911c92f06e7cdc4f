/* MPC's calls in loop bodies give what the native loop gives, and run in the kernel. */
#include <fpa_parallel.h>
#include <stdlib.h>

#include "complex/numbers.h"

/* clang-format off */
FPA_SOURCE(text,
    struct step { int mode, returned; long n; };

    static void arithmetic(size_t i, mpc_t *results, mpc_t *sources, struct step *steps)
    {
        mpc_ptr r = results[i];
        mpc_srcptr a = sources[2 * i], b = sources[2 * i + 1];
        const mpc_rnd_t rnd = steps[i].mode;
        const long n = steps[i].n;
        const unsigned long u = n < 0 ? -n : n;
        switch (i % 38) {
        case 0: steps[i].returned = mpc_set(r, a, rnd); break;
        case 1: steps[i].returned = mpc_neg(r, a, rnd); break;
        case 2: steps[i].returned = mpc_conj(r, a, rnd); break;
        case 3: steps[i].returned = mpc_real(r->re, a, rnd & 15); break;
        case 4: steps[i].returned = mpc_imag(r->re, a, rnd & 15); break;
        case 5: steps[i].returned = mpc_set_fr(r, a->im, rnd); break;
        case 6: steps[i].returned = mpc_set_fr_fr(r, a->im, b->re, rnd); break;
        case 7: steps[i].returned = mpc_set_d(r, n / 3.0, rnd); break;
        case 8: steps[i].returned = mpc_set_d_d(r, 0.1, n, rnd); break;
        case 9: steps[i].returned = mpc_set_si_si(r, n, 77, rnd); break;
        case 10: steps[i].returned = mpc_set_ui(r, u, rnd); break;
        case 11: steps[i].returned = mpc_add(r, a, b, rnd); break;
        case 12: steps[i].returned = mpc_sub(r, a, b, rnd); break;
        case 13: steps[i].returned = mpc_add_fr(r, a, b->re, rnd); break;
        case 14: steps[i].returned = mpc_sub_fr(r, a, b->re, rnd); break;
        case 15: steps[i].returned = mpc_fr_sub(r, b->re, a, rnd); break;
        case 16: steps[i].returned = mpc_add_ui(r, a, u, rnd); break;
        case 17: steps[i].returned = mpc_add_si(r, a, n, rnd); break;
        case 18: steps[i].returned = mpc_sub_ui(r, a, u, rnd); break;
        case 19: steps[i].returned = mpc_ui_sub(r, u, a, rnd); break;
        case 20: steps[i].returned = mpc_ui_ui_sub(r, u, 2, a, rnd); break;
        case 21: steps[i].returned = mpc_mul_fr(r, a, r->re, rnd); break;
        case 22: steps[i].returned = mpc_div_fr(r, a, b->re, rnd); break;
        case 23: steps[i].returned = mpc_mul_ui(r, a, u, rnd); break;
        case 24: steps[i].returned = mpc_mul_si(r, a, n, rnd); break;
        case 25: steps[i].returned = mpc_div_ui(r, a, u, rnd); break;
        case 26: steps[i].returned = mpc_mul_i(r, r, (int)n, rnd); break;
        case 27: steps[i].returned = mpc_mul_2si(r, a, n, rnd); break;
        case 28: steps[i].returned = mpc_div_2ui(r, a, u, rnd); break;
        case 29: steps[i].returned = mpc_cmp(a, b); break;
        case 30: steps[i].returned = mpc_cmp_si_si(a, n, 1); break;
        case 31: steps[i].returned = mpc_cmp_si(a, n); break;
        case 32: steps[i].returned = (int)mpc_get_prec(a); break;
        case 33: steps[i].returned = mpc_mul(r, r, a, rnd); break;
        case 34: steps[i].returned = mpc_sqr(r, a, rnd); break;
        case 35: steps[i].returned = mpc_fma(r, a, b, r, rnd); break;
        case 36: steps[i].returned = mpc_norm(r->re, a, rnd & 15); break;
        case 37: steps[i].returned = mpc_proj(r, a, rnd); break;
        }
    }

    static void functions(size_t i, mpc_t *results, mpc_t *sources, struct step *steps)
    {
        mpc_ptr r = results[i];
        mpc_srcptr a = sources[2 * i], b = sources[2 * i + 1];
        const mpc_rnd_t rnd = steps[i].mode;
        const long n = steps[i].n;
        const unsigned long u = n < 0 ? -n : n;
        switch (i % 14) {
        case 0: steps[i].returned = mpc_abs(r->re, a, rnd & 15); break;
        case 1: steps[i].returned = mpc_arg(r->re, a, rnd & 15); break;
        case 2: steps[i].returned = mpc_div(r, a, b, rnd); break;
        case 3: steps[i].returned = mpc_fr_div(r, b->re, a, rnd); break;
        case 4: steps[i].returned = mpc_ui_div(r, u, a, rnd); break;
        case 5: steps[i].returned = mpc_sqrt(r, a, rnd); break;
        case 6: steps[i].returned = mpc_pow_si(r, a, n | 1, rnd); break;
        case 7: steps[i].returned = mpc_pow(r, a, b, rnd); break;
        case 8: steps[i].returned = mpc_pow_d(r, a, 0.3, rnd); break;
        case 9: steps[i].returned = mpc_exp(r, a, rnd); break;
        case 10: steps[i].returned = mpc_log(r, a, rnd); break;
        case 11: steps[i].returned = mpc_sin(r, a, rnd); break;
        case 12: steps[i].returned = mpc_cosh(r, a, rnd); break;
        case 13: steps[i].returned = mpc_tanh(r, a, rnd); break;
        }
    }

    /* Mandelbrot's iteration, on variables of its own. */
    static void escape(size_t i, mpc_t *results, mpc_t *sources, struct step *steps)
    {
        mpc_t z, c;
        mpfr_t size;
        mpc_init2(z, 100);
        mpc_init3(c, 90, 100);
        mpfr_init2(size, 20);
        mpc_div_2ui(c, sources[i], 3, MPC_RNDNN);
        mpc_set_ui(z, 0, MPC_RNDNN);
        do {
            mpc_sqr(z, z, MPC_RNDNN);
            mpc_add(z, z, c, MPC_RNDNN);
            mpc_norm(size, z, MPFR_RNDN);
        } while (++steps[i].returned < 20 && mpfr_cmp_ui(size, 4) < 0);
        mpc_set(results[i], z, MPC_RNDNN);
        mpc_clear(z);
        mpc_clear(c);
        mpfr_clear(size);
    }
)
/* clang-format on */

#define RUN(body) FPA_PARALLEL_FOR(text, body, n, FPA_INOUT(got, n), FPA_IN(sources, 2 * n), FPA_INOUT(steps, n))

START_TEST(a_body_agrees_with_the_native_loop)
{
    void (*const native[])(size_t, mpc_t *, mpc_t *, struct step *) = {arithmetic, functions, escape};
    const size_t n = (size_t)by_backend(200, _i == 0 ? 1500 : 400, 5000);
    random_restart((uint64_t)_i);
    mpc_t *got = new_complex(n, 100, 77), *want = new_complex(n, 100, 77), *sources = new_complex(2 * n, 100, 100);
    struct step *steps = allocate(n, sizeof *steps), *expected = allocate(n, sizeof *expected);
    for (int round = 0; round < 2; round++) {
        draw_ordinary(got, n);
        for (size_t i = 0; i < n; i++) {
            /* MPC misrounds some logarithms on the unit circle. */
            const size_t family = round == 0 ? ORDINARY : random_below(_i == 0 ? COMPLEX_FAMILIES : AT_THE_ENDS);
            draw_complex((mpc_ptr[]){sources[2 * i], sources[2 * i + 1]}, 2,
                         family == ON_THE_CIRCLE ? ORDINARY : (enum complex_family)family);
            mpc_set(want[i], got[i], NN);
            steps[i] = expected[i] = (struct step){.mode = random_complex_mode(), .n = random_between(-9, 9)};
        }
        use_default_range();
        const uint64_t before = fpa_left_to_host();
        CALL_IN_RANGE(_i == 0 ? RUN(arithmetic) : _i == 1 ? RUN(functions) : RUN(escape));
        if (round == 0 && only_on_gpu())
            EXPECT(fpa_left_to_host() == before, "%lu iterations were left to the host", fpa_left_to_host() - before);
        for (size_t i = 0; i < n; i++) {
            native[_i](i, want, sources, expected);
            EXPECT(same_complex(got[i], want[i]) && steps[i].returned == expected[i].returned,
                   "iteration %zu, of (%Ra %Ra) in mode %#x, gave (%Ra %Ra) and %d, and not (%Ra %Ra) and %d", i,
                   sources[2 * i]->re, sources[2 * i]->im, steps[i].mode, got[i]->re, got[i]->im, steps[i].returned,
                   want[i]->re, want[i]->im, expected[i].returned);
        }
        use_widest_range();
    }
    free(steps), free(expected);
    free_complex(got, n), free_complex(want, n), free_complex(sources, 2 * n);
}
END_TEST

void add_tests(TCase *tests)
{
    size_t jobs = 0;
    for (int k = 0; k < 3; k++) add_job(tests, a_body_agrees_with_the_native_loop, k, &jobs);
}
