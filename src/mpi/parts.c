/* Scatters and gathers. The whole array moves in batches of bounded size, and each rank packs or unpacks the elements
 * of a batch that lie in its part. */
#include <stdlib.h>

#include "mpi/meeting.h"

enum way { SCATTER, GATHER, ALLGATHER };

/* The state of one scatter or gather. */
struct dealing {
    struct meeting meeting;
    enum way way;
    int root;
    bool has_whole;
    fpa_srcptr whole, part;
    enum format format;
    struct outline outline; /* the part's */
    size_t whole_count;     /* if it has the whole */

    fpa_t copy;           /* of the source, if that shares elements with the destination */
    uint64_t *ends;       /* of each rank's part in the whole */
    int *counts, *starts; /* of each rank's words in the current batch */
    uint32_t *words;      /* the batch; without the whole, this rank's words alone */
};

static fpa_status_t take_arrays(struct dealing *d)
{
    FPI_TRY(fpi_take_outline(&d->outline, "part", d->part, d->format, d->way == SCATTER));
    fpi_state(&d->meeting, "part's bits", d->outline.prec, FPA_EINVAL);
    if (!d->has_whole) return FPA_OK;

    struct outline whole;
    FPI_TRY(fpi_take_outline(&whole, "whole", d->whole, d->format, d->way != SCATTER));
    d->whole_count = fpi_size(&whole.shape);
    if (whole.prec != d->outline.prec)
        return FPI_FAIL(FPA_EINVAL, "whole has %ld bits and part %ld, but they need the same", whole.prec,
                        d->outline.prec);
    if (d->whole_count <= whole.batch) return FPA_OK; /* all is read before anything is written */
    fpa_srcptr *source = d->way == SCATTER ? &d->whole : &d->part;
    FPI_TRY(fpi_copy_if_shared(d->copy, *source, d->way == SCATTER ? d->part : d->whole));
    if (d->copy->array) *source = d->copy;
    return FPA_OK;
}

static fpa_status_t find_ends(struct dealing *d)
{
    struct meeting *meeting = &d->meeting;
    const size_t size = (size_t)meeting->size;
    const uint64_t own = fpi_size(&d->outline.shape);
    d->ends = malloc(size * sizeof *d->ends);
    d->counts = malloc(size * sizeof *d->counts);
    d->starts = malloc(size * sizeof *d->starts);
    if (!d->ends || !d->counts || !d->starts) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    FPI_TRY(fpi_allocate_batch(&d->words, &d->outline, d->has_whole ? d->whole_count : own));

    FPI_TRY(fpi_agree(meeting));
    FPI_TRY(fpi_check_mpi(meeting, MPI_Allgather(&own, 1, MPI_UINT64_T, d->ends, 1, MPI_UINT64_T, meeting->comm)));
    for (size_t k = 1; k < size; k++)
        if (__builtin_add_overflow(d->ends[k], d->ends[k - 1], &d->ends[k]))
            return FPI_FAIL(FPA_ELIMIT, "the count of all the parts overflows");
    if (!d->has_whole || d->ends[size - 1] == d->whole_count) return FPA_OK;
    return FPI_FAIL(FPA_ESHAPE, "whole has %zu elements, but the parts have %zu together", d->whole_count,
                    (size_t)d->ends[size - 1]);
}

static size_t clamp(size_t x, size_t least, size_t most)
{
    return x < least ? least : x > most ? most : x;
}

static int pass_batch(const struct dealing *d, uint32_t *own)
{
    const int count = d->counts[d->meeting.rank];
    void *buffer = d->has_whole ? MPI_IN_PLACE : own;
    MPI_Datatype word = MPI_UINT32_T;
    MPI_Comm comm = d->meeting.comm;
    if (d->way == SCATTER)
        return MPI_Scatterv(d->words, d->counts, d->starts, word, buffer, count, word, d->root, comm);
    if (d->way == GATHER) return MPI_Gatherv(buffer, count, word, d->words, d->counts, d->starts, word, d->root, comm);
    return MPI_Allgatherv(buffer, count, word, d->words, d->counts, d->starts, word, comm);
}

