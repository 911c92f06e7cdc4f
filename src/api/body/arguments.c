#include "api/body/arguments.h"

#include <fenv.h>
#include <float.h>
#include <string.h>

#include "api/check.h"
#include "api/range.h"
#include "ir/overlap.h"

/* A number that is wider than 64 bits has no bits here, and keeps the run from the GPU. */
static void take_number(struct body_argument *argument, const struct fpa_argument_ *given)
{
    argument->form = given->kind == FPA_SIGNED_     ? FORM_SIGNED
                     : given->kind == FPA_UNSIGNED_ ? FORM_UNSIGNED
                                                    : FORM_DOUBLE;
    if (given->size > sizeof argument->bits) return;
    memcpy(&argument->bits, given->address, given->size);
    const size_t unused = 64 - 8 * given->size;
    if (argument->form == FORM_SIGNED) argument->bits = (uint64_t)((int64_t)(argument->bits << unused) >> unused);
    if (argument->form == FORM_DOUBLE && given->size == sizeof(float)) {
        const double wide = *(const float *)given->address;
        memcpy(&argument->bits, &wide, sizeof wide);
    }
}

static fpa_status_t take_host_array(struct body_argument *argument, const struct fpa_argument_ *given, bool floats)
{
    argument->form = floats ? FORM_FLOATS : FORM_DATA;
    argument->address = (void *)given->address;
    argument->element_bytes = given->size;
    if (__builtin_mul_overflow(given->size, given->count, &argument->bytes) || argument->bytes > PTRDIFF_MAX)
        return FPI_FAIL(FPA_EINVAL, "%s is said to have %zu elements, which no memory holds", given->name,
                        given->count);
    return fpi_check_buffer(given->name, given->address, given->count);
}

static fpa_status_t take_resident(struct body_argument *argument, const struct fpa_argument_ *given)
{
    fpa_srcptr x = given->address;
    const enum format format = given->kind >= FPA_READ_INTEGERS_ ? FORMAT_INTEGER : FORMAT_REAL;
    FPI_TRY(fpi_check_array(given->name, x, format));
    if (argument->written) FPI_TRY(fpi_check_writable(given->name, x->array));
    if (argument->written) FPI_TRY(fpi_check_no_range(given->name, x->array, "a loop body"));
    if (format == FORMAT_INTEGER && x->array->storage->prec > 64)
        return FPI_FAIL(FPA_ELIMIT, "%s has %ld bits, but a body sees integers as uint64_t", given->name,
                        x->array->storage->prec);
    argument->form = FORM_RESIDENT;
    argument->array = *x->array;
    return FPA_OK;
}

static enum parameter_kind parameter_of(const struct translation *body, int k)
{
    return !body->refusal && k < body->parameter_count ? body->parameters[k] : PARAMETER_OTHER;
}

fpa_status_t fpi_take_arguments(struct body_run *run, const struct fpa_argument_ *given, int count)
{
    if (count > BODY_ARGUMENTS_MAX) return FPI_FAIL(FPA_ELIMIT, "a body has at most %d arguments", BODY_ARGUMENTS_MAX);
    fpa_status_t status = FPA_OK;
    run->argument_count = count;
    for (int k = count - 1; k >= 0; k--) { /* all are taken, and the cause is the first bad one's */
        const enum fpa_argument_kind_ kind = given[k].kind;
        struct body_argument *argument = &run->arguments[k];
        fpa_status_t taken = FPA_OK;
        *argument = (struct body_argument){.name = given[k].name};
        argument->written =
            kind == FPA_OUT_ || kind == FPA_INOUT_ || kind == FPA_WRITE_FLOATS_ || kind == FPA_WRITE_INTEGERS_;
        if (kind < FPA_BYTES_)
            take_number(argument, &given[k]);
        else if (kind == FPA_BYTES_)
            *argument = (struct body_argument){FORM_RECORD,           false, given[k].name, 0, (void *)given[k].address,
                                               .bytes = given[k].size};
        else if (kind <= FPA_INOUT_)
            taken = take_host_array(argument, &given[k], parameter_of(&run->body->translation, k) == PARAMETER_FLOATS);
        else
            taken = take_resident(argument, &given[k]);
        if (taken != FPA_OK) status = taken;
    }
    return status;
}

static bool overlap(const struct body_argument *a, const struct body_argument *b, size_t margin)
{
    if (a->form < FORM_DATA || b->form < FORM_DATA) return false;
    if (a->form == FORM_RESIDENT && b->form == FORM_RESIDENT) return fpi_share_elements(&a->array, &b->array);
    const uintptr_t first = (uintptr_t)a->address, other = (uintptr_t)b->address;
    return a->address && b->address && (margin || (a->bytes && b->bytes)) && first < other + b->bytes + margin &&
           other < first + a->bytes + margin;
}

