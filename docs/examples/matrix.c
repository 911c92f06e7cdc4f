#include <fpa.h>

enum { N = 30, PREC = 256 };

int main(void)
{
    /* The Hilbert matrix h[i][j] = 1 / (i + j + 1), from a column and a row that are broadcast. */
    fpa_t row, column, h;
    fpa_init(row, N, 64);
    fpa_index(row);
    fpa_init_transpose(column, row); /* a view of the same memory, N x 1 */
    fpa_init_matrix(h, N, N, PREC);
    fpa_add(h, column, row, FPA_RNDN);
    fpa_add_ui(h, h, 1, FPA_RNDN);
    fpa_ui_div(h, 1, h, FPA_RNDN);

    /* x = h times a vector of ones. */
    fpa_t ones, x;
    fpa_init(ones, N, PREC);
    fpa_init(x, N, PREC);
    fpa_fill_ui(ones, 1, FPA_RNDN);
    fpa_matmul(x, h, ones, FPA_RNDN);

    /* Solve for the ones again. The factors overwrite h, and the solution overwrites x. */
    size_t pivots[N];
    int ok = fpa_lu(h, pivots) == FPA_OK && fpa_lu_solve(x, h, pivots) == FPA_OK;

    fpa_t worst;
    fpa_init(worst, 1, 53);
    fpa_sub(x, x, ones, FPA_RNDN);
    fpa_abs(x, x, FPA_RNDN);
    fpa_reduce_max(worst, x, FPA_RNDU);
    double error;
    ok = ok && fpa_get_d(&error, worst, FPA_RNDU) == FPA_OK;
    if (ok) printf("the largest error is %.0e\n", error);

    const fpa_ptr arrays[] = {row, column, h, ones, x, worst, NULL};
    for (int i = 0; arrays[i]; i++) fpa_clear(arrays[i]);
    return !ok;
}
