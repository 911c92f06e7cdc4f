/* Families of hard matrix products. Each changes a random one. */
#include <string.h>

#include "harness/linalg/product_trial.h"

enum { GRADE = 5000 };

static void change_all(struct product_case *product, void (*change)(mpfr_ptr x))
{
    const struct matrix all[] = {product->a, product->b, product->c};
    for (size_t n = 0; n < LENGTH(all); n++)
        for (size_t i = 0; i < count_of(all[n]); i++) change(all[n].values[i]);
}

static void scale(mpfr_ptr x, long shift)
{
    if (is_ordinary(x)) mpfr_set_exp(x, larger(DEFAULT_EMIN, smaller(DEFAULT_EMAX, mpfr_get_exp(x) + shift)));
}

static void scale_row(struct matrix m, size_t row, long shift)
{
    for (size_t j = 0; j < m.cols; j++) scale(entry(m, row, j), shift);
}

static void scale_column(struct matrix m, size_t col, long shift)
{
    for (size_t i = 0; i < m.rows; i++) scale(entry(m, i, col), shift);
}

static void leave_random(struct product_case *product)
{
    (void)product;
}

static void set_small_integer(mpfr_ptr x)
{
    mpfr_set_si(x, random_between(-3, 3), MPFR_RNDZ);
}

static void small_integers(struct product_case *product)
{
    change_all(product, set_small_integer);
}

static void set_wide_integer(mpfr_ptr x)
{
    set_uniform(x, mpfr_get_prec(x) - random_between(0, 9));
    mpfr_trunc(x, x);
}

static void wide_integers(struct product_case *product)
{
    change_all(product, set_wide_integer);
}

static void set_pattern(mpfr_ptr x)
{
    random_significand(x, random_between(-70, 70));
    mpfr_mul_si(x, x, random_sign(), MPFR_RNDN);
}

static void patterns(struct product_case *product)
{
    change_all(product, set_pattern);
}

static void grade(mpfr_ptr x)
{
    scale(x, random_between(-GRADE, GRADE));
}

static void graded_entries(struct product_case *product)
{
    change_all(product, grade);
}

static void graded_lines(struct product_case *product)
{
    for (size_t i = 0; i < product->c.rows; i++) {
        const long shift = random_between(-GRADE, GRADE);
        scale_row(product->a, i, shift);
        scale_row(product->c, i, shift);
    }
    for (size_t j = 0; j < product->c.cols; j++) {
        const long shift = random_between(-GRADE, GRADE);
        scale_column(product->b, j, shift);
        scale_column(product->c, j, shift);
    }
}

/* The terms are as they were, and only the factors are graded. */
static void graded_inner_index(struct product_case *product)
{
    const long most = random_coin() ? GRADE : DEFAULT_EMAX - 4;
    for (size_t k = 0; k < product->a.cols; k++) {
        const long shift = random_between(-most, most);
        scale_column(product->a, k, shift);
        scale_row(product->b, k, -shift);
    }
}

/* Entries fall off from the diagonal as exp(-(i - j)^2 / 3), so only a band of each entry's terms matters. */
static void gaussian_kernel(struct product_case *product)
{
    const struct matrix all[] = {product->a, product->b, product->c};
    for (size_t n = 0; n < LENGTH(all); n++)
        for (size_t i = 0; i < count_of(all[n]); i++) {
            const long distance = (long)(i / all[n].cols) - (long)(i % all[n].cols);
            scale(all[n].values[i], -distance * distance / 2);
        }
}

/* Gauss-Jordan in place, without pivoting. */
static void invert(struct matrix m)
{
    mpfr_t factor;
    mpfr_init2(factor, m.prec);
    for (size_t k = 0; k < m.rows; k++) {
        mpfr_set(factor, entry(m, k, k), MPFR_RNDN);
        mpfr_set_ui(entry(m, k, k), 1, MPFR_RNDN);
        for (size_t j = 0; j < m.cols; j++) mpfr_div(entry(m, k, j), entry(m, k, j), factor, MPFR_RNDN);
        for (size_t i = 0; i < m.rows; i++) {
            if (i == k) continue;
            mpfr_neg(factor, entry(m, i, k), MPFR_RNDN);
            mpfr_set_zero(entry(m, i, k), 1);
            for (size_t j = 0; j < m.cols; j++)
                mpfr_fma(entry(m, i, j), factor, entry(m, k, j), entry(m, i, j), MPFR_RNDN);
        }
    }
    mpfr_clear(factor);
}

