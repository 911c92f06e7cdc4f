/* The CPU back end's shortcuts against the routines that they stand for: each step of a recorded loop against
 * fpi_apply, on every mix of special values and options, and its own fma and exp against MPFR's. */
#include "cpu/element.h"
#include "harness/random.h"
#include "harness/suite.h"
#include "host/exponential.h"
#include "host/fused.h"

enum { MOST_PREC = 1200, CASES = 20000 };

static fpa_prec_t draw_prec(void)
{
    const long precs[] = {random_between(1, 64), 64, 64 * random_between(1, 4), random_between(1, MOST_PREC)};
    return precs[random_below(LENGTH(precs))];
}

static void draw_regular(mpfr_ptr x, mpfr_exp_t exponent)
{
    random_significand(x, exponent);
    mpfr_setsign(x, x, random_coin(), MPFR_RNDN);
}

static int sign_of(int ternary)
{
    return (ternary > 0) - (ternary < 0);
}

static bool same_value(mpfr_srcptr a, mpfr_srcptr b)
{
    return mpfr_nan_p(a) ? mpfr_nan_p(b) : mpfr_equal_p(a, b) && MPFR_SIGN(a) == MPFR_SIGN(b);
}

/* ---- Steps ---- */

struct held {
    struct value value;
    mp_limb_t limbs[MOST_PREC / 64 + 1];
};

static void draw_value(struct held *x)
{
    const mpfr_exp_t exponents[] = {0, 1, random_between(-200, 200), EXPONENT_MAX, EXPONENT_MIN, EXPONENT_MIN / 2};
    fpi_value_bind(&x->value, x->limbs, draw_prec());
    draw_regular(x->value.number, exponents[random_below(LENGTH(exponents))]);
    x->value.kind = KIND_REGULAR;
    x->value.bits = (uint64_t)exponents[random_below(LENGTH(exponents))];
    if (random_coin()) fpi_value_set_special(&x->value, (uint32_t)random_between(KIND_ZERO, KIND_NAN), random_coin());
}

static void check_step(enum opcode code)
{
    const unsigned options = (unsigned)random_below(8);
    const struct op op = {code, (fpa_rm_t)random_between(FPA_RNDNA, FPA_RNDA), .options = options};
    struct held values[1 + MAX_SOURCES], expected;
    struct step step = {.op = &op, .r = &values[0].value};
    draw_value(&values[0]);
    for (int k = 0; k < fpi_operations[code].sources; k++) {
        draw_value(&values[1 + k]);
        const bool is_word = fpi_operations[code].types[1 + k] == 'w';
        if (is_word) values[1 + k].value.kind = KIND_NAN;
        step.sources[k] = &values[is_word || random_below(3) ? (size_t)k + 1 : random_below((size_t)k + 1)].value;
    }
    struct worker w = {.passes = {random_below(5) << random_below(62)}};
    struct evaluation e = {.options = options, .pass = w.passes[0]};
    fpi_value_bind(&expected.value, expected.limbs, mpfr_get_prec(step.r->number));
    fpi_apply(&e, code, &expected.value, NULL, step.sources, op.mode);

    fpi_choose_step(&step);
    step.run(&w, &step);
    EXPECT(step.r->kind == expected.value.kind && same_value(step.r->number, expected.value.number) &&
               step.r->ternary == expected.value.ternary && w.e.flags == e.flags,
           "%s in mode %d with options %u: kind %u, %Ra, ternary %d and flags %#x for kind %u, %Ra, %d and %#x",
           fpi_operations[code].name, op.mode, options, step.r->kind, step.r->number, step.r->ternary, w.e.flags,
           expected.value.kind, expected.value.number, expected.value.ternary, e.flags);
}

START_TEST(steps_give_what_the_general_routine_does)
{
    for (enum opcode code = OP_SET; code <= OP_UNORDERED; code++)
        for (int i = 0; i < CASES; i++) check_step(code);
    for (int i = 0; i < CASES; i++) check_step(OP_PASS);
}
END_TEST

/* ---- Arithmetic ---- */

/* Addends lie at any distance from the product, or cancel some or all of it. */
START_TEST(fused_sums_are_those_of_mpfr)
{
    for (int i = 0; i < 10 * CASES; i++) {
        mpfr_t a, b, c, got, expected;
        mpfr_init2(a, draw_prec());
        mpfr_init2(b, draw_prec());
        mpfr_init2(c, draw_prec());
        mpfr_inits2(draw_prec(), got, expected, NULL);
        const mpfr_rnd_t mode = (mpfr_rnd_t)random_between(MPFR_RNDN, MPFR_RNDA);
        const bool subtracts = random_coin();
        draw_regular(a, random_between(-70, 70));
        draw_regular(b, 0);
        draw_regular(c, random_between(-4000, 4000) >> random_below(8));
        if (i % 4 == 0) mpfr_mul(c, a, b, random_coin() ? MPFR_RNDZ : MPFR_RNDA);
        const int ternary = (subtracts ? mpfr_fms : mpfr_fma)(expected, a, b, c, mode);
        EXPECT(sign_of(fpi_fma(got, a, b, c, subtracts, mode)) == sign_of(ternary) && same_value(got, expected),
               "%Ra %Ra %c %Ra in mode %d is %Ra, not %Ra", a, b, subtracts ? '-' : '+', c, mode, got, expected);
        mpfr_clears(a, b, c, got, expected, NULL);
    }
}
END_TEST

/* Logarithms of breakpoints, to 50 to 64 bits, give results on both sides of the bound in Ziv's test. */
START_TEST(narrow_exponentials_are_those_of_mpfr)
{
    for (int i = 0; i < 10 * CASES; i++) {
        mpfr_t x, breakpoint, got, expected;
        mpfr_init2(x, i % 2 ? random_between(50, 64) : random_between(1, 66));
        mpfr_inits2(random_between(1, 56), got, expected, NULL);
        mpfr_init2(breakpoint, mpfr_get_prec(got) + 1);
        const mpfr_rnd_t mode = (mpfr_rnd_t)random_between(MPFR_RNDN, MPFR_RNDA);
        random_significand(breakpoint, random_between(-3, 4));
        if (i % 2)
            mpfr_log(x, breakpoint, MPFR_RNDN);
        else
            draw_regular(x, random_between(-66, 66));
        const int ternary = mpfr_exp(expected, x, mode);
        EXPECT(sign_of(fpi_exp(got, x, mode)) == sign_of(ternary) && same_value(got, expected),
               "exp(%Ra) in mode %d is %Ra, not %Ra", x, mode, got, expected);
        mpfr_clears(x, breakpoint, got, expected, NULL);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, steps_give_what_the_general_routine_does);
    tcase_add_test(tests, fused_sums_are_those_of_mpfr);
    tcase_add_test(tests, narrow_exponentials_are_those_of_mpfr);
}
