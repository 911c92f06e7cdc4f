/* What the emulator and a kernel's shared object agree on. It is both C and C++.
 * The includer supplies the fixed-width integer types. */
#ifndef FPA_EMULATOR_SERVICES_H
#define FPA_EMULATOR_SERVICES_H

/* The instructions that need to know their lane. Each is as in warp/ptx.cuh. */
struct emulator_services {
    uint32_t (*thread_index)(void);
    uint32_t (*block_index)(void);
    void (*exit_thread)(void);
    uint32_t *(*shared_memory)(void);
    uint32_t (*shuffle)(uint32_t value, uint32_t source, int width);
    uint32_t (*ballot)(bool vote);
    uint32_t (*any)(bool vote); /* the ballot */
    void (*sync_warp)(void);
    void (*sync_block)(void);
    void (*multiply_matrices)(uint32_t *c, const uint32_t *a, const uint32_t *b);

    /* A lane has one carry flag, so only the chain that began last may finish. */
    uint32_t (*begin_chain)(void);
    void (*finish_chain)(uint32_t ticket);

    uint32_t (*reveal)(uint32_t x);

    /* Ends the launch. It does not return. */
    void (*fault)(const char *what);
};

enum { EMULATOR_PARAMETER_MAX = 4096 };

/* The shared object's one symbol, fpa_emulated_kernel. */
struct emulated_kernel {
    void (*run)(const void *parameter);
    uint32_t parameter_size;
    uint32_t most_threads;
    struct emulator_services *services; /* for the loader to fill */
};

#endif
