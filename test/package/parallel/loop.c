/* What FPA_PARALLEL_FOR tells the library, and what it gives the body. This file is both C and C++. */
#include "mock.h"

#include <assert.h>
#include <stdbool.h>

#define SCALE 3
#define scaled(x) (SCALE * (x))
#define RENAMED fill

enum colour { RED = -1, GREEN };
struct pair {
    int first;
    double second;
};

static int calls;

// clang-format off
FPA_SOURCE(text,
    static void tick(int i) { (void)i; __atomic_fetch_add(&calls, 1, __ATOMIC_RELAXED); }
    static void fill(long i, long *out, size_t step) { size_t one = 1; out[i] = step == one ? i : scaled(i); }
    static void values(size_t i, char c, unsigned short u, bool b, enum colour e, float f, double d, struct pair p,
                       long l, unsigned bits, double *out)
    {
        out[i] = c + u + b + (e == RED) + p.first + (l == -7) + (bits == 5) + d + p.second + (f == 0.5F);
    }
    static void scale(size_t i, mpfr_t *r, const mpfr_t *x, mpfr_srcptr by, int (*ternaries)[2])
    {
        ternaries[i][1] = mpfr_mul(r[i], x[i], by, MPFR_RNDN);
    }
    static void resident(size_t i, mpfr_t *a, mpfr_t *b, const uint64_t *c, uint64_t *d)
    {
        (void)a, (void)b, (void)c;
        d[i] = 9;
    }
)

#define TEN(x) x##0, x##1, x##2, x##3, x##4, x##5, x##6, x##7, x##8, x##9
FPA_SOURCE(wide_text,
    static void wide(size_t i, TEN(int a), TEN(int b), TEN(int c), int last, int *out)
    {
        const int all[] = {TEN(a), TEN(b), TEN(c), last};
        out[i] = all[i];
    }
)
// clang-format on

static bool described(int k, enum fpa_argument_kind_ kind, const char *name, size_t size)
{
    const struct fpa_argument_ *argument = &mock.arguments[k];
    return argument->kind == kind && strcmp(argument->name, name) == 0 && argument->size == size;
}

static void test_counts(void)
{
    int n = 5;
    FPA_PARALLEL_FOR(text, tick, n++);
    CHECK(n == 6 && calls == 5 && mock.text == &text && mock.argument_count == 0 && strcmp(mock.body, "tick") == 0);
    FPA_PARALLEL_FOR(text, tick, -n);
    CHECK(calls == 5 && mock.count == 0);

    long out[4] = {0};
    long *p = out;
    unsigned length = 4;
    int step = 2;
    FPA_PARALLEL_FOR(text, RENAMED, sizeof out / sizeof *out, FPA_OUT(p++, length++), step++);
    CHECK(p == out + 1 && length == 5 && step == 3 && out[3] == 9 && strcmp(mock.body, "fill") == 0);
    CHECK(described(0, FPA_OUT_, "p++", sizeof(long)) && mock.arguments[0].count == 4);
    FPA_PARALLEL_FOR(text, fill, 0, FPA_INOUT(out, -step), 1);
    CHECK(described(0, FPA_INOUT_, "out", sizeof(long)) && mock.arguments[0].count == 0);
    CHECK(strstr(text.text, "(3 * (i))") && !text.file && !text.kept);
}

static void test_values(void)
{
    const signed char c = -3;
    const unsigned short u = 10;
    const bool b = true;
    const enum colour e = RED;
    const struct pair p = {100, 0.25};
    const struct {
        unsigned bits : 3;
    } field = {5};
    volatile long scaled = -7; /* also the name of a function-like macro */
    double out = 0;
    FPA_PARALLEL_FOR(text, values, 1, c, u, b, e, 0.5, (0.5F) + 1, p, scaled, field.bits, FPA_OUT(&out, 1));
    CHECK(out == 113.75 && mock.argument_count == 10);
    CHECK(described(0, FPA_SIGNED_, "c", 1) && described(1, FPA_UNSIGNED_, "u", 2));
    CHECK(described(2, FPA_UNSIGNED_, "b", 1) && described(3, FPA_SIGNED_, "e", sizeof e));
    CHECK(described(4, FPA_FLOATING_, "0.5", 8) && described(5, FPA_FLOATING_, "(0.5F) + 1", 4));
    CHECK(described(6, FPA_BYTES_, "p", sizeof p) && described(7, FPA_SIGNED_, "scaled", sizeof(long)));
    CHECK(memcmp(mock.values[1], &u, sizeof u) == 0 && memcmp(mock.values[6], &p.first, sizeof p.first) == 0);
    CHECK(mock.arguments[8].kind == FPA_UNSIGNED_);

    int all[31];
    FPA_PARALLEL_FOR(wide_text, wide, 31, TEN(1), TEN(2), TEN(3), 40, FPA_OUT(all, 31));
    for (int i = 0; i < 31; i++) CHECK(all[i] == 10 + i);
    CHECK(mock.argument_count == 32 && described(0, FPA_SIGNED_, "10", 4) && described(31, FPA_OUT_, "all", 4));
}

