/* Recorded loops that hold huge integers, against the same loops written with GMP. */
#include "harness/integer/huge_integers.h"
#include "harness/integer/integer_loops.h"
#include "harness/integer/modular_trial.h"
#include "harness/random.h"
#include "harness/small_arrays.h"
#include "harness/values.h"

enum { COUNT = 5, BITS = GROUP_BITS_MAX + 77 };

static mpz_t *uniform_integers(size_t count, long bits)
{
    mpz_t *values = new_integers(count);
    for (size_t n = 0; n < count; n++) random_uniform(values[n], bits);
    return values;
}

/* The elements take 0 to 3 steps. One that has broken must not divide by its zero, and the run must end when all have.
 */
START_TEST(euclid_with_two_results_and_a_break)
{
    enum { PART = BITS / 5 };
    static const int steps[COUNT] = {2, 0, 3, 1, 2};
    mpz_t *gcds = uniform_integers(COUNT, PART), *a = new_integers(COUNT), *b = new_integers(COUNT);
    mpz_t *sums = new_integers(COUNT), *zeros = new_integers(COUNT);
    mpz_t q;
    mpz_init(q);
    for (size_t n = 0; n < COUNT; n++) {
        mpz_set(a[n], gcds[n]);
        for (int step = 0; step < steps[n]; step++) {
            random_full_integer(q, PART);
            mpz_add(sums[n], sums[n], q);
            mpz_addmul(b[n], a[n], q);
            mpz_swap(a[n], b[n]);
        }
    }
    mpz_clear(q);
    mpa_t x, y, sum, quotient, remainder;
    upload_integers(x, a, COUNT, BITS);
    upload_integers(y, b, COUNT, BITS);
    CALL(mpa_init(sum, COUNT, BITS));
    CALL(mpa_init_temp(quotient, BITS));
    CALL(mpa_init_temp(remainder, BITS));
    CALL(fpa_loop_begin(recorded));
    break_where(y, 0);
    CALL(mpa_divrem(quotient, remainder, x, y));
    CALL(mpa_add(sum, sum, quotient));
    CALL(mpa_set(x, y));
    CALL(mpa_set(y, remainder));
    end_and_run(UINT64_C(1) << 40, 1);

    expect_huge(x, gcds, "the gcd");
    expect_huge(y, zeros, "the last remainder");
    expect_huge(sum, sums, "the sum of the quotients");
    expect_raised(0, "the loop");
    CLEAR_INTEGERS(x, y, sum, quotient, remainder);
    mpz_t *const vectors[] = {gcds, a, b, sums, zeros};
    for (size_t i = 0; i < LENGTH(vectors); i++) free_integers(vectors[i], COUNT);
}
END_TEST

/* The inner loop halves until a number is odd. Each run starts the elements that had broken again. */
START_TEST(collatz_with_nested_breaks)
{
    enum { PASSES = 3, MOST_HALVINGS = 4, RUNS = 2 };
    mpz_t *a = uniform_integers(COUNT, BITS - 16);
    mpz_set_ui(a[1], 5);
    mpz_set_ui(a[3], 64);
    double halvings[COUNT] = {0};
    mpa_t x, zeros;
    fpa_t counter;
    upload_integers(x, a, COUNT, BITS);
    init_doubles(counter, halvings, COUNT);
    CALL(mpa_init_temp(zeros, 20));
    CALL(fpa_loop_begin(recorded));
    CALL(fpa_repeat_begin(MOST_HALVINGS));
    CALL(mpa_scan1(zeros, x));
    break_where(zeros, 0);
    CALL(mpa_div_2exp(x, x, 1));
    CALL(fpa_add_ui(counter, counter, 1, FPA_RNDN));
    CALL(fpa_repeat_end());
    CALL(fpa_add_ui(counter, counter, 100, FPA_RNDN));
    break_where(x, 1);
    CALL(mpa_mul_ui(x, x, 3));
    CALL(mpa_add_ui(x, x, 1));
    end_and_run(PASSES, RUNS);

    for (size_t n = 0; n < RUNS * COUNT; n++) {
        mpz_ptr z = a[n % COUNT];
        for (int pass = 0; pass < PASSES; pass++) {
            const long halved = smaller(MOST_HALVINGS, (long)mpz_scan1(z, 0));
            halvings[n % COUNT] += (double)halved + 100;
            mpz_fdiv_q_2exp(z, z, halved);
            if (mpz_cmp_ui(z, 1) == 0) break;
            mpz_mul_ui(z, z, 3);
            mpz_add_ui(z, z, 1);
        }
    }
    expect_raised(expect_huge(x, a, "the last term"), "the loop");
    expect_doubles(counter, halvings, COUNT, __FILE__, __LINE__);
    CLEAR_INTEGERS(x, zeros);
    fpa_clear(counter);
    free_integers(a, COUNT);
}
END_TEST

