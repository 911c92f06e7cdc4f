/* MPC's calls that run in a kernel. kernels/body/complex.cuh has their forms. */
#include "gpu/body/calls.h"

#define ROUNDS(name, code, form) {name, OP_##code, 0, "Complex", form, false},
#define OTHERWISE(name, form) {name, NO_OPERATION, 0, "Complex", form, false},
#define SAME(name) OTHERWISE(name, name)
#define FUNCTION_OF(name, code) ROUNDS(name, COMPLEX_##code, "of1")

/* clang-format off */
#define SETS(suffix, T) \
    OTHERWISE("set_" suffix, "set_real<" T ">") \
    OTHERWISE("set_" suffix "_" suffix, "set_two<" T ">")

#define WITH_INTEGER(suffix, T) \
    SETS(suffix, T) \
    ROUNDS("add_" suffix, ADD, "add_integer<" T ", 0>") \
    ROUNDS("mul_" suffix, MUL_SHORT, "each_with<" T ">") \
    ROUNDS("mul_2" suffix, SCALE, "scaled<" T ", 1>") \
    ROUNDS("div_2" suffix, SCALE, "scaled<" T ", -1>") \
    ROUNDS("pow_" suffix, COMPLEX_POW_SHORT, "short_power<" T ">")

const struct device_call fpi_complex_device_calls[] = {
    SAME("init2") SAME("init3") SAME("clear") SAME("set_prec") SAME("get_prec") SAME("swap") SAME("set_nan")
    SAME("mul_i")
    OTHERWISE("set", "set<0, 0>")
    OTHERWISE("neg", "set<1, 1>")
    OTHERWISE("conj", "set<0, 1>")
    OTHERWISE("real", "get_part<0>")
    OTHERWISE("imag", "get_part<1>")
    SETS("fr", "X") SETS("d", "double") SETS("uj", "unsigned long") SETS("sj", "long")
    WITH_INTEGER("ui", "unsigned long")
    WITH_INTEGER("si", "long")

    ROUNDS("add", ADD, "add<0>")
    ROUNDS("sub", ADD, "add<1>")
    ROUNDS("add_fr", ADD, "add_fr<0>")
    ROUNDS("sub_fr", ADD, "add_fr<1>")
    ROUNDS("fr_sub", ADD, "fr_sub")
    ROUNDS("sub_ui", ADD, "add_integer<unsigned long, 1>")
    ROUNDS("ui_sub", ADD, "ui_sub")
    ROUNDS("ui_ui_sub", ADD, "ui_ui_sub")
    ROUNDS("mul_fr", MUL, "each_with<X>")
    ROUNDS("div_fr", DIV, "each_with<X>")
    ROUNDS("div_ui", DIV_SHORT, "div_ui")
    ROUNDS("cmp", CMP, "cmp")
    ROUNDS("cmp_si", CMP, "cmp_si")
    ROUNDS("cmp_si_si", CMP, "cmp_si_si")

    ROUNDS("norm", NORM, "real_of")
    ROUNDS("abs", HYPOT, "real_of")
    ROUNDS("arg", ATAN2, "arg")
    ROUNDS("mul", COMPLEX_MUL, "of2")
    ROUNDS("fma", COMPLEX_FMA, "of3")
    ROUNDS("div", COMPLEX_DIV, "of2")
    ROUNDS("fr_div", COMPLEX_DIV, "real_then<X>")
    ROUNDS("ui_div", COMPLEX_DIV, "real_then<unsigned long>")
    ROUNDS("pow", COMPLEX_POW, "of2")
    ROUNDS("pow_fr", COMPLEX_POW, "then_real<X>")
    ROUNDS("pow_d", COMPLEX_POW, "then_real<double>")
    FUNCTION_OF("sqr", SQR) FUNCTION_OF("proj", PROJ) FUNCTION_OF("sqrt", SQRT)
    FUNCTION_OF("exp", EXP) FUNCTION_OF("log", LOG)
    FUNCTION_OF("sin", SIN) FUNCTION_OF("cos", COS) FUNCTION_OF("tan", TAN)
    FUNCTION_OF("sinh", SINH) FUNCTION_OF("cosh", COSH) FUNCTION_OF("tanh", TANH)
};
/* clang-format on */
const size_t fpi_complex_device_call_count = sizeof fpi_complex_device_calls / sizeof *fpi_complex_device_calls;
