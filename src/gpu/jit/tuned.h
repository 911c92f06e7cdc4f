/* clang-format off */
/* The tuning table. It is generated, by this command:
 *   fpa-tune --families quotient,root --bits 256,384,512,768,1024,1280,1536,2048 --stages 1 --output src/gpu/jit/tuned.h
 * Card: NVIDIA H200, sm_90, 132 processors
 * Versions: driver for CUDA 13.0, NVRTC 13.0
 * The rows that it did not measure are from:
 *   fpa-tune --families product --bits 1280,1536,2048 --stages 2
 * Card: NVIDIA H200, sm_90, 132 processors
 * Versions: driver for CUDA 13.0, NVRTC 13.0
 * The rows that it did not measure are from:
 *   fpa-tune --families quotient,root --bits 2560 --stages 1
 * Card: NVIDIA H200, sm_90, 132 processors
 * Versions: driver for CUDA 13.0, NVRTC 13.0
 * The rows that it did not measure are from:
 *   fpa-tune --families whole_product --bits 768,1024,1536,2048 --stages 1
 * Card: NVIDIA H200, sm_90, 132 processors
 * Versions: driver for CUDA 13.0, NVRTC 13.0
 * The rows that it did not measure are from:
 *   fpa-tune --families quotient,root --bits 3072,4096,6144,8192,12288,16384,24576,32768 --stages 2 --output src/gpu/jit/tuned.h
 * Card: NVIDIA H200, sm_90, 132 processors
 * Versions: driver for CUDA 13.0, NVRTC 13.0
 * The rows that it did not measure are from:
 *   fpa-tune --families modular,power --bits 256,384,512,768,1024 --stages 2 --output src/gpu/jit/tuned.h
 * Card: NVIDIA H100 80GB HBM3, sm_90, 132 processors
 * Versions: driver for CUDA 13.0, NVRTC 13.0
 * The rows that it did not measure are from:
 *   fpa-tune --families barrett,power --bits 256,384,512,768,1024,1536,2048,3072,4096,8192 --stages 2 --output src/gpu/jit/tuned.h
 * Card: NVIDIA H100 80GB HBM3, sm_90, 132 processors
 * Versions: driver for CUDA 13.0, NVRTC 13.0
 * The rows that it did not measure are from:
 *   fpa-tune --families whole_product,division,gcd,modular,power --bits 256,512,768,1024,1536,2048,3072,4096,6144,8192,16384,32768 --stages 2 --output src/gpu/jit/tuned.h
 * Card: NVIDIA H100 80GB HBM3, sm_90, 132 processors
 * Versions: driver for CUDA 13.0, NVRTC 13.0
 * The rows that it did not measure are from:
 *   fpa-tune --stages 2 --output src/gpu/jit/tuned.h
 * Card: NVIDIA H200, sm_90, 132 processors
 * Versions: driver for CUDA 13.0, NVRTC 13.0
 *
 * A row is a struct choice: bits, lanes, method, staged, threads, blocks. Beside it is its measured rate at
 * that width, in millions a second, of add, mul, fma, div or sqrt for floats. For integers it is of a whole
 * product, a division of twice the width, an inverse, a Montgomery product in a recorded chain, or a power whose
 * exponent has at most 512 bits. A loop takes only lanes and method from its row.
 * Of two rows for one width, the first is only for work like that which was timed: see plan.h.
 */
enum { TUNED_ARCHITECTURE = 90 };

static const struct choice tuned_linear[] = {
    {128, 1, METHOD_EXACT, false, 128, 1},          /* 67580 */
    {256, 1, METHOD_EXACT, false, 128, 1},          /* 39321 */
    {384, 1, METHOD_EXACT, true, 128, 1},           /* 27033 */
    {512, 1, METHOD_EXACT, true, 128, 1},           /* 20596 */
    {768, 2, METHOD_EXACT, false, 128, 8},          /* 14061 */
    {1024, 1, METHOD_EXACT, true, 128, 1},          /* 10545 */
    {1280, 2, METHOD_EXACT, true, 128, 5},          /* 8333 */
    {1536, 4, METHOD_EXACT, false, 128, 8},         /* 7101 */
    {2048, 2, METHOD_EXACT, true, 128, 4},          /* 5298 */
    {3072, 8, METHOD_EXACT, false, 128, 8},         /* 3589 */
    {4096, 8, METHOD_EXACT, false, 128, 1},         /* 2593 */
    {6144, 16, METHOD_EXACT, false, 128, 8},        /* 1797 */
    {8192, 32, METHOD_EXACT, false, 128, 1},        /* 1301 */
    {12288, 32, METHOD_EXACT, true, 128, 1},        /* 906 */
    {16384, 32, METHOD_EXACT, false, 128, 1},       /* 673 */
    {24576, 32, METHOD_EXACT, true, 128, 1},        /* 444 */
    {32768, 32, METHOD_EXACT, true, 128, 4},        /* 330 */
    {49152, 32, METHOD_EXACT, true, 128, 3},        /* 204 */
    {65536, 32, METHOD_EXACT, true, 128, 1},        /* 150 */
};

