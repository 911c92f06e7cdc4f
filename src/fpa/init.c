/* Making, asking about and clearing arrays. */
#include <stdlib.h>

#include "core/backend.h"
#include "core/check.h"
#include "core/transfer.h"

static fpa_status_t fill_with_nan(const struct storage *storage)
{
    if (storage->count == 0) return FPA_OK;
    FPI_TRY(fpi_backend->fill(storage->values, STORED_KIND(KIND_NAN), storage->count * storage->value_size / 4));
    return fpi_backend->fill(storage->headers, (uint32_t)EXPONENT_SPECIAL << 1, storage->count);
}

static fpa_status_t init(fpa_ptr r, size_t rows, size_t cols, fpa_prec_t prec)
{
    if (!r) return FPI_FAIL(FPA_EINVAL, "r is null");
    r->array = NULL;
    FPI_TRY(fpi_check_prec(prec));
    FPI_TRY(fpi_start());

    r->array = calloc(1, sizeof *r->array);
    if (!r->array) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    fpa_status_t status = fpi_array_create(r->array, FORMAT_REAL, prec, rows, cols);
    if (status == FPA_OK) status = fill_with_nan(r->array->storage);
    if (status != FPA_OK) fpa_clear(r);
    return status;
}

fpa_status_t fpa_init(fpa_ptr r, size_t count, fpa_prec_t prec)
{
    return fpi_report(__func__, init(r, 1, count, prec));
}

void fpa_clear(fpa_ptr x)
{
    if (!x || !x->array) return;
    fpi_array_release(x->array);
    free(x->array);
    x->array = NULL;
}

size_t fpa_count(fpa_srcptr x)
{
    return fpi_report(__func__, fpi_check_handle("x", x)) == FPA_OK ? fpi_count(x->array) : 0;
}

fpa_prec_t fpa_get_prec(fpa_srcptr x)
{
    return fpi_report(__func__, fpi_check_handle("x", x)) == FPA_OK ? x->array->storage->prec : 0;
}

fpa_status_t fpa_keep_ternary(fpa_ptr x)
{
    const fpa_status_t status = fpi_check_array("x", x);
    return fpi_report(__func__, status == FPA_OK ? fpi_array_keep_ternary(x->array) : status);
}

static fpa_status_t get_ternary(int8_t *out, fpa_srcptr x)
{
    FPI_TRY(fpi_check_array("x", x));
    FPI_TRY(fpi_check_buffer("out", out, fpi_count(x->array)));
    if (!x->array->storage->ternary)
        return FPI_FAIL(FPA_EINVAL, "x keeps no ternary values: call fpa_keep_ternary before writing it");
    return fpi_download_ternary(x->array, out);
}

fpa_status_t fpa_get_ternary(int8_t *out, fpa_srcptr x)
{
    return fpi_report(__func__, get_ternary(out, x));
}
