#!/usr/bin/env python3
"""Writes random loop bodies for random.c.  Usage: draw_bodies.py SEED FILE

A body is nested branches and loops around MPFR calls, steered by comparisons and ternary values. It folds what it sees
into its element of `trace`, so that a wrong step shows even if a later one overwrites it. Nothing in a body is
undefined or unspecified: integers are unsigned, only the signs of ternary values count, and no sign of a NaN is read.
"""

import random
import sys

BODIES = 6  # as in random.c, which has the next two as well
OWN = 6
SHARED = 8
LOCALS = 5
HELPERS = 3

# What a body does beyond arithmetic. Each changes the way in which the library runs a loop.
EXTRAS = [(), ("resizes", "state"), ("state",), ("resizes",)]

MODES = ["MPFR_RNDN", "MPFR_RNDZ", "MPFR_RNDU", "MPFR_RNDD", "MPFR_RNDA"]

# The sources of each call that rounds: f is a float, u and s are integers, d is a double and e is a shift.
ROUNDED = {
    "f": "set neg abs sqr sqrt rint",
    "ff": "add sub mul div add sub mul div min max dim",
    "fff": "fma fms",
    "ffff": "fmma fmms",
    "fu": "add_ui mul_ui div_ui",
    "fs": "sub_si mul_si div_si",
    "fd": "add_d mul_d div_d",
    "fe": "mul_2si div_2si",
    "uf": "ui_sub ui_div",
    "df": "d_sub",
    "s": "set_si",
    "d": "set_d",
}
CALLS = [(name, sources) for sources, names in ROUNDED.items() for name in names.split()]

PREAMBLE = """\
/* Written by draw_bodies.py with the seed {seed}. */
#include <fpa_parallel.h>

// NOLINTBEGIN
FPA_SOURCE(text,

static const mpfr_rnd_t body_modes[] = {{{modes}}};

static unsigned long order_of(int value)
{{
    return value < 0 ? 0 : value == 0 ? 1 : 2;
}}

static void note(unsigned long *trace, unsigned long value)
{{
    *trace = (*trace ^ *trace >> 29) * 1000003 + value;
}}

/* These keep clear of the faults of MPFR 4.2.0 that docs/reference/floats.md lists. */
static int has_zero(mpfr_srcptr a, mpfr_srcptr b, mpfr_srcptr c, mpfr_srcptr d)
{{
    return mpfr_zero_p(a) || mpfr_zero_p(b) || mpfr_zero_p(c) || mpfr_zero_p(d);
}}

static inline int guarded_fmma(mpfr_ptr r, mpfr_srcptr a, mpfr_srcptr b, mpfr_srcptr c, mpfr_srcptr d, mpfr_rnd_t mode)
{{
    return has_zero(a, b, c, d) ? mpfr_mul(r, a, d, mode) : mpfr_fmma(r, a, b, c, d, mode);
}}

static inline int guarded_fmms(mpfr_ptr r, mpfr_srcptr a, mpfr_srcptr b, mpfr_srcptr c, mpfr_srcptr d, mpfr_rnd_t mode)
{{
    return has_zero(a, b, c, d) ? mpfr_mul(r, a, d, mode) : mpfr_fmms(r, a, b, c, d, mode);
}}

static mpfr_rnd_t division_mode(mpfr_srcptr r, mpfr_srcptr b, mpfr_rnd_t mode)
{{
    return mode == MPFR_RNDN && (mpfr_get_prec(b) - 1) / 64 > (mpfr_get_prec(r) - 1) / 64 ? MPFR_RNDZ : mode;
}}

static inline int guarded_div(mpfr_ptr r, mpfr_srcptr a, mpfr_srcptr b, mpfr_rnd_t mode)
{{
    return mpfr_div(r, a, b, division_mode(r, b, mode));
}}

static inline int guarded_ui_div(mpfr_ptr r, unsigned long a, mpfr_srcptr b, mpfr_rnd_t mode)
{{
    return mpfr_ui_div(r, a, b, division_mode(r, b, mode));
}}

static inline int guarded_sqrt(mpfr_ptr r, mpfr_srcptr a, mpfr_rnd_t mode)
{{
    if (mpfr_get_prec(r) <= 256) return mpfr_sqrt(r, a, mode);
    mpfr_div_ui(r, a, 998244353, mode);
    return mpfr_sqrt(r, r, mode);
}}
"""


def function_name(operation):
    return f"guarded_{operation}" if f"guarded_{operation}(" in PREAMBLE else f"mpfr_{operation}"


