/* struct driver on CUDA's driver API. It works in each device's primary context, which the caller's own CUDA code
 * shares. */
#include <pthread.h>
#include <stdatomic.h>

#include "gpu/driver/attributes.h"
#include "gpu/driver/cublas.h"
#include "gpu/driver/driver.h"
#include "gpu/driver/libcuda.h"
#include "gpu/driver/nvrtc.h"
#include "gpu/driver/selection.h"

/* A memory pool keeps up to 1 / IDLE_SHARE of the GPU's memory idle, for the next calls' scratch. */
enum { IDLE_SHARE = 16 };

/* A kernel must ask in advance for more shared memory than this. */
enum { SHARED_BY_DEFAULT = 48 << 10 };

struct device {
    CUdevice handle;
    size_t memory;
    CUmemoryPool pool; /* null if the GPU has no memory pools */
    struct cublas_state cublas;
    atomic_size_t wanted_idle;  /* the extra idle bytes that keep_idle asked for */
    _Atomic(CUcontext) context; /* null until the device is first entered; set after the pool */
};

static const struct libcuda *const cuda = &fpi_libcuda;
static struct selection selection;
static struct device devices[MOST_CARDS];
static int device_count;
static pthread_mutex_t retaining = PTHREAD_MUTEX_INITIALIZER;
static bool forked;
static char version_line[64];

static fpa_status_t check(CUresult result, const char *action)
{
    return fpi_libcuda_check(result, action);
}

/* ---- Devices ---- */

static fpa_status_t check_device(int device)
{
    if (device >= 0 && device < device_count) return FPA_OK;
    return FPI_FAIL(FPA_EDEVICE, "there is no device %d among the %d", device, device_count);
}

static fpa_status_t describe(int index, struct card *card)
{
    FPI_TRY(check_device(index));
    *card = selection.cards[index].card;
    return FPA_OK;
}

static void note_fork(void)
{
    forked = true;
}

static fpa_status_t open_cuda(int *count)
{
    int major, minor;
    FPI_TRY(fpi_select_cards(&selection));
    FPI_TRY(fpi_nvrtc_version(&major, &minor));
    (void)snprintf(version_line, sizeof version_line, "driver for CUDA %d.%d, NVRTC %d.%d",
                   fpi_libcuda_version() / 1000, fpi_libcuda_version() % 1000 / 10, major, minor);
    for (int i = 0; i < selection.count; i++) {
        devices[i].handle = selection.cards[i].handle;
        devices[i].memory = selection.cards[i].card.memory;
    }
    (void)pthread_atfork(NULL, NULL, note_fork);
    *count = device_count = selection.count;
    return FPA_OK;
}

static const char *left_out(void)
{
    return selection.left_out[0] ? selection.left_out : NULL;
}

static const char *versions(void)
{
    return version_line;
}

/* ---- Contexts ---- */

/* The pool is the library's own, so that its settings do not touch the caller's cudaMallocAsync. */
static CUmemoryPool create_pool(const struct device *device)
{
    const CUmemPoolProps properties = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                                       .location = {.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = device->handle}};
    int supported;
    CUmemoryPool pool;
    if (fpi_query_attribute(device->handle, CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED, &supported) != FPA_OK ||
        !supported)
        return NULL;
    return cuda->pool_create(&pool, &properties) == CUDA_SUCCESS ? pool : NULL;
}

/* Retains the primary context for the life of the process. The thread's current context is left as `caller`. */
static fpa_status_t retain(struct device *device, CUcontext caller)
{
    if (device->context) return FPA_OK;
    CUcontext context;
    FPI_TRY(check(cuda->context_retain(&context, device->handle), "open the card"));
    FPI_TRY(check(cuda->context_set(context), "open the card"));
    device->pool = create_pool(device);
    device->context = context;
    return check(cuda->context_set(caller), "restore the caller's context");
}

/* `enter` saves this address if the context was current already. Null cannot mean that, since it is "no context". */
static char unchanged;

static fpa_status_t enter(int index, void **saved)
{
    if (forked) return FPI_FAIL(FPA_EDEVICE, "a process cannot use the GPU if its parent did before the fork");
    FPI_TRY(check_device(index));
    struct device *device = &devices[index];
    CUcontext caller;
    FPI_TRY(check(cuda->context_get(&caller), "find the current context"));
    if (!device->context) {
        pthread_mutex_lock(&retaining);
        const fpa_status_t status = retain(device, caller);
        pthread_mutex_unlock(&retaining);
        FPI_TRY(status);
    }
    if (caller == device->context) {
        *saved = &unchanged;
        return FPA_OK;
    }
    *saved = caller;
    return check(cuda->context_set(device->context), "enter the card's context");
}