static const struct choice tuned_product[] = {
    {128, 1, METHOD_EXACT, false, 128, 1},          /* 71051 */
    {256, 1, METHOD_TRUNCATED, false, 128, 1},      /* 39319 */
    {384, 1, METHOD_TRUNCATED, false, 128, 1},      /* 27160 */
    {512, 1, METHOD_TRUNCATED, false, 128, 1},      /* 19958 */
    {768, 1, METHOD_TRUNCATED, false, 128, 1},      /* 12238 */
    {1024, 1, METHOD_TRUNCATED, true, 128, 1},      /* 8479 */
    {1280, 1, METHOD_TRUNCATED, true, 64, 1},       /* 6905 */
    {1536, 1, METHOD_TRUNCATED, true, 128, 4},      /* 4986 */
    {1536, 1, METHOD_TRUNCATED, true, 64, 1},       /* 4753 */
    {2048, 1, METHOD_TRUNCATED, true, 128, 3},      /* 2988 */
    {2048, 8, METHOD_TENSOR, false, 128, 1},        /* 2317 */
    {3072, 8, METHOD_TENSOR, false, 128, 1},        /* 1532 */
    {4096, 16, METHOD_TENSOR, false, 128, 6},       /* 1074 */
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
    {128, 1, METHOD_TRUNCATED, false, 128, 10},     /* 48630 */
    {256, 1, METHOD_TRUNCATED, false, 128, 6},      /* 28557 */
    {384, 1, METHOD_TRUNCATED, false, 128, 5},      /* 20230 */
    {512, 1, METHOD_TRUNCATED, false, 128, 4},      /* 14974 */
    {768, 1, METHOD_TRUNCATED, false, 128, 3},      /* 9464 */
    {1024, 1, METHOD_TRUNCATED, true, 128, 1},      /* 5772 */
    {1280, 1, METHOD_TRUNCATED, true, 128, 1},      /* 3644 */
    {1536, 1, METHOD_TRUNCATED, true, 128, 1},      /* 2667 */
    {2048, 8, METHOD_TENSOR, false, 128, 6},        /* 1826 */
    {3072, 8, METHOD_TENSOR, false, 128, 4},        /* 1256 */
    {4096, 16, METHOD_TENSOR, false, 128, 5},       /* 880 */
    {6144, 16, METHOD_TENSOR, false, 128, 4},       /* 606 */
    {8192, 32, METHOD_TENSOR, false, 64, 1},        /* 417 */
    {12288, 32, METHOD_TENSOR, false, 128, 4},      /* 230 */
    {16384, 32, METHOD_TENSOR, false, 128, 3},      /* 145 */
    {24576, 32, METHOD_TENSOR, false, 64, 1},       /* 76.7 */
    {32768, 32, METHOD_TENSOR, true, 128, 1},       /* 43 */
    {49152, 32, METHOD_TENSOR, true, 128, 1},       /* 20.9 */
    {65536, 32, METHOD_TENSOR, true, 64, 1},        /* 10.1 */
};

