#include "search.h"

#include <math.h>

const struct tuned_family families[FAMILIES] = {
    [FAMILY_LINEAR] = {.code = OP_ADD},
    [FAMILY_PRODUCT] = {.code = OP_MUL},
    [FAMILY_FUSED] = {.code = OP_FMA},
    [FAMILY_QUOTIENT] = {.code = OP_DIV},
    [FAMILY_ROOT] = {.code = OP_SQRT},
    [FAMILY_WHOLE_PRODUCT] = {.integer_op = &integer_operations[INTEGER_MUL]},
    [FAMILY_DIVISION] = {.integer_op = &integer_operations[INTEGER_DIVREM]},
    [FAMILY_GCD] = {.integer_op = &integer_operations[INTEGER_INVERT]},
    [FAMILY_MODULAR] = {.integer_op = &integer_operations[INTEGER_MONT_CHAIN]},
    [FAMILY_BARRETT] = {.integer_op = &integer_operations[INTEGER_MULMOD]},
    [FAMILY_POWER] = {.integer_op = &integer_operations[INTEGER_POWM]},
};

/* What a variant must gain, and so must Karatsuba's method, whose registers cost other calls than the timed one. */
static const double variant_margin = 1.02;

const char legend[] = "A candidate is LANESxLIMBS, then E, T, M, F or K (exact, truncated, tensor, samples, "
                      "karatsuba), 2 if in two kernels,\n"
                      "s if staged, /THREADS unless 128, and bBLOCKS if that limits its registers, which follow in "
                      "brackets where known.\n"
                      "Rates are millions a second.\n"
                      "For modular and power, T is one lane's unrolled product and E is CIOS across the lanes.\n";

bool is_in_stage(const struct search *search, int stage)
{
    return stage == 1 || !families[search->family].integer_op || search->family == FAMILY_POWER;
}

static double score(const struct candidate *candidate)
{
    const int handicaps = candidate->variant + (candidate->plan.method == METHOD_KARATSUBA);
    return candidate->rate / pow(variant_margin, handicaps);
}

/* One lane has room for other work beside a truncated product or quotient of up to ROOMY_LIMBS, or of LIMITED_LIMBS if
 * its registers are limited, and for none beside a whole product. */
enum { ROOMY_LIMBS = 48, LIMITED_LIMBS = 32 };

static bool is_roomy(const struct search *search, const struct candidate *candidate)
{
    const struct plan *plan = &candidate->plan;
    if (plan->method != METHOD_TRUNCATED) return !candidate->seeded;
    return search->family != FAMILY_WHOLE_PRODUCT && plan->limbs <= (plan->blocks > 1 ? LIMITED_LIMBS : ROOMY_LIMBS);
}

static struct candidate *fastest(struct search *search, bool any)
{
    struct candidate *best = NULL;
    for (int i = 0; i < search->count; i++) {
        struct candidate *candidate = &search->candidates[i];
        if (candidate->verdict != RIGHT || !(any || is_roomy(search, candidate))) continue;
        if (!best || score(candidate) > score(best)) best = candidate;
    }
    return best;
}

struct candidate *winner(struct search *search)
{
    return fastest(search, true);
}

struct candidate *roomy_winner(struct search *search)
{
    return fastest(search, false);
}

struct candidate *second_row(struct search *search)
{
    struct candidate *other = roomy_winner(search);
    if (!other || search->bits >= FPA_PREC_MAX) return NULL;
    const struct choice *a = &winner(search)->choice, *b = &other->choice;
    const bool same = a->lanes == b->lanes && a->method == b->method && a->staged == b->staged &&
                      a->threads == b->threads && a->blocks == b->blocks;
    return same ? NULL : other;
}

struct label label_of(const struct candidate *candidate)
{
    static const char letters[METHODS] = {[METHOD_EXACT] = 'E',
                                          [METHOD_TRUNCATED] = 'T',
                                          [METHOD_TENSOR] = 'M',
                                          [METHOD_SAMPLES] = 'F',
                                          [METHOD_KARATSUBA] = 'K'};
    const struct plan *plan = &candidate->plan;
    char threads[16] = "", blocks[16] = "", registers[16] = "";
    if (plan->threads != 128) snprintf(threads, sizeof threads, "/%d", plan->threads);
    if (plan->blocks > 1) snprintf(blocks, sizeof blocks, "b%d", plan->blocks);
    if (candidate->registers) snprintf(registers, sizeof registers, "[%d]", candidate->registers);
    struct label label;
    snprintf(label.text, sizeof label.text, "%dx%d%c%s%s%s%s%s", plan->lanes, plan->limbs, letters[plan->method],
             candidate->seeded ? "2" : "", plan->access == ACCESS_STAGED ? "s" : "", threads, blocks, registers);
    return label;
}

void print_search(struct search *search, int stage)
{
    const struct candidate *best = winner(search);
    printf("%d %-13s %5d:", stage, fpi_family_names[search->family], search->bits);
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
