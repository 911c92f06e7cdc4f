#include "confirm.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "common/fail.h"
#include "common/progress.h"

/* Room for a point, an exponent and a few more digits. */
enum { SPARE_CHARACTERS = 32 };

/* 0.digits 10^exponent */
struct decimal {
    char *digits;
    mpfr_exp_t exponent;
};

long digit_bits(size_t digits)
{
    return (long)ceil((double)digits * M_LN10 / M_LN2);
}

/* The tie between a decimal and the next lower one of as many digits, rounded upward. */
static void set_lower_tie(mpfr_ptr tie, struct decimal decimal)
{
    const size_t count = strlen(decimal.digits);
    /* Under a power of ten, decimals are ten times as dense. */
    const bool is_power = decimal.digits[0] == '1' && strspn(decimal.digits + 1, "0") == count - 1;
    mpz_t scaled;
    mpz_init_set_str(scaled, decimal.digits, 10);
    mpz_mul_ui(scaled, scaled, 100);
    mpz_sub_ui(scaled, scaled, is_power ? 5 : 50);
    char *text = allocate(count + SPARE_CHARACTERS, 1);
    gmp_snprintf(text, count + SPARE_CHARACTERS, "%Zde%ld", scaled, (long)decimal.exponent - (long)count - 2);
    mpfr_set_str(tie, text, 10, MPFR_RNDU);
    free(text);
    mpz_clear(scaled);
}

static struct decimal round_bound(mpfr_ptr lower_tie, mpfr_srcptr bound, size_t digits)
{
    struct decimal decimal = {0};
    decimal.digits = mpfr_get_str(NULL, &decimal.exponent, 10, digits, bound, MPFR_RNDN);
    set_lower_tie(lower_tie, decimal);
    return decimal;
}

static bool is_at_tie(mpfr_srcptr bound, mpfr_srcptr tie, size_t digits)
{
    MPFR_DECL_INIT(gap, 64);
    mpfr_sub(gap, bound, tie, MPFR_RNDN);
    mpfr_mul_2si(gap, gap, digit_bits(digits) + TIE_BITS, MPFR_RNDN);
    return mpfr_less_p(gap, bound);
}

static char *spell(struct decimal decimal)
{
    const size_t size = strlen(decimal.digits) + SPARE_CHARACTERS;
    char *text = allocate(size, 1);
    snprintf(text, size, "%c%s%se%ld", decimal.digits[0], decimal.digits[1] ? "." : "", decimal.digits + 1,
             (long)decimal.exponent - 1);
    return text;
}

/* If tie < eigenvalue < bound, and no other tie is between them, the eigenvalue rounds as the bound does. */
char *confirm_digits(struct solver *solver, size_t digits, mpfr_ptr bound)
{
    bound_above(solver, bound);
    if (!mpfr_greater_p(bound, solver->low)) fail("the bounds contradict each other, so the arithmetic is at fault");

    mpfr_t tie;
    mpfr_init2(tie, solver->prec);
    struct decimal decimal = round_bound(tie, bound, digits);
    const bool adds_digit = mpfr_less_p(solver->low, tie) && is_at_tie(bound, tie, digits);
    if (adds_digit) {
        mpfr_free_str(decimal.digits);
        decimal = round_bound(tie, bound, digits + 1);
    }
    const bool is_proved =
        mpfr_lessequal_p(tie, solver->low) || (mpfr_less_p(tie, solver->high) && factor_at(solver, tie));
    if (is_proved && adds_digit) log_progress("the eigenvalue is at a tie, or too near one, so it gets one digit more");
    if (!is_proved) log_progress("the digits are not confirmed");
    char *text = is_proved ? spell(decimal) : NULL;
    mpfr_free_str(decimal.digits);
    mpfr_clear(tie);
    return text;
}
