/* Complex arithmetic and functions beside MPC, matrix products beside real ones, and the FFT beside Arb's. */
#include <fpc.h>
#include <stdlib.h>

#include "harness/bandwidth.h"
#include "harness/csv.h"
#include "harness/data.h"
#include "harness/fail.h"
#include "harness/sections.h"
#include "harness/timing.h"
#include "peers/flint_columns.h"

enum { POOL = 256, SAMPLES = 4, FFT_BITS = 256 };

/* One pair is not null. */
static const struct operation_row {
    const char *name;
    fpa_status_t (*unary)(fpc_ptr, fpc_srcptr, mpc_rnd_t);
    int (*unary_twin)(mpc_ptr, mpc_srcptr, mpc_rnd_t);
    fpa_status_t (*binary)(fpc_ptr, fpc_srcptr, fpc_srcptr, mpc_rnd_t);
    int (*binary_twin)(mpc_ptr, mpc_srcptr, mpc_srcptr, mpc_rnd_t);
} rows[] = {
#define UNARY(name)                                                                                                    \
    {                                                                                                                  \
#name, fpc_##name, mpc_##name, NULL, NULL                                                                      \
    }
#define BINARY(name)                                                                                                   \
    {                                                                                                                  \
#name, NULL, NULL, fpc_##name, mpc_##name                                                                      \
    }
    BINARY(add), BINARY(mul), UNARY(sqr), BINARY(div), UNARY(sqrt), UNARY(exp), UNARY(log), UNARY(sin), BINARY(pow)};

struct arrays {
    const struct operation_row *row;
    fpa_prec_t bits;
    fpc_t r, a, b;
    mpc_t pool[2][POOL]; /* the first elements of a and b */
};

/* Each part is uniform in [-2, 2). */
static void init_arrays(struct arrays *d, fpa_prec_t bits, size_t height, size_t width)
{
    d->bits = bits;
    fpc_ptr all[] = {d->a, d->b, d->r};
    for (size_t k = 0; k < 3; k++) {
        require(fpc_init_matrix(all[k], height, width, bits));
        require(fpc_urandom(all[k], k));
        require(fpc_mul_2ui(all[k], all[k], 2, MPC_RNDNN));
        require(fpc_ui_ui_sub(all[k], 2, 2, all[k], MPC_RNDNN));
        for (size_t i = 0; k < 2 && i < POOL; i++) {
            mpc_init2(d->pool[k][i], bits);
            require(fpc_get_at(d->pool[k][i], all[k], i % (height * width), MPC_RNDNN));
        }
    }
}

static void clear_arrays(struct arrays *d)
{
    fpc_clear(d->r), fpc_clear(d->a), fpc_clear(d->b);
    for (size_t i = 0; i < 2 * (size_t)POOL; i++) mpc_clear(d->pool[i % 2][i / 2]);
}

static double time_on(void (*run)(const void *), const struct arrays *d, const struct options *options)
{
    return warm_and_time((struct job){.run = run, .context = d}, options->quick ? 0.01 : 0.05);
}

static void record(const char *name, const struct arrays *d, double seconds, double mpc_rate, double flint_rate,
                   bool right)
{
    csv_write(&(struct record){.section = "complex",
                               .operation = name,
                               .bits = d->bits,
                               .count = fpa_count(d->r->re),
                               .seconds = seconds,
                               .mpfr = mpc_rate,
                               .flint = flint_rate,
                               .check = right ? "ok" : "WRONG"});
    puts(right ? "" : "  WRONG");
}

/* ---- Elementwise ---- */

static void run_row(const void *context)
{
    struct arrays *d = (struct arrays *)context;
    require(d->row->unary ? d->row->unary(d->r, d->a, MPC_RNDNN) : d->row->binary(d->r, d->a, d->b, MPC_RNDNN));
}

static void run_real_product(const void *context)
{
    struct arrays *d = (struct arrays *)context;
    require(fpa_mul(d->r->re, d->a->re, d->b->re, FPA_RNDN));
}

static void call_mpc(mpc_ptr r, const struct arrays *d, size_t i)
{
    if (d->row->unary)
        d->row->unary_twin(r, d->pool[0][i % POOL], MPC_RNDNN);
    else
        d->row->binary_twin(r, d->pool[0][i % POOL], d->pool[1][i % POOL], MPC_RNDNN);
}

static double mpc_rate_of(const struct arrays *d, double budget)
{
    double rate = 0;
#pragma omp parallel reduction(+ : rate)
    {
        mpc_t r;
        mpc_init2(r, d->bits);
        call_mpc(r, d, 0);
        const double start = now();
        size_t done = 0;
        while (done % 16 != 0 || now() < start + budget) call_mpc(r, d, done++);
        rate += (double)done / (now() - start);
        mpc_clear(r);
    }
    return rate;
}

static bool row_is_right(const struct arrays *d)
{
    mpc_t got, wanted;
    mpc_init2(got, d->bits), mpc_init2(wanted, d->bits);
    bool right = true;
    for (size_t i = 0; i < POOL && i < fpa_count(d->r->re); i += POOL / SAMPLES) {
        require(fpc_get_at(got, d->r, i, MPC_RNDNN));
        call_mpc(wanted, d, i);
        right &= identical(got->re, wanted->re) && identical(got->im, wanted->im);
    }
    mpc_clear(got), mpc_clear(wanted);
    return right;
}

