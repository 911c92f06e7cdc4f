/* Initializers. The output has every element in order, of its exact type and in its own braces. */
#include "translate/parser.h"

/* An object's value: an expression, or else the values of its first `count` parts. */
struct slot {
    const struct text *text;
    struct slot *parts;
    size_t count, room;
    const struct member *chosen; /* in a union, the member that is its one part, unless that is the first */
    const struct text *type;     /* of that union */
};

static void fill(struct translator *t, const struct type *type, struct slot *slot, const struct value *first,
                 struct value *all);

static size_t part_count(const struct type *type)
{
    if (type->record) return type->record->is_union ? 1 : (size_t)type->record->count;
    return type->length ? type->length : INT32_MAX;
}

static const struct type *part_type(const struct type *type, const struct slot *slot, size_t k)
{
    if (!type->record) return type->target;
    if (slot->chosen) return slot->chosen->type;
    const struct member *member = type->record->members;
    while (k--) member = member->next;
    return member->type;
}

static struct slot *part_slot(struct translator *t, const struct type *type, struct slot *slot, size_t k)
{
    if (k >= part_count(type)) fpi_give_up(t, "it initializes what is past the end of an object");
    if (slot->text) fpi_give_up(t, "it initializes an object twice");
    if (k >= slot->room) {
        struct slot *parts = fpi_arena_take(t, (slot->room = 2 * k + 2) * sizeof *parts);
        slot->parts = slot->count ? memcpy(parts, slot->parts, slot->count * sizeof *parts) : parts;
    }
    if (k >= slot->count) slot->count = k + 1;
    return &slot->parts[k];
}

static bool is_designator(const struct token *token)
{
    return spells_one_of(token, ". [");
}

static size_t parse_designator(struct translator *t, const struct type *type, struct slot *slot)
{
    if (type->kind == TYPE_ARRAY && takes(t, "[")) {
        const size_t k = fpi_parse_constant(t).constant;
        expect(t, "]");
        return k;
    }
    if (!type->record || !takes(t, ".")) fpi_unexpected(t);
    size_t k = 0;
    for (const struct member *member = type->record->members; member; member = member->next, k++) {
        if (member->name != t->token->name) continue;
        take(t);
        if (!type->record->is_union) return k;
        if (slot->count && slot->chosen != (k ? member : NULL)) fpi_give_up(t, "it initializes a union twice");
        slot->chosen = k ? member : NULL;
        slot->type = fpi_spell(t, fpi_qualify(t, type, false));
        return 0;
    }
    fpi_unexpected(t);
}

/* From after the opening brace. */
static void fill_from_list(struct translator *t, const struct type *type, struct slot *slot, struct value *all)
{
    bool needs_designator = false;
    for (size_t k = 0; !takes(t, "}"); k++) {
        const bool is_designated = is_designator(t->token);
        if (is_designated)
            k = parse_designator(t, type, slot);
        else if (needs_designator)
            fpi_give_up(t, "it has an initializer without a designator after a nested designator");
        struct slot *part = part_slot(t, type, slot, k);
        const struct type *inner = part_type(type, slot, k);
        needs_designator = is_designated && is_designator(t->token);
        for (int depth = 0; is_designated && !takes(t, "="); depth++) {
            if (depth > MOST_NESTING) fpi_unexpected(t);
            const size_t j = parse_designator(t, inner, part);
            struct slot *whole = part;
            part = part_slot(t, inner, whole, j);
            inner = part_type(inner, whole, j);
        }
        fill(t, inner, part, NULL, all);
        if (!sees(t, "}")) expect(t, ",");
    }
}

static bool is_string_for(const struct type *type, const struct value *v)
{
    return type->kind == TYPE_ARRAY && type->target->size == 1 && v->string && v->type->kind == TYPE_ARRAY &&
           !v->symbol;
}

/* `first` is the next expression, if it has been read already. */
static void fill(struct translator *t, const struct type *type, struct slot *slot, const struct value *first,
                 struct value *all)
{
    if (slot->text || slot->count) fpi_give_up(t, "it initializes an object twice");
    descend(t);
    const bool holds_string =
        type->kind == TYPE_ARRAY && type->target->size == 1 && t->token->next->kind == TOKEN_STRING;
    if (!first && takes(t, "{")) {
        if (is_aggregate(type) && !holds_string) {
            fill_from_list(t, type, slot, all);
        } else {
            const struct value zero = fpi_integer(t, INT_TYPE, 0);
            fill(t, type, slot, sees(t, "}") ? &zero : NULL, all);
            takes(t, ",");
            expect(t, "}");
        }
        ascend(t);
        return;
    }
    struct value v = first ? *first : fpi_parse_assignment(t);
    if (is_string_for(type, &v)) {
        for (size_t k = 0; k < v.type->length && k < part_count(type); k++)
            part_slot(t, type, slot, k)->text = fpi_integer(t, type->target, (unsigned char)v.string[k]).text;
        all->string = type->length == 0 || type->length >= v.type->length ? v.string : NULL;
    } else if (!is_aggregate(type) || (type->record && type->record == v.type->record)) {
        v = fpi_coerce(t, v, type);
        slot->text = v.text;
        fpi_add_unsequenced(t, all, &v);
        all->is_static &= v.is_static;
        all->is_constant = v.is_constant;
        all->constant = v.constant;
        all->string = v.string;
    } else { /* its braces are left out */
        fill(t, part_type(type, slot, 0), part_slot(t, type, slot, 0), &v, all);
        for (size_t k = 1; k < part_count(type) && sees(t, ","); k++) {
            if (spells(t->token->next, "}") || is_designator(t->token->next)) break;
            take(t);
            fill(t, part_type(type, slot, k), part_slot(t, type, slot, k), NULL, all);
        }
    }
    ascend(t);
}

static const struct text *write_slot(struct translator *t, const struct slot *slot)
{
    if (slot->text) return slot->text;
    const struct text *list = NULL;
    descend(t);
    for (size_t k = 0; k < slot->count; k++)
        list = fpi_text(t, k ? "@, @" : "@@", list, write_slot(t, &slot->parts[k]));
    ascend(t);
    if (slot->chosen) return fpi_text(t, "with_member(&@::@, @)", slot->type, slot->chosen->text, list);
    return fpi_text(t, "{@}", list);
}

struct value fpi_parse_initializer(struct translator *t, const struct type *type, bool *is_list)
{
    if (type->is_variable) fpi_give_up(t, "it initializes an array of variable length");
    if (type->record) fpi_size_of(t, type);
    if (is_aggregate(type) && fpi_holds(type) & (HOLDS_MPFR | HOLDS_GMP))
        fpi_give_up(t, "it has an initializer for the struct of an mpfr_t or of a GMP number");
    struct slot slot = {0};
    struct value all = {.type = type, .is_static = true};
    fill(t, type, &slot, NULL, &all);
    if (type->kind == TYPE_ARRAY && type->length == 0) {
        struct type *complete = fpi_derive_type(t, TYPE_ARRAY, type->target);
        complete->length = slot.count;
        all.type = complete;
    }
    all.is_constant &= is_integer(type);
    if (!is_pointer(type) && !(type->kind == TYPE_ARRAY && type->target->size == 1)) all.string = NULL;
    all.text = write_slot(t, &slot);
    *is_list = !slot.text && !slot.chosen;
    return all;
}
