/* Finds operands whose order matters. C leaves that order to the compiler, so a kernel might take another.
 *
 * Memory that is reached through a pointer is told apart only by its type. Each local is an object of its own, unless
 * it escapes: its address is stored somewhere, so that any pointer may lead to it. */
#include "translate/parser.h"

static void object_at(struct translator *t, struct token *end)
{
    if (t->unit->cause) return;
    struct token *next = t->token;
    t->token = end;
    fpi_object(t, "it has side effects whose order C leaves to the compiler, in \"%s\"", fpi_quote(t, 24, 0));
    t->token = next;
}

void fpi_escape(struct translator *t, struct symbol *local)
{
    if (!local) return;
    local->escapes = true;
    if (local->clash) object_at(t, local->clash);
}

uint64_t fpi_effect(struct translator *t, struct symbol *local, unsigned holds)
{
    struct function *f = &t->function;
    if (holds == 1) holds = HOLDS_DATA; /* bytes may be part of anything */
    if (!local) return holds;
    if (!holds || local->type->is_const) return 0;
    int k = 0;
    while (k < f->part_count && (f->parts[k].local != local || f->parts[k].holds != holds)) k++;
    if (k == MOST_PARTS) {
        fpi_escape(t, local);
        return holds;
    }
    if (k == f->part_count) f->parts[f->part_count++] = (struct part){local, holds};
    return (uint64_t)FIRST_PART << k;
}

uint64_t fpi_effect_on(struct translator *t, const struct value *v)
{
    return v->symbol && v->symbol->kind == SYMBOL_TABLE ? 0 : fpi_effect(t, v->local, fpi_holds(v->type));
}

/* Checks the parts of locals among `these` effects against the `others`. */
static void check_locals(struct translator *t, uint64_t these, uint64_t others)
{
    const struct part *parts = t->function.parts;
    for (these /= FIRST_PART; these && others; these &= these - 1) {
        const struct part *a = &parts[__builtin_ctzll(these)];
        for (uint64_t rest = others / FIRST_PART; rest; rest &= rest - 1) {
            const struct part *b = &parts[__builtin_ctzll(rest)];
            if (a->local == b->local && a->holds & b->holds) object_at(t, t->token);
        }
        if (!(a->holds & others)) continue;
        a->local->clash = t->token;
        if (a->local->escapes) object_at(t, t->token);
    }
}

static void check(struct translator *t, const struct value *a, const struct value *b)
{
    const uint64_t uses = b->reads | b->writes;
    if (a->writes & uses || (a->reads & RAISES_FLAGS && b->reads & TESTS_FLAGS)) object_at(t, t->token);
    check_locals(t, a->writes, uses);
    check_locals(t, uses, a->writes);
}

void fpi_add_unsequenced(struct translator *t, struct value *all, const struct value *operand)
{
    check(t, all, operand);
    check(t, operand, all);
    all->reads |= operand->reads;
    all->writes |= operand->writes;
}
