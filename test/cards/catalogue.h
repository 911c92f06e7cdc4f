/* The GPUs that the mock driver can describe. The figures are NVIDIA's nominal ones, and were not read from cards. */
#ifndef FPA_TEST_CATALOGUE_H
#define FPA_TEST_CATALOGUE_H

struct model {
    const char *name;
    int architecture, processors, mhz;
    int gib, memory_mhz, bus_bits, cache_mib;
    int shared_kib, threads, blocks; /* of an SM */
    int fp64_ratio;
};

static const struct model catalogue[] = {
    {"GTX1080", 61, 20, 1733, 8, 5005, 256, 2, 96, 2048, 32, 32},
    {"V100", 70, 80, 1530, 16, 877, 4096, 6, 96, 2048, 32, 2},
    {"T4", 75, 40, 1590, 15, 5001, 256, 4, 64, 1024, 16, 32},
    {"A100", 80, 108, 1410, 40, 1215, 5120, 40, 164, 2048, 32, 2},
    {"RTX4090", 89, 128, 2520, 24, 10501, 384, 72, 100, 1536, 24, 64},
    {"H100", 90, 132, 1980, 80, 2619, 5120, 50, 228, 2048, 32, 2},
    {"H200", 90, 132, 1980, 140, 3201, 6016, 60, 228, 2048, 32, 2},
    {"B200", 100, 148, 1965, 178, 3996, 7680, 126, 228, 2048, 32, 2},
    {"RTX5090", 120, 170, 2407, 32, 14001, 512, 96, 100, 1536, 24, 64},
    {"Future", 130, 200, 2500, 48, 16000, 512, 128, 100, 1536, 24, 64}, /* newer than any compiler */
};

#endif
