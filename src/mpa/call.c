#include "mpa/call.h"

#include "core/backend.h"
#include "core/overlap.h"
#include "core/thread.h"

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
    room->array = m->mod ? m->mod->records : NULL;
    return room;
}

fpa_status_t fpi_integer_call(const char *call, enum opcode code, mpa_srcptr r, const struct argument *sources)
{
    return fpi_call(call, code, HANDLE(r), sources, FPA_RNDN);
}

static fpa_status_t take_result(struct argument result, struct operand *operand)
{
    *operand = fpi_no_result(1, 1);
    if (!result.handle) return FPA_OK;
    FPI_TRY(fpi_take_source(&result, operand));
    return fpi_check_writable(result.name, &operand->array);
}

static fpa_status_t check_apart(const struct operand *a, const char *a_name, const struct operand *b,
                                const char *b_name)
{
    if (a->format == FORMAT_NOTHING || b->format == FORMAT_NOTHING) return FPA_OK;
    if (!fpi_is_temporary(a) && !fpi_is_temporary(b) && a->array.cols != b->array.cols)
        return FPI_FAIL(FPA_ESHAPE, "%s has %zu elements, but %s has %zu; the two results need as many", b_name,
                        b->array.cols, a_name, a->array.cols);
    if (a->array.storage != b->array.storage || a->array.cols == 0) return FPA_OK;
    if (fpi_thread.recording && (a->array.view || b->array.view)) return FPA_OK; /* the loop checks where they slide */
    const struct reach reaches[] = {fpi_reach(&a->array, 1, a->array.cols), fpi_reach(&b->array, 1, b->array.cols)};
    if (!fpi_may_meet(&reaches[0], &reaches[1])) return FPA_OK;
    return FPI_FAIL(FPA_EINVAL, "%s and %s share an element, which cannot hold both results", a_name, b_name);
}

fpa_status_t fpi_take_pair(struct operand *operands, enum opcode code, struct argument first, struct argument second,
                           const struct argument *sources)
{
    const int last = fpi_operand_count(code) - 1;
    FPI_TRY(take_result(first, &operands[0]));
    FPI_TRY(take_result(second, &operands[last]));
    FPI_TRY(check_apart(&operands[0], first.name, &operands[last], second.name));

    const int shaped = fpi_is_temporary(&operands[0]) ? last : 0;
    FPI_TRY(
        fpi_take_sources(operands + 1, sources, last - 1, shaped ? second.name : first.name, &operands[shaped].array));
    if (!first.handle) operands[0] = fpi_no_result(1, operands[last].array.cols);
    return FPA_OK;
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

fpa_status_t fpi_find_firsts(size_t *firsts, int kinds, enum opcode code, const struct operand *operands, size_t count)
{
    for (int kind = 0; kind < kinds; kind++) firsts[kind] = SIZE_MAX;
    struct fpa_array numbers;
    FPI_TRY(fpi_array_create(&numbers, FORMAT_INT32, 0, 1, count < SEARCH_PIECE ? count : SEARCH_PIECE));
    fpa_status_t status = FPA_OK;
    for (size_t start = 0; status == FPA_OK && start < count; start += SEARCH_PIECE) {
        struct operand pieces[MAX_OPERANDS] = {fpi_array_operand(&numbers)};
        pieces[0].array = fpi_array_piece(&numbers, 0, count - start);
        for (int k = 1; k < fpi_operand_count(code); k++) {
            pieces[k] = operands[k];
            if (operands[k].array.cols > 1) pieces[k].array = fpi_array_piece(&operands[k].array, start, SEARCH_PIECE);
        }
        const struct span span = {fpi_array_place(&numbers), pieces[0].array.cols, sizeof(int32_t)};
        status = fpi_queue(code, FPA_RNDN, pieces);
        if (status == FPA_OK)
            status = fpi_backend->download(&span, search_piece, &(struct search){firsts, kinds, start});
    }
    fpi_array_release(&numbers);
    return status;
}
