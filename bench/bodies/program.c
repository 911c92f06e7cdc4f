#include "bodies/program.h"

#include <stdlib.h>
#include <string.h>

const struct program *const programs[PROGRAMS] = {
    &lorenz_program,          &aberth_program,         &julia_program,    &sparse_program,       &fft_program,
    &tanh_sinh_program,       &perturbation_program,   &legendre_program, &intervals_program,    &worst_cases_program,
    &henon_on_locals_program, &henon_in_place_program, &fma_program,      &resident_fma_program,
};

void *add_data(struct run *run, int index, const char *name, long count, size_t size)
{
    void *data = calloc((size_t)count, size);
    if (!data) { /* as mpfr_init2 does */
        perror(name);
        abort();
    }
    run->arrays[index] = (struct host_array){.name = name, .data = data, .count = (size_t)count, .size = size};
    return data;
}

mpfr_t *add_numbers(struct run *run, int index, const char *name, long count, fpa_prec_t bits)
{
    mpfr_t *numbers = add_data(run, index, name, count, sizeof(mpfr_t));
    run->arrays[index].numbers = numbers;
    for (long i = 0; i < count; i++) {
        mpfr_init2(numbers[i], bits);
        mpfr_set_zero(numbers[i], 1);
    }
    return numbers;
}

long stride_of(const struct run *run)
{
    return run->sizes.stride ? run->sizes.stride : 1;
}

static fpa_status_t upload(struct host_array *array)
{
    if (!array->numbers) {
        const fpa_status_t status = mpa_init(array->integers, array->count, 64);
        return status == FPA_OK ? mpa_set_ui(array->integers, array->data) : status;
    }
    const fpa_status_t status = fpa_init(array->floats, array->count, mpfr_get_prec(array->numbers[0]));
    return status == FPA_OK ? fpa_set_mpfr(array->floats, array->numbers, FPA_RNDN) : status;
}

static fpa_status_t download(struct host_array *array)
{
    return array->numbers ? fpa_get_mpfr(array->numbers, array->floats, FPA_RNDN)
                          : mpa_get_ui(array->data, array->integers);
}

static fpa_status_t transfer_all(struct run *run, fpa_status_t (*transfer)(struct host_array *array))
{
    fpa_status_t status = FPA_OK;
    for (int k = 0; k < MOST_ARRAYS && run->resident && status == FPA_OK; k++)
        if (run->arrays[k].data) status = transfer(&run->arrays[k]);
    return status;
}

fpa_status_t start_run(struct run *run, const struct program *program, struct sizes sizes, enum way way)
{
    *run = (struct run){.sizes = sizes, .way = way, .resident = program->resident && way == BY_PARALLEL_FOR};
    program->prepare(run);
    return transfer_all(run, upload);
}

fpa_status_t finish_run(struct run *run)
{
    return transfer_all(run, download);
}

void clear_run(struct run *run)
{
    for (int k = 0; k < MOST_ARRAYS; k++) {
        struct host_array *array = &run->arrays[k];
        for (size_t i = 0; array->numbers && i < array->count; i++) mpfr_clear(array->numbers[i]);
        free(array->data);
        fpa_clear(array->floats);
        mpa_clear(array->integers);
    }
}

static bool same_element(const struct host_array *a, const struct host_array *b, size_t i)
{
    if (!a->numbers) return memcmp((char *)a->data + i * a->size, (char *)b->data + i * a->size, a->size) == 0;
    mpfr_srcptr x = a->numbers[i], y = b->numbers[i];
    if (mpfr_get_prec(x) != mpfr_get_prec(y)) return false;
    return mpfr_nan_p(x) ? mpfr_nan_p(y) : mpfr_equal_p(x, y) && !mpfr_signbit(x) == !mpfr_signbit(y);
}

const char *find_difference(const struct run *run, const struct run *plain, size_t *element)
{
    const long stride = stride_of(plain);
    for (int k = 0; k < MOST_ARRAYS; k++) {
        for (*element = 0; *element < plain->arrays[k].count && !plain->arrays[k].is_scratch; ++*element) {
            if (stride > 1 && (long)*element % plain->iterations % stride != 0) continue;
            if (!same_element(&run->arrays[k], &plain->arrays[k], *element)) return plain->arrays[k].name;
        }
    }
    return NULL;
}
