#include "harness/linalg/placed.h"

#include <stdlib.h>

enum placement random_placement(void)
{
    return (enum placement)random_below(PLACEMENTS);
}

static size_t position_of(const struct placed *placed, size_t i)
{
    return (size_t)(placed->first + (long)(i / placed->cols) * placed->row_step +
                    (long)(i % placed->cols) * placed->col_step);
}

struct placed *place(struct matrix m, enum placement placement)
{
    const long rows = (long)m.rows, cols = (long)m.cols;
    const struct {
        long owner_rows, owner_cols, first, row_step, col_step;
    } ways[PLACEMENTS] = {
        [OWN_ARRAY] = {rows, cols, 0, cols, 1},
        [TRANSPOSED] = {cols, rows, 0, 1, rows},
        [IN_BLOCK] = {rows + 2, cols + 3, cols + 5, cols + 3, 1},
        [BACKWARDS] = {1, rows * cols + 1, rows * cols, -cols, -1},
        [SCATTERED] = {cols + 1, 2 * rows + 1, 2 * rows, -2, 2 * rows + 1},
    };
    struct placed *placed = allocate(1, sizeof *placed);
    *placed = (struct placed){.x = placement == OWN_ARRAY ? placed->owner : placed->view,
                              .rows = m.rows,
                              .cols = m.cols,
                              .first = ways[placement].first,
                              .row_step = ways[placement].row_step,
                              .col_step = ways[placement].col_step};
    CALL(fpa_set_options(0));
    CALL(fpa_init_matrix(placed->owner, ways[placement].owner_rows, ways[placement].owner_cols, m.prec));

    MPFR_DECL_INIT(outside, 1);
    const size_t count = fpa_count(placed->owner);
    mpfr_t *borrowed = allocate(count, sizeof *borrowed);
    for (size_t i = 0; i < count; i++) *borrowed[i] = *outside;
    for (size_t i = 0; i < count_of(m); i++) *borrowed[position_of(placed, i)] = *m.values[i];
    CALL_IN_RANGE(fpa_set_mpfr(placed->owner, borrowed, FPA_RNDZ));
    free(borrowed);

    if (placement == TRANSPOSED)
        CALL(fpa_init_transpose(placed->view, placed->owner));
    else if (placement == IN_BLOCK)
        CALL(fpa_init_block(placed->view, placed->owner, 1, 2, m.rows, m.cols));
    else if (placement != OWN_ARRAY)
        stretch(placed, m.rows, m.cols);
    return placed;
}

struct placed *place_result(size_t rows, size_t cols, fpa_prec_t prec, enum placement placement)
{
    const struct matrix ones = new_matrix(rows, cols, prec);
    for (size_t i = 0; i < rows * cols; i++) set_largest(ones.values[i], -1);
    struct placed *placed = place(ones, placement);
    free_matrix(ones);
    return placed;
}

void stretch(struct placed *placed, size_t rows, size_t cols)
{
    fpa_clear(placed->view);
    CALL(fpa_init_view2(placed->view, placed->owner, placed->first, rows, rows == placed->rows ? placed->row_step : 0,
                        cols, cols == placed->cols ? placed->col_step : 0));
    placed->x = placed->view;
}

void free_placed(struct placed *placed)
{
    fpa_clear(placed->view);
    fpa_clear(placed->owner);
    free(placed);
}

/* Reading the owner takes no kernel. */
struct matrix read_placed(const struct placed *placed)
{
    const struct matrix m = new_matrix(placed->rows, placed->cols, fpa_get_prec(placed->owner));
    const size_t count = fpa_count(placed->owner);
    mpfr_t *stored = read_stored(placed->owner);
    for (size_t i = 0; i < count_of(m); i++) {
        mpfr_set(m.values[i], stored[position_of(placed, i)], MPFR_RNDN);
        mpfr_set_nan(stored[position_of(placed, i)]);
    }
    for (size_t i = 0; i < count; i++)
        EXPECT(mpfr_nan_p(stored[i]), "element %zu, outside a view of %zu x %zu, became %Ra", i, m.rows, m.cols,
               stored[i]);
    free_values(stored, count);
    return m;
}

int8_t *read_ternaries(const struct placed *placed)
{
    int8_t *all = allocate(fpa_count(placed->owner), 1);
    int8_t *ternaries = allocate(placed->rows * placed->cols, 1);
    CALL(fpa_get_ternary(all, placed->owner));
    for (size_t i = 0; i < placed->rows * placed->cols; i++) ternaries[i] = all[position_of(placed, i)];
    free(all);
    return ternaries;
}

void expect_placed(const struct placed *placed, struct matrix expected, const char *what)
{
    const struct matrix got = read_placed(placed);
    expect_same_matrix(got, expected, what);
    free_matrix(got);
}
