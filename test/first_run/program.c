/* A short program for helper.sh. It adds on arrays, checks the sums, and prints how many fell back to the CPU. Then it
 * does what its argument says: "exit", "fork", "sleep", or "reap", as a container's first process does. */
#include <errno.h>
#include <fpa.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COUNT = 10, PREC = 100 };

/* The program's only child is its own, and that child cannot use the GPU. */
static int fork_and_wait(fpa_ptr x)
{
    const pid_t child = fork();
    if (child == 0) _exit(fpa_add(x, x, x, FPA_RNDN) != FPA_EDEVICE);
    int status = 0;
    return wait(&status) != child || status != 0 || wait(NULL) != -1 || errno != ECHILD;
}

int main(int argc, char **argv)
{
    fpa_t x;
    MPFR_DECL_INIT(last, PREC);
    if (argc != 2 || fpa_init(x, COUNT, PREC) != FPA_OK) return 2;
    const int reaps = strcmp(argv[1], "reap") == 0;
    if (reaps && prctl(PR_SET_CHILD_SUBREAPER, 1) != 0) return 2;
    fpa_index(x);
    fpa_add(x, x, x, FPA_RNDN);
    if (fpa_get_at(last, x, COUNT - 1, FPA_RNDN) != FPA_OK || mpfr_cmp_ui(last, 2UL * (COUNT - 1)) != 0) return 1;
    (void)printf("%lu on the CPU\n", (unsigned long)fpa_left_to_host());
    (void)fflush(stdout);
    if (strcmp(argv[1], "sleep") == 0) sleep(600);
    while (reaps && wait(NULL) > 0) continue;
    const int failed = strcmp(argv[1], "fork") == 0 && fork_and_wait(x);
    fpa_clear(x);
    return failed;
}
