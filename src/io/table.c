#include "io/table.h"

#include <stdlib.h>
#include <string.h>

#include "io/spelling.h"

enum { QUOTED_BYTES = 40, FIRST_CAPACITY = 256 };

struct reader {
    const char *text;
    struct table *table;
    size_t count, capacity; /* of the table's numbers */
    char *unused;           /* the rest of its characters */

    char separator;
    bool declared;       /* by a "sep=" line */
    struct range header; /* its start is null if there is none */
    struct range first_row;
    size_t margin; /* the empty fields that start each row */

    /* The evidence on what commas mean. */
    struct range first_marked; /* the first number with a decimal mark */
    const char *first_mark;
    bool comma_is_decimal; /* some number's comma cannot be between thousands */
    bool rows_are_decimal; /* each row is also one number with a decimal comma */
    bool rows_are_grouped; /* each row is also one number with its thousands apart */
    size_t spaced_cols;    /* the numbers in each row if only commas beside blanks separate, or 0 */
};

/* Puts the place before the cause that was just stated. */
static fpa_status_t locate(const struct reader *r, const char *at)
{
    const struct position position = fpi_text_position(r->text, at);
    return FPI_FAIL(FPA_EPARSE, "line %zu, column %zu: %s", position.line, position.column, fpi_cause());
}

#define REFUSE(r, at, ...) (fpi_set_cause(__VA_ARGS__), locate(r, at))

static fpa_status_t refuse_text(const struct reader *r, const char *at, struct range text, const char *cause,
                                const char *advice)
{
    const bool cut = text.end - text.start > QUOTED_BYTES;
    int size = cut ? QUOTED_BYTES : (int)(text.end - text.start);
    while (cut && size > 0 && (text.start[size] & 0xc0) == 0x80) size--;
    return REFUSE(r, at, "\"%.*s%s\" %s%s", size, text.start, cut ? "..." : "", cause, advice);
}

static bool holds(struct range text, char c)
{
    return memchr(text.start, c, (size_t)(text.end - text.start));
}

static size_t line_of(const struct reader *r, const char *at)
{
    return fpi_text_position(r->text, at).line;
}

/* ---- What comes before the numbers ---- */

/* Excel's way to name the separator. */
static bool take_declaration(struct reader *r, struct range line)
{
    if (line.end - line.start != 5 || memcmp(line.start, "sep=", 4) != 0 || !strchr(";|,\t ", line.start[4]))
        return false;
    r->separator = line.start[4];
    r->declared = true;
    return true;
}

/* A header has a field that is plainly a name, and none that starts as a number does. */
static bool is_header(const struct reader *r, struct range line)
{
    struct splitter splitter = {line, (char)(r->declared ? r->separator : fpi_find_separator(line)), true};
    bool has_name = false;
    for (struct range field; fpi_next_field(&splitter, &field);) {
        const enum likeness likeness = fpi_likeness(field);
        if (likeness == LIKE_NUMBER) return false;
        has_name |= likeness == LIKE_NAME;
    }
    return has_name;
}

/* That of the first row that has one. */
static char choose_separator(struct range rows)
{
    char separator = 0;
    for (struct range line; !separator && fpi_next_line(&rows, &line);) separator = fpi_find_separator(line);
    return (char)(separator ? separator : ' ');
}

/* Leaves `rest` at the first row. */
static void read_preamble(struct reader *r, struct range *rest)
{
    struct range line;
    struct range ahead = *rest;
    if (fpi_next_line(&ahead, &line) && take_declaration(r, line)) *rest = ahead;
    ahead = *rest;
    if (fpi_next_line(&ahead, &line) && is_header(r, line)) {
        r->header = line;
        *rest = ahead;
    }
    if (!r->declared) r->separator = choose_separator(*rest);
}

/* ---- Rows ---- */

static fpa_status_t refuse_number(const struct reader *r, struct range field, const char *fault)
{
    const char *advice = "";
    if (fpi_is_grouped(field, ',') || fpi_is_grouped(field, '.') || fpi_is_grouped(field, ' ') ||
        fpi_is_grouped(field, '\''))
        advice = "; write it without separators between thousands";
    else if (holds(field, '"'))
        advice = "; a quote is unclosed, or inside the field";
    else if (holds(field, ';') || holds(field, ',') || holds(field, '\t'))
        advice = "; a table has one kind of separator";
    else if (r->table->rows == 0)
        advice = "; one header row is skipped if it holds only names, and any line that starts with #";
    return refuse_text(r, fault, field, "is not a number", advice);
}

