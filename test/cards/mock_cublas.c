/* A cuBLASLt for the mock driver. It computes only small products, such as the library's trial, and logs them all.
 *
 * MOCK_CUBLAS plants a fault: "start" fails to start, "memory" lacks the memory to start the first time, "product"
 * refuses every product, "large" refuses all but the small ones, and "wrong" writes no result.
 */
#include <stdbool.h>
#include <string.h>

#include "gpu/driver/cublas_abi.h"
#include "mock_log.h"

// NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter): the signatures are NVIDIA's

enum { MOST_COMPUTED_TERMS = 1 << 20 };

struct layout {
    size_t rows, cols;
    int32_t batches;
};

/* The address of every handle that holds nothing. */
static char token;

static bool has_fault(const char *name)
{
    const char *fault = getenv("MOCK_CUBLAS");
    return fault && strcmp(fault, name) == 0;
}

cublasStatus_t cublasLtCreate(cublasLtHandle_t *handle)
{
    static int starts;
    mock_log("cublas start\n");
    if (has_fault("start")) return CUBLAS_STATUS_NOT_INITIALIZED;
    if (has_fault("memory") && starts++ == 0) return CUBLAS_STATUS_ALLOC_FAILED;
    *handle = (cublasLtHandle_t)&token;
    return CUBLAS_STATUS_SUCCESS;
}

const char *cublasLtGetStatusString(cublasStatus_t status)
{
    return status == CUBLAS_STATUS_NOT_INITIALIZED ? "not initialised" : "not supported";
}

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t *product, cublasComputeType_t compute_type,
                                        cudaDataType_t scale_type)
{
    *product = &token;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t *preference)
{
    *preference = &token;
    return CUBLAS_STATUS_SUCCESS;
}

#define IDLE(declarator)                                                                                               \
    cublasStatus_t declarator                                                                                          \
    {                                                                                                                  \
        return CUBLAS_STATUS_SUCCESS;                                                                                  \
    }
IDLE(cublasLtMatmulDescSetAttribute(cublasLtMatmulDesc_t product, cublasLtMatmulDescAttributes_t attribute,
                                    const void *value, size_t size))
IDLE(cublasLtMatmulDescDestroy(cublasLtMatmulDesc_t product))
IDLE(cublasLtMatmulPreferenceSetAttribute(cublasLtMatmulPreference_t preference,
                                          cublasLtMatmulPreferenceAttributes_t attribute, const void *value,
                                          size_t size))
IDLE(cublasLtMatmulPreferenceDestroy(cublasLtMatmulPreference_t preference))

cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t *layout, cudaDataType_t type, uint64_t rows,
                                          uint64_t cols, int64_t pitch)
{
    struct layout *made = malloc(sizeof *made);
    if (!made) return CUBLAS_STATUS_ALLOC_FAILED;
    *made = (struct layout){rows, cols, 1};
    *layout = made;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatrixLayoutSetAttribute(cublasLtMatrixLayout_t layout,
                                                cublasLtMatrixLayoutAttribute_t attribute, const void *value,
                                                size_t size)
{
    if (attribute == CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT) ((struct layout *)layout)->batches = *(const int32_t *)value;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatrixLayoutDestroy(cublasLtMatrixLayout_t layout)
{
    free(layout);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t product,
                                              cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                                              cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                              cublasLtMatmulPreference_t preference, int wanted,
                                              cublasLtMatmulHeuristicResult_t *suggestions, int *found)
{
    *found = 0;
    return CUBLAS_STATUS_SUCCESS;
}

static int32_t dot(const int8_t *x, const int8_t *y, size_t terms)
{
    int32_t sum = 0;
    for (size_t l = 0; l < terms; l++) sum += x[l] * y[l];
    return sum;
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t product, const void *alpha, const void *a,
                              cublasLtMatrixLayout_t a_layout, const void *b, cublasLtMatrixLayout_t b_layout,
                              const void *beta, const void *c, cublasLtMatrixLayout_t c_layout, void *d,
                              cublasLtMatrixLayout_t d_layout, const cublasLtMatmulAlgo_t *algorithm, void *workspace,
                              size_t workspace_bytes, cudaStream_t stream)
{
    const struct layout *z = d_layout;
    const size_t m = z->rows, n = z->cols, k = ((const struct layout *)a_layout)->rows;
    const size_t cells = (size_t)z->batches * m * n;
    const bool is_small = cells * k <= MOST_COMPUTED_TERMS;
    mock_log("cublas %s product m=%zu n=%zu k=%zu batches=%d\n", is_small ? "small" : "large", m, n, k, z->batches);
    if (has_fault("product") || (has_fault("large") && !is_small)) return CUBLAS_STATUS_NOT_SUPPORTED;
    for (size_t cell = 0; cell < cells && is_small && !has_fault("wrong"); cell++)
        ((int32_t *)d)[cell] =
            dot((const int8_t *)a + (cell / (m * n) * m + cell % m) * k, (const int8_t *)b + cell / m * k, k);
    return CUBLAS_STATUS_SUCCESS;
}

// NOLINTEND(misc-unused-parameters, readability-non-const-parameter)
