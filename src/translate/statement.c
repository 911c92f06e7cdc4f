/* Statements and function definitions. */
#include "translate/parser.h"

static const struct text *parse_statement(struct translator *t);

static bool sees_label(const struct translator *t)
{
    return spells_one_of(t->token, "case default") || (is_identifier(t->token) && spells(t->token->next, ":"));
}

static bool sees_declaration(struct translator *t)
{
    if (sees(t, "_Static_assert") || (t->source->is_cpp && sees(t, "using"))) return true;
    return fpi_starts_type(t, t->token) && !sees_label(t);
}

static const struct text *label_name(struct translator *t)
{
    if (t->function.in_expression) fpi_give_up(t, "it has a label or a goto in a statement expression");
    if (!is_identifier(t->token)) fpi_unexpected(t);
    struct name *name = take(t)->name;
    if (!name->label) name->label = fpi_output_name(t, name);
    return name->label;
}

static const struct text *parse_label(struct translator *t)
{
    const struct text *text;
    if (spells_one_of(t->token, "case default") && !t->function.switched) fpi_unexpected(t);
    if (takes(t, "default"))
        text = fpi_text(t, "default");
    else if (takes(t, "case"))
        text = fpi_text(t, "case @", fpi_integer(t, t->function.switched, fpi_parse_constant(t).constant).text);
    else
        text = label_name(t);
    expect(t, ":");
    return fpi_text(t, "@:;\n", text);
}

static const struct text *parse_block_item(struct translator *t)
{
    if (!t->function.in_expression) t->function.part_count = 0;
    if (sees_label(t)) return parse_label(t);
    return sees_declaration(t) ? fpi_parse_declaration(t) : parse_statement(t);
}

static const struct text *parse_block(struct translator *t)
{
    const struct text *text = NULL;
    expect(t, "{");
    t->scope++;
    while (!takes(t, "}")) text = fpi_text(t, "@@", text, parse_block_item(t));
    fpi_return_to_scope(t, t->scope - 1);
    return fpi_text(t, "{\n@}\n", text);
}

/* What an if or a loop controls, in braces. */
static const struct text *parse_branch(struct translator *t)
{
    if (sees(t, "{")) return parse_statement(t);
    const struct text *labels = NULL;
    while (sees_label(t)) labels = fpi_text(t, "@@", labels, parse_label(t));
    return fpi_text(t, "{\n@@}\n", labels, parse_statement(t));
}

static const struct text *parse_loop_body(struct translator *t)
{
    t->function.loops++;
    const struct text *text = parse_branch(t);
    t->function.loops--;
    return text;
}

static struct value parse_controlling(struct translator *t)
{
    expect(t, "(");
    const struct value v = fpi_condition(t, fpi_parse_expression(t));
    expect(t, ")");
    return v;
}

/* An expression that may be left out, and the token that ends it. */
static const struct text *parse_clause(struct translator *t, const char *end)
{
    const struct text *text = sees(t, end) ? NULL : fpi_parse_expression(t).text;
    expect(t, end);
    return text;
}

static const struct text *parse_if(struct translator *t)
{
    const struct text *text = NULL;
    do {
        const struct text *condition = parse_controlling(t).text;
        text = fpi_text(t, "@if (@) @", text, condition, parse_branch(t));
        if (!takes(t, "else")) return text;
        text = fpi_text(t, "@else ", text);
    } while (takes(t, "if"));
    return fpi_text(t, "@@", text, parse_branch(t));
}

static const struct text *parse_for(struct translator *t)
{
    const struct token *open = t->token;
    expect(t, "(");
    t->scope++;
    const struct text *range = fpi_parse_range(t, open);
    if (range) {
        range = fpi_text(t, "@@}\n", range, parse_loop_body(t));
        fpi_return_to_scope(t, t->scope - 1);
        return range;
    }
    const struct text *start =
        sees_declaration(t) ? fpi_parse_declaration(t) : fpi_text(t, "@;\n", parse_clause(t, ";"));
    const struct text *condition = sees(t, ";") ? NULL : fpi_condition(t, fpi_parse_expression(t)).text;
    expect(t, ";");
    const struct text *step = parse_clause(t, ")"), *body = parse_loop_body(t);
    fpi_return_to_scope(t, t->scope - 1);
    return fpi_text(t, "{\n@for (; @; @) @}\n", start, condition, step, body);
}

static const struct text *parse_switch(struct translator *t)
{
    expect(t, "(");
    const struct value v = fpi_rvalue(t, fpi_parse_expression(t));
    if (!is_integer(v.type)) fpi_unexpected(t);
    expect(t, ")");
    const struct type *outer = t->function.switched;
    t->function.switched = fpi_common_type(v.type, v.type);
    const struct text *body = parse_branch(t);
    t->function.switched = outer;
    return fpi_text(t, "switch (+(@)) @", v.text, body);
}

