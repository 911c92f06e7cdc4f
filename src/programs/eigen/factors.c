/* The columns are halved recursively, down to leaves. Taken in order, that is: finish a leaf, and then take the half
 * that it ends out of the half that follows. In both steps the rows are independent, so every rank works on its own. */
#include "factors.h"

#include <string.h>

#include "common/fail.h"
#include "common/team.h"

/* fpa_ldl's. It decides where roundings fall. */
enum { LEAF = 16 };

/* A half is updated a strip of columns at a time. That changes no bit, but what a strip has over the diagonal is waste.
 * A GPU needs wide ones for its matrix products. */
enum { CPU_STRIP = 8, MOST_GPU_STRIP = 512 };

struct span {
    size_t first, end;
};

struct halves {
    struct span left, right;
};

static size_t length_of(struct span span)
{
    return span.end - span.first;
}

static struct span stretch_from(size_t first, size_t most, size_t end)
{
    return (struct span){first, end - first < most ? end : first + most};
}

/* Those that meet at the start of a leaf other than the first. */
static struct halves halves_at(size_t order, size_t column)
{
    for (struct span span = {0, order};;) {
        const size_t middle = span.first + (length_of(span) + LEAF - 1) / LEAF / 2 * LEAF;
        if (middle == column) return (struct halves){{span.first, middle}, {middle, span.end}};
        *(column < middle ? &span.end : &span.first) = middle;
    }
}

/* ---- Views, which last until the end of a step ---- */

enum { MOST_VIEWS = 8 };

struct views {
    fpa_t handles[MOST_VIEWS];
    int count;
};

static fpa_ptr next_handle(struct views *views)
{
    return views->handles[views->count++];
}

static void clear_views(struct views *views)
{
    while (views->count > 0) fpa_clear(views->handles[--views->count]);
}

static fpa_ptr block(struct views *views, fpa_srcptr x, struct span rows, struct span cols)
{
    fpa_ptr view = next_handle(views);
    require(fpa_init_block(view, x, rows.first, cols.first, length_of(rows), length_of(cols)));
    return view;
}

static fpa_ptr transposed(struct views *views, fpa_srcptr x)
{
    fpa_ptr view = next_handle(views);
    require(fpa_init_transpose(view, x));
    return view;
}

static fpa_ptr new_matrix(struct views *views, size_t rows, size_t cols, fpa_srcptr like)
{
    fpa_ptr matrix = next_handle(views);
    require(fpa_init_matrix(matrix, rows, cols, fpa_get_prec(like)));
    return matrix;
}

/* This rank's among those rows of the matrix. */
static fpa_ptr own_block(struct views *views, const struct factors *factors, struct span rows, struct span cols)
{
    return block(views, factors->own, (struct span){own_count(rows.first), own_count(rows.end)}, cols);
}

static fpa_ptr leaf_block(struct views *views, const struct factors *factors, struct span leaf)
{
    return block(views, factors->leaves, leaf, (struct span){0, length_of(leaf)});
}

/* Elements of a plain array, as a row; and this rank's among them, as a column. */
static fpa_ptr part(struct views *views, fpa_srcptr x, struct span span)
{
    return block(views, x, (struct span){0, 1}, span);
}

static fpa_ptr own_part(struct views *views, fpa_srcptr x, struct span span)
{
    const size_t first = own_count(span.first), count = own_count(span.end) - first;
    fpa_ptr view = next_handle(views);
    require(fpa_init_view2(view, x, count ? own_row(first) : 0, count, (ptrdiff_t)team_size(), 1, 0));
    return view;
}

/* ---- Factoring ---- */

void factors_init(struct factors *factors, size_t order, fpa_prec_t prec)
{
    *factors = (struct factors){.order = order};
    if (fpa_init_matrix(factors->own, own_count(order), order, prec) != FPA_OK)
        fail("cannot make a matrix of order %zu at %ld bits, which takes about %.3g GB%s: %s", order, prec,
             (double)own_count(order) * (double)order * (double)prec / 8e9, team_size() > 1 ? " on each rank" : "",
             fpa_last_error());
    require(fpa_init_matrix(factors->leaves, order, LEAF, prec));
    require(fpa_init(factors->pivots, order, prec));
}

