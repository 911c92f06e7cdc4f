#include "api/exchange/refusal.h"

#include "api/stale.h"

void fpi_mark_refused(const char *call, fpa_status_t status, fpa_srcptr r)
{
    if (r && r->array)
        fpi_mark_stale(call, status, r->array, STALE_VALUES);
    else if (r && status != FPA_OK)
        fpi_mark_suspects(call, status);
}
