/* mpa_ec_mul against affine arithmetic in GMP, on standard curves and on every point of tiny ones. */
#include <stdint.h>

#include "abi/protocol.h"
#include "harness/integer/known_curves.h"
#include "harness/integer/modular_trial.h"
#include "harness/random.h"
#include "harness/real/plan.h"
#include "harness/refusal.h"
#include "harness/values.h"

/* ---- The reference ---- */

struct curve {
    mpz_t p, a, b;
    long bits;
    mpa_curve_t handle;
};

static bool is_infinity(mpz_srcptr x, mpz_srcptr y)
{
    return mpz_sgn(x) == 0 && mpz_sgn(y) == 0;
}

/* (x, y) += (u, v), by chord and tangent. The two may be the same variables. */
static void add_point(mpz_ptr x, mpz_ptr y, mpz_srcptr u, mpz_srcptr v, const struct curve *curve)
{
    if (is_infinity(x, y) || is_infinity(u, v)) {
        mpz_add(x, x, u);
        mpz_add(y, y, v);
        return;
    }
    mpz_t slope, run, next_x;
    mpz_inits(slope, run, next_x, NULL);
    if (mpz_cmp(x, u) == 0) {
        mpz_mul(slope, x, x);
        mpz_mul_ui(slope, slope, 3);
        mpz_add(slope, slope, curve->a);
        mpz_add(run, y, v);
    } else {
        mpz_sub(slope, v, y);
        mpz_sub(run, u, x);
    }
    if (mpz_invert(run, run, curve->p)) {
        mpz_mul(slope, slope, run);
        mpz_mod(slope, slope, curve->p);
        mpz_mul(next_x, slope, slope);
        mpz_sub(next_x, next_x, x);
        mpz_sub(next_x, next_x, u);
        mpz_sub(x, x, next_x);
        mpz_submul(y, slope, x);
        mpz_neg(y, y);
        mpz_mod(y, y, curve->p);
        mpz_mod(x, next_x, curve->p);
    } else {
        mpz_set_ui(x, 0);
        mpz_set_ui(y, 0);
    }
    mpz_clears(slope, run, next_x, NULL);
}

static void multiply_point(mpz_ptr x, mpz_ptr y, mpz_srcptr k, mpz_srcptr u, mpz_srcptr v, const struct curve *curve)
{
    mpz_set_ui(x, 0);
    mpz_set_ui(y, 0);
    for (size_t bit = mpz_sizeinbase(k, 2); bit-- > 0;) {
        add_point(x, y, x, y, curve);
        if (mpz_tstbit(k, bit)) add_point(x, y, u, v, curve);
    }
}

/* ---- Curves and batches ---- */

static fpa_status_t init_handle(struct curve *curve)
{
    mpa_t p, a, b;
    upload_integers(p, &curve->p, 1, curve->bits);
    upload_integers(a, &curve->a, 1, curve->bits);
    upload_integers(b, &curve->b, 1, curve->bits);
    const fpa_status_t status = mpa_curve_init(curve->handle, p, a, b);
    CLEAR_INTEGERS(p, a, b);
    return status;
}

static void init_known(struct curve *curve, enum curve_id id, bool by_name)
{
    mpz_init_set_str(curve->p, known_curves[id].p, 16);
    mpz_init_set_si(curve->a, known_curves[id].a);
    mpz_mod(curve->a, curve->a, curve->p);
    mpz_init_set_str(curve->b, known_curves[id].b, 16);
    curve->bits = (long)mpz_sizeinbase(curve->p, 2);
    CALL(by_name ? mpa_curve_init_named(curve->handle, known_curves[id].name) : init_handle(curve));
}

/* Leaves the handle empty. */
static void init_tiny(struct curve *curve, unsigned long p, unsigned long a, unsigned long b)
{
    mpz_init_set_ui(curve->p, p);
    mpz_init_set_ui(curve->a, a);
    mpz_init_set_ui(curve->b, b);
    curve->bits = (long)mpz_sizeinbase(curve->p, 2) + random_between(0, 1) * 20;
    curve->handle->curve = NULL;
}

static void clear_curve(struct curve *curve)
{
    mpa_curve_clear(curve->handle);
    mpz_clears(curve->p, curve->a, curve->b, NULL);
}

