#include "refusals/fault.h"

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>

#include "gpu/runtime/device.h"

enum { MOST_BLOCKS = 4096 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool is_planted;
static enum fault planted;
static int steps_left;
static void *blocks[MOST_BLOCKS];
static size_t block_count;

/* The driver's own use of the heap is not the library's. */
static _Thread_local bool in_driver;

static bool fails(enum fault fault)
{
    pthread_mutex_lock(&lock);
    const bool is_hit = is_planted && !in_driver && fault == planted && --steps_left == 0;
    pthread_mutex_unlock(&lock);
    if (is_hit) errno = ENOMEM;
    return is_hit;
}

static void *note(void *block)
{
    pthread_mutex_lock(&lock);
    if (block && is_planted && !in_driver && block_count < MOST_BLOCKS) blocks[block_count++] = block;
    pthread_mutex_unlock(&lock);
    return block;
}

static void forget(const void *block)
{
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < block_count; i++)
        if (blocks[i] == block) blocks[i] = blocks[--block_count];
    pthread_mutex_unlock(&lock);
}

/* ---- The host ---- */

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void *__real_aligned_alloc(size_t alignment, size_t size);
int __real_posix_memalign(void **block, size_t alignment, size_t size);
FILE *__real_open_memstream(char **text, size_t *size);
void __real_free(void *block);

void *__wrap_malloc(size_t size)
{
    return fails(NO_MEMORY) ? NULL : note(__real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size)
{
    return fails(NO_MEMORY) ? NULL : note(__real_calloc(count, size));
}

void *__wrap_realloc(void *block, size_t size)
{
    if (fails(NO_MEMORY)) return NULL;
    forget(block);
    return note(__real_realloc(block, size));
}

void *__wrap_aligned_alloc(size_t alignment, size_t size)
{
    return fails(NO_MEMORY) ? NULL : note(__real_aligned_alloc(alignment, size));
}

int __wrap_posix_memalign(void **block, size_t alignment, size_t size)
{
    const int error = fails(NO_MEMORY) ? ENOMEM : __real_posix_memalign(block, alignment, size);
    if (!error) note(*block);
    return error;
}

FILE *__wrap_open_memstream(char **text, size_t *size)
{
    return fails(NO_MEMORY) ? NULL : __real_open_memstream(text, size);
}

int __wrap_asprintf(char **text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = fails(NO_MEMORY) ? -1 : vasprintf(text, format, arguments);
    va_end(arguments);
    if (length >= 0) note(*text);
    return length;
}

void __wrap_free(void *block)
{
    forget(block);
    __real_free(block);
}

/* ---- The device ---- */

static const struct driver *real;

/* Returns from a function of the driver. */
#define FAIL_OR(fault, call)                                                                                           \
    if (fails(fault)) return FPI_FAIL((fault) == NO_MEMORY ? FPA_ENOMEM : FPA_EDEVICE, "a planted fault");             \
    in_driver = true;                                                                                                  \
    const fpa_status_t status = real->call;                                                                            \
    in_driver = false;                                                                                                 \
    return status

static fpa_status_t allocate_unnoted(void **address, size_t bytes, void *stream)
{
    FAIL_OR(NO_MEMORY, allocate(address, bytes, stream));
}

static fpa_status_t allocate(void **address, size_t bytes, void *stream)
{
    FPI_TRY(allocate_unnoted(address, bytes, stream));
    note(*address);
    return FPA_OK;
}

static void release(void *address, void *stream)
{
    forget(address);
    real->release(address, stream);
}

static fpa_status_t allocate_pinned(void **address, size_t bytes)
{
    FAIL_OR(NO_MEMORY, allocate_pinned(address, bytes));
}

static fpa_status_t compile(const char *source, int architecture, struct image *image)
{
    FAIL_OR(NO_LAUNCH, compile(source, architecture, image));
}

static fpa_status_t load(const struct image *image, size_t shared, void **kernel)
{
    FAIL_OR(NO_LAUNCH, load(image, shared, kernel));
}

static fpa_status_t launch(void *kernel, unsigned grid, unsigned threads, size_t shared, const void *parameter,
                           void *stream)
{
    FAIL_OR(NO_LAUNCH, launch(kernel, grid, threads, shared, parameter, stream));
}

static fpa_status_t fill(void *address, uint32_t word, size_t words, void *stream)
{
    FAIL_OR(NO_LAUNCH, fill(address, word, words, stream));
}

static fpa_status_t copy_to_device(void *device, const void *pinned, size_t bytes, void *stream)
{
    FAIL_OR(NO_LAUNCH, copy_to_device(device, pinned, bytes, stream));
}

static fpa_status_t copy_to_host(void *pinned, const void *device, size_t bytes, void *stream)
{
    FAIL_OR(NO_LAUNCH, copy_to_host(pinned, device, bytes, stream));
}

static fpa_status_t multiply_matrices(const struct matrix_product *product, void *stream)
{
    FAIL_OR(NO_LAUNCH, multiply_matrices(product, stream));
}

static fpa_status_t wait_stream(void *stream)
{
    FAIL_OR(NO_LAUNCH, wait_stream(stream));
}

static fpa_status_t wait_event(void *event)
{
    FAIL_OR(NO_LAUNCH, wait_event(event));
}

static fpa_status_t create_event(void **event)
{
    FAIL_OR(NO_MEMORY, create_event(event));
}

static fpa_status_t record_event(void *event, void *stream)
{
    FAIL_OR(NO_LAUNCH, record_event(event, stream));
}

static void wrap_driver(void)
{
    static struct driver wrapper;
    if (!fpi_driver || fpi_driver == &wrapper) return;
    real = fpi_driver;
    wrapper = *real;
    wrapper.allocate = allocate;
    wrapper.release = release;
    wrapper.allocate_pinned = allocate_pinned;
    wrapper.compile = compile;
    wrapper.load = load;
    wrapper.launch = launch;
    wrapper.fill = fill;
    wrapper.copy_to_device = copy_to_device;
    wrapper.copy_to_host = copy_to_host;
    wrapper.multiply_matrices = multiply_matrices;
    wrapper.wait_stream = wait_stream;
    wrapper.wait_event = wait_event;
    wrapper.create_event = create_event;
    wrapper.record_event = record_event;
    fpi_driver = &wrapper;
}

void plant_fault(enum fault fault, int number)
{
    wrap_driver();
    planted = fault;
    steps_left = number;
    is_planted = true;
}

bool end_fault(void)
{
    is_planted = false;
    return steps_left <= 0;
}

size_t take_leaks(void)
{
    const size_t leaks = block_count;
    block_count = 0;
    return leaks;
}
