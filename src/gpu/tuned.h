/* clang-format off */
/* The tuning table. It is generated, by this command:
 *   fpa-tune --stages 2 --output src/gpu/tuned.h
 * Card: NVIDIA H200, sm_90, 132 processors
 * Versions: driver for CUDA 13.0, NVRTC 13.0
 *
 * A row is a struct choice: bits, lanes, method, staged, threads, blocks. Beside it is its measured rate at
 * that width, in millions a second, of add, mul, fma, div or sqrt.
 */
enum { TUNED_ARCHITECTURE = 90 };

static const struct choice tuned_linear[] = {
    {128, 1, METHOD_EXACT, false, 128, 1},          /* kept from the table before */
    {256, 1, METHOD_EXACT, false, 128, 1},          /* kept from the table before */
    {384, 1, METHOD_EXACT, true, 128, 1},           /* kept from the table before */
    {512, 1, METHOD_EXACT, true, 128, 1},           /* kept from the table before */
    {768, 2, METHOD_EXACT, false, 128, 8},          /* kept from the table before */
    {1024, 1, METHOD_EXACT, true, 128, 1},          /* kept from the table before */
    {1280, 2, METHOD_EXACT, true, 128, 5},          /* kept from the table before */
    {1536, 4, METHOD_EXACT, false, 128, 8},         /* kept from the table before */
    {2048, 2, METHOD_EXACT, true, 128, 4},          /* kept from the table before */
    {3072, 8, METHOD_EXACT, false, 128, 8},         /* kept from the table before */
    {4096, 8, METHOD_EXACT, false, 128, 1},         /* kept from the table before */
    {6144, 16, METHOD_EXACT, false, 128, 8},        /* kept from the table before */
    {8192, 32, METHOD_EXACT, false, 128, 1},        /* kept from the table before */
    {12288, 32, METHOD_EXACT, true, 128, 1},        /* kept from the table before */
    {16384, 32, METHOD_EXACT, false, 128, 1},       /* kept from the table before */
    {24576, 32, METHOD_EXACT, true, 128, 1},        /* kept from the table before */
    {32768, 32, METHOD_EXACT, true, 128, 4},        /* kept from the table before */
    {49152, 32, METHOD_EXACT, true, 128, 3},        /* kept from the table before */
    {65536, 32, METHOD_EXACT, true, 128, 1},        /* kept from the table before */
};

static const struct choice tuned_product[] = {
    {128, 1, METHOD_EXACT, false, 128, 1},          /* kept from the table before */
    {256, 1, METHOD_TRUNCATED, false, 128, 1},      /* kept from the table before */
    {384, 1, METHOD_TRUNCATED, false, 128, 1},      /* kept from the table before */
    {512, 1, METHOD_TRUNCATED, false, 128, 1},      /* kept from the table before */
    {768, 1, METHOD_TRUNCATED, false, 128, 1},      /* kept from the table before */
    {1024, 1, METHOD_TRUNCATED, true, 128, 1},      /* kept from the table before */
    {1280, 1, METHOD_TRUNCATED, true, 64, 1},       /* kept from the table before */
    {1536, 1, METHOD_TRUNCATED, true, 64, 1},       /* kept from the table before */
    {2048, 8, METHOD_TENSOR, false, 128, 1},        /* kept from the table before */
    {3072, 8, METHOD_TENSOR, false, 128, 1},        /* kept from the table before */
    {4096, 16, METHOD_TENSOR, false, 128, 6},       /* kept from the table before */
    {6144, 16, METHOD_TENSOR, false, 128, 1},       /* 726 */
    {8192, 32, METHOD_TENSOR, false, 128, 1},       /* 481 */
    {12288, 32, METHOD_TENSOR, false, 128, 1},      /* 279 */
    {16384, 32, METHOD_TENSOR, false, 128, 1},      /* 174 */
    {24576, 32, METHOD_TENSOR, false, 128, 1},      /* 88.8 */
    {32768, 32, METHOD_TENSOR, true, 64, 1},        /* 50.2 */
    {49152, 32, METHOD_TENSOR, true, 128, 1},       /* 24.9 */
    {65536, 32, METHOD_TENSOR, true, 64, 1},        /* 12.9 */
};

