/* The memory that outlives a call, counted. */
#ifndef RETT_SRC_CORE_HEAP_H
#define RETT_SRC_CORE_HEAP_H

#include <stddef.h>

/* Zeroed memory, or NULL. */
void *rett_allocate(size_t bytes);
void rett_free(void *memory, size_t bytes);
size_t rett_heap_bytes(void);

#endif
