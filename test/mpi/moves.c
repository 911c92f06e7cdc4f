/* Sends, broadcasts, scatters and gathers of floats and integers; and what fpa_mpi_init gives each rank. */
#include <omp.h>
#include <stdlib.h>

#include "harness/integer/integers.h"
#include "harness/linalg/placed.h"
#include "ranks.h"

enum way { SEND, BCAST, SCATTER, GATHER, ALLGATHER, WAYS };

/* One call, as this rank sees it: the stretches of the values that it gives and gets. */
struct move {
    enum way way;
    int root, partner;
    bool gives, gets;
    struct stretch given, got;
};

static struct move draw_move(enum way way, size_t count)
{
    next_case();
    const struct stretch all = {0, count}, own = random_stretch(count);
    const int root = (int)random_below((size_t)ranks), next = (root + 1) % ranks;
    const bool is_root = rank == root;
    if (way == SEND && ranks == 1) return (struct move){way, root, MPI_PROC_NULL, true, false, all, all};
    if (way == SEND) return (struct move){way, root, is_root ? next : root, is_root, rank == next, all, all};
    if (way == BCAST) return (struct move){way, root, 0, is_root, !is_root, all, all};
    if (way == SCATTER) return (struct move){way, root, 0, is_root, true, all, own};
    return (struct move){way, root, 0, true, is_root || way == ALLGATHER, own, all};
}

/* ---- Floats ---- */

static fpa_status_t call_with_floats(struct move move, fpa_ptr r, fpa_ptr x)
{
    if (move.way == SEND && x) return fpa_mpi_send(x, move.partner, 7, WORLD);
    if (move.way == SEND) return r ? fpa_mpi_recv(r, move.partner, 7, WORLD) : FPA_OK;
    if (move.way == BCAST) return fpa_mpi_bcast(x ? x : r, move.root, WORLD);
    if (move.way == SCATTER) return fpa_mpi_scatter(r, x, move.root, WORLD);
    return move.way == GATHER ? fpa_mpi_gather(r, x, move.root, WORLD) : fpa_mpi_allgather(r, x, WORLD);
}

/* The whole keeps its shape, and a part is a row. */
static struct matrix stretch_of(struct matrix all, struct stretch stretch)
{
    return stretch.count == count_of(all) ? all
                                          : (struct matrix){1, stretch.count, all.prec, all.values + stretch.first};
}

static void move_floats(struct matrix all, enum way way, bool in_views)
{
    const struct move move = draw_move(way, count_of(all));
    const struct matrix given = stretch_of(all, move.given), got = stretch_of(all, move.got);
    const enum placement placement = in_views ? (random_placement() + rank) % PLACEMENTS : OWN_ARRAY;
    struct placed *x = move.gives ? place(given, count_of(given) ? placement : OWN_ARRAY) : NULL;
    struct placed *r =
        move.gets ? place_result(got.rows, got.cols, all.prec, count_of(got) ? placement : OWN_ARRAY) : NULL;
    if (r && in_views) {
        CALL(fpa_keep_ternary(r->owner));
        CALL(fpa_const_pi(r->x, FPA_RNDN));
    }
    CALL(fpa_set_options(FPA_OPT_MPFR_UNDERFLOW)); /* under which a plain copy would change 1/inf */
    take_flags();
    CALL(call_with_floats(move, r ? r->x : NULL, x ? x->x : NULL));
    EXPECT(take_flags() == 0, "way %d raised flags", way);
    CALL(fpa_set_options(0));

    if (x) expect_placed(x, given, "the source");
    if (r) expect_placed(r, got, "the destination");
    int8_t *ternaries = r && in_views ? read_ternaries(r) : NULL;
    for (size_t i = 0; ternaries && i < count_of(got); i++) EXPECT(ternaries[i] == 0, "ternary value %zu is not 0", i);
    free(ternaries);
    if (x) free_placed(x);
    if (r) free_placed(r);
}

static void move_floats_every_way(size_t rows, size_t cols, fpa_prec_t prec, int times, bool in_views)
{
    next_case();
    const struct matrix all = random_matrix(rows, cols, prec);
    for (size_t i = 0; i < count_of(all); i += 3) set_special(all.values[i]);
    for (int i = 0; i < times * WAYS; i++) move_floats(all, i % WAYS, in_views);
    free_matrix(all);
}

/* ---- Integers ---- */

static fpa_status_t call_with_integers(struct move move, mpa_ptr r, mpa_ptr x)
{
    if (move.way == SEND && x) return mpa_mpi_send(x, move.partner, 7, WORLD);
    if (move.way == SEND) return r ? mpa_mpi_recv(r, move.partner, 7, WORLD) : FPA_OK;
    if (move.way == BCAST) return mpa_mpi_bcast(x ? x : r, move.root, WORLD);
    if (move.way == SCATTER) return mpa_mpi_scatter(r, x, move.root, WORLD);
    return move.way == GATHER ? mpa_mpi_gather(r, x, move.root, WORLD) : mpa_mpi_allgather(r, x, WORLD);
}

