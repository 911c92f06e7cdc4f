/* Making complex arrays and views, and changing what they store. */
#include "api/complex/call.h"

/* The whole of a call that makes r's parts by `init`, an expression in `part`. r may be the `viewed` array itself. */
#define INIT_PARTS(r, viewed, init)                                                                                    \
    fpa_status_t statuses[2];                                                                                          \
    for (int part = 0; part < 2; part++) statuses[part] = AS_STEPS(init);                                              \
    return end_init(__func__, statuses[statuses[1] != FPA_OK], r, viewed)

static fpa_status_t on_each_part(fpa_status_t (*call)(fpa_ptr), fpc_ptr z)
{
    FPI_TRY(call(fpi_part(z, 0)));
    return call(fpi_part(z, 1));
}

static fpa_status_t end_init(const char *call, fpa_status_t status, fpc_ptr r, fpc_srcptr viewed)
{
    if (status == FPA_OK && viewed) status = fpi_check_part_shapes("z->im", viewed->re, viewed->im);
    if (status != FPA_OK && r != viewed) fpc_clear(r);
    return fpi_report(call, status);
}

static fpa_status_t get_precisions(fpa_prec_t *re, fpa_prec_t *im, fpc_srcptr z)
{
    FPI_TRY(fpi_check_buffer("re_prec", re, 1));
    FPI_TRY(fpi_check_buffer("im_prec", im, 1));
    FPI_TRY(fpi_check_handle("z->re", fpi_part(z, 0)));
    FPI_TRY(fpi_check_handle("z->im", fpi_part(z, 1)));
    *re = z->re->array->storage->prec;
    *im = z->im->array->storage->prec;
    return FPA_OK;
}

static fpa_status_t set_prec(fpc_ptr z, fpa_prec_t prec)
{
    for (int part = 0; part < 2; part++) {
        const char *name = part == 0 ? "z->re" : "z->im";
        FPI_TRY(fpi_check_reachable(name, fpi_part(z, part), FORMAT_REAL));
        const struct fpa_array *x = fpi_part(z, part)->array;
        if (x->view || fpi_is_shared(x->storage))
            return FPI_FAIL(FPA_EINVAL, "%s is a view, or a view or a loop holds it, so its precision cannot change",
                            name);
    }
    FPI_TRY(fpa_set_prec(z->re, prec));
    return fpa_set_prec(z->im, prec);
}

/* If the imaginary parts are refused, the real ones go back. */
static fpa_status_t swap(fpc_ptr a, fpc_ptr b)
{
    FPI_TRY(fpi_check_parts_as_result(PARTS(a), MPC_RNDNN));
    FPI_TRY(fpi_check_parts_as_result(PARTS(b), MPC_RNDNN));
    FPI_TRY(fpa_swap(a->re, b->re));
    const fpa_status_t status = fpa_swap(a->im, b->im);
    if (status != FPA_OK) fpa_swap(a->re, b->re);
    return status;
}

static fpa_status_t advance(fpc_ptr view, ptrdiff_t elements)
{
    const fpa_status_t status = fpa_advance(fpi_part(view, 0), elements);
    const fpa_status_t second = fpa_advance(fpi_part(view, 1), elements);
    return second != FPA_OK ? second : status;
}

fpa_status_t fpc_init(fpc_ptr r, size_t count, fpa_prec_t prec)
{
    INIT_PARTS(r, NULL, fpa_init(fpi_part(r, part), count, prec));
}

fpa_status_t fpc_init3(fpc_ptr r, size_t count, fpa_prec_t re_prec, fpa_prec_t im_prec)
{
    INIT_PARTS(r, NULL, fpa_init(fpi_part(r, part), count, part == 0 ? re_prec : im_prec));
}

fpa_status_t fpc_init_matrix(fpc_ptr r, size_t rows, size_t cols, fpa_prec_t prec)
{
    INIT_PARTS(r, NULL, fpa_init_matrix(fpi_part(r, part), rows, cols, prec));
}

