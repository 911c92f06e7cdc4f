/* The schedules of exponentiation, replayed on the host in a group where a product adds exponents. */
#include <stdlib.h>

#include "abi/windows.h"
#include "harness/integer/families_modular.h"
#include "harness/integer/integers.h"
#include "harness/random.h"
#include "harness/real/plan.h"
#include "harness/values.h"

enum { MOST_SLOTS = TABLE_SLOTS(GROUP_MODULUS_BITS_MAX), CONVERSIONS = 2 };

/* The base to this power, times R to the power `radix`. A product divides by R, as Montgomery's does. */
struct term {
    mpz_t power;
    int radix;
    bool set;
};

static void copy_term(struct term *to, const struct term *from)
{
    EXPECT(from->set, "a step reads what no step has written");
    mpz_set(to->power, from->power);
    to->radix = from->radix;
    to->set = true;
}

static void multiply_terms(struct term *x, const struct term *factor)
{
    EXPECT(x->set && factor->set, "a step multiplies what no step has written");
    mpz_add(x->power, x->power, factor->power);
    x->radix += factor->radix - 1;
}

static struct term *slot_in(struct term *table, int slot, long working_bits)
{
    EXPECT(slot >= 0 && slot < TABLE_SLOTS(working_bits), "slot %d is outside the table of %ld bits", slot,
           working_bits);
    return &table[slot];
}

/* Fails unless the steps give the base to the power e, out of the engine's form. Returns the count of their products.
 * Fixed windows may be given a length over e's own. */
static long replay(mpz_srcptr e, long length, bool sliding, long working_bits)
{
    const int words = (int)larger((length + 31) / 32, 1);
    uint32_t *exponent = allocate((size_t)words, sizeof *exponent);
    mpz_export(exponent, NULL, -1, sizeof *exponent, 0, 0, e);
    const int widest = WIDEST_WINDOW(working_bits);
    struct schedule schedule = (sliding ? sliding_windows : fixed_windows)(exponent, words, (int)length, widest);

    struct term table[MOST_SLOTS + 1] = {0}, *x = &table[MOST_SLOTS];
    for (size_t i = 0; i < LENGTH(table); i++) mpz_init_set_ui(table[i].power, i == SLOT_BASE);
    table[SLOT_ENTRY].set = table[SLOT_UNIT].set = table[SLOT_BASE].set = true;
    table[SLOT_ENTRY].radix = 2;
    long products = 0;
    while (schedule.position >= 0) {
        const struct power_step step = sliding ? next_sliding_step(&schedule) : next_fixed_step(&schedule);
        if (step.start != NO_SLOT) copy_term(x, slot_in(table, step.start, working_bits));
        for (int n = 0; n < step.squarings; n++) multiply_terms(x, x);
        if (step.factor != NO_SLOT) multiply_terms(x, slot_in(table, step.factor, working_bits));
        EXPECT(step.keep == NO_SLOT || step.keep >= SLOT_POWERS, "a step overwrites slot %d", step.keep);
        if (step.keep != NO_SLOT) copy_term(slot_in(table, step.keep, working_bits), x);
        products += step.squarings + (step.factor != NO_SLOT);
        EXPECT(schedule.steps <= length + MOST_SLOTS, "the steps for %#Zx do not end", e);
    }
    EXPECT(x->set && mpz_cmp(x->power, e) == 0 && x->radix == 0,
           "%s windows of %d bits over %ld bits give R^%d and the power %#Zx, and not %#Zx",
           sliding ? "sliding" : "fixed", schedule.window, length, x->radix, x->power, e);
    for (size_t i = 0; i < LENGTH(table); i++) mpz_clear(table[i].power);
    free(exponent);
    return products;
}

static void replay_both(mpz_srcptr e)
{
    static const long widths[] = {128, 1024, GROUP_MODULUS_BITS_MAX};
    const long length = mpz_sgn(e) ? (long)mpz_sizeinbase(e, 2) : 0;
    for (size_t n = 0; n < LENGTH(widths); n++) {
        replay(e, length, true, widths[n]);
        replay(e, length, false, widths[n]);
        replay(e, length + random_between(1, 70), false, widths[n]);
    }
}

START_TEST(schedules_give_the_exponent_back)
{
    mpz_t e;
    for (mpz_init(e); fits_in(e, 11); mpz_add_ui(e, e, 1)) replay_both(e);
    for (long bits = 1; bits <= 2100; bits++) {
        for (size_t n = 0; n < by_effort(1, 2); n++) {
            draw_exponent(e, bits);
            replay_both(e);
        }
    }
    random_uniform(e, GROUP_BITS_MAX);
    replay_both(e);
    mpz_clear(e);
}
END_TEST

START_TEST(a_shared_65537_costs_17_products)
{
    mpz_t e;
    mpz_init_set_ui(e, 65537);
    for (long bits = 128; bits <= (long)GROUP_MODULUS_BITS_MAX; bits *= 2) {
        const long products = replay(e, 17, true, bits) - CONVERSIONS;
        EXPECT(products == 17, "65537 costs %ld products at %ld bits", products, bits);
    }
    mpz_clear(e);
}
END_TEST

/* Bit by bit, a uniform exponent of 2048 bits takes about 3070 products. With windows of 6 bits it takes 2047
 * squarings, and 62 + 341 products if they are fixed, or about 32 + 293 if they slide. */
START_TEST(windows_save_products)
{
    mpz_t e;
    mpz_init(e);
    random_uniform(e, 2048);
    mpz_setbit(e, 2047);
    const long fixed = replay(e, 2048, false, 2048) - CONVERSIONS, sliding = replay(e, 2048, true, 2048) - CONVERSIONS;
    EXPECT(fixed <= 2450 && sliding <= 2390, "2048 bits take %ld products, or %ld by sliding", fixed, sliding);
    mpz_clear(e);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, schedules_give_the_exponent_back);
    tcase_add_test(tests, a_shared_65537_costs_17_products);
    tcase_add_test(tests, windows_save_products);
}