static void leave(void *saved)
{
    if (saved != &unchanged) (void)cuda->context_set(saved);
}

static struct device *entered_device(void)
{
    CUcontext current;
    if (cuda->context_get(&current) != CUDA_SUCCESS || !current) return NULL;
    for (int i = 0; i < device_count; i++)
        if (devices[i].context == current) return &devices[i];
    return NULL;
}

/* ---- Memory ---- */

static CUdeviceptr on_device(const void *address)
{
    return (CUdeviceptr)(uintptr_t)address;
}

static CUresult allocate_pooled(CUmemoryPool pool, CUdeviceptr *pointer, size_t bytes, CUstream stream)
{
    CUresult result = cuda->pool_allocate(pointer, bytes, pool, stream);
    if (result != CUDA_ERROR_OUT_OF_MEMORY) return result;

    /* Frees may be pending on other streams, and what the pool holds idle may be in pieces too small. */
    result = cuda->context_wait();
    if (result == CUDA_SUCCESS) result = cuda->pool_trim(pool, 0);
    return result == CUDA_SUCCESS ? cuda->pool_allocate(pointer, bytes, pool, stream) : result;
}

static fpa_status_t allocate(void **address, size_t bytes, void *stream)
{
    const struct device *device = entered_device();
    if (!device) return FPI_FAIL(FPA_EDEVICE, "the thread has entered no device");
    if (bytes == 0) bytes = 1;

    CUdeviceptr pointer = 0;
    CUresult result = CUDA_ERROR_OUT_OF_MEMORY;
    if (bytes <= device->memory)
        result = device->pool ? allocate_pooled(device->pool, &pointer, bytes, stream)
                              : cuda->plain_allocate(&pointer, bytes);
    if (result == CUDA_ERROR_OUT_OF_MEMORY)
        return FPI_FAIL(FPA_ENOMEM, "no room for %zu bytes on the card, which has %zu in all", bytes, device->memory);
    FPI_TRY(check(result, "allocate on the card"));
    *address = (void *)(uintptr_t)pointer; // NOLINT(performance-no-int-to-ptr): CUDA gives addresses as integers
    return FPA_OK;
}

/* At each synchronisation the pool releases idle memory until its total is within its threshold. That total includes
 * the memory in use, so the threshold must follow it, or large arrays would leave no scratch to be reused. */
static void limit_idle_memory(const struct device *device)
{
    cuuint64_t used;
    if (cuda->pool_get(device->pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT, &used) != CUDA_SUCCESS) return;
    cuuint64_t threshold = used + device->memory / IDLE_SHARE + device->wanted_idle;
    (void)cuda->pool_set(device->pool, CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, &threshold);
}

static void keep_idle(size_t bytes)
{
    struct device *device = entered_device();
    if (device && (bytes == 0 || bytes > device->wanted_idle)) device->wanted_idle = bytes;
}

static void release(void *address, void *stream)
{
    const struct device *device = entered_device();
    if (!address || !device) return;
    if (device->pool) {
        (void)cuda->pool_free(on_device(address), stream);
        limit_idle_memory(device);
    } else {
        (void)cuda->stream_wait(stream);
        (void)cuda->plain_free(on_device(address));
    }
}

static fpa_status_t fill(void *address, uint32_t word, size_t words, void *stream)
{
    return check(cuda->fill(on_device(address), word, words, stream), "fill memory on the card");
}

static fpa_status_t allocate_pinned(void **address, size_t bytes)
{
    return check(cuda->pinned_allocate(address, bytes ? bytes : 1, CU_MEMHOSTALLOC_PORTABLE), "pin host memory");
}

static void release_pinned(void *address)
{
    if (address) (void)cuda->pinned_free(address);
}

static fpa_status_t copy_to_device(void *device, const void *pinned, size_t bytes, void *stream)
{
    return check(cuda->copy_to_device(on_device(device), pinned, bytes, stream), "copy to the card");
}

static fpa_status_t copy_to_host(void *pinned, const void *device, size_t bytes, void *stream)
{
    return check(cuda->copy_to_host(pinned, on_device(device), bytes, stream), "copy from the card");
}

static fpa_status_t copy_on_device(void *to, const void *from, size_t bytes, void *stream)
{
    return check(cuda->copy_on_device(on_device(to), on_device(from), bytes, stream), "copy within the card");
}

/* ---- Kernels ---- */

