/* An NVRTC of version MAJOR.MINOR that compiles nothing. Its image is a line for the mock driver: the target, the
 * launch bounds, and a name, which is the files that the source includes and the source's checksum. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "gpu/driver/nvrtc_abi.h"

// NOLINTBEGIN(misc-unused-parameters, readability-non-const-parameter): the signatures are NVIDIA's

#if MAJOR == 12
static const int known[] = {50, 60, 61, 70, 75, 80, 86, 89, 90, 100, 120};
#else
static const int known[] = {75, 80, 86, 89, 90, 100, 120};
#endif

struct _nvrtcProgram {
    char kernel[480], image[512];
};

nvrtcResult nvrtcVersion(int *major, int *minor)
{
    *major = MAJOR;
    *minor = MINOR;
    return NVRTC_SUCCESS;
}

const char *nvrtcGetErrorString(nvrtcResult result)
{
    return "the mock compiler refuses";
}

nvrtcResult nvrtcGetNumSupportedArchs(int *count)
{
    *count = sizeof known / sizeof *known;
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int *architectures)
{
    memcpy(architectures, known, sizeof known);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *source, const char *name, int header_count,
                               const char *const *headers, const char *const *header_names)
{
    static const char directive[] = "#include \"", kernel[] = "FPA_KERNEL(";
    const char *bounds = strstr(source, kernel);
    if (!bounds) return NVRTC_ERROR_INVALID_OPTION;
    char files[400] = "";
    for (const char *file = source; (file = strstr(file, directive));) {
        file += strlen(directive);
        snprintf(files + strlen(files), sizeof files - strlen(files), "%.*s+", (int)strcspn(file, "\""), file);
    }
    char *comma = NULL;
    const long threads = strtol(bounds + strlen(kernel), &comma, 10), blocks = strtol(comma + 1, NULL, 10);

    *program = calloc(1, sizeof **program);
    if (!*program) return NVRTC_ERROR_OUT_OF_MEMORY;
    snprintf((*program)->kernel, sizeof(*program)->kernel, "threads=%ld blocks=%ld %s%08lx", threads, blocks, files,
             crc32_z(0, (const Bytef *)source, strlen(source)));
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program)
{
    free(*program);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int option_count, const char *const *options)
{
    static const char option[] = "--gpu-architecture=";
    for (int i = 0; i < option_count; i++) {
        if (strncmp(options[i], option, strlen(option)) != 0) continue;
        snprintf(program->image, sizeof program->image, "mock %s %s", options[i] + strlen(option), program->kernel);
        for (size_t k = 0; k < sizeof known / sizeof *known; k++)
            if (known[k] == strtol(strchr(options[i], '_') + 1, NULL, 10)) return NVRTC_SUCCESS;
    }
    return NVRTC_ERROR_INVALID_OPTION;
}

/* The log, the cubin and the PTX are all that line. */
#define OUTPUT(get_size, get)                                                                                          \
    nvrtcResult get_size(nvrtcProgram program, size_t *size)                                                           \
    {                                                                                                                  \
        *size = sizeof program->image;                                                                                 \
        return NVRTC_SUCCESS;                                                                                          \
    }                                                                                                                  \
    nvrtcResult get(nvrtcProgram program, char text[])                                                                 \
    {                                                                                                                  \
        memcpy(text, program->image, sizeof program->image);                                                           \
        return NVRTC_SUCCESS;                                                                                          \
    }
OUTPUT(nvrtcGetProgramLogSize, nvrtcGetProgramLog)
OUTPUT(nvrtcGetCUBINSize, nvrtcGetCUBIN)
OUTPUT(nvrtcGetPTXSize, nvrtcGetPTX)

// NOLINTEND(misc-unused-parameters, readability-non-const-parameter)
