#include "gpu/jit/kernel.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "core/thread.h"
#include "gpu/driver/files.h"
#include "gpu/jit/disk_cache.h"
#include "gpu/runtime/device.h"

static atomic_uint compiled_count, read_count;

void fpi_gpu_kernel_counts(unsigned *compiled, unsigned *read)
{
    *compiled = compiled_count;
    *read = read_count;
}

static fpa_status_t load_and_free(struct image *image, size_t shared, void **kernel)
{
    const fpa_status_t status = fpi_driver->load(image, shared, kernel);
    free(image->bytes);
    return status;
}

static fpa_status_t build(const char *key, const char *source, size_t shared, void **kernel)
{
    struct image image;
    if (fpi_cache_read(key, &image) && load_and_free(&image, shared, kernel) == FPA_OK) {
        read_count++;
        return FPA_OK;
    }
    FPI_TRY(fpi_driver->compile(source, fpi_card()->architecture, &image));
    compiled_count++;
    fpi_cache_write(key, &image);
    return load_and_free(&image, shared, kernel);
}

/* All that decides an image: the compiler, the included files and the text. The caller frees it. */
static fpa_status_t make_key(const char *source, char **key)
{
    char compiler[FPI_MESSAGE_SIZE];
    fpi_driver->describe_compiler(fpi_card()->architecture, compiler, sizeof compiler);
    struct included included;
    fpi_find_included(&included, source);

    size_t size = strlen(compiler) + 1 + strlen(source) + 1;
    for (int i = 0; i < included.count; i++) size += strlen(included.files[i]->digest) + 1;
    *key = malloc(size);
    if (!*key) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    char *end = stpcpy(stpcpy(*key, compiler), "\n");
    for (int i = 0; i < included.count; i++) end = stpcpy(stpcpy(end, included.files[i]->digest), "\n");
    (void)stpcpy(end, source);
    return FPA_OK;
}

static fpa_status_t build_kernel(const char *source, size_t shared, void **kernel)
{
    char *key = NULL;
    FPI_TRY(make_key(source, &key));
    const fpa_status_t status = build(key, source, shared, kernel);
    free(key);
    return status;
}

/* Kernels are only ever added, at the head of a bucket, so a warm call finds its own without a lock. */
struct cached_kernel {
    struct cached_kernel *next;
    pthread_mutex_t building;
    void *_Atomic kernel;
    int device;
    size_t key_size;
    char key[]; /* a recipe, or else the text */
};

enum { BUCKETS = 1021 };
static struct cached_kernel *_Atomic buckets[BUCKETS];
static pthread_mutex_t adding = PTHREAD_MUTEX_INITIALIZER;

static struct cached_kernel *search(struct cached_kernel *cached, const void *key, size_t size)
{
    while (cached &&
           (cached->device != fpi_thread.device || cached->key_size != size || memcmp(cached->key, key, size) != 0))
        cached = cached->next;
    return cached;
}

static struct cached_kernel *find_or_add(const void *key, size_t size, size_t hash)
{
    struct cached_kernel *_Atomic *bucket = &buckets[hash % BUCKETS];
    struct cached_kernel *cached = search(*bucket, key, size);
    if (cached) return cached;

    pthread_mutex_lock(&adding);
    cached = search(*bucket, key, size);
    if (!cached) {
        cached = malloc(sizeof *cached + size);
        if (cached) {
            *cached = (struct cached_kernel){*bucket, PTHREAD_MUTEX_INITIALIZER, NULL, fpi_thread.device, size};
            memcpy(cached->key, key, size);
            *bucket = cached;
        }
    }
    pthread_mutex_unlock(&adding);
    return cached;
}

/* Makes a key's text, which the caller frees. */
typedef fpa_status_t (*source_maker)(const void *key, char **source);

static fpa_status_t build_cached(struct cached_kernel *cached, const void *key, source_maker make, size_t shared)
{
    char *source = NULL;
    void *kernel = NULL;
    if (make) FPI_TRY(make(key, &source));
    const fpa_status_t status = build_kernel(make ? source : key, shared, &kernel);
    free(source);
    if (status == FPA_OK) cached->kernel = kernel;
    return status;
}

/* Without a maker, the key is the text. */
static fpa_status_t kernel_of(const void *key, size_t size, size_t hash, source_maker make, size_t shared,
                              void **kernel)
{
    struct cached_kernel *cached = find_or_add(key, size, hash);
    if (!cached) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    fpa_status_t status = FPA_OK;
    if (!cached->kernel) {
        pthread_mutex_lock(&cached->building);
        if (!cached->kernel) status = build_cached(cached, key, make, shared);
        pthread_mutex_unlock(&cached->building);
    }
    *kernel = cached->kernel;
    return status;
}

static fpa_status_t make_plain_source(const void *recipe, char **source)
{
    return fpi_plain_source(recipe, source);
}

fpa_status_t fpi_plain_kernel(const struct recipe *recipe, void **kernel)
{
    /* Few recipes share their operation and their width. */
    const int hash = recipe->code + OPCODES * recipe->plan.lanes * recipe->plan.limbs;
    return kernel_of(recipe, sizeof *recipe, (size_t)hash, make_plain_source, fpi_shared_bytes(&recipe->plan), kernel);
}

static fpa_status_t make_grid_source(const void *recipe, char **source)
{
    return fpi_grid_source(recipe, source);
}

fpa_status_t fpi_recipe_kernel(const struct grid_recipe *recipe, void **kernel)
{
    const size_t hash = crc32_z((uLong)recipe->arguments[1], (const Bytef *)recipe->call, strlen(recipe->call));
    return kernel_of(recipe, sizeof *recipe, hash, make_grid_source, fpi_card()->shared_per_block, kernel);
}

fpa_status_t fpi_text_kernel(const char *source, size_t shared, void **kernel)
{
    const size_t size = strlen(source) + 1;
    return kernel_of(source, size, crc32_z(0, (const Bytef *)source, size), NULL, shared, kernel);
}
