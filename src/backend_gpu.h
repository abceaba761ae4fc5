/* Shared by the files of the CUDA and HIP backend. */
#ifndef RETT_SRC_BACKEND_GPU_H
#define RETT_SRC_BACKEND_GPU_H

#include "planner/gpu/planner.h"
#include "src/core/backend.h"
#include "src/rett_gpu_runtime.h"

#include <stdatomic.h>

/* Holds no runtime object, so it stays true after a device reset. */
typedef struct {
  rett_device base;
  rett_gpu_hardware hardware;
  bool alone; /* the only visible device, so every stream is its own */
  bool reaches_pageable_memory;
  atomic_bool ready;
  /* Resident blocks plus one, by kernel and step of shared memory; zero until asked. */
  atomic_uchar occupancy[RETT_GPU_KERNELS][RETT_GPU_MAX_SHARED / RETT_GPU_SHARED_STEP + 1];
} rett_gpu_device;

librettResult rett_gpu_device_of(librett_gpuStream_t stream, const rett_device **device);

/* The current device, and the device that work on `stream` goes to. */
librettResult rett_gpu_locate_stream(gpuStream_t stream, int *current, int *ordinal);

/* Reports a runtime error, and takes it off the runtime so that the caller does not meet it too. */
librettResult rett_gpu_fail(gpuError_t error, const char *action);

/* Whether code for the AMD targets in `built`, separated by spaces, may run on `device`, a target
 * such as gfx90a:sramecc+:xnack-. */
bool rett_amd_targets_cover(const char *built, const char *device);

#endif
