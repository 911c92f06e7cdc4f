/* Huge products and squares: the coefficient bound, every length of transform, long carries and sparse spectra. */
#include "harness/integer/huge_products.h"
#include "harness/integer/huge_trial.h"
#include "harness/random.h"
#include "harness/real/plan.h"
#include "harness/values.h"

enum { LEAST_FACTOR = 65, CARRY_GROUP = 32, ONE_PASS_BITS = 7 };

/* Up to here GMP multiplies in a fraction of a second. */
static const long exact_bits = 1L << 24;

static long longest_factor(void)
{
    return settings.effort ? by_backend(1L << 20, 1L << 20, 1L << 30) : 1L << 17;
}

START_TEST(every_call_agrees_with_gmp)
{
    for (size_t round = 0; round < by_effort(PASSINGS + 1, by_backend(8, 10, 16) * PASSINGS); round++)
        run_random_trial(_i ? "sqr" : "mul", round, by_backend(3, 2, 8) * TILE_SPAN,
                         (size_t)(1 + round % by_backend(7, 4, 23)));
}
END_TEST

/* The widest product of the batch kernels, one bit more in each place, and either side of a factor of one word. */
START_TEST(no_gap_between_the_kernels)
{
    enum { MOST = GROUP_BITS_MAX };
    static const struct {
        const char *call;
        long r, a, b;
    } rows[] = {{"mul", 2 * MOST, MOST, MOST},     {"sqr", 2 * MOST, MOST, 64},     {"mul", 2 * MOST - 1, MOST, MOST},
                {"mul", 2 * MOST + 1, MOST, MOST}, {"sqr", 2 * MOST + 1, MOST, 64}, {"mul", 2 * MOST, MOST + 1, MOST},
                {"mul", 2 * MOST, MOST, MOST + 1}, {"sqr", 2 * MOST, MOST + 1, 64}, {"mul", 2 * MOST, MOST + 1, 64},
                {"mul", 2 * MOST, 64, MOST + 1},   {"mul", 2 * MOST, 65, MOST + 1}, {"mul", 2 * MOST + 1, 1, 1},
                {"sqr", 2 * MOST + 1, 64, 64},     {"sqr", 2 * MOST + 1, 65, 64},   {"mul", 1, MOST + 1, MOST + 1}};
    for (size_t i = 0; i < LENGTH(rows); i++) {
        struct huge_trial trial = {"beside the batch kernels", rows[i].call, (size_t)by_backend(9, 3, 101),
                                   .shape = {{rows[i].r, 0}, {rows[i].a, rows[i].b}}};
        init_huge_trial(&trial);
        draw_huge_trial(&trial);
        set_ones(trial.a[0], rows[i].a);
        set_ones(trial.b[0], rows[i].b);
        run_huge_trial(&trial);
    }
}
END_TEST

/* ---- Edges of the shape ---- */

/* Every shard walks all the edges, and takes its share of the products. */
static void try_edges(struct product_series series, long most, size_t *jobs)
{
    for (long bits = next_shape_edge(series, LEAST_FACTOR, most); bits < most;) {
        for (long side = bits; side <= bits + 1; side++) {
            random_restart((uint64_t)side);
            if (in_shard((*jobs)++)) try_ones_in_series(series, side);
        }
        if (in_shard((*jobs)++)) try_uniform_in_series(series, bits, exact_bits);
        const bool many = shape_in_series(series, bits).segments > (uint64_t)by_backend(4, 2, 8);
        bits = next_shape_edge(series, smaller(most, many ? 2 * bits : bits + 1), most);
    }
}

START_TEST(both_sides_of_every_edge)
{
    const long most = longest_factor();
    size_t jobs = 0;
    try_edges((struct product_series){0, false}, most, &jobs);
    try_edges((struct product_series){0, true}, settings.backend == ON_EMULATOR ? most / 2 : most, &jobs);
}
END_TEST

/* A short factor stays, and the other grows through the counts of segments; or a long one stays, and the short one
 * grows through the widest pieces. */
START_TEST(both_sides_of_every_edge_of_unequal_factors)
{
    static const long others[] = {LEAST_FACTOR, 20011, 2 * TILE_SPAN + 1, 3000017, 40000003};
    const long most = smaller(longest_factor(), 1L << 28);
    size_t jobs = 0;
    for (size_t i = 0; i < LENGTH(others) && others[i] < most; i++)
        try_edges((struct product_series){others[i], false}, smaller(most, 40 * larger(others[i], TILE_SPAN)), &jobs);
}
END_TEST

