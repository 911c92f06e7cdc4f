/* Calls of MPFR, MPC and GMP. These keep their names, and only their results' types and their effects are known. */
#include "translate/parser.h"

/* The functions of MPFR and MPC by their results, without their prefixes. Any other name with such a prefix may be the
 * program's own, and then may do anything. */
static const struct {
    const char *names;
    enum type_kind kind;
    unsigned char size;
    bool is_unsigned;
} results[] = {
    {"abs acos acosh acospi acosu add add_d add_fr add_q add_si add_ui add_z agm ai arg asin asinh asinpi asinu "
     "asprintf atan atan2 atan2pi atan2u atanh atanpi atanu beta can_round cbrt ceil check_range cmp cmp_abs cmp_d "
     "cmp_f cmp_q cmp_si cmp_si_2exp cmp_si_si cmp_ui cmp_ui_2exp cmp_z cmpabs cmpabs_ui compound_si conj "
     "const_catalan const_euler const_log2 const_pi copysign cos cosh cospi cosu cot coth csc csch d_div d_sub "
     "digamma dim div div_2exp div_2si div_2ui div_d div_fr div_q div_si div_ui div_z divby0_p dot eint eq equal_p "
     "erandom erangeflag_p erf erfc eta_fund exp exp10 exp10m1 exp2 exp2m1 expm1 fac_ui fits_intmax_p fits_sint_p "
     "fits_slong_p fits_sshort_p fits_uint_p fits_uintmax_p fits_ulong_p fits_ushort_p floor fma fmma fmms fmod "
     "fmod_ui fmodquo fms fprintf fr_div fr_sub frac frexp gamma gamma_inc get_f get_z grandom greater_p "
     "greaterequal_p hypot imag inexflag_p inf_p init_set init_set_d init_set_f init_set_q init_set_si init_set_str "
     "init_set_ui init_set_z inp_str integer_p j0 j1 jn less_p lessequal_p lessgreater_p lgamma li2 lngamma log log10 "
     "log10p1 log1p log2 log2p1 log_ui max min modf mul mul_2exp mul_2si mul_2ui mul_d mul_fr mul_i mul_q mul_si "
     "mul_ui mul_z nan_p nanflag_p neg norm nrandom number_p overflow_p pow pow_d pow_fr pow_si pow_sj pow_ui pow_uj "
     "pow_z pown powr prec_round printf proj real rec_sqrt regular_p remainder remquo rint rint_ceil rint_floor "
     "rint_round rint_roundeven rint_trunc root rootn_si rootn_ui rootofunity round roundeven sec sech set set_d "
     "set_d_d set_emax set_emin set_exp set_f set_f_f set_flt set_fr set_fr_fr set_q set_q_q set_si set_si_2exp "
     "set_si_si set_sj set_sj_2exp set_sj_sj set_str set_ui set_ui_2exp set_ui_ui set_uj set_uj_2exp set_uj_uj set_z "
     "set_z_2exp set_z_z setsign sgn si_div si_sub signbit sin sin_cos sinh sinh_cosh sinpi sinu snprintf sprintf sqr "
     "sqrt sqrt_ui strtoc strtofr sub sub_d sub_fr sub_q sub_si sub_ui sub_z subnormalize sum tan tanh tanpi tanu "
     "total_order_p trunc ui_div ui_pow ui_pow_ui ui_sub ui_ui_sub underflow_p unordered_p urandom urandomb y0 y1 yn "
     "z_sub zero_p zeta zeta_ui"
     " get_default_rounding_mode out_str",
     TYPE_INTEGER, 4, false},
    {"clear clear_divby0 clear_erangeflag clear_flags clear_inexflag clear_nanflag clear_overflow clear_underflow "
     "clears dump extract flags_clear flags_restore flags_set free_cache free_cache2 free_pool free_str get_prec2 "
     "get_q init init2 init3 inits inits2 nextabove nextbelow nexttoward reldiff set_default_prec "
     "set_default_rounding_mode set_divby0 set_erangeflag set_inexflag set_inf set_nan set_nanflag set_overflow "
     "set_prec set_prec_raw set_underflow set_zero swap",
     TYPE_VOID, 0, false},
    {"get_si get_sj get_prec get_default_prec min_prec get_exp get_z_2exp get_emin get_emin_min get_emin_max get_emax "
     "get_emax_min get_emax_max",
     TYPE_INTEGER, 8, false},
    {"get_ui get_uj get_str_ndigits", TYPE_INTEGER, 8, true},
    {"flags_test flags_save", TYPE_INTEGER, 4, true},
    {"get_d get_d1 get_d_2exp", TYPE_REAL, 8, false},
    {"get_flt", TYPE_REAL, 4, false},
    {"get_str get_version print_rnd_mode", TYPE_POINTER, 0, false},
};

