/* Values that come from no array: machine numbers, constants, positions and random numbers. */
#include <math.h>

#include "api/call.h"
#include "api/fill.h"
#include "host/evaluate.h"

fpa_status_t fpa_fill_ui(fpa_ptr r, uint64_t v, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_SET, r, SOURCES(NUMBER(v, FORMAT_UINT64)), rnd);
}

fpa_status_t fpa_fill_si(fpa_ptr r, int64_t v, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_SET, r, SOURCES(NUMBER(v, FORMAT_INT64)), rnd);
}

fpa_status_t fpa_fill_d(fpa_ptr r, double v, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_SET, r, SOURCES(NUMBER(v, FORMAT_DOUBLE)), rnd);
}

fpa_status_t fpa_set_nan(fpa_ptr r)
{
    const double v = NAN;
    return fpi_call(__func__, OP_SET, r, SOURCES(NUMBER(v, FORMAT_DOUBLE)), FPA_RNDN);
}

fpa_status_t fpa_set_inf(fpa_ptr r, int sign)
{
    const double v = sign < 0 ? -INFINITY : INFINITY;
    return fpi_call(__func__, OP_SET, r, SOURCES(NUMBER(v, FORMAT_DOUBLE)), FPA_RNDN);
}

fpa_status_t fpa_set_zero(fpa_ptr r, int sign)
{
    const double v = sign < 0 ? -0.0 : 0.0;
    return fpi_call(__func__, OP_SET, r, SOURCES(NUMBER(v, FORMAT_DOUBLE)), FPA_RNDN);
}

fpa_status_t fpa_index(fpa_ptr r)
{
    return fpi_call(__func__, OP_INDEX, r, NULL, FPA_RNDN);
}

fpa_status_t fpa_urandom(fpa_ptr r, uint64_t seed)
{
    return fpi_call(__func__, OP_URANDOM, r, SOURCES(NUMBER(seed, FORMAT_WORD)), FPA_RNDN);
}

struct constant {
    int (*compute)(mpfr_ptr, mpfr_rnd_t);
    fpa_prec_t prec;
    fpa_rm_t mode;
};

static int compute(struct value *r, const void *constant, mpfr_rnd_t mode)
{
    return ((const struct constant *)constant)->compute(r->number, mode);
}

static unsigned write_constant(void *context, size_t first, size_t end, const struct place *host)
{
    (void)first, (void)end;
    const struct constant *constant = context;
    struct evaluation e = {0};
    struct value r;
    fpi_value_bind(&r, fpi_limbs_at(host, 0, constant->prec), constant->prec);
    fpi_round(&e, &r, compute, constant, constant->mode);
    fpi_value_store(&r, host, 0, FORMAT_REAL);
    return e.flags;
}

static fpa_status_t fill_constant(fpa_ptr r, int (*function)(mpfr_ptr, mpfr_rnd_t), fpa_rm_t mode)
{
    FPI_TRY(fpi_check_result(r, FORMAT_REAL, mode));
    return fpi_fill(r->array, write_constant, &(struct constant){function, r->array->storage->prec, mode});
}

fpa_status_t fpa_const_pi(fpa_ptr r, fpa_rm_t rnd)
{
    return fpi_report_write(__func__, fill_constant(r, mpfr_const_pi, rnd), r);
}

fpa_status_t fpa_const_log2(fpa_ptr r, fpa_rm_t rnd)
{
    return fpi_report_write(__func__, fill_constant(r, mpfr_const_log2, rnd), r);
}

fpa_status_t fpa_const_euler(fpa_ptr r, fpa_rm_t rnd)
{
    return fpi_report_write(__func__, fill_constant(r, mpfr_const_euler, rnd), r);
}

fpa_status_t fpa_const_catalan(fpa_ptr r, fpa_rm_t rnd)
{
    return fpi_report_write(__func__, fill_constant(r, mpfr_const_catalan, rnd), r);
}
