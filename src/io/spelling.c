#include "io/spelling.h"

#include <string.h>

#define INFINITY_SIGN "\xe2\x88\x9e"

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

/* Passes over a sign, and says whether it is a minus: ASCII's, Unicode's, or the dash that editors make of it. */
static bool take_minus(struct range *text)
{
    return !take(text, "+") && (take(text, "-") || take(text, "\xe2\x88\x92") || take(text, "\xe2\x80\x93"));
}

/* With or without a payload, as in C's nan(0x1) and nan(ind). */
static bool is_nan(struct range text)
{
    if (!take(&text, "nan") && !take(&text, "@nan@")) return false;
    if (!take(&text, "(")) return text.start == text.end;
    while (text.start < text.end && (is_letter(*text.start) || fpi_is_digit(*text.start) || *text.start == '_'))
        text.start++;
    return is_word(text, ")");
}

/* The usual spelling of a special value without its sign, or null. */
static const char *special_value(struct range text)
{
    static const char *const spellings[][2] = {
        {"inf", "inf"}, {"infinity", "inf"}, {INFINITY_SIGN, "inf"}, {"@inf@", "inf"}, {"1/inf", "1/inf"}};
    if (is_nan(text)) return "nan";
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++)
        if (is_word(text, spellings[i][0])) return spellings[i][1];
    return NULL;
}

/* False if there are none. */
static bool copy_digits(char **out, struct range *text, bool hex)
{
    const char *start = text->start;
    const char *at = start;
    while (at < text->end && (fpi_is_digit(*at) || (hex && lower(*at) >= 'a' && lower(*at) <= 'f'))) at++;
    *out = mempcpy(*out, start, (size_t)(at - start));
    text->start = at;
    return at > start;
}

/* False if it is incomplete. */
static bool copy_magnitude(struct spelling *s, struct range *text)
{
    const bool hex = take(text, "0x");
    if (hex) s->end = mempcpy(s->end, "0x", 2);
    bool has_digits = copy_digits(&s->end, text, hex);
    if (take(text, ".") || take(text, ",")) {
        s->mark = text->start - 1;
        *s->end++ = '.';
        has_digits |= copy_digits(&s->end, text, hex);
    }
    if (!has_digits) return false;
    if (!(hex ? take(text, "p") : take(text, "e") || take(text, "d") || take(text, "q"))) return true;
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
    if (head_end == text.start || head_end - text.start > 3 || *text.start == '0') return false;
    const char *at = head_end;
    while (at < text.end && *at == mark && fpi_after_digits(at + 1, text.end) - at == 4) at += 4;
    if (at == head_end) return false;
    if (at < text.end && *at != mark && (*at == '.' || *at == ',')) at = fpi_after_digits(at + 1, text.end);
    return at == text.end;
}

/* Whether one character added, dropped or changed, or two exchanged, make the text into the word. */
static bool is_slip_for(struct range text, const char *word)
{
    while (text.start < text.end && *word && lower(*text.start) == *word) text.start++, word++;
    if (text.start == text.end) return strlen(word) <= 1;
    const struct range after = {text.start + 1, text.end};
    if (is_word(after, word)) return true;
    if (!*word) return false;
    if (is_word(text, word + 1) || is_word(after, word + 1)) return true;
    struct range exchanged = text;
    return word[1] && take(&exchanged, (const char[]){word[1], word[0], '\0'}) && is_word(exchanged, word + 2);
}

/* The payloads that are not read, such as those of sNaN12, nanq(0x1) and an unclosed nan(0x1. */
static bool may_be_nan_with_payload(struct range text)
{
    const char *at = text.start;
    while (at < text.end && *at != '(' && !fpi_is_digit(*at)) at++;
    const struct range word = {text.start, at};
    static const char *const words[] = {"nan", "@nan@", "qnan", "snan", "nanq", "nans"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (is_word(word, words[i])) return true;
    return false;
}

static bool may_be_special_or_missing(struct range text)
{
    static const char *const missing[] = {"n/a", "n.a.", "null", "none", "nil", "missing", "true", "false"};
    for (size_t i = 0; i < sizeof missing / sizeof *missing; i++)
        if (is_word(text, missing[i])) return true;
    return *text.start == '#' || is_slip_for(text, "nan") || is_slip_for(text, "inf") || is_slip_for(text, "infinity");
}

/* Whether a letter starts at `at`. Past ASCII, all count but the blocks of symbols and the commonest other digits. */
static bool starts_letter(const char *at)
{
    const unsigned char *c = (const unsigned char *)at;
    if (c[0] < 0xc3) return is_letter(*at);
    const bool arabic_digit = (c[0] == 0xd9 && c[1] >> 4 == 0xa) || (c[0] == 0xdb && c[1] >> 4 == 0xb);
    const bool devanagari_digit = c[0] == 0xe0 && c[1] == 0xa5 && c[2] >= 0xa6;
    return c[0] != 0xe2 && c[0] != 0xef && !arabic_digit && !devanagari_digit;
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
    if (may_be_special_or_missing(field) || may_be_nan_with_payload(field)) return LIKE_EITHER;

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
    return letters > like_digits && (letters > 1 || is_indexed_letter(field)) ? LIKE_NAME : LIKE_EITHER;
}
