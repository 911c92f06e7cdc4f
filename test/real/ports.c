/* Programs that people write with MPFR, each beside its port, bit for bit. */
#include <math.h>
#include <stdlib.h>

#include "harness/random.h"
#include "harness/small_arrays.h"
#include "harness/values.h"

/* In (-2, 2). */
static mpfr_t *random_values(size_t count, fpa_prec_t prec)
{
    mpfr_t *values = new_values(count, prec);
    for (size_t i = 0; i < count; i++) {
        random_significand(values[i], random_between(-2, 1));
        if (random_coin()) mpfr_neg(values[i], values[i], MPFR_RNDN);
    }
    return values;
}

static void upload_matrix(fpa_ptr r, mpfr_t *values, size_t rows, size_t cols)
{
    CALL(fpa_init_matrix(r, rows, cols, mpfr_get_prec(values[0])));
    CALL(fpa_set_mpfr(r, values, FPA_RNDN));
}

/* ---- Mandelbrot ---- */

enum { PIXEL_PREC = 160, HEIGHT = 9, WIDTH = 13, PIXELS = HEIGHT * WIDTH, MOST_STEPS = 60 };

static unsigned long escape_count(mpfr_ptr x, mpfr_ptr y, mpfr_srcptr re, mpfr_srcptr im)
{
    mpfr_t xx, yy, norm;
    mpfr_inits2(PIXEL_PREC, xx, yy, norm, (mpfr_ptr)NULL);
    mpfr_set_zero(x, 1);
    mpfr_set_zero(y, 1);
    unsigned long count = 0;
    for (; count < MOST_STEPS; count++) {
        mpfr_sqr(xx, x, MPFR_RNDN);
        mpfr_sqr(yy, y, MPFR_RNDN);
        mpfr_add(norm, xx, yy, MPFR_RNDN);
        if (mpfr_cmp_ui(norm, 4) > 0) break;
        mpfr_mul(y, x, y, MPFR_RNDN);
        mpfr_mul_2si(y, y, 1, MPFR_RNDN);
        mpfr_add(y, y, im, MPFR_RNDN);
        mpfr_sub(x, xx, yy, MPFR_RNDN);
        mpfr_add(x, x, re, MPFR_RNDN);
    }
    mpfr_clears(xx, yy, norm, (mpfr_ptr)NULL);
    return count;
}

static void escape_counts(fpa_ptr count, fpa_ptr x, fpa_ptr y, fpa_srcptr re, fpa_srcptr im)
{
    fpa_t xx, yy, norm, four, escaped;
    fpa_loop_t step;
    CALL(fpa_init_temp(xx, PIXEL_PREC));
    CALL(fpa_init_temp(yy, PIXEL_PREC));
    CALL(fpa_init_temp(norm, PIXEL_PREC));
    CALL(fpa_init_temp(escaped, 1));
    INIT_ARRAY(four, 4);
    CALL(fpa_set_zero(x, 1));
    CALL(fpa_set_zero(y, 1));
    CALL(fpa_set_zero(count, 1));
    CALL(fpa_loop_begin(step));
    CALL(fpa_sqr(xx, x, FPA_RNDN));
    CALL(fpa_sqr(yy, y, FPA_RNDN));
    CALL(fpa_add(norm, xx, yy, FPA_RNDN));
    CALL(fpa_greater(escaped, norm, four));
    CALL(fpa_break_if(escaped));
    CALL(fpa_mul(y, x, y, FPA_RNDN));
    CALL(fpa_mul_2si(y, y, 1, FPA_RNDN));
    CALL(fpa_add(y, y, im, FPA_RNDN));
    CALL(fpa_sub(x, xx, yy, FPA_RNDN));
    CALL(fpa_add(x, x, re, FPA_RNDN));
    CALL(fpa_add_ui(count, count, 1, FPA_RNDN));
    CALL(fpa_loop_end(step));
    CALL(fpa_loop_run(step, MOST_STEPS));
    fpa_loop_clear(step);
    CLEAR(xx, yy, norm, four, escaped);
}

