/* Writes the statements of a kernel: one block for each op. */
#include <inttypes.h>
#include <string.h>

#include "gpu/jit/writer.h"
#include "ir/control.h"

enum { LARGEST_LITERAL = 4 };

void fpi_write_word(struct writer *w, int64_t word)
{
    *fpi_loop_word(w->source->table, w->list, w->words) = word;
    WRITE(w, "loop_word(launch, %d, %d)", w->list->operand_count, w->words++);
}

void fpi_write_fetch(struct writer *w, int k)
{
    const struct type type = type_of(w, k);
    if (type.format == FORMAT_INTEGER)
        WRITE(w, "e.fetch_integer<%d>", type.size);
    else if (type.format == FORMAT_MODULUS)
        WRITE(w, "e.fetch_modulus<%d, modulus_kind(%d)>", type.size, type.kind);
    else
        WRITE(w, "e.fetch<%s>", fpi_formats[type.format].name);
}

/* Unsigned, since a product may wrap where the sum does not. An array that is reached `by_index` moves by the op's
 * first three sources too. */
static void write_slide(struct writer *w, int k, bool by_index)
{
    WRITE(w, "int64_t(%s", by_index ? "index_offset(s0, s1, s2)" : "0");
    for (int level = 0; level < LEVELS && !w->list->plain; level++) {
        if (w->list->operands[k].slides[level] == 0) continue;
        WRITE(w, " + pass%d * ", level);
        fpi_write_word(w, w->list->operands[k].slides[level]);
    }
    WRITE(w, ")");
}

static void write_load(struct writer *w, int k, bool by_index)
{
    WRITE(w, "e.unpack(");
    fpi_write_fetch(w, k);
    WRITE(w, "(launch.at(%d), ", k);
    write_slide(w, k, by_index);
    WRITE(w, "))");
}

static void write_value(struct writer *w, int k)
{
    if (w->list->plain) {
        WRITE(w, "e.unpack(in%d)", k);
        return;
    }
    const struct operand *operand = &w->list->operands[k];
    const char *format = fpi_formats[operand->format].name;
    if (is_fetched_first(w, k) || operand->role == ROLE_TEMPORARY) {
        WRITE(w, "v%d", k);
    } else if (operand->role == ROLE_ARRAY) {
        write_load(w, k, false);
    } else if (operand->constant + LARGEST_LITERAL <= (uint64_t)2 * LARGEST_LITERAL) {
        WRITE(w, "e.unpack(FetchedNumber<%s>{%" PRIu64 "U})", format, operand->constant);
    } else {
        WRITE(w, "e.unpack(FetchedNumber<%s>{launch.at(%d).constant})", format, k);
    }
}

/* Basic arithmetic reads marked zeros in its own tables, and all else here. */
static void write_source(struct writer *w, const struct op *op, int k)
{
    const struct operation *operation = &fpi_operations[op->code];
    const char type = operation->types[operation->results + k];
    const bool as_stored = type_of(w, fpi_source(op, k)).format != FORMAT_REAL || operation->by_table || type == 's';
    WRITE(w, "const auto &s%d = %s", k,
          as_stored     ? "("
          : type == 'g' ? "as_number(e, marked, "
                        : "as_operand(e, marked, ");
    if (type == 't')
        write_load(w, fpi_source(op, k), true);
    else
        write_value(w, fpi_source(op, k));
    WRITE(w, "); ");
}

/* Of result k. */
static void write_prec(struct writer *w, const struct op *op, int k)
{
    if (w->list->plain)
        WRITE(w, "launch.header.%sprec", k == 0 ? "" : "second_");
    else
        WRITE(w, "%ld", w->list->operands[op->operands[k]].prec);
}

static void write_rounding(struct writer *w, const struct op *op, int k)
{
    WRITE(w, ", Rounding{");
    write_prec(w, op, k);
    if (w->list->plain)
        WRITE(w, ", launch.header.%smode}", k == 0 ? "" : "second_");
    else
        WRITE(w, ", %d}", fpi_mode_of(op->code, op->mode, k));
}

/* The groups past the end keep none of what they compute, so an exponent that the loop writes is not theirs too. */
static enum opcode code_of(const struct writer *w, const struct op *op)
{
    const bool shared = op->code == OP_POWM_SHARED && !w->list->plain;
    return shared && w->list->operands[fpi_source(op, 1)].written ? OP_POWM : op->code;
}

static void write_integer_call(struct writer *w, const struct op *op)
{
    const struct operation *operation = &fpi_operations[code_of(w, op)];
    if (w->inlining == IN_LINE)
        WRITE(w, "integer::%s<W>(e", operation->name);
    else
        WRITE(w, "integer_out_of_line(call_%s, e", operation->name);
    for (int k = 0; k < operation->sources; k++) WRITE(w, ", s%d", k);
    if (operation->table_parts > 0 && operation->secret) WRITE(w, ", e.secret_room(%d)", operation->table_parts);
    if (operation->table_parts > 0 && !operation->secret) WRITE(w, ", e.room");
    WRITE(w, ")");
}

