/* In a GPU build this object does not refer to the host backend. */
#include "src/core/choose_backend.h"

#include <stdatomic.h>

#if defined(LIBRETT_USES_CUDA) || defined(LIBRETT_USES_HIP)
static const rett_backend *const built_gpu = &rett_runtime_backend;
static const rett_backend *const built_default = &rett_runtime_backend;
#else
static const rett_backend *const built_gpu = NULL;
static const rett_backend *const built_default = &rett_host_backend;
#endif

static const rett_backend *_Atomic replacement;

void rett_replace_gpu_backend(const rett_backend *backend) {
  atomic_store(&replacement, backend);
}

const rett_backend *rett_gpu_backend(void) {
  const rett_backend *backend = atomic_load(&replacement);
  return backend ? backend : built_gpu;
}

const rett_backend *rett_default_backend(void) {
  const rett_backend *backend = atomic_load(&replacement);
  return backend ? backend : built_default;
}
