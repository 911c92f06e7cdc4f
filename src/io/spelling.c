#include "io/spelling.h"

#include <string.h>

static char lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static bool is_letter(char c)
{
    return lower(c) >= 'a' && lower(c) <= 'z';
}

/* Passes over a lower-case word, in any case. */
static bool take(struct range *text, const char *word)
{
    const char *at = text->start;
    for (; *word; word++, at++)
        if (at == text->end || lower(*at) != *word) return false;
    text->start = at;
    return true;
}

static bool is_word(struct range text, const char *word)
{
    return take(&text, word) && text.start == text.end;
}

/* Passes over a sign, and says whether it is a minus. */
static bool take_minus(struct range *text)
{
    return !take(text, "+") && take(text, "-");
}

/* The usual spelling of a special value without its sign, or null. A NaN may have a payload, as in C's nan(0x1). */
static const char *special_value(struct range text)
{
    if (is_word(text, "inf") || is_word(text, "infinity") || is_word(text, "@inf@") || is_word(text, u8"\u221e"))
        return "inf";
    if (is_word(text, "1/inf")) return "1/inf";
    if (!take(&text, "nan") && !take(&text, "@nan@")) return NULL;
    const bool has_payload = take(&text, "(");
    while (has_payload && text.start < text.end &&
           (is_letter(*text.start) || fpi_is_digit(*text.start) || *text.start == '_'))
        text.start++;
    return is_word(text, has_payload ? ")" : "") ? "nan" : NULL;
}

/* False if there are none. */
static bool copy_digits(char **out, struct range *text, bool hex)
{
    const char *start = text->start, *at = start;
    while (at < text->end && (fpi_is_digit(*at) || (hex && lower(*at) >= 'a' && lower(*at) <= 'f'))) at++;
    *out = mempcpy(*out, start, (size_t)(at - start));
    text->start = at;
    return at > start;
}

/* Fortran has no mark before an exponent of three digits. Mathematica has a precision first, as in 1.5`30.*^7. */
static bool take_exponent_mark(struct range *text, bool has_point)
{
    if (has_point && text->end - text->start == 4 && (*text->start == '-' || *text->start == '+')) return true;
    if (take(text, "``-") || take(text, "``") || take(text, "`")) {
        text->start = fpi_after_digits(text->start, text->end);
        if (take(text, ".")) text->start = fpi_after_digits(text->start, text->end);
    }
    return take(text, "e") || take(text, "d") || take(text, "q") || take(text, " e") || take(text, "*^");
}

/* False if it is incomplete. */
static bool copy_magnitude(struct spelling *s, struct range *text)
{
    const char *start = text->start;
    const bool hex = take(text, "0x");
    if (hex) s->end = mempcpy(s->end, "0x", 2);
    bool has_digits = copy_digits(&s->end, text, hex);
    if (has_digits && (*start != '0' || text->start == start + 1) && take(text, "/")) { /* 01/12 is a date */
        *s->end++ = '/';
        return *text->start != '0' && copy_digits(&s->end, text, false);
    }
    if (take(text, ".") || take(text, ",")) {
        s->mark = text->start - 1;
        *s->end++ = '.';
        has_digits |= copy_digits(&s->end, text, hex);
    }
    if (!has_digits || (*text->start == '`' && fpi_is_grouped((struct range){start, text->end}, '`'))) return false;
    if (!(hex ? take(text, "p") : take_exponent_mark(text, s->mark && *s->mark == '.'))) return true;
    *s->end++ = hex ? 'p' : 'e';
    if (take_minus(text)) *s->end++ = '-';
    return copy_digits(&s->end, text, false);
}

struct spelling fpi_respell(char *copy, struct range field)
{
    if (take_minus(&field)) *copy++ = '-';
    const char *special = special_value(field);
    if (special) return (struct spelling){.end = stpcpy(copy, special) + 1};

    struct spelling s = {.end = copy};
    if (!copy_magnitude(&s, &field) || field.start != field.end) s.fault = field.start;
    *s.end++ = '\0';
    return s;
}

