/* Complex values from the host and to it. */
#include <math.h>
#include <stdlib.h>

#include "abi/random.h"
#include "api/complex/call.h"
#include "api/real/makers.h"

static fpa_status_t check_export(const void *v, fpc_srcptr z, mpc_rnd_t mode)
{
    FPI_TRY(fpi_check_parts(PARTS(z)));
    FPI_TRY(fpi_check_complex_mode(mode));
    return fpi_check_buffer("v", v, fpi_count(z->re->array));
}

/* ---- MPC's numbers ---- */

static fpa_status_t set_mpc(fpc_ptr r, mpc_t *v, mpc_rnd_t mode)
{
    FPI_TRY(fpi_check_complex_import(r, "v", v, mode));
    if (!v) return FPA_OK;
    FPI_TRY(fpa_set_mpfr_strided(r->re, (*v)->re, sizeof *v, fpi_part_mode(mode, 0)));
    return fpa_set_mpfr_strided(r->im, (*v)->im, sizeof *v, fpi_part_mode(mode, 1));
}

static fpa_status_t get_mpc(mpc_t *v, fpc_srcptr z, mpc_rnd_t mode)
{
    FPI_TRY(check_export(v, z, mode));
    if (!v) return FPA_OK;
    FPI_TRY(fpa_get_mpfr_strided((*v)->re, sizeof *v, z->re, fpi_part_mode(mode, 0)));
    return fpa_get_mpfr_strided((*v)->im, sizeof *v, z->im, fpi_part_mode(mode, 1));
}

/* It leaves the caller's flags as they were. */
static void blank(mpc_ptr v)
{
    const mpfr_flags_t flags = mpfr_flags_save();
    mpc_set_nan(v);
    mpfr_flags_restore(flags, MPFR_FLAGS_ALL);
}

static fpa_status_t set_at(fpc_ptr r, size_t i, mpc_srcptr v, mpc_rnd_t mode)
{
    FPI_TRY(fpi_check_parts_as_result(PARTS(r), mode));
    FPI_TRY(fpi_check_buffer("v", v, 1));
    FPI_TRY(fpa_set_at(r->re, i, v->re, fpi_part_mode(mode, 0)));
    return fpa_set_at(r->im, i, v->im, fpi_part_mode(mode, 1));
}

static fpa_status_t get_at(mpc_ptr v, fpc_srcptr z, size_t i, mpc_rnd_t mode)
{
    FPI_TRY(fpi_check_buffer("v", v, 1));
    FPI_TRY(check_export(v, z, mode));
    FPI_TRY(fpi_check_index(i, "z", z->re->array));
    FPI_TRY(fpa_get_at(v->re, z->re, i, fpi_part_mode(mode, 0)));
    return fpa_get_at(v->im, z->im, i, fpi_part_mode(mode, 1));
}

static fpa_status_t fill_mpc(fpc_ptr r, mpc_srcptr v, mpc_rnd_t mode)
{
    FPI_TRY(fpi_check_parts_as_result(PARTS(r), mode));
    FPI_TRY(fpi_check_buffer("v", v, 1));
    FPI_TRY(fpa_fill_mpfr(r->re, v->re, fpi_part_mode(mode, 0)));
    return fpa_fill_mpfr(r->im, v->im, fpi_part_mode(mode, 1));
}

static fpa_status_t set_nan(fpc_ptr r)
{
    FPI_TRY(fpi_check_parts_as_result(PARTS(r), MPC_RNDNN));
    FPI_TRY(fpa_set_nan(r->re));
    return fpa_set_nan(r->im);
}

struct root {
    uint64_t n, k;
    int part;
};

/* A zero has the sign that mpc_rootofunity gives it. */
static int make_root(mpfr_ptr x, const void *numbers, size_t i, mpfr_rnd_t mode)
{
    (void)i;
    const struct root *root = numbers;
    MPFR_DECL_INIT(k, 64);
    mpfr_set_ui(k, root->n ? root->k % root->n : 0, MPFR_RNDN);
    const int ternary = (root->part == 0 ? mpfr_cosu : mpfr_sinu)(x, k, root->n, mode);
    if (mpfr_zero_p(x)) mpfr_set_zero(x, 1);
    return ternary;
}