/* (rx, ry) = k (px, py). Every vector has `count` values, which repeat where one serves all. */
struct products {
    size_t count;
    long k_bits;
    mpz_t *k, *px, *py, *rx, *ry;
    bool one_k, one_point;
};

static struct products new_products(size_t count, long k_bits)
{
    return (struct products){.count = count,
                             .k_bits = k_bits,
                             .k = new_integers(count),
                             .px = new_integers(count),
                             .py = new_integers(count),
                             .rx = new_integers(count),
                             .ry = new_integers(count)};
}

static void free_products(struct products *batch)
{
    mpz_t *const vectors[] = {batch->k, batch->px, batch->py, batch->rx, batch->ry};
    for (size_t i = 0; i < LENGTH(vectors); i++) free_integers(vectors[i], batch->count);
}

static void predict(struct products *batch, const struct curve *curve)
{
    for (size_t i = 0; i < batch->count; i++)
        multiply_point(batch->rx[i], batch->ry[i], batch->k[i], batch->px[i], batch->py[i], curve);
}

enum target { OWN_ARRAYS, NARROW_ARRAYS, IN_PLACE, CROSSED, SHIFTED_VIEWS, TARGETS };

static void run_products(const struct products *batch, const struct curve *curve, enum target target)
{
    const size_t count = batch->count;
    const struct shown shown_k = {"k", batch->k, batch->one_k ? 1 : count, batch->k_bits};
    const struct shown shown_x = {"px", batch->px, batch->one_point ? 1 : count, curve->bits};
    const struct shown shown_y = {"py", batch->py, shown_x.count, curve->bits};
    mpa_t k, px, py, rx, ry, pool;
    upload_integers(k, batch->k, shown_k.count, batch->k_bits);
    /* The coordinates interleave, after one spare point. */
    init_integer_ones(pool, 2 * count + 2, curve->bits);
    CALL(mpa_init_view(px, pool, 2, shown_x.count, 2));
    CALL(mpa_init_view(py, pool, 3, shown_x.count, 2));
    CALL(mpa_set_mpz(px, batch->px));
    CALL(mpa_set_mpz(py, batch->py));
    if (target <= NARROW_ARRAYS) {
        init_integer_ones(rx, count, curve->bits);
        init_integer_ones(ry, count, target == NARROW_ARRAYS ? curve->bits / 2 : curve->bits);
    } else {
        static const size_t first_x[] = {[IN_PLACE] = 2, [CROSSED] = 3, [SHIFTED_VIEWS] = 0};
        CALL(mpa_init_view(rx, pool, first_x[target], count, 2));
        CALL(mpa_init_view(ry, pool, first_x[target] ^ 1, count, 2));
    }
    (void)take_flags();
    CALL(mpa_ec_mul(rx, ry, k, px, py, curve->handle));
    const unsigned flags = take_flags();
    char what[600];
    (void)gmp_snprintf(what, sizeof what, "mpa_ec_mul with p = %#Zx, a = %#Zx, b = %#Zx, to target %d", curve->p,
                       curve->a, curve->b, (int)target);
    unsigned expected = EXPECT_INTEGERS(rx, batch->rx, what, shown_k, shown_x, shown_y);
    expected |= EXPECT_INTEGERS(ry, batch->ry, what, shown_k, shown_x, shown_y);
    EXPECT(flags == expected, "%s raised the flags %#x and not %#x", what, flags, expected);
    CLEAR_INTEGERS(k, px, py, rx, ry, pool);
}

/* ---- Standard curves ---- */

// clang-format off
static const struct row {
    enum curve_id curve;
    bool by_name;
    long lanes, extra_k_bits;
    enum forced_method method;
} rows[] = {
    {SM2, true, 1, 0, BY_EXACT}, {P_256, true, 1, 0, BY_EXACT}, {SECP256K1, true, 1, 70, BY_EXACT},
    {P_521, false, 2, 3, BY_EXACT},
    /* On the emulator, these need a higher effort. */
    {SM2, false, 0, 300, ANY_METHOD}, {P_256, false, 2, 0, BY_EXACT},
    {P_384, false, 1, 0, BY_EXACT}, {P_384, false, 8, 64, BY_TENSOR},
};
// clang-format on
enum { QUICK_ROWS = 4 };

