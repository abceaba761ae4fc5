/* AVX-512 with the byte permutes of VBMI. */
#define VECTOR_BYTES 64
#define KERNEL_SET rett_avx512_kernels
#include "kernels/host/kernel_set.h"
