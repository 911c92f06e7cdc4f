/* What a translation tells its caller besides the text, and what the text asks of Run. */
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "fpa/parallel_names.h"
#include "harness/suite.h"
#include "translate/token.h"

#define BODY(statements) "static void body(size_t i, mpfr_t *x, long *n, double *d) { " statements " }"

static struct translation translated(const char *text)
{
    struct translation translation;
    CALL(fpi_translate(&(struct body_text){.text = text}, "body", &translation));
    return translation;
}

static struct translation accepted(const char *text)
{
    const struct translation translation = translated(text);
    REQUIRE(!translation.refusal, "%s\nis refused: %s", text, translation.refusal);
    return translation;
}

START_TEST(flags_are_those_of_what_is_reached)
{
    /* A letter for each that is true: refusal, state, resizes, doubles, contract, variable arrays, cycle,
     * pointers compared. */
    static const char *const cases[][2] = {
        {"void f(mpfr_t v, int k) { double a[k]; mpfr_swap(v, v); mpfr_clear_flags(); f(v, k * 0.5 + 1); }" BODY(""),
         ""},
        {BODY("mpfr_t t, u[2]; mpfr_inits(t, u[1], (void *)0); mpfr_clear(t); mpfr_get_emin();"), ""},
        {BODY("n[0] = mpfr_inexflag_p();"), "s"},
        {BODY("mpfr_set_default_prec(9);"), "s"},
        {BODY("mpfr_prec_round(x[0], 9, MPFR_RNDN);"), "z"},
        {BODY("mpfr_clear(x[0]); mpfr_init2(x[0], 9);"), "z"},
        {BODY("void (*f)(mpfr_ptr, mpfr_ptr) = mpfr_swap;"), "z"},
        {BODY("mpfr_of_the_program(x[0]);"), "sz"},
        {BODY("sin(1);"), "r"},
        {BODY("long double v; mpfr_swap(x[0], x[1]);"), "rz"},
        {BODY("outside();"), "rsz"},
        {BODY("mpfr_t t; mpfr_init2(t, prec); mpfr_mul(t, x[i], table[i].v, options->mode); *count += 1;"), "r"},
        {BODY("real v = (real)i, a[SIZE]; real *p = (real *)d; struct s w; w.a = p[0]; enum e k = sizeof(real);"), "r"},
        {BODY("switch (i) { case FAST: free(malloc(8)); fprintf(stderr, \"%g\", sin(1)); exit(1); }"), "r"},
        {"typedef struct { real a; } s; void f(const real *v, s *w) { w->a = *v; }" BODY("f(d, 0);"), "r"},
        {BODY("n[0] = mode; mpfr_clear_flags();"), "rs"},
        {BODY("printf(\"%d\", mpfr_prec_round(x[0], prec, 0));"), "rz"},
        {"void f(real *v) { mpfr_clear(v[0]); mpfr_init2(v[0], 9); }" BODY("f(x);"), "rz"},
        {BODY("*x[0] = *x[1];"), "rz"},
        {BODY("options->hook(x[0]);"), "rsz"},
        {BODY("void (*f)(void) = hook; f();"), "rsz"},
        {"struct s { void (*f)(void); }; void body(int i, struct s v) { v.f(); }", "rsz"},
        {"void f(void);" BODY("f();"), "rsz"},
        {"void f(void) { @ }" BODY("f();"), "rsz"},
        {"", "rsz"},
        {BODY("d[0] = d[1] * d[2]; n[0] = n[1] + 1;"), "d"},
        {BODY("d[0] = d[1] / d[2] + d[3] / 3;"), "d"},
        {BODY("d[0] += d[1] / 4;"), "dc"},
        {"double f(double v) { return v * v; }" BODY("d[0] = 1 - f(d[0]);"), "dc"},
        {BODY("const int k = 3; int a[k + sizeof k];"), ""},
        {BODY("mpfr_t a[2][i]; mpfr_init(a[0][0]);"), "v"},
        {"int g(int); int f(int k) { return g(k); } int g(int k) { return k ? f(k - 1) : 0; }" BODY("f(3);"), "y"},
        {"void f(void *g) { ((void (*)(void *))g)(g); }" BODY("f(f);"), "y"},
        {"void g(void) {} void f(void (*h)(void)) { h(); }" BODY("f(g); f(g);"), ""},
        {BODY("void *p = n; n[0] = n != 0 && (void *)0 == p && !n;"), ""},
        {BODY("n[0] = x[0] == x[1];"), "p"},
        {BODY("n[0] = &n[1] - n;"), "p"},
        {BODY("n[0] = *(char *)(void *)&n;"), "p"},
    };
    for (size_t k = 0; k < LENGTH(cases); k++) {
        struct translation r = translated(cases[k][0]);
        const bool flags[] = {r.refusal,      r.uses_state,          r.resizes,      r.uses_doubles,
                              r.may_contract, r.has_variable_arrays, r.is_recursive, r.compares_pointers};
        char letters[LENGTH(flags) + 1] = "";
        for (size_t j = 0; j < LENGTH(flags); j++)
            if (flags[j]) letters[strlen(letters)] = "rszdcvyp"[j];
        EXPECT(strcmp(letters, cases[k][1]) == 0, "%s\nhas \"%s\" for \"%s\"", cases[k][0], letters, cases[k][1]);
        fpi_free_translation(&r);
    }
}
END_TEST

