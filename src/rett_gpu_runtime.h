/* All that host code needs to know of the GPU vendor. Tools and tests may include it too. */
#ifndef RETT_SRC_GPU_RUNTIME_H
#define RETT_SRC_GPU_RUNTIME_H

#include "librett/librett.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

#if defined(LIBRETT_USES_CUDA) || defined(LIBRETT_USES_HIP)
#define RETT_HAS_GPU 1

/* ---- Names that differ by more than their prefix ---- */

#ifdef LIBRETT_USES_CUDA
#define RETT_GPU(name) cuda##name
#define RETT_GPU_RUNTIME "CUDA"
#define gpuDeviceProp struct cudaDeviceProp
#define gpuFuncAttributes struct cudaFuncAttributes
#define gpuPointerAttributes struct cudaPointerAttributes
#define gpuStreamCaptureMode enum cudaStreamCaptureMode
#define gpuStreamCaptureStatus enum cudaStreamCaptureStatus
#define gpuErrorNoKernelImage cudaErrorNoKernelImageForDevice
#define gpuMallocHost(pointer, bytes) cudaHostAlloc(pointer, bytes, cudaHostAllocDefault)
#define gpuFreeHost cudaFreeHost
#else
#define RETT_GPU(name) hip##name
#define RETT_GPU_RUNTIME "HIP"
#define gpuDeviceProp hipDeviceProp_t
#define gpuFuncAttributes hipFuncAttributes
#define gpuPointerAttributes hipPointerAttribute_t
#define gpuStreamCaptureMode hipStreamCaptureMode
#define gpuStreamCaptureStatus hipStreamCaptureStatus
#define gpuErrorNoKernelImage hipErrorNoBinaryForGpu
#define gpuMallocHost(pointer, bytes) hipHostMalloc(pointer, bytes, hipHostMallocDefault)
#define gpuFreeHost hipHostFree
#endif

/* ---- Names that do not ---- */

#define gpuError_t RETT_GPU(Error_t)
#define gpuEvent_t RETT_GPU(Event_t)
#define gpuGraph_t RETT_GPU(Graph_t)
#define gpuGraphExec_t RETT_GPU(GraphExec_t)
#define gpuGraphNode_t RETT_GPU(GraphNode_t)
#define gpuStream_t RETT_GPU(Stream_t)
#define gpuSuccess RETT_GPU(Success)
#define gpuErrorAssert RETT_GPU(ErrorAssert)
#define gpuErrorIllegalAddress RETT_GPU(ErrorIllegalAddress)
#define gpuErrorInvalidDevice RETT_GPU(ErrorInvalidDevice)
#define gpuErrorInvalidDeviceFunction RETT_GPU(ErrorInvalidDeviceFunction)
#define gpuErrorInvalidResourceHandle RETT_GPU(ErrorInvalidResourceHandle)
#define gpuErrorInvalidValue RETT_GPU(ErrorInvalidValue)
#define gpuErrorLaunchFailure RETT_GPU(ErrorLaunchFailure)
#define gpuErrorMemoryAllocation RETT_GPU(ErrorMemoryAllocation)
#define gpuErrorNoDevice RETT_GPU(ErrorNoDevice)
#define gpuErrorStreamCaptureImplicit RETT_GPU(ErrorStreamCaptureImplicit)
#define gpuMemAttachGlobal RETT_GPU(MemAttachGlobal)
#define gpuMemcpyDefault RETT_GPU(MemcpyDefault)
#define gpuMemcpyDeviceToDevice RETT_GPU(MemcpyDeviceToDevice)
#define gpuStreamCaptureModeGlobal RETT_GPU(StreamCaptureModeGlobal)
#define gpuStreamCaptureModeRelaxed RETT_GPU(StreamCaptureModeRelaxed)
#define gpuStreamCaptureStatusActive RETT_GPU(StreamCaptureStatusActive)
#define gpuStreamCaptureStatusNone RETT_GPU(StreamCaptureStatusNone)
#define gpuStreamNonBlocking RETT_GPU(StreamNonBlocking)
#define gpuStreamPerThread RETT_GPU(StreamPerThread)
#define gpuDeviceReset RETT_GPU(DeviceReset)
#define gpuDeviceSynchronize RETT_GPU(DeviceSynchronize)
#define gpuEventCreate RETT_GPU(EventCreate)
#define gpuEventDestroy RETT_GPU(EventDestroy)
#define gpuEventElapsedTime RETT_GPU(EventElapsedTime)
#define gpuEventRecord RETT_GPU(EventRecord)
#define gpuEventSynchronize RETT_GPU(EventSynchronize)
#define gpuFree RETT_GPU(Free)
#define gpuFreeAsync RETT_GPU(FreeAsync)
#define gpuFuncGetAttributes RETT_GPU(FuncGetAttributes)
#define gpuGetDevice RETT_GPU(GetDevice)
#define gpuGetDeviceCount RETT_GPU(GetDeviceCount)
#define gpuGetDeviceProperties RETT_GPU(GetDeviceProperties)
#define gpuGetErrorString RETT_GPU(GetErrorString)
#define gpuGetLastError RETT_GPU(GetLastError)
#define gpuGraphDestroy RETT_GPU(GraphDestroy)
#define gpuGraphDestroyNode RETT_GPU(GraphDestroyNode)
#define gpuGraphExecDestroy RETT_GPU(GraphExecDestroy)
#define gpuGraphGetRootNodes RETT_GPU(GraphGetRootNodes)
#define gpuGraphInstantiateWithFlags RETT_GPU(GraphInstantiateWithFlags)
#define gpuGraphLaunch RETT_GPU(GraphLaunch)
#define gpuLaunchKernel RETT_GPU(LaunchKernel)
#define gpuMalloc RETT_GPU(Malloc)
#define gpuMallocAsync RETT_GPU(MallocAsync)
#define gpuMallocManaged RETT_GPU(MallocManaged)
#define gpuMemGetInfo RETT_GPU(MemGetInfo)
#define gpuMemcpyAsync RETT_GPU(MemcpyAsync)
#define gpuMemsetAsync RETT_GPU(MemsetAsync)
#define gpuOccupancyMaxActiveBlocksPerMultiprocessor                                               \
  RETT_GPU(OccupancyMaxActiveBlocksPerMultiprocessor)
