#include "api/call.h"

#include "api/report.h"
#include "core/thread.h"
#include "ir/overlap.h"
#include "ir/transfer.h"

fpa_status_t fpi_check_result(fpa_srcptr r, enum format format, fpa_rm_t mode)
{
    FPI_TRY(fpi_check_destination("r", r, format));
    return fpi_check_mode(mode);
}

fpa_status_t fpi_check_import(fpa_srcptr r, enum format format, const void *buffer, fpa_rm_t mode)
{
    FPI_TRY(fpi_check_result(r, format, mode));
    if (r->array->storage->temporary)
        return FPI_FAIL(FPA_EINVAL, "r is a temporary, which has no length to say how long v is");
    return fpi_check_buffer("v", buffer, fpi_count(r->array));
}

static fpa_status_t take_source(const struct argument *source, struct operand *operand)
{
    if (source->number) {
        *operand = fpi_constant_operand(source->format, source->number);
        return FPA_OK;
    }
    FPI_TRY(fpi_check_operand(source->name, source->handle, source->format));
    *operand = fpi_array_operand(source->handle->array);
    return source->real_part ? fpi_check_part_shapes(source->name, source->real_part, source->handle) : FPA_OK;
}

fpa_status_t fpi_take_sources(struct operand *operands, const struct argument *sources, int count,
                              const char *result_name, const struct operand *result)
{
    for (int k = 0; k < count; k++) {
        FPI_TRY(take_source(&sources[k], &operands[k]));
        if (result->role != ROLE_ARRAY) continue; /* a temporary has the loop's shape */
        FPI_TRY(fpi_check_broadcast(sources[k].name, &operands[k].array.shape, result_name, &result->array.shape));
    }
    return FPA_OK;
}

static fpa_status_t take_result(struct argument result, struct operand *operand)
{
    *operand = fpi_no_result(fpi_row(1));
    if (!result.handle) return FPA_OK;
    FPI_TRY(fpi_check_destination(result.name, result.handle, result.format));
    *operand = fpi_array_operand(result.handle->array);
    return FPA_OK;
}

static fpa_status_t check_one_shape(const struct fpa_array *a, const char *a_name, const struct fpa_array *b,
                                    const char *b_name)
{
    if (fpi_same_extents(&a->shape, &b->shape)) return FPA_OK;
    if (fpi_least_rank(&a->shape) <= 1 && fpi_least_rank(&b->shape) <= 1)
        return FPI_FAIL(FPA_ESHAPE, "%s has %zu elements, but %s has %zu; the two results need as many", b_name,
                        fpi_count(b), a_name, fpi_count(a));
    return FPI_FAIL(FPA_ESHAPE, "%s is %s, but %s is %s; the two results need one shape, and axis %d differs", b_name,
                    SHAPE_TEXT(&b->shape), a_name, SHAPE_TEXT(&a->shape), fpi_differing_axis(&a->shape, &b->shape));
}

static fpa_status_t check_apart(const struct operand *a, const char *a_name, const struct operand *b,
                                const char *b_name)
{
    if (a->role == ROLE_UNWANTED || b->role == ROLE_UNWANTED) return FPA_OK;
    if (a->role == ROLE_ARRAY && b->role == ROLE_ARRAY) FPI_TRY(check_one_shape(&a->array, a_name, &b->array, b_name));
    if (fpi_thread.recording && (a->array.view || b->array.view)) return FPA_OK; /* the loop checks where they slide */
    if (!fpi_share_elements(&a->array, &b->array)) return FPA_OK;
    return FPI_FAIL(FPA_EINVAL, "%s and %s share an element, which cannot hold both results", a_name, b_name);
}

fpa_status_t fpi_take_results(struct operand *operands, struct argument first, struct argument second)
{
    FPI_TRY(take_result(first, &operands[0]));
    FPI_TRY(take_result(second, &operands[1]));
    return check_apart(&operands[0], first.name, &operands[1], second.name);
}

fpa_status_t fpi_take_pair(struct operand *operands, enum opcode code, struct argument first, struct argument second,
                           const struct argument *sources)
{
    FPI_TRY(fpi_take_results(operands, first, second));
    const int shaped = operands[0].role != ROLE_ARRAY;
    FPI_TRY(fpi_take_sources(operands + 2, sources, fpi_operations[code].sources, shaped ? second.name : first.name,
                             &operands[shaped]));
    if (!first.handle) operands[0] = fpi_no_result(operands[1].array.shape);
    return FPA_OK;
}

/* A product or a quotient by an array of at most 64 bits takes linear time, as one by a machine number does. That pays
 * past LEAST_NARROWED bits. */
