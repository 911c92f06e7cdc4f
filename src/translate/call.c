/* Calls of the text's own functions, and of C's library. */
#include "translate/parser.h"

enum { MOST_ARGUMENTS = 1024 };

static const char classifiers[] =
    "signbit isnan isfinite isinf isless islessequal isgreater isgreaterequal isunordered";

const struct text *fpi_libc_function(struct translator *t, const struct symbol *symbol)
{
    static const char *const aliases[][2] = {{"scalbn", "ldexp"},
                                             {"scalbnf", "ldexpf"},
                                             {"huge_val", "inf"},
                                             {"huge_valf", "inff"},
                                             {"llround lroundf", "lround"},
                                             {"llrint lrintf", "lrint"},
                                             {"llabs", "labs"},
                                             {"clzll", "clzl"},
                                             {"ctz ctzll", "ctzl"},
                                             {"ffs ffsll", "ffsl"},
                                             {"parity parityll", "parityl"},
                                             {"popcount popcountll", "popcountl"},
                                             {"memcpy", "memmove"}};
    const char *name = fpi_without_prefix(symbol->name->spelling);
    for (size_t k = 0; k < sizeof aliases / sizeof *aliases; k++)
        if (fpi_is_among(name, aliases[k][0])) name = aliases[k][1];
    return fpi_text(t, "libc::$", name);
}

struct value *fpi_parse_arguments(struct translator *t, int *count, struct value *call)
{
    struct value *arguments = NULL;
    expect(t, "(");
    for (*count = 0; !takes(t, ")"); ++*count) {
        if (*count) expect(t, ",");
        if (*count == MOST_ARGUMENTS) fpi_give_up(t, "it has a call with too many arguments");
        if ((*count & (*count - 1)) == 0) {
            struct value *more = fpi_arena_take(t, (size_t)(*count ? 2 * *count : 1) * sizeof *more);
            arguments = arguments ? memcpy(more, arguments, (size_t)*count * sizeof *more) : more;
        }
        struct value argument = arguments[*count] = fpi_parse_assignment(t);
        if (argument.is_lvalue && argument.type->kind != TYPE_ARRAY) argument.reads |= fpi_effect_on(t, &argument);
        fpi_add_unsequenced(t, call, &argument);
    }
    return arguments;
}

/* The function that C++'s overloads, or a macro of <math.h>, pick for these arguments. */
static const struct symbol *overload(struct translator *t, const struct symbol *function, bool is_in_std,
                                     const struct value *arguments, int count)
{
    const char *name = function->name->spelling;
    const struct type *type = count ? arguments[0].type : &fpi_void_type;
    const bool is_float = fpi_same_type(type, &fpi_float_type);
    const char *chosen = name;
    if (strcmp(name, "isnormal") == 0) {
        if (is_float) chosen = "isnormalf";
    } else if (!t->source->is_cpp || fpi_is_among(name, classifiers)) {
        return function;
    } else if (strcmp(name, "abs") == 0) {
        if (type->kind == TYPE_REAL)
            chosen = is_float ? "fabsf" : "fabs";
        else if (type->size == 8)
            chosen = "labs";
    } else if (is_float && function->type->target == &fpi_double_type) {
        bool has_double = false;
        for (int k = 1; k < count && !fpi_is_among(name, "ldexp scalbn frexp modf"); k++)
            has_double |= !fpi_same_type(arguments[k].type, &fpi_float_type);
        if (!has_double) chosen = fpi_arena_print(t, "%sf", name);
    }
    if (t->source->is_cpp && chosen != name && !is_in_std && strcmp(name, "isnormal") != 0)
        fpi_object(t, "it calls %s without std::, so that the headers decide which overload it gets", name);
    struct symbol *symbol = fpi_intern(t, chosen, strlen(chosen))->symbol;
    if (!symbol || !symbol->is_builtin) fpi_give_up(t, "it hides the function %s", chosen);
    return symbol;
}

/* Whether a function could store a pointer that it is given where its caller can find it. */
static bool may_keep_pointers(const struct type *function)
{
    unsigned holds = function->target->kind == TYPE_VOID ? 0 : fpi_holds(function->target);
    for (const struct member *p = function->parameters; p; p = p->next)
        holds |= fpi_holds(p->type->target ? p->type->target : p->type);
    return holds & HOLDS_POINTERS;
}

/* A function has no variables but its own, so it can reach only what its arguments point to. */
static void add_reach(struct translator *t, struct value *call, const struct value *callee,
                      const struct type *parameter, struct symbol *local)
{
    if (!(fpi_holds(parameter) & HOLDS_POINTERS)) return;
    unsigned holds = parameter->target ? (unsigned)fpi_effect(t, NULL, fpi_holds(parameter->target)) : HOLDS_ANYTHING;
    if (holds & HOLDS_POINTERS) {
        holds = HOLDS_ANYTHING;
        local = NULL;
    }
    call->reads |= fpi_effect(t, local, holds & (unsigned)callee->reads);
    if (holds == HOLDS_ANYTHING || !parameter->target->is_const)
        call->writes |= fpi_effect(t, local, holds & (unsigned)callee->writes);
}

/* Converts an argument, and adds to the call what the function may do through it. */
static const struct text *pass(struct translator *t, struct value *call, const struct value *callee, struct value v,
                               const struct type *parameter, bool may_keep)
{
    const bool is_reference = parameter->kind == TYPE_REFERENCE;
    struct symbol *local = is_reference || !v.is_lvalue || v.type->kind == TYPE_ARRAY ? v.local : NULL;
    if (is_reference && parameter->target->is_const && !(callee->writes & fpi_holds(v.type))) v.is_copy = false;
    add_reach(t, call, callee, parameter, local);
    if (local && !may_keep) v.local = NULL; /* so that it does not escape */
    if (is_reference && local && !fpi_same_type(v.type, parameter->target)) v.local = local;
    return fpi_coerce(t, v, parameter).text;
}

