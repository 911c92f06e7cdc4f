/* fpa-studies: the papers' methods that the library does not use, checked and timed beside it. */
#include <stdlib.h>
#include <string.h>

#include "api/start.h"
#include "gpu/runtime/hooks.h"
#include "harness/arguments.h"
#include "harness/fail.h"
#include "harness/timing.h"
#include "tables.h"

static void print_help(void)
{
    puts("Usage: fpa-studies [OPTION...] [STUDY...]\n"
         "Checks published methods against GMP and times them on the GPU, beside the library's calls.\n"
         "docs/internals/methods.md describes them. With no study named, all are run.\n");
    for (int s = 0; s < study_count; s++) printf("  %-12s %s\n", studies[s].name, studies[s].title);
    puts("\n"
         "  --quick      only check, on little data and short exponents; the emulator never does more\n"
         "  --registers  only compile, for sm_90, and give each kernel's registers and bytes of local memory;\n"
         "               this needs no GPU\n"
         "  --help       print this\n"
         "\n"
         "The exit status is 1 if a result is wrong or there is no GPU, and 2 for a bad argument.");
}

static int study_named(const char *name)
{
    for (int s = 0; s < study_count; s++)
        if (strcmp(name, studies[s].name) == 0) return s;
    refuse("there is no study '%s'", name);
}

/* In their own order, and each once. Returns their number. */
static int choose(const struct study **chosen, char **names, int name_count)
{
    int count = 0;
    for (int s = 0; s < study_count; s++) {
        bool named = name_count == 0;
        for (int i = 0; i < name_count; i++) named |= study_named(names[i]) == s;
        if (named) chosen[count++] = &studies[s];
    }
    return count;
}

static void run(const struct study **chosen, int count, bool quick)
{
    const double start = now();
    require(fpa_sync());
    if (!fpi_gpu_driver())
        fail("the studies are GPU kernels, and the back end is the CPU; fpa-info says why.\n"
             "Without a GPU, './run test fpa-studies' checks them on the emulator.");
    require(fpa_write_info(stdout));
    const bool right = print_rates(chosen, count, quick || strcmp(fpa_backend_name(), "cuda") != 0);
    printf("\nThe run took %.1f s.\n", now() - start);
    if (!right) fail("some results differ from GMP's");
}

int main(int argc, char **argv)
{
    static const struct option known[] = {{"quick", no_argument, NULL, 'q'},
                                          {"registers", no_argument, NULL, 'r'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    bool quick = false, registers = false;
    int name_count = 0; /* the names move to the start of argv, over words that have been read */
    for (int key; (key = next_option(argc, argv, known)) != -1;) {
        if (key == OPERAND) argv[1 + name_count++] = optarg;
        quick |= key == 'q';
        registers |= key == 'r';
        if (key != 'h') continue;
        print_help();
        return EXIT_SUCCESS;
    }

    const struct study **chosen = allocate((size_t)study_count, sizeof(const struct study *));
    const int count = choose(chosen, argv + 1, name_count);
    setvbuf(stdout, NULL, _IOLBF, 0);
    fpi_require_kernels();
    if (registers)
        print_registers(chosen, count);
    else
        run(chosen, count, quick);
    free(chosen);
    return EXIT_SUCCESS;
}