static fpa_status_t root_of_unity(fpc_ptr r, uint64_t n, uint64_t k, mpc_rnd_t mode)
{
    FPI_TRY(fpi_check_parts_as_result(PARTS(r), mode));
    for (int part = 0; part < 2; part++)
        FPI_TRY(fpi_store_made(fpi_fill, fpi_part(r, part)->array, make_root, &(struct root){n, k, part},
                               fpi_part_mode(mode, part)));
    return FPA_OK;
}

fpa_status_t fpc_set_mpc(fpc_ptr r, mpc_t *v, mpc_rnd_t rnd)
{
    return WRITING(r, set_mpc(r, v, rnd));
}

fpa_status_t fpc_get_mpc(mpc_t *v, fpc_srcptr z, mpc_rnd_t rnd)
{
    const fpa_status_t status = AS_STEPS(get_mpc(v, z, rnd));
    for (size_t i = fpi_blank_count(status, v, fpi_part(z, 0), FORMAT_REAL); i > 0; i--) blank(v[i - 1]);
    return fpi_report(__func__, status);
}

fpa_status_t fpc_set_at(fpc_ptr r, size_t i, mpc_srcptr v, mpc_rnd_t rnd)
{
    const fpa_status_t status = AS_STEPS(set_at(r, i, v, rnd));
    for (int part = 0; r && part < 2; part++) fpi_mark_stale(__func__, status, fpi_part(r, part)->array, STALE_VALUES);
    return fpi_report_passing_on(__func__, status);
}

fpa_status_t fpc_get_at(mpc_ptr v, fpc_srcptr z, size_t i, mpc_rnd_t rnd)
{
    const fpa_status_t status = AS_STEPS(get_at(v, z, i, rnd));
    if (v && fpi_must_blank(status)) blank(v);
    return fpi_report(__func__, status);
}

fpa_status_t fpc_fill_mpc(fpc_ptr r, mpc_srcptr v, mpc_rnd_t rnd)
{
    return WRITING(r, fill_mpc(r, v, rnd));
}

fpa_status_t fpc_fill_si_si(fpc_ptr r, int64_t re, int64_t im, mpc_rnd_t rnd)
{
    return BY_PARTS(STEP_OF(SET, NUMBER(re, FORMAT_INT64)), STEP_OF(SET, NUMBER(im, FORMAT_INT64)));
}

fpa_status_t fpc_fill_d_d(fpc_ptr r, double re, double im, mpc_rnd_t rnd)
{
    return BY_PARTS(STEP_OF(SET, NUMBER(re, FORMAT_DOUBLE)), STEP_OF(SET, NUMBER(im, FORMAT_DOUBLE)));
}

fpa_status_t fpc_set_nan(fpc_ptr r)
{
    return WRITING(r, set_nan(r));
}

fpa_status_t fpc_rootofunity(fpc_ptr r, uint64_t n, uint64_t k, mpc_rnd_t rnd)
{
    return fpi_report_complex(__func__, root_of_unity(r, n, k, rnd), r);
}

fpa_status_t fpc_urandom(fpc_ptr r, uint64_t seed)
{
    const uint64_t second = random_word(seed, UINT64_MAX, UINT32_MAX);
    const mpc_rnd_t rnd = MPC_RNDNN;
    return BY_PARTS(STEP_OF(URANDOM, WORD(seed)), STEP_OF(URANDOM, WORD(second)));
}

/* ---- Real numbers ---- */

static fpa_status_t check_fractions(const char *name, mpq_t *v, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (mpz_sgn(mpq_denref(v[i])) <= 0)
            return FPI_FAIL(FPA_EINVAL, "the denominator of %s[%zu] is not positive", name, i);
    return FPA_OK;
}

