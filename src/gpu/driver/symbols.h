/* Fills a struct of function pointers from a library that was opened at run time.
 *
 * A library's functions are listed once, in a macro that applies its argument to each (member, symbol).
 */
#ifndef FPA_GPU_DRIVER_SYMBOLS_H
#define FPA_GPU_DRIVER_SYMBOLS_H

#include <stddef.h>

/* The member takes its type from the symbol's declaration. */
#define FPI_SYMBOL_MEMBER(member, symbol) __typeof__(symbol) *(member);
#define FPI_SYMBOL_NAME(member, symbol) #symbol,

/* `functions` is a struct of function pointers, and `names` lists their symbols in the same order, ending in null.
 * Returns the first name that the library lacks, or null on success. */
const char *fpi_bind_symbols(void *library, const char *const *names, void *functions);

#endif
