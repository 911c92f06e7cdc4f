#include "gpu/kernel.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "core/thread.h"
#include "gpu/device.h"
#include "gpu/disk_cache.h"

static atomic_uint compiled_count, read_count;

void fpi_gpu_kernel_counts(unsigned *compiled, unsigned *read)
{
    *compiled = compiled_count;
    *read = read_count;
}

static fpa_status_t load_and_free(struct image *image, const struct plan *plan, void **kernel)
{
    const fpa_status_t status = fpi_driver->load(image, fpi_shared_bytes(plan), kernel);
    free(image->bytes);
    return status;
}

static fpa_status_t build(const char *key, const char *source, const struct plan *plan, void **kernel)
{
    struct image image;
    if (fpi_cache_read(key, &image) && load_and_free(&image, plan, kernel) == FPA_OK) {
        read_count++;
        return FPA_OK;
    }
    FPI_TRY(fpi_driver->compile(source, fpi_card()->architecture, &image));
    compiled_count++;
    fpi_cache_write(key, &image);
    return load_and_free(&image, plan, kernel);
}

fpa_status_t fpi_build_kernel(const char *source, const struct plan *plan, void **kernel)
{
    char compiler[FPI_MESSAGE_SIZE];
    fpi_driver->describe_compiler(fpi_card()->architecture, compiler, sizeof compiler);
    char *key = NULL;
    if (asprintf(&key, "%s\n%s\n%s", compiler, fpi_kernel_digest, source) < 0)
        return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    const fpa_status_t status = build(key, source, plan, kernel);
    free(key);
    return status;
}

/* Entries are only ever added, at the head of a bucket, so a warm call finds its own without a lock. */
struct entry {
    struct recipe recipe;
    int device;
    struct entry *next;
    pthread_mutex_t building;
    void *_Atomic kernel;
};

enum { BUCKETS = 256 };
static struct entry *_Atomic buckets[BUCKETS];
static pthread_mutex_t adding = PTHREAD_MUTEX_INITIALIZER;

static struct entry *search(struct entry *entry, const struct recipe *recipe)
{
    while (entry && (entry->device != fpi_thread.device || memcmp(&entry->recipe, recipe, sizeof *recipe) != 0))
        entry = entry->next;
    return entry;
}

static struct entry *find_or_add(const struct recipe *recipe)
{
    struct entry *_Atomic *bucket =
        &buckets[(recipe->code * 67 + recipe->plan.lanes * 17 + recipe->plan.limbs / 4) % BUCKETS];
    struct entry *entry = search(*bucket, recipe);
    if (entry) return entry;

    pthread_mutex_lock(&adding);
    entry = search(*bucket, recipe);
    if (!entry) {
        entry = malloc(sizeof *entry);
        if (entry) {
            *entry = (struct entry){*recipe, fpi_thread.device, *bucket, PTHREAD_MUTEX_INITIALIZER, NULL};
            *bucket = entry;
        }
    }
    pthread_mutex_unlock(&adding);
    return entry;
}

static fpa_status_t build_entry(struct entry *entry)
{
    char *source = NULL;
    void *kernel = NULL;
    FPI_TRY(fpi_plain_source(&entry->recipe, &source));
    const fpa_status_t status = fpi_build_kernel(source, &entry->recipe.plan, &kernel);
    free(source);
    if (status == FPA_OK) entry->kernel = kernel;
    return status;
}

fpa_status_t fpi_plain_kernel(const struct recipe *recipe, void **kernel)
{
    struct entry *entry = find_or_add(recipe);
    if (!entry) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    fpa_status_t status = FPA_OK;
    if (!entry->kernel) {
        pthread_mutex_lock(&entry->building);
        if (!entry->kernel) status = build_entry(entry);
        pthread_mutex_unlock(&entry->building);
    }
    *kernel = entry->kernel;
    return status;
}
