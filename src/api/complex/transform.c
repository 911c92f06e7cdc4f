#include "api/complex/transform.h"

#include "api/complex/twiddles.h"
#include "core/backend.h"
#include "core/thread.h"
#include "ir/lines.h"
#include "ir/op.h"

/* Bluestein's method multiplies the relative error by up to some square root of the length. */
enum { CHIRP_GUARD_BITS = 32 };

#define ARRAY_OF(x) fpi_array_operand(&(x))
#define NATURAL(n) fpi_constant_operand(FORMAT_UINT64, &(uint64_t){n})
#define QUEUE(code, ...) fpi_queue(OP_##code, FPA_RNDN, (struct operand[]){__VA_ARGS__})

static bool is_power_of_two(size_t n)
{
    return (n & (n - 1)) == 0;
}

/* That of the transforms that do the work. The chirp is even, so its two ends may meet. */
static size_t padded_length(size_t n)
{
    return is_power_of_two(n) ? n : (size_t)1 << (64 - __builtin_clzl(2 * n - 3));
}

fpa_status_t fpi_set_part(struct fpa_array r, struct fpa_array x, bool negates)
{
    return negates ? QUEUE(NEG, ARRAY_OF(r), ARRAY_OF(x)) : QUEUE(SET, ARRAY_OF(r), ARRAY_OF(x));
}

fpa_status_t fpi_create_lines(struct matrix *z, struct shape shape, size_t length, fpa_prec_t prec)
{
    z->parts = 2;
    shape.extent[COL_AXIS] = length;
    FPI_TRY(fpi_array_create(&z->part[0], FORMAT_REAL, prec, shape));
    return fpi_array_create(&z->part[1], FORMAT_REAL, prec, shape);
}

void fpi_release_lines(struct matrix *z)
{
    for (int k = 0; k < 2; k++) fpi_array_release(&z->part[k]);
}

static struct matrix leading(struct matrix z, size_t count)
{
    return (struct matrix){2, {fpi_part_of_lines(z.part[0], 0, count), fpi_part_of_lines(z.part[1], 0, count)}};
}

static fpa_status_t multiply(struct matrix r, struct matrix a, const struct fpa_array *b)
{
    return QUEUE(COMPLEX_MUL, ARRAY_OF(r.part[0]), ARRAY_OF(r.part[1]), ARRAY_OF(a.part[0]), ARRAY_OF(a.part[1]),
                 ARRAY_OF(b[0]), ARRAY_OF(b[1]));
}

/* For a length that is a power of two. The first pass reads x, the last writes r, and all between work in `room`. */
static fpa_status_t run_passes(struct matrix r, struct matrix x, struct matrix room, const struct twiddles *t)
{
    struct butterflies pass = {
        .cosines = t->arrays[COSINES], .log_length = __builtin_ctzl(fpi_width(&r)), .options = fpi_thread.options};
    fpi_array_touch(&pass.cosines);
    for (int k = 0; k < 2; k++) fpi_array_touch(&r.part[k]), fpi_array_touch(&x.part[k]);
    for (int k = 0; k < 2 && pass.log_length == 0; k++) FPI_TRY(fpi_set_part(room.part[k], x.part[k], false));
    for (; pass.log_span < pass.log_length; pass.log_span++) {
        const bool is_first = pass.log_span == 0, writes_r = !is_first && pass.log_span == pass.log_length - 1;
        for (int k = 0; k < 2; k++) {
            pass.r[k] = writes_r ? r.part[k] : room.part[k];
            pass.x[k] = is_first ? x.part[k] : room.part[k];
        }
        FPI_TRY(fpi_backend->butterflies(&pass));
    }
    for (int k = 0; k < 2 && pass.log_length < 2; k++) FPI_TRY(fpi_set_part(r.part[k], room.part[k], false));
    return FPA_OK;
}

static fpa_status_t clear_from(struct matrix z, size_t first)
{
    for (int k = 0; k < 2; k++) {
        const struct fpa_array rest = fpi_part_of_lines(z.part[k], first, fpi_width(&z) - first);
        FPI_TRY(QUEUE(SET, ARRAY_OF(rest), NATURAL(0)));
    }
    return FPA_OK;
}

/* ---- Twiddle factors ---- */

/* What a call allocates beside them. */
struct scratch {
    struct matrix room, padded;
};

static void release_scratch(struct scratch *s)
{
    fpi_release_lines(&s->room);
    fpi_release_lines(&s->padded);
}

/* The chirp is exp(-pi i k^2 / n). The kernel is the transform of its conjugate, for k from 1 - n to n - 1, over the
 * padded length. */
