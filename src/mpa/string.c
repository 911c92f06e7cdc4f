/* Import and export of integers as strings. */
#include <stdlib.h>
#include <string.h>

#include "mpa/call.h"
#include "mpa/transfer.h"

enum { QUOTED_CHARACTERS = 40 };

struct numerals {
    const char *const *texts;
    int base;
};

static mpz_srcptr read_text(const void *context, size_t i, mpz_ptr room)
{
    const struct numerals *n = context;
    return n->texts[i] && mpz_set_str(room, n->texts[i], n->base) == 0 ? room : NULL;
}

static fpa_status_t refuse_text(const void *context, size_t i, const char *name)
{
    const struct numerals *n = context;
    const char *text = n->texts[i];
    if (!text) return FPI_FAIL(FPA_EINVAL, "%s is null", name);
    return FPI_FAIL(FPA_EPARSE, "%s is not an integer in base %d: \"%.*s%s\"", name, n->base, QUOTED_CHARACTERS, text,
                    strlen(text) > QUOTED_CHARACTERS ? "..." : "");
}

static fpa_status_t import(fpa_srcptr r, const char *const *texts, bool one_each, int base)
{
    FPI_TRY(one_each ? fpi_check_import(r, texts, FPA_RNDN) : fpi_check_result(r, FPA_RNDN));
    FPI_TRY(fpi_check_input_base(base));
    const struct numerals numerals = {texts, base};
    return fpi_import_integers(
        r->array, &(struct integer_import){read_text, &numerals, one_each ? "v" : "s", one_each, refuse_text});
}

fpa_status_t mpa_set_str(mpa_ptr r, const char *const *v, int base)
{
    return fpi_report(__func__, import(HANDLE(r), v, true, base));
}

fpa_status_t mpa_fill_str(mpa_ptr r, const char *s, int base)
{
    return fpi_report(__func__, import(HANDLE(r), &s, false, base));
}

struct strings {
    char **texts;
    int base;
    atomic_bool out_of_memory;
};

static void write_text(void *context, size_t i, mpz_srcptr value)
{
    struct strings *s = context;
    s->texts[i] = malloc(mpz_sizeinbase(value, s->base) + 2);
    if (s->texts[i])
        mpz_get_str(s->texts[i], s->base, value);
    else
        s->out_of_memory = true;
}

/* The strings are made apart and handed over together, so a refused call leaves `out` alone. */
static fpa_status_t export(char **out, int base, fpa_srcptr x)
{
    FPI_TRY(fpi_check_array("x", x));
    const size_t count = fpi_count(x->array);
    FPI_TRY(fpi_check_output_base(base));
    FPI_TRY(fpi_check_buffer("out", out, count));
    if (count == 0) return FPA_OK;

    struct strings s = {calloc(count, sizeof *s.texts), base, false};
    fpa_status_t status = s.texts ? fpi_export_integers(x->array, write_text, &s, "out", UINT64_MAX) : FPA_OK;
    if (!s.texts || s.out_of_memory)
        status = FPI_FAIL(FPA_ENOMEM, "the host has too little memory for %zu strings", count);
    if (status == FPA_OK)
        memcpy(out, s.texts, count * sizeof *out);
    else
        fpa_free_str(s.texts, count);
    free(s.texts);
    return status;
}

fpa_status_t mpa_get_str(char **out, int base, mpa_srcptr x)
{
    return fpi_report(__func__, export(out, base, HANDLE(x)));
}
