/* What names stand for, and which of them a unit uses. */
#include "translate/parser.h"

static struct symbol **binding(const struct symbol *symbol)
{
    return symbol->kind == SYMBOL_TAG ? &symbol->name->tag : &symbol->name->symbol;
}

void fpi_push_symbol(struct translator *t, struct symbol *symbol)
{
    symbol->scope = t->scope;
    symbol->below = t->symbols;
    symbol->shadowed = *binding(symbol);
    t->symbols = *binding(symbol) = symbol;
}

struct symbol *fpi_declare(struct translator *t, enum symbol_kind kind, struct name *name, const struct type *type)
{
    struct symbol *symbol = NEW(t, struct symbol);
    *symbol = (struct symbol){.kind = kind, .name = name, .type = type, .unit = t->unit, .is_builtin = t->in_prelude};
    symbol->text = fpi_output_name(t, name);
    if (!name) return symbol;
    fpi_push_symbol(t, symbol);
    if (symbol->shadowed && symbol->shadowed->scope == t->scope) symbol->cause = symbol->shadowed->cause;
    return symbol;
}

void fpi_return_to_scope(struct translator *t, int scope)
{
    t->scope = scope;
    for (; t->symbols && t->symbols->scope > scope; t->symbols = t->symbols->below)
        *binding(t->symbols) = t->symbols->shadowed;
}

static struct symbol *builtin(struct translator *t, const char *spelling)
{
    struct symbol *symbol = fpi_intern(t, spelling, strlen(spelling))->symbol;
    while (symbol && !symbol->is_builtin) symbol = symbol->shadowed;
    return symbol;
}

struct symbol *fpi_look_up(struct translator *t, const struct token *token)
{
    if (!is_identifier(token)) return NULL;
    const struct name *name = token->name;
    if (t->source->is_cpp && name->tag && (!name->symbol || name->symbol->scope < name->tag->scope)) return name->tag;
    if (name->symbol) return name->symbol;
    if (starts_with(name->spelling, "std::")) return builtin(t, name->spelling + strlen("std::"));
    if (starts_with(name->spelling, "__builtin_")) return builtin(t, name->spelling + strlen("__builtin_"));
    return NULL;
}

struct use *fpi_note_use(struct translator *t, enum use_kind kind, struct symbol *symbol)
{
    struct use *use = NEW(t, struct use);
    *use = (struct use){.kind = kind, .symbol = symbol};
    /* What a refused declaration gives may be of a wrong type, and must not draw a refusal of its own. */
    if (symbol && symbol->unit && !t->unit->cause) t->unit->cause = symbol->unit->cause;
    *(t->unit->uses ? t->unit->last_use : &t->unit->uses) = use;
    t->unit->last_use = &use->next;
    return use;
}

void fpi_count_local(struct translator *t, const struct type *type)
{
    t->unit->bytes += fpi_size_of(t, type) - fpi_floats_in(type) * sizeof(mpfr_t);
    t->unit->floats += fpi_floats_in(type);
}

const struct text *fpi_temporary(struct translator *t, const struct type *type)
{
    fpi_count_local(t, type);
    const struct text *name = fpi_output_name(t, NULL);
    const struct text **all = &t->function.temporaries;
    *all = fpi_text(t, "@@ @;\n", *all, fpi_spell(t, type), name);
    if (is_aggregate(type))
        *all = fpi_text(t, "@static_assert(sizeof(@) <= Run::FRAME_BYTES, \"fpa: frame\");\n", *all, name);
    return name;
}
