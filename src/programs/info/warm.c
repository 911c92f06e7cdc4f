#include "warm.h"

#include <omp.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "common/tasks.h"

/* The kernel can change each time the length doubles, until the GPU is full. Every GPU is full before LONGEST elements
 * or MOST_BITS bits. */
enum { LONGEST = 1 << 19, LONGEST_EMULATED = 1 << 10, MOST_BITS = 1 << 30 };

struct arrays {
    fpa_t r, x, one;
    double *doubles;
};

static fpa_status_t divide_by_one_number(struct arrays *a)
{
    return fpa_div(a->r, a->x, a->one, FPA_RNDN);
}

static fpa_status_t fill(struct arrays *a)
{
    fpa_status_t status = fpa_index(a->r);
    if (status == FPA_OK) status = fpa_fill_ui(a->r, 3, FPA_RNDN);
    if (status == FPA_OK) status = fpa_fill_si(a->r, 3, FPA_RNDN);
    return status == FPA_OK ? fpa_fill_d(a->r, 3, FPA_RNDN) : status;
}

static fpa_status_t reduce(struct arrays *a)
{
    const fpa_status_t status = fpa_sum(a->one, a->x, FPA_RNDN);
    return status == FPA_OK ? fpa_dot(a->one, a->x, a->x, FPA_RNDN) : status;
}

static fpa_status_t convert(struct arrays *a)
{
    const fpa_status_t status = fpa_get_d(a->doubles, a->x, FPA_RNDN);
    return status == FPA_OK ? fpa_set_d(a->r, a->doubles, FPA_RNDN) : status;
}

/* The slowest to compile come first. */
static const struct call {
    fpa_status_t (*unary)(fpa_ptr, fpa_srcptr, fpa_rm_t);
    fpa_status_t (*binary)(fpa_ptr, fpa_srcptr, fpa_srcptr, fpa_rm_t);
    fpa_status_t (*ternary)(fpa_ptr, fpa_srcptr, fpa_srcptr, fpa_srcptr, fpa_rm_t);
    fpa_status_t (*quaternary)(fpa_ptr, fpa_srcptr, fpa_srcptr, fpa_srcptr, fpa_srcptr, fpa_rm_t);
    fpa_status_t (*by_ui)(fpa_ptr, fpa_srcptr, uint64_t, fpa_rm_t);
    fpa_status_t (*by_si)(fpa_ptr, fpa_srcptr, int64_t, fpa_rm_t);
    fpa_status_t (*by_d)(fpa_ptr, fpa_srcptr, double, fpa_rm_t);
    fpa_status_t (*ui_by)(fpa_ptr, uint64_t, fpa_srcptr, fpa_rm_t);
    fpa_status_t (*si_by)(fpa_ptr, int64_t, fpa_srcptr, fpa_rm_t);
    fpa_status_t (*d_by)(fpa_ptr, double, fpa_srcptr, fpa_rm_t);
    fpa_status_t (*other)(struct arrays *);
} calls[] = {
    {.unary = fpa_exp},
    {.unary = fpa_log},
    {.unary = fpa_sin},
    {.unary = fpa_cos},
    {.other = reduce},
    {.quaternary = fpa_fmma},
    {.quaternary = fpa_fmms},
    {.ternary = fpa_fma},
    {.ternary = fpa_fms},
    {.unary = fpa_rec_sqrt},
    {.unary = fpa_sqrt},
    {.binary = fpa_div},
    {.other = divide_by_one_number},
    {.ui_by = fpa_ui_div},
    {.si_by = fpa_si_div},
    {.d_by = fpa_d_div},
    {.binary = fpa_mul},
    {.unary = fpa_sqr},
    {.binary = fpa_add},
    {.binary = fpa_sub},
    {.unary = fpa_set},
    {.unary = fpa_neg_rnd},
    {.unary = fpa_abs},
    {.by_ui = fpa_add_ui},
    {.by_si = fpa_add_si},
    {.by_d = fpa_add_d},
    {.by_ui = fpa_sub_ui},
    {.by_si = fpa_sub_si},
    {.by_d = fpa_sub_d},
    {.by_ui = fpa_mul_ui},
    {.by_si = fpa_mul_si},
    {.by_d = fpa_mul_d},
    {.by_ui = fpa_div_ui},
    {.by_si = fpa_div_si},
    {.by_d = fpa_div_d},
    {.ui_by = fpa_ui_sub},
    {.si_by = fpa_si_sub},
    {.d_by = fpa_d_sub},
    {.by_si = fpa_mul_2si},
    {.other = fill},
    {.other = convert},
};

