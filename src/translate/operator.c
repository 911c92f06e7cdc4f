/* The types, effects and output of C's operators. */
#include "translate/parser.h"

static const char comparisons[] = "== != < > <= >=";

static const struct type *truth_type(const struct translator *t)
{
    if (t->in_directive) return LONG_TYPE;
    return t->source->is_cpp ? &fpi_bool_type : INT_TYPE;
}

_Noreturn static void wrong_operands(struct translator *t, const char *sign)
{
    fpi_give_up(t, "it applies %s to types that standard C does not allow", sign);
}

struct value fpi_unary(struct translator *t, const char *sign, struct value v)
{
    const bool negates = *sign == '!';
    v = negates ? fpi_condition(t, v) : fpi_rvalue(t, v);
    if (!negates && !(*sign == '~' ? is_integer(v.type) : is_number(v.type))) wrong_operands(t, sign);
    const struct type *type = negates ? truth_type(t) : fpi_common_type(v.type, v.type);
    struct value result = fpi_result(type, fpi_text(t, "($@)", sign, v.text), &v, NULL);
    if (!v.is_constant) return result;
    result.is_constant = true;
    result.constant = negates ? !v.constant : v.constant;
    if (*sign == '-' || *sign == '~') result.constant = fpi_wrap(type, ~v.constant + (*sign == '-'));
    return result;
}

/* An offset for a pointer of this type. */
static const struct text *scaled(struct translator *t, const struct type *pointer, const struct text *offset)
{
    fpi_size_of(t, fpi_fixed_part(pointer->target));
    if (!pointer->target->is_variable) return offset;
    return fpi_text(t, "(long(@) * @)", offset, fpi_fixed_part_count(t, pointer->target));
}

/* What two operands of a comparison or of ?: are both converted to, if one of them is a pointer. */
static const struct type *common_pointer(struct translator *t, const struct value *a, const struct value *b)
{
    if (!is_pointer(a->type) || (a->is_constant && is_pointer(b->type))) return b->type;
    if (!is_pointer(b->type) || b->is_constant) return a->type;
    const struct type *x = a->type->target, *y = b->type->target;
    return fpi_derive_type(t, TYPE_POINTER, fpi_qualify(t, y->kind == TYPE_VOID ? y : x, x->is_const || y->is_const));
}

static struct value logical(struct translator *t, const char *sign, struct value a, struct value b)
{
    a = fpi_condition(t, a);
    b = fpi_condition(t, b);
    struct value result = fpi_result(truth_type(t), fpi_text(t, "@ $ @", a.text, sign, b.text), &a, &b);
    const bool is_decided = (a.constant != 0) == (*sign == '|');
    result.is_constant = a.is_constant && (is_decided || b.is_constant);
    result.constant = (is_decided ? a.constant : b.constant) != 0;
    return result;
}

/* A compiler turns a division by a constant power of two into a product, which it may then contract. */
static void note_real_operation(struct translator *t, char sign, const struct value *right)
{
    const bool may_be_power =
        right->is_constant ? __builtin_popcountll(right->constant >> 63 ? -right->constant : right->constant) == 1
                           : right->is_static;
    t->unit->multiplies |= sign == '*' || (sign == '/' && may_be_power);
    t->unit->adds |= sign == '+' || sign == '-';
}

