#include "librett/inspect.h"

#include "src/core/choose_backend.h"
#include "src/core/error.h"
#include "src/core/handles.h"
#include "src/core/heap.h"
#include "src/core/job.h"
#include "src/core/plan.h"

#include <stdio.h>

_Static_assert(LIBRETT_MAX_CANDIDATES == RETT_MAX_CANDIDATES, "one limit");

typedef struct {
  rett_usage usage;
  int count;
  rett_candidate ranked[RETT_MAX_CANDIDATES];
} ranking;

static librettResult rank(const rett_handle *handle, const librettOperands *given, ranking *found) {
  rett_operands operands;
  found->usage = rett_plain_usage;
  found->count = 0;
  if (given)
    RETT_TRY(rett_read_operands(handle, given, &operands, &found->usage));
  if (rett_record_is_empty(handle->record))
    return LIBRETT_SUCCESS;
  return rett_record_rank(handle->record, found->usage, found->ranked, RETT_MAX_CANDIDATES,
                          &found->count);
}

static librettResult list_candidates(const rett_handle *handle, const librettOperands *given,
                                     librettCandidate *list, int *count) {
  ranking found;
  RETT_TRY(rank(handle, given, &found));
  for (int i = 0; i < found.count; i++) {
    _Alignas(max_align_t) char plan[RETT_MAX_PLAN_BYTES];
    (void)rett_record_build(handle->record, found.usage, &found.ranked[i].recipe, plan);
    rett_record_backend(handle->record)->planner->describe(plan, list[i].text, sizeof list[i].text);
    list[i].occupancy = found.ranked[i].occupancy;
    list[i].predictedSeconds = found.ranked[i].seconds;
  }
  *count = found.count;
  return LIBRETT_SUCCESS;
}

librettResult librettInspectCandidates(librettHandle plan, const librettOperands *operands,
                                       librettCandidate list[LIBRETT_MAX_CANDIDATES], int *count) {
  if (!list || !count)
    return RETT_REFUSE("%s is NULL", list ? "count" : "list");
  *count = 0;
  rett_loan loan;
  RETT_TRY(rett_borrow(plan, &loan));
  const librettResult status = list_candidates(&loan.handle, operands, list, count);
  rett_give_back(&loan);
  return status;
}

/* The new handle has a record of its own, outside the cache, so no other plan is affected. */
static librettResult force(rett_handle handle, const librettOperands *given, int candidate,
                           librettHandle *forced) {
  ranking found;
  RETT_TRY(rank(&handle, given, &found));
  if (candidate < 0 || candidate >= found.count)
    return RETT_REFUSE("candidate is %d, but there are %d", candidate, found.count);
  RETT_TRY(rett_record_create(&handle.record->key, &handle.record));
  librettResult status =
      rett_record_force(handle.record, found.usage, &found.ranked[candidate].recipe);
  if (status != LIBRETT_SUCCESS) {
    rett_record_destroy(handle.record);
    return status;
  }
  atomic_store(&handle.record->references, 1);
  rett_lane *lane = rett_enter_lane();
  status = rett_handle_add(lane, handle.record, handle.numbers, handle.stream, forced);
  rett_leave_lane(lane);
  return status;
}

librettResult librettInspectForce(librettHandle plan, const librettOperands *operands,
                                  int candidate, librettHandle *forced) {
  rett_loan loan;
  RETT_TRY(rett_clear_plan(forced));
  RETT_TRY(rett_borrow(plan, &loan));
  const librettResult status = force(loan.handle, operands, candidate, forced);
  rett_give_back(&loan);
  return status;
}

librettResult librettInspectDeviceName(librettBackend backend, char *text, size_t capacity) {
  if (!text && capacity > 0)
    return RETT_REFUSE("text is NULL, but its capacity is %zu", capacity);
  const rett_backend *chosen = NULL;
  const rett_device *device = NULL;
  librettResult status = rett_choose_backend(backend, &chosen);
  if (status == LIBRETT_SUCCESS)
    status = chosen->device_of(NULL, &device);
  (void)snprintf(text, capacity, "%s",
                 status == LIBRETT_SUCCESS ? device->name : librettLastError());
  return status;
}

void librettInspectCache(librettCacheCounters *counters) {
  if (!counters)
    return;
  *counters = (librettCacheCounters){.bytes = rett_heap_bytes()};
  rett_cache_count(counters);
  rett_lanes_count(counters);
}
