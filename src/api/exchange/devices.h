/* Copies between the devices of one process. */
#ifndef FPA_API_EXCHANGE_DEVICES_H
#define FPA_API_EXCHANGE_DEVICES_H

#include "api/check.h"
#include "core/thread.h"
#include "ir/op.h"

static inline bool fpi_has_device(fpa_srcptr x)
{
    return fpi_holds_array(x) && !x->array->storage->temporary;
}

/* Whether a plain call has been given arrays of two devices. */
static inline bool fpi_crosses_devices(fpa_srcptr r, fpa_srcptr x)
{
    return fpi_has_device(r) && fpi_has_device(x) && r->array->storage->device != x->array->storage->device &&
           !fpi_thread.recording;
}

/* fpa_set or mpa_set for such arrays, whichever device this thread uses. It waits for the GPU. */
fpa_status_t fpi_set_across(enum format format, fpa_srcptr r, fpa_srcptr x, fpa_rm_t mode);

#endif
