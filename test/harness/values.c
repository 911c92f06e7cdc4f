#include "harness/values.h"

#include <stdlib.h>

#include "harness/random.h"
#include "harness/suite.h"
#include "ir/transfer.h"

const fpa_rm_t modes[MODES] = {FPA_RNDN, FPA_RNDZ, FPA_RNDU, FPA_RNDD, FPA_RNDNA, FPA_RNDA};

const char *mode_name(fpa_rm_t mode)
{
    static const char *const names[MODES] = {"RNDNA", "RNDN", "RNDZ", "RNDU", "RNDD", "RNDA"};
    return names[mode - FPA_RNDNA];
}

long smaller(long a, long b)
{
    return a < b ? a : b;
}

long larger(long a, long b)
{
    return a > b ? a : b;
}

int sign_of(long n)
{
    return (n > 0) - (n < 0);
}

void set_ones(mpz_ptr z, long bits)
{
    mpz_set_ui(z, 0);
    mpz_setbit(z, bits);
    mpz_sub_ui(z, z, 1);
}

void set_significand(mpfr_ptr x, mpz_srcptr z, mpfr_exp_t exponent)
{
    mpfr_set_z_2exp(x, z, exponent - (long)mpz_sizeinbase(z, 2), MPFR_RNDZ);
}

void set_tiny(mpfr_ptr x, int sign)
{
    mpfr_set_si_2exp(x, sign, TINY_EXPONENT - 1, MPFR_RNDN);
}

void set_smallest(mpfr_ptr x, int sign)
{
    mpfr_set_si_2exp(x, sign, DEFAULT_EMIN - 1, MPFR_RNDN);
}

void set_largest(mpfr_ptr x, int sign)
{
    mpfr_set_ui_2exp(x, 1, DEFAULT_EMAX, MPFR_RNDN);
    mpfr_nextbelow(x);
    mpfr_setsign(x, x, sign < 0, MPFR_RNDN);
}

bool is_tiny(mpfr_srcptr x)
{
    return mpfr_regular_p(x) && mpfr_get_exp(x) == TINY_EXPONENT;
}

int sign_bit(mpfr_srcptr x)
{
    return mpfr_signbit(x) ? -1 : 1;
}

int class_of(mpfr_srcptr x)
{
    const bool negative = sign_bit(x) < 0;
    if (mpfr_nan_p(x)) return FPA_CLASS_NAN;
    if (mpfr_inf_p(x)) return negative ? FPA_CLASS_NEG_INF : FPA_CLASS_POS_INF;
    if (mpfr_zero_p(x)) return negative ? FPA_CLASS_NEG_ZERO : FPA_CLASS_POS_ZERO;
    if (is_tiny(x)) return negative ? FPA_CLASS_NEG_TINY : FPA_CLASS_POS_TINY;
    return negative ? FPA_CLASS_NEG : FPA_CLASS_POS;
}

const unsigned option_sets[OPTION_SETS] = {0,
                                           FPA_OPT_INFINITESIMAL,
                                           FPA_OPT_MPFR_UNDERFLOW,
                                           FPA_OPT_DIV0_NAN,
                                           FPA_OPT_DIV0_NAN | FPA_OPT_INFINITESIMAL,
                                           FPA_OPT_DIV0_NAN | FPA_OPT_MPFR_UNDERFLOW};

unsigned random_options(void)
{
    const size_t draw = random_below(2 * OPTION_SETS - 2);
    return option_sets[draw < OPTION_SETS ? draw : draw == OPTION_SETS];
}

mpfr_srcptr as_operand(mpfr_srcptr x, unsigned options)
{
    static mp_limb_t limb;
    static mpfr_t zeros[2];
    if (!is_tiny(x) || options & FPA_OPT_INFINITESIMAL) return x;
    mpfr_ptr zero = zeros[sign_bit(x) < 0];
    mpfr_custom_init_set(zero, sign_bit(x) * MPFR_ZERO_KIND, 0, 1, &limb);
    return zero;
}

bool same_value(mpfr_srcptr x, mpfr_srcptr y)
{
    return class_of(x) == class_of(y) && (mpfr_nan_p(x) || mpfr_equal_p(x, y));
}

mpfr_t *new_values(size_t count, fpa_prec_t prec)
{
    mpfr_t *values = allocate(count, sizeof *values);
    for (size_t i = 0; i < count; i++) mpfr_init2(values[i], prec);
    return values;
}

void free_values(mpfr_t *values, size_t count)
{
    for (size_t i = 0; i < count; i++) mpfr_clear(values[i]);
    free(values);
}

