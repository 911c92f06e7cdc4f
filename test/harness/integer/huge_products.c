#include "harness/integer/huge_products.h"

#include "harness/random.h"
#include "harness/values.h"

enum { FEW_BITS = 4 };

struct product_shape shape_in_series(struct product_series series, long bits)
{
    const long other = series.other_bits ? series.other_bits : bits;
    return fpi_product_shape((uint64_t)larger(bits, other), (uint64_t)smaller(bits, other), series.square);
}

static bool has_shape(struct product_series series, long bits, struct product_shape shape)
{
    const struct product_shape own = shape_in_series(series, bits);
    return own.piece_bits == shape.piece_bits && own.length == shape.length && own.segments == shape.segments;
}

long next_shape_edge(struct product_series series, long bits, long most)
{
    const struct product_shape shape = shape_in_series(series, bits);
    long beyond = bits;
    while (has_shape(series, beyond, shape)) {
        if (beyond >= most) return most;
        bits = beyond;
        beyond = smaller(most, beyond + 1 + beyond / 256);
    }
    while (beyond - bits > 1) {
        const long middle = (bits + beyond) / 2;
        *(has_shape(series, middle, shape) ? &bits : &beyond) = middle;
    }
    return bits;
}

/* Sets the product and returns true, if b has a form that makes it a few shifts. */
static bool multiply_by_shifts(mpz_ptr r, mpz_srcptr a, mpz_srcptr b)
{
    const mp_bitcnt_t ones = mpz_popcount(b);
    if (ones == mpz_sizeinbase(b, 2)) {
        mpz_mul_2exp(r, a, ones);
        mpz_sub(r, r, a);
        return true;
    }
    if (ones > FEW_BITS) return false;
    mpz_t term;
    mpz_init(term);
    for (mp_bitcnt_t n = 0, from = 0; n < ones; n++, from++) {
        from = mpz_scan1(b, from);
        mpz_mul_2exp(term, a, from);
        mpz_add(r, r, term);
    }
    mpz_clear(term);
    return true;
}

/* None of the primes is the transforms' own, modulo which a coefficient that overflowed would look right. */
static void expect_residues(mpz_srcptr r, mpz_srcptr a, mpz_srcptr b, const char *what)
{
    static const uint64_t primes[] = {UINT64_MAX - 58, (UINT64_C(1) << 63) - 25, (UINT64_C(1) << 62) - 57};
    for (size_t i = 0; i < LENGTH(primes); i++) {
        const uint64_t p = primes[i], of_a = mpz_fdiv_ui(a, p), of_b = a == b ? of_a : mpz_fdiv_ui(b, p);
        const uint64_t got = mpz_fdiv_ui(r, p), expected = (uint64_t)((__uint128_t)of_a * of_b % p);
        EXPECT(got == expected, "%s is %#lx modulo %#lx, and not %#lx", what, got, p, expected);
    }
}

static void upload_one(mpa_ptr r, mpz_srcptr value, long bits)
{
    CALL(mpa_init(r, 1, (uint64_t)bits));
    CALL(mpa_set_at(r, 0, value));
}

void try_huge_product(const char *name, mpz_srcptr a, long a_bits, mpz_srcptr b, long b_bits, long exact_bits)
{
    const struct product_shape shape = shape_in_series((struct product_series){b_bits, !b}, a_bits);
    char what[200];
    (void)snprintf(what, sizeof what, "%s: the %s of %ld and %ld bits, in pieces of %d, length %d * 2^%d, %lu segments",
                   name, b ? "product" : "square", a_bits, b_bits, shape.piece_bits, shape.inner, shape.outer_bits,
                   shape.segments);
    mpa_t x, y = {{NULL}}, r;
    upload_one(x, a, a_bits);
    if (b) upload_one(y, b, b_bits);
    CALL(mpa_init(r, 1, (uint64_t)larger(a_bits + b_bits, 2 * GROUP_BITS_MAX + 1)));
    CALL(mpa_urandom(r, 1));
    CALL(b ? mpa_mul(r, x, y) : mpa_sqr(r, x));
    expect_raised(0, what);
    mpz_t got, expected;
    mpz_inits(got, expected, NULL);
    CALL(mpa_get_at(got, r, 0));
    CLEAR_INTEGERS(x, y, r);

    if (!b) b = a;
    const bool known = multiply_by_shifts(expected, a, b), exact = known || larger(a_bits, b_bits) <= exact_bits;
    if (exact && !known) mpz_mul(expected, a, b);
    if (exact)
        expect_same_huge(got, expected, what, 0);
    else
        expect_residues(got, a, b, what);
    mpz_clears(got, expected, NULL);
}

static void try_in_series(const char *name, void (*draw)(mpz_ptr, long), struct product_series series, long bits,
                          long exact_bits)
{
    const long other = series.other_bits ? series.other_bits : bits;
    mpz_t a, b;
    mpz_inits(a, b, NULL);
    draw(a, bits);
    if (!series.square) draw(b, other);
    try_huge_product(name, a, bits, series.square ? NULL : b, other, exact_bits);
    mpz_clears(a, b, NULL);
}

static void draw_full_uniform(mpz_ptr z, long bits)
{
    random_uniform(z, bits);
    mpz_setbit(z, bits - 1);
}

void try_ones_in_series(struct product_series series, long bits)
{
    try_in_series("all ones", set_ones, series, bits, 0);
}

void try_uniform_in_series(struct product_series series, long bits, long exact_bits)
{
    try_in_series("uniform", draw_full_uniform, series, bits, exact_bits);
}
