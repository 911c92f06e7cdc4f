/* mpa_powm_crt, RSA's private operation: x = c^dp mod p, y = c^dq mod q, and their recombination. In a recording, x and
 * y are temporaries. Otherwise they are arrays of a bounded length, and the batch goes through them piece by piece. A
 * short batch on a GPU instead computes both powers in one launch. */
#include "api/integer/crt.h"

#include "api/integer/call.h"
#include "core/backend.h"
#include "core/thread.h"

/* The limit on the bytes of x and of y. That is still several waves of elements on any GPU. */
static const size_t PIECE_BYTES = (size_t)128 << 20;

/* A batch whose moduli have at most this many bits in all leaves much of a large GPU idle. */
static const size_t SHORT_BATCH_BITS = (size_t)1 << 24;

static atomic_size_t piece_limit;

void fpi_limit_crt_pieces(size_t most)
{
    piece_limit = most;
}

/* The operands. QINV, Q and P are in the order in which OP_WRONG_COEFFICIENT takes them. */
enum { R, C, DP, DQ, QINV, Q, P, X, Y, VALUES };

static fpa_status_t power(const struct fpa_array *values, int r, int e, int m)
{
    return fpi_submit_secret_power(&values[r], &values[C], &values[e], &values[m]);
}

static fpa_status_t recombine(const struct fpa_array *values)
{
    static const int order[] = {R, X, Y, QINV, Q, P};
    struct operand operands[sizeof order / sizeof *order];
    for (size_t k = 0; k < sizeof order / sizeof *order; k++) operands[k] = fpi_array_operand(&values[order[k]]);
    return fpi_submit_secret(OP_RECOMBINE, operands);
}

static fpa_status_t submit(const struct fpa_array *values)
{
    FPI_TRY(power(values, X, DP, P));
    FPI_TRY(power(values, Y, DQ, Q));
    return recombine(values);
}

/* ---- Short batches: twice the elements take no longer, so both powers are one operation ---- */

/* Not on the CPU, nor for moduli that it has prepared, whose records are incomplete. */
static bool is_short(const struct fpa_array *values)
{
    const struct storage *p = values[P].storage, *q = values[Q].storage;
    if (fpi_backend->on_host || p->host_copy || q->host_copy || fpi_thread.recording) return false;
    if (p->prec != q->prec || p->modulus_kind != q->modulus_kind) return false;
    return fpi_count(&values[R]) <= SHORT_BATCH_BITS / (8 * fpi_value_size(FORMAT_INTEGER, p->prec));
}

/* Makes an array of `count` elements of x and then as many of y. */
static fpa_status_t join(struct fpa_array *both, const struct fpa_array *x, const struct fpa_array *y, size_t count)
{
    const struct storage *wider = x->storage->prec > y->storage->prec ? x->storage : y->storage;
    FPI_TRY(fpi_secret_create(both, wider->format, wider->prec, 2 * count));
    both->storage->modulus_kind = wider->modulus_kind;
    if (x->storage->value_size != y->storage->value_size) FPI_TRY(fpi_storage_reset(both->storage));
    FPI_TRY(fpi_secret_copy(fpi_array_piece(both, 0, count), *x));
    return fpi_secret_copy(fpi_array_piece(both, count, count), *y);
}

static fpa_status_t run_short(struct fpa_array *values, struct fpa_array *own)
{
    const size_t count = fpi_count(&values[R]);
    FPI_TRY(join(&own[C], &values[C], &values[C], count));
    FPI_TRY(join(&own[DP], &values[DP], &values[DQ], count));
    FPI_TRY(join(&own[P], &values[P], &values[Q], count));
    FPI_TRY(fpi_secret_create(&own[X], FORMAT_INTEGER, values[P].storage->prec, 2 * count));
    FPI_TRY(power(own, X, DP, P));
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
            pieces[k] = fpi_count(&values[k]) > 1 ? fpi_array_piece(&values[k], first, most) : values[k];
        for (int k = X; k < VALUES; k++) pieces[k] = fpi_array_piece(&values[k], 0, count - first);
        FPI_TRY(submit(pieces));
    }
    return FPA_OK;
}

static fpa_status_t run(struct fpa_array *values, struct fpa_array *own)
{
    const fpa_prec_t widths[] = {values[P].storage->prec, values[Q].storage->prec};
    const size_t limit = piece_limit;
    const size_t most = limit ? limit : PIECE_BYTES / fpi_value_size(FORMAT_INTEGER, widths[widths[1] > widths[0]]);
    const size_t count = fpi_thread.recording ? 0 : fpi_count(&values[R]);
    for (int k = X; k < VALUES; k++) {
        FPI_TRY(fpi_secret_create(&own[k], FORMAT_INTEGER, widths[k - X], count < most ? count : most));
        if (fpi_thread.recording) fpi_make_temporary(&own[k]);
        values[k] = own[k];
    }
    if (fpi_thread.recording) return submit(values);

    /* One piece's result must not reach the sources of a later one. */
    for (int k = C; k <= QINV && count > most; k++) {
        if (!fpi_overlaps(&values[R], &values[k])) continue;
        FPI_TRY(fpi_secret_clone(&own[k], &values[k]));
        values[k] = own[k];
    }
    return submit_pieces(values);
}

static fpa_status_t check_and_run(fpa_srcptr r, const struct argument *sources)
{
    struct operand given[X];
    FPI_TRY(fpi_take_secrets(given, r, sources, X - C));
    struct fpa_array values[VALUES];
    for (int k = R; k < X; k++) values[k] = given[k].array;
    if (!fpi_thread.recording) {
        const size_t count = fpi_count(&values[R]);
        if (count == 0) return FPA_OK;
        FPI_TRY(fpi_check_coefficients(&given[QINV], &values[R].shape, 0, count));
    }
    struct fpa_array own[VALUES] = {0}; /* the arrays that this call allocates */
    const fpa_status_t status = is_short(values) ? run_short(values, own) : run(values, own);
    for (int k = R; k < VALUES; k++) fpi_array_release(&own[k]);
    return status;
}

fpa_status_t mpa_powm_crt(mpa_ptr r, mpa_srcptr c, mpa_srcptr dp, mpa_srcptr dq, mpa_srcptr qinv, mpa_mod_srcptr p,
                          mpa_mod_srcptr q)
{
    const struct argument sources[] = {INTEGER(c), INTEGER(dp), INTEGER(dq), INTEGER(qinv), MODULUS(q), MODULUS(p)};
    return fpi_report_write(__func__, check_and_run(HANDLE(r), sources), HANDLE(r));
}
