#include "io/fields.h"

#include <string.h>

static bool is_one_of(char c, const char *set)
{
    for (; *set; set++)
        if (c == *set) return true;
    return false;
}

/* The bytes of the padding at `at`, if there is any. Tabs are not padding, since they may separate. */
static size_t padding_at(const char *at, const char *end)
{
    /* Spaces that do not break, a space of no width, and the byte-order mark of a file that was appended. */
    static const char *const unseen[] = {"\xc2\xa0", "\xe2\x80\xaf", "\xe2\x80\x8b", "\xef\xbb\xbf"};
    if (at == end) return 0;
    if ((unsigned char)*at < 0x80) return *at == ' ' || *at == '\f' || *at == '\v';
    for (size_t i = 0; i < sizeof unseen / sizeof *unseen; i++)
        if (strncmp(at, unseen[i], strlen(unseen[i])) == 0) return strlen(unseen[i]);
    return 0;
}

static const char *after_padding(const char *at, const char *end, bool and_tabs)
{
    for (;;) {
        const size_t size = and_tabs && at < end && *at == '\t' ? 1 : padding_at(at, end);
        if (size == 0) return at;
        at += size;
    }
}

static struct range trimmed(struct range text)
{
    const char *start = after_padding(text.start, text.end, true);
    const char *end = start;
    for (const char *at = start; at < text.end; at = after_padding(end, text.end, true)) end = at + 1;
    return (struct range){start, end};
}

/* #N/A, #DIV/0! and their like stand for values, so they must not pass for comments. */
static bool is_spreadsheet_error(const char *hash)
{
    const size_t length = strspn(hash + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0_");
    const char *after = hash + 1 + length;
    if (length >= 2 && (*after == '!' || *after == '?')) return true;
    return length >= 2 && hash[1] == 'N' && (hash[2] == '/' || (hash[2] == 'V' && length == 2));
}

/* The bytes of the line break at `at`, if there is one. CR CR LF is a CRLF that was converted again. */
static size_t break_at(const char *at)
{
    if (*at != '\r') return *at == '\n';
    if (at[1] == '\r' && at[2] == '\n') return 3;
    return at[1] == '\n' ? 2 : 1;
}

/* A comment starts at a # outside quotes that has a blank before it, or no field. */
static struct range without_comment(struct range line, bool *has_field)
{
    bool quoted = false;
    *has_field = false;
    for (const char *at = after_padding(line.start, line.end, true); at < line.end;
         at = after_padding(at + 1, line.end, true)) {
        if (*at == '#' && !quoted && (!*has_field || is_one_of(at[-1], " \t")) && !is_spreadsheet_error(at))
            return (struct range){line.start, at};
        quoted ^= *at == '"';
        *has_field = *has_field || !is_one_of(*at, ",;|");
    }
    return line;
}

bool fpi_next_line(struct range *rest, struct range *line)
{
    bool has_field = false;
    while (!has_field && rest->start < rest->end) {
        const char *end = rest->start;
        while (end < rest->end && *end != '\n' && *end != '\r') end++;
        *line = without_comment((struct range){rest->start, end}, &has_field);
        rest->start = end + break_at(end);
    }
    return has_field;
}

struct position fpi_text_position(const char *text, const char *at)
{
    struct position position = {1, 1};
    while (text < at) {
        const size_t size = break_at(text);
        if (size)
            position = (struct position){position.line + 1, 1};
        else
            position.column += (*text & 0xc0) != 0x80;
        text += size ? size : 1;
    }
    return position;
}

char fpi_find_separator(struct range line)
{
    /* A comma between digits may be a decimal mark, so it comes last. Here it is a point. */
    static const char ranking[] = ";|,\t .";
    const char *best = strchr(ranking, '\0');
    line = trimmed(line);
    bool quoted = false;
    for (const char *at = line.start; at < line.end; at++) {
        quoted ^= *at == '"';
        if (quoted || !is_one_of(*at, ";|,\t ")) continue;
        const bool in_number = *at == ',' && at > line.start && fpi_is_digit(at[-1]) && fpi_is_digit(at[1]);
        const char *rank = strchr(ranking, in_number ? '.' : *at);
        if (rank < best) best = rank;
    }
    return (char)(*best == '.' ? ',' : *best);
}

/* Whether the space at `at` may be that of "12 345,6". */
static bool may_group_thousands(const char *start, const char *at, const char *end)
{
    start += *start == '-' || *start == '+';
    return at > start && at - start <= 3 && fpi_after_digits(start, at) == at &&
           fpi_after_digits(at + 1, end) == at + 4;
}

static bool ends_field(const struct splitter *s, const char *start, const char *at)
{
    if (*at == s->separator) return true;
    if (s->separator == ' ') return *at == '\t';
    return s->separator == '\t' && *at == ' ' && !s->names && !may_group_thousands(start, at, s->rest.end);
}

bool fpi_next_field(struct splitter *splitter, struct range *field)
{
    if (!splitter->rest.start) return false;
    const char *end = splitter->rest.end;
    const bool tabs_pad = splitter->separator != '\t';
    const char *start = after_padding(splitter->rest.start, end, tabs_pad);
    const char *at = start;
    for (bool quoted = false; at < end && (quoted || !ends_field(splitter, start, at)); at++) quoted ^= *at == '"';

    *field = trimmed((struct range){start, at});
    if (field->end - field->start >= 2 && is_one_of(*field->start, "\"'") && field->end[-1] == *field->start)
        *field = trimmed((struct range){field->start + 1, field->end - 1});

    const char *next = after_padding(at, end, tabs_pad);
    splitter->rest.start = at == end ? NULL : next + (next < end && *next == splitter->separator);
    return true;
}
