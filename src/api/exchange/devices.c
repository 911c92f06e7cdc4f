/* Copies between devices. The source passes through the host to a temporary `twin` on the result's device, where a
 * plain set then rounds and broadcasts it. */
#include "api/exchange/devices.h"

#include <stdlib.h>

#include "api/call.h"
#include "api/exchange/exchange.h"
#include "api/start.h"
#include "core/backend.h"
#include "core/thread.h"

struct crossing {
    int home;     /* the thread's own device */
    void *stream; /* and its stream there */
    fpa_t twin;
    uint32_t *words;
};

/* Switches to x's device. A device other than the thread's own is used on its default stream. */
static fpa_status_t visit(const struct crossing *crossing, fpa_srcptr x)
{
    const int device = x->array->storage->device;
    return fpi_switch_to(device, device == crossing->home ? crossing->stream : NULL);
}

static fpa_status_t cross(struct crossing *crossing, enum format format, fpa_srcptr r, fpa_srcptr x, fpa_rm_t mode)
{
    struct outline outline;
    FPI_TRY(visit(crossing, x));
    FPI_TRY(fpi_take_outline(&outline, "x", x, format, false));
    FPI_TRY(visit(crossing, r));
    FPI_TRY(fpi_check_result(r, format, mode));
    FPI_TRY(fpi_check_broadcast("x", &x->array->shape, "r", &r->array->shape));

    const size_t count = fpi_count(x->array);
    FPI_TRY(fpi_allocate_batch(&crossing->words, &outline, count));
    FPI_TRY(fpi_new_array(&crossing->twin->array, format, outline.prec, outline.shape));
    crossing->twin->array->storage->public = false;
    for (size_t first = 0; first < count; first += outline.batch) {
        const size_t length = count - first < outline.batch ? count - first : outline.batch;
        FPI_TRY(visit(crossing, x));
        FPI_TRY(fpi_pack(crossing->words, x, first, length));
        FPI_TRY(visit(crossing, r));
        FPI_TRY(fpi_unpack(crossing->twin, first, length, crossing->words));
    }
    return fpi_submit(format == FORMAT_REAL ? OP_SET : OP_INT_SET, mode,
                      (struct operand[]){fpi_array_operand(r->array), fpi_array_operand(crossing->twin->array)});
}

fpa_status_t fpi_set_across(enum format format, fpa_srcptr r, fpa_srcptr x, fpa_rm_t mode)
{
    struct crossing crossing = {.home = fpi_thread.device, .stream = fpi_thread.stream};
    const fpa_status_t status = cross(&crossing, format, r, x, mode);
    fpa_clear(crossing.twin);
    free(crossing.words);
    const fpa_status_t returned = fpi_switch_to(crossing.home, crossing.stream);
    if (returned != FPA_OK) fpi_place_thread(crossing.home, crossing.stream); /* the other device has failed */
    return returned != FPA_OK ? returned : status;
}

fpa_status_t fpi_take_turn(int turn)
{
    FPI_TRY(fpi_start());
    const int device = fpi_device_count ? turn % fpi_device_count : 0;
    return device == fpi_thread.device ? FPA_OK : fpi_switch_to(device, NULL);
}
