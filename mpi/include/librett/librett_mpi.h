/* librett on MPI: transposes of a tensor that is spread over the processes of a communicator.
 *
 *   output = alpha * op(permute(input)) + beta * output
 *
 * Each process holds one block of the input and one of the output. Here "rank" is the number of
 * axes, and an MPI rank is a "process". No call prints, exits or aborts: one that fails returns a
 * status and explains itself through librettMpiLastError. */
#ifndef LIBRETT_LIBRETT_MPI_H
#define LIBRETT_LIBRETT_MPI_H

#include <librett/librett.h>
#include <mpi.h>

#define LIBRETT_MPI_MIN_WORKSPACE 256

#ifdef __cplusplus
extern "C" {
#endif

/* Holds a workspace, so a plan runs one transpose at a time. */
typedef struct librettMpiPlan_t *librettMpiPlan;

/* Why the calling thread's latest failed librettMpi call failed. Never NULL; valid until its next
 * failure. */
LIBRETT_API const char *librettMpiLastError(void);

/* ---- Describing a transpose ---- */

/* Cuts each axis of one side into parts, which makes a grid of blocks. Blocks are numbered as
 * MPI_Cart_create numbers processes: the last axis varies fastest. There may be fewer blocks than
 * processes, and a block may be empty. */
typedef struct librettMpiDistribution_t {
  /* The number of parts of each axis. NULL: slabs, with the slowest axis cut among all processes.
   */
  const int *grid;
  /* sizes[axis][part], which add up to the axis's extent. NULL, for an axis or for all: equal
   * parts, of which the first extent % parts are longer by one. */
  const int64_t *const *sizes;
  /* The process that holds each block, none twice. NULL: process i holds block i. */
  const int *owners;
} librettMpiDistribution;

/* Zero the struct, then set what differs from the defaults. Its arrays are read only during the
 * call. Every process passes the same problem, but for the strides. */
typedef struct librettMpiProblem_t {
  librettProblem tensor;         /* global extents; strides are those of the caller's own blocks */
  librettMpiDistribution input;  /* by input axis */
  librettMpiDistribution output; /* by output axis */
  size_t workspaceBytes;         /* the most buffer memory that a process takes; 0: 8 chunks */
  size_t chunkBytes;             /* the most that travels in one piece; 0: suited to the backend */
  int noSharedMemory;            /* nonzero: send MPI messages even within a node */
  int noDevicePointers;          /* nonzero: stage GPU data even if MPI takes device pointers */
  uint64_t reserved[4];          /* must be zero; later fields take this room */
} librettMpiProblem;

/* A box of the global tensor, by the axes of its side. All zero for a process with no block. */
typedef struct librettMpiBlock_t {
  int64_t elements;
  int64_t offsets[LIBRETT_MAX_RANK];
  int64_t extents[LIBRETT_MAX_RANK];
} librettMpiBlock;

/* The blocks that any one process holds. Needs no plan, does not communicate and ignores the
 * strides. `input` or `output` may be NULL. */
LIBRETT_API librettResult librettMpiGetBlocks(const librettMpiProblem *problem,
                                              MPI_Comm communicator, int process,
                                              librettMpiBlock *input, librettMpiBlock *output);

/* ---- Running it ----
 * Create, Run and Destroy are collective. */

/* Plans for the host or the current GPU, on a duplicate of the communicator. If it fails on one
 * process, or their problems differ, all get the same status and text, and *plan is NULL. */
LIBRETT_API librettResult librettMpiCreate(librettMpiPlan *plan, const librettMpiProblem *problem,
                                           MPI_Comm communicator);

/* `input` and `output` are the caller's blocks; that of an empty block may be NULL. alpha and beta
 * apply to the caller's output. GPU work starts after what is queued on `stream`. On either backend
 * the output is complete on return.
 *
 * A process that fails still takes part, so none hangs. Those that needed its data get its status,
 * and their outputs, like its own, may be partly written. */
LIBRETT_API librettResult librettMpiRun(librettMpiPlan plan, const void *input, void *output,
                                        const librettScalar *alpha, const librettScalar *beta,
                                        librett_gpuStream_t stream);

/* Does nothing to NULL. After MPI_Finalize it still frees the plan's memory. */
LIBRETT_API librettResult librettMpiDestroy(librettMpiPlan plan);

/* Writes one line about this process's part of the plan into `text`, cut to fit `capacity` bytes
 * with its terminator. */
LIBRETT_API librettResult librettMpiDescribe(librettMpiPlan plan, char *text, size_t capacity);

#ifdef __cplusplus
}
#endif

#endif
