#include "harness/options.h"

#include <stdlib.h>
#include <string.h>

#include "bodies/program.h"
#include "functions/function_operations.h"
#include "gpu/jit/plan.h"
#include "gpu/runtime/hooks.h"
#include "harness/data.h"
#include "harness/fail.h"
#include "harness/operations.h"
#include "integer/integer_operations.h"
#include "ports/port.h"

static const char help[] =
    "Usage: fpa-bench [SECTION...] [OPTION...]\n"
    "Measures fpa on the back end that FPA_BACKEND chooses, and checks results against MPFR or GMP.\n"
    "\n"
    "Sections:\n"
    "  rates      the memory bandwidth, then each operation by precision beside MPFR on all cores (default)\n"
    "  calls      host time of a warm call beside a bare launch; first calls, compiled and then cached\n"
    "  transfers  fpa_set_mpfr and fpa_get_mpfr at 1024 bits\n"
    "  workload   the arrays of Table 4.3 of N. Emmart's dissertation (2018), beside MPFR\n"
    "  loops      steps of the Henon map a second: recorded, as plain calls, and by MPFR on all cores\n"
    "  loop-compiles\n"
    "             the first run of three recorded loops, with an empty kernel cache\n"
    "  break-even the array length from which the library beats one MPFR thread, and all of them\n"
    "  growth     time and memory against the length, up to 2^32 + 1 elements of 128 bits or a full card\n"
    "  axes       sums and a batch of small matrix products on arrays of three axes, beside a plain array\n"
    "  lines      running sums, products, norms, sorting, and moves by random indices\n"
    "  complex    complex arithmetic and functions beside MPC, matrix products, and the FFT beside FLINT's\n"
    "  integers   arithmetic, modular arithmetic and curves by width, beside GMP on all cores\n"
    "  matrices   sums, dots, matrix products and factorisations, beside MPFR and FLINT on all cores\n"
    "  functions  elementary functions and Kepler's equation, beside MPFR and FLINT on all cores; and first calls\n"
    "  bodies     loops in MPFR's own C by FPA_PARALLEL_FOR, beside the same loops by OpenMP\n"
    "  first-runs whole programs: by MPFR, then ported with an empty kernel cache, and then warm\n"
    "  huge       single integers of up to 2^33 bits, and batches from 65536 bits, beside GMP\n"
    "  all        all of these\n"
    "\n"
    "Options (a LIST is separated by commas):\n"
    "  --ops LIST    of set, neg, add, sub, mul, sqr, div, sqrt, fma, mul_ui and div_ui (by 1000003), and mul+add,\n"
    "                which is fma as a product of twice the precision and a sum, up to 32768 bits (default: all)\n"
    "  --integer-ops LIST\n"
    "                for integers: add, sub, divrem_ui, mul, divrem, sqrtrem, invert, mulmod, mont_chain,\n"
    "                mulmod_chain, sm2_chain, p256_chain, powm, powm_65537, powm_sec, powm_crt, ec_sm2,\n"
    "                ec_p256, ec_secp256k1 (default: all)\n"
    "  --functions LIST\n"
    "                exp, exp2, exp10, expm1, log, log2, log10, log1p, pow, pow_ui, pow_si, sin, cos, sin_cos, tan,\n"
    "                asin, acos, atan, atan2, sinh, cosh, sinh_cosh, tanh, asinh, acosh, atanh, cbrt, hypot, kepler,\n"
    "                exp2m1, exp10m1, log2p1, log10p1, compound_si, rootn_ui, powr, sec, csc, cot, sech, csch, coth,\n"
    "                sinpi, cospi, tanpi, sinu, asinpi, acospi, atanpi, atanu, atan2pi, fmod, erf, erfc, gamma, "
    "lngamma,\n"
    "                digamma, j0, j1, jn, y0, y1, agm, and li2, which MPFR computes, at the first precision only\n"
    "                (default: all; exp, sin, atan, pow, asinh for first-calls)\n"
    "  --bodies LIST only these rows of bodies: lorenz, aberth, julia, sparse, fft, tanh-sinh, perturbation,\n"
    "                legendre, intervals, worst-cases, henon-on-locals, henon-in-place\n"
    "  --ports LIST  only these rows of first-runs: fft, lorenz, one-orbit, tanh-sinh, tanh-sinh-levels,\n"
    "                tanh-sinh-erf, cg-stencil, cg-sparse, julia, aberth, binary32-exp, binary32-sin, lorenz-body,\n"
    "                aberth-body, julia-body, tanh-sinh-body\n"
    "  --halve N     halve their sizes N times\n"
    "  --tables LIST for huge: products, batches, sweep, unequal, sums, carries, linear, division, powers,\n"
    "                transfers; for matrices: sums, dots, products, shapes, factors;\n"
    "                for functions: speeds, first-calls; for bodies: programs, henon, launches, native\n"
    "                (default: all)\n"
    "  --order LIST  of matrices, up to 65536 (default on a card: 2048, and 1024 and 4096 for factors;\n"
    "                without --bits, also 1024 for shapes and 16 and 256 for factors, at 256 bits);\n"
    "                a short run, to fill the kernel cache: matrices --order 512 --count 131072 --no-mpfr\n"
    "  --bits LIST   precisions, except for transfers, workload and growth (default for rates: 64, 128, ..., 65536);\n"
    "                integers stop at 32768, and the curves and their primes are at 256 only;\n"
    "                matrices take 128 to 32768 for sums and dots, 256, 1024 and 4096 for products, and else 1024;\n"
    "                functions take 128, 256, 1024 and 4096, and 128, 1024, 1400, 4096 and 8192 for first-calls;\n"
    "                bodies take 256, 1024, 2048 and 4096 for henon; their other tables, and first-runs, have their "
    "own;\n"
    "                huge takes 256 to 2^33, also written as 384K or 2^28, and sweeps the octave above each\n"
    "                (default: each table's own on a card, and 2^17 elsewhere or with --quick)\n"
    "  --modes LIST  rounding modes, for rates: N, Z, U, D, NA, A (default: N)\n"
    "  --lanes LIST  lanes per number, for rates, loops, integers and bodies, a column each: 1, 2, 4, 8, 16, 32,\n"
    "                or 0 for the default\n"
    "  --methods LIST\n"
    "                likewise: exact, truncated, tensor, samples, karatsuba, or default for the library's choice\n"
    "  --data LIST   operands, for rates:\n"
    "                  random  full significands, mixed signs, exponents at most 15 apart (default)\n"
    "                  gaps    the same, with exponents up to the precision apart\n"
    "                  exact   small integers, perfect squares, exact quotients and a/a\n"
    "                  scalar  random, with one second operand or divisor for all elements\n"
    "  --count N     elements of an array (default on a card: 256 MiB of significands, and 131072 at least);\n"
    "                for break-even and growth, the longest to try; for huge, only of batches\n"
    "  --no-mpfr     do not time MPFR, GMP or FLINT; results are still checked\n"
    "  --flint-seconds N\n"
    "                FLINT's matrices are halved in order until a call takes about this long at most (default: 2)\n"
    "  --quick       fewer precisions, shorter timings, and smaller arrays except for rates on a card\n"
    "  --csv FILE    also write every measurement to FILE\n"
    "  --help        print this\n"
    "\n"
    "Exit status: 0, 1 after a wrong result or a failed call, 2 after a bad option.\n";

