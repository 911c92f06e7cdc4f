/* The kernels compile for old, current and new cards, and the hot ones keep their limbs in registers. It needs no GPU.
 */
#include <stdlib.h>

#include "gpu/driver/nvrtc.h"
#include "gpu/runtime/hooks.h"
#include "harness/real/operations.h"
#include "harness/suite.h"

#ifdef FPA_HAVE_CUDA

static const int architectures[] = {75, 90, 120};

static char *kernel_source(const char *operation, fpa_prec_t prec, int architecture)
{
    char *source = NULL;
    EXPECT(fpi_gpu_kernel_source(operation, prec, architecture, &source) == FPA_OK, "no source for %s at %ld bits: %s",
           operation, prec, fpi_cause());
    return source;
}

static void compile(const char *operation, fpa_prec_t prec, int architecture)
{
    char *source = kernel_source(operation, prec, architecture);
    struct image image = {0};
    EXPECT(fpi_nvrtc_compile(source, architecture, &image) == FPA_OK && image.size > 0, "%s at %ld bits for sm_%d: %s",
           operation, prec, architecture, fpi_cause());
    free(image.bytes);
    free(source);
}

/* One lane and several, in turn, so that each operation meets both on some architecture. */
START_TEST(every_operation_compiles)
{
    for (size_t i = 0; i < operation_count; i++)
        compile(operations[i].name, (i + _i) % 2 ? 128 : 4096, architectures[_i]);
}
END_TEST

/* With the operations above and the functions below, these take in every kernel file of the elementwise calls. */
START_TEST(the_other_files_compile)
{
    static const char *const names[] = {"rec_sqrt", "mul_short", "min", "rint", "index", "get_si"};
    for (size_t i = 0; i < LENGTH(names); i++) compile(names[i], (i + _i) % 2 ? 128 : 2048, architectures[_i]);
}
END_TEST

/* Each file of the elementary functions, on one architecture, since they are slow to compile. */
START_TEST(the_functions_compile)
{
    static const char *const names[] = {"exp", "log", "sin_cos", "atan2", "pow", "cbrt"};
    for (size_t i = (size_t)_i; i < LENGTH(names); i += LENGTH(architectures))
        compile(names[i], i % 2 ? 128 : 4096, architectures[_i]);
}
END_TEST

START_TEST(the_kernels_without_op_lists_compile)
{
    static const struct {
        const char *file, *parameter, *body;
    } kernels[] = {
        {"reduce/sum.cuh", "sum_launch", "matrix::sum<Layout<4, 8>, false, 9, false, 4, true>(launch);"},
        {"reduce/sum.cuh", "sum_launch", "matrix::sum<Layout<1, 4>, true, 12, true, 4, false>(launch);"},
        {"reduce/sum_partials.cuh", "partial_launch", "matrix::partials<Layout<4, 8>, true, 11, true>(launch);"},
        {"reduce/search.cuh", "search_launch", "matrix::search<true>(launch);"},
        {"launch/positions.cuh", "position_launch", "write_positions(launch);"},
        {"launch/seeded.cuh", "Launch<4>",
         "seeded::write_seeds<Layout<1, 10, METHOD_TRUNCATED, ACCESS_ROW, 384>, true, 256>(launch);"},
        {"reduce/fold.cuh", "fold_launch", "matrix::fold<Layout<1, 12>, RUNNING_SUM, 256, true>(launch);"},
        {"reduce/fold.cuh", "fold_launch",
         "matrix::fold<Layout<4, 4, METHOD_EXACT, ACCESS_ROW, 128>, NORM_OF_LINE, 256, false>(launch);"},
        {"reduce/butterflies.cuh", "butterfly_launch",
         "matrix::butterflies<Layout<1, 4, METHOD_TRUNCATED, ACCESS_ROW>, 256, true>(launch);"},
        {"reduce/sort.cuh", "sort_launch", "matrix::sort(launch);"},
        {"launch/locate.cuh", "locate_launch", "locate(launch);"},
        {"reduce/swap_rows.cuh", "swap_launch", "matrix::swap_rows(launch);"},
        {"reduce/group_dots.cuh", "dots_launch", "matrix::group_dots<Layout<2, 4>, true, 9, true>(launch);"},
        {"reduce/tensor_dots.cuh", "dots_launch",
         "matrix::tensor_dots<Layout<8, 8, METHOD_EXACT, ACCESS_ROW, 1024>, 9, 40, true>(launch);"},
        {"reduce/leaf_lu.cuh", "leaf_launch",
         "matrix::leaf_of_lu<Layout<1, 4, METHOD_EXACT, ACCESS_ROW, 2048>, 12, 8>(launch);"},
        {"reduce/leaf_triangle.cuh", "leaf_launch",
         "matrix::leaf_of_triangle<Layout<1, 4, METHOD_EXACT, ACCESS_ROW, 2048>, 12, 8, LEAF_CHOLESKY>(launch);"},
        {"reduce/leaf_vector.cuh", "leaf_launch",
         "matrix::leaf_of_vector<Layout<1, 4, METHOD_EXACT, ACCESS_ROW, 2048>, 12, 8, LEAF_SOLVE>(launch);"},
        {"reduce/to_residues.cuh", "multimodular_launch",
         "using namespace matrix; balance(launch); measure_lines(launch); sample_entries(launch); make_tables(launch);"
         "to_residues<true>(launch);"},
        {"reduce/multimodular_round.cuh", "multimodular_launch",
         "using namespace matrix; reduce_sums(launch); from_residues<32>(launch); round_entries<2, 4>(launch);"},
    };
    for (size_t i = 0; i < LENGTH(kernels); i++) {
        char source[512];
        (void)snprintf(source, sizeof source, "#include \"%s\"\nusing namespace fpa;\nFPA_KERNEL(256, 1, %s) { %s }\n",
                       kernels[i].file, kernels[i].parameter, kernels[i].body);
        struct image image = {0};
        EXPECT(fpi_nvrtc_compile(source, architectures[_i], &image) == FPA_OK && image.size > 0, "%s for sm_%d: %s",
               kernels[i].body, architectures[_i], fpi_cause());
        free(image.bytes);
    }
}
END_TEST

