#include "harness/loop/script.h"

#include <string.h>

#include "harness/values.h"

static const char *text_of(struct scalars s)
{
    static const char *const texts[] = {"0.1", "-3.75", "1e-30", "12345678901234567890123456789", "1/inf"};
    return texts[s.natural % LENGTH(texts)];
}

static fpa_status_t make_fill_mpfr(fpa_ptr r, const fpa_ptr *x, struct scalars s)
{
    (void)x;
    mpfr_t third;
    mpfr_init2(third, 500);
    mpfr_set_si(third, s.integer, MPFR_RNDN);
    mpfr_div_ui(third, third, 3, MPFR_RNDN);
    const fpa_status_t status = fpa_fill_mpfr(r, third, s.mode);
    mpfr_clear(third);
    return status;
}

/* The plain calls come from the library's table, by the `call` of their rows. */
#define PLAIN1(X, name) X(name, 1, ORDINARY, r, x[0], s.mode)
#define PLAIN2(X, name) X(name, 2, ORDINARY, r, x[0], x[1], s.mode)
#define PLAIN3(X, name) X(name, 3, ORDINARY, r, x[0], x[1], x[2], s.mode)
#define PLAIN4(X, name) X(name, 4, ORDINARY, r, x[0], x[1], x[2], x[3], s.mode)
#define TEST1(X, name) X(name, 1, ORDINARY, r, x[0])
#define TEST2(X, name) X(name, 2, ORDINARY, r, x[0], x[1])
#define OWN(X, name)

/* The others: the name, the count of sources, the trait, and the arguments. */
// clang-format off
#define EACH_CALL(X) \
    X(set, 1, ORDINARY, r, x[0], s.mode) \
    X(neg, 1, ORDINARY, r, x[0]) \
    X(neg_rnd, 1, ORDINARY, r, x[0], s.mode) \
    X(add_ui, 1, ORDINARY, r, x[0], s.natural, s.mode) \
    X(add_si, 1, ORDINARY, r, x[0], s.integer, s.mode) \
    X(add_d, 1, ORDINARY, r, x[0], s.real, s.mode) \
    X(sub_ui, 1, ORDINARY, r, x[0], s.natural, s.mode) \
    X(sub_si, 1, ORDINARY, r, x[0], s.integer, s.mode) \
    X(sub_d, 1, ORDINARY, r, x[0], s.real, s.mode) \
    X(mul_ui, 1, ORDINARY, r, x[0], s.natural, s.mode) \
    X(mul_si, 1, ORDINARY, r, x[0], s.integer, s.mode) \
    X(mul_d, 1, ORDINARY, r, x[0], s.real, s.mode) \
    X(div_ui, 1, ORDINARY, r, x[0], s.natural, s.mode) \
    X(div_si, 1, ORDINARY, r, x[0], s.integer, s.mode) \
    X(div_d, 1, ORDINARY, r, x[0], s.real, s.mode) \
    X(ui_sub, 1, ORDINARY, r, s.natural, x[0], s.mode) \
    X(si_sub, 1, ORDINARY, r, s.integer, x[0], s.mode) \
    X(d_sub, 1, ORDINARY, r, s.real, x[0], s.mode) \
    X(ui_div, 1, ORDINARY, r, s.natural, x[0], s.mode) \
    X(si_div, 1, ORDINARY, r, s.integer, x[0], s.mode) \
    X(d_div, 1, ORDINARY, r, s.real, x[0], s.mode) \
    X(mul_2si, 1, ORDINARY, r, x[0], s.integer, s.mode) \
    X(div_2si, 1, ORDINARY, r, x[0], s.integer, s.mode) \
    X(floor, 1, ORDINARY, r, x[0]) \
    X(ceil, 1, ORDINARY, r, x[0]) \
    X(round, 1, ORDINARY, r, x[0]) \
    X(trunc, 1, ORDINARY, r, x[0]) \
    X(nextabove, 0, READS_RESULT, r) \
    X(nextbelow, 0, READS_RESULT, r) \
    X(greater, 2, ORDINARY, r, x[0], x[1]) \
    X(greaterequal, 2, ORDINARY, r, x[0], x[1]) \
    X(zero_p, 1, ORDINARY, r, x[0]) \
    X(select, 3, ORDINARY, r, x[0], x[1], x[2], s.mode) \
    X(swap, 1, SWAPS, r, x[0]) \
    X(fill_ui, 0, ORDINARY, r, s.natural, s.mode) \
    X(fill_si, 0, ORDINARY, r, s.integer, s.mode) \
    X(fill_d, 0, ORDINARY, r, s.real, s.mode) \
    X(fill_str, 0, ORDINARY, r, text_of(s), 10, s.mode) \
    X(set_nan, 0, ORDINARY, r) \
    X(set_inf, 0, ORDINARY, r, sign_of(s.integer)) \
    X(set_zero, 0, ORDINARY, r, sign_of(s.integer)) \
    X(const_pi, 0, ORDINARY, r, s.mode) \
    X(const_log2, 0, ORDINARY, r, s.mode) \
    X(const_euler, 0, ORDINARY, r, s.mode) \
    X(const_catalan, 0, ORDINARY, r, s.mode) \
    X(index, 0, BY_POSITION, r) \
    X(urandom, 0, BY_POSITION, r, s.natural)
// clang-format on

#define DEFINE_CALL(name, sources, trait, ...)                                                                         \
    static fpa_status_t make_##name(fpa_ptr r, const fpa_ptr *x, struct scalars s)                                     \
    {                                                                                                                  \
        (void)x;                                                                                                       \
        (void)s;                                                                                                       \
        return fpa_##name(__VA_ARGS__);                                                                                \
    }
EACH_CALL(DEFINE_CALL)
#define FLOAT(code, name, results, sources, call, ...) call(DEFINE_CALL, name)
#include "ir/table.h"

#define LIST_CALL(name, sources, trait, ...) {#name, sources, trait, make_##name},
const struct script_call script_calls[] = {{"fill_mpfr", 0, ORDINARY, make_fill_mpfr}, EACH_CALL(LIST_CALL)
#define FLOAT(code, name, results, sources, call, ...) call(LIST_CALL, name)
#include "ir/table.h"
};
const size_t script_call_count = LENGTH(script_calls);

const struct script_call *script_call_named(const char *name)
{
    for (size_t i = 0; i < script_call_count; i++)
        if (strcmp(script_calls[i].name, name) == 0) return &script_calls[i];
    fail_at(__FILE__, __LINE__, "there is no call %s", name);
}
