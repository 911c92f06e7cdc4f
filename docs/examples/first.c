#include <fpa.h>

int main(void)
{
    fpa_t x;
    fpa_init(x, 4, 200);           /* 4 numbers of 200 bits, all NaN */
    fpa_index(x);                  /* x[i] = i */
    fpa_add_ui(x, x, 1, FPA_RNDN); /* x[i] = x[i] + 1 */
    fpa_sqrt(x, x, FPA_RNDN);      /* x[i] = sqrt(x[i]) */

    const fpa_status_t status = fpa_write_text(stdout, x, 50, FPA_RNDN);
    fpa_clear(x);
    return status != FPA_OK;
}
