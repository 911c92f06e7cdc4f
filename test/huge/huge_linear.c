/* The calls on huge integers whose time is linear: sums, logic, shifts, order, and products and quotients by a word. */
#include <stdlib.h>

#include "harness/integer/huge_trial.h"
#include "harness/random.h"
#include "harness/real/plan.h"
#include "harness/values.h"

static const char *const calls[] = {"set",       "add",         "sub",   "add_ui", "sub_ui", "mul_ui",
                                    "divrem_ui", "and",         "ior",   "xor",    "cmp",    "mul_2exp",
                                    "div_2exp",  "shift_right", "scan1", "equal",  "less"};

START_TEST(every_call_agrees_with_gmp)
{
    const size_t rounds = by_effort(PASSINGS + 1, by_backend(8, 12, 12) * PASSINGS);
    for (size_t i = 0; i < LENGTH(calls); i++)
        for (size_t round = 0; in_shard(i) && round < rounds; round++)
            run_random_trial(calls[i], round, 3 * TILE_SPAN, (size_t)(1 + round % by_backend(13, 7, 23)));
}
END_TEST

/* ---- The edges of lanes, rows, warps, tiles, and the scan over tiles ---- */

enum { MOST_POSITIONS = 64 };

struct positions {
    long bits; /* of the arrays */
    size_t count;
    long at[MOST_POSITIONS]; /* rising, and under `bits` */
};

/* The first set has the edges within and between tiles. The second has those of a sum's second pass and of a scan's
 * warps. The third is further than a sum looks back at once, and has several tiles for each thread of a scan. */
static struct positions edge_positions(int set)
{
    static const long edges[][6] = {{4 * QUAD_SPAN, 8 * QUAD_SPAN, ROW_SPAN, WARP_SPAN, TILE_SPAN, 2 * TILE_SPAN},
                                    {8 * TILE_SPAN, 32 * TILE_SPAN},
                                    {(2048 + 16) * TILE_SPAN}};
    static const long offsets[] = {-QUAD_SPAN, -1, 0, 1, QUAD_SPAN};
    struct positions positions = {.count = 1};
    for (size_t i = 0; i < LENGTH(edges[set]) && edges[set][i]; i++) {
        for (size_t k = 0; k < LENGTH(offsets); k++)
            if (set < 2 || labs(offsets[k]) <= 1) positions.at[positions.count++] = edges[set][i] + offsets[k];
        positions.bits = edges[set][i] + (set ? 3 : 1) * TILE_SPAN + 70;
    }
    positions.at[positions.count++] = positions.bits - 1;
    return positions;
}

static struct huge_trial edge_trial(const char *name, const char *call, size_t count, long r_bits, long a_bits,
                                    long b_bits)
{
    struct huge_trial trial = {name, call, count, .shape = {{r_bits, 0}, {a_bits, b_bits}}};
    if (find_integer_operation(call)->orders) trial.shape.results[0] = 2;
    init_huge_trial(&trial);
    return trial;
}

/* Sets a and b so that the carry of a + b, or the borrow of a - b, starts at bit `start` and is absorbed at `stop`. No
 * other bit makes one, though half of them would pass one on. */
static void set_run(mpz_ptr a, mpz_ptr b, long bits, long start, long stop, bool borrow)
{
    mpz_t run;
    mpz_init(run);
    set_ones(run, stop - start);
    mpz_mul_2exp(run, run, start);
    random_uniform(a, bits);
    set_ones(b, bits);
    if (random_coin()) random_uniform(b, bits);
    mpz_ior(b, b, run);
    mpz_clrbit(a, stop);
    mpz_clrbit(b, stop);
    mpz_and(a, a, b);
    mpz_xor(b, b, a);
    mpz_setbit(a, start);
    mpz_setbit(b, start);
    if (borrow) { /* the complement of a + b is ~a - b */
        set_ones(run, bits);
        mpz_xor(a, a, run);
    }
    mpz_clear(run);
}

/* Each start has a trial with every later stop, and a run that leaves the top. */
START_TEST(carries_start_and_stop_at_every_edge)
{
    const struct positions positions = edge_positions(_i);
    const long bits = positions.bits;
    for (size_t first = 0; first < positions.count; first++) {
        const size_t stops = positions.count - first;
        for (int borrow = 0; borrow < 2; borrow++) {
            struct huge_trial trial = edge_trial("a run", borrow ? "sub" : "add", stops, bits, bits, bits);
            for (size_t n = 0; n < stops; n++)
                set_run(trial.a[n], trial.b[n], bits, positions.at[first],
                        n + 1 < stops ? positions.at[first + n + 1] : bits, borrow);
            run_huge_trial(&trial);
        }
    }
}
END_TEST

