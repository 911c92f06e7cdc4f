#include "gpu/driver/cublas.h"

#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <stdlib.h>

#include "gpu/driver/libcuda.h"
#include "gpu/driver/symbols.h"
#include "gpu/driver/toolkit.h"

/* cuBLAS 13 has no kernels for older GPUs than this. */
enum { OLDEST_ARCHITECTURE_OF_13 = 75 };

#define CUBLAS_FUNCTIONS(X)                                                                                            \
    X(create, cublasLtCreate)                                                                                          \
    X(status_string, cublasLtGetStatusString)                                                                          \
    X(create_product, cublasLtMatmulDescCreate)                                                                        \
    X(set_product, cublasLtMatmulDescSetAttribute)                                                                     \
    X(destroy_product, cublasLtMatmulDescDestroy)                                                                      \
    X(create_layout, cublasLtMatrixLayoutCreate)                                                                       \
    X(set_layout, cublasLtMatrixLayoutSetAttribute)                                                                    \
    X(destroy_layout, cublasLtMatrixLayoutDestroy)                                                                     \
    X(create_preference, cublasLtMatmulPreferenceCreate)                                                               \
    X(set_preference, cublasLtMatmulPreferenceSetAttribute)                                                            \
    X(destroy_preference, cublasLtMatmulPreferenceDestroy)                                                             \
    X(suggest, cublasLtMatmulAlgoGetHeuristic)                                                                         \
    X(multiply, cublasLtMatmul)

static struct {
    CUBLAS_FUNCTIONS(FPI_SYMBOL_MEMBER)
} cublas;

static bool adopt(void *library)
{
    static const char *const names[] = {CUBLAS_FUNCTIONS(FPI_SYMBOL_NAME) NULL};
    return !fpi_bind_symbols(library, names, &cublas);
}

fpa_status_t fpi_cublas_find(int oldest_architecture)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static bool searched, found;
    const int newest = oldest_architecture < OLDEST_ARCHITECTURE_OF_13 ? OLDEST_MAJOR : fpi_newest_runnable_major();
    pthread_mutex_lock(&lock);
    if (!searched) found = fpi_open_toolkit_library("cublasLt", newest, adopt);
    searched = true;
    pthread_mutex_unlock(&lock);
    if (found) return FPA_OK;
    return FPI_FAIL(FPA_EDEVICE,
                    "no libcublasLt.so.%d%s was found; install cuBLAS, as by 'pip install nvidia-cublas-cu12', or set "
                    "CUDA_HOME to a toolkit that has it",
                    newest, newest > OLDEST_MAJOR ? " or .12" : "");
}

/* ---- One call ---- */

/* A product and cuBLASLt's descriptors of it. That library is column-major, so it sees z as x^T y, of m x n. */
struct call {
    void *handle, *stream;
    struct matrix_product of;
    void *product, *x, *y, *z;
};

static cublasStatus_t describe_matrix(void **layout, cudaDataType_t type, int rows, int cols, int32_t batches)
{
    const int64_t stride = (int64_t)rows * cols;
    cublasStatus_t status = cublas.create_layout(layout, type, (uint64_t)rows, (uint64_t)cols, rows);
    if (status == CUBLAS_STATUS_SUCCESS)
        status = cublas.set_layout(*layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &batches, sizeof batches);
    return status == CUBLAS_STATUS_SUCCESS
               ? cublas.set_layout(*layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &stride, sizeof stride)
               : status;
}

/* Makes the descriptors. end_call must follow, even if this fails. */
static cublasStatus_t begin_call(struct call *call)
{
    const struct matrix_product *p = &call->of;
    const int32_t form = CUBLAS_OP_T;
    cublasStatus_t status = cublas.create_product(&call->product, CUBLAS_COMPUTE_32I, CUDA_R_32I);
    if (status == CUBLAS_STATUS_SUCCESS)
        status = cublas.set_product(call->product, CUBLASLT_MATMUL_DESC_TRANSA, &form, sizeof form);
    if (status == CUBLAS_STATUS_SUCCESS) status = describe_matrix(&call->x, CUDA_R_8I, p->k, p->m, p->batches);
    if (status == CUBLAS_STATUS_SUCCESS) status = describe_matrix(&call->y, CUDA_R_8I, p->k, p->n, p->batches);
    return status == CUBLAS_STATUS_SUCCESS ? describe_matrix(&call->z, CUDA_R_32I, p->m, p->n, p->batches) : status;
}

static void end_call(const struct call *call)
{
    void *const layouts[] = {call->x, call->y, call->z};
    for (size_t i = 0; i < sizeof layouts / sizeof *layouts; i++)
        if (layouts[i]) (void)cublas.destroy_layout(layouts[i]);
    if (call->product) (void)cublas.destroy_product(call->product);
}

