/* The work of the calls that save and load, which real and complex arrays share. It reports nothing. */
#ifndef FPA_API_IO_SAVED_H
#define FPA_API_IO_SAVED_H

#include "api/io/binary.h"

/* The handle of a real array, or those of a complex one's parts. */
struct saved_parts {
    int count;
    fpa_ptr part[2];
};

static inline enum saved_type fpi_saved_type(struct saved_parts x, int k)
{
    return x.count == 1 ? TYPE_FLOAT : k == 0 ? TYPE_REAL_PART : TYPE_IMAGINARY_PART;
}

fpa_status_t fpi_save(const char *path, struct saved_parts x);
fpa_status_t fpi_save_stream(FILE *f, struct saved_parts x);
fpa_status_t fpi_save_memory(void *buffer, size_t size, struct saved_parts x);
fpa_status_t fpi_measure_saved(size_t *size, struct saved_parts x);

fpa_status_t fpi_load(struct saved_parts r, const char *path);
fpa_status_t fpi_load_stream(struct saved_parts r, FILE *f);
fpa_status_t fpi_load_memory(struct saved_parts r, const void *buffer, size_t size);

#endif
