#include "api/integer/call.h"

fpa_srcptr fpi_integer_handle(fpa_ptr room, mpa_srcptr x)
{
    if (!x) return NULL;
    room->array = x->array;
    return room;
}

fpa_srcptr fpi_modulus_handle(fpa_ptr room, mpa_mod_srcptr m)
{
    if (!m) return NULL;
    room->array = (struct fpa_array *)m->mod;
    return room;
}

fpa_status_t fpi_integer_call(const char *call, enum opcode code, mpa_srcptr r, const struct argument *sources)
{
    return fpi_report_write(call, fpi_call_to_array(code, HANDLE(r), FORMAT_INTEGER, sources, FPA_RNDN), HANDLE(r));
}
