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
    char key[]; /* a plain call's recipe, or else the text */
};

enum { BUCKETS = 1024 };
static struct cached_kernel *_Atomic buckets[BUCKETS];
static pthread_mutex_t adding = PTHREAD_MUTEX_INITIALIZER;

static struct cached_kernel *search(struct cached_kernel *cached, const void *key, size_t size)
{
    while (cached &&
           (cached->device != fpi_thread.device || cached->key_size != size || memcmp(cached->key, key, size) != 0))
        cached = cached->next;
    return cached;
}

static struct cached_kernel *find_or_add(const void *key, size_t size)
{
    struct cached_kernel *_Atomic *bucket = &buckets[crc32_z(0, key, size) % BUCKETS];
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

/* From a recipe if there is one, and otherwise from the key as its text. */
static fpa_status_t build_cached(struct cached_kernel *cached, const struct recipe *recipe, size_t shared)
{
    char *source = NULL;
    void *kernel = NULL;
    if (recipe) FPI_TRY(fpi_plain_source(recipe, &source));
    const fpa_status_t status = build_kernel(recipe ? source : cached->key, shared, &kernel);
    free(source);
    if (status == FPA_OK) cached->kernel = kernel;
    return status;
}

static fpa_status_t kernel_of(struct cached_kernel *cached, const struct recipe *recipe, size_t shared, void **kernel)
{
    if (!cached) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    fpa_status_t status = FPA_OK;
    if (!cached->kernel) {
        pthread_mutex_lock(&cached->building);
        if (!cached->kernel) status = build_cached(cached, recipe, shared);
        pthread_mutex_unlock(&cached->building);
    }
    *kernel = cached->kernel;
    return status;
}

fpa_status_t fpi_plain_kernel(const struct recipe *recipe, void **kernel)
{
    return kernel_of(find_or_add(recipe, sizeof *recipe), recipe, fpi_shared_bytes(&recipe->plan), kernel);
}

fpa_status_t fpi_text_kernel(const char *source, size_t shared, void **kernel)
{
    return kernel_of(find_or_add(source, strlen(source) + 1), NULL, shared, kernel);
}