fpa_status_t fpc_init_shape(fpc_ptr r, int rank, const size_t *extents, fpa_prec_t prec)
{
    INIT_PARTS(r, NULL, fpa_init_shape(fpi_part(r, part), rank, extents, prec));
}

fpa_status_t fpc_init_temp(fpc_ptr r, fpa_prec_t prec)
{
    INIT_PARTS(r, NULL, fpa_init_temp(fpi_part(r, part), prec));
}

void fpc_clear(fpc_ptr z)
{
    fpa_clear(fpi_part(z, 0));
    fpa_clear(fpi_part(z, 1));
}

fpa_status_t fpc_clear_stale(fpc_ptr z)
{
    return fpi_report(__func__, AS_STEPS(on_each_part(fpa_clear_stale, z)));
}

fpa_prec_t fpc_get_prec(fpc_srcptr z)
{
    fpa_prec_t re = 0, im = 0;
    fpi_report(__func__, get_precisions(&re, &im, z));
    return re == im ? re : 0;
}

fpa_status_t fpc_get_prec2(fpa_prec_t *re_prec, fpa_prec_t *im_prec, fpc_srcptr z)
{
    return fpi_report(__func__, get_precisions(re_prec, im_prec, z));
}

fpa_status_t fpc_set_prec(fpc_ptr z, fpa_prec_t prec)
{
    const fpa_status_t status = AS_STEPS(set_prec(z, prec));
    for (int part = 0; z && part < 2; part++) fpi_mark_stale(__func__, status, fpi_part(z, part)->array, STALE_FORM);
    return fpi_report_passing_on(__func__, status);
}

fpa_status_t fpc_swap(fpc_ptr a, fpc_ptr b)
{
    const fpa_status_t status = AS_STEPS(swap(a, b));
    for (int part = 0; b && part < 2; part++) fpi_mark_stale(__func__, status, fpi_part(b, part)->array, STALE_VALUES);
    return fpi_report_complex(__func__, status, a);
}

fpa_status_t fpc_keep_ternary(fpc_ptr z)
{
    return fpi_report(__func__, AS_STEPS(on_each_part(fpa_keep_ternary, z)));
}

fpa_status_t fpc_init_view(fpc_ptr v, fpc_srcptr z, size_t first, size_t count, ptrdiff_t step)
{
    INIT_PARTS(v, z, fpa_init_view(fpi_part(v, part), fpi_part(z, part), first, count, step));
}

fpa_status_t fpc_init_view2(fpc_ptr v, fpc_srcptr z, size_t first, size_t rows, ptrdiff_t row_step, size_t cols,
                            ptrdiff_t col_step)
{
    INIT_PARTS(v, z, fpa_init_view2(fpi_part(v, part), fpi_part(z, part), first, rows, row_step, cols, col_step));
}

fpa_status_t fpc_init_strided(fpc_ptr v, fpc_srcptr z, size_t first, int rank, const size_t *extents,
                              const ptrdiff_t *steps)
{
    INIT_PARTS(v, z, fpa_init_strided(fpi_part(v, part), fpi_part(z, part), first, rank, extents, steps));
}

fpa_status_t fpc_init_block(fpc_ptr v, fpc_srcptr z, size_t row, size_t col, size_t rows, size_t cols)
{
    INIT_PARTS(v, z, fpa_init_block(fpi_part(v, part), fpi_part(z, part), row, col, rows, cols));
}

fpa_status_t fpc_init_transpose(fpc_ptr v, fpc_srcptr z)
{
    INIT_PARTS(v, z, fpa_init_transpose(fpi_part(v, part), fpi_part(z, part)));
}

fpa_status_t fpc_advance(fpc_ptr view, ptrdiff_t elements)
{
    return fpi_report(__func__, AS_STEPS(advance(view, elements)));
}