START_TEST(sliding_views)
{
    try_sliding_views((struct horner){.count = COUNT,
                                      .terms = 3,
                                      .digits = 3,
                                      .term_bits = BITS,
                                      .point_bits = 3000,
                                      .value_bits = BITS + 2 * 3000 - 9,
                                      .draw = uniform_integers});
}
END_TEST

/* Element n makes n passes of the inner loop, or all of them, and each writes a row. So rows are skipped, the view must
 * still move as far as the whole loop takes it, and element 0 never writes its temporary, which then reads as 0. */
START_TEST(a_break_skips_writes_but_not_slides)
{
    enum { INNER = 3, PASSES = 2, ROWS = PASSES * INNER, SEED = 9 };
    mpz_t *expected = new_integers(ROWS * COUNT), *sums = new_integers(COUNT);
    mpa_t table, row, sum, drawn, number;
    fpa_t index, pass;
    init_integer_ones(table, ROWS * COUNT, BITS);
    CALL(mpa_init_view(row, table, 0, COUNT, 1));
    CALL(mpa_init(sum, COUNT, BITS + 8));
    CALL(mpa_init_temp(drawn, BITS));
    CALL(mpa_init_temp(number, BITS));
    CALL(fpa_init_temp(index, SMALL_PREC));
    CALL(fpa_init_temp(pass, SMALL_PREC));
    CALL(fpa_loop_begin(recorded));
    CALL(fpa_repeat_begin(INNER));
    CALL(fpa_index(index));
    CALL(fpa_pass(pass));
    CALL(fpa_sub(index, index, pass, FPA_RNDN));
    CALL(fpa_get_mpa(number, index, FPA_RNDN));
    break_where(number, 0);
    CALL(mpa_urandom(drawn, SEED));
    CALL(mpa_shift_right(row, drawn, number));
    CALL(mpa_advance(row, COUNT));
    CALL(fpa_repeat_end());
    CALL(mpa_add(sum, sum, drawn));
    CALL(fpa_pass(pass));
    CALL(fpa_get_mpa(number, pass, FPA_RNDN));
    CALL(mpa_add(sum, sum, number));
    CALL(mpa_fill_ui(drawn, 7));
    end_and_run(PASSES, 1);

    for (size_t n = 0; n < COUNT; n++) {
        predict_urandom(sums[n], SEED, n, BITS);
        for (size_t i = 0; i < ROWS; i++) {
            set_ones(expected[i * COUNT + n], BITS);
            if (i % INNER < n) mpz_fdiv_q_2exp(expected[i * COUNT + n], sums[n], n - i % INNER);
        }
        mpz_mul_ui(sums[n], sums[n], n ? PASSES : 0);
        mpz_add_ui(sums[n], sums[n], PASSES * (PASSES - 1) / 2);
    }
    expect_huge(table, expected, "the rows");
    expect_huge(sum, sums, "the sum of the temporaries");
    expect_raised(0, "the loop");
    CLEAR_INTEGERS(table, row, sum, drawn, number);
    CLEAR(index, pass);
    free_integers(expected, ROWS * COUNT);
    free_integers(sums, COUNT);
}
END_TEST

START_TEST(floats_and_integers_in_one_loop)
{
    mpz_t *a = uniform_integers(COUNT, BITS);
    try_floats_and_integers(a, COUNT, BITS, SMALL_PREC, 2);
    free_integers(a, COUNT);
}
END_TEST

/* The loop has the shape of a matrix, so a temporary has an integer for each of its elements. Element n adds its
 * column's integer n times, or in every pass. */
