/* The three ways to refuse. */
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
    if (!t->source->file || !t->token) return fpi_arena_print(t, "%s", cause);
    return fpi_arena_print(t, "%s (%s:%d)", cause, t->source->file, t->token->line);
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
