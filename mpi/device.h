/* All that the exchange needs from a GPU. A host plan has no device. */
#ifndef RETT_MPI_DEVICE_H
#define RETT_MPI_DEVICE_H

#include "mpi/problem.h"

#include <stdbool.h>

enum { RETT_MAX_SLOTS = 64 };

typedef struct rett_mpi_device rett_mpi_device;

/* Each side has a stream, so that packing and unpacking overlap, and an event for each slot. */
struct rett_mpi_device {
  librett_gpuStream_t streams[RETT_SIDES];
  bool mpi_takes_pointers;

  /* Device memory, or else pinned host memory. */
  librettResult (*allocate)(bool on_device, size_t bytes, char **memory);
  void (*release)(bool on_device, char *memory);
  /* Lets kernels reach host memory at its own address. False if the runtime cannot. */
  bool (*pin)(void *memory, size_t bytes);
  void (*unpin)(void *memory);

  /* Checks that a run may start, and waits for the caller's earlier work. */
  librettResult (*begin)(rett_mpi_device *device, librett_gpuStream_t stream);
  /* Marks the end of the work that is queued on a slot. */
  librettResult (*mark)(const rett_mpi_device *device, rett_side side, int slot);
  /* Work that has failed counts as done. */
  librettResult (*poll)(const rett_mpi_device *device, rett_side side, int slot, bool *done);
  /* Follows every `begin`. Waits for what is still queued, and returns the run's status. */
  librettResult (*end)(rett_mpi_device *device, librett_gpuStream_t stream, librettResult status);

  void (*close)(rett_mpi_device *device);
};

#if defined(LIBRETT_USES_CUDA) || defined(LIBRETT_USES_HIP)
#define RETT_MPI_HAS_GPU 1
#else
#define RETT_MPI_HAS_GPU 0
#endif

/* Opens the current GPU, in a build that has one. Close a device even if this fails. */
librettResult rett_open_device(int slots, rett_mpi_device **device);

#endif