static const struct choice tuned_whole_product[] = {
    {256, 1, METHOD_EXACT, false, 128, 1},          /* 19948 */
    {512, 1, METHOD_EXACT, true, 128, 1},           /* 11670 */
    {768, 1, METHOD_TRUNCATED, true, 128, 1},       /* 9752 */
    {768, 2, METHOD_EXACT, false, 128, 1},          /* 7552 */
    {1024, 1, METHOD_TRUNCATED, true, 128, 1},      /* 6393 */
    {1024, 2, METHOD_EXACT, false, 128, 1},         /* 4424 */
    {1536, 1, METHOD_TRUNCATED, true, 128, 1},      /* 2767 */
    {1536, 4, METHOD_EXACT, false, 128, 1},         /* 2050 */
    {2048, 1, METHOD_TRUNCATED, true, 128, 1},      /* 1776 */
    {2048, 8, METHOD_TENSOR, false, 128, 1},        /* 1589 */
    {3072, 8, METHOD_TENSOR, false, 128, 1},        /* 939 */
    {4096, 16, METHOD_TENSOR, false, 128, 1},       /* 673 */
    {6144, 16, METHOD_TENSOR, false, 128, 1},       /* 414 */
    {8192, 32, METHOD_TENSOR, false, 128, 1},       /* 279 */
    {16384, 32, METHOD_TENSOR, false, 128, 1},      /* 92.9 */
    {32768, 32, METHOD_TENSOR, true, 128, 1},       /* 26.3 */
    {65536, 32, METHOD_TENSOR, false, 128, 1},      /* kept from the table before */
};

static const struct choice tuned_quotient[] = {
    {128, 1, METHOD_EXACT, false, 128, 1},          /* 59285 */
    {256, 1, METHOD_TRUNCATED, false, 128, 1},      /* 39089 */
    {384, 1, METHOD_TRUNCATED, false, 128, 1},      /* 26640 */
    {512, 1, METHOD_TRUNCATED, false, 128, 1},      /* 19406 */
    {768, 1, METHOD_TRUNCATED, false, 128, 1},      /* 11676 */
    {1024, 1, METHOD_TRUNCATED, true, 128, 1},      /* 7793 */
    {1280, 1, METHOD_TRUNCATED, true, 128, 1},      /* 4093 */
    {1536, 1, METHOD_TRUNCATED, true, 128, 1},      /* 3309 */
    {2048, 1, METHOD_TRUNCATED, true, 128, 1},      /* 2117 */
    {2048, 2, METHOD_EXACT, true, 128, 1},          /* 1001 */
    {2560, 4, METHOD_TENSOR, true, 128, 1},         /* 770 */
    {2560, 2, METHOD_EXACT, true, 128, 1},          /* 627 */
    {3072, 8, METHOD_TENSOR, false, 128, 1},        /* 679 */
    {3072, 2, METHOD_EXACT, true, 128, 1},          /* 452 */
    {4096, 16, METHOD_TENSOR, false, 128, 6},       /* 452 */
    {4096, 4, METHOD_EXACT, true, 128, 1},          /* 255 */
    {6144, 16, METHOD_TENSOR, false, 128, 1},       /* 291 */
    {8192, 32, METHOD_TENSOR, false, 128, 1},       /* 203 */
    {8192, 16, METHOD_TENSOR, false, 128, 5},       /* 113 */
    {12288, 32, METHOD_TENSOR, false, 128, 6},      /* 113 */
    {12288, 32, METHOD_TENSOR, false, 128, 1},      /* 69.5 */
    {16384, 32, METHOD_TENSOR, true, 128, 4},       /* 72.2 */
    {16384, 32, METHOD_TENSOR, false, 128, 1},      /* 47.5 */
    {24576, 32, METHOD_TENSOR, true, 128, 4},       /* 37.3 */
    {24576, 32, METHOD_TENSOR, true, 128, 1},       /* 27.6 */
    {32768, 32, METHOD_TENSOR, true, 64, 1},        /* 22.4 */
    {32768, 32, METHOD_TENSOR, true, 128, 3},       /* 15.5 */
    {49152, 32, METHOD_TENSOR, true, 128, 1},       /* 7.18 */
    {65536, 32, METHOD_TENSOR, true, 64, 1},        /* 3.47 */
};

