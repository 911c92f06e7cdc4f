#include "api/complex/call.h"

#include "core/thread.h"
#include "ir/overlap.h"

fpa_status_t fpi_check_complex_mode(mpc_rnd_t mode)
{
    if (mode >= 0 && (mode & 15) <= MPFR_RNDA && mode >> 4 <= MPFR_RNDA) return FPA_OK;
    return FPI_FAIL(FPA_EINVAL,
                    "rnd is %d, which is none of MPC's modes: each part takes N, Z, U, D or A, as in MPC_RNDNN", mode);
}

fpa_status_t fpi_check_parts_as_result(struct argument re, struct argument im, mpc_rnd_t mode)
{
    FPI_TRY(fpi_check_handle(re.name, re.handle));
    FPI_TRY(fpi_check_handle(im.name, im.handle));
    FPI_TRY(fpi_check_part_shapes(im.name, re.handle, im.handle));
    FPI_TRY(fpi_take_results((struct operand[2]){0}, re, im));
    return fpi_check_complex_mode(mode);
}

fpa_status_t fpi_check_complex_import(fpc_ptr r, const char *name, const void *v, mpc_rnd_t mode)
{
    FPI_TRY(fpi_check_parts_as_result(PARTS(r), mode));
    if (r->re->array->storage->temporary || r->im->array->storage->temporary)
        return FPI_FAIL(FPA_EINVAL, "r is a temporary, which has no length to say how long %s is", name);
    return fpi_check_buffer(name, v, fpi_count(r->re->array));
}

fpa_status_t fpi_check_parts(struct argument re, struct argument im)
{
    FPI_TRY(fpi_check_array(re.name, re.handle, FORMAT_REAL));
    FPI_TRY(fpi_check_array(im.name, im.handle, FORMAT_REAL));
    return fpi_check_part_shapes(im.name, re.handle, im.handle);
}

fpa_status_t fpi_submit_complex(enum opcode code, fpc_srcptr r, const struct argument *sources, mpc_rnd_t mode)
{
    FPI_TRY(fpi_check_parts_as_result(PARTS(r), mode));
    struct operand operands[MAX_OPERANDS] = {fpi_array_operand(r->re->array), fpi_array_operand(r->im->array)};
    const struct operand *shaped = &operands[operands[0].role != ROLE_ARRAY];
    FPI_TRY(fpi_take_sources(operands + 2, sources, fpi_operations[code].sources, "r", shaped));
    return fpi_submit(code, (fpa_rm_t)mode, operands);
}

fpa_status_t fpi_spare_source(fpa_srcptr *source, fpa_ptr copy, fpa_srcptr r)
{
    const struct fpa_array *x = (*source)->array;
    if (x->storage != r->array->storage || (!fpi_thread.recording && !fpi_share_elements(x, r->array))) return FPA_OK;
    FPI_TRY(fpi_init_intermediate(copy, x->shape, x->storage->prec));
    *source = copy;
    return fpi_submit(OP_COPY, FPA_RNDN, (struct operand[]){fpi_array_operand(copy->array), fpi_array_operand(x)});
}

static fpa_status_t check_step(fpa_srcptr r, const struct part_step *step)
{
    struct operand operands[MAX_OPERANDS];
    operands[0] = fpi_array_operand(r->array); // NOLINT(clang-analyzer-core.NullDereference): the caller checked it
    return fpi_take_sources(operands + 1, step->sources, fpi_operations[step->code].sources, "r", operands);
}

fpa_status_t fpi_submit_by_parts(fpc_srcptr r, struct part_step re, struct part_step im, mpc_rnd_t mode)
{
    FPI_TRY(fpi_check_parts_as_result(PARTS(r), mode));
    FPI_TRY(check_step(r->re, &re));
    FPI_TRY(check_step(r->im, &im));
    fpa_t copies[3] = {0};
    fpa_status_t status = FPA_OK;
    for (int k = 0; k < fpi_operations[im.code].sources && status == FPA_OK; k++)
        if (im.sources[k].handle) status = fpi_spare_source(&im.sources[k].handle, copies[k], r->re);
    if (status == FPA_OK) status = fpi_call_to_array(re.code, r->re, FORMAT_REAL, re.sources, fpi_part_mode(mode, 0));
    if (status == FPA_OK) status = fpi_call_to_array(im.code, r->im, FORMAT_REAL, im.sources, fpi_part_mode(mode, 1));
    for (int k = 0; k < 3; k++) fpa_clear(copies[k]);
    return status;
}
