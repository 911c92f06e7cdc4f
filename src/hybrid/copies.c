#include "hybrid/copies.h"

#include <omp.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "host/memory.h"
#include "hybrid/moves.h"

/* A copy that is no newer than the device's values is freed at their next use, this long after the CPU's last. */
static const double KEPT_SECONDS = 1;

/* A copy may take this part of the host's free memory. The rest is the program's. */
enum { MEMORY_PART = 4 };

/* What a device claim adds to a storage's count. */
static const uint64_t READER = 1, WRITER = (uint64_t)1 << 32;

struct host_copy {
    struct storage twin;               /* without values until the first host claim succeeds */
    bool is_current, device_is_behind; /* the second implies the first */
    bool has_bare_moduli;              /* and then the device is behind */
    bool is_exclusive;
    int claims, writers;
    double last_use;
};

/* Guards all copies, and is held while they move. A quick claim counts itself and then looks for a copy; a host claim
 * makes the copy and then looks at the count. So at least one of them sees the other. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares that name
#define FOR_EACH_USE(use, uses) for (const struct use *use = (uses).list; (use) < (uses).list + (uses).count; (use)++)

struct storage *fpi_twin_of(const struct storage *storage)
{
    return &storage->host_copy->twin;
}

static size_t bytes_of(const struct storage *storage)
{
    return storage->count * (storage->value_size + (storage->headers ? sizeof(uint32_t) : 0));
}

/* Any integer may be a key. */
void fpi_free_copy(const struct storage *storage)
{
    struct host_copy *copy = storage->host_copy;
    if (!copy) return;
    if (copy->twin.values && fpi_formats[storage->format].is_integral)
        explicit_bzero(copy->twin.values, bytes_of(storage));
    free(copy->twin.values);
    free(copy->twin.ternary);
    free(copy);
}

static void drop_copy(struct storage *storage)
{
    fpi_free_copy(storage);
    storage->host_copy = NULL;
}

static fpa_status_t update_device(const struct storage *storage)
{
    struct host_copy *copy = storage->host_copy;
    if (!copy || !copy->device_is_behind) return FPA_OK;
    FPI_TRY((copy->has_bare_moduli ? fpi_send_moduli : fpi_move_up)(storage, &copy->twin));
    copy->device_is_behind = copy->has_bare_moduli = false;
    return FPA_OK;
}

/* ---- The device ---- */

static void add_device_claims(struct uses uses)
{
    FOR_EACH_USE(use, uses) use->storage->device_claims += use->writes ? WRITER : READER;
}

void fpi_end_device_claims(struct uses uses)
{
    FOR_EACH_USE(use, uses) use->storage->device_claims -= use->writes ? WRITER : READER;
}

bool fpi_claim_quickly(struct uses uses)
{
    FOR_EACH_USE(use, uses) if (use->storage->host_copy) return false;
    add_device_claims(uses);
    bool has_copy = false;
    FOR_EACH_USE(use, uses) has_copy |= use->storage->host_copy != NULL;
    if (has_copy) fpi_end_device_claims(uses);
    return !has_copy;
}

static fpa_status_t claim_on_device(struct uses uses)
{
    FOR_EACH_USE(use, uses)
    {
        const struct host_copy *copy = use->storage->host_copy;
        if (copy && (use->writes ? copy->claims : copy->writers) > 0) return FPI_NOT_READY;
    }
    FOR_EACH_USE(use, uses) FPI_TRY(update_device(use->storage));
    const double now = omp_get_wtime();
    FOR_EACH_USE(use, uses)
    {
        struct host_copy *copy = use->storage->host_copy;
        if (!copy) continue;
        copy->is_current &= !use->writes;
        if (copy->claims == 0 && now > copy->last_use + KEPT_SECONDS) drop_copy(use->storage);
    }
    add_device_claims(uses);
    return FPA_OK;
}

fpa_status_t fpi_claim_on_device(struct uses uses)
{
    pthread_mutex_lock(&lock);
    const fpa_status_t status = claim_on_device(uses);
    pthread_mutex_unlock(&lock);
    return status;
}

/* ---- The host ---- */

static fpa_status_t add_copy(struct storage *storage)
{
    if (storage->host_copy) return FPA_OK;
    struct host_copy *copy = malloc(sizeof *copy);
    if (!copy) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    *copy = (struct host_copy){{.holders = 1,
                                .prec = storage->prec,
                                .count = storage->count,
                                .value_size = storage->value_size,
                                .format = storage->format,
                                .modulus_kind = storage->modulus_kind},
                               .last_use = omp_get_wtime()};
    storage->host_copy = copy;
    return FPA_OK;
}

static bool is_in_the_way(const struct use *use, bool can_be_undone)
{
    const struct host_copy *copy = use->storage->host_copy;
    return copy->is_exclusive || (can_be_undone && use->writes && copy->claims > 0) ||
           use->storage->device_claims >= (use->writes ? READER : WRITER);
}