START_TEST(a_word_carries_to_every_edge)
{
    const struct positions positions = edge_positions(_i);
    const long bits = positions.bits;
    static const char *const by_word[] = {"add_ui", "sub_ui", "mul_ui"};
    static const uint64_t words[] = {1, UINT64_MAX, 3};
    for (size_t i = 0; i < LENGTH(by_word); i++) {
        struct huge_trial trial = edge_trial("a run from a word", by_word[i], positions.count, bits - 1, bits, 64);
        mpz_set_ui(trial.b[0], words[i]);
        for (size_t n = 0; n < trial.count; n++) {
            set_near_power(trial.a[n], positions.at[n], i == 0 ? -1 : 0);
            if (i == 2) mpz_cdiv_q_ui(trial.a[n], trial.a[n], words[i]);
        }
        run_huge_trial(&trial);
    }
}
END_TEST

/* The operands differ at one position, and the other way round in every bit under it. */
START_TEST(one_bit_at_any_edge_decides_the_order)
{
    const struct positions positions = edge_positions(_i);
    const long bits = positions.bits;
    static const char *const orders[] = {"cmp", "less", "equal"};
    for (size_t i = 0; i < LENGTH(orders); i++) {
        struct huge_trial trial = edge_trial("one bit", orders[i], positions.count + 1, 2, bits, bits);
        for (size_t n = 0; n < positions.count; n++) {
            const long at = positions.at[n];
            random_uniform(trial.a[n], bits - at);
            mpz_setbit(trial.a[n], 0);
            mpz_mul_2exp(trial.a[n], trial.a[n], at);
            mpz_sub_ui(trial.b[n], trial.a[n], 1);
            if (i == 2) mpz_and(trial.b[n], trial.b[n], trial.a[n]);
            if ((n + i) % 2) mpz_swap(trial.a[n], trial.b[n]);
        }
        random_uniform(trial.a[positions.count], bits);
        mpz_set(trial.b[positions.count], trial.a[positions.count]);
        run_huge_trial(&trial);
    }
}
END_TEST

START_TEST(the_lowest_bit_is_found_at_any_edge)
{
    const struct positions positions = edge_positions(_i);
    struct huge_trial trial = edge_trial("the lowest bit", "scan1", positions.count + 1, 40, positions.bits, 64);
    for (size_t n = 0; n < positions.count; n++) {
        if (n % 2) random_uniform(trial.a[n], positions.bits);
        mpz_setbit(trial.a[n], 0);
        mpz_mul_2exp(trial.a[n], trial.a[n], positions.at[n]);
    }
    run_huge_trial(&trial);
}
END_TEST

START_TEST(short_division_crosses_every_edge)
{
    static const uint64_t divisors[] = {
        UINT64_C(10000000000000000000), 3,          UINT64_MAX,       0, 1, UINT64_C(1) << 63,
        (UINT64_C(1) << 63) + 1,        UINT32_MAX, UINT64_C(1) << 32};
    const struct positions positions = edge_positions(_i);
    for (size_t i = 0; i < (_i == 0 ? LENGTH(divisors) : 2); i++) {
        struct huge_trial trial = {"a dividend that ends at an edge", "divrem_ui", positions.count,
                                   .shape = {{positions.bits, 64}, {positions.bits, 64}}};
        init_huge_trial(&trial);
        mpz_set_ui(trial.b[0], divisors[i]);
        for (size_t n = 0; n < trial.count; n++) {
            random_full_integer(trial.a[n], positions.at[n] + 1);
            if (divisors[i] == 0 || random_coin()) continue;
            mpz_sub_ui(trial.a[n], trial.a[n], mpz_fdiv_ui(trial.a[n], divisors[i]));
            if (random_coin()) mpz_add_ui(trial.a[n], trial.a[n], divisors[i] - 1);
        }
        run_huge_trial(&trial);
    }
}
END_TEST

/* ---- Shifts and lost bits ---- */

/* The second case only just fits, and the third loses one bit. */
static void try_shift(const char *call, long bits, uint64_t distance)
{
    const bool left = find_integer_operation(call)->by_number == mpa_mul_2exp;
    const long r_bits = bits - WARP_SPAN - 3, near = distance > (uint64_t)bits ? bits : (long)distance;
    const long room = larger(0, smaller(bits, left ? r_bits - near : r_bits + near));
    struct huge_trial trial = edge_trial("a shift", call, 3, r_bits, bits, 64);
    mpz_set_ui(trial.b[0], distance);
    random_uniform(trial.a[0], room);
    set_ones(trial.a[1], room);
    mpz_setbit(trial.a[2], random_coin() ? room : bits - 1);
    run_huge_trial(&trial);
}

