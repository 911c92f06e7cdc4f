#include "api/stale.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "api/check.h"
#include "api/report.h"
#include "core/thread.h"
#include "ir/team.h"

static bool holds_elements(const struct fpa_array *x)
{
    return x && x->storage && !x->storage->temporary &&
           (x->storage->format == FORMAT_REAL || x->storage->format == FORMAT_INTEGER);
}

void fpi_mark_stale(const char *call, fpa_status_t status, const struct fpa_array *x, enum stale_mark mark)
{
    if (status == FPA_OK || !x || !x->storage || !fpi_statuses_are_unchecked()) return;
    if (!holds_elements(x) && !(x->storage->temporary && mark == STALE_FORM)) return;
    fpi_remember_refused(x);
    fpi_set_mark(fpi_thread.outer_call ? fpi_thread.outer_call : call, status, x->storage, mark);
}

static void suspect(const struct fpa_array *x)
{
    if (!holds_elements(x) || !fpi_statuses_are_unchecked()) return;
    fpi_add_suspect(x->storage);
}

fpa_status_t fpi_note_view(fpa_status_t status, fpa_srcptr v, fpa_srcptr x)
{
    if (status == FPA_OK || !x) return status;
    if (v == x)
        fpi_mark_stale("making a view", status, x->array, STALE_FORM);
    else
        suspect(x->array);
    return status;
}

void fpi_mark_suspects(const char *call, fpa_status_t status)
{
    if (!fpi_statuses_are_unchecked()) return;
    fpi_set_marks_of_suspects(call, status);
}

static void note_write(const char *call, fpa_status_t status, fpa_srcptr r, size_t count)
{
    if (!r) return;
    if (fpi_thread.steers_nothing) suspect(r->array);
    if (status == FPA_OK && count == r->array->storage->count && !fpi_thread.recording)
        fpi_lift_mark(r->array->storage, STALE_VALUES);
    else if (r->array)
        fpi_mark_stale(call, status, r->array, STALE_VALUES);
    else
        fpi_mark_suspects(call, status);
}

static size_t count_of(fpa_srcptr r)
{
    return fpi_holds_array(r) ? fpi_count(r->array) : 0;
}

fpa_status_t fpi_report_write(const char *call, fpa_status_t status, fpa_srcptr r)
{
    return fpi_report_partial_write(call, status, r, count_of(r));
}

fpa_status_t fpi_report_writes(const char *call, fpa_status_t status, fpa_srcptr first, fpa_srcptr second)
{
    note_write(call, status, second, count_of(second));
    return fpi_report_write(call, status, first);
}

fpa_status_t fpi_report_partial_write(const char *call, fpa_status_t status, fpa_srcptr r, size_t count)
{
    note_write(call, status, r, count);
    return fpi_report_passing_on(call, status);
}

size_t fpi_blank_count(fpa_status_t status, const void *buffer, fpa_srcptr x, enum format format)
{
    if (!fpi_must_blank(status) || !buffer || !x || !holds_elements(x->array)) return 0;
    return x->array->storage->format == format ? fpi_count(x->array) : 0;
}

void fpi_blank(void *buffer, enum format format, size_t count)
{
    if (format == FORMAT_DOUBLE)
        for (size_t i = 0; i < count; i++) ((double *)buffer)[i] = NAN;
    else if (format == FORMAT_FLOAT)
        for (size_t i = 0; i < count; i++) ((float *)buffer)[i] = NAN;
    else if (count > 0)
        memset(buffer, 0, count * fpi_value_size(format, 0));
}

static char blank_float[] = "nan", blank_integer[] = "0";

void fpi_blank_strings(char **strings, enum format format, size_t count)
{
    for (size_t i = 0; i < count; i++) strings[i] = format == FORMAT_REAL ? blank_float : blank_integer;
}

bool fpi_is_blank_string(const char *string)
{
    return string == blank_float || string == blank_integer;
}

fpa_status_t fpi_clear_stale(const char *call, fpa_srcptr x, enum format format)
{
    const fpa_status_t status = fpi_check_kind("x", x, format);
    if (status == FPA_OK) fpi_lift_marks(x->array->storage);
    fpi_thread.steers_nothing = false;
    return fpi_report(call, status);
}

fpa_status_t fpa_clear_stale(fpa_ptr x)
{
    return fpi_clear_stale(__func__, x, FORMAT_REAL);
}
