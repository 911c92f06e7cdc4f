/* Takes the differences between compilers and their headers out of the tokens, so that the parser sees one language. */
#include <locale.h>
#include <math.h>
#include <stdlib.h>

#include "translate/token.h"

static const char c_keywords[] =
    "auto break case char const continue default do double else enum extern float for goto if int long return short "
    "signed sizeof static struct switch typedef typeof union unsigned void while _Alignof _Bool _Static_assert";
static const char dropped_words[] = "__extension__ fpa_sign_ register volatile __volatile__ __restrict __restrict__ "
                                    "inline __inline __inline__ _Noreturn";
static const char refused_words[] =
    "_Complex __complex__ __real__ __imag__ _Imaginary __float128 _Float128 _Float64x _Float16 _Float32 _Float64 "
    "__fp16 "
    "_Decimal32 _Decimal64 _Decimal128 __int128 __int128_t __uint128_t _BitInt _Generic asm __asm __asm__ _Atomic "
    "_Alignas _Thread_local __thread __label__ __builtin_tgmath";
static const char refused_cpp_words[] =
    "alignas catch decltype delete dynamic_cast namespace new operator reinterpret_cast template thread_local throw "
    "try typeid typename";
static const char harmless_attributes[] =
    "unused maybe_unused used always_inline noinline noclone noipa flatten const pure hot cold fallthrough nonnull "
    "noreturn nothrow warn_unused_result nodiscard deprecated likely unlikely visibility gnu";

static const struct {
    const char *from, *to;
    bool is_cpp_only;
} synonyms[] = {
    {"__typeof__ __typeof", "typeof", false},
    {"__const __const__", "const", false},
    {"__signed __signed__", "signed", false},
    {"__alignof __alignof__ alignof", "_Alignof", false},
    {"static_assert", "_Static_assert", false},
    {"__null", "nullptr", false},
    {"__gmpfr_mpfr_get_sj", "mpfr_get_sj", false},
    {"__gmpfr_mpfr_get_uj", "mpfr_get_uj", false},
    {"bool", "_Bool", true},
    {"constexpr", "const", true},
    {"const_cast", "static_cast", true},
    {"and", "&&", true},
    {"or", "||", true},
    {"not", "!", true},
};

static struct token *append(struct translator *t, struct token_list *list, enum token_kind kind, const char *spelling)
{
    const struct token token = {.kind = kind,
                                .line = t->token->line,
                                .follows_space = t->token->follows_space,
                                .name = fpi_intern(t, spelling, strlen(spelling))};
    return fpi_append_token(t, list, &token);
}

static void pair_brackets(struct translator *t, struct token *token)
{
    struct token *open = NULL; /* a stack, linked by `match` */
    for (; token->kind != TOKEN_END; token = token->next) {
        t->token = token;
        if (spells_one_of(token, "( [ {")) {
            token->match = open;
            open = token;
        } else if (spells_one_of(token, ") ] }")) {
            if (!open || strchr("()[]{}", *open->name->spelling)[1] != *token->name->spelling)
                fpi_abandon(t, "its brackets do not match");
            struct token *outer = open->match;
            open->match = token;
            open = outer;
        }
    }
    t->token = open;
    if (open) fpi_abandon(t, "its brackets do not match");
}

/* A pragma outside the functions may bear on all of them. */
static void check_pragma(struct translator *t, struct token_list *list, const char *words, bool is_in_function)
{
    static const char *const harmless[] = {"once",
                                           "message",
                                           "unroll",
                                           "nounroll",
                                           "GCC unroll",
                                           "GCC ivdep",
                                           "GCC diagnostic",
                                           "clang diagnostic",
                                           "omp simd",
                                           "omp declare simd",
                                           "clang loop unroll",
                                           "STDC FP_CONTRACT OFF"};
    words += strspn(words, "\" ");
    for (size_t k = 0; k < sizeof harmless / sizeof *harmless; k++)
        if (starts_with(words, harmless[k]) && !strstr(words, "reduction")) return;
    const char *pragma = fpi_arena_print(t, "#pragma %.*s", (int)strcspn(words, "\""), words);
    if (!is_in_function) fpi_abandon(t, "it uses %s", pragma);
    append(t, list, TOKEN_REFUSED, pragma);
}

