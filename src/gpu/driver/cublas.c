#include "gpu/driver/cublas.h"

#include <math.h>
#include <omp.h>
#include <pthread.h>
#include <stdlib.h>

#include "gpu/driver/libcuda.h"
#include "gpu/driver/symbols.h"
#include "gpu/driver/toolkit.h"

/* The library builds without cuBLAS's headers, so this is the part of cublasLt.h that it uses. */
enum { SUCCESS = 0, ALLOCATION_FAILED = 3 };
enum { INT8 = 3, INT32 = 10, COMPUTE_IN_INT32 = 72, TRANSPOSED = 1 };
enum { PRODUCT_FORM_OF_A = 3, LAYOUT_BATCHES = 5, LAYOUT_BATCH_STRIDE = 6, PREFERENCE_WORKSPACE = 1 };

struct algorithm {
    uint64_t data[8];
};

struct suggestion {
    struct algorithm algorithm;
    size_t workspace_bytes;
    int status;
    float waves;
    int reserved[4];
};

static struct {
    int (*create)(void **handle);
    int (*create_product)(void **product, int compute_type, int scale_type);
    int (*set_product)(void *product, int attribute, const void *value, size_t size);
    int (*destroy_product)(void *product);
    int (*create_layout)(void **layout, int type, uint64_t rows, uint64_t cols, int64_t pitch);
    int (*set_layout)(void *layout, int attribute, const void *value, size_t size);
    int (*destroy_layout)(void *layout);
    int (*create_preference)(void **preference);
    int (*set_preference)(void *preference, int attribute, const void *value, size_t size);
    int (*destroy_preference)(void *preference);
    int (*suggest)(void *handle, void *product, void *a, void *b, void *c, void *d, void *preference, int wanted,
                   struct suggestion *suggestions, int *found);
    int (*multiply)(void *handle, void *product, const void *alpha, const void *a, void *a_layout, const void *b,
                    void *b_layout, const void *beta, const void *c, void *c_layout, void *d, void *d_layout,
                    const struct algorithm *algorithm, void *workspace, size_t workspace_bytes, void *stream);
    const char *(*status_string)(int status);
} cublas;
static bool found;

static bool adopt(void *library)
{
    static const char *const names[] = {"cublasLtCreate",
                                        "cublasLtMatmulDescCreate",
                                        "cublasLtMatmulDescSetAttribute",
                                        "cublasLtMatmulDescDestroy",
                                        "cublasLtMatrixLayoutCreate",
                                        "cublasLtMatrixLayoutSetAttribute",
                                        "cublasLtMatrixLayoutDestroy",
                                        "cublasLtMatmulPreferenceCreate",
                                        "cublasLtMatmulPreferenceSetAttribute",
                                        "cublasLtMatmulPreferenceDestroy",
                                        "cublasLtMatmulAlgoGetHeuristic",
                                        "cublasLtMatmul",
                                        "cublasLtGetStatusString",
                                        NULL};
    return !fpi_bind_symbols(library, names, &cublas);
}

static void load(void)
{
    found = fpi_open_toolkit_library("cublasLt", adopt);
}

fpa_status_t fpi_cublas_find(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (found) return FPA_OK;
    return FPI_FAIL(FPA_EDEVICE, "no libcublasLt.so.%d or .%d; install the CUDA toolkit's cuBLAS, or set CUDA_HOME",
                    OLDEST_MAJOR, NEWEST_MAJOR);
}

/* ---- One call ---- */

/* A product and cuBLASLt's descriptors of it. That library is column-major, so it sees z as x^T y, of m x n. */
struct call {
    void *handle, *stream;
    struct matrix_product of;
    void *product, *x, *y, *z;
};

static int describe_matrix(void **layout, int type, int rows, int cols, int32_t batches)
{
    const int64_t stride = (int64_t)rows * cols;
    int status = cublas.create_layout(layout, type, (uint64_t)rows, (uint64_t)cols, rows);
    if (status == SUCCESS) status = cublas.set_layout(*layout, LAYOUT_BATCHES, &batches, sizeof batches);
    return status == SUCCESS ? cublas.set_layout(*layout, LAYOUT_BATCH_STRIDE, &stride, sizeof stride) : status;
}