static const struct text *parse_jump(struct translator *t)
{
    const struct function *f = &t->function;
    const bool is_inside = (sees(t, "break") && f->switched) || (!sees(t, "return") && f->loops);
    if (f->in_expression && !is_inside) fpi_give_up(t, "it jumps out of a statement expression");
    const struct text *text;
    if (takes(t, "goto"))
        text = fpi_text(t, "goto @", label_name(t));
    else if (!takes(t, "return"))
        text = fpi_text(t, "$", take(t)->name->spelling);
    else if (sees(t, ";"))
        text = fpi_text(t, f->result->kind == TYPE_VOID ? "return" : "Run::leave()");
    else if (sees(t, "{"))
        text = fpi_text(t, "return @", fpi_parse_initializer(t, f->result, &(bool){0}).text);
    else
        text = fpi_text(t, "return @", fpi_coerce(t, fpi_parse_expression(t), f->result).text);
    expect(t, ";");
    return fpi_text(t, "@;\n", text);
}

static const struct text *parse_statement(struct translator *t)
{
    const struct text *text;
    descend(t);
    if (sees(t, "{")) {
        text = parse_block(t);
    } else if (takes(t, "if")) {
        text = parse_if(t);
    } else if (takes(t, "for")) {
        text = parse_for(t);
    } else if (takes(t, "while")) {
        text = parse_controlling(t).text;
        text = fpi_text(t, "while (@) @", text, parse_loop_body(t));
    } else if (takes(t, "do")) {
        text = parse_loop_body(t);
        expect(t, "while");
        text = fpi_text(t, "do @while (@);\n", text, parse_controlling(t).text);
        expect(t, ";");
    } else if (takes(t, "switch")) {
        text = parse_switch(t);
    } else if (spells_one_of(t->token, "return goto break continue")) {
        text = parse_jump(t);
    } else {
        text = fpi_text(t, "@;\n", parse_clause(t, ";"));
    }
    ascend(t);
    return text;
}

/* NVRTC has no statement expressions, so this becomes a lambda. */
struct value fpi_parse_statement_expression(struct translator *t)
{
    if (!t->function.result || t->in_directive) fpi_unexpected(t);
    const struct function outer = t->function;
    const struct text *lengths = t->lengths, *text = NULL;
    const uint64_t reads = t->unit->reads, writes = t->unit->writes;
    t->unit->reads = t->unit->writes = 0;
    t->lengths = NULL;
    t->function.in_expression = true;
    t->function.loops = 0;
    t->function.switched = NULL;
    const struct type *type = &fpi_void_type;
    expect(t, "{");
    t->scope++;
    while (!takes(t, "}")) {
        if (sees_label(t) || sees_declaration(t) ||
            spells_one_of(t->token, "; { if for while do switch return goto break continue")) {
            text = fpi_text(t, "@@", text, parse_block_item(t));
            continue;
        }
        struct value v = fpi_parse_expression(t);
        expect(t, ";");
        if (sees(t, "}")) {
            type = (v = fpi_rvalue(t, v)).type;
            fpi_escape(t, v.local);
        }
        text = fpi_text(t, sees(t, "}") ? "@return @;\n" : "@@;\n", text, v.text);
    }
    fpi_return_to_scope(t, t->scope - 1);
    const struct value result = {.type = type,
                                 .text = fpi_text(t, "[&]() -> @ {\n@}()", fpi_spell(t, type), text),
                                 .reads = t->unit->reads,
                                 .writes = t->unit->writes};
    t->unit->reads |= reads;
    t->unit->writes |= writes;
    t->lengths = lengths;
    t->function.in_expression = outer.in_expression;
    t->function.loops = outer.loops;
    t->function.switched = outer.switched;
    return result;
}

void fpi_parse_function(struct translator *t, struct symbol *function, const struct type *type)
{
    function->unit = t->unit;
    t->function.result = type->target;
    for (const struct token *token = t->token; token != t->token->match; token = token->next)
        t->function.has_jumps |= spells_one_of(token, "goto switch");

    const struct text *parameters = NULL;
    t->scope++;
    for (const struct member *p = type->parameters; p; p = p->next) {
        if (p->name) fpi_push_symbol(t, p->symbol);
        fpi_count_local(t, p->type);
        parameters = fpi_text(t, parameters ? "@, @ @" : "@@ @", parameters, fpi_spell(t, p->type), p->symbol->text);
    }
    t->lengths = type->lengths;
    const struct text *lengths = fpi_take_lengths(t), *block = parse_block(t);
    fpi_return_to_scope(t, 0);

    /* C may run off the end of a function whose result is not used, and C++ may not. */
    const char *end = type->target->kind == TYPE_VOID ? "" : "Run::leave();\n";
    t->unit->header = fpi_text(t, "@ @(@)", fpi_spell(t, type->target), function->text, parameters);
    t->unit->block = fpi_text(t, "@@@$", t->function.temporaries, lengths, block, end);
}
