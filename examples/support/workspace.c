#include "examples/support/workspace.h"

#include "examples/support/cli.h"

#include <inttypes.h>

#if defined(LIBRETT_USES_CUDA) || defined(LIBRETT_USES_HIP)
#define CLASSIC_BACKEND LIBRETT_BACKEND_GPU
#else
#define CLASSIC_BACKEND LIBRETT_BACKEND_HOST
#endif

void close_workspace(struct workspace *space) {
  space->machine.release(space->input);
  space->machine.release(space->output);
  space->machine.release(space->reference);
  space->reference = NULL;
}

void reserve(struct workspace *space, int64_t bytes) {
  if (bytes <= space->capacity)
    return;
  if (bytes > space->machine.memory_bytes / 20 * 9)
    fail("two buffers of %" PRId64 " bytes do not fit in memory", bytes);
  close_workspace(space);
  space->capacity = bytes + bytes / 16; /* so that offsets and margins seldom need another */
  space->input = space->machine.allocate(space->capacity);
  space->output = space->machine.allocate(space->capacity);
  struct walk pattern = input_walk(space->capacity);
  space->machine.fill(space->input, &pattern);
  space->machine.poison(space->output, space->capacity);
}

static int is_classic(const librettProblem *problem) {
  for (int i = 0; i < problem->rank; i++)
    if (problem->extents[i] > INT32_MAX)
      return 0;
  return problem->backend == CLASSIC_BACKEND && problem->type == LIBRETT_BYTES &&
         !problem->inputStrides && !problem->outputStrides;
}

struct job place_job(struct workspace *space, librettProblem problem, int64_t bytes,
                     int64_t first) {
  int64_t size = (int64_t)problem.elementSize;
  int64_t input = size * (space->settings.input_offset + (problem.inputStrides ? first : 0));
  int64_t output = size * (space->settings.output_offset + (problem.outputStrides ? first : 0));
  int64_t span = ((input > output ? input : output) + bytes + 15) / 16 * 16;
  reserve(space, span);
  return (struct job){.space = space,
                      .problem = problem,
                      .operands = {.input = space->input + input, .output = space->output + output},
                      .span = span,
                      .classic = is_classic(&problem)};
}

struct job place_tensor(struct workspace *space, const struct tensor *tensor) {
  return place_job(space, tensor_problem(tensor, space->machine.backend), tensor_bytes(tensor), 0);
}

double time_copy_of(const struct workspace *space, const struct tensor *tensor) {
  return time_copy(&space->machine, space->output, space->input, tensor_bytes(tensor),
                   space->settings.repeats);
}

librettHandle plan_job(const struct job *job) {
  const librettProblem *problem = &job->problem;
  librettHandle plan = 0;
  if (!job->classic) {
    require(librettCreate(&plan, problem));
    return plan;
  }
  int extents[LIBRETT_MAX_RANK];
  for (int i = 0; i < problem->rank; i++)
    extents[i] = (int)problem->extents[i];
  require(librettPlan(&plan, problem->rank, extents, problem->permutation, problem->elementSize,
                      job->space->machine.stream));
  return plan;
}

static void run_plan(const struct job *job, librettHandle plan) {
  const librettOperands *operands = &job->operands;
  if (job->classic)
    require(librettExecute(plan, operands->input, operands->output));
  else
    require(librettRun(plan, operands->input, operands->output, operands->alpha, operands->beta,
                       job->space->machine.stream));
}

void run_job(const void *job) {
  run_plan(job, ((const struct job *)job)->plan);
}

void call_job(const void *job) {
  librettHandle plan = plan_job(job);
  run_plan(job, plan);
  require(librettDestroy(plan));
}

double time_job(const struct job *job) {
  const struct workspace *space = job->space;
  space->machine.poison(space->output, job->span);
  return space->machine.time(run_job, job, space->settings.repeats);
}

int output_is_right(const struct job *job) {
  struct walk walk =
      output_walk(&job->problem, (const char *)job->operands.input - job->space->input);
  walk.effect = job->effect;
  return job->space->machine.count_wrong(job->operands.output, &walk) == 0;
}
