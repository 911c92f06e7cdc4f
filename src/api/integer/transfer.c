#include "api/integer/transfer.h"

#include <inttypes.h>

#include "api/fill.h"
#include "core/parallel.h"
#include "host/value.h"

fpa_status_t fpi_check_length(const char *name, size_t bits, fpa_prec_t width)
{
    if (bits <= (size_t)width) return FPA_OK;
    return FPI_FAIL(FPA_EDOMAIN, "%s is too wide: it has %zu bits, but r has %ld", name, bits, width);
}

fpa_status_t fpi_check_fits(const char *name, mpz_srcptr value, fpa_prec_t width)
{
    if (mpz_sgn(value) < 0) return FPI_FAIL(FPA_EDOMAIN, "%s is negative, and r is unsigned", name);
    return fpi_check_length(name, mpz_sizeinbase(value, 2), width);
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
    for (size_t i = first; i < end && i < job->first_bad; i++)
        if (job->import->check(job->import->context, i, job->width, job->import->name, room) != FPA_OK)
            fpi_lower_to(&job->first_bad, i);
    mpz_clear(room);
    return 0;
}

/* Checks a bad value again, to state the cause on this thread and with its index. */
static fpa_status_t refuse(const struct integer_import *import, size_t i, fpa_prec_t width)
{
    char name[64];
    (void)snprintf(name, sizeof name, import->one_each ? "%s[%zu]" : "%s", import->name, i);
    mpz_t room;
    mpz_init(room);
    const fpa_status_t status = import->check(import->context, i, width, name, room);
    mpz_clear(room);
    return status;
}

static unsigned pack(void *context, size_t first, size_t end, const struct place *host)
{
    const struct importing *job = context;
    mpz_t room;
    mpz_init(room);
    for (size_t i = first; i < end; i++)
        job->import->store(job->import->context, i, job->width, fpi_integer_at(host, (ptrdiff_t)(i - first)), room);
    mpz_clear(room);
    return 0;
}

fpa_status_t fpi_import_integers(const struct fpa_array *r, const struct integer_import *import)
{
    struct importing job = {import, r->storage->prec, SIZE_MAX};
    fpi_parallel(import->one_each ? fpi_count(r) : 1, 10 + (double)r->storage->value_size / 8, find_bad, &job);
    if (job.first_bad != SIZE_MAX) return refuse(import, job.first_bad, job.width);
    return (import->one_each ? fpi_import : fpi_fill)(r, pack, &job, FPA_RNDN);
}

static fpa_status_t check_mpz(const void *values, size_t i, fpa_prec_t width, const char *name, mpz_ptr room)
{
    (void)room;
    return fpi_check_fits(name, (mpz_srcptr)values + i, width);
}

static void store_mpz(const void *values, size_t i, fpa_prec_t width, mp_limb_t *limbs, mpz_ptr room)
{
    (void)room;
    fpi_store_integer(limbs, width, (mpz_srcptr)values + i);
}

fpa_status_t fpi_set_integers(const struct fpa_array *r, mpz_srcptr v, const char *name, bool one_each)
{
    return fpi_import_integers(r, &(struct integer_import){check_mpz, store_mpz, v, name, one_each});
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
    if (mpz_sizeinbase(value, 2) > limit->bits) fpi_lower_to(&limit->first_over, i);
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