void fpi_write_function_objects(struct writer *w)
{
    bool written[OPCODES] = {0};
    for (int i = 0; i < w->list->op_count && w->inlining != IN_LINE; i++) {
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
    const bool in_line =
        w->inlining == IN_LINE || op->code == OP_COPY || operation->results > 1 || strchr(operation->types, 't');
    const bool fixed = w->inlining == COPY_FOR_EACH_ROUNDING;
    if (in_line) {
        WRITE(w, "real::%s<W>(e", operation->name);
    } else {
        WRITE(w, "out_of_line<W, real::%s<W>, %ld, %d>(e", operation->name,
              fixed ? w->list->operands[op->operands[0]].prec : 0, fixed ? op->mode : 0);
        write_rounding(w, op, 0);
    }
    for (int k = 0; k < operation->sources; k++) WRITE(w, ", s%d", k);
    for (int k = 0; in_line && k < operation->results; k++) write_rounding(w, op, k);
    WRITE(w, ")");
}

/* Result k, from the variable `r` that the operation gave. */
static void write_result(struct writer *w, const struct op *op, int k)
{
    const struct operation *operation = &fpi_operations[op->code];
    const struct type type = type_of(w, op->operands[k]);
    const char *value = operation->results == 1 ? "r" : k == 0 ? "r.first" : "r.second";
    if (type.format == FORMAT_INTEGER) {
        WRITE(w, "integer::fit<%d>(e, %s, ", type.size, value);
        write_prec(w, op, k);
        WRITE(w, ")");
    } else if (fpi_inherits_marks(op->code, k)) {
        WRITE(w, "as_result(e, marked, %s)", value);
    } else {
        WRITE(w, "%s", value);
    }
}

static void write_assignment(struct writer *w, const struct op *op, int k, bool guarded)
{
    const int use = op->operands[k];
    const struct type type = type_of(w, use);
    if (type.format == FORMAT_INTEGER && type.size == 0) return;
    const bool in_memory = !w->list->plain && w->list->operands[use].in_memory;
    if (w->list->plain)
        WRITE(w, "e.store(launch.at(%d), ", use);
    else if (in_memory)
        WRITE(w, "e.store_for_reading(launch.at(%d), ", use);
    else if (guarded)
        WRITE(w, "commit(active%d, v%d, ", w->level, use);
    else
        WRITE(w, "v%d = (", use);
    write_result(w, op, k);
    const bool by_index = fpi_operations[op->code].types[k] == 't';
    if (in_memory || by_index) {
        WRITE(w, ", ");
        write_slide(w, use, by_index);
    }
    if (in_memory) WRITE(w, ", active%d", w->level);
    WRITE(w, "%s); ", w->list->plain && w->source->elementary ? ", 0, decided" : "");
}

static void write_operation(struct writer *w, const struct op *op)
{
    const struct operation *operation = &fpi_operations[op->code];
    const bool guarded = w->may_be_out[w->level] && w->plan->lanes > 1;
    WRITE(w, "{ bool marked = false; ");
    if (!w->list->plain) WRITE(w, "e.options = %u; e.pass = pass%d; ", op->options, w->level);
    for (int k = 0; k < operation->sources; k++) write_source(w, op, k);
    WRITE(w, "%sconst auto r = ", guarded ? "const Environment before = e; " : "");
    (operation->integral ? write_integer_call : write_real_call)(w, op);
    WRITE(w, "; e.flags |= %u; ", op->raises);
    if (w->list->plain && w->source->elementary) WRITE(w, "const bool decided = e.is_decided(launch.header); ");
    for (int k = 0; k < operation->results; k++) write_assignment(w, op, k, guarded);
    if (guarded) WRITE(w, "commit_flags(active%d, e, before); ", w->level);
    WRITE(w, "}\n");
}

void fpi_write_statements(struct writer *w)
{
    for (int i = 0; i < w->list->op_count; i++) {
        const struct op *op = &w->list->ops[i];
        if (op->code == OP_REPEAT) {
            const int level = ++w->level;
            w->may_be_out[level] = w->may_be_out[level - 1] || fpi_has_break(w->list, i + 1);
            WRITE(w, "{ bool active%d = active%d; const uint64_t end%d = ", level, level - 1, level);
            fpi_write_word(w, (int64_t)op->count);
            WRITE(w, "; uint64_t pass%d = 0;\nFPA_ROLLED do {\n", level);
        } else if (op->code == OP_END) {
            WRITE(w, "} while (++pass%d < end%d); }\n", w->level, w->level);
            w->level--;
        } else if (op->code == OP_BREAK_IF) {
            WRITE(w, "active%d &= kind_as_operand(", w->level);
            write_value(w, op->operands[0]);
            WRITE(w, ".kind, %u) == KIND_ZERO%s; ", op->options,
                  w->source->elementary ? " && !(e.flags & UNDECIDED)" : "");
            WRITE(w, "if (!GroupOf<W>::somewhere(active%d)) break;\n", w->level);
        } else {
            write_operation(w, op);
        }
    }
}