static enum opcode narrowed(enum opcode code, struct operand *operands)
{
    enum { LEAST_NARROWED = 512 };
    if (code != OP_MUL && code != OP_DIV) return code;
    if (code == OP_MUL && operands[1].prec <= 64 && operands[2].prec > 64) {
        const struct operand narrower = operands[1];
        operands[1] = operands[2];
        operands[2] = narrower;
    }
    if (operands[2].prec > 64 || (operands[0].prec <= LEAST_NARROWED && operands[1].prec <= LEAST_NARROWED))
        return code;
    return code == OP_MUL ? OP_MUL_SHORT : OP_DIV_NARROW;
}

fpa_status_t fpi_call_to_array(enum opcode code, fpa_srcptr r, enum format format, const struct argument *sources,
                               fpa_rm_t mode)
{
    FPI_TRY(fpi_check_result(r, format, mode));
    struct operand operands[MAX_OPERANDS];
    operands[0] = fpi_array_operand(r->array);
    FPI_TRY(fpi_take_sources(operands + 1, sources, fpi_operations[code].sources, "r", &operands[0]));
    return fpi_submit(narrowed(code, operands), mode, operands);
}

fpa_status_t fpi_call(const char *call, enum opcode code, fpa_srcptr r, const struct argument *sources, fpa_rm_t mode)
{
    return fpi_report_write(call, fpi_call_to_array(code, r, FORMAT_REAL, sources, mode), r);
}

static fpa_status_t call_to_pair(enum opcode code, struct argument first, struct argument second,
                                 const struct argument *sources, fpa_rm_t mode)
{
    FPI_TRY(fpi_check_handle(first.name, first.handle));
    FPI_TRY(fpi_check_handle(second.name, second.handle));
    FPI_TRY(fpi_check_mode(mode));
    struct operand operands[MAX_OPERANDS];
    FPI_TRY(fpi_take_pair(operands, code, first, second, sources));
    return fpi_submit(code, mode, operands);
}

fpa_status_t fpi_call_to_pair(const char *call, enum opcode code, struct argument first, struct argument second,
                              const struct argument *sources, fpa_rm_t mode)
{
    return fpi_report_writes(call, call_to_pair(code, first, second, sources, mode), first.handle, second.handle);
}

fpa_status_t fpi_call_in_place(const char *call, enum opcode code, const struct argument *sources, fpa_rm_t mode)
{
    fpa_srcptr x = sources[0].handle;
    fpa_status_t status = fpi_check_operand("x", x, FORMAT_REAL);
    if (status == FPA_OK) status = fpi_check_writable("x", x->array);
    return status == FPA_OK ? fpi_call(call, code, x, sources, mode) : fpi_report_write(call, status, x);
}

fpa_status_t fpi_call_to_buffer(enum opcode code, const char *name, void *out, enum format format,
                                const struct argument *sources, fpa_rm_t mode)
{
    FPI_TRY(fpi_check_not_recording());
    FPI_TRY(fpi_check_mode(mode));
    struct operand operands[MAX_OPERANDS];
    struct shape shape = fpi_row(1);
    for (int k = 0; k < fpi_operations[code].sources; k++) {
        FPI_TRY(take_source(&sources[k], &operands[1 + k]));
        const struct shape *source = &operands[1 + k].array.shape;
        fpi_widen(&shape, source);
        FPI_TRY(fpi_check_broadcast(sources[k].name, source, sources[0].name, &shape));
    }
    FPI_TRY(fpi_check_size(&shape, PTRDIFF_MAX, "the limit"));
    FPI_TRY(fpi_check_buffer(name, out, fpi_size(&shape)));

    struct fpa_array result;
    FPI_TRY(fpi_buffer_as_result(&result, format, out, shape));
    operands[0] = fpi_array_operand(&result);
    fpa_status_t status = fpi_submit(code, mode, operands);
    if (status == FPA_OK) status = fpi_buffer_deliver(&result, out);
    fpi_array_release(&result);
    return status;
}

/* The entries of a refused call's buffer, or 0 if its sources do not tell. */
static size_t entries_to_blank(fpa_status_t status, enum opcode code, const void *out, const struct argument *sources)
{
    struct shape shape = fpi_row(1);
    for (int k = 0; k < fpi_operations[code].sources; k++) {
        if (sources[k].number) continue;
        if (fpi_blank_count(status, out, sources[k].handle, sources[k].format) == 0) return 0;
        const struct shape *source = &sources[k].handle->array->shape;
        fpi_widen(&shape, source);
        if (fpi_first_misfit(source, &shape, COL_AXIS) != RANK_MAX) return 0;
    }
    return status == FPA_ELIMIT ? 0 : fpi_size(&shape); /* a count that overflows is no buffer's */
}

fpa_status_t fpi_call_to_host(const char *call, enum opcode code, const char *name, void *out, enum format format,
                              const struct argument *sources, fpa_rm_t mode)
{
    const fpa_status_t status = fpi_call_to_buffer(code, name, out, format, sources, mode);
    if (status != FPA_OK) fpi_blank(out, format, entries_to_blank(status, code, out, sources));
    return fpi_report(call, status);
}