/* A null algorithm stands for the library's first suggestion. */
static cublasStatus_t run(const struct call *call, const cublasLtMatmulAlgo_t *algorithm)
{
    const struct matrix_product *p = &call->of;
    const int32_t alpha = 1;
    const int32_t beta = p->accumulates;
    return cublas.multiply(call->handle, call->product, &alpha, p->x, call->x, p->y, call->y, &beta, p->z, call->z,
                           p->z, call->z, algorithm, p->workspace, p->workspace_bytes, call->stream);
}

/* ---- Timing the suggestions, since the first is often not the quickest ---- */

enum { SUGGESTIONS = 8 };

/* In multiply-adds: the least product that is worth it, about a millisecond on an H100, and the part that is timed. */
static const double LEAST_TIMED = 0x1p39;
static const double TIMED_PART = 0x1p37;

struct timed_shape {
    struct timed_shape *next;
    int key; /* from the logarithms of m, n and k */
    cublasLtMatmulAlgo_t algorithm;
};

static int suggest(const struct call *call, cublasLtMatmulHeuristicResult_t *suggestions)
{
    const uint64_t bytes = call->of.workspace_bytes;
    void *preference = NULL;
    int count = 0;
    if (cublas.create_preference(&preference) != CUBLAS_STATUS_SUCCESS) return 0;
    if (cublas.set_preference(preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &bytes, sizeof bytes) !=
            CUBLAS_STATUS_SUCCESS ||
        cublas.suggest(call->handle, call->product, call->x, call->y, call->z, call->z, preference, SUGGESTIONS,
                       suggestions, &count) != CUBLAS_STATUS_SUCCESS)
        count = 0;
    (void)cublas.destroy_preference(preference);
    return count;
}

/* The seconds of a second run, since the first loads the kernel. They are infinite if it fails. */
static double time_algorithm(const struct call *call, const cublasLtMatmulAlgo_t *algorithm)
{
    double start = 0;
    for (int turn = 0; turn < 2; turn++) {
        start = omp_get_wtime();
        if (run(call, algorithm) != CUBLAS_STATUS_SUCCESS || fpi_libcuda.stream_wait(call->stream) != CUDA_SUCCESS)
            return INFINITY;
    }
    return omp_get_wtime() - start;
}

/* Times the suggestions on the first matrices of the batch, and overwrites those of z. Returns whether any ran. */
static bool find_quickest(const struct call *whole, cublasLtMatmulAlgo_t *quickest)
{
    struct call part = {whole->handle, whole->stream, .of = whole->of};
    part.of.batches = (int)fmin(ceil(TIMED_PART / part.of.m / part.of.n / part.of.k), part.of.batches);
    cublasLtMatmulHeuristicResult_t suggestions[SUGGESTIONS];
    const int count = begin_call(&part) == CUBLAS_STATUS_SUCCESS ? suggest(whole, suggestions) : 0;
    double least = INFINITY;
    for (int i = 0; i < count; i++) {
        const double seconds = time_algorithm(&part, &suggestions[i].algo);
        if (seconds < least) *quickest = suggestions[i].algo;
        least = fmin(least, seconds);
    }
    end_call(&part);
    return isfinite(least);
}

static pthread_mutex_t state_lock = PTHREAD_MUTEX_INITIALIZER;

/* The quickest algorithm for shapes like this one, or null. Two threads may both time a shape, which does no harm. */
static const cublasLtMatmulAlgo_t *choose_algorithm(struct cublas_state *state, const struct call *call)
{
    const struct matrix_product *p = &call->of;
    if ((double)p->m * p->n * p->k * p->batches < LEAST_TIMED) return NULL;
    const int key = (ilogb(p->m) * 32 + ilogb(p->n)) * 32 + ilogb(p->k);
    pthread_mutex_lock(&state_lock);
    struct timed_shape *shape = state->timed;
    pthread_mutex_unlock(&state_lock);
    while (shape && shape->key != key) shape = shape->next;
    if (shape) return &shape->algorithm;

    shape = p->accumulates ? NULL : malloc(sizeof *shape);
    if (!shape || !find_quickest(call, &shape->algorithm)) {
        free(shape);
        return NULL;
    }
    shape->key = key;
    pthread_mutex_lock(&state_lock);
    shape->next = state->timed;
    state->timed = shape;
    pthread_mutex_unlock(&state_lock);
    return &shape->algorithm;
}

