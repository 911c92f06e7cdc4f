#include <fpa.h>

int main(void)
{
    fpa_t x;
    fpa_init_matrix(x, 2, 3, 1000);
    fpa_index(x);
    fpa_exp(x, x, FPA_RNDN);
    const fpa_status_t saved = fpa_save("powers.fpa", x);
    fpa_clear(x);
    if (saved != FPA_OK) return 1;

    fpa_t y; /* the file gives its shape and its precision */
    if (fpa_init_load(y, "powers.fpa") != FPA_OK) return 1;
    printf("%zu x %zu, at %ld bits\n", fpa_rows(y), fpa_cols(y), fpa_get_prec(y));
    const fpa_status_t status = fpa_write_text(stdout, y, 20, FPA_RNDN);
    fpa_clear(y);
    return status != FPA_OK;
}