static const char flag_tests[] =
    "underflow_p overflow_p divby0_p nanflag_p inexflag_p erangeflag_p flags_test flags_save";
static const char flag_changes[] =
    "clear_flags clear_underflow clear_overflow clear_divby0 clear_nanflag clear_inexflag clear_erangeflag "
    "set_underflow set_overflow set_divby0 set_nanflag set_inexflag set_erangeflag flags_clear flags_set flags_restore";
static const char setting_changes[] = "set_default_prec set_default_rounding_mode set_emin set_emax";
static const char flagless_functions[] =
    "get_default_prec get_default_rounding_mode get_emin get_emin_min get_emin_max get_emax get_emax_min get_emax_max "
    "get_prec get_exp min_prec nan_p inf_p number_p zero_p regular_p integer_p signbit";
static const char resizing_functions[] = "swap set_prec set_prec_raw prec_round extract";

/* These may write to more than their first argument. */
static const char plural_functions[] = "swap sin_cos sinh_cosh modf frexp grandom inits inits2 clears";

/* What follows mpfr_ or mpc_, or null. */
static const char *stem_of(const char *name)
{
    return starts_with(name, "mpfr_") || starts_with(name, "mpc_") ? strchr(name, '_') + 1 : NULL;
}

static bool is_gmp(const char *name)
{
    if (starts_with(name, "__g")) name += strlen("__g");
    return starts_with(name, "mp") && name[2] && strchr("zqfn", name[2]) && name[3] == '_';
}

/* Or -1. */
static int row_of(const char *name)
{
    for (int k = 0; stem_of(name) && k < (int)(sizeof results / sizeof *results); k++)
        if (fpi_is_among(stem_of(name), results[k].names)) return k;
    return -1;
}

static const struct type *result_of(struct translator *t, const char *name)
{
    const int k = row_of(name);
    if (k < 0) return INT_TYPE;
    if (results[k].kind == TYPE_VOID) return &fpi_void_type;
    if (results[k].kind == TYPE_POINTER) return fpi_derive_type(t, TYPE_POINTER, CHAR_TYPE(t));
    if (results[k].kind == TYPE_REAL) return results[k].size == 8 ? &fpi_double_type : &fpi_float_type;
    return fpi_integer_type(results[k].size, results[k].is_unsigned);
}

bool fpi_sees_library_function(const struct translator *t)
{
    const char *name = t->token->name->spelling;
    return row_of(name) >= 0 || ((stem_of(name) || is_gmp(name)) && spells(t->token->next, "("));
}

static bool only_reads(const char *stem)
{
    const size_t length = strlen(stem);
    return starts_with(stem, "get_") || starts_with(stem, "cmp") ||
           (length > 2 && strcmp(stem + length - 2, "_p") == 0) ||
           fpi_is_among(stem, "sgn signbit eq min_prec can_round");
}

static bool sets_up(const char *stem)
{
    return starts_with(stem, "init") || fpi_is_among(stem, "clear clears");
}

static void note_call(struct translator *t, const char *name)
{
    fpi_note_use(t, USE_LIBRARY, NULL)->name = fpi_intern(t, name, strlen(name));
}

/* A conversion of a constant string is made once, on the host. Returns null for any other call. */
static const struct text *literal_call(struct translator *t, const char *name, const struct value *arguments, int count)
{
    const bool initializes = strcmp(name, "mpfr_init_set_str") == 0;
    if ((!initializes && strcmp(name, "mpfr_set_str") != 0) || count != 4) return NULL;
    const struct value *x = &arguments[0], *string = &arguments[1], *base = &arguments[2];
    if (!string->string || !base->is_constant || base->constant > 62 || base->constant == 1 ||
        (initializes && x->writes))
        return NULL;
    struct use *use = fpi_note_use(t, USE_LITERAL, NULL);
    const char *key = fpi_arena_print(t, "%02d%s", (int)base->constant, string->string);
    use->name = fpi_intern(t, key, strlen(key));
    use->id = ++t->ids;
    const struct text *call =
        fpi_text(t, "Run::set_literal(@, literal#, @)", x->text, (long)use->id, arguments[3].text);
    if (initializes) note_call(t, "mpfr_init");
    return initializes ? fpi_text(t, "(mpfr_init(@), @)", x->text, call) : call;
}

