#include "mpi/meeting.h"

#include <inttypes.h>
#include <pthread.h>
#include <string.h>

#include "core/version.h"

fpa_status_t fpi_check_mpi(struct meeting *meeting, int code)
{
    if (code == MPI_SUCCESS) return FPA_OK;
    char text[MPI_MAX_ERROR_STRING] = "";
    int length = 0;
    MPI_Error_string(code, text, &length);
    meeting->is_over = true;
    return FPI_FAIL(FPA_EIO, "MPI has failed: %s", text);
}

/* ---- The library's own communicators ---- */

/* The library's duplicate of a communicator is cached as an MPI attribute of the original. The attribute's value is the
 * duplicate's Fortran handle, an integer, so that it needs no allocation. */
static int attribute = MPI_KEYVAL_INVALID;

static int free_duplicate(MPI_Comm original, int key, void *value, void *unused)
{
    (void)original, (void)key, (void)unused;
    MPI_Comm duplicate = MPI_Comm_f2c((MPI_Fint)(intptr_t)value);
    return MPI_Comm_free(&duplicate);
}

static void create_attribute(void)
{
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, free_duplicate, &attribute, NULL);
}

static fpa_status_t check_comm(struct meeting *meeting, MPI_Comm comm)
{
    int started = 0, ended = 0, is_inter = 0;
    MPI_Initialized(&started);
    MPI_Finalized(&ended);
    if (!started) return FPI_FAIL(FPA_EINVAL, "MPI_Init has not been called");
    if (ended) return FPI_FAIL(FPA_EINVAL, "MPI_Finalize has been called");
    if (comm == MPI_COMM_NULL) return FPI_FAIL(FPA_EINVAL, "comm is MPI_COMM_NULL");
    FPI_TRY(fpi_check_mpi(meeting, MPI_Comm_test_inter(comm, &is_inter)));
    if (is_inter) return FPI_FAIL(FPA_EINVAL, "comm joins two groups; MPI_Intercomm_merge makes one of them");
    FPI_TRY(fpi_check_mpi(meeting, MPI_Comm_rank(comm, &meeting->rank)));
    return fpi_check_mpi(meeting, MPI_Comm_size(comm, &meeting->size));
}

/* Initialises the meeting with is_over set, and with MPI_COMM_NULL if `comm` has no duplicate yet. */
static fpa_status_t begin(struct meeting *meeting, const char *call, const char *joint, MPI_Comm comm)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    *meeting = (struct meeting){.call = call, .comm = MPI_COMM_NULL, .partner = MPI_PROC_NULL, .is_over = true};
    (void)snprintf(meeting->facts.call, sizeof meeting->facts.call, "%s", joint);
    FPI_TRY(check_comm(meeting, comm));
    pthread_once(&once, create_attribute);
    void *value = NULL;
    int found = 0;
    FPI_TRY(fpi_check_mpi(meeting, MPI_Comm_get_attr(comm, attribute, (void *)&value, &found)));
    if (found) meeting->comm = MPI_Comm_f2c((MPI_Fint)(intptr_t)value);
    return FPA_OK;
}

static fpa_status_t check_version(void)
{
    if (strcmp(FPI_VERSION, fpa_version()) == 0) return FPA_OK;
    return FPI_FAIL(FPA_EINVAL, "libfpa-mpi is of version %s and libfpa of %s; install them together", FPI_VERSION,
                    fpa_version());
}

fpa_status_t fpi_meet(struct meeting *meeting, const char *call, MPI_Comm comm)
{
    FPI_TRY(begin(meeting, call, call, comm));
    if (meeting->comm == MPI_COMM_NULL) {
        FPI_TRY(fpi_check_mpi(meeting, MPI_Comm_dup(comm, &meeting->comm)));
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): an attribute is a pointer */
        void *value = (void *)(intptr_t)MPI_Comm_c2f(meeting->comm);
        FPI_TRY(fpi_check_mpi(meeting, MPI_Comm_set_attr(comm, attribute, value)));
    }
    meeting->is_over = false;
    return check_version();
}

