#include "ir/secret.h"

#include "core/thread.h"
#include "ir/transfer.h"

/* Elements that one operation of a search takes, which bounds its memory. */
enum { SEARCH_PIECE = 1 << 22 };

/* ---- Copies ---- */

fpa_status_t fpi_secret_create(struct fpa_array *x, enum format format, fpa_prec_t width, size_t count)
{
    FPI_TRY(fpi_array_create(x, format, width, fpi_row(count)));
    x->storage->secret = true;
    return FPA_OK;
}

/* The first `quads` of each element, as a row of a matrix. So one kernel copies every width, and moduli too. */
static struct operand as_quads(struct storage *room, const struct fpa_array *x, size_t quads)
{
    const ptrdiff_t each = (ptrdiff_t)x->storage->value_size / 16;
    fpi_array_touch(x);
    *room = (struct storage){.holders = 1,
                             .format = FORMAT_INTEGER,
                             .prec = 128,
                             .value_size = 16,
                             .values = x->storage->values,
                             .origin = x->storage};
    struct fpa_array matrix = {room, x->first * each, fpi_row(quads), 0};
    fpi_add_axis(&matrix.shape, fpi_cols(x), fpi_stride(&x->shape, COL_AXIS) * each);
    return fpi_array_operand(&matrix);
}

fpa_status_t fpi_secret_copy(struct fpa_array r, struct fpa_array x)
{
    const size_t quads = x.storage->value_size / 16;
    struct storage rooms[2];
    return fpi_queue(OP_COPY_SECRET, FPA_RNDN,
                     (struct operand[]){as_quads(&rooms[0], &r, quads), as_quads(&rooms[1], &x, quads)});
}

fpa_status_t fpi_secret_clone(struct fpa_array *r, const struct fpa_array *x)
{
    FPI_TRY(fpi_secret_create(r, x->storage->format, x->storage->prec, fpi_cols(x)));
    return fpi_secret_copy(*r, *x);
}

fpa_status_t fpi_submit_secret(enum opcode code, const struct operand *operands)
{
    return fpi_thread.recording ? fpi_submit(code, FPA_RNDN, operands)
                                : fpi_queue_with(fpi_secret_clone, code, FPA_RNDN, operands);
}

/* ---- Verdicts ---- */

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
            pieces[k].array = fpi_array_run(&sources[k].array, &sources[k].array.shape, start, length);
        }
        FPI_TRY(fpi_inspect(code, pieces, fpi_row(length), search_piece, &(struct search){firsts, kinds, start}));
    }
    return FPA_OK;
}

fpa_status_t fpi_coefficient_status(size_t first_wrong)
{
    if (first_wrong == SIZE_MAX) return FPA_OK;
    return FPI_FAIL(FPA_EDOMAIN,
                    "qinv is not 1 / q mod p for element %zu; a key that has 1 / p mod q, as OpenPGP's do, needs p and "
                    "q exchanged, and dp and dq",
                    first_wrong);
}

fpa_status_t fpi_check_coefficients(const struct operand *key, const struct shape *shape, size_t first, size_t end)
{
    const size_t cols = shape->extent[COL_AXIS];
    for (size_t length = 0; first < end; first += length) {
        length = end - first < cols - first % cols ? end - first : cols - first % cols;
        struct operand pieces[KEY_OPERANDS];
        bool one_key = true;
        for (int k = 0; k < KEY_OPERANDS; k++) {
            pieces[k] = key[k];
            pieces[k].array = fpi_array_run(&key[k].array, shape, first, length);
            one_key &= fpi_count(&pieces[k].array) == 1;
        }
        size_t firsts[2];
        FPI_TRY(fpi_find_firsts(firsts, 2, OP_WRONG_COEFFICIENT, pieces, one_key ? 1 : length));
        if (firsts[1] != SIZE_MAX) return fpi_coefficient_status(first + firsts[1]);
    }
    return FPA_OK;
}

fpa_status_t fpi_check_loop_coefficients(const struct op_list *list)
{
    for (const struct op *op = list->ops; op < list->ops + list->op_count && op->code != OP_BREAK_IF; op++) {
        if (op->code != OP_RECOMBINE) continue;
        struct operand key[KEY_OPERANDS];
        bool fixed = true;
        for (int k = 0; k < KEY_OPERANDS; k++) {
            key[k] = list->operands[fpi_source(op, FIRST_OF_KEY + k)];
            fixed &= !key[k].written && !key[k].in_memory && key[k].role != ROLE_TEMPORARY;
        }
        if (fixed) FPI_TRY(fpi_check_coefficients(key, &list->shape, 0, list->shape.extent[COL_AXIS]));
    }
    return FPA_OK;
}
