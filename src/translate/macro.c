/* Defines and expands the macros of a file. */
#include "translate/token.h"

enum { MOST_PARAMETERS = 256 };

struct macro {
    struct token *parameters; /* every other token is one */
    struct token *body;
    int count;
    bool is_function, is_variadic, is_active;
};

struct name *fpi_define_macro(struct translator *t, struct token *line)
{
    t->token = line;
    if (line->kind != TOKEN_NAME) fpi_unexpected(t);
    struct macro *macro = take(t)->name->macro = NEW(t, struct macro);
    macro->is_function = !t->token->follows_space && takes(t, "(");
    macro->parameters = t->token;
    while (macro->is_function && !takes(t, ")")) {
        if (macro->count++) expect(t, ",");
        if (macro->is_variadic || macro->count > MOST_PARAMETERS) fpi_unexpected(t);
        if (t->token->kind != TOKEN_NAME && !sees(t, "...")) fpi_unexpected(t);
        if (t->token->kind == TOKEN_NAME) take(t);
        macro->is_variadic = takes(t, "...");
    }
    macro->body = t->token;
    return line->name;
}

static bool ends_entry(const struct token *token)
{
    return token->kind == TOKEN_END || spells(token, "@");
}

void fpi_define_names(struct translator *t, const char *names)
{
    struct token *name = fpi_lex(t, names), *meaning = name->next;
    while (!meaning->starts_line) meaning = meaning->next;
    for (; name->line == 1 && !ends_entry(name); name = name->next, meaning = meaning->next) {
        struct token_list line = {0};
        const struct token *word = meaning;
        bool is_same = true;
        for (; !ends_entry(name); name = name->next, word = word->next) {
            fpi_append_token(t, &line, name);
            is_same &= word->name == name->name;
        }
        /* A call has been expanded to the end. A lone name may have become that of a function-like macro. */
        const bool is_call = line.first != line.last;
        for (meaning->follows_space = true; !ends_entry(meaning); meaning = meaning->next)
            fpi_append_token(t, &line, meaning)->is_final = is_call;
        if (!is_same || word != meaning) fpi_define_macro(t, fpi_end_tokens(t, &line));
    }
}

/* Or -1. */
static int parameter_number(const struct macro *macro, const struct token *token)
{
    const struct token *parameter = macro->parameters;
    for (int k = 0; token->kind == TOKEN_NAME && k < macro->count; k++, parameter = parameter->next->next)
        if (spells(parameter, "...") ? spells(token, "__VA_ARGS__") : parameter->name == token->name) return k;
    return -1;
}

static struct token *past_macro_ends(struct token *token)
{
    for (; token->kind == TOKEN_MACRO_END; token = token->next) token->name->macro->is_active = false;
    return token;
}

static void finalize_if_active(struct token *token)
{
    if (token->kind == TOKEN_NAME && token->name->macro && token->name->macro->is_active) token->is_final = true;
}

/* Reads from after the opening parenthesis, and returns what follows the closing one. */
static struct token *read_arguments(struct translator *t, const struct name *name, struct token *token,
                                    struct token_list *arguments)
{
    const struct macro *macro = name->macro;
    int k = 0;
    for (int depth = 0; token = past_macro_ends(token), depth || !spells(token, ")"); token = token->next) {
        if (token->kind == TOKEN_END) fpi_abandon(t, "its call of the macro %s has no end", name->spelling);
        depth += spells(token, "(") - spells(token, ")");
        const bool separates = depth == 0 && spells(token, ",") && !(macro->is_variadic && k == macro->count - 1);
        if (separates || k >= macro->count)
            k++;
        else
            finalize_if_active(fpi_append_token(t, &arguments[k], token));
    }
    if (k >= (macro->count ? macro->count : 1) || k + 1 + macro->is_variadic < macro->count)
        fpi_abandon(t, "it gives the macro %s the wrong number of arguments", name->spelling);
    return token->next;
}

static void append_all(struct translator *t, struct token_list *list, const struct token *token)
{
    for (; token; token = token->next) fpi_append_token(t, list, token);
}

