#include "api/io/spelling.h"

#include <string.h>

static char lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static bool is_letter(char c)
{
    return lower(c) >= 'a' && lower(c) <= 'z';
}

/* If the text starts with `word`, which is in lower case, in either case, skips it and returns true. */
static bool take(struct text_range *text, const char *word)
{
    const char *at = text->start;
    for (; *word; word++, at++)
        if (at == text->end || lower(*at) != *word) return false;
    text->start = at;
    return true;
}

/* Whether the text, in any case, is one of the lower-case words. Each of those ends in a space. */
static bool is_among(struct text_range text, const char *words)
{
    for (const char *word = words; *word; word = strchr(word, ' ') + 1) {
        const char *at = text.start;
        while (at < text.end && *word != ' ' && lower(*at) == *word) at++, word++;
        if (at == text.end && *word == ' ') return true;
    }
    return false;
}

/* Skips a sign, if there is one, and returns whether it was a minus. */
static bool take_minus(struct text_range *text)
{
    return !take(text, "+") && take(text, "-");
}

/* The usual spelling of a special value without its sign, or null. A NaN may have a payload, as in C's nan(0x1). */
static const char *special_value(struct text_range text)
{
    if (fpi_is_digit(*text.start)) return is_among(text, "1/inf ") ? "1/inf" : NULL;
    if (is_among(text, u8"inf infinity @inf@ \u221e ")) return "inf";
    if (!take(&text, "nan") && !take(&text, "@nan@")) return NULL;
    const char *bracket = memchr(text.start, ')', (size_t)(text.end - text.start));
    return text.start == text.end || (*text.start == '(' && bracket == text.end - 1) ? "nan" : NULL;
}

/* Moves the text's leading digits to *out. Returns false if there are none. */
static bool copy_digits(char **out, struct text_range *text, bool hex)
{
    const char *start = text->start, *at = start;
    while (at < text->end && (fpi_is_digit(*at) || (hex && lower(*at) >= 'a' && lower(*at) <= 'f'))) at++;
    *out = mempcpy(*out, start, (size_t)(at - start));
    text->start = at;
    return at > start;
}

/* Skips the mark that starts a decimal exponent, and returns whether an exponent follows. Fortran writes no mark before
 * an exponent of three digits. Mathematica writes a precision first, as in 1.5`30.*^7. */
static bool take_exponent_mark(struct text_range *text, bool has_point)
{
    if (has_point && text->end - text->start == 4 && (*text->start == '-' || *text->start == '+')) return true;
    if (take(text, "``-") || take(text, "``") || take(text, "`")) {
        text->start = fpi_after_digits(text->start, text->end);
        if (take(text, ".")) text->start = fpi_after_digits(text->start, text->end);
    }
    return take(text, "e") || take(text, "d") || take(text, "q") || take(text, " e") || take(text, "*^");
}

/* Copies an unsigned numeral or fraction to s->end, in fpi_parse's syntax. Returns false if it is incomplete. */
static bool copy_magnitude(struct spelling *s, struct text_range *text)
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
    if (!has_digits || (*text->start == '`' && fpi_is_grouped((struct text_range){start, text->end}, '`')))
        return false;
    if (!(hex ? take(text, "p") : take_exponent_mark(text, s->mark && *s->mark == '.'))) return true;
    *s->end++ = hex ? 'p' : 'e';
    if (take_minus(text)) *s->end++ = '-';
    return copy_digits(&s->end, text, false);
}

struct spelling fpi_respell(char *copy, struct text_range field)
{
    if (take_minus(&field)) *copy++ = '-';
    const char *special = special_value(field);
    if (special) return (struct spelling){.end = stpcpy(copy, special) + 1};

    struct spelling s = {.end = copy};
    if (!copy_magnitude(&s, &field) || field.start != field.end) s.fault = field.start;
    *s.end++ = '\0';
    return s;
}

bool fpi_is_grouped(struct text_range text, char mark)
{
    take_minus(&text);
    const char *head_end = fpi_after_digits(text.start, text.end);
    const char *slash = *head_end == ' ' && mark == ' ' ? fpi_after_digits(head_end + 1, text.end) : text.end;
    if (slash < text.end && *slash == '/') return fpi_after_digits(slash + 1, text.end) == text.end;
    if (head_end == text.start || head_end - text.start > 3 || *text.start == '0') return false;
    const char *at = head_end;
    while (at < text.end && *at == mark && fpi_after_digits(at + 1, text.end) - at == 4) at += 4;
    if (at > head_end && at < text.end && *at != mark && (*at == '.' || *at == ','))
        at = fpi_after_digits(at + 1, text.end);
    return at > head_end && at == text.end;
}

