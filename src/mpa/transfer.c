#include "mpa/transfer.h"

#include <inttypes.h>

#include "core/parallel.h"
#include "cpu/value.h"
#include "fpa/fill.h"

static bool fits(mpz_srcptr value, uint64_t bits)
{
    return mpz_sgn(value) == 0 || (mpz_sgn(value) > 0 && mpz_sizeinbase(value, 2) <= bits);
}

struct importing {
    const struct integer_import *import;
    fpa_prec_t width;
    atomic_size_t first_bad;
};

static unsigned find_bad(void *context, size_t first, size_t end)
{
    struct importing *job = context;
    mpz_t room;
    mpz_init(room);
    for (size_t i = first; i < end && i < job->first_bad; i++) {
        mpz_srcptr value = job->import->read(job->import->context, i, room);
        if (!value || !fits(value, (uint64_t)job->width)) fpi_lower_to(&job->first_bad, i);
    }
    mpz_clear(room);
    return 0;
}

static fpa_status_t refuse(const struct integer_import *import, size_t i, fpa_prec_t width)
{
    char name[64];
    (void)snprintf(name, sizeof name, import->one_each ? "%s[%zu]" : "%s", import->name, i);
    mpz_t room;
    mpz_init(room);
    mpz_srcptr value = import->read(import->context, i, room);
    fpa_status_t status = FPA_EDOMAIN;
    if (!value)
        status = import->refuse(import->context, i, name);
    else if (mpz_sgn(value) < 0)
        fpi_set_cause("%s is negative, and r is unsigned", name);
    else
        fpi_set_cause("%s is too wide: it has %zu bits, but r has %ld", name, mpz_sizeinbase(value, 2), width);
    mpz_clear(room);
    return status;
}

static unsigned pack(void *context, size_t first, size_t end, const struct place *host)
{
    const struct importing *job = context;
    mpz_t room;
    mpz_init(room);
    for (size_t i = first; i < end; i++)
        fpi_store_integer(fpi_integer_at(host, (ptrdiff_t)(i - first)), job->width,
                          job->import->read(job->import->context, i, room));
    mpz_clear(room);
    return 0;
}

fpa_status_t fpi_import_integers(const struct fpa_array *r, const struct integer_import *import)
{
    struct importing job = {import, r->storage->prec, SIZE_MAX};
    fpi_parallel(import->one_each ? fpi_count(r) : 1, 10 + (double)r->storage->value_size / 8, find_bad, &job);
    if (job.first_bad != SIZE_MAX) return refuse(import, job.first_bad, job.width);
    return (import->one_each ? fpi_import : fpi_fill)(r, pack, &job);
}

static mpz_srcptr read_in_place(const void *values, size_t i, mpz_ptr room)
{
    (void)room;
    return (mpz_srcptr)values + i;
}

fpa_status_t fpi_set_integers(const struct fpa_array *r, mpz_srcptr v, const char *name, bool one_each)
{
    return fpi_import_integers(r, &(struct integer_import){read_in_place, v, name, one_each, NULL});
}

struct exporting {
    fpi_write_integer write;
    void *context;
    fpa_prec_t width;
};

static unsigned unpack(void *context, size_t first, size_t end, const struct place *host)
{
    const struct exporting *job = context;
    for (size_t i = first; i < end; i++) {
        mpz_t value;
        fpi_view_integer(value, fpi_integer_at(host, (ptrdiff_t)(i - first)), job->width);
        job->write(job->context, i, value);
    }
    return 0;
}

struct limit {
    uint64_t bits;
    atomic_size_t first_over;
};

static void compare_with_limit(void *context, size_t i, mpz_srcptr value)
{
    struct limit *limit = context;
    if (!fits(value, limit->bits)) fpi_lower_to(&limit->first_over, i);
}

fpa_status_t fpi_export_integers(const struct fpa_array *x, fpi_write_integer write, void *context, const char *name,
                                 uint64_t bits)
{
    const fpa_prec_t width = x->storage->prec;
    struct limit limit = {bits, SIZE_MAX};
    if (bits < (uint64_t)width)
        FPI_TRY(fpi_download(x, unpack, &(struct exporting){compare_with_limit, &limit, width}));
    if (limit.first_over != SIZE_MAX)
        return FPI_FAIL(FPA_EDOMAIN, "x[%zu] is too wide: %s has %" PRIu64 " bits for each element",
                        (size_t)limit.first_over, name, bits);
    return fpi_download(x, unpack, &(struct exporting){write, context, width});
}
