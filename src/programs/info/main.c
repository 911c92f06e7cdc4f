/* fpa-info: what the library will run on, and whether it computes correctly there. */
#include <stdlib.h>
#include <string.h>

#include <fpa.h>

#include "check.h"
#include "warm.h"

static const char help[] =
    "Usage: fpa-info [--check] [--warm BITS]...\n"
    "Prints the back end that fpa uses here and why, the card, versions and the kernel cache.\n"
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

static _Noreturn void refuse(const char *cause, const char *word)
{
    fprintf(stderr, "fpa-info: %s '%s'\nTry 'fpa-info --help'.\n", cause, word);
    exit(2);
}

static void add_prec(struct request *request, const char *text)
{
    char *end = NULL;
    const long prec = strtol(text, &end, 10);
    if (*end || prec < FPA_PREC_MIN || prec > FPA_PREC_MAX) refuse("--warm needs from 1 to 65536 bits, and not", text);
    if (request->prec_count == MOST_PRECS) refuse("--warm takes 64 precisions, which leaves out", text);
    request->precs[request->prec_count++] = prec;
}

static struct request read_request(int argc, char **argv)
{
    struct request request = {0};
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--check") == 0)
            request.check = true;
        else if (strcmp(argv[i], "--warm") == 0)
            add_prec(&request, ++i < argc ? argv[i] : "");
        else if (strncmp(argv[i], "--warm=", strlen("--warm=")) == 0)
            add_prec(&request, argv[i] + strlen("--warm="));
        else if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0)
            request.wants_help = true;
        else if (strcmp(argv[i], "--version") == 0)
            request.wants_version = true;
        else
            refuse("there is no option", argv[i]);
    }
    return request;
}

static bool report(const struct request *request)
{
    bool good = fpa_write_info(stdout) == FPA_OK && fpa_sync() == FPA_OK;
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
