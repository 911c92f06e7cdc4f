#include "gpu/jit/source.h"

#include <stdlib.h>
#include <string.h>

#include "gpu/runtime/hooks.h"

static const char *const format_names[FORMATS] = {
    [FORMAT_REAL] = "FORMAT_REAL",     [FORMAT_DOUBLE] = "FORMAT_DOUBLE",   [FORMAT_FLOAT] = "FORMAT_FLOAT",
    [FORMAT_UINT64] = "FORMAT_UINT64", [FORMAT_INT64] = "FORMAT_INT64",     [FORMAT_INT32] = "FORMAT_INT32",
    [FORMAT_WORD] = "FORMAT_WORD",     [FORMAT_INVERSE] = "FORMAT_INVERSE", [FORMAT_NATURAL] = "FORMAT_NATURAL",
};

const char *fpi_format_name(enum format format)
{
    return format_names[format];
}

fpa_status_t fpi_close_source(FILE *f, char **text)
{
    const bool failed = !f || ferror(f);
    if (f && fclose(f) == 0 && !failed) return FPA_OK;
    if (f) free(*text);
    return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
}

struct type fpi_type_of(const struct operand *operand, const struct plan *plan)
{
    struct type type = {.format = (uint8_t)operand->format};
    if (operand->format == FORMAT_INTEGER) type.size = operand->prec > 32L * plan->lanes * plan->limbs ? 2 : 1;
    if (operand->format == FORMAT_MODULUS) {
        type.kind = (uint8_t)operand->array.storage->modulus_kind;
        type.size = (uint16_t)((operand->prec + 63) / 64 * 2);
    }
    return type;
}

void fpi_write_opening(FILE *f, const struct plan *plan, const char *parameter, bool integers)
{
    (void)fprintf(f, "#include \"launch/%selement.cuh\"\n\n", integers ? "integer_" : "");
    (void)fprintf(f, "using W = Layout<%d, %d, method(%d), access(%d), %d>;\n\n", plan->lanes, plan->limbs,
                  plan->method, plan->access, plan->scratch);
    (void)fprintf(f, "FPA_KERNEL(%d, %d, %s)\n{\n", plan->threads, plan->blocks, parameter);
    (void)fprintf(f, "    %sElement<W> e(launch.header, %d);\n    if (e.warp_is_idle()) return;\n",
                  integers ? "Integer" : "", plan->threads);
}

void fpi_write_fetch(FILE *f, struct type type)
{
    if (type.format == FORMAT_INTEGER)
        (void)fprintf(f, "e.fetch_integer<%d>", type.size);
    else if (type.format == FORMAT_MODULUS)
        (void)fprintf(f, "e.fetch_modulus<%d, modulus_kind(%d)>", type.size, type.kind);
    else
        (void)fprintf(f, "e.fetch<%s>", format_names[type.format]);
}

const char *fpi_operand_opening(enum opcode code, int k, enum format format)
{
    if (format != FORMAT_REAL || fpi_operations[code].by_table || fpi_operations[code].sees_marks >> k & 1) return "(";
    return "as_operand(e, marked, ";
}

void fpi_write_result(FILE *f, enum opcode code, int k, struct type type, const char *bits)
{
    const char *value = !fpi_operations[code].paired ? "r" : k == 0 ? "r.first" : "r.second";
    if (type.format == FORMAT_INTEGER)
        (void)fprintf(f, "integer::fit<%d>(e, %s, %s)", type.size, value, bits);
    else if (type.format == FORMAT_REAL && !fpi_operations[code].drops_marks)
        (void)fprintf(f, "as_result(e, marked, %s)", value);
    else
        (void)fputs(value, f);
}

void fpi_write_room(FILE *f, const struct operation *operation)
{
    if (operation->table_parts == 0) return;
    if (operation->secret)
        (void)fprintf(f, ", e.secret_room(%d)", operation->table_parts);
    else
        (void)fputs(", e.room", f);
}

static void write_plain_call(FILE *f, const struct operation *operation)
{
    (void)fprintf(f, "    const auto r = %s::%s<W>(e", operation->integral ? "integer" : "real", operation->name);
    for (int k = 1; k <= operation->sources; k++) (void)fprintf(f, ", v%d", k);
    if (!operation->integral) (void)fprintf(f, ", Rounding{launch.header.prec, launch.header.mode}");
    if (!operation->integral && operation->paired)
        (void)fprintf(f, ", Rounding{launch.header.second_prec, launch.header.mode}");
    fpi_write_room(f, operation);
    (void)fputs(");\n", f);
    if (operation->route != ON_DEVICE) (void)fprintf(f, "    const bool decided = e.is_decided(launch.header);\n");
}

fpa_status_t fpi_plain_source(const struct recipe *recipe, char **source)
{
    size_t size = 0;
    FILE *f = open_memstream(source, &size);
    if (!f) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");

    const enum opcode code = (enum opcode)recipe->code;
    const struct operation *operation = &fpi_operations[code];
    (void)fprintf(f, "#include \"%s\"\n", operation->file);
    char parameter[32];
    (void)snprintf(parameter, sizeof parameter, "Launch<%d>", fpi_operand_count(code));
    fpi_write_opening(f, &recipe->plan, parameter, operation->integral || recipe->types[1].format == FORMAT_INTEGER);
    for (int k = 1; k <= operation->sources; k++) {
        (void)fprintf(f, "    const auto in%d = ", k);
        fpi_write_fetch(f, recipe->types[k]);
        (void)fprintf(f, "(launch.places[%d]);\n", k);
    }
    (void)fprintf(f, "    e.end_fetches();\n    bool marked = false;\n");
    for (int k = 1; k <= operation->sources; k++)
        (void)fprintf(f, "    const auto v%d = %se.unpack(in%d));\n", k,
                      fpi_operand_opening(code, k - 1, (enum format)recipe->types[k].format), k);
    write_plain_call(f, operation);
    for (int k = 0; k < fpi_operand_count(code); k++) {
        if (!fpi_is_result(code, k) || recipe->types[k].format == FORMAT_NOTHING) continue;
        (void)fprintf(f, "    e.store(launch.places[%d], ", k);
        fpi_write_result(f, code, k, recipe->types[k], k == 0 ? "launch.header.prec" : "launch.header.second_prec");
        (void)fprintf(f, "%s);\n", operation->route != ON_DEVICE ? ", 0, decided" : "");
    }
    if (operation->secret) (void)fputs("    e.wipe_shared_memory();\n", f);
    (void)fprintf(f, "    e.report(launch.header);\n}\n");
    return fpi_close_source(f, source);
}

fpa_status_t fpi_gpu_kernel_source(const char *operation, fpa_prec_t prec, int architecture, char **source)
{
    const struct card card = {.architecture = architecture, .processors = 1, .shared_per_block = 48 << 10};
    for (int code = 0; code < OPCODES; code++) {
        if (fpi_operations[code].integral || !fpi_operations[code].file ||
            strcmp(fpi_operations[code].name, operation) != 0)
            continue;
        const bool elementary = fpi_operations[code].route != ON_DEVICE;
        const struct demand demand = {.family = fpi_operations[code].family,
                                      .bits = prec + fpi_operations[code].guard_bits,
                                      .count = SIZE_MAX,
                                      .access = elementary ? ACCESS_ROW : ACCESS_STAGED,
                                      .digits = elementary,
                                      .elementary = elementary};
        return fpi_plain_source(&(struct recipe){.plan = fpi_plan(&demand, &card), .code = code}, source);
    }
    return FPI_FAIL(FPA_EINVAL, "there is no operation \"%s\"", operation);
}
