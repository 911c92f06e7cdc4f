#include "api/io/table.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "api/io/spelling.h"

enum { QUOTED_BYTES = 40 };
/* Ways in which a separator could instead be part of a number: as a decimal comma, or between thousands. */
enum notation { DECIMAL_COMMAS = 1, THOUSANDS = 2 };

struct reader {
    const char *text;
    const struct table *wanted;
    struct table *table;
    size_t count; /* of the table's numbers */
    char *unused; /* the free space for copies of numbers */

    char separator;
    bool declared;                     /* by a "sep=" line */
    struct text_range titles;          /* all the text after that line */
    struct text_range header;          /* its start is null if there is none */
    struct text_range rows, first_row; /* all the text after the header, and its first line */
    size_t margin, width; /* the count of empty fields that start a row; and of fields to its last number */

    /* The evidence on what commas and spaces mean. */
    struct text_range first_marked; /* the first number with a decimal mark */
    char mark;                      /* that mark */
    bool comma_is_decimal;          /* some number's comma cannot be between thousands */
    bool uneven;                    /* some number is not an integer of three digits */
    unsigned notations;             /* the set of enum notation under which every row also reads as `fewer` numbers */
    size_t fewer;
};

static const char AMBIGUOUS[] = "is ambiguous: a comma or a space may separate columns, or be decimal or between "
                                "thousands; name the separator in a first line, as \"sep=,\", \"sep=;\" or \"sep= \"";
static const char EMPTY[] = "a field is empty; write nan for a missing value";
static const char NO_ROW[] = "is not a row of numbers; start a title with # if it could pass for the header or a row";
static const char NO_VALUE[] = "has no number where one belongs; write nan, or start a comment with # and a blank";

#define REFUSE(r, at, ...) FPI_REFUSE_AT((r)->text, at, __VA_ARGS__)

static fpa_status_t refuse_text(const struct reader *r, const char *at, struct text_range text, const char *cause)
{
    const bool cut = text.end - text.start > QUOTED_BYTES;
    int size = cut ? QUOTED_BYTES : (int)(text.end - text.start);
    while (cut && size > 0 && (text.start[size] & 0xc0) == 0x80) size--;
    return REFUSE(r, at, "\"%.*s%s\" %s", size, text.start, cut ? "..." : "", cause);
}

static const char *find(struct text_range text, char c)
{
    return text.start ? memchr(text.start, c, (size_t)(text.end - text.start)) : NULL;
}

/* Whether the text is n in decimal. */
static bool spells(struct text_range text, size_t n)
{
    char digits[sizeof "18446744073709551615"];
    const int size = snprintf(digits, sizeof digits, "%zu", n);
    return size == text.end - text.start && memcmp(text.start, digits, (size_t)size) == 0;
}

/* Whether the line is a % comment, as in MATLAB and TeX. "%50" is not, being a percentage in Turkish, and nor is
 * "%eps", a value in Scilab. */
static bool is_comment(struct text_range line)
{
    const char *start = fpi_trimmed(line).start;
    return *start == '%' && strchr(" \t\n", start[strspn(start, "%-=*")]);
}

/* MATLAB ends a row with a semicolon. */
static struct text_range without_semicolon(struct text_range line)
{
    const char *last = fpi_trimmed(line).end - 1;
    return *last == ';' ? (struct text_range){line.start, last} : line;
}

/* A splitter for the line. A header with no tabs, above rows with tabs, is split at spaces. */
static struct splitter split(struct text_range line, int separator, bool names)
{
    if (names && separator == '\t' && !find(line, '\t')) separator = ' ';
    return (struct splitter){separator == ';' ? line : without_semicolon(line), (char)separator, names};
}

/* ---- What comes before the numbers ---- */

enum role { ROW, TITLE, HEADER };

/* Classifies a line before the numbers. A header has a name and nothing that starts as a number does, or is the ",0,1"
 * of pandas above a row 0. A title starts with a name. Except in the first line, words such as NA are taken for missing
 * values, and not for names. */
