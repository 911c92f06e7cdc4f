/* fpa-info: what the library will run on, and whether it computes correctly there. */
#include <stdlib.h>
#include <string.h>

#include <fpa.h>

#include "check.h"

static const char help[] =
    "Usage: fpa-info [--check]\n"
    "Prints the back end that fpa uses here and why, the card, versions and the kernel cache.\n"
    "\n"
    "  --check    also compare the arithmetic with MPFR, in every rounding mode and at a few precisions\n"
    "  --version  print the library's version\n"
    "  --help     print this\n"
    "\n"
    "FPA_BACKEND=auto|cuda|cpu chooses the back end, and FPA_CACHE_DIR moves the kernel cache.\n"
    "Exit status: 0, 1 if the back end is unusable or a result differs, 2 after a bad option.\n";

static bool report(bool check)
{
    if (fpa_write_info(stdout) != FPA_OK || fpa_sync() != FPA_OK) return false;
    fflush(stdout);
    return !check || check_against_mpfr();
}

int main(int argc, char **argv)
{
    bool check = false, wants_help = false, wants_version = false;
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--check") == 0) {
            check = true;
        } else if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) {
            wants_help = true;
        } else if (strcmp(argv[i], "--version") == 0) {
            wants_version = true;
        } else {
            fprintf(stderr, "fpa-info: there is no option '%s'\nTry 'fpa-info --help'.\n", argv[i]);
            return 2;
        }
    }

    bool good = true;
    if (wants_help)
        fputs(help, stdout);
    else if (wants_version)
        printf("fpa %s\n", fpa_version());
    else
        good = report(check);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fputs("fpa-info: cannot write the output\n", stderr);
        return EXIT_FAILURE;
    }
    return good ? EXIT_SUCCESS : EXIT_FAILURE;
}
