/* The syntax of expressions. */
#include "translate/parser.h"

static struct value parse_unary(struct translator *t);

static struct value parse_identifier(struct translator *t)
{
    struct symbol *symbol = fpi_look_up(t, t->token);
    if (!symbol) return fpi_parse_undeclared(t);
    if (symbol->kind == SYMBOL_TYPE || symbol->kind == SYMBOL_TAG || symbol->kind == SYMBOL_UNREAD)
        fpi_undeclared(t, false);
    const bool is_called = symbol->kind == SYMBOL_FUNCTION && spells(t->token->next, "(");
    if (symbol->kind != SYMBOL_LOCAL) fpi_note_use(t, is_called ? USE_CALL : USE_NAME, symbol);
    const struct token *name = take(t);
    if (symbol->kind == SYMBOL_ENUMERATOR) return fpi_integer(t, symbol->type, symbol->constant);

    struct value v = {.type = symbol->type, .text = symbol->text, .is_static = symbol->kind != SYMBOL_LOCAL};
    if (symbol->type->kind == TYPE_REFERENCE)
        return (struct value){
            .type = symbol->type->target, .text = fpi_text(t, "(*@)", symbol->text), .is_lvalue = true};
    if (is_called) return fpi_parse_call(t, v, name);
    if (symbol->kind == SYMBOL_FUNCTION) {
        if (!symbol->is_builtin) return v;
        /* Such calls would miss the choice of an overload, or the checks of their arguments and results. */
        if (t->source->is_cpp && sees(t, ")") && spells(t->token->next, "(")) fpi_unexpected(t);
        if (symbol->type->target->kind != TYPE_REAL || name->name->macro)
            fpi_object(t, "it takes the address of %s", symbol->name->spelling);
        v.text = fpi_libc_function(t, symbol);
        return v;
    }
    v.symbol = symbol;
    v.is_lvalue = true;
    v.is_constant = symbol->is_constant;
    v.constant = symbol->constant;
    v.string = symbol->string;
    if (symbol->kind == SYMBOL_LOCAL) v.local = symbol;
    return v;
}

static struct value parse_compound_literal(struct translator *t, const struct type *type)
{
    bool is_list;
    const struct value v = fpi_parse_initializer(t, type, &is_list);
    const struct text *spelled = fpi_spell(t, v.type);
    const struct text *source = is_list ? fpi_text(t, "@@", spelled, v.text) : fpi_text(t, "(@)(@)", spelled, v.text);
    struct value object =
        fpi_result(v.type, fpi_text(t, "fill_local(@, @)", fpi_temporary(t, v.type), source), &v, NULL);
    object.is_static = false;
    object.is_lvalue = true;
    object.local = fpi_declare(t, SYMBOL_LOCAL, NULL, v.type);
    return object;
}

static struct value cast(struct translator *t, const struct text *lengths, const struct type *type, struct value v)
{
    if (type->kind == TYPE_REFERENCE) fpi_give_up(t, "it casts to a reference");
    v = fpi_coerce(t, v, type);
    v.text = fpi_text(t, "(@@)", lengths, v.text);
    return v;
}

/* Returns the type, and the assignments of its variable lengths. */
static const struct type *parse_type_operand(struct translator *t, const struct text **lengths)
{
    const struct text *outer = t->lengths;
    t->lengths = NULL;
    const struct type *type = fpi_parse_type_name(t);
    *lengths = t->lengths;
    t->lengths = outer;
    return type;
}

/* C++'s static_cast<T>(x), T(x) and T{x}. */
static struct value parse_cpp_cast(struct translator *t)
{
    const struct text *lengths = NULL;
    const struct type *type;
    if (takes(t, "static_cast")) {
        expect(t, "<");
        type = parse_type_operand(t, &lengths);
        expect(t, ">");
    } else {
        type = fpi_parse_specifiers(t).type;
        if (!type) fpi_unexpected(t);
        if (sees(t, "{")) return parse_compound_literal(t, type);
    }
    expect(t, "(");
    const struct value v = sees(t, ")") ? fpi_integer(t, INT_TYPE, 0) : fpi_parse_assignment(t);
    expect(t, ")");
    return cast(t, lengths, type, v);
}

