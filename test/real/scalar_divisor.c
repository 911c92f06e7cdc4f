/* Division of a long array by one number, which is a product with that number's inverse. */
#include <stdint.h>

#include "abi/protocol.h"
#include "harness/real/plan.h"
#include "harness/real/trial.h"

/* The emulator takes the first few at the default effort. */
// clang-format off
static const struct layout layouts[] = {
    {1, 384, BY_TRUNCATED}, {4, 2048, BY_TENSOR}, {4, 1024, BY_EXACT},
    {1, 128, BY_TRUNCATED}, {1, 1536, BY_TRUNCATED}, {1, 256, BY_EXACT}, {32, 8192, BY_EXACT},
    {2, 1280, BY_TENSOR}, {8, 3072, BY_TENSOR}, {16, 8192, BY_TENSOR}, {32, FPA_PREC_MAX, BY_TENSOR},
    {0, 1000, ANY_METHOD},
};
// clang-format on
enum { FEW_LAYOUTS = 3 };

enum divisor { DENSE, PATTERN, SHORT, SMALL_INTEGER, POWER_OF_TWO, ALL_ONES, ABOVE_POWER, REGULAR_DIVISORS };
enum { SPECIAL_DIVISORS = 6 };

static void set_regular_divisor(mpfr_ptr d, enum divisor which)
{
    const long bits = mpfr_get_prec(d);
    mpz_t z;
    mpz_init_set_ui(z, 1);
    switch (which) {
    case DENSE:
        random_uniform(z, bits);
        mpz_setbit(z, bits - 1);
        break;
    case PATTERN: random_pattern(z, bits); break;
    case SHORT: random_pattern(z, random_boundary(larger(bits / 2, 1))); break;
    case SMALL_INTEGER: mpz_set_ui(z, random_between(3, 11)); break;
    case ALL_ONES: set_ones(z, bits); break;
    case ABOVE_POWER: mpz_setbit(z, bits - 1); break;
    default: break;
    }
    if (random_coin()) mpz_neg(z, z);
    set_significand(d, z, random_between(-100, 100));
    mpz_clear(z);
}

static void set_special_divisor(mpfr_ptr d, size_t which)
{
    static void (*const setters[])(mpfr_ptr, int) = {mpfr_set_zero, mpfr_set_inf, set_tiny, set_smallest, set_largest};
    if (which < LENGTH(setters))
        setters[which](d, random_sign());
    else
        mpfr_set_nan(d);
}

static unsigned divide_all(struct layout layout, struct precisions shape, mpfr_srcptr divisor, struct trial trial)
{
    trial.mode = random_mode();
    trial.scalars = 2;
    trial.length = length_for(layout, LANES_TO_INVERT);
    const size_t affordable = settings.backend == ON_CUDA ? case_count(find_operation("div"), layout) : SIZE_MAX;
    const size_t fitting = trial.length / trial.copies;
    struct batch batch = divisor_batch(layout, shape, divisor, affordable < fitting ? affordable : fitting);
    const unsigned rare = run_trial(&batch, trial);
    free_batch(&batch);
    return rare;
}

static void try_regular_divisors(struct layout layout)
{
    unsigned missing = RARE_SHORT_RESULT | RARE_EXACT_DIGITS;
    for (size_t round = 0; round < by_effort(1, 1) * (REGULAR_DIVISORS + SHAPE_KINDS); round++) {
        const bool full = round < REGULAR_DIVISORS;
        const enum shape_kind kind = full ? FULL_WIDTH : (enum shape_kind)(round % SHAPE_KINDS);
        const struct precisions shape = random_shape(find_operation("div"), layout, kind);
        mpfr_t divisor;
        mpfr_init2(divisor, shape.sources[1]);
        set_regular_divisor(divisor, (enum divisor)(full ? round : random_below(SMALL_INTEGER)));
        missing &= ~divide_all(
            layout, shape, divisor,
            (struct trial){.copies = full || random_coin() ? groups_per_warp(layout) : 1, .in_place = kind == EQUAL});
        mpfr_clear(divisor);
    }
    /* With the exact method, these also show that the inverse was used. */
    EXPECT(!missing, "at %ld bits, the branches %#x of enum rare were never taken", layout.width, missing);
}

static void try_special_divisors(struct layout layout)
{
    mpfr_t divisor;
    mpfr_init2(divisor, layout.width);
    for (size_t which = 0; which < SPECIAL_DIVISORS; which++) {
        set_special_divisor(divisor, which);
        const unsigned options = random_options();
        divide_all(layout, equal_shape(layout.width), divisor, (struct trial){.copies = 1, .options = options});
    }
    mpfr_clear(divisor);
}

START_TEST(hard_quotients_by_one_divisor)
{
    const bool all = settings.effort >= (settings.backend == ON_CUDA ? 1U : 2U);
    for (size_t n = 0; n < (all ? LENGTH(layouts) : FEW_LAYOUTS); n++) {
        if (!in_shard(n)) continue;
        start_job(find_operation("div"), layouts[n], 8);
        try_regular_divisors(layouts[n]);
        if (n < FEW_LAYOUTS) try_special_divisors(layouts[n]);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    if (!on_gpu()) skip_program("only kernels invert a divisor");
    if (settings.effort == 0 && settings.shard >= FEW_LAYOUTS)
        skip_program("this effort has fewer layouts than shards");
    tcase_add_test(tests, hard_quotients_by_one_divisor);
}