/* Whether a letter starts at this byte of UTF-8. Beyond ASCII every character counts as one, except the blocks of
 * symbols, and the last 48 of every 128 code points from Arabic to Lao, where those scripts have their digits. */
static bool starts_letter(const char *at)
{
    const unsigned char lead = (unsigned char)*at, *c = (const unsigned char *)at + (lead == 0xe0);
    if (lead >= 0xd9 && lead <= 0xe0 && c[0] % 2 && c[1] >= 0x90 && c[1] < 0xc0) return false;
    return is_letter(*at) || (lead >= 0xc3 && lead != 0xe2 && lead != 0xef);
}

/* Whether the text is what some algebra system or language writes for a missing value, or for NaN or an infinity in any
 * wrapping, as in mpf('nan'), +inf.0 and ComplexInfinity. Such a word within a phrase, as in L_inf or inf-norm, is
 * taken for part of a column's name. */
static bool stands_for_value(struct text_range text)
{
    for (struct text_range word = {text.start, text.start}; word.start < text.end; word.start = ++word.end) {
        while (word.end < text.end && (is_letter(*word.end) || *word.end == '_' || *word.end & 0x80)) word.end++;
        const bool follows = word.start - text.start > 1 && strchr(" -", word.start[-1]) && is_letter(word.start[-2]);
        const bool leads = text.end - word.end > 1 && strchr(" -", *word.end) && is_letter(word.end[1]);
        if ((follows || leads) && *word.end != '*') continue;
        if (is_among(word, "nan qnan snan nanq nans inf infty undefined rd_nan rd_inf rd_ninf ")) return true;
        if (word.end - word.start >= 8 && is_among((struct text_range){word.end - 8, word.end}, "infinity "))
            return true;
    }
    return is_among(text, "%pi %e minf oo zoo ind undef indeterminate overflow[] underflow[] $failed na nat <na> "
                          "na_real_ n/a n.a. null none nil nothing missing true false ") ||
           take(&text, "#") || take(&text, "err:") || take(&text, "missing[");
}

static bool starts_as_number(struct text_range field)
{
    take_minus(&field);
    if (field.start == field.end) return false;
    return fpi_is_digit(field.start[*field.start == '.' && field.start + 1 < field.end]) || special_value(field);
}

static bool take_ending(struct text_range *text, const char *ending)
{
    const size_t size = strlen(ending);
    if ((size_t)(text->end - text->start) <= size || memcmp(text->end - size, ending, size) != 0) return false;
    text->end -= size;
    return true;
}

bool fpi_split_complex(struct complex_field *parts, struct text_range field)
{
    if (take_ending(&field, ")") && !take(&field, "(")) return false;
    if (!take_ending(&field, "j") && !take_ending(&field, "i") && !take_ending(&field, "im") &&
        !take_ending(&field, "*I"))
        return false;
    const char *sign = field.end - 1;
    while (sign > field.start && (!strchr("+-", *sign) || strchr("eEpP", sign[-1]))) sign--;
    const bool has_sign = *sign == '+' || *sign == '-';
    *parts =
        (struct complex_field){fpi_trimmed((struct text_range){field.start, sign}),
                               fpi_trimmed((struct text_range){sign + has_sign, field.end}), has_sign ? *sign : '+'};
    return (parts->re.start == parts->re.end || starts_as_number(parts->re)) && starts_as_number(parts->im);
}

enum likeness fpi_likeness(struct text_range field)
{
    if (starts_as_number(field) || fpi_split_complex(&(struct complex_field){0}, field)) return LIKE_NUMBER;
    take_minus(&field);
    if (field.start == field.end) return LIKE_EITHER;
    const char *start = field.start;
    if (stands_for_value(field)) return LIKE_MISSING;

    size_t digits = 0, letters = 0, like_digits = 0;
    for (const char *at = start; at < field.end; at++) {
        const bool after_digit = at > start && fpi_is_digit(at[-1]);
        if (after_digit && *at == '.' && fpi_is_digit(at[1])) return LIKE_EITHER;
        if (after_digit && (lower(*at) == 'e' || lower(*at) == 'd')) continue; /* an exponent's mark */
        digits += fpi_is_digit(*at);
        letters += starts_letter(at);
        like_digits += lower(*at) == 'o' || *at == 'l' || *at == 'I';
    }
    if (digits == 0) return letters ? LIKE_NAME : LIKE_EITHER;
    struct text_range index = {start + 1 + ((*start & 0xfe) == 0xce), field.end}; /* after a Latin or Greek letter */
    take(&index, "_");
    const bool is_indexed = starts_letter(start) && digits <= 2 && index.start + digits == index.end;
    return letters > like_digits && (letters > 1 || is_indexed) ? LIKE_NAME : LIKE_EITHER;
}