static const char *const section_names[SECTIONS] = {
    "rates", "calls",   "transfers", "workload", "loops",     "loop-compiles", "break-even", "growth", "axes",
    "lines", "complex", "integers",  "matrices", "functions", "bodies",        "first-runs", "huge"};

const char *const matrix_table_names[MATRIX_TABLES] = {"sums", "dots", "products", "shapes", "factors"};

static const char *const function_table_names[FUNCTION_TABLES] = {"speeds", "first-calls"};

static const char *const body_table_names[BODY_TABLES] = {"programs", "henon", "launches", "native"};

const char *const huge_table_names[HUGE_TABLES] = {"products", "batches", "sweep",    "unequal", "sums",
                                                   "carries",  "linear",  "division", "powers",  "transfers"};

static int read_operation(const char *text)
{
    const struct timed_op *op = operation_named(text);
    if (!op) refuse("--ops: there is no operation '%s'", text);
    return (int)(op - operations);
}

static int read_integer_operation(const char *text)
{
    for (int i = 0; i < INTEGER_OPERATIONS; i++)
        if (strcmp(text, integer_operations[i].name) == 0) return i;
    refuse("--integer-ops: there is no operation '%s'", text);
}

static int read_function(const char *text)
{
    const int index = function_index(text);
    if (index < 0) refuse("--functions: there is no function '%s'", text);
    return index;
}

static int read_body(const char *text)
{
    for (int i = 0; i < WHOLE_PROGRAMS + HENON_FORMS; i++)
        if (strcmp(text, programs[i]->name) == 0) return i;
    refuse("--bodies: there is no body '%s'", text);
}

static int read_port(const char *text)
{
    for (int i = 0; i < PORTS; i++)
        if (strcmp(text, ports[i]->name) == 0) return i;
    refuse("--ports: there is no port '%s'", text);
}

/* Adds a table to a section's list, and returns whether the section has one of that name. */
static bool add_table(struct list *list, const char *name, const char *const *names, int count)
{
    for (int i = 0; i < count; i++) {
        if (strcmp(name, names[i]) != 0) continue;
        if (list->length == LIST_CAPACITY) refuse("a list has at most %d items", LIST_CAPACITY);
        list->item[list->length++] = i;
        return true;
    }
    return false;
}

