/* LDL^T and its solve, with the rows distributed cyclically over the ranks.
 *
 * fpa_ldl halves the columns recursively, down to *leaves* of LDL_BLOCK columns. Unrolled, that is: factor a leaf, and
 * then update the right half that starts after it with the left half that ends there. In both steps the rows are
 * independent, so each rank works on its own rows, and makes the same roundings as fpa_ldl. See
 * docs/internals/matrix-algorithms.md, "Factorisations". */
#include "mpi/cyclic_ldl.h"

#include <stdlib.h>

#include "mpi/cyclic.h"

/* A half is updated a strip of columns at a time. The width changes no bit, but a strip's entries above the diagonal
 * are wasted work. A GPU needs wide strips for its matrix products. */
enum { CPU_STRIP = 8, MOST_GPU_STRIP = 512 };

struct interval {
    size_t first, end;
};

struct halves {
    struct interval left, right;
};

static size_t length_of(struct interval interval)
{
    return interval.end - interval.first;
}

static struct interval at_most(size_t length, size_t first, size_t end)
{
    return (struct interval){first, end - first < length ? end : first + length};
}

/* The two halves in fpa_ldl's recursion that meet at `column`, which starts a leaf. Both are empty for column 0. */
static struct halves halves_at(size_t order, size_t column)
{
    for (struct interval both = {0, order}; column > 0;) {
        const size_t middle = both.first + (length_of(both) + LDL_BLOCK - 1) / LDL_BLOCK / 2 * LDL_BLOCK;
        if (middle == column) return (struct halves){{both.first, middle}, {middle, both.end}};
        *(column < middle ? &both.end : &both.first) = middle;
    }
    return (struct halves){{0, 0}, {0, 0}};
}

/* ---- Views and temporary arrays ---- */

enum { MOST_HANDLES = 10 };

/* Owns the views and temporary arrays of one step, until `release`. After one has failed to initialise the rest stay
 * empty, so check `status` before using any. */
struct scope {
    const struct cyclic_ldl *ldl;
    size_t order;
    fpa_t handles[MOST_HANDLES];
    int count;
    fpa_status_t status;
};

static struct scope open_scope(const struct cyclic_ldl *ldl)
{
    return (struct scope){.ldl = ldl, .order = fpa_cols(ldl->a)};
}

/* Empties the scope, and returns `status`. */
static fpa_status_t release(struct scope *s, fpa_status_t status)
{
    while (s->count > 0) fpa_clear(s->handles[--s->count]);
    return status;
}

static fpa_ptr block(struct scope *s, fpa_srcptr x, struct interval rows, struct interval cols)
{
    fpa_ptr view = s->handles[s->count++];
    if (s->status == FPA_OK)
        s->status = fpa_init_block(view, x, rows.first, cols.first, length_of(rows), length_of(cols));
    return view;
}

static fpa_ptr strided(struct scope *s, fpa_srcptr x, size_t first, size_t count, size_t step)
{
    fpa_ptr view = s->handles[s->count++];
    if (s->status == FPA_OK) s->status = fpa_init_view(view, x, count ? first : 0, count, (ptrdiff_t)step);
    return view;
}

static fpa_ptr transposed(struct scope *s, fpa_srcptr x)
{
    fpa_ptr view = s->handles[s->count++];
    if (s->status == FPA_OK) s->status = fpa_init_transpose(view, x);
    return view;
}

static fpa_ptr new_matrix(struct scope *s, size_t rows, size_t cols, fpa_srcptr like)
{
    fpa_ptr matrix = s->handles[s->count++];
    if (s->status == FPA_OK) s->status = fpa_init_matrix(matrix, rows, cols, fpa_get_prec(like));
    return matrix;
}

/* The local indices of this rank's rows among the global `rows`. */
static struct interval local(const struct scope *s, struct interval rows)
{
    return (struct interval){fpi_cyclic_count(rows.first, s->ldl->rank, s->ldl->ranks),
                             fpi_cyclic_count(rows.end, s->ldl->rank, s->ldl->ranks)};
}

static fpa_ptr local_block(struct scope *s, struct interval rows, struct interval cols)
{
    return block(s, s->ldl->a, local(s, rows), cols);
}

static fpa_ptr diagonal_block(struct scope *s, struct interval leaf)
{
    return block(s, s->ldl->blocks, leaf, (struct interval){0, length_of(leaf)});
}

