/* Places transposes in memory, and plans, runs, times and checks them. */
#ifndef LIBRETT_SUPPORT_WORKSPACE_H
#define LIBRETT_SUPPORT_WORKSPACE_H

#include "examples/support/machine.h"
#include "examples/support/tensor.h"

#include <librett/inspect.h>

struct settings {
  int repeats;
  int candidates;                      /* how many of the best to time */
  int64_t input_offset, output_offset; /* in elements */
};

/* Buffers that serve one job after another. The input holds the pattern from its first byte. */
struct workspace {
  struct machine machine;
  struct settings settings;
  char *input, *output;
  char *reference; /* a third buffer, or NULL until one is needed */
  int64_t capacity;
};

/* Makes the buffers at least this large. If they grow, jobs placed earlier are void. */
void reserve(struct workspace *space, int64_t bytes);
void close_workspace(struct workspace *space);

/* A problem placed in a workspace. */
struct job {
  const struct workspace *space;
  librettProblem problem;
  librettOperands operands;
  struct pattern_effect effect; /* of the operands' arithmetic */
  int64_t span;                 /* bytes from the start of either buffer that cover its operand */
  int classic;                  /* LibreTT's calls can express it, so it goes through them */
  librettHandle plan;           /* what run_job runs */
};

/* Places operands of up to `bytes` at the offsets of the settings. A side that has strides starts
 * `first` elements further on. */
struct job place_job(struct workspace *space, librettProblem problem, int64_t bytes, int64_t first);
struct job place_tensor(struct workspace *space, const struct tensor *tensor);

librettHandle plan_job(const struct job *job);
task_function run_job;
/* Plans, runs and destroys. */
task_function call_job;

/* Poisons the output, then gives the median time of run_job. */
double time_job(const struct job *job);
double time_copy_of(const struct workspace *space, const struct tensor *tensor);
int output_is_right(const struct job *job);

#endif
