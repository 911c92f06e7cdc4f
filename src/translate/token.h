/* The stages before parsing, each of which gives a list of tokens, and the parser's view of that list. */
#ifndef FPA_TRANSLATE_TOKEN_H
#define FPA_TRANSLATE_TOKEN_H

#include "translate/translator.h"

enum token_kind {
    TOKEN_END, /* is its own successor */
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_CHARACTER,
    TOKEN_STRING,
    TOKEN_MARK,
    TOKEN_PRAGMA,   /* its name is the pragma's text */
    TOKEN_REFUSED,  /* its name is what "it uses" */
    TOKEN_MACRO_END /* its name is the macro that may be expanded again from here on */
};

struct token {
    enum token_kind kind;
    int line;
    struct name *name;
    struct token *previous, *next;
    struct token *match; /* the bracket that closes this one, after fpi_normalize */
    bool starts_line, follows_space;
    bool is_final; /* a macro's name that was met inside that macro */
};

/* What "it uses" at the keyword class, and at those that only a class has. */
#define CPP_CLASS "a class, and C++ classes do not run on a GPU"

struct token_list {
    struct token *first, *last;
};

/* Appends a copy, and returns it. */
struct token *fpi_append_token(struct translator *t, struct token_list *list, const struct token *token);

/* Appends TOKEN_END, and returns the first token. */
struct token *fpi_end_tokens(struct translator *t, struct token_list *list);

struct token *fpi_lex(struct translator *t, const char *text);

/* The line is what follows #define. Returns the macro's name. */
struct name *fpi_define_macro(struct translator *t, struct token *line);

/* Defines the standard names as the program has them. The text is the `names` of struct fpa_text_. */
void fpi_define_names(struct translator *t, const char *names);

/* Appends the tokens to the list with their macros expanded, and may change them. */
void fpi_expand_macros(struct translator *t, struct token *tokens, struct token_list *list);

struct token *fpi_preprocess(struct translator *t, struct token *tokens);

/* Drops what has no bearing on results, marks what is refused, gives each keyword one spelling and pairs brackets. */
struct token *fpi_normalize(struct translator *t, struct token *tokens);

/* What the usual headers would define, and declare. */
extern const char fpi_prelude_macros[], fpi_prelude_declarations[];

static inline bool spells(const struct token *token, const char *spelling)
{
    return (token->kind == TOKEN_NAME || token->kind == TOKEN_MARK) && strcmp(token->name->spelling, spelling) == 0;
}

static inline bool spells_one_of(const struct token *token, const char *list)
{
    return (token->kind == TOKEN_NAME || token->kind == TOKEN_MARK) && fpi_is_among(token->name->spelling, list);
}

static inline bool is_refused(const struct token *token, const char *what)
{
    return token->kind == TOKEN_REFUSED && strcmp(token->name->spelling, what) == 0;
}

static inline bool is_identifier(const struct token *token)
{
    return token->kind == TOKEN_NAME && !token->name->is_keyword;
}

static inline bool starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

static inline struct token *take(struct translator *t)
{
    struct token *token = t->token;
    t->token = token->next;
    return token;
}

static inline bool sees(const struct translator *t, const char *spelling)
{
    return spells(t->token, spelling);
}

static inline bool takes(struct translator *t, const char *spelling)
{
    return sees(t, spelling) && take(t);
}

/* At most so many tokens of the present statement before the next token, and so many from that one on. */
const char *fpi_quote(struct translator *t, int before, int after);

/* Gives up at the next token. */
_Noreturn void fpi_unexpected(struct translator *t);

static inline void expect(struct translator *t, const char *spelling)
{
    if (!takes(t, spelling)) fpi_unexpected(t);
}

#endif
