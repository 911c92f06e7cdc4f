/* NVRTC's code for long bodies has no indirect call. The assembler leaves the frames of such callees out of a kernel's
 * stack size, so on a GPU they overflow it. The emulator only supplies the kernels' text. */
#include <elf.h>
#include <stdlib.h>
#include <string.h>

#include "bodies/program.h"
#include "gpu/driver/nvrtc.h"
#include "gpu/runtime/device.h"
#include "harness/suite.h"

#ifdef FPA_HAVE_CUDA

/* An instruction of sm_90 has 16 bytes, and its opcode is in the low 12 bits. */
enum { ARCHITECTURE = 90, INSTRUCTION_BYTES = 16, CALL_BY_REGISTER = 0x344, CALL_BY_OFFSET = 0x944 };

static int count_opcode(const char *cubin, unsigned opcode)
{
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)cubin;
    const Elf64_Shdr *sections = (const Elf64_Shdr *)(cubin + header->e_shoff);
    int count = 0;
    for (const Elf64_Shdr *s = sections; s < sections + header->e_shnum; s++)
        for (size_t at = 0; s->sh_flags & SHF_EXECINSTR && at < s->sh_size; at += INSTRUCTION_BYTES)
            count += (*(const uint32_t *)(cubin + s->sh_offset + at) & 0xfff) == opcode;
    return count;
}

static const struct driver *emulator;
static int direct_calls;

static fpa_status_t inspect_and_compile(const char *source, int architecture, struct image *image)
{
    struct image cubin;
    REQUIRE(fpi_nvrtc_compile(source, ARCHITECTURE, &cubin) == FPA_OK, "%s", fpi_cause());
    const int indirect = count_opcode(cubin.bytes, CALL_BY_REGISTER);
    EXPECT(indirect == 0, "a kernel has %d indirect calls", indirect);
    direct_calls += count_opcode(cubin.bytes, CALL_BY_OFFSET);
    free(cubin.bytes);
    return emulator->compile(source, architecture, image);
}

START_TEST(every_call_is_direct)
{
    static struct driver inspecting;
    setenv("FPA_CACHE_SIZE", "0", 1);
    emulator = fpi_driver;
    inspecting = *emulator;
    inspecting.compile = inspect_and_compile;
    fpi_driver = &inspecting;
    force_lanes(1);
    use_default_range();
    struct run run;
    CALL_IN_RANGE(start_run(&run, &legendre_program, legendre_program.small, BY_PARALLEL_FOR));
    CALL_IN_RANGE(legendre_program.loop(&run));
    EXPECT(direct_calls > 20, "only %d calls were found", direct_calls);
    clear_run(&run);
}
END_TEST

#endif

void add_tests(TCase *tests)
{
#ifdef FPA_HAVE_CUDA
    int major = 0, minor = 0;
    if (fpi_nvrtc_version(&major, &minor) != FPA_OK) skip_program(fpi_cause());
    tcase_add_test(tests, every_call_is_direct);
#else
    (void)tests;
    skip_program("the library was built for the CPU alone");
#endif
}
