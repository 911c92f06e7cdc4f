/* The emulator as a driver. Device memory is the heap, and all work is done before its call returns, so streams and
 * events have nothing to order. It is as strict as the card about entering a device and about a launch's shape. */
#include <malloc.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "compiler.h"
#include "processor.h"

enum { DEVICES = 2, PROCESSORS = 2, MOST_SHARED_KIB = 227, CACHE = 1 << 20, ALIGNMENT = 256 };
enum { THREADS_PER_PROCESSOR = 2048, BLOCKS_PER_PROCESSOR = 32 };

/* Of both cards together, and again of pinned memory. */
static const size_t capacity = (size_t)4 << 30;
static atomic_size_t device_bytes, pinned_bytes;

static int architecture = 90;

/* The KiB of shared memory of an SM, or 0 if the planner is not told its limits. */
static int shared_kib;

/* The address that stands for a device's context. */
static char contexts[DEVICES];
static _Thread_local void *current_context;

struct kernel {
    const struct emulated_kernel *code;
    size_t shared;
    struct kernel *next;
};

/* Loaded kernels are never freed. The list shows a leak checker that this is meant. */
static _Atomic(struct kernel *) kernels;

static size_t shared_per_block(void)
{
    return (size_t)(shared_kib ? shared_kib : MOST_SHARED_KIB) << 10;
}

static fpa_status_t read_setting(const char *variable, int least, int most, const char *example, int *value)
{
    const char *text = getenv(variable);
    if (!text || !*text) return FPA_OK;
    char *end;
    const long number = strtol(text, &end, 10);
    if (*end || number < least || number > most)
        return FPI_FAIL(FPA_EDEVICE, "%s is \"%s\"; give a number such as %s", variable, text, example);
    *value = (int)number;
    return FPA_OK;
}

static fpa_status_t open_emulator(int *devices)
{
    FPI_TRY(read_setting("FPA_EMULATOR_ARCH", 50, 999, "90 for sm_90", &architecture));
    FPI_TRY(read_setting("FPA_EMULATOR_SHARED", 48, MOST_SHARED_KIB, "64 for 64 KiB", &shared_kib));
    FPI_TRY(fpi_host_compiler_find());
    *devices = DEVICES;
    return FPA_OK;
}

static const char *left_out(void)
{
    return NULL;
}

static fpa_status_t check_device(int device)
{
    return device >= 0 && device < DEVICES ? FPA_OK : FPI_FAIL(FPA_EDEVICE, "the emulator has no device %d", device);
}

static fpa_status_t describe(int device, struct card *card)
{
    FPI_TRY(check_device(device));
    const char *watchdog = getenv("FPA_EMULATOR_WATCHDOG");
    *card = (struct card){.architecture = architecture,
                          .processors = PROCESSORS,
                          .memory = capacity,
                          .cache = CACHE,
                          .shared_per_block = shared_per_block(),
                          .shared_per_processor = (size_t)shared_kib << 10,
                          .threads_per_processor = THREADS_PER_PROCESSOR,
                          .blocks_per_processor = BLOCKS_PER_PROCESSOR,
                          .has_watchdog = watchdog && strcmp(watchdog, "1") == 0};
    (void)snprintf(card->name, sizeof card->name, "Emulated card %d", device);
    return FPA_OK;
}

static fpa_status_t enter(int device, void **saved)
{
    FPI_TRY(check_device(device));
    *saved = current_context;
    current_context = &contexts[device];
    return FPA_OK;
}

static void leave(void *saved)
{
    current_context = saved;
}

static fpa_status_t check_entered(void)
{
    return current_context ? FPA_OK : FPI_FAIL(FPA_EDEVICE, "the thread has entered no device");
}

/* ---- Memory ---- */

/* The block has the exact size, so that AddressSanitizer sees an overrun. */
static fpa_status_t allocate_ones(atomic_size_t *in_use, void **address, size_t bytes)
{
    FPI_TRY(check_entered());
    if (bytes > capacity || *in_use + bytes > capacity || posix_memalign(address, ALIGNMENT, bytes ? bytes : 1) != 0)
        return FPI_FAIL(FPA_ENOMEM, "the emulated card has no room for %zu bytes", bytes);
    *in_use += malloc_usable_size(*address);
    memset(*address, 0xff, bytes);
    return FPA_OK;
}

static fpa_status_t allocate(void **address, size_t bytes, void *stream)
{
    (void)stream;
    return allocate_ones(&device_bytes, address, bytes);
}

static void release(void *address, void *stream)
{
    (void)stream;
    device_bytes -= malloc_usable_size(address);
    free(address);
}

/* The heap has its own rule. */
static void keep_idle(size_t bytes)
{
    (void)bytes;
}

static fpa_status_t allocate_pinned(void **address, size_t bytes)
{
    return allocate_ones(&pinned_bytes, address, bytes);
}

static void release_pinned(void *address)
{
    pinned_bytes -= malloc_usable_size(address);
    free(address);
}

static fpa_status_t fill(void *address, uint32_t word, size_t words, void *stream)
{
    (void)stream;
    FPI_TRY(check_entered());
    for (size_t i = 0; i < words; i++) ((uint32_t *)address)[i] = word;
    return FPA_OK;
}

static fpa_status_t copy(void *to, const void *from, size_t bytes, void *stream)
{
    (void)stream;
    FPI_TRY(check_entered());
    if (bytes > 0) memcpy(to, from, bytes);
    return FPA_OK;
}

/* ---- Kernels ---- */

