/* Arrays: a storage holds elements on the back end, and an array is a shape laid over a storage. */
#ifndef FPA_CORE_ARRAY_H
#define FPA_CORE_ARRAY_H

#include <stdatomic.h>
#include <stdbool.h>

#include "abi/protocol.h"
#include "core/status.h"

/* What a refused call has left undone: a write, or a change of precision, shape or position, which no write makes up
 * for. */
enum stale_mark { STALE_VALUES, STALE_FORM, STALE_MARKS };

struct storage {
    atomic_long holders;
    uint64_t shortest, longest; /* the lengths of huge moduli, on a GPU */
    fpa_prec_t prec;            /* or the width of an integer or a modulus */
    size_t count;
    size_t value_size; /* bytes */

    void *values;      /* and after them, in the same allocation, the headers */
    uint32_t *headers; /* null but for floats */
    int8_t *ternary;   /* null unless it is kept */

    enum format format;
    enum modulus_kind modulus_kind;
    bool temporary; /* it has no elements, and stands for a value in recordings */
    bool public;    /* a handle was given it, and the library did not make it for a step of its own */
    bool secret;    /* its values are wiped when it is released */
    bool borrowed;  /* `values` is the caller's */

    char *_Atomic stale[STALE_MARKS]; /* the message of the first refusal that left each mark, or null */
    struct storage *next_suspect;
    atomic_bool is_suspect; /* it is on the list of those that a later refusal will mark */

    atomic_bool on_other_stream; /* it has been used on another than the one that it was made on */
    int device;
    uintptr_t stream_key; /* of the stream that it was made on */
};

/* Row i and column j is element first + i * row_step + j * col_step of the storage. */
struct fpa_array {
    struct storage *storage;
    ptrdiff_t first;
    size_t rows, cols;
    ptrdiff_t row_step, col_step;
    uint64_t view; /* 0 if this made the storage, and otherwise a number that no other view has */
};

static inline size_t fpi_count(const struct fpa_array *x)
{
    return x->rows * x->cols;
}

/* The bytes of one value, without its header. */
size_t fpi_value_size(enum format format, fpa_prec_t prec);

/* Whether integers or moduli of that width are too wide for a group of lanes. */
static inline bool fpi_is_huge(enum format format, fpa_prec_t width)
{
    return (format == FORMAT_INTEGER && width > GROUP_BITS_MAX) ||
           (format == FORMAT_MODULUS && width > GROUP_MODULUS_BITS_MAX);
}

/* The bits that hold any number of a machine format exactly. */
fpa_prec_t fpi_format_prec(enum format format);

/* Makes an array with a storage of its own, whose values are undefined. `prec` means nothing for machine numbers. */
fpa_status_t fpi_array_create(struct fpa_array *x, enum format format, fpa_prec_t prec, size_t rows, size_t cols);

/* Makes an array of machine numbers that the back end can reach as they are. */
fpa_status_t fpi_array_borrow(struct fpa_array *x, enum format format, const void *values, size_t rows, size_t cols);

/* Lets go of x's storage, if it has one. The last holder frees it, in the order of the calls that used it. */
void fpi_array_release(struct fpa_array *x);

fpa_status_t fpi_array_keep_ternary(const struct fpa_array *x);

/* Makes every element of a storage of floats NaN, and of integers 0. */
fpa_status_t fpi_storage_reset(const struct storage *storage);

/* A further holder of x's storage. */
void fpi_array_hold(const struct fpa_array *x);

/* The longest run of at most `most` elements from row-major position `first` that is whole rows, or part of one.
 * It does not hold the storage. */
struct fpa_array fpi_array_piece(const struct fpa_array *x, size_t first, size_t most);

/* Where in the storage the element at row-major position i is. */
ptrdiff_t fpi_array_position(const struct fpa_array *x, size_t i);

/* Whether the elements are evenly spaced in row-major order, and if so by how much. */
bool fpi_array_is_even(const struct fpa_array *x, ptrdiff_t *step);

/* Where x's values are. A dimension of 1 gets a step of 0, so that it broadcasts. */
struct place fpi_array_place(const struct fpa_array *x);

/* Notes that this thread is about to queue work on x. */
void fpi_array_touch(const struct fpa_array *x);

/* Each of the source's dimensions is the result's, or 1. */
fpa_status_t fpi_check_broadcast(const char *name, const struct fpa_array *source, const char *result_name, size_t rows,
                                 size_t cols);

#endif