static enum role role_of(const struct reader *r, struct text_range line, struct text_range rest, bool is_first)
{
    const int suggested = fpi_find_separator(without_semicolon(line)) == ',' ? ',' : fpi_find_separator(line);
    struct splitter splitter = split(line, r->declared ? r->separator : suggested, true);
    struct text_range field, word = {line.start, line.start};
    bool has_name = false, has_value = false, counts = true;
    size_t i = 0;
    for (; fpi_next_field(&splitter, &field); i++) {
        const enum likeness likeness = fpi_likeness(field);
        has_name |= likeness == LIKE_NAME;
        has_value |= likeness == LIKE_NUMBER || (likeness == LIKE_MISSING && !is_first);
        counts = counts && (i ? spells(field, i - 1) : field.start == field.end);
        if (word.start == word.end)
            word = (struct text_range){field.start, find(field, ' ') ? find(field, ' ') : field.end};
    }
    if (has_name ? !has_value : counts && i > 1 && fpi_next_line(&rest, &line) && *line.start == '0') return HEADER;
    return fpi_likeness(word) == LIKE_NAME || word.start == word.end ? TITLE : ROW;
}

/* Moves r->rows past the header and % comments, and finds the separator. A line that starts with % may be a header. */
static void read_preamble(struct reader *r)
{
    struct text_range rest = r->rows, line;
    r->declared = fpi_next_line(&rest, &line) && line.end - line.start == 5 && !memcmp(line.start, "sep=", 4) &&
                  strchr(";|,\t ", line.start[4]);
    if (r->declared) r->separator = line.start[4], r->rows = rest;
    rest = r->titles = r->rows;
    for (bool is_first = true, lacks_header = false; fpi_next_line(&rest, &line);) {
        const enum role role = role_of(r, line, rest, is_first);
        if (role == ROW && !is_comment(line)) break;
        if (role == HEADER && !(is_comment(line) && r->header.start)) r->header = line;
        is_first &= *fpi_trimmed(line).start == '%';
        if (!is_first && !is_comment(line)) lacks_header = role == TITLE;
        if (!lacks_header) r->rows = rest;
    }
    for (rest = r->rows; !r->separator && fpi_next_line(&rest, &line);) r->separator = fpi_find_separator(line);
    if (!r->separator) r->separator = fpi_find_separator(r->header) == '\t' && find(r->rows, '\t') ? '\t' : ' ';
}

/* ---- Rows ---- */

/* Copies the field's number to the free space. */
static fpa_status_t copy_number(struct reader *r, struct text_range field)
{
    const struct spelling spelling = fpi_respell(r->unused, field);
    const char *cause = r->count || r->header.start ? "is not a number" : "is not a number, nor in a header of names";
    if (strchr("#%", *field.start)) cause = NO_VALUE;
    if (spelling.fault) return refuse_text(r, spelling.fault, field, cause);
    if (spelling.mark && !r->mark) r->mark = *spelling.mark, r->first_marked = field;
    if (spelling.mark && *spelling.mark != r->mark)
        return REFUSE(r, spelling.mark, "the table has a decimal point and a decimal comma, so one may mark thousands");
    if (spelling.mark && r->mark == ',' && !fpi_is_grouped(field, ',')) r->comma_is_decimal = true;
    r->unused = spelling.end;
    return FPA_OK;
}

static fpa_status_t copy_complex(struct reader *r, struct text_range field)
{
    static const char zero[] = "0";
    struct complex_field parts;
    if (!fpi_split_complex(&parts, field)) parts = (struct complex_field){field, {zero, zero + 1}, '+'};
    FPI_TRY(copy_number(r, parts.re.start < parts.re.end ? parts.re : (struct text_range){zero, zero + 1}));
    if (parts.sign == '-') *r->unused++ = '-';
    return copy_number(r, parts.im);
}

static fpa_status_t add_number(struct reader *r, struct text_range field)
{
    const char *copy = r->unused;
    FPI_TRY(r->table->is_complex ? copy_complex(r, field) : copy_number(r, field));
    r->table->numbers[r->count++] = copy;
    r->uneven |= field.end - field.start != 3 + (*field.start == '-') || field.end[-3] == '0';
    return FPA_OK;
}

/* Looks for an ambiguity: reads the row again, from its first number to its last, as if only commas beside blanks
 * separated. Drops from r->notations each notation under which that reading fails. */
static void note_other_reading(struct reader *r, struct text_range row, bool has_outer_separator)
{
    size_t count = 0;
    for (const char *start = row.start, *at = start + 1; r->notations && at <= row.end; at++) {
        if (at < row.end && !(*at == ',' && (strchr(" \t", at[-1]) || strchr(" \t", at[1])))) continue;
        const struct text_range number = fpi_trimmed((struct text_range){start, at});
        const bool is_plain = !fpi_respell(r->unused, number).fault;
        if (r->separator != ',' || !(is_plain || fpi_is_grouped(number, '.'))) r->notations &= THOUSANDS;
        if (!(is_plain && !find(number, ',')) && !fpi_is_grouped(number, r->separator)) r->notations &= DECIMAL_COMMAS;
        count++;
        start = at + 1;
    }
    if (r->table->rows == 1) r->fewer = count;
    if (count == 1 && has_outer_separator) r->notations &= THOUSANDS;
    if (count != r->fewer || count == r->table->cols) r->notations = 0;
}

