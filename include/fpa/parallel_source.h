/* How FPA_SOURCE and FPA_SOURCE_FILE keep a text for the library. */
#ifndef FPA_PARALLEL_SOURCE_H
#define FPA_PARALLEL_SOURCE_H

#include "parallel_language.h"
#include "parallel_names.h"

/* ---- The compiler's dialect ---- */

#ifdef __cplusplus
#define FPA_DIALECT_CPP_ FPA_TEXT_CPP_
#else
#define FPA_DIALECT_CPP_ 0
#endif

#ifdef __CHAR_UNSIGNED__
#define FPA_DIALECT_CHAR_ FPA_TEXT_UNSIGNED_CHAR_
#else
#define FPA_DIALECT_CHAR_ 0
#endif

/* GCC sets __GCC_IEC_559 to 0 under each part of -ffast-math that changes values. The evaluation method 16 differs from
 * 0 only for _Float16. */
#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__ || (defined(__GCC_IEC_559) && __GCC_IEC_559 == 0) ||                \
    (__FLT_EVAL_METHOD__ != 0 && __FLT_EVAL_METHOD__ != 16)
#define FPA_DIALECT_DOUBLES_ FPA_TEXT_LOOSE_DOUBLES_
#else
#define FPA_DIALECT_DOUBLES_ 0
#endif

/* GCC 12's vectoriser fuses a complex product even under -ffp-contract=off. Before GCC 12, `#pragma GCC optimize`
 * forgets some of the command line's options, and if that changes a predefined macro, it also drops the rest of the
 * macro that holds it. Where it is left out for that reason, the library's probe still sees any contraction. */
#if __GNUC__ >= 12 && defined(__FP_FAST_FMA)
#define FPA_GCC_OPTIONS_ _Pragma("GCC optimize(\"fp-contract=off,no-tree-slp-vectorize,no-tree-loop-vectorize\")")
#elif __GNUC__ >= 12
#define FPA_GCC_OPTIONS_ _Pragma("GCC optimize(\"fp-contract=off\")")
#elif defined(__FP_FAST_FMA) && !defined(__NO_MATH_ERRNO__) && !__FINITE_MATH_ONLY__
#define FPA_GCC_OPTIONS_ _Pragma("GCC optimize(\"fp-contract=off,no-strict-aliasing\")")
#else
#define FPA_GCC_OPTIONS_
#endif

/* Between these two, the compiler does not contract a * b + c into a fused multiply-add. */
#if !defined(__clang__)
#define FPA_UNFUSED_BEGIN_ _Pragma("GCC push_options") FPA_GCC_OPTIONS_
#define FPA_UNFUSED_END_ _Pragma("GCC pop_options")
#elif (defined(__x86_64__) && __clang_major__ >= 11) || (defined(__aarch64__) && __clang_major__ >= 16)
/* `precise` also turns off the parts of -ffast-math that Clang announces by no macro. */
#define FPA_UNFUSED_BEGIN_ _Pragma("float_control(precise, on, push)") _Pragma("clang fp contract(off)")
#define FPA_UNFUSED_END_ _Pragma("float_control(pop)")
#else
#define FPA_UNFUSED_BEGIN_ _Pragma("STDC FP_CONTRACT OFF")
#define FPA_UNFUSED_END_ _Pragma("STDC FP_CONTRACT DEFAULT")
#endif

/* Defines a function that returns a * b + c, and fuses it if the compiler fuses either that expression or the real part
 * of the complex product (a - c i) (b + i). The volatile pointer hides the 1 from the optimiser. */
#define FPA_MULTIPLY_ADD_(name)                                                                                        \
    static void fpa_product_##name(double *__restrict fpa_r_, const double *__restrict fpa_x_,                         \
                                   const double *__restrict fpa_y_)                                                    \
    {                                                                                                                  \
        fpa_r_[0] = fpa_x_[0] * fpa_y_[0] - fpa_x_[1] * fpa_y_[1];                                                     \
        fpa_r_[1] = fpa_x_[0] * fpa_y_[1] + fpa_x_[1] * fpa_y_[0];                                                     \
    }                                                                                                                  \
    static double fpa_multiply_add_##name(double fpa_a_, double fpa_b_, double fpa_c_)                                 \
    {                                                                                                                  \
        void (*volatile fpa_opaque_)(double *, const double *, const double *) = fpa_product_##name;                   \
        double fpa_r_[2], fpa_x_[2] = {fpa_a_, -fpa_c_}, fpa_y_[2] = {fpa_b_, 1};                                      \
        fpa_opaque_(fpa_r_, fpa_x_, fpa_y_);                                                                           \
        const volatile double fpa_copy_ = fpa_a_, fpa_rounded_ = fpa_copy_ * fpa_b_;                                   \
        const double fpa_plain_ = fpa_a_ * fpa_b_ + fpa_c_;                                                            \
        return __builtin_islessgreater(fpa_plain_, fpa_rounded_ + fpa_c_) ? fpa_plain_ : fpa_r_[0];                    \
    }

