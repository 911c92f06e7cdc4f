/* The control flow of an op list: its nested loops, and breaks out of them. */
#ifndef FPA_IR_CONTROL_H
#define FPA_IR_CONTROL_H

#include "ir/op.h"

/* Where an interpreter is in one outer iteration. Level 0 is the outer loop. */
struct control {
    int at, level;
    int lowest;         /* the outermost level that it has been at since the op before */
    int starts[LEVELS]; /* of the open loops' bodies */
    uint64_t passes[LEVELS];
};

static inline void fpi_begin_pass(struct control *c, uint64_t pass)
{
    c->at = c->level = 0;
    c->passes[0] = pass;
}

/* The next op that computes or may break, or null at the end of the outer iteration. */
static inline const struct op *fpi_next_op(const struct op_list *list, struct control *c)
{
    for (c->lowest = c->level; c->at < list->op_count;) {
        const struct op *op = &list->ops[c->at++];
        if (op->code == OP_REPEAT) {
            c->starts[++c->level] = c->at;
            c->passes[c->level] = 0;
        } else if (op->code != OP_END) {
            return op;
        } else if (++c->passes[c->level] < list->ops[c->starts[c->level] - 1].count) {
            c->at = c->starts[c->level];
        } else if (--c->level < c->lowest) {
            c->lowest = c->level;
        }
    }
    return NULL;
}

/* The position of the first op with that code, from i on, that belongs to the loop around i and to no loop inside it;
 * or that of the loop's end. */
static inline int fpi_find_in_loop(const struct op_list *list, int i, enum opcode code)
{
    for (int depth = 0; i < list->op_count; i++) {
        const enum opcode found = list->ops[i].code;
        if (depth == 0 && (found == code || found == OP_END)) break;
        depth += (found == OP_REPEAT) - (found == OP_END);
    }
    return i;
}

/* Whether the loop whose body starts at op i has a break of its own. */
static inline bool fpi_has_break(const struct op_list *list, int i)
{
    i = fpi_find_in_loop(list, i, OP_BREAK_IF);
    return i < list->op_count && list->ops[i].code == OP_BREAK_IF;
}

/* Breaks out of the innermost loop. Returns false if that is the outer one. */
static inline bool fpi_leave_loop(const struct op_list *list, struct control *c)
{
    if (c->level == 0) return false;
    c->at = fpi_find_in_loop(list, c->at, OP_END) + 1;
    c->level--;
    return true;
}

#endif
