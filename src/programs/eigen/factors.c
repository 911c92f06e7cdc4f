#include "factors.h"

#include "common/fail.h"
#include "common/team.h"

void factors_init(struct factors *factors, size_t order, fpa_prec_t prec)
{
    *factors = (struct factors){.order = order};
    if (fpa_init_matrix(factors->own, own_count(order), order, prec) != FPA_OK)
        fail("cannot make a matrix of order %zu at %ld bits, which takes about %.3g GB%s: %s", order, prec,
             (double)own_count(order) * (double)order * (double)prec / 8e9, team_size() > 1 ? " on each rank" : "",
             fpa_last_error());
    require(fpa_init_matrix(factors->blocks, order, TEAM_LDL_BLOCK, prec));
    require(fpa_init(factors->pivots, order, prec));
}

void factors_clear(struct factors *factors)
{
    fpa_clear(factors->own);
    fpa_clear(factors->blocks);
    fpa_clear(factors->pivots);
}

bool factorise(struct factors *factors, struct state state)
{
    if (team_size() == 1 && !keeps_checkpoints()) return ldl_alone(factors->own, factors->pivots, factors->blocks);
    while (factors->progress[0] < factors->order) {
        checkpoint_poll(state);
        if (!team_ldl_step(factors->own, factors->pivots, factors->blocks, factors->progress)) return false;
    }
    return true;
}

void solve_by_factors(const struct factors *factors, fpa_ptr b)
{
    team_ldl_solve(b, factors->own, factors->pivots, factors->blocks);
}

/* Of the matrix, it keeps the rows of each diagonal block up to that block's last column. */
void keep_factors(struct archive *archive, struct factors *factors)
{
    keep_word(archive, &factors->progress[0], factors->order);
    keep_word(archive, &factors->progress[1], factors->order);
    keep_array(archive, factors->blocks);
    keep_array(archive, factors->pivots);
    for (size_t first = 0; first < factors->order; first += TEAM_LDL_BLOCK) {
        const size_t end = factors->order - first < TEAM_LDL_BLOCK ? factors->order : first + TEAM_LDL_BLOCK;
        fpa_t rows;
        require(fpa_init_block(rows, factors->own, own_count(first), 0, own_count(end) - own_count(first), end));
        keep_rows(archive, rows, first, end);
        fpa_clear(rows);
    }
}