START_TEST(mandelbrot_pixels_stop_one_by_one)
{
    mpfr_t *res = new_values(WIDTH, PIXEL_PREC), *ims = new_values(HEIGHT, PIXEL_PREC);
    mpfr_t *xs = new_values(PIXELS, PIXEL_PREC), *ys = new_values(PIXELS, PIXEL_PREC), *counts = new_values(PIXELS, 32);
    for (int i = 0; i < WIDTH; i++) mpfr_set_d(res[i], -2.1 + 0.21 * i, MPFR_RNDN);
    for (int i = 0; i < HEIGHT; i++) mpfr_set_d(ims[i], -0.23 + 0.15 * i, MPFR_RNDN);
    int inside = 0;
    for (int i = 0; i < PIXELS; i++) {
        const unsigned long count = escape_count(xs[i], ys[i], res[i % WIDTH], ims[i / WIDTH]);
        mpfr_set_ui(counts[i], count, MPFR_RNDN);
        inside += count == MOST_STEPS;
    }
    EXPECT(inside > 10 && inside < PIXELS - 10, "%d pixels are inside the set", inside);

    fpa_t re, im, x, y, count;
    upload_matrix(re, res, 1, WIDTH);
    upload_matrix(im, ims, HEIGHT, 1);
    CALL(fpa_init_matrix(x, HEIGHT, WIDTH, PIXEL_PREC));
    CALL(fpa_init_matrix(y, HEIGHT, WIDTH, PIXEL_PREC));
    CALL(fpa_init_matrix(count, HEIGHT, WIDTH, 32));
    escape_counts(count, x, y, re, im);
    expect_values(count, counts, "the escape counts");
    expect_values(x, xs, "the last real parts");
    expect_values(y, ys, "the last imaginary parts");
    CLEAR(re, im, x, y, count);
    free_values(res, WIDTH);
    free_values(ims, HEIGHT);
    free_values(xs, PIXELS);
    free_values(ys, PIXELS);
    free_values(counts, PIXELS);
}
END_TEST

/* ---- Gauss-Legendre ---- */

enum { NODE_PREC = 256, DEGREE = 20, MOST_NEWTON_STEPS = 30, TOLERANCE_EXPONENT = -200 };

/* Returns the number of the step that was small enough. */
static unsigned long refine_node(mpfr_ptr x)
{
    mpfr_t p, q, t, dx;
    mpfr_inits2(NODE_PREC, p, q, t, dx, (mpfr_ptr)NULL);
    unsigned long step = 0;
    for (; step < MOST_NEWTON_STEPS; step++) {
        mpfr_set_ui(p, 1, MPFR_RNDN);
        mpfr_set_ui(q, 0, MPFR_RNDN);
        for (unsigned long k = 0; k < DEGREE; k++) {
            mpfr_mul_ui(t, x, 2 * k + 1, MPFR_RNDN);
            mpfr_mul_ui(q, q, k, MPFR_RNDN);
            mpfr_fms(q, t, p, q, MPFR_RNDN);
            mpfr_div_ui(q, q, k + 1, MPFR_RNDN);
            mpfr_swap(p, q);
        }
        mpfr_fms(q, x, p, q, MPFR_RNDN);
        mpfr_mul_ui(q, q, DEGREE, MPFR_RNDN);
        mpfr_sqr(t, x, MPFR_RNDN);
        mpfr_sub_ui(t, t, 1, MPFR_RNDN);
        mpfr_mul(dx, p, t, MPFR_RNDN);
        mpfr_div(dx, dx, q, MPFR_RNDN);
        mpfr_sub(x, x, dx, MPFR_RNDN);
        mpfr_abs(dx, dx, MPFR_RNDN);
        if (mpfr_cmp_ui_2exp(dx, 1, TOLERANCE_EXPONENT) < 0) break;
    }
    mpfr_clears(p, q, t, dx, (mpfr_ptr)NULL);
    return step;
}

