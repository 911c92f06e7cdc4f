/* Writes the frame of a kernel: its parameter, its loads, and for a recording the outer loop and the stores. */
#include "gpu/jit/source.h"

#include <stdlib.h>
#include <string.h>

#include "gpu/jit/writer.h"
#include "gpu/runtime/hooks.h"
#include "ir/control.h"

/* Past this many arrays, or beside an exponentiation, those that a loop only reads are fetched at each use. So they are
 * past this many limbs in a lane, beside products in blocks. */
enum { MOST_KEPT = 12, MOST_KEPT_LIMBS = 200 };

struct type fpi_type_of(const struct operand *operand, const struct plan *plan)
{
    struct type type = {.format = (uint8_t)operand->format};
    if (operand->format == FORMAT_INTEGER && operand->role != ROLE_UNWANTED)
        type.size = operand->prec > 32L * plan->lanes * plan->limbs ? 2 : 1;
    if (operand->format == FORMAT_MODULUS) {
        type.kind = (uint8_t)operand->array.storage->modulus_kind;
        type.size = (uint16_t)((operand->prec + 63) / 64 * 2);
    }
    return type;
}

/* All up to the first statement. */
static void write_opening(struct writer *w)
{
    const struct op_list *list = w->list;
    const struct plan *plan = w->plan;
    bool included[OPCODES] = {0};
    bool integers = false;
    if (!list->plain) WRITE(w, "#include \"launch/loop.cuh\"\n");
    for (const struct op *op = list->ops; op < list->ops + list->op_count; op++) {
        if (!included[op->code]) WRITE(w, "#include \"%s\"\n", fpi_operations[op->code].file);
        included[op->code] = true;
        integers |= strpbrk(fpi_operations[op->code].types, "zZ") != NULL;
    }
    WRITE(w, "#include \"launch/%selement.cuh\"\n\n", integers ? "integer_" : "");
    WRITE(w, "using namespace fpa;\nusing W = Layout<%d, %d, method(%d), access(%d), %d>;\n\n", plan->lanes,
          plan->limbs, plan->method, plan->access, plan->scratch);
    WRITE(w, "FPA_KERNEL(%d, %d, ", plan->threads, plan->blocks);
    if (w->source->places > NEAR_PLACES)
        WRITE(w, "FarLaunch");
    else
        WRITE(w, "%sLaunch<%d>", list->plain ? "" : "Near", w->source->places);
    WRITE(w, ")\n{\n%sElement<W> e(launch.header, %d);\nif (e.warp_is_idle()) return;\n", integers ? "Integer" : "",
          plan->threads);
}

static void write_fetches(struct writer *w)
{
    for (int k = 0; k < w->list->operand_count; k++) {
        if (!is_fetched_first(w, k)) continue;
        WRITE(w, "const auto in%d = ", k);
        fpi_write_fetch(w, k);
        WRITE(w, "(launch.at(%d));\n", k);
    }
    WRITE(w, "e.end_fetches();\n");
}

static void write_outer_loop(struct writer *w)
{
    const struct op_list *list = w->list;
    for (int k = 0; k < list->operand_count; k++)
        if (is_fetched_first(w, k)) WRITE(w, "auto v%d = e.unpack(in%d);\n", k, k);
    WRITE(w, "bool active0 = %s;\n", w->source->breaks ? "resumes(e, launch.loop)" : "e.is_live()");
    WRITE(w, "uint64_t pass0 = launch.loop.first_pass;\n");
    WRITE(w, "if (%s) {\nFPA_ROLLED do {\n", w->source->breaks ? "GroupOf<W>::somewhere(active0)" : "true");
    for (int k = 0; k < list->operand_count; k++) {
        if (list->operands[k].role != ROLE_TEMPORARY) continue;
        if (list->operands[k].format == FORMAT_REAL) WRITE(w, "Real<W> v%d = unwritten<W>();\n", k);
        if (list->operands[k].format == FORMAT_INTEGER) WRITE(w, "Integer<W, %d> v%d = {};\n", type_of(w, k).size, k);
    }
    fpi_write_statements(w);
    WRITE(w, "} while (++pass0 < launch.loop.end_pass); }\n");

    if (w->source->elementary) WRITE(w, "const bool decided = e.is_decided(launch.header); active0 &= decided;\n");

    /* A ternary value that is not kept is then not computed either. */
    for (int k = 0; k < list->operand_count; k++) {
        if (!is_fetched_first(w, k) || !list->operands[k].written) continue;
        if (list->operands[k].format == FORMAT_REAL && !list->operands[k].array.storage->ternary)
            WRITE(w, "v%d.ternary = 0; ", k);
        WRITE(w, "e.store(launch.at(%d), v%d%s);\n", k, k, w->source->elementary ? ", 0, decided" : "");
    }
}

