/* Launches running sums, products and norms, and hands the lines that they leave undecided to the CPU. */
#include <stdlib.h>

#include "core/log.h"
#include "core/thread.h"
#include "cpu/cpu.h"
#include "gpu/reduce/matrix.h"
#include "gpu/reduce/reduce.h"
#include "ir/transfer.h"

/* A line is one chunk if its neighbours are adjacent, and give each SM BUSY_LANES lanes. */
enum { GUARD_BITS = 128, CHUNK = 16, BUSY_LANES = 512 };

/* The totals are too few to fill the GPU, so a launch on them takes as long as one chunk does. */
enum { CHUNK_OF_TOTALS = 4 };

/* The CPU takes the lines one by one, unless more than one in this many is undecided. */
enum { LONE_LINES_SHARE = 64 };

struct folding {
    struct work work;
    enum sweep_kind kind;
    struct plan plan;
};

static const char call[] = "matrix::fold<Layout<%d, %d, method(%d), ACCESS_ROW, %d>, %d, %d, %d>";

static struct grid grid_of(const struct folding *f, bool down)
{
    const struct plan *p = &f->plan;
    return (struct grid){"reduce/fold.cuh",
                         "fold_launch",
                         p->threads,
                         p->blocks,
                         fpi_shared_bytes(p),
                         .threads = (unsigned)p->threads,
                         .arguments = {p->lanes, p->limbs, p->method, p->scratch, (int)f->kind, p->threads, down}};
}

static void run(struct folding *f, const struct fold_launch *launch, bool down)
{
    struct grid grid = grid_of(f, down);
    grid.blocks = divide_up(launch->header.end * (uint64_t)f->plan.lanes, grid.threads);
    fpi_run_grid(&f->work, grid, call, launch);
}

/* The chunks' totals are the items of the level above. */
static void fold_level(struct folding *f, struct fold_launch launch, uint64_t chunk)
{
    launch.chunk = most(least(chunk, launch.items), 1);
    launch.chunks = divide_up(launch.items, launch.chunk);
    launch.header.end = launch.lines * launch.chunks;
    launch.totals = NULL;
    if (launch.chunks > 1) {
        const size_t words = (size_t)(f->plan.lanes * f->plan.limbs) + PARTIAL_EXTRA_WORDS;
        launch.totals = fpi_scratch(&f->work, launch.header.end * words * sizeof(uint32_t));
        run(f, &launch, false);
        struct fold_launch above = launch;
        above.partials = launch.totals;
        above.items = launch.chunks;
        fold_level(f, above, CHUNK_OF_TOTALS);
    }
    if (f->kind == RUNNING_SUM || launch.chunks == 1) run(f, &launch, f->kind == RUNNING_SUM);
}

/* ---- Undecided lines ---- */

struct mirror {
    struct storage storage;
    bool is_source;
};

static unsigned copy_piece(void *context, size_t first, size_t end, const struct place *staged)
{
    const struct mirror *m = context;
    const size_t size = m->storage.value_size, count = end - first;
    const struct place own = {(char *)m->storage.values + first * size, m->storage.headers + first,
                              .ternary = m->storage.ternary + first};
    const struct place *to = m->is_source ? &own : staged, *from = m->is_source ? staged : &own;
    memcpy(to->values, from->values, count * size);
    memcpy(to->headers, from->headers, count * sizeof *to->headers);
    if (staged->ternary) memcpy(to->ternary, from->ternary, count);
    return 0;
}

/* A dense array like x in the host's memory, whose values the caller frees. They are null if there is none. */
static struct fpa_array mirror_of(struct mirror *m, const struct fpa_array *x)
{
    const size_t count = fpi_count(x), size = x->storage->value_size;
    char *memory = calloc(count + 1, size + sizeof(uint32_t) + 1);
    m->storage = (struct storage){
        .format = FORMAT_REAL, .prec = x->storage->prec, .count = count, .value_size = size, .values = memory};
    if (memory) {
        m->storage.headers = (void *)(memory + count * size);
        m->storage.ternary = (int8_t *)(m->storage.headers + count);
    }
    return (struct fpa_array){&m->storage, .shape = fpi_dense(x->shape)};
}

