/* The CPU kernels. */
#ifndef RETT_KERNELS_HOST_KERNELS_H
#define RETT_KERNELS_HOST_KERNELS_H

#include "kernels/operands.h"

/* Writes one run that is contiguous on both sides. */
void rett_host_store(char *out, const char *in, int64_t bytes, const rett_scaling *scaling);

#endif
