/* The FFT in Stockham's order, which needs no permutation and has the bits of the textbook's. Each stage is a
 * recording. */
#include "harness/fail.h"
#include "ports/port.h"

static void by_mpfr(struct run *run)
{
    const long n = run->sizes.size;
    mpfr_t *re = array_named(run, "points")->numbers, *im = re + n;
    mpfr_t *cosines = array_named(run, "twiddles")->numbers, *sines = cosines + n / 2;
    const uint64_t *reversed = array_named(run, "reversed")->data;
#pragma omp parallel
    {
        mpfr_t *t = new_numbers(2, run->sizes.bits);
        for (long step = 0; step < run->sizes.steps; step++) {
#pragma omp for
            for (long i = 0; i < n; i++) {
                if ((uint64_t)i >= reversed[i]) continue;
                mpfr_swap(re[i], re[reversed[i]]);
                mpfr_swap(im[i], im[reversed[i]]);
            }
            for (long m = 1; m < n; m *= 2) {
#pragma omp for
                for (long q = 0; q < n / 2; q++) {
                    const long k = q & (m - 1), even = 2 * q - k, odd = even + m, w = k * (n / 2 / m);
                    mpfr_fmms(t[0], cosines[w], re[odd], sines[w], im[odd], MPFR_RNDN);
                    mpfr_fmma(t[1], cosines[w], im[odd], sines[w], re[odd], MPFR_RNDN);
                    for (long c = 0; c < 2; c++) {
                        mpfr_sub(re[c * n + odd], re[c * n + even], t[c], MPFR_RNDN);
                        mpfr_add(re[c * n + even], re[c * n + even], t[c], MPFR_RNDN);
                    }
                }
            }
#pragma omp for
            for (long i = 0; i < 2 * n; i++) mpfr_div_2si(re[i], re[i], run->sizes.order / 2, MPFR_RNDN);
        }
        free(t);
    }
}

/* Joins transforms of length m. */
static fpa_loop_ptr record_stage(fpa_ptr to, fpa_ptr from, fpa_ptr twiddles, long m, fpa_prec_t bits)
{
    const long n = (long)fpa_count(twiddles), gap = n / 2 / m;
    fpa_ptr odd[2], w[2], t[2];
    for (long c = 0; c < 2; c++) {
        odd[c] = new_view2(from, c * n + gap, m, 2 * gap, gap, 1);
        w[c] = new_view2(twiddles, c * n / 2, m, gap, 1, 0);
        t[c] = new_temp(bits);
    }
    fpa_loop_ptr stage = begin_recording();
    fpa_fmms(t[0], w[0], odd[0], w[1], odd[1], FPA_RNDN);
    fpa_fmma(t[1], w[0], odd[1], w[1], odd[0], FPA_RNDN);
    for (long c = 0; c < 2; c++) {
        fpa_ptr even = new_view2(from, c * n, m, 2 * gap, gap, 1);
        fpa_sub(new_view2(to, c * n + n / 2, m, gap, gap, 1), even, t[c], FPA_RNDN);
        fpa_add(new_view2(to, c * n, m, gap, gap, 1), even, t[c], FPA_RNDN);
    }
    fpa_loop_end(stage);
    return stage;
}

static void by_fpa(struct run *run)
{
    const long n = run->sizes.size, order = run->sizes.order;
    mpfr_t *points = array_named(run, "points")->numbers;
    fpa_ptr z[] = {new_copy(points, 2 * n), new_array(2 * n, run->sizes.bits)};
    fpa_ptr twiddles = new_copy(array_named(run, "twiddles")->numbers, n);
    fpa_loop_ptr stages[64];
    for (long s = 0; s < order; s++)
        stages[s] = record_stage(z[1 - s % 2], z[s % 2], twiddles, 1L << s, run->sizes.bits);
    for (long step = 0; step < run->sizes.steps; step++) {
        for (long s = 0; s < order; s++) fpa_loop_run(stages[s], 1);
        fpa_div_2si(z[0], z[order % 2], order / 2, FPA_RNDN);
    }
    require(fpa_get_mpfr(points, z[0], FPA_RNDN));
}

const struct port fft_port = {"fft", &fft_program, .by_fpa = by_fpa, .by_mpfr = by_mpfr};
