/* Import of strings. All are checked before any is stored, so a refused call leaves the array whole. */
#include <string.h>

#include "api/call.h"
#include "api/fill.h"
#include "api/real/parse.h"
#include "core/parallel.h"

enum { QUOTED_CHARACTERS = 40 };

struct strings {
    const char *const *texts;
    int base;
    atomic_size_t first_bad; /* SIZE_MAX if there is none */
};

static unsigned find_bad(void *context, size_t first, size_t end)
{
    struct strings *s = context;
    for (size_t i = first; i < end && i < s->first_bad; i++)
        if (!s->texts[i] || fpi_find_fault(s->texts[i], s->base)) fpi_lower_to(&s->first_bad, i);
    return 0;
}

static fpa_status_t check_strings(struct strings *s, size_t count, bool indexed)
{
    FPI_TRY(fpi_check_input_base(s->base));
    fpi_parallel(count, 200, find_bad, s);
    const size_t bad = s->first_bad;
    if (bad == SIZE_MAX) return FPA_OK;

    char name[32] = "s";
    if (indexed) (void)snprintf(name, sizeof name, "v[%zu]", bad);
    const char *text = s->texts[bad];
    if (!text) return FPI_FAIL(FPA_EINVAL, "%s is null", name);
    const size_t fault = (size_t)(fpi_find_fault(text, s->base) - text);
    return FPI_FAIL(FPA_EPARSE, "%s is not a number in base %d: \"%.*s%s\" goes wrong at character %zu", name, s->base,
                    QUOTED_CHARACTERS, text, strlen(text) > QUOTED_CHARACTERS ? "..." : "", fault + 1);
}

static fpa_status_t import(fpa_ptr r, const char *const *texts, bool one_each, int base, fpa_rm_t mode)
{
    FPI_TRY(one_each ? fpi_check_import(r, FORMAT_REAL, texts, mode) : fpi_check_result(r, FORMAT_REAL, mode));
    const size_t count = one_each ? fpi_count(r->array) : 1;
    struct strings s = {texts, base, SIZE_MAX};
    FPI_TRY(check_strings(&s, count, one_each));
    return fpi_parse(one_each ? fpi_import : fpi_fill, r->array, texts, count, base, mode);
}

fpa_status_t fpa_set_str(fpa_ptr r, const char *const *v, int base, fpa_rm_t rnd)
{
    return fpi_report_write(__func__, import(r, v, true, base, rnd), r);
}

fpa_status_t fpa_fill_str(fpa_ptr r, const char *s, int base, fpa_rm_t rnd)
{
    return fpi_report_write(__func__, import(r, &s, false, base, rnd), r);
}