bool fpi_is_grouped(struct range text, char mark)
{
    take_minus(&text);
    const char *head_end = fpi_after_digits(text.start, text.end);
    const char *slash = *head_end == ' ' && mark == ' ' ? fpi_after_digits(head_end + 1, text.end) : text.end;
    if (slash < text.end && *slash == '/') return fpi_after_digits(slash + 1, text.end) == text.end;
    if (head_end == text.start || head_end - text.start > 3 || *text.start == '0') return false;
    const char *at = head_end;
    while (at < text.end && *at == mark && fpi_after_digits(at + 1, text.end) - at == 4) at += 4;
    if (at == head_end) return false;
    if (at < text.end && *at != mark && (*at == '.' || *at == ',')) at = fpi_after_digits(at + 1, text.end);
    return at == text.end;
}

/* What algebra systems and languages write for NaN, an infinity or no value, with any payload, as in sNaN12. */
static bool stands_for_value(struct range text)
{
    // clang-format off
    static const char *const words[] = {"nan", "@nan@", "qnan", "snan", "nanq", "nans", "%nan", "%inf", "%pi", "%e",
        "inf16", "inf32", "minf", "oo", "zoo", "ind", "und", "undef", "undefined", "indeterminate", "complexinfinity",
        "directedinfinity[", "unsigned_infinity", "float(undefined)", "float(infinity)", "float(-infinity)", "rd_nan",
        "rd_inf", "rd_ninf", "overflow[", "underflow[", "$failed", "err:", "na", "nat", "<na>", "na_real_", "n/a",
        "n.a.", "null", "none", "nil", "nothing", "missing", "missing[", "true", "false", "%infinity", "%plusinfinity",
        "%minusinfinity", "\\[infinity]", "\\infty", "infty"};
    // clang-format on
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        struct range rest = text;
        if (!take(&rest, words[i])) continue;
        if (rest.start == rest.end || strchr("[:", rest.start[-1])) return true;
        if (strstr(words[i], "nan") && (*rest.start == '(' || fpi_is_digit(*rest.start))) return true;
    }
    return *text.start == '#';
}

/* A Latin or Greek letter with an index, such as x1 or x_12. */
static bool is_indexed_letter(struct range text)
{
    const bool greek = (*text.start & 0xfe) == 0xce && text.end - text.start > 2;
    if (!greek && !is_letter(*text.start)) return false;
    text.start += 1 + greek;
    take(&text, "_");
    return text.end - text.start <= 2 && fpi_after_digits(text.start, text.end) == text.end;
}

enum likeness fpi_likeness(struct range field)
{
    take_minus(&field);
    if (field.start == field.end) return LIKE_EITHER;
    const char *start = field.start;
    const bool has_point = *start == '.' && start + 1 < field.end;
    if (fpi_is_digit(start[has_point]) || special_value(field)) return LIKE_NUMBER;
    if (stands_for_value(field)) return LIKE_MISSING;

    size_t digits = 0, letters = 0, like_digits = 0;
    for (const char *at = start; at < field.end; at++) {
        const bool after_digit = at > start && fpi_is_digit(at[-1]);
        if (after_digit && *at == '.' && fpi_is_digit(at[1])) return LIKE_EITHER;
        if (after_digit && (lower(*at) == 'e' || lower(*at) == 'd')) continue; /* an exponent's mark */
        digits += fpi_is_digit(*at);
        const unsigned char lead = (unsigned char)*at; /* past ASCII, all are letters but the blocks of symbols */
        letters += is_letter(*at) || (lead >= 0xc3 && lead != 0xe2 && lead != 0xef);
        like_digits += lower(*at) == 'o' || *at == 'l' || *at == 'I';
    }
    if (digits == 0) return letters ? LIKE_NAME : LIKE_EITHER;
    return letters > like_digits && (letters > 1 || is_indexed_letter(field)) ? LIKE_NAME : LIKE_EITHER;
}