static void check_attributes(struct translator *t, struct token_list *list, const struct token *open)
{
    for (const struct token *token = open->next; token != open->match; token = token->next) {
        if (token->kind != TOKEN_NAME) continue;
        const char *word = token->name->spelling;
        if (starts_with(word, "__") && strlen(word) > 4)
            word = fpi_arena_print(t, "%.*s", (int)strlen(word) - 4, word + 2);
        if (!fpi_is_among(word, harmless_attributes))
            append(t, list, TOKEN_REFUSED, fpi_arena_print(t, "the attribute %s", word));
        if (spells(token->next, "(")) token = token->next->match;
    }
}

/* GCC's DBL_MAX and its kind are long double constants that are cast to double. Returns null for any other token. */
static const char *narrowed_constant(struct translator *t, const struct token *token)
{
    const char *digits = token->name->spelling;
    if (token->kind != TOKEN_NUMBER || !strchr(digits, '.') || digits[strlen(digits) - 1] != 'L') return NULL;
    const locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    if (!plain) return NULL;
    char *end;
    const double value = (double)strtold_l(digits, &end, plain);
    freelocale(plain);
    if (strcmp(end, "L") != 0 || !isfinite(value)) return NULL;
    int exponent;
    const uint64_t significand = (uint64_t)ldexp(frexp(value, &exponent), 53);
    return fpi_arena_print(t, "0x%llxp%d", (unsigned long long)significand, exponent - 53);
}

/* From "mp_limb_t __gmpfr_local_tab_x[...]; mpfr_t x = {{(p), ...}}" to "mpfr_t x; mpfr_init2(x, (p))". Returns whether
 * the tokens were those. The precision is left to be read next. */
static bool rewrite_decl_init(struct translator *t, struct token_list *list)
{
    struct token *table = t->token->next;
    if (!starts_with(table->name->spelling, "__gmpfr_local_tab_") || !spells(table->next, "[")) return false;
    struct token *type = table->next->match->next->next;
    if (spells(type, "__extension__")) type = type->next;
    struct token *variable = type->next, *brace = variable->next->next, *precision = brace->next->next;
    if (!spells(type, "mpfr_t") || !spells(brace, "{") || !spells(brace->next, "{") || !spells(precision, "("))
        return false;
    fpi_append_token(t, list, type);
    fpi_append_token(t, list, variable);
    append(t, list, TOKEN_MARK, ";");
    append(t, list, TOKEN_NAME, "mpfr_init2");
    append(t, list, TOKEN_MARK, "(");
    fpi_append_token(t, list, variable);
    append(t, list, TOKEN_MARK, ",");
    precision->match->next = brace->match->next;
    t->token = precision->next;
    return true;
}

static void append_word(struct translator *t, struct token_list *list)
{
    const bool is_cpp = t->source->is_cpp;
    const char *word = t->token->name->spelling;
    if (fpi_is_among(word, dropped_words) || sees(t, is_cpp ? "noexcept" : "restrict")) return;
    if (starts_with(word, "fpa_inline_")) word += strlen("fpa_inline_");
    for (size_t k = 0; k < sizeof synonyms / sizeof *synonyms; k++)
        if (fpi_is_among(word, synonyms[k].from) && (is_cpp || !synonyms[k].is_cpp_only)) word = synonyms[k].to;
    if (starts_with(word, "__gmpfr_mpfr_")) word += strlen("__gmpfr_");
    if (starts_with(word, "__gmpfr_")) word += strlen("__g");

    if (fpi_is_among(word, refused_words))
        append(t, list, TOKEN_REFUSED, word);
    else if (is_cpp && fpi_is_among(word, "class friend mutable private protected public this virtual"))
        append(t, list, TOKEN_REFUSED, CPP_CLASS);
    else if (is_cpp && fpi_is_among(word, refused_cpp_words))
        append(t, list, TOKEN_REFUSED, fpi_arena_print(t, "C++'s %s", word));
    else
        append(t, list, strchr("&|!", *word) ? TOKEN_MARK : TOKEN_NAME, word)->name->is_keyword =
            fpi_is_among(word, c_keywords);
}

