#include "mpi/programs/trial.h"

#include "examples/support/cli.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#define SHORTEST_SAMPLE_SECONDS 1e-3

int process, processes;
MPI_Comm node;

static int are_together;
static FILE *own_stdout, *own_stderr, *silence;

static void end_processes(void) {
  if (are_together)
    MPI_Finalize();
}

void set_together(int together) {
  are_together = together;
  stdout = together && process != 0 ? silence : own_stdout;
  stderr = together && process != 0 ? silence : own_stderr;
  if (together)
    set_subject("%s", "");
  else
    set_subject("process %d", process);
}

/* Processes that are not bound to cores would each start a thread for every core of the node. */
static void share_cores(void) {
  int neighbours = 1;
  MPI_Comm_size(node, &neighbours);
  int share = MAX(1, (int)sysconf(_SC_NPROCESSORS_ONLN) / neighbours);
  if (!getenv("OMP_NUM_THREADS"))
    omp_set_num_threads(MIN(share, omp_get_max_threads()));
}

void start_processes(int *argc, char ***argv) {
  int provided = 0;
  MPI_Init_thread(argc, argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &process);
  MPI_Comm_size(MPI_COMM_WORLD, &processes);
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
  share_cores();
  own_stdout = stdout;
  own_stderr = stderr;
  silence = fopen("/dev/null", "w");
  if (!silence)
    fail("cannot open /dev/null");
  atexit(end_processes);
  set_together(1);
}

void require_together(librettResult result) {
  if (result == LIBRETT_SUCCESS)
    return;
  set_together(1);
  fail("%s", librettMpiLastError());
}

/* Says where in the pattern, which is the global input, each element of a block comes from. */
static struct walk block_walk(const librettProblem *tensor, const librettMpiBlock *block,
                              const int *source_axes) {
  int64_t global_strides[LIBRETT_MAX_RANK], strides[LIBRETT_MAX_RANK], origin = 0;
  int identity[LIBRETT_MAX_RANK];
  for (int i = 0; i < tensor->rank; i++) {
    global_strides[i] = i ? global_strides[i - 1] * tensor->extents[i - 1] : 1;
    identity[i] = i;
  }
  for (int i = 0; i < tensor->rank; i++) {
    strides[i] = global_strides[source_axes ? source_axes[i] : i];
    origin += block->offsets[i] * strides[i] * (int64_t)tensor->elementSize;
  }
  return output_walk(&(librettProblem){.rank = tensor->rank,
                                       .extents = block->extents,
                                       .permutation = identity,
                                       .elementSize = tensor->elementSize,
                                       .inputStrides = strides},
                     origin);
}

static int64_t block_bytes(const struct trial *trial, const librettMpiBlock *block) {
  return block->elements * (int64_t)trial->problem.tensor.elementSize;
}

/* The host promises memory that it does not have, so an allocation would not say. */
static void require_room(const struct trial *trial) {
  int64_t bytes = block_bytes(trial, &trial->in) + block_bytes(trial, &trial->out);
  MPI_Allreduce(MPI_IN_PLACE, &bytes, 1, MPI_INT64_T, MPI_SUM, node);
  int place = 0;
  MPI_Comm_rank(node, &place);
  if (place == 0 && bytes > trial->machine->memory_bytes)
    fail("this node's blocks need %.1f GiB, but it has %.1f GiB", (double)bytes / GIB,
         (double)trial->machine->memory_bytes / GIB);
  MPI_Barrier(node);
}

struct trial open_trial(const struct machine *machine, const librettMpiProblem *problem,
                        int64_t spare) {
  struct trial trial = {.machine = machine, .problem = *problem};
  require_together(librettMpiGetBlocks(problem, MPI_COMM_WORLD, process, &trial.in, &trial.out));
  if (machine->backend == LIBRETT_BACKEND_HOST)
    require_room(&trial);
  trial.input = machine->allocate(block_bytes(&trial, &trial.in) + spare + 1);
  trial.output = machine->allocate(block_bytes(&trial, &trial.out) + spare + 1);
  reset_trial(&trial);
  return trial;
}

void close_trial(struct trial *trial) {
  trial->machine->release(trial->input);
  trial->machine->release(trial->output);
}

void reset_trial(const struct trial *trial) {
  if (trial->in.elements > 0) {
    struct walk walk = block_walk(&trial->problem.tensor, &trial->in, NULL);
    trial->machine->fill(trial->input, &walk);
  }
  trial->machine->poison(trial->output, block_bytes(trial, &trial->out));
}

int trial_is_right(const struct trial *trial) {
  const librettProblem *tensor = &trial->problem.tensor;
  int right = 1;
  if (trial->out.elements > 0) {
    struct walk walk = block_walk(tensor, &trial->out, tensor->permutation);
    right = trial->machine->count_wrong(trial->output, &walk) == 0;
  }
  MPI_Allreduce(MPI_IN_PLACE, &right, 1, MPI_INT, MPI_LAND, MPI_COMM_WORLD);
  return right;
}

struct planned_trial plan_trial(const struct trial *trial, const librettMpiProblem *problem) {
  struct planned_trial planned = {trial, NULL};
  require_together(librettMpiCreate(&planned.plan, problem, MPI_COMM_WORLD));
  return planned;
}

void run_planned(const void *context) {
  const struct planned_trial *planned = context;
  const struct trial *trial = planned->trial;
  if (librettMpiRun(planned->plan, trial->input, trial->output, NULL, NULL,
                    trial->machine->stream) != LIBRETT_SUCCESS)
    fail("%s", librettMpiLastError());
}

double time_together(task_function *task, const void *context, int calls) {
  MPI_Barrier(MPI_COMM_WORLD);
  double start = seconds_now();
  for (int call = 0; call < calls; call++)
    task(context);
  double seconds = (seconds_now() - start) / calls;
  MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return seconds;
}

int calls_per_sample(task_function *task, const void *context) {
  int calls = 1;
  while (time_together(task, context, calls) * calls < SHORTEST_SAMPLE_SECONDS)
    calls *= 2;
  return calls;
}
