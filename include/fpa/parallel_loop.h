/* How FPA_PARALLEL_FOR describes its arguments to the library, and runs the iterations that are left to the program. */
#ifndef FPA_PARALLEL_LOOP_H
#define FPA_PARALLEL_LOOP_H

#include "parallel_each.h"
#include "parallel_language.h"
#include "parallel_team.h"

/* In the argument of another macro, newer versions of Clang ignore FPA_CONVERT_QUIETLY_. They are as quiet for a call
 * that starts in a system header, which is why the body's name is in parentheses. */
#ifdef __clang__
#pragma GCC system_header
#endif

/* ---- Telling the forms of an argument apart ---- */

/* FPA_IN and its kin expand to a list (form, kind, name, operands, FPA_MARK_), where the form is FPA_HOST_ or
 * FPA_RESIDENT_. Anything else is a value. It may start with parentheses too, but has no mark in their fifth place. */
#define FPA_MARK_() ~, FPA_MARKED_
#define FPA_PROBE_(...) FPA_PROBE_FIFTH_(__VA_ARGS__, ~, ~, ~, ~, ~)
#define FPA_PROBE_FIFTH_(form, kind, name, operands, mark, ...) mark()
#define FPA_UNPACK_(...) __VA_ARGS__

/* Calls one of a step's three macros, by the form of the argument x, whose number is k. */
#define FPA_STEP_(k, x, ...) FPA_APPLY_(FPA_SECOND_, FPA_PROBE_ x, FPA_UNMARKED_, ~)(k, x, __VA_ARGS__)
#define FPA_UNMARKED_(k, x, value, host, resident) value(k, x)
#define FPA_MARKED_(k, x, value, host, resident) FPA_APPLY_(FPA_ARRAY_STEP_, k, host, resident, FPA_UNPACK_ x)
#define FPA_ARRAY_STEP_(k, host, resident, form, kind, name, operands, mark)                                           \
    form(host, resident)(k, kind, name, operands)
#define FPA_HOST_(host, resident) host
#define FPA_RESIDENT_(host, resident) resident

/* ---- The three steps for each argument ---- */

#define FPA_ARGUMENT_(k) fpa_arguments_[fpa_total_ - (k)]
#define FPA_DESCRIBE_(k, kind, name, address, size, count)                                                             \
    const struct fpa_argument_ fpa_description_##k = {kind, name,  FPA_CAST_(const void *, address),                   \
                                                      size, count, FPA_NULL_};                                         \
    FPA_ARGUMENT_(k) = fpa_description_##k
#define FPA_NOT_NEGATIVE_(v) ((v) > 0 ? FPA_CAST_(size_t, v) : 0)

