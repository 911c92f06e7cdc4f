/* The public Fourier transforms: their axes, their direction, and real data. */
#include "api/complex/call.h"
#include "api/complex/transform.h"

static fpa_status_t confine(const struct matrix *r)
{
    for (int k = 0; k < r->parts; k++) FPI_TRY(fpi_confine(&r->part[k], FPA_RNDN));
    return FPA_OK;
}

/* z with that axis in the last one's place, and with its parts exchanged for the transform back. */
static struct matrix turned(struct matrix z, int axis, int sign)
{
    for (struct fpa_array *x = z.part; x < z.part + 2; x++) {
        const struct shape old = x->shape;
        if (old.rank <= axis) x->shape.rank = axis + 1;
        x->shape.extent[COL_AXIS] = old.extent[axis];
        x->shape.stride[COL_AXIS] = old.stride[axis];
        x->shape.extent[axis] = old.extent[COL_AXIS];
        x->shape.stride[axis] = old.stride[COL_AXIS];
    }
    return sign > 0 ? fpi_exchanged(z) : z;
}

/* `need` says in words what `wanted` is. */
static fpa_status_t check_shape(const char *name, const struct shape *x, const char *other_name,
                                const struct shape *other, const struct shape *wanted, const char *need)
{
    if (fpi_same_extents(x, wanted)) return FPA_OK;
    return FPI_FAIL(FPA_ESHAPE, "%s is %s, and %s is %s; %s needs %s, and axis %d differs", name, SHAPE_TEXT(x),
                    other_name, SHAPE_TEXT(other), name, need, fpi_differing_axis(x, wanted));
}

static fpa_status_t take_axes(int *own, fpc_srcptr z, int count, const int *axes)
{
    const int rank = z->re->array->shape.rank;
    if (count < 1 || count > rank)
        return FPI_FAIL(FPA_EINVAL, "count is %d, but it must be from 1 to z's rank of %d", count, rank);
    unsigned seen = 0;
    for (int k = 0; k < count; k++) {
        own[k] = axes ? axes[k] : -1 - k;
        FPI_TRY(fpi_take_axis(&own[k], z->re->array));
        if (seen >> own[k] & 1) return FPI_FAIL(FPA_EINVAL, "axis %d is given twice", rank - 1 - own[k]);
        seen |= 1U << own[k];
    }
    return FPA_OK;
}

static fpa_status_t along_axes(fpc_ptr r, fpc_srcptr z, int count, const int *axes, int sign)
{
    FPI_TRY(fpi_check_parts(PARTS(z)));
    FPI_TRY(fpi_check_parts_as_result(PARTS(r), MPC_RNDNN));
    if (sign != -1 && sign != 1)
        return FPI_FAIL(FPA_EINVAL, "sign is %d, but it must be -1, for the forward transform, or 1", sign);
    const struct shape *shape = &z->re->array->shape;
    FPI_TRY(check_shape("r", &r->re->array->shape, "z", shape, shape, "the same shape"));
    int own[RANK_MAX];
    FPI_TRY(take_axes(own, z, count, axes));
    if (fpi_size(shape) == 0) return FPA_OK;

    const struct matrix result = fpi_matrix_of(r->re, r->im), source = fpi_matrix_of(z->re, z->im);
    for (int k = 0; k < count; k++)
        FPI_TRY(fpi_transform(turned(result, own[k], sign), turned(k == 0 ? source : result, own[k], sign)));
    return confine(&result);
}

/* ---- Real data, which take the complex transform of their whole length ---- */

static fpa_status_t check_half(const char *name, const struct fpa_array *half, const char *real_name,
                               const struct fpa_array *real)
{
    struct shape wanted = real->shape;
    wanted.extent[COL_AXIS] = fpi_cols(real) ? fpi_cols(real) / 2 + 1 : 0;
    return check_shape(name, &half->shape, real_name, &real->shape, &wanted, "n / 2 + 1 elements for each line of n");
}

static fpa_prec_t widest(fpc_srcptr z, fpa_prec_t prec)
{
    for (int k = 0; k < 2; k++)
        if (fpi_part(z, k)->array->storage->prec > prec) prec = fpi_part(z, k)->array->storage->prec;
    return prec;
}

