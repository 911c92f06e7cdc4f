#include "api/body/views.h"

#include <stdlib.h>
#include <string.h>

#include "api/body/arguments.h"
#include "core/parallel.h"
#include "host/evaluate.h"
#include "host/memory.h"
#include "ir/overlap.h"
#include "ir/transfer.h"

static unsigned read_floats(void *context, size_t first, size_t end, const struct place *host)
{
    const struct view *view = context;
    const fpa_prec_t prec = view->array.storage->prec;
    for (size_t i = first; i < end; i++) {
        mpfr_ptr number = (mpfr_ptr)view->elements + i;
        const ptrdiff_t at = (ptrdiff_t)(i - first);
        const int32_t header = (int32_t)host->headers[at];
        mp_limb_t *stored = fpi_limbs_at(host, at, prec);
        mp_limb_t *limbs = view->limbs ? view->limbs + i * fpi_limbs(prec) : stored;
        if (view->own_limbs) {
            mpfr_init2(number, prec);
            limbs = number->_mpfr_d;
        }
        if (limbs != stored) memcpy(limbs, stored, fpi_limbs(prec) * sizeof *limbs);
        *number = (__mpfr_struct){prec, header & 1 ? -1 : 1, header >> 1, limbs};
        if (header >> 1 == EXPONENT_SPECIAL) {
            struct value special;
            fpi_value_load(&special, host, at, FORMAT_REAL, prec);
            number->_mpfr_exp = special.number->_mpfr_exp;
        }
    }
    return 0;
}

/* What the array cannot hold as it is, it gets rounded to nearest. */
static unsigned write_floats(void *context, size_t first, size_t end, const struct place *host)
{
    const struct view *view = context;
    const fpa_prec_t prec = view->array.storage->prec;
    struct evaluation e = {.options = UNDERFLOW_TO_ZERO};
    for (size_t i = first; i < end; i++) {
        mpfr_srcptr number = (mpfr_ptr)view->elements + i;
        const ptrdiff_t at = (ptrdiff_t)(i - first);
        const bool fits =
            number->_mpfr_prec == prec && number->_mpfr_exp >= EXPONENT_MIN && number->_mpfr_exp <= EXPONENT_MAX;
        if (fits && number->_mpfr_d == fpi_limbs_at(host, at, prec) && !host->ternary) {
            host->headers[at] = fpi_header(number->_mpfr_exp, MPFR_SIGN(number) < 0);
            continue;
        }
        struct value x, r;
        fpi_value_wrap(&x, number);
        r = x;
        if (!fits && (x.kind == KIND_REGULAR || number->_mpfr_prec != prec)) {
            fpi_value_bind(&r, fpi_limbs_at(host, at, prec), prec);
            fpi_evaluate(&e, OP_SET, &r, (const struct value *[]){&x}, FPA_RNDN);
            r.ternary = 0;
        }
        fpi_value_store(&r, host, at, FORMAT_REAL);
    }
    return e.flags;
}

static unsigned read_words(void *context, size_t first, size_t end, const struct place *host)
{
    const struct view *view = context;
    for (size_t i = first; i < end; i++)
        ((uint64_t *)view->elements)[i] = *fpi_integer_at(host, (ptrdiff_t)(i - first));
    return 0;
}

static unsigned write_words(void *context, size_t first, size_t end, const struct place *host)
{
    const struct view *view = context;
    unsigned flags = 0;
    for (size_t i = first; i < end; i++) {
        mpz_t word;
        if (fpi_store_integer(fpi_integer_at(host, (ptrdiff_t)(i - first)), view->array.storage->prec,
                              fpi_view_integer(word, (mp_limb_t *)view->elements + i, 64)))
            flags = OVERFLOWED;
    }
    return flags;
}

struct digest {
    const struct view *view;
    _Atomic uint64_t sum;
};

static uint64_t mixed(uint64_t state, uint64_t word)
{
    state = (state ^ word) * 0x9e3779b97f4a7c15;
    return state ^ state >> 32;
}

/* Limbs that are the storage's own need no watching, since a write to them has reached it. */
static unsigned digest_share(void *context, size_t first, size_t end)
{
    struct digest *digest = context;
    const struct view *view = digest->view;
    uint64_t sum = 0;
    for (size_t i = first; i < end; i++) {
        if (view->array.storage->format != FORMAT_REAL) {
            sum += mixed(mixed(1, i), ((uint64_t *)view->elements)[i]);
            continue;
        }
        mpfr_srcptr x = (mpfr_ptr)view->elements + i;
        uint64_t state = mixed(mixed(i, (uint64_t)x->_mpfr_exp), (uint64_t)x->_mpfr_sign);
        const size_t limbs = (view->limbs || view->own_limbs) && mpfr_regular_p(x) ? fpi_limbs(x->_mpfr_prec) : 0;
        for (size_t k = 0; k < limbs; k++) state = mixed(state, x->_mpfr_d[k]);
        sum += state;
    }
    digest->sum += sum;
    return 0;
}

