/* The CUDA and HIP backend. With one visible device, a transpose asks nothing of the runtime but
 * its pointer checks and its launch. */
#include "src/backend_gpu.h"
#include "src/core/error.h"

#include <sys/uio.h>
#include <unistd.h>

enum { MICROSECONDS_PER_LAUNCH = 6, LONGEST_HOLD_MICROSECONDS = 3000 };

librettResult rett_gpu_fail(gpuError_t error, const char *action) {
  (void)gpuGetLastError();
  if (gpu_error_means_broken_context(error))
    return rett_fail(LIBRETT_INTERNAL_ERROR,
                     "cannot %s: the " RETT_GPU_RUNTIME
                     " context was already broken by an earlier fault (%s)",
                     action, gpuGetErrorString(error));
  if (error == gpuErrorInvalidResourceHandle)
    return rett_fail(LIBRETT_INVALID_PARAMETER,
                     "cannot %s: the stream was destroyed, or belongs to another device (%s)",
                     action, gpuGetErrorString(error));
  const bool no_memory = error == gpuErrorMemoryAllocation;
  return rett_fail(no_memory ? LIBRETT_OUT_OF_MEMORY : LIBRETT_INTERNAL_ERROR,
                   RETT_GPU_RUNTIME " cannot %s: %s", action, gpuGetErrorString(error));
}

/* ---- Pointers ---- */

/* The runtime tells whether peer access is on only for the current device. */
static bool reaches_peer_memory(int ordinal, const void *pointer) {
  int current = ordinal;
  gpu_memory memory = {0};
  if (gpuGetDevice(&current) == gpuSuccess && gpuSetDevice(ordinal) == gpuSuccess) {
    (void)gpu_memory_at(pointer, &memory);
    (void)gpuSetDevice(current);
  }
  return memory.mapped;
}

/* What a graph allocates is mapped only when it runs. Until then the runtime does not know the
 * address, but unlike host memory it cannot be read. */
static bool is_graph_memory(const void *pointer, gpuStream_t stream) {
  gpuStreamCaptureStatus capture = gpuStreamCaptureStatusNone;
  if (gpuStreamIsCapturing(stream, &capture) != gpuSuccess)
    (void)gpuGetLastError();
  char byte = 0;
  const struct iovec from = {(void *)pointer, 1};
  const struct iovec to = {&byte, 1};
  return capture == gpuStreamCaptureStatusActive &&
         process_vm_readv(getpid(), &to, 1, &from, 1, 0) != 1;
}

static librettResult check_pointer(const rett_device *device, const void *pointer, const char *role,
                                   librett_gpuStream_t stream, bool *granule) {
  gpu_memory memory;
  const gpuError_t error = gpu_memory_at(pointer, &memory);
  if (error == gpuErrorInvalidValue) /* how HIP 5 says that it does not know the address */
    (void)gpuGetLastError();
  else if (error != gpuSuccess)
    return rett_gpu_fail(error, "look up a pointer");

  if (memory.kind == GPU_MEMORY_DEVICE && memory.device != device->ordinal &&
      !reaches_peer_memory(device->ordinal, pointer))
    return rett_fail(LIBRETT_INVALID_DEVICE,
                     "the %s (%p) is on device %d, which the plan's device %d has no access to",
                     role, pointer, memory.device, device->ordinal);
  if (memory.kind == GPU_MEMORY_PAGEABLE &&
      !((const rett_gpu_device *)device)->reaches_pageable_memory &&
      !is_graph_memory(pointer, stream))
    return rett_fail(LIBRETT_INVALID_PARAMETER,
                     "the %s (%p) is host or unallocated memory, which %s cannot reach; pass "
                     "device, managed or pinned memory, or plan for the host",
                     role, pointer, device->name);
  *granule = memory.kind == GPU_MEMORY_DEVICE;
  return LIBRETT_SUCCESS;
}

/* ---- Launches ---- */

/* Makes the stream's device current. `home` is the one to return to. */
static librettResult enter(const rett_device *device, gpuStream_t stream, int *home) {
  *home = device->ordinal;
  if (((const rett_gpu_device *)device)->alone)
    return LIBRETT_SUCCESS;
  int ordinal = 0;
  RETT_TRY(rett_gpu_locate_stream(stream, home, &ordinal));
  if (ordinal != device->ordinal)
    return rett_fail(LIBRETT_INVALID_DEVICE,
                     "the plan is for device %d, but the stream runs on device %d", device->ordinal,
                     ordinal);
  const gpuError_t error = *home == ordinal ? gpuSuccess : gpuSetDevice(ordinal);
  return error == gpuSuccess ? LIBRETT_SUCCESS : rett_gpu_fail(error, "select the device");
}

static void leave(const rett_device *device, int home) {
  if (home != device->ordinal)
    (void)gpuSetDevice(home);
}

