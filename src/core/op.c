#include "core/op.h"

#include <string.h>

#include "core/backend.h"
#include "core/overlap.h"
#include "core/recording.h"
#include "core/thread.h"

#define SAME(a, b) ((int)(a) == (int)(b))
_Static_assert(SAME(FPA_RNDNA, NEAREST_AWAY) && SAME(FPA_RNDN, NEAREST_EVEN) && SAME(FPA_RNDZ, TOWARD_ZERO) &&
                   SAME(FPA_RNDU, UPWARD) && SAME(FPA_RNDD, DOWNWARD) && SAME(FPA_RNDA, AWAY_FROM_ZERO),
               "kernels use the public modes");
_Static_assert(SAME(FPA_FLAG_UNDERFLOW, UNDERFLOWED) && SAME(FPA_FLAG_OVERFLOW, OVERFLOWED) &&
                   SAME(FPA_FLAG_NAN, MADE_NAN) && SAME(FPA_FLAG_INEXACT, INEXACT) &&
                   SAME(FPA_FLAG_ERANGE, OUT_OF_RANGE) && SAME(FPA_FLAG_DIVBY0, DIVIDED_BY_ZERO),
               "kernels use the public flags");
_Static_assert(SAME(FPA_OPT_MPFR_UNDERFLOW, UNDERFLOW_TO_ZERO) && SAME(FPA_OPT_DIV0_NAN, POLE_IS_NAN) &&
                   SAME(FPA_CLASS_NAN, CLASS_OF_NAN) && SAME(FPA_CLASS_POS_ZERO, CLASS_OF_POSITIVE_ZERO),
               "kernels use the public options and classes");

const struct operation fpi_operations[OPCODES] = {
    [OP_COPY] = {"copy", "real_set.cuh", 1, FAMILY_LINEAR, 0},
    [OP_SET] = {"set", "real_set.cuh", 1, FAMILY_LINEAR, 0},
    [OP_NEG] = {"neg", "real_set.cuh", 1, FAMILY_LINEAR, 0},
    [OP_ABS] = {"abs", "real_set.cuh", 1, FAMILY_LINEAR, 0},
    [OP_ADD] = {"add", "real_add.cuh", 2, FAMILY_LINEAR, 0},
    [OP_SUB] = {"sub", "real_add.cuh", 2, FAMILY_LINEAR, 0},
    [OP_MUL] = {"mul", "real_mul.cuh", 2, FAMILY_PRODUCT, 0},
    [OP_SQR] = {"sqr", "real_mul.cuh", 1, FAMILY_PRODUCT, 0},
    [OP_DIV] = {"div", "real_div.cuh", 2, FAMILY_QUOTIENT, 0},
    [OP_SQRT] = {"sqrt", "real_sqrt.cuh", 1, FAMILY_ROOT, 0},
    [OP_FMA] = {"fma", "real_fma.cuh", 3, FAMILY_FUSED, 0},
    [OP_FMS] = {"fms", "real_fma.cuh", 3, FAMILY_FUSED, 0},
    [OP_FMMA] = {"fmma", "real_fma.cuh", 4, FAMILY_FUSED, 0},
    [OP_FMMS] = {"fmms", "real_fma.cuh", 4, FAMILY_FUSED, 0},
    [OP_REC_SQRT] = {"rec_sqrt", "real_rec_sqrt.cuh", 1, FAMILY_QUOTIENT, 40},
    [OP_MUL_SHORT] = {"mul_short", "real_short.cuh", 2, FAMILY_LINEAR, 0},
    [OP_DIV_SHORT] = {"div_short", "real_short.cuh", 3, FAMILY_LINEAR, 0},
    [OP_SCALE] = {"scale", "real_set.cuh", 2, FAMILY_LINEAR, 0},
    [OP_MIN] = {"min", "real_compare.cuh", 2, FAMILY_LINEAR, 0},
    [OP_MAX] = {"max", "real_compare.cuh", 2, FAMILY_LINEAR, 0},
    [OP_COPYSIGN] = {"copysign", "real_set.cuh", 2, FAMILY_LINEAR, 0},
    [OP_SELECT] = {"select", "real_set.cuh", 3, FAMILY_LINEAR, 0},
    [OP_LESS] = {"less", "real_compare.cuh", 2, FAMILY_LINEAR, 0},
    [OP_LESSEQUAL] = {"lessequal", "real_compare.cuh", 2, FAMILY_LINEAR, 0},
    [OP_EQUAL] = {"equal", "real_compare.cuh", 2, FAMILY_LINEAR, 0},
    [OP_UNORDERED] = {"unordered", "real_compare.cuh", 2, FAMILY_LINEAR, 0},
    [OP_RINT] = {"rint", "real_integer.cuh", 1, FAMILY_LINEAR, 0},
    [OP_FRAC] = {"frac", "real_integer.cuh", 1, FAMILY_LINEAR, 0},
    [OP_NEXT] = {"next", "real_set.cuh", 1, FAMILY_LINEAR, 0},
    [OP_INDEX] = {"index", "real_generate.cuh", 0, FAMILY_LINEAR, 0},
    [OP_PASS] = {"pass", "real_generate.cuh", 0, FAMILY_LINEAR, 0},
    [OP_URANDOM] = {"urandom", "real_generate.cuh", 1, FAMILY_LINEAR, 0},
    [OP_CMP] = {"cmp", "real_compare.cuh", 2, FAMILY_LINEAR, 0},
    [OP_CMPABS] = {"cmpabs", "real_compare.cuh", 2, FAMILY_LINEAR, 0},
    [OP_SGN] = {"sgn", "real_compare.cuh", 1, FAMILY_LINEAR, 0},
    [OP_CLASSIFY] = {"classify", "real_compare.cuh", 1, FAMILY_LINEAR, 0},
    [OP_GET_D] = {"get_d", "real_export.cuh", 1, FAMILY_LINEAR, 0},
    [OP_GET_FLT] = {"get_flt", "real_export.cuh", 1, FAMILY_LINEAR, 0},
    [OP_GET_SI] = {"get_si", "real_export.cuh", 1, FAMILY_LINEAR, 0},
    [OP_GET_UI] = {"get_ui", "real_export.cuh", 1, FAMILY_LINEAR, 0},
    [OP_GET_EXP] = {"get_exp", "real_export.cuh", 1, FAMILY_LINEAR, 0},
    [OP_GET_FRACTION] = {"get_fraction", "real_export.cuh", 1, FAMILY_LINEAR, 0},
    [OP_GET_SCALE] = {"get_scale", "real_export.cuh", 1, FAMILY_LINEAR, 0},
    [OP_INVERT] = {"invert", "real_div.cuh", 1, FAMILY_QUOTIENT, 0},
    [OP_DIV_BY_INVERSE] = {"div_by_inverse", "real_div.cuh", 3, FAMILY_QUOTIENT, 0},
    [OP_REPEAT] = {"repeat", "loop.cuh", 0, FAMILY_LINEAR, 0},
    [OP_END] = {"end", "loop.cuh", 0, FAMILY_LINEAR, 0},
    [OP_BREAK_IF] = {"break_if", "loop.cuh", 1, FAMILY_LINEAR, 0},
    [OP_ADVANCE] = {"advance", "loop.cuh", 1, FAMILY_LINEAR, 0},
};