START_TEST(calls_and_literals_are_listed)
{
    struct translation r = accepted(
        "void unreached(mpfr_t v) { mpfr_set_str(v, \"7\", 10, 0); mpfr_exp(v, v, 0); }"
        "void f(mpfr_t v) { fpa_sign_(mpfr_sqr(v, v, 0)); mpfr_sqr(v, v, 0); mpfr_set_str(v, \"0.1\", 10, 0); }"
        "void g(mpfr_t v) { f(v); f(v); f(v); }"
        "void h(mpfr_t v) { if (fpa_inline_mpfr_zero_p(v)) h(v); }" BODY(
            "mpfr_t t; mpz_t z; mpfr_init_set_str(t, \"f\", 16, 0); mpfr_set_str(t, \"0.1\", 10, 0); g(t); g(t); f(t);"
            "h(t); __gmpz_init(z); mpfr_set_str(t, \"1\", i, 0); __gmpfr_set_sj(t, 1, 0);"));
    static const struct library_call expected[] = {{"mpfr_init", 1},   {"__gmpz_init", 1}, {"mpfr_set_str", 1},
                                                   {"mpfr_set_sj", 1}, {"mpfr_sqr", 14},   {"mpfr_zero_p", 1 << 20}};
    EXPECT(r.call_count == LENGTH(expected), "%d functions", r.call_count);
    for (size_t k = 0; k < LENGTH(expected); k++) {
        int sites = 0;
        for (int j = 0; j < r.call_count; j++)
            if (strcmp(r.calls[j].name, expected[k].name) == 0) sites = r.calls[j].sites;
        EXPECT(sites == expected[k].sites, "%s has %d sites", expected[k].name, sites);
    }
    EXPECT(r.literal_count == 2 && strcmp(r.literals[0].text, "f") == 0 && r.literals[0].base == 16 &&
               strcmp(r.literals[1].text, "0.1") == 0 && r.literals[1].base == 10,
           "the literals are wrong");
    fpi_free_translation(&r);
}
END_TEST

START_TEST(parameters_have_kinds)
{
    struct translation r =
        accepted("typedef struct { double a[2]; char c; } plain; struct two { mpfr_t a, b[2]; };"
                 "void body(int i, mpfr_rnd_t rnd, float f, plain p, const plain *q, double m[][i], mpfr_srcptr a,"
                 "mpfr_t b[i][i], mpc_t *z, struct two *w) {}");
    static const enum parameter_kind expected[] = {PARAMETER_NUMBER, PARAMETER_NUMBER, PARAMETER_RECORD,
                                                   PARAMETER_DATA,   PARAMETER_DATA,   PARAMETER_FLOATS,
                                                   PARAMETER_FLOATS, PARAMETER_FLOATS, PARAMETER_FLOATS};
    EXPECT(r.parameter_count == LENGTH(expected) && memcmp(r.parameters, expected, sizeof expected) == 0,
           "the kinds are wrong");
    static const size_t bytes[] = {0, 0, 24, 24, 0, sizeof(mpfr_t), 0, 2 * sizeof(mpfr_t), 3 * sizeof(mpfr_t)};
    EXPECT(memcmp(r.parameter_bytes, bytes, sizeof bytes) == 0, "the sizes are wrong");
    fpi_free_translation(&r);
}
END_TEST

START_TEST(recursive_frames_are_summed)
{
    struct translation r =
        accepted("void leaf(void) { mpc_t z[2]; struct { mpfr_t v; long k; } s; }"
                 "void other(void) { mpfr_t u; }"
                 "void f(int k) { mpfr_t t; double a[10]; leaf(); leaf(); f(k); }" BODY("mpfr_t t; other(); f(1);"));
    EXPECT(r.helper_floats == 7 && r.helper_bytes == 92, "%zu floats and %zu bytes", r.helper_floats, r.helper_bytes);
    fpi_free_translation(&r);
}
END_TEST

