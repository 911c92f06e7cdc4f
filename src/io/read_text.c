/* Reading a table into an array. All of the text is checked before any value is stored. */
#include <stdlib.h>

#include "core/thread.h"
#include "core/transfer.h"
#include "fpa/call.h"
#include "fpa/parse.h"
#include "io/stream.h"
#include "io/table.h"

/* An empty r is made, with `prec` bits and the table's shape. */
static fpa_status_t read_text(fpa_ptr r, FILE *f, fpa_prec_t prec, fpa_rm_t mode)
{
    FPI_TRY(fpi_check_mode(mode));
    FPI_TRY(fpi_check_buffer("f", f, 1));
    char *text = NULL;
    struct table table = {0};
    fpa_status_t status = fpi_read_stream(&text, f);
    if (status == FPA_OK) status = fpi_table_read(&table, text, r->array);
    free(text);

    const unsigned flags = fpi_thread.flags;
    if (status == FPA_OK && !r->array) status = fpi_init(r, table.rows, table.cols, prec);
    if (status == FPA_OK) status = fpi_parse(fpi_upload, r->array, table.numbers, fpi_count(r->array), 0, mode);
    if (status != FPA_OK) fpi_thread.flags = flags;
    free(table.numbers);
    free(table.characters);
    return status;
}

static fpa_status_t init_read_text(fpa_ptr r, FILE *f, fpa_prec_t prec, fpa_rm_t mode)
{
    /* An array of no elements finds what is wrong with the call before the stream is used up. */
    FPI_TRY(fpi_init(r, 1, 0, prec));
    fpa_clear(r);
    FPI_TRY(fpi_check_not_recording());
    const fpa_status_t status = read_text(r, f, prec, mode);
    if (status != FPA_OK) fpa_clear(r);
    return status;
}

fpa_status_t fpa_init_read_text(fpa_ptr r, FILE *f, fpa_prec_t prec, fpa_rm_t rnd)
{
    return fpi_report(__func__, init_read_text(r, f, prec, rnd));
}

fpa_status_t fpa_read_text(fpa_ptr r, FILE *f, fpa_rm_t rnd)
{
    fpa_status_t status = fpi_check_not_recording();
    if (status == FPA_OK) status = fpi_check_destination("r", r, FORMAT_REAL);
    return fpi_report_write(__func__, status == FPA_OK ? read_text(r, f, 0, rnd) : status, r);
}
