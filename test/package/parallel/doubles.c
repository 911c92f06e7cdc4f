/* Doubles are not contracted in a text, and are contracted after it as they were before it. This file is both C and
 * C++. The test means something only where the compiler may use fused multiply-adds. */
#include "mock.h"

__attribute__((noinline)) static double before(double a, double b, double c)
{
    return a * b + c;
}

// clang-format off
FPA_SOURCE(text,
    static double helper(double a, double b, double c) { return a * b + c; }
    static void plain(size_t i, double *r, double a, double c) { r[i] = helper(a, a, c); }

    /* A vectoriser may see a complex product in this. */
    static void product(size_t i, double *__restrict r, const double *__restrict x, const double *__restrict y)
    {
        r[2 * i] = x[2 * i] * y[2 * i] - x[2 * i + 1] * y[2 * i + 1];
        r[2 * i + 1] = x[2 * i] * y[2 * i + 1] + x[2 * i + 1] * y[2 * i];
    }
)
// clang-format on

__attribute__((noinline)) static double after(double a, double b, double c)
{
    return a * b + c;
}

/* This stands for a file that the program includes, which gets the program's own options. */
FPA_SOURCE_FILE(file, "doubles.c")

static void outside_product(double *__restrict r, const double *__restrict x, const double *__restrict y)
{
    r[0] = x[0] * y[0] - x[1] * y[1];
    r[1] = x[0] * y[1] + x[1] * y[0];
}

int main(void)
{
    /* The square of a is 1 + 2^-29 + 2^-60, whose last term a rounded product loses. */
    volatile double a = 1 + 1.0 / (1 << 30), c = -(1 + 1.0 / (1 << 29));
    double r[2] = {1, 1};
    mock.rounds = 1;
    FPA_PARALLEL_FOR(text, plain, 2, FPA_OUT(r, 2), a, c);
    CHECK(r[0] == 0 && r[1] == 0 && text.multiply_add(a, a, c) == 0);
    CHECK(after(a, a, c) == before(a, a, c));

    const double x[2] = {a, a}, y[2] = {a, a};
    FPA_PARALLEL_FOR(text, product, 1, FPA_OUT(r, 2), FPA_IN(x, 2), FPA_IN(y, 2));
    CHECK(r[0] == 0);
    CHECK(!(text.dialect & FPA_TEXT_LOOSE_DOUBLES_));

    void (*volatile opaque)(double *, const double *, const double *) = outside_product;
    opaque(r, x, y);
    CHECK((file.multiply_add(a, a, c) != 0) == (r[0] != 0 || after(a, a, c) != 0));
    return 0;
}
