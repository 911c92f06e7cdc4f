/* Around the translated body go its settings, a macro for each of MPFR's calls that it makes, and the kernel. */
#include "gpu/body/source.h"

#include <stdlib.h>

#include "core/parallel.h"
#include "gpu/body/calls.h"

#define WRITE(...) ((void)fprintf(f, __VA_ARGS__))

/* The compiler makes some 1500 instructions a second. An elementary function takes all of these. */
enum { IN_LINE_INSTRUCTIONS = 8000 };

/* What it takes to fetch and pass the operands of an operation that is out of line. */
enum { CALL_INSTRUCTIONS = 60, CALL_INSTRUCTIONS_A_LIMB = 5 };

/* For each row of the table of operations, how many calls of it the body has. */
struct sites {
    long of[OPCODES];
    bool fit_in_line, compact, sets_range;
};

static struct sites count_sites(const struct translation *body, const struct plan *plan)
{
    struct sites sites = {0};
    long size = 0, all = 0;
    for (int i = 0; i < body->call_count; i++) {
        const struct device_call *call = fpi_device_call(body, i);
        sites.sets_range |= call && call->sets_range;
        if (!call || call->code >= OPCODES) continue;
        sites.of[call->code] += body->calls[i].sites > 0 ? body->calls[i].sites : 1;
        all += body->calls[i].sites;
        size += (long)body->calls[i].sites * fpi_code_size((enum opcode)call->code, plan);
        if (fpi_operations[call->code].route != ON_DEVICE) size += IN_LINE_INSTRUCTIONS;
    }
    sites.fit_in_line = size <= IN_LINE_INSTRUCTIONS;
    sites.compact = all * (CALL_INSTRUCTIONS + CALL_INSTRUCTIONS_A_LIMB * plan->limbs) > IN_LINE_INSTRUCTIONS;
    return sites;
}

/* Some versions of MPFR raise no inexact flag in mpfr_prec_round, short of an overflow. */
static unsigned is_prec_round_quiet(void *unused, size_t first, size_t end)
{
    (void)unused, (void)first, (void)end;
    mpfr_t x;
    mpfr_init2(x, 3);
    mpfr_set_ui(x, 5, MPFR_RNDN);
    mpfr_clear_inexflag();
    mpfr_prec_round(x, 2, MPFR_RNDN);
    mpfr_clear(x);
    return !mpfr_inexflag_p();
}

static void write_settings(FILE *f, const struct body_settings *s, bool compact, bool sets_range)
{
    const struct plan *plan = &s->plan;
    unsigned written = 0, data = 0;
    bool has_slots = false;
    WRITE(
        "struct Settings {\nusing W = Layout<%d, %d, method(%d), ACCESS_ROW, %d>;\nusing Run = body::Run<Settings>;\n",
        plan->lanes, plan->limbs, plan->method, plan->scratch);
    WRITE("static FPA_DEVICE int precision(int k) { return ");
    for (int k = 0; k < s->argument_count; k++) {
        const struct argument_settings *argument = &s->arguments[k];
        if (argument->prec > 0) WRITE("k == %d ? %d : ", k, argument->prec);
        has_slots |= argument->prec == 0;
        written |= (unsigned)argument->written << k;
        data |= (unsigned)(argument->form >= FORM_DATA && argument->prec < 0) << k;
    }
    WRITE("%d; }\n", !has_slots);
    WRITE("static constexpr int THREADS = %d, PRECISION = %d, ONLY_PRECISION = %d, ARGUMENTS = %d;\n", plan->threads,
          s->precision, s->only_precision, s->argument_count);
    WRITE("static constexpr uint32_t WRITTEN = %u, DATA = %u, ARENA_BYTES = %d, FRAME_BYTES = %d;\n", written, data,
          s->arena_bytes, s->frame_bytes);
    WRITE("static constexpr int STACK_BYTES = %d;\n", s->stack_bytes);
    WRITE("static constexpr bool COMPACT = %d, PREC_ROUND_IS_QUIET = %u;\n", compact,
          fpi_parallel(1, 0, is_prec_round_quiet, NULL));
    WRITE("static constexpr bool SURVEY = %d, CHECKS_INDICES = %d, HAS_RANGE = %d, SETS_RANGE = %d, HAS_SLOTS = "
          "%d;\n};\n",
          s->survey, s->checks_indices, s->has_range || sets_range, sets_range, has_slots);
}

static const char *zero_rule_of(int code)
{
    if (code == OP_MUL || code == OP_SQR || code == OP_MUL_SHORT || code == OP_SCALE) return "AS_PRODUCT";
    return code == OP_ADD ? "AS_SUM" : "NO_RULE";
}

