/* librett-transpose-mpi: transposes test data across processes, checks it and prints the rate. */
#include "examples/support/cli.h"
#include "mpi/programs/trial.h"
#include "src/rett_gpu_runtime.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

static const char usage[] =
    "Usage: mpirun -n N librett-transpose-mpi --dims LIST [--perm LIST] [OPTION...]\n"
    "\n"
    "Transposes test data that is spread over the processes, checks every element, and prints the\n"
    "plan of process 0 and the rate.\n"
    "  --dims LIST           the global extents, fastest first\n"
    "  --perm LIST           output axis i is input axis perm[i] (default: reversed)\n"
    "  --in-grid LIST        the number of parts of each input axis (default: 1,...,1,N)\n"
    "  --out-grid LIST       the same for each output axis\n"
    "  --element-size BYTES  default: 8\n"
    "  --backend NAME        auto, gpu or host; auto, the default, uses GPUs if all have one\n"
    "  --workspace SIZE      the most buffer memory for a process, such as 16M\n"
    "  --chunk SIZE          the most that travels in one piece\n"
    "  --no-shared-memory    send MPI messages even within a node\n"
    "  --no-device-pointers  stage GPU data even if MPI takes device pointers\n"
    "\n"
    "A list may be written 2,0,1 or \"2 0 1\" or \"(2, 0, 1)\". Also: --help, --version.\n";

enum { SAMPLES = 7 };
enum {
  DIMS,
  PERM,
  IN_GRID,
  OUT_GRID,
  ELEMENT,
  BACKEND,
  WORKSPACE,
  CHUNK,
  MESSAGES,
  STAGE,
  OPTIONS
};

static const struct option options[] = {{"dims", required_argument, NULL, DIMS},
                                        {"perm", required_argument, NULL, PERM},
                                        {"in-grid", required_argument, NULL, IN_GRID},
                                        {"out-grid", required_argument, NULL, OUT_GRID},
                                        {"element-size", required_argument, NULL, ELEMENT},
                                        {"backend", required_argument, NULL, BACKEND},
                                        {"workspace", required_argument, NULL, WORKSPACE},
                                        {"chunk", required_argument, NULL, CHUNK},
                                        {"no-shared-memory", no_argument, NULL, MESSAGES},
                                        {"no-device-pointers", no_argument, NULL, STAGE},
                                        STANDARD_OPTIONS};

static const int *parse_grid(const char *what, const char *text, int rank, int *grid) {
  if (!text)
    return NULL;
  int64_t parts[LIBRETT_MAX_RANK];
  int count = parse_list(what, text, parts);
  if (count != rank)
    fail("%s '%s' has %d entries, but the tensor has %d axes", what, text, count, rank);
  for (int i = 0; i < rank; i++) {
    if (parts[i] < 1 || parts[i] > INT_MAX)
      fail("%s '%s' cuts axis %d into %" PRId64 " parts", what, text, i, parts[i]);
    grid[i] = (int)parts[i];
  }
  return grid;
}

/* Deals a node's GPUs out to its processes. Returns whether every process has one. */
static int choose_gpu(void) {
  int chosen = 0;
#ifdef RETT_HAS_GPU
  int place = 0, gpus = 0;
  MPI_Comm_rank(node, &place);
  chosen = gpuGetDeviceCount(&gpus) == gpuSuccess && gpus > 0 &&
           gpuSetDevice(place % gpus) == gpuSuccess;
  MPI_Allreduce(MPI_IN_PLACE, &chosen, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
#endif
  return chosen;
}

static void transpose_and_check(const librettMpiProblem *problem, int64_t bytes) {
  struct planned_trial planned = plan_trial(NULL, problem);
  set_together(0);
  struct machine machine = open_machine(problem->tensor.backend);
  struct trial trial = open_trial(&machine, problem, 0);
  planned.trial = &trial;

  double samples[SAMPLES];
  int calls = calls_per_sample(run_planned, &planned);
  for (int i = 0; i < SAMPLES; i++)
    samples[i] = time_together(run_planned, &planned, calls);
  double seconds = quantile(samples, SAMPLES, 0.5);
  reset_trial(&trial);
  run_planned(&planned);
  int right = trial_is_right(&trial);
  close_trial(&trial);

  set_together(1);
  char plan[256];
  require_together(librettMpiDescribe(planned.plan, plan, sizeof plan));
  require_together(librettMpiDestroy(planned.plan));
  printf("Device: %s, %d process%s\nPlan:   %s\n", machine.name, processes,
         processes == 1 ? "" : "es", plan);
  if (!right)
    fail("the result is WRONG");
  printf("Check:  all %" PRId64 " elements are right\n",
         bytes / (int64_t)problem->tensor.elementSize);
  if (bytes)
    printf("Speed:  %.2f us, %.1f GB/s read plus written\n", 1e6 * seconds,
           2e-9 * (double)bytes / seconds);
}

int main(int argc, char **argv) {
  start_processes(&argc, &argv);
  const char *given[OPTIONS] = {[ELEMENT] = "8", [BACKEND] = "auto"};
  for (int option; (option = next_option(argc, argv, options, usage)) != -1;)
    given[option] = optarg ? optarg : "";
  if (optind < argc)
    fail("'%s' is left over. Is it part of a list? Write a list without spaces, or in quotes",
         argv[optind]);
  if (!given[DIMS])
    fail("give the extents with --dims; --help says more");

  struct tensor tensor = parse_tensor(given[ELEMENT], given[DIMS], given[PERM]);
  librettBackend backend = parse_backend(given[BACKEND]);
  if (backend != LIBRETT_BACKEND_HOST && choose_gpu())
    backend = LIBRETT_BACKEND_GPU;
  else if (backend == LIBRETT_BACKEND_DEFAULT)
    backend = LIBRETT_BACKEND_HOST;

  int in_grid[LIBRETT_MAX_RANK], out_grid[LIBRETT_MAX_RANK];
  const librettMpiProblem problem = {
      .tensor = tensor_problem(&tensor, backend),
      .input.grid = parse_grid("--in-grid", given[IN_GRID], tensor.rank, in_grid),
      .output.grid = parse_grid("--out-grid", given[OUT_GRID], tensor.rank, out_grid),
      .workspaceBytes = given[WORKSPACE] ? (size_t)parse_size("--workspace", given[WORKSPACE]) : 0,
      .chunkBytes = given[CHUNK] ? (size_t)parse_size("--chunk", given[CHUNK]) : 0,
      .noSharedMemory = given[MESSAGES] != NULL,
      .noDevicePointers = given[STAGE] != NULL};
  transpose_and_check(&problem, tensor_bytes(&tensor));
  return EXIT_SUCCESS;
}
