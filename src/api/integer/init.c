/* Making, asking about and clearing arrays of integers. */
#include <inttypes.h>

#include "api/integer/call.h"
#include "api/report.h"

static fpa_status_t check_bits(uint64_t bits)
{
    if (bits >= 1 && bits <= MPA_BITS_MAX) return FPA_OK;
    return FPI_FAIL(bits < 1 ? FPA_EINVAL : FPA_ELIMIT,
                    "bits is %" PRIu64 ", but a width is from 1 to %" PRIu64 " bits", bits, MPA_BITS_MAX);
}

fpa_status_t fpi_init_integers(mpa_ptr r, size_t count, uint64_t bits)
{
    if (!r) return FPI_FAIL(FPA_EINVAL, "r is null");
    r->array = NULL;
    FPI_TRY(check_bits(bits));
    FPI_TRY(fpi_new_array(&r->array, FORMAT_INTEGER, (fpa_prec_t)bits, fpi_row(count)));
    const fpa_status_t status = fpi_storage_reset(r->array->storage);
    if (status != FPA_OK) mpa_clear(r);
    return status;
}

fpa_status_t mpa_init(mpa_ptr r, size_t count, uint64_t bits)
{
    return fpi_report(__func__, fpi_init_integers(r, count, bits));
}

fpa_status_t mpa_init_temp(mpa_ptr t, uint64_t bits)
{
    if (!t) return fpi_report(__func__, FPI_FAIL(FPA_EINVAL, "t is null"));
    const fpa_status_t status = fpi_init_integers(t, 0, bits);
    if (status == FPA_OK) fpi_make_temporary(t->array);
    return fpi_report(__func__, status);
}

void mpa_clear(mpa_ptr x)
{
    if (!x) return;
    fpa_clear(&(struct fpa_handle){x->array});
    x->array = NULL;
}

fpa_status_t mpa_clear_stale(mpa_ptr x)
{
    return fpi_clear_stale(__func__, HANDLE(x), FORMAT_INTEGER);
}

size_t mpa_count(mpa_srcptr x)
{
    return fpi_report(__func__, fpi_check_handle("x", HANDLE(x))) == FPA_OK ? fpi_count(x->array) : 0;
}

uint64_t mpa_bits(mpa_srcptr x)
{
    return fpi_report(__func__, fpi_check_handle("x", HANDLE(x))) == FPA_OK ? (uint64_t)x->array->storage->prec : 0;
}

fpa_status_t mpa_init_view(mpa_ptr v, mpa_srcptr x, size_t first, size_t count, ptrdiff_t step)
{
    if (!v) return fpi_report(__func__, FPI_FAIL(FPA_EINVAL, "v is null"));
    fpa_t view = {{v == x ? x->array : NULL}};
    const fpa_status_t status = fpi_init_view(view, v == x ? view : HANDLE(x), FORMAT_INTEGER, first, 1, &count, &step);
    v->array = view->array;
    return fpi_report(__func__, status);
}

fpa_status_t mpa_advance(mpa_ptr view, ptrdiff_t elements)
{
    return fpi_report(__func__, fpi_advance(HANDLE(view), elements));
}
