/* Stale arrays. Ported MPFR code checks no status, so a refused call marks the memory that it would have written, calls
 * that read marked memory are refused in turn, and the refusal reaches the program's read-back. */
#ifndef FPA_API_STALE_H
#define FPA_API_STALE_H

#include "api/report.h"
#include "core/marks.h"

/* Marks x's memory, if `status` is a failure that the program may not check. x may be null, or of any kind. */
void fpi_mark_stale(const char *call, fpa_status_t status, const struct fpa_array *x, enum stale_mark mark);

/* Some refusals do not tell which memory they concern, and mark all *suspects*:
 *  - A write to an empty handle, which may be a refused view. fpi_note_view takes the status of making a view v of x,
 *    makes x a suspect if it failed, and returns it. If v is x's own handle it marks x at once.
 *  - fpa_break_if, fpa_repeat_begin or fpa_repeat_end outside a recording. The suspects are what the thread has
 *    written since the last such call. */
fpa_status_t fpi_note_view(fpa_status_t status, fpa_srcptr v, fpa_srcptr x);
void fpi_mark_suspects(const char *call, fpa_status_t status);

/* fpi_report, for a call that writes every element of r, whose handle may be null or empty. A failure marks r, and a
 * success lifts the mark on its values if r is all of its memory. */
FPI_SHARED fpa_status_t fpi_report_write(const char *call, fpa_status_t status, fpa_srcptr r);

/* The same for two destinations. */
FPI_SHARED fpa_status_t fpi_report_writes(const char *call, fpa_status_t status, fpa_srcptr first, fpa_srcptr second);

/* The same for a call that writes only `count` different elements of r. */
fpa_status_t fpi_report_partial_write(const char *call, fpa_status_t status, fpa_srcptr r, size_t count);

/* Whether a read-back that ends with `status` must overwrite the caller's buffer, so that no old value in it passes for
 * a result. */
static inline bool fpi_must_blank(fpa_status_t status)
{
    return status != FPA_OK && (status == FPA_ESTALE || fpi_statuses_are_unchecked());
}

/* How many entries of the buffer that is: x's count if x is an array of that format, and otherwise 0. */
size_t fpi_blank_count(fpa_status_t status, const void *buffer, fpa_srcptr x, enum format format);

/* Makes machine numbers of that format NaN, or 0 if they are integers. */
void fpi_blank(void *buffer, enum format format, size_t count);

/* Points strings to "nan", or to "0" for integers. Those take no memory, so a caller need not free them. */
void fpi_blank_strings(char **strings, enum format format, size_t count);
bool fpi_is_blank_string(const char *string);

/* fpa_clear_stale and mpa_clear_stale. */
fpa_status_t fpi_clear_stale(const char *call, fpa_srcptr x, enum format format);

#endif
