/* Kernels of the benchmark's own, which go straight to the driver on device 0. */
#ifndef BENCH_OWN_KERNEL_H
#define BENCH_OWN_KERNEL_H

/* Compiles and loads a source that defines one FPA_KERNEL. The thread must have entered the device. */
void *load_own_kernel(const char *source);

#endif
