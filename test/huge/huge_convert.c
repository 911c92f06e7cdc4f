/* Huge integers that come from something else, or become floats: fills, random bits, selections and conversions. */
#include <stdlib.h>

#include "harness/integer/huge_trial.h"
#include "harness/random.h"
#include "harness/real/import.h"
#include "harness/real/oracle.h"
#include "harness/real/plan.h"
#include "harness/small_arrays.h"
#include "harness/values.h"

enum { WIDEST = 2 * TILE_SPAN + ROW_SPAN, COUNT = 7 };

static size_t rounds(void)
{
    return by_effort(MODES, 14 * MODES);
}

START_TEST(fills_and_random_bits)
{
    for (size_t round = 0; round < rounds() / 2; round++) {
        start_huge_job("fill", round);
        const long bits = random_huge_width(WIDEST);
        const uint64_t word = random_word();
        mpz_t *expected = new_integers(COUNT);
        mpa_t x, reversed;
        init_integer_ones(x, COUNT, bits);
        CALL(mpa_init_view(reversed, x, COUNT - 1, (COUNT + 1) / 2, -2));
        CALL(mpa_fill_ui(x, word));
        for (size_t n = 0; n < COUNT; n++) mpz_set_ui(expected[n], word);
        expect_huge(x, expected, "mpa_fill_ui");

        random_integer(expected[0], bits);
        CALL(mpa_fill_mpz(reversed, expected[0]));
        for (size_t n = 2; n < COUNT; n += 2) mpz_set(expected[n], expected[0]);
        expect_huge(x, expected, "mpa_fill_mpz of a view");

        CALL(mpa_urandom(x, word));
        for (size_t n = 0; n < COUNT; n++) predict_urandom(expected[n], word, n, bits);
        expect_huge(x, expected, "mpa_urandom");

        CALL(mpa_urandom(reversed, ~word));
        for (size_t n = 0; 2 * n < COUNT; n++) predict_urandom(expected[COUNT - 1 - 2 * n], ~word, n, bits);
        expect_huge(x, expected, "mpa_urandom of a view");
        expect_raised(0, "a fill");
        CLEAR_INTEGERS(x, reversed);
        free_integers(expected, COUNT);
    }
}
END_TEST

/* ---- Selection ---- */

/* In odd rounds only values that are passed over are too wide for the result, and that is no overflow. */
START_TEST(selections)
{
    static const double conditions[] = {0.0, -0.0, 0.0, 1, -0x1p-900, __builtin_nan(""), __builtin_inf()};
    for (size_t round = 0; round < rounds(); round++) {
        start_huge_job("select", round);
        long bits[3];     /* a, b and the result */
        size_t counts[3]; /* a, b and the condition */
        for (size_t i = 0; i < 3; i++) {
            bits[i] = (i == round % 3 ? random_huge_width : random_mixed_width)(WIDEST);
            counts[i] = random_below(4) ? COUNT : 1;
        }
        const bool in_place = round % 3 < 2 && counts[round % 3] == COUNT && random_coin();
        if (in_place) bits[2] = bits[round % 3];
        mpz_t *values[] = {random_integers(counts[0], bits[0]), random_integers(counts[1], bits[1])};
        mpz_t *expected = new_integers(COUNT);
        mpfr_t *condition = new_values(counts[2], 100);
        for (size_t n = 0; n < COUNT; n++) {
            if (n < counts[2]) mpfr_set_d(condition[n], conditions[random_below(LENGTH(conditions))], MPFR_RNDN);
            const size_t side = mpfr_zero_p(condition[n % counts[2]]) ? 1 : 0;
            mpz_ptr chosen = values[side][n % counts[side]];
            if (round % 2) mpz_fdiv_r_2exp(chosen, chosen, bits[2]);
            mpz_set(expected[n], chosen);
        }

        fpa_t cond;
        mpa_t x[3];
        upload(cond, condition, counts[2], 100);
        for (size_t i = 0; i < 2; i++) upload_integers(x[i], values[i], counts[i], bits[i]);
        init_integer_ones(x[2], COUNT, bits[2]);
        mpa_ptr r = x[in_place ? round % 3 : 2];
        CALL(fpa_clear_flags());
        CALL(mpa_select(r, cond, x[0], x[1]));
        char what[100];
        (void)snprintf(what, sizeof what, "round %zu: select of %ld and %ld bits to %ld", round, bits[0], bits[1],
                       bits[2]);
        expect_raised(expect_huge(r, expected, what), what);

        fpa_clear(cond);
        CLEAR_INTEGERS(x[0], x[1], x[2]);
        for (size_t i = 0; i < 2; i++) free_integers(values[i], counts[i]);
        free_integers(expected, COUNT);
        free_values(condition, counts[2]);
    }
}
END_TEST

/* ---- To floats ---- */