/* Does what C would do by the prototype, where C++ would not, or not as the host does. */
static struct value pass(struct translator *t, const char *stem, struct value v)
{
    v = fpi_rvalue(t, v);
    const char *last = strrchr(stem, '_');
    if (v.type->kind == TYPE_REAL && !strstr(stem, "_d_") && !starts_with(stem, "d_") &&
        !(last && fpi_is_among(last, "_d _ld _flt")) && !strstr(stem, "printf"))
        return fpi_coerce(t, v, strstr(stem, "ui") ? SIZE_TYPE : LONG_TYPE);
    if (!is_pointer(v.type)) return v;
    const struct type *target = v.type->target;
    if (v.is_constant)
        v.text = fpi_text(t, sets_up(stem) ? "((__mpfr_struct *)nullptr)" : "nullptr");
    else if (target->kind == TYPE_VOID)
        v.text = fpi_text(t, "FromVoid{@}", v.text);
    else if (target->size == 1)
        v.text = fpi_text(t, "((char *)(@))", v.text);
    return v;
}

static struct value parse_library_call(struct translator *t, const char *name, const char *stem)
{
    struct value call = {.type = result_of(t, name)};
    int count;
    struct value *arguments = fpi_parse_arguments(t, &count, &call);
    const struct text *list = NULL;
    call.reads |= USES_SETTINGS;
    if (!fpi_is_among(stem, flagless_functions))
        call.reads |= fpi_is_among(stem, flag_tests) ? TESTS_FLAGS : RAISES_FLAGS;
    if (fpi_is_among(stem, flag_changes)) call.writes |= RAISES_FLAGS | TESTS_FLAGS;
    if (fpi_is_among(stem, setting_changes)) call.writes |= USES_SETTINGS;
    for (int k = 0; k < count; k++) {
        const struct value *v = &arguments[k];
        arguments[k] = pass(t, stem, *v);
        list = fpi_text(t, k ? "@, @" : "@@", list, v->text);
        if (v->is_constant && v->constant == 0) continue;
        const bool is_plural = fpi_is_among(stem, plural_functions);
        if (!is_pointer(v->type)) { /* it may be a number of a type from outside the text */
            t->unit->resizes |= sets_up(stem) && (is_plural ? k > 0 || !strchr(stem, '2') : k == 0);
            continue;
        }
        const unsigned holds = fpi_holds(v->type->target);
        const uint64_t effect = fpi_effect(t, v->local, holds);
        call.reads |= holds & HOLDS_POINTERS ? effect | HOLDS_MPFR : effect;
        const bool is_result = (k == 0 && !only_reads(stem)) || is_plural || !(holds & (HOLDS_MPFR | HOLDS_POINTERS));
        if (!is_result || v->type->target->is_const) continue;
        call.writes |= effect;
        t->unit->resizes |= !v->local && sets_up(stem) && holds & HOLDS_MPFR;
    }
    t->unit->reads |= call.reads;
    t->unit->writes |= call.writes;

    call.text = literal_call(t, name, arguments, count);
    if (call.text) return call;
    note_call(t, name);
    call.text = fpi_text(t, "$(@)", name, list);
    if (call.type != INT_TYPE) call.text = fpi_text(t, "((@)@)", fpi_spell(t, call.type), call.text);
    return call;
}

/* A kernel does not keep the sign of a NaN. */
struct value fpi_sign_of(struct translator *t, struct value number)
{
    number.reads |= fpi_effect_on(t, &number);
    t->unit->reads |= number.reads;
    const struct value address = fpi_address(t, number);
    const struct text *x = fpi_temporary(t, address.type);
    note_call(t, "mpfr_nan_p");
    note_call(t, "mpfr_signbit");
    const char *pattern = "(@ = @, mpfr_nan_p(@) ? Run::leave() : (void)0, mpfr_signbit(@) ? -1 : 1)";
    return fpi_result(INT_TYPE, fpi_text(t, pattern, x, address.text, x, x), &number, NULL);
}

struct value fpi_parse_library_function(struct translator *t)
{
    static const struct type library_type = {.kind = TYPE_LIBRARY};
    const char *name = t->token->name->spelling, *stem = stem_of(name) ? stem_of(name) : strchr(name + 2, '_') + 1;
    if (fpi_is_among(stem, "get_ld get_ld_2exp get_ldc")) fpi_object(t, "it uses long double, in %s", name);
    t->unit->is_opaque |= row_of(name) < 0 && !starts_with(name, "__g");
    t->unit->uses_state |= stem_of(name) && (fpi_is_among(stem, flag_tests) || fpi_is_among(stem, flag_changes) ||
                                             fpi_is_among(stem, setting_changes));
    t->unit->resizes |= stem_of(name) && fpi_is_among(stem, resizing_functions);
    take(t);
    if (sees(t, "(")) return parse_library_call(t, name, stem);
    note_call(t, name);
    t->unit->resizes |= sets_up(stem);
    t->unit->points_to_library = true;
    return (struct value){.type = &library_type, .text = fpi_text(t, "$", name), .is_static = true};
}
