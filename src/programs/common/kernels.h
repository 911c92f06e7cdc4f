/* For a program that checks, times or compiles the GPU's kernels. */
#ifndef FPA_PROGRAMS_KERNELS_H
#define FPA_PROGRAMS_KERNELS_H

/* Makes every call wait for its kernel, so that the CPU never stands in. It must come before any call that computes. */
void require_kernels(void);

#endif
