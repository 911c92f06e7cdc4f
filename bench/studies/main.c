/* fpa-study: its options, and the list of studies. */
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "../fail.h"
#include "gpu/gpu.h"
#include "study.h"

static const struct study {
    const char *name, *subject;
    bool (*run)(const struct study_options *options);
} studies[] = {
    {"samples", "powm on 52-bit samples in FP64, at 256, 512, 1024, 2048 and 4096 bits", study_samples},
};
enum { STUDIES = sizeof studies / sizeof *studies, MOST_COUNT = 1 << 24 };

static void print_usage(void)
{
    puts("Usage: fpa-study [OPTION...] STUDY\n\n"
         "Measures a method beside the library's, and checks it against GMP. A wrong result gives status 1.\n");
    for (int i = 0; i < STUDIES; i++) printf("  %-12s %s\n", studies[i].name, studies[i].subject);
    puts("\n"
         "  --bits LIST  only these of the study's widths, such as 256,1024\n"
         "  --count N    elements, rounded up to a multiple of 32 (default: enough to fill the card)\n"
         "  --check      time nothing, and check a few elements with short exponents; for the emulator");
}

static struct study_options read_options(int argc, char **argv)
{
    static const struct known_option known[] = {
        {"bits", true, 'b'}, {"count", true, 'n'}, {"check", false, 'c'}, {"help", false, 'h'}, {NULL, false, 0}};
    struct study_options options = {0};
    for (int key; (key = next_option(argc, argv, known)) != -1;) {
        if (key == 'b') options.bits = read_list(optarg, read_bits);
        if (key == 'n') options.count = (size_t)(read_number("--count", optarg, 1, MOST_COUNT) + 31) / 32 * 32;
        if (key == 'c') options.only_checks = true;
        if (key == 'h') {
            print_usage();
            exit(EXIT_SUCCESS);
        }
    }
    return options;
}

static const struct study *find_study(const char *name)
{
    for (int i = 0; i < STUDIES; i++)
        if (strcmp(name, studies[i].name) == 0) return &studies[i];
    refuse("there is no study '%s'", name);
}

int main(int argc, char **argv)
{
    setvbuf(stdout, NULL, _IOLBF, 0);
    const struct study_options options = read_options(argc, argv);
    if (optind != argc - 1) refuse("name one study");
    const struct study *study = find_study(argv[optind]);

    require(fpa_sync());
    if (!fpi_gpu_driver()) fail("the studies need a GPU or the emulator");
    return study->run(&options) ? EXIT_SUCCESS : EXIT_FAILURE;
}
