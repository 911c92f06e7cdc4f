#include "harness/real/oracle.h"

#include "harness/suite.h"
#include "harness/values.h"

static void give_nan(struct outcome *outcome, unsigned flags)
{
    mpfr_set_nan(outcome->value);
    outcome->ternary = 0;
    outcome->flags = FPA_FLAG_NAN | flags;
}

static void give_infinity(struct outcome *outcome, int sign, unsigned flags)
{
    mpfr_set_inf(outcome->value, sign);
    outcome->ternary = flags & FPA_FLAG_INEXACT ? sign : 0;
    outcome->flags = flags;
}

static void give_tiny(struct outcome *outcome, int sign)
{
    outcome->ternary = -sign;
    outcome->flags = FPA_FLAG_UNDERFLOW | FPA_FLAG_INEXACT;
    set_tiny(outcome->value, sign);
}

void tiny_stays(struct outcome *outcome, const mpfr_srcptr *sources)
{
    (void)sources;
    give_tiny(outcome, sign_bit(outcome->value));
}

void tiny_root(struct outcome *outcome, const mpfr_srcptr *sources)
{
    if (sign_bit(sources[0]) < 0)
        give_nan(outcome, 0);
    else
        give_tiny(outcome, 1);
}

void tiny_inverse_root(struct outcome *outcome, const mpfr_srcptr *sources)
{
    if (sign_bit(sources[0]) < 0)
        give_nan(outcome, 0);
    else
        give_infinity(outcome, 1, FPA_FLAG_OVERFLOW | FPA_FLAG_INEXACT);
}

/* A step towards zero stops there. */
void tiny_step(struct outcome *outcome, const mpfr_srcptr *sources)
{
    if (sign_bit(outcome->value) != sign_bit(sources[0])) mpfr_set_zero(outcome->value, sign_bit(sources[0]));
}

static void add_tiny(struct outcome *outcome, const mpfr_srcptr *sources, int second_sign)
{
    const int signs[] = {sign_bit(sources[0]), second_sign};
    const int tiny = is_tiny(sources[0]) ? 0 : 1;
    mpfr_srcptr other = sources[1 - tiny];
    if (mpfr_inf_p(other)) return;
    if (is_tiny(other) && signs[0] != signs[1]) {
        give_nan(outcome, 0);
    } else if (is_tiny(other) || mpfr_zero_p(other)) {
        give_tiny(outcome, signs[tiny]);
    } else {
        outcome->flags |= FPA_FLAG_INEXACT;
        if (outcome->ternary == 0) outcome->ternary = -signs[tiny];
    }
}

void tiny_sum(struct outcome *outcome, const mpfr_srcptr *sources)
{
    add_tiny(outcome, sources, sign_bit(sources[1]));
}

void tiny_difference(struct outcome *outcome, const mpfr_srcptr *sources)
{
    add_tiny(outcome, sources, -sign_bit(sources[1]));
}

void tiny_product(struct outcome *outcome, const mpfr_srcptr *sources)
{
    if (mpfr_regular_p(sources[0]) && mpfr_regular_p(sources[1])) give_tiny(outcome, sign_bit(outcome->value));
}

/* Only a product's class matters here, and a product of finite numbers is finite whatever its exponent. */
static void set_class_of_product(mpfr_ptr product, const mpfr_srcptr *factors)
{
    const int sign = sign_bit(factors[0]) * sign_bit(factors[1]);
    if (mpfr_inf_p(factors[0]) || mpfr_inf_p(factors[1]))
        mpfr_set_inf(product, sign);
    else if (mpfr_zero_p(factors[0]) || mpfr_zero_p(factors[1]))
        mpfr_set_zero(product, sign);
    else if (is_tiny(factors[0]) || is_tiny(factors[1]))
        set_tiny(product, sign);
    else
        mpfr_set_si(product, sign, MPFR_RNDN);
}

