/* All the roots of the truncated exponential series, 1 + z + ... + z^n / n!, by Aberth's method. They lie near Szego's
 * curve, and are so ill-conditioned that doubles lose them from about n = 40. The argument is n. */
#include <fpc.h>
#include <stdlib.h>

enum { MOST_STEPS = 500, DIGITS_IN_BITS = 200 };
#define NN MPC_RNDNN

/* Records p = the polynomial at z, and d = its derivative, by Horner's rule. */
static void record_horner(fpa_loop_t loop, fpc_ptr p, fpc_ptr d, fpc_srcptr z, fpa_srcptr coefficients)
{
    fpa_t next;
    fpa_init_view(next, coefficients, fpa_count(coefficients) - 1, 1, 1);
    fpa_loop_begin(loop);
    fpc_fill_si_si(p, 0, 0, NN);
    fpc_fill_si_si(d, 0, 0, NN);
    fpa_repeat_begin(fpa_count(coefficients));
    fpc_fma(d, d, z, p, NN);
    fpc_mul(p, p, z, NN);
    fpc_add_fr(p, p, next, NN);
    fpa_advance(next, -1);
    fpa_repeat_end();
    fpa_loop_end(loop);
    fpa_clear(next);
}

int main(int argc, char **argv)
{
    const size_t n = argc > 1 ? strtoul(argv[1], NULL, 10) : 200;
    const fpa_prec_t prec = DIGITS_IN_BITS + 2 * (fpa_prec_t)n;
    fpa_t coefficients, size, largest;
    fpc_t z, p, d, sums, pairs, column, diagonal;
    fpa_init(coefficients, n + 1, prec);
    fpa_index(coefficients);
    fpa_add_ui(coefficients, coefficients, 1, FPA_RNDN);
    fpa_gamma(coefficients, coefficients, FPA_RNDN);
    fpa_ui_div(coefficients, 1, coefficients, FPA_RNDN);
    fpa_init(size, n, 53);
    fpa_init(largest, 1, 53);
    fpc_init(z, n, prec);
    fpc_init(p, n, prec);
    fpc_init(d, n, prec);
    fpc_init(sums, n, prec);
    fpc_init_matrix(pairs, n, n, prec);
    fpc_init_transpose(column, z);
    fpc_init_view(diagonal, pairs, 0, n, (ptrdiff_t)n + 1);

    /* The first guesses are on a circle, and not symmetric about the real axis. */
    fpa_index(z->im);
    fpa_add_d(z->im, z->im, 0.3, FPA_RNDN);
    fpa_cosu(z->re, z->im, n, FPA_RNDN);
    fpa_sinu(z->im, z->im, n, FPA_RNDN);
    fpc_mul_ui(z, z, n / 2 + 1, NN);

    fpa_loop_t horner;
    record_horner(horner, p, d, z, coefficients);
    int steps = 0;
    for (int32_t is_large = 1; is_large > 0 && steps < MOST_STEPS; steps++) {
        /* Each root moves by 1 / (p' / p - the sum of 1 / (z - w) over the other roots w). */
        fpa_loop_run(horner, 1);
        fpc_sub(pairs, z, column, NN);
        fpc_fill_si_si(diagonal, 1, 0, NN);
        fpc_ui_div(pairs, 1, pairs, NN);
        fpc_fill_si_si(diagonal, 0, 0, NN);
        fpc_sum(sums, pairs, NN);
        fpc_mul(sums, sums, p, NN);
        fpc_sub(d, d, sums, NN);
        fpc_div(p, p, d, NN);
        fpc_sub(z, z, p, NN);

        fpc_abs(size, p, FPA_RNDU);
        fpa_reduce_max(largest, size, FPA_RNDU);
        fpa_cmp_si_2exp(&is_large, largest, 1, -DIGITS_IN_BITS);
    }
    printf("# %zu roots after %d steps\n", n, steps);
    const fpa_status_t status = fpc_write_text(stdout, z, 50, FPA_RNDN);

    fpa_loop_clear(horner);
    fpa_clear(coefficients), fpa_clear(size), fpa_clear(largest);
    fpc_clear(z), fpc_clear(p), fpc_clear(d), fpc_clear(sums), fpc_clear(pairs), fpc_clear(column), fpc_clear(diagonal);
    return status != FPA_OK || steps == MOST_STEPS;
}
