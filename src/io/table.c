#include "io/table.h"

#include <stdlib.h>
#include <string.h>

#include "io/spelling.h"

enum { QUOTED_BYTES = 40, FIRST_CAPACITY = 256 };
enum notation { DECIMAL_COMMAS = 1, THOUSANDS = 2 };

struct reader {
    const char *text;
    const struct fpa_array *wanted;
    struct table *table;
    size_t count; /* of the table's numbers */
    char *unused; /* the rest of its characters */

    char separator;
    bool declared;                /* by a "sep=" line */
    struct range title, header;   /* a start is null if there is none; the title is its last line */
    struct range rows, first_row; /* all the text after the header, and its first line */
    size_t margin;                /* the empty fields that start each row */

    /* The evidence on what commas and spaces mean. */
    struct range first_marked; /* the first number with a decimal mark */
    char mark;                 /* that mark */
    bool comma_is_decimal;     /* some number's comma cannot be between thousands */
    bool zero_follows;         /* some mark is as in 1,05, where it cannot separate */
    bool uneven;               /* some number is not an integer of three digits */
    unsigned notations;        /* in which every row is also `fewer` numbers, with separators inside them */
    size_t fewer;
};

#define REFUSE(r, at, ...) FPI_REFUSE_AT((r)->text, at, __VA_ARGS__)

static fpa_status_t refuse_text(const struct reader *r, const char *at, struct range text, const char *cause)
{
    const bool cut = text.end - text.start > QUOTED_BYTES;
    int size = cut ? QUOTED_BYTES : (int)(text.end - text.start);
    while (cut && size > 0 && (text.start[size] & 0xc0) == 0x80) size--;
    return REFUSE(r, at, "\"%.*s%s\" %s", size, text.start, cut ? "..." : "", cause);
}

static const char *find(struct range text, char c)
{
    return text.start ? memchr(text.start, c, (size_t)(text.end - text.start)) : NULL;
}

static bool spells(struct range text, size_t n)
{
    char digits[sizeof "18446744073709551615"];
    const int size = snprintf(digits, sizeof digits, "%zu", n);
    return size == text.end - text.start && memcmp(text.start, digits, (size_t)size) == 0;
}

/* As in MATLAB and TeX. But "%50" is a percentage in Turkish, and "%inf" a value in Scilab. */
static bool is_comment(struct range line)
{
    const char *start = line.start + strspn(line.start, " \t");
    return *start == '%' && !fpi_is_digit(start[1]) &&
           fpi_likeness((struct range){start, start + strcspn(start, " \t\n,;|")}) != LIKE_MISSING;
}

static bool next_row(struct range *rest, struct range *line)
{
    while (fpi_next_line(rest, line))
        if (!is_comment(*line)) return true;
    return false;
}

/* MATLAB ends a row with a semicolon. */
static struct range without_semicolon(struct range line)
{
    const char *last = fpi_trimmed(line).end - 1;
    return *last == ';' ? (struct range){line.start, last} : line;
}

/* ---- What comes before the numbers ---- */

enum role { ROW, EMPTY, TITLE, HEADER };

/* A header has a name and nothing that starts as a number does, or is the ",0,1" of pandas above a row 0. A title
 * starts with a name. After either, words such as NA are taken for missing values. */
static enum role role_of(const struct reader *r, struct range line, struct range rest, bool is_first)
{
    struct splitter splitter = {line, (char)(r->declared ? r->separator : fpi_find_separator(line)), true};
    struct range field, word = {line.start, line.start};
    bool has_name = false, has_value = false, counts = true;
    size_t i = 0;
    for (; fpi_next_field(&splitter, &field); i++) {
        const enum likeness likeness = fpi_likeness(field);
        has_name |= likeness == LIKE_NAME;
        has_value |= likeness == LIKE_NUMBER || (likeness == LIKE_MISSING && !is_first);
        counts = counts && (i ? spells(field, i - 1) : field.start == field.end);
        if (word.start == word.end) word = (struct range){field.start, find(field, ' ') ? find(field, ' ') : field.end};
    }
    if (has_name ? !has_value : counts && i > 1 && next_row(&rest, &line) && *line.start == '0') return HEADER;
    return fpi_likeness(word) == LIKE_NAME ? TITLE : word.start == word.end ? EMPTY : ROW;
}