void factors_clear(struct factors *factors)
{
    fpa_clear(factors->own);
    fpa_clear(factors->leaves);
    fpa_clear(factors->pivots);
}

/* A pivot of 0 is an answer here, and no error. */
static bool has_positive_pivots(fpa_ptr matrix)
{
    size_t negative_pivots = 0;
    const fpa_status_t status = fpa_ldl(matrix, &negative_pivots);
    if (status != FPA_EDOMAIN) require(status);
    return status == FPA_OK && negative_pivots == 0;
}

/* Gives every rank the leaf's block on the diagonal, factors it unless that is done, and notes its pivots. */
static bool take_leaf(struct factors *factors, struct span leaf, bool is_factored)
{
    struct views views = {0};
    fpa_ptr square = leaf_block(&views, factors, leaf), diagonal = next_handle(&views);
    collect_rows(square, own_block(&views, factors, leaf, leaf), leaf.first, true);
    const bool is_positive = is_factored || has_positive_pivots(square);
    require(fpa_init_view(diagonal, factors->leaves, leaf.first * LEAF, length_of(leaf), LEAF + 1));
    require(fpa_set(part(&views, factors->pivots, leaf), diagonal, FPA_RNDN));
    clear_views(&views);
    return is_positive;
}

/* Each column under the block takes the leaf's earlier ones out of itself, and is divided by its pivot. */
static void finish_leaf(struct factors *factors, struct span leaf)
{
    const struct span below = {leaf.end, factors->order};
    for (size_t j = leaf.first; j < leaf.end && own_count(below.end) > own_count(below.first); j++) {
        const struct span earlier = {leaf.first, j}, own = {j, j + 1};
        struct views views = {0};
        fpa_ptr column = own_block(&views, factors, below, own);
        if (j > leaf.first) {
            fpa_ptr scaled = new_matrix(&views, 1, j - leaf.first, column);
            require(fpa_mul(scaled, block(&views, factors->leaves, own, (struct span){0, j - leaf.first}),
                            part(&views, factors->pivots, earlier), FPA_RNDN));
            require(fpa_submatmul(column, own_block(&views, factors, below, earlier), transposed(&views, scaled),
                                  FPA_RNDN));
        }
        require(fpa_div(column, column, part(&views, factors->pivots, own), FPA_RNDN));
        clear_views(&views);
    }
}

/* Takes finished columns out of a strip. All the ranks need the rows of L D beside it, which is all that travels. */
static void update_strip(struct factors *factors, struct span finished, struct span strip)
{
    const struct span rows = {strip.first, factors->order};
    struct views views = {0};
    fpa_ptr beside = own_block(&views, factors, strip, finished);
    fpa_ptr own_scaled = new_matrix(&views, fpa_rows(beside), length_of(finished), beside);
    fpa_ptr scaled = new_matrix(&views, length_of(strip), length_of(finished), beside);
    require(fpa_mul(own_scaled, beside, part(&views, factors->pivots, finished), FPA_RNDN));
    collect_rows(scaled, own_scaled, strip.first, true);
    require(fpa_submatmul(own_block(&views, factors, rows, strip), own_block(&views, factors, rows, finished),
                          transposed(&views, scaled), FPA_RNDN));
    clear_views(&views);
}

/* On a GPU, as wide as keeps the two copies of what is gathered to half of a rank's share. */
static size_t strip_width(size_t order)
{
    const size_t width = order / team_size() / 2 / LEAF * LEAF;
    if (strcmp(fpa_backend_name(), "cpu") == 0) return CPU_STRIP;
    return width < LEAF ? LEAF : width < MOST_GPU_STRIP ? width : MOST_GPU_STRIP;
}

