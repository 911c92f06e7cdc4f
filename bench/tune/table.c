#include "table.h"

#include <errno.h>
#include <string.h>

#include "../fail.h"
#include "gpu/device.h"
#include "gpu/tuned.h"

static const struct choice *const built_in[FAMILIES] = {tuned_linear, tuned_product, tuned_fused, tuned_quotient,
                                                        tuned_root};

static void write_choice(FILE *file, const struct choice *choice)
{
    static const char *const methods[METHODS] = {
        [METHOD_EXACT] = "METHOD_EXACT", [METHOD_TRUNCATED] = "METHOD_TRUNCATED", [METHOD_TENSOR] = "METHOD_TENSOR"};
    const int length =
        fprintf(file, "    {%d, %d, %s, %s, %d, %d},", choice->bits, choice->lanes, methods[choice->method],
                choice->staged ? "true" : "false", choice->threads, choice->blocks);
    fprintf(file, "%*s", 52 - length, "");
}

static void write_kept(FILE *file, struct choice choice)
{
    /* Its limit on registers was found for another architecture. */
    if (fpi_card()->architecture != TUNED_ARCHITECTURE) choice.blocks = 1;
    write_choice(file, &choice);
    fputs("/* kept from the table before */\n", file);
}

static void write_family(FILE *file, enum family family, struct search *searches, int count)
{
    fprintf(file, "\nstatic const struct choice tuned_%s[] = {\n", families[family].name);
    const struct choice *old = built_in[family];
    int written = 0; /* the width of the last row */
    for (int i = 0; i < count; i++) {
        const struct candidate *best = searches[i].family == family ? winner(&searches[i]) : NULL;
        if (!best) continue;
        for (; old->bits < best->choice.bits; old++)
            if (old->bits > written) write_kept(file, *old);
        const double millions = best->rate / 1e6;
        write_choice(file, &best->choice);
        fprintf(file, millions < 100 ? "/* %.3g */\n" : "/* %.0f */\n", millions);
        written = best->choice.bits;
    }
    for (; written < FPA_PREC_MAX; old++) {
        if (old->bits <= written) continue;
        write_kept(file, *old);
        written = old->bits;
    }
    fputs("};\n", file);
}

void check_writable(const char *path)
{
    FILE *file = fopen(path, "a");
    if (!file || fclose(file) != 0) fail("cannot write %s: %s", path, strerror(errno));
}

void write_table(const char *path, const char *command, struct search *searches, int count)
{
    FILE *file = fopen(path, "w");
    if (!file) fail("cannot write %s: %s", path, strerror(errno));
    const struct card *card = fpi_card();
    fprintf(
        file,
        "/* clang-format off */\n"
        "/* The tuning table. It is generated, by this command:\n"
        " *   %s\n"
        " * Card: %s, sm_%d, %d processors\n"
        " * Versions: %s\n"
        " *\n"
        " * A row is a struct choice: bits, lanes, method, staged, threads, blocks. Beside it is its measured rate at\n"
        " * that width, in millions a second, of add, mul, fma, div or sqrt.\n"
        " */\n"
        "enum { TUNED_ARCHITECTURE = %d };\n",
        command, card->name, card->architecture, card->processors, fpi_driver->versions(), card->architecture);
    for (enum family family = 0; family < FAMILIES; family++) write_family(file, family, searches, count);
    const bool failed = ferror(file);
    if (fclose(file) != 0 || failed) fail("cannot write %s", path);
}
