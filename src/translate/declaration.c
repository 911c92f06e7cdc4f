/* Declarations, in a block or at file scope. Typedefs and enumerations give no output, and what is static moves out of
 * its function. */
#include "translate/parser.h"

static struct value parse_initial_value(struct translator *t, struct symbol *symbol, bool *is_list)
{
    const struct value v = fpi_parse_initializer(t, symbol->type, is_list);
    symbol->type = v.type;
    if (symbol->type->is_const) {
        symbol->is_constant = v.is_constant && !v.writes;
        symbol->constant = v.constant;
        symbol->string = v.string;
    }
    return v;
}

static bool takes_initializer(struct translator *t, const struct type *type)
{
    return takes(t, "=") || (t->source->is_cpp && (sees(t, "{") || (sees(t, "(") && !is_aggregate(type))));
}

static void add_table(struct translator *t, const struct symbol *symbol, const struct value *v)
{
    if (!v->is_static)
        fpi_object(t, "it uses the static %s, whose initializer is not a plain constant", symbol->name->spelling);
    t->unit->tables =
        fpi_text(t, "@static constexpr @ @ = @;\n", t->unit->tables, fpi_spell(t, symbol->type), symbol->text, v->text);
}

static void parse_table(struct translator *t, struct specifiers s, struct name *name, const struct type *type)
{
    struct symbol *symbol = fpi_declare(t, SYMBOL_TABLE, name, type);
    const bool has_value = takes_initializer(t, type);
    if (s.is_extern && !has_value)
        fpi_object(t, "it uses %s, which is declared outside the text", name->spelling);
    else if (!type->is_const)
        fpi_object(t, "it uses %s, a static variable that is not const", name->spelling);
    else if (!has_value)
        fpi_object(t, "it uses %s, a static constant with no initializer", name->spelling);
    if (!has_value) return;
    bool is_list;
    const struct value v = parse_initial_value(t, symbol, &is_list);
    add_table(t, symbol, &v);
}

static const struct text *declare_variable_array(struct translator *t, const struct symbol *symbol)
{
    t->unit->has_variable_arrays = true;
    const struct text *frame = fpi_output_name(t, NULL), *element = fpi_spell(t, fpi_fixed_part(symbol->type));
    return fpi_text(t, "Run::Frame @;\n@ *@ = static_cast<@ *>(@.take(sizeof(@) * @));\n", frame, element, symbol->text,
                    element, frame, element, fpi_fixed_part_count(t, symbol->type));
}

/* `v` is its initial value, or null. */
static const struct text *declare_local(struct translator *t, struct symbol *symbol, const struct value *v,
                                        bool is_list)
{
    const struct type *type = symbol->type;
    fpi_count_local(t, type);
    const struct text *spelled = fpi_spell(t, type), *name = symbol->text, *text;
    /* C++ lets no jump pass an initialization. */
    if (!v)
        text = fpi_text(t, "@ @;\n", spelled, name);
    else if (!t->function.has_jumps)
        text = fpi_text(t, "@ @ = @;\n", spelled, name, v->text);
    else if (is_list)
        text = fpi_text(t, "@ @;\nfill_local(@, @@);\n", spelled, name, name, spelled, v->text);
    else
        text = fpi_text(t, "@ @;\n@ = @;\n", spelled, name, name, v->text);
    if (!is_aggregate(type)) return text;
    return fpi_text(t, "@static_assert(sizeof(@) <= Run::FRAME_BYTES, \"fpa: frame\");\n", text, name);
}

static const struct text *parse_local(struct translator *t, struct name *name, const struct type *type)
{
    struct symbol *symbol = fpi_declare(t, SYMBOL_LOCAL, name, type);
    if (!takes_initializer(t, type))
        return type->is_variable ? declare_variable_array(t, symbol) : declare_local(t, symbol, NULL, false);
    bool is_list;
    const struct value v = parse_initial_value(t, symbol, &is_list);
    return declare_local(t, symbol, &v, is_list);
}

