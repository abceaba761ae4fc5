#include "mpi/problem.h"

#include "mpi/device.h"
#include "mpi/status.h"

#include <inttypes.h>
#include <sys/param.h>

enum {
  HOST_CHUNK_BYTES = 256 << 10, /* the chunks in flight stay in the cache */
  GPU_CHUNK_BYTES = 8 << 20,    /* long enough to hide a launch */
  MAX_CHUNK_BYTES = 1 << 30,    /* an MPI count is an int */
  USUAL_CHUNKS = 8,
  FEWEST_CHUNKS = 4 /* each way, one is worked on while another travels */
};

_Static_assert(LIBRETT_MPI_MIN_WORKSPACE == FEWEST_CHUNKS * RETT_LINE_BYTES, "one limit");

librettResult rett_check_mpi(void) {
  int started = 0, ended = 0;
  TRY_MPI(MPI_Initialized, &started);
  TRY_MPI(MPI_Finalized, &ended);
  if (!started || ended)
    return REFUSE("MPI is not running: %s",
                  ended ? "MPI_Finalize has been called" : "call MPI_Init first");
  return LIBRETT_SUCCESS;
}

librettResult rett_check_communicator(MPI_Comm communicator, int *processes) {
  int between_groups = 0;
  TRY(rett_check_mpi());
  if (communicator == MPI_COMM_NULL)
    return REFUSE("the communicator is MPI_COMM_NULL");
  TRY_MPI(MPI_Comm_test_inter, communicator, &between_groups);
  if (between_groups)
    return REFUSE("the communicator is an intercommunicator; join it with MPI_Intercomm_merge");
  return CALL_MPI(MPI_Comm_size, communicator, processes);
}

static librettResult read_tensor(const librettProblem *given, librettProblem *tensor) {
  static const size_t type_bytes[] = {
      [LIBRETT_FLOAT16] = 2, [LIBRETT_BFLOAT16] = 2,  [LIBRETT_FLOAT32] = 4,
      [LIBRETT_FLOAT64] = 8, [LIBRETT_COMPLEX64] = 8, [LIBRETT_COMPLEX128] = 16};
  /* librett is the judge of a tensor. Asking its host backend keeps a query off the GPU. */
  librettProblem dense = *given;
  librettHandle accepted = 0;
  dense.inputStrides = dense.outputStrides = NULL;
  if (dense.backend == LIBRETT_BACKEND_DEFAULT || dense.backend == LIBRETT_BACKEND_GPU)
    dense.backend = LIBRETT_BACKEND_HOST;
  TRY(rett_from_core(librettCreate(&accepted, &dense)));
  librettDestroy(accepted);

  *tensor = *given;
  if (tensor->elementSize == 0)
    tensor->elementSize = type_bytes[tensor->type];
  if (tensor->backend == LIBRETT_BACKEND_DEFAULT)
    tensor->backend = RETT_MPI_HAS_GPU ? LIBRETT_BACKEND_GPU : LIBRETT_BACKEND_HOST;
  return LIBRETT_SUCCESS;
}

static librettResult read_settings(const librettMpiProblem *given, rett_mpi_problem *problem) {
  for (size_t i = 0; i < sizeof given->reserved / sizeof *given->reserved; i++)
    if (given->reserved[i] != 0)
      return REFUSE("reserved[%zu] is %#" PRIx64 "; zero the problem before filling it", i,
                    given->reserved[i]);
  if (given->workspaceBytes != 0 && given->workspaceBytes < LIBRETT_MPI_MIN_WORKSPACE)
    return REFUSE("workspaceBytes is %zu; it must be at least %d, or 0 for the default",
                  given->workspaceBytes, LIBRETT_MPI_MIN_WORKSPACE);
  if (given->chunkBytes != 0 && given->chunkBytes < RETT_LINE_BYTES)
    return REFUSE("chunkBytes is %zu; it must be at least %d, or 0 for the default",
                  given->chunkBytes, RETT_LINE_BYTES);

  const size_t usual =
      problem->tensor.backend == LIBRETT_BACKEND_GPU ? GPU_CHUNK_BYTES : HOST_CHUNK_BYTES;
  const size_t chunk = MIN(given->chunkBytes ? given->chunkBytes : usual, MAX_CHUNK_BYTES);
  const size_t workspace = given->workspaceBytes ? given->workspaceBytes : USUAL_CHUNKS * chunk;
  problem->workspace_bytes = (int64_t)MIN(workspace, INT64_MAX);
  problem->chunk_bytes = (int64_t)MIN(chunk, workspace / FEWEST_CHUNKS) & -RETT_LINE_BYTES;
  problem->no_shared_memory = given->noSharedMemory != 0;
  problem->no_device_pointers = given->noDevicePointers != 0;
  return LIBRETT_SUCCESS;
}

librettResult rett_read_mpi_problem(const librettMpiProblem *given, int processes,
                                    rett_mpi_problem *problem) {
  if (!given)
    return REFUSE("the problem is NULL");
  *problem = (rett_mpi_problem){0};
  TRY(read_tensor(&given->tensor, &problem->tensor));
  TRY(read_settings(given, problem));

  const librettProblem *tensor = &problem->tensor;
  rett_grid *input = &problem->grids[RETT_INPUT], *output = &problem->grids[RETT_OUTPUT];
  input->rank = output->rank = tensor->rank;
  for (int axis = 0; axis < tensor->rank; axis++) {
    problem->permutation[axis] = tensor->permutation ? tensor->permutation[axis] : axis;
    input->extents[axis] = tensor->extents[axis];
    output->extents[axis] = tensor->extents[problem->permutation[axis]];
  }
  TRY(rett_read_grid("input", &given->input, tensor->order, processes, input));
  return rett_read_grid("output", &given->output, tensor->order, processes, output);
}

librettResult librettMpiGetBlocks(const librettMpiProblem *problem, MPI_Comm communicator,
                                  int process, librettMpiBlock *input, librettMpiBlock *output) {
  librettMpiBlock *const blocks[RETT_SIDES] = {input, output};
  rett_mpi_problem read;
  int processes = 0;
  TRY(rett_check_communicator(communicator, &processes));
  if (process < 0 || process >= processes)
    return REFUSE("process is %d; the processes are numbered 0 to %d", process, processes - 1);
  TRY(rett_read_mpi_problem(problem, processes, &read));
  for (rett_side side = 0; side < RETT_SIDES; side++)
    if (blocks[side])
      rett_cell_block(&read.grids[side], rett_cell_of(&read.grids[side], process), blocks[side]);
  return LIBRETT_SUCCESS;
}
