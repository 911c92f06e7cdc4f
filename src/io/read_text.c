/* Making an array from text. All of the text is checked first, since its shape is known only at its end. */
#include <stdlib.h>

#include "core/thread.h"
#include "core/transfer.h"
#include "fpa/call.h"
#include "fpa/parse.h"
#include "io/stream.h"
#include "io/table.h"

static fpa_status_t read_table(struct table *table, FILE *f)
{
    char *text = NULL;
    size_t size = 0;
    fpa_status_t status = fpi_read_stream(&text, &size, f);
    if (status == FPA_OK) status = fpi_table_read(table, text, size);
    free(text);
    return status;
}

static fpa_status_t init_from(fpa_ptr r, const struct table *table, fpa_prec_t prec, fpa_rm_t mode)
{
    const bool plain = table->cols <= 1;
    FPI_TRY(fpi_init(r, plain ? 1 : table->rows, plain ? table->rows : table->cols, prec));
    const unsigned flags = fpi_thread.flags;
    const fpa_status_t status = fpi_parse(fpi_upload, r->array, table->numbers, fpi_count(r->array), 0, mode);
    if (status != FPA_OK) {
        fpi_thread.flags = flags;
        fpa_clear(r);
    }
    return status;
}

static fpa_status_t read_text(fpa_ptr r, FILE *f, fpa_prec_t prec, fpa_rm_t mode)
{
    /* An array of no elements finds what is wrong with the call before the stream is used up. */
    FPI_TRY(fpi_init(r, 1, 0, prec));
    fpa_clear(r);
    FPI_TRY(fpi_check_not_recording());
    FPI_TRY(fpi_check_mode(mode));
    FPI_TRY(fpi_check_buffer("f", f, 1));

    struct table table = {0};
    fpa_status_t status = read_table(&table, f);
    if (status == FPA_OK) status = init_from(r, &table, prec, mode);
    fpi_table_free(&table);
    return status;
}

fpa_status_t fpa_init_read_text(fpa_ptr r, FILE *f, fpa_prec_t prec, fpa_rm_t rnd)
{
    return fpi_report(__func__, read_text(r, f, prec, rnd));
}
