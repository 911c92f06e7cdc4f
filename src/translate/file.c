/* Reads a text one declaration at a time, and skips those that cannot be read. */
#include "translate/parser.h"

/* Whatever uses this name is refused, for the cause of the present unit. */
static void taint(struct translator *t, struct name *name, bool is_tag)
{
    struct symbol *symbol = is_tag ? name->tag : name->symbol;
    if (!is_tag && symbol && symbol->kind == SYMBOL_TYPE && symbol->unit != t->unit) return;
    if (!symbol) symbol = fpi_declare(t, is_tag ? SYMBOL_TAG : SYMBOL_UNREAD, name, INT_TYPE);
    if (!symbol->cause) symbol->cause = t->unit->cause;
}

/* Skips a declaration, and taints every name that it may declare. */
static void skip_declaration(struct translator *t)
{
    bool in_initializer = false, is_enumeration = false, has_record = false, has_parameters = false, in_bases = false;
    const char *brought = sees(t, "using") ? strrchr(t->token->next->name->spelling, ':') : NULL;
    if (brought) taint(t, fpi_intern(t, brought + 1, strlen(brought + 1)), false);
    while (t->token->kind != TOKEN_END && !takes(t, ";")) {
        const struct token *token = take(t);
        if (is_refused(token, "C++'s operator") && !t->token->match) take(t);
        in_bases |= spells(token, ":");
        if (spells_one_of(token, "= ,")) in_initializer = spells(token, "=");
        is_enumeration |= spells(token, "enum");
        has_record |= spells_one_of(token, "struct union enum") || is_refused(token, CPP_CLASS);
        if (is_identifier(token) && !in_initializer && !(in_bases && has_record)) {
            if (spells_one_of(token->next, "( [ = , ; )"))
                taint(t, token->name, false);
            else if (spells_one_of(token->next, "{ :"))
                taint(t, token->name, has_record);
        }
        /* The parentheses of "(*name)" are entered, and no others. */
        if (token->match && !(spells(token, "(") && spells(token->next, "*") && !in_initializer)) {
            for (const struct token *inner = token; is_enumeration && spells(token, "{") && inner != token->match;
                 inner = inner->next)
                if (spells_one_of(inner, "{ ,") && is_identifier(inner->next)) taint(t, inner->next->name, false);
            t->token = token->match->next;
            in_bases &= !spells(token, "{");
            has_parameters |= spells(token, "(");
            if (spells(token, "{") && !in_initializer && (has_parameters || !has_record)) return;
        }
    }
}

static void parse_unit(struct translator *t)
{
    struct token *start = t->token;
    jmp_buf recover;
    t->unit = t->unit->next = NEW(t, struct unit);
    t->function = (struct function){0};
    t->lengths = NULL;
    t->nesting = 0;
    t->recover = &recover;
    if (setjmp(recover) == 0) {
        fpi_parse_declaration(t);
    } else {
        fpi_return_to_scope(t, 0);
        t->token = start;
        skip_declaration(t);
        fpi_note_overloads(t, start);
    }
    t->recover = NULL;
}

static void declare_opaque(struct translator *t, const char *name, const char *output_name, unsigned holds)
{
    struct type *type = NEW(t, struct type);
    *type = (struct type){.kind = TYPE_RECORD, .record = NEW(t, struct record)};
    *type->record = (struct record){.text = fpi_text(t, "$", output_name),
                                    .size = sizeof(mpfr_t),
                                    .alignment = _Alignof(mpfr_t),
                                    .floats = holds == HOLDS_MPFR,
                                    .holds = holds,
                                    .is_complete = true};
    fpi_declare(t, SYMBOL_TYPE, fpi_intern(t, name, strlen(name)), type);
}

void fpi_parse_file(struct translator *t)
{
    t->unit = NEW(t, struct unit);
    t->in_prelude = true;
    if (t->source->file) fpi_preprocess(t, fpi_lex(t, fpi_prelude_macros));
    if (t->source->file && t->source->names) fpi_define_names(t, t->source->names);
    t->in_prelude = false;
    struct token *tokens = fpi_normalize(t, fpi_preprocess(t, fpi_lex(t, t->source->text)));

    t->in_prelude = true;
    declare_opaque(t, "__mpfr_struct", "__mpfr_struct", HOLDS_MPFR);
    declare_opaque(t, "__gmp_object", "GmpObject", HOLDS_GMP);
    for (t->token = fpi_normalize(t, fpi_lex(t, fpi_prelude_declarations)); t->token->kind != TOKEN_END;)
        fpi_parse_declaration(t);
    t->in_prelude = false;

    const struct unit *prelude = t->unit;
    for (t->token = tokens; t->token->kind != TOKEN_END;) parse_unit(t);
    t->units = prelude->next;
    t->token = NULL;
    t->function.name = NULL;
}
