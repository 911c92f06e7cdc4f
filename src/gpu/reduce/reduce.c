/* Describes a reduction to the kernels, and picks those that do it. */
#include "gpu/reduce/reduce.h"
#include "gpu/reduce/matrix.h"

static struct lattice lattice_of(const struct terms *x)
{
    if (!x->storage || !x->storage->values) return (struct lattice){.place.quads = 1};
    struct place place =
        fpi_array_place(&(struct fpa_array){.storage = (struct storage *)x->storage, .first = x->first});
    place.ternary = NULL;
    return (struct lattice){place, x->row_step, x->col_step, {x->steps[0], x->steps[1]}};
}

static struct reduction_header header_of(const struct reduction *reduction)
{
    const struct fpa_array *r = &reduction->result;
    struct reduction_header of = {.header = {.end = UINT64_MAX,
                                             .prec = (int32_t)r->storage->prec,
                                             .mode = reduction->mode,
                                             .options = reduction->options},
                                  .r = {fpi_array_place(r), r->row_step, r->col_step, {0, 0}},
                                  .a = lattice_of(&reduction->a),
                                  .b = lattice_of(reduction->kind == REDUCE_DOT ? &reduction->b : &reduction->a),
                                  .rows = r->rows,
                                  .cols = r->cols,
                                  .terms = reduction->lengths[0] * reduction->lengths[1],
                                  .run = reduction->lengths[0] > 1 ? reduction->lengths[1] : 0,
                                  .diagonal = reduction->lower ? 0 : INT64_MAX,
                                  .negates = reduction->negates,
                                  .adds = reduction->adds};
    of.r.place.row_step = of.r.place.col_step = 0;
    while (of.terms >> of.term_bits) of.term_bits++;
    return of;
}

fpa_status_t fpi_launch_reduction(const struct reduction *reduction)
{
    struct reduction_header of = header_of(reduction);
    FPI_TRY(fpi_flag_word(&of.header.flags));
    struct work work = {.status = FPA_OK};
    const enum reduction_kind kind = reduction->kind;
    if (kind >= FIND_MAX)
        fpi_run_search(&work, &of,
                       kind == FIND_MAX   ? GREATEST
                       : kind == FIND_MIN ? LEAST
                                          : GREATEST_SIZE,
                       reduction->tinies);
    else if (kind == REDUCE_DOT && of.terms > 0 && of.run == 0 && of.a.col_step == 0 && of.b.row_step == 0)
        fpi_run_matmul(&work, &of);
    else
        fpi_run_sums(&work, &of, kind == REDUCE_DOT);
    fpi_release_to(&work, 0);
    return work.status;
}

fpa_status_t fpi_launch_partials(const struct reduction *reduction, const struct partials *partials)
{
    const struct reduction_header of = header_of(reduction);
    struct work work = {.status = FPA_OK};
    fpi_run_partials(&work, &of, reduction->kind == REDUCE_DOT, partials);
    fpi_release_to(&work, 0);
    return work.status;
}
