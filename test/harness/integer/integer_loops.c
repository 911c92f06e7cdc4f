#include "harness/integer/integer_loops.h"

#include "harness/integer/huge_integers.h"
#include "harness/small_arrays.h"
#include "harness/values.h"

fpa_loop_t recorded;

void end_and_run(uint64_t passes, int runs)
{
    CALL(fpa_loop_end(recorded));
    CALL(fpa_clear_flags());
    while (runs--) CALL(fpa_loop_run(recorded, passes));
    fpa_loop_clear(recorded);
}

void break_where(mpa_srcptr x, uint64_t v)
{
    mpa_t constant;
    fpa_t equal;
    CALL(mpa_init_temp(constant, 64));
    CALL(fpa_init_temp(equal, SMALL_PREC));
    CALL(mpa_fill_ui(constant, v));
    CALL(mpa_equal(equal, x, constant));
    CALL(fpa_break_if(equal));
    mpa_clear(constant);
    fpa_clear(equal);
}

void try_sliding_views(struct horner h)
{
    enum { PASSES = 2 };
    const char *start = "123456789012345678901234567890";
    const uint64_t base = UINT64_C(10000000000000000000);
    mpz_t *terms = h.draw(PASSES * h.terms, h.term_bits), *points = h.draw(h.count, h.point_bits);
    mpz_t *expected = new_integers(PASSES * h.digits * h.count);
    mpa_t coefficients, coefficient, x, value, digits, row;
    upload_integers(coefficients, terms, PASSES * h.terms, h.term_bits);
    upload_integers(x, points, h.count, h.point_bits);
    init_integer_ones(digits, PASSES * h.digits * h.count, 64);
    CALL(mpa_init_view(coefficient, coefficients, PASSES * h.terms - 1, 1, 1));
    CALL(mpa_init_view(row, digits, 0, h.count, 1));
    CALL(mpa_init_temp(value, h.value_bits));
    CALL(fpa_loop_begin(recorded));
    CALL(mpa_fill_str(value, start, 10));
    CALL(fpa_repeat_begin(h.terms));
    CALL(mpa_mul(value, value, x));
    CALL(mpa_add(value, value, coefficient));
    CALL(mpa_advance(coefficient, -1));
    CALL(fpa_repeat_end());
    CALL(fpa_repeat_begin(h.digits));
    CALL(mpa_divrem_ui(value, row, value, base));
    CALL(mpa_advance(row, h.count));
    CALL(fpa_repeat_end());
    end_and_run(PASSES, 2);

    mpz_t z;
    mpz_init(z);
    unsigned flags = 0;
    for (size_t pass = 0; pass < PASSES; pass++) {
        for (size_t n = 0; n < h.count; n++) {
            mpz_set_str(z, start, 10);
            for (size_t i = 0; i < h.terms; i++) {
                mpz_mul(z, z, points[n]);
                mpz_add(z, z, terms[(PASSES - pass) * h.terms - 1 - i]);
                if (!fits_in(z, h.value_bits)) flags = FPA_FLAG_OVERFLOW;
                mpz_fdiv_r_2exp(z, z, h.value_bits);
            }
            for (size_t i = 0; i < h.digits; i++)
                mpz_fdiv_qr_ui(z, expected[(pass * h.digits + i) * h.count + n], z, base);
        }
    }
    mpz_clear(z);
    expect_huge(digits, expected, "the digits");
    expect_huge(row, expected, "the row, which has not moved");
    expect_raised(flags, "the loop");
    CLEAR_INTEGERS(coefficients, coefficient, x, value, digits, row);
    free_integers(expected, PASSES * h.digits * h.count);
    free_integers(terms, PASSES * h.terms);
    free_integers(points, h.count);
}

void try_floats_and_integers(mpz_t *values, size_t count, long bits, fpa_prec_t prec, unsigned passes)
{
    mpz_t *rests = new_integers(count), *roots = new_integers(2);
    mpa_t x, rest, rough, root;
    fpa_t real, t;
    upload_integers(x, values, count, bits);
    init_integer_ones(rest, count, bits / 2 + 2);
    CALL(mpa_init_temp(rough, bits));
    CALL(mpa_init_temp(root, bits / 2 + 1));
    CALL(fpa_init(real, count, prec));
    CALL(fpa_init_temp(t, 10));
    CALL(fpa_loop_begin(recorded));
    CALL(fpa_set_mpa(real, x, FPA_RNDU));
    CALL(fpa_sqrt(real, real, FPA_RNDD));
    CALL(fpa_get_mpa(rough, real, FPA_RNDN));
    CALL(mpa_sqrtrem(root, rest, x));
    CALL(mpa_less(t, rough, root));
    CALL(mpa_select(root, t, rough, root));
    CALL(mpa_sub(x, x, root));
    CALL(fpa_pass(t));
    CALL(fpa_get_mpa(rough, t, FPA_RNDZ));
    CALL(mpa_add(x, x, rough));
    end_and_run(passes, 1);

    mpfr_t *reals = new_values(count, prec), *got = read_stored(real);
    for (size_t n = 0; n < count; n++) {
        for (unsigned pass = 0; pass < passes; pass++) {
            mpfr_set_z(reals[n], values[n], MPFR_RNDU);
            mpfr_sqrt(reals[n], reals[n], MPFR_RNDD);
            mpfr_get_z(roots[0], reals[n], MPFR_RNDN);
            mpz_sqrtrem(roots[1], rests[n], values[n]);
            mpz_sub(values[n], values[n], roots[mpz_cmp(roots[0], roots[1]) >= 0]);
            mpz_add_ui(values[n], values[n], pass);
        }
        EXPECT(same_value(got[n], reals[n]), "root %zu is %Ra, and not %Ra", n, got[n], reals[n]);
    }
    expect_huge(x, values, "the difference");
    expect_huge(rest, rests, "the last remainder");
    expect_raised(FPA_FLAG_INEXACT, "the loop");
    CLEAR_INTEGERS(x, rest, rough, root);
    CLEAR(real, t);
    free_values(reals, count);
    free_values(got, count);
    free_integers(roots, 2);
    free_integers(rests, count);
}
