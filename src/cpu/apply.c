/* One operation of any kind on one element. Marked zeros are read here, so no routine has to know of them. */
#include "cpu/integer/integer.h"

/* What stands for a tiny source: a zero if it is a marked one, and otherwise the least number of its sign. */
static void stand_in_for(struct value *x, const struct value *tiny, bool marked)
{
    *x = *tiny;
    x->kind = marked ? KIND_ZERO : KIND_REGULAR;
    if (marked) return;
    x->bits = (uint64_t)1 << 63;
    mpfr_custom_init_set(x->number, fpi_negative(tiny) ? -MPFR_REGULAR_KIND : MPFR_REGULAR_KIND, EXPONENT_MIN, 64,
                         &x->bits);
}

void fpi_apply(struct evaluation *e, enum opcode code, struct value *r, struct value *second,
               const struct value *const *given, fpa_rm_t mode)
{
    const struct operation *operation = &fpi_operations[code];
    bool marked = false;
    struct value stand_ins[MAX_SOURCES];
    const struct value *sources[MAX_SOURCES];
    for (int k = 0; k < operation->sources; k++) {
        sources[k] = given[k];
        if (given[k]->kind != KIND_TINY) continue;
        const char type = operation->types[operation->results + k];
        const bool is_zero = is_marked_zero(KIND_TINY, e->options);
        if (is_zero ? type == 's' : type != 'g') continue;
        stand_in_for(&stand_ins[k], given[k], is_zero);
        sources[k] = &stand_ins[k];
        marked = is_zero;
    }
    if (operation->integral)
        fpi_evaluate_integer(e, code, r, second, sources);
    else if (operation->has_parts)
        fpi_evaluate_complex(e, code, r, second, sources, mode);
    else if (operation->results > 1)
        fpi_evaluate_pair(e, code, r, second, sources, mode);
    else
        fpi_evaluate(e, code, r, sources, mode);
    if (!marked) return;
    if (fpi_inherits_marks(code, 0)) r->kind = kind_as_result(r->kind, true, e->options);
    if (operation->results > 1 && fpi_inherits_marks(code, 1))
        second->kind = kind_as_result(second->kind, true, e->options);
}
