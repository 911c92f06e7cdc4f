/* Which kernel files a text takes in. A kernel's key in the cache has their digests. */
#include <string.h>

#include "gpu/driver/files.h"
#include "harness/suite.h"
#include "ir/op.h"

static int times_included(const char *source, const char *name)
{
    struct included included;
    fpi_find_included(&included, source);
    int times = 0;
    for (int i = 0; i < included.count; i++) times += strcmp(included.files[i]->name, name) == 0;
    return times;
}

START_TEST(a_text_takes_in_what_it_needs_once)
{
    static const char source[] = "#include \"real/add.cuh\"\n#include \"real/mul.cuh\"\n#include \"huge/sum\"\n";
    static const char *const needed[] = {"real/add.cuh", "real/mul.cuh", "warp/ptx.cuh", "abi/dialect.h"};
    static const char *const others[] = {"real/div.cuh", "huge/sum.cuh", "abi/huge.h"};
    for (size_t i = 0; i < LENGTH(needed); i++) EXPECT(times_included(source, needed[i]) == 1, "%s", needed[i]);
    for (size_t i = 0; i < LENGTH(others); i++) EXPECT(times_included(source, others[i]) == 0, "%s", others[i]);
}
END_TEST

START_TEST(files_have_digests_of_their_own)
{
    for (int i = 0; i < fpi_kernel_file_count; i++)
        for (int j = 0; j < i; j++)
            EXPECT(strcmp(fpi_kernel_files[i].digest, fpi_kernel_files[j].digest) != 0, "%s has the digest of %s",
                   fpi_kernel_files[i].name, fpi_kernel_files[j].name);
}
END_TEST

START_TEST(each_operation_names_an_embedded_file)
{
    for (int code = 0; code < OPCODES; code++) {
        const struct operation *operation = &fpi_operations[code];
        if (operation->route == ON_HOST) continue;
        char source[100];
        (void)snprintf(source, sizeof source, "#include \"%s\"\n", operation->file);
        EXPECT(times_included(source, operation->file) == 1, "%s names %s, which is not embedded", operation->name,
               operation->file);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_text_takes_in_what_it_needs_once);
    tcase_add_test(tests, files_have_digests_of_their_own);
    tcase_add_test(tests, each_operation_names_an_embedded_file);
}