static int launch_on(void *stream, const rett_gpu_launch *launch) {
  void *parameters[] = {(void *)launch->operands, (void *)launch->arguments};
  const gpuError_t error =
      gpuLaunchKernel(rett_gpu_kernel(launch->kernel), (dim3){launch->blocks, 1, 1},
                      (dim3){RETT_GPU_THREADS, 1, 1}, parameters, launch->shared_bytes, stream);
  return error == gpuSuccess ? LIBRETT_SUCCESS : rett_gpu_fail(error, "launch the transpose");
}

static librettResult submit(const rett_device *device, const rett_job *jobs, size_t count,
                            librett_gpuStream_t stream) {
  int home = 0;
  RETT_TRY(enter(device, stream, &home));
  const librettResult status = (librettResult)rett_gpu_submit(jobs, count, launch_on, stream);
  leave(device, home);
  return status;
}

/* ---- Timing ---- */

static void hold_stream(gpuStream_t stream, gpuError_t status, void *microseconds) {
  (void)stream;
  (void)status;
  usleep((useconds_t)(uintptr_t)microseconds);
}

/* A short kernel ends before the host can launch the next, so the stream is held while they are
 * queued. The hold ends by itself: one that waited for the host could deadlock on a full queue. */
static librettResult time_between(const gpuEvent_t events[2], const rett_job *job, int repeats,
                                  gpuStream_t stream, float *milliseconds) {
  uintptr_t hold = (uintptr_t)repeats * MICROSECONDS_PER_LAUNCH;
  if (hold > LONGEST_HOLD_MICROSECONDS)
    hold = LONGEST_HOLD_MICROSECONDS;
  gpuError_t error = gpuStreamAddCallback(stream, hold_stream, (void *)hold, 0);
  if (error == gpuSuccess)
    error = gpuEventRecord(events[0], stream);
  for (int i = 0; i < repeats && error == gpuSuccess; i++)
    RETT_TRY((librettResult)rett_gpu_submit(job, 1, launch_on, stream));
  if (error == gpuSuccess)
    error = gpuEventRecord(events[1], stream);
  if (error == gpuSuccess)
    error = gpuEventSynchronize(events[1]);
  if (error == gpuSuccess)
    error = gpuEventElapsedTime(milliseconds, events[0], events[1]);
  return error == gpuSuccess ? LIBRETT_SUCCESS : rett_gpu_fail(error, "time the transpose");
}

static librettResult time_on_current_device(const rett_job *job, int repeats, gpuStream_t stream,
                                            double *seconds) {
  gpuEvent_t events[2] = {NULL, NULL};
  gpuError_t error = gpuEventCreate(&events[0]);
  if (error == gpuSuccess)
    error = gpuEventCreate(&events[1]);
  float milliseconds = 0;
  const librettResult status = error == gpuSuccess
                                   ? time_between(events, job, repeats, stream, &milliseconds)
                                   : rett_gpu_fail(error, "create an event");
  for (int i = 0; i < 2; i++)
    if (events[i])
      (void)gpuEventDestroy(events[i]);
  *seconds = 1e-3 * milliseconds / repeats;
  return status;
}

static librettResult refuse_capture(gpuStream_t stream) {
  gpuStreamCaptureStatus capture = gpuStreamCaptureStatusNone;
  const gpuError_t error = gpuStreamIsCapturing(stream, &capture);
  if (error == gpuErrorStreamCaptureImplicit) /* the null stream, while another is capturing */
    (void)gpuGetLastError();
  else if (error != gpuSuccess)
    return rett_gpu_fail(error, "query the stream");
  else if (capture == gpuStreamCaptureStatusNone)
    return LIBRETT_SUCCESS;
  return rett_fail(LIBRETT_INVALID_PARAMETER,
                   "measuring waits for the stream, so it is refused during graph capture");
}

static librettResult time_job(const rett_device *device, const rett_job *job, int repeats,
                              librett_gpuStream_t stream, double *seconds) {
  int home = 0;
  RETT_TRY(refuse_capture(stream));
  RETT_TRY(enter(device, stream, &home));
  /* Otherwise the wait would spoil a capture on some other stream. */
  gpuStreamCaptureMode capture_mode = gpuStreamCaptureModeRelaxed;
  (void)gpuThreadExchangeStreamCaptureMode(&capture_mode);
  const librettResult status = time_on_current_device(job, repeats, stream, seconds);
  (void)gpuThreadExchangeStreamCaptureMode(&capture_mode);
  leave(device, home);
  return status;
}

const rett_backend rett_runtime_backend = {.planner = &rett_gpu_planner,
                                           .device_of = rett_gpu_device_of,
                                           .check_pointer = check_pointer,
                                           .submit = submit,
                                           .time = time_job};
