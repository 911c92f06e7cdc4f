/* fpa-info: what the library will run on, and whether it computes correctly there. */
#include <stdlib.h>

#include <fpa.h>

#include "check.h"
#include "common/command_line.h"
#include "common/kernels.h"
#include "warm.h"

static const char help[] =
    "Usage: fpa-info [--check] [--warm BITS]...\n"
    "Prints the back end that fpa uses here and why, the cards and their tuning, versions and the kernel cache.\n"
    "\n"
    "  --check      also compare the arithmetic with MPFR, in every rounding mode and at a few precisions\n"
    "  --warm BITS  also compile the everyday calls at that precision into the cache, ahead of a job: arithmetic,\n"
    "               exp, log, sin, cos, sums, dots, fills and doubles, on plain arrays. Others compile as they run.\n"
    "  --version    print the library's version\n"
    "  --help       print this\n"
    "\n"
    "FPA_BACKEND=auto|cuda|cpu chooses the back end, and FPA_CACHE_DIR moves the kernel cache.\n"
    "Exit status: 0, 1 if the back end is unusable, a result differs or --warm has no cache, 2 after a bad option.\n";

enum { MOST_PRECS = 64 };

struct request {
    bool check, wants_help, wants_version;
    fpa_prec_t precs[MOST_PRECS];
    int prec_count;
};

static void add_prec(struct request *request, const char *text)
{
    if (request->prec_count == MOST_PRECS)
        refuse("--warm takes %d precisions, which leaves out '%s'", MOST_PRECS, text);
    request->precs[request->prec_count++] = (fpa_prec_t)read_number("--warm", text, FPA_PREC_MIN, FPA_PREC_MAX);
}

static struct request read_request(int argc, char **argv)
{
    static const struct option known[] = {{"check", no_argument, NULL, 'c'},
                                          {"warm", required_argument, NULL, 'w'},
                                          {"version", no_argument, NULL, 'v'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    struct request request = {0};
    for (int key; (key = next_option(argc, argv, known)) != -1;) {
        switch (key) {
        case 'c': request.check = true; break;
        case 'w': add_prec(&request, optarg); break;
        case 'v': request.wants_version = true; break;
        case 'h': request.wants_help = true; break;
        default: refuse("there is no option '%s'", optarg);
        }
    }
    return request;
}

static bool report(const struct request *request)
{
    bool good = fpa_write_info(stdout) == FPA_OK && fpa_sync() == FPA_OK;
    require_kernels();
    for (int i = 0; good && i < request->prec_count; i++) {
        fflush(stdout);
        good = warm_cache(request->precs[i]);
    }
    fflush(stdout);
    return good && (!request->check || check_against_mpfr());
}

int main(int argc, char **argv)
{
    const struct request request = read_request(argc, argv);
    bool good = true;
    if (request.wants_help)
        fputs(help, stdout);
    else if (request.wants_version)
        printf("fpa %s\n", fpa_version());
    else
        good = report(&request);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        fputs("fpa-info: cannot write the output\n", stderr);
        return EXIT_FAILURE;
    }
    return good ? EXIT_SUCCESS : EXIT_FAILURE;
}
