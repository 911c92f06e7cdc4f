/* Forked processes with kernel caches of their own. The parent must not have started the library or OpenMP. */
#ifndef BENCH_CHILDREN_H
#define BENCH_CHILDREN_H

#include <stdbool.h>
#include <stddef.h>

/* Zeroed memory, in which children leave their results. */
void *map_shared(size_t size);
void unmap_shared(void *memory, size_t size);

/* The name of a new temporary directory. Removing it frees the name. */
char *make_caches(void);
void remove_caches(char *caches);

int children_at_once(void);

/* Child i calls work(context, i), with the i-th cache of the directory. Returns whether all succeeded. */
bool run_children(const char *caches, int count, void (*work)(void *context, int index), void *context);

#endif
