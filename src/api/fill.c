#include "api/fill.h"

#include "core/thread.h"
#include "host/evaluate.h"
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

fpa_status_t fpi_fill(const struct fpa_array *r, fpi_convert write, void *context, fpa_rm_t mode)
{
    const bool is_one = fpi_count(r) <= 1 && !fpi_thread.recording;
    FPI_TRY(is_one ? fpi_upload(r, write, context) : store_by_copy(r, fpi_row(1), write, context));
    return fpi_confine(r, mode);
}

fpa_status_t fpi_import(const struct fpa_array *r, fpi_convert write, void *context, fpa_rm_t mode)
{
    FPI_TRY(fpi_thread.recording ? store_by_copy(r, r->shape, write, context) : fpi_upload(r, write, context));
    return fpi_confine(r, mode);
}

fpa_status_t fpi_store_at_once(const struct fpa_array *r, fpi_convert write, void *context, fpa_rm_t mode)
{
    (void)mode;
    return fpi_upload(r, write, context);
}

struct making {
    fpi_maker make;
    const void *numbers;
    fpa_prec_t prec;
    fpa_rm_t mode;
    unsigned options;
    size_t i;
};

static int make_one(struct value *r, const void *making, mpfr_rnd_t mode)
{
    const struct making *m = making;
    return m->make(r->number, m->numbers, m->i, mode);
}

static unsigned write_made(void *making, size_t first, size_t end, const struct place *host)
{
    struct making m = *(const struct making *)making;
    struct evaluation e = {.options = m.options};
    for (m.i = first; m.i < end; m.i++) {
        struct value r;
        fpi_value_bind(&r, fpi_limbs_at(host, (ptrdiff_t)(m.i - first), m.prec), m.prec);
        fpi_round_function(&e, &r, make_one, &m, m.mode);
        fpi_value_store(&r, host, (ptrdiff_t)(m.i - first), FORMAT_REAL);
    }
    return e.flags;
}

fpa_status_t fpi_store_made(fpi_store store, const struct fpa_array *r, fpi_maker make, const void *numbers,
                            fpa_rm_t mode)
{
    return store(r, write_made, &(struct making){make, numbers, r->storage->prec, mode, fpi_thread.options, 0}, mode);
}