static fpa_status_t check_rank(const struct meeting *meeting, const char *name, int rank)
{
    if (rank >= 0 && rank < meeting->size) return FPA_OK;
    return FPI_FAIL(FPA_EINVAL, "%s is %d, but comm has the ranks from 0 to %d", name, rank, meeting->size - 1);
}

fpa_status_t fpi_meet_partner(struct meeting *meeting, const char *call, const char *joint, MPI_Comm comm,
                              const char *name, int partner)
{
    FPI_TRY(begin(meeting, call, joint, comm));
    if (partner == MPI_PROC_NULL) return FPA_OK;
    if (partner == MPI_ANY_SOURCE) return FPI_FAIL(FPA_EINVAL, "%s is MPI_ANY_SOURCE, but it must name a rank", name);
    FPI_TRY(check_rank(meeting, name, partner));
    if (partner == meeting->rank)
        return FPI_FAIL(FPA_EINVAL, "%s is %d, which is this rank, and it would wait for itself", name, partner);
    if (meeting->comm == MPI_COMM_NULL)
        return FPI_FAIL(FPA_EINVAL, "comm is not ready: all its ranks must first call fpa_mpi_init with it");
    meeting->partner = partner;
    meeting->is_over = false;
    return check_version();
}

/* ---- Agreements ---- */

void fpi_state(struct meeting *meeting, const char *name, int64_t value, fpa_status_t status)
{
    meeting->facts.values[meeting->fact_count] = value;
    meeting->subjects[meeting->fact_count].name = name;
    meeting->subjects[meeting->fact_count++].status = status;
}

void fpi_state_batch(struct meeting *meeting, const struct shape *shape)
{
    static const char *const names[RANK_MAX - BATCH_AXIS] = {"the extent of axis -3", "the extent of axis -4",
                                                             "the extent of axis -5", "the extent of axis -6",
                                                             "the extent of axis -7", "the extent of axis -8"};
    for (int axis = BATCH_AXIS; axis < RANK_MAX; axis++)
        fpi_state(meeting, names[axis - BATCH_AXIS], (int64_t)shape->extent[axis], FPA_ESHAPE);
}

fpa_status_t fpi_state_root(struct meeting *meeting, int root)
{
    fpi_state(meeting, "root", root, FPA_EINVAL);
    return check_rank(meeting, "root", root);
}

/* One rank's status and facts, with its message if it has failed. */
struct statement {
    int rank;
    fpa_status_t status;
    struct facts facts;
    char cause[FPI_MESSAGE_SIZE];
};

static void make_statement(struct statement *statement, const struct meeting *meeting, fpa_status_t status)
{
    *statement = (struct statement){meeting->rank, status, meeting->facts, ""};
    if (status != FPA_OK) (void)snprintf(statement->cause, sizeof statement->cause, "%s", fpi_cause());
}

/* The outcome for two ranks' statements. A failure takes precedence over differing facts, since a rank that has failed
 * may not have stated all of them. */
static fpa_status_t judge(const struct meeting *meeting, const struct statement *a, const struct statement *b)
{
    const struct statement *failed = a->status != FPA_OK ? a : b;
    if (failed->status != FPA_OK) return FPI_FAIL(failed->status, "on rank %d: %s", failed->rank, failed->cause);
    if (strcmp(a->facts.call, b->facts.call) != 0)
        return FPI_FAIL(FPA_EINVAL, "rank %d has called %s, but rank %d %s", a->rank, a->facts.call, b->rank,
                        b->facts.call);
    for (int i = 0; i < meeting->fact_count; i++)
        if (a->facts.values[i] != b->facts.values[i])
            return FPI_FAIL(meeting->subjects[i].status, "%s is %" PRId64 " on rank %d, but %" PRId64 " on rank %d",
                            meeting->subjects[i].name, a->facts.values[i], a->rank, b->facts.values[i], b->rank);
    return FPA_OK;
}