static uint64_t digest_of(const struct view *view)
{
    struct digest digest = {view, 0};
    fpi_parallel(fpi_count(&view->array), 4, digest_share, &digest);
    return digest.sum;
}

fpa_status_t fpi_open_view(struct view *view)
{
    const struct storage *storage = view->array.storage;
    const bool floats = storage->format == FORMAT_REAL;
    const size_t count = fpi_count(&view->array);
    const size_t each = floats ? sizeof(mpfr_t) : sizeof(uint64_t);
    const bool in_place = fpi_backend->on_host && fpi_is_dense(&view->array);
    const size_t limb_bytes =
        floats && (view->own_limbs || !in_place) ? fpi_limbs(storage->prec) * sizeof(mp_limb_t) : 0;
    size_t bytes = 0;
    view->own_limbs &= floats;
    if (__builtin_mul_overflow(count + 1, each + limb_bytes, &bytes) || bytes > fpi_host_bytes_left(bytes))
        return FPI_FAIL(FPA_ENOMEM, "the host has no room for a copy of %zu elements", count);

    /* Zeros tell which mpfr_t a failed download has not initialised. */
    view->elements = view->own_limbs ? calloc(count + 1, each) : malloc(bytes);
    if (!view->elements) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    view->limbs = limb_bytes && !view->own_limbs ? (mp_limb_t *)((mpfr_ptr)view->elements + count) : NULL;
    const fpa_status_t status = fpi_download(&view->array, floats ? read_floats : read_words, view);
    if (status != FPA_OK) (void)fpi_close_view(view, false);
    if (status == FPA_OK && !view->written) view->digest = digest_of(view);
    return status;
}

static unsigned clear_floats(void *numbers, size_t first, size_t end)
{
    for (mpfr_ptr x = (mpfr_ptr)numbers + first; x < (mpfr_ptr)numbers + end; x++)
        if (x->_mpfr_d) mpfr_clear(x);
    return 0;
}

fpa_status_t fpi_close_view(struct view *view, bool stores)
{
    if (!view->elements) return FPA_OK;
    const fpi_convert write = view->array.storage->format == FORMAT_REAL ? write_floats : write_words;
    stores = stores && (view->written || (digest_of(view) != view->digest && !fpi_repeats(&view->array)));
    const fpa_status_t status = stores ? fpi_upload(&view->array, write, view) : FPA_OK;
    if (view->own_limbs) fpi_parallel(fpi_count(&view->array), 20, clear_floats, view->elements);
    free(view->elements);
    view->elements = NULL;
    return status;
}

/* Whether two arguments on this storage must be one memory for the body. */
static bool is_shared(const struct body_run *run, const struct storage *storage)
{
    for (const struct body_argument *a = run->arguments; a < run->arguments + run->argument_count; a++)
        for (const struct body_argument *b = run->arguments; b < a && a->array.storage == storage; b++)
            if (b->array.storage == storage && fpi_conflict(a, b)) return true;
    return false;
}

/* One view for all the arguments on a storage, from the first element of any to the last. */
static fpa_status_t span(const struct body_run *run, struct view *view)
{
    ptrdiff_t first = PTRDIFF_MAX, end = 0;
    for (const struct body_argument *a = run->arguments; a < run->arguments + run->argument_count; a++) {
        if (a->array.storage != view->array.storage) continue;
        if (!fpi_is_dense(&a->array))
            return FPI_FAIL(FPA_EINVAL, "%s has gaps or another order, and so cannot share elements that are written",
                            a->name);
        const ptrdiff_t last = a->array.first + (ptrdiff_t)fpi_count(&a->array);
        first = a->array.first < first ? a->array.first : first;
        end = last > end ? last : end;
    }
    view->array = (struct fpa_array){view->array.storage, first, fpi_row((size_t)(end - first)), 0};
    view->written = true;
    return FPA_OK;
}

fpa_status_t fpi_open_views(const struct body_run *run, struct view *views, void **addresses)
{
    for (int k = 0; k < run->argument_count; k++) views[k].elements = NULL;
    for (int k = 0; k < run->argument_count; k++) {
        const struct body_argument *argument = &run->arguments[k];
        const struct storage *storage = argument->array.storage;
        addresses[k] = argument->address;
        if (argument->form != FORM_RESIDENT) continue;
        const bool shared = is_shared(run, storage);
        int owner = 0;
        while (owner < k && !(shared ? run->arguments[owner].array.storage == storage
                                     : fpi_are_one_input(&run->arguments[owner], argument)))
            owner++;
        if (owner == k) {
            views[k] = (struct view){argument->array, argument->written, run->body->translation.resizes, 0, NULL, NULL};
            if (shared) FPI_TRY(span(run, &views[k]));
            FPI_TRY(fpi_open_view(&views[k]));
        }
        const ptrdiff_t each = storage->format == FORMAT_REAL ? sizeof(mpfr_t) : sizeof(uint64_t);
        addresses[k] = (char *)views[owner].elements + (argument->array.first - views[owner].array.first) * each;
    }
    return FPA_OK;
}