/* Moves r->rows past the header, and finds the separator. A % comment may be a header, whose first name has a %. */
static void read_preamble(struct reader *r)
{
    struct range rest = r->rows, line, above = {NULL, NULL};
    while (fpi_next_line(&rest, &line)) {
        const enum role role = role_of(r, line, rest, !above.start);
        if (line.end - line.start == 5 && !memcmp(line.start, "sep=", 4) && strchr(";|,\t ", line.start[4])) {
            r->separator = line.start[4];
            r->declared = true;
            r->rows = rest;
        } else if (is_comment(line)) {
            if (role == HEADER && !above.start) r->header = line;
        } else if (role == ROW) {
            break;
        } else if (role != EMPTY) {
            if (role == HEADER) r->title = above, r->header = line, r->rows = rest;
            above = line;
        }
    }
    for (rest = r->rows; !r->separator && next_row(&rest, &line);) r->separator = fpi_find_separator(line);
    if (!r->separator) r->separator = fpi_find_separator(r->header) == '\t' && find(r->rows, '\t') ? '\t' : ' ';
}

/* ---- Rows ---- */

static fpa_status_t add_number(struct reader *r, struct range field)
{
    struct table *table = r->table;
    const struct spelling spelling = fpi_respell(r->unused, field);
    const char *cause = r->count || r->header.start ? "is not a number" : "is not a number, nor in a header of names";
    if (spelling.fault) return refuse_text(r, spelling.fault, field, cause);
    if (spelling.mark && !r->mark) r->mark = *spelling.mark, r->first_marked = field;
    if (spelling.mark && *spelling.mark != r->mark)
        return REFUSE(r, spelling.mark, "the table has a decimal point and a decimal comma, so one may mark thousands");
    if (spelling.mark && r->mark == ',' && !fpi_is_grouped(field, ',')) r->comma_is_decimal = true;
    if (spelling.mark && spelling.mark[1] == '0' && fpi_is_digit(spelling.mark[2])) r->zero_follows = true;
    if (r->count == table->capacity) {
        const size_t capacity = r->count ? 2 * r->count : FIRST_CAPACITY;
        const char **numbers = realloc(table->numbers, capacity * sizeof *numbers);
        if (!numbers) return FPI_FAIL(FPA_ENOMEM, "the host has too little memory for %zu numbers", capacity);
        table->numbers = numbers;
        table->capacity = capacity;
    }
    table->numbers[r->count++] = r->unused;
    r->unused = spelling.end;
    r->uneven |= field.end - field.start != 3 + (*field.start == '-') || field.end[-3] == '0';
    return FPA_OK;
}

static fpa_status_t refuse_empty(const struct reader *r, const char *at)
{
    return REFUSE(r, at, "a field is empty; write nan for a missing value");
}

