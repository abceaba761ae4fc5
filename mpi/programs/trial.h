/* What the MPI programs share: speaking with one voice, test data in blocks, and timing. */
#ifndef LIBRETT_MPI_PROGRAMS_TRIAL_H
#define LIBRETT_MPI_PROGRAMS_TRIAL_H

#include "examples/support/machine.h"
#include "examples/support/tensor.h"

#include <librett/librett_mpi.h>

extern int process, processes;
extern MPI_Comm node;

/* Starts MPI, and ends it at exit. At first the processes are together. */
void start_processes(int *argc, char ***argv);
/* Processes that are together print and fail alike, so only process 0 is heard. One that fails
 * while they are apart is heard, and leaves mpirun to end the rest. */
void set_together(int together);
/* For a call that fails everywhere or nowhere. */
void require_together(librettResult result);

/* A column-major transpose of test data, and this process's blocks of it. */
struct trial {
  const struct machine *machine;
  librettMpiProblem problem;
  librettMpiBlock in, out;
  char *input, *output;
};

/* Collective. Allocates the blocks with `spare` bytes each beyond their size, and fills them. */
struct trial open_trial(const struct machine *machine, const librettMpiProblem *problem,
                        int64_t spare);
void close_trial(struct trial *trial);
/* Fills the input and poisons the output. */
void reset_trial(const struct trial *trial);
/* Collective: whether every element of every output block is right. */
int trial_is_right(const struct trial *trial);

struct planned_trial {
  const struct trial *trial;
  librettMpiPlan plan;
};

struct planned_trial plan_trial(const struct trial *trial, const librettMpiProblem *problem);
/* A task_function for a planned_trial. */
void run_planned(const void *context);

/* Collective: the slowest process's seconds for each of `calls` calls in a row. */
double time_together(task_function *task, const void *context, int calls);
/* Collective: warms a task up, and says how many calls make a sample that is long enough. */
int calls_per_sample(task_function *task, const void *context);

#endif
