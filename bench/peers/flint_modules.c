#include "peers/flint_modules.h"

#include <stdlib.h>

#include <flint/arb.h>
#include <flint/arb_mat.h>

#if __has_include(<flint/nfloat.h>) /* from FLINT 3.2 */
#include <flint/gr.h>
#include <flint/gr_mat.h>
#include <flint/nfloat.h>
#endif

#include "harness/fail.h"

/* ---- arb_mat's approximate routines, which ignore the radii ---- */

struct arb_matrices {
    arb_mat_t m[FLINT_MATRICES];
    slong *permutation;
    slong bits;
};

static void *create_arb(fpa_prec_t bits, slong n, slong k)
{
    struct arb_matrices *s = allocate(1, sizeof *s);
    for (int which = 0; which < FLINT_MATRICES; which++) arb_mat_init(s->m[which], n, which < MATRIX_B ? n : k);
    s->permutation = allocate((size_t)n, sizeof(slong));
    s->bits = bits;
    return s;
}

static void destroy_arb(void *matrices)
{
    struct arb_matrices *s = matrices;
    for (int which = 0; which < FLINT_MATRICES; which++) arb_mat_clear(s->m[which]);
    free(s->permutation);
    free(s);
}

static void set_arb(void *matrices, enum flint_matrix which, slong i, slong j, const arf_t x)
{
    struct arb_matrices *s = matrices;
    arb_set_arf(arb_mat_entry(s->m[which], i, j), x);
}

static void get_arb(arf_t r, void *matrices, enum flint_matrix which, slong i, slong j)
{
    struct arb_matrices *s = matrices;
    arf_set(r, arb_midref(arb_mat_entry(s->m[which], i, j)));
}

static void run_arb(void *matrices, enum flint_job job)
{
    struct arb_matrices *s = matrices;
    arb_mat_t *m = s->m;
    if (job == MULTIPLY)
        arb_mat_approx_mul(m[MATRIX_RESULT], m[MATRIX_A], m[MATRIX_B], s->bits);
    else if (job == SOLVE)
        arb_mat_approx_solve_lu_precomp(m[MATRIX_RESULT], s->permutation, m[MATRIX_LU], m[MATRIX_B], s->bits);
    else if (!arb_mat_approx_lu(s->permutation, m[MATRIX_LU], m[MATRIX_A], s->bits))
        fail("FLINT's arb_mat_approx_lu found no pivot");
}

/* ---- nfloat, whose precision is a whole number of limbs ---- */

#ifdef NFLOAT_MAX_LIMBS

struct nfloat_matrices {
    gr_mat_t m[FLINT_MATRICES];
    slong *permutation;
    gr_ctx_t context;
};

static void require_nfloat(int status)
{
    if (status != GR_SUCCESS) fail("a call of FLINT's nfloat gave the status %d", status);
}

static void *create_nfloat(fpa_prec_t bits, slong n, slong k)
{
    struct nfloat_matrices *s = allocate(1, sizeof *s);
    require_nfloat(nfloat_ctx_init(s->context, bits, 0));
    for (int which = 0; which < FLINT_MATRICES; which++)
        gr_mat_init(s->m[which], n, which < MATRIX_B ? n : k, s->context);
    s->permutation = allocate((size_t)n, sizeof(slong));
    return s;
}

static void destroy_nfloat(void *matrices)
{
    struct nfloat_matrices *s = matrices;
    for (int which = 0; which < FLINT_MATRICES; which++) gr_mat_clear(s->m[which], s->context);
    gr_ctx_clear(s->context);
    free(s->permutation);
    free(s);
}

static void set_nfloat(void *matrices, enum flint_matrix which, slong i, slong j, const arf_t x)
{
    struct nfloat_matrices *s = matrices;
    require_nfloat(nfloat_set_arf(gr_mat_entry_ptr(s->m[which], i, j, s->context), x, s->context));
}

static void get_nfloat(arf_t r, void *matrices, enum flint_matrix which, slong i, slong j)
{
    struct nfloat_matrices *s = matrices;
    require_nfloat(nfloat_get_arf(r, gr_mat_entry_ptr(s->m[which], i, j, s->context), s->context));
}

static void run_nfloat(void *matrices, enum flint_job job)
{
    struct nfloat_matrices *s = matrices;
    gr_mat_t *m = s->m;
    slong rank;
    if (job == MULTIPLY)
        require_nfloat(gr_mat_mul(m[MATRIX_RESULT], m[MATRIX_A], m[MATRIX_B], s->context));
    else if (job == SOLVE)
        require_nfloat(gr_mat_nonsingular_solve_lu_precomp(m[MATRIX_RESULT], s->permutation, m[MATRIX_LU], m[MATRIX_B],
                                                           s->context));
    else
        require_nfloat(gr_mat_lu(&rank, s->permutation, m[MATRIX_LU], m[MATRIX_A], 0, s->context));
}

#endif

const struct flint_module flint_modules[] = {
    {"arb_mat", FPA_PREC_MAX, create_arb, destroy_arb, set_arb, get_arb, run_arb},
#ifdef NFLOAT_MAX_LIMBS
    {"nfloat", (NFLOAT_MAX_LIMBS * FLINT_BITS), create_nfloat, destroy_nfloat, set_nfloat, get_nfloat, run_nfloat},
#endif
    {0},
};
