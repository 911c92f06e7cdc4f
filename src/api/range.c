#include "api/range.h"

static const struct exponent_range library_range = {EXPONENT_MIN, EXPONENT_MAX, false};

fpa_status_t fpi_take_range(struct exponent_range *range, long emin, long emax, bool subnormal)
{
    const bool is_low_outside = emin < EXPONENT_MIN || emin > EXPONENT_MAX;
    if (is_low_outside || emax < EXPONENT_MIN || emax > EXPONENT_MAX)
        return FPI_FAIL(FPA_ELIMIT, "%s is %ld, outside MPFR's default exponent range of %d to %d",
                        is_low_outside ? "emin" : "emax", is_low_outside ? emin : emax, EXPONENT_MIN, EXPONENT_MAX);
    if (emin > emax) return FPI_FAIL(FPA_EINVAL, "emin is %ld, which is over emax, %ld", emin, emax);
    *range = (struct exponent_range){(int32_t)emin, (int32_t)emax, subnormal};
    return FPA_OK;
}

bool fpi_is_own_range(struct exponent_range range)
{
    return pack_range(range) != pack_range(library_range);
}

struct exponent_range fpi_range_of(const struct fpa_array *x)
{
    return x->storage->has_range ? x->storage->range : library_range;
}

fpa_status_t fpi_give_range(const struct fpa_array *x, struct exponent_range range)
{
    const bool is_own = fpi_is_own_range(range);
    if (is_own && !x->storage->temporary) FPI_TRY(fpi_array_keep_ternary(x));
    x->storage->has_range = is_own;
    x->storage->range = range;
    return FPA_OK;
}

fpa_status_t fpi_check_no_range(const char *name, const struct fpa_array *x, const char *writer)
{
    if (!x->storage->has_range) return FPA_OK;
    return FPI_FAIL(FPA_EINVAL,
                    "%s has an exponent range of its own, which %s cannot keep to; write an array without one, and "
                    "copy that with fpa_set",
                    name, writer);
}
