/* Moving elements by indices: take and put, and with indices on the host, gather and scatter. */
#include <inttypes.h>
#include <mpa.h>

#include "api/call.h"
#include "api/linalg/steps.h"
#include "core/thread.h"
#include "ir/lines.h"
#include "ir/recording.h"
#include "ir/transfer.h"

/* ---- Plain calls ---- */

/* Gives the positions in `target`, which is called `name`, as a dense array that the caller releases. */
static fpa_status_t find_positions(struct fpa_array *positions, const struct fpa_array *index, const char *name,
                                   const struct fpa_array *target, enum repeats repeats)
{
    struct locating locating = {.index = *index, target->shape, target->first, repeats, 1};
    size_t faults[INDEX_FAULTS] = {0};
    const fpa_status_t status = fpi_locate(&locating, true, faults);
    *positions = locating.r;
    positions->first = INDEX_FAULTS;
    FPI_TRY(status);
    if (faults[INDEX_OUTSIDE] == SIZE_MAX) return FPA_OK;

    /* Its number among the indices as they were before broadcasting. */
    struct shape own = index->shape;
    for (int axis = 0; axis < own.rank; axis++)
        if (own.stride[axis] == 0) own.extent[axis] = 1;
    own = fpi_dense(own);
    uint64_t value = 0;
    FPI_TRY(fpi_read_index(&value, index, faults[INDEX_OUTSIDE]));
    return FPI_FAIL(FPA_ESHAPE, "index[%" PRId64 "] is %" PRIu64 ", but %s has %zu elements",
                    fpi_offset(&index->shape, &own, faults[INDEX_OUTSIDE]), value, name, fpi_count(target));
}

static fpa_status_t take(const struct fpa_array *r, const struct fpa_array *x, struct fpa_array index, fpa_rm_t mode)
{
    if (fpi_count(r) == 0) return FPA_OK;
    index.shape = fpi_broadcast(&index.shape, &r->shape);
    struct fpa_array positions = {0};
    fpa_status_t status = find_positions(&positions, &index, "x", x, REPEATS_ALLOWED);
    if (status == FPA_OK) status = fpi_set_from_positions(r, x->storage, &positions, mode);
    fpi_array_release(&positions);
    return status;
}

/* Makes t an intermediate result of r's format, and sets it to x. */
static fpa_status_t round_as(fpa_ptr t, const struct fpa_array *r, const struct fpa_array *x, fpa_rm_t mode)
{
    FPI_TRY(fpi_init_intermediate(t, x->shape, r->storage->prec));
    if (r->storage->ternary && !fpi_thread.recording) FPI_TRY(fpi_array_keep_ternary(t->array));
    FPI_TRY(fpi_give_range(t->array, fpi_range_of(r)));
    return fpi_submit(OP_SET, mode, (struct operand[]){fpi_array_operand(t->array), fpi_array_operand(x)});
}

static unsigned count_placed(void *placed, size_t first, size_t end, const struct place *host)
{
    size_t count = 0;
    for (size_t i = 0; i < end - first; i++) count += ((const int64_t *)host->values)[i] >= 0;
    *(atomic_size_t *)placed += count;
    return 0;
}

/* `written` counts the different elements of r that it writes, if that may lift a stale mark. */
static fpa_status_t put(const struct fpa_array *r, const struct fpa_array *x, const struct fpa_array *index,
                        fpa_rm_t mode, atomic_size_t *written)
{
    if (fpi_count(index) == 0) return FPA_OK;
    struct fpa_array positions = {0};
    fpa_t rounded = {{NULL}};
    fpa_status_t status = find_positions(&positions, index, "r", r, LAST_WINS);
    positions.shape = fpi_row(fpi_count(index));
    if (status == FPA_OK && r->storage->stale[STALE_VALUES]) status = fpi_download(&positions, count_placed, written);
    if (status == FPA_OK && (r->storage == x->storage || r->storage->has_range)) status = round_as(rounded, r, x, mode);
    if (status == FPA_OK)
        status = fpi_queue(rounded->array ? OP_COPY : OP_SET, mode,
                           (struct operand[]){fpi_indexed_operand(r->storage, 0, &index->shape, &positions),
                                              fpi_array_operand(rounded->array ? rounded->array : x)});
    fpa_clear(rounded);
    fpi_array_release(&positions);
    return status;
}

/* ---- Recorded calls ---- */

/* Sets the operand for the array that is reached by index, and the first three sources. */
static fpa_status_t take_indexed(struct operand *whole, struct operand *sources, const char *name,
                                 const struct fpa_array *x, const struct fpa_array *index)
{
    const struct shape line = fpi_collapsed(&x->shape);
    const uint64_t count = fpi_count(x);
    if (count == 0 || line.rank > 1)
        return FPI_FAIL(FPA_ESHAPE, "%s is %s, so a recording cannot index it", name,
                        x->storage->temporary ? "a temporary"
                        : count == 0          ? "empty"
                                              : "a view whose elements are not evenly spaced");
    *whole = fpi_array_operand(x);
    whole->array.shape = fpi_row(1);
    whole->choices = count;
    whole->choice_step = fpi_stride(&line, COL_AXIS);
    sources[0] = fpi_array_operand(index);
    sources[1] = fpi_constant_operand(FORMAT_WORD, &count);
    sources[2] = fpi_constant_operand(FORMAT_WORD, &whole->choice_step);
    return FPA_OK;
}

