/* RSA's private operation, as five operations on two more values for each element. In a recording those are
 * temporaries. Otherwise they are arrays of a bounded length, and the work goes piece by piece. */
#include "core/thread.h"
#include "mpa/call.h"

/* The bytes of each of those arrays, which hold several rounds of any card's lanes. A larger element goes alone. */
static const size_t PIECE_BYTES = (size_t)128 << 20;

enum { R, C, DP, DQ, QINV, P, Q, X, Y, VALUES };

static fpa_status_t submit(const struct fpa_array *values)
{
    const struct {
        enum opcode code;
        int operands[4];
    } steps[] = {
        {fpi_power_code(&values[DP]), {X, C, DP, P}},
        {fpi_power_code(&values[DQ]), {Y, C, DQ, Q}},
        {OP_SUBMOD, {X, X, Y, P}},
        {OP_MULMOD, {X, X, QINV, P}},
        {OP_RECOMBINE, {R, Y, X, Q}},
    };
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        struct operand operands[4];
        for (int k = 0; k < 4; k++) operands[k] = fpi_array_operand(&values[steps[i].operands[k]]);
        FPI_TRY(fpi_submit(steps[i].code, FPA_RNDN, operands));
    }
    return FPA_OK;
}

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

/* What it makes goes into `own`, for the caller to release. */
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
    FPI_TRY(fpi_check_result(r, FPA_RNDN));
    struct operand given[X - C];
    FPI_TRY(fpi_take_sources(given, sources, X - C, "r", r->array));
    struct fpa_array values[VALUES] = {*r->array};
    for (int k = C; k < X; k++) values[k] = given[k - C].array;
    struct fpa_array own[VALUES] = {0};
    const fpa_status_t status = run(values, own);
    for (int k = R; k < VALUES; k++) fpi_array_release(&own[k]);
    return status;
}

fpa_status_t mpa_powm_crt(mpa_ptr r, mpa_srcptr c, mpa_srcptr dp, mpa_srcptr dq, mpa_srcptr qinv, mpa_mod_srcptr p,
                          mpa_mod_srcptr q)
{
    const struct argument sources[] = {INTEGER(c), INTEGER(dp), INTEGER(dq), INTEGER(qinv), MODULUS(p), MODULUS(q)};
    return fpi_report(__func__, check_and_run(HANDLE(r), sources));
}