static fpa_status_t read_row(struct reader *r, struct text_range line)
{
    struct table *table = r->table;
    struct splitter splitter = split(line, r->separator, false);
    struct text_range row = {line.start, line.start};
    const char *gap = NULL; /* the first empty field since the last number */
    size_t cols = 0, margin = 0;
    for (struct text_range field; fpi_next_field(&splitter, &field);) {
        if (field.start == field.end) {
            if (!gap) gap = field.start;
            margin += cols == 0;
            continue;
        }
        if (gap && (cols > 0 || (table->rows > 0 && margin > r->margin))) return REFUSE(r, gap, EMPTY);
        if (table->rows > 0 && margin < r->margin) return REFUSE(r, r->first_row.start, EMPTY);
        FPI_TRY(add_number(r, field));
        if (table->rows > 0 && cols == table->cols)
            return REFUSE(r, field.start, "this row has more values than the %zu of the first row", cols);
        row = (struct text_range){cols++ ? row.start : field.start, field.end};
        gap = NULL;
    }

    if (cols == 0) return REFUSE(r, line.start, EMPTY);
    if (table->rows++ == 0) table->cols = cols, r->margin = margin, r->width = margin + cols, r->first_row = line;
    if (cols < table->cols)
        return REFUSE(r, row.end, "this row has only %zu of the %zu values of the first row", cols, table->cols);
    note_other_reading(r, row, margin || gap);
    return FPA_OK;
}

/* ---- The header against the rows ---- */

/* Drops the first column if it counts up from 0 or 1, as pandas and R number their rows. */
static bool drop_row_numbers(struct reader *r)
{
    struct table *table = r->table;
    for (size_t i = 0; i < table->rows; i++) {
        const char *number = table->numbers[i * table->cols];
        const struct text_range whole = {number, strchrnul(number, '.')};
        if (whole.end[strspn(whole.end, ".0")] || !spells(whole, i + (*table->numbers[0] == '1'))) return false;
    }
    r->count = table->rows * --table->cols;
    for (size_t i = 0; i < r->count; i++) table->numbers[i] = table->numbers[i + i / table->cols + 1];
    return true;
}

static fpa_status_t apply_header(struct reader *r)
{
    if (r->width == 0) return refuse_text(r, r->header.start, r->header, "is not a number, nor a header above numbers");
    struct splitter splitter = split(r->header, r->separator, true);
    const bool by_spaces = splitter.separator == ' ';
    if (by_spaces && r->width == 1) return FPA_OK; /* the whole line is the column's name */

    size_t fields = 0, named = 0, unnamed = 0, numbers = 0; /* role_of lets in those of ",0,1" and "x 1;" */
    for (struct text_range field; fpi_next_field(&splitter, &field); fields++) {
        if (named == 0) unnamed = fields;
        numbers += (named == 0 || splitter.rest.end < r->header.end) && fpi_likeness(field) == LIKE_NUMBER;
        if (field.start < field.end) named = fields + 1;
        if (field.start < field.end && (fields < r->margin || (fields >= r->width && !by_spaces)))
            return refuse_text(r, field.start, field, "names a column that is empty; write nan for a missing value");
    }
    if (named > r->width || r->width > (by_spaces ? named : fields))
        return REFUSE(r, r->header.start, "the header has %zu names for %zu columns; %s", named, r->width,
                      by_spaces ? "start a title with #, and put a name that has spaces in double quotes"
                                : "start a title with #, and if commas are decimal, make the first line \"sep=;\"");
    if ((unnamed > r->margin && r->table->cols > 1 && drop_row_numbers(r)) || !numbers) return FPA_OK;
    return unnamed ? REFUSE(r, r->header.start, EMPTY) : refuse_text(r, r->header.start, r->header, NO_ROW);
}

/* Whether a skipped title or # comment could be a row of data, because it has as many fields. A comment's fields must
 * be numbers, or what spreadsheets write in their place: "####", or "#Word" if that is inside the table and spaces do
 * not separate. */
