#include "harness/functions/function_limits.h"

#include "harness/functions/functions.h"

/* The exact result is an infinitesimal to that side of the value at zero. */
static void lean(struct outcome *outcome, int side)
{
    if (mpfr_nan_p(outcome->value)) return;
    outcome->flags |= FPA_FLAG_INEXACT;
    if (outcome->ternary == 0) outcome->ternary = -side;
}

static void give_nan(struct outcome *outcome)
{
    mpfr_set_nan(outcome->value);
    outcome->ternary = 0;
    outcome->flags = FPA_FLAG_NAN;
}

void tiny_rising(struct outcome *outcome, const mpfr_srcptr *sources)
{
    lean(outcome, sign_bit(sources[0]));
}

void tiny_falling(struct outcome *outcome, const mpfr_srcptr *sources)
{
    lean(outcome, -sign_bit(sources[0]));
}

void tiny_maximum(struct outcome *outcome, const mpfr_srcptr *sources)
{
    (void)sources;
    lean(outcome, -1);
}

void tiny_minimum(struct outcome *outcome, const mpfr_srcptr *sources)
{
    (void)sources;
    lean(outcome, 1);
}

void tiny_pole(struct outcome *outcome, const mpfr_srcptr *sources)
{
    (void)sources;
    outcome->ternary = sign_bit(outcome->value);
    outcome->flags = FPA_FLAG_OVERFLOW | FPA_FLAG_INEXACT;
}

void tiny_logarithm(struct outcome *outcome, const mpfr_srcptr *sources)
{
    if (sign_bit(sources[0]) < 0)
        give_nan(outcome);
    else
        tiny_pole(outcome, sources);
}

/* Beside a zero or an infinity, a tiny source acts as any number under 1 does. */
static void predict_with_half(struct outcome *outcome, const char *name, const mpfr_srcptr *sources)
{
    MPFR_DECL_INIT(half, 1);
    const int tiny = is_tiny(sources[1]);
    mpfr_set_si_2exp(half, sign_bit(sources[tiny]), -1, MPFR_RNDN);
    predict(outcome, &find_function(name)->operation,
            (mpfr_srcptr[MAX_SOURCES]){tiny ? sources[0] : half, tiny ? half : sources[1]});
}

void tiny_power(struct outcome *outcome, const mpfr_srcptr *sources)
{
    mpfr_srcptr x = sources[0], y = sources[1];
    if (!mpfr_regular_p(x) || !mpfr_regular_p(y))
        predict_with_half(outcome, "pow", sources);
    else if ((is_tiny(x) && is_tiny(y)) || (sign_bit(x) < 0 && !mpfr_integer_p(y)))
        give_nan(outcome);
    else if (is_tiny(x))
        (sign_bit(y) < 0 ? tiny_pole : tiny_stays)(outcome, sources);
    else if (mpfr_cmp_ui(x, 1) != 0)
        lean(outcome, sign_of(mpfr_cmp_ui(x, 1)) * sign_bit(y));
}

void tiny_angle(struct outcome *outcome, const mpfr_srcptr *sources)
{
    mpfr_srcptr y = sources[0], x = sources[1];
    if (!mpfr_regular_p(x) || !mpfr_regular_p(y))
        predict_with_half(outcome, "atan2", sources);
    else if (is_tiny(x) && is_tiny(y))
        give_nan(outcome);
    else if (is_tiny(y) && sign_bit(x) > 0)
        tiny_stays(outcome, sources);
}

void tiny_hypotenuse(struct outcome *outcome, const mpfr_srcptr *sources)
{
    if (mpfr_zero_p(outcome->value))
        tiny_stays(outcome, sources);
    else if (!mpfr_inf_p(outcome->value))
        lean(outcome, 1);
}

void tiny_cosine_of_pair(struct outcome *outcome, const mpfr_srcptr *sources)
{
    tiny_maximum(outcome, sources);
    outcome->flags |= FPA_FLAG_UNDERFLOW;
}

void tiny_cosh_of_pair(struct outcome *outcome, const mpfr_srcptr *sources)
{
    tiny_minimum(outcome, sources);
    outcome->flags |= FPA_FLAG_UNDERFLOW;
}