/* Reads the row again, from its first number to its last, as if only commas beside blanks separated. */
static void note_other_reading(struct reader *r, struct range row, bool has_outer_separator)
{
    size_t count = 0;
    for (const char *start = row.start, *at = start + 1; r->notations && at <= row.end; at++) {
        if (at < row.end && !(*at == ',' && (strchr(" \t", at[-1]) || strchr(" \t", at[1])))) continue;
        const struct range number = fpi_trimmed((struct range){start, at});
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

static fpa_status_t read_row(struct reader *r, struct range line)
{
    struct table *table = r->table;
    struct splitter splitter = {r->separator == ';' ? line : without_semicolon(line), r->separator, false};
    struct range row = {line.start, line.start};
    const char *gap = NULL; /* the first empty field since the last number */
    size_t cols = 0, margin = 0;
    for (struct range field; fpi_next_field(&splitter, &field);) {
        if (field.start == field.end) {
            if (!gap) gap = field.start;
            margin += cols == 0;
            continue;
        }
        if (gap && (cols > 0 || (table->rows > 0 && margin > r->margin))) return refuse_empty(r, gap);
        if (table->rows > 0 && margin < r->margin) return refuse_empty(r, r->first_row.start);
        FPI_TRY(add_number(r, field));
        if (table->rows > 0 && cols == table->cols)
            return REFUSE(r, field.start, "this row has more values than the %zu of the first row", cols);
        row = (struct range){cols++ ? row.start : field.start, field.end};
        gap = NULL;
    }

    if (cols == 0) return refuse_empty(r, line.start);
    if (table->rows++ == 0) table->cols = cols, r->margin = margin, r->first_row = line;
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
        const struct range whole = {number, strchrnul(number, '.')};
        if (whole.end[strspn(whole.end, ".0")] || !spells(whole, i + (*table->numbers[0] == '1'))) return false;
    }
    r->count = table->rows * --table->cols;
    for (size_t i = 0; i < r->count; i++) table->numbers[i] = table->numbers[i + i / table->cols + 1];
    return true;
}

static fpa_status_t apply_header(struct reader *r)
{
    const size_t cols = r->margin + r->table->cols;
    if (cols == 0) return refuse_text(r, r->header.start, r->header, "is not a number, nor a header above numbers");
    const bool by_spaces = r->separator == ' ' || (r->separator == '\t' && !find(r->header, '\t'));
    if (by_spaces && cols == 1) return FPA_OK; /* the whole line is the column's name */

    struct splitter splitter = {r->header, (char)(by_spaces ? ' ' : r->separator), true};
    struct range field, first = {NULL, NULL}; /* the first name */
    size_t fields = 0, named = 0, unnamed = 0;
    for (; fpi_next_field(&splitter, &field); fields++) {
        if (named == 0) first = field, unnamed = fields;
        if (field.start < field.end) named = fields + 1;
        if (field.start < field.end && (fields < r->margin || (fields >= cols && !by_spaces)))
            return refuse_text(r, field.start, field, "names a column that is empty; write nan for a missing value");
    }
    if (named > cols || cols > (by_spaces ? named : fields))
        return REFUSE(r, r->header.start, "the header names %zu of the columns, but the rows have %zu; %s", named, cols,
                      by_spaces ? "start a title with #, and put a name that has spaces in double quotes"
                                : "start a title with #, and if commas are decimal, make the first line \"sep=;\"");
    const bool is_numbered = unnamed > r->margin && r->table->cols > 1 && drop_row_numbers(r);
    return is_numbered || fpi_likeness(first) != LIKE_NUMBER ? FPA_OK : refuse_empty(r, r->header.start);
}

/* ---- The whole table ---- */

/* Reads with one separator, from what the preamble showed. */
static fpa_status_t read_rows(struct reader *r, const struct reader *start, char separator)
{
    *r = *start;
    r->separator = separator;
    r->notations = separator == ',' || separator == ' ' ? DECIMAL_COMMAS | THOUSANDS : 0;
    r->table->rows = r->table->cols = 0;
    for (struct range rest = r->rows, line; next_row(&rest, &line);) FPI_TRY(read_row(r, line));
    const fpa_status_t status = r->header.start ? apply_header(r) : FPA_OK;
    if (status == FPA_OK || !is_comment(r->header)) return status;
    r->header.start = NULL;
    return FPA_OK;
}

/* One row and one column fit each other. */
static bool fits(const struct reader *r)
{
    const size_t rows = r->table->rows, cols = r->table->cols;
    if (!r->wanted || r->count != fpi_count(r->wanted)) return !r->wanted;
    return r->count == 0 || rows == r->wanted->rows || (rows == r->wanted->cols && (rows == 1 || cols == 1));
}

/* "x,y" shows that commas separate. "Length, mm" does not. */
static bool is_separator_named(const struct reader *r)
{
    for (const char *at = r->header.start; at && at + 1 < r->header.end; at++)
        if (*at == ',' && r->separator == ',' && !strchr(" \t", at[1])) return true;
    return r->declared || (r->separator == ';' && find(r->header, ';'));
}

/* A semicolon that only ends the row may be MATLAB's. And commas are no separators if one value a row is wanted. */
static char other_separator(const struct reader *r)
{
    struct range rest = r->rows, line;
    if (is_separator_named(r) || !next_row(&rest, &line)) return 0;
    if (r->separator == ',' && r->wanted && (r->wanted->rows == 1 || r->wanted->cols == 1)) return ' ';
    const char other = r->separator == ';' ? fpi_find_separator(without_semicolon(line)) : 0;
    return other == ';' ? 0 : other;
}

static const char AMBIGUOUS[] = "is ambiguous: a comma or a space may separate columns, or be decimal or between "
                                "thousands; name the separator in a first line, as \"sep=,\", \"sep=;\" or \"sep= \"";

static fpa_status_t choose_reading(struct reader *r, const struct reader *start)
{
    const char other = other_separator(start);
    fpa_status_t status = other ? read_rows(r, start, other) : FPA_EPARSE;
    if (status == FPA_ENOMEM) return status;
    const bool reads = status == FPA_OK && fits(r) && (start->separator == ';' || r->table->cols == 1);
    const size_t other_count = reads ? r->count : 0;
    status = read_rows(r, start, start->separator);
    if (!reads || status == FPA_ENOMEM) return status;
    if (status != FPA_OK || !fits(r)) return read_rows(r, start, other);
    if (r->count == other_count || r->zero_follows) return FPA_OK;
    return refuse_text(r, r->first_row.start, r->first_row, AMBIGUOUS);
}

/* Refuses what has a second reading. */
static fpa_status_t check_doubts(const struct reader *r)
{
    const size_t rows = r->table->rows, cols = r->table->cols;
    if (r->mark == ',' && !r->comma_is_decimal && r->separator != ';')
        return refuse_text(r, find(r->first_marked, ','), r->first_marked,
                           "is ambiguous: its comma may be decimal, or mark thousands; use decimal points");
    if (cols == 1 && !r->wanted && r->title.end && r->title.end + 1 == r->header.start && !fpi_find_separator(r->title))
        return refuse_text(r, r->header.start, r->header, "is not a number; if it is a header, start the title with #");

    /* With three digits in every field it is a matrix, unless it may be a column of six-digit numbers. */
    const bool is_matrix = r->separator == ' ' && !r->uneven && (cols > 2 || rows == 2);
    if (!r->notations || cols < 2 || is_matrix || is_separator_named(r)) return FPA_OK;
    if (r->wanted && fpi_count(r->wanted) != rows * r->fewer) return FPA_OK;
    return refuse_text(r, r->first_row.start, r->first_row, AMBIGUOUS);
}

/* One column, or none, is a plain array unless comments give its shape. Those of appended columns add up. */
static fpa_status_t settle_column(const struct reader *r)
{
    const char *comment = strstr(r->text, FPI_SHAPE_COMMENT);
    size_t rows = !comment, cols = r->count;
    for (const char *at = comment; at; at = strstr(at + 1, FPI_SHAPE_COMMENT)) {
        char *end = NULL;
        rows += strtoul(at + strlen(FPI_SHAPE_COMMENT), &end, 10);
        cols = strtoul(end + strspn(end, " x"), NULL, 10);
    }
    r->table->rows = rows;
    r->table->cols = cols;
    if (!comment || (r->count ? rows == r->count && cols == 1 : rows == 0 || cols == 0)) return FPA_OK;
    return REFUSE(r, comment, "the shape here is %zu x %zu, but the count of values is %zu", rows, cols, r->count);
}

fpa_status_t fpi_table_read(struct table *table, char *text, const struct fpa_array *wanted)
{
    fpi_simplify(text);
    const size_t size = strlen(text);
    /* A copy is at most 8/7 of a number and its separator. The rest is room to try a row as one number. */
    table->characters = malloc(2 * size + size / 2 + 4);
    if (!table->characters) return FPI_FAIL(FPA_ENOMEM, "the host has too little memory for %zu bytes of text", size);
    struct reader r, start = {text, wanted, table, .unused = table->characters, .rows = {text, text + size}};
    if (!strncmp(text, "%%MatrixMarket", strlen("%%MatrixMarket")))
        return REFUSE(&start, text, "a Matrix Market file is not a table of its matrix");
    read_preamble(&start);
    FPI_TRY(choose_reading(&r, &start));
    FPI_TRY(check_doubts(&r));
    if (fits(&r)) return table->cols > 1 ? FPA_OK : settle_column(&r);
    return FPI_FAIL(FPA_ESHAPE, "the table is %zu x %zu, but r is %zu x %zu", table->rows, table->cols, wanted->rows,
                    wanted->cols);
}
