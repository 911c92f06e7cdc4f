/* Describes a reduction to the kernels, and picks those that do it. */
#include "gpu/reduce/reduce.h"
#include "gpu/jit/positions.h"
#include "gpu/reduce/matrix.h"

static struct lattice lattice_of(const struct fpa_array *starts, const struct shape *along)
{
    if (!starts->storage->values) return (struct lattice){.place.quads = 1};
    const struct place place = fpi_array_place(starts);
    return (struct lattice){{.values = place.values, .headers = place.headers, .quads = place.quads},
                            place.row_step,
                            place.col_step,
                            .steps = {along->stride[ROW_AXIS], along->stride[COL_AXIS]}};
}

/* For a result of at most two axes, or else for its first matrix. */
static struct reduction_header header_of(const struct reduction *reduction)
{
    const struct fpa_array *r = &reduction->result;
    const struct shape *along = &reduction->a.along;
    struct reduction_header of = {.header = {.end = UINT64_MAX,
                                             .prec = (int32_t)r->storage->prec,
                                             .mode = reduction->mode,
                                             .options = reduction->options},
                                  .r = lattice_of(r, along),
                                  .a = lattice_of(&reduction->a.starts, along),
                                  .b = lattice_of(&reduction->b.starts, &reduction->b.along),
                                  .rows = fpi_rows(r),
                                  .cols = fpi_cols(r),
                                  .terms = fpi_size(along),
                                  .run = fpi_count_from(along, ROW_AXIS) > 1 ? along->extent[COL_AXIS] : 0,
                                  .diagonal = reduction->lower ? 0 : INT64_MAX,
                                  .negates = reduction->negates,
                                  .adds = reduction->adds};
    of.r.place.ternary = fpi_array_place(r).ternary;
    while (of.terms >> of.term_bits) of.term_bits++;
    return of;
}

static const int64_t *row_offsets(struct work *work, const struct shape *shape)
{
    const struct shape rows = fpi_axes_from(shape, ROW_AXIS);
    return fpi_offset_table(work, &rows);
}

static void add_tables(struct work *work, struct lattice *x, const struct terms *terms)
{
    x->row_offsets = row_offsets(work, &terms->starts.shape);
    if (fpi_size(&terms->along) > 0) x->run_offsets = row_offsets(work, &terms->along);
}

/* For all the entries. */
static struct reduction_header describe(struct work *work, const struct reduction *reduction)
{
    struct reduction_header of = header_of(reduction);
    STEP(work, fpi_flag_word(&of.header.flags));
    if (fpi_least_rank(&reduction->result.shape) <= 2 && reduction->a.along.rank <= 2) return of;
    of.rows = fpi_count_from(&reduction->result.shape, ROW_AXIS);
    of.r.row_offsets = row_offsets(work, &reduction->result.shape);
    add_tables(work, &of.a, &reduction->a);
    if (reduction->kind == REDUCE_DOT)
        add_tables(work, &of.b, &reduction->b);
    else
        of.b = of.a;
    return of;
}

fpa_status_t fpi_launch_reduction(const struct reduction *reduction)
{
    struct work work = {.status = FPA_OK};
    const struct reduction_header of = describe(&work, reduction);
    const enum reduction_kind kind = reduction->kind;
    if (kind >= FIND_MAX)
        fpi_run_search(&work, &of,
                       kind == FIND_MAX   ? GREATEST
                       : kind == FIND_MIN ? LEAST
                                          : GREATEST_SIZE,
                       reduction->tinies);
    else if (kind == REDUCE_DOT)
        fpi_run_dots(&work, &of, of.terms);
    else
        fpi_run_sums(&work, &of, false);
    fpi_release_to(&work, 0);
    return work.status;
}

/* Matrix i of a batch. */
static struct fpa_array matrix_of(struct fpa_array x, size_t i)
{
    const struct shape batch = fpi_axes_from(&x.shape, BATCH_AXIS);
    x.first += fpi_offset(&batch, &batch, i);
    x.shape = fpi_axes_under(&x.shape, BATCH_AXIS);
    return x;
}

/* Small matrices take one launch of dots for the whole batch. Large ones fill the GPU one at a time. */
fpa_status_t fpi_launch_matmul(const struct matmul *product)
{
    const struct reduction dots = fpi_dots_of(product);
    const struct reduction_header first = header_of(&dots);
    if (!fpi_may_use_multimodular(&first)) return fpi_launch_reduction(&dots);

    struct work work = {.status = FPA_OK};
    for (size_t i = 0; i < fpi_count_from(&product->c.shape, BATCH_AXIS) && work.status == FPA_OK; i++) {
        struct reduction one = dots;
        one.result = matrix_of(dots.result, i);
        one.a.starts = matrix_of(dots.a.starts, i);
        one.b.starts = matrix_of(dots.b.starts, i);
        const struct reduction_header of = describe(&work, &one);
        if (work.status == FPA_OK) fpi_run_multimodular(&work, &of);
        fpi_release_to(&work, 0);
    }
    return work.status;
}

fpa_status_t fpi_launch_partials(const struct reduction *reduction, const struct partials *partials)
{
    struct work work = {.status = FPA_OK};
    const struct reduction_header of = describe(&work, reduction);
    fpi_run_partials(&work, &of, reduction->kind == REDUCE_DOT, partials);
    fpi_release_to(&work, 0);
    return work.status;
}