static const struct choice tuned_root[] = {
    {128, 1, METHOD_EXACT, false, 128, 1},          /* 66659 */
    {256, 1, METHOD_TRUNCATED, false, 128, 1},      /* 47311 */
    {384, 1, METHOD_TRUNCATED, false, 128, 1},      /* 35583 */
    {512, 1, METHOD_TRUNCATED, false, 128, 1},      /* 25506 */
    {768, 1, METHOD_TRUNCATED, true, 128, 1},       /* 16451 */
    {1024, 1, METHOD_TRUNCATED, true, 128, 1},      /* 11731 */
    {1280, 1, METHOD_TRUNCATED, true, 128, 1},      /* 7675 */
    {1536, 1, METHOD_TRUNCATED, true, 128, 1},      /* 6260 */
    {2048, 1, METHOD_TRUNCATED, true, 128, 1},      /* 3229 */
    {2048, 2, METHOD_EXACT, true, 128, 1},          /* 887 */
    {2560, 4, METHOD_TENSOR, false, 128, 1},        /* 810 */
    {2560, 2, METHOD_EXACT, true, 128, 1},          /* 589 */
    {3072, 8, METHOD_TENSOR, false, 128, 1},        /* 646 */
    {3072, 2, METHOD_EXACT, true, 128, 1},          /* 427 */
    {4096, 16, METHOD_TENSOR, false, 128, 1},       /* 408 */
    {4096, 4, METHOD_EXACT, true, 128, 1},          /* 225 */
    {6144, 16, METHOD_TENSOR, false, 128, 6},       /* 256 */
    {6144, 8, METHOD_TENSOR, true, 128, 1},         /* 123 */
    {8192, 32, METHOD_TENSOR, false, 128, 1},       /* 174 */
    {8192, 16, METHOD_TENSOR, true, 128, 1},        /* 85.4 */
    {12288, 32, METHOD_TENSOR, false, 128, 1},      /* 99.5 */
    {12288, 16, METHOD_TENSOR, true, 128, 4},       /* 59.6 */
    {16384, 32, METHOD_TENSOR, false, 128, 1},      /* 65.1 */
    {16384, 32, METHOD_TENSOR, true, 128, 1},       /* 36.1 */
    {24576, 32, METHOD_TENSOR, false, 128, 4},      /* 35.4 */
    {24576, 32, METHOD_TENSOR, true, 128, 4},       /* 23.1 */
    {32768, 32, METHOD_TENSOR, true, 128, 3},       /* 21.1 */
    {49152, 32, METHOD_TENSOR, true, 128, 1},       /* 7.12 */
    {65536, 32, METHOD_TENSOR, true, 64, 1},        /* 3.17 */
};

static const struct choice tuned_division[] = {
    {256, 1, METHOD_EXACT, false, 128, 1},          /* 18769 */
    {512, 1, METHOD_EXACT, true, 128, 1},           /* 7224 */
    {768, 1, METHOD_EXACT, false, 128, 1},          /* 4125 */
    {1024, 1, METHOD_EXACT, true, 128, 1},          /* 2303 */
    {1536, 1, METHOD_EXACT, true, 128, 1},          /* 1124 */
    {2048, 2, METHOD_EXACT, true, 128, 1},          /* 670 */
    {3072, 2, METHOD_EXACT, true, 128, 1},          /* 306 */
    {4096, 4, METHOD_EXACT, true, 128, 1},          /* 194 */
    {6144, 4, METHOD_EXACT, true, 128, 1},          /* 85.2 */
    {8192, 8, METHOD_EXACT, true, 128, 1},          /* 53.5 */
    {16384, 32, METHOD_EXACT, false, 128, 1},       /* 13.7 */
    {32768, 32, METHOD_EXACT, true, 128, 1},        /* 3.58 */
    {65536, 32, METHOD_EXACT, true, 128, 1},        /* kept from the table before */
};

static const struct choice tuned_gcd[] = {
    {256, 1, METHOD_EXACT, false, 128, 1},          /* 1349 */
    {512, 1, METHOD_EXACT, false, 128, 1},          /* 476 */
    {768, 1, METHOD_EXACT, false, 128, 1},          /* 246 */
    {1024, 1, METHOD_EXACT, false, 128, 1},         /* 146 */
    {1536, 2, METHOD_EXACT, false, 128, 1},         /* 52.8 */
    {2048, 2, METHOD_EXACT, false, 128, 1},         /* 31.7 */
    {3072, 4, METHOD_EXACT, false, 128, 1},         /* 14.1 */
    {4096, 4, METHOD_EXACT, false, 128, 1},         /* 8.3 */
    {6144, 8, METHOD_EXACT, false, 128, 1},         /* 3.56 */
    {8192, 8, METHOD_EXACT, false, 128, 1},         /* 2.11 */
    {16384, 16, METHOD_EXACT, false, 128, 1},       /* 0.524 */
    {32768, 32, METHOD_EXACT, false, 128, 1},       /* 0.14 */
    {65536, 32, METHOD_EXACT, false, 128, 1},       /* kept from the table before */
};

