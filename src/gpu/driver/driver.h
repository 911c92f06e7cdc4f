/* What the GPU back end needs of a device and its compiler. CUDA is one driver, and the tests' emulator another.
 *
 * Every function may be called from any thread. Those from `allocate` to `wait_event` act on the device that the
 * thread has entered. A stream is the caller's own; NULL is the legacy default stream.
 */
#ifndef FPA_GPU_DRIVER_DRIVER_H
#define FPA_GPU_DRIVER_DRIVER_H

#include <stdbool.h>

#include "core/status.h"

/* The properties of one GPU. */
struct card {
    char name[128];
    int architecture;        /* 90 for sm_90 */
    int processors;          /* SMs */
    size_t memory;           /* bytes */
    size_t cache;            /* bytes of L2 */
    size_t shared_per_block; /* the most bytes that a block may ask for */
    bool has_watchdog;       /* it drives a display, so the system ends any launch that takes a few seconds */

    /* These guide plans and estimates. Each is 0 if it is unknown. */
    size_t shared_per_processor; /* bytes */
    size_t reserved_shared;      /* bytes of those that CUDA takes for each block */
    int threads_per_processor, blocks_per_processor;
    double clock;             /* cycles a second */
    double bandwidth;         /* of memory, at its peak, in bytes a second */
    int fp64_rate, int8_rate; /* multiply-adds of one SM in a cycle */

    const struct tuning *tuning; /* the rows that fpa-tune has saved for it, or null. The back end sets this. */
};

/* A compiled kernel. The bytes are from malloc. */
struct image {
    void *bytes;
    size_t size;
};

/* A batched product of int8 matrices: z[j][i] = the sum over l of x[i][l] y[j][l], for i < m, j < n and l < k. All
 * matrices are dense, and those of a batch follow one another. m and n are multiples of 4, k is one of 16, and every
 * partial sum fits 32 bits. The arrays and the workspace are aligned to 256 bytes. */
struct matrix_product {
    int32_t *z;
    const int8_t *x, *y;
    int m, n, k, batches;
    bool accumulates; /* z's old value is a further term */
    void *workspace;  /* for the library to use as it likes */
    size_t workspace_bytes;
};

struct driver {
    const char *name;

    /* Loads the libraries and counts the devices, or says why the driver is unusable and what to do. Called once. */
    fpa_status_t (*open)(int *devices);
    /* After `open`, whether or not it failed: why GPUs that the machine has are not among the devices, or null. */
    const char *(*left_out)(void);
    fpa_status_t (*describe)(int device, struct card *card);
    /* One line on the driver's and the compiler's versions. */
    const char *(*versions)(void);

    /* The file of the compiler in use, after `open` or `open_compiler`. */
    const char *(*compiler_path)(void);
    /* In place of `open`, for a process that only compiles: takes the compiler that `compiler_path` named in another
     * process, and touches no GPU. Only `compiler_path`, `describe_compiler` and `compile` work afterwards. */
    fpa_status_t (*open_compiler)(const char *path);
    /* Writes the compiler's name, version, options and target, for the cache key: everything but the source and its
     * includes that determines an image. */
    void (*describe_compiler)(int architecture, char *text, size_t size);
    /* Compiles a source that includes the embedded files by name and defines one FPA_KERNEL. */
    fpa_status_t (*compile)(const char *source, int architecture, struct image *image);

    /* Makes the device's primary context current, until `leave` puts back the caller's. Pairs nest. */
    fpa_status_t (*enter)(int device, void **saved);
    void (*leave)(void *saved);

    /* Stream-ordered allocation of device memory, aligned to 256 bytes. Returns FPA_ENOMEM if there is too little. */
    fpa_status_t (*allocate)(void **address, size_t bytes, void *stream);
    void (*release)(void *address, void *stream);
    /* From the next release on, keeps at least `bytes` more freed memory than usual for reuse. 0 restores the
     * default. */
    void (*keep_idle)(size_t bytes);
    fpa_status_t (*fill)(void *address, uint32_t word, size_t words, void *stream);

    /* Pinned host memory, good for every device, and copies in stream order between it and the device. */
    fpa_status_t (*allocate_pinned)(void **address, size_t bytes);
    void (*release_pinned)(void *address);
    fpa_status_t (*copy_to_device)(void *device, const void *pinned, size_t bytes, void *stream);
    fpa_status_t (*copy_to_host)(void *pinned, const void *device, size_t bytes, void *stream);
    /* Copies in stream order within the device's memory. The two ranges must not overlap. */
    fpa_status_t (*copy_on_device)(void *to, const void *from, size_t bytes, void *stream);

    /* A loaded kernel lasts as long as the process. It may use up to `shared` bytes of shared memory a block. */
    fpa_status_t (*load)(const struct image *image, size_t shared, void **kernel);
    /* Occupancy: how many of the kernel's blocks one SM can hold. It fails if that is none. */
    fpa_status_t (*count_resident_blocks)(void *kernel, unsigned threads, size_t shared, int *blocks);
    /* The bytes of local memory that each of the kernel's threads needs, recursion aside. */
    fpa_status_t (*measure_frame)(void *kernel, size_t *bytes);
    /* Gives the threads of later launches at least that much stack, for recursion. */
    fpa_status_t (*reserve_stack)(size_t bytes);
    /* The kernel's one parameter is copied before this returns. `threads` is a multiple of 32. */
    fpa_status_t (*launch)(void *kernel, unsigned blocks, unsigned threads, size_t shared, const void *parameter,
                           void *stream);

    /* Loads the library for multiply_matrices (cuBLASLt), which is slow, or says why there is none. */
    fpa_status_t (*find_matrix_library)(void);
    /* Queues a product. One of 0 batches only starts the library on this device: the first takes device memory, and
     * waits for a trial product. After any failure but FPA_ENOMEM, all later calls on the device fail at once.
     * The first large product of each shape waits for the stream, to time the library's kernels. */
    fpa_status_t (*multiply_matrices)(const struct matrix_product *product, void *stream);

    fpa_status_t (*wait_stream)(void *stream);
    fpa_status_t (*wait_device)(void);
    fpa_status_t (*create_event)(void **event);
    void (*destroy_event)(void *event);
    fpa_status_t (*record_event)(void *event, void *stream);
    fpa_status_t (*order_after)(void *stream, void *event); /* the stream waits, and not the host */
    fpa_status_t (*wait_event)(void *event);                /* returns at once if it was never recorded */
};

extern const struct driver fpi_cuda_driver;     /* in builds with FPA_HAVE_CUDA */
extern const struct driver fpi_emulator_driver; /* in builds with FPA_HAVE_EMULATOR */

#endif
