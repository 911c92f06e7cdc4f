#include "api/io/fields.h"

#include <string.h>

/* Tabs are not padding, since they may separate. */
#define PADDING " \f\v"

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

/* Normalises line ends, special spaces and minus signs, in place. CR CR LF is a CRLF that was converted twice. \v
 * stands for the spaces that pad a field but never separate two: no-break and zero-width spaces, and the byte-order
 * mark of an appended file. An en dash is what editors make of a minus. */
static void make_ascii(char *text)
{
    static const char *const forms[][2] = {{"\r\r\n", "\n"},   {"\r\n", "\n"},     {"\r", "\n"},
                                           {u8"\u00a0", "\v"}, {u8"\u202f", "\v"}, {u8"\u200b", "\v"},
                                           {u8"\ufeff", "\v"}, {u8"\u2212", "-"},  {u8"\u2013", "-"}};
    enum { FORMS = sizeof forms / sizeof *forms };
    char *out = text;
    while (*text) {
        size_t i = *text == '\r' || *text & 0x80 ? 0 : FORMS;
        while (i < FORMS && strncmp(text, forms[i][0], strlen(forms[i][0])) != 0) i++;
        *out++ = *(i < FORMS ? forms[i][1] : text);
        text += i < FORMS ? strlen(forms[i][0]) : 1;
    }
    *out = '\0';
}

void fpi_simplify(char *text)
{
    make_ascii(text);
    char *out = text;
    for (size_t joined = 0; *text;) {
        /* A final backslash continues a numeral, as in bc, but not a word or a comment. The line breaks that it removes
         * are put back after the joined line, so that later lines keep their numbers. */
        const size_t length = strcspn(text, "\n"), breaks = text[length] != '\0';
        const bool goes_on = length > 1 && text[length - 1] == '\\' && text[length + breaks] > ' ' &&
                             (joined || fpi_is_digit(text[strspn(text, " \t+-.")])) && !memchr(text, '#', length);
        out = (char *)memmove(out, text, length) + length - goes_on;
        for (joined += breaks; !goes_on && joined; joined--) *out++ = '\n';
        text += length + breaks;
    }
    *out = '\0';
}

struct text_range fpi_trimmed(struct text_range text)
{
    while (text.start < text.end && is_one_of(*text.start, PADDING "\t")) text.start++;
    while (text.start < text.end && is_one_of(text.end[-1], PADDING "\t")) text.end--;
    return text;
}

/* Whether byte *c may be part of a capital letter. Beyond ASCII that means Latin, Greek or Cyrillic, in UTF-8, or as a
 * byte under 0xe0 of an 8-bit encoding. */
static bool may_be_in_capital(const unsigned char *c)
{
    if (*c >= 0xce && (c[1] & 0xc0) == 0x80) return (*c == 0xce || *c == 0xd0) && c[1] < 0xb0;
    return (*c >= 'A' && *c <= 'Z') || (*c >= 0x80 && *c < 0xe0);
}

/* Whether a word that starts with # is a spreadsheet's error value, such as #DIV/0!, and so not a comment. That is
 * capitals and then ! or ?, a translation of #N/A, or one of a few known words, here in UTF-8 and Windows-1250.
 * "#Error" and "#n/a" do not count if they start a sentence. */
static bool is_spreadsheet_error(const char *word)
{
    const char *known = "#NV#I/T#YOK#BRAK#HI\xc3\x81NYZIK#HI\xc1NYZIK#NEN\xc3\x8d_K_DISPOZICI#NEN\xcd_K_DISPOZICI"
                        "#NEDOSTUPN\xc3\x9d#NEDOSTUPN\xdd#GETTING_DATA#n/a#Div/0!#Num!#Name?#Type!#Error#";
    const size_t length = 1 + strcspn(word + 1, " \t\n,;|#");
    const bool is_prose = is_one_of(word[1], "En") && word[length] == ' ' && (unsigned char)word[length + 1] >= 'A';
    for (; !is_prose && (known = strchr(known, '#')); known++)
        if (length > 1 && strncmp(known, word, length) == 0 && known[length] == '#') return true;
    size_t end = 1;
    while (may_be_in_capital((const unsigned char *)word + end) || is_one_of(word[end], "/0_.")) end++;
    if (end > 2 && is_one_of(word[end + is_one_of(word[end], " \v")], "!?")) return true;
    return (end == 4 || end == 6) && word[end / 2] == '/' && (word[1] == 'N' || word[1] & 0x80);
}

