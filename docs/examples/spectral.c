/* Solves Poisson's equation, u_xx + u_yy = f on the torus, by the Fourier method. The known solution is
 * u = exp(sin x + cos y), up to a constant, and the error falls faster than any power of the number of points a side.
 */
#include <fpc.h>
#include <stdlib.h>

enum { PREC = 512 };

static void print_error(size_t n)
{
    fpa_t k, sines, cosines, u, squares, error;
    fpc_t f;
    fpa_init(k, n, PREC), fpa_init(sines, n, PREC), fpa_init(cosines, n, PREC), fpa_init(error, 1, 53);
    fpa_init_matrix(u, n, n, PREC), fpa_init_matrix(squares, n, n, PREC);
    fpc_init_matrix(f, n, n, PREC);
    fpa_t k_down, cosines_down, constant, offset;
    fpa_init_transpose(k_down, k), fpa_init_transpose(cosines_down, cosines);
    fpa_init_view(constant, squares, 0, 1, 1), fpa_init_view(offset, u, 0, 1, 1);

    /* x runs along the rows, and y down the columns. f = u (2 - sin x - sin^2 x - cos y - cos^2 y). */
    fpa_index(k);
    fpa_sinu(sines, k, n, FPA_RNDN);
    fpa_cosu(cosines, k, n, FPA_RNDN);
    fpa_add(u, sines, cosines_down, FPA_RNDN);
    fpa_fmma(f->re, sines, sines, cosines_down, cosines_down, FPA_RNDN);
    fpa_add(f->re, f->re, u, FPA_RNDN);
    fpa_ui_sub(f->re, 2, f->re, FPA_RNDN);
    fpa_exp(u, u, FPA_RNDN);
    fpa_mul(f->re, f->re, u, FPA_RNDN);
    fpa_set_zero(f->im, 1);

    /* Each mode is divided by -(k^2 + l^2), and by n^2 since the transforms are not scaled. The constant one is
     * dropped. */
    fpa_ui_sub(sines, n, k, FPA_RNDN);
    fpa_min(k, k, sines, FPA_RNDN);
    fpa_fmma(squares, k, k, k_down, k_down, FPA_RNDN);
    fpa_mul_si(squares, squares, -(int64_t)(n * n), FPA_RNDN);
    fpa_set_inf(constant, 1);
    fpc_fftn(f, f, 2, NULL, -1);
    fpc_div_fr(f, f, squares, MPC_RNDNN);
    fpc_fftn(f, f, 2, NULL, 1);

    fpa_sub(u, u, f->re, FPA_RNDN);
    fpa_sub(u, u, offset, FPA_RNDN);
    fpa_abs(u, u, FPA_RNDN);
    fpa_reduce_max(error, u, FPA_RNDU);
    fpa_printf("%4zu points a side: the error is %.1Re\n", n, error);

    const fpa_ptr arrays[] = {k, sines, cosines, u, squares, error, k_down, cosines_down, constant, offset};
    for (size_t i = 0; i < sizeof arrays / sizeof(fpa_ptr); i++) fpa_clear(arrays[i]);
    fpc_clear(f);
}

int main(int argc, char **argv)
{
    const size_t most = argc > 1 ? strtoul(argv[1], NULL, 10) : 160;
    for (size_t n = 10; n <= most; n *= 2) print_error(n);
    return 0;
}