static fpa_status_t load(const struct image *image, size_t shared, void **kernel)
{
    CUmodule module;
    CUfunction function;
    FPI_TRY(check(cuda->module_load(&module, image->bytes), "load a kernel"));
    fpa_status_t status = check(cuda->module_function(&function, module, "fpa_kernel"), "load a kernel");
    if (status == FPA_OK && shared > SHARED_BY_DEFAULT)
        status = check(cuda->function_set(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, (int)shared),
                       "give a kernel its shared memory");
    if (status == FPA_OK)
        *kernel = function;
    else
        (void)cuda->module_unload(module);
    return status;
}

static fpa_status_t count_resident_blocks(void *kernel, unsigned threads, size_t shared, int *blocks)
{
    FPI_TRY(check(cuda->resident_blocks(blocks, kernel, (int)threads, shared), "count a kernel's blocks"));
    return *blocks > 0 ? FPA_OK : FPI_FAIL(FPA_EDEVICE, "a block of %u threads does not fit the card", threads);
}

static fpa_status_t measure_frame(void *kernel, size_t *bytes)
{
    int frame = 0;
    FPI_TRY(check(cuda->function_get(&frame, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, kernel), "measure a kernel's frame"));
    *bytes = (size_t)frame;
    return FPA_OK;
}

static fpa_status_t reserve_stack(size_t bytes)
{
    size_t now = 0;
    FPI_TRY(check(cuda->limit_get(&now, CU_LIMIT_STACK_SIZE), "reserve a kernel's stack"));
    return now >= bytes ? FPA_OK : check(cuda->limit_set(CU_LIMIT_STACK_SIZE, bytes), "reserve a kernel's stack");
}

static fpa_status_t launch(void *kernel, unsigned blocks, unsigned threads, size_t shared, const void *parameter,
                           void *stream)
{
    void *parameters[] = {(void *)parameter};
    return check(cuda->launch(kernel, blocks, 1, 1, threads, 1, 1, (unsigned)shared, stream, parameters, NULL),
                 "launch a kernel");
}

static fpa_status_t find_matrix_library(void)
{
    int oldest = selection.cards[0].card.architecture;
    for (int i = 1; i < device_count; i++)
        if (selection.cards[i].card.architecture < oldest) oldest = selection.cards[i].card.architecture;
    return fpi_cublas_find(oldest);
}

static fpa_status_t multiply_matrices(const struct matrix_product *product, void *stream)
{
    struct device *device = entered_device();
    if (!device) return FPI_FAIL(FPA_EDEVICE, "the thread has entered no device");
    FPI_TRY(find_matrix_library());
    return fpi_cublas_multiply(&device->cublas, product, stream);
}

/* ---- Synchronisation ---- */

static fpa_status_t wait_stream(void *stream)
{
    return check(cuda->stream_wait(stream), "finish the card's work");
}

static fpa_status_t wait_device(void)
{
    return check(cuda->context_wait(), "finish the card's work");
}

static fpa_status_t create_event(void **event)
{
    CUevent created;
    FPI_TRY(check(cuda->event_create(&created, CU_EVENT_DISABLE_TIMING), "create an event"));
    *event = created;
    return FPA_OK;
}

static void destroy_event(void *event)
{
    if (event) (void)cuda->event_destroy(event);
}

static fpa_status_t record_event(void *event, void *stream)
{
    return check(cuda->event_record(event, stream), "record an event");
}

static fpa_status_t order_after(void *stream, void *event)
{
    return check(cuda->stream_order_after(stream, event, 0), "order two streams");
}

static fpa_status_t wait_event(void *event)
{
    return check(cuda->event_wait(event), "finish the card's work");
}

const struct driver fpi_cuda_driver = {
    .name = "cuda",
    .open = open_cuda,
    .left_out = left_out,
    .describe = describe,
    .versions = versions,
    .compiler_path = fpi_nvrtc_path,
    .open_compiler = fpi_nvrtc_open,
    .describe_compiler = fpi_nvrtc_describe,
    .compile = fpi_nvrtc_compile,
    .enter = enter,
    .leave = leave,
    .allocate = allocate,
    .release = release,
    .keep_idle = keep_idle,
    .fill = fill,
    .allocate_pinned = allocate_pinned,
    .release_pinned = release_pinned,
    .copy_to_device = copy_to_device,
    .copy_to_host = copy_to_host,
    .copy_on_device = copy_on_device,
    .load = load,
    .count_resident_blocks = count_resident_blocks,
    .measure_frame = measure_frame,
    .reserve_stack = reserve_stack,
    .launch = launch,
    .find_matrix_library = find_matrix_library,
    .multiply_matrices = multiply_matrices,
    .wait_stream = wait_stream,
    .wait_device = wait_device,
    .create_event = create_event,
    .destroy_event = destroy_event,
    .record_event = record_event,
    .order_after = order_after,
    .wait_event = wait_event,
};
