/* The three loops of the textbook radix-2 FFT in place. z has n real parts and then n imaginary ones, and the
 * twiddle factors n / 2 of each. */
#include <stdint.h>

#include <mpfr.h>

static void reverse_bits(long i, mpfr_t *z, const uint64_t *reversed, long n)
{
    mpfr_t *re = z, *im = z + n;
    if ((uint64_t)i < reversed[i]) {
        mpfr_swap(re[i], re[reversed[i]]);
        mpfr_swap(im[i], im[reversed[i]]);
    }
}

/* One of the n / 2 butterflies that join transforms of length m. */
static void butterfly(long q, mpfr_t *z, mpfr_t *twiddles, long n, long m, mpfr_prec_t prec)
{
    mpfr_t *re = z, *im = z + n;
    mpfr_t t[2];
    mpfr_init2(t[0], prec);
    mpfr_init2(t[1], prec);
    long k = q & (m - 1), a = 2 * (q - k) + k, b = a + m, w = k * (n / 2 / m);
    mpfr_fmms(t[0], twiddles[w], re[b], twiddles[n / 2 + w], im[b], MPFR_RNDN);
    mpfr_fmma(t[1], twiddles[w], im[b], twiddles[n / 2 + w], re[b], MPFR_RNDN);
    mpfr_sub(re[b], re[a], t[0], MPFR_RNDN);
    mpfr_sub(im[b], im[a], t[1], MPFR_RNDN);
    mpfr_add(re[a], re[a], t[0], MPFR_RNDN);
    mpfr_add(im[a], im[a], t[1], MPFR_RNDN);
    mpfr_clear(t[0]);
    mpfr_clear(t[1]);
}

static void scale_down(long i, mpfr_t *z, long shift)
{
    mpfr_div_2si(z[i], z[i], shift, MPFR_RNDN);
}