/* Moves elements first to end - 1 of the whole array. */
static fpa_status_t move_batch(struct dealing *d, size_t first, size_t end)
{
    const int rank = d->meeting.rank;
    const size_t each = d->outline.words;
    for (int k = 0; k < d->meeting.size; k++) {
        d->starts[k] = k ? d->starts[k - 1] + d->counts[k - 1] : 0;
        d->counts[k] = (int)((clamp(d->ends[k], first, end) - first) * each) - d->starts[k];
    }
    const size_t own_start = rank ? d->ends[rank - 1] : 0;
    const size_t own_first = first > own_start ? first - own_start : 0, own_count = (size_t)d->counts[rank] / each;
    uint32_t *own = d->words + (d->has_whole ? d->starts[rank] : 0);

    if (d->way != SCATTER) FPI_TRY(fpi_pack(own, d->part, own_first, own_count));
    if (d->way == SCATTER && d->has_whole) FPI_TRY(fpi_pack(d->words, d->whole, first, end - first));
    FPI_TRY(fpi_agree(&d->meeting));
    FPI_TRY(fpi_check_mpi(&d->meeting, pass_batch(d, own)));
    if (d->way == SCATTER) return fpi_unpack(d->part, own_first, own_count, own);
    return d->has_whole ? fpi_unpack(d->whole, first, end - first, d->words) : FPA_OK;
}

static fpa_status_t move_all(struct dealing *d)
{
    if (d->way != ALLGATHER) FPI_TRY(fpi_state_root(&d->meeting, d->root));
    d->has_whole = d->way == ALLGATHER || d->meeting.rank == d->root;
    FPI_TRY(take_arrays(d));
    FPI_TRY(find_ends(d));
    const size_t count = d->ends[d->meeting.size - 1], batch = d->outline.batch;
    for (size_t first = 0; first < count; first += batch)
        FPI_TRY(move_batch(d, first, count - first < batch ? count : first + batch));
    return FPA_OK;
}

static fpa_status_t deal(const char *call, enum way way, fpa_srcptr whole, fpa_srcptr part, enum format format,
                         int root, MPI_Comm comm)
{
    struct dealing d = {.way = way, .root = root, .whole = whole, .part = part, .format = format};
    fpa_status_t status = fpi_meet(&d.meeting, call, comm);
    /* If `root` is invalid, any rank may have been meant, so each marks its `whole` stale. */
    const bool gathers_here = way == ALLGATHER || d.meeting.rank == root || root < 0 || root >= d.meeting.size;
    d.meeting.destination = way == SCATTER ? part : gathers_here ? whole : NULL;
    if (status == FPA_OK) status = move_all(&d);
    fpa_clear(d.copy);
    free(d.ends);
    free(d.counts);
    free(d.starts);
    free(d.words);
    return fpi_adjourn(&d.meeting, status);
}

fpa_status_t fpa_mpi_scatter(fpa_ptr part, fpa_srcptr whole, int root, MPI_Comm comm)
{
    return deal(__func__, SCATTER, whole, part, FORMAT_REAL, root, comm);
}

fpa_status_t fpa_mpi_gather(fpa_ptr whole, fpa_srcptr part, int root, MPI_Comm comm)
{
    return deal(__func__, GATHER, whole, part, FORMAT_REAL, root, comm);
}

fpa_status_t fpa_mpi_allgather(fpa_ptr whole, fpa_srcptr part, MPI_Comm comm)
{
    return deal(__func__, ALLGATHER, whole, part, FORMAT_REAL, 0, comm);
}

fpa_status_t mpa_mpi_scatter(mpa_ptr part, mpa_srcptr whole, int root, MPI_Comm comm)
{
    return deal(__func__, SCATTER, AS_FLOATS(whole), AS_FLOATS(part), FORMAT_INTEGER, root, comm);
}

fpa_status_t mpa_mpi_gather(mpa_ptr whole, mpa_srcptr part, int root, MPI_Comm comm)
{
    return deal(__func__, GATHER, AS_FLOATS(whole), AS_FLOATS(part), FORMAT_INTEGER, root, comm);
}

fpa_status_t mpa_mpi_allgather(mpa_ptr whole, mpa_srcptr part, MPI_Comm comm)
{
    return deal(__func__, ALLGATHER, AS_FLOATS(whole), AS_FLOATS(part), FORMAT_INTEGER, 0, comm);
}
