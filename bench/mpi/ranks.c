/* fpa-bench-mpi: what libfpa-mpi's calls cost, beside MPI's own and the plain ones. Run it under mpirun. */
#include <fpa_mpi.h>
#include <stdlib.h>
#include <string.h>

#include "api/start.h"
#include "harness/fail.h"
#include "harness/timing.h"
#include "programs/common/command_line.h"

#define WORLD MPI_COMM_WORLD

enum { PREC = 2048, LONG_COUNT = 1 << 19, QUICK_COUNT = 64, SAMPLES = 5, SHORT_RUNS = 200 };

struct arrays {
    int rank, ranks;
    fpa_t whole, expected; /* the second stays as it was drawn */
    fpa_t part;            /* this rank's stretch of that */
    fpa_t sum, one;
    char *bytes; /* as many as the whole's significands */
};

static size_t bytes_of(const struct arrays *x)
{
    return fpa_count(x->whole) * PREC / 8;
}

static void agree(struct arrays *x)
{
    (void)x;
    require(fpa_mpi_agree(FPA_OK, WORLD));
}

static void broadcast_one(struct arrays *x)
{
    require(fpa_mpi_bcast(x->one, 0, WORLD));
}

static void sum_one(struct arrays *x)
{
    require(fpa_mpi_sum(x->sum, x->one, FPA_RNDN, WORLD));
}

static void broadcast_bytes(struct arrays *x)
{
    MPI_Bcast(x->bytes, (int)bytes_of(x), MPI_BYTE, 0, WORLD);
}

static void broadcast(struct arrays *x)
{
    require(fpa_mpi_bcast(x->whole, 0, WORLD));
}

static void allgather(struct arrays *x)
{
    require(fpa_mpi_allgather(x->whole, x->part, WORLD));
}

static void sum_alone(struct arrays *x)
{
    require(fpa_sum(x->sum, x->part, FPA_RNDN));
}

static void sum_together(struct arrays *x)
{
    require(fpa_mpi_sum(x->sum, x->part, FPA_RNDN, WORLD));
}

static void dot_alone(struct arrays *x)
{
    require(fpa_dot(x->sum, x->part, x->part, FPA_RNDN));
}

static void dot_together(struct arrays *x)
{
    require(fpa_mpi_dot(x->sum, x->part, x->part, FPA_RNDN, WORLD));
}

/* The median over samples, after one to warm up, of the slowest rank's seconds for a call. */
static double time_call(void (*call)(struct arrays *), struct arrays *x, int runs)
{
    double samples[1 + SAMPLES];
    for (int i = 0; i <= SAMPLES; i++) {
        MPI_Barrier(WORLD);
        const double start = now();
        for (int run = 0; run < runs; run++) call(x);
        require(fpa_sync());
        samples[i] = (now() - start) / runs;
    }
    MPI_Allreduce(MPI_IN_PLACE, samples, 1 + SAMPLES, MPI_DOUBLE, MPI_MAX, WORLD);
    return median(samples + 1, SAMPLES);
}

/* It overwrites `got`. */
static void check_equal(fpa_ptr got, fpa_srcptr expected, const char *name)
{
    size_t wrong = 0;
    require(fpa_sub(got, got, expected, FPA_RNDN));
    require(fpa_count_nonzero(&wrong, got));
    if (wrong) fail("%s gave %zu wrong elements", name, wrong);
}

static void measure_short(const char *name, void (*call)(struct arrays *), struct arrays *x, int runs)
{
    const double seconds = time_call(call, x, runs);
    if (x->rank == 0) printf("%-32s %8.1f us\n", name, seconds * 1e6);
}

static void measure_move(const char *name, void (*call)(struct arrays *), struct arrays *x)
{
    if (x->rank == 0) require(fpa_set(x->whole, x->expected, FPA_RNDN));
    const double seconds = time_call(call, x, 1);
    if (call != broadcast_bytes) check_equal(x->whole, x->expected, name);
    if (x->rank == 0) printf("%-32s %8.2f GB/s\n", name, (double)bytes_of(x) / seconds / 1e9);
}

static void measure_sum(bool dot, struct arrays *x)
{
    const char *name = dot ? "fpa_mpi_dot" : "fpa_mpi_sum";
    const double alone = time_call(dot ? dot_alone : sum_alone, x, 1);
    const double seconds = time_call(dot ? dot_together : sum_together, x, 1);
    require(dot ? fpa_dot(x->one, x->expected, x->expected, FPA_RNDN) : fpa_sum(x->one, x->expected, FPA_RNDN));
    check_equal(x->sum, x->one, name);
    if (x->rank == 0)
        printf("%-32s %8.2f M terms/s, %.2f of the plain call's rate on each part\n", name,
               (double)fpa_count(x->whole) / seconds / 1e6, alone / seconds);
}

static void init_arrays(struct arrays *x, size_t count)
{
    MPI_Comm_rank(WORLD, &x->rank);
    MPI_Comm_size(WORLD, &x->ranks);
    const size_t first = count * (size_t)x->rank / (size_t)x->ranks,
                 end = count * (size_t)(x->rank + 1) / (size_t)x->ranks;
    require(fpa_init(x->whole, count, PREC));
    require(fpa_init(x->expected, count, PREC));
    require(fpa_init(x->sum, 1, PREC));
    require(fpa_init(x->one, 1, PREC));
    require(fpa_urandom(x->expected, 1));
    require(fpa_urandom(x->one, 2));
    require(fpa_init_view(x->part, x->expected, first, end - first, 1));
    x->bytes = memset(allocate(bytes_of(x), 1), 1, bytes_of(x));
}

static bool wants_quick(int argc, char **argv)
{
    static const struct option known[] = {{"quick", no_argument, NULL, 'q'}, {"help", no_argument, NULL, 'h'}, {0}};
    bool is_quick = false;
    for (int key; (key = next_option(argc, argv, known)) != -1;) {
        switch (key) {
        case 'q': is_quick = true; break;
        case 'h': puts("Usage: mpirun fpa-bench-mpi [--quick]\n--quick takes short arrays."); exit(EXIT_SUCCESS);
        default: refuse("there is no option '%s'", optarg);
        }
    }
    return is_quick;
}

int main(int argc, char **argv)
{
    const bool is_quick = wants_quick(argc, argv);
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    fpi_require_kernels();
    require(fpa_mpi_init(WORLD));
    struct arrays x;
    init_arrays(&x, is_quick ? QUICK_COUNT : LONG_COUNT);
    if (x.rank == 0)
        printf("%d ranks on the %s back end, %zu numbers of %d bits\n", x.ranks, fpa_backend_name(), fpa_count(x.whole),
               PREC);

    const int runs = is_quick ? 1 : SHORT_RUNS;
    measure_short("fpa_mpi_agree", agree, &x, runs);
    measure_short("fpa_mpi_bcast of one number", broadcast_one, &x, runs);
    measure_short("fpa_mpi_sum of one from each", sum_one, &x, runs);
    measure_move("MPI_Bcast of as many bytes", broadcast_bytes, &x);
    measure_move("fpa_mpi_bcast", broadcast, &x);
    measure_move("fpa_mpi_allgather", allgather, &x);
    measure_sum(false, &x);
    measure_sum(true, &x);

    for (fpa_ptr *array = (fpa_ptr[]){x.whole, x.expected, x.part, x.sum, x.one, NULL}; *array; array++)
        fpa_clear(*array);
    free(x.bytes);
    MPI_Finalize();
    return EXIT_SUCCESS;
}
