/* Import of strings. All are checked before any is stored, so a refused call leaves the array whole. */
#include <errno.h>
#include <stdlib.h>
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

/* `list` names the strings, or is null for a single one. */
static fpa_status_t check_strings(struct strings *s, size_t count, const char *list)
{
    FPI_TRY(fpi_check_input_base(s->base));
    fpi_parallel(count, 200, find_bad, s);
    const size_t bad = s->first_bad;
    if (bad == SIZE_MAX) return FPA_OK;

    char name[32] = "s";
    if (list) (void)snprintf(name, sizeof name, "%s[%zu]", list, bad);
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
    FPI_TRY(check_strings(&s, count, one_each ? "v" : NULL));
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

/* ---- Numbers within longer text ---- */

static void free_words(char **words, size_t count)
{
    for (size_t i = 0; words && i < count; i++) free(words[i]);
    free((void *)words);
}

struct prefixes {
    const char *const *texts;
    int base;
    char **numbers;
};

/* Returns 1 if the host is out of memory. */
static unsigned copy_prefixes(void *context, size_t first, size_t end)
{
    const struct prefixes *p = context;
    for (size_t i = first; i < end; i++) {
        p->numbers[i] = strndup(p->texts[i], (size_t)(fpi_find_end(p->texts[i], p->base) - p->texts[i]));
        if (!p->numbers[i]) return 1;
    }
    return 0;
}

static fpa_status_t import_prefixes(fpa_ptr r, const char *const *texts, const char **ends, int base, fpa_rm_t mode)
{
    FPI_TRY(fpi_check_import(r, FORMAT_REAL, texts, mode));
    FPI_TRY(fpi_check_input_base(base));
    const size_t count = fpi_count(r->array);
    for (size_t i = 0; i < count; i++)
        if (!texts[i]) return FPI_FAIL(FPA_EINVAL, "v[%zu] is null", i);

    /* An empty text is read as +0. */
    struct prefixes p = {texts, base, (char **)calloc(count + 1, sizeof *p.numbers)};
    const fpa_status_t status = p.numbers && !fpi_parallel(count, 200, copy_prefixes, &p)
                                    ? fpi_parse(fpi_import, r->array, (const char *const *)p.numbers, count, base, mode)
                                    : FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    for (size_t i = 0; status == FPA_OK && ends && i < count; i++) ends[i] = texts[i] + strlen(p.numbers[i]);
    free_words(p.numbers, count);
    return status;
}

fpa_status_t fpa_strtofr(fpa_ptr r, const char *const *v, const char **ends, int base, fpa_rm_t rnd)
{
    return fpi_report_write(__func__, import_prefixes(r, v, ends, base, rnd), r);
}

fpa_status_t fpi_next_word(char **word, FILE *f, size_t i)
{
    static const char byte_order_mark[] = "\357\273\277";
    const size_t mark_size = strlen(byte_order_mark);
    do {
        int start = 0, end = 0;
        free(*word);
        *word = NULL;
        errno = 0;
        if (fscanf(f, " %n%ms%n", &start, word, &end) != 1)
            return ferror(f) || errno == ENOMEM
                       ? FPI_FAIL(errno == ENOMEM ? FPA_ENOMEM : FPA_EIO, "cannot read f: %s", strerror(errno))
                       : FPI_FAIL(FPA_EPARSE, "f ends before word[%zu]", i);
        if ((int)strlen(*word) != end - start)
            return FPI_FAIL(FPA_EPARSE, "word[%zu] has a null byte: f is damaged, or is not in ASCII or UTF-8", i);
    } while (strcmp(*word, byte_order_mark) == 0);
    if (strncmp(*word, byte_order_mark, mark_size) == 0) memset(*word, ' ', mark_size);
    return FPA_OK;
}

static fpa_status_t import_words(fpa_ptr r, FILE *f, int base, fpa_rm_t mode)
{
    FPI_TRY(fpi_check_not_recording());
    FPI_TRY(fpi_check_result(r, FORMAT_REAL, mode));
    FPI_TRY(fpi_check_buffer("f", f, 1));
    FPI_TRY(fpi_check_input_base(base));
    const size_t count = fpi_count(r->array);
    char **words = (char **)calloc(count + 1, sizeof *words);
    fpa_status_t status = words ? FPA_OK : FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    for (size_t i = 0; i < count && status == FPA_OK; i++) status = fpi_next_word(&words[i], f, i);
    struct strings s = {(const char *const *)words, base, SIZE_MAX};
    if (status == FPA_OK) status = check_strings(&s, count, "word");
    if (status == FPA_OK) status = fpi_parse(fpi_import, r->array, s.texts, count, base, mode);
    free_words(words, count);
    return status;
}

fpa_status_t fpa_inp_str(fpa_ptr r, FILE *f, int base, fpa_rm_t rnd)
{
    return fpi_report_write(__func__, import_words(r, f, base, rnd), r);
}
