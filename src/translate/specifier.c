/* The specifiers that start a declaration, with the records and enumerations that they define. */
#include "translate/parser.h"

enum { MOST_MEMBERS = 1024 };

bool fpi_starts_type(struct translator *t, const struct token *token)
{
    if (token->kind != TOKEN_NAME) return false;
    if (spells_one_of(token,
                      "void char short int long float double signed unsigned _Bool struct union enum typeof const "
                      "typedef static extern auto __auto_type"))
        return true;
    const struct symbol *symbol = fpi_look_up(t, token);
    if (symbol) return symbol->kind == SYMBOL_TYPE || symbol->kind == SYMBOL_TAG;
    return spells(token, "bool") || fpi_starts_outside_type(t, token);
}

static void add_member(struct translator *t, struct record *record, struct member *member, size_t *end)
{
    if (sees(t, ":")) fpi_give_up(t, "it uses a bit-field");
    if (member->type->kind == TYPE_FUNCTION)
        fpi_give_up(t, "it uses a member function, and C++ classes do not run on a GPU");
    if (!member->name) fpi_give_up(t, "it uses a member that has no name");
    if (member->type->kind == TYPE_REFERENCE) fpi_give_up(t, "it uses a reference that is no variable or parameter");
    if (++record->count > MOST_MEMBERS) fpi_give_up(t, "it has a struct with too many members");
    const size_t size = fpi_size_of(t, member->type), alignment = fpi_alignment_of(t, member->type);
    const size_t offset = record->is_union ? 0 : (*end + alignment - 1) / alignment * alignment;
    if (offset + size > *end) *end = offset + size;
    if (alignment > record->alignment) record->alignment = alignment;
    record->holds |= fpi_holds(member->type);
    if (!record->is_union) record->floats += fpi_floats_in(member->type);
    member->text = t->in_prelude ? fpi_text(t, "$", member->name->spelling) : fpi_output_name(t, member->name);
}

static void parse_members(struct translator *t, struct record *record)
{
    const struct text *members = NULL, *lengths = t->lengths;
    struct member **last = &record->members;
    size_t end = 0;
    record->alignment = 1; /* which also marks its definition as begun */
    while (!takes(t, "}")) {
        takes(t, "~"); /* a destructor is then refused as a member function */
        const struct specifiers specifiers = fpi_parse_specifiers(t);
        if (!specifiers.type || specifiers.is_static || specifiers.is_typedef) fpi_unexpected(t);
        do {
            struct member *member = NEW(t, struct member);
            member->type = fpi_parse_declarator(t, specifiers.type, &member->name);
            if (t->lengths != lengths) fpi_give_up(t, "it has a member of variable length");
            add_member(t, record, member, &end);
            members = fpi_text(t, "@@ @;\n", members, fpi_spell(t, member->type), member->text);
            *last = member;
            last = &member->next;
        } while (takes(t, ","));
        expect(t, ";");
    }
    if (!record->members) fpi_give_up(t, "it has an empty struct");
    if (record->is_union && record->holds & ~(unsigned)HOLDS_DATA)
        fpi_object(t, "it has a union that holds an mpfr_t or a pointer");
    record->size = (end + record->alignment - 1) / record->alignment * record->alignment;
    record->is_complete = true;
    t->unit->records =
        fpi_text(t, "@$ @ {\n@};\n", t->unit->records, record->is_union ? "union" : "struct", record->text, members);
}

static const struct type *parse_record(struct translator *t, bool is_union)
{
    struct name *name = is_identifier(t->token) ? take(t)->name : NULL;
    if (t->token->kind == TOKEN_REFUSED || (!name && !sees(t, "{"))) fpi_unexpected(t);
    struct symbol *tag = name ? name->tag : NULL;
    if (tag && !tag->type->record) tag = NULL;
    if (tag && sees(t, "{") && (tag->scope != t->scope || tag->type->record->alignment)) tag = NULL;
    if (!tag) {
        struct type *type = NEW(t, struct type);
        tag = fpi_declare(t, SYMBOL_TAG, name, type);
        *type = (struct type){.kind = TYPE_RECORD, .record = NEW(t, struct record)};
        type->record->text = t->in_prelude && name ? fpi_text(t, "$", name->spelling) : tag->text;
        type->record->is_union = is_union;
        type->record->tag = tag;
    }
    fpi_note_use(t, USE_NAME, tag);
    if (takes(t, "{")) {
        tag->unit = t->unit;
        parse_members(t, tag->type->record);
    }
    return tag->type;
}

static void parse_enumerators(struct translator *t, const struct type *type, bool *has_negative)
{
    expect(t, "{");
    for (int64_t value = 0; !takes(t, "}"); value++) {
        if (!is_identifier(t->token)) fpi_unexpected(t);
        struct name *enumerator = take(t)->name;
        if (takes(t, "=")) {
            const struct value v = fpi_parse_constant(t);
            value = v.type->is_unsigned && v.constant >> 63 ? INT64_MAX : (int64_t)v.constant;
        }
        if (value < INT32_MIN || value > INT32_MAX)
            fpi_give_up(t, "its enumerator %s does not fit an int", enumerator->spelling);
        fpi_declare(t, SYMBOL_ENUMERATOR, enumerator, type)->constant = (uint64_t)value;
        *has_negative |= value < 0;
        if (!sees(t, "}")) expect(t, ",");
    }
}