/* Elements of a 1 x n array, as a row. */
static fpa_ptr part(struct scope *s, fpa_srcptr x, struct interval interval)
{
    return block(s, x, (struct interval){0, 1}, interval);
}

/* The elements of that interval whose indices are the numbers of this rank's rows, as a column. */
static fpa_ptr local_part(struct scope *s, fpa_srcptr x, struct interval interval)
{
    const struct interval rows = local(s, interval);
    return transposed(s, strided(s, x, s->ldl->rank + rows.first * s->ldl->ranks, length_of(rows), s->ldl->ranks));
}

/* All-gathers consecutive matrix rows, from row `first` on, into `whole`. `own` holds this rank's rows among them. */
static fpa_status_t gather_rows(const struct cyclic_ldl *ldl, fpa_ptr whole, fpa_srcptr own, size_t first)
{
    if (ldl->ranks == 1) return fpa_set(whole, own, FPA_RNDN);
    size_t *positions = malloc(fpa_count(whole) * sizeof *positions);
    if (!positions) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    fpi_cyclic_positions(positions, first, fpa_rows(whole), fpa_cols(whole), ldl->ranks);
    fpa_t by_rank;
    fpa_status_t status = fpa_init(by_rank, fpa_count(whole), fpa_get_prec(whole));
    if (status == FPA_OK) status = ldl->allgather(ldl->context, by_rank, own);
    if (status == FPA_OK) status = fpa_scatter(whole, by_rank, positions, FPA_RNDN);
    fpa_clear(by_rank);
    free(positions);
    return status;
}

/* ---- Factoring ---- */

/* Fails with a message that names the first bad pivot of a diagonal block, by its index in the whole matrix. */
static fpa_status_t refuse_pivot(struct scope *s, fpa_srcptr square, struct interval rows)
{
    fpa_srcptr pivots = strided(s, square, 0, length_of(rows), length_of(rows) + 1);
    FPI_TRY(s->status);
    int32_t *classes = malloc(length_of(rows) * sizeof *classes);
    if (!classes) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    fpa_status_t status = fpa_classify(classes, pivots);
    for (size_t i = 0; i < length_of(rows) && status == FPA_OK; i++) {
        const int32_t class = classes[i];
        if (class == FPA_CLASS_POS || (class == FPA_CLASS_NEG && !s->ldl->is_definite)) continue;
        const char *name = class == FPA_CLASS_NEG                                     ? "negative"
                           : class == FPA_CLASS_NAN                                   ? "NaN"
                           : class == FPA_CLASS_NEG_INF || class == FPA_CLASS_POS_INF ? "infinite"
                                                                                      : "zero";
        status = FPI_FAIL(FPA_EDOMAIN, "pivot %zu of a is %s, but a pivot must be %s", rows.first + i, name,
                          s->ldl->is_definite ? "positive and finite" : "a regular number");
    }
    free(classes);
    return status;
}

/* Factors `square`, which is the diagonal block of the matrix at `rows`, and adds to the count of negative pivots. */
static fpa_status_t factor_square(struct scope *s, fpa_ptr square, struct interval rows, size_t *negative_pivots)
{
    size_t count = 0;
    const fpa_status_t status = fpa_ldl(square, &count);
    *negative_pivots += count;
    return status == FPA_EDOMAIN || (count > 0 && s->ldl->is_definite) ? refuse_pivot(s, square, rows) : status;
}

/* Gives every rank the leaf's diagonal block and its pivots. The block is factored on the way, unless `negative_pivots`
 * is null. */
static fpa_status_t share_leaf(struct scope *s, struct interval leaf, size_t *negative_pivots)
{
    fpa_ptr square = diagonal_block(s, leaf), pivots = part(s, s->ldl->d, leaf);
    fpa_srcptr own = local_block(s, leaf, leaf), diagonal = strided(s, square, 0, length_of(leaf), length_of(leaf) + 1);
    FPI_TRY(s->status);
    FPI_TRY(gather_rows(s->ldl, square, own, leaf.first));
    if (negative_pivots) FPI_TRY(factor_square(s, square, leaf, negative_pivots));
    return fpa_set(pivots, diagonal, FPA_RNDN);
}

