#include "gpu/body/block.h"

#include <stdlib.h>

#include "core/parallel.h"
#include "core/thread.h"
#include "ir/transfer.h"

/* Up to this size, an array is quicker through the mirror than with copies of its own. */
enum { SMALL_BYTES = 32 << 10 };

enum { ALIGNMENT = 64, CHECKED_GAP = 4096 };

static size_t aligned(size_t bytes)
{
    return (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static bool is_mirrored(const struct piece *piece)
{
    return piece->zone != LARGE_INPUTS && piece->zone != LARGE_OUTPUTS;
}

static char *on_device(const struct block *b, const struct piece *piece)
{
    return b->device + b->starts[piece->zone] + piece->offset;
}

static char *in_mirror(const struct block *b, enum zone zone, size_t offset)
{
    return b->mirror + (b->starts[zone] - b->starts[SMALL_INPUTS]) + offset;
}

/* ---- Layout ---- */

/* Until all pieces are placed, starts[zone + 1] is the size of a zone. Pieces never touch, so an address at the end of
 * one is not in the next. While indices are checked, a piece has as much again free on each side, into which a stray
 * pointer is likely to fall. */
static void place(struct block *b, struct piece *piece, enum zone zone, size_t bytes)
{
    const size_t gap = b->run->checks_indices ? aligned(most(bytes, CHECKED_GAP)) : 0;
    piece->zone = zone;
    piece->offset = b->starts[zone + 1] + gap;
    piece->bytes = bytes;
    b->starts[zone + 1] = piece->offset + aligned(bytes + 1) + gap;
}

static enum zone zone_for(const struct body_argument *argument, bool mirrored)
{
    if (argument->written) return mirrored ? SMALL_OUTPUTS : LARGE_OUTPUTS;
    return mirrored ? SMALL_INPUTS : LARGE_INPUTS;
}

static void note_precisions(struct block *b, int lowest, int highest)
{
    b->settings.narrows |= lowest <= NARROW_BITS;
    if (highest > b->bits) b->bits = highest;
}

static int place_floats(struct block *b, struct piece *piece, const struct body_argument *argument, int room_bits)
{
    const struct host_floats *floats = &piece->floats;
    piece->floats = fpi_measure_floats(argument, argument->written && b->run->body->translation.resizes, room_bits);
    note_precisions(b, floats->lowest, floats->usual);
    const size_t bytes =
        floats->quads * QUAD_BYTES + floats->count * (sizeof(uint32_t) + (floats->prec ? 0 : sizeof(struct body_slot)));
    place(b, piece, zone_for(argument, bytes <= SMALL_BYTES || !floats->prec), bytes);
    return floats->prec;
}

/* The piece of an array of floats is for its old values, and that of integers for the words that the body sees. */
static int place_resident(struct block *b, struct piece *piece, const struct body_argument *argument)
{
    const struct fpa_array *x = &argument->array;
    const struct storage *storage = x->storage;
    const size_t count = fpi_count(x);
    if (count == 0 || (fpi_is_dense(x) && !(argument->written && storage->ternary))) {
        piece->dense = *x;
        fpi_array_hold(x);
        fpi_array_touch(x);
    } else {
        STEP(&b->work, fpi_array_create(&piece->dense, storage->format, storage->prec, x->shape));
        STEP(&b->work, fpi_copy(&piece->dense, x));
    }
    const bool floats = storage->format == FORMAT_REAL;
    const size_t each = !floats ? sizeof(uint64_t) : argument->written ? storage->value_size + sizeof(uint32_t) : 0;
    place(b, piece, zone_for(argument, false), count * each);
    if (floats) note_precisions(b, (int)storage->prec, (int)storage->prec);
    return floats ? (int)storage->prec : -1;
}

static void place_argument(struct block *b, int k, int room_bits)
{
    const struct body_argument *argument = &b->run->arguments[k];
    struct argument_settings *settings = &b->settings.arguments[k];
    struct piece *piece = &b->pieces[k];
    *piece = (struct piece){0};
    *settings = (struct argument_settings){(uint8_t)argument->form, 0, argument->written, false, -1};
    settings->same_as = (uint8_t)fpi_first_same_input(b->run, k);
    settings->is_fixed = (argument->form == FORM_DATA || argument->form == FORM_FLOATS) && !argument->address;

    if (settings->same_as < k)
        settings->prec = b->settings.arguments[settings->same_as].prec;
    else if (argument->form == FORM_FLOATS)
        settings->prec = place_floats(b, piece, argument, room_bits);
    else if (argument->form == FORM_RESIDENT)
        settings->prec = place_resident(b, piece, argument);
    else if (argument->form >= FORM_RECORD)
        place(b, piece, zone_for(argument, argument->bytes <= SMALL_BYTES), argument->bytes);
}

/* ---- Host arrays ---- */

struct data {
    char *bytes;
    size_t size;
    bool up;
};

static unsigned copy_data(void *context, size_t first, size_t end, const struct place *host)
{
    const struct data *data = context;
    char *own = data->bytes + first * QUAD_BYTES;
    const size_t size = least(end * QUAD_BYTES, data->size) - first * QUAD_BYTES;
    memcpy(data->up ? host->values : own, data->up ? own : host->values, size);
    return 0;
}

struct mirrored {
    fpi_convert convert;
    void *context;
    struct place place;
    size_t value_size; /* 0 for floats with slots */
};

static unsigned convert_in_mirror(void *context, size_t first, size_t end)
{
    const struct mirrored *m = context;
    const struct place host = m->value_size ? fpi_place_after(m->place, (ptrdiff_t)first, m->value_size) : m->place;
    return m->convert(m->context, first, end, &host);
}

/* Significands come first, then any slots, and then headers. Plain data counts as quads. */
static struct storage storage_at(char *start, const struct piece *piece, bool floats)
{
    const size_t count = floats ? piece->floats.count : divide_up(piece->bytes, QUAD_BYTES);
    const enum format format = floats ? FORMAT_REAL : FORMAT_INTEGER;
    const fpa_prec_t prec = floats ? piece->floats.prec : 8 * QUAD_BYTES;
    return (struct storage){.format = format,
                            .prec = prec,
                            .count = count,
                            .value_size = fpi_value_size(format, prec),
                            .values = start,
                            .headers = floats ? (uint32_t *)(start + piece->bytes) - count : NULL};
}

static void transfer(struct block *b, struct piece *piece, struct data data, bool floats)
{
    char *start = is_mirrored(piece) ? in_mirror(b, piece->zone, piece->offset) : on_device(b, piece);
    struct storage storage = storage_at(start, piece, floats);
    const struct fpa_array array = {&storage, 0, fpi_row(storage.count), 0};
    const fpi_convert convert = !floats ? copy_data : data.up ? fpi_pack_floats : fpi_unpack_floats;
    void *context = floats ? (void *)&piece->floats : &data;
    if (floats && !piece->floats.prec && data.up) {
        piece->floats.slots = (struct body_slot *)(start + piece->floats.quads * QUAD_BYTES);
        fpi_make_slots(&piece->floats);
    }
    if (!is_mirrored(piece))
        STEP(&b->work, (data.up ? fpi_upload : fpi_download)(&array, convert, context));
    else if (storage.count > 0)
        fpi_parallel(storage.count, 4, convert_in_mirror,
                     &(struct mirrored){convert, context, fpi_array_place(&array), storage.value_size});
}

static void transfer_argument(struct block *b, int k, bool up)
{
    const struct body_argument *argument = &b->run->arguments[k];
    transfer(b, &b->pieces[k], (struct data){argument->address, argument->bytes, up}, argument->form == FORM_FLOATS);
}

/* ---- Resident arrays ---- */

static const struct grid copy_grid = {"body/copies.cuh", "copy_launch", COPY_THREADS, 1, .threads = COPY_THREADS};

/* Between a resident array and its piece. */
static void copy_resident(struct block *b, const struct piece *piece, const char *call, bool to_piece)
{
    const struct storage *storage = piece->dense.storage;
    const size_t count = fpi_count(&piece->dense);
    if (count == 0) return;
    const struct place array = fpi_array_place(&piece->dense);
    char *start = on_device(b, piece);
    const struct place own = {start, (uint32_t *)(start + piece->bytes) - count, .quads = array.quads};
    struct copy_launch launch = {to_piece ? own : array, to_piece ? array : own, count, NULL, (uint32_t)storage->prec};
    if (storage->format != FORMAT_REAL) STEP(&b->work, fpi_flag_word(&launch.flags));
    struct grid grid = copy_grid;
    grid.blocks = divide_up(count * array.quads, COPY_THREADS);
    fpi_run_grid(&b->work, grid, call, &launch);
}

static bool writes_resident_floats(const struct body_argument *argument)
{
    return argument->written && argument->form == FORM_RESIDENT && fpi_holds_floats(argument);
}

void fpi_look_up_copies(struct block *b)
{
    for (int k = 0; k < b->run->argument_count && fpi_attempt; k++) {
        const struct body_argument *argument = &b->run->arguments[k];
        if (!argument->written || argument->form != FORM_RESIDENT) continue;
        fpi_grid_kernel(&b->work, copy_grid,
                        fpi_holds_floats(argument) ? "body::save_floats" : "body::words_to_integers");
    }
}

void fpi_save_resident(struct block *b)
{
    if (fpi_attempt) fpi_attempt->has_written = b->work.status == FPA_OK;
    for (int k = 0; k < b->run->argument_count; k++)
        if (writes_resident_floats(&b->run->arguments[k])) copy_resident(b, &b->pieces[k], "body::save_floats", true);
    b->saved = b->work.status == FPA_OK;
}

/* ---- The whole ---- */

static struct body_operand load_argument(struct block *b, int k)
{
    const struct body_argument *argument = &b->run->arguments[k];
    struct piece *piece = &b->pieces[k];
    char *start = on_device(b, piece);
    if (argument->form < FORM_RECORD) return (struct body_operand){.count = argument->bits};
    if (b->settings.arguments[k].same_as < k) return (struct body_operand){0};
    if (argument->form != FORM_RESIDENT) {
        transfer_argument(b, k, true);
    } else if (fpi_holds_floats(argument)) {
        const struct place array = fpi_array_place(&piece->dense);
        return (struct body_operand){array.values, array.headers, NULL, fpi_count(&piece->dense),
                                     piece->dense.storage->prec};
    } else {
        copy_resident(b, piece, "body::integers_to_words", true);
    }
    if (argument->form != FORM_FLOATS) return (struct body_operand){start, .count = piece->bytes};
    return (struct body_operand){start, storage_at(start, piece, true).headers,
                                 (struct body_slot *)(start + piece->floats.quads * QUAD_BYTES), piece->floats.count,
                                 piece->floats.prec};
}

static void load_states(struct block *b)
{
    const struct body_run *run = b->run;
    if (run->states)
        transfer(b, &b->states, (struct data){(char *)run->states, run->count, true}, false);
    else if (!is_mirrored(&b->states))
        STEP(&b->work, fpi_driver->fill(on_device(b, &b->states), 0, divide_up(run->count, 4), fpi_thread.stream));
}

static size_t words_between(const struct block *b, enum zone first, enum zone end)
{
    return (b->starts[end] - b->starts[first]) / sizeof(uint32_t);
}

void fpi_open_block(struct block *b, struct body_run *run, int room_bits)
{
    fpi_begin_work(&b->work);
    b->run = run;
    b->settings =
        (struct body_settings){.checks_indices = run->checks_indices,
                               .has_range = run->settings.emin != EXPONENT_MIN || run->settings.emax != EXPONENT_MAX,
                               .argument_count = run->argument_count};
    b->bits = 0;
    b->saved = false;
    memset(b->starts, 0, sizeof b->starts);
    b->starts[REPORT_ZONE + 1] = aligned(sizeof(struct body_report));
    place(b, &b->states, run->count <= SMALL_BYTES ? REPORT_ZONE : LARGE_OUTPUTS, run->count);
    for (int k = 0; k < run->argument_count; k++) place_argument(b, k, room_bits);
    for (int zone = 0; zone < ZONES; zone++) b->starts[zone + 1] += b->starts[zone];

    b->device = fpi_scratch(&b->work, b->starts[ZONES]);
    b->mirror = calloc(b->starts[LARGE_OUTPUTS] - b->starts[SMALL_INPUTS], 1);
    if (!b->mirror) STEP(&b->work, FPI_FAIL(FPA_ENOMEM, "the host is out of memory"));
    if (b->work.status != FPA_OK) return;
    for (int k = 0; k < run->argument_count; k++) b->launch.operands[k] = load_argument(b, k);
    load_states(b);
    fpi_send(&b->work, b->device + b->starts[SMALL_INPUTS], b->mirror, words_between(b, SMALL_INPUTS, LARGE_OUTPUTS));
    b->launch.context = (struct body_context){.default_mode = run->settings.mode,
                                              .default_prec = run->settings.prec,
                                              .emin = run->settings.emin,
                                              .emax = run->settings.emax,
                                              .report = (struct body_report *)(b->device + b->starts[REPORT_ZONE]),
                                              .states = (uint8_t *)on_device(b, &b->states),
                                              .block = (uintptr_t)b->device,
                                              .input_bytes = b->starts[REPORT_ZONE],
                                              .block_bytes = b->starts[ZONES]};
}

struct body_report fpi_read_report(struct block *b, bool clears)
{
    struct body_run *run = b->run;
    struct body_report report = {0};
    void *address = b->launch.context.report;
    if (b->work.status != FPA_OK) return report;
    fpi_receive(&b->work, in_mirror(b, REPORT_ZONE, 0), address, words_between(b, REPORT_ZONE, LARGE_OUTPUTS));
    if (clears) STEP(&b->work, fpi_driver->fill(address, 0, sizeof report / sizeof(uint32_t), fpi_thread.stream));
    if (b->work.status == FPA_OK) memcpy(&report, in_mirror(b, REPORT_ZONE, 0), sizeof report);
    if (report.left == 0) return report;

    if (!run->states) run->states = malloc(run->count);
    if (run->states)
        transfer(b, &b->states, (struct data){(char *)run->states, run->count, false}, false);
    else
        b->work.status = FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    return report;
}

void fpi_commit_block(struct block *b)
{
    b->saved = false;
    for (int k = 0; k < b->run->argument_count && b->work.status == FPA_OK; k++) {
        const struct body_argument *argument = &b->run->arguments[k];
        const struct piece *piece = &b->pieces[k];
        if (!argument->written) continue;
        if (argument->form != FORM_RESIDENT) {
            transfer_argument(b, k, false);
            continue;
        }
        if (!fpi_holds_floats(argument)) copy_resident(b, piece, "body::words_to_integers", false);
        if (piece->dense.storage != argument->array.storage) STEP(&b->work, fpi_copy(&argument->array, &piece->dense));
    }
}

fpa_status_t fpi_close_block(struct block *b)
{
    const fpa_status_t status = b->work.status;
    b->work.status = FPA_OK;
    for (int k = 0; k < b->run->argument_count; k++) {
        if (b->saved && writes_resident_floats(&b->run->arguments[k]))
            copy_resident(b, &b->pieces[k], "body::restore_floats", false);
        fpi_array_release(&b->pieces[k].dense);
    }
    b->run->refused &= b->work.status == FPA_OK;
    free(b->mirror);
    fpi_release_to(&b->work, 0);
    return status != FPA_OK ? status : b->work.status;
}
