/* The parameter of a study's exponentiation kernel. It is both C and CUDA C++. */
#ifndef BENCH_STUDIES_POWER_LAUNCH_H
#define BENCH_STUDIES_POWER_LAUNCH_H

/* Each array but the tables is `count` numbers of the moduli's width, lowest word first. */
struct power_launch {
    const uint32_t *bases, *exponents, *moduli;
    uint32_t *entries; /* R^2 mod m, for the engine's own R */
    uint32_t *results;
    uint32_t *tables;  /* one for each group of the grid */
    uint32_t groups;   /* in the grid */
    uint32_t count;    /* whole warps of groups */
    uint32_t prepares; /* if set, the launch makes the entries and nothing else */
};

#endif
