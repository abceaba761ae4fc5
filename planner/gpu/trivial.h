/* The trivial family's one candidate, which exists for every shape. */
#ifndef RETT_PLANNER_GPU_TRIVIAL_H
#define RETT_PLANNER_GPU_TRIVIAL_H

#include "planner/gpu/plan.h"

typedef struct {
  int unit;
  bool halves, wide;
  int digits;
  int64_t units, blocks;
} rett_trivial_layout;

rett_trivial_layout rett_lay_out_trivial(const rett_task *task);

/* Returns the bytes of the plan that are in use. */
size_t rett_build_trivial(const rett_task *task, const rett_trivial_layout *layout,
                          rett_gpu_plan *plan);

#endif
