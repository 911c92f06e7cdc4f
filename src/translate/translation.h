/* Turns the C of a loop body into C++ for a kernel, or says why a GPU could not give the native loop's results. See
 * docs/internals/translation.md. */
#ifndef FPA_TRANSLATE_TRANSLATION_H
#define FPA_TRANSLATE_TRANSLATION_H

#include "core/status.h"

struct body_text {
    const char *text;
    const char *file; /* null if the compiler has expanded the text's macros, and otherwise the name of its file */
    bool is_cpp;      /* the program compiled it as C++ */
    bool char_is_unsigned;
    const char *names; /* with a file: null, or the `names` of struct fpa_text_ */
};

enum parameter_kind {
    PARAMETER_NUMBER, /* of an arithmetic or enumerated type; the entry takes any reference to const by value */
    PARAMETER_RECORD, /* a struct of plain data, by value */
    PARAMETER_DATA,   /* points to plain data, which has no pointer and no mpfr_t */
    PARAMETER_FLOATS, /* points to nothing but mpfr_t: to those, or to arrays or structs of them, such as mpc_t */
    PARAMETER_OTHER   /* no kernel can take it, so the translation has a refusal */
};

/* A function of MPFR, MPC or GMP that the body reaches. The translated text uses this name and does not declare it. */
struct library_call {
    char *name;
    int sites; /* how many calls of it there would be if every helper were inlined, saturated at 2^20 */
};

/* The constant arguments of a call of mpfr_set_str or mpfr_init_set_str. */
struct literal {
    char *text;
    int base;
};

/* Only what the body reaches is in here, and counts. */
struct translation {
    char *refusal; /* null, or the cause, in words that follow "runs on the CPU: " */

    /* These hold even with a refusal. They are true unless the text is known not to do it. */
    bool uses_state; /* reads or changes MPFR's flags, or changes its defaults or its exponent range */
    bool resizes;    /* swaps numbers or changes a precision: mpfr_swap, mpfr_set_prec, mpfr_prec_round and the like */

    /* The rest hold only without one. */
    char *text;                      /* C++ declarations, for the inside of a namespace */
    char *entry;                     /* the body's name in that text */
    int parameter_count;             /* after the index */
    enum parameter_kind *parameters; /* likewise */
    size_t *parameter_bytes; /* of each record, or of what each pointer points to; 0 if unknown or of variable length */
    int call_count, literal_count;
    struct library_call *calls;
    struct literal *literals;
    bool calls_mpc;           /* whose effect on MPFR's flags is left open */
    bool uses_doubles;        /* computes with doubles or floats */
    bool may_contract;        /* has a floating product that a compiler might fuse with a sum */
    bool has_variable_arrays; /* has local arrays whose length is no constant */
    bool compares_pointers;   /* orders, subtracts or compares two pointers to objects, neither a null constant */
    bool is_recursive;

    /* A bound on the local variables outside the body's own frame, with one level of any recursion: their mpfr_t, and
     * the bytes of all else. Variable-length arrays do not count. */
    size_t helper_floats, helper_bytes;
};

/* Fails only for lack of memory. The caller frees the translation with fpi_free_translation. */
fpa_status_t fpi_translate(const struct body_text *source, const char *body, struct translation *translation);
void fpi_free_translation(struct translation *translation);

#endif