START_TEST(shifts_by_every_edge_and_past_all_widths)
{
    static const uint64_t far[] = {UINT32_MAX,        UINT64_C(1) << 32, (UINT64_C(1) << 34) + 1, UINT64_C(1) << 37,
                                   UINT64_C(1) << 39, UINT64_C(1) << 63, UINT64_MAX - 127,        UINT64_MAX};
    static const long high_bits[] = {32, 39, 63, 64, 127, 128, TILE_SPAN};
    const struct positions positions = edge_positions(0);
    const long bits = positions.bits;
    for (size_t i = 0; i < positions.count + LENGTH(far); i++) {
        const uint64_t distance = i < positions.count ? (uint64_t)positions.at[i] : far[i - positions.count];
        try_shift("mul_2exp", bits, distance);
        try_shift("div_2exp", bits, distance);
    }
    struct huge_trial trial =
        edge_trial("a shift for each", "shift_right", positions.count + LENGTH(high_bits), bits, bits, TILE_SPAN + 1);
    for (size_t n = 0; n < trial.count; n++) {
        random_uniform(trial.a[n], bits);
        mpz_setbit(trial.a[n], bits - 1);
        if (n < positions.count)
            mpz_set_si(trial.b[n], positions.at[n]);
        else
            set_near_power(trial.b[n], high_bits[n - positions.count], 5);
    }
    run_huge_trial(&trial);
}
END_TEST

START_TEST(one_lost_bit_at_any_edge_overflows)
{
    const struct positions positions = edge_positions(0);
    static const char *const copies[] = {"set", "add", "xor", "mul_ui"};
    for (size_t n = 1; n < positions.count; n++) {
        const long r_bits = positions.at[random_between(1, (long)n)];
        const char *call = copies[n % LENGTH(copies)];
        struct huge_trial trial = edge_trial("a lost bit", call, 2, r_bits, positions.bits, 64);
        if (trial.scalars) mpz_set_ui(trial.b[0], 1);
        set_ones(trial.a[0], r_bits);
        mpz_setbit(trial.a[1], positions.at[n]);
        run_huge_trial(&trial);
    }
}
END_TEST

/* ---- Long batches, and views that overlap ---- */

/* An element becomes the sum of the one before it and that one's mirror image, each as it was before the call. */
static void add_overlapping_views(size_t count, long bits)
{
    mpz_t *values = new_integers(count + 1), *sums = new_integers(count + 1);
    for (size_t n = 0; n <= count; n++) random_uniform(values[n], bits - 1);
    for (size_t n = 0; n < count; n++) mpz_add(sums[n + 1], values[n], values[count - n]);
    mpz_set(sums[0], values[0]);
    mpa_t x, later, earlier, reversed;
    upload_integers(x, values, count + 1, bits);
    CALL(mpa_init_view(later, x, 1, count, 1));
    CALL(mpa_init_view(earlier, x, 0, count, 1));
    CALL(mpa_init_view(reversed, x, count, count, -1));
    CALL(mpa_add(later, earlier, reversed));
    expect_raised(expect_huge(x, sums, "a sum of overlapping views"), "a sum of overlapping views");
    CLEAR_INTEGERS(x, later, earlier, reversed);
    free_integers(values, count + 1);
    free_integers(sums, count + 1);
}

START_TEST(sources_are_read_before_an_overlapping_result_is_written)
{
    add_overlapping_views(5, TILE_SPAN + 1);
    if (_i) add_overlapping_views(LINEAR_CHUNK / (TILE_SPAN / 8) + 3, TILE_SPAN + 1);
}
END_TEST

START_TEST(a_batch_crosses_a_chunk)
{
    static const char *const chunked[] = {"sub", "divrem_ui", "less"};
    const long bits = TILE_SPAN + 5;
    const bool divides = find_integer_operation(chunked[_i])->divides;
    struct huge_trial trial =
        edge_trial("chunks", chunked[_i], LINEAR_CHUNK / (TILE_SPAN / 8) + 3, bits, bits, divides ? 64 : bits);
    if (divides) trial.shape.results[1] = 64;
    if (_i == 0) trial.scalars = SCALAR_B;
    for (size_t n = 0; n < trial.count; n++) {
        random_uniform(trial.a[n], bits);
        mpz_setbit(trial.a[n], bits - 1);
        if (n == 0 || !trial.scalars) random_uniform(trial.b[n], trial.shape.sources[1] - (_i == 0));
        if (!trial.scalars) mpz_setbit(trial.b[n], bits - 1);
    }
    run_huge_trial(&trial);
}
END_TEST

void add_tests(TCase *tests)
{
    const TTest *const at_edges[] = {carries_start_and_stop_at_every_edge, a_word_carries_to_every_edge,
                                     one_bit_at_any_edge_decides_the_order, the_lowest_bit_is_found_at_any_edge,
                                     short_division_crosses_every_edge};
    const bool long_cases = settings.backend == ON_CUDA && settings.effort > 0;
    size_t job = 0;
    tcase_add_test(tests, every_call_agrees_with_gmp);
    for (int set = 0; set < (settings.effort ? 2 + long_cases : 1); set++)
        for (size_t i = 0; i < LENGTH(at_edges); i++) add_job(tests, at_edges[i], set, &job);
    add_job(tests, shifts_by_every_edge_and_past_all_widths, 0, &job);
    add_job(tests, one_lost_bit_at_any_edge_overflows, 0, &job);
    add_job(tests, sources_are_read_before_an_overlapping_result_is_written, long_cases, &job);
    for (int n = 0; long_cases && n < 3; n++) add_job(tests, a_batch_crosses_a_chunk, n, &job);
}