struct operand fpi_array_operand(const struct fpa_array *x)
{
    return (struct operand){.array = *x, .format = x->storage->format, .prec = x->storage->prec};
}

struct operand fpi_constant_operand(enum format format, const void *value)
{
    struct operand operand = {.array = {.rows = 1, .cols = 1}, .format = format, .prec = fpi_format_prec(format)};
    memcpy(&operand.constant, value, fpi_value_size(format, 0));
    return operand;
}

struct place fpi_operand_place(const struct operand *operand)
{
    if (!operand->array.storage) return (struct place){.constant = operand->constant};
    if (fpi_is_temporary(operand)) return (struct place){0};
    struct place place = fpi_array_place(&operand->array);
    place.positions = operand->positions;
    return place;
}

static fpa_status_t run(enum opcode code, fpa_rm_t mode, const struct operand *operands)
{
    const struct op op = {.code = code, .mode = mode, .source = {1, 2, 3, 4}, .options = fpi_thread.options};
    const struct op_list list = {.rows = operands[0].array.rows,
                                 .cols = operands[0].array.cols,
                                 .operand_count = 1 + fpi_operations[code].sources,
                                 .op_count = 1,
                                 .operands = operands,
                                 .ops = &op};
    for (int i = 0; i < list.operand_count; i++)
        if (operands[i].array.storage) fpi_array_touch(&operands[i].array);
    return fpi_backend->run(&list);
}

static bool overlaps(const struct fpa_array *result, const struct fpa_array *source)
{
    if (source->storage != result->storage) return false;
    const struct reach written = fpi_reach(result, result->rows, result->cols);
    const struct reach read = fpi_reach(source, result->rows, result->cols);
    return !fpi_same_reach(&written, &read) && fpi_may_meet(&written, &read);
}

fpa_status_t fpi_array_like(struct fpa_array *r, const struct fpa_array *x, bool filled)
{
    FPI_TRY(fpi_array_create(r, FORMAT_REAL, x->storage->prec, x->rows, x->cols));
    fpa_status_t status = x->storage->ternary ? fpi_array_keep_ternary(r) : FPA_OK;
    if (status == FPA_OK && filled && fpi_count(x) > 0)
        status = run(OP_COPY, FPA_RNDN, (struct operand[]){fpi_array_operand(r), fpi_array_operand(x)});
    if (status != FPA_OK) fpi_array_release(r);
    return status;
}

fpa_status_t fpi_queue(enum opcode code, fpa_rm_t mode, const struct operand *operands)
{
    const struct fpa_array *result = &operands[0].array;
    const int count = 1 + fpi_operations[code].sources;
    if (fpi_count(result) == 0) return FPA_OK;
    unsigned overlapping = 0;
    for (int k = 1; k < count; k++) overlapping |= (unsigned)overlaps(result, &operands[k].array) << k;
    if (!overlapping) return run(code, mode, operands);

    struct operand apart[1 + MAX_SOURCES];
    struct fpa_array copies[1 + MAX_SOURCES] = {0};
    fpa_status_t status = FPA_OK;
    for (int k = 0; k < count && status == FPA_OK; k++) {
        apart[k] = operands[k];
        if (!(overlapping >> k & 1)) continue;
        status = fpi_array_like(&copies[k], &operands[k].array, true);
        apart[k].array = copies[k];
    }
    if (status == FPA_OK) status = run(code, mode, apart);
    for (int k = 1; k < count; k++) fpi_array_release(&copies[k]);
    return status;
}

fpa_status_t fpi_copy(const struct fpa_array *r, const struct fpa_array *x)
{
    return fpi_queue(OP_COPY, FPA_RNDN, (struct operand[]){fpi_array_operand(r), fpi_array_operand(x)});
}

fpa_status_t fpi_submit(enum opcode code, fpa_rm_t mode, const struct operand *operands)
{
    if (!fpi_thread.recording) return fpi_queue(code, mode, operands);
    return fpi_record((struct op){.code = code, .mode = mode}, &operands[0], &operands[1]);
}
