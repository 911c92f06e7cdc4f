/* Tests of the tests: each family reaches what it aims at, and the oracle's ties-away is MPFR's. */
#include <stdlib.h>

#include "harness/real/oracle.h"
#include "harness/real/plan.h"
#include "harness/real/solve.h"

enum { WIDTH = 512, EXACT_BITS = 8 * WIDTH, CASES = 600, SHARE = 100 };
static const struct layout layout = {4, WIDTH, ANY_METHOD};

static bool overflows(mpfr_srcptr x, fpa_prec_t prec, mpfr_rnd_t mode)
{
    mpfr_t rounded;
    mpfr_init2(rounded, prec);
    mpfr_set(rounded, x, mode);
    const bool result = mpfr_get_exp(rounded) > DEFAULT_EMAX;
    mpfr_clear(rounded);
    return result;
}

/* Whether `count` bits, from the one `first` under the top, are all equal to `bit`. */
static bool is_run(mpz_srcptr significand, long first, long count, int bit)
{
    const mp_bitcnt_t lowest = EXACT_BITS - first - count;
    return (bit ? mpz_scan0 : mpz_scan1)(significand, lowest) >= lowest + count;
}

static unsigned significand_aims(mpfr_srcptr result, bool exact, fpa_prec_t prec)
{
    const long used = exact ? mpfr_min_prec(result) : EXACT_BITS;
    mpz_t significand;
    mpz_init(significand);
    mpfr_get_z_2exp(significand, result);
    mpz_abs(significand, significand);
    unsigned aims = 0;
    if (used <= prec) aims |= AIM_EXACT;
    if (used == prec + 1) aims |= AIM_TIE;
    if (used == (prec / 64 + 1) * 64) aims |= AIM_LIMB;
    if (used > prec + 1 && (is_run(significand, prec + 1, 64, 0) || is_run(significand, prec + 1, 64, 1)))
        aims |= AIM_NEAR;
    if (used > prec && is_run(significand, prec - 64, 64, 1)) aims |= AIM_RIPPLE;
    for (long first = 0; first + 64 <= prec; first += 32)
        if (is_run(significand, first, 64, 1)) aims |= AIM_LONG_RUN;
    mpz_clear(significand);
    return aims;
}

static unsigned exponent_aims(mpfr_srcptr result, const mpfr_srcptr *sources, int count, fpa_prec_t prec)
{
    long highest = DEFAULT_EMIN;
    long lowest = DEFAULT_EMAX;
    for (int i = 0; i < count; i++) {
        if (!mpfr_regular_p(sources[i])) continue;
        highest = larger(highest, mpfr_get_exp(sources[i]));
        lowest = smaller(lowest, mpfr_get_exp(sources[i]));
    }
    const long exponent = mpfr_get_exp(result);
    unsigned aims = 0;
    if (exponent > highest) aims |= AIM_GAIN;
    if (exponent < highest) aims |= AIM_DROP;
    if (exponent < highest - 32) aims |= AIM_CANCEL;
    if (highest - lowest > prec) aims |= AIM_FAR;
    if (highest == DEFAULT_EMAX || lowest == DEFAULT_EMIN) aims |= AIM_EXTREME;
    if (overflows(result, prec, MPFR_RNDA) && !overflows(result, prec, MPFR_RNDZ)) aims |= AIM_OVERFLOW;
    if (exponent < DEFAULT_EMIN && exponent >= DEFAULT_EMIN - 2) aims |= AIM_UNDERFLOW;
    return aims;
}

static void get_sources(mpfr_srcptr *sources, const struct batch *batch, size_t index)
{
    for (int i = 0; i < source_count(batch->operation); i++) sources[i] = batch->sources[i][index];
}

static unsigned aims_reached(const struct batch *batch, size_t index)
{
    mpfr_srcptr sources[MAX_SOURCES] = {0};
    get_sources(sources, batch, index);
    MPFR_DECL_INIT(result, EXACT_BITS);
    const bool exact = call_reference(batch->operation, result, sources, MPFR_RNDZ) == 0;
    if (!mpfr_regular_p(result)) return AIM_SPECIAL;
    return significand_aims(result, exact, batch->shape.result) |
           exponent_aims(result, sources, source_count(batch->operation), batch->shape.result);
}