/* Four sections have tables. If any of them is to run, the names of those that are not are unknown. */
static void read_tables(struct options *options, char *list)
{
    const bool *runs = options->sections;
    const bool none = !runs[HUGE_INTEGERS] && !runs[MATRICES] && !runs[FUNCTIONS] && !runs[BODIES];
    options->tables.length = options->matrix_tables.length = options->function_tables.length = 0;
    options->body_tables.length = 0;
    while (list) {
        const char *name = strsep(&list, ",");
        bool known = (none || runs[HUGE_INTEGERS]) && add_table(&options->tables, name, huge_table_names, HUGE_TABLES);
        known |=
            (none || runs[MATRICES]) && add_table(&options->matrix_tables, name, matrix_table_names, MATRIX_TABLES);
        known |= (none || runs[FUNCTIONS]) &&
                 add_table(&options->function_tables, name, function_table_names, FUNCTION_TABLES);
        known |= (none || runs[BODIES]) && add_table(&options->body_tables, name, body_table_names, BODY_TABLES);
        if (!known) refuse("--tables: there is no table '%s'", name);
    }
}

static int read_order(const char *text)
{
    return (int)read_number("--order", text, 1, 65536);
}

/* Reads a copy, since other sections may read the same list. */
static void read_huge_bits(uint64_t *bits, const char *list)
{
    char *copy = memcpy(allocate(strlen(list) + 1, 1), list, strlen(list) + 1);
    int length = 0;
    for (char *rest = copy; rest;) {
        if (length == LIST_CAPACITY) refuse("a list has at most %d items", LIST_CAPACITY);
        bits[length++] = (uint64_t)read_size("--bits", strsep(&rest, ","), HUGE_BITS_MIN, HUGE_BITS_MAX);
    }
    free(copy);
}

static int read_mode(const char *text)
{
    for (int i = 0; i < ROUNDINGS; i++)
        if (strcasecmp(text, roundings[i].name) == 0) return i;
    refuse("--modes: there is no rounding mode '%s'", text);
}

static int read_data(const char *text)
{
    for (int i = 0; i < DATA_KINDS; i++)
        if (strcmp(text, data_names[i]) == 0) return i;
    refuse("--data: there is no data '%s'", text);
}

static int read_lanes(const char *text)
{
    const int lanes = (int)read_number("--lanes", text, 0, 32);
    if (lanes & (lanes - 1)) refuse("--lanes: %d is not a power of two", lanes);
    return lanes;
}

static int read_method(const char *text)
{
    for (int i = 0; i < METHODS; i++)
        if (strcmp(text, fpi_method_names[i]) == 0) return i;
    if (strcmp(text, "default") != 0) refuse("--methods: there is no method '%s'", text);
    return -1;
}

static void read_section(struct options *options, const char *text)
{
    bool known = false;
    for (int i = 0; i < SECTIONS; i++)
        if (strcmp(text, section_names[i]) == 0 || strcmp(text, "all") == 0) known = options->sections[i] = true;
    if (!known) refuse("there is no section '%s'", text);
}

static struct list default_bits(enum section section, bool quick)
{
    if (quick) return (struct list){3, {256, 1024, 4096}};
    if (section == LOOPS) return (struct list){10, {64, 128, 256, 512, 1024, 1280, 1536, 2048, 4096, 8192}};
    if (section == LOOP_COMPILES) return (struct list){6, {128, 512, 1024, 1536, 4096, 8192}};
    if (section == BREAK_EVEN || section == FUNCTIONS) return (struct list){4, {128, 256, 1024, 4096}};
    if (section == BODIES) return (struct list){4, {256, 1024, 2048, 4096}};
    if (section == INTEGERS) return (struct list){8, {256, 512, 1024, 2048, 4096, 8192, 16384, 32768}};
    if (section == MATRICES) return (struct list){9, {128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768}};
    return (struct list){11, {64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768, 65536}};
}

struct options parse_options(int argc, char **argv)
{
    static const struct option known[] = {
        {"ops", required_argument, NULL, 'o'},
        {"bits", required_argument, NULL, 'b'},
        {"modes", required_argument, NULL, 'm'},
        {"lanes", required_argument, NULL, 'l'},
        {"methods", required_argument, NULL, 'a'},
        {"data", required_argument, NULL, 'd'},
        {"count", required_argument, NULL, 'n'},
        {"csv", required_argument, NULL, 'c'},
        {"no-mpfr", no_argument, NULL, 'M'},
        {"flint-seconds", required_argument, NULL, 'F'},
        {"quick", no_argument, NULL, 'q'},
        {"help", no_argument, NULL, 'h'},
        {"integer-ops", required_argument, NULL, 'i'},
        {"tables", required_argument, NULL, 't'},
        {"order", required_argument, NULL, 'r'},
        {"functions", required_argument, NULL, 'f'},
        {"bodies", required_argument, NULL, 'B'},
        {"ports", required_argument, NULL, 'P'},
        {"halve", required_argument, NULL, 'H'},
        {0},
    };

