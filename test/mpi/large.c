/* Messages past 2 GB: one integer of the greatest width, and floats with more bytes than an int can count. */
#include "ranks.h"

static void expect_equal_on_ranks(uint64_t own, const char *what)
{
    uint64_t first = own;
    MPI_Bcast(&first, 1, MPI_UINT64_T, 0, WORLD);
    EXPECT(own == first && own != 0, "%s leaves %lu on rank 0, and %lu on rank %d", what, first, own, rank);
}

static uint64_t residue_of(mpa_srcptr x)
{
    mpa_t remainder;
    uint64_t residue = 0;
    CALL(mpa_init(remainder, 1, 64));
    CALL(mpa_divrem_ui(NULL, remainder, x, UINT64_MAX - 58));
    CALL(mpa_get_ui(&residue, remainder));
    mpa_clear(remainder);
    return residue;
}

static void move_the_widest_integer(void)
{
    mpa_t x, none;
    CALL(mpa_init(x, 1, MPA_BITS_MAX));
    CALL(mpa_init(none, 0, MPA_BITS_MAX));
    if (rank == 0) CALL(mpa_urandom(x, 1));
    CALL(rank == 0 ? mpa_mpi_send(x, 1, 0, WORLD) : mpa_mpi_recv(x, 0, 0, WORLD));
    expect_equal_on_ranks(residue_of(x), "a send");

    if (rank == 1) CALL(mpa_urandom(x, 2));
    CALL(mpa_mpi_gather(x, rank == 1 ? x : none, 0, WORLD));
    expect_equal_on_ranks(residue_of(x), "a gather");
    mpa_clear(x);
    mpa_clear(none);
}

/* One rank gets one element, and the other over 2^31 bytes. */
static void scatter_long_floats(void)
{
    enum { COUNT = 270000 };
    fpa_t whole = {{NULL}}, part, expected;
    CALL(fpa_init(part, rank == 0 ? 1 : COUNT - 1, FPA_PREC_MAX));
    if (rank == 0) CALL(fpa_init(whole, COUNT, FPA_PREC_MAX));
    if (rank == 0) CALL(fpa_urandom(whole, 3));
    CALL(fpa_mpi_scatter(part, whole, 0, WORLD));
    if (rank == 0) fpa_clear(whole);

    CALL(fpa_init(whole, rank == 0 ? 1 : COUNT, FPA_PREC_MAX));
    CALL(fpa_urandom(whole, 3));
    CALL(fpa_init_view(expected, whole, (size_t)rank, fpa_count(part), 1));
    CALL(fpa_sub(part, part, expected, FPA_RNDN));
    size_t wrong = 0;
    CALL(fpa_count_nonzero(&wrong, part));
    EXPECT(wrong == 0, "%zu elements are wrong on rank %d", wrong, rank);
    fpa_clear(whole);
    fpa_clear(part);
    fpa_clear(expected);
}

void run_on_ranks(void)
{
    EXPECT(ranks == 2, "this test needs 2 ranks");
    move_the_widest_integer();
    scatter_long_floats();
}
