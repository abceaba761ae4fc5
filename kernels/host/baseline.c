/* What every processor of the architecture has: SSE2, NEON, or the compiler's generic vectors. */
#define VECTOR_BYTES 16
#define KERNEL_SET rett_baseline_kernels
#include "kernels/host/kernel_set.h"