static void set_known_point(mpz_ptr x, mpz_ptr y, const struct known_curve *known, size_t n)
{
    mpz_set_str(x, known->multiples[n].x, 16);
    mpz_set_str(y, known->multiples[n].y, 16);
}

/* The known multiples, and then n G, (n - 1) G and (n + 1) G for the order n. These check the reference too. */
static void run_known_points(const struct known_curve *known, const struct curve *curve, long k_bits)
{
    struct products batch = new_products(KNOWN_POINTS + 3, k_bits);
    batch.one_point = true;
    for (size_t i = 0; i < batch.count; i++) {
        set_known_point(batch.px[i], batch.py[i], known, 0);
        if (i < KNOWN_POINTS) mpz_set_ui(batch.k[i], known_scalars[i]);
        if (i >= KNOWN_POINTS) mpz_set_str(batch.k[i], known->order, 16);
    }
    mpz_sub_ui(batch.k[KNOWN_POINTS + 1], batch.k[KNOWN_POINTS], 1);
    mpz_add_ui(batch.k[KNOWN_POINTS + 2], batch.k[KNOWN_POINTS], 1);
    predict(&batch, curve);
    mpz_t x, y;
    mpz_inits(x, y, NULL);
    for (size_t i = 0; i < batch.count; i++) {
        set_known_point(x, y, known, i < KNOWN_POINTS ? i : 0);
        if (i == KNOWN_POINTS + 1) mpz_sub(y, curve->p, y);
        const bool agrees = i == KNOWN_POINTS ? is_infinity(batch.rx[i], batch.ry[i])
                                              : mpz_cmp(x, batch.rx[i]) == 0 && mpz_cmp(y, batch.ry[i]) == 0;
        EXPECT(agrees, "the reference is wrong for %Zd G on %s", batch.k[i], known->name);
    }
    mpz_clears(x, y, NULL);
    run_products(&batch, curve, OWN_ARRAYS);
    free_products(&batch);
}

/* Near a multiple of the order, the last addition meets a point that is equal or opposite. After a shift, an earlier
 * one does. */
static void draw_scalar(mpz_ptr k, const char *order, long bits)
{
    const size_t kind = random_below(4);
    draw_exponent(k, bits);
    if (kind == 0) return;
    mpz_set_str(k, order, 16);
    if (kind == 1) mpz_mul_ui(k, k, random_between(1, 3));
    mpz_add_ui(k, k, random_below(random_coin() ? 100 : 40));
    mpz_sub_ui(k, k, 36);
    if (kind == 2) mpz_mul_2exp(k, k, random_between(0, bits - (long)mpz_sizeinbase(k, 2)));
    if (!fits_in(k, bits)) mpz_set_str(k, order, 16);
}

START_TEST(standard_curves_agree_with_gmp)
{
    const struct row *row = &rows[_i];
    const struct known_curve *known = &known_curves[row->curve];
    force_lanes((int)row->lanes);
    force_method(row->method);
    random_restart((uint64_t)_i);
    struct curve curve;
    init_known(&curve, row->curve, row->by_name);
    const long k_bits = curve.bits + row->extra_k_bits;
    run_known_points(known, &curve, k_bits);
    const bool slow = settings.backend == ON_EMULATOR && row->lanes != 1;
    for (size_t round = 0; round < (slow ? 1 : by_effort(1, TARGETS)); round++) {
        struct products batch = new_products(slow ? 7 : 35, k_bits);
        batch.one_k = round % TARGETS == CROSSED;
        for (size_t i = 0; i < batch.count; i++) {
            draw_scalar(batch.k[i], known->order, k_bits);
            if (batch.one_k) mpz_set(batch.k[i], batch.k[0]);
            if (i % 16 == 5) continue;
            set_known_point(batch.px[i], batch.py[i], known, random_below(KNOWN_POINTS));
            if (i > 0) add_point(batch.px[i], batch.py[i], batch.px[i - 1], batch.py[i - 1], &curve);
        }
        predict(&batch, &curve);
        run_products(&batch, &curve, (enum target)(round % TARGETS));
        free_products(&batch);
    }
    clear_curve(&curve);
}
END_TEST

/* ---- Tiny curves ---- */

enum { MOST_POINTS = 300, TINY_K_BITS = 12 };