/* Their count is prime to that of the modes, so the rounds have every pair. */
static fpa_prec_t precision_for(size_t round)
{
    static const fpa_prec_t precisions[] = {53, 1, 128, 64, 1000, FPA_PREC_MAX - 1, FPA_PREC_MAX};
    return precisions[round % LENGTH(precisions)];
}

enum tail { NOTHING, HALF, HALF_AND_LOWEST_BIT, HALF_AND_A_BIT, A_BIT, UNDER_HALF, ALL_ONES, TAILS };

/* Of `length` bits, with that tail under the highest `kept`. */
static void set_rounding(mpz_ptr z, long length, long kept, enum tail tail)
{
    const long below = length - kept;
    random_full_integer(z, smaller(length, kept));
    if (below <= 0) return;
    mpz_mul_2exp(z, z, below);
    if (tail != NOTHING && tail != A_BIT) mpz_setbit(z, below - 1);
    if (tail == HALF_AND_LOWEST_BIT) mpz_setbit(z, 0);
    if (tail == HALF_AND_A_BIT || tail == A_BIT) {
        const long distance = random_coin() ? random_boundary(below) : random_between(2, 2 * QUAD_SPAN + 2);
        mpz_setbit(z, larger(0, random_coin() ? below - distance : smaller(below, distance) - 1));
    }
    if (tail == UNDER_HALF) mpz_sub_ui(z, z, 1);
    if (tail == ALL_ONES) set_ones(z, length);
}

/* The last rounds have exact values alone, which must raise no flag. */
START_TEST(integers_round_once_to_floats)
{
    enum { CASES = 3 * TAILS + 1 };
    for (size_t round = 0; round < rounds() + 2; round++) {
        start_huge_job("to floats", round);
        const long bits = random_huge_width(WIDEST), prec = precision_for(round);
        mpz_t *values = new_integers(CASES);
        for (size_t n = 1; n < CASES; n++) {
            const long lengths[] = {bits, random_boundary(bits), smaller(bits, prec + random_between(-1, 130))};
            set_rounding(values[n], larger(1, lengths[n % 3]), prec, round < rounds() ? n % TAILS : NOTHING);
        }
        convert_to_floats(values, CASES, CASES, bits, prec, modes[round % MODES]);
        free_integers(values, CASES);
    }
}
END_TEST

/* The largest float, a value that only some modes round past it, and one that is past it in all. */
START_TEST(integers_overflow_the_range_of_floats)
{
    enum { PREC = 64 };
    static const fpa_rm_t some_modes[] = {FPA_RNDN, FPA_RNDZ};
    mpz_t *value = new_integers(1);
    for (int kind = 0; kind < 3; kind++) {
        set_ones(*value, PREC + kind);
        mpz_mul_2exp(*value, *value, DEFAULT_EMAX - PREC - kind % 2);
        for (size_t i = 0; i < LENGTH(some_modes); i++)
            convert_to_floats(value, 1, 1, DEFAULT_EMAX + 130, PREC, some_modes[i]);
    }
    free_integers(value, 1);
}
END_TEST

/* ---- From floats ---- */

/* Around the point, around the result's width, across it, anywhere inside it, and far past it. */
static void draw_float(mpfr_ptr x, long bits, size_t kind)
{
    const long prec = mpfr_get_prec(x);
    const long exponents[] = {random_between(-2, 2),
                              random_boundary(prec),
                              random_boundary(bits),
                              random_boundary(bits) + prec,
                              random_between(prec, bits),
                              bits,
                              bits + 1,
                              bits + random_boundary(prec + 2),
                              bits + prec + QUAD_SPAN,
                              random_coin() ? DEFAULT_EMAX : DEFAULT_EMIN};
    const long exponent = exponents[kind % LENGTH(exponents)];
    mpz_t z;
    mpz_init(z);
    set_rounding(z, prec, larger(1, exponent), (enum tail)random_below(TAILS));
    set_significand(x, z, exponent);
    mpz_clear(z);
    if (random_below(5) == 0) mpfr_neg(x, x, MPFR_RNDN);
}

static void convert_from_floats(mpfr_t *values, size_t count, long bits, fpa_rm_t mode)
{
    const fpa_prec_t prec = mpfr_get_prec(values[0]);
    char what[200];
    (void)mpfr_snprintf(what, sizeof what, "fpa_get_mpa of %ld bits to %ld, %s, of %zu values from %.32Ra", prec, bits,
                        mode_name(mode), count, values[0]);
    mpz_t *expected = new_integers(count);
    unsigned flags = 0;
    for (size_t n = 0; n < count; n++) flags |= predict_get_mpa(expected[n], values[n], bits, mode);
    fpa_t x;
    mpa_t r;
    upload(x, values, count, prec);
    init_integer_ones(r, count, bits);
    CALL(fpa_clear_flags());
    CALL(fpa_get_mpa(r, x, mode));
    expect_huge(r, expected, what);
    expect_raised(flags, what);
    free_integers(expected, count);
    fpa_clear(x);
    mpa_clear(r);
}

