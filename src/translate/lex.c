/* Cuts a text into tokens. */
#include "translate/token.h"

struct token *fpi_append_token(struct translator *t, struct token_list *list, const struct token *token)
{
    struct token *copy = NEW(t, struct token);
    *copy = *token;
    copy->previous = list->last;
    copy->next = NULL;
    *(list->last ? &list->last->next : &list->first) = copy;
    return list->last = copy;
}

struct token *fpi_end_tokens(struct translator *t, struct token_list *list)
{
    const struct token end = {.line = list->last ? list->last->line : 1, .name = fpi_intern(t, "", 0)};
    fpi_append_token(t, list, &end);
    list->last->next = list->last;
    list->last->starts_line = true;
    return list->first;
}

static size_t line_end_length(const char *at)
{
    if (at[0] == '\r') return at[1] == '\n' ? 2 : 1;
    return at[0] == '\n';
}

/* The text without its continuations, with \n at the end of each line. lines[i] is the line that byte i was on. */
static const char *splice(struct translator *t, const char *text, int *lines)
{
    char *spliced = fpi_arena_take(t, strlen(text) + 1);
    if (starts_with(text, "\xef\xbb\xbf")) text += 3;
    int line = 1;
    for (size_t i = 0; *text;) {
        const char *end = *text == '\\' ? text + 1 + strspn(text + 1, " \t") : text;
        lines[i] = line;
        if (line_end_length(end)) {
            if (end == text) spliced[i++] = '\n';
            text = end + line_end_length(end);
            line++;
        } else {
            spliced[i++] = *text++;
        }
    }
    return spliced;
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_in_name(char c)
{
    return is_digit(c) || ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '_' || c == '$' || (c & 128);
}

static size_t number_length(const char *at)
{
    size_t n = 1;
    while (is_in_name(at[n]) || at[n] == '.' || (at[n] == '\'' && is_in_name(at[n + 1])) ||
           ((at[n] == '+' || at[n] == '-') && strchr("eEpP", at[n - 1])))
        n++;
    return n;
}

static enum token_kind scan(const char *at, size_t *length)
{
    size_t n = 1;
    if (is_digit(at[0]) || (at[0] == '.' && is_digit(at[1]))) {
        *length = number_length(at);
        return TOKEN_NUMBER;
    }
    if (is_in_name(*at)) {
        while (is_in_name(at[n])) n++;
        *length = n;
        return TOKEN_NAME;
    }
    if (*at == '"' || *at == '\'') {
        while (at[n] && at[n] != '\n' && at[n] != *at) n += at[n] == '\\' && at[n + 1] ? 2 : 1;
        *length = n + (at[n] == *at);
        if (at[n] != *at) return TOKEN_MARK; /* as an apostrophe in the prose of an #if 0 */
        return *at == '"' ? TOKEN_STRING : TOKEN_CHARACTER;
    }
    char mark[4] = {0};
    *length = 1;
    for (n = 0; n < 3 && at[n] > ' '; n++) {
        mark[n] = at[n];
        if (n && fpi_is_among(mark, "... <<= >>= -> ++ -- << >> <= >= == != && || += -= *= /= %= &= |= ^= ## ::"))
            *length = n + 1;
    }
    return TOKEN_MARK;
}

struct token *fpi_lex(struct translator *t, const char *text)
{
    int *lines = fpi_arena_take(t, (strlen(text) + 1) * sizeof *lines);
    const char *start = splice(t, text, lines);
    struct token_list list = {0};
    struct token token = {.starts_line = true};
    for (const char *at = start; *at;) {
        size_t length = 1;
        token.line = lines[at - start];
        if (starts_with(at, "//")) {
            length = strcspn(at, "\n");
        } else if (starts_with(at, "/*")) {
            const char *end = strstr(at + 2, "*/");
            if (!end) {
                t->token = fpi_append_token(t, &list, &token);
                fpi_abandon(t, "it has a comment with no end");
            }
            length = (size_t)(end + 2 - at);
        } else if (*at == '\n') {
            token.starts_line = true;
        } else if (!strchr(" \t\f\v", *at)) {
            token.kind = scan(at, &length);
            token.name = fpi_intern(t, at, length);
            fpi_append_token(t, &list, &token);
            token = (struct token){0};
            at += length;
            continue;
        }
        token.follows_space = true;
        at += length;
    }
    return fpi_end_tokens(t, &list);
}

void fpi_unexpected(struct translator *t)
{
    const char *spelling = t->token->name->spelling;
    if (t->token->kind == TOKEN_REFUSED) fpi_give_up(t, "it uses %s", spelling);
    if (t->token->kind == TOKEN_END) fpi_give_up(t, "its text ends too early");
    fpi_give_up(t, "it has syntax that is not understood, in \"%s\"", fpi_quote(t, 6, 2));
}