static fpa_status_t write_kernel(struct writer *w)
{
    size_t size = 0;
    w->f = open_memstream(&w->source->text, &size);
    if (!w->f) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    write_opening(w);
    fpi_write_function_objects(w);
    write_fetches(w);
    (w->list->plain ? fpi_write_statements : write_outer_loop)(w);
    if (fpi_has_secrets(w->list)) WRITE(w, "e.wipe_shared_memory();\n");
    if (w->source->wrong_word >= 0) {
        w->source->wrong_word = w->words;
        WRITE(w, "integer::report_wrong_coefficient(e, ");
        fpi_write_word(w, 0);
        WRITE(w, ");\n");
    }
    if (w->list->plain) WRITE(w, "e.report_rare(launch.header);\n");
    WRITE(w, "%se.report(launch.header);\n}\n", w->source->breaks ? "remember(e, launch.loop, active0);\n" : "");

    const bool failed = ferror(w->f);
    if (fclose(w->f) == 0 && !failed) return FPA_OK;
    free(w->source->text);
    return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
}

fpa_status_t fpi_plain_source(const struct recipe *recipe, char **source)
{
    const struct op op = fpi_plain_op((enum opcode)recipe->code, FPA_RNDN);
    const struct op_list list = {.operand_count = fpi_operand_count(op.code), .op_count = 1, .ops = &op, .plain = true};
    struct loop_source made = {
        .places = list.operand_count, .wrong_word = -1, .elementary = fpi_operations[op.code].route != ON_DEVICE};
    FPI_TRY(write_kernel(&(struct writer){NULL, &list, &recipe->plan, recipe->types, .source = &made}));
    *source = made.text;
    return FPA_OK;
}

void fpi_grid_call(const struct grid_recipe *recipe, char *call, size_t size)
{
    _Static_assert(MOST_ARGUMENTS == 10, "each is listed");
    const int *a = recipe->arguments;
    (void)snprintf(call, size, recipe->call, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9]);
}

void fpi_name_kernel(char *name, size_t size, const char *job, const struct plan *plan)
{
    (void)snprintf(name, size, "%s (up to %d bits, %d lane%s%s)", job, 32 * plan->lanes * plan->limbs, plan->lanes,
                   plan->lanes == 1 ? "" : "s", plan->access == ACCESS_GRID ? ", two axes" : "");
}

fpa_status_t fpi_grid_source(const struct grid_recipe *recipe, char **source)
{
    char call[160];
    fpi_grid_call(recipe, call, sizeof call);
    if (asprintf(source, "#include \"%s\"\n\nusing namespace fpa;\nFPA_KERNEL(%d, %d, %s)\n{\n    %s(launch);\n}\n",
                 recipe->file, recipe->most_threads, recipe->resident, recipe->parameter, call) >= 0)
        return FPA_OK;
    return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
}

static int count_words(const struct op_list *list)
{
    int words = 0;
    for (const struct op *op = list->ops; op < list->ops + list->op_count; op++) {
        words += op->code == OP_REPEAT || op->code == OP_RECOMBINE;
        for (int k = 0; k < fpi_operand_count(op->code); k++)
            for (int level = 0; level < LEVELS; level++) words += list->operands[op->operands[k]].slides[level] != 0;
    }
    return words;
}

fpa_status_t fpi_loop_source(const struct op_list *list, const struct plan *plan, enum inlining inlining,
                             struct loop_source *source)
{
    *source = (struct loop_source){.places = list->operand_count + (count_words(list) + 1) / 2, .wrong_word = -1};
    bool has_powers = false;
    for (const struct op *op = list->ops; op < list->ops + list->op_count; op++) {
        source->elementary |= fpi_operations[op->code].route != ON_DEVICE;
        has_powers |= fpi_operations[op->code].table_parts > 0;
        if (op->code == OP_RECOMBINE) source->wrong_word = 0;
    }
    source->breaks = source->elementary || fpi_has_break(list, 0);
    int arrays = 0;
    for (int k = 0; k < list->operand_count; k++) arrays += list->operands[k].role != ROLE_CONSTANT;
    const bool has_room =
        arrays <= MOST_KEPT && !has_powers && !(fpi_is_in_blocks(plan) && arrays * plan->limbs > MOST_KEPT_LIMBS);

    source->table = calloc((size_t)source->places, sizeof *source->table);
    if (!source->table) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    const fpa_status_t status =
        write_kernel(&(struct writer){.list = list,
                                      .plan = plan,
                                      .source = source,
                                      .inlining = inlining,
                                      .keeps_sources = has_room || plan->access == ACCESS_STAGED,
                                      .may_be_out = {source->breaks}});
    if (status != FPA_OK) free(source->table);
    return status;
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
                                      .bits = fpi_working_bits((enum opcode)code, prec),
                                      .count = SIZE_MAX,
                                      .access = elementary ? ACCESS_ROW : ACCESS_STAGED,
                                      .digits = elementary,
                                      .elementary = elementary,
                                      .lone = fpi_is_lone((enum opcode)code, fpi_operations[code].family)};
        struct recipe recipe = {.plan = fpi_plan(&demand, &card), .code = code};
        for (int k = 0; k < MAX_OPERANDS && fpi_operations[code].types[k]; k++)
            if (fpi_operations[code].types[k] == 'w') recipe.types[k].format = FORMAT_WORD;
        return fpi_plain_source(&recipe, source);
    }
    return FPI_FAIL(FPA_EINVAL, "there is no operation \"%s\"", operation);
}
