#include "search.h"

const struct tuned_family families[FAMILIES] = {
    [FAMILY_LINEAR] = {"linear", OP_ADD}, [FAMILY_PRODUCT] = {"product", OP_MUL},
    [FAMILY_FUSED] = {"fused", OP_FMA},   [FAMILY_QUOTIENT] = {"quotient", OP_DIV},
    [FAMILY_ROOT] = {"root", OP_SQRT},
};

static const double variant_margin = 1.02;

const char legend[] =
    "A candidate is LANESxLIMBS, then E, T or M (exact, truncated, tensor), s if staged, /THREADS unless 128, and\n"
    "bBLOCKS if that limits its registers, which follow in brackets where known. Rates are millions a second.\n";

static double score(const struct candidate *candidate)
{
    return candidate->variant ? candidate->rate / variant_margin : candidate->rate;
}

struct candidate *winner(struct search *search)
{
    struct candidate *best = NULL;
    for (int i = 0; i < search->count; i++) {
        struct candidate *candidate = &search->candidates[i];
        if (candidate->verdict == RIGHT && (!best || score(candidate) > score(best))) best = candidate;
    }
    return best;
}

struct label label_of(const struct candidate *candidate)
{
    static const char letters[METHODS] = {[METHOD_EXACT] = 'E', [METHOD_TRUNCATED] = 'T', [METHOD_TENSOR] = 'M'};
    const struct plan *plan = &candidate->plan;
    char threads[16] = "", blocks[16] = "", registers[16] = "";
    if (plan->threads != 128) snprintf(threads, sizeof threads, "/%d", plan->threads);
    if (plan->blocks > 1) snprintf(blocks, sizeof blocks, "b%d", plan->blocks);
    if (candidate->registers) snprintf(registers, sizeof registers, "[%d]", candidate->registers);
    struct label label;
    snprintf(label.text, sizeof label.text, "%dx%d%c%s%s%s%s", plan->lanes, plan->limbs, letters[plan->method],
             plan->access == ACCESS_STAGED ? "s" : "", threads, blocks, registers);
    return label;
}

void print_search(struct search *search, int stage)
{
    const struct candidate *best = winner(search);
    printf("%d %-8s %5d:", stage, families[search->family].name, search->bits);
    for (int i = 0; i < search->count; i++) {
        const struct candidate *candidate = &search->candidates[i];
        const double millions = candidate->rate / 1e6;
        printf(" %s%s=", candidate == best ? "*" : "", label_of(candidate).text);
        if (candidate->verdict == WRONG)
            fputs("WRONG", stdout);
        else
            printf(millions < 100 ? "%.3g" : "%.0f", millions);
    }
    putchar('\n');
}
