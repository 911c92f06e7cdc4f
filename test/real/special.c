/* The special-value tables under FPA_OPT_INFINITESIMAL, written out. Without it, the rows and columns of tiny are
 * those of zero, and a zero in them is marked. The oracle must give every cell, and the library what the oracle gives.
 *
 * A cell is a number, an infinity or a zero, which raises no flag, or one of these:
 *   nan      NaN, with the NAN flag
 *   +t, -t   tiny, with UNDERFLOW and INEXACT
 *   ~0       a zero that is negative only when rounding down
 *   3+, 3-   that number, inexact because the exact result is on that side of it
 *   +pole    Inf with DIVBY0; under FPA_OPT_DIV0_NAN, NaN with DIVBY0 and NAN
 *   +over    Inf in every mode, with OVERFLOW and INEXACT
 */
#include <string.h>

#include "harness/real/oracle.h"
#include "harness/real/plan.h"
#include "harness/real/trial.h"

enum { SIDE = 9, MINUS_TINY = 3, PLUS_TINY = 6, LONGEST_CELL = 8 };
static const char *const row_values[SIDE] = {"nan", "-inf", "-4", "-t", "-0", "+0", "+t", "4", "+inf"};
static const char *const column_values[SIDE] = {"nan", "-inf", "-2", "-t", "-0", "+0", "+t", "2", "+inf"};

/* The first source picks the row and the second the column. With one source, the table is a column laid flat. */
// clang-format off
static const struct table {
    const char *operation;
    const char *cells;
} tables[] = {
    /*        nan  -inf   -4     -t     -0     +0     +t     4      +inf */
    {"set",  "nan  -inf   -4     -t     -0     +0     +t     4      +inf"},
    {"neg",  "nan  +inf   4      +t     +0     -0     -t     -4     -inf"},
    {"abs",  "nan  +inf   4      +t     +0     +0     +t     4      +inf"},
    {"sqr",  "nan  +inf   16     +t     +0     +0     +t     16     +inf"},
    {"sqrt", "nan  nan    nan    nan    -0     +0     +t     2      +inf"},
    {"frac", "nan  -0     -0     -t     -0     +0     +t     +0     +0"},
    {"rec_sqrt",
             "nan  nan    nan    nan    +pole  +pole  +over  0.5    +0"},
    {"floor", "nan -inf   -4     -1+    -0     +0     +0+    4      +inf"},
    {"ceil", "nan  -inf   -4     -0-    -0     +0     1-     4      +inf"},
    {"round", "nan -inf   -4     -0-    -0     +0     +0+    4      +inf"},
    {"trunc", "nan -inf   -4     -0-    -0     +0     +0+    4      +inf"},

    /*        nan  -inf   -2     -t     -0     +0     +t     2      +inf */
    {"add",  "nan  nan    nan    nan    nan    nan    nan    nan    nan  "  /* nan  */
             "nan  -inf   -inf   -inf   -inf   -inf   -inf   -inf   nan  "  /* -inf */
             "nan  -inf   -6     -4-    -4     -4     -4+    -2     +inf "  /* -4   */
             "nan  -inf   -2-    -t     -t     -t     nan    2-     +inf "  /* -t   */
             "nan  -inf   -2     -t     -0     ~0     +t     2      +inf "  /* -0   */
             "nan  -inf   -2     -t     ~0     +0     +t     2      +inf "  /* +0   */
             "nan  -inf   -2+    nan    +t     +t     +t     2+     +inf "  /* +t   */
             "nan  -inf   2      4-     4      4      4+     6      +inf "  /* 4    */
             "nan  nan    +inf   +inf   +inf   +inf   +inf   +inf   +inf"}, /* +inf */

    {"sub",  "nan  nan    nan    nan    nan    nan    nan    nan    nan  "
             "nan  nan    -inf   -inf   -inf   -inf   -inf   -inf   -inf "
             "nan  +inf   -2     -4+    -4     -4     -4-    -6     -inf "
             "nan  +inf   2-     nan    -t     -t     -t     -2-    -inf "
             "nan  +inf   2      +t     ~0     -0     -t     -2     -inf "
             "nan  +inf   2      +t     +0     ~0     -t     -2     -inf "
             "nan  +inf   2+     +t     +t     +t     nan    -2+    -inf "
             "nan  +inf   6      4+     4      4      4-     2      -inf "
             "nan  +inf   +inf   +inf   +inf   +inf   +inf   +inf   nan"},

    {"mul",  "nan  nan    nan    nan    nan    nan    nan    nan    nan  "
             "nan  +inf   +inf   nan    nan    nan    nan    -inf   -inf "
             "nan  +inf   8      +t     +0     -0     -t     -8     -inf "
             "nan  nan    +t     +t     +0     -0     -t     -t     nan  "
             "nan  nan    +0     +0     +0     -0     -0     -0     nan  "
             "nan  nan    -0     -0     -0     +0     +0     +0     nan  "
             "nan  nan    -t     -t     -0     +0     +t     +t     nan  "
             "nan  -inf   -8     -t     -0     +0     +t     8      +inf "
             "nan  -inf   -inf   nan    nan    nan    nan    +inf   +inf"},

    {"div",  "nan  nan    nan    nan    nan    nan    nan    nan    nan  "
             "nan  nan    +inf   +inf   +inf   -inf   -inf   -inf   nan  "
             "nan  +0     2      +over  +pole  -pole  -over  -2     -0   "
             "nan  +t     +t     nan    +pole  -pole  nan    -t     -t   "
             "nan  +0     +0     +0     nan    nan    -0     -0     -0   "
             "nan  -0     -0     -0     nan    nan    +0     +0     +0   "
             "nan  -t     -t     nan    -pole  +pole  nan    +t     +t   "
             "nan  -0     -2     -over  -pole  +pole  +over  2      +0   "
             "nan  nan    -inf   -inf   -inf   +inf   +inf   +inf   nan"},
};
// clang-format on

