/* The kernels for secrets compile for old, current and new cards. At the sizes of common keys they use no local memory,
 * which nothing would wipe. It needs no GPU. */
#include <stdlib.h>

#include "gpu/driver/nvrtc.h"
#include "gpu/jit/source.h"
#include "harness/suite.h"

#ifdef FPA_HAVE_CUDA

/* An operand is an integer of 1 or 2 times the width, a modulus, a word or a verdict. */
static const struct kernel {
    enum opcode code;
    enum modulus_kind kind;
    const char *operands;
    fpa_prec_t bits;
} kernels[] = {
    {OP_PREPARE, MODULUS_ODD, "m1w", 1024},      {OP_WRONG_COEFFICIENT, MODULUS_ODD, "v1mm", 1024},
    {OP_RECOMBINE, MODULUS_ODD, "2111mm", 1024}, {OP_POWM_SEC, MODULUS_ODD, "121wm", 256},
    {OP_OFF_CURVE, MODULUS_SM2, "v1111m", 256},  {OP_EC_MUL, MODULUS_P256, "111w111m", 256},
    {OP_EC_MUL, MODULUS_ODD, "111w111m", 256},   {OP_POWM_SEC, MODULUS_ODD, "121wm", 1024},
    {OP_POWM_SEC, MODULUS_ODD, "121wm", 1536},   {OP_POWM_SEC, MODULUS_ODD, "121wm", 2048},
};
enum { RSA_KERNELS = 4, QUICK_KERNELS = 6, TUNED = 90 };

/* That of a plain call on long arrays. */
static char *source_of(const struct kernel *kernel, int architecture)
{
    static const enum format formats[] = {['1'] = FORMAT_INTEGER,
                                          ['2'] = FORMAT_INTEGER,
                                          ['m'] = FORMAT_MODULUS,
                                          ['w'] = FORMAT_WORD,
                                          ['v'] = FORMAT_INT32};
    struct storage storages[MAX_OPERANDS];
    struct operand operands[MAX_OPERANDS] = {0};
    for (int k = 0; kernel->operands[k]; k++) {
        const int letter = (unsigned char)kernel->operands[k];
        storages[k] = (struct storage){
            .format = formats[letter], .prec = kernel->bits << (letter == '2'), .modulus_kind = kernel->kind};
        operands[k] = fpi_array_operand(&(struct fpa_array){.storage = &storages[k], .shape = fpi_row(1)});
    }
    const struct op op = fpi_plain_op(kernel->code, FPA_RNDN);
    const struct op_list list = fpi_plain_list(&op, operands);
    struct demand demand = {.family = fpi_operations[op.code].family, .count = SIZE_MAX, .access = ACCESS_STAGED};
    fpi_add_demand(&demand, &list, &op);
    const struct card card = {.architecture = architecture, .processors = 1, .shared_per_block = 48 << 10};
    struct recipe recipe = {.plan = fpi_plan(&demand, &card), .code = (int)op.code};
    for (int k = 0; k < list.operand_count; k++) recipe.types[k] = fpi_type_of(&operands[k], &recipe.plan);
    char *source = NULL;
    EXPECT(fpi_plain_source(&recipe, &source) == FPA_OK, "there is no source: %s", fpi_cause());
    return source;
}

START_TEST(secrets_stay_in_registers)
{
    const struct kernel *kernel = &kernels[_i];
    char *source = source_of(kernel, TUNED);
    struct kernel_usage usage = {0};
    EXPECT(fpi_nvrtc_usage(source, TUNED, &usage) == FPA_OK, "%s", fpi_cause());
    EXPECT(usage.registers > 0 && usage.local_bytes == 0, "%s at %ld bits has %d registers and %d local bytes",
           fpi_operations[kernel->code].name, kernel->bits, usage.registers, usage.local_bytes);
    free(source);
}
END_TEST

START_TEST(other_cards_have_the_kernels)
{
    const int architecture = _i % 2 ? 75 : 120;
    char *source = source_of(&kernels[_i / 2], architecture);
    struct image image = {0};
    EXPECT(fpi_nvrtc_compile(source, architecture, &image) == FPA_OK, "for sm_%d: %s", architecture, fpi_cause());
    free(image.bytes);
    free(source);
}
END_TEST

/* The emulator cannot show that the assembler takes a kernel, and the widest ones strain it most. */
START_TEST(the_widest_moduli_have_the_kernels)
{
    struct kernel kernel = kernels[_i];
    kernel.bits = GROUP_MODULUS_BITS_MAX;
    char *source = source_of(&kernel, TUNED);
    struct image image = {0};
    EXPECT(fpi_nvrtc_compile(source, TUNED, &image) == FPA_OK, "%s: %s", fpi_operations[kernel.code].name, fpi_cause());
    free(image.bytes);
    free(source);
}
END_TEST

void add_tests(TCase *tests)
{
    int major = 0;
    int minor = 0;
    if (fpi_nvrtc_version(&major, &minor) != FPA_OK) skip_program(fpi_cause());
    /* The manual's promise is of this compiler, since another may spill. */
    if (major >= 13) tcase_add_loop_test(tests, secrets_stay_in_registers, 0, (int)LENGTH(kernels));
    tcase_add_loop_test(tests, other_cards_have_the_kernels, 0, 2 * QUICK_KERNELS);
    tcase_add_loop_test(tests, the_widest_moduli_have_the_kernels, 0, RSA_KERNELS);
}

#else

void add_tests(TCase *tests)
{
    (void)tests;
    skip_program("the library was built without the CUDA toolkit");
}

#endif
