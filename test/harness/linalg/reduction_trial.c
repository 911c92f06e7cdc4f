#include "harness/linalg/reduction_trial.h"

#include "gpu/runtime/hooks.h"

enum { MOST_PRINTED = 80 };

void free_reduction(const struct reduction *reduction)
{
    free_matrix(reduction->a);
    free_matrix(reduction->b);
}

fpa_status_t call_reduction(enum reduction_kind kind, fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_rm_t mode)
{
    if (kind == DOT) return fpa_dot(r, a, b, mode);
    if (kind == SUM) return fpa_sum(r, a, mode);
    return (kind == MAXIMUM ? fpa_reduce_max : fpa_reduce_min)(r, a, mode);
}

/* The same, with the full shape set, and b as a is if they are a row and a column of one length. */
static struct reduction in_full(const struct reduction *reduction)
{
    struct reduction full = *reduction;
    if (full.rows) return full;
    const struct matrix a = full.a, b = full.kind == DOT ? full.b : a;
    if ((a.rows == 1 || a.cols == 1) && b.rows == a.cols && b.cols == a.rows) {
        full.b.rows = full.rows = a.rows;
        full.b.cols = full.cols = a.cols;
    } else {
        full.rows = a.rows == 1 ? b.rows : a.rows;
        full.cols = a.cols == 1 ? b.cols : a.cols;
    }
    return full;
}

size_t result_count(const struct reduction *reduction)
{
    const struct reduction full = in_full(reduction);
    return full.axis == WHOLE ? 1 : full.axis == EACH_ROW ? full.rows : full.cols;
}

static size_t term_count(const struct reduction *full)
{
    return full->axis == WHOLE ? full->rows * full->cols : full->axis == EACH_ROW ? full->cols : full->rows;
}

static mpfr_srcptr operand(const struct reduction *full, struct matrix m, size_t result, size_t term)
{
    if (full->axis == WHOLE) return entry(m, term / full->cols, term % full->cols);
    return full->axis == EACH_ROW ? entry(m, result, term) : entry(m, term, result);
}

static void find_extreme(struct total *total, mpfr_t *terms, size_t count, enum reduction_kind kind)
{
    mpfr_set_nan(total->value);
    for (size_t i = 0; i < count; i++) {
        (kind == MAXIMUM ? mpfr_max : mpfr_min)(total->value, total->value, terms[i], MPFR_RNDN);
        total->marked |= is_tiny(terms[i]);
    }
}

struct total *reduction_totals(const struct reduction *reduction)
{
    const struct reduction full = in_full(reduction);
    const size_t results = result_count(reduction), count = term_count(&full);
    struct total *totals = new_totals(results, full.kind <= DOT ? full.prec : full.a.prec);
    mpfr_t *terms = new_values(count, full.a.prec + full.b.prec);
    for (size_t i = 0; i < results; i++) {
        for (size_t k = 0; k < count; k++) {
            if (full.kind == DOT)
                set_exact_product(terms[k], operand(&full, full.a, i, k), operand(&full, full.b, i, k));
            else
                mpfr_set(terms[k], operand(&full, full.a, i, k), MPFR_RNDN);
        }
        if (full.kind <= DOT)
            add_up(&totals[i], terms, count);
        else
            find_extreme(&totals[i], terms, count, full.kind);
    }
    free_values(terms, count);
    return totals;
}

static void fail_with_terms(const struct reduction *reduction, size_t result)
{
    static const char *const kinds[] = {"sum", "dot", "reduce_max", "reduce_min"};
    static const char *const axes[] = {"the whole", "each row", "each column"};
    const struct reduction full = in_full(reduction);
    for (size_t k = 0; result < result_count(reduction) && k < term_count(&full) && k < MOST_PRINTED; k++) {
        (void)mpfr_fprintf(stderr, "  term %zu: %Ra", k, operand(&full, full.a, result, k));
        if (full.kind == DOT) (void)mpfr_fprintf(stderr, " times %Ra", operand(&full, full.b, result, k));
        (void)fputc('\n', stderr);
    }
    fail_at(__FILE__, __LINE__, "%s: element %zu of the %s of %s of %zu x %zu, from %ld and %ld bits, teams of %d",
            full.name, result, kinds[full.kind], axes[full.axis], full.rows, full.cols, full.a.prec, full.b.prec,
            full.teams);
}

unsigned run_reduction(const struct reduction *reduction, const struct total *totals, struct manner manner)
{
    const size_t count = result_count(reduction);
    const bool column = reduction->axis == EACH_ROW;
    struct placed *r = place_result(column ? count : 1, column ? 1 : count, reduction->prec, manner.result);
    struct placed *a = place(reduction->a, manner.a);
    struct placed *b = reduction->kind == DOT ? place(reduction->b, manner.b) : NULL;
    if (reduction->rows) stretch(a, reduction->rows, reduction->cols);
    if (reduction->rows && b) stretch(b, reduction->rows, reduction->cols);

    fpi_gpu_force_teams(reduction->teams);
    begin_call(r, manner);
    CALL(call_reduction(reduction->kind, r->x, a->x, b ? b->x : NULL, manner.mode));
    unsigned flags = 0;
    const unsigned rare = end_call(&flags);
    fpi_gpu_force_teams(0);

    size_t wrong = 0;
    if (!matches_totals(r, totals, manner, flags, &wrong)) fail_with_terms(reduction, wrong);
    note_comparison();
    free_placed(r);
    free_placed(a);
    if (b) free_placed(b);
    return rare;
}

unsigned check_reduction(const struct reduction *reduction, struct manner manner)
{
    struct total *totals = reduction_totals(reduction);
    const unsigned rare = run_reduction(reduction, totals, manner);
    free_totals(totals, result_count(reduction));
    return rare;
}

void shuffle_rows(const struct reduction *reduction)
{
    const struct matrix a = reduction->a, b = reduction->b;
    for (size_t i = 0; i < a.rows; i++)
        for (size_t k = 1; k < a.cols; k++) {
            const size_t other = random_below(k + 1);
            mpfr_swap(entry(a, i, k), entry(a, i, other));
            if (reduction->kind == DOT) mpfr_swap(entry(b, i, k), entry(b, i, other));
        }
}