/* All the points, infinity first. Returns their count, which is the group's order. */
static size_t list_points(unsigned long (*points)[2], unsigned long p, unsigned long a, unsigned long b)
{
    size_t count = 0;
    for (unsigned long x = 0; x < p; x++) {
        for (unsigned long y = 0; y < p; y++) {
            if ((x || y) && y * y % p != (x * x * x + a * x + b) % p) continue;
            points[count][0] = x;
            points[count++][1] = y;
        }
    }
    return count;
}

/* Each point times each k up to four times the order, and then a few that fill several windows. The expected values are
 * running sums, which share no doubling with the call. */
static void run_every_point(const struct curve *curve)
{
    enum { LARGE_SCALARS = 6 };
    unsigned long points[MOST_POINTS][2];
    const size_t order = list_points(points, mpz_get_ui(curve->p), mpz_get_ui(curve->a), mpz_get_ui(curve->b));
    const size_t in_turn = 4 * order + 2, scalars = in_turn + LARGE_SCALARS;
    struct products batch = new_products(order * scalars, TINY_K_BITS);
    for (size_t i = 0; i < batch.count; i++) {
        const size_t place = i % scalars, k = place < in_turn ? place : random_below(1 << TINY_K_BITS);
        mpz_set_ui(batch.k[i], k);
        mpz_set_ui(batch.px[i], points[i / scalars][0]);
        mpz_set_ui(batch.py[i], points[i / scalars][1]);
        if (place == 0) continue;
        const size_t from = place < in_turn ? i - 1 : i - place + k % order;
        mpz_set(batch.rx[i], batch.rx[from]);
        mpz_set(batch.ry[i], batch.ry[from]);
        if (place < in_turn) add_point(batch.rx[i], batch.ry[i], batch.px[i], batch.py[i], curve);
        EXPECT(k != order || is_infinity(batch.rx[i], batch.ry[i]), "the reference breaks Lagrange's theorem");
    }
    run_products(&batch, curve, (enum target)random_below(TARGETS));
    free_products(&batch);
}

/* Between them these have orders that are odd and even, none, one or three points of order 2, and a = 0 and -3. */
START_TEST(every_curve_over_a_tiny_field)
{
    static const unsigned long primes[] = {5, 7, 11, 13};
    const unsigned long p = primes[_i];
    start_modular_job((struct layout){1, 64, BY_EXACT}, (unsigned)p);
    for (unsigned long n = 0; n < p * p; n++) {
        const unsigned long a = n / p, b = n % p;
        struct curve curve;
        init_tiny(&curve, p, a, b);
        if (b == 0 || (4 * a * a * a + 27 * b * b) % p == 0) {
            REFUSED_AS("mpa_curve_init", init_handle(&curve), FPA_EDOMAIN, "");
            EXPECT(!curve.handle->curve, "a refused curve is not empty");
        } else {
            CALL(init_handle(&curve));
            run_every_point(&curve);
        }
        clear_curve(&curve);
    }
}
END_TEST

/* Long scalars take wide windows, whose tables hold infinity and equal points here. Coordinates need not be reduced. */
START_TEST(long_scalars_on_a_tiny_curve)
{
    enum { P = 97, A = 2, B = 3, BITS = 128 };
    start_modular_job((struct layout){1, 64, BY_EXACT}, 0);
    unsigned long points[MOST_POINTS][2];
    struct curve curve;
    init_tiny(&curve, P, A, B);
    curve.bits = 64;
    CALL(init_handle(&curve));
    struct products batch = new_products(list_points(points, P, A, B), BITS);
    for (size_t i = 0; i < batch.count; i++) {
        draw_exponent(batch.k[i], BITS);
        mpz_set_ui(batch.px[i], points[i][0]);
        mpz_set_ui(batch.py[i], points[i][1]);
    }
    predict(&batch, &curve);
    run_products(&batch, &curve, OWN_ARRAYS);
    for (size_t i = 0; i < batch.count; i++) {
        mpz_add_ui(batch.px[i], batch.px[i], P * random_below(3));
        mpz_add_ui(batch.py[i], batch.py[i], P * (random_word() >> 8));
    }
    run_products(&batch, &curve, OWN_ARRAYS);
    free_products(&batch);
    clear_curve(&curve);
}
END_TEST