/* Below the diagonal block, updates column j with the leaf's earlier columns, and divides it by its pivot. */
static fpa_status_t finish_column(struct scope *s, struct interval leaf, size_t j)
{
    const struct interval below = {leaf.end, s->order}, earlier = {leaf.first, j}, own = {j, j + 1};
    fpa_ptr column = local_block(s, below, own);
    fpa_srcptr pivot = part(s, s->ldl->d, own);
    if (j > leaf.first) {
        fpa_ptr scaled = new_matrix(s, 1, length_of(earlier), column);
        fpa_srcptr row = block(s, s->ldl->blocks, own, (struct interval){0, length_of(earlier)}),
                   pivots = part(s, s->ldl->d, earlier), left = local_block(s, below, earlier),
                   right = transposed(s, scaled);
        FPI_TRY(s->status);
        FPI_TRY(fpa_mul(scaled, row, pivots, FPA_RNDN));
        FPI_TRY(fpa_submatmul(column, left, right, FPA_RNDN));
    }
    FPI_TRY(s->status);
    return fpa_div(column, column, pivot, FPA_RNDN);
}

/* Updates a strip with finished columns. Every rank needs the strip's rows of L D, which is all that is sent. */
static fpa_status_t update_strip(struct scope *s, struct interval finished, struct interval strip)
{
    const struct interval rows = {strip.first, s->order};
    fpa_srcptr beside = local_block(s, strip, finished), pivots = part(s, s->ldl->d, finished);
    fpa_ptr own_scaled = new_matrix(s, length_of(local(s, strip)), length_of(finished), beside),
            scaled = new_matrix(s, length_of(strip), length_of(finished), beside), target = local_block(s, rows, strip);
    fpa_srcptr left = local_block(s, rows, finished), right = transposed(s, scaled);
    FPI_TRY(s->status);
    FPI_TRY(fpa_mul(own_scaled, beside, pivots, FPA_RNDN));
    FPI_TRY(gather_rows(s->ldl, scaled, own_scaled, strip.first));
    return fpa_submatmul(target, left, right, FPA_RNDN);
}

/* On a GPU, the widest strip for which the two copies of the gathered rows take at most half of a rank's share of a. */
static size_t strip_width(const struct scope *s)
{
    const size_t width = s->order / s->ldl->ranks / 2 / LDL_BLOCK * LDL_BLOCK;
    if (!s->ldl->on_gpu) return CPU_STRIP;
    return width < LDL_BLOCK ? LDL_BLOCK : width < MOST_GPU_STRIP ? width : MOST_GPU_STRIP;
}

fpa_status_t fpi_check_ldl_progress(size_t order, const size_t progress[2])
{
    const size_t finished = progress[FINISHED], updated = progress[UPDATED];
    if (finished == order && updated == order) return FPA_OK;
    if (finished < order && finished % LDL_BLOCK == 0 && finished <= updated &&
        updated <= halves_at(order, finished).right.end)
        return FPA_OK;
    return FPI_FAIL(FPA_EINVAL, "progress is {%zu, %zu}, which no step leaves at order %zu", finished, updated, order);
}

fpa_status_t fpi_cyclic_ldl_step(struct cyclic_ldl *ldl, size_t progress[2])
{
    struct scope s = open_scope(ldl);
    FPI_TRY(fpi_check_ldl_progress(s.order, progress));
    if (progress[FINISHED] == s.order) return FPA_OK;

    const struct halves halves = halves_at(s.order, progress[FINISHED]);
    if (progress[UPDATED] < halves.right.end) {
        const struct interval strip = at_most(strip_width(&s), progress[UPDATED], halves.right.end);
        FPI_TRY(release(&s, update_strip(&s, halves.left, strip)));
        progress[UPDATED] = strip.end;
        return FPA_OK;
    }
    const struct interval leaf = at_most(LDL_BLOCK, progress[FINISHED], s.order);
    FPI_TRY(release(&s, share_leaf(&s, leaf, &ldl->negative_pivots)));
    if (length_of(local(&s, (struct interval){leaf.end, s.order})) > 0)
        for (size_t j = leaf.first; j < leaf.end; j++) FPI_TRY(release(&s, finish_column(&s, leaf, j)));
    progress[FINISHED] = progress[UPDATED] = leaf.end;
    return FPA_OK;
}

/* With a single rank, fpa_ldl itself makes the same roundings in fewer calls. */
static fpa_status_t factor_alone(struct scope *s, size_t *negative_pivots)
{
    const struct interval all = {0, s->order};
    fpa_ptr a = local_block(s, all, all);
    FPI_TRY(release(s, s->status == FPA_OK ? factor_square(s, a, all, negative_pivots) : s->status));
    for (size_t first = 0; first < s->order; first += LDL_BLOCK)
        FPI_TRY(release(s, share_leaf(s, at_most(LDL_BLOCK, first, s->order), NULL)));
    return FPA_OK;
}

