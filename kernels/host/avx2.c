/* AVX2. */
#define VECTOR_BYTES 32
#define KERNEL_SET rett_avx2_kernels
#include "kernels/host/kernel_set.h"