static fpa_status_t note_mark(struct reader *r, struct range field, const char *mark)
{
    if (!r->first_mark) {
        r->first_mark = mark;
        r->first_marked = field;
    }
    if (*mark != *r->first_mark)
        return REFUSE(r, mark, "this number has a decimal %s, but line %zu has a decimal %s, so one may mark thousands",
                      *mark == ',' ? "comma" : "point", line_of(r, r->first_mark), *mark == ',' ? "point" : "comma");
    if (*mark == ',' && !fpi_is_grouped(field, ',')) r->comma_is_decimal = true;
    return FPA_OK;
}

static fpa_status_t add_number(struct reader *r, struct range field)
{
    const struct spelling spelling = fpi_respell(r->unused, field);
    if (spelling.fault) return refuse_number(r, field, spelling.fault);
    if (spelling.mark) FPI_TRY(note_mark(r, field, spelling.mark));
    if (r->count == r->capacity) {
        r->capacity = r->capacity ? 2 * r->capacity : FIRST_CAPACITY;
        const char **numbers = realloc(r->table->numbers, r->capacity * sizeof *numbers);
        if (!numbers) return FPI_FAIL(FPA_ENOMEM, "the host has too little memory for %zu numbers", r->capacity);
        r->table->numbers = numbers;
    }
    r->table->numbers[r->count++] = r->unused;
    r->unused = spelling.end;
    return FPA_OK;
}

static fpa_status_t refuse_empty(const struct reader *r, const char *at)
{
    return REFUSE(r, at, "a field is empty; write nan for a missing value");
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

/* The numbers in a row if only commas beside blanks separate, as in "1,5, 2,5". 0 if it cannot be read so. */
static size_t count_spaced_numbers(const struct reader *r, struct range row)
{
    size_t count = 0;
    const char *start = row.start;
    for (const char *at = row.start + 1; at <= row.end; at++) {
        if (at < row.end && !(*at == ',' && (is_blank(at[-1]) || is_blank(at[1])))) continue;
        struct range number = {start, at};
        while (number.start < number.end && is_blank(*number.start)) number.start++;
        while (number.start < number.end && is_blank(number.end[-1])) number.end--;
        if (fpi_respell(r->unused, number).fault && !fpi_is_grouped(number, ',')) return 0;
        count++;
        start = at + 1;
    }
    return count;
}

/* Notes whether the row, from its first number to its last, also reads as fewer numbers. */
static void note_other_readings(struct reader *r, struct range row)
{
    r->rows_are_decimal = r->rows_are_decimal && !fpi_respell(r->unused, row).fault;
    r->rows_are_grouped = r->rows_are_grouped && fpi_is_grouped(row, r->separator);
    if (r->table->rows == 1 && r->separator == ',')
        r->spaced_cols = count_spaced_numbers(r, row);
    else if (r->spaced_cols && r->spaced_cols != count_spaced_numbers(r, row))
        r->spaced_cols = 0;
}

static fpa_status_t read_row(struct reader *r, struct range line)
{
    struct table *table = r->table;
    struct splitter splitter = {line, r->separator, false};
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
            return REFUSE(r, field.start, "this row has more values than the %zu of line %zu", cols,
                          line_of(r, r->first_row.start));
        row = (struct range){cols++ ? row.start : field.start, field.end};
        gap = NULL;
    }

    if (cols == 0) return refuse_empty(r, line.start);
    if (table->rows++ == 0) {
        table->cols = cols;
        r->margin = margin;
        r->first_row = line;
    }
    if (cols < table->cols)
        return REFUSE(r, row.end, "this row has only %zu of the %zu values of line %zu", cols, table->cols,
                      line_of(r, r->first_row.start));
    note_other_readings(r, row);
    if (margin || gap) r->rows_are_decimal = false; /* a comma at either end is a separator */
    return FPA_OK;
}

/* ---- What only the whole table shows ---- */