static void refine_nodes(fpa_ptr x, fpa_ptr step)
{
    fpa_t p, q, t, dx, k, factor, done, tolerance;
    fpa_loop_t newton;
    const fpa_ptr reals[] = {p, q, t, dx}, integers[] = {k, factor, done};
    for (size_t i = 0; i < LENGTH(reals); i++) CALL(fpa_init_temp(reals[i], NODE_PREC));
    for (size_t i = 0; i < LENGTH(integers); i++) CALL(fpa_init_temp(integers[i], 32));
    INIT_ARRAY(tolerance, ldexp(1, TOLERANCE_EXPONENT));
    CALL(fpa_loop_begin(newton));
    CALL(fpa_pass(step));
    CALL(fpa_fill_ui(p, 1, FPA_RNDN));
    CALL(fpa_fill_ui(q, 0, FPA_RNDN));
    CALL(fpa_repeat_begin(DEGREE));
    CALL(fpa_pass(k));
    CALL(fpa_mul_2si(factor, k, 1, FPA_RNDN));
    CALL(fpa_add_ui(factor, factor, 1, FPA_RNDN));
    CALL(fpa_mul(t, x, factor, FPA_RNDN));
    CALL(fpa_mul(q, q, k, FPA_RNDN));
    CALL(fpa_fms(q, t, p, q, FPA_RNDN));
    CALL(fpa_add_ui(factor, k, 1, FPA_RNDN));
    CALL(fpa_div(q, q, factor, FPA_RNDN));
    CALL(fpa_swap(p, q));
    CALL(fpa_repeat_end());
    CALL(fpa_fms(q, x, p, q, FPA_RNDN));
    CALL(fpa_mul_ui(q, q, DEGREE, FPA_RNDN));
    CALL(fpa_sqr(t, x, FPA_RNDN));
    CALL(fpa_sub_ui(t, t, 1, FPA_RNDN));
    CALL(fpa_mul(dx, p, t, FPA_RNDN));
    CALL(fpa_div(dx, dx, q, FPA_RNDN));
    CALL(fpa_sub(x, x, dx, FPA_RNDN));
    CALL(fpa_abs(dx, dx, FPA_RNDN));
    CALL(fpa_less(done, dx, tolerance));
    CALL(fpa_break_if(done));
    CALL(fpa_loop_end(newton));
    CALL(fpa_loop_run(newton, MOST_NEWTON_STEPS));
    fpa_loop_clear(newton);
    CLEAR(p, q, t, dx, k, factor, done, tolerance);
}

START_TEST(newton_finds_the_gauss_legendre_nodes)
{
    mpfr_t *nodes = new_values(DEGREE, NODE_PREC), *steps = new_values(DEGREE, 32);
    for (int i = 0; i < DEGREE; i++) {
        mpfr_const_pi(nodes[i], MPFR_RNDN);
        mpfr_mul_d(nodes[i], nodes[i], (i + 0.75) / (DEGREE + 0.5), MPFR_RNDN);
        mpfr_cos(nodes[i], nodes[i], MPFR_RNDN);
    }
    fpa_t x, step;
    upload(x, nodes, DEGREE, NODE_PREC);
    CALL(fpa_init(step, DEGREE, 32));
    refine_nodes(x, step);
    for (int i = 0; i < DEGREE; i++) mpfr_set_ui(steps[i], refine_node(nodes[i]), MPFR_RNDN);
    EXPECT(fabs(mpfr_get_d(nodes[0], MPFR_RNDN) - 0.9931285991850949) < 1e-15, "the last node is %Rg", nodes[0]);
    expect_values(x, nodes, "the nodes");
    expect_values(step, steps, "the counts of steps");
    CLEAR(x, step);
    free_values(nodes, DEGREE);
    free_values(steps, DEGREE);
}
END_TEST

/* ---- The rest run as plain calls first, and then as a recording ---- */

static void begin_if(bool recorded, fpa_loop_ptr loop)
{
    if (recorded) CALL(fpa_loop_begin(loop));
}

static void run_if(bool recorded, fpa_loop_ptr loop, uint64_t iterations)
{
    if (!recorded) return;
    CALL(fpa_loop_end(loop));
    CALL(fpa_loop_run(loop, iterations));
    fpa_loop_clear(loop);
}

START_TEST(horner_slides_over_its_coefficients)
{
    enum { PREC = 384, TERMS = 25, POINTS = 70 };
    const bool recorded = _i;
    mpfr_t *coefficients = random_values(TERMS, 300), *points = random_values(POINTS, PREC);
    mpfr_t *sums = new_values(POINTS, PREC);
    for (int i = 0; i < POINTS; i++) {
        mpfr_set_zero(sums[i], 1);
        for (int k = TERMS - 1; k >= 0; k--) mpfr_fma(sums[i], sums[i], points[i], coefficients[k], MPFR_RNDN);
    }

    fpa_t all, c, x, sum;
    fpa_loop_t loop;
    upload(all, coefficients, TERMS, 300);
    upload(x, points, POINTS, PREC);
    CALL(fpa_init(sum, POINTS, PREC));
    CALL(fpa_set_zero(sum, 1));
    CALL(fpa_init_view(c, all, TERMS - 1, 1, 1));
    begin_if(recorded, loop);
    for (int k = 0; k < (recorded ? 1 : TERMS); k++) {
        CALL(fpa_fma(sum, sum, x, c, FPA_RNDN));
        CALL(fpa_advance(c, -1));
    }
    run_if(recorded, loop, TERMS);
    expect_values(sum, sums, "the polynomial");
    CLEAR(all, c, x, sum);
    free_values(coefficients, TERMS);
    free_values(points, POINTS);
    free_values(sums, POINTS);
}
END_TEST

