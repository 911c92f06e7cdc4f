#include "api/body/verify.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "api/body/views.h"
#include "host/value.h"
#include "ir/op.h"

bool fpi_verifies(void)
{
    const char *setting = getenv("FPA_VERIFY");
    return setting && *setting && strcmp(setting, "0") != 0;
}

static fpa_status_t clone(struct body_argument *copy, const struct body_argument *argument)
{
    if (argument->form == FORM_RESIDENT) return fpi_array_like(&copy->array, &argument->array, true);
    if (!argument->address) return FPA_OK;
    copy->address = malloc(argument->bytes + 1);
    if (!copy->address) return FPI_FAIL(FPA_ENOMEM, "the host has no room for a copy of %s", argument->name);
    memcpy(copy->address, argument->address, argument->bytes);
    for (size_t i = 0; argument->form == FORM_FLOATS && i < argument->bytes / sizeof(mpfr_t); i++) {
        mpfr_srcptr x = (mpfr_srcptr)argument->address + i;
        if (x->_mpfr_prec < MPFR_PREC_MIN) continue; /* zeros, for the body to initialise */
        mpfr_t own;
        mpfr_init2(own, x->_mpfr_prec);
        if (mpfr_regular_p(x)) memcpy(own->_mpfr_d, x->_mpfr_d, fpi_limbs(x->_mpfr_prec) * sizeof(mp_limb_t));
        ((mpfr_ptr)copy->address)[i]._mpfr_d = own->_mpfr_d;
    }
    return FPA_OK;
}

fpa_status_t fpi_make_trial(const struct body_run *run, struct body_run **made)
{
    struct body_run *trial = *made = malloc(sizeof *trial);
    if (!trial) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    *trial = *run;
    trial->checks_indices = true;
    for (trial->argument_count = 0; trial->argument_count < run->argument_count; trial->argument_count++) {
        const int k = trial->argument_count;
        const int first = fpi_first_same_input(run, k);
        if (first < k) trial->arguments[k] = trial->arguments[first];
        if (first == k && run->arguments[k].form >= FORM_DATA) FPI_TRY(clone(&trial->arguments[k], &run->arguments[k]));
    }
    return FPA_OK;
}

void fpi_free_trial(struct body_run *trial)
{
    for (int k = trial ? trial->argument_count - 1 : -1; k >= 0; k--) {
        struct body_argument *copy = &trial->arguments[k];
        if (copy->form < FORM_DATA || fpi_first_same_input(trial, k) < k) continue;
        for (size_t i = 0; copy->form == FORM_FLOATS && i < copy->bytes / sizeof(mpfr_t); i++)
            if (((mpfr_ptr)copy->address)[i]._mpfr_prec >= MPFR_PREC_MIN) mpfr_clear((mpfr_ptr)copy->address + i);
        free(copy->address);
        fpi_array_release(&copy->array);
    }
    if (trial) free(trial->states);
    free(trial);
}

/* MPFR leaves the sign of a NaN open. */
static bool are_same(mpfr_srcptr a, mpfr_srcptr b)
{
    if (a->_mpfr_prec != b->_mpfr_prec || a->_mpfr_exp != b->_mpfr_exp) return false;
    if (mpfr_nan_p(a)) return true;
    return MPFR_SIGN(a) == MPFR_SIGN(b) &&
           (!mpfr_regular_p(a) || memcmp(a->_mpfr_d, b->_mpfr_d, fpi_limbs(a->_mpfr_prec) * sizeof(mp_limb_t)) == 0);
}

static fpa_status_t compare_floats(const char *name, mpfr_srcptr native, mpfr_srcptr tried, size_t count)
{
    size_t i = 0;
    while (i < count && are_same(&native[i], &tried[i])) i++;
    if (i == count) return FPA_OK;
    char values[2][200];
    (void)mpfr_snprintf(values[0], sizeof values[0], "%.40Rg in %ld bits", &tried[i], tried[i]._mpfr_prec);
    (void)mpfr_snprintf(values[1], sizeof values[1], "%.40Rg in %ld bits", &native[i], native[i]._mpfr_prec);
    return FPI_FAIL(FPA_EDOMAIN, "%s[%zu] differs: the GPU made %s, and the native loop %s", name, i, values[0],
                    values[1]);
}

static fpa_status_t compare_data(const char *name, const unsigned char *native, const unsigned char *tried,
                                 size_t bytes, size_t each)
{
    size_t at = 0;
    while (at < bytes && native[at] == tried[at]) at++;
    if (at == bytes) return FPA_OK;
    return FPI_FAIL(FPA_EDOMAIN, "%s[%zu] differs: the GPU made its byte %zu 0x%02x, and the native loop 0x%02x", name,
                    at / each, at % each, tried[at], native[at]);
}

static fpa_status_t compare_resident(const struct body_argument *native, const struct body_argument *tried)
{
    struct view views[2] = {{.array = native->array}, {.array = tried->array}};
    const size_t count = fpi_count(&native->array);
    fpa_status_t status = fpi_open_view(&views[0]);
    if (status == FPA_OK) status = fpi_open_view(&views[1]);
    if (status == FPA_OK)
        status = fpi_holds_floats(native) ? compare_floats(native->name, views[0].elements, views[1].elements, count)
                                          : compare_data(native->name, views[0].elements, views[1].elements,
                                                         count * sizeof(uint64_t), sizeof(uint64_t));
    for (int k = 0; k < 2; k++) (void)fpi_close_view(&views[k], false);
    return status;
}

fpa_status_t fpi_compare_with_trial(const struct body_run *run, const struct body_run *trial)
{
    for (int k = 0; k < run->argument_count; k++) {
        const struct body_argument *native = &run->arguments[k], *tried = &trial->arguments[k];
        if (native->form < FORM_DATA) continue;
        if (native->form == FORM_RESIDENT)
            FPI_TRY(compare_resident(native, tried));
        else if (native->form == FORM_FLOATS)
            FPI_TRY(compare_floats(native->name, native->address, tried->address, native->bytes / sizeof(mpfr_t)));
        else
            FPI_TRY(compare_data(native->name, native->address, tried->address, native->bytes, native->element_bytes));
    }
    if (run->flags == trial->flags || run->body->translation.calls_mpc) return FPA_OK;
    return FPI_FAIL(FPA_EDOMAIN, "the flags differ: the GPU raised 0x%02x, and the native loop 0x%02x", trial->flags,
                    run->flags);
}
