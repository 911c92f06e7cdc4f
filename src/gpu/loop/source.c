/* Writes a recorded loop's kernel. Precisions and modes are constants in it. Counts, slides and all but the smallest
 * machine numbers come with the launch, so that loops which differ only in those share a kernel. */
#include "gpu/loop/source.h"

#include <inttypes.h>
#include <stdlib.h>

#include "gpu/jit/source.h"

/* Past this many arrays, or beside an exponentiation, those that are only read are fetched at each use, and not kept.
 */
enum { MOST_KEPT = 12, LARGEST_LITERAL = 4 };

struct writer {
    FILE *f;
    const struct op_list *list;
    const struct loop_plan *plan;
    struct loop_source *source;
    int words;
    bool keeps_sources;
    int level;
    bool may_be_out[LEVELS]; /* a group may have left this loop or one around it, while its warp goes on */
};

#define WRITE(w, ...) ((void)fprintf((w)->f, __VA_ARGS__))

static int64_t *next_word(const struct writer *w)
{
    struct place *place = &w->source->table[w->list->operand_count + w->words / 2];
    return w->words % 2 ? &place->col_step : &place->row_step;
}

static void write_word(struct writer *w, int64_t word)
{
    *next_word(w) = word;
    WRITE(w, "loop_word(launch, %d, %d)", w->list->operand_count, w->words++);
}

static bool is_kept(const struct writer *w, int k)
{
    const struct operand *operand = &w->list->operands[k];
    return operand->array.storage && !fpi_is_temporary(operand) && !operand->in_memory &&
           (operand->written || w->keeps_sources);
}

/* Unsigned, since a product may wrap where the sum does not. */
static void write_slide(struct writer *w, int k)
{
    WRITE(w, "int64_t(0");
    for (int level = 0; level < LEVELS; level++) {
        if (w->list->operands[k].slides[level] == 0) continue;
        WRITE(w, " + pass%d * ", level);
        write_word(w, w->list->operands[k].slides[level]);
    }
    WRITE(w, ")");
}

static struct type type_of(const struct writer *w, int k)
{
    return fpi_type_of(&w->list->operands[k], &w->plan->plan);
}

static void write_value(struct writer *w, int k)
{
    const struct operand *operand = &w->list->operands[k];
    const char *format = fpi_format_name(operand->format);
    if (is_kept(w, k) || fpi_is_temporary(operand)) {
        WRITE(w, "v%d", k);
    } else if (operand->array.storage) {
        WRITE(w, "e.unpack(");
        fpi_write_fetch(w->f, type_of(w, k));
        WRITE(w, "(launch.at(%d), ", k);
        write_slide(w, k);
        WRITE(w, "))");
    } else if (operand->constant + LARGEST_LITERAL <= (uint64_t)2 * LARGEST_LITERAL) {
        WRITE(w, "e.unpack(FetchedNumber<%s>{%" PRIu64 "U})", format, operand->constant);
    } else {
        WRITE(w, "e.unpack(FetchedNumber<%s>{launch.at(%d).constant})", format, k);
    }
}

/* The groups past the end keep none of what they compute, so an exponent that the loop writes is not theirs too. */
static enum opcode code_of(const struct writer *w, const struct op *op)
{
    return op->code == OP_POWM_SHARED && w->list->operands[op->source[1]].written ? OP_POWM : op->code;
}

/* Out of line, these go by way of a function object for each operation. */
static void write_integer_call(struct writer *w, const struct op *op)
{
    const struct operation *operation = &fpi_operations[code_of(w, op)];
    if (w->plan->inlining == IN_LINE)
        WRITE(w, "integer::%s<W>(e", operation->name);
    else
        WRITE(w, "integer_out_of_line(call_%s, e", operation->name);
    for (int k = 0; k < operation->sources; k++) WRITE(w, ", s%d", k);
    fpi_write_room(w->f, operation);
    WRITE(w, ")");
}

static void write_function_objects(struct writer *w)
{
    bool written[OPCODES] = {0};
    for (int i = 0; i < w->list->op_count && w->plan->inlining != IN_LINE; i++) {
        const enum opcode code = code_of(w, &w->list->ops[i]);
        const char *name = fpi_operations[code].name;
        if (fpi_operations[code].integral && !written[code])
            WRITE(w, "const auto call_%s = [](auto &...all) { return integer::%s<W>(all...); };\n", name, name);
        written[code] = true;
    }
}

