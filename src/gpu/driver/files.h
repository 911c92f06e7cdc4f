/* The files of src/kernels and src/abi, which are embedded at build time. */
#ifndef FPA_GPU_DRIVER_FILES_H
#define FPA_GPU_DRIVER_FILES_H

struct kernel_file {
    const char *name, *text;
    const char *digest; /* of its text, in hex */
};

extern const struct kernel_file fpi_kernel_files[];
extern const int fpi_kernel_file_count;

enum { MOST_KERNEL_FILES = 256 };

/* The files that a text includes, directly or not. A kernel is compiled with these alone, and cached under their
 * digests, so a change to any other file leaves it in the cache. */
struct included {
    int count;
    const struct kernel_file *files[MOST_KERNEL_FILES];
};
void fpi_find_included(struct included *included, const char *source);

#endif
