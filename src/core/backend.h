/* The backend table: all that the library asks of a place to run. An entry that fails sets the
 * error text and returns its status. */
#ifndef RETT_SRC_CORE_BACKEND_H
#define RETT_SRC_CORE_BACKEND_H

#include "librett/librett.h"
#include "planner/planner.h"

enum { RETT_GRANULE_BYTES = 2 << 20 }; /* in which GPUs map their own memory */

/* Lives as long as the process, so its address is its identity. */
typedef struct {
  const struct rett_backend *backend;
  const void *hardware; /* for the backend's planner */
  int ordinal;
  char name[128];
} rett_device;

typedef struct rett_backend {
  const rett_planner *planner;

  /* The device of a stream, or the current device for a default or capturing stream. */
  librettResult (*device_of)(librett_gpuStream_t stream, const rett_device **device);

  /* Whether work on the stream can address this byte. `role` names it in the error text. Sets
   * *granule if the same is then known of the aligned RETT_GRANULE_BYTES around it. NULL: always.
   */
  librettResult (*check_pointer)(const rett_device *device, const void *pointer, const char *role,
                                 librett_gpuStream_t stream, bool *granule);

  /* Starts the jobs, having checked that the stream belongs to the device. */
  librettResult (*submit)(const rett_device *device, const rett_job *jobs, size_t count,
                          librett_gpuStream_t stream);

  /* Runs a job `repeats` times, waits, and gives the mean time. Refuses a capturing stream. */
  librettResult (*time)(const rett_device *device, const rett_job *job, int repeats,
                        librett_gpuStream_t stream, double *seconds);
} rett_backend;

/* In separate objects, so that a program that uses only the classic calls of a GPU build does not
 * link OpenMP. */
extern const rett_backend rett_host_backend;
extern const rett_backend rett_runtime_backend; /* CUDA or HIP; only in a GPU build */

/* The backend that serves GPU plans: the replacement if any, else the runtime's, else NULL. */
const rett_backend *rett_gpu_backend(void);

/* Puts a described, emulated or faulty GPU in the place of the real one; NULL restores it. */
void rett_replace_gpu_backend(const rett_backend *backend);

#endif
