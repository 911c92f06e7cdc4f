#include <fpa.h>

int main(void)
{
    fpa_t terms, total;
    fpa_init(terms, 100000, 128);
    fpa_init(total, 1, 128);

    /* The sum of 1 / k^2, for k from 1 to 100000. */
    fpa_index(terms);
    fpa_add_ui(terms, terms, 1, FPA_RNDN);
    fpa_sqr(terms, terms, FPA_RNDN);
    fpa_ui_div(terms, 1, terms, FPA_RNDN);
    fpa_sum(total, terms, FPA_RNDN);
    int ok = fpa_write_text(stdout, total, 30, FPA_RNDN) == FPA_OK;

    /* A loop of mpfr_add at 128 bits would lose the 1, and give 0. */
    fpa_t cancelling;
    fpa_init(cancelling, 3, 128);
    fpa_set_d(cancelling, (const double[]){1e300, 1, -1e300}, FPA_RNDN);
    fpa_sum(total, cancelling, FPA_RNDN);
    ok = ok && fpa_write_text(stdout, total, 30, FPA_RNDN) == FPA_OK;

    fpa_clear(terms);
    fpa_clear(total);
    fpa_clear(cancelling);
    return !ok;
}