static struct token stringify(struct translator *t, const struct token *first)
{
    size_t size = 2, n = 0;
    for (const struct token *token = first; token; token = token->next) size += 2 * strlen(token->name->spelling) + 1;
    char *string = fpi_arena_take(t, size);
    string[n++] = '"';
    for (const struct token *token = first; token; token = token->next) {
        if (token != first && token->follows_space) string[n++] = ' ';
        for (const char *c = token->name->spelling; *c; c++) {
            if (*c == '"' || *c == '\\') string[n++] = '\\';
            string[n++] = *c;
        }
    }
    string[n++] = '"';
    return (struct token){.kind = TOKEN_STRING, .name = fpi_intern(t, string, n)};
}

static void paste(struct translator *t, struct token *left, const struct token *right)
{
    const char *both = fpi_arena_print(t, "%s%s", left->name->spelling, right->name->spelling);
    const struct token *token = fpi_lex(t, both);
    if (token->kind == TOKEN_END || token->next->kind != TOKEN_END) fpi_abandon(t, "## gives no token in %.40s", both);
    *left = (struct token){.kind = token->kind, .name = token->name, .follows_space = left->follows_space};
}

static struct token_list substitute(struct translator *t, const struct macro *macro, const struct token_list *arguments)
{
    struct token_list result = {0};
    bool pastes = false, has_left = false;
    for (const struct token *token = macro->body; token->kind != TOKEN_END; token = token->next) {
        if (spells(token, "##")) {
            pastes = true;
            continue;
        }
        struct token_list part = {0};
        const bool follows_space = token->follows_space;
        const int k = parameter_number(macro, token);
        if (spells(token, "#") && parameter_number(macro, token->next) >= 0) {
            token = token->next;
            const struct token string = stringify(t, arguments[parameter_number(macro, token)].first);
            fpi_append_token(t, &part, &string);
        } else if (k < 0) {
            fpi_append_token(t, &part, token);
        } else if (pastes || spells(token->next, "##")) {
            append_all(t, &part, arguments[k].first);
        } else {
            struct token_list argument = {0};
            append_all(t, &argument, arguments[k].first);
            fpi_expand_macros(t, fpi_end_tokens(t, &argument), &part);
        }
        if (part.first) part.first->follows_space = follows_space;

        const bool joins = pastes && has_left && result.last;
        has_left = joins || part.first;
        if (joins && macro->is_variadic && k == macro->count - 1 && spells(result.last, ",")) {
            /* GNU's ", ## __VA_ARGS__" loses its comma if there are no such arguments. */
            if (!part.first) result.last->name = NULL;
        } else if (joins && part.first) {
            paste(t, result.last, part.first);
            part.first = part.first->next;
        }
        has_left = has_left && (part.first || result.last->name);
        append_all(t, &result, part.first);
        pastes = false;
    }
    return result;
}

void fpi_expand_macros(struct translator *t, struct token *tokens, struct token_list *list)
{
    descend(t);
    while ((tokens = past_macro_ends(tokens))->kind != TOKEN_END) {
        struct token *token = t->token = tokens;
        finalize_if_active(token);
        struct macro *macro = token->kind == TOKEN_NAME && !token->is_final ? token->name->macro : NULL;
        tokens = macro && macro->is_function ? past_macro_ends(token->next) : token->next;
        if (!macro || (macro->is_function && !spells(tokens, "("))) {
            fpi_append_token(t, list, token);
            continue;
        }
        struct token_list *arguments = fpi_arena_take(t, (size_t)macro->count * sizeof *arguments);
        if (macro->is_function) tokens = read_arguments(t, token->name, tokens->next, arguments);

        struct token_list result = {0};
        for (struct token *part = substitute(t, macro, arguments).first; part; part = part->next)
            if (part->name) fpi_append_token(t, &result, part)->line = token->line;
        fpi_append_token(t, &result, &(struct token){.kind = TOKEN_MACRO_END, .name = token->name})->next = tokens;
        result.first->follows_space = token->follows_space;
        macro->is_active = true;
        tokens = result.first;
    }
    ascend(t);
}
