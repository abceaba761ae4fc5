/* Runs part of a plan on the calling thread. */
#ifndef RETT_KERNELS_HOST_RUN_H
#define RETT_KERNELS_HOST_RUN_H

#include "kernels/host/plan.h"
#include "kernels/operands.h"

typedef struct {
  const rett_host_plan *plan;
  const rett_operands *operands;
  bool cold; /* part of a batch that is too large to be in cache */
} rett_host_job;

/* The widest instruction set that this processor runs. */
rett_isa rett_widest_isa(void);

/* The prefetching that suits it. */
rett_fetching rett_best_fetching(void);

/* The working memory of one thread, a whole number of lines. */
size_t rett_scratch_bytes(const rett_host_plan *plan);

/* Prefetches a plan, which in a batch of small tensors is a tenth of the data. */
void rett_fetch_plan(const rett_host_plan *plan);

/* Runs blocks `first` up to `end`, and may fetch the start of `next` unless its plan is NULL.
 * Both bounds move back over blocks that overlap theirs, so no two parts write the same byte.
 * `scratch` is aligned to a line, and best to a page: a tile's buffer starts there, and a store
 * across two pages waits for all the streaming stores before it. */
void rett_run_blocks(rett_host_job job, int64_t first, int64_t end, rett_host_job next,
                     char *scratch);

#endif
