/* A libcuda.so.1 whose GPUs run nothing. It describes them, keeps their memory in the host's, and refuses the images
 * and launches that they would.
 *
 *   MOCK_CARDS   names from the catalogue, with commas. "+display" after one gives it a watchdog, and "+prohibited"
 * that compute mode. MOCK_DRIVER  the version, 13000 by default MOCK_INIT    the result of cuInit MOCK_FAULT   an error
 * that the first launch leaves for all later work on its device MOCK_LOG     a file that gets a line for each launch
 */
#include <elf.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>

#include "catalogue.h"
#include "gpu/driver/cuda_abi.h"
#include "mock_log.h"

// NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter): the signatures are NVIDIA's

enum { MOST_DEVICES = 16, SHARED_BY_DEFAULT = 48 << 10, SHARED_UNIT = 256, MOST_THREADS = 1024, ALIGNMENT = 256 };

/* No kernel reads a large array, so it is left as zeros and costs no memory. */
enum { MOST_FILLED_WORDS = 1 << 14 };

static struct CUctx_st {
    const struct model *model;
    bool has_display, is_prohibited;
    _Atomic CUresult fault;
} devices[MOST_DEVICES];
static int device_count;
static _Thread_local CUcontext current;

/* ---- Devices ---- */

CUresult cuDriverGetVersion(int *version)
{
    *version = mock_setting("MOCK_DRIVER", 13000);
    return CUDA_SUCCESS;
}

static const struct model *find_model(const char *name, size_t length)
{
    for (size_t i = 0; i < sizeof catalogue / sizeof *catalogue; i++)
        if (strlen(catalogue[i].name) == length && strncmp(catalogue[i].name, name, length) == 0) return &catalogue[i];
    fprintf(stderr, "MOCK_CARDS: there is no card '%.*s'\n", (int)length, name);
    abort();
}

CUresult cuInit(unsigned flags)
{
    const char *list = getenv("MOCK_CARDS");
    for (device_count = 0; list && *list && device_count < MOST_DEVICES; list += *list == ',') {
        const size_t length = strcspn(list, ",+");
        struct CUctx_st *device = &devices[device_count++];
        device->model = find_model(list, length);
        device->has_display = strncmp(list + length, "+display", strlen("+display")) == 0;
        device->is_prohibited = strncmp(list + length, "+prohibited", strlen("+prohibited")) == 0;
        list += strcspn(list, ",");
    }
    return (CUresult)mock_setting("MOCK_INIT", device_count ? CUDA_SUCCESS : CUDA_ERROR_NO_DEVICE);
}

CUresult cuGetErrorName(CUresult result, const char **name)
{
    *name = "MOCK_ERROR";
    return CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult result, const char **text)
{
    *text = "the mock driver refuses";
    return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count)
{
    *count = device_count;
    return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal)
{
    *device = ordinal;
    return ordinal >= 0 && ordinal < device_count ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuDeviceGetName(char *name, int size, CUdevice device)
{
    snprintf(name, (size_t)size, "Mock %s", devices[device].model->name);
    return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem_v2(size_t *bytes, CUdevice device)
{
    *bytes = (size_t)devices[device].model->gib << 30;
    return CUDA_SUCCESS;
}

static int reserved_shared(const struct model *model)
{
    return model->architecture >= 80 ? 1024 : 0;
}

static int shared_per_block(const struct model *model)
{
    return (model->shared_kib << 10) - reserved_shared(model);
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device)
{
    const struct model *model = devices[device].model;
    const int values[] = {
        [CU_DEVICE_ATTRIBUTE_CLOCK_RATE] = 1000 * model->mhz,
        [CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT] = model->processors,
        [CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT] = devices[device].has_display,
        [CU_DEVICE_ATTRIBUTE_COMPUTE_MODE] = devices[device].is_prohibited ? CU_COMPUTEMODE_PROHIBITED : 0,
        [CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE] = 1000 * model->memory_mhz,
        [CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH] = model->bus_bits,
        [CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE] = model->cache_mib << 20,
        [CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR] = model->threads,
        [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR] = model->architecture / 10,
        [CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR] = model->architecture % 10,
        [CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR] = model->shared_kib << 10,
        [CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO] = model->fp64_ratio,
        [CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN] = shared_per_block(model),
        [CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR] = model->blocks,
        [CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK] = reserved_shared(model),
        [CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED] = 1,
    };
    if (attribute >= sizeof values / sizeof *values) return CUDA_ERROR_INVALID_VALUE;
    *value = values[attribute];
    return CUDA_SUCCESS;
}

/* ---- Contexts ---- */

static CUresult state(void)
{
    return current ? current->fault : CUDA_ERROR_NOT_INITIALIZED;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device)
{
    *context = &devices[device];
    return devices[device].is_prohibited ? CUDA_ERROR_DEVICE_UNAVAILABLE : CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *context)
{
    *context = current;
    return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context)
{
    current = context;
    return CUDA_SUCCESS;
}

CUresult cuCtxGetLimit(size_t *value, CUlimit limit)
{
    *value = 1024;
    return state();
}

/* These have nothing to do, since no work is ever pending. */
#define IDLE(declarator)                                                                                               \
    CUresult declarator                                                                                                \
    {                                                                                                                  \
        return state();                                                                                                \
    }
IDLE(cuCtxSynchronize(void))
IDLE(cuCtxSetLimit(CUlimit limit, size_t value))
IDLE(cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value))
IDLE(cuMemPoolTrimTo(CUmemoryPool pool, size_t bytes))
IDLE(cuStreamSynchronize(CUstream stream))
IDLE(cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags))
IDLE(cuEventDestroy_v2(CUevent event))
IDLE(cuEventRecord(CUevent event, CUstream stream))
IDLE(cuEventSynchronize(CUevent event))

