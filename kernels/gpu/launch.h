/* The kernels as a backend sees them: numbered, each with two parameters passed by value. */
#ifndef RETT_KERNELS_GPU_LAUNCH_H
#define RETT_KERNELS_GPU_LAUNCH_H

#include "kernels/operands.h"

enum {
  RETT_GPU_THREADS = 256,        /* of every block */
  RETT_GPU_KERNELS = 70,         /* kernel numbers are below this; some are unused */
  RETT_GPU_MAX_BLOCKS = 1 << 22, /* of one launch; every runtime allows this many */
  RETT_GPU_SHARED_STEP = 1024,
  RETT_GPU_MAX_SHARED = 48 * 1024
};

typedef struct {
  int kernel;
  uint32_t blocks; /* a one-dimensional grid */
  uint32_t shared_bytes;
  const rett_operands *operands; /* the first parameter */
  const void *arguments;         /* the second */
} rett_gpu_launch;

#ifdef __cplusplus
extern "C" {
#endif

/* The address by which the runtime knows a kernel, or NULL for an unused number. Zero is in use. */
const void *rett_gpu_kernel(int kernel);

#ifdef __cplusplus
}
#endif

#endif
