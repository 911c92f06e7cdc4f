#include "gpu/source.h"

#include <stdlib.h>
#include <string.h>

#include "gpu/gpu.h"

static const char *const format_names[FORMATS] = {
    [FORMAT_REAL] = "FORMAT_REAL",     [FORMAT_DOUBLE] = "FORMAT_DOUBLE",   [FORMAT_FLOAT] = "FORMAT_FLOAT",
    [FORMAT_UINT64] = "FORMAT_UINT64", [FORMAT_INT64] = "FORMAT_INT64",     [FORMAT_INT32] = "FORMAT_INT32",
    [FORMAT_WORD] = "FORMAT_WORD",     [FORMAT_INVERSE] = "FORMAT_INVERSE",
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

void fpi_write_opening(FILE *f, const struct plan *plan, const char *parameter)
{
    (void)fprintf(f, "#include \"element.cuh\"\n\n");
    (void)fprintf(f, "using W = Layout<%d, %d, method(%d), access(%d), %d>;\n\n", plan->lanes, plan->limbs,
                  plan->method, plan->access, plan->scratch);
    (void)fprintf(f, "FPA_KERNEL(%d, %d, %s)\n{\n", plan->threads, plan->blocks, parameter);
    (void)fprintf(f, "    Element<W> e(launch.header, %d);\n    if (e.warp_is_idle()) return;\n", plan->threads);
}

fpa_status_t fpi_plain_source(const struct recipe *recipe, char **source)
{
    size_t size = 0;
    FILE *f = open_memstream(source, &size);
    if (!f) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");

    const struct operation *operation = &fpi_operations[recipe->code];
    (void)fprintf(f, "#include \"%s\"\n", operation->file);
    char parameter[32];
    (void)snprintf(parameter, sizeof parameter, "Launch<%d>", 1 + operation->sources);
    fpi_write_opening(f, &recipe->plan, parameter);
    for (int k = 1; k <= operation->sources; k++)
        (void)fprintf(f, "    const auto in%d = e.fetch<%s>(launch.places[%d]);\n", k, format_names[recipe->formats[k]],
                      k);
    (void)fprintf(f, "    e.end_fetches();\n");
    for (int k = 1; k <= operation->sources; k++) (void)fprintf(f, "    const auto v%d = e.unpack(in%d);\n", k, k);
    (void)fprintf(f, "    e.store(launch.places[0], real::%s<W>(e", operation->name);
    for (int k = 1; k <= operation->sources; k++) (void)fprintf(f, ", v%d", k);
    (void)fprintf(f, ", Rounding{launch.header.prec, launch.header.mode}));\n    e.report(launch.header);\n}\n");
    return fpi_close_source(f, source);
}

fpa_status_t fpi_gpu_kernel_source(const char *operation, fpa_prec_t prec, int architecture, char **source)
{
    const struct card card = {.architecture = architecture, .processors = 1, .shared_per_block = 48 << 10};
    for (int code = 0; code < OPCODES; code++) {
        if (strcmp(fpi_operations[code].name, operation) != 0) continue;
        const struct demand demand = {
            .family = fpi_operations[code].family, .bits = prec, .count = SIZE_MAX, .access = ACCESS_STAGED};
        return fpi_plain_source(&(struct recipe){.plan = fpi_plan(&demand, &card), .code = code}, source);
    }
    return FPI_FAIL(FPA_EINVAL, "there is no operation \"%s\"", operation);
}