static const struct choice tuned_modular[] = {
    {256, 1, METHOD_TRUNCATED, false, 128, 1},      /* 53901 */
    {384, 1, METHOD_TRUNCATED, false, 128, 1},      /* 25096 */
    {512, 1, METHOD_KARATSUBA, false, 128, 1},      /* 14920 */
    {768, 1, METHOD_KARATSUBA, false, 128, 1},      /* 6976 */
    {1024, 1, METHOD_KARATSUBA, false, 128, 1},     /* 4064 */
    {1536, 2, METHOD_EXACT, false, 128, 1},         /* 1553 */
    {2048, 2, METHOD_EXACT, false, 128, 1},         /* 922 */
    {3072, 8, METHOD_TENSOR, false, 128, 1},        /* 473 */
    {4096, 16, METHOD_TENSOR, false, 128, 1},       /* 368 */
    {6144, 16, METHOD_TENSOR, false, 128, 1},       /* 212 */
    {8192, 32, METHOD_TENSOR, false, 128, 1},       /* 146 */
    {16384, 32, METHOD_TENSOR, false, 128, 1},      /* 48.1 */
    {32768, 32, METHOD_TENSOR, false, 128, 1},      /* 11.7 */
    {65536, 32, METHOD_TENSOR, false, 128, 1},      /* kept from the table before */
};

static const struct choice tuned_barrett[] = {
    {256, 1, METHOD_TRUNCATED, false, 128, 1},      /* 8063 */
    {384, 1, METHOD_TRUNCATED, false, 128, 1},      /* 6269 */
    {512, 1, METHOD_TRUNCATED, false, 128, 1},      /* 5158 */
    {768, 1, METHOD_TRUNCATED, false, 128, 1},      /* 3195 */
    {1024, 1, METHOD_TRUNCATED, false, 128, 1},     /* 1829 */
    {1536, 4, METHOD_TENSOR, false, 128, 1},        /* 836 */
    {2048, 8, METHOD_TENSOR, false, 128, 1},        /* 719 */
    {3072, 8, METHOD_TENSOR, false, 128, 1},        /* 423 */
    {4096, 16, METHOD_TENSOR, false, 128, 1},       /* 323 */
    {6144, 16, METHOD_TENSOR, false, 128, 1},       /* kept from the table before */
    {8192, 32, METHOD_TENSOR, false, 128, 1},       /* 132 */
    {16384, 32, METHOD_TENSOR, false, 128, 1},      /* kept from the table before */
    {32768, 32, METHOD_TENSOR, false, 128, 1},      /* kept from the table before */
    {65536, 32, METHOD_TENSOR, false, 128, 1},      /* kept from the table before */
};

static const struct choice tuned_power[] = {
    {256, 1, METHOD_TRUNCATED, false, 128, 1},      /* 176 */
    {384, 1, METHOD_SAMPLES, false, 128, 3},        /* 52.4 */
    {512, 1, METHOD_SAMPLES, false, 128, 4},        /* 26.8 */
    {768, 1, METHOD_TRUNCATED, false, 128, 4},      /* 12.1 */
    {1024, 1, METHOD_TRUNCATED, false, 128, 1},     /* 6.96 */
    {1536, 2, METHOD_EXACT, false, 128, 1},         /* 2.84 */
    {2048, 4, METHOD_SAMPLES, false, 128, 3},       /* 1.7 */
    {3072, 4, METHOD_EXACT, false, 128, 1},         /* 0.749 */
    {4096, 16, METHOD_TENSOR, false, 128, 1},       /* 0.558 */
    {6144, 16, METHOD_TENSOR, false, 128, 3},       /* 0.338 */
    {8192, 32, METHOD_TENSOR, false, 128, 1},       /* 0.228 */
    {16384, 32, METHOD_TENSOR, false, 128, 1},      /* 0.0725 */
    {32768, 32, METHOD_TENSOR, false, 128, 1},      /* 0.0181 */
    {65536, 32, METHOD_TENSOR, false, 128, 1},      /* kept from the table before */
};
