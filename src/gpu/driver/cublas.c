#include "gpu/driver/cublas.h"

#include <pthread.h>
#include <stdlib.h>

#include "gpu/driver/symbols.h"
#include "gpu/driver/toolkit.h"

/* The library builds without cuBLAS's headers, so this is the part of cublas_api.h that it uses. */
enum { SUCCESS = 0, ALLOCATION_FAILED = 3 };
enum { AS_IT_IS = 0, TRANSPOSED = 1 };
enum { PEDANTIC_MATH = 2 };

static struct {
    int (*create)(void **handle);
    int (*set_stream)(void *handle, void *stream);
    int (*set_math_mode)(void *handle, int mode);
    int (*multiply)(void *handle, int a_form, int b_form, int m, int n, int k, const double *alpha, const double *a,
                    int a_pitch, long long a_step, const double *b, int b_pitch, long long b_step, const double *beta,
                    double *c, int c_pitch, long long c_step, int batches);
    const char *(*status_string)(int status);
} cublas;
static bool found;

static bool adopt(void *library)
{
    static const char *const names[] = {"cublasCreate_v2",           "cublasSetStream_v2",    "cublasSetMathMode",
                                        "cublasDgemmStridedBatched", "cublasGetStatusString", NULL};
    return !fpi_bind_symbols(library, names, &cublas);
}

static void load(void)
{
    found = fpi_open_toolkit_library("cublas", adopt);
}

fpa_status_t fpi_cublas_find(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (found) return FPA_OK;
    return FPI_FAIL(FPA_EDEVICE, "no libcublas.so.%d or .%d; install the CUDA toolkit's cuBLAS, or set CUDA_HOME",
                    OLDEST_MAJOR, NEWEST_MAJOR);
}

/* The strided batched DGEMM for a struct matrix_product. cuBLAS is column-major, so it sees z as m x n. */
static int multiply(void *handle, const struct matrix_product *p)
{
    const double alpha = 1;
    const double beta = p->accumulates;
    const long long m = p->m;
    const long long n = p->n;
    const bool inner_first = p->inner_first;
    return cublas.multiply(handle, inner_first ? AS_IT_IS : TRANSPOSED, inner_first ? TRANSPOSED : AS_IT_IS, p->m, p->n,
                           p->k, &alpha, p->x, inner_first ? p->m : p->k, m * p->k, p->y, inner_first ? p->n : p->k,
                           n * p->k, &beta, p->z, p->m, m * n, p->batches);
}

/* The lock is needed because threads share a device's handle, which has one stream at a time. */
fpa_status_t fpi_cublas_multiply(void **handle, const struct matrix_product *product, void *stream)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    FPI_TRY(fpi_cublas_find());
    pthread_mutex_lock(&lock);
    void *own = *handle;
    int status = own ? SUCCESS : cublas.create(&own);
    if (status == SUCCESS) {
        *handle = own;
        status = cublas.set_stream(own, stream);
    }
    /* This variable lets cuBLAS emulate doubles, perhaps with fewer bits, and the residues need all 53. */
    if (status == SUCCESS && getenv("CUBLAS_EMULATE_DOUBLE_PRECISION"))
        status = cublas.set_math_mode(own, PEDANTIC_MATH);
    if (status == SUCCESS && product->batches > 0) status = multiply(own, product);
    pthread_mutex_unlock(&lock);
    if (status == SUCCESS) return FPA_OK;
    return FPI_FAIL(status == ALLOCATION_FAILED ? FPA_ENOMEM : FPA_EDEVICE, "cuBLAS cannot multiply: %s",
                    cublas.status_string(status));
}
