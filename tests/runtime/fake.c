#include "tests/runtime/fake.h"

#include "kernels/gpu/launch.h"

/* The vendors' headers name the parameters, and most of them mean nothing to a fake. */
#pragma GCC diagnostic ignored "-Wunused-parameter"
// NOLINTBEGIN(misc-unused-parameters, readability-inconsistent-declaration-parameter-name)

fake_runtime fake = {.devices = 1,
                     .resident_blocks = 4,
                     .most_shared_bytes = SIZE_MAX,
                     .capture_mode = gpuStreamCaptureModeGlobal};

static gpuError_t call(fake_call kind) {
  fake.calls[kind]++;
  if (fake.failure[kind] == gpuSuccess || fake.spared[kind]-- > 0)
    return gpuSuccess;
  return fake.pending = fake.failure[kind];
}

static int device_of_stream(gpuStream_t stream) {
  fake.capture_spoilt |= fake.capturing;
  return (int)((uintptr_t)stream >> 8) - 1;
}

const void *rett_gpu_kernel(int kernel) {
  static const char kernels[RETT_GPU_KERNELS];
  return &kernels[kernel];
}

/* ---- Errors ---- */

gpuError_t gpuPeekAtLastError(void) {
  (void)call(CALL_OTHER);
  return fake.pending;
}

gpuError_t gpuGetLastError(void) {
  const gpuError_t error = gpuPeekAtLastError();
  fake.pending = gpuSuccess;
  return error;
}

const char *gpuGetErrorString(gpuError_t error) {
  return "a fake error";
}

/* ---- Devices ---- */

gpuError_t gpuGetDeviceCount(int *count) {
  const gpuError_t error = call(CALL_DEVICE_COUNT);
  if (error == gpuSuccess)
    *count = fake.devices;
  return error;
}

gpuError_t gpuGetDevice(int *device) {
  *device = fake.current;
  return call(CALL_GET_DEVICE);
}

gpuError_t gpuSetDevice(int device) {
  const gpuError_t error = call(CALL_SET_DEVICE);
  if (error == gpuSuccess)
    fake.current = device;
  return error;
}

gpuError_t gpuGetDeviceProperties(gpuDeviceProp *properties, int device) {
  *properties = (gpuDeviceProp){.major = 9,
                                .multiProcessorCount = 100,
                                .warpSize = 32,
                                .maxThreadsPerMultiProcessor = 2048,
                                .regsPerBlock = 65536,
                                .sharedMemPerBlock = 48 << 10,
                                .l2CacheSize = 8 << 20,
                                .memoryBusWidth = 4096,
                                .pageableMemoryAccess = fake.pageable_access};
  snprintf(properties->name, sizeof properties->name, "Fake %d", device);
#ifdef LIBRETT_USES_HIP
  snprintf(properties->gcnArchName, sizeof properties->gcnArchName, "%s", fake.amd_target);
  properties->maxSharedMemoryPerMultiProcessor = 64 << 10;
  properties->clockRate = properties->memoryClockRate = 1600000;
#endif
  return call(CALL_PROPERTIES);
}

#ifdef LIBRETT_USES_CUDA

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device) {
  const bool clock = attribute == cudaDevAttrClockRate || attribute == cudaDevAttrMemoryClockRate;
  *value = clock ? 1600000 : 65536;
  return call(CALL_OTHER);
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int *device) {
  *device = device_of_stream(stream);
  return call(CALL_STREAM_QUERY);
}

#else

int hipGetStreamDeviceId(hipStream_t stream) {
  return call(CALL_STREAM_QUERY) == hipSuccess ? device_of_stream(stream) : -1;
}

#endif

gpuError_t gpuPointerGetAttributes(gpuPointerAttributes *attributes, const void *pointer) {
  const uintptr_t region = (uintptr_t)pointer >> 40;
  const int owner = region <= (uintptr_t)fake.devices ? (int)region - 1 : -1;
  *attributes = (gpuPointerAttributes){.device = owner};
  if (owner == fake.current || (owner >= 0 && fake.peer_access))
    attributes->devicePointer = (void *)pointer;
#if defined(LIBRETT_USES_HIP) && HIP_VERSION_MAJOR < 6
  if (owner < 0)
    return fake.pending = hipErrorInvalidValue;
  attributes->memoryType = hipMemoryTypeDevice;
#else
  attributes->type = owner < 0 ? RETT_GPU(MemoryTypeUnregistered) : RETT_GPU(MemoryTypeDevice);
#endif
  return call(CALL_POINTER);
}

/* ---- Kernels ---- */

gpuError_t gpuFuncGetAttributes(gpuFuncAttributes *attributes, const void *kernel) {
  return call(CALL_KERNEL_ATTRIBUTES);
}

gpuError_t gpuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel,
                                                        int threads, size_t shared_bytes) {
  *blocks = shared_bytes <= fake.most_shared_bytes ? fake.resident_blocks : 0;
  fake.zero_answers += *blocks == 0;
  return call(CALL_OCCUPANCY);
}

gpuError_t gpuLaunchKernel(const void *kernel, dim3 blocks, dim3 threads, void **parameters,
                           size_t shared_bytes, gpuStream_t stream) {
  fake.launch_device = fake.current;
  fake.launch_shared_bytes = shared_bytes;
  return call(CALL_LAUNCH);
}

/* ---- Streams and events ---- */

gpuError_t gpuStreamIsCapturing(gpuStream_t stream, gpuStreamCaptureStatus *status) {
  *status = fake.capturing ? gpuStreamCaptureStatusActive : gpuStreamCaptureStatusNone;
  return call(CALL_STREAM_QUERY);
}

gpuError_t gpuThreadExchangeStreamCaptureMode(gpuStreamCaptureMode *mode) {
  const gpuStreamCaptureMode former = fake.capture_mode;
  fake.capture_mode = *mode;
  *mode = former;
  return call(CALL_OTHER);
}

gpuError_t gpuStreamAddCallback(gpuStream_t stream, RETT_GPU(StreamCallback_t) callback, void *data,
                                unsigned flags) {
  return call(CALL_CALLBACK);
}

gpuError_t gpuEventCreate(gpuEvent_t *event) {
  const gpuError_t error = call(CALL_EVENT_CREATE);
  if (error == gpuSuccess)
    *event = (gpuEvent_t)(uintptr_t)++fake.live_events;
  return error;
}

gpuError_t gpuEventDestroy(gpuEvent_t event) {
  fake.live_events--;
  return call(CALL_OTHER);
}

gpuError_t gpuEventRecord(gpuEvent_t event, gpuStream_t stream) {
  return call(CALL_EVENT_USE);
}

gpuError_t gpuEventSynchronize(gpuEvent_t event) {
  return call(CALL_EVENT_USE);
}

gpuError_t gpuEventElapsedTime(float *milliseconds, gpuEvent_t start, gpuEvent_t stop) {
  *milliseconds = 1;
  return call(CALL_EVENT_USE);
}

// NOLINTEND(misc-unused-parameters, readability-inconsistent-declaration-parameter-name)