static void read_tiny_cell(struct outcome *cell, int sign)
{
    cell->flags = FPA_FLAG_UNDERFLOW | FPA_FLAG_INEXACT;
    cell->ternary = -sign;
    set_tiny(cell->value, sign);
}

static void read_cell(struct outcome *cell, const char *text)
{
    const int sign = text[0] == '-' ? -1 : 1;
    if (strcmp(text + 1, "t") == 0) {
        read_tiny_cell(cell, sign);
    } else if (strcmp(text, "~0") == 0) {
        mpfr_set_zero(cell->value, cell->mode == FPA_RNDD ? -1 : 1);
    } else if (strcmp(text + 1, "pole") == 0) {
        mpfr_set_inf(cell->value, sign);
        if (cell->options & FPA_OPT_DIV0_NAN) mpfr_set_nan(cell->value);
        cell->flags = FPA_FLAG_DIVBY0;
    } else if (strcmp(text + 1, "over") == 0) {
        mpfr_set_inf(cell->value, sign);
        cell->ternary = sign;
        cell->flags = FPA_FLAG_OVERFLOW | FPA_FLAG_INEXACT;
    } else {
        char *end = NULL;
        mpfr_strtofr(cell->value, text, &end, 10, MPFR_RNDN);
        EXPECT(end != text, "\"%s\" is no cell", text);
        cell->ternary = (*end == '-') - (*end == '+');
        cell->flags = *end ? FPA_FLAG_INEXACT : 0;
    }
    if (mpfr_nan_p(cell->value)) cell->flags |= FPA_FLAG_NAN;
}

static struct batch table_batch(const struct operation *operation, fpa_prec_t prec)
{
    const int last = (int)smaller(source_count(operation) - 1, 2);
    const bool unary = last == 0;
    struct batch batch = new_batch(operation, equal_shape(prec), unary ? SIDE : SIDE * SIDE);
    for (size_t i = 0; i < batch.count; i++) {
        read_cell(&(struct outcome){.value = batch.sources[0][i]}, row_values[unary ? i : i / SIDE]);
        if (!unary) read_cell(&(struct outcome){.value = batch.sources[last][i]}, column_values[i % SIDE]);
        if (last < 2) continue;
        mpfr_set_ui(batch.sources[1][i], 1, MPFR_RNDN);
        if (batch.sources[3]) mpfr_set_ui(batch.sources[3][i], 1, MPFR_RNDN);
        if (random_coin()) mpfr_swap(batch.sources[0][i], batch.sources[1][i]);
    }
    return batch;
}

/* The row or column that stands for this one. */
static size_t line_of(size_t line, unsigned options)
{
    return options & FPA_OPT_INFINITESIMAL ? line : line + (line == MINUS_TINY) - (line == PLUS_TINY);
}

