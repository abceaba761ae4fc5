#include "tests/support/memory.h"

#include "src/rett_gpu_runtime.h"
#include "tests/support/suite.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* ---- Between two protected pages ---- */

static size_t page_bytes(void) {
  return (size_t)sysconf(_SC_PAGESIZE);
}

static size_t whole_pages(size_t bytes) {
  return (bytes + page_bytes() - 1) / page_bytes() * page_bytes();
}

static size_t lead_bytes(memory_kind kind, size_t bytes) {
  return page_bytes() + (kind == MEMORY_ENDS_AT_PROTECTED_PAGE ? whole_pages(bytes) - bytes : 0);
}

static char *map_protected(memory_kind kind, size_t bytes) {
  char *mapping = mmap(NULL, whole_pages(bytes) + 2 * page_bytes(), PROT_NONE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED ||
      mprotect(mapping + page_bytes(), whole_pages(bytes), PROT_READ | PROT_WRITE) != 0)
    test_die("cannot map %zu bytes", bytes);
  return mapping + lead_bytes(kind, bytes);
}

static void unmap_protected(const memory_block *block) {
  munmap(block->data - lead_bytes(block->kind, block->bytes),
         whole_pages(block->bytes) + 2 * page_bytes());
}

/* ---- From the GPU runtime ---- */

#ifdef RETT_HAS_GPU

enum { SPARE_BLOCKS = 4, SPARE_BYTES = 16 << 20 };

static _Thread_local bool recycling;
static _Thread_local memory_block spares[SPARE_BLOCKS];

static char *allocate_on_gpu(memory_kind kind, size_t bytes) {
  const bool keep = recycling && bytes <= SPARE_BYTES;
  for (int i = 0; keep && i < SPARE_BLOCKS; i++) {
    if (spares[i].data && spares[i].kind == kind) {
      char *data = spares[i].data;
      spares[i].data = NULL;
      return data;
    }
  }
  void *data = NULL;
  const size_t size = keep ? SPARE_BYTES : bytes + (bytes == 0);
  if (kind == MEMORY_DEVICE)
    assert_gpu(gpuMalloc(&data, size));
  else if (kind == MEMORY_MANAGED)
    assert_gpu(gpuMallocManaged(&data, size, gpuMemAttachGlobal));
  else
    assert_gpu(gpuMallocHost(&data, size));
  return data;
}

static void free_on_gpu(const memory_block *block) {
  for (int i = 0; recycling && block->bytes <= SPARE_BYTES && i < SPARE_BLOCKS; i++) {
    if (!spares[i].data) {
      spares[i] = *block;
      return;
    }
  }
  (void)(block->kind == MEMORY_PINNED ? gpuFreeHost(block->data) : gpuFree(block->data));
}

void memory_recycle(bool on) {
  recycling = on;
  for (int i = 0; !on && i < SPARE_BLOCKS; i++)
    if (spares[i].data)
      memory_free(&spares[i]);
}

librett_gpuStream_t memory_stream(void) {
  return gpuStreamPerThread;
}

static const char *copy_on_gpu(void *to, const void *from, size_t bytes) {
  gpuError_t error = gpuMemcpyAsync(to, from, bytes, gpuMemcpyDefault, memory_stream());
  if (error == gpuSuccess)
    error = gpuStreamSynchronize(memory_stream());
  return error == gpuSuccess ? NULL : gpuGetErrorString(error);
}

#else

static char *allocate_on_gpu(memory_kind kind, size_t bytes) {
  test_die("a host-only build cannot allocate %zu bytes of kind %d", bytes, kind);
}

static void free_on_gpu(const memory_block *block) {
  test_die("a host-only build cannot free memory of kind %d", block->kind);
}

void memory_recycle(bool on) {
  (void)on;
}

librett_gpuStream_t memory_stream(void) {
  return NULL;
}

static const char *copy_on_gpu(void *to, const void *from, size_t bytes) {
  test_die("a host-only build cannot copy %zu bytes from %p to %p", bytes, from, to);
}

#endif

/* ---- Any kind ---- */

memory_block memory_allocate(memory_kind kind, size_t bytes) {
  void *data = NULL;
  if (kind >= MEMORY_DEVICE)
    data = allocate_on_gpu(kind, bytes);
  else if (kind != MEMORY_HOST)
    data = map_protected(kind, bytes);
  else if (posix_memalign(&data, MEMORY_ALIGNMENT, bytes + (bytes == 0)) != 0)
    test_die("cannot allocate %zu bytes", bytes);
  return (memory_block){data, bytes, kind};
}

void memory_free(memory_block *block) {
  if (block->kind >= MEMORY_DEVICE)
    free_on_gpu(block);
  else if (block->kind != MEMORY_HOST)
    unmap_protected(block);
  else
    free(block->data);
  block->data = NULL;
}

const char *memory_copy(memory_kind kind, void *to, const void *from, size_t bytes) {
  if (kind >= MEMORY_DEVICE)
    return copy_on_gpu(to, from, bytes);
  memcpy(to, from, bytes);
  return NULL;
}