static void write_operations(FILE *f, const struct sites *sites, const struct body_settings *s)
{
    for (int code = 0; code < OPCODES; code++) {
        if (!sites->of[code]) continue;
        const struct operation *operation = &fpi_operations[code];
        const bool basic = operation->route == ON_DEVICE && operation->guard_bits == 0;
        WRITE("struct op_%d { static constexpr bool IN_LINE = %d, NARROWS = %d;\n", code, basic && sites->fit_in_line,
              basic && s->narrows);
        WRITE("static constexpr auto ZEROS = body::%s;\n", zero_rule_of(code));
        WRITE("template <class V, class... A> static FPA_DEVICE auto run(Environment &env, const A &...a) ");
        WRITE(s->survey ? "{ return 0; } };\n" : "{ return real::%s<V>(env, a...); } };\n", operation->name);
    }
    WRITE("using op_%d = void;\nusing op_%d = body::Rounded;\n", NO_OPERATION, ROUNDS_CONSTANT);
}

static void write_calls(FILE *f, const struct translation *body, bool compact)
{
    for (int i = 0; i < body->call_count; i++) {
        const struct device_call *call = fpi_device_call(body, i);
        WRITE("#define %s ", body->calls[i].name);
        if (call && compact && call->code != NO_OPERATION)
            WRITE("fpa::body::OutOfLine<fpa::body::%s<fpa::Settings, fpa::op_%d>::%s>::call\n", call->group, call->code,
                  call->form);
        else if (call)
            WRITE("fpa::body::%s<fpa::Settings, fpa::op_%d>::%s\n", call->group, call->code, call->form);
        else
            WRITE("fpa::body::Missing<fpa::Settings, %d>{}\n", i);
    }
}

static void write_argument(FILE *f, const struct body_settings *s, const struct argument_settings *argument)
{
    const int k = argument->same_as;
    if (argument->form <= FORM_UNSIGNED && argument->is_fixed)
        WRITE(", %dL", s->precision_argument);
    else if (argument->form == FORM_SIGNED || argument->form == FORM_UNSIGNED)
        WRITE(", (%slong)launch.operands[%d].count", argument->form == FORM_SIGNED ? "" : "unsigned ", k);
    else if (argument->form == FORM_DOUBLE)
        WRITE(", fpa::ptx::bits_to_double(launch.operands[%d].count)", k);
    else if (argument->form == FORM_RECORD)
        WRITE(", user::Run::Record{launch.operands[%d].values}", k);
    else if (argument->is_fixed)
        WRITE(", user::Run::Pointer{nullptr}");
    else if (argument->prec >= 0)
        WRITE(", user::Run::floats(%d)", k);
    else
        WRITE(", user::Run::Pointer{launch.operands[%d].values}", k);
}

static void write_kernel(FILE *f, const struct translation *body, const struct body_settings *s)
{
    WRITE("FPA_KERNEL(%d, %d, fpa::body_launch)\n{\nfpa::ptx::Quad arena[%d];\n", s->plan.threads, s->plan.blocks,
          s->arena_bytes > 0 ? s->arena_bytes / 16 : 1);
    WRITE("if (!user::Run::begin(launch, arena)) return;\n");
    WRITE("user::%s((unsigned long)fpa::body::State<fpa::Settings>::iteration()", body->entry);
    for (int k = 0; k < s->argument_count; k++) write_argument(f, s, &s->arguments[k]);
    WRITE(");\nfpa::body::State<fpa::Settings>::finish();\n}\n");
}

fpa_status_t fpi_body_source(const struct translation *body, const struct body_settings *settings, char **source)
{
    size_t size = 0;
    FILE *f = open_memstream(source, &size);
    if (!f) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    const struct sites sites = count_sites(body, &settings->plan);
    WRITE("#include \"body/run.cuh\"\n#include \"body/dialect.cuh\"\n");
    for (int code = 0; code < OPCODES && !settings->survey; code++)
        if (sites.of[code]) WRITE("#include \"%s\"\n", fpi_operations[code].file);
    WRITE("namespace fpa {\n");
    write_settings(f, settings, sites.compact, sites.sets_range);
    write_operations(f, &sites, settings);
    WRITE("}\n");
    write_calls(f, body, sites.compact);
    WRITE("namespace user {\nusing namespace fpa::body::c;\nFPA_BODY_NAMES(fpa::Settings)\n%s\n}\n", body->text);
    write_kernel(f, body, settings);

    const bool failed = ferror(f);
    if (fclose(f) == 0 && !failed) return FPA_OK;
    free(*source);
    return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
}
