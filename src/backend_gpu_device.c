/* Finds and describes GPUs. What is learnt of one is kept, and read without a lock. */
#include "src/backend_gpu.h"
#include "src/core/error.h"

#include <pthread.h>

enum { MAX_DEVICES = 128 };

static rett_gpu_device devices[MAX_DEVICES];
static atomic_int device_count; /* zero until known */
static pthread_mutex_t describing = PTHREAD_MUTEX_INITIALIZER;

/* A visit to a device, to ask it things without disturbing the calling thread: its current device,
 * a graph that it is capturing and its freedom from pending errors all stay. */
typedef struct {
  int home, ordinal;
  gpuError_t pending;
  gpuStreamCaptureMode capture_mode;
} device_visit;

static gpuError_t begin_visit(device_visit *visit, int ordinal) {
  *visit = (device_visit){ordinal, ordinal, gpuPeekAtLastError(), gpuStreamCaptureModeRelaxed};
  (void)gpuThreadExchangeStreamCaptureMode(&visit->capture_mode);
  const gpuError_t error = gpuGetDevice(&visit->home);
  return error == gpuSuccess && visit->home != ordinal ? gpuSetDevice(ordinal) : error;
}

static void end_visit(device_visit *visit) {
  if (visit->home != visit->ordinal)
    (void)gpuSetDevice(visit->home);
  (void)gpuThreadExchangeStreamCaptureMode(&visit->capture_mode);
  if (visit->pending == gpuSuccess)
    (void)gpuGetLastError();
}

__attribute__((cold)) static int ask_occupancy(int ordinal, int kernel, int shared_bytes) {
  int blocks = 0;
  device_visit visit;
  gpuError_t error = begin_visit(&visit, ordinal);
  if (error == gpuSuccess)
    error = gpuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, rett_gpu_kernel(kernel),
                                                         RETT_GPU_THREADS, (size_t)shared_bytes);
  end_visit(&visit);
  return error == gpuSuccess ? blocks : -1;
}

/* A failure is not remembered, since its cause may pass. */
static int occupancy(const rett_gpu_hardware *hardware, int kernel, int shared_bytes) {
  if (shared_bytes > RETT_GPU_MAX_SHARED)
    return 0;
  rett_gpu_device *device =
      (rett_gpu_device *)((const char *)hardware - offsetof(rett_gpu_device, hardware));
  atomic_uchar *answer = &device->occupancy[kernel][shared_bytes / RETT_GPU_SHARED_STEP];
  int blocks = atomic_load_explicit(answer, memory_order_relaxed) - 1;
  if (blocks < 0) {
    blocks = ask_occupancy(device->base.ordinal, kernel, shared_bytes);
    if (blocks >= 0)
      atomic_store_explicit(answer, (unsigned char)(blocks + 1), memory_order_relaxed);
  }
  return blocks;
}

/* Comes before any other question about a kernel. */
static librettResult require_code(const char *name, const char *architecture) {
  gpuError_t error = gpuErrorNoKernelImage;
  gpuFuncAttributes attributes;
  if (!RETT_GPU_MATCHES_ARCHITECTURES_BY_NAME ||
      rett_amd_targets_cover(RETT_GPU_ARCHITECTURES, architecture))
    error = gpuFuncGetAttributes(&attributes, rett_gpu_kernel(0));
  if (error == gpuSuccess)
    return LIBRETT_SUCCESS;
  if (!gpu_error_means_no_code(error))
    return rett_gpu_fail(error, "load the kernels");
  const char *option_value = architecture + (strncmp(architecture, "sm_", 3) == 0 ? 3 : 0);
  return rett_fail(
      LIBRETT_INVALID_DEVICE,
      "this build has no code for %s (%s): it was built for %s; rebuild with -D%s=%.*s", name,
      architecture, RETT_GPU_ARCHITECTURES, RETT_GPU_ARCHITECTURE_OPTION,
      (int)strcspn(option_value, ":"), option_value);
}

