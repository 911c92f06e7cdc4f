#include "core/op.h"

#include <string.h>

#include "core/backend.h"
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
    [OP_COPY] = {"copy", "real_set.cuh", 1, FAMILY_LINEAR},
    [OP_SET] = {"set", "real_set.cuh", 1, FAMILY_LINEAR},
    [OP_NEG] = {"neg", "real_set.cuh", 1, FAMILY_LINEAR},
    [OP_ABS] = {"abs", "real_set.cuh", 1, FAMILY_LINEAR},
    [OP_ADD] = {"add", "real_add.cuh", 2, FAMILY_LINEAR},
    [OP_SUB] = {"sub", "real_add.cuh", 2, FAMILY_LINEAR},
    [OP_MUL] = {"mul", "real_mul.cuh", 2, FAMILY_PRODUCT},
    [OP_SQR] = {"sqr", "real_mul.cuh", 1, FAMILY_PRODUCT},
    [OP_DIV] = {"div", "real_div.cuh", 2, FAMILY_QUOTIENT},
    [OP_SQRT] = {"sqrt", "real_sqrt.cuh", 1, FAMILY_ROOT},
    [OP_FMA] = {"fma", "real_fma.cuh", 3, FAMILY_FUSED},
    [OP_FMS] = {"fms", "real_fma.cuh", 3, FAMILY_FUSED},
    [OP_INVERT] = {"invert", "real_div.cuh", 1, FAMILY_QUOTIENT},
    [OP_DIV_BY_INVERSE] = {"div_by_inverse", "real_div.cuh", 3, FAMILY_QUOTIENT},
    [OP_CMP] = {"cmp", "real_compare.cuh", 2, FAMILY_LINEAR},
    [OP_SGN] = {"sgn", "real_compare.cuh", 1, FAMILY_LINEAR},
    [OP_CLASSIFY] = {"classify", "real_compare.cuh", 1, FAMILY_LINEAR},
    [OP_GET_D] = {"get_d", "real_export.cuh", 1, FAMILY_LINEAR},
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
    return operand->array.storage ? fpi_array_place(&operand->array) : (struct place){.constant = operand->constant};
}

fpa_status_t fpi_submit(enum opcode code, fpa_rm_t mode, const struct operand *operands)
{
    const struct fpa_array *result = &operands[0].array;
    if (fpi_count(result) == 0) return FPA_OK;

    const struct op op = {.code = code, .mode = mode, .result = 0, .source = {1, 2, 3, 4}};
    const struct op_list list = {.rows = result->rows,
                                 .cols = result->cols,
                                 .options = fpi_thread.options,
                                 .operand_count = 1 + fpi_operations[code].sources,
                                 .op_count = 1,
                                 .operands = operands,
                                 .ops = &op};
    for (int i = 0; i < list.operand_count; i++)
        if (operands[i].array.storage) fpi_array_touch(&operands[i].array);
    return fpi_backend->run(&list);
}
