/* A program for process.sh, with the default error handler. It adds two arrays, and prints what that took. */
#include <fpa.h>

#include "gpu/runtime/hooks.h"

int main(void)
{
    fpa_t x;
    const fpa_status_t status = fpa_init(x, 1, 100);
    if (status != FPA_OK) {
        fpa_set_error_handler(NULL, NULL);
        printf("status %d, back end %s\n", (int)status, fpa_backend_name());
        return 0;
    }

    MPFR_DECL_INIT(value, 100);
    mpfr_set_ui(value, 21, MPFR_RNDN);
    fpa_set_at(x, 0, value, FPA_RNDN);
    fpa_add(x, x, x, FPA_RNDN);
    fpa_get_at(value, x, 0, FPA_RNDN);
    fpa_clear(x);

    unsigned compiled = 0;
    unsigned read = 0;
    fpi_gpu_kernel_counts(&compiled, &read);
    mpfr_printf("sum %Rg, back end %s, compiled %u, read %u\n", value, fpa_backend_name(), compiled, read);
    return 0;
}
