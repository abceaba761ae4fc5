/* Launches the naive kernels behind the GPU machine. Counters are in device memory. */
#ifndef LIBRETT_SUPPORT_GPU_KERNELS_H
#define LIBRETT_SUPPORT_GPU_KERNELS_H

#include "examples/support/pattern.h"

#include <librett.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef unsigned long long gpu_counter;

void launch_fill(char *buffer, const struct walk *walk, librett_gpuStream_t stream);
void launch_count_wrong(const char *buffer, const struct walk *walk, gpu_counter *wrong,
                        librett_gpuStream_t stream);
void launch_differ(const char *left, const char *right, int64_t bytes, gpu_counter *different,
                   librett_gpuStream_t stream);
void launch_stream_add(char *to, const char *from, int64_t bytes, librett_gpuStream_t stream);
void launch_delay(int64_t cycles, librett_gpuStream_t stream);
void launch_empty(librett_gpuStream_t stream);

#ifdef __cplusplus
}
#endif

#endif
