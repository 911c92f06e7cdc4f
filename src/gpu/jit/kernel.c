#include "gpu/jit/kernel.h"

#include <omp.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "core/log.h"
#include "core/thread.h"
#include "gpu/jit/disk_cache.h"
#include "gpu/jit/key.h"
#include "gpu/runtime/nvtx.h"

_Thread_local struct attempt *fpi_attempt;

static atomic_uint compiled_count, read_count;

void fpi_gpu_kernel_counts(unsigned *compiled, unsigned *read)
{
    *compiled = compiled_count;
    *read = read_count;
}

/* What a lookup says of a kernel. */
struct request {
    const void *identity; /* a recipe, or else the text */
    size_t size, hash, shared;
    const char *name; /* of a text */

    /* For a recipe. The caller frees the text. */
    fpa_status_t (*describe)(const void *recipe, char name[KERNEL_NAME_SIZE], char **source);
};

/* ---- The kernels of this process ---- */

/* Kernels are only ever added, at the head of a bucket, so a warm call finds its own without a lock. */
struct cached_kernel {
    struct cached_kernel *next;
    void *_Atomic kernel;
    int device;
    size_t size;

    pthread_mutex_t building; /* for the rest */
    bool is_ordered;
    struct order order;
    char *refusal; /* the compiler's, during an attempt */
    char name[KERNEL_NAME_SIZE];

    char identity[];
};

enum { BUCKETS = 1021 };
static struct cached_kernel *_Atomic buckets[BUCKETS];
static pthread_mutex_t adding = PTHREAD_MUTEX_INITIALIZER;

static struct cached_kernel *search(const struct request *request)
{
    struct cached_kernel *cached = buckets[request->hash % BUCKETS];
    while (cached && (cached->device != fpi_thread.device || cached->size != request->size ||
                      memcmp(cached->identity, request->identity, request->size) != 0))
        cached = cached->next;
    return cached;
}

static struct cached_kernel *find_or_add(const struct request *request)
{
    struct cached_kernel *cached = search(request);
    if (cached) return cached;

    struct cached_kernel *_Atomic *bucket = &buckets[request->hash % BUCKETS];
    pthread_mutex_lock(&adding);
    cached = search(request);
    if (!cached) {
        cached = malloc(sizeof *cached + request->size);
        if (cached) {
            *cached = (struct cached_kernel){*bucket, NULL, fpi_thread.device, request->size,
                                             .building = PTHREAD_MUTEX_INITIALIZER};
            memcpy(cached->identity, request->identity, request->size);
            *bucket = cached;
        }
    }
    pthread_mutex_unlock(&adding);
    return cached;
}

/* ---- Building ---- */

static bool may_turn_back(void)
{
    return fpi_attempt && !fpi_attempt->has_written;
}

/* Frees the image. */
static fpa_status_t load(struct cached_kernel *cached, struct image *image, size_t shared)
{
    void *kernel = NULL;
    const fpa_status_t status = fpi_driver->load(image, shared, &kernel);
    free(image->bytes);
    image->bytes = NULL;
    if (status == FPA_OK) cached->kernel = kernel;
    return status;
}

static fpa_status_t compile(struct cached_kernel *cached, const char *key, const char *source, size_t shared)
{
    const double start = omp_get_wtime();
    struct image image;
    const fpa_status_t status = fpi_driver->compile(source, fpi_card()->architecture, &image);
    fpi_count_in_log(SECONDS_WAITED, omp_get_wtime() - start);
    if (status != FPA_OK) {
        if (may_turn_back()) cached->refusal = strdup(fpi_cause());
        return status;
    }
    fpi_log("compiled while the call waited, in %.2f s: %s", omp_get_wtime() - start, cached->name);
    fpi_count_in_log(KERNELS_COMPILED, 1);
    compiled_count++;
    fpi_cache_write(key, &image);
    return load(cached, &image, shared);
}

static fpa_status_t build_from(struct cached_kernel *cached, const char *key, const char *source, size_t shared)
{
    struct image image;
    if (fpi_cache_read(key, &image) && load(cached, &image, shared) == FPA_OK) {
        fpi_count_in_log(KERNELS_READ, 1);
        read_count++;
        return FPA_OK;
    }
    if (may_turn_back() && !cached->is_ordered &&
        fpi_place_order(&cached->order, cached->name, key, source, fpi_card()->architecture)) {
        cached->is_ordered = true;
        return FPI_NOT_READY;
    }
    return compile(cached, key, source, shared);
}

