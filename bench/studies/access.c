/* A pattern of access.cuh, on arrays that repeat a tile of random words. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cell.h"
#include "gpu/runtime/device.h"
#include "harness/buffers.h"
#include "harness/data.h"
#include "harness/fail.h"
#include "harness/timing.h"

/* A tile is a prime number of steps, so that a word from the wrong place shows. The arrays take about 1 GiB each. */
enum { STEP_WORDS = 4 * ACCESS_THREADS, TILE_STEPS = 2039, TILES = 64, QUICK_TILE_STEPS = 7, QUICK_TILES = 3 };

/* An operation is a byte moved. */
static double one_byte(double limbs)
{
    (void)limbs;
    return 1;
}

const struct workload exclusive_or = {.bytes = one_byte};

struct access_job {
    void *kernel;
    struct access_launch launch;
};

static void launch(const void *context)
{
    const struct access_job *job = context;
    require_driver(fpi_driver->launch(job->kernel, job->launch.blocks, ACCESS_THREADS, 0, &job->launch, NULL));
}

static uint32_t *tiled_array(uint32_t *tile, size_t tile_words, size_t tiles, uint64_t seed)
{
    uint32_t *array = device_words(tiles * tile_words);
    for (size_t i = 0; i < tile_words; i++) tile[i] = (uint32_t)scramble(seed + i);
    for (size_t k = 0; k < tiles; k++) copy_up(array + k * tile_words, tile, tile_words);
    return array;
}

struct figure measure_access(const struct cell *cell)
{
    const size_t tile_words = (size_t)STEP_WORDS * (cell->quick ? QUICK_TILE_STEPS : TILE_STEPS);
    const size_t tiles = cell->quick ? QUICK_TILES : TILES, words = tiles * tile_words;
    const bool word_each = strcmp(cell->entry->type, "THREAD_PER_WORD") == 0;
    uint32_t *expected = pinned_words(tile_words), *tile = pinned_words(tile_words);
    struct access_job job = {.kernel = cell->kernel};
    job.launch = (struct access_launch){
        .a = tiled_array(expected, tile_words, tiles, 0),
        .b = tiled_array(tile, tile_words, tiles, words),
        .c = device_words(words),
        .words = (uint32_t)words,
        .blocks = word_each ? (uint32_t)(words / ACCESS_THREADS) : (uint32_t)(ACCESS_BLOCKS * fpi_card()->processors),
    };
    mpn_xor_n((mp_ptr)expected, (mp_ptr)expected, (mp_ptr)tile, (mp_size_t)(4 * tile_words / sizeof(mp_limb_t)));

    const double seconds = time_job((struct job){.run = launch, .context = &job}, cell->quick ? 0 : cell_seconds);
    struct figure figure = {3 * 4 * (double)words / seconds, true};
    for (size_t k = 0; k < tiles && figure.right; k++) {
        copy_down(tile, job.launch.c + k * tile_words, tile_words);
        figure.right = memcmp(tile, expected, 4 * tile_words) == 0;
        if (!figure.right)
            fprintf(stderr, "%s: \"%s\" is wrong in tile %zu\n", program_invocation_short_name, cell->entry->name, k);
    }

    free_device_words(job.launch.a);
    free_device_words(job.launch.b);
    free_device_words(job.launch.c);
    free_pinned_words(expected);
    free_pinned_words(tile);
    return figure;
}
