#include "team.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "api/report.h"
#include "command_line.h"
#include "fail.h"
#include "mpi/cyclic.h"
#include "mpi/cyclic_ldl.h"
#include "wire.h"

static const struct wire *wire; /* null without MPI */

/* ---- Starting and ending ---- */

static bool is_set_but(const char *variable, const char *value)
{
    const char *setting = getenv(variable);
    return setting && *setting && strcmp(setting, value) != 0;
}

/* MPI takes a while to start, and needs a daemon, so a process that is run by hand goes without it. */
static bool is_launched(void)
{
    const char *setting = getenv("FPA_MPI");
    if (is_set_but("FPA_MPI", "0") && is_set_but("FPA_MPI", "1"))
        fail("FPA_MPI is '%s', but it can only be 0 or 1", setting);
    if (setting && *setting) return *setting == '1';
    return getenv("OMPI_COMM_WORLD_SIZE") || getenv("PMIX_RANK") || getenv("PMI_RANK");
}

static void require_alike(const char *const *words, int count, const char *what)
{
    uLong own = 0;
    for (int i = 0; i < count; i++) own = crc32_z(own, (const Bytef *)words[i], strlen(words[i]) + 1);
    uLong leaders = own;
    team_broadcast(&leaders, sizeof leaders);
    if (own != leaders) fail("every rank needs the same %s as rank 0", what);
}

/* If stdout is closed, the next file to be opened takes its number and gets the results. */
static void check_stdout(void)
{
    const int mode = fcntl(STDOUT_FILENO, F_GETFL);
    if (mode < 0 || (mode & O_ACCMODE) == O_RDONLY) fail("cannot write the output: stdout is not open for writing");
}

void team_start(int argc, char **argv)
{
    fpa_set_error_handler(NULL, NULL);
    refuse_through(team_quit);
    check_stdout();
    if (!is_launched()) return;
#ifdef FPA_HAVE_MPI
    open_mpi_wire(&wire);
#else
    if (is_set_but("OMPI_COMM_WORLD_SIZE", "1") || is_set_but("PMI_SIZE", "1") || is_set_but("PMIX_RANK", "0"))
        fail("this program was built without MPI, so each rank would do all the work; FPA_MPI=0 allows that");
#endif
    require_alike((const char *const *)argv + 1, argc - 1, "options");
    require_alike((const char *[]){fpa_backend_name()}, 1, "back end");
    if (!is_leader() && !freopen("/dev/null", "w", stdout)) fail("cannot open /dev/null");
}

int team_end(int status)
{
    return wire ? wire->close(status, NULL) : status;
}

void team_quit(int status, const char *message)
{
    fflush(stdout);
    if (wire) exit(wire->close(status, message));
    fprintf(stderr, "%s\n", message);
    exit(status);
}

/* ---- Exchanges ---- */

size_t team_rank(void)
{
    return wire ? (size_t)wire->rank : 0;
}

size_t team_size(void)
{
    return wire ? (size_t)wire->size : 1;
}

bool is_leader(void)
{
    return team_rank() == 0;
}

void team_reduce(void *values, size_t count, enum reduction reduction)
{
    if (team_size() > 1) wire->reduce(values, count, reduction);
}

int64_t team_number(int64_t own, enum reduction reduction)
{
    team_reduce(&own, 1, reduction);
    return own;
}

void team_broadcast(void *bytes, size_t size)
{
    if (team_size() > 1) wire->broadcast(bytes, size);
}

void team_broadcast_array(fpa_ptr x)
{
    if (team_size() > 1) wire->broadcast_array(x);
}

char *team_join(const char *own, size_t own_size, size_t *size)
{
    const size_t total = (size_t)team_number((int64_t)own_size, TOTAL);
    *size = is_leader() ? total : 0;
    char *all = allocate(*size, 1);
    if (team_size() == 1) return memcpy(all, own, own_size);
    wire->join(all, own, own_size);
    return all;
}

/* ---- Distribution ---- */

size_t own_count(size_t end)
{
    return fpi_cyclic_count(end, team_rank(), team_size());
}

size_t own_row(size_t t)
{
    return team_rank() + t * team_size();
}

/* Makes an array for the whole's elements in the order of their ranks. Returns their positions, for free. */
static size_t *init_by_rank(fpa_ptr by_rank, fpa_srcptr whole, size_t first)
{
    require(fpa_init(by_rank, fpa_count(whole), fpa_get_prec(whole)));
    size_t *positions = allocate(fpa_count(whole), sizeof *positions);
    fpi_cyclic_positions(positions, first, fpa_rows(whole), fpa_cols(whole), team_size());
    return positions;
}

void collect_rows(fpa_ptr whole, fpa_srcptr own, size_t first, bool everywhere)
{
    if (team_size() == 1) {
        require(fpa_set(whole, own, FPA_RNDN));
        return;
    }
    fpa_t by_rank = {{NULL}};
    size_t *positions = everywhere || is_leader() ? init_by_rank(by_rank, whole, first) : NULL;
    wire->gather(by_rank, own, everywhere);
    if (positions) require(fpa_scatter(whole, by_rank, positions, FPA_RNDN));
    free(positions);
    fpa_clear(by_rank);
}

void deal_rows(fpa_ptr own, fpa_srcptr whole, size_t first)
{
    if (team_size() == 1) {
        require(fpa_set(own, whole, FPA_RNDN));
        return;
    }
    fpa_t by_rank = {{NULL}};
    size_t *positions = is_leader() ? init_by_rank(by_rank, whole, first) : NULL;
    if (positions) require(fpa_gather(by_rank, whole, positions, FPA_RNDN));
    wire->scatter(own, by_rank);
    free(positions);
    fpa_clear(by_rank);
}

/* ---- L D L^T ---- */

_Static_assert((int)TEAM_LDL_BLOCK == LDL_BLOCK, "team.h has the library's width of a block");

/* One process may have no MPI, so it runs libfpa-mpi's arithmetic directly. */
static struct cyclic_ldl for_one_process(fpa_srcptr a, fpa_srcptr d, fpa_srcptr blocks)
{
    const bool on_gpu = strcmp(fpa_backend_name(), "cpu") != 0;
    return (struct cyclic_ldl){.a = a, .d = d, .blocks = blocks, .ranks = 1, .on_gpu = on_gpu, .is_definite = true};
}

static bool is_positive(fpa_status_t status)
{
    if (status != FPA_EDOMAIN) require(fpi_report("factoring", status));
    return status == FPA_OK;
}

bool ldl_alone(fpa_ptr a, fpa_ptr d, fpa_ptr blocks)
{
    struct cyclic_ldl ldl = for_one_process(a, d, blocks);
    return is_positive(fpi_cyclic_ldl(&ldl));
}

bool team_ldl_step(fpa_ptr a, fpa_ptr d, fpa_ptr blocks, size_t progress[2])
{
    if (team_size() > 1) return wire->ldl_step(a, d, blocks, progress);
    struct cyclic_ldl ldl = for_one_process(a, d, blocks);
    return is_positive(fpi_cyclic_ldl_step(&ldl, progress));
}

void team_ldl_solve(fpa_ptr b, fpa_srcptr a, fpa_srcptr d, fpa_srcptr blocks)
{
    if (team_size() > 1) {
        wire->ldl_solve(b, a, d, blocks);
        return;
    }
    const struct cyclic_ldl ldl = for_one_process(a, d, blocks);
    require(fpi_report("solving", fpi_cyclic_ldl_solve(&ldl, b)));
}