static const struct type *parse_enumeration(struct translator *t)
{
    const bool is_scoped = (is_refused(t->token, CPP_CLASS) || sees(t, "struct")) && take(t);
    if (is_identifier(t->token) && !spells_one_of(t->token->next, "{ :")) {
        struct symbol *tag = t->token->name->tag;
        if (!tag) fpi_object(t, "it uses enum %s, which is declared outside the text", t->token->name->spelling);
        take(t);
        fpi_note_use(t, USE_NAME, tag);
        return tag ? tag->type : INT_TYPE;
    }
    struct name *name = is_identifier(t->token) ? take(t)->name : NULL;
    struct type *type = NEW(t, struct type);
    *type = *(t->source->is_cpp && takes(t, ":") ? fpi_parse_type_name(t) : INT_TYPE);
    if (!is_integer(type)) fpi_unexpected(t);
    type->tag = fpi_declare(t, SYMBOL_TAG, name, type);
    const struct symbol *outer = t->symbols;
    bool has_negative = false;
    t->scope += is_scoped;
    parse_enumerators(t, t->source->is_cpp ? type : INT_TYPE, &has_negative);
    const struct symbol *s = t->symbols;
    fpi_return_to_scope(t, t->scope - is_scoped);
    for (; t->source->is_cpp && name && s != outer; s = s->below) {
        const char *qualified = fpi_arena_print(t, "%s::%s", name->spelling, s->name->spelling);
        fpi_declare(t, s->kind, fpi_intern(t, qualified, strlen(qualified)), s->type)->constant = s->constant;
    }
    /* GCC and Clang give it the type unsigned unless a value is negative. C++ promotes it to int all the same. */
    type->is_unsigned |= !t->source->is_cpp && !has_negative;
    return type;
}

static const struct type *parse_named_type(struct translator *t)
{
    if (spells_one_of(t->token, "struct union")) return parse_record(t, spells(take(t), "union"));
    if (takes(t, "enum")) return parse_enumeration(t);
    if (takes(t, "typeof")) {
        expect(t, "(");
        const struct type *type = fpi_starts_type(t, t->token) ? fpi_parse_type_name(t) : fpi_parse_expression(t).type;
        expect(t, ")");
        return type;
    }
    struct symbol *symbol = fpi_look_up(t, t->token);
    if (!symbol) return takes(t, "bool") ? &fpi_bool_type : fpi_parse_outside_type(t);
    take(t);
    fpi_note_use(t, USE_NAME, symbol);
    return symbol->type;
}

struct specifiers fpi_parse_specifiers(struct translator *t)
{
    struct specifiers s = {0};
    const struct type *type = NULL;
    bool is_integral = false, is_signed = false, is_unsigned = false, is_auto = false;
    size_t size = 4;
    descend(t);
    while (fpi_starts_type(t, t->token) ||
           (!type && !is_integral && !is_auto && is_identifier(t->token) && !fpi_look_up(t, t->token))) {
        if (takes(t, "const"))
            s.is_const = true;
        else if (takes(t, "typedef"))
            s.is_typedef = true;
        else if (takes(t, "static"))
            s.is_static = true;
        else if (takes(t, "extern"))
            s.is_extern = true;
        else if (takes(t, "auto") || takes(t, "__auto_type"))
            is_auto = true;
        else if (takes(t, "void"))
            type = &fpi_void_type;
        else if (takes(t, "_Bool"))
            type = &fpi_bool_type;
        else if (takes(t, "float"))
            type = &fpi_float_type;
        else if (takes(t, "double"))
            type = &fpi_double_type;
        else if (spells_one_of(t->token, "char short int long signed unsigned")) {
            is_integral = true;
            is_signed |= sees(t, "signed");
            is_unsigned |= sees(t, "unsigned");
            if (sees(t, "char")) size = 1;
            if (sees(t, "short")) size = 2;
            if (spells(take(t), "long")) size = 8;
        } else if (type || is_integral)
            break;
        else
            type = parse_named_type(t);
    }
    ascend(t);
    if (type && is_integral) fpi_object(t, "it uses long double");
    if (type && type->kind == TYPE_REAL && sees(t, "complex") && !spells_one_of(t->token->next, "= , ;"))
        fpi_give_up(t, "it uses _Complex");
    if (t->token->kind == TOKEN_REFUSED || (!type && !is_integral && !is_auto)) fpi_undeclared(t, false);
    if (!type && is_integral)
        type = size == 1 && !is_signed && !is_unsigned ? CHAR_TYPE(t) : fpi_integer_type(size, is_unsigned);
    s.type = type && s.is_const ? fpi_qualify(t, type, true) : type;
    return s;
}