    struct options options = {.modes = {1, {0}},
                              .data = {1, {RANDOM}},
                              .methods = {1, {-1}},
                              .lanes = {1, {0}},
                              .flint_seconds = 2,
                              .mpfr = true};
    for (int i = 0; i < OPERATIONS; i++) options.ops.item[options.ops.length++] = i;
    for (int i = 0; i < INTEGER_OPERATIONS; i++) options.integer_ops.item[options.integer_ops.length++] = i;
    for (int i = 0; i < HUGE_TABLES; i++) options.tables.item[options.tables.length++] = i;
    for (int i = 0; i < MATRIX_TABLES; i++) options.matrix_tables.item[options.matrix_tables.length++] = i;
    for (int i = 0; i < TIMED_FUNCTIONS; i++) options.functions.item[options.functions.length++] = i;
    for (int i = 0; i < FUNCTION_TABLES; i++) options.function_tables.item[options.function_tables.length++] = i;
    for (int i = 0; i < PORTS; i++) options.ports.item[options.ports.length++] = i;
    for (int i = 0; i < BODY_TABLES; i++) options.body_tables.item[options.body_tables.length++] = i;

    char *functions_text = NULL;
    char *bits_text = NULL;
    char *tables_text = NULL;
    bool has_section = false;
    for (int key; (key = next_option(argc, argv, known)) != -1;) {
        switch (key) {
        case 'o': options.ops = read_list(optarg, read_operation); break;
        case 'i': options.integer_ops = read_list(optarg, read_integer_operation); break;
        case 'f': functions_text = optarg; break;
        case 'B': options.bodies = read_list(optarg, read_body); break;
        case 'P': options.ports = read_list(optarg, read_port); break;
        case 'H': options.halvings = (int)read_number("--halve", optarg, 0, 30); break;
        case 't': tables_text = optarg; break;
        case 'r': options.orders = read_list(optarg, read_order); break;
        case 'b': bits_text = optarg; break;
        case 'm': options.modes = read_list(optarg, read_mode); break;
        case 'l': options.lanes = read_list(optarg, read_lanes); break;
        case 'a': options.methods = read_list(optarg, read_method); break;
        case 'd': options.data = read_list(optarg, read_data); break;
        case 'n': options.count = read_number("--count", optarg, 1, 1UL << 40); break;
        case 'c': options.csv = optarg; break;
        case 'M': options.mpfr = false; break;
        case 'F': options.flint_seconds = (double)read_number("--flint-seconds", optarg, 0, 86400); break;
        case 'q': options.quick = true; break;
        case OPERAND:
            read_section(&options, optarg);
            has_section = true;
            break;
        default: fputs(help, stdout); exit(EXIT_SUCCESS);
        }
    }
    options.bits_given = bits_text != NULL;
    options.functions_given = functions_text != NULL;
    if (functions_text) options.functions = read_list(functions_text, read_function);
    options.sections[RATES] |= !has_section;
    if (tables_text) read_tables(&options, tables_text);
    if (bits_text && options.sections[HUGE_INTEGERS]) read_huge_bits(options.huge_bits, bits_text);

    bool others = false;
    for (int i = 0; i < HUGE_INTEGERS; i++) others |= options.sections[i];
    const struct list bits = read_list(others ? bits_text : NULL, read_bits);
    for (int i = 0; i < HUGE_INTEGERS; i++)
        options.bits[i] = bits.length ? bits : default_bits((enum section)i, options.quick);
    return options;
}

bool has_function_table(const struct options *options, enum function_table table)
{
    for (int i = 0; i < options->function_tables.length; i++)
        if (options->function_tables.item[i] == (int)table) return options->sections[FUNCTIONS];
    return false;
}

bool on_card(void)
{
    return strcmp(fpa_backend_name(), "cuda") == 0;
}

size_t operand_bytes(const struct options *options)
{
    if (on_card()) return (size_t)256 << 20;
    if (fpi_gpu_driver()) return (size_t)16 << 10; /* the emulator, whose speed means nothing */
    return (size_t)(options->quick ? 1 : 16) << 20;
}

size_t element_count(const struct options *options, fpa_prec_t bits)
{
    if (options->count) return options->count;
    const size_t count = operand_bytes(options) / significand_bytes(bits);
    return on_card() && count < LONG_ARRAY ? LONG_ARRAY : count;
}
