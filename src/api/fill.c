#include "api/fill.h"

#include "core/thread.h"
#include "ir/recording.h"

/* Uploads to an array of its own, and copies from there. */
static fpa_status_t store_by_copy(const struct fpa_array *r, struct shape shape, fpi_convert write, void *context)
{
    struct fpa_array values;
    const bool real = r->storage->format == FORMAT_REAL;
    FPI_TRY(fpi_array_create(&values, r->storage->format, r->storage->prec, shape));
    const unsigned earlier = fpi_thread.flags;
    fpi_thread.flags = 0;
    fpa_status_t status =
        r->storage->ternary || (real && fpi_thread.recording) ? fpi_array_keep_ternary(&values) : FPA_OK;
    if (status == FPA_OK) status = fpi_upload(&values, write, context);
    const struct op copy = {.code = fpi_copy_code(r), .raises = fpi_thread.flags};
    fpi_thread.flags = earlier;

    if (status == FPA_OK && fpi_thread.recording) {
        const struct operand operands[] = {fpi_array_operand(r), fpi_array_operand(&values)};
        status = fpi_record(copy, operands);
    } else if (status == FPA_OK) {
        status = fpi_copy(r, &values);
        if (status == FPA_OK) fpi_thread.flags |= copy.raises;
    }
    fpi_array_release(&values);
    return status;
}

fpa_status_t fpi_fill(const struct fpa_array *r, fpi_convert write, void *context)
{
    if (fpi_count(r) <= 1 && !fpi_thread.recording) return fpi_upload(r, write, context);
    return store_by_copy(r, fpi_row(1), write, context);
}

fpa_status_t fpi_import(const struct fpa_array *r, fpi_convert write, void *context)
{
    return fpi_thread.recording ? store_by_copy(r, r->shape, write, context) : fpi_upload(r, write, context);
}