enum { CALLS = sizeof calls / sizeof *calls };

static fpa_status_t make_call(const struct call *call, struct arrays *a)
{
    if (call->unary) return call->unary(a->r, a->x, FPA_RNDN);
    if (call->binary) return call->binary(a->r, a->x, a->x, FPA_RNDN);
    if (call->ternary) return call->ternary(a->r, a->x, a->x, a->x, FPA_RNDN);
    if (call->quaternary) return call->quaternary(a->r, a->x, a->x, a->x, a->x, FPA_RNDN);
    if (call->by_ui) return call->by_ui(a->r, a->x, 3, FPA_RNDN);
    if (call->by_si) return call->by_si(a->r, a->x, 3, FPA_RNDN);
    if (call->by_d) return call->by_d(a->r, a->x, 3, FPA_RNDN);
    if (call->ui_by) return call->ui_by(a->r, 3, a->x, FPA_RNDN);
    if (call->si_by) return call->si_by(a->r, 3, a->x, FPA_RNDN);
    return call->d_by ? call->d_by(a->r, 3, a->x, FPA_RNDN) : call->other(a);
}

/* NaNs serve, since a kernel does not depend on the values. */
static bool warm_call(const struct call *call, size_t count, fpa_prec_t prec)
{
    struct arrays a = {.doubles = calloc(count, sizeof(double))};
    if (!a.doubles) fputs("fpa-info: too little memory\n", stderr);
    const bool good = a.doubles && fpa_init(a.r, count, prec) == FPA_OK && fpa_init(a.x, count, prec) == FPA_OK &&
                      fpa_init(a.one, 1, prec) == FPA_OK && make_call(call, &a) == FPA_OK && fpa_sync() == FPA_OK;
    fpa_clear(a.r);
    fpa_clear(a.x);
    fpa_clear(a.one);
    free(a.doubles);
    return good;
}

struct warming {
    fpa_prec_t prec;
    size_t longest;
    atomic_bool has_failed;
};

static void warm_lengths(void *context, size_t index)
{
    struct warming *w = context;
    for (size_t count = 1; !w->has_failed && count <= w->longest && count * (size_t)w->prec <= MOST_BITS; count *= 2)
        if (!warm_call(&calls[index], count, w->prec)) w->has_failed = true;
}

/* The library carries on without its cache, and says so only in its description. */
static bool cache_serves(void)
{
    char *text = NULL;
    size_t size = 0;
    FILE *f = open_memstream(&text, &size);
    const bool written = f && fpa_write_info(f) == FPA_OK;
    char *line = f && fclose(f) == 0 && written ? strstr(text, "kernel cache: ") : NULL;
    if (line) line[strcspn(line, "\n")] = '\0';
    const bool serves =
        line && !strstr(line, "cache: none") && !strstr(line, "not writable") && !strstr(line, "not kept");
    if (!serves) fprintf(stderr, "fpa-info: --warm cannot save kernels (%s)\n", line ? line : "too little memory");
    free(text);
    return serves;
}

bool warm_cache(fpa_prec_t prec)
{
    if (strcmp(fpa_backend_name(), "cpu") == 0) {
        printf("warm: nothing to do for %ld bits, since the cpu back end compiles no kernels; run this where the card "
               "is\n",
               prec);
        return true;
    }
    if (!cache_serves()) return false;
    const size_t longest = strcmp(fpa_backend_name(), "emulator") == 0 ? LONGEST_EMULATED : LONGEST;
    const double start = omp_get_wtime();
    struct warming warming = {prec, longest, false};
    run_tasks(CALLS, warm_lengths, &warming);
    const bool good = !warming.has_failed && cache_serves();
    if (good) printf("warm: the kernels for %ld bits are compiled (%.1f s)\n", prec, omp_get_wtime() - start);
    return good;
}
