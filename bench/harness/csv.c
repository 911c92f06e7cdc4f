#include "harness/csv.h"

#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

#include "harness/fail.h"

static FILE *file;

void csv_open(const char *path)
{
    if (!path) return;
    file = fopen(path, "a");
    if (!file) fail("cannot write %s: %s", path, strerror(errno));
}

/* An old file stays until there is something to put in its place. A pipe cannot be truncated, and need not be. */
static void write_header_once(void)
{
    static bool has_header;
    if (has_header) return;
    has_header = true;
    if (ftruncate(fileno(file), 0) != 0 && errno != EINVAL) fail("cannot write the CSV file: %s", strerror(errno));
    fputs("section,backend,operation,data,mode,bits,lanes,count,seconds,mops,gb_per_s,share_of_bandwidth,"
          "ratio_to_cgbn_measured_separately,mpfr_mops,speedup,flint_mops,speedup_over_flint,flint_order,"
          "method,check\n",
          file);
}

static void write_text(const char *text)
{
    fprintf(file, ",%s", text ? text : "");
}

static void write_whole(size_t number)
{
    fputc(',', file);
    if (number) fprintf(file, "%zu", number);
}

static void write_ratio(double numerator, double denominator)
{
    fputc(',', file);
    if (numerator > 0 && denominator > 0) fprintf(file, "%.5g", numerator / denominator);
}

void csv_write(const struct record *record)
{
    if (!file) return;
    write_header_once();
    const double rate = (double)record->count / record->seconds;
    const double traffic = record->bytes / record->seconds;
    fputs(record->section, file);
    write_text(fpa_backend_name());
    write_text(record->operation);
    write_text(record->data);
    write_text(record->mode);
    write_whole((size_t)record->bits);
    write_whole((size_t)record->lanes);
    write_whole(record->count);
    write_ratio(record->seconds, 1);
    write_ratio(rate, 1e6);
    write_ratio(traffic, 1e9);
    write_ratio(traffic, record->bandwidth);
    write_ratio(rate, record->cgbn);
    write_ratio(record->mpfr, 1e6);
    write_ratio(rate, record->mpfr);
    write_ratio(record->flint, 1e6);
    write_ratio(rate, record->flint);
    write_whole(record->flint_order);
    write_text(record->method);
    write_text(record->check);
    fputc('\n', file);
    fflush(file); /* a run that is cut short keeps what it measured */
}

void csv_close(void)
{
    if (file) write_header_once();
    if (file && (ferror(file) || fclose(file) != 0)) fail("cannot write the CSV file");
    file = NULL;
}