static void write_real_call(struct writer *w, const struct op *op)
{
    const struct operation *operation = &fpi_operations[op->code];
    const fpa_prec_t prec = w->list->operands[op->result].prec;
    const bool in_line = w->plan->inlining == IN_LINE || op->code == OP_COPY || operation->paired;
    const bool fixed = w->plan->inlining == COPY_FOR_EACH_ROUNDING;
    if (in_line)
        WRITE(w, "real::%s<W>(e", operation->name);
    else
        WRITE(w, "out_of_line<W, real::%s<W>, %ld, %d>(e, {%ld, %d}", operation->name, fixed ? prec : 0,
              fixed ? op->mode : 0, prec, op->mode);
    for (int k = 0; k < operation->sources; k++) WRITE(w, ", s%d", k);
    if (in_line) WRITE(w, ", {%ld, %d}", prec, op->mode);
    if (operation->paired) WRITE(w, ", {%ld, %d}", w->list->operands[op->second].prec, op->mode);
    WRITE(w, ")");
}

/* Keeps the result that is operand k of the op. */
static void write_assignment(struct writer *w, const struct op *op, int k, bool guarded)
{
    const int use = fpi_use(op, k);
    const struct operand *operand = &w->list->operands[use];
    if (operand->format == FORMAT_NOTHING) return;
    char bits[24];
    (void)snprintf(bits, sizeof bits, "%ld", operand->prec);
    if (operand->in_memory)
        WRITE(w, "e.store_for_reading(launch.at(%d), ", use);
    else if (guarded)
        WRITE(w, "commit(active%d, v%d, ", w->level, use);
    else
        WRITE(w, "v%d = (", use);
    fpi_write_result(w->f, op->code, k, type_of(w, use), bits);
    if (operand->in_memory) {
        WRITE(w, ", ");
        write_slide(w, use);
        WRITE(w, ", active%d", w->level);
    }
    WRITE(w, "); ");
}

static void write_operation(struct writer *w, const struct op *op)
{
    const bool guarded = w->may_be_out[w->level] && w->plan->plan.lanes > 1;
    WRITE(w, "{ e.options = %u; e.pass = pass%d; bool marked = false; ", op->options, w->level);
    for (int k = 0; k < fpi_operations[op->code].sources; k++) {
        WRITE(w, "const auto &s%d = %s", k, fpi_operand_opening(op->code, k, w->list->operands[op->source[k]].format));
        write_value(w, op->source[k]);
        WRITE(w, "); ");
    }
    WRITE(w, "%sconst auto r = ", guarded ? "const Environment before = e; " : "");
    (fpi_operations[op->code].integral ? write_integer_call : write_real_call)(w, op);
    WRITE(w, "; e.flags |= %u; ", op->raises);
    for (int k = 0; k < fpi_operand_count(op->code); k++)
        if (fpi_is_result(op->code, k)) write_assignment(w, op, k, guarded);
    if (guarded) WRITE(w, "commit_flags(active%d, e, before); ", w->level);
    WRITE(w, "}\n");
}

static void write_body(struct writer *w)
{
    for (int i = 0; i < w->list->op_count; i++) {
        const struct op *op = &w->list->ops[i];
        if (op->code == OP_REPEAT) {
            const int level = ++w->level;
            w->may_be_out[level] = w->may_be_out[level - 1] || fpi_has_break(w->list, i + 1);
            WRITE(w, "{ bool active%d = active%d; const uint64_t end%d = ", level, level - 1, level);
            write_word(w, (int64_t)op->count);
            WRITE(w, "; uint64_t pass%d = 0;\nFPA_ROLLED do {\n", level);
        } else if (op->code == OP_END) {
            WRITE(w, "} while (++pass%d < end%d); }\n", w->level, w->level);
            w->level--;
        } else if (op->code == OP_BREAK_IF) {
            WRITE(w, "active%d &= kind_as_operand(", w->level);
            write_value(w, op->source[0]);
            WRITE(w, ".kind, %u) == KIND_ZERO%s; ", op->options,
                  w->plan->elementary ? " && !(e.flags & UNDECIDED)" : "");
            WRITE(w, "if (!GroupOf<W>::somewhere(active%d)) break;\n", w->level);
        } else {
            write_operation(w, op);
        }
    }
}

static void write_loads(struct writer *w)
{
    const struct op_list *list = w->list;
    for (int k = 0; k < list->operand_count; k++) {
        if (!is_kept(w, k)) continue;
        WRITE(w, "const auto in%d = ", k);
        fpi_write_fetch(w->f, type_of(w, k));
        WRITE(w, "(launch.at(%d));\n", k);
    }
    WRITE(w, "e.end_fetches();\n");
    for (int k = 0; k < list->operand_count; k++)
        if (is_kept(w, k)) WRITE(w, "auto v%d = e.unpack(in%d);\n", k, k);
}

