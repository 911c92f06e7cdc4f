/* Every kind of kernel with every method, in few and small launches. It is what sanitize_card.sh runs: a sanitizer
 * waits for each launch, and racecheck is hundreds of times as slow as the GPU. It runs on the emulator too. */
#include "stops.h"

// clang-format off
static const struct stop stops[] = {
    {visit_arithmetic, 256, 1, BY_TRUNCATED}, {visit_arithmetic, 1024, 1, BY_TRUNCATED},
    {visit_arithmetic, 2048, 1, BY_TRUNCATED}, {visit_arithmetic, 1024, 4, BY_EXACT},
    {visit_arithmetic, 4096, 32, BY_EXACT}, {visit_arithmetic, 2048, 4, BY_TENSOR},
    {visit_arithmetic, 8192, 32, BY_TENSOR},
    {visit_other_calls, 200, 1, BY_TRUNCATED}, {visit_other_calls, 2000, 4, BY_TENSOR},
    {visit_machine_numbers, 200, 1, BY_EXACT}, {visit_machine_numbers, 2000, 8, BY_EXACT},
    {visit_scalar_divisor, 128, 1, ANY_METHOD},
    {visit_core_functions, 128, 1, ANY_METHOD}, {visit_core_functions, 400, 4, BY_EXACT},
    {visit_core_functions, 1900, 4, BY_TENSOR},
    {visit_other_functions, 128, 1, ANY_METHOD},
    {visit_special_functions, 128, 1, ANY_METHOD}, {visit_special_functions, 280, 4, BY_EXACT},
#ifdef FPA_HAVE_MPC
    {visit_complex, 128, 1, BY_TRUNCATED},
#endif
    {visit_float_loop, 256, 1, BY_TRUNCATED}, {visit_float_loop, 1024, 4, BY_EXACT},
    {visit_float_loop, 1536, 1, BY_TRUNCATED}, {visit_float_loop, 2048, 4, BY_TENSOR},
    {visit_lines, 128, 1, ANY_METHOD}, {visit_lines, 900, 4, BY_EXACT},
    {visit_sums, 128, 0, ANY_METHOD}, {visit_sums, 2048, 0, ANY_METHOD},
    {visit_matrices, 128, 0, ANY_METHOD}, {visit_matrices, 1024, 0, ANY_METHOD},
    {visit_factors, 256, 0, ANY_METHOD}, {visit_seeds, 4096, 0, ANY_METHOD},
    {visit_linear_integers, 200, 1, BY_EXACT}, {visit_linear_integers, 2000, 8, BY_EXACT},
    {visit_products, 256, 1, BY_TRUNCATED}, {visit_products, 1024, 4, BY_EXACT}, {visit_products, 2048, 4, BY_TENSOR},
    {visit_quotients, 200, 1, BY_EXACT}, {visit_quotients, 500, 4, BY_EXACT}, {visit_quotients, 1024, 4, BY_TENSOR},
    {visit_modular, 256, 1, BY_TRUNCATED}, {visit_modular, 512, 4, BY_EXACT}, {visit_modular, 1024, 4, BY_TENSOR},
    {visit_powers, 256, 1, BY_TRUNCATED}, {visit_powers, 512, 1, BY_KARATSUBA}, {visit_powers, 1024, 4, BY_EXACT},
    {visit_powers, 512, 1, BY_SAMPLES}, {visit_powers, 1024, 4, BY_SAMPLES}, {visit_powers, 2048, 4, BY_TENSOR},
    {visit_curves, 256, 1, ANY_METHOD},
    /* Huge integers: several tiles; each length of inner pass; and transforms with a middle pass. */
    {visit_linear_integers, 3000000, 0, ANY_METHOD},
    {visit_products, 70000, 0, ANY_METHOD}, {visit_products, 150000, 0, ANY_METHOD},
    {visit_products, 1L << 23, 0, ANY_METHOD},
    {visit_quotients, 40000, 0, ANY_METHOD}, {visit_huge_power, 40000, 0, ANY_METHOD},
};
// clang-format on

void add_tests(TCase *tests)
{
    add_stops(tests, stops, LENGTH(stops), in_shard);
}