static void move_integers_every_way(size_t count, long bits, int times)
{
    next_case();
    mpz_t *all = new_integers(count);
    for (size_t i = 0; i < count; i++) random_uniform(all[i], bits);
    for (int i = 0; i < times * WAYS; i++) {
        const struct move move = draw_move(i % WAYS, count);
        mpa_t x = {{NULL}}, r = {{NULL}};
        if (move.gives) upload_integers(x, all + move.given.first, move.given.count, bits);
        if (move.gets) init_integer_ones(r, move.got.count, bits);
        CALL(call_with_integers(move, move.gets ? r : NULL, move.gives ? x : NULL));
        if (move.gets) EXPECT_INTEGERS(r, all + move.got.first, "the destination");
        CLEAR_INTEGERS(x, r);
    }
    free_integers(all, count);
}

/* The part is the end of the whole, backward, so later batches read what earlier ones write. */
static void gather_onto_the_part(void)
{
    enum { EACH = 2100, BITS = 65536 };
    const size_t count = EACH * (size_t)ranks;
    uint64_t *numbers = allocate(count, sizeof *numbers);
    for (size_t i = 0; i < count; i++) numbers[i] = i + 1000000 * (size_t)rank;
    mpa_t whole, part;
    CALL(mpa_init(whole, count, BITS));
    CALL(mpa_set_ui(whole, numbers));
    CALL(mpa_init_view(part, whole, EACH - 1, EACH, -1));
    CALL(mpa_mpi_allgather(whole, part, WORLD));
    CALL(mpa_get_ui(numbers, whole));
    for (size_t i = 0; i < count; i++)
        EXPECT(numbers[i] == EACH - 1 - i % EACH + 1000000 * (i / EACH), "element %zu is %lu", i, numbers[i]);
    CLEAR_INTEGERS(whole, part);
    free(numbers);
}

/* ---- Communicators ---- */

/* The halves work at once, while a receive of the program's own waits for any message. */
static void use_other_communicators(void)
{
    MPI_Comm half = MPI_COMM_NULL;
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Comm_split(WORLD, rank % 2, rank, &half);
    int size = 0, own = 0, caught = 0;
    MPI_Comm_size(half, &size);
    MPI_Comm_rank(half, &own);
    const int device = fpa_get_device(), threads = omp_get_max_threads();
    CALL(fpa_mpi_init(half));
    EXPECT(fpa_get_device() == device && omp_get_max_threads() == threads, "a second fpa_mpi_init changed the share");

    MPI_Irecv(&caught, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, half, &request);
    fpa_t x;
    uint64_t sum = 0;
    CALL(fpa_init(x, 1, 64));
    CALL(fpa_set_ui(x, &(uint64_t){1}));
    CALL(fpa_mpi_sum(x, x, FPA_RNDN, half));
    if (size > 1 && own < 2) CALL(own == 0 ? fpa_mpi_send(x, 1, 0, half) : fpa_mpi_recv(x, 0, 0, half));
    CALL(fpa_get_ui(&sum, x, FPA_RNDN));
    MPI_Send(&(int){42}, 1, MPI_INT, own, 0, half);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    EXPECT(sum == (uint64_t)size && caught == 42, "the sum is %lu, and the program's message %d", sum, caught);
    fpa_clear(x);
    MPI_Comm_free(&half);
}

/* The ranks are on one node, and are not bound to cores. */
static void check_share(void)
{
    const int devices = fpa_device_count();
    const char *setting = getenv("OMP_NUM_THREADS");
    const long threads = setting ? strtol(setting, NULL, 10) : larger(1, omp_get_num_procs() / ranks);
    EXPECT(fpa_get_device() == (devices ? rank % devices : 0), "rank %d has device %d", rank, fpa_get_device());
    EXPECT(omp_get_max_threads() == threads, "rank %d has %d threads, not %ld", rank, omp_get_max_threads(), threads);
}

void run_on_ranks(void)
{
    check_share();
    move_floats_every_way(0, 0, 53, 1, false);
    move_floats_every_way(1, 1, 1, 2, true);
    move_floats_every_way(1, 37, 53, 6, true);
    move_floats_every_way(7, 5, 100, 6, true);
    move_integers_every_way(0, 64, 1);
    move_integers_every_way(29, 1000, 4);

    /* A batch ends inside a row, and inside a part; and then it is one element. */
    move_floats_every_way(3, 700, FPA_PREC_MAX, 1, settings.backend != ON_EMULATOR);
    move_integers_every_way(2, (1L << 27) + 129, 1);
    if (settings.backend != ON_EMULATOR) gather_onto_the_part();
    use_other_communicators();
}
