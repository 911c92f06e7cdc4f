/* Preloaded, this makes fpa_mul truncate in every mode: a fault that the programs' checks must notice. */
#include <dlfcn.h>

#include <fpa.h>

fpa_status_t fpa_mul(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd)
{
    (void)rnd;
    fpa_status_t (*multiply)(fpa_ptr, fpa_srcptr, fpa_srcptr, fpa_rm_t) = NULL;
    *(void **)&multiply = dlsym(RTLD_NEXT, "fpa_mul");
    return multiply(r, a, b, FPA_RNDZ);
}