static struct value parse_primary(struct translator *t)
{
    const enum token_kind kind = t->token->kind;
    if (kind == TOKEN_NUMBER || kind == TOKEN_CHARACTER || kind == TOKEN_STRING) return fpi_parse_literal(t);
    if (t->source->is_cpp && (sees(t, "static_cast") || fpi_starts_type(t, t->token))) return parse_cpp_cast(t);
    if (t->source->is_cpp && sees(t, "[")) fpi_give_up(t, "it uses a lambda");
    if (is_identifier(t->token)) return parse_identifier(t);
    expect(t, "(");
    struct value v = sees(t, "{") ? fpi_parse_statement_expression(t) : fpi_parse_expression(t);
    expect(t, ")");
    v.text = fpi_text(t, "(@)", v.text);
    return v;
}

static struct value parse_member(struct translator *t, struct value v)
{
    if (v.type->record) fpi_size_of(t, v.type);
    if (t->unit->cause && !(v.type->record && v.type->record->is_complete) && take(t)) return fpi_outside_value(t);
    if (!v.type->record || !is_identifier(t->token)) fpi_unexpected(t);
    if (!v.type->record->members && fpi_floats_in(v.type) && takes(t, "_mpfr_sign")) return fpi_sign_of(t, v);
    const struct member *member = v.type->record->members;
    while (member && member->name != t->token->name) member = member->next;
    if (!member) fpi_give_up(t, "it uses the member %s, which is private to its library", t->token->name->spelling);
    take(t);
    const struct type *type = v.type->is_const ? fpi_qualify(t, member->type, true) : member->type;
    struct value result = fpi_result(type, fpi_text(t, "@.@", v.text, member->text), &v, NULL);
    result.is_static = false;
    result.is_lvalue = v.is_lvalue;
    result.is_copy = v.is_copy;
    result.local = v.local;
    return result;
}

static struct value dereference(struct translator *t, struct value v)
{
    return v.type->kind == TYPE_LIBRARY ? v : fpi_subscript(t, v, fpi_integer(t, INT_TYPE, 0));
}

static struct value parse_postfix(struct translator *t, struct value v)
{
    for (;;) {
        if (takes(t, "[")) {
            v = fpi_subscript(t, v, fpi_parse_expression(t));
            expect(t, "]");
        } else if (sees(t, "(")) {
            v = fpi_parse_call(t, v, NULL);
        } else if (takes(t, ".")) {
            v = parse_member(t, v);
        } else if (takes(t, "->")) {
            v = parse_member(t, dereference(t, v));
        } else if (spells_one_of(t->token, "++ --")) {
            const char *sign = take(t)->name->spelling;
            v = fpi_step(t, sign, fpi_operand(t, sign, v), true);
        } else {
            return v;
        }
    }
}

/* In C++, "(double(x))" starts with a type too. */
static bool sees_type_in_parentheses(struct translator *t)
{
    if (!sees(t, "(") || !fpi_starts_type(t, t->token->next)) return false;
    const struct token *after = t->token->next->next;
    if (!t->source->is_cpp || !spells_one_of(after, "( {") || spells(t->token->next, "typeof")) return true;
    return spells(after->next, "*") && spells_one_of(after->match->next, "( [");
}

/* The result is always the host's, since the output has only its value. */
static struct value parse_sizeof(struct translator *t)
{
    const bool wants_size = spells(take(t), "sizeof");
    const struct text *lengths = NULL;
    const struct type *type;
    if (sees_type_in_parentheses(t)) {
        take(t);
        type = parse_type_operand(t, &lengths);
        expect(t, ")");
    } else {
        const struct value v = parse_unary(t);
        if (v.type->is_variable && v.writes) fpi_object(t, "it has side effects in sizeof");
        type = v.type;
    }
    if (fpi_holds(type) & HOLDS_GMP && fpi_holds(type) != HOLDS_ANYTHING)
        fpi_object(t, "it takes the size of a GMP number");
    const struct type *part = fpi_fixed_part(type);
    const struct value size = fpi_integer(t, SIZE_TYPE, wants_size ? fpi_size_of(t, part) : fpi_alignment_of(t, part));
    if (!wants_size || !type->is_variable) return size;
    return (struct value){.type = SIZE_TYPE,
                          .text = fpi_text(t, "(@@ * @)", lengths, size.text, fpi_fixed_part_count(t, type))};
}

