/* The fallback to the CPU for operations on huge integers: copies the sources to the host, runs the CPU back end, and
 * copies the result back. */
#include <stdlib.h>

#include "core/log.h"
#include "cpu/cpu.h"
#include "gpu/huge/arithmetic.h"
#include "host/memory.h"

enum { OPERANDS = 3 };

void fpi_huge_on_host(struct work *work, enum opcode code, struct number r, struct number a, struct number b)
{
    const struct number packed[OPERANDS] = {fpi_new_number(work, most(a.bits, b.bits), varies(a) || varies(b)),
                                            fpi_huge_copy_of(work, a, a.bits), fpi_huge_copy_of(work, b, b.bits)};
    struct storage rooms[OPERANDS];
    struct operand operands[OPERANDS];
    for (int k = 0; k < OPERANDS; k++) {
        struct number copy = packed[k];
        void *memory = NULL;
        const size_t bytes = count_of(work, copy) * quads(copy) * QUAD_BYTES;
        if (fpi_host_allocate(&memory, bytes) != FPA_OK)
            STEP(work, FPI_FAIL(FPA_ENOMEM, "it needs %zu bytes or more on the host: %s", bytes, fpi_cause()));
        copy.words = memory;
        if (k > 0) fpi_receive(work, copy.words, packed[k].words, 4 * count_of(work, copy) * quads(copy));
        operands[k] = fpi_lend(&rooms[k], work, copy, FORMAT_INTEGER);
    }
    const struct op op = fpi_plain_op(code, FPA_RNDN);
    const struct op_list list = fpi_plain_list(&op, operands);
    fpi_log("%s runs on the CPU: it has no kernel for huge integers", fpi_operations[code].name);
    STEP(work, fpi_cpu_run(&list, 1));
    fpi_send(work, packed[0].words, rooms[0].values, 4 * fpi_size(&list.shape) * quads(packed[0]));
    fpi_huge_copy(work, r, packed[0]);
    for (int k = 0; k < OPERANDS; k++) free(rooms[k].values);
}
