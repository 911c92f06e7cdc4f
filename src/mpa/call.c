#include "mpa/call.h"

#include "core/transfer.h"

/* Elements that one operation of a search takes, which bounds its memory. */
enum { SEARCH_PIECE = 1 << 22 };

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
    return fpi_report(call, fpi_call_to_array(code, HANDLE(r), FORMAT_INTEGER, sources, FPA_RNDN));
}

struct search {
    size_t *firsts;
    int kinds;
    size_t start;
};

static void search_piece(void *context, size_t first, size_t count, const struct place *host)
{
    const struct search *search = context;
    const int32_t *numbers = host->values;
    for (size_t i = 0; i < count; i++)
        if (numbers[i] < search->kinds && search->firsts[numbers[i]] == SIZE_MAX)
            search->firsts[numbers[i]] = search->start + first + i;
}

fpa_status_t fpi_find_firsts(size_t *firsts, int kinds, enum opcode code, const struct operand *sources, size_t count)
{
    for (int kind = 0; kind < kinds; kind++) firsts[kind] = SIZE_MAX;
    for (size_t start = 0; start < count; start += SEARCH_PIECE) {
        const size_t length = count - start < SEARCH_PIECE ? count - start : SEARCH_PIECE;
        struct operand pieces[MAX_SOURCES];
        for (int k = 0; k < fpi_operations[code].sources; k++) {
            pieces[k] = sources[k];
            if (sources[k].array.cols > 1) pieces[k].array = fpi_array_piece(&sources[k].array, start, length);
        }
        FPI_TRY(fpi_inspect(code, pieces, 1, length, search_piece, &(struct search){firsts, kinds, start}));
    }
    return FPA_OK;
}