static void expect_no_local_memory(const char *operation, fpa_prec_t prec, int architecture)
{
    char *source = kernel_source(operation, prec, architecture);
    struct kernel_usage usage = {0};
    EXPECT(fpi_nvrtc_usage(source, architecture, &usage) == FPA_OK, "%s at %ld bits for sm_%d: %s", operation, prec,
           architecture, fpi_cause());
    EXPECT(usage.registers > 0 && usage.local_bytes == 0,
           "%s at %ld bits for sm_%d has %d registers and %d local bytes", operation, prec, architecture,
           usage.registers, usage.local_bytes);
    free(source);
}

START_TEST(add_and_mul_use_no_local_memory)
{
    static const fpa_prec_t precs[] = {8192, 128, 256, 512, 1024, 2048, 4096, 3322, 384, 768, 1100, 1536, 5120, 6144};
    const size_t counts[] = {1, 8, LENGTH(precs)};
    for (size_t i = 0; i < counts[settings.effort < 2 ? settings.effort : 2]; i++) {
        expect_no_local_memory("add", precs[i], architectures[_i]);
        expect_no_local_memory("mul", precs[i], architectures[_i]);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    int major = 0;
    int minor = 0;
    if (fpi_nvrtc_version(&major, &minor) != FPA_OK) skip_program(fpi_cause());
    for (int i = 0; i < (int)LENGTH(architectures); i++) {
        if (!in_shard((size_t)i)) continue;
        tcase_add_loop_test(tests, every_operation_compiles, i, i + 1);
        tcase_add_loop_test(tests, the_other_files_compile, i, i + 1);
        tcase_add_loop_test(tests, the_functions_compile, i, i + 1);
        tcase_add_loop_test(tests, the_kernels_without_op_lists_compile, i, i + 1);
        /* An older compiler gives such a card PTX, and has no report on it. */
        if (architectures[i] < 120 || 100 * major + minor >= 1208)
            tcase_add_loop_test(tests, add_and_mul_use_no_local_memory, i, i + 1);
        else
            (void)printf("NVRTC %d.%d cannot assemble for sm_%d\n", major, minor, architectures[i]);
    }
}

#else

void add_tests(TCase *tests)
{
    (void)tests;
    skip_program("the library was built without the CUDA toolkit");
}

#endif
