/* Reads and converts values as C does. Every conversion is written out, so C++ has none to make. */
#include "translate/parser.h"

struct value fpi_result(const struct type *type, const struct text *text, const struct value *a, const struct value *b)
{
    if (!b) b = a;
    return (struct value){.type = type,
                          .text = text,
                          .reads = a->reads | b->reads,
                          .writes = a->writes | b->writes,
                          .is_static = a->is_static && b->is_static};
}

struct value fpi_rvalue(struct translator *t, struct value v)
{
    t->unit->uses_returned_size |= v.agreement == AGREE_ON_SIGN;
    if (v.agreement == AGREE_ON_TRUTH)
        fpi_object(t, "it uses the value of signbit or isinf, of which compilers agree only on the truth");
    if (v.type->kind == TYPE_REAL) t->unit->uses_doubles = true;
    if (v.type->kind == TYPE_ARRAY) {
        v.type = fpi_derive_type(t, TYPE_POINTER, v.type->target);
    } else if (v.type->kind == TYPE_FUNCTION) {
        v.type = fpi_derive_type(t, TYPE_POINTER, v.type);
    } else if (v.is_lvalue) {
        if (fpi_holds(v.type) & (HOLDS_MPFR | HOLDS_GMP)) {
            fpi_size_of(t, v.type);
            t->unit->resizes |= fpi_floats_in(v.type) > 0;
            fpi_object(t, "it copies the struct of an mpfr_t or of a GMP number");
        }
        v.reads |= fpi_effect_on(t, &v);
        t->unit->reads |= v.reads;
        v.is_static = v.is_static && v.symbol;
        if (v.is_constant) v.text = fpi_integer(t, v.type, v.constant).text;
        v.is_static |= v.is_constant;
        v.local = NULL;
    }
    v.is_lvalue = false;
    v.subscript = NULL;
    return v;
}

struct value fpi_condition(struct translator *t, struct value v)
{
    v.agreement = AGREE_ON_VALUE;
    v = fpi_rvalue(t, v);
    if (!is_number(v.type) && !is_pointer(v.type)) fpi_give_up(t, "it has a condition that is no number or pointer");
    return v;
}

struct value fpi_address(struct translator *t, struct value v)
{
    if (v.type->kind == TYPE_FUNCTION || v.type->kind == TYPE_LIBRARY) return fpi_rvalue(t, v);
    if (!v.is_lvalue) fpi_give_up(t, "it takes the address of what is no object in C");
    const struct text *text =
        v.subscript ? fpi_text(t, "(&Run::at_or_end(@))", v.subscript) : fpi_text(t, "(&@)", v.text);
    struct value address =
        fpi_result(fpi_derive_type(t, TYPE_POINTER, v.type), v.type->is_variable ? v.text : text, &v, NULL);
    address.local = v.local;
    return address;
}

static const struct type *first_scalar(const struct type *type)
{
    while (type->kind == TYPE_ARRAY || (type->record && type->record->members))
        type = type->record ? type->record->members->type : type->target;
    return type;
}

/* Other casts could see that an mpfr_t is not the host's, or give an address that a GPU finds misaligned. */
static void check_pointer_cast(struct translator *t, const struct type *from, const struct type *to)
{
    /* Through a void *, the bytes of a pointer can be read. */
    t->unit->compares_pointers |= to->kind == TYPE_VOID && from->kind != TYPE_VOID && fpi_holds(from) & HOLDS_POINTERS;
    if (from->kind == TYPE_VOID || to->kind == TYPE_VOID || fpi_same_type(from, to)) return;
    const struct type *a = first_scalar(from), *b = first_scalar(to);
    const unsigned both = fpi_holds(from) | fpi_holds(to);
    if (both == HOLDS_MPFR || (fpi_same_type(a, b) && (!(both & HOLDS_MPFR) || (from->record && to->record)))) return;
    if (both & HOLDS_MPFR)
        fpi_object(t, "it casts between mpfr_t and another type");
    else if ((both & ~(unsigned)HOLDS_DATA) || !is_integer(b) ||
             (b->size != 1 && !(is_integer(a) && a->size == b->size)))
        fpi_object(t, "it casts between pointers to unrelated types");
}

static struct value bind_reference(struct translator *t, struct value v, const struct type *target)
{
    if (v.is_lvalue && fpi_same_type(v.type, target))
        return fpi_coerce(t, fpi_address(t, v), fpi_derive_type(t, TYPE_POINTER, target));
    if (v.is_copy && fpi_same_type(v.type, target))
        fpi_object(t, "it binds a reference to the result of ?:, an assignment, std::min or the like");
    v = fpi_coerce(t, v, target);
    const struct text *text =
        fpi_text(t, "(&fill_local<@>(@, @))", fpi_spell(t, target), fpi_temporary(t, target), v.text);
    v.is_static = false;
    return fpi_result(fpi_derive_type(t, TYPE_POINTER, target), text, &v, NULL);
}

/* The type picks among the overloads that the function may be on the device. */
static struct value convert_library_function(struct translator *t, struct value v, const struct type *type)
{
    if (!is_pointer(type) || type->target->kind != TYPE_FUNCTION) fpi_give_up(t, "it casts a function of MPFR");
    if (!v.alternatives)
        return fpi_result(type, fpi_text(t, "static_cast<@>(@)", fpi_spell(t, type), v.text), &v, NULL);
    descend(t);
    v = fpi_choose(t, v.alternatives[0], fpi_coerce(t, v.alternatives[1], type),
                   fpi_coerce(t, v.alternatives[2], type));
    ascend(t);
    return v;
}

struct value fpi_coerce(struct translator *t, struct value v, const struct type *type)
{
    if (type->kind == TYPE_VOID) return fpi_result(type, fpi_text(t, "((void)(@))", v.text), &v, NULL);
    if (type->kind == TYPE_REFERENCE) return bind_reference(t, v, type->target);
    if (v.type->kind == TYPE_LIBRARY) return convert_library_function(t, v, type);
    if (type->kind == TYPE_REAL) t->unit->uses_doubles = true;
    v = type->kind == TYPE_BOOL ? fpi_condition(t, v) : fpi_rvalue(t, v);
    fpi_escape(t, v.local);
    if (!is_pointer(type) && fpi_same_type(v.type, type)) {
        v.type = type;
        v.is_copy = false;
        return v;
    }

    const bool is_null = v.is_constant && v.constant == 0;
    struct value result = fpi_result(type, fpi_text(t, "((@)(@))", fpi_spell(t, type), v.text), &v, NULL);
    if (is_pointer(type) && is_null) {
        result.text = fpi_text(t, "((@)nullptr)", fpi_spell(t, type));
        result.is_constant = true;
    } else if (is_pointer(type) && is_pointer(v.type)) {
        check_pointer_cast(t, v.type->target, type->target);
        result.local = v.local;
        result.string = v.string;
    } else if (type->kind == TYPE_INTEGER && v.type->kind == TYPE_REAL) {
        result.text = fpi_text(t, "libc::to_integer<@>(@)", fpi_spell(t, type), v.text);
    } else if (is_number(type) && (is_number(v.type) || type->kind == TYPE_BOOL)) {
        result.is_constant = v.is_constant && is_integer(type);
        if (result.is_constant) result.constant = fpi_wrap(type, v.constant);
    } else if ((is_pointer(type) && is_integer(v.type)) || (is_integer(type) && is_pointer(v.type))) {
        fpi_object(t, "it converts between a pointer and an integer");
    } else {
        fpi_give_up(t, "it has a conversion that C does not have");
    }
    return result;
}
