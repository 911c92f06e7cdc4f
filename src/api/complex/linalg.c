/* Complex sums, products, factorisations and solves. api/linalg has their methods. */
#include "api/complex/call.h"
#include "api/complex/sums.h"
#include "api/linalg/calls.h"
#include "api/linalg/reduce.h"

static struct given_matrix given(fpc_srcptr z)
{
    return (struct given_matrix){z->re, z->im};
}

fpa_status_t fpi_take_complex_sum(fpa_srcptr *im, fpa_ptr copy, fpc_srcptr r, fpc_srcptr z, mpc_rnd_t mode)
{
    FPI_TRY(fpi_check_parts(PARTS(z)));
    FPI_TRY(fpi_check_parts_as_result(PARTS(r), mode));
    *im = z->im;
    return fpi_spare_source(im, copy, r->re);
}

static fpa_status_t sum(fpc_ptr r, fpc_srcptr z, fpa_ptr copy, mpc_rnd_t mode)
{
    fpa_srcptr im = NULL;
    FPI_TRY(fpi_take_complex_sum(&im, copy, r, z, mode));
    FPI_TRY(fpa_sum(r->re, z->re, fpi_part_mode(mode, 0)));
    return fpa_sum(r->im, im, fpi_part_mode(mode, 1));
}

/* Of a row and a column, one is turned. */
static struct matrix as_factor(fpc_srcptr z, const struct shape *terms)
{
    const struct matrix x = fpi_matrix_of(z->re, z->im);
    return fpi_first_misfit(&x.part->shape, terms, COL_AXIS) == RANK_MAX ? x : fpi_transpose(x);
}

fpa_status_t fpi_take_complex_dot(struct stacks *stacks, fpc_srcptr r, fpc_srcptr a, fpc_srcptr b, bool conjugates,
                                  mpc_rnd_t mode)
{
    FPI_TRY(fpi_check_parts(PARTS(a)));
    FPI_TRY(fpi_check_parts(PARTS(b)));
    FPI_TRY(fpi_check_parts_as_result(PARTS(r), mode));
    struct operands x;
    FPI_TRY(fpi_take_reduction(&x, REDUCE_DOT, r->re, a->re, b->re, FPA_RNDN));
    const int axis = fpi_least_rank(&x.a.shape);
    if (axis == RANK_MAX)
        return FPI_FAIL(FPA_ELIMIT, "the terms are %s, but those of a complex dot have at most %d axes",
                        SHAPE_TEXT(&x.a.shape), RANK_MAX - 1);
    const struct matrix left = as_factor(conjugates ? b : a, &x.a.shape),
                        right = as_factor(conjugates ? a : b, &x.a.shape);
    return fpi_stack(stacks, &left, axis, &right, axis, conjugates);
}

static fpa_status_t dot(fpc_ptr r, fpc_srcptr a, fpc_srcptr b, bool conjugates, mpc_rnd_t mode)
{
    struct stacks s = {0};
    fpa_status_t status = fpi_take_complex_dot(&s, r, a, b, conjugates, mode);
    for (int part = 0; part < 2 && status == FPA_OK; part++)
        status = fpa_dot(fpi_part(r, part), &(struct fpa_handle){&s.left}, &(struct fpa_handle){&s.right[part]},
                         fpi_part_mode(mode, part));
    fpi_release_stacks(&s);
    return status;
}

static fpa_status_t multiply(fpc_ptr c, fpc_srcptr a, fpc_srcptr b, bool adds, bool negates, mpc_rnd_t mode)
{
    FPI_TRY(fpi_check_parts(PARTS(a)));
    FPI_TRY(fpi_check_parts(PARTS(b)));
    FPI_TRY(fpi_check_parts_as_result(PARTS(c), mode));
    if (adds) FPI_TRY(fpi_check_parts(PARTS(c)));
    return fpi_multiply(given(c), given(a), given(b), adds, negates,
                        (fpa_rm_t[]){fpi_part_mode(mode, 0), fpi_part_mode(mode, 1)});
}

static fpa_status_t check_in_place(struct argument re, struct argument im)
{
    FPI_TRY(fpi_check_parts(re, im));
    return fpi_check_parts_as_result(re, im, MPC_RNDNN);
}

static fpa_status_t lu_solve(fpc_ptr b, fpc_srcptr lu, const size_t *pivots)
{
    FPI_TRY(check_in_place(PARTS(b)));
    FPI_TRY(fpi_check_parts(PARTS(lu)));
    return fpi_lu_solve(given(b), given(lu), pivots);
}

static fpa_status_t solve_triangular(fpc_ptr b, fpc_srcptr t, unsigned how)
{
    FPI_TRY(check_in_place(PARTS(b)));
    FPI_TRY(fpi_check_parts(PARTS(t)));
    if (how & ~(FPA_UPPER | FPA_TRANSPOSE | FPA_UNIT | FPC_CONJUGATE))
        return FPI_FAIL(FPA_EINVAL,
                        "how is %u, but it can only combine FPA_UPPER, FPA_TRANSPOSE, FPA_UNIT and FPC_CONJUGATE", how);
    return fpi_solve_triangular(given(b), given(t), how & ~FPC_CONJUGATE, how & FPC_CONJUGATE);
}

fpa_status_t fpc_sum(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd)
{
    fpa_t copy = {0};
    const fpa_status_t status = AS_STEPS(sum(r, z, copy, rnd));
    fpa_clear(copy);
    return fpi_report_complex(__func__, status, r);
}

fpa_status_t fpc_dot(fpc_ptr r, fpc_srcptr a, fpc_srcptr b, mpc_rnd_t rnd)
{
    return WRITING(r, dot(r, a, b, false, rnd));
}

fpa_status_t fpc_dotc(fpc_ptr r, fpc_srcptr a, fpc_srcptr b, mpc_rnd_t rnd)
{
    return WRITING(r, dot(r, a, b, true, rnd));
}

fpa_status_t fpc_matmul(fpc_ptr c, fpc_srcptr a, fpc_srcptr b, mpc_rnd_t rnd)
{
    return fpi_report_complex(__func__, multiply(c, a, b, false, false, rnd), c);
}

fpa_status_t fpc_addmatmul(fpc_ptr c, fpc_srcptr a, fpc_srcptr b, mpc_rnd_t rnd)
{
    return fpi_report_complex(__func__, multiply(c, a, b, true, false, rnd), c);
}

fpa_status_t fpc_submatmul(fpc_ptr c, fpc_srcptr a, fpc_srcptr b, mpc_rnd_t rnd)
{
    return fpi_report_complex(__func__, multiply(c, a, b, true, true, rnd), c);
}

fpa_status_t fpc_cholesky(fpc_ptr a)
{
    const fpa_status_t status = check_in_place(PARTS(a));
    return fpi_report_complex(__func__, status == FPA_OK ? fpi_cholesky(given(a)) : status, a);
}

fpa_status_t fpc_lu(fpc_ptr a, size_t *pivots)
{
    const fpa_status_t status = check_in_place(PARTS(a));
    return fpi_report_complex(__func__, status == FPA_OK ? fpi_lu(given(a), pivots) : status, a);
}

fpa_status_t fpc_lu_solve(fpc_ptr b, fpc_srcptr lu, const size_t *pivots)
{
    return fpi_report_complex(__func__, lu_solve(b, lu, pivots), b);
}

fpa_status_t fpc_solve_triangular(fpc_ptr b, fpc_srcptr t, unsigned how)
{
    return fpi_report_complex(__func__, solve_triangular(b, t, how), b);
}
