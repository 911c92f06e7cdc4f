/* Declarators: the pointers, arrays and parameters around a declared name. */
#include "translate/parser.h"

static const struct type *parse_suffixes(struct translator *t, const struct type *type);

static const struct type *parse_array(struct translator *t, const struct type *element)
{
    while (takes(t, "static") || takes(t, "const")) continue;
    struct value length = {.is_constant = true};
    if (sees(t, "*") && spells(t->token->next, "]")) {
        take(t);
        length = (struct value){.type = LONG_TYPE, .text = fpi_text(t, "1")};
    } else if (!sees(t, "]")) {
        length = fpi_coerce(t, fpi_parse_assignment(t), LONG_TYPE);
        if (length.is_constant && (int64_t)length.constant <= 0) fpi_give_up(t, "it has an array with no elements");
        if (length.writes) fpi_object(t, "it has side effects in the length of an array");
    }
    expect(t, "]");
    struct type *array = fpi_derive_type(t, TYPE_ARRAY, parse_suffixes(t, element));
    if (length.is_constant) {
        array->length = length.constant;
    } else {
        if (t->scope == 0) fpi_give_up(t, "it has an array whose length is no constant that is understood");
        array->is_variable = true;
        array->variable_length = fpi_temporary(t, LONG_TYPE);
        t->lengths = fpi_text(t, "@@ = @, ", t->lengths, array->variable_length, length.text);
    }
    return array;
}

static struct member *parse_parameter(struct translator *t)
{
    if (sees(t, "...")) fpi_give_up(t, "it has a variadic function");
    const struct type *type = fpi_parse_specifiers(t).type;
    if (!type) fpi_unexpected(t);
    struct member *parameter = NEW(t, struct member);
    type = fpi_parse_declarator(t, type, &parameter->name);
    if (type->kind == TYPE_ARRAY) type = fpi_derive_type(t, TYPE_POINTER, type->target);
    if (type->kind == TYPE_FUNCTION) type = fpi_derive_type(t, TYPE_POINTER, type);
    if (sees(t, "=")) fpi_give_up(t, "it uses a default argument");
    parameter->type = type;
    parameter->symbol = fpi_declare(t, SYMBOL_LOCAL, parameter->name, type);
    return parameter;
}

static const struct type *parse_parameters(struct translator *t, const struct type *result)
{
    struct type *function = fpi_derive_type(t, TYPE_FUNCTION, result);
    const struct text *outer = t->lengths;
    t->lengths = NULL;
    t->scope++;
    if (sees(t, "void") && spells(t->token->next, ")")) take(t);
    for (struct member *last = NULL; !takes(t, ")");) {
        if (last) expect(t, ",");
        struct member *parameter = parse_parameter(t);
        *(last ? &last->next : &function->parameters) = parameter;
        last = parameter;
        if (function->weight < MOST_NESTING) function->weight += parameter->type->weight + 1;
    }
    fpi_return_to_scope(t, t->scope - 1);
    function->lengths = t->lengths;
    t->lengths = outer;
    return function;
}

static const struct type *parse_suffixes(struct translator *t, const struct type *type)
{
    descend(t);
    if (takes(t, "["))
        type = parse_array(t, type);
    else if (takes(t, "("))
        type = parse_parameters(t, type);
    ascend(t);
    return type;
}

/* In C++, the parentheses of "int k(3)" hold no parameters. */
static bool sees_initializer(struct translator *t)
{
    const struct token *first = t->token->next;
    if (!t->source->is_cpp || !sees(t, "(") || spells_one_of(first, ") ...") || fpi_starts_type(t, first)) return false;
    const struct symbol *symbol = fpi_look_up(t, first);
    if (symbol) return symbol->kind != SYMBOL_UNREAD;
    return first->kind != TOKEN_REFUSED && (t->scope > 0 || !is_identifier(first));
}

const struct type *fpi_parse_declarator(struct translator *t, const struct type *type, struct name **name)
{
    *name = NULL;
    while (sees(t, "*") || (t->source->is_cpp && sees(t, "&"))) {
        type = fpi_derive_type(t, spells(take(t), "*") ? TYPE_POINTER : TYPE_REFERENCE, type);
        while (takes(t, "const")) type = fpi_qualify(t, type, true);
    }
    if (!sees(t, "(") || spells(t->token->next, ")") || fpi_starts_type(t, t->token->next)) {
        if (is_identifier(t->token)) *name = take(t)->name;
        if (*name && sees_initializer(t)) return type;
        if (t->scope == 0 && sees(t, "(")) t->function.name = *name;
        return parse_suffixes(t, type);
    }
    /* What follows the parentheses applies first. */
    struct token *open = t->token;
    t->token = open->match->next;
    type = parse_suffixes(t, type);
    struct token *end = t->token;
    t->token = open->next;
    descend(t);
    type = fpi_parse_declarator(t, type, name);
    ascend(t);
    expect(t, ")");
    t->token = end;
    return type;
}

const struct type *fpi_parse_type_name(struct translator *t)
{
    const struct type *type = fpi_parse_specifiers(t).type;
    struct name *name = NULL;
    if (type) type = fpi_parse_declarator(t, type, &name);
    if (!type || name) fpi_unexpected(t);
    return type;
}

const struct text *fpi_take_lengths(struct translator *t)
{
    const struct text *lengths = t->lengths;
    t->lengths = NULL;
    return lengths ? fpi_text(t, "@(void)0;\n", lengths) : NULL;
}
