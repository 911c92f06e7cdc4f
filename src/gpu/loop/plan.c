/* Plans a recorded loop: the layout of its costliest family, as far as the registers and the compiler's time allow. */
#include "gpu/loop/plan.h"

#include "ir/control.h"

/* Limbs of written values that a lane can hold beside an operation's own, and beside a product in blocks. */
enum { HELD_LIMBS = 112, HELD_BESIDE_BLOCKS = 192 };

/* The count of a nested loop that has a break is often only a guard, far over the passes that it takes. */
enum { LIKELY_PASSES = 256 };

/* The compiler makes some 1500 instructions a second. A short loop gets under five seconds, and a long one 25. */
enum { SHORT_LOOP_SIZE = 6800, SIZE_FOR_EACH_OP = 250, LONG_LOOP_SIZE = 36000, CALL_SIZE = 20 };

static bool share_a_copy(const struct op_list *list, const struct op *a, const struct op *b, enum inlining inlining)
{
    return a->code == b->code &&
           (inlining == COPY_FOR_EACH_OPERATION ||
            (a->mode == b->mode && list->operands[a->operands[0]].prec == list->operands[b->operands[0]].prec));
}

static bool compiles_in_time(const struct op_list *list, const struct plan *plan, enum inlining inlining)
{
    int size = 0;
    for (int i = 0; i < list->op_count; i++) {
        const struct op *op = &list->ops[i];
        if (fpi_operations[op->code].results == 0) continue;
        int first = inlining == IN_LINE ? i : 0;
        while (first < i && !share_a_copy(list, &list->ops[first], op, inlining)) first++;
        if (first == i) size += fpi_code_size(op->code, plan);
        if (inlining != IN_LINE) size += CALL_SIZE + 3 * plan->limbs;
    }
    const int allowed = SHORT_LOOP_SIZE + SIZE_FOR_EACH_OP * (list->op_count > 5 ? list->op_count - 5 : 0);
    return size <= (allowed < LONG_LOOP_SIZE ? allowed : LONG_LOOP_SIZE);
}

/* Adds up how often the operations of each family run in one outer pass. */
static void weigh_families(const struct op_list *list, double *runs)
{
    double passes[LEVELS] = {1};
    int level = 0;
    for (int i = 0; i < list->op_count; i++) {
        const struct op *op = &list->ops[i];
        if (op->code == OP_REPEAT) {
            passes[level + 1] =
                passes[level] *
                (double)(op->count > LIKELY_PASSES && fpi_has_break(list, i + 1) ? LIKELY_PASSES : op->count);
            level++;
        }
        level -= op->code == OP_END;
        runs[fpi_operations[op->code].family] += passes[level] * fpi_weight_of(op);
    }
}

static struct demand demand_of(const struct op_list *list, const double *runs)
{
    double work = 0;
    struct demand demand = {.count = fpi_size(&list->shape), .mixed = true, .chain = list->operand_count <= 3};
    for (int family = FAMILY_LINEAR + 1; family < FAMILIES; family++) {
        work += runs[family] * (family == FAMILY_GCD || family == FAMILY_POWER ? 3 : 1);
        demand.digits |= family >= FAMILY_QUOTIENT && runs[family] > 0;
    }
    demand.access = list->shape.rank > 1 ? ACCESS_GRID : work < 3 ? ACCESS_STAGED : ACCESS_ROW;
    for (int i = 0; i < list->op_count; i++) fpi_add_demand(&demand, list, &list->ops[i]);
    for (int family = 0; family < FAMILIES; family++)
        if (runs[family] * fpi_cost_of(family, demand.bits) >
            runs[demand.family] * fpi_cost_of((int)demand.family, demand.bits))
            demand.family = (enum op_family)family;
    demand.lone = true;
    for (int i = 0; i < list->op_count; i++) demand.lone &= fpi_is_lone(list->ops[i].code, demand.family);
    return demand;
}

static bool choose_inlining(const struct op_list *list, struct loop_plan *plan)
{
    for (plan->inlining = IN_LINE; !compiles_in_time(list, &plan->plan, plan->inlining); plan->inlining++)
        if (plan->inlining == COPY_FOR_EACH_OPERATION) return false;
    return true;
}

struct loop_plan fpi_plan_loop(const struct op_list *list, const struct card *card)
{
    double runs[FAMILIES] = {0};
    weigh_families(list, runs);
    struct demand demand = demand_of(list, runs);
    int held = 0;
    for (int k = 0; k < list->operand_count; k++)
        if (list->operands[k].written && !list->operands[k].in_memory)
            held += list->operands[k].prec > demand.bits ? 2 : 1;

    struct loop_plan chosen = {.plan = fpi_plan(&demand, card)};
    for (;;) {
        const bool in_time = choose_inlining(list, &chosen);
        const int room = demand.lone && fpi_is_in_blocks(&chosen.plan) ? HELD_BESIDE_BLOCKS : HELD_LIMBS;
        const bool fits = held * chosen.plan.limbs <= room;
        if ((chosen.inlining != IN_LINE || !fits) && !demand.in_blocks && runs[FAMILY_PRODUCT] > 0 &&
            !demand.elementary)
            demand.in_blocks = true;
        else if (chosen.plan.limbs > 8 && (!in_time || !fits) && chosen.plan.lanes < 32)
            demand.least_lanes = 2 * chosen.plan.lanes;
        else if (!in_time && !demand.least_code && chosen.plan.limbs <= 8)
            demand.least_code = true;
        else
            break;
        chosen.plan = fpi_plan(&demand, card);
    }
    for (int i = 0; i < list->op_count; i++) fpi_add_table(&chosen.table, list->ops[i].code, &chosen.plan);
    chosen.pass = fpi_guess_duration(&chosen.plan, runs, card);
    return chosen;
}
