/* Transfers between host and device, double-buffered through pinned memory: the host converts elements in one buffer
 * while the other is being copied. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "core/parallel.h"
#include "core/thread.h"
#include "gpu/runtime/device.h"
#include "host/memory.h"
#include "ir/transfer.h"

/* Large enough to hide the cost of starting threads and copies, and small enough for the host's last-level cache. */
enum { BUFFER_BYTES = 8 << 20 };

/* Up to this many streams keep a stage of their own, so that none waits for another's copies. */
enum { MOST_IDLE = 8 };

/* A pair of pinned buffers. Between transfers it is on its device's idle list. */
struct stage {
    struct {
        void *memory;
        void *copied; /* an event, after the last copy from or to it */
    } buffers[2];
    int turn;
    uintptr_t stream_key; /* of the last stream to use it, on which its copies may still be queued */
    struct stage *next_idle;
};

static struct stage *idle[MAX_DEVICES];
static pthread_mutex_t idle_lock = PTHREAD_MUTEX_INITIALIZER;

static void put_back(struct stage *stage)
{
    stage->stream_key = fpi_thread.stream_key;
    pthread_mutex_lock(&idle_lock);
    stage->next_idle = idle[fpi_thread.device];
    idle[fpi_thread.device] = stage;
    pthread_mutex_unlock(&idle_lock);
}

/* Allocates any buffer or event that the stage lacks. */
static fpa_status_t complete(struct stage *stage)
{
    for (int i = 0; i < 2; i++) {
        if (!stage->buffers[i].memory) FPI_TRY(fpi_driver->allocate_pinned(&stage->buffers[i].memory, BUFFER_BYTES));
        if (!stage->buffers[i].copied) FPI_TRY(fpi_driver->create_event(&stage->buffers[i].copied));
    }
    return FPA_OK;
}

/* Takes this stream's idle stage. If it has none, it makes one, or with MOST_IDLE idle takes another stream's. */
static fpa_status_t take(struct stage **taken)
{
    pthread_mutex_lock(&idle_lock);
    struct stage **link = &idle[fpi_thread.device];
    for (int others = 1; *link && (*link)->stream_key != fpi_thread.stream_key && others < MOST_IDLE; others++)
        link = &(*link)->next_idle;
    struct stage *stage = *link;
    if (stage) *link = stage->next_idle;
    pthread_mutex_unlock(&idle_lock);

    if (!stage) stage = calloc(1, sizeof *stage);
    if (!stage) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    const fpa_status_t status = complete(stage);
    if (status != FPA_OK) put_back(stage);
    *taken = stage;
    return status;
}

/* As much of a span as fits one buffer. */
struct piece {
    size_t first, count;
    struct place host;
    void *copied;
};

static size_t most_in_buffer(const struct span *span)
{
    return BUFFER_BYTES / ((span->place.values ? span->value_size : 0) + sizeof(uint32_t) + sizeof(int8_t));
}

/* Takes the next buffer, once its last copy is done. */
static fpa_status_t next_piece(struct stage *stage, const struct span *span, size_t first, struct piece *piece)
{
    const size_t value_size = span->place.values ? span->value_size : 0;
    const size_t most = most_in_buffer(span);
    const size_t count = span->count - first < most ? span->count - first : most;
    stage->turn ^= 1;
    uint32_t *values = stage->buffers[stage->turn].memory;
    uint32_t *headers = values + count * value_size / sizeof *values;
    *piece = (struct piece){.first = first, .count = count, .copied = stage->buffers[stage->turn].copied};
    piece->host = (struct place){.values = span->place.values ? values : NULL,
                                 .headers = span->place.headers ? headers : NULL,
                                 .ternary = span->place.ternary ? (int8_t *)(headers + count) : NULL,
                                 .col_step = 1,
                                 .quads = span->place.quads};
    return fpi_driver->wait_event(piece->copied);
}

static fpa_status_t copy_plane(void *device, void *host, size_t bytes, bool up)
{
    if (!device) return FPA_OK;
    return up ? fpi_driver->copy_to_device(device, host, bytes, fpi_thread.stream)
              : fpi_driver->copy_to_host(host, device, bytes, fpi_thread.stream);
}

static fpa_status_t copy_piece(const struct span *span, const struct piece *piece, bool up)
{
    const struct place device = fpi_place_after(span->place, (ptrdiff_t)piece->first, span->value_size);
    FPI_TRY(copy_plane(device.values, piece->host.values, piece->count * span->value_size, up));
    FPI_TRY(copy_plane(device.headers, piece->host.headers, piece->count * sizeof(uint32_t), up));
    FPI_TRY(copy_plane(device.ternary, piece->host.ternary, piece->count, up));
    return fpi_driver->record_event(piece->copied, fpi_thread.stream);
}

