/* Export of floats as strings. They go to a separate array, and to the caller's only if all succeed, so a refused call
 * leaves none to free. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "api/check.h"
#include "api/io/format.h"
#include "api/report.h"
#include "api/stale.h"
#include "core/thread.h"
#include "ir/transfer.h"

struct strings {
    struct notation notation;
    char **texts;
    atomic_bool out_of_memory;
};

static unsigned unpack(void *context, size_t first, size_t end, const struct place *host)
{
    struct strings *s = context;
    unsigned flags = 0;
    for (size_t i = first; i < end && !s->out_of_memory; i++) {
        s->texts[i] = malloc(fpi_text_size(&s->notation));
        if (s->texts[i])
            flags |= fpi_format(s->texts[i], &s->notation, host, i - first);
        else
            s->out_of_memory = true;
    }
    return flags;
}

static fpa_status_t no_memory(const struct strings *s, size_t count)
{
    return FPI_FAIL(FPA_ENOMEM, "the host has too little memory for %zu strings of %zu digits", count,
                    s->notation.digits);
}

static fpa_status_t get_str(char **out, int base, size_t digits, fpa_srcptr x, fpa_rm_t mode)
{
    FPI_TRY(fpi_check_array("x", x, FORMAT_REAL));
    const size_t count = fpi_count(x->array);
    struct strings s = {0};
    FPI_TRY(fpi_choose_notation(&s.notation, base, digits, x->array->storage->prec, mode));
    FPI_TRY(fpi_check_buffer("out", out, count));
    if (count == 0) return FPA_OK;

    s.texts = calloc(count, sizeof *s.texts);
    if (!s.texts) return no_memory(&s, count);
    const unsigned flags = fpi_thread.flags;
    fpa_status_t status = fpi_download(x->array, unpack, &s);
    if (status == FPA_OK && s.out_of_memory) status = no_memory(&s, count);
    if (status == FPA_OK) {
        memcpy(out, s.texts, count * sizeof *out);
    } else {
        fpa_free_str(s.texts, count);
        fpi_thread.flags = flags;
    }
    free(s.texts);
    return status;
}

fpa_status_t fpa_get_str(char **out, int base, size_t digits, fpa_srcptr x, fpa_rm_t rnd)
{
    const fpa_status_t status = get_str(out, base, digits, x, rnd);
    fpi_blank_strings(out, FORMAT_REAL, fpi_blank_count(status, (const void *)out, x, FORMAT_REAL));
    return fpi_report(__func__, status);
}

void fpa_free_str(char **out, size_t count)
{
    for (size_t i = 0; out && i < count; i++) {
        if (!fpi_is_blank_string(out[i])) free(out[i]);
        out[i] = NULL;
    }
}

static fpa_status_t out_str(FILE *f, int base, size_t digits, fpa_srcptr x, fpa_rm_t mode)
{
    enum { BATCH = 1024 };
    FPI_TRY(fpi_check_array("x", x, FORMAT_REAL));
    FPI_TRY(fpi_choose_notation(&(struct notation){0}, base, digits, x->array->storage->prec, mode));
    FPI_TRY(fpi_check_buffer("f", f, 1));
    for (size_t done = 0; done < fpi_count(x->array);) {
        struct fpa_array piece = fpi_array_piece(x->array, done, BATCH);
        char *texts[BATCH] = {NULL};
        FPI_TRY(get_str(texts, base, digits, &(struct fpa_handle){&piece}, mode));
        int error = 0;
        for (size_t i = 0; i < fpi_count(&piece) && !error; i++)
            if (fprintf(f, "%s%s", done++ > 0 ? "\n" : "", texts[i]) < 0) error = errno ? errno : EIO;
        fpa_free_str(texts, fpi_count(&piece));
        if (error) return FPI_FAIL(FPA_EIO, "cannot write to f: %s", strerror(error));
    }
    return FPA_OK;
}

fpa_status_t fpa_out_str(FILE *f, int base, size_t digits, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_report(__func__, out_str(f, base, digits, x, rnd));
}