static bool time_rows(const struct options *options, fpa_prec_t bits, double bandwidth)
{
    struct arrays d;
    const size_t count = options->count ? options->count : operand_bytes(options) / 2 / significand_bytes(bits) + 1;
    init_arrays(&d, bits, 1, count);
    const double real_product = time_on(run_real_product, &d, options);
    bool all_right = true;
    for (d.row = rows; d.row < rows + (bits > 1024 ? 4 : sizeof rows / sizeof *rows); d.row++) {
        const uint64_t before = fpa_left_to_host();
        const double seconds = time_on(run_row, &d, options), rate = (double)count / seconds;
        const double mpc = !options->mpfr ? 0 : mpc_rate_of(&d, options->quick ? 0.01 : 0.05);
        const double bytes = (d.row->unary ? 4.0 : 6.0) * (double)element_bytes(bits);
        const bool right = row_is_right(&d);
        printf("%6ld %-6s %9.4g %9.4g %9.4g %12.1f %14.2f %8lu", bits, d.row->name, rate / 1e6, mpc / 1e6,
               mpc > 0 ? rate / mpc : 0, 100 * bytes * rate / bandwidth, seconds / real_product,
               fpa_left_to_host() - before);
        record(d.row->name, &d, seconds, mpc, 0, right);
        all_right &= right;
    }
    clear_arrays(&d);
    return all_right;
}

/* ---- Matrix products ---- */

static void run_matmul(const void *context)
{
    struct arrays *d = (struct arrays *)context;
    require(fpc_matmul(d->r, d->a, d->b, MPC_RNDNN));
}

static void run_real_matmul(const void *context)
{
    struct arrays *d = (struct arrays *)context;
    require(fpa_matmul(d->r->re, d->a->re, d->b->re, FPA_RNDN));
}

static bool time_product(const struct options *options, fpa_prec_t bits, size_t n)
{
    struct arrays d;
    init_arrays(&d, bits, n, n);
    const double real = time_on(run_real_matmul, &d, options), seconds = time_on(run_matmul, &d, options);
    fpc_t row, column, entry, dot;
    int32_t order = 1;
    require(fpc_init_view(row, d.a, n / 2 * n, n, 1));
    require(fpc_init_view(column, d.b, n / 3, n, (ptrdiff_t)n));
    require(fpc_init_view(entry, d.r, n / 2 * n + n / 3, 1, 1));
    require(fpc_init(dot, 1, bits));
    require(fpc_dot(dot, row, column, MPC_RNDNN));
    require(fpc_cmp(&order, dot, entry));
    printf("%6ld %8zu %9.4g %14.2f", bits, n, seconds * 1e3, seconds / real);
    record("matmul", &d, seconds, 0, 0, order == 0);
    fpc_clear(row), fpc_clear(column), fpc_clear(entry), fpc_clear(dot);
    clear_arrays(&d);
    return order == 0;
}

/* ---- Fourier transforms ---- */

static void run_fft(const void *context)
{
    struct arrays *d = (struct arrays *)context;
    require(fpc_fft(d->r, d->a, -1));
}

/* The transform back gives n times the data. */
static bool fft_is_right(struct arrays *d, size_t n)
{
    fpa_t error;
    int32_t order = 1;
    require(fpa_init(error, 1, 64));
    require(fpc_fft(d->r, d->r, 1));
    require(fpc_div_ui(d->r, d->r, n, MPC_RNDNN));
    require(fpc_sub(d->r, d->r, d->a, MPC_RNDNN));
    require(fpc_norm(d->r->re, d->r, FPA_RNDN));
    require(fpa_sum(error, d->r->re, FPA_RNDN));
    require(fpa_mul_2si(error, error, 2 * (d->bits - 8), FPA_RNDN));
    require(fpa_cmp_ui(&order, error, n));
    fpa_clear(error);
    return order < 0;
}

static bool time_fft(const struct options *options, size_t n)
{
    struct arrays d;
    init_arrays(&d, FFT_BITS, 1, n);
    const double seconds = time_on(run_fft, &d, options);
    struct flint_outcome flint = {0};
    if (runs_flint(options)) flint = time_flint_fft(d.a->re, d.a->im, d.r->re);
    const bool right = fft_is_right(&d, n) && !flint.wrong;
    printf("%6d %8zu %9.4g", FFT_BITS, n, seconds * 1e3);
    if (runs_flint(options)) print_flint_rate(flint, 1 / seconds, 1);
    record("fft", &d, seconds, 0, flint.rate, right);
    clear_arrays(&d);
    return right;
}

bool run_complex(const struct options *options)
{
    static const fpa_prec_t precisions[] = {256, 1024, 4096};
    static const size_t lengths[] = {1 << 10, 1021, 1 << 18, 262139, 1 << 22};
    const bool is_small = options->quick || options->count;
    const double bandwidth = report_bandwidth(operand_bytes(options));
    bool right = true;
    printf("\nMillions of complex results a second\n%6s %-6s %9s %9s %9s %12s %14s %8s\n", "bits", "call", "fpa", "MPC",
           "speed-up", "% bandwidth", "real products", "to host");
    for (int k = 0; k < (is_small ? 1 : 3); k++) right &= time_rows(options, precisions[k], bandwidth);
    printf("MPC: a plain loop on each thread.\n\nComplex matrix products\n%6s %8s %9s %14s\n", "bits", "order", "ms",
           "real products");
    for (int k = 0; k < (is_small ? 1 : 2); k++) right &= time_product(options, precisions[k], is_small ? 24 : 1024);
    printf("\nFourier transforms\n%6s %8s %9s", "bits", "length", "ms");
    if (runs_flint(options)) printf(" %9s %9s", "Arb, 1/s", "x Arb");
    puts("");
    for (int k = 0; k < (is_small ? 2 : 5); k++) right &= time_fft(options, lengths[k]);
    print_flint_note(
        options,
        "  It runs acb_dft_precomp, on all threads that it will use, and its twiddle factors are made first.\n");
    fpc_free_cache();
    return right;
}