static bool may_be_row(const struct reader *r, struct text_range line, bool is_title)
{
    struct splitter splitter = split(line, r->separator, true);
    const bool by_spaces = splitter.separator == ' ';
    const bool has_errors = !by_spaces && line.start > (r->header.start ? r->header : r->first_row).start;
    size_t fields = 0, width = 0;
    for (struct text_range field; fpi_next_field(&splitter, &field); fields++) {
        if (field.start == field.end) continue;
        const struct text_range word = {field.start + strspn(field.start, "#"), field.end};
        const bool is_filled = word.start == word.end && word.end - field.start > (by_spaces ? 3 : 1);
        const bool is_error = has_errors && word.start == field.start + 1 && fpi_likeness(word) == LIKE_NAME &&
                              !find(word, ' ') && (*word.start < 'a' || *word.start > 'z');
        if (!is_title && !is_filled && !is_error && fpi_likeness(field) != LIKE_NUMBER) return false;
        width = fields + 1;
    }
    return r->width == 1 ? is_title : width == r->width; /* any line can name one column */
}

/* ---- The whole table ---- */

/* Resets r to `start`, the state after the preamble, and reads all the rows with this separator. */
static fpa_status_t read_rows(struct reader *r, const struct reader *start, char separator)
{
    *r = *start;
    r->separator = separator;
    r->notations = separator == ',' || separator == ' ' ? DECIMAL_COMMAS | THOUSANDS : 0;
    r->table->rows = r->table->cols = 0;
    for (struct text_range rest = r->rows, line; fpi_next_line(&rest, &line);) FPI_TRY(read_row(r, line));
    const fpa_status_t status = r->header.start ? apply_header(r) : FPA_OK;
    if (status != FPA_OK && *fpi_trimmed(r->header).start == '%') r->header.start = NULL;
    return r->header.start ? status : FPA_OK;
}

/* Whether the table has the wanted shape, if any. A row and a column of equal length fit each other. */
static bool fits(const struct reader *r)
{
    const size_t rows = r->table->rows, cols = r->table->cols;
    if (!r->wanted || r->count != r->wanted->rows * r->wanted->cols) return !r->wanted;
    return r->count == 0 || rows == r->wanted->rows || (rows == r->wanted->cols && (rows == 1 || cols == 1));
}

/* Whether a "sep=" line or the header settles the separator. "x,y" shows that commas separate; "Length, mm" does
 * not. */
static bool is_separator_named(const struct reader *r)
{
    for (const char *at = r->header.start; at && at + 1 < r->header.end; at++)
        if (*at == ',' && r->separator == ',' && !strchr(" \t", at[1])) return true;
    return r->declared || (r->separator == ';' && r->header.start && find(without_semicolon(r->header), ';'));
}

/* A second separator that is worth trying, or 0. A semicolon that only ends the row may be MATLAB's. And if a single
 * row or column is wanted, commas may be decimal. */
static char other_separator(const struct reader *r)
{
    struct text_range rest = r->rows, line;
    if (is_separator_named(r) || !fpi_next_line(&rest, &line)) return 0;
    if (r->separator == ',' && r->wanted && (r->wanted->rows == 1 || r->wanted->cols == 1)) return ' ';
    const char other = r->separator == ';' ? fpi_find_separator(without_semicolon(line)) : 0;
    return other == ';' ? 0 : other;
}

/* Reads the table with the likely separator or with the other one, whichever fits. It refuses the text if both do, with
 * different counts of numbers. */
static fpa_status_t choose_reading(struct reader *r, const struct reader *start)
{
    const char other = other_separator(start);
    const bool fitted = other && read_rows(r, start, other) == FPA_OK && fits(r);
    const size_t other_count = fitted && (start->separator == ';' || r->table->cols == 1) ? r->count : 0;
    const fpa_status_t status = read_rows(r, start, start->separator);
    if (other_count && (status != FPA_OK || !fits(r))) return read_rows(r, start, other);
    if (!other_count || r->count == other_count) return status;
    return refuse_text(r, r->first_row.start, r->first_row, AMBIGUOUS);
}

