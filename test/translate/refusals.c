/* What a GPU might compute otherwise is refused, with its cause, and what only looks like it is not. */
#include <stdio.h>
#include <string.h>

#include "harness/suite.h"
#include "translate/translation.h"

enum form { EXPANDED, IN_FILE, IN_CPP };

/* `cause` is part of the refusal, or null if there must be none. */
struct row {
    enum form form;
    const char *before, *statements, *cause;
};

#define NEXT "static long next(long *s) { return ++*s; }"
#define UNARY "int (*f)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t) = mpfr_sin;"

static const struct row rows[] = {
    {EXPANDED, "", "long double v = 1;", "it uses long double"},
    {EXPANDED, "", "d[0] = 0.1L;", "it uses long double"},
    {EXPANDED, "", "d[0] = sqrtl(2);", "long double, in sqrtl"},
    {EXPANDED, "", "d[0] = mpfr_get_ld(x[0], MPFR_RNDN);", "long double, in mpfr_get_ld"},
    {EXPANDED, "typedef long double wide;", "wide v;", "it uses long double"},
    {EXPANDED, "typedef long double wide; wide f(wide w) { printf(\"}\"); @ }", "", NULL},
    {EXPANDED, "", "d[0] = sin(d[0]);", "it calls libm's sin, whose last bits differ on a GPU"},
    {EXPANDED, "static float f(float v) { return __builtin_powf(v, 2); }", "d[0] = f(1);", "libm's powf"},
    {EXPANDED, "", "n[0] = size;", "it uses size, which is declared outside the text"},
    {EXPANDED, "", "real v;", "it uses real, which is declared outside the text"},
    {EXPANDED, "", "printf(\"a\");", "it uses printf, which"},
    {EXPANDED, "", "struct pair p;", "struct pair, which is defined outside the text"},
    {EXPANDED, "", "enum mode m;", "enum mode, which"},
    {EXPANDED, "void f(void);", "f();", "f, which is defined outside the text"},
    {EXPANDED, "extern const int size;", "n[0] = size;", "size, which is declared outside the text"},
    {EXPANDED, "static int count;", "n[0] = count;", "count, a static variable that is not const"},
    {EXPANDED, "", "static const char *names[] = {\"a\"};", "names, a static variable that is not const"},
    {EXPANDED, "", "double _Complex z;", "it uses _Complex"},
    {EXPANDED, "", "__float128 q;", "it uses __float128"},
    {EXPANDED, "", "unsigned __int128 w;", "it uses __int128"},
    {EXPANDED, "", "n[0] = _Generic(i, default: 1);", "it uses _Generic"},
    {EXPANDED, "", "__asm__ volatile(\"\");", "it uses __asm__"},
    {EXPANDED, "static int f(int k, ...) { return k; }", "f(1);", "variadic"},
    {EXPANDED, "static int f(k) int k; { return k; }", "f(1);", "it uses k"},
    {EXPANDED, "static double sqrt(double v) { return v ?: 1; }", "d[0] = sqrt(2);",
     "not understood, in \"return v ?: 1\" (in the function sqrt)"},
    {EXPANDED, "struct s { int a : 3; };", "struct s v;", "bit-field"},
    {EXPANDED, "typedef struct { char a; int b; } __attribute__((__packed__)) s;", "s v;", "attribute packed"},
    {EXPANDED, "enum { BIG = 1L << 40, NEXT };", "n[0] = NEXT;", "BIG does not fit an int"},
    {EXPANDED, "", "n[0] = 'ab';", "not one byte"},
    {EXPANDED, "", "n[0] = x[0]->_mpfr_exp;", "_mpfr_exp, which is private"},
    {EXPANDED, "", "x[0]->_mpfr_sign = 1;", "it assigns to what is no object"},
    {EXPANDED, "typedef real pair[2];", "pair p; long *q = p[0];", "it uses real, which"},
    {EXPANDED, "", "n[0] = *(long *)x[0];", "casts between mpfr_t and another type"},
    {EXPANDED, "", "n[0] = *(long *)d;", "unrelated types"},
    {EXPANDED, "", "n[0] = *(unsigned char *)d + *(unsigned long *)n;", NULL},
    {EXPANDED, "", "n[0] = (long)d;", "between a pointer and an integer"},
    {EXPANDED, "", "union { mpfr_t v; long w[4]; } u;", "union that holds an mpfr_t"},
    {EXPANDED, "", "*x[0] = *x[1];", "copies the struct of an mpfr_t"},
    {EXPANDED, "", "mpfr_t t = {0};", "initializer for the struct of an mpfr_t"},
    {EXPANDED, "", "memcpy(x[0], x[1], sizeof x[0]);", "memcpy on what may not be plain data"},
    {EXPANDED, "", "n[0] = __builtin_signbit(d[0]);", "value of signbit"},
    {EXPANDED, "", "n[0] = ({ if (i) return; 1; });", "jumps out of a statement expression"},
    {EXPANDED, "", "int a[2] = {[0] = 1, [0] = 2};", "twice"},
    {EXPANDED, "", "_Bool b = 0; b++;", "++ to a bool"},
    {EXPANDED, "", "_Pragma(\"omp atomic\") n[0]++;", "#pragma omp atomic"},
    {EXPANDED, "", "_Pragma(\"omp simd reduction(+:i)\") for (;;);", "#pragma omp simd reduction"},
    {EXPANDED, "void f(void) { _Pragma(\"omp barrier\") }", "_Pragma(\"omp simd\") for (;;);", NULL},
    {EXPANDED, "_Pragma(\"pack(1)\")", "", "#pragma pack"},
    {EXPANDED, "", "(", "brackets do not match"},
    {EXPANDED, "", UNARY "n[0] = f(x[0], x[0], MPFR_RNDN);", "calls MPFR through a pointer"},
    {EXPANDED, "", UNARY "n[0] = f == mpfr_cos;", "compares pointers"},
    {EXPANDED, "", UNARY "n[0] = f != 0 && f(x[0], x[0], MPFR_RNDN) < 0;", NULL},

    {EXPANDED, "", "n[0] = 0; n[i++] = i;", "order C leaves to the compiler, in \"n[i++] = i\" (in the function body)"},
    {EXPANDED, "", "n[0] = mpfr_sqr(x[0], x[1], 0) + mpfr_sqr(x[1], x[0], 0);", "order"},
    {EXPANDED, "", "n[0] = mpfr_sqr(x[0], x[1], 0) | mpfr_inexflag_p();", "order"},
    {EXPANDED, "", "mpfr_set_si(x[0], mpfr_sqr(x[1], x[1], 0), mpfr_sgn(x[1]) + 1);", "order"},
    {EXPANDED, NEXT, "long s = 0; n[0] = s + next(&s);", "order"},
    {EXPANDED, NEXT, "d[0] = fmod(next(n), next(n));", "order"},
    {EXPANDED, NEXT, "n[n[1]] = next(n);", "order"},
    {EXPANDED, NEXT, "int a[] = {[1] = next(n), [0] = next(n)};", "order"},
    {EXPANDED, "", "int e; d[0] = frexp(d[0], &e) * e;", "order"},
    {EXPANDED, NEXT, "long s = 0, k = 1; n[i] = k * next(&s) * d[0]; n[k++] += next(n) && next(n);", NULL},
    {EXPANDED, "", "int t = 0; t |= mpfr_sqr(x[0], x[1], 0); d[0] = mpfr_get_d(x[0], 0) * mpfr_get_d(x[1], 0);", NULL},
    {EXPANDED, "static int f(mpfr_t v) { mpfr_t t; mpfr_init(t); return mpfr_set(t, v, 0); }",
     "n[0] = f(x[0]) + f(x[1]);", NULL},
    {EXPANDED, "", "mpfr_t s, c; n[0] = mpfr_sin(s, x[0], 0) | mpfr_cos(c, x[0], 0);", NULL},
    {EXPANDED, "", "mpfr_t s, c; n[0] = mpfr_sin(s, x[0], 0) | mpfr_cos(c, s, 0);", "order"},
    {EXPANDED, "", "mpfr_t s, c; mpfr_ptr p = s; n[0] = mpfr_sin(s, x[0], 0) | mpfr_cos(c, p, 0);", "order"},
    {EXPANDED, "", "mpfr_t s; n[0] = mpfr_sin(s, s, 0) | mpfr_cos(x[0], i ? s : x[1], 0);", "order"},
    {EXPANDED, NEXT, "long s = 0; next(&s); mpfr_set_d(x[n[i]], next(&s), 0);", NULL},
    {EXPANDED, NEXT, "long s = 0; for (;;) { d[0] = *n + next(&s); n = &s; }", "in \"d[0] = *n + next(&s)\""},
    {EXPANDED, NEXT, "long s[2], *p[] = {s + 1}; d[0] = *n + next(s);", "order"},
    {EXPANDED, NEXT, "long s; n = ({ &s; }); d[0] = *n + next(&s);", "order"},
    {EXPANDED, NEXT, "long s; n = (0, &s); d[0] = s + next(n);", "order"},
    {EXPANDED, NEXT "long *same(long *p) { return p; }", "long s; n = same(&s); d[0] = s + next(n);", "order"},
    {EXPANDED, NEXT "void keep(long **to, long *p) { *to = p; }", "long s; keep(&n, &s); d[0] = s + next(n);", "order"},
    {EXPANDED, "struct w { mpfr_t t; long k; }; long go(struct w *w) { return w->k++; }",
     "struct w w; d[0] = n[i] + go(&w) + mpfr_sgn(w.t);", NULL},
    {EXPANDED, "struct w { long *p; }; long go(struct w *w) { return ++*w->p; }",
     "struct w w = {n}; d[0] = n[i] + go(&w);", "order"},
    {EXPANDED, "int clear(char *p) { return *p = 0; }", "d[1] = d[0] + clear((char *)d);", "order"},
    {EXPANDED, "", "struct { int top; double a[4]; } s; s.a[s.top++] = s.a[0];", NULL},
    {EXPANDED, "", "int k = 0; n[0] = ({ k++; }) + k;", "order"},
    {EXPANDED, "", "n[0] = mpfr_get_default_prec() + mpfr_flags_save() + mpfr_nanflag_p() + labs(n[1]);", NULL},
    {EXPANDED, "", "n[0] = mpfr_cmp(x[0], x[1]) + mpfr_erangeflag_p();", "order"},
    {EXPANDED, "int f(void) { mpfr_clear_flags(); return 0; }", "n[0] = mpfr_flags_save() + f();", "order"},
    {EXPANDED, "int f(void) { mpfr_set_default_prec(9); return 0; }", "n[0] = mpfr_get_default_prec() + f();", "order"},
    {IN_CPP, "void f(long &k) {}", "mpfr_t *p = x; long k = 0; f(k); mpfr_sqr(x[n[0]], p[k++], MPFR_RNDN);", NULL},
    {IN_CPP, "", "long k = 0, &r = k; n[r] = k++;", "order"},
    {IN_CPP, "long f(long &k) { return k++; }", "long k = 0; d[0] = k + f(k);", "order"},

    {IN_FILE, "\xef\xbb\xbf/* a\r\nb */ #define A \\\r\n 1\r\n", "\r\nn[A] = size;",
     "size, which is declared outside the text (body.c:6)"},
    {IN_FILE, "#include \"sizes.h\"", "n[0] = SIZE;", "SIZE, which is declared outside the text (body.c:2)"},
    {IN_FILE, "\n#ifdef FAST\n#endif", "", "condition on FAST, which may be defined outside the text (body.c:2)"},
    {IN_FILE, "#ifndef SIZE\n#define SIZE 3\n#endif", "", "condition on SIZE"},
    {IN_FILE, "#if SIZE > 2\n#endif", "", "condition on SIZE"},
    {IN_FILE, "#if 0\n#if SIZE\n#endif\n#elif __cplusplus\n#error\n#endif", "", NULL},
    {IN_FILE, "#if 1", "", "no #endif"},
    {IN_FILE, "#error stop", "", "it uses #error (body.c:1)"},
    {IN_FILE, "#define F(a, b) a", "F(1);", "wrong number of arguments"},
    {IN_FILE, "/*", "", "comment with no end (body.c:1)"},
    {IN_FILE, "#include <tgmath.h>", "", "tgmath.h"},
    {IN_FILE, "", "\n#pragma omp parallel for\nfor (;;);", "#pragma omp parallel for (body.c:3)"},
    {IN_FILE, "", "assert(mpfr_sqr(x[0], x[0], MPFR_RNDN) == 0);", "assert with side effects"},
    {IN_FILE, "", "double complex z;", "_Complex"},
    {IN_FILE, "", "mpc_t z; mpc_init2(z, MPFR_PREC_MIN); n[0] = MPC_INEX_RE(mpc_sqr(z, z, MPC_RNDZU));", NULL},

    {IN_CPP, "template <class T> T f(T v) { return v; }", "f(1);", "C++'s template"},
    {IN_CPP, "int f(int v) { return v; } double f(double v) { return v; }", "f(1);", "f, which is overloaded"},
    {IN_CPP, "template <class T> T f(T v) { return v; } int f(int v) { return v; }", "f(0.5);", "C++'s template"},
    {IN_CPP, "float sqrt(float v) { return v; }", "d[0] = sqrt(2.0);", "sqrt, which is overloaded"},
    {IN_CPP, "enum e { A }; int operator+(e, e) { return 1; }", "n[0] = A + A;", "overloaded operator+"},
    {IN_CPP, "enum e { A }; int operator+(e, e) { return 1; }", "n[0] = i + int(A) + (A - A);", NULL},
    {IN_CPP, "struct v { int a; }; v *operator&(v &);", "v a; &a;", "overloaded operator&"},
    {IN_CPP, "struct v { int a; }; enum { A }; v operator+(v a, v) { return a; }", "v a{}; n[0] = a.a + A;", NULL},
    {IN_CPP, "void operator++(mpfr_rnd_t &);", "auto r = MPFR_RNDN; ++r;", "overloaded operator++"},
    {IN_CPP, "enum e { A }; template <class T> T operator|(T a, T) { return a; }", "A | A;", "overloaded operator|"},
    {IN_CPP, "enum { A }; template <class T> struct v { v operator+(T); }; template <class T> v<T> operator-(v<T>);",
     "n[0] = A + A - A;", NULL},
    {IN_CPP, "struct p { int a; }; class c : public p {}; c &c::operator=(p) { return *this; }", "p a, b; a = b;",
     NULL},
    {IN_CPP, "using my::g; void f() { using namespace my; }", "", NULL},
    {IN_CPP, "using my::sqrt;", "d[0] = sqrt(2.0);", "C++'s using"},
    {IN_CPP, "namespace my { int g(); }", "my::g();", "C++'s namespace"},
    {IN_CPP, "", "mpfr::mpreal v;", "mpfr::mpreal, which is declared outside the text, and C++ classes do not run"},
    {IN_CPP, "void f(const mpreal &v) {}", "f(1);", "C++ classes do not run on a GPU (in the function f)"},
    {IN_CPP, "", "std::vector<int> v(3);", "C++ classes do not run"},
    {IN_CPP, "class c { int a; };", "c v(1);", "C++ classes do not run"},
    {IN_CPP, "struct s { s(int) {} };", "s v(1);", "C++ classes do not run"},
    {IN_CPP, "struct s { ~s() {} };", "s v;", "C++ classes do not run"},
    {IN_CPP, "", "long &r = i ? n[0] : n[1];", "binds a reference to the result of ?:"},
    {IN_CPP, "", "const long &r = std::min(n[0], n[1]);", "binds a reference"},
    {IN_CPP, "struct s { int f() { return 1; } };", "s v;", "member function"},
    {IN_CPP, "struct s { int a = 1; };", "s v;", "not understood"},
    {IN_CPP, "", "auto f = [](int k) { return k; };", "lambda"},
    {IN_CPP, "", "for (int k : n) {}", "range-based for"},
    {IN_CPP, "", "n = new long;", "C++'s new"},
    {IN_CPP, "", "d[0] = std::exp(1.0);", "libm's exp"},
    {IN_CPP, "", "std::swap(x[0], x[1]);", "std::swap on other than two plain scalars"},
    {IN_CPP, "", "d[0] = abs(d[0]);", "abs without std::"},
    {IN_CPP, "", "d[0] = sqrt(2.0f);", "sqrt without std::"},
    {IN_CPP, "", "static const long first = n[0];", "first, whose initializer is not a plain constant"},
    {IN_CPP, "using namespace std;", "(static_cast<void> (0)); ::fpa_sign_(mpfr_sqr(x[0], x[0], MPFR_RNDN));", NULL},
};