class Function:
    """Draws the statements of one function, which has `trace`, `own`, `shared`, `v`, `prec` and `mode` in scope."""

    def __init__(self, rng, extras, helpers, is_helper):
        self.rng = rng
        self.extras = extras
        self.helpers = helpers
        self.is_helper = is_helper
        self.counters = []

    def one_of(self, *choices):
        return self.rng.choice(choices)

    def integer(self):
        """An unsigned long that is known only at run time."""
        return self.one_of(f"(*trace >> {self.rng.randrange(12)})", *self.counters)

    def index(self, length):
        return self.rng.randrange(length) if self.rng.random() < 0.6 else f"{self.integer()} % {length}"

    def destination(self):
        return self.one_of(f"v[{self.index(LOCALS)}]", f"own[{self.index(OWN)}]", "r" if self.is_helper else "t")

    def source(self):
        return f"shared[{self.index(SHARED)}]" if self.rng.random() < 0.3 else self.destination()

    def mode(self):
        return self.one_of(*MODES, "mode", f"body_modes[{self.integer()} % {len(MODES)}]")

    def precision(self):
        varying = f"prec - (long)({self.integer()} % 99)"
        return self.one_of("1", "2", "24", "53", "64", "65", "128", "prec", "prec", varying)

    def operand(self, kind):
        if kind == "f":
            return self.source()
        if kind == "u":
            return self.one_of("0", "1", "3", "1000003", "18446744073709551615UL", self.integer())
        if kind == "s":
            return self.one_of("0", "-1", "7", "-9223372036854775807L", f"(long)({self.integer()} % 9) - 4")
        if kind == "d":
            return self.one_of("-0.0", "0.1", "-2.5", "1e300", "0x1p-1074", f"(double)({self.integer()} % 64) / 7")
        return self.one_of("1", "-3", "64", "-200", "600000000", f"(long)({self.integer()} % 300) - 150")

    def rounded_call(self):
        name, sources = self.rng.choice(CALLS)
        operands = ", ".join(self.operand(kind) for kind in sources)
        return f"{function_name(name)}({self.destination()}, {operands}, {self.mode()})"

    def condition(self):
        relation = self.one_of("<", ">", "==", "<=", "!=")
        a, b = self.source(), self.source()
        return self.one_of(
            f"{self.rounded_call()} {relation} 0",
            f"{self.rounded_call()} {relation} 0",
            f"mpfr_{self.one_of('cmp', 'cmpabs')}({a}, {b}) {relation} 0",
            f"mpfr_cmp_si({a}, {self.operand('s')}) {relation} 0",
            f"mpfr_sgn({a}) {relation} 0",
            f"mpfr_{self.one_of('less', 'greaterequal', 'lessgreater')}_p({a}, {b})",
            f"{self.one_of('', '!')}mpfr_{self.one_of('regular', 'number', 'integer', 'zero')}_p({a})",
            f"{self.integer()} % 3 == 1",
        )

    def steering(self):
        if self.rng.random() < 0.75:
            return self.condition()
        return f"({self.condition()}) {self.one_of('&&', '||')} ({self.condition()})"

    def exit_condition(self):
        """Most comparisons nearly always go one way, and must not leave the statements after an exit unreached."""
        return f"({self.condition()}) && (*trace >> {self.rng.randrange(12)}) % 2 == 0"

    def plain_statement(self):
        x = self.source()
        return self.one_of(
            f"*trace += order_of(mpfr_cmp_d({x}, {self.operand('d')}));",
            f"note(trace, (unsigned long)mpfr_get_si({x}, {self.mode()}));",
            f"if (mpfr_regular_p({x})) note(trace, (unsigned long)mpfr_get_exp({x}));",
            f"if (!mpfr_nan_p({x}) && mpfr_signbit({x})) ++*trace;",
            f"note(trace, (unsigned long)mpfr_get_prec({x}));",
        )

    def extra_statement(self, extra):
        x = self.destination()
        if extra == "resizes":
            return self.one_of(
                f"mpfr_swap({x}, {self.destination()});",
                f"note(trace, order_of(mpfr_prec_round({x}, {self.precision()}, {self.mode()})));",
                f"mpfr_set_prec({x}, {self.precision()}), mpfr_set({x}, shared[{self.index(SHARED)}], mode);",
            )
        flag = self.one_of("inexflag", "overflow", "underflow", "nanflag", "erangeflag", "divby0")
        return self.one_of(
            "note(trace, mpfr_flags_save());", f"if (mpfr_{flag}_p()) ++*trace;", f"mpfr_clear_{flag}();"
        )

    def simple_statement(self):
        x = self.destination()
        choices = [
            f"{self.rounded_call()};",
            f"{self.rounded_call()};",
            f"note(trace, order_of({self.rounded_call()}));",
            f"note(trace, order_of({self.rounded_call()}));",
            # Without this, NaN would soon be everywhere.
            f"if (!mpfr_regular_p({x})) mpfr_set({x}, shared[{self.index(SHARED)}], {self.mode()});",
            self.plain_statement(),
        ]
        choices += [self.extra_statement(extra) for extra in self.extras]
        if not self.is_helper:
            choices.append(f"count[i] += {self.condition()} ? 3 : -1;")
        if self.helpers:
            choices.append(self.helper_call(self.rng.choice(self.helpers)))
        return self.rng.choice(choices)

    def helper_call(self, name):
        return f"if ({name}({self.destination()}, trace, own, shared, v, prec, {self.mode()}) > 0) ++*trace;"

    def loop(self, depth):
        k = f"k{len(self.counters)}"
        limit = self.one_of("2", "3", f"1 + {self.integer()} % 4")
        self.counters.append(k)
        inside = self.block(depth - 1)
        inside.insert(0, f"    if ({self.exit_condition()}) continue;")
        inside.append(f"    if ({self.steering()}) break;")
        self.counters.pop()
        return self.one_of(
            [f"for (unsigned long {k} = 0; {k} < {limit}; {k}++) {{", *inside, "}"],
            ["{", f"unsigned long {k} = {limit};", f"while ({k}--) {{", *inside, "}", "}"],
            ["{", f"unsigned long {k} = 0;", "do {", *inside, f"}} while (++{k} < {limit});", "}"],
        )

    def statement(self, depth):
        kind = self.rng.choice(["simple"] * 4 + ["if", "if", "loop", "loop", "switch"]) if depth else "simple"
        if kind == "if":
            return [f"if ({self.steering()}) {{", *self.block(depth - 1), "} else {", *self.block(depth - 1), "}"]
        if kind == "loop":
            return self.loop(depth)
        if kind == "switch":
            lines = [f"switch (order_of({self.rounded_call()})) {{"]
            for label in ("case 0:", "case 1:", "default:"):
                lines += [label, *self.block(0), "    break;"]
            return [*lines, "}"]
        return [self.simple_statement()]

    def block(self, depth, statements=None):
        count = statements or self.rng.randint(1, 3)
        return ["    " + line for _ in range(count) for line in self.statement(depth)]


