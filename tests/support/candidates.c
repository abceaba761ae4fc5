#include "tests/support/candidates.h"

#include "librett/inspect.h"
#include "tests/support/suite.h"

#include <sanitizer/asan_interface.h>
#include <stdio.h>

enum { USUAL_CANDIDATES = 48, CHOSEN = -1 };

typedef struct {
  const test_case *c;
  librettHandle plan;
  test_operands operands;
  librettCandidate list[LIBRETT_MAX_CANDIDATES];
  int listed, forced;
  int running; /* an entry of the list, or CHOSEN */
} trial;

static _Thread_local const trial *current;

static const char *report(const trial *t, const char *fault) {
  static _Thread_local char text[2048];
  if (t->running == CHOSEN)
    snprintf(text, sizeof text, "%s\n  the chosen plan (best of %d: %s)\n  %s", case_text(t->c),
             t->listed, t->listed ? t->list[0].text : "none", fault);
  else
    snprintf(text, sizeof text, "%s\n  candidate %d of %d: %s\n  %s", case_text(t->c), t->running,
             t->listed, t->list[t->running].text, fault);
  return text;
}

/* AddressSanitizer calls this before its own report. */
void __asan_on_error(void) { // NOLINT(bugprone-reserved-identifier)
  if (current)
    fprintf(stderr, "%s\n", report(current, "stopped by the sanitizer"));
}

/* Run 0 is the chosen plan. */
static int candidate_of_run(const trial *t, int run) {
  return run == 0 ? CHOSEN : run * t->listed / t->forced - 1;
}

static librettOperands operands_in(const trial *t, int slot) {
  return (librettOperands){t->operands.input, t->operands.output + slot * t->operands.slot_bytes,
                           case_alpha(t->c), case_beta(t->c)};
}

static librettResult start(const trial *t, int slot) {
  const librettOperands with = operands_in(t, slot);
  librettHandle plan = t->plan;
  librettResult status = LIBRETT_SUCCESS;
  if (t->running != CHOSEN)
    status = librettInspectForce(t->plan, &with, t->running, &plan);
  if (status != LIBRETT_SUCCESS)
    return status;
  status = librettRun(plan, with.input, with.output, with.alpha, with.beta, memory_stream());
  if (t->running != CHOSEN)
    librettDestroy(plan);
  return status;
}

/* A GPU runs one candidate into each slot, and all are compared at once. */
static const char *run_all(trial *t) {
  const bool verbose = test_setting("RETT_TEST_VERBOSE", 0);
  for (int first = 0; first <= t->forced; first += t->operands.slots) {
    if (first > 0)
      operands_reset(&t->operands);
    int slot = 0;
    for (; slot < t->operands.slots && first + slot <= t->forced; slot++) {
      t->running = candidate_of_run(t, first + slot);
      if (verbose)
        fprintf(stderr, "%s\n", report(t, "starts"));
      if (start(t, slot) != LIBRETT_SUCCESS)
        return report(t, librettLastError());
    }
    const char *fault = operands_verify(&t->operands, slot, &slot);
    if (fault) {
      t->running = candidate_of_run(t, first + slot);
      return report(t, fault);
    }
  }
  return NULL;
}

const char *candidates_verify(const test_case *c, memory_kind kind, int most, int64_t *forced) {
  trial t = {.c = c, .running = CHOSEN};
  const librettProblem problem = case_problem(c);
  if (librettCreate(&t.plan, &problem) != LIBRETT_SUCCESS)
    return report(&t, librettLastError());
  const bool at_once = kind >= MEMORY_DEVICE && !test_setting("RETT_TEST_ONE_BY_ONE", 0);
  const int slots = 1 + (most < USUAL_CANDIDATES ? most : USUAL_CANDIDATES);
  t.operands = operands_create(c, kind, at_once ? slots : 1);

  current = &t;
  const librettOperands first = operands_in(&t, 0);
  const bool listed =
      librettInspectCandidates(t.plan, &first, t.list, &t.listed) == LIBRETT_SUCCESS;
  t.forced = t.listed < most ? t.listed : most;
  const char *fault = listed ? run_all(&t) : report(&t, librettLastError());
  current = NULL;

  *forced += t.forced;
  operands_free(&t.operands);
  librettDestroy(t.plan);
  return fault;
}
