/* fpa-tune: finds the fastest kernel for each family of operations at each width, and writes the tuning table. */
#include <stdlib.h>
#include <string.h>

#include "api/start.h"
#include "candidates.h"
#include "compile.h"
#include "gpu/runtime/hooks.h"
#include "harness/arguments.h"
#include "harness/fail.h"
#include "harness/timing.h"
#include "measure.h"
#include "saved.h"
#include "table.h"

static const char help[] =
    "Usage: fpa-tune [OPTION...]\n"
    "Finds the fastest kernel for each family of operations at each width, and checks all against MPFR or GMP.\n"
    "Every candidate's rate is printed as it is found.\n"
    "\n"
    "Options (a LIST is separated by commas):\n"
    "  --families LIST  of linear, product, fused, quotient, root for floats, and whole_product, division, gcd,\n"
    "                   modular, barrett, power for integers (default: all)\n"
    "  --bits LIST      widths (default: 20 of them, from 128 to 65536); gcd and those after it stop at 32768\n"
    "  --stages N       1 searches lanes, method and staging; 2 then block size and registers as well (default),\n"
    "                   which among integers is only the registers of power\n"
    "  --save           after each stage, save a table that the library reads from then on, on GPUs like this one.\n"
    "                   It goes in FPA_TUNING_DIR, else ~/.local/share/fpa. Rows that were saved before are kept,\n"
    "                   unless they are measured again\n"
    "  --output FILE    after each stage, write a table to replace src/gpu/jit/tuned.h; rows that were not measured\n"
    "                   are kept from the built-in one, and a wrong candidate is never chosen. If FILE holds the\n"
    "                   built-in table, the kept rows keep their rates and the heading names their run too\n"
    "  --help           print this\n"
    "\n"
    "Exit status: 0, 1 after a wrong result or a failed call, 2 after a bad option.\n";

static const struct list usual_bits = {20, {128,  256,  384,  512,  768,   1024,  1280,  1536,  2048,  2560,
                                            3072, 4096, 6144, 8192, 12288, 16384, 24576, 32768, 49152, 65536}};

struct settings {
    struct list families, bits;
    int stages;
    const char *output;
    bool saves;
};

static int read_family(const char *text)
{
    for (int i = 0; i < FAMILIES; i++)
        if (strcmp(text, fpi_family_names[i]) == 0) return i;
    refuse("--families: there is no family '%s'", text);
}

static int compare(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

static struct list sorted_set(struct list list)
{
    struct list set = {0};
    qsort(list.item, (size_t)list.length, sizeof *list.item, compare);
    for (int i = 0; i < list.length; i++)
        if (i == 0 || list.item[i] != list.item[i - 1]) set.item[set.length++] = list.item[i];
    return set;
}

static struct settings parse_settings(int argc, char **argv)
{
    static const struct option known[] = {
        {"families", required_argument, NULL, 'f'},
        {"bits", required_argument, NULL, 'b'},
        {"stages", required_argument, NULL, 's'},
        {"output", required_argument, NULL, 'o'},
        {"save", no_argument, NULL, 'v'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };

    struct settings settings = {.bits = usual_bits, .stages = 2};
    for (int i = 0; i < FAMILIES; i++) settings.families.item[settings.families.length++] = i;
    for (int key; (key = next_option(argc, argv, known)) != -1;) {
        switch (key) {
        case 'f': settings.families = sorted_set(read_list(optarg, read_family)); break;
        case 'b': settings.bits = sorted_set(read_list(optarg, read_bits)); break;
        case 's': settings.stages = (int)read_number("--stages", optarg, 1, 2); break;
        case 'o': settings.output = optarg; break;
        case 'v': settings.saves = true; break;
        case OPERAND: refuse("there is no option '%s'", optarg);
        default: fputs(help, stdout); exit(EXIT_SUCCESS);
        }
    }
    return settings;
}

static void write_families(FILE *f, const struct list *list)
{
    for (int i = 0; i < list->length; i++)
        fprintf(f, "%s%s", i ? "," : " --families ", fpi_family_names[list->item[i]]);
}

/* The command that makes the same table, in its place in the tree. The text is from malloc. */
static char *command_of(const struct settings *settings, int stages)
{
    char *text = NULL;
    size_t size = 0;
    FILE *f = open_memstream(&text, &size);
    if (!f) fail("no memory for the command line");
    fputs("fpa-tune", f);
    if (settings->families.length < FAMILIES) write_families(f, &settings->families);
    if (memcmp(&settings->bits, &usual_bits, sizeof usual_bits) != 0)
        for (int i = 0; i < settings->bits.length; i++)
            fprintf(f, "%s%d", i ? "," : " --bits ", settings->bits.item[i]);
    fprintf(f, " --stages %d --output src/gpu/jit/tuned.h", stages);
    if (fclose(f) != 0) fail("no memory for the command line");
    return text;
}

static void save(const struct settings *settings, int stage, struct search *searches, int count)
{
    if (settings->saves) save_tuning(searches, count);
    if (!settings->output) return;
    char *command = command_of(settings, stage);
    write_table(settings->output, command, searches, count);
    free(command);
}

/* Returns the number of wrong candidates. */
static int run_stage(int stage, struct search *searches, int count)
{
    const double start = now();
    if (stage == 1) {
        for (int i = 0; i < count; i++) add_layouts(&searches[i]);
    } else {
        for (int i = 0; i < count; i++)
            if (is_in_stage(&searches[i], stage)) keep_finalists(&searches[i]);
        count_registers(searches, count);
        for (int i = 0; i < count; i++)
            if (is_in_stage(&searches[i], stage)) add_variants(&searches[i]);
    }
    const int kernels = compile_candidates(searches, count, stage);
    printf("\nStage %d: %d candidates, built in %.1f s\n", stage, kernels, now() - start);
    const int wrong = measure_candidates(searches, count, stage);
    reject_spills(searches, count);
    printf("Stage %d took %.1f s.\n", stage, now() - start);
    return wrong;
}

int main(int argc, char **argv)
{
    const struct settings settings = parse_settings(argc, argv);
    setvbuf(stdout, NULL, _IOLBF, 0);
    fpi_require_kernels();
    require(fpa_sync());
    if (!fpi_gpu_driver()) fail("the CPU back end has nothing to tune");
    if (settings.output) open_table(settings.output);
    if (settings.saves) prepare_to_save();
    require(fpa_write_info(stdout));
    fputs(legend, stdout);

    const int count = settings.bits.length * settings.families.length;
    struct search *searches = allocate((size_t)count, sizeof *searches);
    for (int i = 0; i < count; i++) {
        searches[i].bits = settings.bits.item[i / settings.families.length];
        searches[i].family = (enum op_family)settings.families.item[i % settings.families.length];
    }

    int wrong = 0;
    for (int stage = 1; stage <= settings.stages; stage++) {
        wrong += run_stage(stage, searches, count);
        save(&settings, stage, searches, count);
    }
    free(searches);
    if (wrong) fail("the results of %d candidates differ from MPFR's or GMP's", wrong);
    if (!settings.saves && !settings.output) puts("Nothing is saved without --save.");
    return EXIT_SUCCESS;
}