/* Only fractions can be refused for their values, and those of the second part are checked before the first is set. */
#define CHECK_VALUES(im, count) _Generic((im), mpq_t * : check_fractions("im", (mpq_t *)(im), count), default : FPA_OK)

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` is one */
#define SETTERS(name, type, twin)                                                                                      \
    static fpa_status_t set_##name(fpc_ptr r, type *re, type *im, bool has_two, mpc_rnd_t mode)                        \
    {                                                                                                                  \
        FPI_TRY(fpi_check_complex_import(r, has_two ? "re" : "v", re, mode));                                          \
        if (has_two) FPI_TRY(fpi_check_buffer("im", im, fpi_count(r->im->array)));                                     \
        if (has_two) FPI_TRY(CHECK_VALUES(im, fpi_count(r->im->array)));                                               \
        FPI_TRY(twin(r->re, re, fpi_part_mode(mode, 0)));                                                              \
        return has_two ? twin(r->im, im, fpi_part_mode(mode, 1)) : fpa_set_zero(r->im, 1);                             \
    }                                                                                                                  \
    fpa_status_t fpc_set_##name(fpc_ptr r, type *v, mpc_rnd_t rnd)                                                     \
    {                                                                                                                  \
        return WRITING(r, set_##name(r, v, NULL, false, rnd));                                                         \
    }                                                                                                                  \
    fpa_status_t fpc_set_##name##_##name(fpc_ptr r, type *re, type *im, mpc_rnd_t rnd)                                 \
    {                                                                                                                  \
        return WRITING(r, set_##name(r, re, im, true, rnd));                                                           \
    }

SETTERS(d, const double, fpa_set_d)
SETTERS(ld, const long double, fpa_set_ld)
SETTERS(ui, const uint64_t, fpa_set_uj)
SETTERS(si, const int64_t, fpa_set_sj)
SETTERS(uj, const uint64_t, fpa_set_uj)
SETTERS(sj, const int64_t, fpa_set_sj)
SETTERS(z, mpz_t, fpa_set_z)
SETTERS(q, mpq_t, fpa_set_q)
SETTERS(f, mpf_t, fpa_set_f)

/* ---- C's complex numbers, which pass through an array of all the real parts and then all the imaginary ones ---- */

static fpa_status_t allocate_parts(void **parts, size_t count, size_t size)
{
    *parts = calloc(count + 1, 2 * size);
    return *parts ? FPA_OK : FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
}

#define C_COMPLEX(name, type, real)                                                                                    \
    static fpa_status_t set_##name(fpc_ptr r, const type *v, mpc_rnd_t mode)                                           \
    {                                                                                                                  \
        FPI_TRY(fpi_check_complex_import(r, "v", v, mode));                                                            \
        const size_t count = fpi_count(r->re->array);                                                                  \
        type *parts = NULL;                                                                                            \
        FPI_TRY(allocate_parts((void **)&parts, count, sizeof *v));                                                    \
        for (size_t i = 0; i < 2 * count; i++) parts[i % 2 * count + i / 2] = v[i];                                    \
        const fpa_status_t status = set_##real(r, parts, parts + count, true, mode);                                   \
        free(parts);                                                                                                   \
        return status;                                                                                                 \
    }                                                                                                                  \
    static fpa_status_t get_##name(type *v, fpc_srcptr z, mpc_rnd_t mode)                                              \
    {                                                                                                                  \
        FPI_TRY(check_export(v, z, mode));                                                                             \
        const size_t count = fpi_count(z->re->array);                                                                  \
        type *parts = NULL;                                                                                            \
        FPI_TRY(allocate_parts((void **)&parts, count, sizeof *v));                                                    \
        fpa_status_t status = fpa_get_##real(parts, z->re, fpi_part_mode(mode, 0));                                    \
        if (status == FPA_OK) status = fpa_get_##real(parts + count, z->im, fpi_part_mode(mode, 1));                   \
        for (size_t i = 0; status == FPA_OK && i < 2 * count; i++) v[i] = parts[i % 2 * count + i / 2];                \
        free(parts);                                                                                                   \
        return status;                                                                                                 \
    }                                                                                                                  \
    fpa_status_t fpc_set_##name(fpc_ptr r, const type _Complex *v, mpc_rnd_t rnd)                                      \
    {                                                                                                                  \
        return WRITING(r, set_##name(r, (const type *)v, rnd));                                                        \
    }                                                                                                                  \
    fpa_status_t fpc_get_##name(type _Complex *v, fpc_srcptr z, mpc_rnd_t rnd)                                         \
    {                                                                                                                  \
        const fpa_status_t status = AS_STEPS(get_##name((type *)v, z, rnd));                                           \
        for (size_t i = 2 * fpi_blank_count(status, v, fpi_part(z, 0), FORMAT_REAL); i > 0; i--)                       \
            ((type *)v)[i - 1] = NAN;                                                                                  \
        return fpi_report(__func__, status);                                                                           \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

C_COMPLEX(dc, double, d)
C_COMPLEX(ldc, long double, ld)
