/* LibreTT's calls. librettExecute is in plan.c and librettDestroy in handles.c. */
#include "src/core/choose_backend.h"
#include "src/core/error.h"
#include "src/core/lane.h"
#include "src/core/plan.h"

void librettInitialize(void) {}

void librettFinalize(void) {
  rett_lanes_clear();
  rett_cache_clear();
}

librettResult librettPlan(librettHandle *plan, int rank, const int *extents, const int *permutation,
                          size_t elementSize, librett_gpuStream_t stream) {
  RETT_TRY(rett_clear_plan(plan));
  RETT_TRY(rett_check_rank(rank));
  if (rank > 0 && (!extents || !permutation))
    return RETT_REFUSE("%s is NULL, but rank is %d", extents ? "permutation" : "extents", rank);
  int64_t wide_extents[LIBRETT_MAX_RANK];
  for (int i = 0; i < rank; i++)
    wide_extents[i] = extents[i];
  const librettProblem problem = {.rank = rank,
                                  .extents = wide_extents,
                                  .permutation = permutation,
                                  .elementSize = elementSize};
  return rett_create(plan, &problem, rett_default_backend(), stream);
}

librettResult librettPlanMeasure(librettHandle *plan, int rank, const int *extents,
                                 const int *permutation, size_t elementSize,
                                 librett_gpuStream_t stream, const void *input, void *output) {
  RETT_TRY(librettPlan(plan, rank, extents, permutation, elementSize, stream));
  const librettResult status = rett_measure(*plan, input, output, stream, true);
  if (status != LIBRETT_SUCCESS) {
    (void)librettDestroy(*plan);
    *plan = 0;
  }
  return status;
}
