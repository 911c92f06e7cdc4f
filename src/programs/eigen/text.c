#include "text.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "common/fail.h"
#include "common/team.h"

/* The precision of the first reading, which finds the order and any fault in the table. */
enum { CHECKING_PREC = 256 };

/* A pipe can be read only once, so the bytes are kept for each new precision. */
struct text {
    const char *name;
    size_t size;
    char bytes[];
};

static struct text *read_text(const char *path)
{
    const bool is_stdin = strcmp(path, "-") == 0;
    const char *name = is_stdin ? "standard input" : path;
    FILE *file = is_stdin ? stdin : fopen(path, "rb");
    if (!file) fail("cannot read %s: %s", name, strerror(errno));
    struct text *text = NULL;
    size_t size = 0;
    for (size_t capacity = BUFSIZ;; capacity *= 2) {
        text = reallocate(text, sizeof *text + capacity, 1);
        size += fread(text->bytes + size, 1, capacity - size, file);
        if (size < capacity) break;
    }
    if (ferror(file)) fail("cannot read %s: %s", name, strerror(errno));
    if (!is_stdin) fclose(file);
    text->name = name;
    text->size = size;
    return text;
}

static FILE *open_text(struct text *text)
{
    if (text->size == 0) fail("%s has no numbers", text->name);
    FILE *stream = fmemopen(text->bytes, text->size, "r");
    if (!stream) fail("cannot read %s: %s", text->name, strerror(errno));
    return stream;
}

static fpa_status_t init_square(fpa_ptr matrix, struct text *text, size_t order, fpa_prec_t prec)
{
    require(fpa_init_matrix(matrix, order, order, prec));
    FILE *stream = open_text(text);
    const fpa_status_t status = fpa_read_text(matrix, stream, FPA_RNDN);
    fclose(stream);
    return status;
}

/* The lines that have a digit before any ASCII letter or comment. */
static size_t count_rows(const struct text *text)
{
    size_t rows = 0;
    bool is_settled = false;
    for (size_t i = 0; i < text->size; i++) {
        const int c = (unsigned char)text->bytes[i];
        rows += !is_settled && isdigit(c);
        is_settled = c != '\n' && c != '\r' && (is_settled || isalnum(c) || c == '#' || c == '%');
    }
    return rows;
}

/* An ambiguous table, such as rows of "2,1" and "1,3", is read as a square matrix with as many columns as it has
 * rows. */
static void init_table(fpa_ptr table, struct text *text)
{
    FILE *stream = open_text(text);
    fpa_status_t status = fpa_init_read_text(table, stream, CHECKING_PREC, FPA_RNDN);
    fclose(stream);
    const size_t order = status == FPA_EPARSE ? count_rows(text) : 0;
    if (order > 0 && order <= text->size / order) status = init_square(table, text, order, CHECKING_PREC);
    if (status == FPA_EPARSE) fail("cannot read %s as a matrix: %s", text->name, fpa_last_error());
    if (status == FPA_ESHAPE) fail("cannot read %s as a square matrix: %s", text->name, fpa_last_error());
    require(status);
}

static void check_shape(fpa_srcptr table, const char *name)
{
    const size_t rows = fpa_rows(table), cols = fpa_cols(table);
    if (fpa_count(table) == 0) fail("%s has no numbers", name);
    if (rows == 1 && cols > 1) fail("%s is not square: its %zu numbers are in one row or one column", name, cols);
    if (rows != cols) fail("%s is not square: it has %zu rows and %zu columns", name, rows, cols);
}

static const char *flaw(int32_t class, bool is_on_diagonal)
{
    if (class == FPA_CLASS_NAN) return "is NaN";
    if (class == FPA_CLASS_NEG_INF || class == FPA_CLASS_POS_INF) return "is infinite, or too large";
    if (class == FPA_CLASS_NEG_TINY || class == FPA_CLASS_POS_TINY) return "is too small for the range of exponents";
    if (is_on_diagonal && class != FPA_CLASS_POS) return "is not positive, so the matrix is not positive definite";
    return NULL;
}