START_TEST(the_text_calls_run)
{
    static const struct {
        const char *text, *words;
        int count;
    } cases[] = {
        {BODY("struct { int a[2]; } s; int k, *p = &k; k = 1; s.a[k]++; p++;"), "Run::target(", 0},
        {BODY("int k, *p = &k, v[i]; *p = 1; n[0]++; --d[1]; v[0] += 2;"), "Run::target(", 4},
        {BODY("struct { int a; } s[1]; s->a = *n + n[1] + 2[n];"), "Run::at(", 4},
        {BODY("n = &n[1]; n = &(*n);"), "Run::at_or_end(", 2},
        {BODY("mpfr_t t; struct { int a; } s; int k, v[i]; (int[]){1};"), "\"fpa: frame\"", 3},
        {"void g(void); void f(void) { g(); } void g(void) { f(); } void h(void) { g(); }" BODY("h();"),
         "Run::check_stack();", 2},
        {"int f(void) { }" BODY("f();"), "Run::leave();", 1},
    };
    for (size_t k = 0; k < LENGTH(cases); k++) {
        struct translation r = accepted(cases[k].text);
        int count = 0;
        for (const char *at = r.text; (at = strstr(at, cases[k].words)); at++) count++;
        EXPECT(count == cases[k].count, "%s\nhas %s %d times", r.text, cases[k].words, count);
        fpi_free_translation(&r);
    }
}
END_TEST

START_TEST(an_outside_name_may_be_code)
{
    static const struct {
        struct body_text source;
        bool may_do_anything;
    } cases[] = {
        {{.text = BODY("n[0] = mode;"), .file = "body.c"}, false},
        {{.text = BODY("n[0] = IS_INEXACT;"), .file = "body.c"}, true},
        {{.text = BODY("n[0] = mode; std::cout << my::scale * i;"), .is_cpp = true}, false},
        {{.text = BODY("guard g;"), .is_cpp = true}, true},
    };
    for (size_t k = 0; k < LENGTH(cases); k++) {
        struct translation r;
        CALL(fpi_translate(&cases[k].source, "body", &r));
        EXPECT(r.refusal && r.uses_state == cases[k].may_do_anything && r.resizes == r.uses_state, "%s is misjudged",
               cases[k].source.text);
        fpi_free_translation(&r);
    }
}
END_TEST

START_TEST(a_file_gets_the_programs_macros)
{
    const char *names = "double @ bool @ M_PI @ const @ int @ abs(_1) @ sqrt(_1) @ fabs(_1) @\n"
                        "float @ int @ (3.1) @ @ int @ ((_1) < 0 ? -(_1) : (_1)) @ fabs(_1) + 1 @ fabs(_1) + 1 @";
    const char *file = BODY("const bool b = 2; d[0] = abs(d[b]) * sqrt(M_PI);");
    struct translation r, expected = accepted("static void body(size_t i, mpfr_t *x, long *n, float *d) { int b = 2;"
                                              "d[0] = ((d[b]) < 0 ? -(d[b]) : (d[b])) * fabs((3.1)) + 1; }");
    CALL(fpi_translate(&(struct body_text){.text = file, .file = "body.c", .names = names}, "body", &r));
    EXPECT(r.text && strcmp(r.text, expected.text) == 0, "it gives %s", r.text ? r.text : r.refusal);
    fpi_free_translation(&r);
    fpi_free_translation(&expected);
}
END_TEST

START_TEST(a_file_keeps_every_standard_name)
{
    const char *kept = FPA_STANDARD_NAMES_;
    for (int k = 0; k < 2; k++) {
        for (const char *at = k ? fpi_prelude_macros : fpi_prelude_declarations; *at; at++) {
            char word[64] = " ";
            if (sscanf(at, k ? "#define %60[A-Za-z0-9_]" : "%60[A-Za-z0-9_]", word + 1) != 1) continue;
            at += strlen(word + 1) - 1;
            if (strncasecmp(word, " mp", 3) == 0 || strncasecmp(word, " gmp", 4) == 0 || word[1] < 'A' ||
                word[1] == '_' || fpi_is_among(word + 1, "char typedef enum struct void re im isnormalf assert") ||
                strstr(word, "2_C") || strstr(word, "4_C"))
                continue;
            const char *found = strstr(kept, word);
            while (found && !strchr(" (", found[strlen(word)])) found = strstr(found + 1, word);
            EXPECT(found && found < strchr(kept, '\n'), "fpa/parallel_names.h lacks%s", word);
        }
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, flags_are_those_of_what_is_reached);
    tcase_add_test(tests, calls_and_literals_are_listed);
    tcase_add_test(tests, parameters_have_kinds);
    tcase_add_test(tests, recursive_frames_are_summed);
    tcase_add_test(tests, an_outside_name_may_be_code);
    tcase_add_test(tests, a_file_gets_the_programs_macros);
    tcase_add_test(tests, a_file_keeps_every_standard_name);
    tcase_add_test(tests, the_text_calls_run);
}
