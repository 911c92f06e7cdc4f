#include "warm.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

/* The kernel changes where the length doubles, until the card is full. That takes fewer elements, and fewer bits. */
enum { LONGEST = 1 << 19, LONGEST_EMULATED = 1 << 10, MOST_BITS = 1 << 29 };

struct arrays {
    fpa_t r, x, one;
    double *doubles;
};

static fpa_status_t divide_by_one_number(struct arrays *a)
{
    return fpa_div(a->r, a->x, a->one, FPA_RNDN);
}

static fpa_status_t fuse(struct arrays *a)
{
    const fpa_status_t status = fpa_fma(a->r, a->x, a->x, a->x, FPA_RNDN);
    return status == FPA_OK ? fpa_fms(a->r, a->x, a->x, a->x, FPA_RNDN) : status;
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
    fpa_status_t (*with_word)(fpa_ptr, fpa_srcptr, uint64_t, fpa_rm_t);
    fpa_status_t (*other)(struct arrays *);
} calls[] = {
    {.unary = fpa_exp},        {.unary = fpa_log},        {.unary = fpa_sin},
    {.unary = fpa_cos},        {.other = reduce},         {.other = fuse},
    {.unary = fpa_sqrt},       {.binary = fpa_div},       {.other = divide_by_one_number},
    {.binary = fpa_mul},       {.unary = fpa_sqr},        {.binary = fpa_add},
    {.binary = fpa_sub},       {.unary = fpa_set},        {.unary = fpa_neg_rnd},
    {.unary = fpa_abs},        {.with_word = fpa_add_ui}, {.with_word = fpa_sub_ui},
    {.with_word = fpa_mul_ui}, {.with_word = fpa_div_ui}, {.other = convert},
};

enum { CALLS = sizeof calls / sizeof *calls };

static fpa_status_t make_call(const struct call *call, struct arrays *a)
{
    if (call->unary) return call->unary(a->r, a->x, FPA_RNDN);
    if (call->binary) return call->binary(a->r, a->x, a->x, FPA_RNDN);
    return call->with_word ? call->with_word(a->r, a->x, 3, FPA_RNDN) : call->other(a);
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
    bool good = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : good)
    for (int i = 0; i < CALLS; i++)
        for (size_t count = 1; good && count <= longest && count * (size_t)prec <= MOST_BITS; count *= 2)
            good = warm_call(&calls[i], count, prec);
    good = good && cache_serves();
    if (good) printf("warm: the kernels for %ld bits are compiled (%.1f s)\n", prec, omp_get_wtime() - start);
    return good;
}