static const struct choice tuned_fused[] = {
    {128, 1, METHOD_TRUNCATED, false, 128, 10},     /* kept from the table before */
    {256, 1, METHOD_TRUNCATED, false, 128, 6},      /* kept from the table before */
    {384, 1, METHOD_TRUNCATED, false, 128, 5},      /* kept from the table before */
    {512, 1, METHOD_TRUNCATED, false, 128, 4},      /* kept from the table before */
    {768, 1, METHOD_TRUNCATED, false, 128, 3},      /* kept from the table before */
    {1024, 1, METHOD_TRUNCATED, true, 128, 1},      /* kept from the table before */
    {1280, 1, METHOD_TRUNCATED, true, 128, 1},      /* kept from the table before */
    {1536, 1, METHOD_TRUNCATED, true, 128, 1},      /* kept from the table before */
    {2048, 8, METHOD_TENSOR, false, 128, 6},        /* kept from the table before */
    {3072, 8, METHOD_TENSOR, false, 128, 4},        /* kept from the table before */
    {4096, 16, METHOD_TENSOR, false, 128, 5},       /* kept from the table before */
    {6144, 16, METHOD_TENSOR, false, 128, 4},       /* kept from the table before */
    {8192, 32, METHOD_TENSOR, false, 64, 1},        /* kept from the table before */
    {12288, 32, METHOD_TENSOR, false, 128, 4},      /* kept from the table before */
    {16384, 32, METHOD_TENSOR, false, 128, 3},      /* kept from the table before */
    {24576, 32, METHOD_TENSOR, false, 64, 1},       /* kept from the table before */
    {32768, 32, METHOD_TENSOR, true, 128, 1},       /* kept from the table before */
    {49152, 32, METHOD_TENSOR, true, 128, 1},       /* kept from the table before */
    {65536, 32, METHOD_TENSOR, true, 64, 1},        /* kept from the table before */
};

static const struct choice tuned_quotient[] = {
    {128, 1, METHOD_EXACT, false, 128, 1},          /* kept from the table before */
    {256, 1, METHOD_EXACT, false, 128, 1},          /* kept from the table before */
    {384, 1, METHOD_EXACT, false, 128, 8},          /* kept from the table before */
    {512, 1, METHOD_EXACT, false, 128, 1},          /* kept from the table before */
    {768, 1, METHOD_EXACT, false, 128, 1},          /* kept from the table before */
    {1024, 1, METHOD_EXACT, true, 128, 1},          /* kept from the table before */
    {1280, 2, METHOD_EXACT, false, 128, 5},         /* kept from the table before */
    {1536, 2, METHOD_EXACT, false, 128, 1},         /* kept from the table before */
    {2048, 2, METHOD_EXACT, true, 128, 1},          /* kept from the table before */
    {3072, 2, METHOD_EXACT, true, 128, 1},          /* kept from the table before */
    {4096, 4, METHOD_EXACT, true, 128, 1},          /* kept from the table before */
    {6144, 16, METHOD_TENSOR, false, 128, 1},       /* 166 */
    {8192, 16, METHOD_TENSOR, false, 128, 5},       /* 113 */
    {12288, 32, METHOD_TENSOR, false, 128, 1},      /* 69.5 */
    {16384, 32, METHOD_TENSOR, false, 128, 1},      /* 47.5 */
    {24576, 32, METHOD_TENSOR, true, 128, 1},       /* 27.6 */
    {32768, 32, METHOD_TENSOR, true, 128, 3},       /* 15.5 */
    {49152, 32, METHOD_TENSOR, true, 128, 1},       /* 7.18 */
    {65536, 32, METHOD_TENSOR, true, 64, 1},        /* 3.47 */
};

static const struct choice tuned_root[] = {
    {128, 1, METHOD_EXACT, false, 128, 1},          /* kept from the table before */
    {256, 1, METHOD_EXACT, false, 128, 1},          /* kept from the table before */
    {384, 1, METHOD_EXACT, false, 128, 1},          /* kept from the table before */
    {512, 1, METHOD_EXACT, false, 128, 1},          /* kept from the table before */
    {768, 1, METHOD_EXACT, false, 128, 1},          /* kept from the table before */
    {1024, 1, METHOD_EXACT, true, 128, 1},          /* kept from the table before */
    {1280, 1, METHOD_EXACT, true, 128, 1},          /* kept from the table before */
    {1536, 1, METHOD_EXACT, true, 128, 1},          /* kept from the table before */
    {2048, 2, METHOD_EXACT, true, 128, 1},          /* kept from the table before */
    {3072, 2, METHOD_EXACT, true, 128, 1},          /* kept from the table before */
    {4096, 4, METHOD_EXACT, true, 128, 1},          /* kept from the table before */
    {6144, 8, METHOD_TENSOR, true, 128, 1},         /* 123 */
    {8192, 16, METHOD_TENSOR, true, 128, 1},        /* 85.4 */
    {12288, 16, METHOD_TENSOR, true, 128, 4},       /* 59.6 */
    {16384, 32, METHOD_TENSOR, true, 128, 1},       /* 36.1 */
    {24576, 32, METHOD_TENSOR, true, 128, 4},       /* 23.1 */
    {32768, 32, METHOD_TENSOR, true, 128, 3},       /* 13.5 */
    {49152, 32, METHOD_TENSOR, true, 128, 1},       /* 7.12 */
    {65536, 32, METHOD_TENSOR, true, 64, 1},        /* 3.17 */
};
