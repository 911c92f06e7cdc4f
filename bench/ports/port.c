#include "ports/port.h"

#include <stdlib.h>
#include <string.h>

#include "harness/data.h"
#include "harness/fail.h"

static const struct port lorenz_body = {"lorenz-body", .original = &lorenz_program};
static const struct port aberth_body = {"aberth-body", .original = &aberth_program};
static const struct port julia_body = {"julia-body", .original = &julia_program};
static const struct port quadrature_body = {"tanh-sinh-body", .original = &tanh_sinh_program};

const struct port *const ports[PORTS] = {
    &fft_port,
    &lorenz_port,
    &one_orbit_port,
    &quadrature_port,
    &quadrature_by_levels_port,
    &erf_quadrature_port,
    &stencil_port,
    &sparse_port,
    &julia_port,
    &aberth_port,
    &exp_check_port,
    &sin_check_port,
    &lorenz_body,
    &aberth_body,
    &julia_body,
    &quadrature_body,
};

struct host_array *array_named(struct run *run, const char *name)
{
    for (int k = 0; k < MOST_ARRAYS; k++)
        if (run->arrays[k].name && strcmp(run->arrays[k].name, name) == 0) return &run->arrays[k];
    fail("the program has no array '%s'", name);
}

/* One of the two is in use, and the other is empty. */
struct handle {
    fpa_t array;
    fpa_loop_t loop;
    struct handle *older;
};

static struct handle *newest;

static struct handle *add_handle(void)
{
    struct handle *handle = allocate(1, sizeof *handle);
    handle->older = newest;
    return newest = handle;
}

void clear_handles(void)
{
    while (newest) {
        struct handle *handle = newest;
        newest = handle->older;
        fpa_loop_clear(handle->loop);
        fpa_clear(handle->array);
        free(handle);
    }
}

fpa_ptr new_array(long count, fpa_prec_t bits)
{
    require(fpa_init(add_handle()->array, (size_t)count, bits));
    return newest->array;
}

fpa_ptr new_matrix(long rows, long cols, fpa_prec_t bits)
{
    require(fpa_init_matrix(add_handle()->array, (size_t)rows, (size_t)cols, bits));
    return newest->array;
}

fpa_ptr new_copy(mpfr_t *numbers, long count)
{
    fpa_ptr x = new_array(count, mpfr_get_prec(numbers[0]));
    require(fpa_set_mpfr(x, numbers, FPA_RNDN));
    return x;
}

fpa_ptr new_temp(fpa_prec_t bits)
{
    require(fpa_init_temp(add_handle()->array, bits));
    return newest->array;
}

fpa_ptr new_view(fpa_ptr x, long first, long count, long stride)
{
    require(fpa_init_view(add_handle()->array, x, (size_t)first, (size_t)count, stride));
    return newest->array;
}

fpa_ptr new_view2(fpa_ptr x, long first, long rows, long row_stride, long cols, long col_stride)
{
    require(fpa_init_view2(add_handle()->array, x, (size_t)first, (size_t)rows, row_stride, (size_t)cols, col_stride));
    return newest->array;
}

fpa_loop_ptr begin_recording(void)
{
    require(fpa_loop_begin(add_handle()->loop));
    return newest->loop;
}

mpfr_t *new_numbers(long count, fpa_prec_t bits)
{
    return make_pool((size_t)count, bits);
}

void sum_numbers(mpfr_ptr r, mpfr_t *terms, long count)
{
    mpfr_ptr *pointers = allocate((size_t)count, sizeof(mpfr_ptr));
    for (long i = 0; i < count; i++) pointers[i] = terms[i];
    mpfr_sum(r, pointers, (unsigned long)count, MPFR_RNDN);
    free(pointers);
}
