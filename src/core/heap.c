#include "src/core/heap.h"

#include <stdatomic.h>
#include <stdlib.h>

static atomic_size_t held;

void *rett_allocate(size_t bytes) {
  void *memory = calloc(1, bytes);
  if (memory)
    atomic_fetch_add_explicit(&held, bytes, memory_order_relaxed);
  return memory;
}

void rett_free(void *memory, size_t bytes) {
  if (memory)
    atomic_fetch_sub_explicit(&held, bytes, memory_order_relaxed);
  free(memory);
}

size_t rett_heap_bytes(void) {
  return atomic_load_explicit(&held, memory_order_relaxed);
}