/* An addend takes the identity away. */
static void times_inverse(struct product_case *product)
{
    const size_t n = product->c.rows;
    const struct term_shape shape = {product->c.prec, product->a.prec, product->b.prec};
    free_product(product);
    *product = random_product(product->kind, shape, (struct extent){n, n, n});
    const struct matrix inverse = new_matrix(n, n, shape.b + 64);
    for (size_t i = 0; i < n; i++) scale(entry(product->a, i, i), 8);
    for (size_t i = 0; i < n * n; i++) mpfr_set(inverse.values[i], product->a.values[i], MPFR_RNDN);
    invert(inverse);
    for (size_t i = 0; i < n * n; i++) {
        mpfr_set(product->b.values[i], inverse.values[i], MPFR_RNDN);
        mpfr_set_si(product->c.values[i], i % (n + 1) ? 0 : product->kind == SUBMATMUL ? 1 : -1, MPFR_RNDN);
    }
    free_matrix(inverse);
}

static void less_its_rounding(struct product_case *product)
{
    const enum product_kind kind = product->kind == MATMUL ? SUBMATMUL : product->kind;
    product->kind = MATMUL;
    const struct matrix rounded = predict_product(product, random_mode());
    product->kind = kind;
    for (size_t i = 0; i < count_of(rounded); i++)
        mpfr_mul_si(product->c.values[i], rounded.values[i], kind == SUBMATMUL ? 1 : -1, MPFR_RNDN);
    free_matrix(rounded);
}

/* The inner index goes in pairs that cancel, from `first` on. */
static void cancel_in_pairs(struct product_case *product, size_t first)
{
    const struct matrix a = product->a, b = product->b;
    for (size_t k = first; k < a.cols; k += 2) {
        const size_t partner = k + 1 < a.cols ? k + 1 : k;
        for (size_t i = 0; i < a.rows; i++) mpfr_set(entry(a, i, partner), entry(a, i, k), MPFR_RNDN);
        for (size_t j = 0; j < b.cols; j++)
            mpfr_mul_si(entry(b, partner, j), entry(b, k, j), partner == k ? 0 : -1, MPFR_RNDN);
    }
}

/* What is left of each row is so far down that some need all the guard bits, and the first row several times more. */
static void deep_cancellation(struct product_case *product)
{
    const long prec = product->c.prec;
    cancel_in_pairs(product, 1);
    for (size_t i = 0; i < product->c.rows; i++) {
        const long depth = i == 0 ? 3 * prec + 350 : i % 2 ? random_between(40, 130) : random_between(100, 300 + prec);
        scale(entry(product->a, i, 0), -depth);
        scale_row(product->c, i, -depth);
    }
}

/* The first two terms make a breakpoint, the third is zero or breaks the tie, and the others cancel. */
static void ties(struct product_case *product)
{
    const struct matrix a = product->a, b = product->b, c = product->c;
    const long bits = smaller(a.prec, c.prec);
    mpz_t head;
    mpz_init(head);
    cancel_in_pairs(product, 3);
    for (size_t i = 0; i < c.rows; i++) {
        (random_coin() ? random_edge : random_pattern)(head, bits);
        set_significand(entry(a, i, 0), head, 0);
        mpfr_set_ui_2exp(entry(a, i, 1), 1, -c.prec - random_between(0, 2), MPFR_RNDN);
        scale(entry(a, i, 2), -c.prec - (i % 2 ? random_between(70, 120) : random_between(1, 400 + c.prec)));
    }
    for (size_t j = 0; j < c.cols; j++) {
        mpfr_set_si(entry(b, 0, j), random_sign(), MPFR_RNDN);
        mpfr_set_si(entry(b, 1, j), random_sign(), MPFR_RNDN);
        if (random_below(3) == 0) mpfr_set_zero(entry(b, 2, j), 1);
    }
    for (size_t i = 0; i < count_of(c); i++) {
        scale(c.values[i], -c.prec - random_between(1, 300));
        if (random_coin()) mpfr_set_zero(c.values[i], random_sign());
    }
    mpz_clear(head);
}