/* "x,y" shows that commas separate. "Length, mm" does not. */
static bool header_has_bare_comma(const struct reader *r)
{
    for (const char *at = r->header.start; at && at + 1 < r->header.end; at++)
        if (*at == ',' && !is_blank(at[1])) return true;
    return false;
}

static bool separator_is_certain(const struct reader *r)
{
    return r->declared || r->table->cols < 2 || (r->separator == ',' && header_has_bare_comma(r));
}

static fpa_status_t check_thousands(const struct reader *r)
{
    if (!r->rows_are_grouped || separator_is_certain(r)) return FPA_OK;
    const char *advice = "; write it together, or make the first line \"sep=,\" for columns";
    if (r->separator == ' ')
        advice = "; write it together, or make the first line \"sep= \", with its space, for columns";
    else if (r->rows_are_decimal)
        advice = "; write it together, or make the first line \"sep=,\" for columns, or \"sep=;\" for decimal commas";
    return refuse_text(r, r->first_row.start, r->first_row,
                       "is ambiguous: each row may be one number with its thousands apart", advice);
}

static fpa_status_t check_header(const struct reader *r)
{
    const size_t cols = r->margin + r->table->cols;
    const bool by_spaces = r->separator == ' ' || (r->separator == '\t' && !holds(r->header, '\t'));
    if (by_spaces && cols == 1) return FPA_OK; /* the whole line is the column's name */

    struct splitter splitter = {r->header, (char)(by_spaces ? ' ' : r->separator), true};
    size_t fields = 0, named = 0;
    for (struct range field; fpi_next_field(&splitter, &field);) {
        fields++;
        if (field.start < field.end) named = fields;
    }
    if (named <= cols && cols <= (by_spaces ? named : fields)) return FPA_OK;
    return REFUSE(r, r->header.start, "the header names %zu %s, but line %zu has %zu; start a title with #, and %s",
                  named, named == 1 ? "column" : "columns", line_of(r, r->first_row.start), cols,
                  by_spaces ? "put a name that has spaces in double quotes"
                            : "if commas are decimal, make the first line \"sep=;\"");
}

static fpa_status_t check_commas(const struct reader *r)
{
    const struct range row = r->first_row;
    const bool has_decimal_comma = r->first_mark && *r->first_mark == ',';
    if (has_decimal_comma && !r->comma_is_decimal && r->separator != ';')
        return refuse_text(r, r->first_mark, r->first_marked,
                           "is ambiguous: its comma may be decimal, or mark thousands",
                           "; use decimal points, or semicolons between fields");
    if (separator_is_certain(r)) return FPA_OK;
    if (r->separator == ',' && r->rows_are_decimal)
        return refuse_text(r, row.start, row, "is ambiguous: each row may be two numbers, or one with a decimal comma",
                           "; make the first line \"sep=,\" for two, or \"sep=;\" for one");
    if (r->spaced_cols > 1 && r->spaced_cols < r->table->cols)
        return refuse_text(r, row.start, row, "is ambiguous: the commas without a blank may be inside numbers",
                           "; make the first line \"sep=,\" if all separate, or else put semicolons between fields");
    return FPA_OK;
}

fpa_status_t fpi_table_read(struct table *table, const char *text, size_t size)
{
    /* Each number's null byte takes the place of a separator. The rest is room to try a row as one number. */
    *table = (struct table){.characters = malloc(2 * size + 2)};
    if (!table->characters) return FPI_FAIL(FPA_ENOMEM, "the host has too little memory for %zu bytes of text", size);
    struct reader r = {.text = text, .table = table, .unused = table->characters};
    if (strlen(text) < size) return REFUSE(&r, text + strlen(text), "a null byte: this is not a text file");

    struct range rest = {text, text + size};
    read_preamble(&r, &rest);
    r.rows_are_decimal = r.separator == ',';
    r.rows_are_grouped = r.separator == ',' || r.separator == ' ';
    for (struct range line; fpi_next_line(&rest, &line);) FPI_TRY(read_row(&r, line));
    if (r.header.start && table->rows == 0)
        return refuse_text(&r, r.header.start, r.header, "is not a number", ", and no numbers follow it as a header");
    FPI_TRY(check_thousands(&r));
    if (r.header.start) FPI_TRY(check_header(&r));
    return check_commas(&r);
}

void fpi_table_free(struct table *table)
{
    free(table->numbers);
    free(table->characters);
}
