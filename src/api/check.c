#include "api/check.h"

#include "api/stale.h"
#include "core/thread.h"
#include "ir/overlap.h"
#include "ir/team.h"

static fpa_status_t check_holding(const char *name, fpa_srcptr x, const char *wanted)
{
    if (!x) return FPI_FAIL(FPA_EINVAL, "%s is null", name);
    if (!x->array) return FPI_FAIL(FPA_EINVAL, "%s is empty: it was cleared, or its init failed", name);
    return fpi_holds_array(x) ? FPA_OK
                              : FPI_FAIL(FPA_EINVAL, "%s holds a curve (mpa_curve_t), but must hold %s", name, wanted);
}

fpa_status_t fpi_check_handle(const char *name, fpa_srcptr x)
{
    return check_holding(name, x, "an array");
}

fpa_status_t fpi_check_kind(const char *name, fpa_srcptr x, enum format format)
{
    FPI_TRY(check_holding(name, x, fpi_formats[format].noun));
    const enum format held = x->array->storage->format;
    return held == format ? FPA_OK
                          : FPI_FAIL(FPA_EINVAL, "%s holds %s, but must hold %s", name, fpi_formats[held].noun,
                                     fpi_formats[format].noun);
}

fpa_status_t fpi_check_reachable(const char *name, fpa_srcptr x, enum format format)
{
    FPI_TRY(fpi_check_kind(name, x, format));
    if (!fpi_thread.recording) FPI_TRY(fpi_check_team());
    const struct storage *storage = x->array->storage;
    if (storage->temporary)
        return fpi_thread.recording
                   ? FPA_OK
                   : FPI_FAIL(FPA_EINVAL, "%s is a temporary, which lives only inside recordings", name);
    if (storage->device != fpi_thread.device)
        return FPI_FAIL(FPA_EINVAL,
                        "%s is on device %d, but this thread uses device %d; arrays of two devices meet only in a "
                        "plain fpa_set or mpa_set",
                        name, storage->device, fpi_thread.device);

    /* A recorded view may yet slide into its array, so it is checked before the run. */
    if (!x->array->view || fpi_thread.recording) return FPA_OK;
    return fpi_check_view(name, x->array, storage->count);
}

fpa_status_t fpi_check_operand(const char *name, fpa_srcptr x, enum format format)
{
    FPI_TRY(fpi_check_reachable(name, x, format));
    return fpi_thread.recording ? FPA_OK : fpi_check_fresh(name, x->array->storage);
}

fpa_status_t fpi_check_part_shapes(const char *name, fpa_srcptr re, fpa_srcptr im)
{
    if (!fpi_holds_array(re) || re->array->storage->temporary || im->array->storage->temporary) return FPA_OK;
    const struct shape *own = &im->array->shape, *other = &re->array->shape;
    if (fpi_same_extents(own, other)) return FPA_OK;
    return FPI_FAIL(FPA_ESHAPE, "%s is %s, but its real part is %s; the parts need one shape, and axis %d differs",
                    name, SHAPE_TEXT(own), SHAPE_TEXT(other), fpi_differing_axis(own, other));
}

fpa_status_t fpi_check_not_recording(void)
{
    if (!fpi_thread.recording) return FPA_OK;
    return FPI_FAIL(FPA_EINVAL, "it cannot be recorded, since it does not run element by element on the device");
}

fpa_status_t fpi_check_array(const char *name, fpa_srcptr x, enum format format)
{
    FPI_TRY(fpi_check_not_recording());
    return fpi_check_operand(name, x, format);
}

fpa_status_t fpi_check_writable(const char *name, const struct fpa_array *x)
{
    if (!x->view || !fpi_repeats(x)) return FPA_OK;
    return FPI_FAIL(FPA_ESHAPE, "%s is a view that repeats an element, so it can only be a source", name);
}

fpa_status_t fpi_check_destination(const char *name, fpa_srcptr x, enum format format)
{
    FPI_TRY(fpi_check_reachable(name, x, format));
    return fpi_check_writable(name, x->array);
}

fpa_status_t fpi_take_shape(struct shape *shape, int rank, const size_t *extents)
{
    if (rank < 1) return FPI_FAIL(FPA_EINVAL, "rank is %d, but an array has from 1 to %d axes", rank, FPA_RANK_MAX);
    if (rank > FPA_RANK_MAX)
        return FPI_FAIL(FPA_ELIMIT, "rank is %d, but the limit is %d axes: there can be no axis %d", rank, FPA_RANK_MAX,
                        FPA_RANK_MAX);
    FPI_TRY(fpi_check_buffer("extents", extents, 1));
    *shape = fpi_no_axes();
    while (rank-- > 0) fpi_add_axis(shape, extents[rank], 0);
    return FPA_OK;
}

fpa_status_t fpi_take_axis(int *axis, const struct fpa_array *x)
{
    const int rank = x->shape.rank;
    if (rank == 1 && *axis != 0 && *axis != -1)
        return FPI_FAIL(FPA_ESHAPE, "axis is %d, but the array has rank 1, so its only axis is 0, or -1", *axis);
    if (*axis < -rank || *axis >= rank)
        return FPI_FAIL(FPA_ESHAPE, "axis is %d, but the array has rank %d, so its axes are 0 to %d, or %d to -1",
                        *axis, rank, rank - 1, -rank);
    *axis = (*axis < 0 ? 0 : rank) - 1 - *axis;
    return FPA_OK;
}

fpa_status_t fpi_check_index(size_t i, const char *name, const struct fpa_array *x)
{
    if (i < fpi_count(x)) return FPA_OK;
    return FPI_FAIL(FPA_ESHAPE, "index i is %zu, but %s has %zu elements", i, name, fpi_count(x));
}

fpa_status_t fpi_check_mode(fpa_rm_t mode)
{
    if ((int)mode >= FPA_RNDNA && (int)mode <= FPA_RNDA) return FPA_OK;
    return FPI_FAIL(FPA_EINVAL, "rnd is %d, which is no rounding mode: they are FPA_RNDN, Z, U, D, A and NA",
                    (int)mode);
}

fpa_status_t fpi_check_prec(fpa_prec_t prec)
{
    if (prec >= FPA_PREC_MIN && prec <= FPA_PREC_MAX) return FPA_OK;
    return FPI_FAIL(prec < FPA_PREC_MIN ? FPA_EINVAL : FPA_ELIMIT, "prec is %ld, but a precision is from %d to %d bits",
                    prec, FPA_PREC_MIN, FPA_PREC_MAX);
}

fpa_status_t fpi_check_input_base(int base)
{
    if (base == 0 || (base >= 2 && base <= 62)) return FPA_OK;
    return FPI_FAIL(FPA_EINVAL, "base is %d, but a base is 0 or from 2 to 62", base);
}

fpa_status_t fpi_check_output_base(int base)
{
    if (base >= 2 && base <= 62) return FPA_OK;
    return FPI_FAIL(FPA_EINVAL, "base is %d, but a base is from 2 to 62", base);
}

fpa_status_t fpi_check_buffer(const char *name, const void *buffer, size_t count)
{
    return buffer || count == 0 ? FPA_OK : FPI_FAIL(FPA_EINVAL, "%s is null", name);
}
