/* Makes, compares, measures and spells types. */
#include "translate/parser.h"

enum { MOST_WEIGHT = 200 };

const struct type fpi_void_type = {.kind = TYPE_VOID};
const struct type fpi_bool_type = {.kind = TYPE_BOOL, .size = 1, .is_unsigned = true};
const struct type fpi_float_type = {.kind = TYPE_REAL, .size = 4};
const struct type fpi_double_type = {.kind = TYPE_REAL, .size = 8};

const struct type *fpi_integer_type(size_t size, bool is_unsigned)
{
#define BOTH(n) [n] = { {.kind = TYPE_INTEGER, .size = (n)}, {.kind = TYPE_INTEGER, .size = (n), .is_unsigned = true} }
    static const struct type integers[][2] = {BOTH(1), BOTH(2), BOTH(4), BOTH(8)};
    return &integers[size][is_unsigned];
}

struct type *fpi_derive_type(struct translator *t, enum type_kind kind, const struct type *target)
{
    if (target->weight > MOST_WEIGHT) fpi_give_up(t, "it has a type that is nested too deeply");
    if (target->kind == TYPE_REFERENCE) fpi_give_up(t, "it uses a reference that is no variable or parameter");
    if (target->kind == TYPE_LIBRARY) fpi_give_up(t, "it uses the type of a function of MPFR");
    if (kind == TYPE_ARRAY) fpi_size_of(t, fpi_fixed_part(target));
    struct type *type = NEW(t, struct type);
    *type = (struct type){.kind = kind, .target = target, .weight = target->weight + 1};
    type->is_variable = kind == TYPE_ARRAY && target->is_variable;
    type->is_const = kind == TYPE_ARRAY && target->is_const;
    return type;
}

const struct type *fpi_qualify(struct translator *t, const struct type *type, bool is_const)
{
    if (type->is_const == is_const || type->kind == TYPE_FUNCTION) return type;
    struct type *copy = NEW(t, struct type);
    *copy = *type;
    copy->is_const = is_const;
    if (type->kind == TYPE_ARRAY) copy->target = fpi_qualify(t, type->target, is_const);
    return copy;
}

bool fpi_same_type(const struct type *a, const struct type *b)
{
    if (a->kind != b->kind || a->size != b->size || a->is_unsigned != b->is_unsigned || a->record != b->record ||
        a->is_variable != b->is_variable || (!a->is_variable && a->length != b->length))
        return false;
    const struct member *p = a->parameters, *q = b->parameters;
    for (; p && q; p = p->next, q = q->next)
        if (!fpi_same_type(p->type, q->type)) return false;
    return !p && !q && (!a->target || fpi_same_type(a->target, b->target));
}

const struct type *fpi_common_type(const struct type *a, const struct type *b)
{
    const bool a_is_real = a->kind == TYPE_REAL, b_is_real = b->kind == TYPE_REAL;
    if (a_is_real || b_is_real)
        return (a_is_real && a->size == 8) || (b_is_real && b->size == 8) ? &fpi_double_type : &fpi_float_type;
    const size_t size = a->size == 8 || b->size == 8 ? 8 : 4;
    return fpi_integer_type(size, (a->size == size && a->is_unsigned) || (b->size == size && b->is_unsigned));
}

size_t fpi_size_of(struct translator *t, const struct type *type)
{
    size_t size = type->record ? type->record->size : type->size;
    if (is_pointer(type) || type->kind == TYPE_REFERENCE) size = sizeof(void *);
    if (type->kind == TYPE_ARRAY && __builtin_mul_overflow(type->length, fpi_size_of(t, type->target), &size))
        size = SIZE_MAX;
    if (size == 0 && type->record && type->record->tag->name) {
        const struct symbol *tag = type->record->tag;
        if (!t->unit->cause) t->unit->cause = tag->cause ? tag->cause : tag->unit->cause;
        fpi_object(t, "it uses struct %s, which is defined outside the text", tag->name->spelling);
        if (!t->source->is_cpp) return 1;
    }
    if (size == 0) fpi_give_up(t, "it uses a type whose size the text does not give");
    if (size >> 40) fpi_give_up(t, "it has a type that is too large");
    return size;
}

size_t fpi_alignment_of(struct translator *t, const struct type *type)
{
    while (type->kind == TYPE_ARRAY) type = type->target;
    const size_t size = fpi_size_of(t, type);
    return type->record && type->record->is_complete ? type->record->alignment : size;
}

unsigned fpi_holds(const struct type *type)
{
    while (type->kind == TYPE_ARRAY) type = type->target;
    if (is_number(type)) return is_integer(type) ? (unsigned)type->size : HOLDS_REALS;
    if (type->record && type->record->is_complete) return type->record->holds;
    if (type->record || type->kind == TYPE_VOID) return HOLDS_ANYTHING;
    return type->kind == TYPE_POINTER || type->kind == TYPE_REFERENCE ? HOLDS_POINTERS : 0;
}

size_t fpi_floats_in(const struct type *type)
{
    if (type->kind == TYPE_ARRAY) return type->length * fpi_floats_in(type->target);
    return type->record ? type->record->floats : 0;
}

const struct type *fpi_fixed_part(const struct type *type)
{
    while (type->is_variable) type = type->target;
    return type;
}

const struct text *fpi_fixed_part_count(struct translator *t, const struct type *type)
{
    const struct text *count = fpi_text(t, "1L");
    for (; type->is_variable; type = type->target) {
        if (!type->variable_length && !type->length)
            fpi_give_up(t, "it uses an array whose length the text does not give");
        count = type->variable_length ? fpi_text(t, "@ * @", count, type->variable_length)
                                      : fpi_text(t, "@ * #", count, (long)type->length);
    }
    return fpi_text(t, "(@)", count);
}

const struct text *fpi_spell(struct translator *t, const struct type *type)
{
    static const char *const integers[] = {[1] = "char", [2] = "short", [4] = "int", [8] = "long"};
    switch (type->kind) {
    case TYPE_VOID: return fpi_text(t, "void");
    case TYPE_BOOL: return fpi_text(t, "bool");
    case TYPE_INTEGER:
        if (type->is_unsigned) return fpi_text(t, "unsigned $", integers[type->size]);
        return fpi_text(t, type->size == 1 ? "signed $" : "$", integers[type->size]);
    case TYPE_REAL: return fpi_text(t, type->size == 8 ? "double" : "float");
    case TYPE_RECORD: return type->record->text;
    case TYPE_POINTER:
    case TYPE_REFERENCE:
        return fpi_text(t, type->target->is_const ? "@ const *" : "@ *", fpi_spell(t, fpi_fixed_part(type->target)));
    case TYPE_ARRAY:
        fpi_size_of(t, type);
        return fpi_text(t, "ArrayOf<@, #>", fpi_spell(t, type->target), (long)type->length);
    case TYPE_FUNCTION: {
        const struct text *text = fpi_spell(t, type->target);
        for (const struct member *p = type->parameters; p; p = p->next)
            text = fpi_text(t, "@, @", text, fpi_spell(t, p->type));
        return fpi_text(t, "FunctionOf<@>", text);
    }
    default: fpi_give_up(t, "it uses the type of a function of MPFR");
    }
}