static void add_tiny_to_product(struct outcome *outcome, const mpfr_srcptr *sources, int addend_sign)
{
    MPFR_DECL_INIT(product, 1);
    set_class_of_product(product, sources);
    if (is_tiny(product) || is_tiny(sources[2])) add_tiny(outcome, (mpfr_srcptr[]){product, sources[2]}, addend_sign);
}

static void add_tiny_products(struct outcome *outcome, const mpfr_srcptr *sources, int sign)
{
    MPFR_DECL_INIT(second, 1);
    set_class_of_product(second, sources + 2);
    add_tiny_to_product(outcome, (mpfr_srcptr[]){sources[0], sources[1], second}, sign * sign_bit(second));
}

void tiny_sum_of_products(struct outcome *outcome, const mpfr_srcptr *sources)
{
    add_tiny_products(outcome, sources, 1);
}

void tiny_difference_of_products(struct outcome *outcome, const mpfr_srcptr *sources)
{
    add_tiny_products(outcome, sources, -1);
}

void tiny_fused_sum(struct outcome *outcome, const mpfr_srcptr *sources)
{
    add_tiny_to_product(outcome, sources, sign_bit(sources[2]));
}

void tiny_fused_difference(struct outcome *outcome, const mpfr_srcptr *sources)
{
    add_tiny_to_product(outcome, sources, -sign_bit(sources[2]));
}

void tiny_quotient(struct outcome *outcome, const mpfr_srcptr *sources)
{
    const int sign = sign_bit(sources[0]) * sign_bit(sources[1]);
    if (mpfr_zero_p(sources[0])) {
        mpfr_set_zero(outcome->value, sign);
        outcome->flags = 0;
    } else if (mpfr_zero_p(sources[1])) {
        give_infinity(outcome, sign, FPA_FLAG_DIVBY0);
    } else if (!is_tiny(sources[1])) {
        give_tiny(outcome, sign);
    } else if (!is_tiny(sources[0]) && !mpfr_inf_p(sources[0])) {
        give_infinity(outcome, sign, FPA_FLAG_OVERFLOW | FPA_FLAG_INEXACT);
    }
}

/* Ties-away is RNDA on a midpoint and RNDN elsewhere. Under the smallest number the one midpoint is its half. */
static mpfr_rnd_t mpfr_mode(const struct outcome *outcome, const struct operation *operation,
                            const mpfr_srcptr *sources, mpfr_exp_t emin)
{
    if (outcome->mode != FPA_RNDNA || operation->knows_ties_away) return (mpfr_rnd_t)outcome->mode;
    const mpfr_prec_t bits = mpfr_get_prec(outcome->value) + 1;
    mpfr_t longer;
    mpfr_init2(longer, bits);
    bool tie = false;
    if (call_reference(operation, longer, sources, MPFR_RNDZ) == 0 && mpfr_regular_p(longer)) {
        const mpfr_exp_t exponent = mpfr_get_exp(longer);
        const mpfr_prec_t used = mpfr_min_prec(longer);
        tie = (exponent >= emin - 1 && used == bits) || (exponent == emin - 1 && used == 1);
    }
    mpfr_clear(longer);
    return tie ? MPFR_RNDA : MPFR_RNDN;
}

/* Must follow MPFR's call at once. */
static void record(struct outcome *outcome, int ternary)
{
    outcome->ternary = sign_of(ternary);
    outcome->flags = mpfr_flags_save();
    use_widest_range();
}

void mark_zero(struct outcome *outcome, bool marked)
{
    if (marked && mpfr_zero_p(outcome->value) && !(outcome->options & FPA_OPT_MPFR_UNDERFLOW))
        set_tiny(outcome->value, sign_bit(outcome->value));
}

