/* From jobs to launches. Trivial jobs that can share a kernel travel together, by value. */
#include "planner/gpu/plan.h"

#include <string.h>

/* A grid that is too large for one launch takes several. */
static int launch_grid(rett_gpu_launch launch, size_t argument_bytes, rett_gpu_launcher launcher,
                       void *context) {
  if (launch.blocks <= RETT_GPU_MAX_BLOCKS)
    return launcher(context, &launch);
  rett_batch_arguments largest = {0};
  launch.arguments = memcpy(&largest, launch.arguments, argument_bytes);
  int status = 0;
  for (uint32_t left = launch.blocks; left > 0 && status == 0; left -= launch.blocks) {
    launch.blocks = left < RETT_GPU_MAX_BLOCKS ? left : RETT_GPU_MAX_BLOCKS;
    status = launcher(context, &launch);
    largest.skipped_blocks += launch.blocks;
  }
  return status;
}

typedef struct {
  rett_gpu_launcher launcher;
  void *context;
  uint32_t blocks, digits;
  rett_batch_arguments arguments;
} batch;

static int batch_kernel(const rett_gpu_plan *plan) {
  return rett_kernel_number(RETT_KIND_BATCH, plan->unit, plan->arithmetic);
}

static int flush(batch *open, int kernel) {
  const rett_gpu_launch launch = {kernel, open->blocks, 0, &open->arguments.operands[0],
                                  &open->arguments};
  const int status = launch_grid(launch, sizeof open->arguments, open->launcher, open->context);
  open->arguments.count = open->blocks = open->digits = 0;
  return status;
}

static bool has_room(const batch *open, const rett_gpu_plan *plan) {
  return open->arguments.count < RETT_BATCH_JOBS &&
         open->digits + plan->long_trivial.job.digits.count <= RETT_BATCH_DIGITS &&
         open->blocks + plan->blocks <= RETT_GPU_MAX_BLOCKS;
}

static void add(batch *open, const rett_job *job) {
  const rett_gpu_plan *plan = job->plan;
  const uint32_t place = open->arguments.count++;
  const uint8_t digits = plan->long_trivial.job.digits.count;
  open->arguments.first_block[place] = open->blocks;
  open->arguments.operands[place] = job->operands;
  open->arguments.jobs[place] = plan->long_trivial.job;
  open->arguments.jobs[place].digits.first = (uint8_t)open->digits;
  memcpy(&open->arguments.digits[open->digits], plan->long_trivial.digits,
         digits * sizeof(rett_digit));
  open->blocks += plan->blocks;
  open->digits += digits;
}

/* Launches the first job, and every later one that joins a batch of the same kernel. */
static int submit_batches(const rett_job *jobs, size_t count, rett_gpu_launcher launcher,
                          void *context) {
  const int kernel = batch_kernel(jobs[0].plan);
  batch open = {.launcher = launcher, .context = context};
  add(&open, &jobs[0]);
  for (size_t i = 1; i < count; i++) {
    const rett_gpu_plan *plan = jobs[i].plan;
    if (!plan->joins_batch || batch_kernel(plan) != kernel)
      continue;
    const int status = has_room(&open, plan) ? 0 : flush(&open, kernel);
    if (status != 0)
      return status;
    add(&open, &jobs[i]);
  }
  return flush(&open, kernel);
}

int rett_gpu_submit(const rett_job *jobs, size_t count, rett_gpu_launcher launcher, void *context) {
  bool batched[RETT_GPU_KERNELS] = {false};
  int status = 0;
  for (size_t i = 0; i < count && status == 0; i++) {
    const rett_gpu_plan *plan = jobs[i].plan;
    if (!plan->joins_batch) {
      const rett_gpu_launch launch = {rett_kernel_number(plan->kind, plan->unit, plan->arithmetic),
                                      plan->blocks, plan->shared_bytes, &jobs[i].operands,
                                      &plan->trivial};
      const size_t bytes =
          plan->kind == RETT_KIND_TRIVIAL ? sizeof plan->trivial : sizeof plan->box;
      status = launch_grid(launch, bytes, launcher, context);
    } else if (!batched[batch_kernel(plan)]) {
      batched[batch_kernel(plan)] = true;
      status = submit_batches(&jobs[i], count - i, launcher, context);
    }
  }
  return status;
}
