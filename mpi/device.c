#include "mpi/device.h"

#include "mpi/status.h"
#include "src/rett_gpu_runtime.h"

#include <stdlib.h>

typedef struct {
  rett_mpi_device base;
  int ordinal;
  bool running; /* `begin` has accepted the stream */
  gpuStreamCaptureMode callers_mode;
  gpuEvent_t events[RETT_SIDES][RETT_MAX_SLOTS];
} gpu_device;

/* The questions that Open MPI and MPICH answer. Weak, since no MPI has all of them. */
__attribute__((weak, visibility("default"))) int MPIX_Query_cuda_support(void),
    MPIX_Query_rocm_support(void), MPIX_Query_hip_support(void);

static bool says_yes(int (*question)(void)) {
  return question && question();
}

static bool mpi_takes_pointers(void) {
#ifdef __HIP_PLATFORM_AMD__
  return says_yes(MPIX_Query_rocm_support) || says_yes(MPIX_Query_hip_support);
#else
  return says_yes(MPIX_Query_cuda_support);
#endif
}

static librettResult from_gpu(const char *purpose, gpuError_t error) {
  if (error == gpuSuccess)
    return LIBRETT_SUCCESS;
  (void)gpuGetLastError(); /* reported here, so not left for the caller's next check */
  return FAIL(error == gpuErrorMemoryAllocation ? LIBRETT_OUT_OF_MEMORY : LIBRETT_INTERNAL_ERROR,
              RETT_GPU_RUNTIME " could not %s: %s", purpose, gpuGetErrorString(error));
}

static librettResult allocate(bool on_device, size_t bytes, char **memory) {
  char purpose[80];
  (void)snprintf(purpose, sizeof purpose, "allocate %zu bytes of %s workspace", bytes,
                 on_device ? "device" : "pinned");
  return from_gpu(purpose, on_device ? gpuMalloc((void **)memory, bytes)
                                     : gpuMallocHost((void **)memory, bytes));
}

static void release(bool on_device, char *memory) {
  (void)from_gpu("free the workspace", on_device ? gpuFree(memory) : gpuFreeHost(memory));
}

static void unpin(void *memory) {
  (void)from_gpu("unpin the workspace", RETT_GPU(HostUnregister)(memory));
}

static bool pin(void *memory, size_t bytes) {
  if (RETT_GPU(HostRegister)(memory, bytes, RETT_GPU(HostRegisterMapped)) != gpuSuccess) {
    (void)gpuGetLastError();
    return false;
  }
  gpu_memory found;
  if (gpu_memory_at(memory, &found) == gpuSuccess && found.mapped)
    return true;
  unpin(memory);
  return false;
}

static librettResult begin(rett_mpi_device *device, librett_gpuStream_t stream) {
  gpu_device *gpu = (gpu_device *)device;
  /* Even a refused run takes part in the exchange, where queries, MPI's included, would otherwise
   * spoil a graph that is being captured. */
  gpu->callers_mode = gpuStreamCaptureModeRelaxed;
  (void)gpuThreadExchangeStreamCaptureMode(&gpu->callers_mode);
  gpu->running = false;
  const int planned = gpu->ordinal;
  int current = planned;
  TRY(from_gpu("name the current device", gpuGetDevice(&current)));
  if (current != planned)
    return FAIL(LIBRETT_INVALID_DEVICE, "the plan is for device %d, but device %d is current",
                planned, current);
  gpuStreamCaptureStatus capture = gpuStreamCaptureStatusNone;
  TRY(from_gpu("query the stream", gpuStreamIsCapturing(stream, &capture)));
  if (capture != gpuStreamCaptureStatusNone)
    return REFUSE("the stream is capturing a graph, which cannot hold MPI messages");
  gpu->running = true;
  return from_gpu("finish the stream's earlier work", gpuStreamSynchronize(stream));
}

static librettResult mark(const rett_mpi_device *device, rett_side side, int slot) {
  gpuEvent_t event = ((const gpu_device *)device)->events[side][slot];
  return from_gpu("record an event", gpuEventRecord(event, device->streams[side]));
}

static librettResult poll_slot(const rett_mpi_device *device, rett_side side, int slot,
                               bool *done) {
  const gpuError_t state = RETT_GPU(EventQuery)(((const gpu_device *)device)->events[side][slot]);
  *done = state != RETT_GPU(ErrorNotReady);
  return *done ? from_gpu("move a chunk", state) : LIBRETT_SUCCESS;
}

static librettResult end(rett_mpi_device *device, librett_gpuStream_t stream,
                         librettResult status) {
  gpu_device *gpu = (gpu_device *)device;
  const gpuError_t error = gpu->running ? gpuStreamSynchronize(stream) : gpuSuccess;
  if (status == LIBRETT_SUCCESS)
    status = from_gpu("finish the transpose", error);
  else /* chunks may have been given up, with their copies under way */
    for (rett_side side = 0; side < RETT_SIDES; side++)
      (void)gpuStreamSynchronize(device->streams[side]);
  (void)gpuThreadExchangeStreamCaptureMode(&gpu->callers_mode);
  return status;
}

static void close_device(rett_mpi_device *device) {
  gpu_device *gpu = (gpu_device *)device;
  for (rett_side side = 0; side < RETT_SIDES; side++) {
    for (int slot = 0; slot < RETT_MAX_SLOTS && gpu->events[side][slot]; slot++)
      (void)gpuEventDestroy(gpu->events[side][slot]);
    if (device->streams[side])
      (void)gpuStreamDestroy(device->streams[side]);
  }
  free(gpu);
}

librettResult rett_open_device(int slots, rett_mpi_device **device) {
  gpu_device *gpu = calloc(1, sizeof *gpu);
  if (!gpu)
    return NO_MEMORY("a plan");
  gpu->base = (rett_mpi_device){.mpi_takes_pointers = mpi_takes_pointers(),
                                .allocate = allocate,
                                .release = release,
                                .pin = pin,
                                .unpin = unpin,
                                .begin = begin,
                                .mark = mark,
                                .poll = poll_slot,
                                .end = end,
                                .close = close_device};
  *device = &gpu->base;
  TRY(from_gpu("name the current device", gpuGetDevice(&gpu->ordinal)));
  for (rett_side side = 0; side < RETT_SIDES; side++) {
    TRY(from_gpu("create a stream",
                 gpuStreamCreateWithFlags(&gpu->base.streams[side], gpuStreamNonBlocking)));
    for (int slot = 0; slot < slots; slot++)
      TRY(from_gpu("create an event", RETT_GPU(EventCreateWithFlags)(
                                          &gpu->events[side][slot], RETT_GPU(EventDisableTiming))));
  }
  return LIBRETT_SUCCESS;
}
