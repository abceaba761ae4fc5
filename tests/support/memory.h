/* Memory of every kind that a caller may pass. A failure ends the program. */
#ifndef RETT_TESTS_SUPPORT_MEMORY_H
#define RETT_TESTS_SUPPORT_MEMORY_H

#include "librett/librett.h"

#include <stdbool.h>

typedef enum {
  MEMORY_HOST,
  MEMORY_ENDS_AT_PROTECTED_PAGE,   /* on the host; only the pages that are touched cost anything */
  MEMORY_STARTS_AT_PROTECTED_PAGE, /* likewise */
  MEMORY_DEVICE,
  MEMORY_MANAGED,
  MEMORY_PINNED
} memory_kind;

/* Blocks start on such a boundary, but for those that end at a protected page. */
enum { MEMORY_ALIGNMENT = 256 };

typedef struct {
  char *data;
  size_t bytes;
  memory_kind kind;
} memory_block;

memory_block memory_allocate(memory_kind kind, size_t bytes);
void memory_free(memory_block *block);

/* While on, the calling thread reuses its GPU blocks, which are slow to allocate. */
void memory_recycle(bool on);

/* The calling thread's own stream, which memory_copy is ordered with. */
librett_gpuStream_t memory_stream(void);

/* Copies between host memory and memory of `kind`, either way, and waits. Returns NULL, or the
 * runtime's error, which may be that of earlier work. */
const char *memory_copy(memory_kind kind, void *to, const void *from, size_t bytes);

#endif
