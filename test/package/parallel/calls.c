/* A text shows MPFR's calls by name, and natively they give signs. This file is both C and C++. */
#include "mock.h"

// clang-format off
FPA_SOURCE(text,
    static void use_macros(mpfr_ptr r, mpfr_srcptr x)
    {
        mpfr_t t;
        mpfr_init_set_si(t, -3, MPFR_RNDN);
        mpfr_mul_ui(r, x, 4, MPFR_RNDN);
        if (!mpfr_zero_p(t) && mpfr_cmp_si(t, 0) == mpfr_sgn(t)) mpfr_add(r, r, t, MPFR_RNDN);
        mpfr_floor(r, r);
        mpfr_clear(t);
    }
)
// clang-format on

static int sign(int value)
{
    return value < 0 ? -1 : value > 0;
}

/* A name in parentheses calls MPFR's function. */
static int wide_results;
#define SIGN_OF(name, ...) same_sign(name(__VA_ARGS__), (name)(__VA_ARGS__), #name, __LINE__)

static void same_sign(int ours, int theirs, const char *name, int line)
{
    wide_results += theirs != sign(theirs);
    check(ours == sign(theirs), name, line);
}

static void compare_results(mpfr_ptr r, mpfr_srcptr x, mpfr_srcptr y, long k)
{
    const mpfr_rnd_t rnd = MPFR_RNDN;
    SIGN_OF(mpfr_set, r, x, rnd), SIGN_OF(mpfr_abs, r, x, rnd), SIGN_OF(mpfr_neg, r, x, rnd);
    SIGN_OF(mpfr_set_si, r, k, rnd), SIGN_OF(mpfr_set_sj, r, k, rnd), SIGN_OF(mpfr_setsign, r, x, 1, rnd);
    SIGN_OF(mpfr_add, r, x, y, rnd), SIGN_OF(mpfr_mul, r, x, y, rnd), SIGN_OF(mpfr_mul_si, r, x, k, rnd);
    SIGN_OF(mpfr_div_si, r, x, 2, rnd), SIGN_OF(mpfr_exp, r, x, rnd), SIGN_OF(mpfr_rint_floor, r, x, rnd);
    SIGN_OF(mpfr_cmp, x, y), SIGN_OF(mpfr_cmp_si, x, k), SIGN_OF(mpfr_cmpabs, x, y), SIGN_OF(mpfr_sgn, x);
    SIGN_OF(mpfr_signbit, x), SIGN_OF(mpfr_integer_p, x), SIGN_OF(mpfr_less_p, x, y);
    CHECK(mpfr_round(r, x) == (mpfr_round)(r, x) && mpfr_get_prec(x) == 20);
}

int main(void)
{
    mpfr_t r, x, y;
    mpfr_inits2(20, r, x, y, NULL);
    mpfr_set_d(x, 2.625, MPFR_RNDN);
    use_macros(r, x);
    CHECK(mpfr_get_si(r, MPFR_RNDN) == 7);
    CHECK(strstr(text.text, "fpa_inline_mpfr_zero_p(t)") && strstr(text.text, "fpa_inline_mpfr_floor(r, r)"));
    CHECK(strstr(text.text, "fpa_sign_(mpfr_add(r, r, t, MPFR_RNDN))") && !strstr(text.text, "_mpfr_exp"));

    mpfr_set_prec(r, 2);
    mpfr_set_d(y, -1.25, MPFR_RNDN);
    for (long k = -40; k <= 40; k++) {
        mpfr_set_si_2exp(x, k, -2, MPFR_RNDN);
        compare_results(r, x, y, k);
    }
    CHECK(wide_results > 0);
    CHECK(mpfr_round(r, y) == 2);

    mpfr_flags_set(MPFR_FLAGS_ALL);
    CHECK(mpfr_underflow_p() == 1 && mpfr_overflow_p() == 1 && mpfr_divby0_p() == 1);
    CHECK(mpfr_nanflag_p() == 1 && mpfr_inexflag_p() == 1 && mpfr_erangeflag_p() == 1);
#ifdef __cplusplus
    CHECK(::mpfr_add(r, x, y, MPFR_RNDU) == 1 && ::mpfr_cmp_ui(x, 0) == 1);
#endif
    mpfr_clears(r, x, y, NULL);
    return 0;
}