static void check_plain_data(struct translator *t, const char *name, const struct value *argument)
{
    const struct type *type = argument->type;
    t->unit->resizes |= type->target && fpi_floats_in(type->target);
    if (type->target && fpi_holds(type->target) & ~(unsigned)HOLDS_DATA)
        fpi_object(t, "it calls %s on what may not be plain data", name);
}

static enum agreement agreement_on(const struct translator *t, const struct symbol *symbol, const struct type *type)
{
    if (!symbol)
        return fpi_same_type(type->target, INT_TYPE) && type->parameters && is_pointer(type->parameters->type) &&
                       fpi_holds(type->parameters->type->target) == HOLDS_MPFR
                   ? AGREE_ON_SIGN
                   : AGREE_ON_VALUE;
    return symbol->is_builtin && !t->source->is_cpp && fpi_is_among(symbol->name->spelling, "signbit isinf")
               ? AGREE_ON_TRUTH
               : AGREE_ON_VALUE;
}

struct value fpi_parse_call(struct translator *t, struct value function, const struct token *name)
{
    const struct symbol *symbol = name ? fpi_look_up(t, name) : NULL;
    if (function.type->kind == TYPE_LIBRARY) fpi_give_up(t, "it calls a function of MPFR through an expression");
    struct value call = fpi_rvalue(t, function);
    if (!is_pointer(call.type) || call.type->target->kind != TYPE_FUNCTION) fpi_unexpected(t);
    if (!symbol) fpi_note_use(t, USE_POINTER_CALL, NULL);
    t->unit->calls_pointer |= !symbol;
    int count;
    const struct value *arguments = fpi_parse_arguments(t, &count, &call);
    const struct type *type = call.type->target;
    const char *builtin = "";
    if (symbol && symbol->is_builtin) {
        symbol = overload(t, symbol, starts_with(name->name->spelling, "std::"), arguments, count);
        type = symbol->type;
        builtin = symbol->name->spelling;
        call.text = fpi_libc_function(t, symbol);
    }

    const struct text *list = NULL;
    const struct member *parameter = type->parameters;
    struct value callee = {.reads = HOLDS_ANYTHING, .writes = HOLDS_ANYTHING};
    if (!*builtin) callee.reads |= RAISES_FLAGS | USES_SETTINGS;
    if (symbol && symbol->unit && symbol->unit->block)
        callee = (struct value){.reads = symbol->unit->reads, .writes = symbol->unit->writes};
    call.reads |= callee.reads & (RAISES_FLAGS | TESTS_FLAGS | USES_SETTINGS);
    call.writes |= callee.writes & (RAISES_FLAGS | TESTS_FLAGS | USES_SETTINGS);
    const bool may_keep = may_keep_pointers(type);
    int k = 0;
    for (; k < count && parameter; k++, parameter = parameter->next) {
        if (starts_with(builtin, "mem")) check_plain_data(t, builtin, &arguments[k]);
        list = fpi_text(t, k ? "@, @" : "@@", list, pass(t, &call, &callee, arguments[k], parameter->type, may_keep));
    }
    if (k < count || parameter) fpi_give_up(t, "it has a call that does not match a prototype");

    t->unit->reads |= call.reads;
    t->unit->writes |= call.writes;
    return (struct value){.type = type->target,
                          .text = fpi_text(t, "@(@)", call.text, list),
                          .reads = call.reads,
                          .writes = call.writes,
                          .agreement = agreement_on(t, symbol, type)};
}

/* A file's assert. If it fails, the host finds out whether NDEBUG was defined. */
static struct value parse_assert(struct translator *t)
{
    expect(t, "(");
    const struct value v = fpi_condition(t, fpi_parse_expression(t));
    if (v.writes) fpi_object(t, "it has an assert with side effects, and NDEBUG may be defined outside the text");
    expect(t, ")");
    return fpi_result(&fpi_void_type, fpi_text(t, "((@) ? (void)0 : Run::leave())", v.text), &v, NULL);
}

struct value fpi_parse_undeclared(struct translator *t)
{
    if (fpi_sees_library_function(t)) return fpi_parse_library_function(t);
    if (takes(t, "__fpa_assert")) return parse_assert(t);
    if (spells_one_of(t->token, "true false"))
        return fpi_integer(t, t->source->is_cpp ? &fpi_bool_type : INT_TYPE, spells(take(t), "true"));
    if (takes(t, "nullptr"))
        return fpi_coerce(t, fpi_integer(t, INT_TYPE, 0), fpi_derive_type(t, TYPE_POINTER, &fpi_void_type));

    const struct token *open = t->token->next;
    const char *name = fpi_without_prefix(t->token->name->spelling);
    if (spells_one_of(t->token, "std::min std::max std::swap")) return fpi_parse_std_template(t);
    if (!spells(open, "(")) return fpi_parse_outside_name(t);
    if (fpi_is_among(name, "__assert_fail abort trap unreachable")) {
        t->token = open->match->next;
        return (struct value){.type = &fpi_void_type, .text = fpi_text(t, "Run::leave()")};
    }
    if (fpi_is_among(name, "nan nanf") && strcmp(open->next->name->spelling, "\"\"") == 0) {
        t->token = open->match->next;
        return (struct value){.type = name[3] ? &fpi_float_type : &fpi_double_type,
                              .text = fpi_text(t, "libc::$()", name)};
    }
    return fpi_parse_outside_name(t);
}
