/* Fourier transforms against their definition, within the stated bound, and against the CPU back end's bits. */
#include <math.h>
#include <stdlib.h>

#include "complex/numbers.h"
#include "harness/cpu_child.h"
#include "harness/refusal.h"

enum { EXTRA_BITS = 80 };

/* y[k step] = the sum over j of x[j step] exp(sign 2 pi i j k / n), at y's precision. */
static void transform_line(mpc_t *y, mpc_t *x, size_t n, size_t step, int sign)
{
    const long prec = mpfr_get_prec(y[0]->re);
    mpc_t *roots = new_complex(n, prec, prec), *sums = new_complex(n, prec, prec);
    for (size_t j = 0; j < n; j++) mpc_rootofunity(roots[j], n, sign < 0 ? n - j : j, NN);
    for (size_t k = 0; k < n; k++) {
        mpc_set_ui(sums[k], 0, NN);
        for (size_t j = 0; j < n; j++) {
            mpc_mul(roots[n], x[j * step], roots[j * k % n], NN);
            mpc_add(sums[k], sums[k], roots[n], NN);
        }
    }
    for (size_t k = 0; k < n; k++) mpc_swap(y[k * step], sums[k]);
    free_complex(roots, n);
    free_complex(sums, n);
}

/* The error is at most `units` times 2^-prec of the exact result's norm. */
static void expect_near(fpc_srcptr z, mpc_t *exact, double units, const char *what)
{
    const size_t count = fpa_count(z->re);
    const long prec = smaller(fpa_get_prec(z->re), fpa_get_prec(z->im));
    mpc_t *got = download_complex(z), *difference = new_complex(0, 60, 60);
    double error = 0, size = 0;
    for (size_t i = 0; i < count; i++) {
        mpc_sub(*difference, got[i], exact[i], NN);
        mpc_mul_2si(*difference, *difference, prec, NN);
        error = hypot(error, hypot(mpfr_get_d((*difference)->re, MPFR_RNDN), mpfr_get_d((*difference)->im, MPFR_RNDN)));
        size = hypot(size, hypot(mpfr_get_d(exact[i]->re, MPFR_RNDN), mpfr_get_d(exact[i]->im, MPFR_RNDN)));
    }
    EXPECT(error <= units * size, "%s of %zu at %ld bits is off by %g units, and the bound is %g", what, count, prec,
           error / size, units);
    free_complex(got, count);
    free_complex(difference, 0);
}

static double bound(size_t n)
{
    return n & (n - 1) ? 2 : 3 * log2((double)n) + 2;
}

static void try_length(size_t n, long prec)
{
    const int sign = random_sign();
    mpc_t *x = new_complex(n, prec, prec), *y = new_complex(n, prec + EXTRA_BITS, prec + EXTRA_BITS);
    draw_ordinary(x, n);
    transform_line(y, x, n, 1, sign);
    fpc_t z, r;
    upload_complex(z, x, n);
    CALL(fpc_init(r, n, prec));
    fpc_ptr result = random_coin() ? r : z;
    CALL(fpc_fft(result, z, sign));
    expect_near(result, y, bound(n), "a transform");
    fpc_clear(z), fpc_clear(r);
    free_complex(x, n), free_complex(y, n);
}

START_TEST(every_short_length_matches_the_definition)
{
    random_restart(1);
    for (size_t n = 1; n <= 64; n++) try_length(n, n % 2 ? 96 : 128 - 64 * (n & (n - 1) ? 1 : 0));
    fpc_free_cache();
}
END_TEST

START_TEST(awkward_lengths_match_the_definition)
{
    static const struct {
        size_t n;
        long prec;
    } cases[] = {{129, 53}, {257, 53},   {509, 53},   {512, 53}, {34, 900},
                 {64, 256}, {1000, 256}, {2048, 256}, {67, 4000}};
    random_restart(2);
    for (size_t k = 0; k < (runs_every_layout() ? LENGTH(cases) : 5); k++) try_length(cases[k].n, cases[k].prec);
}
END_TEST

START_TEST(any_axes_of_a_batch_are_transformed)
{
    static const size_t extents[] = {4, 3, 6}, steps[] = {18, 6, 1};
    static const int lists[][4] = {{1, -1}, {1, 0}, {2, 0, 2}, {3, 1, 0, -1}};
    enum { COUNT = 72 };
    random_restart((uint64_t)_i);
    const int *axes = lists[_i] + 1, count = lists[_i][0];
    mpc_t *x = new_complex(COUNT, 60, 40), *y = new_complex(COUNT, 200, 200);
    draw_ordinary(x, COUNT);
    for (size_t i = 0; i < COUNT; i++) mpc_set(y[i], x[i], NN);
    for (int k = 0; k < count; k++) {
        const size_t n = extents[(axes[k] + 3) % 3], step = steps[(axes[k] + 3) % 3];
        for (size_t i = 0; i < COUNT; i++)
            if (i / step % n == 0) transform_line(y + i, y + i, n, step, 1);
    }
    fpc_t z, whole, r;
    upload_shaped(z, x, 3, extents);
    CALL(fpc_init3(whole, 2 * (size_t)COUNT, 50, 64));
    CALL(fpc_init_strided(r, whole, 2 * (size_t)COUNT - 1, 3, extents, (ptrdiff_t[]){-2, -8, -24}));
    CALL(fpc_fftn(r, z, count, count == 3 ? NULL : axes, 1));
    expect_near(r, y, 8 * count, "a batch");
    fpc_clear(z), fpc_clear(whole), fpc_clear(r);
    free_complex(x, COUNT), free_complex(y, COUNT);
}
END_TEST

