/* `steps` steps of conjugate gradients, with the sparse program's matrix, and its vector as the right-hand side. The
 * matrix is applied by shifted views, or as any sparse one would be, by column indices. */
#include "harness/fail.h"
#include "ports/port.h"

enum { STENCIL_POINTS = 5 };

/* It is exact if there is room for its `products`. */
static void dot(mpfr_ptr r, mpfr_t *a, mpfr_t *b, long n, mpfr_t *products)
{
    mpfr_set_zero(r, 1);
#pragma omp parallel
    {
        mpfr_t *part = new_numbers(1, mpfr_get_prec(r));
#pragma omp for nowait
        for (long i = 0; i < n; i++) {
            if (products)
                mpfr_mul(products[i], a[i], b[i], MPFR_RNDN);
            else
                mpfr_fma(*part, a[i], b[i], *part, MPFR_RNDN);
        }
#pragma omp critical
        mpfr_add(r, r, *part, MPFR_RNDN);
        free(part);
    }
    if (products) sum_numbers(r, products, n);
}

/* The direction starts as the right-hand side, and ends in its place. */
static void solve_by_mpfr(struct run *run, mpfr_t *products)
{
    const long side = run->sizes.size, n = side * side;
    mpfr_t *x = array_named(run, "product")->numbers, *entries = array_named(run, "entries")->numbers;
    mpfr_t *padded = array_named(run, "vector")->numbers, *d = padded + side;
    const uint64_t *columns = array_named(run, "columns")->data;
    mpfr_t *r = array_named(run, "work")->numbers, *q = r + n;
    mpfr_ptr rr = q[n], next = q[n + 1], alpha = q[n + 2], minus_alpha = q[n + 3];
#pragma omp parallel for
    for (long i = 0; i < n; i++) mpfr_set(r[i], d[i], MPFR_RNDN);
    dot(rr, r, r, n, products);
    for (long step = 0; step < run->sizes.steps; step++) {
#pragma omp parallel for
        for (long i = 0; i < n; i++) {
            mpfr_set_zero(q[i], 1);
            for (long k = i; k < STENCIL_POINTS * n; k += n)
                mpfr_fma(q[i], entries[k], padded[columns[k]], q[i], MPFR_RNDN);
        }
        dot(alpha, d, q, n, products);
        mpfr_div(alpha, rr, alpha, MPFR_RNDN);
        mpfr_neg(minus_alpha, alpha, MPFR_RNDN);
#pragma omp parallel for
        for (long i = 0; i < n; i++) {
            mpfr_fma(x[i], alpha, d[i], x[i], MPFR_RNDN);
            mpfr_fma(r[i], minus_alpha, q[i], r[i], MPFR_RNDN);
        }
        dot(next, r, r, n, products);
        mpfr_div(alpha, next, rr, MPFR_RNDN);
        mpfr_swap(rr, next);
        if (mpfr_zero_p(rr)) break;
#pragma omp parallel for
        for (long i = 0; i < n; i++) mpfr_fma(d[i], alpha, d[i], r[i], MPFR_RNDN);
    }
}

static void by_mpfr(struct run *run)
{
    solve_by_mpfr(run, NULL);
}

static void by_exact_dots(struct run *run)
{
    const long n = run->sizes.size * run->sizes.size;
    mpfr_t *products = new_numbers(n, 2 * run->sizes.bits);
    solve_by_mpfr(run, products);
    free(products);
}

/* q = A d, from the neighbours that were `gathered`, or if that is null from views of the padded d. */
static fpa_loop_ptr record_product(struct run *run, fpa_ptr q, fpa_ptr padded, fpa_ptr gathered)
{
    const long side = run->sizes.size, n = side * side, offsets[] = {-side, -1, 0, 1, side};
    fpa_ptr entries = new_copy(array_named(run, "entries")->numbers, STENCIL_POINTS * n);
    fpa_loop_ptr product = begin_recording();
    fpa_set_zero(q, 1);
    for (long k = 0; k < STENCIL_POINTS; k++) {
        fpa_ptr neighbours = gathered ? new_view(gathered, k * n, n, 1) : new_view(padded, side + offsets[k], n, 1);
        fpa_fma(q, new_view(entries, k * n, n, 1), neighbours, q, FPA_RNDN);
    }
    fpa_loop_end(product);
    return product;
}

static void solve_by_fpa(struct run *run, bool gathers)
{
    const long side = run->sizes.size, n = side * side, bits = run->sizes.bits;
    mpfr_t *vector = array_named(run, "vector")->numbers;
    fpa_ptr padded = new_copy(vector, n + 2 * side), d = new_view(padded, side, n, 1);
    fpa_ptr x = new_array(n, bits), r = new_array(n, bits), q = new_array(n, bits), t = new_temp(bits);
    fpa_ptr rr = new_array(1, bits), next = new_array(1, bits), alpha = new_array(1, bits);
    fpa_ptr gathered = gathers ? new_array(STENCIL_POINTS * n, bits) : NULL;
    fpa_set(r, d, FPA_RNDN);
    fpa_set_zero(x, 1);
    fpa_loop_ptr product = record_product(run, q, padded, gathered), update = begin_recording();
    fpa_fma(x, alpha, d, x, FPA_RNDN);
    fpa_neg(t, alpha);
    fpa_fma(r, t, q, r, FPA_RNDN);
    fpa_loop_end(update);

    MPFR_DECL_INIT(residual, 53);
    fpa_dot(rr, r, r, FPA_RNDN);
    for (long step = 0; step < run->sizes.steps; step++) {
        if (gathers) fpa_gather(gathered, padded, array_named(run, "columns")->data, FPA_RNDN);
        fpa_loop_run(product, 1);
        fpa_dot(alpha, d, q, FPA_RNDN);
        fpa_div(alpha, rr, alpha, FPA_RNDN);
        fpa_loop_run(update, 1);
        fpa_dot(next, r, r, FPA_RNDN);
        fpa_div(alpha, next, rr, FPA_RNDN);
        fpa_swap(rr, next);
        require(fpa_get_at(residual, rr, 0, FPA_RNDN));
        if (mpfr_zero_p(residual)) break;
        fpa_fma(d, alpha, d, r, FPA_RNDN);
    }
    require(fpa_get_mpfr(array_named(run, "product")->numbers, x, FPA_RNDN));
    require(fpa_get_mpfr(vector + side, d, FPA_RNDN));
}

static void by_views(struct run *run)
{
    solve_by_fpa(run, false);
}

static void by_indices(struct run *run)
{
    solve_by_fpa(run, true);
}

/* MPFR's work arrays are made with the inputs, outside its time. */
static void prepare(struct run *run)
{
    sparse_program.prepare(run);
    add_numbers(run, MOST_ARRAYS - 1, "work", 2 * run->sizes.size * run->sizes.size + 4, run->sizes.bits);
    run->arrays[MOST_ARRAYS - 1].is_scratch = true;
}

static const struct program gradients = {
    .small = {.size = 9, .steps = 3, .bits = 256},
    .full = {.size = 384, .steps = 50, .bits = 256},
    .prepare = prepare,
};

const struct port stencil_port = {"cg-stencil", &gradients, .by_fpa = by_views, by_mpfr, by_exact_dots};
const struct port sparse_port = {"cg-sparse", &gradients, .by_fpa = by_indices, by_mpfr, by_exact_dots};
