/* A host plan, of either family. Threads share it out by blocks. */
#ifndef RETT_KERNELS_HOST_PLAN_H
#define RETT_KERNELS_HOST_PLAN_H

#include "kernels/host/strip_plan.h"
#include "kernels/host/tile_plan.h"

typedef struct {
  int64_t volume;
  bool in_strips;
  union {
    rett_tile_plan tiles;
    rett_strip_plan strips;
  };
} rett_host_plan;

static inline int64_t rett_count_blocks(const rett_host_plan *plan) {
  return plan->in_strips ? plan->strips.blocks : plan->tiles.blocks;
}

#endif