/* Refuses a text that could be read in another way, or in which a skipped line could be a row. */
static fpa_status_t check_doubts(const struct reader *r)
{
    for (struct text_range rest = r->titles, line; fpi_next_line(&rest, &line) && line.start < r->rows.start;) {
        const struct text_range fault = r->header.start ? r->header : line;
        const bool is_phrase = r->table->cols == 1 && find(fpi_trimmed(line), ' ') && !strchr(")]", line.end[-1]);
        if (line.start != r->header.start && !is_comment(line) && !is_phrase && may_be_row(r, line, true))
            return refuse_text(r, fault.start, fault, NO_ROW);
    }
    for (struct text_range line = {r->text, r->text}; r->count && *line.end; line.start = line.end + 1) {
        line.end = strchrnul(line.start, '\n');
        if (line.start[strspn(line.start, " \t,;|")] == '#' && may_be_row(r, line, false))
            return refuse_text(r, line.start, line, NO_VALUE);
    }
    if (r->mark == ',' && !r->comma_is_decimal && r->separator != ';')
        return refuse_text(r, find(r->first_marked, ','), r->first_marked,
                           "is ambiguous: its comma may be decimal, or mark thousands; use decimal points");

    /* With three digits in every field it is a matrix, unless it may be a column of six-digit numbers. */
    const bool is_matrix = r->separator == ' ' && !r->uneven && (r->table->cols > 2 || r->table->rows == 2);
    if (!r->notations || r->table->cols < 2 || is_matrix || is_separator_named(r)) return FPA_OK;
    if (r->wanted && r->wanted->rows * r->wanted->cols != r->table->rows * r->fewer) return FPA_OK;
    return refuse_text(r, r->first_row.start, r->first_row, AMBIGUOUS);
}

/* A table of one column, or of none, becomes a plain array, unless FPI_SHAPE_COMMENT gives its shape. If files were
 * concatenated, the rows in their comments add up. */
static fpa_status_t settle_column(const struct reader *r)
{
    const char *comment = strstr(r->text, FPI_SHAPE_COMMENT);
    size_t rows = !comment, cols = r->count;
    for (const char *at = comment; at; at = strstr(at + 1, FPI_SHAPE_COMMENT)) {
        char *end = NULL;
        rows += strtoul(at + strlen(FPI_SHAPE_COMMENT), &end, 10);
        cols = strtoul(end + strspn(end, " x"), NULL, 10);
    }
    r->table->rows = rows, r->table->cols = cols, r->table->is_column = r->count > 0;
    if (!comment || (r->count ? rows == r->count && cols == 1 : rows == 0 || cols == 0)) return FPA_OK;
    return REFUSE(r, comment, "the shape here is %zu x %zu, but the count of values is %zu", rows, cols, r->count);
}

static bool has_complex_field(const struct reader *r)
{
    for (struct text_range rest = r->rows, line, field; fpi_next_line(&rest, &line);)
        for (struct splitter splitter = split(line, r->separator, false); fpi_next_field(&splitter, &field);)
            if (fpi_split_complex(&(struct complex_field){0}, field)) return true;
    return false;
}

/* Whether the header starts as "imag,real" does. */
static bool names_imaginary_first(const struct reader *r)
{
    if (!r->header.start) return false;
    struct splitter splitter = split(r->header, r->separator, true);
    struct text_range first, second;
    return fpi_next_field(&splitter, &first) && fpi_next_field(&splitter, &second) &&
           !strncasecmp(first.start, "im", 2) && !strncasecmp(second.start, "re", 2);
}

fpa_status_t fpi_table_read(struct table *table, char *text, const struct table *wanted)
{
    fpi_simplify(text);
    const size_t size = strlen(text);
    size_t most = 1; /* a blank or a separator ends every number but the last */
    for (const char *at = text; (at = strpbrk(at, " \t\n,;|")); at++) most++;
    /* A copy is at most 8/7 of a number and its separator. The rest is room to try a row as one number. */
    table->numbers = malloc(most * sizeof *table->numbers + (2 * size + size / 2 + 4) * (table->is_complex ? 2 : 1));
    if (!table->numbers) return FPI_FAIL(FPA_ENOMEM, "the host has too little memory for %zu bytes of text", size);
    struct reader r, start = {text, wanted, table, 0, (char *)(table->numbers + most), .rows = {text, text + size}};
    if (!strncmp(text, "%%MatrixMarket", strlen("%%MatrixMarket")))
        return REFUSE(&start, text, "a Matrix Market file is not a table of its matrix");
    read_preamble(&start);
    if (table->is_complex && !has_complex_field(&start)) {
        table->is_complex = false;
        if (names_imaginary_first(&start))
            return refuse_text(&start, start.header.start, start.header,
                               "has the imaginary part first; exchange the columns");
    }
    const struct table halved = {wanted ? wanted->rows : 0, wanted ? wanted->cols / 2 : 0, .numbers = NULL};
    if (wanted && table->is_complex) start.wanted = wanted = &halved;
    FPI_TRY(choose_reading(&r, &start));
    FPI_TRY(check_doubts(&r));
    if (!wanted || fits(&r)) return table->cols > 1 ? FPA_OK : settle_column(&r);
    return FPI_FAIL(FPA_ESHAPE, "the table is %zu x %zu, but r is %zu x %zu", table->rows, table->cols, wanted->rows,
                    wanted->cols);
}