/* A comment starts at a # outside quotes that follows a blank, or that no field precedes. */
bool fpi_next_line(struct text_range *rest, struct text_range *line)
{
    bool has_field = false;
    while (!has_field && rest->start < rest->end) {
        const char *at = rest->start, *end = strchrnul(at, '\n');
        for (bool quoted = false; at < end; at++) {
            if (*at == '#' && !quoted && (!has_field || is_one_of(at[-1], " \t")) && !is_spreadsheet_error(at)) break;
            quoted ^= *at == '"';
            has_field = has_field || !is_one_of(*at, PADDING "\t,;|");
        }
        *line = (struct text_range){rest->start, at};
        rest->start = end + (*end == '\n');
    }
    return has_field;
}

void fpi_locate_cause(const char *text, const char *at)
{
    size_t line = 1, column = 1;
    for (; text < at; text++) {
        line += *text == '\n';
        column = *text == '\n' ? 1 : column + ((*text & 0xc0) != 0x80 && strncmp(text, u8"\ufeff", 3) != 0);
    }
    fpi_set_cause("line %zu, column %zu: %s", line, column, fpi_cause());
}

/* Whether `at`, which starts no field, is the space of PARI's "1.5 E-7". */
static bool is_before_exponent(const char *at)
{
    return *at == ' ' && (fpi_is_digit(at[-1]) || at[-1] == '.') && is_one_of(at[1], "Ee") &&
           fpi_is_digit(at[2 + is_one_of(at[2], "+-")]);
}

char fpi_find_separator(struct text_range line)
{
    /* Separators in order of preference. A comma between digits, and a space before an exponent, may be inside numbers,
     * so those take the last two ranks. */
    static const char ranking[] = ";|,\t , ";
    const char *best = strchr(ranking, '\0');
    line = fpi_trimmed(line);
    bool quoted = false;
    for (const char *at = line.start; at < line.end; at++) {
        quoted ^= *at == '"';
        if (quoted || !is_one_of(*at, ";|,\t ")) continue;
        const bool in_number = *at == ',' && at > line.start && fpi_is_digit(at[-1]) && fpi_is_digit(at[1]);
        const char *rank = in_number || is_before_exponent(at) ? strrchr(ranking, *at) : strchr(ranking, *at);
        if (rank < best) best = rank;
    }
    return *best;
}

/* Whether the space at `at` may be that of "12 345,6" or of "1 1/2". */
static bool may_be_in_number(const char *start, const char *at, const char *end)
{
    start += *start == '-' || *start == '+';
    if (at == start || fpi_after_digits(start, at) != at) return false;
    const char *after = fpi_after_digits(at + 1, end);
    return (at - start <= 3 && after == at + 4) || (*after == '/' && fpi_is_digit(after[1]));
}

/* Whether the space at `at` is one of those in "1 - 2im". */
static bool is_beside_imaginary_sign(const char *start, const char *at)
{
    const char *sign = at > start + 1 && at[-2] == ' ' && is_one_of(at[-1], "+-") ? at - 1 : at + 1;
    return is_one_of(*sign, "+-") && sign[1] == ' ' && is_one_of(sign[1 + strcspn(sign + 2, ";|,\t\n ")], "ijmI");
}

static bool ends_field(const struct splitter *s, const char *start, const char *at)
{
    if (*at != ' ') return *at == s->separator || (*at == '\t' && s->separator == ' ');
    if (s->names) return s->separator == ' ';
    if (is_before_exponent(at) || is_beside_imaginary_sign(start, at)) return false;
    return s->separator == ' ' || (s->separator == '\t' && !may_be_in_number(start, at, s->rest.end));
}

bool fpi_next_field(struct splitter *splitter, struct text_range *field)
{
    if (!splitter->rest.start) return false;
    const char *padding = splitter->separator == '\t' ? PADDING : PADDING "\t", *end = splitter->rest.end;
    const char *start = splitter->rest.start + strspn(splitter->rest.start, padding), *at = start;
    for (bool quoted = false; at < end && (quoted || !ends_field(splitter, start, at)); at++) quoted ^= *at == '"';

    *field = fpi_trimmed((struct text_range){start, at});
    if (field->end - field->start >= 2 && is_one_of(*field->start, "\"'") && field->end[-1] == *field->start)
        *field = fpi_trimmed((struct text_range){field->start + 1, field->end - 1});

    const char *next = at + strspn(at, padding);
    splitter->rest.start = at == end ? NULL : next + (next < end && *next == splitter->separator);
    return true;
}