#define gpuPeekAtLastError RETT_GPU(PeekAtLastError)
#define gpuPointerGetAttributes RETT_GPU(PointerGetAttributes)
#define gpuSetDevice RETT_GPU(SetDevice)
#define gpuStreamAddCallback RETT_GPU(StreamAddCallback)
#define gpuStreamBeginCapture RETT_GPU(StreamBeginCapture)
#define gpuStreamCreate RETT_GPU(StreamCreate)
#define gpuStreamCreateWithFlags RETT_GPU(StreamCreateWithFlags)
#define gpuStreamDestroy RETT_GPU(StreamDestroy)
#define gpuStreamEndCapture RETT_GPU(StreamEndCapture)
#define gpuStreamIsCapturing RETT_GPU(StreamIsCapturing)
#define gpuStreamSynchronize RETT_GPU(StreamSynchronize)
#define gpuThreadExchangeStreamCaptureMode RETT_GPU(ThreadExchangeStreamCaptureMode)

/* ---- Memory, as each runtime reports it ---- */

typedef enum { GPU_MEMORY_PAGEABLE, GPU_MEMORY_DEVICE, GPU_MEMORY_SHARED } gpu_memory_kind;

typedef struct {
  gpu_memory_kind kind; /* shared: managed or pinned, so that every device reaches it */
  int device;           /* the owner of device memory */
  bool mapped;          /* the current device can use this very address */
} gpu_memory;

static inline gpuError_t gpu_memory_at(const void *pointer, gpu_memory *memory) {
  gpuPointerAttributes found;
  memset(&found, 0, sizeof found);
  const gpuError_t error = gpuPointerGetAttributes(&found, pointer);
#ifdef LIBRETT_USES_CUDA
  const bool managed = found.type == cudaMemoryTypeManaged;
#else
  const bool managed = found.isManaged != 0;
#endif
#if defined(LIBRETT_USES_HIP) && HIP_VERSION_MAJOR < 6
  const bool on_device = found.memoryType == hipMemoryTypeDevice;
  const bool pinned = error == gpuSuccess && found.memoryType == hipMemoryTypeHost;
#else
  const bool on_device = found.type == RETT_GPU(MemoryTypeDevice);
  const bool pinned = found.type == RETT_GPU(MemoryTypeHost);
#endif
  memory->device = found.device;
  memory->mapped = found.devicePointer == pointer;
  if (managed || (pinned && (memory->mapped || !found.devicePointer)))
    memory->kind = GPU_MEMORY_SHARED;
  else
    memory->kind = on_device ? GPU_MEMORY_DEVICE : GPU_MEMORY_PAGEABLE;
  return error;
}

/* ---- Devices and streams ---- */

/* What the two vendors' device properties do not have in common. */
typedef struct {
  char architecture[64];
  int registers_per_processor, shared_bytes_per_processor;
  int sector_bytes, line_bytes;
  int clock_khz, memory_clock_khz;
} gpu_traits;

