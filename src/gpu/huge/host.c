/* The operations on huge integers that go through GMP: on copies in the host's memory, by the CPU back end. */
#include <stdlib.h>
#include <string.h>

#include "cpu/cpu.h"
#include "cpu/memory.h"
#include "gpu/huge/arithmetic.h"

enum { OPERANDS = 3, QUAD_BYTES = 16 };

static void read_quads(void *words, size_t first, size_t count, const struct place *host)
{
    memcpy((char *)words + first * QUAD_BYTES, host->values, count * QUAD_BYTES);
}

static void write_quads(void *words, size_t first, size_t count, const struct place *host)
{
    memcpy(host->values, (const char *)words + first * QUAD_BYTES, count * QUAD_BYTES);
}

void fpi_huge_on_host(struct work *work, enum opcode code, struct number r, struct number a, struct number b)
{
    const struct number packed[OPERANDS] = {fpi_new_number(work, most(a.bits, b.bits), varies(a) || varies(b)),
                                            fpi_huge_copy_of(work, a, a.bits), fpi_huge_copy_of(work, b, b.bits)};
    struct storage rooms[OPERANDS];
    struct operand operands[OPERANDS];
    for (int k = 0; k < OPERANDS; k++) {
        struct number copy = packed[k];
        void *memory = NULL;
        STEP(work, fpi_host_allocate(&memory, count_of(work, copy) * quads(copy) * QUAD_BYTES));
        copy.words = memory;
        if (k > 0) fpi_read_number(work, packed[k], read_quads, copy.words);
        operands[k] = fpi_lend(&rooms[k], work, copy, FORMAT_INTEGER);
    }
    const struct op op = fpi_plain_op(code, FPA_RNDN);
    const struct op_list list = fpi_plain_list(&op, operands);
    STEP(work, fpi_cpu_run(&list));
    const struct span span = {{.values = packed[0].words}, list.cols * quads(packed[0]), QUAD_BYTES};
    STEP(work, fpi_stage_up(&span, write_quads, rooms[0].values));
    fpi_huge_copy(work, r, packed[0]);
    for (int k = 0; k < OPERANDS; k++) free(rooms[k].values);
}
