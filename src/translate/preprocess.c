/* Obeys the directives of a file. Other files are not read, so a condition on what they may define is refused. */
#include "translate/parser.h"

struct conditional {
    struct conditional *outer;
    bool is_live, is_spent; /* this branch is taken; no later branch can be */
};

static bool starts_directive(const struct token *token)
{
    return token->starts_line && spells(token, "#");
}

/* A copy of the tokens up to the end of the line. */
static struct token *take_line(struct translator *t, struct token **tokens)
{
    struct token_list line = {0};
    for (; !(*tokens)->starts_line; *tokens = (*tokens)->next) fpi_append_token(t, &line, *tokens);
    return fpi_end_tokens(t, &line);
}

/* The # of an #ifndef X or #if !defined X that has #define X next and holds the whole file, or null. */
static const struct token *include_guard(const struct token *token)
{
    if (spells(token->next, "pragma") && spells(token->next->next, "once")) token = token->next->next->next;
    const struct token *guard = token;
    if (!starts_directive(guard) || !spells_one_of(guard->next, "ifndef if")) return NULL;
    token = guard->next->next;
    if (spells(guard->next, "if")) {
        if (!spells(token, "!") || !spells(token->next, "defined")) return NULL;
        token = token->next->next;
    }
    const bool has_parentheses = spells(token, "(");
    const struct token *name = has_parentheses ? token->next : token;
    token = has_parentheses ? name->next->next : name->next;
    if (!starts_directive(token) || !spells(token->next, "define") || token->next->next->name != name->name)
        return NULL;

    for (int depth = 1; depth; token = token->next) {
        if (token->kind == TOKEN_END) return NULL;
        if (!starts_directive(token)) continue;
        if (depth == 1 && spells_one_of(token->next, "else elif")) return NULL;
        depth += spells_one_of(token->next, "if ifdef ifndef") - spells(token->next, "endif");
    }
    while (!token->starts_line) token = token->next;
    return token->kind == TOKEN_END ? guard : NULL;
}

static bool is_defined(struct translator *t, const struct token *token)
{
    if (token->kind != TOKEN_NAME) fpi_unexpected(t);
    if (spells(token, "__cplusplus")) return t->source->is_cpp;
    if (!token->name->is_decided)
        fpi_abandon(t, "it has a condition on %s, which may be defined outside the text", token->name->spelling);
    return token->name->macro;
}

static void make_number(struct translator *t, struct token *token, bool value)
{
    token->kind = TOKEN_NUMBER;
    token->name = fpi_intern(t, value ? "1" : "0", 1);
}

static bool holds(struct translator *t, const struct token *directive)
{
    struct token *line = directive->next;
    if (spells_one_of(directive, "ifdef ifndef")) return is_defined(t, line) == spells(directive, "ifdef");
    if (spells(line, "__cplusplus") && line->next->kind == TOKEN_END) return t->source->is_cpp;
    for (struct token *token = line; token->kind != TOKEN_END; token = token->next) {
        if (spells(token, "defined")) {
            const bool has_parentheses = spells(token->next, "(");
            const struct token *name = has_parentheses ? token->next->next : token->next;
            make_number(t, token, is_defined(t, name));
            token->next = has_parentheses ? name->next->next : name->next;
        }
    }
    struct token_list list = {0};
    fpi_expand_macros(t, line, &list);
    for (struct token *token = list.first; token; token = token->next) {
        if (token->kind != TOKEN_NAME) continue;
        if (is_defined(t, token)) fpi_abandon(t, "it has a condition on the value of %s", token->name->spelling);
        make_number(t, token, false);
    }
    t->token = fpi_end_tokens(t, &list);
    t->in_directive = true;
    const bool value = fpi_parse_constant(t).constant != 0;
    t->in_directive = false;
    if (t->token->kind != TOKEN_END) fpi_unexpected(t);
    return value;
}

static void obey(struct translator *t, struct token *directive, struct token_list *output)
{
    struct token *rest = directive->next;
    if (spells(directive, "define")) {
        fpi_define_macro(t, rest)->is_decided = !t->in_prelude;
    } else if (spells(directive, "undef")) {
        rest->name->macro = NULL;
        rest->name->is_decided = true;
    } else if (spells(directive, "pragma")) {
        const char *words = "";
        for (; rest->kind != TOKEN_END; rest = rest->next)
            words = fpi_arena_print(t, "%s%s%s", words, *words ? " " : "", rest->name->spelling);
        struct name *name = fpi_intern(t, words, strlen(words));
        fpi_append_token(t, output, &(struct token){.kind = TOKEN_PRAGMA, .line = directive->line, .name = name});
    } else if (spells(directive, "include")) {
        if (spells(rest->next, "tgmath")) fpi_abandon(t, "it uses tgmath.h");
    } else if (directive->kind != TOKEN_END && directive->kind != TOKEN_NUMBER &&
               !spells_one_of(directive, "line warning")) {
        fpi_abandon(t, "it uses #%s", directive->name->spelling);
    }
}

struct token *fpi_preprocess(struct translator *t, struct token *tokens)
{
    const struct token *guard = include_guard(tokens);
    struct token_list output = {0};
    struct conditional file = {.is_live = true}, *open = &file;
    while (tokens->kind != TOKEN_END) {
        if (!starts_directive(tokens)) {
            struct token_list run = {0};
            for (; tokens->kind != TOKEN_END && !starts_directive(tokens); tokens = tokens->next)
                if (open->is_live) fpi_append_token(t, t->source->file ? &run : &output, tokens);
            fpi_expand_macros(t, fpi_end_tokens(t, &run), &output);
            continue;
        }
        const bool is_guard = tokens == guard;
        tokens = tokens->next;
        struct token *directive = t->token = take_line(t, &tokens);
        if (spells_one_of(directive, "if ifdef ifndef")) {
            struct conditional *inner = NEW(t, struct conditional);
            inner->outer = open;
            inner->is_live = open->is_live && (is_guard || holds(t, directive));
            inner->is_spent = inner->is_live || !open->is_live;
            open = inner;
        } else if (spells_one_of(directive, "elif else endif elifdef elifndef")) {
            if (!open->outer || spells_one_of(directive, "elifdef elifndef")) fpi_unexpected(t);
            open->is_live = !open->is_spent && (!spells(directive, "elif") || holds(t, directive));
            open->is_spent |= open->is_live;
            if (spells(directive, "endif")) open = open->outer;
        } else if (open->is_live) {
            obey(t, directive, &output);
        }
    }
    if (open->outer) fpi_abandon(t, "it has an #if with no #endif");
    return fpi_end_tokens(t, &output);
}