static fpa_status_t load(const struct image *image, size_t shared, void **loaded)
{
    FPI_TRY(check_entered());
    if (shared > shared_per_block())
        return FPI_FAIL(FPA_EDEVICE, "a kernel asks for %zu bytes of shared memory, of %zu", shared,
                        shared_per_block());
    const void *code;
    FPI_TRY(fpi_host_load(image, "fpa_emulated_kernel", &code));
    struct kernel *kernel = malloc(sizeof *kernel);
    if (!kernel) return FPI_FAIL(FPA_ENOMEM, "no memory for a kernel");

    *kernel = (struct kernel){.code = code, .shared = shared};
    *kernel->code->services = fpi_emulator_services;
    kernel->next = atomic_exchange(&kernels, kernel);
    *loaded = kernel;
    return FPA_OK;
}

static fpa_status_t count_resident_blocks(void *loaded, unsigned threads, size_t shared, int *blocks)
{
    (void)loaded, (void)threads, (void)shared;
    *blocks = 1;
    return check_entered();
}

/* A lane's stack is large enough for any frame that the host allows. */
static fpa_status_t measure_frame(void *loaded, size_t *bytes)
{
    (void)loaded;
    *bytes = 0;
    return check_entered();
}

static fpa_status_t reserve_stack(size_t bytes)
{
    (void)bytes;
    return check_entered();
}

static fpa_status_t launch(void *loaded, unsigned blocks, unsigned threads, size_t shared, const void *parameter,
                           void *stream)
{
    (void)stream;
    const struct kernel *kernel = loaded;
    FPI_TRY(check_entered());
    if (blocks == 0 || blocks > INT32_MAX || threads == 0 || threads % WARP_LANES != 0 ||
        threads > kernel->code->most_threads || shared > kernel->shared)
        return FPI_FAIL(FPA_EDEVICE,
                        "cannot launch %u blocks of %u threads and %zu shared bytes; the kernel allows %u and %zu",
                        blocks, threads, shared, kernel->code->most_threads, kernel->shared);
    return fpi_emulator_run(kernel->code, blocks, threads, shared, parameter);
}

/* ---- Matrix products ---- */

static fpa_status_t find_matrix_library(void)
{
    return FPA_OK;
}

/* Returns whether the sum fits 32 bits in any order. */
static bool add_products(const struct matrix_product *p, size_t batch, size_t i, size_t j)
{
    const size_t m = (size_t)p->m, n = (size_t)p->n, k = (size_t)p->k;
    int32_t *z = p->z + (batch * n + j) * m + i;
    const int8_t *x = p->x + (batch * m + i) * k, *y = p->y + (batch * n + j) * k;
    int64_t sum = p->accumulates ? *z : 0;
    int64_t size = llabs(sum);
    for (size_t l = 0; l < k; l++) {
        sum += x[l] * y[l];
        size += abs(x[l] * y[l]);
    }
    *z = (int32_t)sum;
    return size <= INT32_MAX;
}

static fpa_status_t multiply_matrices(const struct matrix_product *product, void *stream)
{
    (void)stream;
    FPI_TRY(check_entered());
    const uintptr_t addresses =
        (uintptr_t)product->x | (uintptr_t)product->y | (uintptr_t)product->z | (uintptr_t)product->workspace;
    if (product->m % 4 || product->n % 4 || product->k % 16 || addresses % ALIGNMENT)
        return FPI_FAIL(FPA_EDEVICE, "a product of matrices is misaligned");
    if (product->workspace_bytes) memset(product->workspace, 0xff, product->workspace_bytes);
    for (size_t batch = 0; batch < (size_t)product->batches; batch++)
        for (size_t j = 0; j < (size_t)product->n; j++)
            for (size_t i = 0; i < (size_t)product->m; i++)
                if (!add_products(product, batch, i, j))
                    return FPI_FAIL(FPA_EDEVICE, "a product of matrices may overflow");
    return FPA_OK;
}

/* ---- Order ---- */

static fpa_status_t wait_for(void *stream_or_event)
{
    (void)stream_or_event;
    return check_entered();
}

static fpa_status_t relate(void *one, void *other)
{
    (void)one;
    (void)other;
    return check_entered();
}

/* An event takes memory so that a leak checker sees one that is lost. */
static fpa_status_t create_event(void **event)
{
    FPI_TRY(check_entered());
    *event = malloc(1);
    return *event ? FPA_OK : FPI_FAIL(FPA_ENOMEM, "no memory for an event");
}

const struct driver fpi_emulator_driver = {
    .name = "emulator",
    .open = open_emulator,
    .left_out = left_out,
    .describe = describe,
    .versions = fpi_host_compiler_version,
    .compiler_path = fpi_host_compiler_path,
    .open_compiler = fpi_host_compiler_open,
    .describe_compiler = fpi_host_compiler_describe,
    .compile = fpi_host_compile,
    .enter = enter,
    .leave = leave,
    .allocate = allocate,
    .release = release,
    .keep_idle = keep_idle,
    .fill = fill,
    .allocate_pinned = allocate_pinned,
    .release_pinned = release_pinned,
    .copy_to_device = copy,
    .copy_to_host = copy,
    .copy_on_device = copy,
    .load = load,
    .count_resident_blocks = count_resident_blocks,
    .measure_frame = measure_frame,
    .reserve_stack = reserve_stack,
    .launch = launch,
    .find_matrix_library = find_matrix_library,
    .multiply_matrices = multiply_matrices,
    .wait_stream = wait_for,
    .wait_device = check_entered,
    .create_event = create_event,
    .destroy_event = free,
    .record_event = relate,
    .order_after = relate,
    .wait_event = wait_for,
};
