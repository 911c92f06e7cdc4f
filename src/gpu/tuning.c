#include "gpu/plan.h"

/* clang-format off */
static const struct choice linear[] = {
    {256, 1, METHOD_EXACT, false, 128, 1},
    {512, 2, METHOD_EXACT, false, 128, 1},
    {1024, 4, METHOD_EXACT, false, 128, 1},
    {2048, 8, METHOD_EXACT, false, 128, 1},
    {4096, 16, METHOD_EXACT, false, 128, 1},
    {16384, 32, METHOD_EXACT, false, 128, 1},
    {65536, 32, METHOD_EXACT, true, 128, 1},
};
static const struct choice product[] = {
    {512, 1, METHOD_TRUNCATED, false, 128, 1},
    {1536, 1, METHOD_TRUNCATED, true, 128, 1},
    {2048, 4, METHOD_EXACT, false, 128, 1},
    {4096, 8, METHOD_EXACT, false, 128, 1},
    {8192, 16, METHOD_EXACT, false, 128, 1},
    {65536, 32, METHOD_EXACT, false, 128, 1},
};
static const struct choice quotient[] = {
    {1024, 1, METHOD_EXACT, false, 128, 1},
    {2048, 2, METHOD_EXACT, false, 128, 1},
    {4096, 4, METHOD_EXACT, false, 128, 1},
    {8192, 8, METHOD_EXACT, false, 128, 1},
    {16384, 16, METHOD_EXACT, false, 128, 1},
    {65536, 32, METHOD_EXACT, false, 128, 1},
};
/* clang-format on */

const struct choice *fpi_tuning(enum family family)
{
    static const struct choice *const tables[FAMILIES] = {linear, product, quotient, quotient};
    return tables[family];
}
