/* A backend for GPUs that are known only by their data sheets. It plans, and refuses to run. */
#include "librett/inspect.h"
#include "planner/gpu/planner.h"
#include "src/core/backend.h"
#include "src/core/error.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <strings.h>

enum { MAX_DESCRIBED = 32 };

static rett_device devices[MAX_DESCRIBED];
static int device_count;
static const rett_device *_Atomic current;

static librettResult current_device(librett_gpuStream_t stream, const rett_device **device) {
  (void)stream;
  *device = atomic_load(&current);
  return LIBRETT_SUCCESS;
}

static librettResult refuse_jobs(const rett_device *device, const rett_job *jobs, size_t count,
                                 librett_gpuStream_t stream) {
  (void)jobs, (void)count, (void)stream;
  return RETT_FAIL(LIBRETT_INVALID_DEVICE, "the plan is for %s, a described device, and cannot run",
                   device->name);
}

static librettResult refuse_timing(const rett_device *device, const rett_job *job, int repeats,
                                   librett_gpuStream_t stream, double *seconds) {
  *seconds = 0;
  return refuse_jobs(device, job, (size_t)repeats, stream);
}

static const rett_backend described_backend = {.planner = &rett_gpu_planner,
                                               .device_of = current_device,
                                               .submit = refuse_jobs,
                                               .time = refuse_timing};

static void list_devices(void) {
  for (; device_count < MAX_DESCRIBED && rett_described_gpu_at(device_count); device_count++) {
    const rett_described_gpu *gpu = rett_described_gpu_at(device_count);
    rett_device *device = &devices[device_count];
    *device = (rett_device){.backend = &described_backend, .hardware = &gpu->hardware};
    (void)snprintf(device->name, sizeof device->name, "%s", gpu->name);
  }
}

const char *librettInspectDescribedDevice(int index) {
  static pthread_once_t listed = PTHREAD_ONCE_INIT;
  pthread_once(&listed, list_devices);
  return index >= 0 && index < device_count ? devices[index].name : NULL;
}

librettResult librettInspectUseDescribedDevice(const char *name) {
  if (!name) {
    rett_replace_gpu_backend(NULL);
    return LIBRETT_SUCCESS;
  }
  for (int i = 0; librettInspectDescribedDevice(i); i++)
    if (strcasecmp(name, devices[i].name) == 0) {
      atomic_store(&current, &devices[i]);
      rett_replace_gpu_backend(&described_backend);
      return LIBRETT_SUCCESS;
    }
  rett_fail(LIBRETT_INVALID_PARAMETER, "no described device is named \"%.100s\"; there are", name);
  for (int i = 0; i < device_count; i++)
    rett_fail(LIBRETT_INVALID_PARAMETER, "%s%s %s", librettLastError(), i ? "," : "",
              devices[i].name);
  return LIBRETT_INVALID_PARAMETER;
}
