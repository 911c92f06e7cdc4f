/* C's types. Enumerations are integers, long long is long, and plain char is signed char or unsigned char. */
#ifndef FPA_TRANSLATE_TYPE_H
#define FPA_TRANSLATE_TYPE_H

#include "translate/translator.h"

enum type_kind {
    TYPE_VOID,
    TYPE_BOOL,
    TYPE_INTEGER,
    TYPE_REAL,
    TYPE_POINTER,
    TYPE_REFERENCE,
    TYPE_ARRAY,
    TYPE_FUNCTION,
    TYPE_RECORD,
    TYPE_LIBRARY /* a function of MPFR, MPC or GMP, whose prototype is not known */
};

/* What an object may hold. The bits of integers are their sizes. */
enum {
    HOLDS_INTEGERS = 15,
    HOLDS_REALS = 16,
    HOLDS_DATA = HOLDS_INTEGERS | HOLDS_REALS,
    HOLDS_POINTERS = 32,
    HOLDS_MPFR = 64,
    HOLDS_GMP = 128,
    HOLDS_ANYTHING = 255
};

/* Of a record or a function. */
struct member {
    struct name *name;
    const struct type *type;
    const struct text *text;
    struct symbol *symbol; /* a parameter's */
    struct member *next;
};

struct record {
    const struct text *text;
    struct symbol *tag;
    struct member *members;
    size_t size, alignment, floats;
    unsigned holds;
    int count;
    bool is_union, is_complete;
};

struct type {
    enum type_kind kind;
    bool is_const, is_unsigned;
    size_t size;               /* of a number */
    const struct type *target; /* what it points to, its element, or its result */
    int weight;                /* how many types it takes to spell */

    /* An array is variable if its length or its element is. Then the output has only a pointer to its first element of
     * a fixed size, and so for a pointer to such an array. */
    bool is_variable;
    size_t length;                      /* 0 if it is not known */
    const struct text *variable_length; /* the variable that holds it instead */

    struct symbol *tag; /* of an enumeration */
    struct record *record;
    struct member *parameters;
    const struct text *lengths; /* of the parameters, as in struct translator */
};

extern const struct type fpi_void_type, fpi_bool_type, fpi_float_type, fpi_double_type;

const struct type *fpi_integer_type(size_t size, bool is_unsigned);
#define INT_TYPE fpi_integer_type(4, false)
#define LONG_TYPE fpi_integer_type(8, false)
#define SIZE_TYPE fpi_integer_type(8, true)
#define CHAR_TYPE(t) fpi_integer_type(1, (t)->source->char_is_unsigned)

/* A pointer, reference, array or function, whose other fields the caller fills in. */
struct type *fpi_derive_type(struct translator *t, enum type_kind kind, const struct type *target);

/* An array's elements are what is const. */
const struct type *fpi_qualify(struct translator *t, const struct type *type, bool is_const);

/* But for const, at any depth. */
bool fpi_same_type(const struct type *a, const struct type *b);

/* What C's usual arithmetic conversions give. */
const struct type *fpi_common_type(const struct type *a, const struct type *b);

/* The host's. These give up on an incomplete type. */
size_t fpi_size_of(struct translator *t, const struct type *type);
size_t fpi_alignment_of(struct translator *t, const struct type *type);

unsigned fpi_holds(const struct type *type);

/* How many mpfr_t an object has. */
size_t fpi_floats_in(const struct type *type);

/* The type as the output writes it before a name, without its own const. */
const struct text *fpi_spell(struct translator *t, const struct type *type);

/* The largest part of a type that is no variable array, and how many of those it has. */
const struct type *fpi_fixed_part(const struct type *type);
const struct text *fpi_fixed_part_count(struct translator *t, const struct type *type);

static inline bool is_integer(const struct type *type)
{
    return type->kind == TYPE_BOOL || type->kind == TYPE_INTEGER;
}

static inline bool is_number(const struct type *type)
{
    return is_integer(type) || type->kind == TYPE_REAL;
}

static inline bool is_pointer(const struct type *type)
{
    return type->kind == TYPE_POINTER;
}

static inline bool is_aggregate(const struct type *type)
{
    return type->kind == TYPE_ARRAY || type->kind == TYPE_RECORD;
}

#endif
