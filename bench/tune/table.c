#include "table.h"

#include <errno.h>
#include <string.h>

#include "gpu/runtime/device.h"
#include "harness/fail.h"
#include "integers.h"

/* What the file held before this run. */
static char earlier[1 << 16];

struct row {
    char text[80];
};

static struct row row_of(const struct choice *choice)
{
    static const char *const methods[METHODS] = {[METHOD_EXACT] = "METHOD_EXACT",
                                                 [METHOD_TRUNCATED] = "METHOD_TRUNCATED",
                                                 [METHOD_TENSOR] = "METHOD_TENSOR",
                                                 [METHOD_SAMPLES] = "METHOD_SAMPLES",
                                                 [METHOD_KARATSUBA] = "METHOD_KARATSUBA"};
    struct row row;
    const int length =
        snprintf(row.text, sizeof row.text, "    {%d, %d, %s, %s, %d, %d},", choice->bits, choice->lanes,
                 methods[choice->method], choice->staged ? "true" : "false", choice->threads, choice->blocks);
    snprintf(row.text + length, sizeof row.text - (size_t)length, "%*s", 52 - length, "");
    return row;
}

/* The rest of the row's line in the earlier file, or null. */
static const char *earlier_comment(enum op_family family, const struct row *row)
{
    char name[48];
    snprintf(name, sizeof name, " tuned_%s[]", fpi_family_names[family]);
    const char *table = strstr(earlier, name);
    const char *end = table ? strstr(table, "};") : NULL;
    const char *line = end ? strstr(table, row->text) : NULL;
    return line && line < end ? line + strlen(row->text) : NULL;
}

static void write_kept(FILE *file, enum op_family family, struct choice choice)
{
    /* Its limit on registers was found for another architecture. */
    if (fpi_card()->architecture != fpi_tuned_architecture) choice.blocks = 1;
    const struct row row = row_of(&choice);
    const char *comment = earlier_comment(family, &row);
    if (!comment) comment = "/* kept from the table before */";
    fprintf(file, "%s%.*s\n", row.text, (int)strcspn(comment, "\n"), comment);
}

static void write_measured(FILE *file, const struct candidate *candidate)
{
    const double millions = candidate->rate / 1e6;
    fputs(row_of(&candidate->choice).text, file);
    fprintf(file, millions < 100 ? "/* %.3g */\n" : "/* %.0f */\n", millions);
}

/* A row that does not suit all work is followed by the best that does. The last width has one row. */
static void write_family(FILE *file, enum op_family family, struct search *searches, int count)
{
    fprintf(file, "\nstatic const struct choice tuned_%s[] = {\n", fpi_family_names[family]);
    const struct choice *old = fpi_tuned_tables[family];
    int measured = 0; /* the width of the last such row */
    for (int i = 0; i < count; i++) {
        const struct candidate *best = searches[i].family == family ? winner(&searches[i]) : NULL;
        if (!best) continue;
        for (; old->bits < best->choice.bits; old++)
            if (old->bits > measured) write_kept(file, family, *old);
        write_measured(file, best);
        const struct candidate *other = second_row(&searches[i]);
        if (other) write_measured(file, other);
        measured = best->choice.bits;
    }
    for (bool ended = measured >= FPA_PREC_MAX; !ended; old++) {
        if (old->bits > measured) write_kept(file, family, *old);
        ended = old->bits >= FPA_PREC_MAX;
    }
    fputs("};\n", file);
}

void open_table(const char *path)
{
    FILE *file = fopen(path, "a+");
    if (file) earlier[fread(earlier, 1, sizeof earlier - 1, file)] = '\0';
    if (!file || fclose(file) != 0) fail("cannot write %s: %s", path, strerror(errno));
}

/* The commands, cards and versions of the earlier file, unless this run has measured every row again. */
static void write_earlier_runs(FILE *file, const char *command)
{
    const char *start = strstr(earlier, " *   fpa-tune");
    const char *end = start ? strstr(start, " *\n * A row") : NULL;
    if (end && (strstr(command, "--families") || strstr(command, "--bits")))
        fprintf(file, " * The rows that it did not measure are from:\n%.*s", (int)(end - start), start);
}

void write_table(const char *path, const char *command, struct search *searches, int count)
{
    FILE *file = fopen(path, "w");
    if (!file) fail("cannot write %s: %s", path, strerror(errno));
    const struct card *card = fpi_card();
    fprintf(file,
            "/* clang-format off */\n"
            "/* The tuning table. It is generated, by this command:\n"
            " *   %s\n"
            " * Card: %s, sm_%d, %d processors\n"
            " * Versions: %s\n",
            command, card->name, card->architecture, card->processors, fpi_driver->versions());
    write_earlier_runs(file, command);
    fprintf(
        file,
        " *\n"
        " * A row is a struct choice: bits, lanes, method, staged, threads, blocks. Beside it is its measured rate at\n"
        " * that width, in millions a second, of add, mul, fma, div or sqrt for floats. For integers it is of a whole\n"
        " * product, a division of twice the width, an inverse, a Montgomery product in a recorded chain, or a power "
        "whose\n"
        " * exponent has at most %d bits. A loop takes only lanes and method from its row.\n"
        " * Of two rows for one width, the first is only for work like that which was timed: see plan.h.\n"
        " */\n"
        "enum { TUNED_ARCHITECTURE = %d };\n",
        TUNED_EXPONENT_BITS, card->architecture);
    for (enum op_family family = 0; family < FAMILIES; family++) write_family(file, family, searches, count);
    const bool failed = ferror(file);
    if (fclose(file) != 0 || failed) fail("cannot write %s", path);
}