def draw_helper(rng, name, extras, earlier):
    f = Function(rng, extras, earlier, is_helper=True)
    return [
        f"static int {name}(mpfr_ptr r, unsigned long *trace, mpfr_t *own, mpfr_t *shared, mpfr_t v[], long prec, "
        "mpfr_rnd_t mode)",
        "{",
        "    mpfr_t u;",
        f"    mpfr_init2(u, prec - {rng.randrange(99)});",
        f"    mpfr_fma(u, own[{f.index(OWN)}], shared[{f.index(SHARED)}], v[{f.index(LOCALS)}], mode);",
        f"    if ({f.exit_condition()}) {{",
        "        mpfr_clear(u);",
        "        return 0;",
        "    }",
        *f.block(1, statements=2),
        f"    const int ternary = {function_name(f.one_of('add', 'sub', 'mul', 'div'))}(r, r, u, {f.mode()});",
        "    mpfr_clear(u);",
        "    note(trace, order_of(ternary));",
        "    return ternary;",
        "}",
        "",
    ]


def draw_body(rng, number):
    extras = EXTRAS[number % len(EXTRAS)]
    helpers = [f"helper_{number}_{k}" for k in range(HELPERS)]
    lines = []
    for k, name in enumerate(helpers):
        lines += draw_helper(rng, name, extras, helpers[: min(k, 1)])

    f = Function(rng, extras, helpers, is_helper=False)
    lines += [
        f"static void body_{number}(size_t i, mpfr_t *numbers, unsigned long *traces, int *count, double *doubles, "
        "mpfr_t *shared, long prec, mpfr_rnd_t mode)",
        "{",
        "    unsigned long *trace = &traces[i];",
        f"    mpfr_t *own = numbers + {OWN} * i;",
        f"    mpfr_t t, v[{LOCALS}];",
        "    mpfr_init2(t, prec);",
        f"    mpfr_set(t, shared[i % {SHARED}], mode);",
        *(f"    mpfr_init2(v[{k}], {f.precision()});" for k in range(LOCALS)),
        f"    for (int k = 0; k < {LOCALS}; k++) count[i] += mpfr_set(v[k], own[k], mode) != 0;",
    ]
    for name in helpers:
        lines += [*f.block(2, statements=4), "    " + f.helper_call(name)]
    lines += [
        *("    " + line for line in f.loop(2)),
        f"    doubles[i] = mpfr_nan_p(t) ? 1.5 : mpfr_get_d(t, {f.mode()});",
        f"    for (int k = 0; k < {LOCALS}; k++) {{",
        "        if (mpfr_number_p(v[k])) note(trace, order_of(mpfr_add(own[k], own[k], v[k], mode)));",
        "        mpfr_clear(v[k]);",
        "    }",
        "    mpfr_clear(t);",
        "}",
        "",
    ]
    return lines


def main():
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    seed = int(sys.argv[1])
    rng = random.Random(seed)
    lines = [PREAMBLE.format(seed=seed, modes=", ".join(MODES))]
    for number in range(BODIES):
        lines += draw_body(rng, number)
    with open(sys.argv[2], "w", encoding="utf-8") as file:
        file.write("\n".join(lines) + ")\n// NOLINTEND\n")


if __name__ == "__main__":
    main()
