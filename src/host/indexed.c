/* fpa_take and fpa_put in a recorded loop. The back end does the load and the store. */
#include "host/routines.h"

void fpi_cpu_take(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    struct value x = *s[3];
    if (s[0]->limbs[0] >= s[1]->bits) {
        fpi_value_set_special(&x, KIND_NAN, 0);
        e->flags |= OUT_OF_RANGE;
    }
    fpi_evaluate(e, OP_SET, r, (const struct value *[]){&x}, mode);
}

void fpi_cpu_put(struct evaluation *e, struct value *r, sources s, fpa_rm_t mode)
{
    fpi_evaluate(e, OP_COPY, r, &s[3], mode);
}