static fpa_status_t record_take(const struct fpa_array *r, const struct fpa_array *x, const struct fpa_array *index,
                                fpa_rm_t mode)
{
    struct operand operands[MAX_OPERANDS] = {fpi_array_operand(r)};
    FPI_TRY(take_indexed(&operands[4], &operands[1], "x", x, index));
    return fpi_submit(OP_TAKE, mode, operands);
}

static fpa_status_t record_put(const struct fpa_array *r, const struct fpa_array *x, const struct fpa_array *index,
                               fpa_rm_t mode)
{
    struct operand operands[MAX_OPERANDS];
    FPI_TRY(take_indexed(&operands[0], &operands[1], "r", r, index));
    fpa_t rounded = {{NULL}};
    fpa_status_t status = round_as(rounded, r, x, mode);
    if (status == FPA_OK) {
        operands[4] = fpi_array_operand(rounded->array);
        status = fpi_submit(OP_PUT, mode, operands);
    }
    fpa_clear(rounded);
    return status;
}

/* ---- Indices on the device ---- */

static fpa_status_t check_call(fpa_srcptr r, fpa_srcptr x, mpa_srcptr index, fpa_rm_t mode)
{
    FPI_TRY(fpi_check_operand("x", x, FORMAT_REAL));
    FPI_TRY(fpi_check_result(r, FORMAT_REAL, mode));
    FPI_TRY(fpi_check_operand("index", index ? &(struct fpa_handle){index->array} : NULL, FORMAT_INTEGER));
    const fpa_prec_t width = index->array->storage->prec;
    return width <= 64 ? FPA_OK : FPI_FAIL(FPA_ELIMIT, "index has %ld bits; the limit is 64", width);
}

/* A temporary has the loop's shape. */
static fpa_status_t check_fit(const char *name, const struct fpa_array *x, const char *whole_name,
                              const struct fpa_array *whole)
{
    return whole->storage->temporary ? FPA_OK : fpi_check_broadcast(name, &x->shape, whole_name, &whole->shape);
}

/* Integers have one axis. They take the shape of the array that is taken in order, if they are as many. */
static struct fpa_array shaped_like(mpa_srcptr index, const struct fpa_array *in_order)
{
    return fpi_reshaped(*index->array, &in_order->shape);
}

static fpa_status_t take_or_record(fpa_ptr r, fpa_srcptr x, mpa_srcptr given, fpa_rm_t mode)
{
    FPI_TRY(check_call(r, x, given, mode));
    const struct fpa_array index = shaped_like(given, r->array);
    FPI_TRY(check_fit("index", &index, "r", r->array));
    return fpi_thread.recording ? record_take(r->array, x->array, &index, mode) : take(r->array, x->array, index, mode);
}

fpa_status_t fpa_take(fpa_ptr r, fpa_srcptr x, mpa_srcptr index, fpa_rm_t rnd)
{
    return fpi_report_write(__func__, take_or_record(r, x, index, rnd), r);
}

static fpa_status_t put_or_record(fpa_ptr r, fpa_srcptr x, mpa_srcptr given, fpa_rm_t mode, atomic_size_t *written)
{
    FPI_TRY(check_call(r, x, given, mode));
    const struct fpa_array index = shaped_like(given, x->array);
    FPI_TRY(check_fit("x", x->array, "index", &index));
    return fpi_thread.recording ? record_put(r->array, x->array, &index, mode)
                                : put(r->array, x->array, &index, mode, written);
}

fpa_status_t fpa_put(fpa_ptr r, fpa_srcptr x, mpa_srcptr index, fpa_rm_t rnd)
{
    atomic_size_t written = 0;
    const fpa_status_t status = put_or_record(r, x, index, rnd, &written);
    return fpi_report_partial_write(__func__, status, r, written);
}

/* ---- Indices on the host ---- */

static unsigned write_indices(void *index, size_t first, size_t end, const struct place *host)
{
    uint64_t *words = host->values;
    for (size_t i = first; i < end; i++, words += 2) {
        words[0] = ((const size_t *)index)[i];
        words[1] = 0;
    }
    return 0;
}

/* Makes an array of the indices, in the shape of `in_order`, which is r or x. The caller releases it. */
static fpa_status_t send_indices(struct fpa_array *sent, const size_t *index, fpa_srcptr in_order, fpa_srcptr r,
                                 fpa_srcptr x, fpa_rm_t mode)
{
    FPI_TRY(fpi_check_array("x", x, FORMAT_REAL));
    FPI_TRY(fpi_check_result(r, FORMAT_REAL, mode));
    FPI_TRY(fpi_check_buffer("index", index, fpi_count(in_order->array)));
    FPI_TRY(fpi_array_create(sent, FORMAT_INTEGER, 64, in_order->array->shape));
    return fpi_upload(sent, write_indices, (void *)index);
}

fpa_status_t fpa_gather(fpa_ptr r, fpa_srcptr x, const size_t *index, fpa_rm_t rnd)
{
    struct fpa_array sent = {0};
    fpa_status_t status = send_indices(&sent, index, r, r, x, rnd);
    if (status == FPA_OK) status = take(r->array, x->array, sent, rnd);
    fpi_array_release(&sent);
    return fpi_report_write(__func__, status, r);
}

fpa_status_t fpa_scatter(fpa_ptr r, fpa_srcptr x, const size_t *index, fpa_rm_t rnd)
{
    struct fpa_array sent = {0};
    atomic_size_t written = 0;
    fpa_status_t status = send_indices(&sent, index, x, r, x, rnd);
    if (status == FPA_OK) status = put(r->array, x->array, &sent, rnd, &written);
    fpi_array_release(&sent);
    return fpi_report_partial_write(__func__, status, r, written);
}