/* __extension__ allows a string that is longer than ISO C's 4095 characters. */
#define FPA_TEXT_(name, string, file, names)                                                                           \
    FPA_MULTIPLY_ADD_(name)                                                                                            \
    __extension__ static struct fpa_text_ name __attribute__((unused)) = {                                             \
        string,   file, names, FPA_DIALECT_CPP_ | FPA_DIALECT_CHAR_ | FPA_DIALECT_DOUBLES_, fpa_multiply_add_##name,   \
        FPA_NULL_};

#define FPA_SOURCE_(name, ...)                                                                                         \
    FPA_UNFUSED_BEGIN_ __VA_ARGS__ FPA_TEXT_(name, #__VA_ARGS__, FPA_NULL_, FPA_NULL_) FPA_UNFUSED_END_

/* ---- Embedding a file ---- */

/* Assembly that puts a file and a final zero at the label 7301.
 *
 * .incbin starts from the working directory, and #include from the directory of __FILE__. Only the assembler can take
 * that string apart. It has no string variables, so the state is in the text of the macro fpa_step, which takes one
 * character and defines itself again: `folder` is the path up to the last slash so far, and `rest` what follows it.
 *
 * Clang's .irpc also yields the quotes around its string. A step is given its character twice, so that a quote
 * pairs up with its copy and leaves `c` empty.
 *
 * A byte of __FILE__ itself is read first. That stops the build if the name does not lead to the source from where the
 * assembler runs, as can happen under -ffile-prefix-map or -flto. */
#define FPA_EMBED_(file)                                                                                               \
    ".pushsection .rodata\n"                                                                                           \
    ".incbin \"" __FILE__ "\", 0, 1\n"                                                                                 \
    ".macro fpa_state folder, rest\n"                                                                                  \
    "  .macro fpa_step copy, c, last=0\n"                                                                              \
    "    .purgem fpa_step\n"                                                                                           \
    "    .if \\last\n"                                                                                                 \
    "      7301: .incbin \"\\folder\\c\"\n"                                                                            \
    "    .else\n"                                                                                                      \
    "      .ifeqs \"\\c\", \"/\"\n"                                                                                    \
    "        fpa_state \"\\folder\\rest/\", \"\"\n"                                                                    \
    "      .else\n"                                                                                                    \
    "        fpa_state \"\\folder\", \"\\rest\\c\"\n"                                                                  \
    "      .endif\n"                                                                                                   \
    "    .endif\n"                                                                                                     \
    "  .endm\n"                                                                                                        \
    ".endm\n"                                                                                                          \
    "fpa_state \"\", \"\"\n"                                                                                           \
    ".irpc each, \"" __FILE__ "\"\n"                                                                                   \
    "  fpa_step \"\\each\", \"\\each\"\n"                                                                              \
    ".endr\n"                                                                                                          \
    "fpa_step \"\", \"" file "\", 1\n"                                                                                 \
    ".byte 0\n"                                                                                                        \
    ".purgem fpa_state\n"                                                                                              \
    ".popsection"

#if defined(__ELF__) && defined(__x86_64__)
#define FPA_LOAD_EMBEDDED_ "lea {7301b(%%rip), %0|%0, [rip + 7301b]}"
#elif defined(__ELF__) && defined(__aarch64__)
#define FPA_LOAD_EMBEDDED_ "adrp %0, 7301b\n add %0, %0, :lo12:7301b"
#else
#define FPA_LOAD_EMBEDDED_ ".error \"FPA_SOURCE_FILE needs ELF on x86-64 or AArch64: use FPA_SOURCE\""
#endif

/* The file gets no symbol, since -flto would join or part the translation units that define and use it. A function
 * holds the assembly instead, and stores the address before the program's own constructors run. */
#define FPA_SOURCE_FILE_(name, file)                                                                                   \
    FPA_TEXT_(name, FPA_NULL_, file, FPA_STANDARD_NAMES_)                                                              \
    __attribute__((constructor(101))) static void fpa_embed_##name(void)                                               \
    {                                                                                                                  \
        __asm__ __volatile__(FPA_EMBED_(file));                                                                        \
        __asm__ __volatile__(FPA_LOAD_EMBEDDED_ : "=r"((name).text));                                                  \
    }

#endif
