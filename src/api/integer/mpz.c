/* Import and export of mpz_t values. */
#include "api/integer/call.h"
#include "api/integer/transfer.h"
#include "api/report.h"

static fpa_status_t set_all(fpa_srcptr r, mpz_srcptr v)
{
    FPI_TRY(fpi_check_import(r, FORMAT_INTEGER, v, FPA_RNDN));
    return fpi_set_integers(r->array, v, "v", true);
}

fpa_status_t mpa_set_mpz(mpa_ptr r, mpz_t *v)
{
    return fpi_report_write(__func__, set_all(HANDLE(r), (mpz_srcptr)v), HANDLE(r));
}

static fpa_status_t fill(fpa_srcptr r, mpz_srcptr v)
{
    FPI_TRY(fpi_check_result(r, FORMAT_INTEGER, FPA_RNDN));
    FPI_TRY(fpi_check_buffer("v", v, 1));
    return fpi_set_integers(r->array, v, "v", false);
}

fpa_status_t mpa_fill_mpz(mpa_ptr r, mpz_srcptr v)
{
    return fpi_report_write(__func__, fill(HANDLE(r), v), HANDLE(r));
}

static fpa_status_t set_one(fpa_srcptr r, size_t i, mpz_srcptr v)
{
    FPI_TRY(fpi_check_not_recording());
    FPI_TRY(fpi_check_result(r, FORMAT_INTEGER, FPA_RNDN));
    FPI_TRY(fpi_check_index(i, "r", r->array));
    FPI_TRY(fpi_check_buffer("v", v, 1));
    char name[48];
    (void)snprintf(name, sizeof name, "v, for r[%zu],", i);
    const struct fpa_array element = fpi_array_piece(r->array, i, 1);
    return fpi_set_integers(&element, v, name, false);
}

fpa_status_t mpa_set_at(mpa_ptr r, size_t i, mpz_srcptr v)
{
    return fpi_report_partial_write(__func__, set_one(HANDLE(r), i, v), HANDLE(r), 1);
}

static void write_value(void *values, size_t i, mpz_srcptr value)
{
    mpz_set((mpz_ptr)values + i, value);
}

static fpa_status_t get(mpz_ptr v, const struct fpa_array *x)
{
    FPI_TRY(fpi_check_buffer("v", v, fpi_count(x)));
    return fpi_export_integers(x, write_value, v, "v", UINT64_MAX);
}

static fpa_status_t get_all(mpz_ptr v, fpa_srcptr x)
{
    FPI_TRY(fpi_check_array("x", x, FORMAT_INTEGER));
    return get(v, x->array);
}

fpa_status_t mpa_get_mpz(mpz_t *v, mpa_srcptr x)
{
    const fpa_status_t status = get_all((mpz_ptr)v, HANDLE(x));
    for (size_t i = fpi_blank_count(status, v, HANDLE(x), FORMAT_INTEGER); i > 0; i--) mpz_set_ui(v[i - 1], 0);
    return fpi_report(__func__, status);
}

fpa_status_t fpi_get_integer(mpz_ptr v, const char *name, mpa_srcptr x, size_t i)
{
    fpa_srcptr handle = HANDLE(x);
    FPI_TRY(fpi_check_array(name, handle, FORMAT_INTEGER));
    FPI_TRY(fpi_check_index(i, name, handle->array));
    const struct fpa_array element = fpi_array_piece(handle->array, i, 1);
    return get(v, &element);
}

fpa_status_t mpa_get_at(mpz_ptr v, mpa_srcptr x, size_t i)
{
    const fpa_status_t status = fpi_get_integer(v, "x", x, i);
    if (fpi_blank_count(status, v, HANDLE(x), FORMAT_INTEGER) > 0) mpz_set_ui(v, 0);
    return fpi_report(__func__, status);
}