/* Each count of outer bits has its own kernels. The emulator goes on to the first that takes two passes. */
START_TEST(transforms_past_the_edges_that_are_tried)
{
    const struct product_series series = {0, false};
    int outer_bits = shape_in_series(series, longest_factor()).outer_bits - 1;
    for (long bits = longest_factor(); outer_bits <= ONE_PASS_BITS;
         bits = next_shape_edge(series, bits, 1L << 30) + 1) {
        if (shape_in_series(series, bits).outer_bits <= outer_bits) continue;
        outer_bits = shape_in_series(series, bits).outer_bits;
        try_uniform_in_series(series, bits, exact_bits);
    }
}
END_TEST

START_TEST(the_longest_products_agree_with_gmp_in_every_bit)
{
    static const struct {
        struct product_series series;
        long bits;
    } rows[] = {{{0, false}, 1L << 30},
                {{0, true}, (1L << 29) + 1},
                {{0, false}, 1L << 28},
                {{1000003, false}, 1L << 30},
                {{0, false}, 100000007}};
    try_uniform_in_series(rows[_i].series, rows[_i].bits, rows[_i].bits);
}
END_TEST

/* ---- Long carries ---- */

/* a ceil(2^j / a) is 2^j and less than a, so its carry runs from a's length to j. With the floor, that run is all ones
 * and no carry may enter it. Both ends go to the edges of a piece, a group, a contiguous pass, a tile and a segment. */
static void try_carries(long a_bits, long b_bits)
{
    const struct product_shape shape = shape_in_series((struct product_series){b_bits, false}, a_bits);
    const long piece = shape.piece_bits, fresh = (long)(shape.length - shape.overlap);
    const long spans[] = {CARRY_GROUP * piece, CARRY_GROUP * CARRY_GROUP * piece, shape.inner * piece, WARP_SPAN,
                          TILE_SPAN,           smaller(fresh * piece, b_bits)};
    const long offsets[] = {0, -1, 1, -piece, piece, -QUAD_SPAN, QUAD_SPAN};
    const size_t count = LENGTH(spans) * (settings.backend == ON_EMULATOR || b_bits > 1L << 20 ? 2 : LENGTH(offsets));
    struct huge_trial trial = {"a long carry", "mul", count, .shape = {{a_bits + b_bits, 0}, {a_bits, b_bits}}};
    init_huge_trial(&trial);
    for (size_t n = 0; n < count; n++) {
        const long span = spans[n % LENGTH(spans)], unit = span <= a_bits ? span : spans[0];
        const long start =
            smaller(a_bits, unit * random_between(1, a_bits / unit) + offsets[random_below(LENGTH(offsets))]);
        const long stop =
            span * random_between(start / span + 1, (start + b_bits - 2) / span) + offsets[n % LENGTH(offsets)];
        random_uniform(trial.a[n], start);
        mpz_setbit(trial.a[n], start - 1);
        mpz_setbit(trial.b[n], smaller(stop, start + b_bits - 2));
        (random_below(4) ? mpz_cdiv_q : mpz_fdiv_q)(trial.b[n], trial.b[n], trial.a[n]);
    }
    run_huge_trial(&trial);
}

START_TEST(carries_start_and_stop_at_every_edge)
{
    static const long widths[][2] = {
        {TILE_SPAN + 300, TILE_SPAN + 300}, {3001, 2 * TILE_SPAN + 300}, {1L << 20, 1L << 20}, {1L << 22, 9000011}};
    for (size_t i = 0; i < (size_t)(settings.effort ? by_backend(2, 2, LENGTH(widths)) : 1); i++)
        try_carries(widths[i][0], widths[i][1]);
}
END_TEST

/* The same through the whole product, with a short factor in a wide array, so that the quotient is quickly found. */
static void try_whole_carry(mpz_ptr a, mpz_ptr b, long bits)
{
    set_near_power(a, 64, 0);
    mpz_add_ui(a, a, random_word() | 1);
    set_near_power(b, bits + 63, 0);
    mpz_cdiv_q(b, b, a);
    try_huge_product("a carry through a whole factor", a, bits, b, bits, bits);
}