static void test_host_arrays(void)
{
    mpfr_t r[2], x[2], by;
    int ternaries[2][2] = {{0}};
    mpfr_inits2(2, r[0], r[1], x[0], x[1], by, NULL);
    mpfr_set_si(x[0], 3, MPFR_RNDN), mpfr_set_si(x[1], 2, MPFR_RNDN), mpfr_set_si(by, 3, MPFR_RNDN);
    FPA_PARALLEL_FOR(text, scale, 2, FPA_OUT(r, 2), FPA_IN(x, 2), FPA_IN(by, 1), FPA_OUT(ternaries, 2));
    CHECK(mpfr_cmp_ui(r[0], 8) == 0 && mpfr_cmp_ui(r[1], 6) == 0 && ternaries[0][1] == -1 && ternaries[1][1] == 0);
    CHECK(described(1, FPA_IN_, "x", sizeof(mpfr_t)) && described(2, FPA_IN_, "by", sizeof(mpfr_t)));
    CHECK(described(3, FPA_OUT_, "ternaries", 2 * sizeof(int)) && mock.arguments[2].address == by);
    mpfr_clears(r[0], r[1], x[0], x[1], by, NULL);
}

static void test_resident_arrays(void)
{
    fpa_t a = {{NULL}};
    mpa_t d = {{NULL}};
    fpa_srcptr b = a;
    mpa_srcptr c = d;
    uint64_t elements[1] = {0};
    mock.substitutes[0] = elements;
    FPA_PARALLEL_FOR(text, resident, 1, FPA_WRITE(a), FPA_READ(b), FPA_READ(c++), FPA_WRITE(d));
    mock.substitutes[0] = NULL;
    CHECK(described(0, FPA_WRITE_FLOATS_, "a", sizeof(mpfr_t)) && described(1, FPA_READ_FLOATS_, "b", sizeof(mpfr_t)));
    CHECK(described(2, FPA_READ_INTEGERS_, "c++", 8) && described(3, FPA_WRITE_INTEGERS_, "d", 8));
    CHECK(mock.arguments[1].address == a && mock.arguments[2].address == d && c == d + 1 && elements[0] == 9);
}

#if defined(__cplusplus) || defined(__clang__) || __GNUC__ >= 12
/* As Check's macros do, these expand an argument before they quote it. */
#define EQUAL(a, b) QUOTE_EQUAL(a, b)
#define QUOTE_EQUAL(a, b) check((a) == (b), #a, __LINE__)
#else
#define EQUAL(a, b) check((a) == (b), #a, __LINE__)
#endif

static void test_rounds_and_status(void)
{
    long out[2] = {0}, copy[2] = {0};
    mock.rounds = 0, mock.status = FPA_EDEVICE;
    EQUAL(FPA_PARALLEL_FOR(text, fill, 2, FPA_OUT(out, 2), 1), FPA_EDEVICE);
    CHECK(out[1] == 0);
    mock.rounds = 2, mock.status = FPA_OK, mock.substitutes[1] = copy;
    assert(FPA_PARALLEL_FOR(text, fill, 2, FPA_OUT(out, 2), 1) == FPA_OK);
    CHECK(out[1] == 1 && copy[1] == 1);
    mock.rounds = 1, mock.substitutes[1] = NULL;
}

#ifdef _OPENMP
static void note_team(size_t i, int *teams)
{
    teams[i] = omp_get_num_threads();
}

static void test_teams(void)
{
    int team = 0;
    omp_set_num_threads(3);
    EQUAL(FPA_PARALLEL_FOR(text, note_team, 1, FPA_OUT(&team, 1)), FPA_OK);
    CHECK(team == 3 && mock.most_threads == 3);

    long rows[4][5] = {{0}};
#pragma omp parallel for
    for (int row = 0; row < 4; row++) {
        mock.rounds = 1;
        FPA_PARALLEL_FOR(text, fill, 5, FPA_OUT(rows[row], 5), row);
    }
    CHECK(rows[0][4] == 12 && rows[1][4] == 4 && rows[3][4] == 12);
}
#endif

#ifdef __cplusplus
enum class Wide : unsigned long { one = 1 };

template <class T>
static void store(size_t i, T *out, const T &value)
{
    out[i] = value;
}

template <class T>
static T through_template(const T &value)
{
    T out{};
    FPA_PARALLEL_FOR(text, store<T>, 1, FPA_OUT(&out, 1), value);
    const auto in_lambda = [&](T *to) { return FPA_PARALLEL_FOR(text, store, 1, FPA_OUT(to, 1), out); };
    T again{};
    CHECK(in_lambda(&again) == FPA_OK);
    return again;
}

static void test_language()
{
    CHECK(through_template(2.5) == 2.5 && described(1, FPA_FLOATING_, "out", 8));
    CHECK(through_template(Wide::one) == Wide::one && described(1, FPA_UNSIGNED_, "out", sizeof(long)));
    CHECK(text.dialect == (FPA_TEXT_CPP_ | ('\xff' > 0 ? FPA_TEXT_UNSIGNED_CHAR_ : 0)));
}
#else
static void last_column(size_t i, int columns, int rows[][columns], struct pair p)
{
    rows[i][columns - 1] = p.first;
}

static void test_language(void)
{
    const int columns = calls;
    int rows[2][columns];
    FPA_PARALLEL_FOR(text, last_column, 2, columns, FPA_OUT(rows, 2), ((struct pair){7, 0}));
    CHECK(rows[1][columns - 1] == 7 && described(1, FPA_OUT_, "rows", sizeof rows[0]));
    CHECK(text.dialect == ('\xff' > 0 ? FPA_TEXT_UNSIGNED_CHAR_ : 0));
}
#endif

int main(void)
{
    mock.rounds = 1;
    test_counts();
    test_values();
    test_host_arrays();
    test_resident_arrays();
    test_rounds_and_status();
    test_language();
#ifdef _OPENMP
    test_teams();
#endif
    return 0;
}