static void predict_infinitesimal(struct outcome *outcome, const struct operation *operation,
                                  const mpfr_srcptr *sources)
{
    const mpfr_rnd_t mode = mpfr_mode(outcome, operation, sources, DEFAULT_EMIN);
    mpfr_clear_flags();
    const int ternary = call_reference(operation, outcome->value, sources, mode);
    if (is_tiny(outcome->value)) {
        give_tiny(outcome, sign_bit(outcome->value));
    } else {
        use_default_range();
        record(outcome, mpfr_check_range(outcome->value, ternary, mode));
    }
}

static bool passes_a_mark(const struct operation *operation, const mpfr_srcptr *sources)
{
    if (operation->selects) return is_tiny(sources[mpfr_zero_p(as_operand(sources[0], 0)) ? 2 : 1]);
    bool marked = false;
    for (int i = 0; i < source_count(operation); i++) marked |= is_tiny(sources[i]);
    return marked && !operation->drops_marks && !operation->relation.call;
}

void predict(struct outcome *outcome, const struct operation *operation, const mpfr_srcptr *sources)
{
    const bool infinitesimal = outcome->options & FPA_OPT_INFINITESIMAL;
    mpfr_srcptr plain[MAX_SOURCES] = {0};
    bool any_tiny = false;
    bool any_nan = false;
    for (int i = 0; i < source_count(operation); i++) {
        plain[i] = as_operand(sources[i], 0);
        any_nan |= mpfr_nan_p(sources[i]);
        any_tiny |= is_tiny(sources[i]);
    }
    MPFR_DECL_INIT(least, 1);
    MPFR_DECL_INIT(negated_least, 1);
    if (infinitesimal && any_tiny && operation->tiny_is_least) {
        mpfr_set_si_2exp(least, 1, DEFAULT_EMIN - 1, MPFR_RNDN);
        mpfr_neg(negated_least, least, MPFR_RNDN);
        for (int i = 0; i < source_count(operation); i++)
            if (is_tiny(sources[i])) plain[i] = sign_bit(sources[i]) < 0 ? negated_least : least;
        any_tiny = false;
    }
    if (infinitesimal && any_tiny && !operation->with_tiny) {
        predict_infinitesimal(outcome, operation, sources);
        return;
    }

    const mpfr_rnd_t mode = mpfr_mode(outcome, operation, plain, DEFAULT_EMIN);
    use_default_range();
    mpfr_clear_flags();
    record(outcome, call_reference(operation, outcome->value, plain, mode));
    if (!operation->counts)
        mark_zero(outcome,
                  outcome->flags & FPA_FLAG_UNDERFLOW || (!infinitesimal && passes_a_mark(operation, sources)));
    if (infinitesimal && any_tiny && !any_nan) operation->with_tiny(outcome, sources);
    if (outcome->flags & FPA_FLAG_DIVBY0 && outcome->options & FPA_OPT_DIV0_NAN) give_nan(outcome, FPA_FLAG_DIVBY0);
}

static void round_into_range(struct outcome *outcome, mpfr_srcptr x, mpfr_exp_t emin, mpfr_exp_t emax)
{
    const mpfr_rnd_t mode = mpfr_mode(outcome, find_operation("set"), &x, emin);
    mpfr_clear_flags();
    const int ternary = mpfr_set(outcome->value, x, mode);
    mpfr_set_emin(emin);
    mpfr_set_emax(emax);
    record(outcome, mpfr_check_range(outcome->value, ternary, mode));
}

void predict_import(struct outcome *outcome, mpfr_srcptr x)
{
    round_into_range(outcome, x, DEFAULT_EMIN, DEFAULT_EMAX);
    mark_zero(outcome, outcome->flags & FPA_FLAG_UNDERFLOW);
}

void predict_export(struct outcome *outcome, mpfr_srcptr x, mpfr_exp_t emin, mpfr_exp_t emax)
{
    if (is_tiny(x)) {
        mpfr_set_zero(outcome->value, sign_bit(x));
        outcome->ternary = 0;
        outcome->flags = 0;
    } else {
        round_into_range(outcome, x, emin, emax);
    }
}
