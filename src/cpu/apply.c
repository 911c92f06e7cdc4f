/* One operation of any kind on one element. Marked zeros are read here, so no routine has to know of them. */
#include "cpu/integer.h"
#include "host/function.h"

void fpi_apply(struct evaluation *e, enum opcode code, struct value *r, struct value *second,
               const struct value *const *given, fpa_rm_t mode)
{
    const struct operation *operation = &fpi_operations[code];
    bool marked = false;
    struct value zeros[MAX_SOURCES];
    const struct value *sources[MAX_SOURCES];
    for (int k = 0; k < operation->sources; k++) {
        sources[k] = given[k];
        if (!is_marked_zero(given[k]->kind, e->options) || operation->types[operation->results + k] == 's') continue;
        zeros[k] = *given[k];
        zeros[k].kind = KIND_ZERO;
        sources[k] = &zeros[k];
        marked = !operation->drops_marks;
    }
    if (operation->integral)
        fpi_evaluate_integer(e, code, r, second, sources);
    else if (fpi_is_function(code))
        fpi_evaluate_function(e, code, r, second, sources, mode);
    else
        fpi_evaluate(e, code, r, sources, mode);
    if (!marked) return;
    r->kind = kind_as_result(r->kind, true, e->options);
    if (operation->results > 1) second->kind = kind_as_result(second->kind, true, e->options);
}
