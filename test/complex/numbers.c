#include "complex/numbers.h"

#include <math.h>
#include <stdlib.h>

mpc_t *new_complex(size_t count, fpa_prec_t re_prec, fpa_prec_t im_prec)
{
    mpc_t *values = allocate(count + 1, sizeof *values);
    for (size_t i = 0; i <= count; i++) mpc_init3(values[i], re_prec, im_prec);
    return values;
}

void free_complex(mpc_t *values, size_t count)
{
    for (size_t i = 0; i <= count; i++) mpc_clear(values[i]);
    free(values);
}

void upload_shaped(fpc_ptr r, mpc_t *values, int rank, const size_t *extents)
{
    CALL(fpa_init_shape(r->re, rank, extents, mpfr_get_prec(values[0]->re)));
    CALL(fpa_init_shape(r->im, rank, extents, mpfr_get_prec(values[0]->im)));
    CALL(fpc_set_mpc(r, values, NN));
}

void upload_complex(fpc_ptr r, mpc_t *values, size_t count)
{
    upload_shaped(r, values, 1, &count);
}

mpc_t *download_complex(fpc_srcptr z)
{
    const size_t count = fpa_count(z->re);
    mpc_t *values = new_complex(count, fpa_get_prec(z->re), fpa_get_prec(z->im));
    mpfr_t *re = read_stored(z->re), *im = read_stored(z->im);
    for (size_t i = 0; i < count; i++) mpc_set_fr_fr(values[i], re[i], im[i], NN);
    free_values(re, count);
    free_values(im, count);
    return values;
}

bool same_complex(mpc_srcptr a, mpc_srcptr b)
{
    return same_value(a->re, b->re) && same_value(a->im, b->im);
}

void expect_complex(fpc_srcptr z, mpc_t *expected, const char *what)
{
    mpc_t *got = download_complex(z);
    for (size_t i = 0; i < fpa_count(z->re); i++)
        EXPECT(same_complex(got[i], expected[i]), "%s: element %zu is (%Ra %Ra), and not (%Ra %Ra)", what, i,
               got[i]->re, got[i]->im, expected[i]->re, expected[i]->im);
    free_complex(got, fpa_count(z->re));
}

void init_pairs(fpc_ptr r, const double *parts, size_t count)
{
    CALL(fpc_init(r, count / 2, SMALL_PREC));
    CALL(fpc_set_dc(r, (const double _Complex *)parts, NN));
}

void expect_pairs(fpc_srcptr z, const double *parts, size_t count, const char *file, int line)
{
    double *one = allocate(count / 2 + 1, sizeof *one);
    for (size_t k = 0; k < 2; k++) {
        for (size_t i = 0; i < count / 2; i++) one[i] = parts[2 * i + k];
        expect_doubles(k == 0 ? z->re : z->im, one, count / 2, file, line);
    }
    free(one);
}

mpc_rnd_t random_complex_mode(void)
{
    const size_t re = random_below(5);
    return MPC_RND(re, random_below(5));
}

void set_landmark(mpfr_ptr x, size_t n)
{
    static const double landmarks[LANDMARKS] = {NAN, 0.0, -0.0, 1, -1, 1.5, -1.5, INFINITY, -INFINITY};
    mpfr_set_d(x, landmarks[n % LANDMARKS], MPFR_RNDN);
}

static void draw_uniform(mpfr_ptr x, long exponent)
{
    mpz_t z;
    mpz_init(z);
    random_uniform(z, mpfr_get_prec(x));
    mpz_setbit(z, (mp_bitcnt_t)mpfr_get_prec(x) - 1);
    set_significand(x, z, exponent);
    mpz_clear(z);
}

static void draw_part(mpfr_ptr x, enum complex_family family)
{
    static const long ends[] = {DEFAULT_EMAX, DEFAULT_EMIN + 2, DEFAULT_EMAX / 2 + 2, DEFAULT_EMIN / 2, 2};
    const long prec = mpfr_get_prec(x);
    draw_uniform(x, random_between(-4, 4));
    if (family == SMALL_INTEGERS || (family >= FAR_APART && random_below(3) == 0))
        mpfr_set_si_2exp(x, random_between(family == SMALL_INTEGERS ? 0 : 1, 5), random_between(-1, 1), MPFR_RNDN);
    if (family == PATTERNS) random_significand(x, random_between(-1, 2));
    if (family == FAR_APART && random_coin())
        mpfr_mul_2si(x, x, random_coin() ? random_between(-3 * prec - 200, 0) : random_between(-70, 5), MPFR_RNDN);
    if (family == AT_THE_ENDS) mpfr_set_exp(x, ends[random_below(LENGTH(ends))] - random_between(0, 2));
    if (family >= SPECIAL && random_below(family == SPECIAL ? 2 : 8) == 0) set_landmark(x, random_below(LANDMARKS));
    if (random_coin() && !mpfr_nan_p(x)) mpfr_neg(x, x, MPFR_RNDN);
}

static void relate(mpc_ptr z, mpc_srcptr before, mpc_srcptr first)
{
    switch (random_below(6)) {
    case 0: mpc_conj(z, before, NN); break;
    case 1: mpc_mul_i(z, before, random_sign(), NN); break;
    case 2: mpc_mul_si(z, before, random_between(-3, 3), NN); break;
    case 3: mpc_set_fr_fr(z, before->im, before->re, NN); break;
    default: mpc_mul(z, before, first, NN), mpc_neg(z, z, NN);
    }
    if (random_below(4) == 0 && mpfr_regular_p(z->re)) mpfr_nextabove(z->re);
}

/* A product of two factors that are short enough for it to be exact. */
static void draw_exact_product(mpc_ptr z, mpc_ptr factor)
{
    const long prec = larger(smaller(mpfr_get_prec(z->re), mpfr_get_prec(z->im)) / 2 - 9, 1);
    mpc_t *short_ones = new_complex(2, prec, prec);
    draw_ordinary(short_ones, 2);
    mpc_mul(z, short_ones[0], short_ones[factor != NULL], NN);
    if (factor) mpc_set(factor, short_ones[0], NN);
    free_complex(short_ones, 2);
}

void draw_complex(mpc_ptr *sources, int count, enum complex_family family)
{
    for (int k = 0; k < count; k++) {
        mpc_ptr z = sources[k];
        draw_part(z->re, family);
        draw_part(z->im, family);
        if (family == ON_AN_AXIS && (k == 0 || random_coin()))
            mpfr_set_zero(random_coin() ? z->re : z->im, random_sign());
        if (family == ON_THE_CIRCLE) mpfr_sin_cos(z->im, z->re, z->re, MPFR_RNDN);
        if (family == RELATED && k > 0) relate(z, sources[k - 1], sources[0]);
    }
    if (family != RELATED || random_below(count == 1 ? 1 : 4)) return;
    if (count == 1 && random_coin())
        mpfr_mul_si(sources[0]->im, sources[0]->re, random_sign(), MPFR_RNDN);
    else
        draw_exact_product(sources[0], count > 1 ? sources[1] : NULL);
}

void draw_ordinary(mpc_t *values, size_t count)
{
    for (size_t i = 0; i < count; i++) draw_complex(&(mpc_ptr){values[i]}, 1, ORDINARY);
}
