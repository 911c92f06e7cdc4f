/* The state of one translation, and what all its stages use: memory, names, output text and refusals. */
#ifndef FPA_TRANSLATE_TRANSLATOR_H
#define FPA_TRANSLATE_TRANSLATOR_H

#include <setjmp.h>
#include <stdint.h>
#include <string.h>

#include "translate/translation.h"

enum { MOST_NESTING = 400, MOST_PARTS = 53 };

/* A spelling, which is stored once, and what it means at present. */
struct name {
    const char *spelling;
    struct name *next; /* in its bucket */
    struct macro *macro;
    struct symbol *symbol, *tag;
    const struct text *label;
    bool is_decided; /* the text has defined or undefined it as a macro */
    bool is_keyword;
    int position; /* in the translation's calls or literals, from 1 */
};

/* Output. Texts share their parts, so joining two takes constant time. Null is the empty text. */
struct text {
    size_t length;
    const char *bytes; /* null in a join */
    const struct text *left, *right;
};

enum use_kind { USE_NAME, USE_CALL, USE_POINTER_CALL, USE_LIBRARY, USE_LITERAL };

struct use {
    enum use_kind kind;
    struct symbol *symbol; /* USE_NAME, USE_CALL */
    struct name *name;     /* the library's function, or the literal's base and digits */
    int id;                /* of the literal's constant in the output */
    struct use *next;
};

/* One declaration at file scope. Nothing in it counts unless the body reaches it. */
struct unit {
    struct unit *next;
    const char *cause; /* its first refusal */
    struct use *uses, **last_use;
    const struct text *records, *tables, *header, *block;
    bool is_opaque; /* not all that it does is known */
    bool uses_state, resizes, uses_doubles, multiplies, adds, has_variable_arrays;
    bool points_to_library; /* takes the address of a function of MPFR */
    bool calls_pointer, compares_functions, compares_pointers;
    bool uses_returned_size; /* uses more than the sign of what may be a ternary value from a call through a pointer */
    uint64_t reads, writes;  /* as in struct value; its caller sees all but the parts of locals */
    size_t floats, bytes;    /* of its locals: their mpfr_t, and all else */

    /* link.c's */
    bool is_reached, is_on_stack, is_recursive, is_below_cycle;
    int order, lowest, copies, callers;
    struct unit *next_reached, *below, *next_sorted;
};

/* What a local holds of some types. */
struct part {
    struct symbol *local;
    unsigned holds;
};

/* The function that is being read. */
struct function {
    const struct name *name;
    const struct type *result, *switched;
    const struct text *temporaries; /* declarations that go at its top */
    struct part parts[MOST_PARTS];  /* that the present statement uses */
    int part_count;
    bool has_jumps;
    bool in_expression; /* inside ({ }), which no jump may leave or enter */
    int loops;          /* that are open, inside that */
};

struct translator {
    const struct body_text *source;
    struct block *blocks;
    size_t allocated;
    struct name **buckets;
    size_t bucket_count;

    jmp_buf abandon;  /* of the whole text */
    jmp_buf *recover; /* from one declaration, or null */
    const char *cause;
    bool lacks_memory;

    struct token *token; /* the next one */
    int nesting, ids, scope;
    bool in_prelude, in_directive;
    const char *operators;  /* that templates overload, as a list of words */
    struct symbol *symbols; /* a stack */
    struct unit *units, *unit;
    struct function function;
    const struct text *lengths; /* assignments of the lengths of variable arrays, each with a comma, not yet written */
};

/* Zeroed, and freed with the translator. Abandons the text if it cannot. */
__attribute__((returns_nonnull)) void *fpi_arena_take(struct translator *t, size_t size);
void fpi_arena_free(struct translator *t);
#define NEW(t, type) ((type *)fpi_arena_take(t, sizeof(type)))

struct name *fpi_intern(struct translator *t, const char *bytes, size_t length);
__attribute__((format(printf, 2, 3))) char *fpi_arena_print(struct translator *t, const char *format, ...);

/* Whether a list of words, which are separated by spaces, has this one. */
bool fpi_is_among(const char *word, const char *list);

/* In the pattern, @ takes a text, $ a string and # a long. The pattern and the strings are not copied. */
const struct text *fpi_text(struct translator *t, const char *pattern, ...);

/* Writes text->length bytes. */
void fpi_flatten(const struct text *text, char *to);

/* A name for the output, which no other has. */
const struct text *fpi_output_name(struct translator *t, const struct name *name);

/* Each of these gives a cause, to which the present token's place is added. The first refuses the present unit, and
 * reading goes on. The second also skips the rest of that unit. The third refuses the whole text. */
__attribute__((format(printf, 2, 3))) void fpi_object(struct translator *t, const char *format, ...);
__attribute__((format(printf, 2, 3))) _Noreturn void fpi_give_up(struct translator *t, const char *format, ...);
__attribute__((format(printf, 2, 3))) _Noreturn void fpi_abandon(struct translator *t, const char *format, ...);

/* Every cycle of the parser's functions passes between these. */
static inline void descend(struct translator *t)
{
    if (++t->nesting > MOST_NESTING) fpi_give_up(t, "it is nested too deeply");
}

static inline void ascend(struct translator *t)
{
    t->nesting--;
}

#endif