CUresult cuEventCreate(CUevent *event, unsigned flags)
{
    *event = (CUevent)current;
    return state();
}

/* ---- Memory ---- */

static void *on_host(CUdeviceptr address)
{
    return (void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr): CUDA gives addresses as integers
}

CUresult cuMemPoolCreate(CUmemoryPool *pool, const CUmemPoolProps *properties)
{
    *pool = (CUmemoryPool)current;
    return current == &devices[properties->location.id] ? state() : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void *value)
{
    *(cuuint64_t *)value = 0;
    return state();
}

/* A mapping costs nothing until it is touched. Its size goes just before the address. */
CUresult cuMemAlloc_v2(CUdeviceptr *address, size_t bytes)
{
    if (state() != CUDA_SUCCESS) return state();
    size_t *block =
        mmap(NULL, ALIGNMENT + bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (block == MAP_FAILED) return CUDA_ERROR_OUT_OF_MEMORY;
    *block = ALIGNMENT + bytes;
    *address = (uintptr_t)block + ALIGNMENT;
    return CUDA_SUCCESS;
}

CUresult cuMemFree_v2(CUdeviceptr address)
{
    size_t *block = on_host(address - ALIGNMENT);
    munmap(block, *block);
    return state();
}

CUresult cuMemAllocFromPoolAsync(CUdeviceptr *address, size_t bytes, CUmemoryPool pool, CUstream stream)
{
    return pool == (CUmemoryPool)current ? cuMemAlloc_v2(address, bytes) : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream)
{
    return cuMemFree_v2(address);
}

CUresult cuMemHostAlloc(void **address, size_t bytes, unsigned flags)
{
    CUdeviceptr start = 0;
    const CUresult result = cuMemAlloc_v2(&start, bytes);
    *address = on_host(start);
    return result;
}

CUresult cuMemFreeHost(void *address)
{
    return cuMemFree_v2((uintptr_t)address);
}

CUresult cuMemsetD32Async(CUdeviceptr address, unsigned word, size_t words, CUstream stream)
{
    for (size_t i = 0; i < words && words <= MOST_FILLED_WORDS; i++) ((uint32_t *)on_host(address))[i] = word;
    return state();
}

static CUresult copy(void *to, const void *from, size_t bytes)
{
    if (bytes > 0) memcpy(to, from, bytes);
    return state();
}

CUresult cuMemcpyHtoDAsync_v2(CUdeviceptr to, const void *from, size_t bytes, CUstream stream)
{
    return copy(on_host(to), from, bytes);
}

CUresult cuMemcpyDtoHAsync_v2(void *to, CUdeviceptr from, size_t bytes, CUstream stream)
{
    return copy(to, on_host(from), bytes);
}

CUresult cuMemcpyDtoDAsync_v2(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream)
{
    return copy(on_host(to), on_host(from), bytes);
}

/* ---- Kernels ---- */

/* A module is its one function. */
struct CUfunc_st {
    CUcontext context;
    bool is_ptx;
    int architecture;
    int most_threads, least_blocks; /* its launch bounds, which only the mock compiler's images give */
    int most_shared;
    char name[512];
};

/* The number after `label`. */
static int field(const char *text, const char *label)
{
    const char *start = strstr(text, label);
    return start ? (int)strtol(start + strlen(label), NULL, 10) : 0;
}

static void read_image(struct CUfunc_st *function, const char *image)
{
    enum { FIRST_ABI_WITH_SHIFTED_TARGET = 8 };
    if (strncmp(image, ELFMAG, SELFMAG) == 0) {
        const Elf64_Ehdr *header = (const void *)image;
        const int shift = header->e_ident[EI_ABIVERSION] >= FIRST_ABI_WITH_SHIFTED_TARGET ? 8 : 0;
        function->architecture = (int)(header->e_flags >> shift & 0xff);
        strcpy(function->name, "cubin");
    } else if (strncmp(image, "mock ", strlen("mock ")) == 0) {
        function->is_ptx = strstr(image, "compute_") != NULL;
        function->architecture = field(image, function->is_ptx ? "compute_" : "sm_");
        function->most_threads = field(image, "threads=");
        function->least_blocks = field(image, "blocks=");
        snprintf(function->name, sizeof function->name, "%s", strrchr(image, ' ') + 1);
    } else {
        function->is_ptx = true;
        function->architecture = field(image, ".target sm_");
        strcpy(function->name, "ptx");
    }
}

/* Launch bounds beyond an SM's limits are refused, where the assembler would only warn and drop them. */
CUresult cuModuleLoadData(CUmodule *module, const void *image)
{
    if (state() != CUDA_SUCCESS) return state();
    const struct model *model = current->model;
    struct CUfunc_st function = {current, .most_threads = MOST_THREADS, .most_shared = SHARED_BY_DEFAULT};
    read_image(&function, image);
    if (function.architecture > model->architecture ||
        (!function.is_ptx && function.architecture / 10 != model->architecture / 10))
        return CUDA_ERROR_NO_BINARY_FOR_GPU;
    if (function.least_blocks > model->blocks || function.least_blocks * function.most_threads > model->threads)
        return CUDA_ERROR_INVALID_VALUE;
    CUdeviceptr address = 0;
    const CUresult result = cuMemAlloc_v2(&address, sizeof function);
    if (result == CUDA_SUCCESS) *module = memcpy(on_host(address), &function, sizeof function);
    return result;
}

CUresult cuModuleUnload(CUmodule module)
{
    return cuMemFree_v2((uintptr_t)module);
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name)
{
    *function = (CUfunction)module;
    return state();
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function)
{
    *value = 0;
    return state();
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value)
{
    if (value > shared_per_block(function->context->model)) return CUDA_ERROR_INVALID_VALUE;
    function->most_shared = value;
    return state();
}

/* Registers aside. */
CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction function, int threads, size_t shared)
{
    const struct model *model = function->context->model;
    const int bytes = ((int)shared + reserved_shared(model) + SHARED_UNIT - 1) / SHARED_UNIT * SHARED_UNIT;
    *blocks = threads > function->most_threads || (int)shared > function->most_shared ? 0 : model->blocks;
    while (*blocks * threads > model->threads || *blocks * bytes > model->shared_kib << 10) --*blocks;
    return state();
}

CUresult cuLaunchKernel(CUfunction function, unsigned blocks, unsigned blocks_y, unsigned blocks_z, unsigned threads,
                        unsigned threads_y, unsigned threads_z, unsigned shared, CUstream stream, void **parameters,
                        void **extra)
{
    int resident = 0;
    const CUresult result = cuOccupancyMaxActiveBlocksPerMultiprocessor(&resident, function, (int)threads, shared);
    if (result != CUDA_SUCCESS) return result;
    mock_log("launch device=%d kernel=%s blocks=%u threads=%u shared=%u resident=%d\n", (int)(current - devices),
             function->name, blocks, threads, shared, resident);
    if (function->context != current || blocks == 0 || blocks > INT32_MAX || threads == 0 || resident == 0)
        return CUDA_ERROR_INVALID_VALUE;
    current->fault = (CUresult)mock_setting("MOCK_FAULT", CUDA_SUCCESS);
    return CUDA_SUCCESS;
}

// NOLINTEND(misc-unused-parameters, readability-non-const-parameter)