/* Makes the descriptors. end_call must follow, even if this fails. */
static int begin_call(struct call *call)
{
    const struct matrix_product *p = &call->of;
    const int32_t form = TRANSPOSED;
    int status = cublas.create_product(&call->product, COMPUTE_IN_INT32, INT32);
    if (status == SUCCESS) status = cublas.set_product(call->product, PRODUCT_FORM_OF_A, &form, sizeof form);
    if (status == SUCCESS) status = describe_matrix(&call->x, INT8, p->k, p->m, p->batches);
    if (status == SUCCESS) status = describe_matrix(&call->y, INT8, p->k, p->n, p->batches);
    return status == SUCCESS ? describe_matrix(&call->z, INT32, p->m, p->n, p->batches) : status;
}

static void end_call(const struct call *call)
{
    void *const layouts[] = {call->x, call->y, call->z};
    for (size_t i = 0; i < sizeof layouts / sizeof *layouts; i++)
        if (layouts[i]) (void)cublas.destroy_layout(layouts[i]);
    if (call->product) (void)cublas.destroy_product(call->product);
}

/* A null algorithm stands for the library's first suggestion. */
static int run(const struct call *call, const struct algorithm *algorithm)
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
    struct algorithm algorithm;
};

static int suggest(const struct call *call, struct suggestion *suggestions)
{
    const uint64_t bytes = call->of.workspace_bytes;
    void *preference = NULL;
    int count = 0;
    if (cublas.create_preference(&preference) != SUCCESS) return 0;
    if (cublas.set_preference(preference, PREFERENCE_WORKSPACE, &bytes, sizeof bytes) != SUCCESS ||
        cublas.suggest(call->handle, call->product, call->x, call->y, call->z, call->z, preference, SUGGESTIONS,
                       suggestions, &count) != SUCCESS)
        count = 0;
    (void)cublas.destroy_preference(preference);
    return count;
}

/* The seconds of a second run, since the first loads the kernel. They are infinite if it fails. */
static double time_algorithm(const struct call *call, const struct algorithm *algorithm)
{
    double start = 0;
    for (int turn = 0; turn < 2; turn++) {
        start = omp_get_wtime();
        if (run(call, algorithm) != SUCCESS || fpi_libcuda.stream_wait(call->stream) != CUDA_SUCCESS) return INFINITY;
    }
    return omp_get_wtime() - start;
}

/* Times the suggestions on the first matrices of the batch, and overwrites those of z. Returns whether any ran. */
static bool find_quickest(const struct call *whole, struct algorithm *quickest)
{
    struct call part = {whole->handle, whole->stream, .of = whole->of};
    part.of.batches = (int)fmin(ceil(TIMED_PART / part.of.m / part.of.n / part.of.k), part.of.batches);
    struct suggestion suggestions[SUGGESTIONS];
    const int count = begin_call(&part) == SUCCESS ? suggest(whole, suggestions) : 0;
    double least = INFINITY;
    for (int i = 0; i < count; i++) {
        const double seconds = time_algorithm(&part, &suggestions[i].algorithm);
        if (seconds < least) *quickest = suggestions[i].algorithm;
        least = fmin(least, seconds);
    }
    end_call(&part);
    return isfinite(least);
}

static pthread_mutex_t state_lock = PTHREAD_MUTEX_INITIALIZER;

/* The quickest algorithm for shapes like this one, or null. Two threads may both time a shape, which does no harm. */
static const struct algorithm *choose_algorithm(struct cublas_state *state, const struct call *call)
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
static int multiply(struct cublas_state *state, struct call *call)
{
    int status = begin_call(call);
    if (status == SUCCESS) {
        const struct algorithm *algorithm = choose_algorithm(state, call);
        if (!algorithm || run(call, algorithm) != SUCCESS) status = run(call, NULL);
    }
    end_call(call);
    return status;
}

fpa_status_t fpi_cublas_multiply(struct cublas_state *state, const struct matrix_product *product, void *stream)
{
    FPI_TRY(fpi_cublas_find());
    pthread_mutex_lock(&state_lock);
    struct call call = {state->handle, stream, .of = *product};
    int status = call.handle ? SUCCESS : cublas.create(&call.handle);
    if (status == SUCCESS) state->handle = call.handle;
    pthread_mutex_unlock(&state_lock);

    if (status == SUCCESS && product->batches > 0) status = multiply(state, &call);
    if (status == SUCCESS) return FPA_OK;
    return FPI_FAIL(status == ALLOCATION_FAILED ? FPA_ENOMEM : FPA_EDEVICE, "cuBLAS cannot multiply: %s",
                    cublas.status_string(status));
}
