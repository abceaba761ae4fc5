/* Making, running and describing a plan. */
#include "src/core/plan.h"

#include "src/core/error.h"
#include "src/core/handles.h"
#include "src/core/job.h"

#include <inttypes.h>
#include <stdio.h>

librettResult rett_clear_plan(librettHandle *plan) {
  if (!plan)
    return RETT_REFUSE("the pointer that receives the plan's handle is NULL");
  *plan = 0;
  return LIBRETT_SUCCESS;
}

/* The usual plan is made now, so that a device that cannot run it says so to the planning call. */
static librettResult acquire_planned(rett_lane *lane, const librettProblem *problem,
                                     const rett_device *device, rett_record **record) {
  RETT_TRY(rett_lane_acquire(lane, problem, device, record));
  if (rett_record_ready_plan(*record, rett_plain_usage) || rett_record_is_empty(*record))
    return LIBRETT_SUCCESS;
  const rett_plan *plan = NULL;
  rett_leave_lane(lane); /* the runtime may take long to load a kernel */
  const librettResult status = rett_record_plan(*record, rett_plain_usage, &plan);
  rett_lock_lane(lane);
  if (status != LIBRETT_SUCCESS)
    rett_lane_release(lane, *record);
  return status;
}

librettResult rett_create(librettHandle *plan, const librettProblem *problem,
                          const rett_backend *backend, librett_gpuStream_t stream) {
  const rett_device *device = NULL;
  RETT_TRY(rett_device_for(problem, backend, stream, &device));
  rett_record *record = NULL;
  rett_lane *lane = rett_enter_lane();
  librettResult status = acquire_planned(lane, problem, device, &record);
  if (status == LIBRETT_SUCCESS)
    status = rett_handle_add(lane, record, rett_numbers_of(problem), stream, plan);
  rett_leave_lane(lane);
  return status;
}

/* A NULL `stream` stands for the plan's own. */
static librettResult run(librettHandle plan, const librettOperands *operands,
                         const librett_gpuStream_t *stream) {
  rett_loan loan;
  RETT_TRY(rett_borrow(plan, &loan));
  const rett_device *device = loan.handle.record->key.device;
  const rett_call call = {.stream = stream ? *stream : loan.handle.stream};
  rett_job job;
  librettResult status = rett_make_job(&loan.handle, operands, &call, &job);
  if (status == LIBRETT_SUCCESS && job.plan)
    status = device->backend->submit(device, &job, 1, call.stream);
  rett_give_back(&loan);
  return status;
}

librettResult librettRun(librettHandle plan, const void *input, void *output,
                         const librettScalar *alpha, const librettScalar *beta,
                         librett_gpuStream_t stream) {
  return run(plan, &(librettOperands){input, output, alpha, beta}, &stream);
}

librettResult librettExecute(librettHandle plan, const void *input, void *output) {
  return run(plan, &(librettOperands){.input = input, .output = output}, NULL);
}

static librettResult describe(rett_record *record, char *text, size_t capacity) {
  const rett_key *key = &record->key;
  if (rett_record_is_empty(record)) {
    (void)snprintf(text, capacity, "empty; 0 bytes on %s", key->device->name);
    return LIBRETT_SUCCESS;
  }
  const rett_plan *plan = NULL;
  RETT_TRY(rett_record_plan(record, rett_plain_usage, &plan));
  librettCandidate chosen;
  rett_record_backend(record)->planner->describe(plan->bytes, chosen.text, sizeof chosen.text);
  (void)snprintf(text, capacity, "%s; %s%" PRId64 " bytes on %s", chosen.text,
                 plan->measured ? "measured; " : "", rett_shape_volume(&key->shape),
                 key->device->name);
  return LIBRETT_SUCCESS;
}

librettResult librettDescribe(librettHandle plan, char *text, size_t capacity) {
  if (!text && capacity > 0)
    return RETT_REFUSE("text is NULL, but its capacity is %zu", capacity);
  rett_loan loan;
  RETT_TRY(rett_borrow(plan, &loan));
  const librettResult status = describe(loan.handle.record, text, capacity);
  rett_give_back(&loan);
  return status;
}