START_TEST(real_data_go_forward_and_back)
{
    const size_t n = (size_t)_i, half = n / 2 + 1;
    mpc_t *x = new_complex(2 * n, 64, 64), *y = new_complex(2 * n, 200, 200);
    random_restart(n);
    draw_ordinary(x, 2 * n);
    for (size_t i = 0; i < 2 * n; i++) mpfr_set_zero(x[i]->im, 1);
    for (size_t row = 0; row < 2; row++) transform_line(y + row * half, x + row * n, n, 1, -1);
    fpc_t z, r;
    upload_shaped(z, x, 2, (size_t[]){2, n});
    CALL(fpc_init_matrix(r, 2, half, 64));
    CALL(fpc_rfft(r, z->re));
    expect_near(r, y, 2 * bound(n), "a real transform");
    for (size_t i = 0; i < 2 * half; i++) {
        if (i % half != 0 && 2 * (i % half) != n) continue;
        MPFR_DECL_INIT(im, 64);
        CALL(fpa_get_at(im, r->im, i, FPA_RNDN));
        EXPECT(mpfr_zero_p(im), "element %zu is not real", i);
        mpfr_set_ui_2exp(im, 1, 200, MPFR_RNDN);
        CALL(fpa_set_at(r->im, i, im, FPA_RNDN));
    }
    CALL(fpc_irfft(z->re, r));
    for (size_t i = 0; i < 2 * n; i++) mpc_mul_ui(y[i], x[i], n, NN);
    expect_near(z, y, 4 * bound(n), "a real transform back");
    fpc_clear(z), fpc_clear(r);
    free_complex(x, 2 * n), free_complex(y, 2 * n);
}
END_TEST

/* Writes the results and the flags of some transforms, with zeros and an infinity among their data. */
static void write_transforms(size_t job, FILE *f)
{
    static const size_t lengths[] = {2, 4, 8, 100, 256, 256};
    for (size_t k = job; k < LENGTH(lengths); k++) {
        fpc_t z, start;
        CALL(fpc_init_matrix(z, 3, lengths[k], k < 5 ? 64 : 128));
        CALL(fpc_urandom(z, k));
        CALL(fpc_init_view(start, z, 0, lengths[k] + 1, 1));
        CALL(fpc_fill_si_si(start, k % 2, 0, NN));
        if (k == 2) CALL(fpa_set_inf(start->im, -1));
        take_flags();
        CALL(fpc_fft(z, z, k % 2 ? 1 : -1));
        (void)fprintf(f, "\nlength %zu, flags %#x\n", lengths[k], take_flags());
        CALL(fpc_out_str(f, 16, 0, z, NN));
        fpc_clear(z), fpc_clear(start);
    }
    (void)fflush(f);
}

static FILE *on_the_cpu;

/* The second round has the twiddle factors that the first has kept. */
START_TEST(the_bits_are_those_of_the_cpu)
{
    for (int round = 0; round < 2; round++) {
        FILE *f = tmpfile();
        REQUIRE(f, "cannot make a file");
        write_transforms(0, f);
        const char *difference = first_difference(on_the_cpu, f);
        EXPECT(!difference, "%s", difference);
        ck_assert(fclose(f) == 0);
    }
}
END_TEST

START_TEST(bad_transforms_are_refused)
{
    fpc_t z, r, none;
    INIT_PAIRS(z, 1, 0, 2, 0, 3, 0, 4, 0);
    INIT_PAIRS(r, 5, 6, 7, 8);
    CALL(fpc_init(none, 0, 9));
    CALL(fpc_fft(none, none, 1));
    REFUSED(fpc_fft(z, z, 0), FPA_EINVAL, "sign 0");
    REFUSED(fpc_fft(r, z, 1), FPA_ESHAPE, "r z shape");
    REFUSED(fpc_fftn(z, z, 2, NULL, 1), FPA_EINVAL, "count 2");
    REFUSED(fpc_fftn(z, z, 1, &(int){1}, 1), FPA_ESHAPE, "axis 1");
    REFUSED(fpc_rfft(r, z->re), FPA_ESHAPE, "r x");
    REFUSED(fpc_irfft(r->re, z), FPA_ESHAPE, "z r");
    EXPECT_PAIRS(r, 5, 6, 7, 8);
    take_flags();
    CALL(fpc_fft(z, z, -1));
    expect_raised(0, "an exact transform");
    EXPECT_PAIRS(z, 10, 0, -2, 2, -2, 0, -2, -2);
    fpc_clear(z), fpc_clear(r), fpc_clear(none);
}
END_TEST

void add_tests(TCase *tests)
{
    predict_on_cpu(&on_the_cpu, 1, in_shard, write_transforms);
    tcase_add_test(tests, every_short_length_matches_the_definition);
    tcase_add_test(tests, awkward_lengths_match_the_definition);
    tcase_add_loop_test(tests, any_axes_of_a_batch_are_transformed, 0, 4);
    tcase_add_loop_test(tests, real_data_go_forward_and_back, 1, 10);
    tcase_add_test(tests, the_bits_are_those_of_the_cpu);
    tcase_add_test(tests, bad_transforms_are_refused);
}
