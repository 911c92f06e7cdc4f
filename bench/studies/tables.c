#include "tables.h"

#include <stdlib.h>

#include "cell.h"
#include "gpu/driver/nvrtc.h"
#include "gpu/jit/kernel.h"
#include "harness/bandwidth.h"
#include "harness/fail.h"

enum { NAME_WIDTH = 26, FIGURE_WIDTH = 10, SHARE_WIDTH = 6, BANDWIDTH_BYTES = 1 << 30 };

/* The cells of the chosen studies, row by row. */
struct cells {
    int count;
    struct cell *cell;
};

/* A quick run takes only the least batch, since one kernel serves all. */
static int column_count(const struct study *study, bool quick)
{
    return study->batches && quick ? 1 : study->column_count;
}

static void add_cells(struct cells *cells, const struct study *study, bool quick)
{
    for (const struct entry *entry = study->entries; entry->name; entry++) {
        cells->cell = reallocarray(cells->cell, (size_t)cells->count + MOST_COLUMNS, sizeof *cells->cell);
        if (!cells->cell) fail("no memory for the tables");
        for (int k = 0; k < column_count(study, quick); k++) {
            const int column = study->columns[k];
            cells->cell[cells->count++] = (struct cell){
                study, entry, column, study->bits ? study->bits : column, quick, entry->skips >> k & 1, NULL};
        }
    }
}

static bool is_library(const struct cell *cell)
{
    return cell->entry->runner == LIBRARY || cell->entry->runner == LIBRARY_WITH;
}

/* Before a cell: the heading if it starts a table, and the name if it starts a row. */
static void open_cell(const struct cell *cell, bool first, const char *heading)
{
    const struct study *study = cell->study;
    if (first || cell[-1].study != study) {
        printf("\n%s: %s\n%-*s", study->name, study->title, NAME_WIDTH, heading);
        for (int k = 0; k < column_count(study, cell->quick); k++)
            printf("%*d%*s", FIGURE_WIDTH, study->columns[k], SHARE_WIDTH, "");
        putchar('\n');
    }
    if (first || cell[-1].entry != cell->entry) printf("%-*s", NAME_WIDTH, cell->entry->name);
}

static void close_cell(const struct cell *cell)
{
    if (cell->column == cell->study->columns[column_count(cell->study, cell->quick) - 1]) putchar('\n');
}

static void print_word(const char *word)
{
    printf("%*s%*s", FIGURE_WIDTH, word, SHARE_WIDTH, "");
}

/* ---- Rates ---- */

static void compile(struct cell *cell)
{
    if (is_library(cell)) {
        compile_library(cell);
        return;
    }
    char *source = source_of(cell);
    void *saved = NULL;
    require_driver(fpi_enter(0, &saved));
    require_driver(fpi_text_kernel("study", source, MOST_SHARED_BYTES, &cell->kernel));
    fpi_driver->leave(saved);
    free(source);
}

/* The widest first, since they take longest. */
static void compile_all(const struct cells *cells)
{
    int *order = allocate((size_t)cells->count, sizeof *order);
    for (int i = 0; i < cells->count; i++) {
        int k = i;
        for (; k > 0 && cells->cell[order[k - 1]].bits < cells->cell[i].bits; k--) order[k] = order[k - 1];
        order[k] = i;
    }
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < cells->count; i++)
        if (!cells->cell[order[i]].skipped) compile(&cells->cell[order[i]]);
    free(order);
}

static struct figure measure(const struct cell *cell)
{
    if (is_library(cell)) return measure_library(cell);
    void *saved = NULL;
    require_driver(fpi_enter(0, &saved));
    const struct figure figure = cell->entry->runner == ACCESS_KERNEL ? measure_access(cell) : measure_kernel(cell);
    fpi_driver->leave(saved);
    return figure;
}

/* Each a second. */
struct limits {
    double products, bytes;
};

static void print_figure(const struct cell *cell, double rate, struct limits limits)
{
    const struct workload *workload = cell->entry->workload;
    const double limbs = cell->bits / 32.0, value = rate / cell->study->unit;
    const double cost =
        workload->products ? workload->products(limbs) / limits.products : workload->bytes(limbs) / limits.bytes;
    printf("%*.*f%*.0f%%", FIGURE_WIDTH, (value < 1000) + (value < 100) + (value < 10), value, SHARE_WIDTH - 1,
           100 * rate * cost);
}

bool print_rates(const struct study **chosen, int count, bool quick)
{
    struct cells cells = {0};
    add_cells(&cells, &limit_study, quick);
    for (int s = 0; s < count; s++) add_cells(&cells, chosen[s], quick);
    compile_all(&cells);

    struct limits limits = {0};
    if (!quick) limits.bytes = report_bandwidth(BANDWIDTH_BYTES);
    if (!quick) puts("After each rate is its share of the limit that bounds it: this one, or the next.");
    bool right = true;
    for (int i = 0; i < cells.count; i++) {
        const struct cell *cell = &cells.cell[i];
        open_cell(cell, i == 0, cell->study->heading);
        const struct figure figure = cell->skipped ? (struct figure){0, true} : measure(cell);
        if (i == 0) limits.products = figure.rate;
        if (cell->skipped)
            print_word("-");
        else if (quick || !figure.right)
            print_word(figure.right ? "ok" : "WRONG");
        else
            print_figure(cell, figure.rate, limits);
        close_cell(cell);
        right = right && figure.right;
    }
    free(cells.cell);
    return right;
}

/* ---- Registers ---- */

static struct kernel_usage usage_of(const struct cell *cell)
{
    struct kernel_usage usage = {0};
    if (cell->skipped || is_library(cell)) return usage;
    char *source = source_of(cell);
#ifdef FPA_HAVE_CUDA
    require_driver(fpi_nvrtc_usage(source, 90, &usage));
#else
    fail("--registers needs a build with the CUDA toolkit");
#endif
    free(source);
    return usage;
}

void print_registers(const struct study **chosen, int count)
{
    struct cells cells = {0};
    for (int s = 0; s < count; s++) add_cells(&cells, chosen[s], true);
    struct kernel_usage *usage = allocate((size_t)cells.count, sizeof *usage);
#pragma omp parallel for schedule(dynamic)
    for (int i = 0; i < cells.count; i++) usage[i] = usage_of(&cells.cell[i]);

    for (int i = 0; i < cells.count; i++) {
        open_cell(&cells.cell[i], i == 0, "registers, local bytes");
        if (usage[i].registers == 0)
            print_word("-");
        else
            printf("%*d%*d", FIGURE_WIDTH, usage[i].registers, SHARE_WIDTH, usage[i].local_bytes);
        close_cell(&cells.cell[i]);
    }
    free(usage);
    free(cells.cell);
}