/* Ternary values that were added after the copy are all 0, or else the copy is not current. */
static fpa_status_t make_room(const struct storage *storage)
{
    struct storage *twin = fpi_twin_of(storage);
    const size_t bytes = bytes_of(storage);
    if (!twin->values) {
        if (bytes > fpi_host_bytes_left(bytes) / MEMORY_PART)
            return FPI_FAIL(FPA_ENOMEM, "the host has too little memory for a copy of %zu bytes", bytes);
        FPI_TRY(fpi_host_allocate(&twin->values, bytes));
        if (storage->headers) twin->headers = (uint32_t *)twin->values + storage->count * storage->value_size / 4;
    }
    if (storage->ternary && !twin->ternary) twin->ternary = calloc(storage->count + 1, sizeof *twin->ternary);
    return storage->ternary && !twin->ternary ? FPI_FAIL(FPA_ENOMEM, "the host is out of memory") : FPA_OK;
}

static fpa_status_t prepare_on_host(const struct use *use, bool can_be_undone)
{
    struct host_copy *copy = use->storage->host_copy;
    FPI_TRY(make_room(use->storage));
    if (can_be_undone && use->writes) FPI_TRY(update_device(use->storage));
    if (copy->is_current || use->replaces) return FPA_OK;
    FPI_TRY(fpi_move_down(use->storage, &copy->twin));
    copy->is_current = true;
    return FPA_OK;
}

static fpa_status_t claim_on_host(struct uses uses, bool can_be_undone)
{
    FOR_EACH_USE(use, uses) FPI_TRY(add_copy(use->storage));
    FOR_EACH_USE(use, uses) if (is_in_the_way(use, can_be_undone)) return FPI_NOT_READY;
    FOR_EACH_USE(use, uses) FPI_TRY(prepare_on_host(use, can_be_undone));
    FOR_EACH_USE(use, uses)
    {
        struct host_copy *copy = use->storage->host_copy;
        copy->claims++;
        copy->writers += use->writes;
        copy->is_exclusive |= can_be_undone && use->writes;
    }
    return FPA_OK;
}

/* A borrowed storage is the caller's own device memory, so its copy lasts for one call. */
static fpa_status_t return_borrowed(struct uses uses)
{
    fpa_status_t status = FPA_OK;
    FOR_EACH_USE(use, uses)
    {
        if (!use->storage->borrowed || !use->storage->host_copy || use->storage->host_copy->claims > 0) continue;
        if (status == FPA_OK) status = update_device(use->storage);
        drop_copy(use->storage);
    }
    return status;
}

fpa_status_t fpi_claim_on_host(struct uses uses, bool can_be_undone)
{
    pthread_mutex_lock(&lock);
    const fpa_status_t status = claim_on_host(uses, can_be_undone);
    if (status != FPA_OK) (void)return_borrowed(uses);
    pthread_mutex_unlock(&lock);
    return status;
}

fpa_status_t fpi_end_host_claims(struct uses uses, enum outcome outcome)
{
    pthread_mutex_lock(&lock);
    FOR_EACH_USE(use, uses)
    {
        struct host_copy *copy = use->storage->host_copy;
        copy->claims--;
        if (!use->writes) continue;
        copy->writers--;
        copy->is_exclusive = false;
        if (outcome != UNTOUCHED) copy->is_current = copy->device_is_behind = outcome == WRITTEN;
        copy->has_bare_moduli &= copy->device_is_behind;
    }
    const fpa_status_t status = return_borrowed(uses);
    pthread_mutex_unlock(&lock);
    return status;
}

void fpi_keep_copies(struct uses uses)
{
    const double now = omp_get_wtime();
    pthread_mutex_lock(&lock);
    FOR_EACH_USE(use, uses) if (use->storage->host_copy) use->storage->host_copy->last_use = now;
    pthread_mutex_unlock(&lock);
}

/* ---- Questions ---- */

/* Operands on one storage mostly follow each other closely. One that is counted twice only raises an estimate. */
static bool is_repeat(struct uses uses, const struct use *use)
{
    enum { LOOKED_BACK = 32 };
    for (const struct use *other = use; other > uses.list && use - other < LOOKED_BACK;)
        if ((--other)->storage == use->storage && other->replaces == use->replaces) return true;
    return false;
}

struct moves fpi_time_moves(struct uses uses)
{
    struct moves moves = {0};
    pthread_mutex_lock(&lock);
    FOR_EACH_USE(use, uses)
    {
        const struct host_copy *copy = use->storage->host_copy;
        const double seconds = is_repeat(uses, use) ? 0 : fpi_move_seconds(bytes_of(use->storage));
        if (!(copy && copy->is_current) && !use->replaces) moves.down += seconds;
        if (copy && copy->device_is_behind) moves.up += seconds;
    }
    pthread_mutex_unlock(&lock);
    return moves;
}

bool fpi_is_on_host(const struct storage *storage)
{
    pthread_mutex_lock(&lock);
    const struct host_copy *copy = storage->host_copy;
    const bool is_on_host =
        copy && (copy->device_is_behind || (copy->is_current && omp_get_wtime() < copy->last_use + KEPT_SECONDS));
    pthread_mutex_unlock(&lock);
    return is_on_host;
}

void fpi_note_bare_moduli(const struct storage *storage)
{
    pthread_mutex_lock(&lock);
    storage->host_copy->has_bare_moduli = true;
    pthread_mutex_unlock(&lock);
}

fpa_status_t fpi_complete_moduli(struct uses uses)
{
    fpa_status_t status = FPA_OK;
    pthread_mutex_lock(&lock);
    FOR_EACH_USE(use, uses)
    if (status == FPA_OK && use->storage->host_copy && use->storage->host_copy->has_bare_moduli)
        status = update_device(use->storage);
    pthread_mutex_unlock(&lock);
    return status;
}
