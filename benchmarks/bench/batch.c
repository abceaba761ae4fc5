/* Times a suite as one batch call, beside a loop of single calls. Both include the host's time and
 * run with a warm plan cache. */
#include "benchmarks/bench/bench.h"

#include "examples/support/cli.h"

#include <stdio.h>
#include <stdlib.h>

struct batch {
  const struct machine *machine;
  librettBatchItem *items;
  int count;
};

static void run_batch(const void *context) {
  const struct batch *batch = context;
  require(librettTransposeBatch((size_t)batch->count, batch->items, batch->machine->stream));
}

static void run_loop(const void *context) {
  const struct batch *batch = context;
  for (const librettBatchItem *item = batch->items; item < batch->items + batch->count; item++)
    require(librettTranspose(item->problem, item->input, item->output, NULL, NULL,
                             batch->machine->stream));
}

/* Each item starts where an allocator would put it. */
static int64_t room_for(struct workspace *space, const struct tensor *tensor) {
  return (place_tensor(space, tensor).span + 255) / 256 * 256;
}

static double time_checked(struct workspace *space, task_function *task, const struct batch *batch,
                           const struct job *jobs, int *correct) {
  space->machine.poison(space->output, space->capacity);
  double seconds = time_calls(&space->machine, task, batch, 1, space->settings.repeats);
  for (int i = 0; i < batch->count; i++)
    *correct &= output_is_right(&jobs[i]);
  return seconds;
}

void bench_batch(struct workspace *space, const struct bench_case *cases, int count) {
  int64_t total = 0, bytes = 0;
  for (int i = 0; i < count; i++) {
    total += room_for(space, &cases[i].tensor);
    bytes += tensor_bytes(&cases[i].tensor);
  }
  reserve(space, total);

  struct job *jobs = resize_array(NULL, (size_t)count, sizeof *jobs);
  struct batch batch = {&space->machine, resize_array(NULL, (size_t)count, sizeof *batch.items),
                        count};
  for (int64_t i = 0, start = 0; i < count; start += room_for(space, &cases[i++].tensor)) {
    jobs[i] = place_tensor(space, &cases[i].tensor);
    librettOperands *operands = &jobs[i].operands;
    operands->input = (const char *)operands->input + start;
    operands->output = (char *)operands->output + start;
    batch.items[i] =
        (librettBatchItem){&jobs[i].problem, operands->input, operands->output, NULL, NULL};
  }

  struct result result = {.mode = "batch", .subject = cases, .items = count, .correct = 1};
  double copy =
      time_copy(&space->machine, space->output, space->input, bytes, space->settings.repeats);
  result.baseline_seconds = time_checked(space, run_loop, &batch, jobs, &result.correct);
  result.seconds = time_checked(space, run_batch, &batch, jobs, &result.correct);
  snprintf(result.plan.text, sizeof result.plan.text,
           "%.1f MiB: batch %.1f us, loop %.1f us, one copy %.1f us", (double)bytes / MIB,
           1e6 * result.seconds, 1e6 * result.baseline_seconds, 1e6 * copy);
  record_result(&result);
  summarise_result(&result, -1);
  free(batch.items);
  free(jobs);
}
