#include "tests/emulator/emulator.h"

#include "planner/gpu/planner.h"
#include "src/core/error.h"
#include "tests/emulator/grid.h"

#include <stdio.h>
#include <string.h>
#include <time.h>

enum { MAX_DEVICES = 16 };

static rett_device devices[MAX_DEVICES];
static rett_gpu_hardware hardware_of[MAX_DEVICES]; /* copies, which a test may alter */
static const rett_device *current;

static librettResult device_of(librett_gpuStream_t stream, const rett_device **device) {
  (void)stream;
  *device = current;
  return LIBRETT_SUCCESS;
}

/* Refuses what the device would. */
static int launch_kernel(void *context, const rett_gpu_launch *launch) {
  const rett_gpu_hardware *hardware = context;
  if (launch->blocks == 0 || launch->blocks > RETT_GPU_MAX_BLOCKS ||
      launch->shared_bytes > (uint32_t)hardware->shared_bytes_per_block ||
      !rett_emulate_grid(launch, hardware->warp_size))
    return (int)rett_fail(LIBRETT_INTERNAL_ERROR,
                          "cannot launch kernel %d: %u blocks, %u shared bytes", launch->kernel,
                          launch->blocks, launch->shared_bytes);
  return LIBRETT_SUCCESS;
}

static librettResult submit(const rett_device *device, const rett_job *jobs, size_t count,
                            librett_gpuStream_t stream) {
  (void)stream;
  return (librettResult)rett_gpu_submit(jobs, count, launch_kernel, (void *)device->hardware);
}

static librettResult time_job(const rett_device *device, const rett_job *job, int repeats,
                              librett_gpuStream_t stream, double *seconds) {
  const clock_t start = clock();
  for (int i = 0; i < repeats; i++)
    RETT_TRY(submit(device, job, 1, stream));
  *seconds = (double)(clock() - start) / CLOCKS_PER_SEC / repeats;
  return LIBRETT_SUCCESS;
}

static const rett_backend backend = {
    .planner = &rett_gpu_planner, .device_of = device_of, .submit = submit, .time = time_job};

const rett_backend *rett_emulated_backend(const char *described_name) {
  for (int i = 0; i < MAX_DEVICES && rett_described_gpu_at(i); i++) {
    const rett_described_gpu *gpu = rett_described_gpu_at(i);
    if (strcmp(gpu->name, described_name) == 0) {
      hardware_of[i] = gpu->hardware;
      devices[i] = (rett_device){.backend = &backend, .hardware = &hardware_of[i]};
      (void)snprintf(devices[i].name, sizeof devices[i].name, "emulated %s", gpu->name);
      current = &devices[i];
      return &backend;
    }
  }
  return NULL;
}