START_TEST(a_loop_over_a_matrix_breaks_by_element)
{
    enum { ROWS = 2, COLS = 3, PASSES = 4 };
    mpz_t *values = new_integers(COLS);
    for (long n = 0; n < COLS; n++) set_near_power(values[n], BITS - 10 + n, n);
    mpa_t x, t;
    fpa_t left, sum, term;
    upload_integers(x, values, COLS, BITS);
    init_counting(left, ROWS, COLS, 0);
    init_counting(sum, ROWS, COLS, 10);
    CALL(mpa_init_temp(t, BITS));
    CALL(fpa_init_temp(term, SMALL_PREC));
    CALL(fpa_loop_begin(recorded));
    CALL(fpa_get_mpa(t, left, FPA_RNDN));
    break_where(t, 0);
    CALL(fpa_sub_ui(left, left, 1, FPA_RNDN));
    CALL(mpa_div_2exp(t, x, BITS - 10));
    CALL(fpa_set_mpa(term, t, FPA_RNDN));
    CALL(fpa_add(sum, sum, term, FPA_RNDN));
    end_and_run(PASSES, 1);

    EXPECT_ARRAY(left, 0, 0, 0, 0, 0, 1);
    EXPECT_ARRAY(sum, 10, 11 + 2, 12 + 2 * 4, 13 + 3, 14 + 4 * 2, 15 + 4 * 4);
    expect_raised(0, "the loop");
    CLEAR_INTEGERS(x, t);
    CLEAR(left, sum, term);
    free_integers(values, COLS);
}
END_TEST

/* Only the moduli are too wide for the batch kernels. The elements that break at once have no inverse, and would
 * overflow; the others keep their own moduli. */
START_TEST(broken_elements_raise_no_flag_in_modular_calls)
{
    enum { M_BITS = GROUP_MODULUS_BITS_MAX + 1, PASSES = 2 };
    mpz_t *moduli = uniform_integers(COUNT, M_BITS), *a = new_integers(COUNT);
    for (size_t n = 0; n < COUNT; n++) {
        mpz_setbit(moduli[n], 0);
        if (n % 2) set_near_power(a[n], M_BITS / 3 + (long)n, 0);
    }
    mpa_t x, inverse;
    mpa_mod_t m;
    upload_integers(x, a, COUNT, M_BITS);
    init_moduli(m, moduli, COUNT, M_BITS);
    CALL(mpa_init_temp(inverse, M_BITS));
    CALL(fpa_loop_begin(recorded));
    break_where(x, 0);
    CALL(mpa_invert(inverse, x, m));
    CALL(mpa_sub_ui(x, x, 1));
    CALL(mpa_add_ui(x, x, 1));
    CALL(mpa_sqrmod(x, inverse, m));
    CALL(mpa_addmod(x, x, x, m));
    mpa_mod_clear(m); /* the loop keeps what it needs */
    end_and_run(PASSES, 1);

    for (size_t n = 1; n < COUNT; n += 2) {
        for (int pass = 0; pass < PASSES; pass++) {
            modular_oracle(INVERT, a[n], a[n], a[n], moduli[n], M_BITS);
            modular_oracle(SQRMOD, a[n], a[n], a[n], moduli[n], M_BITS);
            modular_oracle(ADDMOD, a[n], a[n], a[n], moduli[n], M_BITS);
        }
    }
    expect_huge(x, a, "the last term");
    expect_raised(0, "the loop");
    CLEAR_INTEGERS(x, inverse);
    free_integers(a, COUNT);
    free_integers(moduli, COUNT);
}
END_TEST

void add_tests(TCase *tests)
{
    const TTest *const written[] = {euclid_with_two_results_and_a_break,
                                    collatz_with_nested_breaks,
                                    sliding_views,
                                    a_break_skips_writes_but_not_slides,
                                    floats_and_integers_in_one_loop,
                                    a_loop_over_a_matrix_breaks_by_element,
                                    broken_elements_raise_no_flag_in_modular_calls};
    size_t jobs = 0;
    for (size_t i = 0; i < LENGTH(written); i++) add_job(tests, written[i], 0, &jobs);
}
