/* The array behind a handle, of any element type. */
#include <stdlib.h>

#include "api/call.h"
#include "api/start.h"

fpa_status_t fpi_new_array(struct fpa_array **x, enum format format, fpa_prec_t prec, struct shape shape)
{
    FPI_TRY(fpi_start());
    struct fpa_array *array = calloc(1, sizeof *array);
    if (!array) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    const fpa_status_t status = fpi_array_create(array, format, prec, shape);
    if (status != FPA_OK) {
        free(array);
        return status;
    }
    array->storage->public = true;
    *x = array;
    return FPA_OK;
}

void fpi_make_temporary(struct fpa_array *x)
{
    x->storage->temporary = true;
    x->shape = fpi_row(1); /* so that it broadcasts */
}

void fpa_clear(fpa_ptr x)
{
    if (!x || !x->array) return;
    fpi_array_release(x->array);
    free(x->array);
    x->array = NULL;
}
