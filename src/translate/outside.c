/* Names that the text does not declare. Each refuses its unit, but reading goes on where it can, to learn whether the
 * body may touch MPFR's state or a precision. What such a name stands for is taken for an int. */
#include "translate/parser.h"

static const char inexact_functions[] =
    "sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh sincos exp exp2 "
    "exp10 expm1 log log2 log10 log1p pow cbrt hypot erf erfc tgamma lgamma j0 j1 jn y0 y1 yn";

/* None of these calls back into the program and returns. */
static const char harmless_functions[] =
    "printf fprintf sprintf snprintf gmp_printf gmp_fprintf puts fputs putc fputc putchar fwrite fflush perror "
    "malloc calloc realloc aligned_alloc alloca free exit _Exit getenv atoi atol atof strtol strtoul strtod "
    "memcmp strlen strcmp strncmp strcpy strncpy strcat strchr rand rand_r random drand48 erand48 time clock "
    "clock_gettime __errno_location omp_get_thread_num omp_get_num_threads omp_get_wtime";

const char *fpi_without_prefix(const char *name)
{
    if (starts_with(name, "std::")) return name + strlen("std::");
    return starts_with(name, "__builtin_") ? name + strlen("__builtin_") : name;
}

static void object_to_name(struct translator *t, bool is_type)
{
    const char *name = t->token->name->spelling;
    const struct name *scope = fpi_intern(t, name, strcspn(name, ":"));
    const struct symbol *symbol = fpi_look_up(t, t->token);
    if (!symbol && strchr(name, ':')) symbol = scope->symbol ? scope->symbol : scope->tag;
    if (symbol && !t->unit->cause) t->unit->cause = symbol->cause;
    fpi_object(t, "it uses %s, which is declared outside the text%s", name,
               is_type && t->source->is_cpp ? ", and C++ classes do not run on a GPU" : "");

    /* In a file, a name in capitals may be a macro for any code. */
    t->unit->is_opaque |= t->source->file && !strpbrk(name, "abcdefghijklmnopqrstuvwxyz") &&
                          !fpi_is_among(name, "EXIT_FAILURE EXIT_SUCCESS EOF FILE RAND_MAX __FILE__ __LINE__");
}

void fpi_undeclared(struct translator *t, bool is_type)
{
    const struct symbol *symbol = fpi_look_up(t, t->token);
    if (is_identifier(t->token) && (!symbol || symbol->cause)) object_to_name(t, is_type);
    fpi_unexpected(t);
}

bool fpi_starts_outside_type(const struct translator *t, const struct token *name)
{
    const struct token *before = name->previous, *after = name->next;
    if (!is_identifier(name) || !before) return false;
    if (is_identifier(after) || spells(after, "const")) return true;
    if (spells(after, ")")) /* a cast */
        return !t->source->is_cpp && spells(before, "(") &&
               (is_identifier(after->next) || after->next->kind == TOKEN_NUMBER);
    while (spells(after, "*")) after = after->next;
    if (after == name->next)
        return t->source->is_cpp && strchr(name->name->spelling, ':') && spells(after, "<") &&
               spells_one_of(before, "; { }");
    return spells(after, ")") || spells_one_of(before, "; { }");
}

const struct type *fpi_parse_outside_type(struct translator *t)
{
    /* A constructor or an operator may do anything. */
    if (t->source->is_cpp || spells(t->token->next, "(")) fpi_undeclared(t, true);
    object_to_name(t, true);
    take(t);
    return INT_TYPE;
}

struct value fpi_outside_value(struct translator *t)
{
    struct value v = fpi_integer(t, INT_TYPE, 1);
    v.is_lvalue = true;
    return v;
}

struct value fpi_parse_outside_name(struct translator *t)
{
    const char *name = fpi_without_prefix(t->token->name->spelling);
    const int length = (int)strlen(name) - 1;
    const char *stem = length > 0 && strchr("fl", name[length]) ? fpi_arena_print(t, "%.*s", length, name) : "";
    const struct symbol *exact = fpi_intern(t, stem, strlen(stem))->symbol;
    const bool is_called = spells(t->token->next, "(");
    if (is_called && (fpi_is_among(name, inexact_functions) || fpi_is_among(stem, inexact_functions)))
        fpi_object(t, "it calls libm's %s, whose last bits differ on a GPU", name);
    else if (is_called && exact && exact->is_builtin && name[length] == 'l')
        fpi_object(t, "it uses long double, in %s", name);
    else if (is_called && !fpi_is_among(name, harmless_functions))
        fpi_undeclared(t, false);
    else
        object_to_name(t, false);
    take(t);
    struct value v = fpi_outside_value(t);
    if (is_called) fpi_parse_arguments(t, &(int){0}, &v);
    return v;
}