static void check_entries(fpa_srcptr matrix, const char *name)
{
    const size_t order = fpa_rows(matrix);
    int32_t *classes = allocate(order * order, sizeof *classes);
    require(fpa_classify(classes, matrix));
    for (size_t i = 0; i < order; i++) {
        for (size_t j = 0; j < order; j++) {
            const char *complaint = flaw(classes[i * order + j], i == j);
            if (complaint) fail("%s: the entry in row %zu, column %zu %s", name, i + 1, j + 1, complaint);
        }
    }
    free(classes);
}

static void check_symmetry(fpa_srcptr matrix, const char *name)
{
    const size_t order = fpa_rows(matrix);
    int32_t *signs = allocate(order * order, sizeof *signs);
    fpa_t transpose;
    require(fpa_init_transpose(transpose, matrix));
    require(fpa_cmp(signs, matrix, transpose));
    for (size_t i = 0; i < order; i++)
        for (size_t j = i + 1; j < order; j++)
            if (signs[i * order + j] != 0)
                fail("%s is not symmetric: the entry in row %zu, column %zu is %s than that in row %zu, column %zu",
                     name, i + 1, j + 1, signs[i * order + j] < 0 ? "less" : "greater", j + 1, i + 1);
    fpa_clear(transpose);
    free(signs);
}

/* A positive definite matrix of integers has a determinant of at least 1. Scaled to a unit diagonal, its eigenvalues
 * but the least have a product under e. So the loss is under 2 plus log2 of the diagonal's product.
 *
 * The flags must be those of reading the matrix, which this overwrites. */
static double bound_loss(fpa_ptr matrix)
{
    const size_t order = fpa_rows(matrix);
    unsigned flags = 0;
    require(fpa_get_flags(&flags));
    if (flags & FPA_FLAG_INEXACT) return INFINITY;

    long *exponents = allocate(order, sizeof *exponents);
    fpa_t diagonal;
    require(fpa_init_view(diagonal, matrix, 0, order, (ptrdiff_t)order + 1));
    require(fpa_get_exp(exponents, diagonal));
    double loss = 2;
    for (size_t i = 0; i < order; i++) loss += (double)exponents[i];
    fpa_clear(diagonal);
    free(exponents);

    size_t fractions = 0;
    require(fpa_frac(matrix, matrix, FPA_RNDN));
    require(fpa_count_nonzero(&fractions, matrix));
    return fractions == 0 ? loss : INFINITY;
}

/* More bits can show a difference that the first reading rounded away. */
static void init_matrix(const struct problem *problem, fpa_ptr matrix, fpa_prec_t prec)
{
    struct text *text = problem->data;
    fpa_t table = {{NULL}};
    fpa_ptr whole = team_size() > 1 ? table : matrix;
    if (is_leader()) require(init_square(whole, text, problem->order, prec));
    if (is_leader() && prec > CHECKING_PREC) check_symmetry(whole, text->name);
    if (whole == matrix) return;
    require(fpa_init_matrix(matrix, own_count(problem->order), problem->order, prec));
    deal_rows(matrix, table, 0);
    fpa_clear(table);
}

static void examine(struct problem *problem, struct text *text)
{
    fpa_t matrix;
    require(fpa_clear_flags());
    init_table(matrix, text);
    check_shape(matrix, text->name);
    check_entries(matrix, text->name);
    check_symmetry(matrix, text->name);
    problem->order = fpa_rows(matrix);
    problem->most_loss = bound_loss(matrix);
    problem->checksum = (uint32_t)crc32_z(0, (const Bytef *)text->bytes, text->size);
    problem->data = text;
    fpa_clear(matrix);
}

struct problem text_problem(const char *path)
{
    struct problem problem = {.init_matrix = init_matrix};
    if (is_leader()) examine(&problem, read_text(path));
    team_broadcast(&problem.order, sizeof problem.order);
    team_broadcast(&problem.most_loss, sizeof problem.most_loss);
    return problem;
}
