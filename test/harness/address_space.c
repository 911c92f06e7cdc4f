#include "harness/address_space.h"

#include <stdlib.h>
#include <unistd.h>

#include "harness/suite.h"

void leave_memory(rlim_t mebibytes)
{
    char pages[128];
    FILE *f = fopen("/proc/self/statm", "re");
    REQUIRE(f && fgets(pages, sizeof pages, f) && fclose(f) == 0, "the size of the process cannot be read");
    const rlim_t used = strtoul(pages, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE);
    struct rlimit limit;
    getrlimit(RLIMIT_AS, &limit);
    limit.rlim_cur = mebibytes == RLIM_INFINITY ? limit.rlim_max : used + (mebibytes << 20);
    REQUIRE(setrlimit(RLIMIT_AS, &limit) == 0, "the address space cannot be limited");
}
