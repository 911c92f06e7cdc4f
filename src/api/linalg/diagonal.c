/* Checking pivots and divisors. The back end classifies them, and the host reads that. */
#include "api/linalg/steps.h"
#include "ir/transfer.h"

static const char *const class_names[] = {
    [FPA_CLASS_NAN] = "NaN",
    [FPA_CLASS_NEG_INF] = "-Inf",
    [FPA_CLASS_NEG] = "negative",
    [FPA_CLASS_NEG_TINY] = "an underflow",
    [FPA_CLASS_NEG_ZERO] = "zero",
    [FPA_CLASS_POS_ZERO] = "zero",
    [FPA_CLASS_POS_TINY] = "an underflow",
    [FPA_CLASS_POS] = "positive",
    [FPA_CLASS_POS_INF] = "+Inf",
};

static const struct {
    const char *noun, *demand;
} wordings[] = {
    [REGULAR_PIVOTS] = {"pivot", "a pivot must be a regular number"},
    [POSITIVE_PIVOTS] = {"pivot", "the matrix must be positive definite at its precision"},
    [REGULAR_DIVISORS] = {"diagonal entry", "a divisor must be a regular number"},
};

struct inspection {
    enum diagonal_rule rule;
    size_t negatives;
    size_t fault; /* the first entry that breaks the rule, or SIZE_MAX */
    int32_t fault_class;
};

static void inspect_piece(void *context, size_t first, size_t count, const struct place *host)
{
    struct inspection *inspection = context;
    const int32_t *classes = host->values;
    for (size_t i = 0; i < count && inspection->fault == SIZE_MAX; i++) {
        if (classes[i] == FPA_CLASS_NEG && inspection->rule != POSITIVE_PIVOTS) {
            inspection->negatives++;
        } else if (classes[i] != FPA_CLASS_POS) {
            inspection->fault = first + i;
            inspection->fault_class = classes[i];
        }
    }
}

fpa_status_t fpi_check_diagonal(const char *name, struct matrix x, size_t first, size_t end, enum diagonal_rule rule,
                                size_t *negatives)
{
    if (first == end) return FPA_OK;
    if (rule == POSITIVE_PIVOTS) x.parts = 1; /* the diagonal of a Hermitian matrix is taken to be real */
    const struct matrix entries = fpi_diagonal(x, first, end - first);
    struct inspection inspection = {.rule = rule, .fault = SIZE_MAX};
    struct fpa_array sizes;
    fpa_status_t status = fpi_sizes_of(&sizes, &entries);
    if (status == FPA_OK) {
        const struct operand source = fpi_array_operand(&sizes);
        status = fpi_inspect(OP_CLASSIFY, &source, sizes.shape, inspect_piece, &inspection);
    }
    fpi_array_release(&sizes);
    FPI_TRY(status);

    if (inspection.fault != SIZE_MAX)
        return FPI_FAIL(FPA_EDOMAIN, "%s %zu of %s is %s, but %s", wordings[rule].noun, first + inspection.fault, name,
                        class_names[inspection.fault_class], wordings[rule].demand);
    if (negatives) *negatives += inspection.negatives;
    return FPA_OK;
}
