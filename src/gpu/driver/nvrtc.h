/* NVIDIA's run-time compiler, opened when first needed. None of this needs a GPU or a driver. */
#ifndef FPA_GPU_DRIVER_NVRTC_H
#define FPA_GPU_DRIVER_NVRTC_H

#include "gpu/driver/driver.h"

/* Takes the first compiler that serves cards of all these architectures, or else the one that serves most. Without this
 * call first, the other functions take any compiler. */
void fpi_nvrtc_choose(const int *architectures, int count);

/* Finds the compiler's version, or says that there is none and what to do. */
fpa_status_t fpi_nvrtc_version(int *major, int *minor);

/* compiler_path and open_compiler of struct driver. */
const char *fpi_nvrtc_path(void);
fpa_status_t fpi_nvrtc_open(const char *path);

/* Fails if the architecture is too old for the kernels. It needs no compiler. */
fpa_status_t fpi_check_oldest_architecture(int architecture);

/* Fails also if it is too old for the compiler. */
fpa_status_t fpi_nvrtc_check_architecture(int architecture);

/* Fails also if the installed driver cannot run the compiler's code for it. */
fpa_status_t fpi_nvrtc_check_card(int architecture);

/* describe_compiler and compile of struct driver. The image is a cubin, or PTX if NVRTC does not know the
 * architecture. */
void fpi_nvrtc_describe(int architecture, char *text, size_t size);
fpa_status_t fpi_nvrtc_compile(const char *source, int architecture, struct image *image);

struct kernel_usage {
    int registers;   /* of a thread */
    int local_bytes; /* stack frames and spills of the kernel and all that it calls */
};

/* Compiles as fpi_nvrtc_compile does, and reads the assembler's report.
 * It is FPA_ELIMIT if the compiler does not know the architecture, since then nothing is assembled. */
fpa_status_t fpi_nvrtc_usage(const char *source, int architecture, struct kernel_usage *usage);

#endif
