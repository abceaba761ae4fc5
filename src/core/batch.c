/* Transposes that need no handle: one alone, or many together. */
#include "src/core/choose_backend.h"
#include "src/core/error.h"
#include "src/core/job.h"
#include "src/core/lane.h"

#include <stdlib.h>

typedef struct {
  rett_call call;
  const rett_device *device;     /* that of the first item */
  const librettProblem *problem; /* the latest item's */
  rett_handle handle;            /* for that problem */
  rett_job *jobs;
  rett_record **records; /* which keep the jobs' plans alive */
  size_t job_count, record_count;
} batch_state;

static librettResult take_problem(batch_state *batch, const librettProblem *problem) {
  const rett_backend *backend = NULL;
  RETT_TRY(rett_backend_of(problem, &backend));
  if (!batch->device)
    RETT_TRY(rett_device_for(problem, backend, batch->call.stream, &batch->device));
  else if (backend != batch->device->backend)
    return RETT_REFUSE("its backend is not that of item 0; a batch runs on one backend");
  rett_lane *lane = rett_enter_lane();
  const librettResult status =
      rett_lane_acquire(lane, problem, batch->device, &batch->handle.record);
  rett_leave_lane(lane);
  RETT_TRY(status);
  batch->records[batch->record_count++] = batch->handle.record;
  batch->handle.numbers = rett_numbers_of(problem);
  batch->problem = problem;
  return LIBRETT_SUCCESS;
}

static librettResult add_item(batch_state *batch, const librettBatchItem *item) {
  if (!batch->problem || item->problem != batch->problem)
    RETT_TRY(take_problem(batch, item->problem));
  const librettOperands operands = {item->input, item->output, item->alpha, item->beta};
  rett_job *job = &batch->jobs[batch->job_count];
  RETT_TRY(rett_make_job(&batch->handle, &operands, &batch->call, job));
  batch->job_count += job->plan != NULL;
  return LIBRETT_SUCCESS;
}

static librettResult add_items(batch_state *batch, size_t count, const librettBatchItem *items) {
  for (size_t i = 0; i < count; i++) {
    const librettResult status = add_item(batch, &items[i]);
    if (status != LIBRETT_SUCCESS) {
      rett_fail(status, "item %zu: %s", i, librettLastError());
      return status;
    }
  }
  return LIBRETT_SUCCESS;
}

/* Submits the jobs if `status` says that all were made, and lets go of their records. */
static librettResult finish(const batch_state *batch, librettResult status) {
  if (status == LIBRETT_SUCCESS && batch->job_count > 0)
    status = batch->device->backend->submit(batch->device, batch->jobs, batch->job_count,
                                            batch->call.stream);
  rett_lane *lane = rett_enter_lane();
  for (size_t i = 0; i < batch->record_count; i++)
    rett_lane_release(lane, batch->records[i]);
  rett_leave_lane(lane);
  return status;
}

librettResult librettTranspose(const librettProblem *problem, const void *input, void *output,
                               const librettScalar *alpha, const librettScalar *beta,
                               librett_gpuStream_t stream) {
  rett_job job;
  rett_record *record = NULL;
  batch_state batch = {.call = {.stream = stream}, .jobs = &job, .records = &record};
  return finish(&batch, add_item(&batch, &(librettBatchItem){problem, input, output, alpha, beta}));
}

librettResult librettTransposeBatch(size_t count, const librettBatchItem *items,
                                    librett_gpuStream_t stream) {
  const size_t item_bytes = sizeof(rett_job) + sizeof(rett_record *);
  if (count == 0)
    return LIBRETT_SUCCESS;
  if (!items)
    return RETT_REFUSE("items is NULL, but count is %zu", count);
  if (count > PTRDIFF_MAX / item_bytes)
    return RETT_REFUSE("count is %zu, more items than memory can hold", count);
  rett_job *jobs = malloc(count * item_bytes);
  if (!jobs)
    return RETT_NO_MEMORY("a batch");
  uintptr_t granules[RETT_KNOWN_GRANULES] = {0};
  batch_state batch = {
      .call = {stream, count > 1, granules}, .jobs = jobs, .records = (void *)(jobs + count)};
  const librettResult status = finish(&batch, add_items(&batch, count, items));
  free(jobs);
  return status;
}
