/* The studies' tables, on stdout. */
#ifndef BENCH_STUDIES_TABLES_H
#define BENCH_STUDIES_TABLES_H

#include "studies.h"

/* Returns whether every result was right. */
bool print_rates(const struct study **chosen, int count, bool quick);

/* Each kernel's registers and bytes of local memory, for sm_90. It needs no GPU. */
void print_registers(const struct study **chosen, int count);

#endif