/* In a group of lanes, the numbers of one warp meet different cases at one step. */
START_TEST(tiny_curves_in_groups)
{
    static const unsigned long curves[][3] = {{7, 0, 6}, {11, 1, 6}, {23, 1, 1}, {97, 2, 3}};
    const long lanes = _i ? 32 : 2;
    start_modular_job((struct layout){lanes, 64, BY_EXACT}, 1);
    const size_t count = settings.backend != ON_EMULATOR ? LENGTH(curves) : _i ? 1 : 2;
    for (size_t n = 0; n < count; n++) {
        struct curve curve;
        init_tiny(&curve, curves[n][0], curves[n][1], curves[n][2]);
        CALL(init_handle(&curve));
        run_every_point(&curve);
        clear_curve(&curve);
    }
}
END_TEST

/* ---- Refusals ---- */

START_TEST(bad_curves_are_refused)
{
    force_lanes(1);
    /* 561 is a Carmichael number, and 3215031751 a strong pseudoprime to the bases 2, 3, 5 and 7. */
    static const unsigned long not_fields[] = {0, 1, 2, 3, 4, 9, 10, 561, 3215031751};
    struct curve curve;
    for (size_t n = 0; n < LENGTH(not_fields); n++) {
        init_tiny(&curve, not_fields[n], 1, 1);
        REFUSED_AS("mpa_curve_init", init_handle(&curve), FPA_EDOMAIN, "p");
        EXPECT(!curve.handle->curve, "a refused curve is not empty");
        clear_curve(&curve);
    }
    /* Unreduced, these are b = 0 and the singular y^2 = x^3 - 3 x + 2. */
    static const unsigned long unreduced[][2] = {{1, 17}, {31, 19}};
    for (size_t n = 0; n < LENGTH(unreduced); n++) {
        init_tiny(&curve, 17, unreduced[n][0], unreduced[n][1]);
        REFUSED_AS("mpa_curve_init", init_handle(&curve), FPA_EDOMAIN, n ? "singular" : "b");
        clear_curve(&curve);
    }
    mpa_curve_t c;
    mpa_t one, two, empty = {{NULL}};
    init_integer_ones(one, 1, 7);
    init_integer_ones(two, 2, 7);
    REFUSED(mpa_curve_init_named(c, "P-255"), FPA_EINVAL, "P-255");
    EXPECT(!c->curve, "a refused curve is not empty");
    REFUSED(mpa_curve_init_named(NULL, "SM2"), FPA_EINVAL, "c");
    REFUSED(mpa_curve_init(NULL, one, one, one), FPA_EINVAL, "c");
    REFUSED(mpa_curve_init(c, empty, one, one), FPA_EINVAL, "p");
    REFUSED(mpa_curve_init(c, one, one, NULL), FPA_EINVAL, "b");
    REFUSED(mpa_curve_init(c, two, one, one), FPA_ESHAPE, "p");
    REFUSED(mpa_curve_init(c, one, two, one), FPA_ESHAPE, "a");
    CLEAR_INTEGERS(one, two);
}
END_TEST