/* ---- Sparse spectra ---- */

/* Repeats the low `period` bits of z. */
static void repeat(mpz_ptr z, long period, long bits)
{
    mpz_t moved;
    mpz_init(moved);
    for (; period < bits; period *= 2) {
        mpz_mul_2exp(moved, z, period);
        mpz_ior(z, z, moved);
    }
    mpz_fdiv_r_2exp(z, z, bits);
    mpz_clear(moved);
}

START_TEST(closed_forms_and_sparse_spectra)
{
    static const long widths[] = {GROUP_BITS_MAX + 4000, 1L << 21, (1L << 27) + 12345, 1L << 30};
    static const long periods[] = {1, 2, 3, 64, 4096}; /* in pieces */
    const long bits = widths[_i], piece = shape_in_series((struct product_series){0, false}, bits).piece_bits;
    mpz_t a, b;
    mpz_inits(a, b, NULL);
    set_ones(a, bits - 1);
    set_near_power(b, bits - 1, 1);
    try_huge_product("(2^n - 1)(2^n + 1)", a, bits, b, bits, 0);
    try_huge_product("2^n + 1", b, bits, NULL, bits, 0);
    try_whole_carry(a, b, bits);

    random_uniform(a, bits);
    for (unsigned long small = 0; small < 2; small++) {
        mpz_set_ui(b, small);
        try_huge_product("zero or one", a, bits, b, bits, 0);
    }
    const long places[] = {bits - 1, piece * random_between(1, bits / piece - 1), random_between(0, bits - 1)};
    for (size_t i = 0; i < LENGTH(places); i++) {
        set_near_power(b, places[i], 0);
        try_huge_product("a single bit", a, bits, b, bits, 0);
        set_near_power(a, places[i], 0);
    }
    for (size_t i = 0; i < LENGTH(periods); i++) {
        const long period = periods[i] * piece;
        mpz_set_ui(a, 1);
        repeat(a, period, bits);
        random_uniform(b, period);
        repeat(b, period, bits);
        try_huge_product("periodic pieces", a, bits, i % 2 ? NULL : b, bits, exact_bits);
    }
    mpz_clears(a, b, NULL);
}
END_TEST

/* ---- Long batches ---- */

/* One factor for each, one for all, and a square in place. */
START_TEST(a_batch_crosses_a_chunk)
{
    const long bits = GROUP_BITS_MAX + 5;
    struct huge_trial trial = {"chunks", _i == 2 ? "sqr" : "mul", PRODUCT_CHUNK / (GROUP_BITS_MAX / 8) + 3,
                               .shape = {{_i == 2 ? bits : 2 * bits, 0}, {bits, bits}}};
    if (_i == 1) trial.scalars = SCALAR_A;
    if (_i == 2) trial.overwrites[0] = OVER_A;
    init_huge_trial(&trial);
    for (size_t n = 0; n < trial.count; n++) {
        random_full_integer(trial.a[n], bits);
        random_integer(trial.b[n], bits);
    }
    run_huge_trial(&trial);
}
END_TEST

void add_tests(TCase *tests)
{
    const bool long_cases = settings.backend == ON_CUDA && settings.effort > 0;
    size_t jobs = 0;
    tcase_add_test(tests, both_sides_of_every_edge);
    tcase_add_test(tests, both_sides_of_every_edge_of_unequal_factors);
    for (int n = 0; long_cases && n < 5; n++)
        add_job(tests, the_longest_products_agree_with_gmp_in_every_bit, n, &jobs);
    for (int n = long_cases ? 3 : 0; n >= 0; n--) add_job(tests, closed_forms_and_sparse_spectra, n, &jobs);
    for (int n = 0; n < 2; n++) add_job(tests, every_call_agrees_with_gmp, n, &jobs);
    add_job(tests, no_gap_between_the_kernels, 0, &jobs);
    add_job(tests, carries_start_and_stop_at_every_edge, 0, &jobs);
    for (int n = 0; long_cases && n < 3; n++) add_job(tests, a_batch_crosses_a_chunk, n, &jobs);
    if (settings.backend == ON_EMULATOR && settings.effort > 0)
        add_job(tests, transforms_past_the_edges_that_are_tried, 0, &jobs);
}