static struct value pointer_operation(struct translator *t, const char *sign, struct value a, struct value b)
{
    if (fpi_is_among(sign, comparisons)) {
        const struct type *type = common_pointer(t, &a, &b);
        /* Two functions of MPFR may be one on the device. */
        if (is_pointer(type) && !a.is_constant && !b.is_constant)
            *(type->target->kind == TYPE_FUNCTION ? &t->unit->compares_functions : &t->unit->compares_pointers) = true;
        a = fpi_coerce(t, a, type);
        b = fpi_coerce(t, b, type);
        return fpi_result(truth_type(t), fpi_text(t, "@ $ @", a.text, sign, b.text), &a, &b);
    }
    if (*sign == '-' && is_pointer(a.type) && is_pointer(b.type)) {
        t->unit->compares_pointers = true;
        const struct text *unit = scaled(t, a.type, fpi_text(t, "1"));
        return fpi_result(LONG_TYPE, fpi_text(t, "((@ - @) / @)", a.text, b.text, unit), &a, &b);
    }
    const struct value *pointer = is_pointer(a.type) ? &a : &b, *offset = is_pointer(a.type) ? &b : &a;
    if (!is_integer(offset->type) || (*sign != '+' && (*sign != '-' || pointer != &a))) wrong_operands(t, sign);
    const struct text *text = fpi_text(t, "(@ $ (@))", pointer->text, sign, scaled(t, pointer->type, offset->text));
    struct value result = fpi_result(pointer->type, text, &a, &b);
    result.local = pointer->local;
    return result;
}

/* The operands keep the parentheses that they had, and C++ has C's precedence, so none are added. */
struct value fpi_binary(struct translator *t, const char *sign, struct value a, struct value b)
{
    if (fpi_is_among(sign, "&& ||")) return logical(t, sign, a, b);
    if (b.is_constant && b.constant == 0 && fpi_is_among(sign, a.agreement == AGREE_ON_SIGN ? comparisons : "== !="))
        a.agreement = AGREE_ON_VALUE;
    a = fpi_rvalue(t, a);
    b = fpi_rvalue(t, b);
    fpi_add_unsequenced(t, &a, &b);
    if (is_pointer(a.type) || is_pointer(b.type)) return pointer_operation(t, sign, a, b);
    if (!is_number(a.type) || !is_number(b.type)) wrong_operands(t, sign);

    const bool shifts = fpi_is_among(sign, "<< >>"), compares = fpi_is_among(sign, comparisons);
    const struct type *type = fpi_common_type(a.type, shifts ? a.type : b.type);
    struct value result =
        fpi_result(compares ? truth_type(t) : type, fpi_text(t, "@ $ @", a.text, sign, b.text), &a, &b);
    if (type->kind == TYPE_REAL) note_real_operation(t, *sign, &b);
    if (a.is_constant && b.is_constant) {
        const uint64_t right = shifts ? b.constant : fpi_wrap(type, b.constant);
        result.is_constant = fpi_fold(sign, type, fpi_wrap(type, a.constant), right, &result.constant);
        result.constant = fpi_wrap(result.type, result.constant);
    }
    return result;
}

struct value fpi_choose(struct translator *t, struct value condition, struct value a, struct value b)
{
    const bool is_copy = (a.is_lvalue || a.is_copy) && (b.is_lvalue || b.is_copy);
    condition = fpi_condition(t, condition);
    a = fpi_rvalue(t, a);
    b = fpi_rvalue(t, b);
    const struct type *type = a.type;
    struct value *alternatives = NULL;
    if (a.type->kind == TYPE_VOID || b.type->kind == TYPE_VOID) {
        type = &fpi_void_type;
    } else if (is_number(a.type) && is_number(b.type)) {
        if (!t->source->is_cpp || !fpi_same_type(a.type, b.type)) type = fpi_common_type(a.type, b.type);
    } else if (is_pointer(a.type) || is_pointer(b.type)) {
        type = common_pointer(t, &a, &b);
    }
    if (type->kind == TYPE_LIBRARY) {
        alternatives = memcpy(fpi_arena_take(t, 3 * sizeof a), (struct value[]){condition, a, b}, 3 * sizeof a);
    } else {
        a = fpi_coerce(t, a, type);
        b = fpi_coerce(t, b, type);
    }
    struct value result = fpi_result(type, fpi_text(t, "(@ ? (@) : (@))", condition.text, a.text, b.text), &a, &b);
    result = fpi_result(type, result.text, &result, &condition);
    const struct value *chosen = condition.constant ? &a : &b;
    result.is_constant = condition.is_constant && chosen->is_constant;
    result.constant = chosen->constant;
    result.alternatives = alternatives;
    result.is_copy = is_copy;
    return result;
}