static void write_kernel(struct writer *w)
{
    const struct op_list *list = w->list;
    bool included[OPCODES] = {0};
    WRITE(w, "#include \"launch/loop.cuh\"\n");
    for (int i = 0; i < list->op_count; i++) {
        if (!included[list->ops[i].code]) WRITE(w, "#include \"%s\"\n", fpi_operations[list->ops[i].code].file);
        included[list->ops[i].code] = true;
    }
    char parameter[32] = "FarLaunch";
    if (w->source->places <= NEAR_PLACES)
        (void)snprintf(parameter, sizeof parameter, "NearLaunch<%d>", w->source->places);
    fpi_write_opening(w->f, &w->plan->plan, parameter, w->plan->integers);
    write_function_objects(w);
    write_loads(w);

    WRITE(w, "bool active0 = %s;\n", w->source->breaks ? "resumes(e, launch.loop)" : "e.is_live()");
    WRITE(w, "uint64_t pass0 = launch.loop.first_pass;\n");
    WRITE(w, "if (%s) {\nFPA_ROLLED do {\n", w->source->breaks ? "GroupOf<W>::somewhere(active0)" : "true");
    for (int k = 0; k < list->operand_count; k++) {
        if (!fpi_is_temporary(&list->operands[k])) continue;
        if (list->operands[k].format == FORMAT_REAL) WRITE(w, "Real<W> v%d = unwritten<W>();\n", k);
        if (list->operands[k].format == FORMAT_INTEGER) WRITE(w, "Integer<W, %d> v%d = {};\n", type_of(w, k).size, k);
    }
    write_body(w);
    WRITE(w, "} while (++pass0 < launch.loop.end_pass); }\n");

    if (w->plan->elementary) WRITE(w, "const bool decided = e.is_decided(launch.header); active0 &= decided;\n");

    /* A ternary value that is not kept is then not computed either. */
    for (int k = 0; k < list->operand_count; k++) {
        if (!is_kept(w, k) || !list->operands[k].written) continue;
        if (list->operands[k].format == FORMAT_REAL && !list->operands[k].array.storage->ternary)
            WRITE(w, "v%d.ternary = 0; ", k);
        WRITE(w, "e.store(launch.at(%d), v%d%s);\n", k, k, w->plan->elementary ? ", 0, decided" : "");
    }
    if (fpi_has_secrets(list)) WRITE(w, "e.wipe_shared_memory();\n");
    if (included[OP_RECOMBINE]) {
        w->source->wrong = next_word(w);
        WRITE(w, "integer::report_wrong_coefficient(e, ");
        write_word(w, 0);
        WRITE(w, ");\n");
    }
    WRITE(w, "%se.report(launch.header);\n}\n", w->source->breaks ? "remember(e, launch.loop, active0);\n" : "");
}

static int count_words(const struct op_list *list)
{
    int words = 0;
    for (int i = 0; i < list->op_count; i++) {
        const struct op *op = &list->ops[i];
        words += op->code == OP_REPEAT || op->code == OP_RECOMBINE;
        for (int k = 0; k < fpi_operand_count(op->code); k++) {
            const int use = fpi_use(op, k);
            for (int level = 0; use != NO_OPERAND && level < LEVELS; level++)
                words += list->operands[use].slides[level] != 0;
        }
    }
    return words;
}

fpa_status_t fpi_loop_source(const struct op_list *list, const struct loop_plan *plan, struct loop_source *source)
{
    *source = (struct loop_source){.places = list->operand_count + (count_words(list) + 1) / 2,
                                   .breaks = fpi_has_break(list, 0) || plan->elementary};
    source->table = calloc((size_t)source->places, sizeof *source->table);
    if (!source->table) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    int arrays = 0;
    for (int k = 0; k < list->operand_count; k++) arrays += list->operands[k].array.storage != NULL;

    size_t size = 0;
    struct writer w = {.f = open_memstream(&source->text, &size),
                       .list = list,
                       .plan = plan,
                       .source = source,
                       .keeps_sources = (arrays <= MOST_KEPT && plan->table.plain + plan->table.secret == 0) ||
                                        plan->plan.access == ACCESS_STAGED,
                       .may_be_out = {source->breaks}};
    if (w.f) write_kernel(&w);
    const fpa_status_t status = fpi_close_source(w.f, &source->text);
    if (status != FPA_OK) free(source->table);
    return status;
}