/* The transform of n real data is real at 0, and at n / 2 if n is even. */
static fpa_status_t clear_ends(struct fpa_array im, size_t n)
{
    struct fpa_array ends = fpi_part_of_lines(im, 0, 2 - n % 2);
    if (n % 2 == 0) ends.shape.stride[COL_AXIS] *= (ptrdiff_t)(n / 2);
    return fpa_set_zero(&(struct fpa_handle){&ends}, 1);
}

static fpa_status_t from_real(fpc_ptr r, fpa_srcptr x, struct matrix *whole)
{
    FPI_TRY(fpi_check_array("x", x, FORMAT_REAL));
    FPI_TRY(fpi_check_parts_as_result(PARTS(r), MPC_RNDNN));
    FPI_TRY(check_half("r", r->re->array, "x", x->array));
    if (fpi_count(x->array) == 0) return FPA_OK;
    FPI_TRY(fpi_create_lines(whole, x->array->shape, fpi_cols(x->array), widest(r, 1)));
    FPI_TRY(fpa_set_zero(&(struct fpa_handle){&whole->part[1]}, 1));
    FPI_TRY(fpi_transform(*whole, (struct matrix){2, {*x->array, whole->part[1]}}));
    FPI_TRY(clear_ends(whole->part[1], fpi_cols(x->array)));

    const struct matrix result = fpi_matrix_of(r->re, r->im);
    for (int k = 0; k < 2; k++)
        FPI_TRY(fpi_set_part(result.part[k], fpi_part_of_lines(whole->part[k], 0, fpi_width(&result)), false));
    return confine(&result);
}

static fpa_status_t to_real(fpa_ptr r, fpc_srcptr z, struct matrix *whole)
{
    FPI_TRY(fpi_check_parts(PARTS(z)));
    FPI_TRY(fpi_check_result(r, FORMAT_REAL, FPA_RNDN));
    FPI_TRY(check_half("z", z->re->array, "r", r->array));
    if (fpi_count(r->array) == 0) return FPA_OK;
    FPI_TRY(fpi_create_lines(whole, r->array->shape, fpi_cols(r->array), widest(z, r->array->storage->prec)));

    const size_t n = fpi_cols(r->array), half = n / 2 + 1;
    for (int k = 0; k < 2; k++) {
        const struct fpa_array given = *fpi_part(z, k)->array, rest = fpi_part_of_lines(whole->part[k], half, n - half);
        FPI_TRY(fpi_set_part(fpi_part_of_lines(whole->part[k], 0, half), given, false));
        if (n > half)
            FPI_TRY(fpi_set_part(fpi_reversed(rest, COL_AXIS), fpi_part_of_lines(given, 1, n - half), k == 1));
    }
    FPI_TRY(clear_ends(whole->part[1], n));
    FPI_TRY(fpi_transform(fpi_exchanged(*whole), fpi_exchanged(*whole)));
    FPI_TRY(fpi_set_part(*r->array, whole->part[0], false));
    return fpi_confine(r->array, FPA_RNDN);
}

fpa_status_t fpc_fft(fpc_ptr r, fpc_srcptr z, int sign)
{
    return WRITING(r, along_axes(r, z, 1, &(int){-1}, sign));
}

fpa_status_t fpc_fftn(fpc_ptr r, fpc_srcptr z, int count, const int *axes, int sign)
{
    return WRITING(r, along_axes(r, z, count, axes, sign));
}

fpa_status_t fpc_rfft(fpc_ptr r, fpa_srcptr x)
{
    struct matrix whole = {0};
    const fpa_status_t status = AS_STEPS(from_real(r, x, &whole));
    fpi_release_lines(&whole);
    return fpi_report_complex(__func__, status, r);
}

fpa_status_t fpc_irfft(fpa_ptr r, fpc_srcptr z)
{
    struct matrix whole = {0};
    const fpa_status_t status = AS_STEPS(to_real(r, z, &whole));
    fpi_release_lines(&whole);
    return fpi_report_write(__func__, status, r);
}
