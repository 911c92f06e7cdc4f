/* Runs the stages of a translation, and copies its result out of the arena. */
#include <stdlib.h>

#include "translate/parser.h"

static void *copy_bytes(const void *bytes, size_t size, bool *fails)
{
    void *copy = calloc(size + 1, 1);
    *fails |= !copy;
    return copy && size ? memcpy(copy, bytes, size) : copy;
}

static char *copy_string(const char *string, bool *fails)
{
    return string ? copy_bytes(string, strlen(string), fails) : NULL;
}

/* Returns false for lack of memory. */
static bool copy_translation(struct translation *to, const struct translation *from)
{
    bool fails = false;
    if (from->refusal) {
        *to = (struct translation){.uses_state = from->uses_state, .resizes = from->resizes};
        to->refusal = copy_string(from->refusal, &fails);
        return !fails;
    }
    *to = *from;
    to->text = copy_string(from->text, &fails);
    to->entry = copy_string(from->entry, &fails);
    to->parameters = copy_bytes(from->parameters, (size_t)from->parameter_count * sizeof *from->parameters, &fails);
    to->parameter_bytes = copy_bytes(from->parameter_bytes, (size_t)from->parameter_count * sizeof(size_t), &fails);
    to->calls = copy_bytes(from->calls, (size_t)from->call_count * sizeof *from->calls, &fails);
    to->literals = copy_bytes(from->literals, (size_t)from->literal_count * sizeof *from->literals, &fails);
    for (int k = 0; to->calls && k < from->call_count; k++)
        to->calls[k].name = copy_string(from->calls[k].name, &fails);
    for (int k = 0; to->literals && k < from->literal_count; k++)
        to->literals[k].text = copy_string(from->literals[k].text, &fails);
    return !fails;
}

static void run_stages(struct translator *t, const char *body, struct translation *result)
{
    if (setjmp(t->abandon) == 0) {
        fpi_parse_file(t);
        fpi_link(t, body, result);
    } else {
        *result = (struct translation){.refusal = (char *)t->cause, .uses_state = true, .resizes = true};
    }
}

fpa_status_t fpi_translate(const struct body_text *source, const char *body, struct translation *translation)
{
    struct translator t = {.source = source};
    struct translation result = {0};
    *translation = result;
    run_stages(&t, body, &result);
    const bool is_done = !t.lacks_memory && copy_translation(translation, &result);
    fpi_arena_free(&t);
    if (is_done) return FPA_OK;
    fpi_free_translation(translation);
    return FPI_FAIL(FPA_ENOMEM, "no memory to translate the body %s", body);
}

void fpi_free_translation(struct translation *translation)
{
    for (int k = 0; translation->calls && k < translation->call_count; k++) free(translation->calls[k].name);
    for (int k = 0; translation->literals && k < translation->literal_count; k++) free(translation->literals[k].text);
    free(translation->refusal);
    free(translation->text);
    free(translation->entry);
    free(translation->parameters);
    free(translation->parameter_bytes);
    free(translation->calls);
    free(translation->literals);
    *translation = (struct translation){0};
}