#ifdef __HIP_PLATFORM_AMD__

#define RETT_GPU_ARCHITECTURE_OPTION "CMAKE_HIP_ARCHITECTURES"
/* The runtime may crash when asked about a kernel that it has no code for. */
#define RETT_GPU_MATCHES_ARCHITECTURES_BY_NAME 1

static inline void gpu_traits_of(int ordinal, const gpuDeviceProp *properties, gpu_traits *traits) {
  (void)ordinal;
  const char *name = properties->gcnArchName;
  snprintf(traits->architecture, sizeof traits->architecture, "%.63s", name);
  traits->registers_per_processor = properties->regsPerBlock;
  traits->shared_bytes_per_processor = (int)properties->maxSharedMemoryPerMultiProcessor;
  traits->sector_bytes = 64;
  /* HIP does not report the cache line. It grew with gfx90a. */
  const bool before_gfx90a = strncmp(name, "gfx90", 5) == 0 && name[5] != 'a';
  traits->line_bytes = before_gfx90a ? 64 : 128;
  traits->clock_khz = properties->clockRate;
  traits->memory_clock_khz = properties->memoryClockRate;
}

/* Leaves `ordinal` as it is where the runtime cannot tell. */
static inline gpuError_t gpu_stream_device(gpuStream_t stream, int *ordinal) {
  *ordinal = hipGetStreamDeviceId(stream);
  return *ordinal < 0 ? gpuErrorInvalidResourceHandle : gpuSuccess;
}

#else /* NVIDIA hardware, through either runtime */

#define RETT_GPU_ARCHITECTURE_OPTION "CMAKE_CUDA_ARCHITECTURES"
#define RETT_GPU_MATCHES_ARCHITECTURES_BY_NAME 0

static inline void gpu_traits_of(int ordinal, const gpuDeviceProp *properties, gpu_traits *traits) {
  snprintf(traits->architecture, sizeof traits->architecture, "sm_%d%d", properties->major,
           properties->minor);
  cudaDeviceGetAttribute(&traits->registers_per_processor, cudaDevAttrMaxRegistersPerMultiprocessor,
                         ordinal);
  cudaDeviceGetAttribute(&traits->shared_bytes_per_processor,
                         cudaDevAttrMaxSharedMemoryPerMultiprocessor, ordinal);
  traits->sector_bytes = 32;
  traits->line_bytes = 128;
  cudaDeviceGetAttribute(&traits->clock_khz, cudaDevAttrClockRate, ordinal);
  cudaDeviceGetAttribute(&traits->memory_clock_khz, cudaDevAttrMemoryClockRate, ordinal);
}

static inline gpuError_t gpu_stream_device(gpuStream_t stream, int *ordinal) {
#if CUDART_VERSION >= 12080
  const cudaError_t error = cudaStreamGetDevice(stream, ordinal);
  if (error != cudaErrorCallRequiresNewerDriver)
    return error == cudaSuccess ? gpuSuccess : gpuErrorInvalidResourceHandle;
  (void)cudaGetLastError();
#endif
  (void)stream;
  (void)ordinal;
  return gpuSuccess;
}

#endif

/* The null, legacy and per-thread streams, which belong to whichever device is current. */
static inline bool gpu_stream_is_default(gpuStream_t stream) {
  return (uintptr_t)stream <= (uintptr_t)gpuStreamPerThread;
}

/* ---- Errors ---- */

static inline bool gpu_error_means_no_code(gpuError_t error) {
#ifdef LIBRETT_USES_CUDA
  if (error == cudaErrorUnsupportedPtxVersion || error == cudaErrorJitCompilerNotFound ||
      error == cudaErrorJitCompilationDisabled)
    return true;
#endif
  return error == gpuErrorNoKernelImage || error == gpuErrorInvalidDeviceFunction;
}

/* A kernel has faulted, and every later call in its context fails. */
static inline bool gpu_error_means_broken_context(gpuError_t error) {
#ifdef LIBRETT_USES_CUDA
  if (error == cudaErrorHardwareStackError || error == cudaErrorIllegalInstruction ||
      error == cudaErrorMisalignedAddress || error == cudaErrorInvalidAddressSpace ||
      error == cudaErrorInvalidPc || error == cudaErrorLaunchTimeout ||
      error == cudaErrorECCUncorrectable)
    return true;
#else
  if (error == hipErrorLaunchTimeOut || error == hipErrorECCNotCorrectable)
    return true;
#endif
  return error == gpuErrorIllegalAddress || error == gpuErrorLaunchFailure ||
         error == gpuErrorAssert;
}

#endif

#endif