/* Evaluates the argument into the variable fpa_kept_k, and describes it. */
#define FPA_KEEP_(k, x) FPA_STEP_(k, x, FPA_KEEP_VALUE_, FPA_KEEP_HOST_, FPA_KEEP_RESIDENT_)
#define FPA_KEEP_VALUE_(k, x)                                                                                          \
    FPA_LET_(fpa_kept_##k, x);                                                                                         \
    FPA_ASSERT_(FPA_IS_VALUE_(fpa_kept_##k),                                                                           \
                "FPA_PARALLEL_FOR: " #x " is no plain value. Pass a pointer, an array or an mpfr_t with FPA_IN, "      \
                "FPA_OUT or FPA_INOUT, and an fpa_t or an mpa_t with FPA_READ or FPA_WRITE");                          \
    FPA_DESCRIBE_(k, FPA_VALUE_KIND_(fpa_kept_##k), #x, &fpa_kept_##k, sizeof fpa_kept_##k, 0);
#define FPA_KEEP_HOST_(k, kind, name, operands)                                                                        \
    FPA_LET_(fpa_kept_##k, FPA_POINTER_ operands);                                                                     \
    FPA_LET_(fpa_length_##k, +FPA_LENGTH_ operands);                                                                   \
    FPA_ASSERT_(sizeof(FPA_ELEMENT_(fpa_kept_##k)) == 1,                                                               \
                "FPA_PARALLEL_FOR: " name " is an fpa_t or an mpa_t. Pass it with FPA_READ or FPA_WRITE");             \
    FPA_DESCRIBE_(k, kind, name, fpa_kept_##k, sizeof *fpa_kept_##k, FPA_NOT_NEGATIVE_(fpa_length_##k));
#define FPA_POINTER_(p, length) (p)
#define FPA_LENGTH_(p, length) (length)
#define FPA_KEEP_RESIDENT_(k, kind, name, handle)                                                                      \
    FPA_LET_(fpa_kept_##k, handle);                                                                                    \
    typedef FPA_ELEMENT_(fpa_kept_##k) fpa_element_##k;                                                                \
    FPA_ASSERT_(sizeof(fpa_element_##k) > 1,                                                                           \
                "FPA_PARALLEL_FOR: " name " is no fpa_t or mpa_t. Pass it with FPA_IN, FPA_OUT or FPA_INOUT");         \
    FPA_DESCRIBE_(k, sizeof(fpa_element_##k) == sizeof(mpfr_t) ? kind##FLOATS_ : kind##INTEGERS_, name, fpa_kept_##k,  \
                  sizeof(fpa_element_##k), 0);

/* Gives a thread the array that the library chose for this round. */
#define FPA_LOAD_(k, x) FPA_STEP_(k, x, FPA_LOAD_VALUE_, FPA_LOAD_HOST_, FPA_LOAD_RESIDENT_)
#define FPA_LOAD_VALUE_(k, x)
#define FPA_LOAD_HOST_(k, ...) FPA_LET_(fpa_native_##k, FPA_CAST_(__typeof__(&*fpa_kept_##k), FPA_ARGUMENT_(k).native));
#define FPA_LOAD_RESIDENT_(k, ...) FPA_LET_(fpa_native_##k, FPA_CAST_(fpa_element_##k *, FPA_ARGUMENT_(k).native));

/* Passes it to the body. */
#define FPA_PASS_(k, x) , FPA_STEP_(k, x, FPA_PASS_VALUE_, FPA_PASS_HOST_, FPA_PASS_RESIDENT_)
#define FPA_PASS_VALUE_(k, x) fpa_kept_##k
#define FPA_PASS_HOST_(k, ...) fpa_native_##k
#define FPA_PASS_RESIDENT_(k, ...) fpa_native_##k

/* ---- The loop ---- */

/* The index and the kept copies of constants would draw these warnings, where the program's own loop draws none. */
// clang-format off
#define FPA_CONVERT_QUIETLY_                                                                                           \
    _Pragma("GCC diagnostic push")                                                                                     \
    _Pragma("GCC diagnostic ignored \"-Wconversion\"")                                                                 \
    _Pragma("GCC diagnostic ignored \"-Wsign-conversion\"")                                                            \
    _Pragma("GCC diagnostic ignored \"-Wfloat-conversion\"")

#define FPA_PARALLEL_FOR_(text, body, ...)                                                                             \
    __extension__({                                                                                                    \
        FPA_LET_(fpa_count_, +(FPA_FIRST_(__VA_ARGS__, ~)));                                                           \
        enum { fpa_total_ = FPA_TOTAL_(__VA_ARGS__) };                                                                 \
        struct fpa_argument_ fpa_arguments_[fpa_total_ + 1];                                                           \
        FPA_EACH_(FPA_KEEP_, __VA_ARGS__)                                                                              \
        struct fpa_job_ *const fpa_this_job_ =                                                                         \
            fpa_parallel_begin_(&(text), #body, FPA_NOT_NEGATIVE_(fpa_count_), fpa_arguments_, fpa_total_);            \
        while (fpa_parallel_round_(fpa_this_job_, FPA_MOST_THREADS_)) {                                                \
            FPA_TEAM_BEGIN_                                                                                            \
            {                                                                                                          \
                FPA_EACH_(FPA_LOAD_, __VA_ARGS__)                                                                      \
                struct fpa_share_ fpa_own_ = {FPA_THREAD_, 0, 0, {0}};                                                 \
                while (fpa_parallel_take_(fpa_this_job_, &fpa_own_)) {                                                 \
                    for (size_t fpa_i_ = fpa_own_.first, fpa_end_ = fpa_own_.end; fpa_i_ < fpa_end_; fpa_i_++) {       \
                        FPA_CONVERT_QUIETLY_                                                                           \
                        (body)(fpa_i_ FPA_EACH_(FPA_PASS_, __VA_ARGS__));                                              \
                        _Pragma("GCC diagnostic pop")                                                                  \
                    }                                                                                                  \
                }                                                                                                      \
            }                                                                                                          \
            FPA_TEAM_END_                                                                                              \
        }                                                                                                              \
        fpa_parallel_end_(fpa_this_job_);                                                                              \
    })
// clang-format on

#endif
