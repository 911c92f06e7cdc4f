#include <fpa_parallel.h>

enum { ORDER = 8, PREC = 256, STEPS = 300 };

// clang-format off
FPA_SOURCE(text,
    /* Row i of y = A x, where A has 2 on its diagonal and 1 beside it. */
    static void multiply(long i, mpfr_t *y, mpfr_t *x, long n)
    {
        mpfr_mul_2ui(y[i], x[i], 1, MPFR_RNDN);
        if (i > 0) mpfr_add(y[i], y[i], x[i - 1], MPFR_RNDN);
        if (i < n - 1) mpfr_add(y[i], y[i], x[i + 1], MPFR_RNDN);
    }
)
// clang-format on

int main(void)
{
    fpa_t x, y, norm;
    fpa_init(x, ORDER, PREC);
    fpa_init(y, ORDER, PREC);
    fpa_init(norm, 1, PREC);
    fpa_fill_ui(x, 1, FPA_RNDN);

    /* The power method. Nothing but the eigenvalue comes to the host. */
    for (int step = 0; step < STEPS; step++) {
        FPA_PARALLEL_FOR(text, multiply, ORDER, FPA_WRITE(y), FPA_READ(x), ORDER);
        fpa_dot(norm, y, y, FPA_RNDN);
        fpa_sqrt(norm, norm, FPA_RNDN);
        fpa_div(x, y, norm, FPA_RNDN);
    }

    MPFR_DECL_INIT(largest, PREC);
    const fpa_status_t status = fpa_get_at(largest, norm, 0, FPA_RNDN);
    mpfr_printf("the largest eigenvalue is %.50Rf\n", largest); /* 2 + 2 cos(pi / 9) */
    fpa_clear(x);
    fpa_clear(y);
    fpa_clear(norm);
    return status != FPA_OK;
}