/* Whether a token is the a of a::b, which becomes one name. */
static bool qualifies(const struct token *token)
{
    return token->kind == TOKEN_NAME && spells(token->next, "::") && token->next->next->kind == TOKEN_NAME &&
           !spells(token->next->next, "operator") && !spells_one_of(token, c_keywords) &&
           !spells_one_of(token, "using and or not") && !spells_one_of(token, dropped_words);
}

/* Reads at least one token. */
static void translate_tokens(struct translator *t, struct token_list *list, bool is_in_function)
{
    struct token *token = t->token, *next = token->next;
    const char *narrowed =
        spells(token, "double") && spells_one_of(next, "( )") ? narrowed_constant(t, next->next) : NULL;
    if (token->kind == TOKEN_PRAGMA) {
        check_pragma(t, list, token->name->spelling, is_in_function);
    } else if (spells(token, "_Pragma") && spells(next, "(")) {
        check_pragma(t, list, next->next->name->spelling, is_in_function);
        token = next->match;
    } else if (spells_one_of(token, "__attribute__ __attribute") && spells(next, "(")) {
        check_attributes(t, list, next);
        token = next->match;
    } else if (spells(token, "[") && spells(next, "[")) {
        check_attributes(t, list, token);
        token = token->match;
    } else if (narrowed && (spells(next, ")") || next->match == next->next->next)) {
        fpi_append_token(t, list, token);
        next->next->name = fpi_intern(t, narrowed, strlen(narrowed));
    } else if (t->source->is_cpp && spells(token, "::") &&
               (starts_with(next->name->spelling, "fpa_") || starts_with(next->name->spelling, "mpfr_"))) {
        /* The functions of MPFR are all global. */
    } else if (t->source->is_cpp && ((spells(token, "extern") && next->kind == TOKEN_STRING) ||
                                     (spells(token, "namespace") && spells(next, "{")))) {
        if (next->kind == TOKEN_STRING) token = next;
        if (spells(token->next, "{")) {
            token = token->next;
            token->match->name = fpi_intern(t, ";", 1);
        }
    } else if (t->source->is_cpp && qualifies(token)) {
        const char *name = token->name->spelling;
        for (int depth = 0; depth < MOST_NESTING && qualifies(token); depth++) {
            token = token->next->next;
            name = fpi_arena_print(t, "%s::%s", name, token->name->spelling);
        }
        append(t, list, TOKEN_NAME, name);
    } else if (spells(token, "mp_limb_t") && rewrite_decl_init(t, list)) {
        return;
    } else if (token->kind == TOKEN_NAME) {
        append_word(t, list);
    } else {
        fpi_append_token(t, list, token);
    }
    t->token = token->next;
}

struct token *fpi_normalize(struct translator *t, struct token *tokens)
{
    struct token_list list = {0};
    pair_brackets(t, tokens);
    const struct token *function_end = NULL;
    for (t->token = tokens; t->token->kind != TOKEN_END;) {
        if (t->token == function_end) function_end = NULL;
        if (!function_end && sees(t, ")") && spells(t->token->next, "{")) function_end = t->token->next->match;
        translate_tokens(t, &list, function_end);
    }
    pair_brackets(t, fpi_end_tokens(t, &list));
    return list.first;
}
