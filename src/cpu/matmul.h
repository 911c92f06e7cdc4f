/* The choice of a matrix product's method, on every back end, and what tests may ask of the CPU's. */
#ifndef FPA_CPU_MATMUL_H
#define FPA_CPU_MATMUL_H

#include "core/status.h"

/* The multimodular method needs cuBLASLt or a BLAS, and falls back to dots without it. */
enum matmul_way { MATMUL_BY_COST, MATMUL_BY_DOTS, MATMUL_MULTIMODULAR };

/* What FPA_MATMUL asks for, unless a test has forced a way. A bad value asks for nothing. */
enum matmul_way fpi_matmul_way(void);
void fpi_force_matmul(enum matmul_way way);

/* FPA_EINVAL if FPA_MATMUL has a bad value. */
fpa_status_t fpi_check_matmul_setting(void);

/* Replaces the cap on the residues that the CPU holds at once, so that small products run in panels. 0 puts it back. */
void fpi_cpu_limit_matmul_scratch(size_t bytes);

/* The rare branches (enum rare of abi/protocol.h) that this thread's products on the CPU took since the last call. */
unsigned fpi_cpu_take_rare_branches(void);

#endif
