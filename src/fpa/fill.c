#include "fpa/fill.h"

#include "core/op.h"
#include "core/thread.h"

fpa_status_t fpi_fill(const struct fpa_array *r, fpi_convert write, void *context)
{
    if (fpi_count(r) <= 1) return fpi_upload(r, write, context);

    const unsigned flags = fpi_thread.flags;
    struct fpa_array value;
    FPI_TRY(fpi_array_create(&value, FORMAT_REAL, r->storage->prec, 1, 1));
    fpa_status_t status = r->storage->ternary ? fpi_array_keep_ternary(&value) : FPA_OK;
    if (status == FPA_OK) status = fpi_upload(&value, write, context);
    if (status == FPA_OK)
        status = fpi_submit(OP_COPY, FPA_RNDN, (struct operand[]){fpi_array_operand(r), fpi_array_operand(&value)});
    if (status != FPA_OK) fpi_thread.flags = flags;
    fpi_array_release(&value);
    return status;
}