/* Intervals are pairs of neighbours, the lower end first. */
START_TEST(interval_products_round_outward)
{
    enum { PREC = 113, INTERVALS = 90, ENDS = 2 * INTERVALS };
    const bool recorded = _i;
    mpfr_t *as = random_values(ENDS, PREC), *bs = random_values(ENDS, PREC), *products = new_values(ENDS, PREC);
    mpfr_t corner;
    mpfr_init2(corner, PREC);
    for (int i = 0; i < ENDS; i += 2) {
        if (mpfr_greater_p(as[i], as[i + 1])) mpfr_swap(as[i], as[i + 1]);
        if (mpfr_greater_p(bs[i], bs[i + 1])) mpfr_swap(bs[i], bs[i + 1]);
        for (int k = 0; k < 4; k++) {
            mpfr_mul(corner, as[i + k / 2], bs[i + k % 2], MPFR_RNDD);
            mpfr_min(products[i], products[i], corner, MPFR_RNDD);
            mpfr_mul(corner, as[i + k / 2], bs[i + k % 2], MPFR_RNDU);
            mpfr_max(products[i + 1], products[i + 1], corner, MPFR_RNDU);
        }
    }

    fpa_t a, b, r, t, a_end[2], b_end[2], r_end[2];
    fpa_loop_t loop;
    upload(a, as, ENDS, PREC);
    upload(b, bs, ENDS, PREC);
    CALL(fpa_init(r, ENDS, PREC));
    CALL(recorded ? fpa_init_temp(t, PREC) : fpa_init(t, INTERVALS, PREC));
    for (size_t end = 0; end < 2; end++) {
        CALL(fpa_init_view(a_end[end], a, end, INTERVALS, 2));
        CALL(fpa_init_view(b_end[end], b, end, INTERVALS, 2));
        CALL(fpa_init_view(r_end[end], r, end, INTERVALS, 2));
    }
    begin_if(recorded, loop);
    for (int k = 0; k < 4; k++) {
        CALL(fpa_mul(t, a_end[k / 2], b_end[k % 2], FPA_RNDD));
        CALL(fpa_min(r_end[0], r_end[0], t, FPA_RNDD));
        CALL(fpa_mul(t, a_end[k / 2], b_end[k % 2], FPA_RNDU));
        CALL(fpa_max(r_end[1], r_end[1], t, FPA_RNDU));
    }
    run_if(recorded, loop, 1);
    expect_values(r, products, "the ends of the products");
    CLEAR(a, b, r, t, a_end[0], a_end[1], b_end[0], b_end[1], r_end[0], r_end[1]);
    mpfr_clear(corner);
    free_values(as, ENDS);
    free_values(bs, ENDS);
    free_values(products, ENDS);
}
END_TEST

/* A step of elimination: the first column times the first row goes to the block beside them. */
START_TEST(a_rank_one_update_broadcasts_a_row_and_a_column)
{
    enum { PREC = 384, ROWS = 8, COLS = 12, COUNT = ROWS * COLS };
    const bool recorded = _i;
    mpfr_t *entries = random_values(COUNT, PREC);
    fpa_t a, column, row, rest;
    fpa_loop_t loop;
    upload_matrix(a, entries, ROWS, COLS);
    for (int i = 1; i < ROWS; i++)
        for (int j = 1; j < COLS; j++)
            mpfr_fma(entries[i * COLS + j], entries[i * COLS], entries[j], entries[i * COLS + j], MPFR_RNDN);

    CALL(fpa_init_block(column, a, 1, 0, ROWS - 1, 1));
    CALL(fpa_init_block(row, a, 0, 1, 1, COLS - 1));
    CALL(fpa_init_block(rest, a, 1, 1, ROWS - 1, COLS - 1));
    begin_if(recorded, loop);
    CALL(fpa_fma(rest, column, row, rest, FPA_RNDN));
    run_if(recorded, loop, 1);
    expect_values(a, entries, "the matrix");
    CLEAR(a, column, row, rest);
    free_values(entries, COUNT);
}
END_TEST

void add_tests(TCase *tests)
{
    if (in_shard(0)) tcase_add_test(tests, mandelbrot_pixels_stop_one_by_one);
    if (in_shard(1)) tcase_add_test(tests, newton_finds_the_gauss_legendre_nodes);
    if (in_shard(2)) tcase_add_loop_test(tests, horner_slides_over_its_coefficients, 0, 2);
    if (in_shard(3)) tcase_add_loop_test(tests, interval_products_round_outward, 0, 2);
    if (in_shard(2)) tcase_add_loop_test(tests, a_rank_one_update_broadcasts_a_row_and_a_column, 0, 2);
}