void upload(fpa_ptr r, mpfr_t *values, size_t count, fpa_prec_t prec)
{
    bool any_tiny = false;
    for (size_t i = 0; i < count; i++) any_tiny |= is_tiny(values[i]);
    CALL(fpa_set_options(0));
    CALL(fpa_init(r, count, prec));
    if (any_tiny)
        CALL_IN_RANGE(fpa_set_mpfr(r, values, FPA_RNDZ));
    else
        CALL(fpa_set_mpfr(r, values, FPA_RNDZ));
}

void init_with_ones(fpa_ptr r, size_t count, fpa_prec_t prec)
{
    mpfr_t ones;
    mpfr_init2(ones, prec);
    set_largest(ones, -1);
    mpfr_t *copies = allocate(count, sizeof *copies);
    for (size_t i = 0; i < count; i++) *copies[i] = *ones;
    upload(r, copies, count, prec);
    free(copies);
    mpfr_clear(ones);
}

struct reading {
    mpfr_t *values; /* of whole quads */
    fpa_prec_t prec;
    atomic_size_t malformed; /* an index, or SIZE_MAX */
};

static bool decode_special(mpfr_ptr x, uint32_t top_word)
{
    switch (STORED_KIND(top_word)) {
    case KIND_ZERO: mpfr_set_zero(x, 1); return true;
    case KIND_TINY: set_tiny(x, 1); return true;
    case KIND_INF: mpfr_set_inf(x, 1); return true;
    default: return STORED_KIND(top_word) == KIND_NAN;
    }
}

static bool decode(mpfr_ptr x, uint32_t header, const mp_limb_t *limbs, fpa_prec_t prec)
{
    const long count = mpfr_get_prec(x) / 64;
    const long exponent = (int32_t)header >> 1;
    bool well_formed = false;
    if (exponent == EXPONENT_SPECIAL) {
        well_formed = decode_special(x, (uint32_t)(limbs[count - 1] >> 32));
    } else {
        mpz_t significand;
        mpfr_set_z_2exp(x, mpz_roinit_n(significand, limbs, count), exponent - 64 * count, MPFR_RNDN);
        well_formed = limbs[count - 1] >> 63 && mpfr_min_prec(x) <= prec;
    }
    if (header & 1) mpfr_neg(x, x, MPFR_RNDN);
    return well_formed;
}

/* It runs on several threads, each with an exponent range of its own. */
static unsigned decode_all(void *context, size_t first, size_t end, const struct place *host)
{
    struct reading *reading = context;
    const mpfr_exp_t emin = mpfr_get_emin();
    const mpfr_exp_t emax = mpfr_get_emax();
    use_widest_range();
    for (size_t i = 0; i < end - first; i++) {
        const mp_limb_t *limbs = (const mp_limb_t *)host->values + 2 * i * host->quads;
        if (!decode(reading->values[first + i], host->headers[i], limbs, reading->prec)) reading->malformed = first + i;
    }
    mpfr_set_emin(emin);
    mpfr_set_emax(emax);
    return 0;
}

mpfr_t *read_stored(fpa_srcptr x)
{
    const fpa_prec_t prec = fpa_get_prec(x);
    struct reading reading = {new_values(fpa_count(x), (prec + 127) / 128 * 128), prec, SIZE_MAX};
    CALL(fpi_download(x->array, decode_all, &reading));
    const size_t bad = reading.malformed;
    EXPECT(bad == SIZE_MAX, "element %zu lacks its top bit, has bits under the %ld of its precision, or no kind: %Ra",
           bad, prec, reading.values[bad]);
    return reading.values;
}

mpfr_t *download(fpa_srcptr x)
{
    const size_t count = fpa_count(x);
    mpfr_t *values = read_stored(x);
    mpfr_t *exported = new_values(count, fpa_get_prec(x));
    int32_t *classes = allocate(count, sizeof *classes);
    CALL(fpa_get_mpfr(exported, x, FPA_RNDN));
    CALL(fpa_classify(classes, x));
    for (size_t i = 0; i < count; i++) {
        if (is_tiny(values[i]) && mpfr_zero_p(exported[i])) set_tiny(exported[i], sign_bit(exported[i]));
        EXPECT(same_value(values[i], exported[i]) && classes[i] == class_of(values[i]),
               "element %zu is stored as %Ra, but exported as %Ra with class %d", i, values[i], exported[i],
               classes[i]);
    }
    free(classes);
    free_values(exported, count);
    return values;
}

void expect_values(fpa_srcptr x, mpfr_t *expected, const char *what)
{
    const size_t count = fpa_count(x);
    mpfr_t *values = download(x);
    for (size_t i = 0; i < count; i++)
        EXPECT(same_value(values[i], expected[i]), "%s: element %zu of %zu, %ld bits\n  expected %Ra\n  got      %Ra",
               what, i, count, fpa_get_prec(x), expected[i], values[i]);
    free_values(values, count);
}
