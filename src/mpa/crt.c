/* RSA's private operation, as five operations on two more values for each element. In a recording those are
 * temporaries. Otherwise they are arrays of a bounded length, and the work goes piece by piece, but for a short
 * batch on a GPU. */
#include "core/backend.h"
#include "core/thread.h"
#include "mpa/call.h"

/* The bytes of each of those arrays, which hold several rounds of any card's lanes. A larger element goes alone. */
static const size_t PIECE_BYTES = (size_t)128 << 20;

/* A batch whose moduli have at most this many bits in all leaves half of a large card idle. */
static const size_t SHORT_BATCH_BITS = (size_t)1 << 22;

enum { R, C, DP, DQ, QINV, P, Q, X, Y, VALUES };

static fpa_status_t submit_step(enum opcode code, const struct fpa_array *values, int r, int a, int b, int m)
{
    return fpi_submit(code, FPA_RNDN,
                      (struct operand[]){fpi_array_operand(&values[r]), fpi_array_operand(&values[a]),
                                         fpi_array_operand(&values[b]), fpi_array_operand(&values[m])});
}

static fpa_status_t recombine(const struct fpa_array *values)
{
    FPI_TRY(submit_step(OP_SUBMOD, values, X, X, Y, P));
    FPI_TRY(submit_step(OP_MULMOD, values, X, X, QINV, P));
    return submit_step(OP_RECOMBINE, values, R, Y, X, Q);
}

static fpa_status_t submit(const struct fpa_array *values)
{
    FPI_TRY(submit_step(fpi_power_code(&values[DP]), values, X, C, DP, P));
    FPI_TRY(submit_step(fpi_power_code(&values[DQ]), values, Y, C, DQ, Q));
    return recombine(values);
}

/* ---- Short batches: a power takes as long for twice the elements, so both are one operation ---- */

static bool is_short(const struct fpa_array *values)
{
    const struct storage *p = values[P].storage, *q = values[Q].storage;
    const size_t count = fpi_count(&values[R]);
    if (fpi_backend->on_host || fpi_thread.recording) return false;
    if (p->prec != q->prec || p->modulus_kind != q->modulus_kind) return false;
    for (int k = C; k <= Q; k++)
        if (fpi_is_huge(values[k].storage->format, values[k].storage->prec)) return false;
    return count > 0 && count <= SHORT_BATCH_BITS / (8 * fpi_value_size(FORMAT_INTEGER, p->prec));
}

/* No operation copies moduli, so their records go as integers. */
static fpa_status_t copy(struct fpa_array to, struct fpa_array from)
{
    if (to.storage->format != FORMAT_MODULUS) return fpi_copy(&to, &from);
    fpi_array_touch(&from);
    const size_t size = to.storage->value_size;
    struct storage plain[2];
    struct fpa_array *const arrays[] = {&to, &from};
    for (int k = 0; k < 2; k++) {
        plain[k] = (struct storage){.holders = 1,
                                    .format = FORMAT_INTEGER,
                                    .prec = (fpa_prec_t)(8 * size),
                                    .count = arrays[k]->storage->count,
                                    .value_size = size,
                                    .values = arrays[k]->storage->values};
        arrays[k]->storage = &plain[k];
    }
    return fpi_copy(&to, &from);
}

/* Makes an array of `count` elements of x and then as many of y. */
static fpa_status_t join(struct fpa_array *both, const struct fpa_array *x, const struct fpa_array *y, size_t count)
{
    const struct storage *wider = x->storage->prec > y->storage->prec ? x->storage : y->storage;
    FPI_TRY(fpi_array_create(both, wider->format, wider->prec, 1, 2 * count));
    both->storage->modulus_kind = wider->modulus_kind;
    FPI_TRY(copy(fpi_array_piece(both, 0, count), *x));
    return copy(fpi_array_piece(both, count, count), *y);
}

static fpa_status_t run_short(struct fpa_array *values, struct fpa_array *own)
{
    const size_t count = fpi_count(&values[R]);
    FPI_TRY(join(&own[C], &values[C], &values[C], count));
    FPI_TRY(join(&own[DP], &values[DP], &values[DQ], count));
    FPI_TRY(join(&own[P], &values[P], &values[Q], count));
    FPI_TRY(fpi_array_create(&own[X], FORMAT_INTEGER, values[P].storage->prec, 1, 2 * count));
    FPI_TRY(submit_step(OP_POWM, own, X, C, DP, P));
    values[X] = fpi_array_piece(&own[X], 0, count);
    values[Y] = fpi_array_piece(&own[X], count, count);
    return recombine(values);
}

/* ---- Other batches ---- */

static fpa_status_t submit_pieces(const struct fpa_array *values)
{
    const size_t count = fpi_count(&values[R]);
    const size_t most = fpi_count(&values[X]);
    for (size_t first = 0; first < count; first += most) {
        struct fpa_array pieces[VALUES];
        for (int k = R; k < X; k++)
            pieces[k] = values[k].cols > 1 ? fpi_array_piece(&values[k], first, most) : values[k];
        for (int k = X; k < VALUES; k++) pieces[k] = fpi_array_piece(&values[k], 0, count - first);
        FPI_TRY(submit(pieces));
    }
    return FPA_OK;
}

static fpa_status_t run(struct fpa_array *values, struct fpa_array *own)
{
    const fpa_prec_t widths[] = {values[P].storage->prec, values[Q].storage->prec};
    const size_t value_size = fpi_value_size(FORMAT_INTEGER, widths[widths[1] > widths[0]]);
    const size_t most = value_size < PIECE_BYTES ? PIECE_BYTES / value_size : 1;
    const size_t count = fpi_thread.recording ? 0 : fpi_count(&values[R]);
    for (int k = X; k < VALUES; k++) {
        FPI_TRY(fpi_array_create(&own[k], FORMAT_INTEGER, widths[k - X], 1, count < most ? count : most));
        if (fpi_thread.recording) fpi_make_temporary(&own[k]);
        values[k] = own[k];
    }
    if (fpi_thread.recording) return submit(values);

    /* One piece's result must not reach the sources of a later one. */
    for (int k = C; k < P && count > most; k++) {
        if (!fpi_overlaps(&values[R], &values[k])) continue;
        FPI_TRY(fpi_array_like(&own[k], &values[k], true));
        values[k] = own[k];
    }
    return submit_pieces(values);
}

static fpa_status_t check_and_run(fpa_srcptr r, const struct argument *sources)
{
    FPI_TRY(fpi_check_result(r, FORMAT_INTEGER, FPA_RNDN));
    struct operand given[X - C];
    FPI_TRY(fpi_take_sources(given, sources, X - C, "r", r->array));
    struct fpa_array values[VALUES] = {*r->array};
    for (int k = C; k < X; k++) values[k] = given[k - C].array;
    struct fpa_array own[VALUES] = {0}; /* what a run makes */
    const fpa_status_t status = is_short(values) ? run_short(values, own) : run(values, own);
    for (int k = R; k < VALUES; k++) fpi_array_release(&own[k]);
    return status;
}

fpa_status_t mpa_powm_crt(mpa_ptr r, mpa_srcptr c, mpa_srcptr dp, mpa_srcptr dq, mpa_srcptr qinv, mpa_mod_srcptr p,
                          mpa_mod_srcptr q)
{
    const struct argument sources[] = {INTEGER(c), INTEGER(dp), INTEGER(dq), INTEGER(qinv), MODULUS(p), MODULUS(q)};
    return fpi_report(__func__, check_and_run(HANDLE(r), sources));
}
