/* The parts of C++ that have no counterpart in C: overloaded operators, a few templates of std, and range-based for. */
#include "translate/parser.h"

static struct symbol *tag_of(const struct type *type)
{
    return type->record ? type->record->tag : type->tag;
}

static void add_operator(struct translator *t, const char **list, const char *sign)
{
    if (!*list || !fpi_is_among(sign, *list)) *list = fpi_arena_print(t, "%s %s", *list ? *list : "", sign);
}

/* From the first token of an operator's parameters, which a using declaration does not have. */
static void note_overload(struct translator *t, const char *sign, const struct token *open, bool is_template)
{
    bool takes_any = !open->match;
    for (const struct token *word = open; open->match && word != open->match; word = word->next) {
        const struct symbol *symbol = fpi_look_up(t, word);
        const struct type *type = symbol && symbol->kind != SYMBOL_UNREAD ? symbol->type : NULL;
        if (type && type->kind == TYPE_REFERENCE) type = type->target;
        if (type && tag_of(type)) add_operator(t, &tag_of(type)->operators, sign);
        takes_any |= spells(word, "auto") || (is_template && !type && is_identifier(word) &&
                                              spells_one_of(word->previous, "( , const") && !spells(word->next, "<"));
    }
    if (takes_any) add_operator(t, &t->operators, sign);
}

/* An operator of a class or of a namespace is found only through a type that is refused. */
void fpi_note_overloads(struct translator *t, const struct token *token)
{
    for (bool is_template = false; token != t->token && token->kind != TOKEN_END; token = token->next) {
        const struct token *sign = token->next;
        is_template |= is_refused(token, "C++'s template");
        if (is_refused(token, "C++'s operator") && sign->kind == TOKEN_MARK &&
            !(token->previous && spells(token->previous, "::") && sign->next->match))
            note_overload(t, sign->name->spelling, sign->next, is_template);
        if (token->match) token = token->match;
    }
}

struct value fpi_operand(struct translator *t, const char *sign, struct value v)
{
    const struct symbol *tag = tag_of(v.type);
    if (tag &&
        ((tag->operators && fpi_is_among(sign, tag->operators)) || (t->operators && fpi_is_among(sign, t->operators))))
        fpi_object(t, "it may use an overloaded operator%s", sign);
    return v;
}

struct value fpi_parse_std_template(struct translator *t)
{
    const char *name = fpi_without_prefix(take(t)->name->spelling);
    const struct type *type = NULL;
    if (takes(t, "<")) {
        type = fpi_parse_type_name(t);
        expect(t, ">");
    }
    int count;
    struct value call = {0};
    struct value *v = fpi_parse_arguments(t, &count, &call);
    const bool swaps = strcmp(name, "swap") == 0;
    if (count == 2 && !type) type = v[0].type;
    if (count != 2 || !(is_number(type) || (swaps && is_pointer(type))))
        fpi_give_up(t, "it calls std::%s on other than two plain scalars", name);
    for (int k = 0; k < 2; k++) {
        if (swaps) call.writes |= fpi_effect_on(t, &v[k]);
        call.is_copy |= !swaps && (v[k].is_lvalue || v[k].is_copy);
        const struct value read = fpi_coerce(t, fpi_operand(t, "<", v[k]), type);
        if (!swaps) v[k] = read;
    }
    t->unit->writes |= call.writes;
    call.type = swaps ? &fpi_void_type : type;
    call.text = fpi_text(t, "libc::$<@>(@, @)", name, fpi_spell(t, type), v[0].text, v[1].text);
    if (swaps || !v[0].is_constant || !v[1].is_constant) return call;
    const struct value first = fpi_binary(t, strcmp(name, "min") == 0 ? "<" : ">", v[0], v[1]);
    return fpi_choose(t, first, v[0], v[1]);
}

static struct token *insert(struct translator *t, struct token *before, enum token_kind kind, const char *spelling)
{
    struct token *token = NEW(t, struct token);
    *token = (struct token){.kind = kind, .line = before->line, .name = fpi_intern(t, spelling, strlen(spelling))};
    token->previous = before;
    token->next = before->next;
    return before->next = token;
}

const struct text *fpi_parse_range(struct translator *t, const struct token *open)
{
    struct token *start = t->token, *colon = start;
    while (colon != open->match && !spells_one_of(colon, ": ; ?")) colon = (colon->match ? colon->match : colon)->next;
    if (!t->source->is_cpp || !spells(colon, ":")) return NULL;
    t->token = colon->next;
    const struct value range = fpi_parse_expression(t);
    if (range.type->kind != TYPE_ARRAY || range.type->is_variable)
        fpi_give_up(t, "it has a range-based for over what is no array of a fixed length");
    expect(t, ")");

    /* "declaration : range)" is read as "declaration = element;", where the element is a reference that moves. */
    colon->name = fpi_intern(t, "=", 1);
    colon->next = t->token;
    struct token *name = insert(t, colon, TOKEN_NAME, "the element");
    insert(t, name, TOKEN_MARK, ";");
    t->token = start;
    const struct type *pointer = fpi_derive_type(t, TYPE_POINTER, range.type->target);
    struct symbol *element =
        fpi_declare(t, SYMBOL_LOCAL, name->name, fpi_derive_type(t, TYPE_REFERENCE, pointer->target));
    const struct text *at = element->text = fpi_temporary(t, pointer), *end = fpi_temporary(t, pointer);
    return fpi_text(t, "for (@ = @, @ = @ + #; @ != @; @++) {\n@", at, fpi_coerce(t, range, pointer).text, end, at,
                    (long)range.type->length, at, end, at, fpi_parse_declaration(t));
}
