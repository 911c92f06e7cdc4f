/* The three ways to refuse, and the place that a refusal names. */
#include <stdarg.h>
#include <stdio.h>

#include "translate/token.h"

enum { CAUSE_BYTES = 256 };

#define PRINT_CAUSE(cause, format)                                                                                     \
    char cause[CAUSE_BYTES];                                                                                           \
    va_list arguments;                                                                                                 \
    va_start(arguments, format);                                                                                       \
    vsnprintf(cause, sizeof(cause), format, arguments);                                                                \
    va_end(arguments)

static const char *with_place(struct translator *t, const char *cause)
{
    if (t->source->file && t->token) return fpi_arena_print(t, "%s (%s:%d)", cause, t->source->file, t->token->line);
    if (t->function.name) return fpi_arena_print(t, "%s (in the function %s)", cause, t->function.name->spelling);
    return fpi_arena_print(t, "%s", cause);
}

const char *fpi_quote(struct translator *t, int before, int after)
{
    const struct token *token = t->token;
    for (; before > 0 && token->previous && !spells_one_of(token->previous, "; { }"); before--, after++)
        token = token->previous;
    const char *words = "";
    for (; after > 0 && token->kind != TOKEN_END; after--, token = token->next)
        words =
            fpi_arena_print(t, "%s%s%.30s", words, *words && token->follows_space ? " " : "", token->name->spelling);
    return words;
}

void fpi_object(struct translator *t, const char *format, ...)
{
    PRINT_CAUSE(cause, format);
    if (!t->unit->cause) t->unit->cause = with_place(t, cause);
}

void fpi_give_up(struct translator *t, const char *format, ...)
{
    PRINT_CAUSE(cause, format);
    if (!t->recover) fpi_abandon(t, "%s", cause);
    fpi_object(t, "%s", cause);
    t->unit->is_opaque = true;
    longjmp(*t->recover, 1);
}

void fpi_abandon(struct translator *t, const char *format, ...)
{
    PRINT_CAUSE(cause, format);
    t->cause = with_place(t, cause);
    longjmp(t->abandon, 1);
}