static rett_gpu_hardware hardware_of(const gpuDeviceProp *properties, const gpu_traits *traits) {
  const double transfers_per_second = 2e3 * traits->memory_clock_khz;
  return (rett_gpu_hardware){.processors = properties->multiProcessorCount,
                             .warp_size = properties->warpSize,
                             .threads_per_processor = properties->maxThreadsPerMultiProcessor,
                             .registers_per_processor = traits->registers_per_processor,
                             .shared_bytes_per_processor = traits->shared_bytes_per_processor,
                             .shared_bytes_per_block = (int)properties->sharedMemPerBlock,
                             .sector_bytes = traits->sector_bytes,
                             .line_bytes = traits->line_bytes,
                             .l2_bytes = properties->l2CacheSize,
                             .clock_hz = 1e3 * traits->clock_khz,
                             .memory_bytes_per_second =
                                 transfers_per_second * properties->memoryBusWidth / 8,
                             .occupancy = occupancy};
}

static librettResult describe(rett_gpu_device *device, int ordinal) {
  gpuDeviceProp properties;
  const gpuError_t error = gpuGetDeviceProperties(&properties, ordinal);
  if (error != gpuSuccess)
    return rett_gpu_fail(error, "describe the device");
  gpu_traits traits = {0};
  gpu_traits_of(ordinal, &properties, &traits);
  RETT_TRY(require_code(properties.name, traits.architecture));

  device->base = (rett_device){
      .backend = &rett_runtime_backend, .hardware = &device->hardware, .ordinal = ordinal};
  snprintf(device->base.name, sizeof device->base.name, "%.127s",
           properties.name[0] ? properties.name : traits.architecture);
  device->hardware = hardware_of(&properties, &traits);
  device->alone = device_count == 1;
  device->reaches_pageable_memory = properties.pageableMemoryAccess != 0;
  atomic_store_explicit(&device->ready, true, memory_order_release);
  return LIBRETT_SUCCESS;
}

static bool is_ready(const rett_gpu_device *device) {
  return atomic_load_explicit(&device->ready, memory_order_acquire);
}

static librettResult describe_once(int ordinal) {
  librettResult status = LIBRETT_SUCCESS;
  pthread_mutex_lock(&describing);
  if (!is_ready(&devices[ordinal])) {
    device_visit visit;
    const gpuError_t error = begin_visit(&visit, ordinal);
    status = error == gpuSuccess ? describe(&devices[ordinal], ordinal)
                                 : rett_gpu_fail(error, "select the device");
    end_visit(&visit);
  }
  pthread_mutex_unlock(&describing);
  return status;
}

librettResult rett_gpu_locate_stream(gpuStream_t stream, int *current, int *ordinal) {
  gpuError_t error = gpuGetDevice(current);
  *ordinal = *current;
  if (error == gpuSuccess && !gpu_stream_is_default(stream)) {
    /* Asking a capturing stream for its device would end the capture. */
    gpuStreamCaptureStatus capture = gpuStreamCaptureStatusNone;
    error = gpuStreamIsCapturing(stream, &capture);
    if (error == gpuSuccess && capture == gpuStreamCaptureStatusNone)
      error = gpu_stream_device(stream, ordinal);
  }
  return error == gpuSuccess ? LIBRETT_SUCCESS : rett_gpu_fail(error, "find the stream's device");
}

static librettResult count_devices(void) {
  int count = 0;
  const gpuError_t error = gpuGetDeviceCount(&count);
  if (error != gpuSuccess || count == 0) {
    (void)gpuGetLastError();
    return rett_fail(LIBRETT_INVALID_DEVICE, "no usable " RETT_GPU_RUNTIME " GPU was found (%s)",
                     gpuGetErrorString(error == gpuSuccess ? gpuErrorNoDevice : error));
  }
  device_count = count;
  return LIBRETT_SUCCESS;
}

static librettResult find_device(gpuStream_t stream, const rett_device **device) {
  if (device_count == 0)
    RETT_TRY(count_devices());
  int current = 0;
  int ordinal = 0;
  RETT_TRY(rett_gpu_locate_stream(stream, &current, &ordinal));
  if (ordinal >= MAX_DEVICES)
    return rett_fail(LIBRETT_INVALID_DEVICE, "device %d is past the limit of %d visible devices",
                     ordinal, MAX_DEVICES);
  if (!is_ready(&devices[ordinal]))
    RETT_TRY(describe_once(ordinal));
  *device = &devices[ordinal].base;
  return LIBRETT_SUCCESS;
}

librettResult rett_gpu_device_of(librett_gpuStream_t stream, const rett_device **device) {
  if (!is_ready(&devices[0]) || !devices[0].alone)
    return find_device(stream, device);
  *device = &devices[0].base;
  return LIBRETT_SUCCESS;
}
