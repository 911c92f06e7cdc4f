/* Exponent ranges. init.c has fpa_set_range, and ir/op.c confines the results. */
#include "api/call.h"

fpa_status_t fpa_get_range(long *emin, long *emax, int *subnormal, fpa_srcptr x)
{
    const fpa_status_t status = fpi_check_kind("x", x, FORMAT_REAL);
    const struct exponent_range range = status == FPA_OK ? fpi_range_of(x->array) : (struct exponent_range){0};
    if (emin) *emin = range.emin;
    if (emax) *emax = range.emax;
    if (subnormal) *subnormal = range.subnormal;
    return fpi_report(__func__, status);
}

static fpa_status_t confine(const char *call, fpa_ptr x, long emin, long emax, bool subnormal, fpa_rm_t mode)
{
    struct exponent_range range;
    fpa_status_t status = fpi_check_kind("x", x, FORMAT_REAL);
    if (status == FPA_OK) status = fpi_take_range(&range, emin, emax, subnormal);
    if (status == FPA_OK && !x->array->storage->ternary && !x->array->storage->temporary)
        status = FPI_FAIL(FPA_EINVAL, "x keeps no ternary values: call fpa_keep_ternary before writing it");
    if (status != FPA_OK) return fpi_report_write(call, status, x);
    return fpi_call_in_place(call, OP_CONFINE, SOURCES(ARRAY(x), WORD(pack_range(range))), mode);
}

fpa_status_t fpa_check_range(fpa_ptr x, long emin, long emax, fpa_rm_t rnd)
{
    return confine(__func__, x, emin, emax, false, rnd);
}

fpa_status_t fpa_subnormalize(fpa_ptr x, long emin, long emax, fpa_rm_t rnd)
{
    return confine(__func__, x, emin, emax, true, rnd);
}