/* An algorithm that was timed on a similar shape may refuse this one, and then the library chooses. */
static cublasStatus_t multiply(struct cublas_state *state, struct call *call)
{
    cublasStatus_t status = begin_call(call);
    if (status == CUBLAS_STATUS_SUCCESS) {
        const cublasLtMatmulAlgo_t *algorithm = choose_algorithm(state, call);
        if (!algorithm || run(call, algorithm) != CUBLAS_STATUS_SUCCESS) status = run(call, NULL);
    }
    end_call(call);
    return status;
}

/* ---- Starting, and giving up ---- */

/* Unless it only lacked memory, a library that has failed on a device is not asked again. */
static fpa_status_t give_up(struct cublas_state *state, const char *why)
{
    const char *none = NULL;
    state->works = false;
    if (atomic_compare_exchange_strong(&state->failure, &none, why))
        (void)fprintf(stderr, "fpa: cuBLASLt cannot multiply (%s), so large matrix products will be slower\n", why);
    return FPI_FAIL(FPA_EDEVICE, "cuBLASLt cannot multiply: %s", why);
}

static fpa_status_t check(struct cublas_state *state, cublasStatus_t status, void *stream)
{
    if (status == CUBLAS_STATUS_SUCCESS) return FPA_OK;
    if (status == CUBLAS_STATUS_ALLOC_FAILED) return FPI_FAIL(FPA_ENOMEM, "cuBLASLt has too little memory");
    /* If the device itself has failed, that is the cause. */
    FPI_TRY(fpi_libcuda_check(fpi_libcuda.stream_wait(stream), "multiply matrices"));
    return give_up(state, cublas.status_string(status));
}

/* The trial squares two matrices whose entries are all TRIAL_ENTRY. */
enum { TRIAL_ORDER = 64, TRIAL_BATCHES = 2, TRIAL_CELLS = TRIAL_BATCHES * TRIAL_ORDER * TRIAL_ORDER, TRIAL_ENTRY = 3 };

struct trial {
    int8_t factors[TRIAL_CELLS];
    int32_t sums[TRIAL_CELLS];
    char workspace[TRIAL_CELLS];
};

static fpa_status_t run_trial(struct cublas_state *state, CUdeviceptr memory, void *stream)
{
    static const char action[] = "try cuBLASLt";
    struct trial *trial = (struct trial *)(uintptr_t)memory; // NOLINT(performance-no-int-to-ptr): a device's address
    struct call call = {state->handle, stream,
                        .of = {trial->sums, trial->factors, trial->factors, TRIAL_ORDER, TRIAL_ORDER, TRIAL_ORDER,
                               TRIAL_BATCHES, false, trial->workspace, sizeof trial->workspace}};
    FPI_TRY(fpi_libcuda_check(fpi_libcuda.fill(memory, 0x01010101 * TRIAL_ENTRY, sizeof *trial / 4, stream), action));
    FPI_TRY(check(state, multiply(state, &call), stream));

    int32_t last = 0;
    const CUdeviceptr address = memory + offsetof(struct trial, sums[TRIAL_CELLS - 1]);
    FPI_TRY(fpi_libcuda_check(fpi_libcuda.copy_to_host(&last, address, sizeof last, stream), action));
    FPI_TRY(fpi_libcuda_check(fpi_libcuda.stream_wait(stream), action));
    return last == TRIAL_ORDER * TRIAL_ENTRY * TRIAL_ENTRY ? FPA_OK : give_up(state, "a trial product is wrong");
}

/* A library may load, and even start, without having kernels for the GPU. So it must make one product. */
static fpa_status_t start(struct cublas_state *state, void *stream)
{
    const char *failure = state->failure;
    if (failure) return give_up(state, failure);
    if (state->works) return FPA_OK;
    if (!state->handle) {
        cublasLtHandle_t handle = NULL;
        FPI_TRY(check(state, cublas.create(&handle), stream));
        state->handle = handle;
    }
    CUdeviceptr memory = 0;
    FPI_TRY(fpi_libcuda_check(fpi_libcuda.plain_allocate(&memory, sizeof(struct trial)), "try cuBLASLt"));
    const fpa_status_t status = run_trial(state, memory, stream);
    (void)fpi_libcuda.plain_free(memory);
    state->works = status == FPA_OK;
    return status;
}

fpa_status_t fpi_cublas_multiply(struct cublas_state *state, const struct matrix_product *product, void *stream)
{
    static pthread_mutex_t starting = PTHREAD_MUTEX_INITIALIZER;
    if (!state->works) {
        pthread_mutex_lock(&starting);
        const fpa_status_t status = start(state, stream);
        pthread_mutex_unlock(&starting);
        FPI_TRY(status);
    }
    if (product->batches == 0) return FPA_OK;
    return check(state, multiply(state, &(struct call){state->handle, stream, .of = *product}), stream);
}
