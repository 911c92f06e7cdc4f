// Runs translated bodies over the host's MPFR, and compares them with the native ones. results.sh compiles it.
#include <csetjmp>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <mpfr.h>

#include "body/dialect.cuh"

struct __mpc_struct {
    mpfr_t re, im;
};

namespace {

constexpr int ITERATIONS = 12, NUMBERS = 4, WORDS = 64;

struct Data {
    long n[WORDS];
    double d[WORDS];
};

// The shadow gets only the stores that go through Run::target.
Data data, shadow;
std::jmp_buf leaving;
int trials, failures;

template <class T>
struct Target {
    T &object;

    T stored() const
    {
        const size_t offset = uintptr_t(&object) - uintptr_t(&data);
        if (offset < sizeof data) memcpy(reinterpret_cast<char *>(&shadow) + offset, &object, sizeof object);
        return object;
    }
#define ASSIGNMENT(sign)                                                                                               \
    template <class U>                                                                                                 \
    T operator sign(U value) const                                                                                     \
    {                                                                                                                  \
        object sign value;                                                                                             \
        return stored();                                                                                               \
    }
    // clang-format off
    ASSIGNMENT(=) ASSIGNMENT(+=) ASSIGNMENT(-=) ASSIGNMENT(*=) ASSIGNMENT(/=) ASSIGNMENT(%=)
    ASSIGNMENT(&=) ASSIGNMENT(|=) ASSIGNMENT(^=) ASSIGNMENT(<<=) ASSIGNMENT(>>=)
    T operator++() const { return *this += 1; }
    T operator--() const { return *this -= 1; }
    T operator++(int) const { const T old = object; ++*this; return old; }
    T operator--(int) const { const T old = object; --*this; return old; }
    // clang-format on
};

struct Literal {
    const char *text;
    int base;
};

template <const Literal *Literals>
struct MockRun {
    static constexpr size_t FRAME_BYTES = 1 << 16;

    struct Frame {
        void *bytes = nullptr;
        void *take(size_t size) { return bytes = malloc(size); }
        ~Frame() { free(bytes); }
    };

    template <class T>
    static Target<T> target(T &object)
    {
        return {object};
    }

    template <class T>
    static T &at(T *base, long index)
    {
        return base[index];
    }

    template <class T>
    static T &at_or_end(T *base, long index)
    {
        return base[index];
    }

    [[noreturn]] static void leave() { std::longjmp(leaving, 1); }
    static void check_stack() {}
    static int set_literal(mpfr_ptr x, int k, int rnd)
    {
        return mpfr_set_str(x, Literals[k].text, Literals[k].base, mpfr_rnd_t(rnd));
    }
};

struct Pointer {
    void *address;

    template <class T>
    operator T *() const
    {
        return static_cast<T *>(address);
    }
};

struct Arguments {
    unsigned long i;
    Pointer x, n, d;
};

using Native = void(size_t i, void *x, void *n, void *d);

void start(mpfr_t *x, int i)
{
    for (int k = 0; k < NUMBERS; k++) {
        mpfr_init2(x[k], 70 + k);
        mpfr_sqrt_ui(x[k], 2 + i + 5 * k, MPFR_RNDN);
    }
    for (int k = 0; k < WORDS; k++) {
        data.n[k] = (i + 1) * (k + 2) % 17 - 5;
        data.d[k] = (i - 4.5) * (k + 1) / 7;
    }
    shadow = data;
}

// A body whose name starts with "leaves" must do so in each odd iteration, and no other may.
const char *fault_of(const char *name, Native *native, void (*translated)(Arguments), int i)
{
    static mpfr_t expected_x[NUMBERS], x[NUMBERS];
    const bool must_leave = strncmp(name, "leaves", strlen("leaves")) == 0 && i % 2;
    start(expected_x, i);
    if (!must_leave) native(i, expected_x, data.n, data.d);
    const Data expected = data;
    start(x, i);
    if (setjmp(leaving)) return must_leave ? nullptr : "leaves";
    translated({size_t(i), {x}, {data.n}, {data.d}});
    if (must_leave) return "does not leave";

    static char fault[100];
    for (int k = 0; k < WORDS; k++) {
        snprintf(fault, sizeof fault, "has n[%d] = %ld and d[%d] = %a for %ld and %a", k, data.n[k], k, data.d[k],
                 expected.n[k], expected.d[k]);
        if (data.n[k] != expected.n[k] || memcmp(&data.d[k], &expected.d[k], sizeof(double))) return fault;
    }
    for (int k = 0; k < NUMBERS; k++)
        if (!mpfr_equal_p(x[k], expected_x[k])) return "gives another mpfr_t";
    return memcmp(&data, &shadow, sizeof data) ? "stores without Run::target" : nullptr;
}

struct Trial {
    Trial(const char *name, const char *form, Native *native, void (*translated)(Arguments))
    {
        trials++;
        for (int i = 0; i < ITERATIONS; i++) {
            const char *fault = fault_of(name, native, translated, i);
            if (!fault) continue;
            printf("iteration %d of %s (%s) %s\n", i, name, form, fault);
            failures++;
            return;
        }
    }
};

} // namespace

#include "natives.h"

namespace user {

using namespace fpa::body::c;

// On the device a rounding mode is an int.
template <auto Function>
struct WithIntMode;
template <class Result, class... Parameters, Result (*Function)(Parameters...)>
struct WithIntMode<Function> {
    template <class T>
    static T lowered(T);
    static int lowered(::mpfr_rnd_t);
    static Result call(decltype(lowered(Parameters()))... arguments) { return Function(Parameters(arguments)...); }
};

#define mpfr_add WithIntMode<::mpfr_add>::call
#define mpfr_add_d WithIntMode<::mpfr_add_d>::call
#define mpfr_cos WithIntMode<::mpfr_cos>::call
#define mpfr_get_d WithIntMode<::mpfr_get_d>::call
#define mpfr_get_si WithIntMode<::mpfr_get_si>::call
#define mpfr_mul WithIntMode<::mpfr_mul>::call
#define mpfr_set WithIntMode<::mpfr_set>::call
#define mpfr_set_si WithIntMode<::mpfr_set_si>::call
#define mpfr_sin WithIntMode<::mpfr_sin>::call

#include "translations.h"

} // namespace user

int main()
{
    printf("%d of %d translations fail\n", failures, trials);
    return failures || !trials;
}