/* auto x, auto *x and auto &x. */
static const struct text *parse_deduced(struct translator *t, struct specifiers s)
{
    const bool has_star = takes(t, "*"), is_reference = !has_star && takes(t, "&");
    if (!is_identifier(t->token) || !spells(t->token->next, "=")) fpi_unexpected(t);
    struct name *name = take(t)->name;
    take(t);
    struct value v = fpi_parse_assignment(t);
    const struct type *type = is_reference ? v.type : fpi_qualify(t, fpi_rvalue(t, v).type, false);
    if (s.is_const && !has_star) type = fpi_qualify(t, type, true);
    if (is_reference) type = fpi_derive_type(t, TYPE_REFERENCE, type);
    v = fpi_coerce(t, v, type);

    const bool is_table = s.is_static || t->scope == 0;
    struct symbol *symbol = fpi_declare(t, is_table ? SYMBOL_TABLE : SYMBOL_LOCAL, name, type);
    symbol->is_constant = type->is_const && is_integer(type) && v.is_constant && !v.writes;
    symbol->constant = v.constant;
    if (!is_table) return declare_local(t, symbol, &v, false);
    if (!type->is_const) fpi_object(t, "it uses %s, a static variable that is not const", name->spelling);
    add_table(t, symbol, &v);
    return NULL;
}

static struct symbol *declare_function(struct translator *t, struct name *name, const struct type *type)
{
    struct symbol *symbol = name->symbol;
    if (t->scope > 0) {
        if (!symbol || symbol->kind != SYMBOL_FUNCTION || !fpi_same_type(symbol->type, type) || sees(t, "{"))
            fpi_give_up(t, "it declares the function %s inside another", name->spelling);
        return symbol;
    }
    const bool is_again = symbol && symbol->kind == SYMBOL_FUNCTION,
               is_same = is_again && fpi_same_type(symbol->type, type);
    if (is_same && !(sees(t, "{") && symbol->unit)) return symbol;
    if (is_again && (t->source->is_cpp || !symbol->is_builtin))
        symbol->cause = fpi_arena_print(t, "it uses %s, which is overloaded or has no prototype", name->spelling);
    symbol = fpi_declare(t, SYMBOL_FUNCTION, name, type);
    if (!t->in_prelude) symbol->unit = NULL;
    return symbol;
}

/* Those that need no more than their first word to be recognized. */
static bool takes_special_declaration(struct translator *t)
{
    if (sees(t, "_Static_assert") && spells(t->token->next, "(")) {
        t->token = t->token->next->match->next;
    } else if (t->source->is_cpp && takes(t, "using")) {
        if (t->token->kind == TOKEN_REFUSED && spells(t->token->next, "std")) { /* using namespace std */
            t->token = t->token->next->next;
        } else if (starts_with(t->token->name->spelling, "std::")) {
            take(t);
        } else {
            /* A namespace may have overloads of any function. */
            if (t->token->kind == TOKEN_REFUSED && t->scope == 0) fpi_abandon(t, "it uses C++'s using namespace");
            if (!is_identifier(t->token) || !spells(t->token->next, "=")) fpi_give_up(t, "it uses C++'s using");
            struct name *name = take(t)->name;
            take(t);
            fpi_declare(t, SYMBOL_TYPE, name, fpi_parse_type_name(t));
        }
    } else if (!sees(t, ";")) {
        return false;
    }
    expect(t, ";");
    return true;
}

const struct text *fpi_parse_declaration(struct translator *t)
{
    if (takes_special_declaration(t)) return fpi_take_lengths(t);
    const struct specifiers s = fpi_parse_specifiers(t);
    const struct text *text = NULL;
    for (bool is_first = true; !takes(t, ";"); is_first = false) {
        if (!is_first) expect(t, ",");
        if (!s.type) {
            text = fpi_text(t, "@@", text, parse_deduced(t, s));
            continue;
        }
        struct name *name;
        const struct type *type = fpi_parse_declarator(t, s.type, &name);
        if (!name) fpi_unexpected(t);
        text = fpi_text(t, "@@", text, fpi_take_lengths(t));
        if (s.is_typedef) {
            fpi_declare(t, SYMBOL_TYPE, name, type);
        } else if (type->kind == TYPE_FUNCTION) {
            struct symbol *function = declare_function(t, name, type);
            if (!is_first || !sees(t, "{")) continue;
            fpi_parse_function(t, function, type);
            break;
        } else if (s.is_static || s.is_extern || t->scope == 0) {
            parse_table(t, s, name, type);
        } else {
            text = fpi_text(t, "@@", text, parse_local(t, name, type));
        }
    }
    return text;
}