/* The aims that one case in SHARE reaches. */
static unsigned usual_aims(const struct operation *operation, const struct input_family *family, fpa_prec_t prec)
{
    struct precisions shape = equal_shape(WIDTH);
    shape.result = prec;
    struct batch batch = family_batch(operation, family, layout, shape, CASES);
    size_t counts[32] = {0};
    unsigned usual = 0;
    for (size_t i = 0; i < batch.count; i++) {
        const unsigned aims = aims_reached(&batch, i);
        for (unsigned bit = 0; bit < LENGTH(counts); bit++)
            if (aims >> bit & 1 && ++counts[bit] * SHARE >= batch.count) usual |= 1U << bit;
    }
    free_batch(&batch);
    return usual;
}

/* Some aims need sources as wide as the result, and others need wider ones. */
START_TEST(families_reach_their_aims)
{
    const struct operation *operation = nth_operation((size_t)_i);
    const struct input_family *family = NULL;
    for (size_t n = 0; (family = nth_family(operation, n)); n++) {
        unsigned usual = usual_aims(operation, family, WIDTH);
        usual |= usual_aims(operation, family, WIDTH / 2 - 65);
        EXPECT(family->aims && (family->aims & ~usual) == 0, "%s, family \"%s\": it misses %#x of enum aim",
               operation->name, family->name, family->aims & ~usual);
    }
}
END_TEST

/* A batch has one machine number, and no number suits every aim, so these are counted over many batches. */
START_TEST(machine_numbers_meet_hard_cases)
{
    const struct operation *operation = NULL;
    for (size_t n = 0; (operation = nth_operation(n)); n++) {
        if (number_source(operation) < 0) continue;
        unsigned missing = AIM_EXACT | AIM_NEAR | AIM_RIPPLE | AIM_SPECIAL;
        /* A number over an array reaches no chosen tie, and an integer divisor makes nothing overflow. */
        const bool shrinks = operation->solve == solve_over_number;
        if (!operation->quadratic) missing |= AIM_TIE | (shrinks ? AIM_UNDERFLOW : AIM_OVERFLOW);
        for (int round = 0; missing && round < 20; round++) {
            struct precisions shape = equal_shape(WIDTH);
            shape.result = WIDTH / 2 - 65;
            struct batch batch = mixed_batch(operation, layout, shape, 50);
            for (size_t i = 0; i < batch.count; i++) missing &= ~aims_reached(&batch, i);
            free_batch(&batch);
        }
        EXPECT(!missing, "%s misses %#x of enum aim", operation->name, missing);
    }
}
END_TEST

static int round_ties_away(mpfr_ptr r, const struct operation *operation, const mpfr_srcptr *sources)
{
    mpfr_round_nearest_away_begin(r);
    return mpfr_round_nearest_away_end(r, call_reference(operation, r, sources, MPFR_RNDN));
}

START_TEST(ties_away_is_mpfrs)
{
    const struct operation *operation = &operations[_i];
    for (size_t round = 0; round < by_effort(5, 50); round++) {
        const struct precisions shape = random_shape(operation, layout, (enum shape_kind)(round % SHAPE_KINDS));
        struct batch batch = mixed_batch(operation, layout, shape, 200);
        mpfr_t *results = new_values(2, shape.result);
        for (size_t i = 0; i < batch.count; i++) {
            mpfr_srcptr sources[MAX_SOURCES] = {0};
            get_sources(sources, &batch, i);
            bool any_tiny = false;
            for (int j = 0; j < source_count(operation); j++) any_tiny |= is_tiny(sources[j]);
            if (any_tiny) continue;

            struct outcome ours = {.value = results[0], .mode = FPA_RNDNA, .options = FPA_OPT_MPFR_UNDERFLOW};
            predict(&ours, operation, sources);
            use_default_range();
            const int ternary = round_ties_away(results[1], operation, sources);
            use_widest_range();
            EXPECT(same_value(results[0], results[1]) && ours.ternary == sign_of(ternary),
                   "%s, family \"%s\": the oracle gives %Ra (%d), and MPFR %Ra (%d)", operation->name,
                   batch.families[i], results[0], ours.ternary, results[1], ternary);
        }
        free_values(results, 2);
        free_batch(&batch);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    for (int n = 0; nth_operation((size_t)n); n++) {
        const struct operation *operation = nth_operation((size_t)n);
        if ((size_t)n < operation_count || (operation->quadratic && number_source(operation) < 0))
            tcase_add_loop_test(tests, families_reach_their_aims, n, n + 1);
    }
    tcase_add_test(tests, machine_numbers_meet_hard_cases);
    tcase_add_loop_test(tests, ties_away_is_mpfrs, 0, (int)operation_count);
}
