#include "launched.h"

#include <string.h>

#include "gpu/jit/kernel.h"
#include "harness/suite.h"

static const char *const opcode_names[OPCODES] = {
#define OPERATION(code, ...) [OP_##code] = #code,
#include "ir/table.h"
};

static bool *launched;

void watch_launches(void)
{
    launched = allocate_shared(OPCODES * sizeof *launched);
}

/* The library asks for a plain call's kernel, or for a loop's source, just before it launches it. */
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
__typeof__(fpi_plain_kernel) __real_fpi_plain_kernel, __wrap_fpi_plain_kernel;
__typeof__(fpi_loop_source) __real_fpi_loop_source, __wrap_fpi_loop_source;

fpa_status_t __wrap_fpi_plain_kernel(const struct recipe *recipe, void **kernel)
{
    launched[recipe->code] = true;
    return __real_fpi_plain_kernel(recipe, kernel);
}

fpa_status_t __wrap_fpi_loop_source(const struct op_list *list, const struct plan *plan, enum inlining inlining,
                                    struct loop_source *source)
{
    for (int i = 0; i < list->op_count; i++) launched[list->ops[i].code] = true;
    return __real_fpi_loop_source(list, plan, inlining, source);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

/* Linking a recording turns OP_ADVANCE into strides, so no back end sees it. */
static bool has_kernel(enum opcode code)
{
    return fpi_operations[code].file && code != OP_ADVANCE;
}

static enum table_part part_of(const struct operation *row)
{
    if (row->has_parts) return COMPLEX_ROWS;
    if (row->integral || strchr(row->types, 'z')) return INTEGER_ROWS;
    return row->route == ON_DEVICE ? FLOAT_ROWS : FUNCTION_ROWS;
}

void expect_all_launched(enum table_part part)
{
    bool missed = false;
    for (enum opcode code = 0; code < OPCODES; code++) {
        if (!has_kernel(code) || part_of(&fpi_operations[code]) != part || launched[code]) continue;
        (void)fprintf(stderr, "the kernel of %s was never launched\n", opcode_names[code]);
        missed = true;
    }
    EXPECT(!missed, "src/ir/table.h has untested rows; see \"Adding an operation\" in docs/internals/testing.md");
}
