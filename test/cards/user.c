/* A program for the scripts of this area. It makes the calls that its arguments name, and prints each status.
 *
 *   info           fpa_write_info
 *   device=N       fpa_set_device
 *   load=FILE      dlopen, as another library of the process would
 *   add=BITS       fpa_add on a long array, and then fpa_sync
 *   matmul=ORDER   fpa_matmul at 1024 bits
 *   compile=FILE   open_compiler and compile, with no other use of the library
 */
#include <dlfcn.h>
#include <fpa.h>
#include <stdlib.h>
#include <string.h>

#include "gpu/runtime/hooks.h"

enum { LONG_COUNT = 100000, MATRIX_BITS = 1024 };

static fpa_status_t add(fpa_prec_t bits)
{
    fpa_t x;
    fpa_status_t status = fpa_init(x, LONG_COUNT, bits);
    if (status == FPA_OK) status = fpa_add(x, x, x, FPA_RNDN);
    if (status == FPA_OK) status = fpa_sync();
    fpa_clear(x);
    return status;
}

static fpa_status_t matmul(size_t order)
{
    fpa_t a, c;
    fpa_init_matrix(a, order, order, MATRIX_BITS);
    fpa_init_matrix(c, order, order, MATRIX_BITS);
    const fpa_status_t status = fpa_matmul(c, a, a, FPA_RNDN);
    fpa_clear(a);
    fpa_clear(c);
    return status;
}

static fpa_status_t compile(const char *path)
{
    char *source = NULL;
    struct image image = {0};
    fpa_status_t status = fpi_cuda_driver.open_compiler(path);
    if (status == FPA_OK) status = fpi_gpu_kernel_source("neg", 64, 80, &source);
    if (status == FPA_OK) status = fpi_cuda_driver.compile(source, 80, &image);
    if (status == FPA_OK)
        printf("compiler: %s\n", fpi_cuda_driver.compiler_path());
    else
        fprintf(stderr, "%s\n", fpi_cause());
    printf("driver loaded: %s\n", dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD) ? "yes" : "no");
    free(source);
    free(image.bytes);
    return status;
}

static fpa_status_t obey(const char *name, const char *value)
{
    const long number = strtol(value, NULL, 10);
    if (strcmp(name, "info") == 0) return fpa_write_info(stdout);
    if (strcmp(name, "device") == 0) return fpa_set_device((int)number);
    if (strcmp(name, "load") == 0) return dlopen(value, RTLD_NOW | RTLD_LOCAL) ? FPA_OK : FPA_EIO;
    if (strcmp(name, "add") == 0) return add(number);
    if (strcmp(name, "matmul") == 0) return matmul((size_t)number);
    if (strcmp(name, "compile") == 0) return compile(value);
    abort();
}

int main(int argc, char **argv)
{
    bool failed = false;
    for (int i = 1; i < argc; i++) {
        char *value = argv[i] + strcspn(argv[i], "=");
        if (*value) *value++ = '\0';
        const fpa_status_t status = obey(argv[i], value);
        printf("%d %s: %s\n", i, argv[i], status == FPA_OK ? "ok" : "failed");
        failed |= status != FPA_OK;
    }
    return failed;
}
