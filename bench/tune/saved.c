#include "saved.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/replacement.h"
#include "gpu/jit/tuning.h"
#include "gpu/runtime/device.h"
#include "harness/fail.h"

static char path[PATH_MAX];

static void begin(struct replacement *replacement)
{
    if (fpi_begin_replacement(replacement, path, USER_FILE) != FPA_OK) fail("cannot write %s: %s", path, fpi_cause());
}

void prepare_to_save(void)
{
    require_driver(fpi_own_tuning_path(fpi_card(), path));
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0777); /* if it is still missing, the file says so */
        *slash = '/';
    }
    struct replacement trial;
    begin(&trial);
    fpi_end_replacement(&trial, FPA_EIO);
}

/* A rate of 0 is that of a row which is kept. */
static void write_row(FILE *file, enum op_family family, const struct choice *row, double rate)
{
    fprintf(file, "%-13s %5d %5d %-9s %-6s %7d %6d", fpi_family_names[family], row->bits, row->lanes,
            fpi_method_names[row->method], row->staged ? "staged" : "direct", row->threads, row->blocks);
    fprintf(file, rate == 0 ? "\n" : rate < 1e8 ? "  # %.3g\n" : "  # %.0f\n", rate / 1e6);
}

static void write_family(FILE *file, enum op_family family, struct search *searches, int count)
{
    static const struct choice none;
    const struct choice *old = fpi_card()->tuning ? fpi_card()->tuning->rows[family] : &none;
    for (int i = 0; i < count; i++) {
        const struct candidate *best = searches[i].family == family ? winner(&searches[i]) : NULL;
        if (!best) continue;
        for (; old->bits && old->bits <= best->choice.bits; old++)
            if (old->bits < best->choice.bits) write_row(file, family, old, 0);
        write_row(file, family, &best->choice, best->rate);
        const struct candidate *other = second_row(&searches[i]);
        if (other) write_row(file, family, &other->choice, other->rate);
    }
    for (; old->bits; old++) write_row(file, family, old, 0);
}

void save_tuning(struct search *searches, int count)
{
    char *text = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&text, &size);
    if (!file) fail("no memory for the table");
    const struct card *card = fpi_card();
    fprintf(file,
            "# Written by fpa-tune %s on %s, with %s.\n"
            "# Beside a row that its last run measured is the rate, in millions a second.\n"
            "fpa-tuning %d sm_%d %d\n"
            "# family       bits lanes method    access threads blocks\n",
            fpa_version(), card->name, fpi_driver->versions(), TUNING_FORMAT, card->architecture, card->processors);
    for (enum op_family family = 0; family < FAMILIES; family++) write_family(file, family, searches, count);
    if (fclose(file) != 0) fail("no memory for the table");

    struct replacement replacement;
    begin(&replacement);
    if (fpi_end_replacement(&replacement, fpi_write_all(replacement.file, text, size)) != FPA_OK)
        fail("cannot write %s: %s", path, fpi_cause());
    free(text);
    printf("The table is saved in %s.\n", path);
}