START_TEST(bad_points_are_refused)
{
    enum { COUNT = 300, BITS = 256 };
    static const size_t places[] = {0, 31, 77, 257, COUNT - 1};
    force_lanes(1);
    force_method(BY_EXACT);
    struct curve curve;
    init_known(&curve, SM2, true);
    struct products batch = new_products(COUNT, BITS);
    mpa_t k, px, py, fewer;
    init_integer_ones(k, COUNT, BITS);
    init_integer_ones(fewer, COUNT - 1, BITS);
    for (size_t n = 0; n < LENGTH(places); n++) {
        for (size_t i = 0; i < COUNT; i++)
            set_known_point(batch.px[i], batch.py[i], &known_curves[SM2], i % KNOWN_POINTS);
        /* Only both coordinates at 0 are infinity. */
        if (n < 2) mpz_set_ui(n ? batch.px[places[n]] : batch.py[places[n]], 0);
        if (n >= 2) mpz_combit(batch.py[places[n]], random_below(200));
        mpz_add_ui(batch.px[COUNT - 1], batch.px[COUNT - 1], 1);
        char index[24];
        (void)snprintf(index, sizeof index, "%zu", places[n]);
        upload_integers(px, batch.px, COUNT, BITS);
        upload_integers(py, batch.py, COUNT, BITS);
        REFUSED(mpa_ec_mul(px, py, k, px, py, curve.handle), FPA_EDOMAIN, index);
        EXPECT_INTEGERS(px, batch.px, "x after a refusal");
        EXPECT_INTEGERS(py, batch.py, "y after a refusal");
        EXPECT(take_flags() == 0, "a refusal raised a flag");
        CLEAR_INTEGERS(px, py);
    }

    CALL(mpa_init(px, COUNT, BITS));
    CALL(mpa_init(py, COUNT, BITS));
    REFUSED(mpa_ec_mul(NULL, py, k, px, py, curve.handle), FPA_EINVAL, "rx");
    REFUSED(mpa_ec_mul(px, NULL, k, px, py, curve.handle), FPA_EINVAL, "ry");
    REFUSED(mpa_ec_mul(px, py, NULL, px, py, curve.handle), FPA_EINVAL, "k");
    REFUSED(mpa_ec_mul(px, py, k, px, py, NULL), FPA_EINVAL, "c");
    REFUSED(mpa_ec_mul(px, px, k, px, py, curve.handle), FPA_EINVAL, "");
    REFUSED(mpa_ec_mul(px, fewer, k, px, py, curve.handle), FPA_ESHAPE, "299 300");
    REFUSED(mpa_ec_mul(px, py, fewer, px, py, curve.handle), FPA_ESHAPE, "299 300");
    REFUSED(mpa_ec_mul(px, py, k, px, fewer, curve.handle), FPA_ESHAPE, "299 300");
    fpa_loop_t loop;
    CALL(fpa_loop_begin(loop));
    REFUSED(mpa_ec_mul(px, py, k, px, py, curve.handle), FPA_EINVAL, "");
    EXPECT(fpa_loop_end(loop) != FPA_OK, "mpa_ec_mul was recorded");
    mpa_curve_clear(curve.handle);
    REFUSED(mpa_ec_mul(px, py, k, px, py, curve.handle), FPA_EINVAL, "c");
    CLEAR_INTEGERS(k, px, py, fewer);
    free_products(&batch);
    clear_curve(&curve);
}
END_TEST

START_TEST(curves_keep_to_the_widths_of_a_group)
{
    static const char *const words[] = {"rx 65537 65536", "ry 65537 65536", "k 65537 65536", "px 65537 65536",
                                        "py 65537 65536"};
    mpa_t p, huge, x[LENGTH(words)];
    mpa_curve_t c;
    init_integer_ones(p, 1, GROUP_MODULUS_BITS_MAX + 1);
    init_integer_ones(huge, 1, GROUP_BITS_MAX + 1);
    REFUSED(mpa_curve_init(c, p, huge, huge), FPA_ELIMIT, "p 32769 32768");

    /* It is p's value that counts, and the coefficients may have any width. Modulo 7 these are 3. */
    mpz_t seven;
    mpz_init_set_ui(seven, 7);
    CALL(mpa_set_at(p, 0, seven));
    CALL(mpa_curve_init(c, p, huge, huge));
    for (size_t i = 0; i < LENGTH(words); i++) init_integer_ones(x[i], 1, 8);
    for (size_t i = 0; i < LENGTH(words); i++) {
        mpa_ptr given[] = {x[0], x[1], x[2], x[3], x[4]};
        given[i] = huge;
        REFUSED(mpa_ec_mul(given[0], given[1], given[2], given[3], given[4], c), FPA_ELIMIT, words[i]);
    }
    mpa_curve_clear(c);
    CLEAR_INTEGERS(p, huge, x[0], x[1], x[2], x[3], x[4]);
    mpz_clear(seven);
}
END_TEST

void add_tests(TCase *tests)
{
    const bool all = runs_every_layout();
    for (int n = 0; n < (all ? (int)LENGTH(rows) : QUICK_ROWS); n++)
        if (in_shard((size_t)n)) tcase_add_loop_test(tests, standard_curves_agree_with_gmp, n, n + 1);
    if (!in_shard(0)) return;
    tcase_add_loop_test(tests, every_curve_over_a_tiny_field, 0, all ? 4 : 2);
    tcase_add_loop_test(tests, tiny_curves_in_groups, 0, all ? 2 : 1);
    tcase_add_test(tests, long_scalars_on_a_tiny_curve);
    tcase_add_test(tests, bad_curves_are_refused);
    tcase_add_test(tests, bad_points_are_refused);
    tcase_add_test(tests, curves_keep_to_the_widths_of_a_group);
}