/* A kernel that the helper has failed to make is compiled here, which also finds the cause. */
static fpa_status_t build(struct cached_kernel *cached, const struct request *request)
{
    if (cached->is_ordered && !cached->order.is_done) return FPI_NOT_READY;
    if (cached->order.image.bytes && load(cached, &cached->order.image, request->shared) == FPA_OK) return FPA_OK;
    if (cached->refusal && may_turn_back()) return FPI_FAIL(FPA_EDEVICE, "%s", cached->refusal);

    char *made = NULL, *key = NULL;
    char name[KERNEL_NAME_SIZE];
    if (request->describe) FPI_TRY(request->describe(request->identity, name, &made));
    if (!cached->name[0]) (void)snprintf(cached->name, sizeof cached->name, "%s", made ? name : request->name);
    const char *source = made ? made : request->identity;
    fpa_status_t status = fpi_make_key(fpi_driver, fpi_card()->architecture, source, &key);
    if (status == FPA_OK) status = build_from(cached, key, source, request->shared);
    free(key);
    free(made);
    return status;
}

static void note_missing(struct awaited *missing, struct order *order)
{
    for (int i = 0; i < missing->count; i++)
        if (missing->orders[i] == order) return;
    if (missing->count < MOST_AWAITED) missing->orders[missing->count++] = order;
}

static fpa_status_t obtain(struct cached_kernel *cached, const struct request *request)
{
    for (;;) {
        pthread_mutex_lock(&cached->building);
        const fpa_status_t status = cached->kernel ? FPA_OK : build(cached, request);
        if (status != FPA_OK && cached->refusal && may_turn_back()) fpi_attempt->is_beyond_gpu = true;
        pthread_mutex_unlock(&cached->building);
        if (status != FPI_NOT_READY) return status;
        if (may_turn_back()) {
            note_missing(&fpi_attempt->missing, &cached->order);
            return status;
        }
        fpi_log("a call that has begun on the GPU waits for a further kernel: %s", cached->name);
        fpi_wait_for_orders(&(struct awaited){1, .orders = {&cached->order}});
    }
}

static fpa_status_t kernel_of(const struct request *request, void **kernel)
{
    struct cached_kernel *cached = find_or_add(request);
    if (!cached) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    if (!cached->kernel) FPI_TRY(obtain(cached, request));
    *kernel = cached->kernel;
    return FPA_OK;
}

/* ---- Lookups ---- */

static fpa_status_t describe_plain(const void *identity, char name[KERNEL_NAME_SIZE], char **source)
{
    const struct recipe *recipe = identity;
    fpi_name_kernel(name, KERNEL_NAME_SIZE, fpi_operations[recipe->code].name, &recipe->plan);
    return fpi_plain_source(recipe, source);
}

static struct request plain_request(const struct recipe *recipe)
{
    /* Few recipes share their operation and their width. */
    const int hash = recipe->code + OPCODES * recipe->plan.lanes * recipe->plan.limbs;
    return (struct request){recipe, sizeof *recipe, (size_t)hash, fpi_shared_bytes(&recipe->plan),
                            NULL,   describe_plain};
}

fpa_status_t fpi_plain_kernel(const struct recipe *recipe, void **kernel)
{
    const struct request request = plain_request(recipe);
    return kernel_of(&request, kernel);
}

bool fpi_has_plain_kernel(const struct recipe *recipe)
{
    const struct request request = plain_request(recipe);
    const struct cached_kernel *cached = search(&request);
    return cached && cached->kernel;
}

static fpa_status_t describe_grid(const void *recipe, char name[KERNEL_NAME_SIZE], char **source)
{
    fpi_grid_call(recipe, name, KERNEL_NAME_SIZE);
    return fpi_grid_source(recipe, source);
}

fpa_status_t fpi_recipe_kernel(const struct grid_recipe *recipe, void **kernel)
{
    const size_t hash = crc32_z((uLong)recipe->arguments[1], (const Bytef *)recipe->call, strlen(recipe->call));
    return kernel_of(&(struct request){recipe, sizeof *recipe, hash, fpi_card()->shared_per_block, NULL, describe_grid},
                     kernel);
}

fpa_status_t fpi_text_kernel(const char *name, const char *source, size_t shared, void **kernel)
{
    const size_t size = strlen(source) + 1;
    return kernel_of(&(struct request){source, size, crc32_z(0, (const Bytef *)source, size), shared, name, NULL},
                     kernel);
}

/* ---- Launches ---- */

static const char *name_of(const void *kernel)
{
    for (int i = 0; i < BUCKETS; i++)
        for (const struct cached_kernel *cached = buckets[i]; cached; cached = cached->next)
            if (cached->kernel == kernel) return cached->name;
    return "fpa";
}

fpa_status_t fpi_launch_kernel(void *kernel, unsigned blocks, unsigned threads, size_t shared, const void *parameter)
{
    struct attempt *attempt = fpi_attempt;
    if (attempt && attempt->is_rehearsal) return FPI_NOT_READY;
    if (attempt) attempt->has_written |= !attempt->may_restart;
    fpi_count_in_log(LAUNCHES, 1);
    const bool is_named = fpi_has_profiler();
    if (is_named) fpi_push_range(name_of(kernel));
    const fpa_status_t status = fpi_driver->launch(kernel, blocks, threads, shared, parameter, fpi_thread.stream);
    if (is_named) fpi_pop_range();
    return status;
}
