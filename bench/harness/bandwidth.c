#include "harness/bandwidth.h"

#include <math.h>
#include <stdlib.h>

#include "gpu/runtime/hooks.h"
#include "harness/buffers.h"
#include "harness/csv.h"
#include "harness/fail.h"
#include "harness/own_kernel.h"
#include "harness/timing.h"

enum { QUAD_BYTES = 16, MOST_QUADS = 4, LEAST_THREADS = 128, MOST_THREADS = 512 };

/* A warp's every access is 16 contiguous bytes a lane, and a lane has `quads` of them to each array in flight. */
static const char stream_source[] =
    "#include \"warp/ptx.cuh\"\nusing namespace fpa;\n"
    "struct Stream { uint32_t *a, *b, *c; uint32_t threads; };\n"
    "constexpr int quads = %d;\n"
    "FPA_KERNEL(%d, 1, Stream)\n"
    "{\n"
    "    const uint64_t first = uint64_t(ptx::block_index()) * launch.threads * quads + ptx::thread_index();\n"
    "    ptx::Quad a[quads], b[quads];\n"
    "    FPA_UNROLL for (int i = 0; i < quads; i++) {\n"
    "        a[i] = ptx::load_quad(launch.a + 4 * (first + i * launch.threads));\n"
    "        b[i] = ptx::load_quad(launch.b + 4 * (first + i * launch.threads));\n"
    "    }\n"
    "    FPA_UNROLL for (int i = 0; i < quads; i++) {\n"
    "        FPA_UNROLL for (int k = 0; k < 4; k++) a[i].word[k] += b[i].word[k];\n"
    "        ptx::store_quad(launch.c + 4 * (first + i * launch.threads), a[i]);\n"
    "    }\n"
    "}\n";

struct device_stream {
    struct {
        void *a, *b, *c;
        uint32_t threads;
    } parameter;
    void *kernel;
    unsigned blocks;
};

static void run_device_stream(const void *context)
{
    const struct device_stream *stream = context;
    require_driver(fpi_gpu_driver()->launch(stream->kernel, stream->blocks, stream->parameter.threads, 0,
                                            &stream->parameter, NULL));
}

static uint32_t last_word(const uint32_t *array, size_t words)
{
    uint32_t *pinned = pinned_words(1);
    copy_down(pinned, array + words - 1, 1);
    const uint32_t word = *pinned;
    free_pinned_words(pinned);
    return word;
}

/* The least time over the shapes of a launch. */
static double time_device_stream(size_t bytes)
{
    const struct driver *driver = fpi_gpu_driver();
    const size_t words = bytes / sizeof(uint32_t);
    const uint32_t a = 0x12345678, b = 0x6a09e667;
    void *saved = NULL;
    require_driver(driver->enter(0, &saved));
    struct device_stream stream = {.parameter = {.a = filled_device_words(words, a),
                                                 .b = filled_device_words(words, b),
                                                 .c = filled_device_words(words, 0)}};

    double best = INFINITY;
    for (int quads = 1; quads <= MOST_QUADS; quads *= 2) {
        char source[sizeof stream_source + 32];
        snprintf(source, sizeof source, stream_source, quads, MOST_THREADS);
        stream.kernel = load_own_kernel(source);
        for (unsigned threads = LEAST_THREADS; threads <= MOST_THREADS; threads *= 2) {
            const size_t block_bytes = (size_t)QUAD_BYTES * threads * (size_t)quads;
            if (bytes % block_bytes) continue;
            stream.parameter.threads = threads;
            stream.blocks = (unsigned)(bytes / block_bytes);
            struct job job = {.run = run_device_stream, .context = &stream};
            require_driver(driver->fill(stream.parameter.c, 0, words, NULL));
            time_jobs(&job, 1, 0.03);
            if (last_word(stream.parameter.c, words) != a + b) fail("the bandwidth kernel computed a wrong sum");
            best = fmin(best, job.seconds);
        }
    }

    free_device_words(stream.parameter.a);
    free_device_words(stream.parameter.b);
    free_device_words(stream.parameter.c);
    driver->leave(saved);
    return best;
}

struct host_stream {
    uint64_t *a, *b, *c;
    size_t words;
};

static void run_host_stream(const void *context)
{
    const struct host_stream stream = *(const struct host_stream *)context;
#pragma omp parallel for simd schedule(static)
    for (size_t i = 0; i < stream.words; i++) stream.c[i] = stream.a[i] + stream.b[i];
}

static double time_host_stream(size_t bytes)
{
    const size_t words = bytes / sizeof(uint64_t);
    uint64_t *memory = allocate(3, bytes);
    const struct host_stream stream = {memory, memory + words, memory + 2 * words, words};
    /* Pages that were never written would all be the same page of zeros. */
#pragma omp parallel for schedule(static)
    for (size_t i = 0; i < words; i++) stream.a[i] = stream.b[i] = i;
    struct job job = {.run = run_host_stream, .context = &stream};
    time_jobs(&job, 1, 0.2);
    free(memory);
    return job.seconds;
}

double report_bandwidth(size_t bytes)
{
    const double seconds = fpi_gpu_driver() ? time_device_stream(bytes) : time_host_stream(bytes);
    const double moved = 3 * (double)bytes;
    printf("\nBandwidth: %.1f GB/s (two reads and a write, arrays of %g MiB)\n", moved / seconds / 1e9,
           (double)bytes / (1 << 20));
    csv_write(&(struct record){.section = "bandwidth", .seconds = seconds, .bytes = moved});
    return moved / seconds;
}