struct value fpi_subscript(struct translator *t, struct value base, struct value index)
{
    base = fpi_rvalue(t, base);
    index = fpi_rvalue(t, index);
    if (is_integer(base.type) && is_pointer(index.type)) return fpi_subscript(t, index, base);
    if (!is_pointer(base.type) && t->unit->cause) return fpi_outside_value(t);
    if (!is_pointer(base.type) || !is_integer(index.type)) wrong_operands(t, "[] or *");
    fpi_add_unsequenced(t, &base, &index);
    struct value element = fpi_result(base.type->target, base.text, &base, NULL);
    if (element.type->kind == TYPE_FUNCTION) return element;

    const struct text *offset = scaled(t, base.type, index.text);
    if (!element.type->is_variable) element.subscript = fpi_text(t, "(@), (@)", base.text, offset);
    element.text =
        element.subscript ? fpi_text(t, "Run::at(@)", element.subscript) : fpi_text(t, "(@ + @)", base.text, offset);
    element.is_lvalue = true;
    element.is_static = false;
    element.local = base.local;
    return element;
}

/* What stands to the left of an assignment. Notes the store among the target's effects. */
static const struct text *stored(struct translator *t, struct value *target)
{
    if (!target->is_lvalue || target->type->kind == TYPE_ARRAY) fpi_give_up(t, "it assigns to what is no object in C");
    target->writes |= fpi_effect_on(t, target);
    target->is_static = false;
    t->unit->writes |= target->writes;
    return target->local && !target->local->type->is_variable ? target->text
                                                              : fpi_text(t, "Run::target(@)", target->text);
}

struct value fpi_assign(struct translator *t, const char *sign, struct value target, struct value v)
{
    const struct type *type = target.type;
    if (*sign == '=') {
        v = fpi_coerce(t, v, type);
    } else {
        v = fpi_rvalue(t, v);
        if (!is_number(v.type) || !(is_number(type) || is_pointer(type))) wrong_operands(t, sign);
        if (type->kind == TYPE_REAL || v.type->kind == TYPE_REAL) note_real_operation(t, *sign, &v);
        if (is_pointer(type)) v.text = scaled(t, type, v.text);
        if (type->kind == TYPE_INTEGER && v.type->kind == TYPE_REAL) {
            /* The conversion back to an integer must be checked, which takes the target twice. */
            if (target.writes)
                fpi_object(t, "it applies %s and a floating operand to an integer with side effects", sign);
            v.text = fpi_text(t, "(@)", v.text);
            v = fpi_coerce(t, fpi_binary(t, fpi_arena_print(t, "%c", *sign), target, v), type);
            sign = "=";
        }
        t->unit->reads |= fpi_effect_on(t, &target);
    }
    fpi_add_unsequenced(t, &target, &v);
    const struct text *left = stored(t, &target);
    return fpi_result(type, fpi_text(t, "(@ $ @)", left, sign, v.text), &target, NULL);
}

struct value fpi_step(struct translator *t, const char *sign, struct value target, bool is_postfix)
{
    const struct type *type = target.type;
    if (type->kind == TYPE_BOOL) fpi_object(t, "it applies %s to a bool", sign);
    if (!is_number(type) && !is_pointer(type)) wrong_operands(t, sign);
    if (is_pointer(type) && type->target->is_variable) {
        const struct value one = fpi_integer(t, INT_TYPE, 1),
                           moved = fpi_assign(t, *sign == '+' ? "+=" : "-=", target, one);
        return is_postfix ? fpi_binary(t, *sign == '+' ? "-" : "+", moved, one) : moved;
    }
    t->unit->adds |= fpi_rvalue(t, target).type->kind == TYPE_REAL;
    const struct text *left = stored(t, &target);
    return fpi_result(type, is_postfix ? fpi_text(t, "(@$)", left, sign) : fpi_text(t, "($@)", sign, left), &target,
                      NULL);
}