/* Each row is a number of c's precision, less a unit near the last guard bit, and terms under that bit that give back
 * more. So all that residues cut off is on one side, and it decides the rounding. The last term keeps them inexact. */
static void lost_bits(struct product_case *product)
{
    enum { GUARD = 96, SMALL_TERMS = 33, INNER = SMALL_TERMS + 3 };
    const size_t rows = product->c.rows;
    const struct term_shape shape = {product->c.prec, product->a.prec, product->b.prec};
    free_product(product);
    *product = random_product(MATMUL, shape, (struct extent){2 * rows + 1, INNER, 2});
    const struct matrix a = product->a, b = product->b;
    for (size_t i = 0; i < count_of(b); i++) {
        set_largest(b.values[i], i % 2 ? -1 : 1);
        mpfr_set_exp(b.values[i], 0);
        if (i < b.cols) mpfr_set_d(b.values[i], i % 2 ? -0.5 : 0.5, MPFR_RNDN);
    }

    /* Most rows stay random, so that scaling the inner index cannot even these out. */
    for (size_t i = 0; i < rows; i++) {
        const long unit = -shape.result - GUARD + 2 + (long)(i % 5);
        const int sign = random_sign();
        mpfr_set_d(entry(a, i, 0), 0.75, MPFR_RNDZ);
        mpfr_set_si_2exp(entry(a, i, 1), -sign, unit, MPFR_RNDN);
        for (size_t k = 2; k < INNER; k++) mpfr_set_si_2exp(entry(a, i, k), sign, unit - 5, MPFR_RNDN);
        scale(entry(a, i, INNER - 1), -shape.result - GUARD);
    }
}

static void shift_addend(mpfr_ptr c)
{
    const long prec = mpfr_get_prec(c);
    const long distances[] = {random_between(0, 200), prec + random_between(-8, 200), 2 * prec + random_between(0, 400),
                              random_between(0, DEFAULT_EMAX)};
    set_pattern(c);
    mpfr_set_exp(c, distances[random_below(LENGTH(distances))] * random_sign());
}

/* Integers give exact products, so that an addend far under them decides the rounding. */
static void far_addends(struct product_case *product)
{
    if (product->kind == MATMUL) product->kind = ADDMATMUL;
    if (random_coin()) small_integers(product);
    for (size_t i = 0; i < count_of(product->c); i++) shift_addend(product->c.values[i]);
}

static void thin_out(mpfr_ptr x)
{
    if (random_below(3)) mpfr_set_zero(x, random_sign());
}

static void sparse(struct product_case *product)
{
    change_all(product, thin_out);
}

/* Signs go by row and by column, so that many entries have only zeros of one sign for terms. */
static void triangular(struct product_case *product)
{
    const struct matrix a = product->a, b = product->b;
    for (size_t k = 0; k < a.cols; k++) {
        for (size_t i = 0; i < a.rows; i++) {
            if (k >= i) mpfr_set_zero(entry(a, i, k), 1);
            mpfr_setsign(entry(a, i, k), entry(a, i, k), i % 2, MPFR_RNDN);
        }
        for (size_t j = 0; j < b.cols; j++) {
            if (k < j) mpfr_set_zero(entry(b, k, j), 1);
            mpfr_setsign(entry(b, k, j), entry(b, k, j), j % 3 == 0 || (j == 4 && k == 0), MPFR_RNDN);
        }
    }
    for (size_t i = 0; i < count_of(product->c); i++) thin_out(product->c.values[i]);
}