static bool factorise_at_once(struct factors *factors)
{
    if (!has_positive_pivots(factors->own)) return false;
    for (size_t first = 0; first < factors->order; first += LEAF)
        take_leaf(factors, stretch_from(first, LEAF, factors->order), true);
    factors->finished = factors->updated = factors->order;
    return true;
}

bool factorise(struct factors *factors, struct state state)
{
    if (team_size() == 1 && !keeps_checkpoints()) return factorise_at_once(factors);
    while (factors->finished < factors->order) {
        checkpoint_poll(state);
        const struct halves halves =
            factors->finished ? halves_at(factors->order, factors->finished) : (struct halves){{0, 0}, {0, 0}};
        if (factors->updated < halves.right.end) {
            const struct span strip = stretch_from(factors->updated, strip_width(factors->order), halves.right.end);
            update_strip(factors, halves.left, strip);
            factors->updated = strip.end;
        } else {
            const struct span leaf = stretch_from(factors->finished, LEAF, factors->order);
            if (!take_leaf(factors, leaf, false)) return false;
            finish_leaf(factors, leaf);
            factors->finished = factors->updated = leaf.end;
        }
    }
    return true;
}

/* Of each leaf's rows, the columns up to the leaf's end. */
void keep_factors(struct archive *archive, struct factors *factors)
{
    keep_word(archive, &factors->finished, factors->order);
    keep_word(archive, &factors->updated, factors->order);
    keep_array(archive, factors->leaves);
    keep_array(archive, factors->pivots);
    for (size_t first = 0; first < factors->order; first += LEAF) {
        const struct span leaf = stretch_from(first, LEAF, factors->order);
        struct views views = {0};
        keep_rows(archive, own_block(&views, factors, leaf, (struct span){0, leaf.end}), leaf.first, leaf.end);
        clear_views(&views);
    }
}

/* ---- Solving ---- */

/* With L. Until its leaf comes, an element is up to date only on the rank that has its row. */
static void substitute_forward(const struct factors *factors, fpa_ptr b)
{
    for (size_t first = 0; first < factors->order; first += LEAF) {
        const struct span leaf = stretch_from(first, LEAF, factors->order);
        struct views views = {0};
        if (first > 0) {
            const struct halves halves = halves_at(factors->order, first);
            require(fpa_submatmul(own_part(&views, b, halves.right),
                                  own_block(&views, factors, halves.right, halves.left),
                                  transposed(&views, part(&views, b, halves.left)), FPA_RNDN));
        }
        fpa_ptr x = transposed(&views, part(&views, b, leaf));
        if (team_size() > 1) collect_rows(x, own_part(&views, b, leaf), first, true);
        require(fpa_solve_triangular(x, leaf_block(&views, factors, leaf), FPA_UNIT));
        clear_views(&views);
    }
}

/* With L's transpose, whose sums run over the rows of all the ranks. */
static void substitute_backward(const struct factors *factors, fpa_ptr b)
{
    for (size_t leaves = (factors->order + LEAF - 1) / LEAF; leaves-- > 0;) {
        const struct span leaf = stretch_from(leaves * LEAF, LEAF, factors->order);
        struct views views = {0};
        require(
            fpa_solve_triangular(part(&views, b, leaf), leaf_block(&views, factors, leaf), FPA_UNIT | FPA_TRANSPOSE));
        if (leaf.first > 0) {
            const struct halves halves = halves_at(factors->order, leaf.first);
            fpa_ptr x = part(&views, b, halves.left), sums = new_matrix(&views, 1, length_of(halves.left), b);
            team_dot(sums, own_block(&views, factors, halves.right, halves.left), own_part(&views, b, halves.right));
            require(fpa_sub(x, x, sums, FPA_RNDN));
        }
        clear_views(&views);
    }
}

void solve_by_factors(const struct factors *factors, fpa_ptr b)
{
    substitute_forward(factors, b);
    require(fpa_div(b, b, factors->pivots, FPA_RNDN));
    substitute_backward(factors, b);
}