static void sweep_on_host(struct work *work, struct line_sweep sweep)
{
    struct mirror r = {.is_source = false}, x = {.is_source = true};
    const struct line_sweep mirrored = {sweep.kind, mirror_of(&r, &sweep.r), mirror_of(&x, &sweep.x), sweep.mode,
                                        sweep.options};
    if (!r.storage.values || !x.storage.values) STEP(work, FPI_FAIL(FPA_ENOMEM, "the host is out of memory"));
    STEP(work, fpi_download(&sweep.x, copy_piece, &x));
    STEP(work, fpi_cpu_sweep(&mirrored));
    STEP(work, fpi_upload(&sweep.r, copy_piece, &r));
    free(r.storage.values);
    free(x.storage.values);
    if (work->status != FPA_OK) return;
    fpi_thread.left_to_host += fpi_count(&sweep.r);
    fpi_count_in_log(ELEMENTS_LEFT_OVER, (double)fpi_count(&sweep.r));
}

static void finish_undecided(struct work *work, const struct line_sweep *sweep, const struct fold_launch *launch)
{
    uint32_t any = 0;
    fpi_receive(work, &any, launch->undecided, 1);
    if (!any) return;
    fpi_log("some lines of a running sum, a product or a norm go to the CPU: they are hard to round");
    uint32_t *marks = calloc(launch->lines, sizeof *marks);
    if (marks) fpi_receive(work, marks, launch->undecided + 1, launch->lines);
    size_t count = 0;
    for (size_t i = 0; marks && i < launch->lines; i++) count += marks[i];
    const bool takes_all = !marks || (count > 1 && count > launch->lines / LONE_LINES_SHARE);
    if (takes_all) sweep_on_host(work, *sweep);
    for (size_t i = 0; !takes_all && i < launch->lines; i++)
        if (marks[i])
            sweep_on_host(work, (struct line_sweep){sweep->kind, fpi_line_of(&sweep->r, i), fpi_line_of(&sweep->x, i),
                                                    sweep->mode, sweep->options});
    free(marks);
}

fpa_status_t fpi_launch_fold(const struct line_sweep *sweep)
{
    struct fold_launch launch = {
        {.prec = (int32_t)sweep->r.storage->prec, .mode = sweep->mode, .options = sweep->options},
        fpi_lined(&sweep->r),
        fpi_lined(&sweep->x),
        fpi_count_from(&sweep->x.shape, ROW_AXIS),
        .items = fpi_cols(&sweep->x)};
    while (launch.items >> launch.term_bits) launch.term_bits++;
    launch.lines_first = launch.lines > 1 && labs(launch.x.starts.stride[COL_AXIS]) < labs(launch.x.step);

    const bool multiplies = sweep->kind != RUNNING_SUM;
    const struct demand demand = {
        .family = multiplies ? FAMILY_PRODUCT : FAMILY_LINEAR,
        .bits = (fpa_prec_t)most((uint64_t)launch.header.prec, (uint64_t)sweep->x.storage->prec) + GUARD_BITS,
        .count = SIZE_MAX,
        .access = ACCESS_ROW,
        .digits = multiplies,
        .elementary = multiplies};
    struct folding f = {{.status = FPA_OK}, sweep->kind, fpi_plan(&demand, fpi_card())};
    const bool is_busy = launch.lines_first && !fpi_card()->has_watchdog &&
                         launch.lines * (uint64_t)f.plan.lanes >= (uint64_t)fpi_card()->processors * BUSY_LANES;
    const uint64_t chunk = is_busy ? launch.items : CHUNK;
    if (multiplies || launch.items > chunk) fpi_grid_kernel(&f.work, grid_of(&f, false), call);
    if (!multiplies) fpi_grid_kernel(&f.work, grid_of(&f, true), call);

    STEP(&f.work, fpi_flag_word(&launch.header.flags));
    launch.undecided = fpi_scratch(&f.work, (1 + launch.lines) * sizeof *launch.undecided);
    STEP(&f.work, fpi_driver->fill(launch.undecided, 0, 1 + launch.lines, fpi_thread.stream));
    fold_level(&f, launch, chunk);
    finish_undecided(&f.work, sweep, &launch);
    fpi_release_to(&f.work, 0);
    return f.work.status;
}
