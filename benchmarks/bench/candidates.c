/* Times the planner's candidates, to see how good its first choice is. */
#include "benchmarks/bench/bench.h"

#include "examples/support/cli.h"

/* Keeps the first right output, since comparing with it is quicker than the index arithmetic. */
static int check_candidate(struct workspace *space, const struct job *job, int *have_reference) {
  if (*have_reference)
    return !space->machine.differ(space->output, space->reference, job->span);
  if (!output_is_right(job))
    return 0;
  if (!space->reference)
    space->reference = space->machine.allocate(space->capacity);
  space->machine.copy(space->reference, space->output, job->span);
  *have_reference = 1;
  return 1;
}

void bench_candidates(struct workspace *space, const struct bench_case *subject) {
  struct job job = place_tensor(space, &subject->tensor), forced = job;
  librettCandidate candidates[LIBRETT_MAX_CANDIDATES];
  int count = 0, have_reference = 0;
  job.plan = plan_job(&job);
  forced.classic = 0;
  require(librettInspectCandidates(job.plan, &job.operands, candidates, &count));

  struct result result = {.mode = "candidates", .subject = subject, .items = 1};
  result.baseline_seconds = time_copy_of(space, &subject->tensor);
  struct result chosen = result, best = result;
  for (int i = 0; i < count && i < space->settings.candidates; i++) {
    require(librettInspectForce(job.plan, &job.operands, i, &forced.plan));
    result.candidate = i;
    result.plan = candidates[i];
    result.seconds = time_job(&forced);
    result.correct = check_candidate(space, &forced, &have_reference);
    require(librettDestroy(forced.plan));
    record_result(&result);
    if (i == 0)
      chosen = result;
    if (i == 0 || (result.correct && result.seconds < best.seconds))
      best = result;
  }
  require(librettDestroy(job.plan));
  chosen.mode = "chosen";
  best.mode = "best";
  summarise_result(&chosen, chosen.seconds / best.seconds - 1);
  summarise_result(&best, -1);
}