static void expect_cause(const struct body_text *source, const char *cause)
{
    struct translation translation;
    CALL(fpi_translate(source, "body", &translation));
    const char *refusal = translation.refusal;
    EXPECT(cause ? refusal && strstr(refusal, cause) : !refusal, "%s\nis refused for \"%s\", and not for \"%s\"",
           source->text, refusal ? refusal : "nothing", cause ? cause : "nothing");
    fpi_free_translation(&translation);
}

START_TEST(causes_are_named)
{
    const struct row *row = &rows[_i];
    char text[1024];
    snprintf(text, sizeof text, "%s\nstatic void body(size_t i, mpfr_t *x, long *n, double *d) { %s }", row->before,
             row->statements);
    expect_cause(&(struct body_text){text, row->form == IN_FILE ? "body.c" : NULL, row->form == IN_CPP, false, NULL},
                 row->cause);
}
END_TEST

START_TEST(the_body_must_fit_a_loop)
{
    static const char *const cases[][2] = {
        {"", "does not define the function body"},
        {"void body(size_t i);", "does not define the function body"},
        {"const int body = 1;", "does not define the function body"},
        {"void body(void) {}", "first parameter"},
        {"void body(size_t i, void *context) {}", "its parameter context"},
        {"void body(size_t i, double **rows) {}", "its parameter rows"},
        {"void body(size_t i, mpz_t *z) {}", "its parameter z"},
        {"void body(size_t i, int f(void)) {}", "its parameter f"},
        {"void body(size_t i, struct outside *p) {}", "its parameter p"},
        {"struct s { mpfr_t x; int k; }; void body(size_t i, struct s *mixed) {}", "its parameter mixed"},
        {"struct s { long *n; }; void body(size_t i, struct s record) {}", "its parameter record"},
    };
    for (size_t k = 0; k < LENGTH(cases); k++) expect_cause(&(struct body_text){.text = cases[k][0]}, cases[k][1]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, causes_are_named, 0, LENGTH(rows));
    tcase_add_test(tests, the_body_must_fit_a_loop);
}