static struct value parse_cast(struct translator *t)
{
    const struct text *lengths;
    expect(t, "(");
    const struct type *type = parse_type_operand(t, &lengths);
    expect(t, ")");
    if (sees(t, "{")) return parse_postfix(t, parse_compound_literal(t, type));
    if (type->kind == TYPE_VOID && sees(t, "sizeof") && spells(t->token->next, "(")) { /* as in glibc's assert */
        t->token = t->token->next->match->next;
        return fpi_coerce(t, fpi_integer(t, INT_TYPE, 0), type);
    }
    return cast(t, lengths, type, parse_unary(t));
}

static struct value parse_unary(struct translator *t)
{
    const char *sign = t->token->name->spelling;
    struct value v;
    descend(t);
    if (spells_one_of(t->token, "+ - ~ ! * & ++ --")) {
        take(t);
        v = fpi_operand(t, sign, parse_unary(t));
        if (sign[1])
            v = fpi_step(t, sign, v, false);
        else if (*sign == '*')
            v = dereference(t, v);
        else if (*sign == '&')
            v = fpi_address(t, v);
        else
            v = fpi_unary(t, sign, v);
        v.is_copy = sign[1];
    } else if (spells_one_of(t->token, "sizeof _Alignof")) {
        v = parse_sizeof(t);
    } else {
        v = sees_type_in_parentheses(t) ? parse_cast(t) : parse_postfix(t, parse_primary(t));
    }
    ascend(t);
    return v;
}

/* From 1 for the loosest, or 0 if the token is no binary operator. */
static int precedence(const struct token *token)
{
    static const char *const levels[] = {"||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};
    for (int k = 0; token->kind == TOKEN_MARK && k < (int)(sizeof levels / sizeof *levels); k++)
        if (spells_one_of(token, levels[k])) return k + 1;
    return 0;
}

static struct value parse_binary(struct translator *t, int above)
{
    descend(t);
    struct value v = parse_unary(t);
    for (int level; (level = precedence(t->token)) > above;) {
        const char *sign = take(t)->name->spelling;
        v = fpi_binary(t, sign, fpi_operand(t, sign, v), fpi_operand(t, sign, parse_binary(t, level)));
    }
    ascend(t);
    return v;
}

static struct value parse_conditional(struct translator *t)
{
    struct value v = parse_binary(t, 0);
    if (!takes(t, "?")) return v;
    descend(t);
    const struct value first = fpi_parse_expression(t);
    expect(t, ":");
    v = fpi_choose(t, v, first, t->source->is_cpp ? fpi_parse_assignment(t) : parse_conditional(t));
    ascend(t);
    return v;
}

struct value fpi_parse_assignment(struct translator *t)
{
    struct value v = parse_conditional(t);
    if (!spells_one_of(t->token, "= += -= *= /= %= &= |= ^= <<= >>=")) return v;
    const char *sign = take(t)->name->spelling;
    descend(t);
    const struct value source = sees(t, "{") ? parse_compound_literal(t, v.type) : fpi_parse_assignment(t);
    v = fpi_assign(t, sign, fpi_operand(t, sign, v), fpi_operand(t, sign, source));
    v.is_copy = true;
    ascend(t);
    return v;
}

struct value fpi_parse_expression(struct translator *t)
{
    struct value v = fpi_parse_assignment(t);
    while (takes(t, ",")) {
        fpi_operand(t, ",", v);
        const struct value last = fpi_rvalue(t, fpi_operand(t, ",", fpi_parse_assignment(t)));
        v = fpi_result(last.type, fpi_text(t, "@, @", v.text, last.text), &v, &last);
        v.local = last.local;
        v.is_copy = true;
    }
    return v;
}

struct value fpi_parse_constant(struct translator *t)
{
    const struct value v = fpi_rvalue(t, parse_conditional(t));
    if (!v.is_constant || !is_integer(v.type))
        fpi_give_up(t, "it needs an integer constant, and has none that is understood");
    return v;
}
