/* A stand-in for the CUDA or HIP runtime and for the kernels, linked in their place. It shows what
 * the real backend does with several devices and with failures, on a machine that has no GPU. */
#ifndef RETT_TESTS_RUNTIME_FAKE_H
#define RETT_TESTS_RUNTIME_FAKE_H

#include "src/rett_gpu_runtime.h"

typedef enum {
  CALL_DEVICE_COUNT,
  CALL_PROPERTIES,
  CALL_GET_DEVICE,
  CALL_SET_DEVICE,
  CALL_KERNEL_ATTRIBUTES,
  CALL_OCCUPANCY,
  CALL_POINTER,
  CALL_STREAM_QUERY,
  CALL_LAUNCH,
  CALL_CALLBACK,
  CALL_EVENT_CREATE,
  CALL_EVENT_USE,
  CALL_OTHER,
  CALL_KINDS
} fake_call;

typedef struct {
  int devices, current;
  const char *amd_target;
  bool capturing, peer_access, pageable_access;
  int resident_blocks;
  size_t most_shared_bytes; /* no block that needs more is resident */
  gpuError_t pending;

  /* Calls of a kind fail with this, once `spared` more of them have worked. */
  gpuError_t failure[CALL_KINDS];
  int spared[CALL_KINDS];

  int calls[CALL_KINDS];
  int launch_device, live_events, zero_answers;
  size_t launch_shared_bytes;
  bool capture_spoilt;
  gpuStreamCaptureMode capture_mode;
} fake_runtime;

extern fake_runtime fake;

/* Addresses and streams that the fake knows. Nothing is there. */
#define FAKE_DEVICE_MEMORY(device) ((char *)((uintptr_t)((device) + 1) << 40))
#define FAKE_UNMAPPED_MEMORY ((char *)0x1000)
#define FAKE_STREAM(device) ((gpuStream_t)((uintptr_t)((device) + 1) << 8))

#endif
