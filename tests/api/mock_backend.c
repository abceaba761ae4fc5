#include "tests/api/mock_backend.h"

#include "src/core/error.h"
#include "src/core/winners.h"

#include <stdio.h>

mock_state mock;

static bool fails_now(void) {
  return mock.calls_before_failure >= 0 && mock.calls_before_failure-- == 0;
}

static librettResult maybe_fail(void) {
  return fails_now() ? rett_fail(LIBRETT_INTERNAL_ERROR, "injected failure") : LIBRETT_SUCCESS;
}

static int rank(const rett_task *task, rett_candidate *ranked, int capacity) {
  (void)task;
  mock.rankings++;
  const int offered = fails_now() ? 0 : mock.candidates;
  int count = 0;
  for (; count < offered && count < capacity; count++)
    ranked[count] = (rett_candidate){{{count, -7, INT32_MIN}}, (float)count + 1, 0.5F};
  return count;
}

static size_t build(const rett_task *task, const rett_recipe *recipe, void *plan) {
  if (recipe->settings[0] < 0 || recipe->settings[0] >= mock.candidates)
    test_die("candidate %d was built, but never offered", recipe->settings[0]);
  *(mock_plan *)plan = (mock_plan){recipe->settings[0], task->usage};
  return sizeof(mock_plan);
}

static void describe(const void *plan, char *text, size_t capacity) {
  snprintf(text, capacity, "mock candidate=%d", ((const mock_plan *)plan)->candidate);
}

static const rett_backend backend;
static const rett_device devices[] = {{&backend, NULL, 0, "Mock GPU 80GB"},
                                      {&backend, NULL, 1, "Mock GPU 80GB"},
                                      {&backend, NULL, 2, "\"Other\" GPU "}};

static librettResult device_of(librett_gpuStream_t stream, const rett_device **device) {
  (void)stream;
  *device = &devices[mock.device];
  return maybe_fail();
}

static librettResult check_pointer(const rett_device *device, const void *pointer, const char *role,
                                   librett_gpuStream_t stream, bool *granule) {
  mock.pointer_checks++;
  mock.checked_stream = stream;
  *granule = mock.granules;
  if (mock.unreachable && (uintptr_t)pointer >= (uintptr_t)mock.unreachable)
    return RETT_REFUSE("%s cannot reach the %s", device->name, role);
  return maybe_fail();
}

static librettResult submit(const rett_device *device, const rett_job *jobs, size_t count,
                            librett_gpuStream_t stream) {
  if (device->ordinal != mock.device)
    return RETT_FAIL(LIBRETT_INVALID_DEVICE, "the plan is for device %d", device->ordinal);
  RETT_TRY(maybe_fail());
  mock.submissions++;
  mock.jobs += (int)count;
  for (size_t i = 0; i < count; i++) /* reads each, so that a sanitizer sees a freed plan */
    mock.plan = *(const volatile mock_plan *)jobs[i].plan;
  mock.operands = jobs[count - 1].operands;
  mock.stream = stream;
  return LIBRETT_SUCCESS;
}

static librettResult time_job(const rett_device *device, const rett_job *job, int repeats,
                              librett_gpuStream_t stream, double *seconds) {
  if (repeats < 1)
    test_die("a job was to be timed %d times", repeats);
  RETT_TRY(submit(device, job, 1, stream));
  const int candidate = mock.plan.candidate;
  const bool disturbed = mock.samples[candidate]++ == 0 && candidate == mock.unlucky;
  *seconds = mock.seconds[candidate] * (disturbed ? 10 : 1);
  return LIBRETT_SUCCESS;
}

static const rett_planner planner = {rank, build, describe};
static const rett_backend backend = {&planner, device_of, check_pointer, submit, time_job};

void mock_setup(void) {
  mock = (mock_state){.candidates = MOCK_CANDIDATES, .unlucky = -1, .calls_before_failure = -1};
  for (int i = 0; i < MOCK_CANDIDATES; i++)
    mock.seconds[i] = 1e-5;
  librettFinalize();
  rett_forget_winners();
  rett_replace_gpu_backend(&backend);
}

void mock_teardown(void) {
  rett_replace_gpu_backend(NULL);
}

librettHandle mock_matrix(int rows) {
  librettHandle plan = 0;
  if (librettPlan(&plan, 2, (int[]){rows, 3}, (int[]){1, 0}, 4, NULL) != LIBRETT_SUCCESS)
    test_die("cannot plan a matrix of %d rows: %s", rows, librettLastError());
  return plan;
}

int mock_choice(librettHandle plan) {
  if (librettExecute(plan, MOCK_IN, MOCK_OUT) != LIBRETT_SUCCESS)
    test_die("cannot run plan %u: %s", plan, librettLastError());
  return mock.plan.candidate;
}
