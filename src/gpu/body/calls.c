/* A row of ir/table.h whose public call is plain gives MPFR's call of the same name by itself. This file lists the
 * other names, which come first, so they also override such a row. */
#include "gpu/body/calls.h"

#include <string.h>

#include "abi/body.h"

#define ROUNDS(name, code, form) {name, OP_##code, 0, "Arithmetic", form, false},
#define READS(name, code, form) {name, OP_##code, 0, "Inspection", form, false},
#define OTHERWISE(name, form) {name, NO_OPERATION, 0, "Inspection", form, false},
#define IN_RANGE(name, form) {name, NO_OPERATION, 0, "Inspection", form, true},
#define CONSTANT(name, which)                                                                                          \
    {"const_" name, ROUNDS_CONSTANT, which, "Arithmetic", .form = "constant<fpa::" #which ">"},

/* clang-format off */
#define WITH_NUMBER(suffix, T) \
    ROUNDS("set_" suffix, SET, "of1<" T ">") \
    ROUNDS("init_set_" suffix, SET, "init_set<" T ">") \
    ROUNDS("mul_" suffix, MUL_SHORT, "of2<X, " T ">") \
    ROUNDS("div_" suffix, DIV_SHORT, "divide_by<" T ">") \
    ROUNDS(suffix "_div", DIV, "of2<" T ", X>") \
    READS("cmp_" suffix, CMP, "compare<" T ">")

#define WITH_INTEGER(suffix, T) \
    WITH_NUMBER(suffix, T) \
    ROUNDS("add_" suffix, ADD, "sum_with<" T ", 0>") \
    ROUNDS("sub_" suffix, ADD, "sum_with<" T ", 1>") \
    ROUNDS(suffix "_sub", ADD, "subtract_from<" T ">") \
    ROUNDS("mul_2" suffix, SCALE, "scaled<X, " T ", 1>") \
    ROUNDS("div_2" suffix, SCALE, "scaled<X, " T ", -1>") \
    ROUNDS("set_" suffix "_2exp", SCALE, "scaled<" T ", long, 1>") \
    ROUNDS("pow_" suffix, POW_SHORT, "of2<X, " T ">") \
    READS("cmp_" suffix "_2exp", CMP, "compare_scaled<" T ">")

#define TO_INTEGER(name, mode) \
    ROUNDS(name, RINT, "rint_in<" mode ">") \
    ROUNDS("rint_" name, SET, "rounded_integer<" mode ">")

#define FITS(name, bits) \
    OTHERWISE("fits_s" name "_p", "fits<" bits ", true>") \
    OTHERWISE("fits_u" name "_p", "fits<" bits ", false>")

#define FLAG(name, flag) \
    OTHERWISE(name "_p", "has_flag<" flag ">") \
    OTHERWISE("set_" name, "raise_flags<" flag ">") \
    OTHERWISE("clear_" name, "clear_flags<" flag ">")

#define SAME(name) OTHERWISE(name, name)

const struct device_call fpi_device_calls[] = {
    ROUNDS("set", SET, "set")
    ROUNDS("neg", SET, "neg")
    ROUNDS("abs", SET, "abs")
    ROUNDS("init_set", SET, "init_set<X>")
    ROUNDS("set_flt", SET, "of1<float>")
    ROUNDS("set_uj", SET, "of1<unsigned long>")
    ROUNDS("set_sj", SET, "of1<long>")
    ROUNDS("prec_round", SET, "prec_round")
    ROUNDS("setsign", SET, "setsign")
    ROUNDS("copysign", SET, "copysign")
    ROUNDS("sub", ADD, "minus<X, X>")
    ROUNDS("fms", FMA, "of3<1>")
    ROUNDS("fmms", FMMA, "of4<1>")
    ROUNDS("nextabove", NEXT, "next<fpa::UPWARD>")
    ROUNDS("nextbelow", NEXT, "next<fpa::DOWNWARD>")

    WITH_INTEGER("ui", "unsigned long")
    WITH_INTEGER("si", "long")
    WITH_NUMBER("d", "double")
    ROUNDS("add_d", ADD, "of2<X, double>")
    ROUNDS("sub_d", ADD, "minus<X, double>")
    ROUNDS("d_sub", ADD, "minus<double, X>")
    ROUNDS("mul_2exp", SCALE, "scaled<X, unsigned long, 1>")
    ROUNDS("div_2exp", SCALE, "scaled<X, unsigned long, -1>")
    ROUNDS("sqrt_ui", SQRT, "of1<unsigned long>")
    ROUNDS("log_ui", LOG, "of1<unsigned long>")
    ROUNDS("ui_pow", POW, "of2<unsigned long, X>")
    ROUNDS("ui_pow_ui", POW_SHORT, "exact_power")
    ROUNDS("pow", POW, "of2<X, X>")
    ROUNDS("atan2", ATAN2, "of2<X, X>")
    ROUNDS("hypot", HYPOT, "of2<X, X>")
    ROUNDS("sin_cos", SIN_COS, "pair")
    ROUNDS("sinh_cosh", SINH_COSH, "pair")
    ROUNDS("pow_uj", POW_SHORT, "of2<X, unsigned long>")
    ROUNDS("pow_sj", POW_SHORT, "of2<X, long>")
    ROUNDS("set_uj_2exp", SCALE, "scaled<unsigned long, long, 1>")
    ROUNDS("set_sj_2exp", SCALE, "scaled<long, long, 1>")
    ROUNDS("powr", POWR, "powr")
    ROUNDS("compound_si", COMPOUND_SI, "of2<X, long>")
    ROUNDS("rootn_ui", ROOTN, "root<unsigned long, 0>")
    ROUNDS("rootn_si", ROOTN, "root<long, 0>")
    ROUNDS("root", ROOTN, "root<unsigned long, 1>")
    ROUNDS("atan2pi", ATAN2PI, "of2<X, X>")
    ROUNDS("atan2u", ATAN2U, "in_turns")
    ROUNDS("fac_ui", GAMMA, "factorial")
    ROUNDS("lgamma", LGAMMA, "lgamma")
    ROUNDS("jn", JN, "of2<long, X>")
    ROUNDS("fmod_ui", FMOD, "fmod_ui")
    ROUNDS("fmodquo", FMODQUO, "with_quotient")
    ROUNDS("remquo", REMQUO, "with_quotient")
    ROUNDS("modf", MODF, "pair")
    ROUNDS("frexp", FREXP, "frexp")
    ROUNDS("nexttoward", NEXT, "next_toward")

    ROUNDS("rint", RINT, "rint")
    TO_INTEGER("floor", "fpa::DOWNWARD")
    TO_INTEGER("ceil", "fpa::UPWARD")
    TO_INTEGER("trunc", "fpa::TOWARD_ZERO")
    TO_INTEGER("round", "fpa::NEAREST_AWAY")
    TO_INTEGER("roundeven", "fpa::NEAREST_EVEN")

    CONSTANT("pi", CONSTANT_PI)
    CONSTANT("log2", CONSTANT_LOG2)
    CONSTANT("euler", CONSTANT_EULER)
    CONSTANT("catalan", CONSTANT_CATALAN)

    SAME("init") SAME("init2") SAME("inits") SAME("inits2") SAME("clear") SAME("clears")
    SAME("set_prec") SAME("swap") SAME("set_nan") SAME("set_exp")
    OTHERWISE("set_zero", "set_signed<fpa::KIND_ZERO>")
    OTHERWISE("set_inf", "set_signed<fpa::KIND_INF>")
    OTHERWISE("free_cache", "nothing")
    OTHERWISE("free_cache2", "nothing")
    SAME("get_prec") SAME("get_exp") SAME("get_emin") SAME("get_emax")
    SAME("get_default_prec") SAME("get_default_rounding_mode")
    OTHERWISE("get_emin_min", "widest_exponent<-1>")
    OTHERWISE("get_emax_max", "widest_exponent<1>")
    IN_RANGE("set_emin", "set_range_end<fpa::WORD_EMIN>")
    IN_RANGE("set_emax", "set_range_end<fpa::WORD_EMAX>")
    IN_RANGE("check_range", "check_range")
    IN_RANGE("subnormalize", "subnormalize")

    OTHERWISE("nan_p", "is_among<1 << fpa::KIND_NAN>")
    OTHERWISE("inf_p", "is_among<1 << fpa::KIND_INF>")
    OTHERWISE("zero_p", "is_among<1 << fpa::KIND_ZERO>")
    OTHERWISE("regular_p", "is_among<1 << fpa::KIND_REGULAR>")
    OTHERWISE("number_p", "is_among<1 << fpa::KIND_REGULAR | 1 << fpa::KIND_ZERO>")
    SAME("integer_p") SAME("signbit") SAME("min_prec") SAME("total_order_p")
    READS("sgn", SGN, "sign")
    READS("cmp", CMP, "compare<X>")
    READS("cmpabs", CMPABS, "compare<X>")
    READS("cmpabs_ui", CMPABS, "compare<unsigned long>")
    OTHERWISE("less_p", "test<fpa::body::LESS>")
    OTHERWISE("lessequal_p", "test<fpa::body::LESS | fpa::body::EQUAL>")
    OTHERWISE("equal_p", "test<fpa::body::EQUAL>")
    OTHERWISE("greaterequal_p", "test<fpa::body::GREATER | fpa::body::EQUAL>")
    OTHERWISE("greater_p", "test<fpa::body::GREATER>")
    OTHERWISE("lessgreater_p", "test<fpa::body::LESS | fpa::body::GREATER>")
    OTHERWISE("unordered_p", "test<fpa::body::UNORDERED>")

    READS("get_d", GET_D, "get_d")
    READS("get_flt", GET_FLT, "get_flt")
    READS("get_d_2exp", GET_FRACTION, "get_d_2exp")
    READS("get_ui", GET_UI, "get_integer<unsigned long>")
    READS("get_uj", GET_UI, "get_integer<unsigned long>")
    READS("get_si", GET_SI, "get_integer<long>")
    READS("get_sj", GET_SI, "get_integer<long>")
    FITS("long", "64") FITS("int", "32") FITS("short", "16")
    OTHERWISE("fits_intmax_p", "fits<64, true>")
    OTHERWISE("fits_uintmax_p", "fits<64, false>")

    FLAG("underflow", "fpa::UNDERFLOWED") FLAG("overflow", "fpa::OVERFLOWED") FLAG("divby0", "fpa::DIVIDED_BY_ZERO")
    FLAG("nanflag", "fpa::MADE_NAN") FLAG("inexflag", "fpa::INEXACT") FLAG("erangeflag", "fpa::OUT_OF_RANGE")
    OTHERWISE("clear_flags", "clear_flags<fpa::PUBLIC_FLAGS>")
    SAME("flags_test") SAME("flags_save") SAME("flags_restore") SAME("flags_set") SAME("flags_clear")

#define PLAIN1(code, name) {#name, OP_##code, 0, "Arithmetic", .form = "of1<X>"},
#define PLAIN2(code, name) {#name, OP_##code, 0, "Arithmetic", .form = "of2<X, X>"},
#define PLAIN3(code, name) {#name, OP_##code, 0, "Arithmetic", .form = "of3<0>"},
#define PLAIN4(code, name) {#name, OP_##code, 0, "Arithmetic", .form = "of4<0>"},
#define TURNS(code, name) {#name, OP_##code, 0, "Arithmetic", .form = "of2<X, unsigned long>"},
#define TEST1(code, name)
#define TEST2(code, name)
#define OWN(code, name)
#define FLOAT(code, name, results, sources, call, ...) call(code, name)
#define OTHER_FUNCTION FLOAT
#define FUNCTION(code, name, ...) PLAIN1(code, name)
#define HOST_FUNCTION(...)
#define HOST_OTHER(...)
#include "ir/table.h"
};
/* clang-format on */
const size_t fpi_device_call_count = sizeof fpi_device_calls / sizeof *fpi_device_calls;

static const struct device_call *find(const char *name, const char *prefix, const struct device_call *calls,
                                      size_t count)
{
    if (strncmp(name, prefix, strlen(prefix)) != 0) return NULL;
    for (size_t i = 0; i < count; i++)
        if (strcmp(name + strlen(prefix), calls[i].name) == 0) return &calls[i];
    return NULL;
}

const struct device_call *fpi_device_call(const struct translation *body, int i)
{
    const char *name = body->calls[i].name;
    const struct device_call *call = find(name, "mpfr_", fpi_device_calls, fpi_device_call_count);
    return call || body->uses_state ? call
                                    : find(name, "mpc_", fpi_complex_device_calls, fpi_complex_device_call_count);
}