static fpa_status_t send_pieces(struct stage *stage, const struct span *span, fpi_visit write, void *context)
{
    struct piece piece;
    for (size_t first = 0; first < span->count; first += piece.count) {
        FPI_TRY(next_piece(stage, span, first, &piece));
        write(context, first, piece.count, &piece.host);
        FPI_TRY(copy_piece(span, &piece, true));
    }
    return FPA_OK;
}

static fpa_status_t fetch_pieces(struct stage *stage, const struct span *span, fpi_visit read, void *context)
{
    struct piece next;
    FPI_TRY(next_piece(stage, span, 0, &next));
    FPI_TRY(copy_piece(span, &next, false));
    for (size_t end = 0; end < span->count;) {
        const struct piece piece = next;
        end = piece.first + piece.count;
        if (end < span->count) {
            FPI_TRY(next_piece(stage, span, end, &next));
            FPI_TRY(copy_piece(span, &next, false));
        }
        FPI_TRY(fpi_driver->wait_event(piece.copied));
        read(context, piece.first, piece.count, &piece.host);
        if (span->is_secret) explicit_bzero(piece.host.values, piece.count * span->value_size);
    }
    return FPA_OK;
}

static fpa_status_t move_pieces(const struct span *span, fpi_visit visit, void *context, bool up)
{
    struct stage *stage = NULL;
    FPI_TRY(take(&stage));
    const fpa_status_t status = (up ? send_pieces : fetch_pieces)(stage, span, visit, context);
    put_back(stage);
    return status;
}

/* An element too large for a buffer is passed to the visitor whole, in ordinary host memory, and is transferred as a
 * span of quads. Only integers and moduli are so large, and they have no headers or ternary values. */
struct relay {
    char *element;
    bool up;
    char *part, *pinned; /* the current piece, in the element and in the pinned buffer */
};

static unsigned relay_share(void *context, size_t first, size_t end)
{
    const struct relay *relay = context;
    char *part = relay->part + first * QUAD_BYTES;
    char *pinned = relay->pinned + first * QUAD_BYTES;
    memcpy(relay->up ? pinned : part, relay->up ? part : pinned, (end - first) * QUAD_BYTES);
    return 0;
}

static void relay_piece(void *context, size_t first, size_t count, const struct place *host)
{
    struct relay *relay = context;
    relay->part = relay->element + first * QUAD_BYTES;
    relay->pinned = host->values;
    fpi_parallel(count, QUAD_BYTES / 8.0, relay_share, relay);
}

static fpa_status_t move_large_elements(const struct span *span, fpi_visit visit, void *context, bool up)
{
    struct place host = {.col_step = 1, .quads = span->place.quads};
    if (fpi_host_allocate(&host.values, span->value_size) != FPA_OK)
        return FPI_FAIL(FPA_ENOMEM, "an element needs %zu bytes on its way through the host: %s", span->value_size,
                        fpi_cause());
    fpa_status_t status = FPA_OK;
    for (size_t i = 0; i < span->count && status == FPA_OK; i++) {
        const struct span quads = {{.values = (char *)span->place.values + i * span->value_size},
                                   span->value_size / QUAD_BYTES,
                                   .value_size = QUAD_BYTES};
        if (up) visit(context, i, 1, &host);
        status = move_pieces(&quads, relay_piece, &(struct relay){.element = host.values, .up = up}, up);
        if (!up && status == FPA_OK) visit(context, i, 1, &host);
    }
    free(host.values);
    return status;
}

fpa_status_t fpi_stage_up(const struct span *span, fpi_visit write, void *context)
{
    return (most_in_buffer(span) ? move_pieces : move_large_elements)(span, write, context, true);
}

fpa_status_t fpi_stage_down(const struct span *span, fpi_visit read, void *context)
{
    return (most_in_buffer(span) ? move_pieces : move_large_elements)(span, read, context, false);
}

static void take_word(void *word, size_t first, size_t count, const struct place *host)
{
    (void)first, (void)count;
    /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): the span has values, and so has its piece */
    memcpy(word, host->values, sizeof(uint32_t));
}

fpa_status_t fpi_read_word(uint32_t *address, uint32_t *word)
{
    return fpi_stage_down(&(struct span){{.values = address}, 1, .value_size = sizeof *word}, take_word, word);
}