/* The first row and the first column stay regular. */
static void special_values(struct product_case *product)
{
    const struct matrix a = product->a, b = product->b, c = product->c;
    if (random_coin()) small_integers(product);
    for (int n = 0; n < 3; n++) {
        const size_t row = 1 + random_below(a.rows - 1), col = 1 + random_below(b.cols - 1);
        set_special(entry(a, row, random_below(a.cols)));
        set_special(entry(b, random_below(b.rows), col));
    }
    for (size_t i = 1; i < count_of(c); i++)
        if (random_below(3) == 0) set_special(c.values[i]);
}

/* Rows and columns each take half of an end of the range, or a whole one, so that results overflow and underflow. */
static void ends_of_the_range(struct product_case *product)
{
    const long halves[] = {DEFAULT_EMAX / 2 + 1, DEFAULT_EMIN / 2, DEFAULT_EMAX, DEFAULT_EMIN, 0};
    const struct matrix c = product->c;
    if (random_coin()) ties(product);
    for (size_t i = 0; i < c.rows; i++) scale_row(product->a, i, halves[i % LENGTH(halves)] + random_between(-1, 1));
    for (size_t j = 0; j < c.cols; j++) scale_column(product->b, j, halves[j % LENGTH(halves)]);
    for (size_t i = 0; i < c.rows; i++)
        for (size_t j = 0; j < c.cols; j++)
            scale(entry(c, i, j), halves[i % LENGTH(halves)] + halves[j % LENGTH(halves)]);
}

/* The diagonal has the hard cases of dots. */
static void hard_dots(struct product_case *product)
{
    const size_t n = product->c.rows;
    const struct term_shape shape = {product->c.prec, product->a.prec, product->b.prec};
    const struct reduction cases = draw_cases(&term_families[random_below(term_family_count)], shape, n);
    free_product(product);
    product->c = new_matrix(n, n, shape.result);
    product->a = cases.a;
    product->b = transpose_of(cases.b);
    free_matrix(cases.b);
}

const struct matrix_family matrix_families[] = {
    {"random", leave_random, RARE_MULTIMODULAR, RARE_FAILED_ENTRY},
    {"small integers", small_integers, RARE_MULTIMODULAR, RARE_FAILED_ENTRY},
    {"wide integers", wide_integers, RARE_MULTIMODULAR, RARE_FAILED_ENTRY},
    {"patterns", patterns, RARE_MULTIMODULAR, 0},
    {"graded entries", graded_entries, 0, 0},
    {"graded rows and columns", graded_lines, RARE_MULTIMODULAR, 0},
    {"graded inner index", graded_inner_index, RARE_MULTIMODULAR, 0},
    {"a Gaussian kernel", gaussian_kernel, 0, 0},
    {"a matrix times its inverse", times_inverse, 0, 0},
    {"a product less its rounding", less_its_rounding, RARE_MULTIMODULAR, 0},
    {"deep cancellation", deep_cancellation, RARE_MULTIMODULAR | RARE_FAILED_ENTRY | RARE_MORE_PRIMES, 0},
    {"ties", ties, 0, 0},
    {"lost bits", lost_bits, 0, 0},
    {"far addends", far_addends, RARE_MULTIMODULAR, 0},
    {"sparse", sparse, 0, 0},
    {"triangular", triangular, RARE_MULTIMODULAR, 0},
    {"special values", special_values, 0, 0},
    {"ends of the range", ends_of_the_range, 0, 0},
    {"hard dots", hard_dots, 0, 0},
};
const size_t matrix_family_count = LENGTH(matrix_families);

const struct matrix_family *find_matrix_family(const char *name)
{
    for (size_t i = 0; i < LENGTH(matrix_families); i++)
        if (strcmp(matrix_families[i].name, name) == 0) return &matrix_families[i];
    fail_at(__FILE__, __LINE__, "there is no family \"%s\"", name);
}

struct product_case draw_product(const struct matrix_family *family, enum product_kind kind, struct term_shape shape,
                                 struct extent extent)
{
    struct product_case product = random_product(kind, shape, extent);
    family->change(&product);
    product.name = family->name;
    return product;
}
