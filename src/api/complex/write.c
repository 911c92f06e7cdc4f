/* Writing complex arrays as text, and saving and loading them. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "api/complex/call.h"
#include "api/io/saved.h"
#include "api/io/table.h"

/* Replaces each real part with the whole number. */
static fpa_status_t join(char **re, char **im, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        char *whole = NULL;
        if (asprintf(&whole, "(%s %s)", re[i], im[i]) < 0) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
        free(re[i]);
        re[i] = whole;
    }
    return FPA_OK;
}

static fpa_status_t get_str(char **out, int base, size_t digits, fpc_srcptr z, mpc_rnd_t mode)
{
    FPI_TRY(fpi_check_parts(PARTS(z)));
    FPI_TRY(fpi_check_complex_mode(mode));
    const size_t count = fpi_count(z->re->array);
    FPI_TRY(fpi_check_buffer("out", (const void *)out, count));
    char **parts = (char **)calloc(count + 1, 2 * sizeof *parts);
    if (!parts) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    fpa_status_t status = fpa_get_str(parts, base, digits, z->re, fpi_part_mode(mode, 0));
    if (status == FPA_OK) status = fpa_get_str(parts + count, base, digits, z->im, fpi_part_mode(mode, 1));
    if (status == FPA_OK) status = join(parts, parts + count, count);
    for (size_t i = 0; status == FPA_OK && i < count; i++) out[i] = parts[i], parts[i] = NULL;
    fpa_free_str(parts, 2 * count);
    free((void *)parts);
    return status;
}

static fpa_status_t out_str(FILE *f, int base, size_t digits, fpc_srcptr z, mpc_rnd_t mode)
{
    FPI_TRY(fpi_check_parts(PARTS(z)));
    FPI_TRY(fpi_check_buffer("f", f, 1));
    const size_t count = fpi_count(z->re->array);
    char **texts = (char **)calloc(count + 1, sizeof *texts);
    fpa_status_t status =
        texts ? get_str(texts, base, digits, z, mode) : FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    for (size_t i = 0; status == FPA_OK && i < count; i++)
        if (fprintf(f, "%s%s", i > 0 ? "\n" : "", texts[i]) < 0)
            status = FPI_FAIL(FPA_EIO, "cannot write to f: %s", strerror(errno));
    fpa_free_str(texts, count);
    free((void *)texts);
    return status;
}

/* The parts are copied side by side into `table`. */
static fpa_status_t write_text(FILE *f, fpc_srcptr z, fpa_ptr table, size_t digits, fpa_rm_t mode)
{
    FPI_TRY(fpi_check_parts(PARTS(z)));
    const fpa_prec_t re = z->re->array->storage->prec, im = z->im->array->storage->prec;
    FPI_TRY(fpi_init_intermediate(table, fpi_table_shape(z->re->array), re > im ? re : im));
    for (int part = 0; part < 2; part++) {
        struct fpa_array column = {table->array->storage, part, .shape = fpi_dense(z->re->array->shape)};
        for (int axis = 0; axis < column.shape.rank; axis++) column.shape.stride[axis] *= 2;
        FPI_TRY(fpi_queue(OP_SET, FPA_RNDN,
                          (struct operand[]){fpi_array_operand(&column), fpi_array_operand(fpi_part(z, part)->array)}));
    }
    return fpi_write_table(f, table, digits, mode, true);
}

static struct saved_parts parts_of(fpc_srcptr z)
{
    return (struct saved_parts){2, {fpi_part(z, 0), fpi_part(z, 1)}};
}

fpa_status_t fpc_get_str(char **out, int base, size_t digits, fpc_srcptr z, mpc_rnd_t rnd)
{
    const fpa_status_t status = AS_STEPS(get_str(out, base, digits, z, rnd));
    fpi_blank_strings(out, FORMAT_REAL, fpi_blank_count(status, (const void *)out, fpi_part(z, 0), FORMAT_REAL));
    return fpi_report(__func__, status);
}

void fpc_free_str(char **out, size_t count)
{
    fpa_free_str(out, count);
}

fpa_status_t fpc_out_str(FILE *f, int base, size_t digits, fpc_srcptr z, mpc_rnd_t rnd)
{
    return fpi_report(__func__, AS_STEPS(out_str(f, base, digits, z, rnd)));
}

fpa_status_t fpc_write_text(FILE *f, fpc_srcptr z, size_t digits, fpa_rm_t rnd)
{
    fpa_t table = {0};
    const fpa_status_t status = AS_STEPS(write_text(f, z, table, digits, rnd));
    fpa_clear(table);
    return fpi_report(__func__, status);
}

fpa_status_t fpc_save(const char *path, fpc_srcptr z)
{
    return fpi_report(__func__, fpi_save(path, parts_of(z)));
}

fpa_status_t fpc_init_load(fpc_ptr r, const char *path)
{
    return fpi_report(__func__, fpi_load(parts_of(r), path));
}

fpa_status_t fpc_save_stream(FILE *f, fpc_srcptr z)
{
    return fpi_report(__func__, fpi_save_stream(f, parts_of(z)));
}

fpa_status_t fpc_init_load_stream(fpc_ptr r, FILE *f)
{
    return fpi_report(__func__, fpi_load_stream(parts_of(r), f));
}

fpa_status_t fpc_save_memory(void *buffer, size_t size, fpc_srcptr z)
{
    return fpi_report(__func__, fpi_save_memory(buffer, size, parts_of(z)));
}

fpa_status_t fpc_init_load_memory(fpc_ptr r, const void *buffer, size_t size)
{
    return fpi_report(__func__, fpi_load_memory(parts_of(r), buffer, size));
}

size_t fpc_saved_size(fpc_srcptr z)
{
    size_t size = 0;
    fpi_report(__func__, fpi_measure_saved(&size, parts_of(z)));
    return size;
}