static fpa_status_t make_chirp(struct twiddles *t, struct fpa_array *numbers, struct scratch *s)
{
    const size_t n = t->length, padded = padded_length(n);
    FPI_TRY(fpi_array_create(numbers, FORMAT_REAL, 128, fpi_row(n)));
    for (int k = CHIRP; k < TWIDDLE_ARRAYS; k++)
        FPI_TRY(fpi_array_create(&t->arrays[k], FORMAT_REAL, t->prec, fpi_row(k < KERNEL ? n : padded)));
    FPI_TRY(fpi_create_lines(&s->room, fpi_row(1), padded, t->prec));
    const struct fpa_array *chirp = &t->arrays[CHIRP];
    FPI_TRY(QUEUE(INDEX, ARRAY_OF(*numbers)));
    FPI_TRY(QUEUE(SQR, ARRAY_OF(*numbers), ARRAY_OF(*numbers)));
    FPI_TRY(QUEUE(COSU, ARRAY_OF(chirp[0]), ARRAY_OF(*numbers), NATURAL(2 * n)));
    FPI_TRY(QUEUE(SINU, ARRAY_OF(chirp[1]), ARRAY_OF(*numbers), NATURAL(2 * n)));

    const struct matrix kernel = {2, {t->arrays[KERNEL], t->arrays[KERNEL + 1]}};
    const struct operand shift = fpi_constant_operand(FORMAT_WORD, &(int64_t){-__builtin_ctzl(padded)});
    FPI_TRY(clear_from(kernel, n));
    for (int k = 0; k < 2; k++) {
        const struct fpa_array start = fpi_part_of_lines(kernel.part[k], 0, n);
        FPI_TRY(QUEUE(SCALE, ARRAY_OF(start), ARRAY_OF(chirp[k]), shift));
        FPI_TRY(fpi_set_part(fpi_reversed(fpi_part_of_lines(kernel.part[k], padded - n + 1, n - 1), COL_AXIS),
                             fpi_part_of_lines(start, 1, n - 1), false));
    }
    FPI_TRY(fpi_set_part(chirp[1], chirp[1], true));
    return run_passes(kernel, kernel, s->room, t);
}

/* It waits, so that any stream may use them. */
static fpa_status_t make_twiddles(struct twiddles *t)
{
    const size_t padded = padded_length(t->length);
    struct fpa_array numbers[2] = {0};
    struct scratch s = {0};
    fpa_status_t status = fpi_array_create(&t->arrays[COSINES], FORMAT_REAL, t->prec, fpi_row(padded / 4 + 1));
    if (status == FPA_OK && padded > 4) {
        status = fpi_array_create(&numbers[0], FORMAT_REAL, 64, t->arrays[COSINES].shape);
        if (status == FPA_OK) status = QUEUE(INDEX, ARRAY_OF(numbers[0]));
        if (status == FPA_OK) status = QUEUE(COSU, ARRAY_OF(t->arrays[COSINES]), ARRAY_OF(numbers[0]), NATURAL(padded));
    }
    if (status == FPA_OK && padded != t->length) status = make_chirp(t, &numbers[1], &s);
    for (int k = 0; k < 2; k++) fpi_array_release(&numbers[k]);
    release_scratch(&s);
    if (status == FPA_OK) status = fpa_sync();
    if (status == FPA_OK) fpi_keep_twiddles(t);
    return status;
}

/* ---- Transforms ---- */

/* Bluestein's method: j k = (j^2 + k^2 - (k - j)^2) / 2 makes the transform a convolution with the chirp. */
static fpa_status_t convolve(struct matrix r, struct matrix x, struct scratch *s, const struct twiddles *t)
{
    FPI_TRY(fpi_create_lines(&s->padded, r.part->shape, padded_length(t->length), t->prec));
    const struct matrix y = s->padded;
    FPI_TRY(clear_from(y, t->length));
    FPI_TRY(multiply(leading(y, t->length), x, &t->arrays[CHIRP]));
    FPI_TRY(run_passes(y, y, s->room, t));
    FPI_TRY(multiply(y, y, &t->arrays[KERNEL]));
    FPI_TRY(run_passes(fpi_exchanged(y), fpi_exchanged(y), s->room, t));
    return multiply(r, leading(y, t->length), &t->arrays[CHIRP]);
}

static fpa_prec_t working_precision(const struct matrix *r)
{
    const fpa_prec_t re = r->part[0].storage->prec, im = r->part[1].storage->prec;
    const fpa_prec_t least = (re > im ? re : im) + (is_power_of_two(fpi_width(r)) ? 0 : CHIRP_GUARD_BITS);
    return least < FPA_PREC_MAX ? (least + 63) / 64 * 64 : FPA_PREC_MAX;
}

fpa_status_t fpi_transform(struct matrix r, struct matrix x)
{
    const size_t n = fpi_width(&r);
    struct twiddles t = {n, working_precision(&r), fpi_thread.device, {{0}}};
    struct scratch s = {0};
    fpa_status_t status = fpi_create_lines(&s.room, r.part->shape, padded_length(n), t.prec);
    if (status == FPA_OK && !fpi_find_twiddles(&t)) status = make_twiddles(&t);
    if (status == FPA_OK) status = is_power_of_two(n) ? run_passes(r, x, s.room, &t) : convolve(r, x, &s, &t);
    if (status == FPA_OK && (n == 3 || n > 4)) fpi_thread.flags |= INEXACT; /* as the twiddle factors are */
    release_scratch(&s);
    fpi_release_twiddles(&t);
    return status;
}
