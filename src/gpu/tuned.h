/* clang-format off */
enum { TUNED_ARCHITECTURE = 90 };
static const struct choice tuned_linear[] = {
    {256, 1, METHOD_EXACT, false, 128, 1},
    {512, 2, METHOD_EXACT, false, 128, 1},
    {1024, 4, METHOD_EXACT, false, 128, 1},
    {2048, 8, METHOD_EXACT, false, 128, 1},
    {4096, 16, METHOD_EXACT, false, 128, 1},
    {16384, 32, METHOD_EXACT, false, 128, 1},
    {65536, 32, METHOD_EXACT, true, 128, 1},
};
static const struct choice tuned_product[] = {
    {512, 1, METHOD_TRUNCATED, false, 128, 1},
    {1536, 1, METHOD_TRUNCATED, true, 128, 1},
    {2048, 4, METHOD_TENSOR, false, 128, 1},
    {4096, 8, METHOD_TENSOR, false, 128, 1},
    {8192, 16, METHOD_TENSOR, false, 128, 1},
    {65536, 32, METHOD_TENSOR, false, 128, 1},
};
static const struct choice tuned_fused[] = {
    {512, 1, METHOD_TRUNCATED, false, 128, 1},
    {1536, 1, METHOD_TRUNCATED, true, 128, 1},
    {2048, 4, METHOD_TENSOR, false, 128, 1},
    {4096, 8, METHOD_TENSOR, false, 128, 1},
    {8192, 16, METHOD_TENSOR, false, 128, 1},
    {65536, 32, METHOD_TENSOR, false, 128, 1},
};
static const struct choice tuned_quotient[] = {
    {1024, 1, METHOD_EXACT, false, 128, 1},
    {2048, 2, METHOD_EXACT, false, 128, 1},
    {4096, 4, METHOD_EXACT, false, 128, 1},
    {8192, 16, METHOD_TENSOR, false, 128, 1},
    {65536, 32, METHOD_TENSOR, false, 128, 1},
};
static const struct choice tuned_root[] = {
    {1024, 1, METHOD_EXACT, false, 128, 1},
    {2048, 2, METHOD_EXACT, false, 128, 1},
    {4096, 4, METHOD_EXACT, false, 128, 1},
    {8192, 16, METHOD_TENSOR, false, 128, 1},
    {65536, 32, METHOD_TENSOR, false, 128, 1},
};