/* Copies this rank's rows of a factored diagonal block to a. */
static fpa_status_t return_leaf(struct scope *s, struct interval leaf)
{
    const struct interval rows = local(s, leaf);
    if (length_of(rows) == 0) return FPA_OK;
    fpa_ptr target = local_block(s, leaf, leaf), source = s->handles[s->count++];
    FPI_TRY(s->status);
    FPI_TRY(fpa_init_view2(source, s->ldl->blocks, (s->ldl->rank + rows.first * s->ldl->ranks) * LDL_BLOCK,
                           length_of(rows), (ptrdiff_t)(s->ldl->ranks * LDL_BLOCK), length_of(leaf), 1));
    return fpa_set(target, source, FPA_RNDN);
}

fpa_status_t fpi_cyclic_ldl(struct cyclic_ldl *ldl)
{
    struct scope s = open_scope(ldl);
    if (s.order == 0) return FPA_OK;
    if (ldl->ranks == 1) return factor_alone(&s, &ldl->negative_pivots);
    for (size_t progress[2] = {0, 0}; progress[FINISHED] < s.order;) FPI_TRY(fpi_cyclic_ldl_step(ldl, progress));
    for (size_t first = 0; first < s.order; first += LDL_BLOCK)
        FPI_TRY(release(&s, return_leaf(&s, at_most(LDL_BLOCK, first, s.order))));
    return FPA_OK;
}

/* ---- Solving ---- */

/* One leaf of the forward substitution, with L. Until its leaf is reached, element i of b is up to date only on the
 * rank that has row i. */
static fpa_status_t substitute_forward(struct scope *s, fpa_ptr b, struct interval leaf)
{
    if (leaf.first > 0) {
        const struct halves halves = halves_at(s->order, leaf.first);
        fpa_ptr target = local_part(s, b, halves.right);
        fpa_srcptr l = local_block(s, halves.right, halves.left), solved = transposed(s, part(s, b, halves.left));
        FPI_TRY(s->status);
        FPI_TRY(fpa_submatmul(target, l, solved, FPA_RNDN));
    }
    fpa_ptr x = transposed(s, part(s, b, leaf));
    fpa_srcptr own = local_part(s, b, leaf), square = diagonal_block(s, leaf);
    FPI_TRY(s->status);
    if (s->ldl->ranks > 1) FPI_TRY(gather_rows(s->ldl, x, own, leaf.first));
    return fpa_solve_triangular(x, square, FPA_UNIT);
}

/* One leaf of the back substitution, with L's transpose, whose dots run over the rows of all the ranks. */
static fpa_status_t substitute_backward(struct scope *s, fpa_ptr b, struct interval leaf)
{
    fpa_ptr x = part(s, b, leaf);
    fpa_srcptr square = diagonal_block(s, leaf);
    FPI_TRY(s->status);
    FPI_TRY(fpa_solve_triangular(x, square, FPA_UNIT | FPA_TRANSPOSE));
    if (leaf.first == 0) return FPA_OK;

    const struct halves halves = halves_at(s->order, leaf.first);
    fpa_ptr target = part(s, b, halves.left), sums = new_matrix(s, 1, length_of(halves.left), b);
    fpa_srcptr l = local_block(s, halves.right, halves.left), solved = local_part(s, b, halves.right);
    FPI_TRY(s->status);
    FPI_TRY(s->ldl->ranks > 1 ? s->ldl->dot(s->ldl->context, sums, l, solved) : fpa_dot(sums, l, solved, FPA_RNDN));
    return fpa_sub(target, target, sums, FPA_RNDN);
}

fpa_status_t fpi_cyclic_ldl_solve(const struct cyclic_ldl *ldl, fpa_ptr b)
{
    struct scope s = open_scope(ldl);
    const size_t leaves = (s.order + LDL_BLOCK - 1) / LDL_BLOCK;
    for (size_t k = 0; k < leaves; k++)
        FPI_TRY(release(&s, substitute_forward(&s, b, at_most(LDL_BLOCK, k * LDL_BLOCK, s.order))));
    FPI_TRY(fpa_div(b, b, ldl->d, FPA_RNDN));
    for (size_t k = leaves; k-- > 0;)
        FPI_TRY(release(&s, substitute_backward(&s, b, at_most(LDL_BLOCK, k * LDL_BLOCK, s.order))));
    return FPA_OK;
}
