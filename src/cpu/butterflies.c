/* A pass of the FFT on the host. It takes the steps of kernels/reduce/butterflies.cuh. */
#include "core/parallel.h"
#include "core/thread.h"
#include "cpu/cost.h"
#include "cpu/cpu.h"
#include "host/evaluate.h"

enum { MOST_LIMBS = FPA_PREC_MAX / 64 };

struct line {
    struct place place;
    ptrdiff_t start, step;
    fpa_prec_t prec;
};

static struct line line_of(const struct fpa_array *x, size_t number)
{
    return (struct line){fpi_array_place(x), fpi_array_position(x, number * fpi_cols(x)) - x->first,
                         fpi_stride(&x->shape, COL_AXIS), x->storage->prec};
}

static void load(struct value *x, const struct line *line, uint64_t i)
{
    fpi_value_load(x, &line->place, line->start + (ptrdiff_t)i * line->step, FORMAT_REAL, line->prec);
}

static uint64_t reversed(uint64_t bits, int count)
{
    uint64_t r = 0;
    for (int k = 0; k < count; k++) r = r << 1 | (bits >> k & 1);
    return r;
}

static void negate(struct value *x)
{
    x->number->_mpfr_sign = -x->number->_mpfr_sign;
}

/* t = (cosine - sine i) b, where t starts as b. */
static void turn(struct evaluation *e, struct value *t, mp_limb_t (*limbs)[MOST_LIMBS], const struct line *cosines,
                 const struct butterfly *b)
{
    const struct value re = t[0], im = t[1];
    if (b->is_minus_i) {
        t[0] = im;
        t[1] = re;
        negate(&t[1]);
    }
    if (b->is_one || b->is_minus_i) return;
    struct value cosine, sine;
    load(&cosine, cosines, b->cosine);
    load(&sine, cosines, b->sine);
    if (b->cosine_is_negative) negate(&cosine);
    for (int k = 0; k < 2; k++) fpi_value_bind(&t[k], limbs[k], cosines->prec);
    fpi_apply(e, OP_FMMA, &t[0], NULL, (const struct value *[]){&re, &cosine, &im, &sine}, FPA_RNDN);
    fpi_apply(e, OP_FMMS, &t[1], NULL, (const struct value *[]){&im, &cosine, &re, &sine}, FPA_RNDN);
}

static unsigned run_some(void *context, size_t first, size_t end)
{
    const struct butterflies *pass = context;
    const size_t half = (size_t)1 << (pass->log_length - 1);
    const struct line cosines = line_of(&pass->cosines, 0);
    struct evaluation e = {.options = pass->options};
    struct line x[2], r[2];
    mp_limb_t limbs[6][MOST_LIMBS];
    for (size_t i = first; i < end; i++) {
        const uint64_t j = i & (half - 1);
        for (int k = 0; k < 2 && (i == first || j == 0); k++) {
            x[k] = line_of(&pass->x[k], i / half);
            r[k] = line_of(&pass->r[k], i / half);
        }
        const uint64_t source = pass->log_span == 0 ? reversed(2 * j, pass->log_length) : 0;
        const struct butterfly b = butterfly_of(j, source, pass->log_length, pass->log_span);
        struct value a[2], t[2], sums[4];
        for (int k = 0; k < 2; k++) load(&a[k], &x[k], b.from[0]), load(&t[k], &x[k], b.from[1]);
        turn(&e, t, &limbs[4], &cosines, &b);
        for (int k = 0; k < 4; k++) {
            fpi_value_bind(&sums[k], limbs[k], r[k % 2].prec);
            fpi_apply(&e, k < 2 ? OP_ADD : OP_SUB, &sums[k], NULL, (const struct value *[]){&a[k % 2], &t[k % 2]},
                      FPA_RNDN);
        }
        for (int k = 0; k < 4; k++)
            fpi_value_store(&sums[k], &r[k % 2].place, r[k % 2].start + (ptrdiff_t)b.to[k / 2] * r[k % 2].step,
                            FORMAT_REAL);
    }
    return e.flags;
}

static double nanoseconds_each(const struct butterflies *pass)
{
    const double limbs = (double)fpi_limbs(pass->cosines.storage->prec);
    return 500 + 30 * limbs + 4 * fpi_product_nanoseconds(limbs, limbs);
}

fpa_status_t fpi_cpu_butterflies(const struct butterflies *pass)
{
    fpi_thread.flags |= fpi_parallel(fpi_butterfly_count(pass), nanoseconds_each(pass), run_some, (void *)pass);
    return FPA_OK;
}

struct host_time fpi_cpu_butterflies_time(const struct butterflies *pass)
{
    const double count = (double)fpi_butterfly_count(pass);
    const double seconds = fpi_shared_seconds(count * nanoseconds_each(pass), count);
    return (struct host_time){seconds, seconds};
}
