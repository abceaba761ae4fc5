#include "examples/support/cli.h"
#include "examples/support/workspace.h"
#include "examples/transpose/modes.h"

#include <inttypes.h>
#include <stdio.h>

static void list_candidates(const struct job *job) {
  librettCandidate candidates[LIBRETT_MAX_CANDIDATES];
  int count = 0;
  require(librettInspectCandidates(job->plan, &job->operands, candidates, &count));
  printf("\n%4s %9s %12s  %s\n", "rank", "occupancy", "predicted us", "candidate");
  for (int i = 0; i < count; i++)
    printf("%4d %8.0f%% %12.2f  %s\n", i, 100 * candidates[i].occupancy,
           1e6 * candidates[i].predictedSeconds, candidates[i].text);
  putchar('\n');
}

void transpose_and_check(const struct tensor *tensor, librettBackend backend, int explain) {
  struct workspace space = {.machine = open_machine(backend), .settings = {.repeats = 7}};
  int64_t bytes = tensor_bytes(tensor);
  reserve(&space, bytes ? bytes : 1);
  struct job job = place_tensor(&space, tensor);
  job.plan = plan_job(&job);

  char plan[512];
  require(librettDescribe(job.plan, plan, sizeof plan));
  printf("Device: %s\nPlan:   %s\n", space.machine.name, plan);
  if (explain)
    list_candidates(&job);
  fflush(stdout);

  double copy_seconds = time_copy_of(&space, tensor), seconds = time_job(&job);
  if (!output_is_right(&job))
    fail("the result is WRONG");
  printf("Check:  all %" PRId64 " elements are right\n", bytes / tensor->element_size);
  if (bytes)
    printf("Speed:  %.2f us, %.1f GB/s read plus written, %.2f of copy speed\n", 1e6 * seconds,
           2e-9 * (double)bytes / seconds, copy_seconds / seconds);
  require(librettDestroy(job.plan));
  close_workspace(&space);
}
