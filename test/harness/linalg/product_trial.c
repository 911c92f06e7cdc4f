#include "harness/linalg/product_trial.h"

#include "cpu/blas.h"

enum { MOST_PRINTED = 80 };

struct product_case random_product(enum product_kind kind, struct term_shape shape, struct extent extent)
{
    struct product_case product = {.name = "random", .kind = kind};
    product.c = random_matrix(extent.rows, extent.cols, shape.result);
    product.a = random_matrix(extent.rows, extent.inner, shape.a);
    product.b = random_matrix(extent.inner, extent.cols, shape.b);
    return product;
}

void free_product(const struct product_case *product)
{
    free_matrix(product->c);
    free_matrix(product->a);
    free_matrix(product->b);
}

fpa_status_t call_product(enum product_kind kind, fpa_ptr c, fpa_srcptr a, fpa_srcptr b, fpa_rm_t mode)
{
    return (kind == MATMUL ? fpa_matmul : kind == ADDMATMUL ? fpa_addmatmul : fpa_submatmul)(c, a, b, mode);
}

void add_up_entry(struct total *total, const struct product_case *product, size_t row, size_t col)
{
    const size_t inner = product->a.cols;
    mpfr_t *terms = new_values(inner + 1, product->a.prec + product->b.prec);
    for (size_t k = 0; k < inner; k++) {
        set_exact_product(terms[k], entry(product->a, row, k), entry(product->b, k, col));
        if (product->kind == SUBMATMUL) mpfr_neg(terms[k], terms[k], MPFR_RNDN);
    }
    mpfr_set_prec(terms[inner], product->c.prec);
    mpfr_set(terms[inner], entry(product->c, row, col), MPFR_RNDN);
    add_up(total, terms, inner + (product->kind != MATMUL));
    free_values(terms, inner + 1);
}

struct total *product_totals(const struct product_case *product)
{
    const struct matrix c = product->c;
    struct total *totals = new_totals(count_of(c), c.prec);
    for (size_t i = 0; i < count_of(c); i++) add_up_entry(&totals[i], product, i / c.cols, i % c.cols);
    return totals;
}

struct matrix predict_product(const struct product_case *product, fpa_rm_t mode)
{
    const struct matrix c = copy_of(product->c);
    struct total *totals = product_totals(product);
    for (size_t i = 0; i < count_of(c); i++)
        predict_total(&(struct outcome){.value = c.values[i], .mode = mode}, &totals[i]);
    free_totals(totals, count_of(c));
    return c;
}

static void fail_with_terms(const struct product_case *product, enum matmul_way way, size_t wrong)
{
    static const char *const kinds[] = {"matmul", "addmatmul", "submatmul"};
    static const char *const ways[] = {"cost", "dots", "residues"};
    const struct matrix c = product->c, a = product->a, b = product->b;
    const size_t row = c.cols ? wrong / c.cols : 0, col = c.cols ? wrong % c.cols : 0;
    for (size_t k = 0; count_of(c) && k < a.cols && k < MOST_PRINTED; k++)
        (void)mpfr_fprintf(stderr, "  term %zu: %Ra times %Ra\n", k, entry(a, row, k), entry(b, k, col));
    if (count_of(c) && product->kind != MATMUL) (void)mpfr_fprintf(stderr, "  c: %Ra\n", entry(c, row, col));
    fail_at(__FILE__, __LINE__, "%s: entry (%zu, %zu) of %s by %s, %zu x %zu x %zu, from %ld and %ld bits",
            product->name, row, col, kinds[product->kind], ways[way], c.rows, a.cols, c.cols, a.prec, b.prec);
}

unsigned run_product(const struct product_case *product, const struct total *totals, enum matmul_way way,
                     struct manner manner)
{
    struct placed *c = place(product->c, manner.result);
    struct placed *a = place(product->a, manner.a);
    struct placed *b = place(product->b, manner.b);
    fpi_force_matmul(way);
    static const int teams[] = {1, 2, -1, -4}; /* for the entries that go to dots */
    if (way != MATMUL_BY_COST) fpi_gpu_force_teams(teams[random_below(LENGTH(teams))]);
    begin_call(c, manner);
    CALL(call_product(product->kind, c->x, a->x, b->x, manner.mode));
    unsigned flags = 0;
    const unsigned rare = end_call(&flags);
    fpi_force_matmul(MATMUL_BY_COST);
    fpi_gpu_force_teams(0);

    size_t wrong = 0;
    if (!matches_totals(c, totals, manner, flags, &wrong)) fail_with_terms(product, way, wrong);
    note_comparison();
    EXPECT(way != MATMUL_BY_DOTS || !(rare & RARE_MULTIMODULAR), "%s: dots were forced, and residues used",
           product->name);
    free_placed(c);
    free_placed(a);
    free_placed(b);
    return rare;
}

unsigned check_product(const struct product_case *product, enum matmul_way way, struct manner manner)
{
    struct total *totals = product_totals(product);
    const unsigned rare = run_product(product, totals, way, manner);
    free_totals(totals, count_of(product->c));
    return rare;
}

bool has_residues(void)
{
    if (!on_gpu()) fpi_open_blas();
    return on_gpu() || fpi_blas_speed();
}

void shuffle_inner(const struct product_case *product)
{
    for (size_t k = 1; k < product->a.cols; k++) {
        const size_t other = random_below(k + 1);
        for (size_t i = 0; i < product->a.rows; i++) mpfr_swap(entry(product->a, i, k), entry(product->a, i, other));
        swap_rows(product->b, k, other);
    }
}
