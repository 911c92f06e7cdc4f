#include "harness/precompile.h"

#include "gpu/runtime/hooks.h"
#include "harness/fail.h"

/* A call's kernel depends on its length: short arrays get wider groups, and a scalar divisor is inverted only for
 * arrays that give each processor some thousands of lanes. From this length on, nothing changes. */
enum { SETTLED_COUNT = 1 << 20 };

struct arrays {
    fpa_t result, product, source, scalar;
};

static fpa_status_t call_once(const struct timed_op *op, struct arrays *arrays, enum data_kind kind)
{
    if (!is_possible(op, fpa_get_prec(arrays->result))) return FPA_OK;
    fpa_srcptr sources[MOST_SOURCES] = {NULL};
    for (int k = 0; k < op->sources; k++)
        sources[k] = is_broadcast(kind, op->roles[k]) ? arrays->scalar : arrays->source;
    return call_library(op, arrays->result, arrays->product, sources, FPA_RNDN);
}

void precompile(const struct list *ops, const struct list *bits, const size_t counts[], enum data_kind kind)
{
    if (!fpi_gpu_driver()) return;

    struct arrays arrays[LIST_CAPACITY] = {0};
    for (int i = 0; i < bits->length; i++) {
        const size_t count = counts[i] < SETTLED_COUNT ? counts[i] : SETTLED_COUNT;
        require(fpa_init(arrays[i].result, count, bits->item[i]));
        require(fpa_init(arrays[i].source, count, bits->item[i]));
        require(fpa_init(arrays[i].scalar, 1, bits->item[i]));
        for (int k = 0; k < ops->length; k++) {
            const struct timed_op *op = &operations[ops->item[k]];
            if (op->unfused && is_possible(op, bits->item[i])) {
                require(fpa_init(arrays[i].product, count, 2L * bits->item[i]));
                break;
            }
        }
    }

    /* Backwards, since lists usually end with what takes longest to compile. */
    int failures = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : failures)
    for (int task = ops->length * bits->length - 1; task >= 0; task--)
        failures +=
            call_once(&operations[ops->item[task / bits->length]], &arrays[task % bits->length], kind) != FPA_OK;
    if (failures) fail("%d calls failed", failures);
    require(fpa_sync());

    for (int i = 0; i < bits->length; i++) {
        fpa_clear(arrays[i].result);
        fpa_clear(arrays[i].product);
        fpa_clear(arrays[i].source);
        fpa_clear(arrays[i].scalar);
    }
}