/* All the cases together, and then each alone, for its flags. */
START_TEST(floats_round_to_integers)
{
    enum { SPECIALS = 4, CASES = 10 + SPECIALS };
    for (size_t round = 0; round < rounds(); round++) {
        start_huge_job("from floats", round);
        const long bits = random_huge_width(WIDEST);
        mpfr_t *values = new_values(CASES, precision_for(round));
        mpfr_set_nan(values[0]);
        mpfr_set_inf(values[1], random_sign());
        mpfr_set_zero(values[2], random_sign());
        set_tiny(values[3], random_sign());
        for (size_t n = SPECIALS; n < CASES; n++) draw_float(values[n], bits, n);
        convert_from_floats(values, CASES, bits, modes[round % MODES]);
        for (size_t n = 0; n < CASES; n++) convert_from_floats(values + n, 1, bits, modes[round % MODES]);
        free_values(values, CASES);
    }
}
END_TEST

/* ---- Floats that are views ---- */

/* The integers are a row, which serves every row of a transposed matrix; or one integer, which serves all of it. */
START_TEST(integers_broadcast_to_views_of_floats)
{
    enum { ROWS = 2, COLS = 3, BITS = TILE_SPAN + 1 };
    mpz_t *values = new_integers(COLS);
    for (long n = 0; n < COLS; n++) set_near_power(values[n], n + 1, 1);
    mpa_t x, five;
    fpa_t matrix, transposed, column;
    upload_integers(x, values, COLS, BITS);
    CALL(mpa_init_view(five, x, 1, 1, 1));
    init_counting(matrix, COLS, ROWS, 100);
    CALL(fpa_init_transpose(transposed, matrix));
    CALL(fpa_init_view(column, matrix, ROWS * COLS - 1, COLS, -ROWS));
    CALL(fpa_set_mpa(transposed, five, FPA_RNDN));
    EXPECT_ARRAY(matrix, 5, 5, 5, 5, 5, 5);
    CALL(fpa_set_mpa(transposed, x, FPA_RNDN));
    EXPECT_ARRAY(matrix, 3, 3, 5, 5, 9, 9);
    CALL(mpa_less(column, x, five));
    EXPECT_ARRAY(matrix, 3, 0, 5, 0, 9, 1);

    CALL(mpa_select(x, column, x, five));
    mpz_set_ui(values[2], 5);
    expect_huge(x, values, "a selection by a column");
    CALL(fpa_get_mpa(x, column, FPA_RNDN));
    for (size_t n = 0; n < COLS; n++) mpz_set_ui(values[n], n == 0);
    expect_huge(x, values, "the integers of a column");
    expect_raised(0, "an exact conversion");
    CLEAR(matrix, transposed, column);
    CLEAR_INTEGERS(x, five);
    free_integers(values, COLS);
}
END_TEST

/* ---- Long batches ---- */

/* Random bits depend on the position in the whole array, and floats have planes of their own to step through. */
START_TEST(a_batch_crosses_a_chunk)
{
    enum { BITS = TILE_SPAN + 5, MANY = LINEAR_CHUNK / (TILE_SPAN / 8) + 3, PREC = 64, SEED = 5 };
    mpz_t *values = new_integers(MANY);
    for (size_t n = 0; n < MANY; n++) predict_urandom(values[n], SEED, n, BITS);
    mpa_t x;
    fpa_t rounded;
    CALL(mpa_init(x, MANY, BITS));
    CALL(mpa_urandom(x, SEED));
    expect_huge(x, values, "mpa_urandom in chunks");
    convert_to_floats(values, MANY, MANY, BITS, PREC, FPA_RNDN);

    CALL(fpa_init(rounded, MANY, PREC));
    CALL(fpa_set_mpa(rounded, x, FPA_RNDZ));
    CALL(fpa_get_mpa(x, rounded, FPA_RNDN));
    for (size_t n = 0; n < MANY; n++) {
        const size_t dropped = mpz_sizeinbase(values[n], 2) - PREC;
        mpz_fdiv_q_2exp(values[n], values[n], dropped);
        mpz_mul_2exp(values[n], values[n], dropped);
    }
    expect_huge(x, values, "fpa_get_mpa in chunks");
    fpa_clear(rounded);
    mpa_clear(x);
    free_integers(values, MANY);
}
END_TEST

void add_tests(TCase *tests)
{
    size_t jobs = 0;
    add_job(tests, fills_and_random_bits, 0, &jobs);
    add_job(tests, selections, 0, &jobs);
    add_job(tests, integers_round_once_to_floats, 0, &jobs);
    add_job(tests, floats_round_to_integers, 0, &jobs);
    add_job(tests, integers_broadcast_to_views_of_floats, 0, &jobs);
    if (settings.backend != ON_CUDA || settings.effort == 0) return;
    add_job(tests, integers_overflow_the_range_of_floats, 0, &jobs);
    add_job(tests, a_batch_crosses_a_chunk, 0, &jobs);
}
