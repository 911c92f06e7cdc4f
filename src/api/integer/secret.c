/* mpa_powm_sec, and what the other calls on secrets share with it. */
#include "api/integer/call.h"

fpa_status_t fpi_check_secret_width(const char *name, const struct storage *x)
{
    const bool moduli = x->format == FORMAT_MODULUS;
    if (!fpi_is_huge(x->format, x->prec)) return FPA_OK;
    return FPI_FAIL(FPA_ELIMIT, "%s has %ld bits, but in a call on secrets the limit for %s is %d", name, x->prec,
                    moduli ? "moduli" : "integers", moduli ? GROUP_MODULUS_BITS_MAX : GROUP_BITS_MAX);
}

fpa_status_t fpi_take_secrets(struct operand *operands, fpa_srcptr r, const struct argument *sources, int count)
{
    FPI_TRY(fpi_check_result(r, FORMAT_INTEGER, FPA_RNDN));
    operands[0] = fpi_array_operand(r->array);
    FPI_TRY(fpi_take_sources(operands + 1, sources, count, "r", &operands[0]));
    FPI_TRY(fpi_check_secret_width("r", r->array->storage));
    for (int k = 0; k < count; k++) {
        FPI_TRY(fpi_check_secret_width(sources[k].name, sources[k].handle->array->storage));
        if (sources[k].format != FORMAT_MODULUS) continue;
        const size_t even = ((const struct mpa_mod *)sources[k].handle->array)->first_even;
        if (even != SIZE_MAX)
            return FPI_FAIL(FPA_EDOMAIN, "%s[%zu] is even, and a call on secrets needs odd moduli", sources[k].name,
                            even);
    }
    return FPA_OK;
}

struct operand fpi_width_operand(const struct fpa_array *x)
{
    return fpi_constant_operand(FORMAT_WORD, &(uint64_t){(uint64_t)x->storage->prec});
}

fpa_status_t fpi_submit_secret_power(const struct fpa_array *r, const struct fpa_array *a, const struct fpa_array *e,
                                     const struct fpa_array *m)
{
    const struct operand operands[] = {fpi_array_operand(r), fpi_array_operand(a), fpi_array_operand(e),
                                       fpi_width_operand(e), fpi_array_operand(m)};
    return fpi_submit_secret(OP_POWM_SEC, operands);
}

static fpa_status_t power(fpa_srcptr r, const struct argument *sources)
{
    struct operand given[4];
    FPI_TRY(fpi_take_secrets(given, r, sources, 3));
    return fpi_submit_secret_power(&given[0].array, &given[1].array, &given[2].array, &given[3].array);
}

fpa_status_t mpa_powm_sec(mpa_ptr r, mpa_srcptr a, mpa_srcptr e, mpa_mod_srcptr m)
{
    return fpi_report_write(__func__, power(HANDLE(r), SOURCES(INTEGER(a), INTEGER(e), MODULUS(m))), HANDLE(r));
}
