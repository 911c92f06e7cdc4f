/* A loop body and one run of it, as a back end gets them. See docs/internals/bodies.md. */
#ifndef FPA_IR_BODY_H
#define FPA_IR_BODY_H

#include "abi/body.h"
#include "core/array.h"
#include "translate/translation.h"

/* It lasts as long as the process. */
struct body {
    struct translation translation;
    const char *name;
    void *_Atomic kept;                 /* the GPU back end's */
    const atomic_bool *_Atomic arrival; /* the last that a run of it was given */
};

enum argument_form {
    FORM_SIGNED,
    FORM_UNSIGNED,
    FORM_DOUBLE,
    FORM_RECORD,
    FORM_DATA,    /* a host array of plain data */
    FORM_FLOATS,  /* a host array of mpfr_t */
    FORM_RESIDENT /* an array of floats, or of integers of up to 64 bits, on the back end */
};

struct body_argument {
    enum argument_form form;
    bool written;
    const char *name;
    uint64_t bits; /* of a number, which is widened to 64 */
    void *address; /* of a record or a host array */
    size_t bytes, element_bytes;
    struct fpa_array array; /* if it is resident, and otherwise without a storage */
};

/* The calling thread's, with which each iteration starts. */
struct mpfr_settings {
    mpfr_prec_t prec;
    mpfr_rnd_t mode;
    mpfr_exp_t emin, emax;
};

/* No array that is written overlaps another. */
struct body_run {
    struct body *body;
    size_t count; /* of iterations, at least 1 */
    struct mpfr_settings settings;
    bool checks_indices;

    bool waits; /* for its kernels, even if the native loop could stand in */

    /* A run may go to a back end again, with the iterations that are not done. */
    size_t for_host; /* their count */
    uint8_t *states; /* from malloc: ITERATION_DONE or ITERATION_FOR_HOST for each; null if all are alike */

    /* What came of it: */
    bool refused;               /* the failure changed nothing, and the native loop is not affected by its cause */
    unsigned flags;             /* of the iterations that are done */
    const char *missing_call;   /* null, or one without a kernel that sent iterations to the host */
    const atomic_bool *arrival; /* null, unless they wait for a kernel; then it turns true when that has come */

    int argument_count;
    struct body_argument arguments[BODY_ARGUMENTS_MAX];
};

static inline bool fpi_holds_floats(const struct body_argument *argument)
{
    return argument->form == FORM_FLOATS ||
           (argument->form == FORM_RESIDENT && argument->array.storage->format == FORMAT_REAL);
}

/* Both are the same array, which is only read. They then get one address, so that the body can compare them. */
static inline bool fpi_are_one_input(const struct body_argument *a, const struct body_argument *b)
{
    if (a->form != b->form || a->form < FORM_DATA || a->written || b->written) return false;
    if (a->form != FORM_RESIDENT) return a->address == b->address && a->bytes == b->bytes;
    return a->array.storage == b->array.storage && a->array.first == b->array.first &&
           fpi_same_extents(&a->array.shape, &b->array.shape) && fpi_same_strides(&a->array.shape, &b->array.shape);
}

/* The first argument that is the same input as number k, which may be k itself. */
static inline int fpi_first_same_input(const struct body_run *run, int k)
{
    int first = 0;
    while (first < k && !fpi_are_one_input(&run->arguments[first], &run->arguments[k])) first++;
    return first;
}

#endif