bool fpi_conflict(const struct body_argument *a, const struct body_argument *b)
{
    return (a->written || b->written) && overlap(a, b, 0);
}

/* On the device each argument has addresses of its own. Natively, one may point into another, or to its end. */
static bool hides_a_relation(const struct body_argument *a, const struct body_argument *b)
{
    return a->form != FORM_RESIDENT && overlap(a, b, 1) && !fpi_are_one_input(a, b);
}

static fpa_status_t check_parameter(const struct body_run *run, int k, const struct fpa_argument_ *given)
{
    const struct body_argument *argument = &run->arguments[k];
    const enum parameter_kind kind = argument->form < FORM_RECORD    ? PARAMETER_NUMBER
                                     : argument->form == FORM_RECORD ? PARAMETER_RECORD
                                     : fpi_holds_floats(argument)    ? PARAMETER_FLOATS
                                                                     : PARAMETER_DATA;
    if (kind == PARAMETER_NUMBER && given->size > sizeof(uint64_t))
        return FPI_FAIL(FPA_EDEVICE, "its argument %s is %s", given->name,
                        argument->form == FORM_DOUBLE ? "a long double" : "wider than 64 bits");
    if (kind != parameter_of(&run->body->translation, k) ||
        (argument->form == FORM_FLOATS && given->size % sizeof(mpfr_t)))
        return FPI_FAIL(FPA_EDEVICE, "its argument %s has another type than the parameter", given->name);
    const size_t expected = run->body->translation.parameter_bytes[k];
    if ((kind == PARAMETER_RECORD || argument->form == FORM_DATA) && expected && given->size != expected)
        return FPI_FAIL(FPA_EDEVICE, "its type for %s has %zu bytes, and the program's has %zu", given->name, expected,
                        given->size);
    for (const struct body_argument *other = run->arguments; other < argument; other++) {
        if (fpi_conflict(other, argument))
            return FPI_FAIL(FPA_EDEVICE, "its arrays %s and %s overlap, and one is written", other->name,
                            argument->name);
        if (run->body->translation.compares_pointers && hides_a_relation(other, argument))
            return FPI_FAIL(FPA_EDEVICE, "it compares pointers, and %s and %s are parts of one array", other->name,
                            argument->name);
    }
    return FPA_OK;
}

static fpa_status_t check_doubles(const struct translation *body, const struct fpa_text_ *text)
{
    if (!body->uses_doubles) return FPA_OK;
    if (text->dialect & FPA_TEXT_LOOSE_DOUBLES_)
        return FPI_FAIL(FPA_EDEVICE,
                        "its doubles are compiled with -ffast-math or the like, and do not follow IEEE 754");
    volatile double small = DBL_MIN;
    small /= 2;
    if (fegetround() != FE_TONEAREST || small * 2 == 0)
        return FPI_FAIL(FPA_EDEVICE,
                        "the CPU is set to round doubles otherwise than to nearest, or to flush them to zero");

    /* The product's last term is lost unless it is fused with the sum. */
    if (body->may_contract && text->multiply_add(1 + 0x1p-30, 1 + 0x1p-30, -1 - 0x1p-29) != 0)
        return FPI_FAIL(FPA_EDEVICE,
                        "the compiler may have fused its doubles' products and sums; add -ffp-contract=off");
    return FPA_OK;
}

fpa_status_t fpi_check_for_kernel(const struct body_run *run, const struct fpa_text_ *text,
                                  const struct fpa_argument_ *given)
{
    const struct translation *body = &run->body->translation;
    const struct mpfr_settings *settings = &run->settings;
    if (body->refusal) return FPI_FAIL(FPA_EDEVICE, "%s", body->refusal);
    if (body->parameter_count != run->argument_count)
        return FPI_FAIL(FPA_EDEVICE, "it has %d parameters after the index, but gets %d arguments",
                        body->parameter_count, run->argument_count);
    for (int k = 0; k < run->argument_count; k++) FPI_TRY(check_parameter(run, k, &given[k]));
    if (settings->emin > settings->emax || settings->emin > EXPONENT_MAX || settings->emax < EXPONENT_MIN)
        return FPI_FAIL(FPA_EDEVICE, "MPFR's exponent range, from %ld to %ld, has no exponent that a kernel has",
                        settings->emin, settings->emax);
    return check_doubles(body, text);
}