static fpa_status_t agree_with_partner(struct meeting *meeting, fpa_status_t status)
{
    struct statement both[2];
    const int own = meeting->rank > meeting->partner;
    make_statement(&both[own], meeting, status);
    FPI_TRY(fpi_check_mpi(meeting,
                          MPI_Sendrecv(&both[own], sizeof *both, MPI_BYTE, meeting->partner, 0, &both[!own],
                                       sizeof *both, MPI_BYTE, meeting->partner, 0, meeting->comm, MPI_STATUS_IGNORE)));
    return judge(meeting, &both[0], &both[1]);
}

/* Broadcasts the statement of the lowest rank for which `has_part` is true. */
static fpa_status_t hear_first(struct meeting *meeting, struct statement *statement, bool has_part)
{
    int first = has_part ? meeting->rank : meeting->size;
    FPI_TRY(fpi_check_mpi(meeting, MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, meeting->comm)));
    return fpi_check_mpi(meeting, MPI_Bcast(statement, sizeof *statement, MPI_BYTE, first, meeting->comm));
}

/* After a failed agreement, gives all ranks the same error: that of the lowest rank that failed, or else the first
 * difference from rank 0's facts. */
static fpa_status_t find_cause(struct meeting *meeting, fpa_status_t status, bool any_failed)
{
    struct statement first, other;
    make_statement(&first, meeting, status);
    other = first;
    FPI_TRY(hear_first(meeting, &first, !any_failed || status != FPA_OK));
    if (!any_failed) FPI_TRY(hear_first(meeting, &other, memcmp(&first.facts, &other.facts, sizeof first.facts) != 0));
    return judge(meeting, &first, &other);
}

/* If all is well this takes one short Allreduce. It ORs each word of the facts and its complement: a bit that is set in
 * both results differs between ranks. */
static fpa_status_t agree_with_all(struct meeting *meeting, fpa_status_t status)
{
    enum { WORDS = sizeof(struct facts) / sizeof(uint64_t), FAILED = 2 * WORDS };
    uint64_t words[FAILED + 1];
    memcpy(words, &meeting->facts, sizeof meeting->facts);
    for (int i = 0; i < WORDS; i++) words[WORDS + i] = ~words[i];
    words[FAILED] = status != FPA_OK;
    FPI_TRY(
        fpi_check_mpi(meeting, MPI_Allreduce(MPI_IN_PLACE, words, FAILED + 1, MPI_UINT64_T, MPI_BOR, meeting->comm)));
    uint64_t trouble = words[FAILED];
    for (int i = 0; i < WORDS; i++) trouble |= words[i] & words[WORDS + i];
    return trouble ? find_cause(meeting, status, words[FAILED]) : FPA_OK;
}

static fpa_status_t agree(struct meeting *meeting, fpa_status_t status)
{
    if (meeting->is_over) return status;
    status = (meeting->partner == MPI_PROC_NULL ? agree_with_all : agree_with_partner)(meeting, status);
    if (status != FPA_OK) meeting->is_over = true;
    return status;
}

fpa_status_t fpi_agree(struct meeting *meeting)
{
    return agree(meeting, FPA_OK);
}

fpa_status_t fpi_adjourn(struct meeting *meeting, fpa_status_t status)
{
    return fpi_report_write(meeting->call, agree(meeting, status), meeting->destination);
}

fpa_status_t fpa_mpi_agree(fpa_status_t status, MPI_Comm comm)
{
    struct meeting meeting;
    const fpa_status_t met = fpi_meet(&meeting, __func__, comm);
    if (met == FPA_OK && status != FPA_OK) fpi_set_cause("the program has given up, with status %d", (int)status);
    return fpi_adjourn(&meeting, met != FPA_OK ? met : status);
}