static void compare_oracle_with_table(const struct batch *batch, const char *cells, fpa_rm_t mode, unsigned options)
{
    char texts[SIDE * SIDE][LONGEST_CELL];
    for (size_t i = 0; i < batch->count; i++) {
        int length = 0;
        EXPECT(sscanf(cells, "%7s%n", texts[i], &length) == 1, "the table of %s is short", batch->operation->name);
        cells += length;
    }
    mpfr_t *values = new_values(2, batch->shape.result);
    for (size_t i = 0; i < batch->count; i++) {
        const size_t standing = line_of(i / SIDE, options) * SIDE + line_of(i % SIDE, options);
        const char *text = texts[standing];
        struct outcome cell = {.value = values[0], .mode = mode, .options = options};
        struct outcome oracle = {.value = values[1], .mode = mode, .options = options};
        read_cell(&cell, text);
        mark_zero(&cell, standing != i && !batch->operation->drops_marks);
        mpfr_srcptr sources[MAX_SOURCES] = {0};
        for (int j = 0; j < source_count(batch->operation); j++) sources[j] = batch->sources[j][i];
        predict(&oracle, batch->operation, sources);
        EXPECT(same_value(cell.value, oracle.value) && cell.ternary == oracle.ternary && cell.flags == oracle.flags,
               "%s, cell %zu, %s, options %u: the table has %s, and the oracle %Ra, ternary %d, flags %#x",
               batch->operation->name, i, mode_name(mode), options, text, oracle.value, oracle.ternary, oracle.flags);
    }
    free_values(values, 2);
}

/* With factors of 1, fma and fmma have the table of add, and fms and fmms that of sub. NULL if there is none. */
static const char *cells_of(const char *name)
{
    if (strcmp(name, "fma") == 0 || strcmp(name, "fmma") == 0) name = "add";
    if (strcmp(name, "fms") == 0 || strcmp(name, "fmms") == 0) name = "sub";
    for (size_t n = 0; n < LENGTH(tables); n++)
        if (strcmp(tables[n].operation, name) == 0) return tables[n].cells;
    return NULL;
}

START_TEST(every_cell)
{
    for (size_t n = 0; nth_operation(n); n++) {
        const char *cells = cells_of(nth_operation(n)->name);
        EXPECT(cells || n >= operation_count, "%s has no table", nth_operation(n)->name);
        if (!cells || !in_shard(n)) continue;
        struct batch batch = table_batch(nth_operation(n), 128);
        for (int set = 0; set < OPTION_SETS; set++) {
            const unsigned options = option_sets[set];
            for (int mode = 0; mode < MODES; mode++) {
                compare_oracle_with_table(&batch, cells, modes[mode], options);
                run_trial(&batch, (struct trial){.mode = modes[mode], .options = options});
            }
            const enum split split = settings.effort && n < operation_count ? ONE_BY_ONE : BY_FLAGS;
            run_trial(&batch, (struct trial){.mode = random_mode(), .options = options, .split = split});
        }
        free_batch(&batch);
    }
}
END_TEST

/* With a narrow result the operand that a special value leaves is rounded, and may overflow. */
static void try_landmarks(const struct operation *operation, struct layout layout)
{
    struct batch batch = landmark_batch(operation, layout.width);
    start_job(operation, layout, 2);
    for (int round = 0; round < 2 * MODES; round++) {
        batch.shape.result = round < MODES ? layout.width : random_prec(layout.width - 1);
        run_trial(&batch, (struct trial){.mode = modes[round % MODES],
                                         .options = option_sets[(round + round / MODES) % OPTION_SETS],
                                         .split = round % 5 ? WHOLE_BATCH : BY_FLAGS});
    }
    free_batch(&batch);
}

START_TEST(special_values_cross_the_ends_of_the_range)
{
    static const struct layout layouts[] = {{0, 128, ANY_METHOD}, {4, 512, BY_EXACT}, {32, 4096, BY_EXACT}};
    for (size_t i = 0; i < operation_count; i++) {
        /* Three sources make too many cases for the emulator's wider groups. */
        const size_t count = source_count(&operations[i]) == 3 && settings.backend == ON_EMULATOR ? 1 : LENGTH(layouts);
        for (size_t n = 0; in_shard(i) && n < count; n++) try_landmarks(&operations[i], layouts[n]);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_cell);
    tcase_add_test(tests, special_values_cross_the_ends_of_the_range);
}
